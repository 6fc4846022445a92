//! User-defined operators.

use super::check;

#[test]
fn an_operator_is_public_and_static_and_takes_its_own_type() {
    check(
        "
class Price {
    static Price operator +(Price a, Price b) => a;
//                        ^ CS0558 Price.operator +(Price, Price) must be public and static
    public static Price operator -(int a, int b) => null;
//                               ^ CS0563 an operand of Price.operator -(int, int) must be Price
    public static Price operator -(int a) => null;
//                               ^ CS0562 the operand of Price.operator -(int) must be Price
    public static void operator *(Price a, Price b) { }
//                              ^ CS0590 Price.operator *(Price, Price) must return a value
    public static int operator ++(Price a) => 0;
//                             ^ CS0448 Price.operator ++(Price) must return Price or a type that derives from it
    public static Price operator --(int a) => null;
//                               ^ CS0559 the operand of Price.operator --(int) must be Price
    public static Price operator <<(int a, Price b) => b;
//                               ^ CS0564 the first operand of Price.operator <<(int, Price) must be Price
    public static Price operator checked %(Price a, Price b) => a;
//                               ^ CS9023 Price.operator checked %(Price, Price) cannot overflow, so it has no `checked` form
    void operator +=(int cents) { }
//                ^ CS9308 Price.operator +=(int) must be public
    public Price operator -=(int cents) => this;
//                        ^ CS9310 Price.operator -=(int) changes its receiver, so it must return void
    public static Price operator /(int a, Price b) => b;
}
static class Prices { public static int operator +(int a, int b) => 0; }
//                                               ^ CS0715 Prices is static, so it cannot have operators",
    );
}

#[test]
fn an_abstract_operator_may_take_the_implementing_type() {
    check(
        "
interface IAdds<T> where T : IAdds<T> {
    static abstract T operator +(T a, T b);
    static abstract T operator ++(T a);
    static abstract T operator -(int a, int b);
//                             ^ CS8924 an operand of IAdds<T>.operator -(int, int) must be IAdds<T> or a type parameter constrained to it
    static abstract T operator -(int a);
//                             ^ CS8921 the operand of IAdds<T>.operator -(int) must be IAdds<T> or a type parameter constrained to it
    static T operator *(T a, T b) => a;
//                    ^ CS0563 an operand of IAdds<T>.operator *(T, T) must be IAdds<T>
}",
    );
}
