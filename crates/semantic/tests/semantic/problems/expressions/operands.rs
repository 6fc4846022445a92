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

#[test]
fn tuples_discards_and_interpolations_hold_only_some_values() {
    check(
        r#"
using System;
struct Result<T> { public static implicit operator Result<T>(T value) => default; }
class Cart {
    Result<(int, string)> Untyped() => (1, null);
    object Test(int[] counts, string name) {
        _ = null;
//      ^ CS8183 `null` has no type, so the discard has none
        var pair = (name.AsSpan(), 1);
//                  ^ CS9244 ReadOnlySpan<char> is a ref struct, so neither a tuple nor an interpolation can hold it
        Console.Write($"{counts.AsSpan()} {name.AsSpan()}");
//                       ^ CS9244 Span<int> is a ref struct, so neither a tuple nor an interpolation can hold it
        Console.Write($"{1:N2 } {1:N2}");
//                         ^ CS8088 a format cannot end in white space
        Console.Write($"{1:}");
//                         ^ CS8089 the format after `:` is empty
        return $"{Count()}".Length + pair.Item2;
    }
    int Count() => 1;
}"#,
    );
}

#[test]
fn an_async_function_returns_a_result_to_a_delegate_that_wants_a_task() {
    check(
        "
using System;
using System.Linq;
using System.Threading.Tasks;
class Cart {
    async Task<int> Count() { await Task.Yield(); return Task.FromResult(1); }
//                                                       ^ CS4016 the method is async, so it returns the int and not a Task<int>; add `await`
    void Test(int[] counts) {
        Func<int, bool> wrong = async it => await Task.FromResult(it > 0);
//                                       ^ CS4010 the async lambda does not return what Func<int, bool> does
        Func<int, Task<bool>> right = async it => await Task.FromResult(it > 0);
        counts.Where(async it => await Task.FromResult(it > 0));
//                            ^ CS4010 the async lambda does not return what Func<int, bool> does
    }
}",
    );
}

#[test]
fn the_members_of_an_extension_block_are_used_as_declared() {
    check(
        r#"
using System.Collections.Generic;
using Counts = List<int>;
//             ^ CS0246 no type or namespace named List is in scope
static class Texts {
    extension(string text) {
        public bool IsBlank => text == "";
        public static int Size() => text.Length;
//                                  ^ CS9293 a static extension has no receiver text
        public int Hidden() { var text = 1; return text; }
//                                ^ CS0136 text is already the name of a local or a parameter in a scope around this one
    }
}
class Cart { bool Test(string name) => name.IsBlank(); }
//                                          ^ CS1061 string has no member IsBlank"#,
    );
}
