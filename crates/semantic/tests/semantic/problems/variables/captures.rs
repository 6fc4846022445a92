//! What a lambda or a local function cannot capture.

use super::check;

#[test]
fn what_lives_on_the_stack_is_not_captured() {
    check(
        "
using System;
struct Counter {
    int count;
    Func<int> Own() => () => count;
//                           ^ CS1673 the `this` of a struct cannot be captured; copy it to a local
    Func<int> Passed(ref int total) => () => total;
//                                           ^ CS1628 total is passed by reference, and cannot be captured; copy it to a local
    Func<int> Spanned(Span<int> counts) => () => counts.Length;
//                                               ^ CS9108 counts is a ref struct, and cannot be captured
    Func<string> Named(ref int total) => () => nameof(total);
    int Local() {
        Span<int> counts = [];
        int Length() => counts.Length;
//                      ^ CS8175 counts lives on the stack, and cannot be captured
        int Sum(ref int total) => total;
        return Length() + Sum(ref count);
    }
}",
    );
}
