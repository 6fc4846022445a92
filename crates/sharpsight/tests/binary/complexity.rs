//! The complexity tools and their reports.

use expect_test::expect;
use serde_json::{Value, json};

use crate::harness::Checkout;
use crate::snapshot::{case, cases, check};

pub const LINEAR: &str = "using System.Collections.Generic;
public class Café {
    public int Count(List<int> orders, List<int> blocked) {
        var count = 0;
        foreach (var order in orders) if (order > 0) count++;
        return count;
    }
}";

pub fn quadratic() -> String {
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
    check(
        &checkout.call("analyze_project", json!({})),
        expect![[r#"
            1 of 1 methods have a bound (1 under an assumption), and 1 of the 1 with a loop
            1 member
            analysisId sha256:cb86836035b5c7e65ab664bce50515f92b5b2fd8d6550b6b2cfa313b83e44e0a
            O(n · m)  Café.Count  Code.cs:3  cognitive 3
              line 5: `List.Contains` searches `blocked` for each of `orders`; look it up in a HashSet or a Dictionary"#]],
    );
    let evidence = checkout.call("query_member_evidence", json!({"stableId": "Café.Count"}));
    check(
        &evidence,
        expect![[r#"
            O(n · m)  Café.Count  Code.cs:3  cognitive 3
              line 5: `List.Contains` searches `blocked` for each of `orders`; look it up in a HashSet or a Dictionary
              `List.Contains` inside a loop over `orders`; n = orders.Count, m = blocked.Count
            cyclomatic 3, nesting 2, lines 3, statements 5, tokens 29
            2 steps
            assumes comparing, hashing or printing one element is one step, and so is copying a string that an element holds
            5 loop over orders: O(n)
              5 List.Contains: O(m)"#]],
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
    check(
        &answer,
        expect![[r#"
            0 of 6 methods have a bound (0 under an assumption), and 0 of the 3 with a loop
            6 members
            analysisId sha256:6d43e6d747810eb7f778ae7f018ab5edb3fb929186ac2b6ee66724509ccd265c
            Unknown, beside O(n)  A.Spin  Code.cs:2  cognitive 4
              not costed: the loop `while (n != 1) n = n % 2 == 0 ? n / 2 : 3…`; n = all.Length
            Unknown  A.Skips  Code.cs:5  cognitive 4
              not costed: the loop `while (i < n)`
            Unknown  A.Jumps  Code.cs:6  cognitive 2
              not costed: goto again;
            Unknown  A.Twice  Code.cs:7  cognitive 2
              not costed: recursion on no argument that is known to shrink
            Unknown  A.Grows  Code.cs:4  cognitive 1
              not costed: the loop `for (var i = 0; i < all.Count; i++) all.Ad…`
            Unknown  A.Caller  Code.cs:3  cognitive 0
              not costed: `A.Spin`, for the loop `while (n != 1) n = n % 2 == 0 ? n / 2 : 3…`"#]],
    );
}

#[test]
fn a_spread_is_one_step_whether_or_not_its_enumerator_is_disposed() {
    let checkout = Checkout::of(
        "class A {
            int[] OfList(System.Collections.Generic.List<int> all) => [..all];
            int[] OfSpan(System.ReadOnlySpan<int> all) => [..all];
        }",
    );

    let members = members(&checkout);
    assert_eq!(members.len(), 2);
    for member in members {
        let steps = member["Evidence"]["Steps"].as_array().unwrap();
        let operations: Vec<_> = steps.iter().map(|step| &step["Operation"]).collect();
        assert_eq!(operations, ["member", "[..all]"]);
        assert_eq!(member["BigO"]["Value"], "O(n)");
    }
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
fn duplicates_ignore_the_names_of_locals_and_html_keeps_text_as_text() {
    let body = "{ var total = 0; foreach (var it in new[] { 1, 2, 3 }.Select(x => \"<script>\")) total += it.Length * 2; return total > 9 ? total : -total; }";
    let checkout = Checkout::of(&format!(
        "using System.Linq; abstract class A {{ protected abstract int[] Make(string tag); int F() {body} int G() {} int H(int[] all) {{ foreach (var it in Make(\"<b>\")) {{ }} return 0; }} }}",
        body.replace("total", "sum").replace('9', "7")
    ));
    let found = checkout.run(&["analyze", "--max-duplicate-rate", "10"]);
    check(
        &found.stdout,
        expect![[r#"
            3 of 3 methods have a bound (1 under an assumption), and 3 of the 3 with a loop
            O(n)  A.H  Code.cs:1  cognitive 1
              a loop over `Make("<b>")`; n = Make("<b>").Length
            O(1)  A.F  Code.cs:1  cognitive 2
            O(1)  A.G  Code.cs:1  cognitive 2
            Unknown  A.Make  Code.cs:1  cognitive 0
              not costed: no body
            O(1)  lambda in A.F  Code.cs:1  cognitive 0
            O(1)  lambda in A.G  Code.cs:1  cognitive 0
            1 groups of duplicates, 84.96% of the tokens
              48 tokens: Code.cs:1, Code.cs:1
            --max-duplicate-rate 10 failed: . has 84.96
        "#]],
    );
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
        ("query_member_evidence", request),
        ("compare_snapshots", against("bad.json")),
        ("compare_snapshots", against("large.json")),
        ("compare_snapshots", against("../x.json")),
        ("analyze_project", json!({"path": "../Other.sln"})),
        ("analyze_project", json!({"path": "None.sln"})),
        ("analyze_project", json!({"path": ".", "maxMembers": 3})),
    ];
    let mut errors = String::new();
    for (tool, arguments) in failures {
        let input = format!("{tool} {arguments}");
        errors += &case(input, &call(tool, arguments).to_string());
    }
    check(
        &errors,
        expect![[r#"
            > query_member_evidence {"path":".","stableId":"M:Café.Count(System.Collections.Generic.List{System.Int32},System.Collections.Generic.List{System.Int32})","analysisId":"sha256:ec5954b95fce868cabc53812ce6288ade7bb0e6c6e7d2ed83dd4f22333cc4250"}
            {"code":"analysis_not_found","message":"that analysisId is unknown or has been evicted: the server keeps its last 4","hint":"Run analyze_project again."}
            > compare_snapshots {"baselinePath":"<checkout>/bad.json","currentPath":"old.json"}
            {"code":"invalid_snapshot","message":"`baselinePath` cannot be compared: it is not valid JSON at line 1, column 18","hint":"Give a snapshot that analyze_project or `sharpsight analyze --format json` wrote."}
            > compare_snapshots {"baselinePath":"<checkout>/large.json","currentPath":"old.json"}
            {"code":"snapshot_too_large","message":"`baselinePath` cannot be compared: it has 20001 bytes, and --max-input-bytes is 20000","hint":"Give a snapshot that analyze_project or `sharpsight analyze --format json` wrote."}
            > compare_snapshots {"baselinePath":"<checkout>/../x.json","currentPath":"old.json"}
            {"code":"outside_root","message":"`baselinePath` lies outside the root","hint":"Give a path inside it, or start sharpsight with a --root that holds it."}
            > analyze_project {"path":"../Other.sln"}
            {"code":"outside_root","message":"`path` lies outside the root","hint":"Give a path inside it, or start sharpsight with a --root that holds it."}
            > analyze_project {"path":"None.sln"}
            {"code":"solution_not_found","message":"…/None.sln does not exist","hint":"Mend it and call again, or pass `solution`: a .sln, .slnx, .slnf, .csproj, folder or .cs file."}
            > analyze_project {"path":".","maxMembers":3}
            {"code":"invalid_argument","message":"`maxMembers` does not go with responseMode full","hint":"Use responseMode summary."}
        "#]],
    );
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
    check(
        &cases(["A.ByRef", "A.ByOut"], |name| evidence(name)),
        expect![[r#"
            > A.ByRef
            O(n)  A.ByRef  Code.cs:2  cognitive 1
              a loop over `text`; n = text.Length
            cyclomatic 2, nesting 1, lines 1, statements 3, tokens 21
            1 step
            assumes a call that is handed a loop's position in a sequence moves it forward
            2 loop over text: O(n)
            > A.ByOut
            O(n)  A.ByOut  Code.cs:3  cognitive 4
              a loop over `text`; n = text.Length
            cyclomatic 3, nesting 2, lines 1, statements 5, tokens 31
            1 step
            assumes a call that is handed a loop's position in a sequence moves it forward
            assumes a loop that tests by `!=` meets its limit
            3 loop over text: O(n)
        "#]],
    );
    check(
        &evidence("A.Anywhere"),
        expect![[r#"
            Unknown  A.Anywhere  Code.cs:4  cognitive 1
              not costed: the loop `while (at < text.Length) Next(0, out at);…`
            cyclomatic 2, nesting 1, lines 1, statements 3, tokens 23
            1 step
            4 the loop `while (at < text.Length) Next(0, out at);…`: Unknown"#]],
    );
}

#[test]
fn no_size_and_no_unspelled_call_is_taken_for_one_step() {
    let snapshot = Checkout::fixture("bounds").run(&["analyze", "--snapshot"]).stdout;
    let snapshot = sharpsight_complexity::snapshot::Snapshot::parse(&snapshot).unwrap();
    let mut lines = String::new();
    for member in snapshot.members().filter(|it| it.stable_id.starts_with("M:Bounds.")) {
        if member.kind == "OrdinaryMethod" {
            let (name, sizes) =
                (&member.display_name, member.whole().unwrap().dimensions.join(", "));
            lines += &format!("{name} {} {sizes}\n", member.verdict());
        }
    }
    expect![[r#"
        Initializer O(n²) n = items.Count
        Getter O(n²) n = tally.Items.Count
        Setter O(n) n = tally.Items.Count
        Suffixes O(n²) n = note.Text.Length
        SameText O(n · m) n = note.Items.Count, m = note.Text.Length
        TextOfEach O(n) n = notes.Count
        SuffixesOfEach O(n · m²) n = lines.Length, m = lines[].Length
        Log O(n) n = log.Length
        LogEach O(n · m + n²) n = items.Count, m = log.Length
        Padding O(n²) n = n
        Shorten O(n²) n = text.Length
        Stacked O(n²) n = items.Count
        Sum O(n) n = rows.Count
        TwoRows O(n + m) n = rows.Count in Bounds.Sum, m = rows.Count
        Filled O(n²) n = what is put in all
        RemoveAtOthers O(n²) n = items.Count
        Keys O(n · m) n = table.Count, m = n
        Powers O(2^n) n = n
        Caught O(n²) n = items.Count
        Either O(n log n) n = items.Count
        SetBack O(n²) n = n
        FromAnywhere O(n) n = end
        Nodes O(n) n = the nodes that note leads to
        Cached O(n · m) n = items.Count, m = cache.Count
        Indented O(n · m) n = the largest depth in any call, m = the nodes that note leads to
        Held O(n²) n = n
        Repeated O(n · m) n = text.Length, m = n
        Combined O(n · m) n = parts.Length, m = path.Length
        Streamed O(n · m) n = n, m = stream.Length
        InTuple O(n · m) n = n, m = pair.Text.Length
        Pairs O(n) n = hex.Length
        Buckets O(n · m) n = items.Count, m = bucket.Count
    "#]]
    .assert_eq(&lines);
}

#[test]
fn what_a_bound_takes_for_granted_is_listed() {
    let checkout = Checkout::fixture("bounds");
    let mut server = checkout.serve(&[]);
    let mut assumptions = |name: &str| {
        let answer = server.call("query_member_evidence", json!({"stableId": name}));
        let lines: Vec<_> = answer.lines().filter(|line| line.starts_with("assumes")).collect();
        format!("{name}: {}\n", lines.join("; "))
    };
    let names = ["Bounds.FromAnywhere", "Bounds.Powers", "Bounds.TextOfEach", "Bounds.Suffixes"];
    expect![[r#"
        Bounds.FromAnywhere: assumes a counter and its step are not negative; assumes a loop that tests by `!=` meets its limit
        Bounds.Powers: assumes constant factors in an exponent's size are left out
        Bounds.TextOfEach: assumes comparing, hashing or printing one element is one step, and so is copying a string that an element holds
        Bounds.Suffixes: 
    "#]].assert_eq(&names.map(&mut assumptions).concat());
}

#[test]
fn a_lead_is_told_once_at_its_loop_with_its_mend() {
    let checkout = Checkout::fixture("bounds");
    let answer = checkout.serve(&[]).call("analyze_project", json!({"fileFilter": "Leads.cs"}));
    let leads: String = answer
        .split_inclusive('\n')
        .filter(|it| it.starts_with("  line"))
        .map(str::trim_start)
        .collect();
    expect![[r#"
        line 8: `Leads.Fetch` runs `HttpClient.GetAsync` for each of `ids`; make one request for all the elements
        line 15: `Count` enumerates the query `even` for each of `ids`; store it in a list or a set first
        line 16: an assignment copies all of `text` for each of `ids`; use a StringBuilder
        line 17: `List.Insert` shifts all of `all` for each of `ids`; work at its end, or use a Queue
        line 12: `Leads.IsBlocked` searches `blocked` for each of `ids`; look it up in a HashSet or a Dictionary
    "#]].assert_eq(&leads);
}

#[test]
fn a_migration_ranks_below_code_that_runs_again() {
    let method = "public int Run(System.Collections.Generic.List<int> ids, System.Collections.Generic.List<int> old) {
        var count = 0; foreach (var id in ids) if (old.Contains(id)) count++; return count; }";
    let code = format!(
        "namespace App.Migrations {{ class Early {{ {method} }} }}\nnamespace App {{ class Late {{ {method} }} }}"
    );
    let answer = Checkout::of(&code).call("analyze_project", json!({}));
    assert!(answer.find("Late.Run").unwrap() < answer.find("Early.Run").unwrap(), "{answer}");
}
