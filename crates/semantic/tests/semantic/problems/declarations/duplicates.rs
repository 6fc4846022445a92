//! Members that clash.

use super::check;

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
    void Add(in int a) { }
//       ^ CS0663 Cart.Add(in int) differs from Cart.Add(ref int) only in `ref`, `out` or `in`
    void Add(int b) { }
//       ^ CS0111 Cart.Add(int) is declared twice
}
class Sized(int size) { Sized(int other) : this(size: 1) { } }
//                      ^ CS0111 Sized(int) is declared twice
class Closing : System.IDisposable {
    void System.IDisposable.Dispose() { }
    public void Dispose() { }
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
    public static explicit operator int(Cart other) => 0;
//                                  ^ CS0557 Cart.explicit operator int(Cart) is declared twice
}",
    );
}

#[test]
fn two_classes_of_one_name_share_their_methods() {
    check(
        "
class Cart { int count; void Clear() { } }
class Cart { int count; void Clear() { } }
//    ^ CS0101 the namespace already has a type Cart
//                           ^ CS0111 Cart.Clear() is declared twice",
    );
}
