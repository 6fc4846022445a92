//! Constant expressions that have no value, or one out of range.

use super::check;

#[test]
fn constants_are_checked_unless_they_say_otherwise() {
    check(
        "
class Cart {
    const int Sum = int.MaxValue + 1 + int.MaxValue;
//                  ^ CS0220 the result does not fit in int; use a wider type, or `unchecked`
    const int Wrapped = unchecked(int.MaxValue + 1);
    const byte Small = (byte)300;
//                     ^ CS0221 the constant does not fit in byte; use `unchecked` to wrap it
    const int Mask = unchecked((int)0x8000_0000);
    const int Least = -2147483648;
    const int Ratio = 1 / 0;
//                    ^ CS0020 the constant is divided by zero
    const double Infinite = 1.0 / 0;
    const decimal Price = decimal.MaxValue + 1;
//                        ^ CS0463 the result does not fit in decimal
    const byte Cents = unchecked((byte)300m);
//                     ^ CS0031 the constant does not fit in byte
    nint Far() => (nint)5_000_000_000;
//                ^ warning CS8778 the constant may not fit in nint; use `unchecked` to wrap it
    int Block() { unchecked { return int.MaxValue * 2; } }
}",
    );
}
