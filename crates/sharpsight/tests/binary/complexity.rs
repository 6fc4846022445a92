//! The complexity tools, and the `analyze` and `compare` gates.

use serde_json::{Value, json};

use crate::harness::{Checkout, assert_has, project, solution};

const LINEAR: &str = "using System.Collections.Generic;
public class Café {
    public int Count(List<int> orders, List<int> blocked) {
        var count = 0;
        foreach (var order in orders) if (order > 0) count++;
        return count;
    }
}";

fn quadratic() -> String {
    LINEAR.replace("order > 0", "blocked.Contains(order)")
}

fn members(checkout: &Checkout) -> Vec<Value> {
    let snapshot: Value =
        serde_json::from_str(&checkout.run(&["analyze", "--snapshot"]).stdout).unwrap();
    snapshot["Projects"][0]["Files"][0]["Members"].as_array().unwrap().clone()
}

#[test]
fn the_ranking_names_the_cause_and_evidence_places_each_step() {
    let checkout = Checkout::of(&quadratic());
    let cause = "`List.Contains` inside a loop over `orders`; n = orders.Count, m = blocked.Count";
    assert_has(&checkout.call("analyze_project", json!({})), &["O(n · m)  Café.Count", cause]);
    let evidence = checkout.call("query_member_evidence", json!({"stableId": "Café.Count"}));
    assert_has(
        &evidence,
        &["assumes comparing", "5 loop over orders: O(n)", "\n  5 List.Contains: O(m)"],
    );
}

#[test]
fn unknown_has_a_reason_and_keeps_the_loops_that_were_found() {
    let checkout = Checkout::of(
        "class A {
            int Spin(int[] all, int n) { foreach (var it in all) n += it; while (n != 1) n = n % 2 == 0 ? n / 2 : 3 * n + 1; return n; }
            int Caller(int[] all) => Spin(all, 3);
            void Grows(System.Collections.Generic.List<int> all) { for (var i = 0; i < all.Count; i++) all.Add(i); }
            void Skips(int n) { var i = 0; while (i < n) { if (n % 2 == 0) continue; i++; } }
            void Jumps(int n) { again: if (n-- > 0) goto again; }
            int Twice(Tree it) => it == null ? 0 : Twice(it.Left) + Twice(it.Left);
        }
        class Tree { public Tree Left; }",
    );
    let answer = checkout.call("analyze_project", json!({}));
    assert_has(
        &answer,
        &[
            "0 of 6 methods",
            "Unknown, beside O(n)  A.Spin",
            "not costed: `A.Spin`, for the loop `while (n != 1)",
        ],
    );
}

#[test]
fn metrics_follow_their_rules_and_nested_functions_score_apart() {
    let checkout = Checkout::of(
        "abstract class A {
    int F(int a, bool b)
    {
        if (a > 0 && b && a < 9 || b) { for (;;) { break; } }
        else if (b) a = b ? 1 : 2;
        else try { a++; } catch (System.Exception) when (b) { }
        System.Func<int, int> g = x => x > 0 ? 1 : 0;
        return a switch { 1 or 2 => 0, _ => F(a ?? 0, b) };
    }
    protected abstract void G();
    int P { get => 1; set { } }
}",
    );
    let names = [
        "CyclomaticComplexity",
        "CognitiveComplexity",
        "MaximumNestingDepth",
        "Nloc",
        "StatementCount",
        "ParameterCount",
    ];
    let line = |it: &Value| {
        format!(
            "{} {}",
            it["StableId"].as_str().unwrap(),
            names.map(|name| it[name]["Value"].to_string()).join(" ")
        )
    };
    let expected = [
        "M:A.F(System.Int32,System.Boolean) 12 17 2 5 9 2",
        "M:A.F(System.Int32,System.Boolean)#Lambda:0 2 1 1 1 1 1",
        "M:A.G null null null null null 0",
        "M:A.get_P 1 0 0 1 1 0",
        "M:A.set_P(System.Int32) 1 0 0 0 0 0",
    ];
    assert_eq!(members(&checkout).iter().map(line).collect::<Vec<_>>(), expected);
}

#[test]
fn a_snapshot_is_the_same_on_any_number_of_threads_and_is_ascii() {
    let checkout = Checkout::fixture("algorithms");
    checkout.write("Café.cs", LINEAR);
    let run = |threads| {
        checkout
            .command(&["analyze", "--snapshot", "--detect-duplicates"])
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap()
            .stdout
    };
    let text = String::from_utf8(run("1")).unwrap();
    assert!(
        text.is_ascii()
            && text.contains(r"Caf\u00E9")
            && !text.contains(".0,")
            && text.as_bytes() == run("7")
    );
}

