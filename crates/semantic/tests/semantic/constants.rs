//! The folding of `decimal` constants. Each value is what a program compiled by Roslyn prints.

use sharpsight_metadata::embedded::Framework;
use sharpsight_semantic::{CompilationId, Constant, FileId, Model, Symbol};

use crate::fixture::compilation;

const NO_VALUE: &str = "no value";

fn fold(ty: &str, expression: &str) -> String {
    let code = format!("class C {{ const {ty} K = {expression}; }}");
    let model = Model::new(vec![compilation("App", Framework::Net10, &code)]);
    let declarations = model.declarations(FileId { compilation: CompilationId(0), index: 0 });
    let value = declarations.iter().find_map(|declaration| match declaration.symbol {
        Symbol::Member(member) => model.constant(member),
        _ => None,
    });
    match value {
        Some(Constant::Bool(value)) => value.to_string(),
        Some(Constant::Integer(value)) => value.to_string(),
        Some(Constant::Decimal(value)) if ty == "decimal" => value.to_string(),
        Some(Constant::Real(value)) if ty == "double" => value.to_string(),
        Some(other) => panic!("{expression} is {other:?}"),
        None => NO_VALUE.to_owned(),
    }
}

fn check(ty: &str, cases: &[(&str, &str)]) {
    let wrong: Vec<_> = cases
        .iter()
        .map(|&(expression, expected)| (expression, expected, fold(ty, expression)))
        .filter(|(_, expected, actual)| expected != actual)
        .collect();
    assert!(wrong.is_empty(), "(expression, expected, actual): {wrong:?}");
}

#[test]
fn decimals_compare_exactly() {
    let cases = [
        ("0.1m + 0.2m == 0.3m", "true"),
        ("1.0m == 1.00m", "true"),
        ("1m / 3m * 3m == 1m", "false"),
        ("79228162514264337593543950335m > 79228162514264337593543950334m", "true"),
    ];
    check("bool", &cases);
}

#[test]
fn decimal_arithmetic_keeps_the_scale() {
    let cases = [
        ("1.10m + 2.20m", "3.30"),
        ("0.00m + 1", "1.00"),
        ("1.50m - 1.50m", "0.00"),
        ("-1.50m", "-1.50"),
        ("-0.0m", "0.0"),
        ("1.0m * 2.00m", "2.000"),
        ("0.00m * 1.5m", "0.000"),
        ("0.0000000000000001m * 0.0000000000000001m", "0.0000000000000000000000000000"),
        ("10.0m / 2", "5.0"),
        ("1m / 4", "0.25"),
        ("1.000m / 2", "0.500"),
        ("100m / 0.5m", "200"),
        ("0.00m / 5", "0.00"),
        ("2m / 3", "0.6666666666666666666666666667"),
        ("100m / 7", "14.285714285714285714285714286"),
        ("5.5m % 2.00m", "1.50"),
        ("1.0m % 3.00m", "1.0"),
        ("-7m % 2", "-1"),
        ("6.0m % 2", "0.0"),
        ("0.00m % 2.000m", "0.00"),
        ("3.0m % 3.00m", "0.00"),
        ("79228162514264337593543950334m + 0.5m", "79228162514264337593543950334"),
        ("default(decimal)", "0"),
        ("decimal.MinValue", "-79228162514264337593543950335"),
    ];
    check("decimal", &cases);
}

#[test]
fn decimals_convert_to_and_from_other_numbers() {
    let cases = [
        ("(decimal)0.1", "0.1"),
        ("(decimal)0.1f", "0.1"),
        ("(decimal)(0.1 + 0.2)", "0.3"),
        ("(decimal)1e-30", "0"),
        ("(decimal)1e20", "100000000000000000000"),
        ("(decimal)ulong.MaxValue", "18446744073709551615"),
    ];
    check("decimal", &cases);
    check("int", &[("(int)-2.9m", "-2")]);
    check("ulong", &[("(ulong)18446744073709551615m", "18446744073709551615")]);
    check("double", &[("(double)0.5m", "0.5")]);
}

#[test]
fn decimal_overflow_and_division_by_zero_have_no_value() {
    let errors = [
        "decimal.MaxValue + 1",
        "unchecked(decimal.MinValue - 1)",
        "decimal.MaxValue * 2",
        "decimal.MaxValue / 0.5m",
        "1m / 0",
        "0m / 0",
        "1m % 0.0m",
        "(decimal)1e29",
        "(decimal)double.NaN",
        "(decimal)float.PositiveInfinity",
    ];
    check("decimal", &errors.map(|expression| (expression, NO_VALUE)));
    check("byte", &[("unchecked((byte)300m)", NO_VALUE)]);
}
