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

#[test]
fn an_override_is_of_the_kind_of_its_base() {
    check(
        "
class Box { public int Size = 1; public int Count => 0; public void Changed() { } }
class Cart : Box {
    public override int Size => 0;
//                      ^ CS0544 Cart.Size cannot override what it inherits under that name, which is no property
    public override int Count() => 0;
//                      ^ CS0505 Cart.Count() cannot override what it inherits under that name, which is no method
    public override event System.Action Changed { add { } remove { } }
//                                      ^ CS0072 Cart.Changed cannot override what it inherits under that name, which is no event
}
class Shelf<T> { public virtual void Put(T item) { } public virtual void Put(int item) { } }
class Row : Shelf<int> { public override void Put(int item) { } }
//                                            ^ CS0462 Row.Put(int) could override either of Shelf<T>.Put(T), Shelf<T>.Put(int)",
    );
}

#[test]
fn an_override_keeps_the_form_of_its_base() {
    check(
        "
class Box {
    protected virtual void Open() { }
    public virtual ref int First() => throw null;
    public virtual (int x, int y) Corner() => default;
    public virtual (int x, int y) Middle() => default;
    public virtual required int Id { get; set; }
    public virtual void Take(ref int item) { }
}
class Cart : Box {
    public override void Open() { }
//                       ^ CS0507 an override keeps the accessibility that it has in Box.Open(); write `protected`
    public override int First() => 0;
//                      ^ CS8148 Cart.First() must return as Box.First() does, by value or by the same sort of reference
    public override (int a, int b) Corner() => default;
//                                 ^ CS8139 Cart.Corner() must name the elements of its tuples as Box.Corner() does
    public override (int, int) Middle() => default;
    public override int Id { get; set; }
//                      ^ CS9030 Cart.Id must be `required`, as Box.Id is
    public override void Take(out int item) => item = 0;
//                       ^ CS0115 Cart.Take(out int) has nothing to override
}",
    );
}

#[test]
fn each_accessor_overrides_one() {
    check(
        "
class Box {
    public virtual int Size { get; }
    public virtual int Mark { set { } }
    public virtual int Id { get; init; }
    public virtual int Count { get; protected set; }
    public virtual int Weight { get; set; }
}
class Crate : Box { public override int Weight => 0; }
class Cart : Crate {
    public override int Size { get; set; }
//                                  ^ CS0546 Box.Size has no setter to override
    public override int Mark { get; set; }
//                             ^ CS0545 Box.Mark has no getter to override
    public override int Id { get; set; }
//                      ^ CS8853 Cart.Id must have `init`, as Box.Id has
    public override int Count { get; set; }
//                                   ^ CS0507 an override keeps the accessibility that it has in Box.Count; write `protected`
    public override int Weight { get; set; }
}",
    );
}
