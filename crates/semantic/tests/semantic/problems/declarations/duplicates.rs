//! Types and members that are declared twice.

use super::check;

#[test]
fn a_type_is_declared_once_unless_all_its_parts_are_partial() {
    check(
        "
class Cart { int count; }
class Cart { int count; }
//    ^ CS0101 the namespace already has a type Cart
class Outer { class Inner { } class Inner { } }
//                                  ^ CS0102 Outer already has a member Inner
partial class Box { }
class Box { }
//    ^ CS0260 another declaration of Box is partial, and this one is not
partial class Crate { }
partial class Crate { }",
    );
}

#[test]
fn members_of_one_name_must_be_overloads() {
    check(
        "
class Cart {
    int count;
    string count;
//         ^ CS0102 Cart already has a member count
    void Add(int a) { }
    void Add(ref int a) { }
    void Add(int b) { }
//       ^ CS0111 Cart.Add(int) is declared twice
}",
    );
}

#[test]
fn conversions_differ_by_their_types_alone() {
    check(
        "
class Cart {
    public static implicit operator int(Cart cart) => 0;
    public static implicit operator long(Cart cart) => 0;
    public static implicit operator int(Cart other) => 0;
//                                  ^ CS0557 Cart.implicit operator int(Cart) is declared twice
}",
    );
}
