//! Comparisons whose result is known beforehand.

use super::check;

#[test]
fn a_plain_value_is_never_null() {
    check(
        "
class Cart {
    bool Number(int count) => count == null;
//                            ^ warning CS0472 this is always false, since int is never null
    bool Date(System.DateTime date) => date != null;
//                                     ^ warning CS8073 this is always true, since DateTime is never null
    bool Less(int? count) => count < null;
//                           ^ warning CS0464 a comparison with null is always false
    int? Sum(int count) => count + null;
//                         ^ warning CS0458 this int? is always null
    bool Maybe(int? count, System.DateTime? date) => count == null || date == null;
}",
    );
}

#[test]
fn a_comparison_may_not_be_the_one_that_was_meant() {
    check(
        r#"
class Cart {
    bool Left(object item) => item == "text";
//                            ^ warning CS0252 this compares references; cast the left side to string to compare values
    bool Right(object item, string text) => text != item;
//                                          ^ warning CS0253 this compares references; cast the right side to string to compare values
    bool Meant(string text) => (object)text == "text";
    bool Range(byte small) => small == 300 || small == 255;
//                            ^ warning CS0652 the constant lies outside the range of byte, so the result is always the same
    bool Same(double real) => real != real;
//                            ^ warning CS1718 the variable is compared with itself
}"#,
    );
}
