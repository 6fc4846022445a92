//! `in` and `out` on type parameters.

use super::check;

#[test]
fn only_interfaces_and_delegates_vary() {
    check(
        "
class Box<out T> { void Put<in U>() { Local<int>(); void Local<out V>() { } } }
//        ^ CS1960 only the type parameters of an interface or a delegate can be `in` or `out`
//                          ^ CS1960 only the type parameters of an interface or a delegate can be `in` or `out`
//                                                             ^ CS1960 only the type parameters of an interface or a delegate can be `in` or `out`
interface IBox<out T> { class Lid { } }
//                            ^ CS8427 a class, struct or enum cannot be nested in an interface with an `in` or `out` type parameter",
    );
}

#[test]
fn a_variant_type_parameter_goes_one_way() {
    check(
        "
using System;
using System.Collections.Generic;
interface IPipe<in I, out O> : IList<O> {
//                        ^ CS1961 O is `out`, so it cannot be used for what goes both ways
    I Peek();
//  ^ CS1961 I is `in`, so it cannot be used for what is given out
    void Put(O item, ref I other);
//           ^ CS1961 O is `out`, so it cannot be used for what is passed in
//                       ^ CS1961 I is `in`, so it cannot be used for what goes both ways
    O Last { get; set; }
//  ^ CS1961 O is `out`, so it cannot be used for what goes both ways
    event Func<O> Asked;
//                ^ CS1961 O is `out`, so it cannot be used for what is passed in
    void Wrap<T>() where T : O;
//            ^ CS1961 O is `out`, so it cannot be used for what is passed in
    O[] Send(I item, Action<O> done, Func<I> more);
    static O Same(O item) => item;
}
delegate I Maker<in I>();
//       ^ CS1961 I is `in`, so it cannot be used for what is given out",
    );
}
