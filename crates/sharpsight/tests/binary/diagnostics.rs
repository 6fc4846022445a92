//! `get_diagnostics` in quick mode: what it reports, what it holds back, and how that reads.

use expect_test::{expect, expect_file};
use serde_json::{Value, json};

use crate::harness::{Checkout, project};
use crate::snapshot::{cases, check, check_file};

/// Each line that the compiler rejects ends in a comment with the codes. xtask's tests hold Roslyn
/// to the same.
const ERRORS: &str = include_str!("../../../../xtask/fixtures/errors/Errors.cs");

fn quick(checkout: &Checkout, mut arguments: Value) -> String {
    arguments["mode"] = json!("quick");
    checkout.call("get_diagnostics", arguments)
}

/// The line and code of each error.
fn found(checkout: &Checkout) -> Vec<(u64, String)> {
    let arguments =
        json!({"minSeverity": "error", "maxOutputBytes": 65_536, "allowLargeOutput": true});
    let answer = checkout.call_json("get_diagnostics", arguments);
    let place = |error: &Value| {
        (error["line"].as_u64().unwrap(), error["code"].as_str().unwrap().to_owned())
    };
    answer["diagnostics"].as_array().unwrap().iter().map(place).collect()
}

fn codes(checkout: &Checkout) -> Vec<String> {
    found(checkout).into_iter().map(|(_, code)| code).collect()
}

#[test]
fn errors_have_the_compilers_codes_and_lines() {
    let marks = (1..)
        .zip(ERRORS.lines())
        .filter_map(|(line, text)| Some((line, text.split_once("// CS")?.1)));
    let expected: Vec<_> = marks.map(|(line, code)| (line, format!("CS{code}"))).collect();
    assert!(expected.len() > 50);
    let actual = found(&Checkout::of(ERRORS));
    let only_in = |a: &[(u64, String)], b: &[_]| {
        a.iter().filter(|it| !b.contains(*it)).cloned().collect::<Vec<_>>()
    };
    assert_eq!(
        (only_in(&expected, &actual), only_in(&actual, &expected)),
        (vec![], vec![]),
        "missed, and extra"
    );
}

#[test]
fn sound_code_has_none_and_the_answer_says_what_was_not_checked() {
    check(&quick(&Checkout::shop(), json!({})), expect!["0 errors"]);
}

