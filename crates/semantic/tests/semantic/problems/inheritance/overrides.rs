//! Overrides, and abstract members that have none.

use super::check;

#[test]
fn an_override_needs_an_overridable_base() {
    check(
        r#"
class Box { public void Plain() { } public sealed override string ToString() => ""; }
class Cart : Box {
    public override void Missing() { }
//                       ^ CS0115 Cart.Missing() has nothing to override
    public override string ToString() => "";
//                         ^ CS0239 Box.ToString() is sealed
    public override void Plain() { }
//                       ^ CS0506 Box.Plain() is not virtual, abstract or an override
    ~Cart() { }
}"#,
    );
}

#[test]
fn an_override_has_the_type_of_its_base_or_a_derived_one() {
    check(
        "
abstract class Box {
    public abstract int Sum();
    public abstract int Count { get; }
    public abstract Box Copy();
}
class Cart : Box {
    public override long Sum() => 0;
//                       ^ CS0508 Cart.Sum() must have the type of Box.Sum(), int
    public override long Count => 0;
//                       ^ CS1715 Cart.Count must have the type of Box.Count, int
    public override Cart Copy() => this;
}",
    );
}

#[test]
fn a_concrete_class_overrides_every_abstract_member() {
    check(
        "
abstract class Shape { public abstract void Draw(); public abstract void Fill(); }
abstract class Outline : Shape { public override void Draw() { } }
class Square : Outline { }
//    ^ CS0534 Square does not implement Shape.Fill()
class Tile : Square { }",
    );
}
