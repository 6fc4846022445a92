//! `get_test_targets`, on checkouts whose test packages are missing.

use expect_test::expect;
use serde_json::{Value, json};

use crate::harness::{Checkout, project, reference};
use crate::snapshot::check;

const XUNIT: &[&str] = &["xunit", "xunit.runner.visualstudio"];
const NUNIT: &[&str] = &["NUnit", "NUnit3TestAdapter"];
const PLATFORM_MODE: &str = r#"{"test": {"runner": "Microsoft.Testing.Platform"}}"#;

fn checkout(packages: &[&str], properties: &str, tests: &str) -> Checkout {
    let checkout = Checkout::shop();
    let items: String = packages
        .iter()
        .map(|name| format!(r#"<PackageReference Include="{name}" Version="3.0.0" />"#))
        .collect();
    let body = format!(
        "<PropertyGroup>{properties}</PropertyGroup><ItemGroup>{items}</ItemGroup>{}",
        reference("Shop")
    );
    checkout.write("Tests/Tests.csproj", project(&body));
    checkout.write("Tests/CartTests.cs", format!("using Shop;\nnamespace T;\n{tests}"));
    checkout
}

fn targets(checkout: &Checkout, depth: usize) -> Value {
    checkout.call_json("get_test_targets", json!({"symbol": "Cart.Add(int)", "helperDepth": depth}))
}

fn routes(answer: &Value) -> Vec<String> {
    let route = |test: &Value| {
        format!("{} {}", test["name"].as_str().unwrap(), test["relation"].as_str().unwrap())
    };
    answer["tests"].as_array().unwrap().iter().map(route).collect()
}

fn argv(answer: &Value) -> String {
    let words =
        answer["commands"][0]["argv"].as_array().unwrap_or_else(|| panic!("no argv in {answer}"));
    words.iter().map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn tests_are_found_directly_and_through_helpers_and_set_up() {
    let checkout = checkout(
        XUNIT,
        "",
        "public class SlowFactAttribute : Xunit.FactAttribute;
        public class A {
            [Fact] public void Direct() => new Cart().Add(1);
            [SlowFact] public void Helped() => Fill();
            [Theory, MemberData(nameof(Carts))] public void Fed(Cart cart) { }
            [Fact] public void Far() => Refill();
            [Fact] public void Named() => _ = nameof(Cart.Add);
            public void NoTest() => new Cart().Add(1);
            void Fill() => new Cart().Add(2);
            void Refill() => Fill();
            public static object Carts() { new Cart().Add(3); return null; }
        }
        public class B { public B() => new Cart().Add(4); [Fact] public void Built() { } }
        public class Shared { public Shared() => new Cart().Add(5); }
        public class C : IClassFixture<Shared> { [Fact] public void Sharing() { } }",
    );
    assert_eq!(routes(&targets(&checkout, 0)), ["A.Direct() direct"]);
    let near = [
        "A.Direct() direct",
        "A.Helped() helper",
        "A.Fed(Cart) helper",
        "B.Built() setup",
        "C.Sharing() setup",
    ];
    assert_eq!(routes(&targets(&checkout, 1)), near);
    check(
        &routes(&targets(&checkout, 2)).join("\n"),
        expect![[r#"
            A.Direct() direct
            A.Helped() helper
            A.Fed(Cart) helper
            A.Far() helper
            B.Built() setup
            C.Sharing() setup"#]],
    );
    check(
        &checkout.call("get_test_targets", json!({"symbol": "Cart.Add(int)"})),
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            5 tests in 1 file, incomplete
            run: dotnet test Tests/Tests.csproj --filter 'FullyQualifiedName=T.A.Direct|FullyQualifiedName=T.A.Fed|FullyQualifiedName=T.A.Helped|FullyQualifiedName=T.B.Built|FullyQualifiedName=T.C.Sharing'
            xUnit: [Fact], [SlowFact], a [Xunit.Fact], [Theory] by name, with a reference to xunit, which is not restored
            set-up and tear-down: B.B()
            not listed: 1 more test beyond helperDepth 1
            Tests/CartTests.cs
              5:32 A.Direct  direct  5: [Fact] public void Direct() => new Cart().Add(1);
              6:36 A.Helped  helper A.Fill  6: [SlowFact] public void Helped() => Fill();
              7:61 A.Fed  helper A.Carts  7: [Theory, MemberData(nameof(Carts))] public void Fed(Cart cart) { }
              15:78 B.Built  setup B.B  15: public class B { public B() => new Cart().Add(4); [Fact] public void Built() { } }
              17:69 C.Sharing  setup Shared  17: public class C : IClassFixture<Shared> { [Fact] public void Sharing() { } }"#]],
    );
}

#[test]
fn a_name_without_its_framework_is_no_test() {
    let code = "public class A { [Fact] public void M() => new Cart().Add(1); }";
    assert_eq!(targets(&checkout(&["Moq"], "", code), 1)["total"], 0);
    assert_eq!(
        targets(
            &checkout(XUNIT, "", &format!("class FactAttribute : System.Attribute; {code}")),
            1
        )["total"],
        0
    );
}

#[test]
fn an_inherited_test_runs_under_the_names_of_the_classes_that_keep_it() {
    let checkout = checkout(
        XUNIT,
        "",
        "public abstract class Base<T> { [Fact] public virtual void M() => new Cart().Add(1); [Fact] public void Other() { } }
        public class Kept : Base<int> { public class Inner : Base<string>; }
        public class Replaced : Base<int> { public override void M() { } }",
    );
    let filter = "FullyQualifiedName=T.Kept.M|FullyQualifiedName=T.Kept+Inner.M";
    assert_eq!(
        argv(&targets(&checkout, 0)),
        format!("dotnet test Tests/Tests.csproj --filter {filter}")
    );
    let selected = checkout.call_json("get_test_targets", json!({"symbols": ["Replaced"]}));
    assert_eq!(routes(&selected), ["Base<T>.Other() selected", "Replaced.M() selected"]);
    check(
        &argv(&selected),
        expect!["dotnet test Tests/Tests.csproj --filter FullyQualifiedName~T.Replaced."],
    );
}

#[test]
fn a_base_test_reaches_an_override_only_in_its_class() {
    let code = "public abstract class Base { [Fact] public void M() => Act(); protected abstract void Act(); }
        public class Adding : Base { protected override void Act() => new Cart().Add(1); }
        public class Idle : Base { protected override void Act() { } }";
    assert_eq!(targets(&checkout(XUNIT, "", code), 1)["tests"][0]["fixtures"], json!(["T.Adding"]));
}

#[test]
fn a_parameterized_fixture_is_told_from_classes_with_like_names() {
    let code = "[TestFixture(typeof(int))] public class A<X> { [TestCase(1)] public void M(int n) => new Cart().Add(n); [Test] public void N() { } }
        public class Also { [Test] public void M() { } }";
    let answer = targets(&checkout(NUNIT, "", code), 0);
    let filter = "Name=M&FullyQualifiedName~T.A&FullyQualifiedName!~T.Also.";
    assert_eq!(argv(&answer), format!("dotnet test Tests/Tests.csproj --filter {filter}"));
}

#[test]
fn an_explicit_test_is_in_a_command_only_when_it_is_named() {
    let code = "public class A { [Test, Explicit] public void M() => new Cart().Add(1); [Test] public void N() { } }";
    let checkout = checkout(NUNIT, "", code);
    let reaching = targets(&checkout, 0);
    assert_eq!(
        (&reaching["tests"][0]["explicit"], &reaching["commands"]),
        (&json!(true), &json!([]))
    );
    for (symbol, method) in [("A.M", "M"), ("T.A", "N")] {
        let answer = checkout.call_json("get_test_targets", json!({"symbol": symbol}));
        assert_eq!(
            argv(&answer),
            format!("dotnet test Tests/Tests.csproj --filter FullyQualifiedName=T.A.{method}")
        );
    }
}

#[test]
fn a_source_of_cases_may_be_named_by_a_string() {
    let code = r#"public class A {
            public static object Carts() { new Cart().Add(3); return null; }
            [Theory, MemberData("Carts")] public void Fed(Cart cart) { }
            [Theory, InlineData("Carts")] public void Spelled(string word) { }
        }
        public class B { [Theory, MemberData("Carts", MemberType = typeof(A))] public void Lent(Cart cart) { } }
        public class C { [Theory, MemberData("Carts")] public void Other(Cart cart) { } }"#;
    assert_eq!(
        routes(&targets(&checkout(XUNIT, "", code), 1)),
        ["A.Fed(Cart) helper", "B.Lent(Cart) helper"]
    );
}

#[test]
fn a_program_gets_a_command_for_each_framework_that_has_the_test() {
    let code =
        "public class A {\n#if NET9_0\n[Test] public void M<X>() => new Cart().Add(1);\n#endif\n}";
    let frameworks =
        "<TargetFramework></TargetFramework><TargetFrameworks>net9.0;net10.0</TargetFrameworks>";
    assert_eq!(
        argv(&targets(&checkout(&["TUnit"], frameworks, code), 0)),
        "dotnet run --project Tests/Tests.csproj --framework net9.0 -- --treenode-filter /*/T/A/M<*"
    );
}

#[test]
fn a_set_up_fixture_covers_its_namespace() {
    let code = "[SetUpFixture] public class Once { [OneTimeSetUp] public void Start() => new Cart().Add(1); }
        public class A { [Test] public void M() { } }";
    let checkout = checkout(NUNIT, "", code);
    checkout
        .write("Tests/Other.cs", "namespace Two; public class B { [Test] public void N() { } }");
    assert_eq!(routes(&targets(&checkout, 1)), ["A.M() setup"]);
}

#[test]
fn each_runner_gets_its_own_command() {
    let on = |property: &str| format!("<{property}>true</{property}>");
    let (run, test) = ("run --project Tests/Tests.csproj --", "test --project Tests/Tests.csproj");
    let cases = [
        (
            &["MSTest"][..],
            String::new(),
            "TestMethod",
            false,
            "test Tests/Tests.csproj --filter FullyQualifiedName=T.A.M".to_owned(),
        ),
        (
            &["MSTest"],
            on("EnableMSTestRunner"),
            "TestMethod",
            true,
            format!("{test} --filter FullyQualifiedName=T.A.M"),
        ),
        (
            NUNIT,
            on("EnableNUnitRunner"),
            "Test",
            false,
            format!("{run} --filter FullyQualifiedName=T.A.M"),
        ),
        (&["xunit.v3"], String::new(), "Fact", true, format!("{test} --filter-method T.A.M")),
        (&["xunit.v3"], String::new(), "Fact", false, format!("{run} -method T.A.M")),
        (
            &["xunit.v3"],
            on("UseMicrosoftTestingPlatformRunner"),
            "Fact",
            false,
            format!("{run} --filter-method T.A.M"),
        ),
        (&["TUnit"], String::new(), "Test", false, format!("{run} --treenode-filter /*/T/A/M")),
    ];
    for (packages, properties, attribute, is_platform_mode, expected) in cases {
        let code = format!(
            "[TestClass] public class A {{ [{attribute}] public void M() => new Cart().Add(1); [{attribute}] public void More() {{ }} }}"
        );
        let checkout = checkout(packages, &properties, &code);
        checkout.write("global.json", if is_platform_mode { PLATFORM_MODE } else { "{}" });
        assert_eq!(argv(&targets(&checkout, 0)), format!("dotnet {expected}"));
    }
}

#[test]
fn no_command_is_invented() {
    let code = "public class A { [Fact] public void M() => new Cart().Add(1); }";
    let ask =
        |checkout: &Checkout| checkout.call("get_test_targets", json!({"symbol": "Cart.Add(int)"}));
    check(
        &ask(&checkout(&["xunit"], "", code)),
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            1 test in 1 file, complete
            no command for Tests: it references no test adapter or runner that is known to work with dotnet
            xUnit: [Fact] by name, with a reference to xunit, which is not restored
            Tests/CartTests.cs
              3:37 A.M  direct  3: public class A { [Fact] public void M() => new Cart().Add(1); }"#]],
    );
    let mismatched = checkout(XUNIT, "", code);
    mismatched.write("global.json", PLATFORM_MODE);
    check(
        &ask(&mismatched),
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            1 test in 1 file, complete
            no command for Tests: global.json selects Microsoft.Testing.Platform, which it does not enable
            xUnit: [Fact] by name, with a reference to xunit, which is not restored
            Tests/CartTests.cs
              3:37 A.M  direct  3: public class A { [Fact] public void M() => new Cart().Add(1); }"#]],
    );
}

#[test]
fn a_filter_that_is_too_long_is_widened_and_never_cut() {
    let tests: String = (0..200)
        .map(|n| format!("[Fact] public void Adds{n}() => new Cart().Add({n});\n"))
        .collect();
    let checkout = checkout(
        XUNIT,
        "",
        &format!("public class A {{ [Fact] public void Idle() {{ }}\n{tests} }}"),
    );
    let answer = targets(&checkout, 0);
    check(
        &argv(&answer),
        expect!["dotnet test Tests/Tests.csproj --filter FullyQualifiedName~T.A."],
    );
    check(
        answer["commands"][0]["note"].as_str().unwrap(),
        expect!["runs whole classes, since an exact filter would be too long"],
    );
}

#[test]
fn with_no_symbol_every_test_is_listed() {
    let checkout = checkout(
        XUNIT,
        "",
        "public class A { [Fact] public void Adds() { } [Fact] public void Drops() { } void No() { } }",
    );
    assert_eq!(
        routes(&checkout.call_json("get_test_targets", json!({}))),
        ["A.Adds() selected", "A.Drops() selected"]
    );
    let named = checkout.call_json("get_test_list", json!({"nameContains": "drop"}));
    assert_eq!(
        argv(&named),
        "dotnet test Tests/Tests.csproj --filter FullyQualifiedName=T.A.Drops"
    );
}

#[test]
fn code_that_runs_without_being_named_is_followed() {
    let tests = "using Xunit;
    class Base { public Base() { new Cart().Add(1); } }
    class Derived : Base { }
    class Holder { public int Made { get; } = Make(); static int Make() { new Cart().Add(1); return 1; } }
    public class Checks {
        [Fact] public void Derives() => new Derived();
        [Fact] public void Holds() => new Holder();
        [Fact] public void Adds() => new Cart().Add(1);
        [Fact] public void Repeats() => Adds();
        [Fact] public void Idles() { }
    }";
    let answer = targets(&checkout(XUNIT, "", tests), 4);
    let expected = [
        "Checks.Derives() helper",
        "Checks.Holds() helper",
        "Checks.Adds() direct",
        "Checks.Repeats() helper",
    ];
    assert_eq!(routes(&answer), expected);
}

#[test]
fn a_way_through_what_compiled_code_calls_is_a_possible_one() {
    let tests = r#"using Xunit;
    class Label { public override string ToString() { new Cart().Add(1); return ""; } }
    public class Checks { [Fact] public void Prints() => _ = $"{new Label()}"; }"#;
    let answer = targets(&checkout(XUNIT, "", tests), 4);
    assert_eq!(routes(&answer), ["Checks.Prints() helper"]);
    assert_eq!(answer["tests"][0]["possible"], true);
}

#[test]
fn a_generic_fixture_may_inherit_its_type_arguments() {
    let tests = "using NUnit.Framework;
    [TestFixture(typeof(int))] public abstract class Base<T> { [Test] public void Adds() => new Cart().Add(1); }
    public class Heir<T> : Base<T> { }";
    assert_eq!(
        targets(&checkout(NUNIT, "", tests), 1)["tests"][0]["fixtures"],
        json!(["T.Heir<T>"])
    );
}
