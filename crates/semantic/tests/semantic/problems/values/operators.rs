//! Operators that do not apply to their operands.

use super::check;

#[test]
fn an_operator_names_its_operands() {
    check(
        r#"
class Cart {
    object Sum() => true + 1;
//                  ^ CS0019 operator + does not apply to bool and int
    object Negated() => -"text";
//                      ^ CS0023 operator - does not apply to string
    object Joined() => "text" + 1;
}"#,
    );
}

#[test]
fn an_operand_of_unknown_type_is_not_blamed_again() {
    check(
        "
class Cart {
    object Sum(Missing value) => value + true;
//             ^ CS0246 no type or namespace named Missing is in scope
}",
    );
}
