//! Objects that cannot be created as they are written.

use super::check;

#[test]
fn abstract_and_static_types_cannot_be_created() {
    check(
        "
abstract class Shape { public Shape() { } }
class Square : Shape { public Square() : base() { } }
class Cart {
    object Bound() => new Shape();
//                    ^ CS0144 Shape cannot be instantiated
    object Unbound() => new Shape(1);
//                      ^ CS0144 Shape cannot be instantiated
    object Interface() => new System.IDisposable();
//                        ^ CS0144 IDisposable cannot be instantiated
    object Static() => new System.Console();
//                     ^ CS0712 Console cannot be instantiated
}",
    );
}

#[test]
fn required_members_must_be_set() {
    check(
        r#"
class Item {
    public required string Name;
    public required int Count { get; init; }
    public Item() { }
    [System.Diagnostics.CodeAnalysis.SetsRequiredMembers] public Item(string name) { }
}
class Cart {
    Item None() => new Item();
//                     ^ CS9035 required and not set: Item.Name, Item.Count
    Item One() => new Item { Name = "" };
//                    ^ CS9035 required and not set: Item.Count
    Item Both() => new Item { Name = "", Count = 1 };
    Item Constructed() => new Item("");
}"#,
    );
}

#[test]
fn a_type_parameter_is_created_by_its_constraint() {
    check(
        "
class Cart {
    T Free<T>() => new T();
//                 ^ CS0304 T cannot be instantiated; add `where T : new()`
    T Given<T>() where T : new() => new T(1);
//                                  ^ CS0417 the type parameter T can only be created without arguments
    T Fit<T>() where T : struct => new T();
}",
    );
}

#[test]
fn new_without_a_type_needs_a_target_with_constructors() {
    check(
        "
class Cart {
    void Untargeted() { var cart = new(); }
//                                 ^ CS8754 nothing says which type `new()` creates; write it
    int[] Array() => new();
//                   ^ CS8752 `new()` cannot create a int[]
    object Late() => new dynamic();
//                       ^ CS8386 dynamic cannot be instantiated
    Cart Fit() => new();
}",
    );
}

#[test]
fn a_delegate_is_created_from_one_function() {
    check(
        "
using System;
class Cart {
    Action None() => new Action();
//                   ^ CS1729 a Action is created from one method
    Action Number() => new Action(1);
//                                ^ CS0149 int is no delegate, and cannot be called
    Action Other(Action<int> run) => new Action(run);
//                                   ^ CS0123 Action<int> does not take the parameters of Action
    Action Fit(Action run) => new Action(run);
}",
    );
}

#[test]
fn a_required_member_is_not_filled() {
    check(
        "
class Cart {
    public required System.Collections.Generic.List<int> Lines { get; init; }
    Cart Filled() => new Cart { Lines = { 1 } };
//                                      ^ CS9036 Cart.Lines is required, so it must be assigned, not filled
}",
    );
}
