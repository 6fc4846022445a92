//! Valid expressions that look like slips of the hand.

use super::check;

#[test]
fn assignments_that_do_nothing_or_too_much() {
    check(
        "
class Cart {
    public int Count;
    int Total { get; set; }
    void Test(int count, bool on, Cart other) {
        count = count;
//      ^ warning CS1717 the variable is assigned to itself
        this.Count = Count;
//      ^ warning CS1717 the variable is assigned to itself
        other.Count = Count;
        Total = Total;
        if (on = true) { }
//          ^ warning CS0665 the condition assigns a constant; `==` compares
    }
}",
    );
}

#[test]
fn a_widened_operand_of_or_spreads_its_sign() {
    check(
        "
class Cart {
    long Spread(long high, int low) => high | low;
//                                     ^ warning CS0675 a negative operand of `|` sets all the higher bits; cast it to an unsigned type
    long Clean(long high, int low) => high | (uint)low;
    int Small(short first, short second) => first | second;
}",
    );
}
