//! Subcommands, `call`, `dump`, flags and exit codes.

use expect_test::{expect, expect_file};
use serde_json::{Value, json};

use crate::harness::Checkout;
use crate::snapshot::{check, check_file};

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
    assert_eq!(failed.stdout, "");
    check(
        &failed.stderr,
        expect![[r#"
            symbol_not_found: no symbol matches `Nothing`
            Search with find_symbols, or see what loaded with project_overview.
        "#]],
    );
}

#[test]
fn properties_reach_the_projects() {
    let checkout = Checkout::of("#if EXTRA\nclass Extra {}\n#endif\n");
    check(
        &checkout.run(&["find-symbols", "Extra"]).stdout,
        expect![[r#"
            0 symbols, incomplete
            Extra is spelled in inactive #if code, first at Code.cs:2:7
        "#]],
    );
    check(
        &checkout.run(&["find-symbols", "Extra", "--property", "DefineConstants=EXTRA"]).stdout,
        expect![[r#"
            1 symbol, complete
            Code.cs
              2:7 class Extra
        "#]],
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
    // Each line starts with its time, and ends with a duration.
    let event = regex::Regex::new("(?m)^[^ ]+ +(.*?)[0-9]+ ms(.*)$").unwrap();
    // The last call logs only errors, so it adds nothing.
    check(
        &event.replace_all(&text, "$1<duration>$2"),
        expect![[r#"
            INFO find_symbols: answered in <duration>
            DEBUG Evaluating projects, <duration> into the call
            DEBUG Reading sources, <duration> into the call
            DEBUG Declaring symbols, <duration> into the call
            DEBUG Following startup code, <duration> into the call
            INFO project_overview: answered in <duration>
        "#]],
    );
}

#[test]
fn dumps_have_the_formats_of_the_conformance_harness() {
    let checkout = Checkout::shop();
    let rows = checkout.run(&["dump", "bindings", "Shop.slnx"]).stdout;
    check_file(&rows, expect_file!["snapshots/shop/bindings.tsv"]);
    let projects = checkout.run(&["dump", "projects", "Shop.slnx"]).stdout;
    check_file(&projects, expect_file!["snapshots/shop/projects.jsonl"]);
    checkout.write("Shop/Broken.cs", "class Broken { int count }");
    checkout.write("Shop/obj/Skipped.cs", "class");
    assert_eq!(checkout.run(&["dump", "syntax", "Shop"]).stdout, "Broken.cs\t1\nCart.cs\t0\n");
}

#[test]
fn an_optional_symbol_needs_no_flag() {
    check(
        &Checkout::of("class A { int F() => 7; }").run(&["get-source-text", "A.F"]).stdout,
        expect![[r#"
            1 line, complete
            Code.cs lines 1-1 of 1  A.F()  checksum 0d15de2c4f9100f4
              1:class A { int F() => 7; }
        "#]],
    );
}
