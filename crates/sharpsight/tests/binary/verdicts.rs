//! An answer is `complete` just when it is, and reads right without a key.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, project, solution};
use crate::snapshot::check;

#[test]
fn every_row_names_its_member_and_only_a_very_long_line_is_cut() {
    let (long, very_long) = ("Step(1); ".repeat(20), "Step(1); ".repeat(30));
    let code = format!(
        "class A {{ void Go() {{ }} void Step(int n) {{ }} void Run() {{\n{long}Go();\n{very_long}Go(); {very_long}\n}} }}"
    );
    let answer = Checkout::of(&code).call("find_references", json!({"symbol": "A.Go"}));
    let rows: Vec<_> = answer.lines().skip(3).collect();
    let excerpt = format!("…{}Go(); {}…", "Step(1); ".repeat(6), "Step(1); ".repeat(11));
    assert_eq!(
        rows,
        [format!("  2:181 call  A.Run  {long}Go();"), format!("  3:271 call  A.Run  {excerpt}")]
    );
}

#[test]
fn a_class_whose_extension_is_called_does_not_seem_unused() {
    let checkout = Checkout::of(
        "static class Helpers { public static int Idle(this int n) => n; public static int Twice(this int n) => n.Idle(); }
        class Page { int Size() => 1.Twice(); }",
    );
    let answer = checkout.call_json("find_references", json!({"symbol": "Helpers"}));
    assert_eq!(answer["usedExtensions"], json!(["Helpers.Twice"]));
}

#[test]
fn the_limit_of_nesting_is_named() {
    let nested = format!("{}Go(1){}", "(".repeat(2500), ")".repeat(2500));
    let checkout =
        Checkout::of(&format!("class A {{ static int Go(int x) => x; int M() => {nested}; }}"));
    let answer = checkout.call("find_references", json!({"symbol": "A.Go"}));
    assert_eq!(
        answer.lines().nth(2),
        Some("unresolved, nested past the limit of 2,000: flatten the code, or read the site")
    );
}

#[test]
fn a_project_that_cannot_see_a_symbol_casts_no_doubt() {
    let checkout = Checkout::empty();
    checkout.write("All.slnx", solution(&["Worker", "Phone", "Odd"]));
    checkout.write("Worker/Worker.csproj", project(""));
    checkout.write("Worker/Store.cs", "public class Store { public void Load() { } }");
    checkout.write("Phone/Phone.csproj", project("").replace("net8.0", "net8.0-android"));
    checkout.write("Phone/Screen.cs", "class Screen { void Load() { } }");
    checkout.write("Odd/Odd.csproj", project(r#"<Import Project="absent.props" />"#));
    for number in 0..600 {
        checkout.write(
            &format!("Odd/E{number}.cs"),
            format!("enum E{number} {{ a{number}, b{number}, c{number} }}"),
        );
    }
    let is_complete = || {
        checkout.call_json("find_references", json!({"symbol": "Store.Load"}))["complete"].clone()
    };
    assert_eq!(is_complete(), true);
    checkout.write("Odd/Use.cs", "class Use { void M(Store store) => store.Load(); }");
    assert_eq!(is_complete(), false);
}

#[test]
fn a_search_of_files_that_are_not_read_is_not_complete() {
    let checkout = Checkout::of("class A { }");
    checkout.write("appsettings.json", r#"{"RetryLimit": 3}"#);
    checkout.write("deploy.yml", "RetryLimit: 3");
    let search = |filter| {
        checkout.call_json("search_source", json!({"pattern": "RetryLimit", "fileFilter": filter}))
    };
    assert_eq!([&search("*.yml")["complete"], &search("*.cs")["complete"]], [false, true]);
    assert_eq!(search("*.json")["total"], 1);
}

#[test]
fn a_compiled_parameter_shows_its_default_value() {
    let checkout = Checkout::of("class A { string[] M(string text) => text.Split(','); }");
    let answer = checkout.call("get_symbol_detail", json!({"symbol": "Code.cs:1:Split"}));
    check(
        &answer,
        expect![[r#"
            System.String.Split(char, StringSplitOptions)  in System.Runtime
            public string[] Split(char separator, StringSplitOptions options = StringSplitOptions.None)
            at Code.cs:1:43: text.Split(',')  string[]
              separator: ','  char  = ","
              options: not given"#]],
    );
}
