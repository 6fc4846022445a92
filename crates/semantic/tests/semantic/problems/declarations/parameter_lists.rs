//! The names, order and modifiers of parameters.

use super::check;

#[test]
fn optional_and_params_parameters_come_last() {
    check(
        "
class Cart {
    void Twice(int count, int count) { }
//                            ^ CS0100 another parameter is named count
    void Early(int count = 1, int price) { }
//                                     ^ CS1737 price has no default value, so it must come before the optional parameters
    void Spread(params int[] all, int price) { }
//              ^ CS0231 the `params` parameter all must be the last
    void Fine(int count = 1, params int[] all) { }
    void Lambdas() {
        System.Func<int, int, int> twice = (a, a) => 0;
//                                             ^ CS0100 another parameter is named a
        System.Func<int, int, int> mixed = (int a, b) => 0;
//                                                 ^ CS0748 either all parameters of a lambda have types, or none
        System.Func<int, int, int> fine = (_, _) => 0;
    }
    int this[int value] { set { } }
//               ^ CS0316 the indexer's setter already has a parameter named value
}",
    );
}

#[test]
fn modifiers_suit_each_other_and_their_owner() {
    check(
        "
class Cart {
    void A(params int[] all = null) { }
//         ^ CS1751 the `params` parameter all cannot have a default value
    void B(ref int count = 1) { }
//         ^ CS1741 count is `ref` or `out`, so it cannot have a default value
    void C(params ref int[] all) { }
//                ^ CS1611 the `params` parameter all cannot be passed by reference
    void D(ref in int count) { }
//             ^ CS8328 `in` does not go with `ref`
    void E(in in int count) { }
//            ^ CS1107 `in` is written twice
    void F(readonly int count) { }
//         ^ CS9190 `readonly` on a parameter must follow `ref`
    void Fine(scoped ref readonly int count, in int size = 1) { }
    Cart(this int size) { }
//       ^ CS0027 only the first parameter of a method can have `this`
    int this[ref int at] => 0;
//           ^ CS0631 at cannot be `ref` or `out` here
    public static Cart operator +(Cart cart, params int[] all) => cart;
//                                           ^ CS1670 all cannot be `params` here
}
static class Carts {
    static void A(int count, this Cart cart) { }
//                           ^ CS1100 cart is not the first parameter, so it cannot have `this`
    static void B(this params int[] all) { }
//                     ^ CS1104 all cannot be both `this` and `params`
    static void C(this int count = 1) { }
//                ^ CS1743 the `this` parameter count cannot have a default value
}",
    );
}
