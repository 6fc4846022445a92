//! Long chains and deep nesting, which must neither overflow the stack nor run into the limit of
//! work.

use crate::fixture::check;

/// A class whose method `Run` has this body and then calls `Is(result)`, which must bind to the
/// overload for `ty`.
fn check_result(body: &str, ty: &str) {
    check(&format!(
        "using System.Linq; using System.Collections.Generic;
class A {{
    void Is(int value) {{}} void Is(string value) {{}} void Is(object value) {{}}
    void Run(string text, int n, List<int> all) {{
        {body}
        Is(result);
//      ^ M:A.Is({ty})
    }}
}}"
    ));
}

#[test]
fn fifty_thousand_strings_are_joined() {
    check_result(&format!("var result = {}text;", "\"ab\" + ".repeat(50_000)), "System.String");
}

#[test]
fn twenty_thousand_calls_are_chained() {
    check_result(
        &format!("var result = text{}.Length;", ".Normalize()".repeat(20_000)),
        "System.Int32",
    );
}

#[test]
fn a_long_else_if_ladder_in_a_lambda_is_walked() {
    let ladder = "if (n == 1) return 1; else ".repeat(20_000);
    check_result(
        &format!("var result = all.Select(x => {{ {ladder} return 2; }}).First();"),
        "System.Int32",
    );
}

#[test]
fn nesting_just_below_the_parsers_limit_binds() {
    check_result(
        &format!("var result = {}n{};", "(1 + ".repeat(900), ")".repeat(900)),
        "System.Int32",
    );
}

/// Each level tries a dozen overloads, so binding every trial anew would pass the limit of work and
/// leave it unresolved.
#[test]
fn ten_nested_lambdas_over_overloads_bind() {
    let innermost = (0..10).map(|level| format!("x{level}")).collect::<Vec<_>>().join(" + ");
    let nested = (0..10).rev().fold(innermost, |inner, level| match level % 3 {
        0 => format!("all.Sum(x{level} => {inner})"),
        1 => format!("all.Max(x{level} => {inner})"),
        _ => format!("all.Select(x{level} => {inner}).First()"),
    });
    check_result(&format!("var result = {nested};"), "System.Int32");
}

#[test]
fn lambdas_whose_parameter_types_multiply_give_up() {
    let innermost = (0..24).map(|level| format!("x{level}")).collect::<Vec<_>>().join(" + ");
    let nested = (0..24).rev().fold(innermost, |inner, level| format!("Pick(x{level} => {inner})"));
    check(&format!(
        "class A {{
    int Pick(System.Func<int, object> f) => 0;
    int Pick(System.Func<long, object> f) => 0;
    void After() {{}}
    void Run() {{
        _ = {nested};
        After();
//      ^ ? TooComplex
    }}
    void Other() => After();
//                  ^ M:A.After
}}"
    ));
}