#[test]
fn an_unknown_name_comes_with_its_using_or_the_nearest_name() {
    let code = "class C {
        StringBuilder text;
        int total;
        int A(int[] numbers) => numbers.Sum();
        int B() => totl;
    }";
    check(
        &quick(&Checkout::of(code), json!({})),
        expect![[r#"
            3 errors, 2 warnings in 1 file
            Code.cs
              2:9 error CS0246 no type or namespace named StringBuilder is in scope; add using System.Text;
              4:41 error CS1061 int[] has no member Sum; add using System.Linq;
              5:20 error CS0103 nothing named totl is in scope; the nearest is total
              2:23 warning CS0169 the field C.text is never used
              3:13 warning CS0169 the field C.total is never used"#]],
    );
}

#[test]
fn a_syntax_error_is_reported_without_what_follows_from_it() {
    assert_eq!(codes(&Checkout::of("class C { int A() { return 1 } }")), ["CS1002"]);
    let checkout = Checkout::of("class User { int A(Cart cart) => cart.Count; }");
    checkout.write("Cart.cs", "class Cart { void M() { public int Count => 1; }");
    // The error hides `Count`, and its use in `Code.cs` is not blamed.
    check(
        &quick(&checkout, json!({})),
        expect![[r#"
            1 error in 1 file
            Cart.cs
              1:24 error CS1513 `}` is expected"#]],
    );
}

#[test]
fn what_a_missing_package_may_declare_is_no_error() {
    let checkout = Checkout::of(
        "using Newtonsoft.Json;
        class Cart { public int Count; }
        class C {
            string A(Cart cart) => JsonConvert.SerializeObject(cart);
            string B(Cart cart) => cart.ToJson();
            int D(Cart cart) => cart.Cuont;
        }",
    );
    let package =
        r#"<ItemGroup><PackageReference Include="Newtonsoft.Json" Version="13.0.3" /></ItemGroup>"#;
    checkout.write("App.csproj", project(package));
    assert_eq!(found(&checkout), [(6, "CS1061".to_owned())]);
    check(
        &quick(&checkout, json!({})),
        expect![[r#"
            1 error, 1 warning in 1 file, 3 possible errors
            Code.cs
              6:38 error CS1061 Cart has no member Cuont; the nearest is Count
              2:33 warning CS0649 the field Cart.Count is never assigned, so it keeps its default value
            not certain, since a missing package may declare the name; run dotnet restore
              Code.cs
                1:7 error CS0246 no type or namespace named Newtonsoft is in scope
                4:36 error CS0103 nothing named JsonConvert is in scope
                5:41 error CS1061 Cart has no member ToJson"#]],
    );
}

#[test]
fn what_a_generator_declares_is_no_error() {
    let checkout = Checkout::of(
        "using System.Text.Json.Serialization;
        [JsonSerializable(typeof(int))] partial class Context : JsonSerializerContext {}
        class C { object A() => Context.Default; }",
    );
    check(&quick(&checkout, json!({})), expect!["0 errors"]);
}

#[test]
fn an_error_of_some_frameworks_names_them() {
    let checkout = Checkout::of("class C {\n#if NET9_0\n int a = b;\n#endif\n int c = d; }");
    checkout.write(
        "App.csproj",
        project("").replace(
            "Framework>net8.0</TargetFramework",
            "Frameworks>net8.0;net9.0</TargetFrameworks",
        ),
    );
    check(
        &quick(&checkout, json!({})),
        expect![[r#"
            2 errors in 1 file
            Code.cs
              3:10 error CS0103 [net9.0] nothing named b is in scope
              5:10 error CS0103 nothing named d is in scope"#]],
    );
}

#[test]
fn the_scope_and_the_filters_narrow_and_say_what_they_hid() {
    let checkout = Checkout::shop();
    checkout.write("Api/Bad.cs", "class Bad { int a = b; Nope c; }");
    checkout.write("Tests/Worse.cs", "class Worse { int a = b; }");
    let scopes = [
        json!({}),
        json!({"project": "Shop"}),
        json!({"file": "Api\\Bad.cs"}),
        json!({"includeTests": false}),
        json!({"excludeDiagnosticCodes": ["cs0103"]}),
        json!({"file": "Api/Absent.cs"}),
        json!({"file": "Api/Bad.cs", "project": "Shop"}),
    ];
    check_file(
        &cases(scopes, |scope| quick(&checkout, scope.clone())),
        expect_file!["snapshots/diagnostics/scopes_and_filters.txt"],
    );
}

#[test]
fn a_running_server_follows_edits_to_other_files() {
    let checkout = Checkout::of("class C { int A(Cart cart) => cart.Count; }");
    let mut client = checkout.serve(&[]);
    for (member, total) in [("Count", 0), ("Size", 1), ("Count", 0)] {
        checkout.write("Cart.cs", format!("class Cart {{ public int {member}; }}"));
        assert_eq!(
            client.call_json("get_diagnostics", json!({"mode": "quick", "file": "Code.cs"}))["total"],
            total
        );
    }
}

#[test]
fn a_range_is_no_index_where_its_type_may_come_from_a_missing_package() {
    let checkout = Checkout::of(
        "class A { string F(string text) => text[1..]; int[] G(int[] all) => all[..2]; }",
    );
    let items = r#"<PropertyGroup><LangVersion>12</LangVersion></PropertyGroup><ItemGroup><PackageReference Include="PolySharp" Version="1.0.0" /></ItemGroup>"#;
    checkout.write("App.csproj", project(items).replace("net8.0", "netstandard2.0"));
    assert_eq!(codes(&checkout), [""; 0]);
}

#[test]
fn a_class_with_a_missing_base_does_not_stand_in_for_a_missing_attribute() {
    let checkout = Checkout::of("[Config(1)] class A { class Config : Absent { } }");
    checkout.write(
        "App.csproj",
        project(r#"<ItemGroup><PackageReference Include="Absent" Version="1.0.0" /></ItemGroup>"#),
    );
    assert_eq!(codes(&checkout), [""; 0]);
}

#[test]
fn only_an_undeclared_attribute_puts_a_partial_types_names_in_doubt() {
    let marked = |attribute: &str| {
        let code = format!(
            "class Mark : System.Attribute {{ }} [{attribute}] partial class A {{ int F() => absent; }}"
        );
        codes(&Checkout::of(&code))
    };
    assert_eq!(marked("System.Serializable"), ["CS0103"]);
    assert_eq!(marked("Mark"), ["CS0103"]);
    assert!(!marked("Observed").iter().any(|code| code == "CS0103"));
}

#[test]
fn an_escaped_keyword_in_a_razor_expression_is_no_transition() {
    let checkout = Checkout::empty();
    checkout.write("Site.csproj", project("").replace("NET.Sdk", "NET.Sdk.Web"));
    checkout.write("Program.cs", "return;");
    let page = "@{ var style = new { @class = 1 }; }\n@Html.Raw(new { @class = style.@class, @for = 2 })\n";
    checkout.write("Pages/Index.cshtml", page);
    check(&quick(&checkout, json!({})), expect!["0 errors"]);
}

#[test]
fn a_missing_package_may_overload_an_interfaces_method_for_lambdas() {
    let checkout = Checkout::of(
        "using System;
        class Feed : IObservable<int> { public IDisposable Subscribe(IObserver<int> observer) => null; }
        class Reader { void Watch(Feed feed) => feed.Subscribe(value => { }); }",
    );
    let errors = || checkout.call_json("get_diagnostics", json!({}))["total"].clone();
    assert_eq!(errors(), 1);
    let reactive =
        r#"<ItemGroup><PackageReference Include="System.Reactive" Version="6.0.0" /></ItemGroup>"#;
    checkout.write("App.csproj", project(reactive));
    assert_eq!(errors(), 0);
}

#[test]
fn an_enum_has_only_a_name_and_one_underlying_type() {
    let code = "enum Two : byte, System.IComparable { A }
enum Generic<T> { A }
enum Primary(int size) { A }
enum Passed : byte(1) { A }
enum Fine : byte { A }";
    check(
        &Checkout::of(code).call("get_diagnostics", json!({})),
        expect![[r#"
        4 errors in 1 file
        Code.cs
          2:16 error CS7002 an enum has no type parameters
        error CS1514 `{` is expected
          Code.cs
            1:16
            3:13
            4:19"#]],
    );
}
