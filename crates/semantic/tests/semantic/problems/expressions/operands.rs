//! The operands of `nameof`, of an array access and of a dynamic call.

use super::check;

#[test]
fn the_operand_of_nameof_is_a_name() {
    check(
        "
using System.Linq;
class Cart {
    Cart Load<T>() => this;
    string Literal() => nameof(1);
//                             ^ CS8081 the operand of nameof has no name
    string Called() => nameof(Load<int>().Load);
//                            ^ CS8082 in nameof, only names can stand before a dot
    string Aliased() => nameof(global::Cart);
//                             ^ CS8083 the operand of nameof cannot end in `alias::name`
    string Generic() => nameof(Load<int>);
//                             ^ CS8084 in nameof, a method goes without its type arguments
    string Extension(int[] all) => nameof(all.First);
//                                        ^ CS8093 in nameof, an extension method is named through its class
    string Fit() => nameof(this.Load) + nameof(int.MaxValue) + nameof(global::System.String);
}",
    );
}

#[test]
fn an_array_takes_one_plain_index_for_each_rank() {
    check(
        "
class Cart {
    int Many(int[] all) => all[1, 2];
//                         ^ CS0022 wrong number of indices for int[], which takes 1
    int Named(int[] all) => all[at: 1];
//                          ^ CS1742 an index of an array has no name
    int Referred(int[] all, int at) => all[ref at];
//                                             ^ CS1615 an index of an array is passed by value
    int Fit(int[,] all) => all[1, /* column */ 2];
}",
    );
}

#[test]
fn a_dynamic_call_takes_only_values_with_a_type() {
    check(
        "
static class Carts { public static void Put(this Cart cart, int count) { } }
class Cart {
    void Clear() { }
    void Lambda(dynamic it) => it.Run(() => 1);
//                                    ^ CS1977 a dynamic call cannot take a lambda; cast it to a delegate
    void Method(dynamic it) => it.Run(Clear);
//                                    ^ CS1976 a dynamic call cannot take a method; cast it to a delegate
    void Empty(dynamic it) => it.Run(Clear());
//                                   ^ CS1978 a dynamic call cannot take a void
    void Extension(dynamic it) => this.Put(it);
//                                ^ CS1973 the extension Carts.Put(Cart, int) cannot take a dynamic argument; cast the argument
    bool Inherited(dynamic it) => base.Equals(it);
//                                ^ CS1971 object.Equals(object?) cannot be called on `base` with a dynamic argument; cast the argument
    void Fit(dynamic it) => it.Run((System.Action)Clear, it.Count, null);
}",
    );
}

#[test]
fn some_expressions_and_types_stand_only_in_certain_places() {
    check(
        "
using System;
using System.Collections.Generic;
class Cart {
    object Cast(object it) => (Console)it;
//                            ^ CS0716 Console is static, so no value can be cast to it
    object Tested(object it) => it as Console;
//                              ^ warning CS7023 Console is static, so no value is one
    void Open(List<> items) { }
//            ^ CS7003 type arguments can only be left out in typeof and nameof
    int Discarded() => _;
//                     ^ CS0103 nothing named _ is in scope
    object Fit(object it) => it ?? (_ = typeof(Dictionary<,>)) ?? throw new Exception();
}",
    );
}

#[test]
fn some_values_cannot_be_used_where_they_stand() {
    check(
        r#"
using System;
class Cart {
    void Read(out int count, int limit) { count = limit; }
    void Test() {
        _ = Test();
//      ^ CS8209 there is no value to discard; remove `_ =`
        Read(out var count, count);
//                          ^ CS8196 count gets its type from this call, and cannot be used in it
        Read(out 1L, 1);
//               ^ CS1510 only a variable that can be written is passed by `ref` or `out`
        try { Span<int> fine = stackalloc int[1]; } finally { Span<int> late = stackalloc int[1]; }
//                                                                             ^ CS0255 `stackalloc` cannot be used in a `catch` or a `finally`
    }
    string Line() => $"{new('-', 3)}";
    bool IsEmpty((int, string) pair) => pair == default;
}"#,
    );
}

#[test]
fn a_variable_is_no_type_and_an_import_hands_nothing_down() {
    check(
        "
using static Gift;
class Box { public static void Open() { } }
class Gift : Box { public static void Wrap() { } }
class Cart {
    object Test(int count) {
        Wrap();
        Open();
//      ^ CS0103 nothing named Open is in scope
        const string Name = nameof(Name);
        var done = Wrap();
//          ^ CS0815 the value of done has no type that `var` could take
        done.ToString();
        return new count(Name);
//                 ^ CS0118 count is a variable, not a type
    }
}",
    );
}
