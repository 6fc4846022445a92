//! Constructors and finalizers.

use super::check;

#[test]
fn a_constructor_suits_its_type() {
    check(
        "
class Cart { Clear() { } }
//           ^ CS1520 Clear needs a return type, or the name Cart if it is a constructor
class Shared { public static Shared() { } }
//                           ^ CS0515 the static constructor of Shared takes no accessibility modifier
class Sized { static Sized(int size) { } }
//                   ^ CS0132 the static constructor of Sized cannot have parameters
class Chained { static Chained() : base() { } }
//                                 ^ CS0514 the static constructor of Chained cannot call `this` or `base`
struct Price { Price() { } public Price(int cents) : base() { } }
//             ^ CS8958 Price() is a struct's constructor without parameters, so it must be public
//                                ^ CS0522 Price is a struct, so its constructors cannot call `base`
struct Point { int x = 1; }
//     ^ CS8983 the struct Point has initializers, so it must declare a constructor
struct Fine { int x = 1; public Fine() { } }
interface ICart { ICart() { } }
//                ^ CS0526 ICart is an interface, so it cannot have an instance constructor
class Outside { Outside() { } extern Outside(int size) : this(); }
//                                   ^ CS8091 Outside(int) is extern, so it cannot call `this` or `base`",
    );
}

#[test]
fn a_chain_of_constructors_ends() {
    check(
        r#"
class Cart {
    Cart() : this() { }
//           ^ CS0516 Cart() calls itself
    Cart(int size) : this("") { }
    Cart(string name) : this(1) { }
//                    ^ CS0768 Cart(string) calls itself through another constructor
    Cart(bool isGift) : this(1) { }
}"#,
    );
}

#[test]
fn other_constructors_call_the_primary_one() {
    check(
        "
class Cart(int size) { Cart() { } Cart(string name) : this(1) { } }
//                     ^ CS8862 Cart has a primary constructor, so Cart() must call `: this(...)`
record struct Price(int Cents) { Price(string text) : this() { } }
//                                                    ^ CS8982 Price(string) must call the primary constructor of Price or a declared one, and `this()` is neither
record Order(int Id) { protected Order(Order other) { } }
partial class Box(int width);
partial class Box(int height);
//               ^ CS8863 another part of Box already has a parameter list
interface ICart(int size);
//             ^ CS9122 ICart is an interface, so it cannot have a parameter list",
    );
}

#[test]
fn only_a_class_has_a_finalizer() {
    check(
        "
class Cart { ~Basket() { } }
//            ^ CS0574 the finalizer must be named ~Cart
struct Price { ~Price() { } }
//              ^ CS0575 Price is no class, so it cannot have a finalizer
static class Prices { ~Prices() { } }
//                     ^ CS0711 Prices is static, so it cannot have a finalizer
class Old { protected override void Finalize() { } }
//                                  ^ CS0249 Finalize cannot be overridden; declare the finalizer ~Old()
//                                  ^ warning CS0465 Old.Finalize() can be taken for a finalizer; rename it, or declare a finalizer
class Fine { ~Fine() { } void Finalize(int code) { } }",
    );
}
