//! The elements of tuple literals, and their names.

use super::check;

#[test]
fn names_must_be_free_and_kept() {
    check(
        "
class Cart {
    object Twice() => (low: 1, low: 2);
//                             ^ CS8127 the tuple already has an element named low
    object Reserved() => (Item2: 1, Rest: 2);
//                        ^ CS8125 only element 2 can be named Item2
//                                  ^ CS8126 no element of a tuple can be named Rest
    (int Low, int High) Lost() => (min: 1, High: 2);
//                                 ^ warning CS8123 the name min is lost, since the tuple becomes (int Low, int High)
    (int Low, int High) Lent(int min, int max) => (min, max);
    void Save() { }
    object Nothing() => (Save(), 1);
//                       ^ CS8210 the element has no value
}",
    );
}
