//! Expressions that take their type from a target.

use super::check;

#[test]
fn without_a_target_the_parts_must_agree() {
    check(
        r#"
class Cart {
    void Test(bool on, int size) {
        _ = on ? 1 : null;
//          ^ CS0173 the branches, int and null, have no common type; cast one
        _ = size switch { 0 => 1, _ => "many" };
//               ^ CS8506 the arms have no common type; cast one
        _ = new[] { 1, "two" };
//          ^ CS0826 the elements have no common type; write one after `new`
        _ = default;
//          ^ CS8716 nothing gives `default` a type here; write `default(T)`
        _ = [1];
//          ^ CS9176 nothing gives the collection a type here
    }
    int? Targeted(bool on) => on ? 1 : null;
    object Pair() => (1, null);
//                   ^ CS8135 the tuple does not convert to object
}"#,
    );
}

#[test]
fn a_collection_expression_needs_a_collection_type() {
    check(
        "
using System.Collections.Generic;
class Sized : List<int> { public Sized(int size) { } }
class Cart {
    object Plain() => [1];
//                    ^ CS9174 a collection expression cannot make object
    ISet<int> Set() => [1];
//                     ^ CS9174 a collection expression cannot make ISet<int>
    Sized Unconstructed() => [1];
//                           ^ CS9214 a collection expression needs a constructor of Sized without arguments
    Stack<int> Pile() => [1];
//                       ^ CS1061 Stack<int> has no method Add to take the elements
    Stack<int> Empty() => [];
    Dictionary<int, int> Map(KeyValuePair<int, int> pair) => [pair];
//                                                           ^ CS9215 no method Add of Dictionary<int, int> takes a single element
    HashSet<int> Fine() => [1];
}",
    );
}
