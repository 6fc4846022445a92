//! Assignments to what cannot be written.

use super::check;

#[test]
fn a_read_only_field_is_written_only_by_its_constructors() {
    check(
        "
class Cart {
    const int Limit = 1;
    readonly int count;
    static readonly int shared;
    Cart() { count = 1; }
    void Constant() { Limit = 2; }
//                    ^ CS0131 Cart.Limit is a constant
    void Instance() { count = 2; }
//                    ^ CS0191 Cart.count is read-only
    void Static() { shared = 2; }
//                  ^ CS0198 Cart.shared is read-only
}",
    );
}

#[test]
fn a_property_needs_an_accessible_setter() {
    check(
        "
class Box { public int Size { get; private set; } public virtual int Depth { get; set; } }
class Crate : Box { public override int Depth => 1; }
class Cart {
    void Absent(string text) { text.Length = 1; }
//                             ^ CS0200 string.Length is read-only
    void Hidden(Box box) { box.Size = 1; }
//                         ^ CS0272 the setter of Box.Size is not accessible here
    void Inherited(Crate crate) { crate.Depth = 1; }
}",
    );
}
