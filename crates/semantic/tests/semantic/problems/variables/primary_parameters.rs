//! The parameters of a primary constructor.

use super::check;

#[test]
fn a_parameter_is_kept_once() {
    check(
        "
class Box(int size) { public int Size = size; }
class Cart(int size, int limit, int count) : Box(size) {
//                                               ^ warning CS9107 size is kept by Cart, and perhaps by its base too
    readonly int most = limit;
//                      ^ warning CS9124 limit is kept twice, since a member of Cart uses the parameter and not this copy
    readonly int count = count;
    int Free() => limit - size - count - most;
}",
    );
}

#[test]
fn only_instance_members_keep_a_parameter() {
    check(
        "
class Cart(int size, ref int total, System.Span<int> counts) {
    readonly int first = total + size;
    static int Size() => size;
//                       ^ CS9105 size is a parameter of Cart, which only its instance members and initializers see
    int Total() => total + first;
//                 ^ CS9109 total is passed by reference, so no member of Cart can use it
    int Count() => counts.Length;
//                 ^ CS9110 counts is a ref struct, so no member of Cart can use it
}",
    );
}
