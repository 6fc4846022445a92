//! `review_changes`, on real repositories.

use std::process::Command;

use expect_test::expect;
use serde_json::{Value, json};

use crate::harness::Checkout;
use crate::snapshot::{case, cases, check};

pub fn git(checkout: &Checkout, arguments: &[&str]) {
    let mut git = Command::new("git");
    git.current_dir(checkout.root()).env("GIT_CONFIG_GLOBAL", checkout.path("absent"));
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    // With these, a commit has the same id on every machine.
    git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_DEFAULT_HASH", "sha1");
    for role in ["AUTHOR", "COMMITTER"] {
        git.env(format!("GIT_{role}_NAME"), "Test");
        git.env(format!("GIT_{role}_EMAIL"), "test@example.com");
        git.env(format!("GIT_{role}_DATE"), "2020-01-01T00:00:00Z");
    }
    let output = git.args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

pub fn committed(checkout: Checkout) -> Checkout {
    git(&checkout, &["init", "--initial-branch", "main"]);
    git(&checkout, &["add", "."]);
    git(&checkout, &["commit", "--message", "First"]);
    checkout
}

fn replace(checkout: &Checkout, file: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(checkout.path(file)).unwrap();
    assert!(text.contains(old), "no `{old}` in {file}");
    checkout.write(file, text.replace(old, new));
}

fn review(checkout: &Checkout) -> String {
    checkout.call("review_changes", json!({}))
}

/// Two fields of each entry of a list.
fn rows(checkout: &Checkout, list: &str, fields: [&str; 2]) -> Vec<String> {
    let answer = checkout.call_json("review_changes", json!({"maxOutputBytes": 16_000}));
    let row = |row: &Value| fields.map(|field| row[field].as_str().unwrap_or("-")).join(" ");
    answer[list].as_array().unwrap().iter().map(row).collect()
}

fn changed(before: &str, after: &str) -> Checkout {
    let checkout = committed(Checkout::of(before));
    checkout.write("Code.cs", after);
    checkout
}

#[test]
fn layout_comments_and_encoding_are_no_change() {
    let before = "using System;\nusing System.IO;\nnamespace N { public class C { string s = @\"a\nb\"; \
        string t = \"\"\"\n  raw\n  \"\"\"; public int F(int a) { return a+1; } } }";
    let after = "\u{feff}using System.IO;\r\nusing System;\r\nnamespace N;\r\n/// <summary>New.</summary>\r\npublic class C\r\n{\r\n\
        string s = @\"a\r\nb\";\r\nstring t = \"\"\"\r\n\traw\r\n\t\"\"\";\r\npublic int F( int a )\r\n{\r\n// Why.\r\nreturn a + 1;\r\n}\r\n}\r\n";
    let checkout = committed(Checkout::of(before));
    check(
        &review(&checkout),
        expect![[r#"
            working tree against HEAD (cd131ebd8c)
            0 new errors, 0 mended, 0 remain
            no C# changed"#]],
    );
    checkout.write("Code.cs", after);
    let answer = review(&checkout);
    check(
        &answer,
        expect![[r#"
            working tree against HEAD (cd131ebd8c)
            0 new errors, 0 mended, 0 remain
            no C# changed
            1 file differs only in layout or comments: Code.cs"#]],
    );
    let utf16: Vec<_> = after.encode_utf16().flat_map(u16::to_le_bytes).collect();
    checkout.write("Code.cs", utf16);
    assert_eq!(review(&checkout), answer);
}

#[test]
fn each_kind_of_change_is_told_apart() {
    let checkout = changed(
        "class C { int a = 1, b = 2; void Kept() {} void Gone() {} void Body() { _ = $\"a {a}\"; } void Head(int x) {} }
         enum E { A } class Old { int x; }",
        "class C { int a = 1, b = 3; void Body() { _ = $\"a  {a}\"; } void Kept() {} void Head(long x) {} int New; }
         enum E { A, B }",
    );
    checkout.write("Untracked.cs", "class Fresh { int x; }");
    let mut found = rows(&checkout, "changes", ["change", "id"]);
    found.sort();
    let expected = [
        "added F:C.New",
        "added F:E.B",
        "added T:Fresh",
        "body F:C.b",
        "body M:C.Body",
        "removed M:C.Gone",
        "removed T:Old",
        "signature M:C.Head(System.Int64)",
    ];
    assert_eq!(found, expected);
}

#[test]
fn changes_outside_members_are_not_taken_for_formatting() {
    let edits = [
        ("System.Console.Write(1);", "System.Console.Write(2);"),
        ("class C {}", "using System; class C {}"),
        ("#if X\nclass A {}\n#endif", "#if X\nclass B {}\n#endif"),
        ("class C { int a; int b; }", "class C { int b; int a; }"),
    ];
    let mut answers = String::new();
    for (before, after) in edits {
        answers += &case(format!("{before:?} to {after:?}"), &review(&changed(before, after)));
    }
    check(
        &answers,
        expect![[r##"
            > "System.Console.Write(1);" to "System.Console.Write(2);"
            working tree against HEAD (1c86f87289)
            0 new errors, 0 mended, 1 remains, 1 change in 1 file
            no test reaches the changes
            changes
              Code.cs
                1 body Program
            > "class C {}" to "using System; class C {}"
            working tree against HEAD (04afa8c64d)
            0 new errors, 0 mended, 0 remain, 1 change in 1 file
            changes
              Code.cs
                using directives or assembly attributes
            > "#if X\nclass A {}\n#endif" to "#if X\nclass B {}\n#endif"
            working tree against HEAD (b254ebc85e)
            0 new errors, 0 mended, 0 remain, 1 change in 1 file
            changes
              Code.cs
                code that #if excludes
            > "class C { int a; int b; }" to "class C { int b; int a; }"
            working tree against HEAD (ec7bed27af)
            0 new errors, 0 mended, 0 remain, 1 change in 1 file
            changes
              Code.cs
                order or place of declarations
        "##]],
    );
}

#[test]
fn a_new_parameter_leaves_callers_behind_in_other_projects() {
    let checkout = committed(Checkout::shop());
    replace(
        &checkout,
        "Shop/Cart.cs",
        "public void Add(string code)",
        "public void Add(string code, int count)",
    );
    assert_eq!(
        rows(&checkout, "leftBehind", ["enclosing", "was"]),
        ["CartController.Scan M:Shop.Cart.Add(System.String)"]
    );
    assert_eq!(rows(&checkout, "newErrors", ["file", "code"]), ["Api/CartController.cs CS1503"]);
    check(
        &review(&checkout),
        expect![[r#"
            working tree against HEAD (0571806466)
            1 new error in 1 file, 0 mended, 0 remain, 1 API break, 1 change in 1 file
            no test reaches the changes
            new errors
              Api/CartController.cs
                7:45 error CS1503 string does not convert to int, for id of Cart.Add(int); was Cart.Add(string)  public void Scan(Cart cart) => cart.Add("code");
            public API breaks
              Shop/Cart.cs
                Cart.Add(string, int): parameters were (string)
            changes
              Shop/Cart.cs
                16 signature Cart.Add(string, int)  was: public void Add(string code)"#]],
    );

    replace(&checkout, "Shop/Cart.cs", "int count)", "int count = 1)");
    check(
        &review(&checkout),
        expect![[r#"
            working tree against HEAD (0571806466)
            0 new errors, 0 mended, 0 remain, 1 API break, 1 change in 1 file
            no test reaches the changes
            public API breaks
              Shop/Cart.cs
                Cart.Add(string, int): parameters were (string); breaks compiled callers only
            changes
              Shop/Cart.cs
                16 signature Cart.Add(string, int)  was: public void Add(string code)  (1 unedited use still binds)"#]],
    );
}

#[test]
fn a_deleted_file_leaves_its_users_behind_and_old_errors_are_not_new() {
    let checkout = Checkout::of("class C { int broken = absent; Cart cart; }");
    checkout.write("Cart.cs", "class Cart {}");
    let checkout = committed(checkout);
    checkout.remove("Cart.cs");
    replace(&checkout, "Code.cs", "class C", "\n\nclass C");
    assert_eq!(rows(&checkout, "newErrors", ["file", "code"]), ["Code.cs CS0246"]);
    assert_eq!(rows(&checkout, "leftBehind", ["file", "was"]), ["Code.cs T:Cart"]);
}

#[test]
fn an_unedited_call_that_binds_to_another_overload_is_found() {
    let checkout = Checkout::of("class Log { public void Put(object o) {} public int Size; }");
    checkout.write(
        "User.cs",
        "class User { void A(Log log) => log.Put(\"a\");\n void B(Log log) => System.Console.Write(log.Size); }",
    );
    let checkout = committed(checkout);
    checkout.write(
        "Code.cs",
        "class Log { public void Put(object o) {} public void Put(string s) {} public long Size; }",
    );
    let expected = [
        "M:Log.Put(System.Object) M:Log.Put(System.String)",
        "M:System.Console.Write(System.Int32) M:System.Console.Write(System.Int64)",
    ];
    assert_eq!(rows(&checkout, "rebound", ["was", "now"]), expected);
    replace(&checkout, "User.cs", "\"a\"", "\"b\"");
    assert_eq!(rows(&checkout, "rebound", ["was", "now"]), expected[1..]);
}

#[test]
fn api_breaks_are_those_that_other_assemblies_can_see() {
    let cases = [
        ("public class C { public int A; }", "public class C {}", "F:C.A removed"),
        ("public class C {}", "class C {}", "T:C less accessible"),
        ("public class C {}", "public sealed class C {}", "T:C now sealed"),
        (
            "public class C {}",
            "public class C { public C(int a) {} }",
            "M:C.#ctor(System.Int32) parameters were ()",
        ),
        (
            "public record R(int A);",
            "public record R(int A) { public required int B { get; init; } }",
            "P:R.B new, and every creation must set it",
        ),
        (
            "public interface I {}",
            "public interface I { void A(); }",
            "M:I.A new, and every subtype must implement it",
        ),
        (
            "public enum E { A, B }",
            "public enum E { A, X, B }",
            "F:E.B another value; compiled callers keep the old one",
        ),
        (
            "public class C { public int A { get; set; } }",
            "public class C { public int A { get; } }",
            "P:C.A lost its setter",
        ),
        (
            "public class C { public int A; }",
            "public class C { public int? A; }",
            "F:C.A type was int",
        ),
        (
            "public class C { public void A(int x) {} }",
            "public class C { public void A(int y) {} }",
            "M:C.A(System.Int32) parameter x is renamed",
        ),
        (
            "public class C { public virtual void A() {} }",
            "public class C { public void A() {} }",
            "M:C.A can no longer be overridden",
        ),
        (
            "public interface I {} public class C : I {}",
            "public interface I {} public class C {}",
            "T:C no longer a I",
        ),
        ("class C { public int A; }", "class C {}", ""),
        ("public sealed class C { protected int A; }", "public sealed class C {}", ""),
        (
            "public class C { public string A; }",
            "#nullable enable\npublic class C { public string? A; }",
            "",
        ),
        (
            "public class B {} public class C : B { public int A; }",
            "public class B { public int A; } public class C : B {}",
            "",
        ),
    ];
    let all = |side: usize| -> String {
        let code = |(number, case): (usize, &(&str, &str, &str))| {
            format!("namespace N{number} {{\n{}\n}}\n", [case.0, case.1][side])
        };
        cases.iter().enumerate().map(code).collect()
    };
    let mut found = rows(&changed(&all(0), &all(1)), "apiBreaks", ["id", "reason"]);
    let expected = cases.iter().enumerate().filter(|(_, case)| !case.2.is_empty());
    let mut expected: Vec<_> =
        expected.map(|(number, case)| case.2.replacen(':', &format!(":N{number}."), 1)).collect();
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn the_tests_that_reach_a_change_come_with_their_command() {
    let checkout = Checkout::shop();
    checkout.write(
        "Tests/Xunit.cs",
        "namespace Xunit { public class FactAttribute : System.Attribute {} }",
    );
    let adapter = r#"<ItemGroup><PackageReference Include="xunit.runner.visualstudio" Version="3.0.0" /></ItemGroup></Project>"#;
    replace(&checkout, "Tests/Tests.csproj", "</Project>", adapter);
    replace(&checkout, "Tests/CartTests.cs", "public void", "[Xunit.Fact] public void");
    let checkout = committed(checkout);
    replace(&checkout, "Shop/Cart.cs", "Count++", "Count += 2");
    check(
        &review(&checkout),
        expect![[r#"
            working tree against HEAD (6f81d7ac53)
            0 new errors, 0 mended, 0 remain, 1 change in 1 file, 1 test to run
            run: dotnet test Tests/Tests.csproj --filter 'FullyQualifiedName=CartTests.Adds'
            changes
              Shop/Cart.cs
                14 body Cart.Add(int)
            tests to run
              Tests/CartTests.cs
                3:30 CartTests.Adds  direct  3: [Xunit.Fact] public void Adds() => new Shop.Cart().Add(1);"#]],
    );
}

#[test]
fn the_base_may_be_any_revision_or_a_branch_point() {
    let checkout = Checkout::empty();
    checkout.write_shop("src/");
    let checkout = committed(checkout);
    git(&checkout, &["branch", "topic"]);
    checkout.write("src/Shop/OnMain.cs", "class OnMain {}");
    git(&checkout, &["add", "."]);
    git(&checkout, &["commit", "--message", "On main"]);
    git(&checkout, &["switch", "topic"]);
    checkout.write("src/Shop/On topic é.cs", "class OnTopic {}");
    checkout.write("README.md", "Read me");
    git(&checkout, &["add", "."]);
    git(&checkout, &["commit", "--message", "On topic"]);
    let against = |base: &str| {
        checkout.call("review_changes", json!({"base": base, "solution": "Shop.slnx"}))
    };
    check(
        &against("HEAD"),
        expect![[r#"
            working tree against HEAD (1e32877dc2)
            0 new errors, 0 mended, 0 remain
            no C# changed"#]],
    );
    check(
        &against("main"),
        expect![[r#"
            working tree against main (669c16da20)
            0 new errors, 0 mended, 0 remain, 2 changes in 2 files
            no test reaches the changes
            1 other file differs: ../README.md
            changes
              Shop/On topic é.cs
                1 added OnTopic
              Shop/OnMain.cs
                removed OnMain"#]],
    );
    check(
        &cases(["main...", "HEAD~1", ":/First"], |base| against(base)),
        expect![[r#"
            > main...
            working tree against main... (e8a4d3ae65)
            0 new errors, 0 mended, 0 remain, 1 change in 1 file
            no test reaches the changes
            1 other file differs: ../README.md
            changes
              Shop/On topic é.cs
                1 added OnTopic
            > HEAD~1
            working tree against HEAD~1 (e8a4d3ae65)
            0 new errors, 0 mended, 0 remain, 1 change in 1 file
            no test reaches the changes
            1 other file differs: ../README.md
            changes
              Shop/On topic é.cs
                1 added OnTopic
            > :/First
            working tree against :/First (e8a4d3ae65)
            0 new errors, 0 mended, 0 remain, 1 change in 1 file
            no test reaches the changes
            1 other file differs: ../README.md
            changes
              Shop/On topic é.cs
                1 added OnTopic
        "#]],
    );
}

#[test]
fn a_missing_repository_or_revision_is_named_and_a_revision_is_never_an_option() {
    let checkout = Checkout::shop();
    check(
        &review(&checkout),
        expect![[r#"
            not_a_repository: the solution is not in a git repository, so there is nothing to compare with
            get_diagnostics lists its errors."#]],
    );
    let checkout = committed(checkout);
    let bases =
        ["absent", "--output=written", "--all", "HEAD:Shop.slnx", "HEAD..main", "^HEAD", "-h..."];
    check(
        &cases(bases, |base| checkout.call("review_changes", json!({"base": base}))),
        expect![[r#"
            > absent
            unknown_revision: the repository has no commit `absent`
            Give a branch, tag or commit that has been fetched, such as HEAD~1, or main... for the branch point.
            > --output=written
            unknown_revision: the repository has no commit `--output=written`
            Give a branch, tag or commit that has been fetched, such as HEAD~1, or main... for the branch point.
            > --all
            unknown_revision: the repository has no commit `--all`
            Give a branch, tag or commit that has been fetched, such as HEAD~1, or main... for the branch point.
            > HEAD:Shop.slnx
            unknown_revision: the repository has no commit `HEAD:Shop.slnx`
            Give a branch, tag or commit that has been fetched, such as HEAD~1, or main... for the branch point.
            > HEAD..main
            unknown_revision: the repository has no commit `HEAD..main`
            Give a branch, tag or commit that has been fetched, such as HEAD~1, or main... for the branch point.
            > ^HEAD
            unknown_revision: the repository has no commit `^HEAD`
            Give a branch, tag or commit that has been fetched, such as HEAD~1, or main... for the branch point.
            > -h...
            unknown_revision: the repository has no commit `-h...`
            Give a branch, tag or commit that has been fetched, such as HEAD~1, or main... for the branch point.
        "#]],
    );
    assert!(!checkout.root().join("written").exists());
    let without_git =
        checkout.command(&["call", "review_changes", "{}"]).env("PATH", "").output().unwrap();
    check(
        &String::from_utf8_lossy(&without_git.stdout),
        expect![[r#"
            git_not_found: git is not on PATH
            Install git, or use get_diagnostics.
        "#]],
    );
}

#[test]
fn a_loop_inside_a_loop_is_a_complexity_regression() {
    let before = "class A { bool F(int[] all, int[] other) { foreach (var it in all) if (it == 1) return true; return false; } }";
    let checkout =
        changed(before, &before.replace("it == 1", "System.Array.IndexOf(other, it) > 0"));
    assert_eq!(rows(&checkout, "complexityRegressions", ["before", "after"]), ["O(n) O(n · m)"]);
}

#[test]
fn a_broken_call_has_one_row_with_its_code_its_old_target_and_its_line() {
    let checkout = Checkout::of("public class Store { public void Load(int id) { } }");
    checkout.write("Page.cs", "class Page { void Show(Store store) => store.Load(1); }");
    let checkout = committed(checkout);
    replace(&checkout, "Code.cs", "int id", "int id, bool deep");
    check(
        &review(&checkout),
        expect![[r#"
            working tree against HEAD (35c6c9f4e7)
            1 new error in 1 file, 0 mended, 0 remain, 1 API break, 1 change in 1 file
            no test reaches the changes
            new errors
              Page.cs
                1:46 error CS7036 no argument for deep of Store.Load(int, bool); was Store.Load(int)  class Page { void Show(Store store) => store.Load(1); }
            public API breaks
              Code.cs
                Store.Load(int, bool): parameters were (int)
            changes
              Code.cs
                1 signature Store.Load(int, bool)  was: public void Load(int id)"#]],
    );
}

#[test]
fn a_call_is_not_rebound_when_only_a_parameters_type_has_moved() {
    let checkout = Checkout::of("global using Old;\nnamespace Old { public class Label { } }");
    checkout.write(
        "Printer.cs",
        "public static class Printer { public static void Print(Label label) { } }",
    );
    checkout.write("Shop.cs", "class Shop { void Run() => Printer.Print(null); }");
    let checkout = committed(checkout);
    replace(&checkout, "Code.cs", "Old", "Fresh");
    assert_eq!(checkout.call_json("review_changes", json!({}))["rebound"], json!([]));
}

#[test]
fn a_file_that_a_sparse_checkout_leaves_out_is_not_removed() {
    let checkout = Checkout::of("public class A { }");
    checkout.write("Far/Report.cs", "public class Report { }");
    let checkout = committed(checkout);
    checkout.write("Far/Report.cs", "public class Report { public void Save() { } }");
    git(&checkout, &["commit", "--all", "--message", "Second"]);
    git(&checkout, &["sparse-checkout", "set", "Near"]);
    assert_eq!(
        checkout.call_json("review_changes", json!({"base": "HEAD~1"}))["changes"],
        json!([])
    );
}

#[cfg(unix)]
#[test]
fn a_file_is_compared_as_it_is_checked_out_and_through_its_link() {
    let checkout = Checkout::empty();
    checkout.write("App/App.csproj", crate::harness::project(""));
    checkout.write(
        "Shared/Tax.cs",
        "public class Tax { public void Add() { } public void Keep() { } }",
    );
    checkout.write(".gitattributes", "Shared/Tax.cs filter=turn\n");
    std::os::unix::fs::symlink("../Shared/Tax.cs", checkout.path("App/Tax.cs")).unwrap();
    git(&checkout, &["init"]);
    for direction in ["filter.turn.clean", "filter.turn.smudge"] {
        git(&checkout, &["config", direction, "tr a-z n-za-m"]);
    }
    let checkout = committed(checkout);
    replace(&checkout, "Shared/Tax.cs", "public void Add() { } ", "");
    let changes = &checkout.call_json("review_changes", json!({}))["changes"];
    assert_eq!((changes.as_array().unwrap().len(), &changes[0]["id"]), (1, &json!("M:Tax.Add")));
}