#[test]
fn gates_and_comparison_set_the_exit_code() {
    let checkout = Checkout::of(LINEAR);
    let code = |line: &str| checkout.run(&line.split(' ').collect::<Vec<_>>()).code;
    assert_eq!(
        code("analyze --snapshot --output old.json --max-complexity n --max-parameters 2"),
        0
    );
    checkout.write("Code.cs", quadratic());
    assert_eq!(
        [
            code("analyze --snapshot --output new.json --max-complexity n"),
            code("analyze --max-parameters 1")
        ],
        [2, 2]
    );
    assert_eq!(
        [
            code("compare old.json new.json --fail-on-regression"),
            code("compare new.json old.json --fail-on-regression")
        ],
        [2, 0]
    );
    assert_eq!(
        [
            code("analyze --max-complexity fast"),
            code("compare old.json"),
            code("compare old.json none.json")
        ],
        [1, 1, 1]
    );
    assert_has(
        &checkout.call(
            "compare_snapshots",
            json!({"baselinePath": "old.json", "currentPath": "new.json"}),
        ),
        &["regression: O(n) -> O(n · m)"],
    );
    assert_has(
        &checkout.run(&["compare", "old.json", "new.json", "--format", "sarif"]).stdout,
        &[r#""ruleId": "regression""#, r#""startLine": 3"#],
    );
}

/// A solution whose project `Slow` has the quadratic method.
fn fine_and_slow() -> Checkout {
    let checkout = Checkout::empty();
    checkout.write("All.slnx", solution(&["Fine", "Slow"]));
    checkout.write("Fine/Fine.csproj", project(""));
    checkout.write("Fine/One.cs", "class One { int Get() => 1; }");
    checkout.write("Slow/Slow.csproj", project(""));
    checkout.write("Slow/Code.cs", quadratic());
    checkout
}

#[test]
fn a_gate_does_not_pass_while_a_project_did_not_load() {
    let checkout = fine_and_slow();
    let run = |line: &str| checkout.run(&line.split(' ').collect::<Vec<_>>());
    assert_eq!(run("analyze --snapshot --output whole.json").code, 0);
    assert!(
        !checkout.read("whole.json").contains("NotLoaded"),
        "a whole snapshot has only the format's own keys"
    );
    checkout.write("Slow/Slow.csproj", "<Project>");

    let gated = run("analyze --max-complexity n");
    assert_has(
        &gated.stdout,
        &["Slow did not load", "--max-complexity n failed: All.slnx has code that did not load"],
    );
    assert_eq!((gated.code, gated.stdout.contains("passed")), (1, false));
    assert_eq!(run("analyze --max-duplicate-rate 50").code, 1);
    assert_eq!(run("analyze Slow/Slow.csproj --max-complexity n").code, 1);
    assert_eq!(run("analyze Fine/Fine.csproj --max-complexity n").code, 0);
    for format in ["console", "json", "sarif", "html"] {
        let ungated = run(&format!("analyze --format {format} --output part.{format}"));
        assert_eq!(ungated.code, 0);
        assert_has(&ungated.stderr, &["warning: Slow did not load"]);
        let report = checkout.read(&format!("part.{format}"));
        assert!(
            report.contains("Slow did not load") && !report.contains(&checkout.path("")),
            "{report}"
        );
    }
    for mode in ["ranking", "summary", "full"] {
        assert_has(
            &checkout.call("analyze_project", json!({"responseMode": mode})),
            &["Slow did not load"],
        );
    }

    let compared = run("compare whole.json part.json --fail-on-regression");
    assert_has(&compared.stdout, &["in the current snapshot, Slow did not load"]);
    let mended = run("compare part.json whole.json --fail-on-regression");
    assert_has(&mended.stdout, &["in the baseline, Slow did not load"]);
    assert_eq!([compared.code, mended.code, run("compare whole.json part.json").code], [1, 0, 0]);
    let sides = json!({"baselinePath": "whole.json", "currentPath": "part.json"});
    assert_has(&checkout.call("compare_snapshots", sides), &["Slow did not load"]);

    checkout.write("Fine/Fine.csproj", "<Project>");
    assert_eq!(run("analyze --max-complexity n").code, 1);
}

#[test]
fn a_gate_needs_every_source_file_but_no_project_in_another_language() {
    let checkout = fine_and_slow();
    let gate =
        |flags: &[&str]| checkout.run(&[&["analyze", "--max-complexity", "n2"], flags].concat());
    checkout.write("Other/Other.fsproj", project(""));
    let other = r#"<Project Path="Other/Other.fsproj" /></Solution>"#;
    checkout.write("All.slnx", solution(&["Fine", "Slow"]).replace("</Solution>", other));
    assert_eq!(gate(&[]).code, 0);
    checkout.write("All.slnx", solution(&[]).replace("</Solution>", other));
    assert_eq!(gate(&["All.slnx"]).code, 1, "no code was checked");

    checkout.write(
        "Fine/Fine.csproj",
        project(r#"<ItemGroup><Compile Include="../Slow/Code.cs" /></ItemGroup>"#),
    );
    let confined = gate(&["--root", "Fine"]);
    assert_has(&confined.stdout, &["Code.cs", "outside the root"]);
    assert_eq!(confined.code, 1);
}

#[test]
fn duplicates_ignore_the_names_of_locals_and_html_keeps_text_as_text() {
    let body = "{ var total = 0; foreach (var it in new[] { 1, 2, 3 }.Select(x => \"<script>\")) total += it.Length * 2; return total > 9 ? total : -total; }";
    let checkout = Checkout::of(&format!(
        "using System.Linq; abstract class A {{ protected abstract int[] Make(string tag); int F() {body} int G() {} int H(int[] all) {{ foreach (var it in Make(\"<b>\")) {{ }} return 0; }} }}",
        body.replace("total", "sum").replace('9', "7")
    ));
    let found = checkout.run(&["analyze", "--max-duplicate-rate", "10"]);
    assert_has(&found.stdout, &["1 groups of duplicates", "--max-duplicate-rate 10 failed"]);
    let page = checkout.run(&["analyze", "--format", "html"]).stdout;
    assert!(page.contains("&lt;b&gt;") && !page.contains("<b>"), "{page}");
}

#[test]
fn the_preset_has_the_documented_fields_and_its_errors_show_no_absolute_path() {
    let checkout = Checkout::of(LINEAR);
    let mut client = checkout.serve(&["--tools", "complexity", "--max-input-bytes", "20000"]);
    let mut call = |tool, arguments| client.result(tool, arguments)["structuredContent"].clone();
    let full = call("analyze_project", json!({"path": "."}));
    assert_eq!(
        (&full["responseMode"], &full["report"]["SchemaVersion"]),
        (&json!("full"), &json!("complexity-snapshot/1.0"))
    );
    let summary =
        call("analyze_project", json!({"path": ".", "responseMode": "summary", "maxMembers": 1}));
    let id = &summary["summary"]["members"][0]["stableId"];
    let request = json!({"path": ".", "stableId": id, "analysisId": full["analysisId"]});
    let cached = call("query_member_evidence", request.clone());
    assert_eq!(
        (&cached["source"], &cached["member"]["BigO"]["Value"]),
        (&json!("cachedSnapshot"), &json!("O(n)"))
    );
    assert_eq!(
        call("query_member_evidence", json!({"path": ".", "stableId": "M:None"}))["found"],
        false
    );
    checkout.write("old.json", full["report"].to_string());
    let compared =
        call("compare_snapshots", json!({"baselinePath": "old.json", "currentPath": "old.json"}));
    assert_eq!(compared["comparison"]["Findings"][0]["Classification"], "equivalent");
    for blank_lines in 1..=4 {
        checkout.write("Code.cs", "\n".repeat(blank_lines) + LINEAR);
        call("analyze_project", json!({"path": "."}));
    }
    checkout.write("bad.json", "{\"SchemaVersion\": ");
    checkout.write("large.json", " ".repeat(20_001));
    let against =
        |file: &str| json!({"baselinePath": checkout.path(file), "currentPath": "old.json"});
    let failures = [
        ("query_member_evidence", request, "analysis_not_found"),
        ("compare_snapshots", against("bad.json"), "invalid_snapshot"),
        ("compare_snapshots", against("large.json"), "snapshot_too_large"),
        ("compare_snapshots", against("../x.json"), "outside_root"),
        ("analyze_project", json!({"path": "../Other.sln"}), "outside_root"),
        ("analyze_project", json!({"path": "None.sln"}), "not_found"),
        ("analyze_project", json!({"path": ".", "maxMembers": 3}), "invalid_argument"),
    ];
    for (tool, arguments, code) in failures {
        let error = call(tool, arguments).to_string();
        assert!(error.contains(code) && !error.contains(&checkout.path("")), "{error}");
    }
}

#[test]
fn a_scanner_that_hands_its_position_on_is_bounded_under_a_stated_assumption() {
    let checkout = Checkout::of(
        "class A {
            void ByRef(string text) { var at = 0; while (at < text.Length) Skip(ref at); }
            void ByOut(string text) { var at = 0; while (true) { Next(at, out at); if (at == text.Length) break; } }
            void Anywhere(string text) { var at = 0; while (at < text.Length) Next(0, out at); }
            void Skip(ref int at) => at++;
            void Next(int at, out int next) => next = at + 1;
        }",
    );
    let evidence = |name: &str| checkout.call("query_member_evidence", json!({"stableId": name}));
    for name in ["A.ByRef", "A.ByOut"] {
        assert_has(&evidence(name), &["O(n)", "n = text.Length", "moves it forward"]);
    }
    assert_has(&evidence("A.Anywhere"), &["Unknown"]);
}
