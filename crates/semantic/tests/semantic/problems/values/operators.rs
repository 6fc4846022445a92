//! Operators that do not apply to their operands.

use super::check;

#[test]
fn an_operator_names_its_operands() {
    check(
        r#"
using System.Collections.Generic;
using System.Linq;
class Cart {
    object Sum() => true + 1;
//                  ^ CS0019 operator + does not apply to bool and int
    object Negated() => -"text";
//                      ^ CS0023 operator - does not apply to string
    object Joined() => "text" + 1;
    bool Any(IEnumerable<int> items) => items.Count > 0;
//                                      ^ CS0019 operator > does not apply to a method that is not called and int
    bool Both(bool? first, bool second) => first && second;
//                                         ^ CS0019 operator && does not apply to bool? and bool
    object Mixed(long signed, ulong unsigned) => signed + unsigned;
//                                               ^ CS0034 several operators + apply to long and ulong; cast an operand
    bool Pairs() => (1, 2) == (1, 2, 3);
//                  ^ CS8384 tuples of different lengths cannot be compared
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

#[test]
fn references_are_compared_only_if_they_could_be_one() {
    check(
        "
struct Point { }
class Cart {
    bool Unrelated(string text) => this == text;
//                                 ^ CS0019 operator == does not apply to Cart and string
    bool Related(System.IDisposable other) => this == other;
    bool Plain(Point point) => point == null;
//                             ^ CS0019 operator == does not apply to Point and null
    bool Lifted(Point? point) => point == null;
    bool Open<T>(T item) => item == null || item == default;
//                                          ^ CS8761 T has no operator ==; use EqualityComparer<T>.Default
}",
    );
}

#[test]
fn null_tests_need_what_can_be_null() {
    check(
        "
class Cart {
    object Plain(int count) => count ?? 1;
//                             ^ CS0019 operator ?? does not apply to int and int
    object Unrelated(string text) => text ?? 1;
//                                   ^ CS0019 operator ?? does not apply to string and int
    object Widened(int? count) => count ?? 1.5;
    void Fill(int? count) => count ??= 1L;
//                           ^ CS0019 operator ??= does not apply to int? and long
    object Text(int count) => count?.ToString();
//                                 ^ CS0023 operator ? does not apply to int
    T Create<T>(System.Func<T> create) => create?.Invoke();
//                                               ^ CS8978 `?.` cannot give a value, since T has no nullable form
    void Drop<T>(System.Func<T> create) => create?.Invoke();
}",
    );
}

#[test]
fn an_operator_gives_few_operands_a_type() {
    check(
        "
class Cart {
    object Sum() => default + 1;
//                  ^ CS8310 operator + gives `default` no type
    object Both() => default == default;
//                   ^ CS8315 operator == needs an operand with a type
    object Negated() => -null;
//                      ^ CS8310 operator - gives null no type
    bool Zero(int count) => count == default;
}",
    );
}

#[test]
fn short_circuits_need_truth_operators() {
    check(
        "
class Flag {
    public static Flag operator &(Flag first, Flag second) => first;
    public static int operator |(Flag first, Flag second) => 0;
    object Both() => this && this;
//                   ^ CS0218 to short-circuit, Flag needs `operator true` and `operator false`
    object Either() => this || this;
//                     ^ CS0217 to short-circuit, Flag.operator |(Flag, Flag) must take and return one type
}",
    );
}
