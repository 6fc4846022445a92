//! The exit codes of `analyze` and `compare`, by which a pipeline holds code to its limits.

use expect_test::{expect, expect_file};
use serde_json::json;

use crate::complexity::{LINEAR, quadratic};
use crate::harness::{Checkout, project, solution};
use crate::snapshot::{cases, check, check_file, common_answer};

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
    let answer = checkout
        .call("compare_snapshots", json!({"baselinePath": "old.json", "currentPath": "new.json"}));
    check(
        &answer,
        expect![[r#"
            regression 1
            1 changed bound
            Code.cs:3  Count  regression: O(n) -> O(n · m)  n = orders.Count, m = blocked.Count"#]],
    );
    check_file(
        &checkout.run(&["compare", "old.json", "new.json", "--format", "sarif"]).stdout,
        expect_file!["snapshots/gates/regression.sarif"],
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
    check(
        &gated.stdout,
        expect![[r#"
            1 of 1 methods have a bound (0 under an assumption), and 0 of the 0 with a loop
            Slow did not load: Slow/Slow.csproj is not valid: the root node was opened but never closed
            O(1)  One.Get  Fine/One.cs:1  cognitive 0
            --max-complexity n failed: All.slnx has code that did not load
        "#]],
    );
    assert_eq!(gated.code, 1);
    assert_eq!(run("analyze --max-duplicate-rate 50").code, 1);
    assert_eq!(run("analyze Slow/Slow.csproj --max-complexity n").code, 1);
    assert_eq!(run("analyze Fine/Fine.csproj --max-complexity n").code, 0);
    let warning = common_answer(["console", "json", "sarif", "html"], |format| {
        let ungated = run(&format!("analyze --format {format} --output part.{format}"));
        assert_eq!(ungated.code, 0);
        let report = checkout.read(&format!("part.{format}"));
        assert!(
            report.contains("Slow did not load") && !report.contains(&checkout.path("")),
            "{report}"
        );
        ungated.stderr.replace(&format!("part.{format}"), "part.<format>")
    });
    check(
        &warning,
        expect![[r#"
            warning: Slow did not load: Slow/Slow.csproj is not valid: the root node was opened but never closed
        "#]],
    );
    let modes = cases(["ranking", "summary", "full"], |mode| {
        checkout.call("analyze_project", json!({"responseMode": mode}))
    });
    check_file(&modes, expect_file!["snapshots/gates/modes_with_a_broken_project.txt"]);

    let compared = run("compare whole.json part.json --fail-on-regression");
    check(
        &compared.stdout,
        expect![[r#"
            removed 1, equivalent 1
            in the current snapshot, Slow did not load: Slow/Slow.csproj is not valid: the root node was opened but never closed
        "#]],
    );
    let mended = run("compare part.json whole.json --fail-on-regression");
    check(
        &mended.stdout,
        expect![[r#"
            added 1, equivalent 1
            in the baseline, Slow did not load: Slow/Slow.csproj is not valid: the root node was opened but never closed
        "#]],
    );
    assert_eq!([compared.code, mended.code, run("compare whole.json part.json").code], [1, 0, 0]);
    let sides = json!({"baselinePath": "whole.json", "currentPath": "part.json"});
    check(
        &checkout.call("compare_snapshots", sides),
        expect![[r#"
            removed 1, equivalent 1
            0 changed bounds, incomplete
            in the current snapshot, Slow did not load: Slow/Slow.csproj is not valid: the root node was opened but never closed"#]],
    );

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
    check(
        &confined.stdout,
        expect![[r#"
            1 of 1 methods have a bound (0 under an assumption), and 0 of the 0 with a loop
            …/Code.cs is outside the root
            O(1)  One.Get  One.cs:1  cognitive 0
            --max-complexity n2 failed: . has code that did not load
        "#]],
    );
    assert_eq!(confined.code, 1);
}

/// `a383f51.json` is what that release wrote. It gave `Line` too low a bound.
#[test]
fn a_baseline_of_an_older_analyzer_fails_only_for_what_the_code_changed() {
    let checkout = Checkout::fixture("baseline");
    let compare = || {
        checkout.run(&["analyze", "--snapshot", "--output", "new.json"]);
        let run = checkout.run(&["compare", "a383f51.json", "new.json", "--fail-on-regression"]);
        format!("exit {}\n{}", run.code, run.stdout)
    };
    let unchanged = compare();
    checkout
        .write("Work.cs", checkout.read("Work.cs").replace("return line;", "return line ?? \"\";"));
    let harmless = compare();
    checkout
        .write("Work.cs", checkout.read("Work.cs").replace("order > 0", "blocked.Contains(order)"));
    expect![[r#"
        exit 0
        incomparable 1, equivalent 1
        Work.cs:5  Line  incomparable: O(n) -> O(n²)  another analyzer made the baseline; make the baseline again
        exit 1
        incomparable 1, equivalent 1
        Work.cs:5  Line  incomparable: O(n) -> O(n²)  the edit or another analyzer raised it; make the baseline again
        exit 2
        regression 1, incomparable 1
        Work.cs:12  Count  regression: O(n) -> O(n · m)  n = orders.Count, m = blocked.Count
        Work.cs:5  Line  incomparable: O(n) -> O(n²)  the edit or another analyzer raised it; make the baseline again
    "#]].assert_eq(&(unchanged + &harmless + &compare()));
}
