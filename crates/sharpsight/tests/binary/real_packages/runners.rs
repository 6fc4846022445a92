//! Each test runner, run for real in each of its modes.

use serde_json::{Value, json};

use crate::harness::{Checkout, Client, project_with_packages, reference, solution};
use crate::review::git;

const TEST_SDK: (&str, &str) = ("Microsoft.NET.Test.Sdk", "17.14.1");
const XUNIT_ADAPTER: (&str, &str) = ("xunit.runner.visualstudio", "3.1.4");
const XUNIT_2: &[(&str, &str)] = &[TEST_SDK, ("xunit", "2.9.3"), XUNIT_ADAPTER];
const XUNIT_3: (&str, &str) = ("xunit.v3", "3.2.2");
const NUNIT_5_0: &[(&str, &str)] = &[TEST_SDK, ("NUnit", "4.3.2"), ("NUnit3TestAdapter", "5.0.0")];
const NUNIT_5_2: &[(&str, &str)] = &[TEST_SDK, ("NUnit", "4.3.2"), ("NUnit3TestAdapter", "5.2.0")];
const MSTEST: &[(&str, &str)] = &[("MSTest", "4.0.1")];
const TUNIT: &[(&str, &str)] = &[("TUnit", "1.65.68")];

const CALC: &str = "namespace Shop;
public static class Calc {
    public static int Add(int a, int b) => a + b;
    public static int Half(int a) => a / 2;
}";

/// How a framework spells the same tests.
struct Dialect {
    using: &'static str,
    class: &'static str,
    test: &'static str,
    rows: &'static str,
    skip: &'static str,
    category: &'static str,
}

const IN_XUNIT: Dialect = Dialect {
    using: "Xunit",
    class: "",
    test: "[Fact]",
    rows: "[Theory, InlineData(1), InlineData(2)]",
    skip: r#"[Fact(Skip = "not yet")]"#,
    category: r#"[Trait("Category", "Quick")]"#,
};
const IN_NUNIT: Dialect = Dialect {
    using: "NUnit.Framework",
    class: "",
    test: "[Test]",
    rows: "[TestCase(1), TestCase(2)]",
    skip: r#"[Test, Ignore("not yet")]"#,
    category: r#"[Category("Quick")]"#,
};
const IN_MSTEST: Dialect = Dialect {
    using: "Microsoft.VisualStudio.TestTools.UnitTesting",
    class: "[TestClass]",
    test: "[TestMethod]",
    rows: "[TestMethod, DataRow(1), DataRow(2)]",
    skip: r#"[TestMethod, Ignore("not yet")]"#,
    category: r#"[TestCategory("Quick")]"#,
};
const IN_TUNIT: Dialect = Dialect {
    using: "TUnit.Core",
    class: "",
    test: "[Test]",
    rows: "[Test, Arguments(1), Arguments(2)]",
    skip: r#"[Test, Skip("not yet")]"#,
    category: r#"[Category("Quick")]"#,
};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    VsTest,
    /// `global.json` selects Microsoft.Testing.Platform.
    Platform,
}

/// A project with some packages, and with each of `switches` set to true.
fn test_project(packages: &[(&str, &str)], switches: &[&str], body: &str) -> String {
    let switches: String = switches.iter().map(|name| format!("<{name}>true</{name}>")).collect();
    let properties = "<OutputType>Exe</OutputType><ImplicitUsings>enable</ImplicitUsings><RunAnalyzers>false</RunAnalyzers>";
    project_with_packages(
        packages,
        &format!("<PropertyGroup>{properties}{switches}</PropertyGroup>{body}"),
    )
}

