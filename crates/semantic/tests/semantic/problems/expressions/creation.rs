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
//                          ^ CS0144 Shape cannot be instantiated
    object Interface() => new System.IDisposable();
//                                   ^ CS0144 IDisposable cannot be instantiated
    object Static() => new System.Console();
//                                ^ CS0712 Console cannot be instantiated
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
