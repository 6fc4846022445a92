//! Values that may be null where they must not be. Flow analysis finds them, as hazards.

use super::check;

#[test]
fn what_may_be_null_is_not_used() {
    check(
        "
#nullable enable
using System;
using System.Collections.Generic;
class Order { public string? Note; public List<int>? Lines; public int? Count; }
class Shop {
    void Use(Order order, object? boxed, Exception error, dynamic? late) {
        _ = order.Note.Length;
//          ^ warning CS8602 `order.Note` may be null here; test it first, or use `?.`
        _ = order.Note.Length;
        _ = order.Count.Value;
//          ^ warning CS8629 the nullable value may have no value here; test it first
        _ = (int)boxed;
//          ^ warning CS8605 the value that is unboxed may be null
        _ = new Order { Lines = { 1 } };
//                              ^ warning CS8670 the member that this initializer fills may be null; assign it a new object
        late.Run();
//      ^ warning CS8602 `late` may be null here; test it first, or use `?.`
        throw error.InnerException;
//            ^ warning CS8597 `error.InnerException` may be null, and is thrown
    }
    int Tested(Order? order) => order?.Note?.Length > 0 ? order.Note.Length : 0;
    bool Matched(Order order) => order is { Note.Length: 1 };
    int Cast(object? value) => value as string != null ? value.GetHashCode() : 0;
}",
    );
}

#[test]
fn null_goes_only_where_it_is_allowed() {
    check(
        r#"
#nullable enable
using System.Collections.Generic;
using System.Threading.Tasks;
class Shop {
    string name = "";
    string? Find() => null;
    void Print(string text, params string[] more) { }
    void Fill(out string? text) => text = null;
    void Run(bool flag) {
        string local = Find();
//                     ^ warning CS8600 `Find()` may be null, which string does not allow
        name = Find();
//             ^ warning CS8601 `Find()` may be null, and is assigned to a string that may not
        name = null;
//             ^ warning CS8625 string does not allow null here
        Print(Find());
//            ^ warning CS8604 `Find()` may be null, which the parameter text does not allow
        Print("", "", null);
//                    ^ warning CS8625 string does not allow null here
        Fill(out name);
//               ^ warning CS8601 `name` may be null, and is assigned to a string that may not
        _ = (string)Find();
//          ^ warning CS8600 `(string)Find()` may be null, which string does not allow
        string[] all = [Find()];
//                      ^ warning CS8601 `Find()` may be null, and is assigned to a string that may not
        var inferred = Find();
        inferred = null;
        name = Find()!;
        name = flag ? default! : "";
    }
    void Optional(string text = null) { }
//                              ^ warning CS8625 string does not allow null here
    string Name() => Find();
//                   ^ warning CS8603 `Find()` may be null, and the return type string does not allow that
    async Task<string> Later() => await Task.FromResult(Find());
//                                ^ warning CS8603 `await Task.FromResult(Find())` may be null, and the return type string does not allow that
    IEnumerable<string> Names() { yield return Find(); }
//                                             ^ warning CS8603 `Find()` may be null, and the return type string does not allow that
}"#,
    );
}

#[test]
fn a_type_parameter_takes_its_own_values_and_no_default() {
    check(
        "
#nullable enable
using System.Diagnostics.CodeAnalysis;
class Box<T> {
    T Same(T item) => item;
    T Empty() => default;
//               ^ warning CS8603 the value may be null, and the return type T does not allow that
    T? Maybe() => default;
    object Boxed(T item) => item;
//                          ^ warning CS8603 `item` may be null, and the return type object does not allow that
    [return: MaybeNull] T Marked() => default;
    [return: NotNull] T Sure(T item) => item;
//                                      ^ warning CS8607 `item` may be null, which [DisallowNull] or [NotNull] forbids here
}",
    );
}

#[test]
fn annotations_inside_types_follow_variance() {
    check(
        r#"
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
class Shop {
    void Take(IEnumerable<string> names) { }
    void Give(out List<string?> names) => names = [];
    void Run(List<string> sure, List<string?> loose, string? note) {
        IEnumerable<string?> wider = sure;
        List<string?> other = sure;
//                            ^ warning CS8619 List<string> and List<string?> differ in what may be null
        Take(loose);
//           ^ warning CS8620 List<string?> and the IEnumerable<string> of the parameter names differ in what may be null
        Take(loose!);
        Take(loose.Select(name => name ?? ""));
        Take(loose.Count > 0 ? sure : []);
        Give(out sure);
//               ^ warning CS8624 the List<string?> that comes out and the variable's List<string> differ in what may be null
        (string, int) pair = (note, sure.Count);
//                    ^ warning CS0219 the local pair is assigned, but never read
//                           ^ warning CS8619 (string? note, int Count) and (string, int) differ in what may be null
        Action<string> narrower = (Action<string?>)(_ => { });
    }
}"#,
    );
}

