//! `sharpsight check`: its formats, its paths and its exit codes.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use expect_test::{Expect, expect};
use serde_json::Value;

use crate::harness::{Checkout, project, solution};
use crate::review::committed;
use crate::snapshot::check;

fn two_projects() -> Checkout {
    let checkout = Checkout::empty();
    checkout.write("All.slnx", solution(&["Shop", "Till"]));
    checkout.write("Shop/Shop.csproj", project(""));
    checkout.write("Shop/a, 100%/Cart.cs", "class Cart {\n\tint Größe() => total;\n}");
    checkout.write("Till/Till.csproj", project(""));
    checkout.write("Till/Till.cs", "class Till { void Open() { int spare; } }");
    checkout
}

fn check_run(checkout: &Checkout, arguments: &[&str], expected: Expect) {
    let run = checkout.run(&[&["check"], arguments].concat());
    let root = checkout.root().to_string_lossy().into_owned();
    let shown = format!("{}-- stderr\n{}-- exit {}", run.stdout, run.stderr, run.code);
    check(&shown.replace(&root, "ROOT"), expected);
}

#[test]
fn each_format_has_the_errors_and_warnings() {
    let checkout = two_projects();
    check_run(
        &checkout,
        &[],
        expect![[r#"
        error[CS0103]: nothing named total is in scope
         --> Shop/a, 100%/Cart.cs:2:17
          |
        2 |     int Größe() => total;
          |                    ^^^^^

        warning[CS0168]: the local spare is never used
         --> Till/Till.cs:1:32
          |
        1 | class Till { void Open() { int spare; } }
          |                                ^^^^^

        1 error, 1 warning
        -- stderr
        -- exit 1"#]],
    );
    check_run(
        &checkout,
        &["--output-format", "msbuild"],
        expect![[r#"
        Shop/a, 100%/Cart.cs(2,17): error CS0103: nothing named total is in scope
        Till/Till.cs(1,32): warning CS0168: the local spare is never used
        -- stderr
        1 error, 1 warning
        -- exit 1"#]],
    );
    check_run(
        &checkout,
        &["--output-format", "github"],
        expect![[r#"
        ::error file=Shop/a%2C 100%25/Cart.cs,line=2,col=17,title=CS0103::nothing named total is in scope
        ::warning file=Till/Till.cs,line=1,col=32,title=CS0168::the local spare is never used
        -- stderr
        1 error, 1 warning
        -- exit 1"#]],
    );
    check_run(
        &checkout,
        &["Till", "--output-format", "json"],
        expect![[r#"
        {
          "summary": {
            "errors": 0,
            "warnings": 1
          },
          "diagnostics": [
            {
              "severity": "warning",
              "code": "CS0168",
              "message": "the local spare is never used",
              "file": "Till/Till.cs",
              "line": 1,
              "column": 32,
              "endLine": 1,
              "endColumn": 37,
              "source": "class Till { void Open() { int spare; } }",
              "project": "Till"
            }
          ],
          "notCertain": [],
          "unchecked": []
        }
        -- stderr
        0 errors, 1 warning
        -- exit 0"#]],
    );
    let sarif = checkout.run(&["check", "--output-format", "sarif"]).stdout;
    let sarif: Value = serde_json::from_str(&sarif).unwrap();
    check(
        &sarif["runs"][0]["results"][0].to_string(),
        expect![[
            r#"{"ruleId":"CS0103","level":"error","message":{"text":"nothing named total is in scope"},"locations":[{"physicalLocation":{"artifactLocation":{"uri":"Shop/a%2C%20100%25/Cart.cs"},"region":{"startLine":2,"startColumn":17,"endLine":2,"endColumn":22}}}]}"#
        ]],
    );
}

#[test]
fn a_path_narrows_the_check_and_one_without_code_is_refused() {
    let checkout = two_projects();
    checkout.write("docs/notes.md", "");
    let code = |arguments: &[&str]| checkout.run(&[&["check"], arguments].concat()).code;
    for sound in ["Till", "Till/Till.csproj", "Till/Till.cs"] {
        assert_eq!(code(&[sound]), 0, "{sound}");
    }
    for broken in [".", "All.slnx", "Shop", "Shop/Shop.csproj", "Shop/a, 100%/Cart.cs"] {
        assert_eq!(code(&["Till", broken]), 1, "{broken}");
    }
    for refused in ["docs", "Absent.cs", "--since=HEAD", "--output-format=xml"] {
        assert_eq!(code(&[refused]), 2, "{refused}");
    }
}

#[test]
fn a_project_that_does_not_load_fails_the_check() {
    let checkout = two_projects();
    checkout.remove("Shop/Shop.csproj");
    check_run(
        &checkout,
        &["--output-format", "msbuild"],
        expect![[r#"
        Till/Till.cs(1,32): warning CS0168: the local spare is never used
        -- stderr
        Shop did not load: Shop/Shop.csproj does not exist
        0 errors, 1 warning, and not all of the code loaded
        -- exit 1"#]],
    );
}

#[test]
fn since_reports_only_what_is_new() {
    let checkout = committed(two_projects());
    let arguments = ["--since", "HEAD", "--output-format", "msbuild"];
    check_run(
        &checkout,
        &arguments,
        expect![[r#"
        -- stderr
        0 new errors, 0 mended, 1 remains, 0 new warnings
        -- exit 0"#]],
    );
    checkout.write("Till/Drawer.cs", "class Drawer { int Open() { } }");
    check_run(
        &checkout,
        &arguments,
        expect![[r#"
        Till/Drawer.cs(1,20): error CS0161: Open can reach its end without returning a value
        -- stderr
        1 new error, 0 mended, 1 remains, 0 new warnings
        -- exit 1"#]],
    );
}

#[test]
fn watch_checks_again_after_a_change() {
    let checkout = two_projects();
    let mut command = checkout.command(&["check", "--watch", "--output-format", "msbuild"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut totals = lines.filter(|line| line.contains("error"));
    let first = totals.next();
    checkout.remove("Shop/a, 100%/Cart.cs");
    let second = totals.next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(first.as_deref(), Some("1 error, 1 warning"));
    assert_eq!(second.as_deref(), Some("0 errors, 1 warning"));
}

#[test]
fn a_file_that_moves_takes_its_errors_along() {
    let checkout = committed(Checkout::of("class Cart { int Total() => missing; }"));
    checkout.write("Cart.cs", "class Cart { int Total() => missing; }");
    checkout.remove("Code.cs");
    check_run(
        &checkout,
        &["--since", "HEAD", "--output-format", "msbuild"],
        expect![[r#"
        -- stderr
        0 new errors, 0 mended, 1 remains, 0 new warnings
        -- exit 0"#]],
    );
}
