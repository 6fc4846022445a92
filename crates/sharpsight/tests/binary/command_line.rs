//! Subcommands, `call`, `dump`, flags and exit codes.

use serde_json::{Value, json};

use crate::harness::{Checkout, assert_has};

#[test]
fn call_prints_what_a_client_gets() {
    let checkout = Checkout::shop();
    let mut client = checkout.serve(&[]);
    for symbol in ["Cart.Add(int)", "Cart.Add"] {
        let arguments = json!({"symbol": symbol});
        assert_eq!(
            checkout.call("find_references", arguments.clone()),
            client.call("find_references", arguments)
        );
    }
}

#[test]
fn each_argument_is_a_flag() {
    let checkout = Checkout::shop();
    let flags = [
        "find-references",
        "Cart.Add(int)",
        "--direct-only",
        "--include-tests=false",
        "--kinds",
        "call,read",
        "--json",
    ];
    let answer: Value = serde_json::from_str(&checkout.run(&flags).stdout).unwrap();
    assert_eq!((&answer["total"], &answer["hidden"]), (&json!(2), &json!({"includeTests": 1})));
}

#[test]
fn exit_codes_tell_answers_errors_and_usage_apart() {
    let checkout = Checkout::shop();
    let code = |arguments: &[&str]| checkout.run(arguments).code;
    assert_eq!(
        [code(&["--help"]), code(&["--version"]), code(&["find-symbols", "Nothing"])],
        [0; 3]
    );
    assert_eq!(
        [
            code(&["find-callers", "Nothing"]),
            code(&["call", "find_callers"]),
            code(&["dump", "projects", "no.sln"])
        ],
        [1; 3]
    );
    let usages: [&[&str]; 6] = [
        &["--no-such-flag"],
        &["--tools", "nothing"],
        &["--property", "Name"],
        &["find-callers"],
        &["find-callers", "Cart", "--depth", "deep"],
        &["call", "find_callers", "{"],
    ];
    assert_eq!(usages.map(code), [2; 6]);
    let failed = checkout.run(&["find-callers", "Nothing"]);
    assert!(failed.stdout.is_empty() && failed.stderr.starts_with("symbol_not_found"));
}

#[test]
fn properties_reach_the_projects() {
    let checkout = Checkout::of("#if EXTRA\nclass Extra {}\n#endif\n");
    assert_has(&checkout.run(&["find-symbols", "Extra"]).stdout, &["0 symbols"]);
    assert_has(
        &checkout.run(&["find-symbols", "Extra", "--property", "DefineConstants=EXTRA"]).stdout,
        &["class Extra"],
    );
}

#[test]
fn the_log_is_appended_to_its_file() {
    let (checkout, logs) = (Checkout::shop(), Checkout::empty());
    let log = logs.path("sharpsight.log");
    let finished = checkout.run(&["find-symbols", "Cart", "--log-file", &log]);
    assert!(finished.stderr.is_empty());
    checkout.run(&["project-overview", "--log-file", &log, "--log-level", "Debug"]);
    checkout.run(&["find-callers", "Cart.Count", "--log-file", &log, "--log-level", "Error"]);
    let text = std::fs::read_to_string(log).unwrap();
    assert_has(&text, &["find_symbols: answered", "Reading sources", "project_overview: answered"]);
    assert!(!text.contains("find_callers"));
}

#[test]
fn dumps_have_the_formats_of_the_conformance_harness() {
    let checkout = Checkout::shop();
    let rows = checkout.run(&["dump", "bindings", "Shop.slnx"]).stdout;
    assert_has(
        &rows,
        &[
            "Shop/Shop.csproj\t-\tShop/Cart.cs\t14\t17\tdeclares\tM:Shop.Cart.Add(System.Int32)\n",
            "Shop/Shop.csproj\t-\tShop/Cart.cs\t14\t17\timplements\tM:Shop.IBasket.Add(System.Int32)\n",
            "Api/Api.csproj\t-\tApi/CartController.cs\t5\t41\tname\tM:Shop.Cart.Add(System.Int32)\n",
            "Api/Api.csproj\t-\tApi/CartController.cs\t5\t36\tname\tparameter:cart\n",
        ],
    );
    let projects = checkout.run(&["dump", "projects", "Shop.slnx"]).stdout;
    assert_has(
        &projects,
        &[r#""project":"Api/Api.csproj""#, r#""projectReferences":["Shop/Shop.csproj"]"#],
    );
    checkout.write("Shop/Broken.cs", "class Broken { int count }");
    checkout.write("Shop/obj/Skipped.cs", "class");
    assert_eq!(checkout.run(&["dump", "syntax", "Shop"]).stdout, "Broken.cs\t1\nCart.cs\t0\n");
}

#[test]
fn an_optional_symbol_needs_no_flag() {
    assert_has(
        &Checkout::of("class A { int F() => 7; }").run(&["get-source-text", "A.F"]).stdout,
        &["=> 7"],
    );
}
