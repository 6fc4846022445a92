//! Patterns that do not suit their input.

use super::check;

#[test]
fn a_pattern_suits_its_input() {
    check(
        r#"
using System;
using System.Collections.Generic;
record Point(int X, int Y);
sealed class Leaf { }
class Cart {
    bool Variable(int n, object o) => n is n || o is > n;
//                                         ^ CS9135 a pattern needs a constant of type int here; compare in a `when` clause, or with `==`
//                                                     ^ CS0150 a pattern needs a constant here
    bool Foreign(string s, int n) => s is int i || s is 1 || n is null;
//                                        ^ CS8121 a value of type string is never a int
//                                                      ^ CS0029 int does not convert to string
//                                                                ^ CS0037 int cannot be null
    bool Types(object o) => (o is int? n) || o is dynamic d;
//                                ^ CS8116 a pattern cannot test for a nullable type; write int
//                                                ^ CS8208 a pattern cannot test for `dynamic`
    bool Count((int, int) t, int n) => t is (1, 2, 3) || n is (1, 2);
//                                          ^ CS8502 (int, int) cannot be matched with 3 subpatterns
//                                                            ^ CS1061 int has no member Deconstruct
//                                                            ^ CS8129 int has no Deconstruct with 2 out parameters
    bool Names((int a, int b) t, Point p) => t is (b: 1, _) || p is (Y: 1, _) || t is (a: 1, Item2: 1) || p is (X: 1, _);
//                                                 ^ CS8516 the tuple's element at this position is not named b
//                                                                   ^ CS8517 the parameter of Deconstruct at this position is named X, not Y
    bool Unnamed(object o) => o is { 1 } || o is default;
//                                   ^ CS8503 the subpattern needs the name of a member before it
//                                               ^ CS8505 `default` is no pattern; write the value, or `_` to match anything
    bool Alternatives(object o) => o is int a or null || o is { } and not string b || o is not long c;
//                                          ^ CS8780 a variable cannot be declared under `or` or `not`
//                                                                               ^ CS8780 a variable cannot be declared under `or` or `not`
    bool Ordered(string s, double d) => s is > "a" || d is > double.NaN;
//                                           ^ CS8781 a relational pattern cannot compare a string
//                                                           ^ CS8782 a relational pattern cannot compare with NaN
    bool Lists(int[] all, Cart c) => all is [.., 1, ..] || all is [1, .. var rest] || c is [];
//                                                  ^ CS8980 `..` can be used once in a list pattern, and nowhere else
//                                                                                         ^ CS8985 a list pattern needs a Length or a Count, and Cart has neither
//                                                                                         ^ CS0021 Cart has no indexer
    bool Sealed(Leaf l, Cart c) => l is IDisposable d || c is IDisposable e;
//                                      ^ CS8121 a value of type Leaf is never a IDisposable
    bool Fine<T>(T t, ReadOnlySpan<char> s, Enum e, int? n, IEnumerable<object> all, IComparable c) =>
        t is 1 or string || s is "a" || e is DayOfWeek.Monday || n is null or int and > 1 || all is string[] a || c is 1 or "a";
    void Case(int n, int m) { switch (n) { case m: break; } }
//                                              ^ CS9135 a pattern needs a constant of type int here; compare in a `when` clause, or with `==`
}"#,
    );
}