fn restored(
    packages: &[(&str, &str)],
    switches: &[&str],
    mode: Mode,
    tests: &str,
) -> Option<Checkout> {
    let checkout = Checkout::with_packages()?;
    checkout.write("Tests.csproj", test_project(packages, switches, ""));
    checkout.write("Calc.cs", CALC);
    checkout.write("Checks.cs", tests);
    if mode == Mode::Platform {
        checkout.write("global.json", r#"{"test": {"runner": "Microsoft.Testing.Platform"}}"#);
    }
    checkout.dotnet(&["restore"]);
    Some(checkout)
}

fn run(client: &mut Client, arguments: Value) -> Value {
    client.awaited("run_dotnet_test", arguments)
}

#[track_caller]
fn assert_outcome(answer: &Value, status: &str, [passed, failed, skipped]: [usize; 3]) {
    let found = ["status", "passed", "failed", "skipped"].map(|field| answer[field].clone());
    assert_eq!(json!(found), json!([status, passed, failed, skipped]), "{answer}");
}

/// A pass, a failure and a skip; then a selection by symbol, one by category, and the failure
/// again.
fn runs_and_selects(dialect: &Dialect, packages: &[(&str, &str)], switches: &[&str], mode: Mode) {
    let Dialect { using, class, test, rows, skip, category } = dialect;
    let tests = format!(
        r#"using {using};
        namespace Shop;
        {class} public class Checks {{
            {test} public void AddsMore() => throw new Exception("out of stock");
            {rows} public void Adds(int n) => Calc.Add(n, n);
            {test}{category} public void Halves() => Calc.Half(2);
            {skip} public void Waits() {{ }}
            {class} public class Inner {{ {test} public void Adds() => Calc.Add(1, 2); }}
        }}"#
    );
    let Some(checkout) = restored(packages, switches, mode, &tests) else { return };
    let mut client = checkout.serve(&[]);
    let all = run(&mut client, json!({"noRestore": true}));
    assert_outcome(&all, "failed", [4, 1, 1]);
    let failure = &all["failures"][0];
    assert_eq!(
        (&failure["places"], &failure["framework"]),
        (&json!(["Checks.cs:4"]), &json!("net10.0")),
        "{all}"
    );
    assert!(failure["message"].as_str().unwrap().contains("out of stock"), "{all}");
    assert_eq!(all["skippedTests"][0]["message"], "not yet", "{all}");

    assert_outcome(
        &run(&mut client, json!({"symbol": "Calc.Add", "noBuild": true})),
        "passed",
        [3, 0, 0],
    );
    assert_outcome(
        &run(&mut client, json!({"category": "Quick", "noBuild": true})),
        "passed",
        [1, 0, 0],
    );
    let again = run(&mut client, json!({"job": all["job"], "onlyFailed": true, "noBuild": true}));
    assert_outcome(&again, "failed", [0, 1, 0]);
}

#[test]
fn xunit_2_under_vstest() {
    runs_and_selects(&IN_XUNIT, XUNIT_2, &[], Mode::VsTest);
}

#[test]
fn xunit_3_under_vstest() {
    runs_and_selects(&IN_XUNIT, &[TEST_SDK, XUNIT_3, XUNIT_ADAPTER], &[], Mode::VsTest);
}

#[test]
fn xunit_3_on_the_platform() {
    runs_and_selects(&IN_XUNIT, &[XUNIT_3], &[], Mode::Platform);
}

#[test]
fn xunit_3_on_the_platform_through_vstests_mode() {
    runs_and_selects(&IN_XUNIT, &[XUNIT_3], &["TestingPlatformDotnetTestSupport"], Mode::VsTest);
}

#[test]
fn xunit_3_as_a_program() {
    runs_and_selects(&IN_XUNIT, &[XUNIT_3], &[], Mode::VsTest);
}

#[test]
fn nunit_under_vstest() {
    runs_and_selects(&IN_NUNIT, NUNIT_5_0, &[], Mode::VsTest);
}

#[test]
fn nunit_on_the_platform() {
    let packages = [NUNIT_5_2, &[("Microsoft.Testing.Extensions.TrxReport", "1.9.1")]].concat();
    runs_and_selects(&IN_NUNIT, &packages, &["EnableNUnitRunner"], Mode::Platform);
}

#[test]
fn nunit_on_the_platform_without_trx() {
    runs_and_selects(&IN_NUNIT, NUNIT_5_2, &["EnableNUnitRunner"], Mode::Platform);
}

#[test]
fn nunit_on_the_platform_through_vstests_mode_without_trx() {
    runs_and_selects(
        &IN_NUNIT,
        NUNIT_5_0,
        &["EnableNUnitRunner", "TestingPlatformDotnetTestSupport"],
        Mode::VsTest,
    );
}

#[test]
fn mstest_under_vstest() {
    runs_and_selects(&IN_MSTEST, MSTEST, &[], Mode::VsTest);
}

#[test]
fn mstest_on_the_platform() {
    runs_and_selects(&IN_MSTEST, MSTEST, &["EnableMSTestRunner"], Mode::Platform);
}

#[test]
fn mstest_as_a_program() {
    runs_and_selects(&IN_MSTEST, MSTEST, &["EnableMSTestRunner"], Mode::VsTest);
}

#[test]
fn tunit_on_the_platform() {
    runs_and_selects(&IN_TUNIT, TUNIT, &[], Mode::Platform);
}

#[test]
fn tunit_as_a_program() {
    runs_and_selects(&IN_TUNIT, TUNIT, &[], Mode::VsTest);
}

#[test]
fn nunit_fixtures_of_every_kind_are_selected_exactly() {
    let tests = r#"using NUnit.Framework;
        namespace Shop;
        [TestFixture(3), TestFixture(4)] public class Sized(int n) {
            [Test] public void Adds() => Calc.Add(n, n);
            [Test] public void AddsMore() => Assert.Fail();
        }
        public class SizedList { [Test] public void Adds() => Assert.Fail(); }
        [TestFixture(3, TestName = "Three items")] public class Named(int n) { [Test] public void Sums() => Calc.Add(n, n); }
        [TestFixture(typeof(int))] public class Of<T> { [Combinatorial] public void Adds([Values(1, 2)] int n) => Calc.Add(n, n); }
        public class Fed {
            static int[] Sums() => [Calc.Add(1, 2)];
            [Test] public void Takes([ValueSource("Sums")] int sum) { }
            [Test, Explicit] public void Rewrites() => Assert.Fail($"{Calc.Add(1, 2)}");
        }"#;
    let Some(checkout) = restored(NUNIT_5_0, &[], Mode::VsTest, tests) else { return };
    let mut client = checkout.serve(&[]);
    let reaching = run(&mut client, json!({"symbol": "Calc.Add", "noRestore": true}));
    assert_outcome(&reaching, "passed", [6, 0, 0]);
    assert_eq!(
        reaching["selection"],
        json!(["explicit, so run only if given as `symbol`: Fed.Rewrites"])
    );
    assert_outcome(
        &run(&mut client, json!({"symbol": "Fed.Rewrites", "noBuild": true})),
        "failed",
        [0, 1, 0],
    );
}

#[test]
fn what_did_not_run_is_said_and_is_no_pass() {
    let tests = "using Xunit;
        namespace Shop;
        public class Checks {
            [Fact] public void Direct() => Calc.Half(2);
            [Fact] public void Deep() => Share();
            static int Share() => Calc.Half(3);
        }";
    let Some(checkout) = restored(XUNIT_2, &[], Mode::VsTest, tests) else { return };
    let mut client = checkout.serve(&[]);
    let shallow =
        run(&mut client, json!({"symbol": "Calc.Half", "helperDepth": 0, "noRestore": true}));
    assert_outcome(&shallow, "passed_in_part", [1, 0, 0]);
    assert_eq!(
        shallow["notRun"],
        json!(["tests beyond helperDepth 0; leave it out to run them too"])
    );

    checkout.write(
        "More.cs",
        "namespace Shop; public class More { [Xunit.Fact] public void New() => Calc.Half(4); }",
    );
    let stale = run(&mut client, json!({"symbol": "Calc.Half", "noBuild": true}));
    assert_outcome(&stale, "incomplete", [2, 0, 0]);
    assert_eq!(stale["notRun"], json!(["Shop.More.New: selected, and the runner gave no result"]));
}

#[test]
fn a_crash_gives_its_cause_and_a_fixture_its_exception() {
    let tests = r#"using Xunit;
        public class Store : IDisposable { public void Dispose() => throw new Exception("rows were left"); }
        public class Stored : IClassFixture<Store> { [Fact] public void Works() { } }
        public class Dying { [Fact] public void Dies() => Environment.FailFast("the disk is gone"); }"#;
    for (packages, mode) in [(XUNIT_2, Mode::VsTest), (&[XUNIT_3], Mode::Platform)] {
        let Some(checkout) = restored(packages, &[], mode, tests) else { return };
        let mut client = checkout.serve(&[]);
        for (symbol, status, cause) in
            [("Stored", "failed", "rows were left"), ("Dying", "aborted", "the disk is gone")]
        {
            let answer = run(&mut client, json!({"symbol": symbol, "noRestore": true}));
            assert!(answer["status"] == status && answer.to_string().contains(cause), "{answer}");
        }
    }
}

fn commit_all(checkout: &Checkout) {
    git(checkout, &["init"]);
    git(checkout, &["add", "--all"]);
    git(checkout, &["commit", "--message", "First"]);
}

#[test]
fn since_runs_what_the_changes_affect() {
    let Some(checkout) = Checkout::with_packages() else { return };
    let library = project_with_packages(&[], "");
    checkout.write("All.slnx", solution(&["Shop", "Tests", "Others"]));
    checkout.write("Shop/Shop.csproj", &library);
    checkout.write("Shop/Calc.cs", CALC);
    checkout.write("Tests/Tests.csproj", test_project(XUNIT_2, &[], &reference("Shop")));
    checkout.write(
        "Tests/Checks.cs",
        "using Xunit;
        public class Checks { [Fact] public void Adds() => Shop.Calc.Add(1, 2); [Fact] public void Halves() => Shop.Calc.Half(2); }",
    );
    checkout.write("Others/Others.csproj", test_project(XUNIT_2, &[], ""));
    checkout.write(
        "Others/Checks.cs",
        "public class Apart { [Xunit.Fact] public void Breaks() => throw new Exception(); }",
    );
    commit_all(&checkout);
    checkout.dotnet(&["restore"]);
    let mut client = checkout.serve(&[]);
    let mut since = || run(&mut client, json!({"since": "HEAD", "noRestore": true}));
    assert_outcome(&since(), "no_tests", [0, 0, 0]);
    checkout.write("Shop/Calc.cs", CALC.replace("a / 2", "a >> 1"));
    assert_outcome(&since(), "passed", [1, 0, 0]);
    checkout.write("Shop/Shop.csproj", library + "\n<!-- changed -->");
    let whole = since();
    assert_outcome(&whole, "passed", [2, 0, 0]);
    assert_eq!(whole["selection"], json!(["all tests of Tests: Shop/Shop.csproj changed"]));
}

#[test]
fn since_sees_what_no_test_names() {
    let Some(checkout) = Checkout::with_packages() else { return };
    let items = r#"<ItemGroup><EmbeddedResource Include="../docs/terms.md" /></ItemGroup>"#;
    let shop = "public interface IClock { } public class Order { public int Id { get; } = 1; }";
    checkout.write("All.slnx", solution(&["Shop", "Tests"]));
    checkout.write("docs/terms.md", "Terms");
    checkout.write("docs/notes.md", "Notes");
    checkout.write("Shop/Shop.csproj", project_with_packages(&[], items));
    checkout.write("Shop/Shop.cs", shop);
    checkout.write("Tests/Tests.csproj", test_project(XUNIT_2, &[], &reference("Shop")));
    checkout.write(
        "Tests/Checks.cs",
        "using Xunit;
        class Clock : IClock;
        public class Checks {
            [Fact] public void Creates() => new Order();
            [Fact] public void Reads() => _ = default(Order)?.Id;
            [Fact] public void Idles() { }
        }",
    );
    commit_all(&checkout);
    checkout.dotnet(&["restore"]);
    let mut client = checkout.serve(&[]);
    let mut since = || run(&mut client, json!({"since": "HEAD", "noRestore": true}));
    checkout.write("docs/notes.md", "Other notes");
    checkout.write("Shop/Shop.cs", shop.replace("= 1", "= 2"));
    assert_outcome(&since(), "passed", [2, 0, 0]);
    checkout.write("docs/terms.md", "Other terms");
    assert_outcome(&since(), "passed", [3, 0, 0]);
    checkout.write("docs/terms.md", "Terms");
    checkout.write("Shop/Shop.cs", shop.replace("IClock { }", "IClock { int Now(); }"));
    assert_eq!(since()["status"], "build_failed");
}

#[test]
fn a_selection_is_made_under_the_configuration_that_runs() {
    let tests = "[NUnit.Framework.TestFixture(1)] public class Sized(int size) {
        [NUnit.Framework.Test] public void Always() => _ = size;
    #if !DEBUG
        [NUnit.Framework.Test] public void InRelease() { }
    #endif
    }";
    let packages = [NUNIT_5_2, &[("Microsoft.Testing.Extensions.TrxReport", "1.9.1")]].concat();
    let tests = format!("namespace Shop;\n{tests}");
    let Some(checkout) = restored(&packages, &["EnableNUnitRunner"], Mode::Platform, &tests) else {
        return;
    };
    let arguments =
        json!({"symbol": "T:Shop.Sized", "configuration": "Release", "noRestore": true});
    assert_outcome(&run(&mut checkout.serve(&[]), arguments), "passed", [2, 0, 0]);
}

#[test]
fn a_solution_gives_each_project_its_platform_in_any_language() {
    let Some(checkout) = Checkout::with_packages() else { return };
    let projects = r#"<Project Path="Rules/Rules.vbproj"><Platform Project="x64" /></Project>
        <Project Path="Off/Off.csproj"><Build Project="false" /></Project>"#;
    checkout.write("All.slnx", format!("<Solution>{projects}</Solution>"));
    checkout.write("Rules/Rules.vbproj", project_with_packages(XUNIT_2, ""));
    checkout.write(
        "Rules/Checks.vb",
        "Public Class Checks\n<Xunit.Fact> Public Sub Works()\nEnd Sub\nEnd Class\n",
    );
    checkout.write("Off/Off.csproj", test_project(XUNIT_2, &[], ""));
    let answer = run(&mut checkout.serve(&[]), json!({}));
    assert_outcome(&answer, "passed", [1, 0, 0]);
    let note =
        "left out, as by dotnet test, since the solution does not build it: Off; `project` runs it";
    assert_eq!(answer["selection"], json!([note]));
}
