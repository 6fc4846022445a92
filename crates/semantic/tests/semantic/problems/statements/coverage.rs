//! Cases that never match, and values that no case matches.

use super::check;

#[test]
fn each_case_matches_something_and_each_value_is_matched() {
    check(
        "
using System;
enum Size { Small, Large }
class Cart {
    void Save() { }
    bool Types(int n, string s) => n is int || s is int || s is string || n is long;
//                                 ^ warning CS0183 this int is always a int
//                                             ^ warning CS0184 string is never a int
//                                                                        ^ warning CS0184 int is never a long
    bool Odd(object o) => o is dynamic || o is Math || Save is null || null is null;
//                        ^ warning CS1981 every value but null is `dynamic`; test for `object`
//                                        ^ warning CS7023 no value is of the static class Math
//                                                     ^ CS0837 a method or a lambda cannot be tested with `is`
//                                                                     ^ CS8117 a pattern needs a value with a type to test
    bool Known(int n) => n is 1 and 2 || n is not 1 or not 2 || n is var m;
//                       ^ CS8518 no int can match the pattern
//                                       ^ warning CS8794 every int matches the pattern
    bool Constants() => 1 is 1 || 1 is 2 || 1 is > 0;
//                      ^ warning CS8520 the two constants are always equal
//                                ^ warning CS8519 the constant never matches the pattern
//                                          ^ warning CS8793 the constant always matches the pattern
    void Twice(int n) { switch (n) { case 1: case 1: default: default: break; } }
//                                           ^ CS0152 the `switch` already has `case 1:`
//                                                            ^ CS0152 the `switch` already has `default:`
    void Subsumed(object o) { switch (o) { case IComparable: case string: case null: case 1: break; } }
//                                                                ^ CS8120 no object gets to this case; the cases before it take all that it matches
//                                                                                        ^ CS8120 no object gets to this case; the cases before it take all that it matches
    void Guards(int n, bool c) { switch (n) { case 1 when c: case 1: case > 5: case 7: break; } }
//                                                                                  ^ CS8120 no int gets to this case; the cases before it take all that it matches
    void Empty(int n) { switch (n) { } switch (Save()) { default: break; } }
//                                 ^ warning CS1522 the `switch` has no sections
//                                             ^ CS8119 `switch` needs a value with a type to test
    int Open(int n) => n switch { 1 => 1 };
//                       ^ warning CS8509 the switch does not handle every int; add an arm, or `_ =>`
    int Member(Size s) => s switch { Size.Small => 1 };
//                          ^ warning CS8509 the switch does not handle every Size, such as Large; add an arm, or `_ =>`
    int Unnamed(Size s) => s switch { Size.Small => 1, Size.Large => 2 };
//                           ^ warning CS8524 the switch does not handle enum values without a name, in Size; add `_ =>`
    int Pair(Size s, bool c) => (s, c) switch { (Size.Small, _) => 1, (Size.Large, true) => 2, (Size.Large, false) => 3 };
//                                     ^ warning CS8524 the switch does not handle enum values without a name, in (Size s, bool c); add `_ =>`
    int Guarded(int n, bool c) => n switch { 1 => 1, _ when c => 2 };
//                                  ^ warning CS8846 the switch does not handle every int if a `when` clause is false; add `_ =>`
    int Late(int n) => n switch { _ => 0, 1 => 1 };
//                                        ^ CS8510 no int gets to this arm; the arms before it take all that it matches
    int Full(bool c) => c switch { true => 1, false => 0, _ => 2 };
//                                                        ^ CS8510 no bool gets to this arm; the arms before it take all that it matches
    int Ranges(byte n) => n switch { < 10 => 1, >= 10 => 2 };
    int Null(string s, bool? c) => s switch { { Length: 0 } => 0, { } => c switch { true => 1, false => 2 } };
    int Lists(int[] all) => all switch { [] => 0, [_] => 1, [_, ..] => 2, [1, 2] => 3 };
//                                                                        ^ CS8510 no int[] gets to this arm; the arms before it take all that it matches
    int Failed(int n) => n switch { Missing => 1 };
//                                  ^ CS0103 nothing named Missing is in scope
}",
    );
}

#[test]
fn a_value_that_may_be_null_needs_an_arm() {
    check(
        r#"
#nullable enable
class Cart {
    int Missed(string? name) => name switch { "a" => 1, not null => 2 };
//                                   ^ warning CS8655 the value may be null, and no arm takes that
    int Guarded(string? name, bool on) => name switch { null when on => 1, not null => 2 };
//                                             ^ warning CS8847 the value may be null, and only an arm with `when` takes that
    int Sure(string name) => name switch { { } => 2 };
//                                ^ warning CS8655 the value may be null, and no arm takes that
}"#,
    );
}
