//! Values that cannot be taken apart.

use super::check;

#[test]
fn a_value_has_as_many_parts_as_its_targets() {
    check(
        "
using System.Collections.Generic;
class Cart {
    void Number(int n) { var (a, b) = n; }
//                            ^ CS8130 the type of a cannot be inferred
//                               ^ CS8130 the type of b cannot be inferred
//                                  ^ CS1061 int has no member Deconstruct
//                                    ^ CS8129 int has no Deconstruct with 2 out parameters
    void Count() { var (a, b) = (1, 2, 3); }
//                 ^ CS8132 (int, int, int) cannot be taken apart into 2 variables
    void Null() { (int a, int b) = null; }
//                                 ^ CS8131 the value has no type, so it cannot be taken apart
    void Part() { var (a, b) = (1, null); }
//                     ^ CS8130 the type of a cannot be inferred
//                        ^ CS8130 the type of b cannot be inferred
    void Failed() { (int a, var b) = Missing(); }
//                              ^ CS8130 the type of b cannot be inferred
//                                   ^ CS0103 nothing named Missing is in scope
    void Loop() { foreach (var (a, b) in Missing()) { } }
//                              ^ CS8130 the type of a cannot be inferred
//                                 ^ CS8130 the type of b cannot be inferred
//                                       ^ CS0103 nothing named Missing is in scope
    void Fine(Dictionary<int, (int, int)> all) { foreach (var (a, (b, _)) in all) { } (string s, var n) = (null, 1); }
}",
    );
}
