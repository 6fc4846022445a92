//! Abstract members that are left without an override.

use super::check;

#[test]
fn each_abstract_accessor_needs_an_override() {
    check(
        "
abstract class Box { public abstract int Size { get; set; } }
class Cart : Box { public override int Size => 0; }
//    ^ CS0534 Cart does not implement Box.Size.set
abstract class Half : Box { public override int Size => 0; }
class Whole : Half { public override int Size { set { } } }",
    );
}

#[test]
fn a_positional_property_overrides() {
    check(
        r#"
abstract record Shape { public abstract string Name { get; init; } }
record Circle(string Name) : Shape;
record Ring() : Circle("ring") { public override string Name { get; init; } }"#,
    );
}

#[test]
fn a_mistaken_type_leaves_the_member_abstract() {
    check(
        "
abstract class Box { public abstract void Put(int item); }
class Cart : Box { public override void Put(Item item) { } }
//    ^ CS0534 Cart does not implement Box.Put(int)
//                                          ^ CS0246 no type or namespace named Item is in scope",
    );
}

#[test]
fn a_type_from_a_missing_package_may_match() {
    check(
        "
//@ incomplete
abstract class Box { public abstract void Put(int item); }
class Cart : Box { public override void Put(Item item) { } }
//                                          ^ CS0246 no type or namespace named Item is in scope",
    );
}
