//! What stands between the braces of a creation or a `with`.

use super::check;

#[test]
fn an_object_initializer_sets_each_instance_member_once() {
    check(
        "
struct Size { public int Width; }
class Box {
    public int Count;
    public static int Made;
    public Size Outer { get; set; }
    public readonly Size Inner;
    public Size Free;
    public void Clear() { }
    Box Twice() => new Box { Count = 1, Count = 2 };
//                                      ^ CS1912 Count is already initialized
    Box Static() => new Box { Made = 1 };
//                            ^ CS1914 Box.Made is static, and no part of the object
    Box Method() => new Box { Clear = 1 };
//                            ^ CS1913 Box.Clear is no field or property, and cannot be initialized
    Box Loose() => new Box { Count = 1, 2 };
//                                      ^ CS0747 an object initializer holds only `Member = value`
    Box Copy() => new Box { Outer = { Width = 1 } };
//                          ^ CS1918 Box.Outer gives a copy of its Size; assign a new one
    Box Fixed() => new Box { Inner = { Width = 1 } };
//                           ^ CS1917 Box.Inner is a readonly Size, whose members cannot be set
    Box Fit() => new Box { Count = 1, Free = { Width = 1 } };
    bool Matched() => this is { Clear: null };
//                              ^ CS0154 Box.Clear is no field or property, and cannot be matched
}",
    );
}

#[test]
fn a_collection_initializer_calls_add() {
    check(
        r#"
using System.Collections.Generic;
class Shared : Stack<int> { public static void Add(int count) { } }
class Referring : Stack<int> { public void Add(ref int count) { } }
class Cart {
    object Plain() => new Cart { 1 };
//                             ^ CS1922 Cart is no IEnumerable, and takes no collection initializer
    object Unfit() => new List<int> { "one" };
//                                    ^ CS1503 string does not convert to int, for item of List<T>.Add(T)
//                                    ^ CS1950 the element does not suit List<T>.Add(T)
    object Empty() => new List<int> { { } };
//                                    ^ CS1920 the element has no value to add
    object Static() => new Shared { 1 };
//                                  ^ CS1921 Shared.Add(int) is static, and cannot add to the collection
    object Referred() => new Referring { 1 };
//                                       ^ CS1954 Referring.Add(ref int) takes a reference, which an initializer cannot pass
    object Fit() => new List<long> { 1, { 2 } };
}"#,
    );
}

#[test]
fn an_anonymous_member_has_a_name_and_a_type() {
    check(
        "
class Cart {
    object Unnamed() => new { 1 };
//                            ^ CS0746 the member of an anonymous type needs a name, as in `Name = value`
    object Untyped() => new { Owner = null };
//                            ^ CS0828 the value of Owner has no type that a property can have
    object Twice(int id) => new { id, id };
//                                    ^ CS0833 the anonymous type already has a member id
    object Fit(string text) => new { text, text?.Length, Owner = (string)null };
}",
    );
}

#[test]
fn with_copies_records_and_structs() {
    check(
        "
record Line(int Count);
class Cart {
    object Plain() => this with { };
//                    ^ CS8858 Cart is no record or struct, so `with` cannot copy it
    object Nothing() => null with { };
//                      ^ CS8857 there is no value before `with` to copy
    object Fit(Line line) => (line with { Count = 1 }, (1, 2) with { Item1 = 3 });
}",
    );
}
