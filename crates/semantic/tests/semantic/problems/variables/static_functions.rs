//! What a `static` lambda or local function cannot use.

use super::check;

#[test]
fn a_static_function_captures_nothing() {
    check(
        "
using System;
class Cart {
    public int Count;
    public static int Limit;
    void Test(int extra) {
        const int Two = 2;
        int Loose() => extra;
        static int Sum(int own) => own + extra + Two + Limit;
//                                       ^ CS8421 a static local function cannot use extra; pass it in, or remove `static`
        static int Own() => Count + Loose();
//                          ^ CS8422 a static local function cannot use `this`; pass it in, or remove `static`
//                                  ^ CS8421 a static local function cannot use Loose; pass it in, or remove `static`
        Func<int> first = static () => extra + Sum(1) + Own();
//                                     ^ CS8820 a static lambda cannot use extra; pass it in, or remove `static`
        Func<int> second = static () => this.Count;
//                                      ^ CS8821 a static lambda cannot use `this`; pass it in, or remove `static`
        Func<int, Func<int>> third = static own => () => own + nameof(extra).Length;
        Func<Cart> fourth = static () => new Cart { Count = 1 };
    }
}",
    );
}
