//! User-defined conversions.

use super::check;

#[test]
fn a_conversion_joins_its_type_to_an_unrelated_one() {
    check(
        "
class Cart {
    public static implicit operator System.IDisposable(Cart cart) => null;
//                                  ^ CS0552 Cart.implicit operator IDisposable(Cart) converts to or from an interface, which cannot be declared
    public static implicit operator object(Cart cart) => null;
//                                  ^ CS0553 Cart.implicit operator object(Cart) converts to or from the base class object, which cannot be declared
    public static implicit operator Gift(Cart cart) => null;
//                                  ^ CS0554 Cart.implicit operator Gift(Cart) converts to or from the derived class Gift, which cannot be declared
    public static implicit operator Cart(Cart cart) => null;
//                                  ^ CS0555 Cart.implicit operator Cart(Cart) converts a type to itself
    public static implicit operator int(string text) => 0;
//                                  ^ CS0556 Cart.implicit operator int(string) must convert to or from Cart
    public static implicit operator Cart(int? size) => null;
}
class Gift : Cart { }
struct Box<T> { public static implicit operator T(Box<T>? box) => default; }",
    );
}
