//! Partial methods with no implementation.

use super::check;

#[test]
fn one_with_an_accessibility_needs_its_other_half_or_an_attribute() {
    check(
        "
class Made : System.Attribute { }
partial class Cart {
    private partial int Count();
//                      ^ CS8795 Cart.Count() has an accessibility, so a part of Cart must implement it
    partial void Changed();
    private partial int Whole();
    private partial int Whole() => 1;
    [Made] private partial int Generated();
}
[Made] partial class Mapper { public partial int Map(); }",
    );
}