#[test]
fn functions_suit_their_delegates() {
    check(
        r#"
#nullable enable
using System;
using System.Linq;
class Shop {
    string? Find() => null;
    void Print(string text) { }
    void Run(string?[] names) {
        Func<string> find = Find;
//                          ^ warning CS8621 the function may return a null that Func<string> does not allow
        Action<string?> print = Print;
//                              ^ warning CS8622 the parameter text and that of Action<string?> differ in what may be null
        Func<string> lambda = () => null;
//                                  ^ warning CS8603 the value may be null, and the return type string does not allow that
        Action<string?> typed = (string text) => { };
//                              ^ warning CS8622 the parameter text and that of Action<string?> differ in what may be null
        Func<string?> fine = Find;
        _ = names.Aggregate("", (all, name) => name);
//                                             ^ warning CS8603 `name` may be null, and the return type string does not allow that
        _ = from name in names select name.Length;
    }
}"#,
    );
}

#[test]
fn only_the_settled_states_of_a_loop_count() {
    check(
        "
#nullable enable
class Link {
    Link? next;
    void Walk(Link link) {
        Link? current = link;
        while (true) current = current.next;
//                             ^ warning CS8602 `current` may be null here; test it first, or use `?.`
    }
    void Guarded(Link link) {
        for (var current = link; current != null; current = current.next) current.Walk(link);
    }
}",
    );
}

#[test]
fn warnings_are_only_given_where_they_are_on() {
    check(
        "
class Shop {
    string Off() => null;
    void Partly(string text) {
        text = null;
#nullable enable warnings
        _ = text.Length;
//          ^ warning CS8602 `text` may be null here; test it first, or use `?.`
#nullable disable
    }
}",
    );
}

#[test]
fn an_unresolved_call_may_have_any_attribute() {
    check(
        "
//@ incomplete
#nullable enable
class Tests {
    void Run(string? a, string? b, string? c, string? d) {
        Assert.NotNull(a);
//      ^ CS0103 nothing named Assert is in scope
        Assert.True(b != null);
//      ^ CS0103 nothing named Assert is in scope
        if (c == null) Assert.Fail();
//                     ^ CS0103 nothing named Assert is in scope
        _ = a.Length + b.Length + c.Length;
        _ = d.Length;
//          ^ warning CS8602 `d` may be null here; test it first, or use `?.`
    }
}",
    );
}

#[test]
fn a_constant_field_and_a_reference_parameter_of_a_lambda_pass() {
    check(
        "
#nullable enable
delegate int Reader<T>(ref T state);
class Cart {
    public const string None = null;
    static void Read<T>(ref T state, Reader<T> reader) { }
    void Test() {
        var self = this;
        Read(ref self, static (ref it) => it.GetHashCode());
    }
}",
    );
}

#[test]
fn conditions_elements_and_extension_properties_keep_what_is_known() {
    check(
        "
#nullable enable
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
record Line(string? Name);
static class Texts {
    extension([NotNullWhen(false)] string? text) { public bool IsEmpty => text is null; }
    extension<T>(T? value) where T : class { public T OrThrow => value!; }
}
class Cart {
    int Found(Dictionary<int, string> names) =>
        names.TryGetValue(1, out var name) switch { true => name.Length, false => 0 };
    int Missed(Dictionary<int, string> names) =>
        names.TryGetValue(1, out var name) switch { false => name.Length, true => 0 };
//                                                           ^ warning CS8602 `name` may be null here; test it first, or use `?.`
    int First(List<string?> names) => names is [not null and var first] ? first.Length : 0;
    int Named(Line line) => line switch { Line(null) => 0, Line(var name) => name.Length };
    int Size(string? name) => name.IsEmpty ? 0 : name.Length;
    int Forced(string? name) => name.OrThrow.Length;
}",
    );
}
