//! What a write says of the errors that it brought, mended and left.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, project, project_with_packages};
use crate::snapshot::check;

fn patch(checkout: &Checkout, file: &str, old: &str, new: &str) -> String {
    checkout.call("apply_patch", json!({"file": file, "oldString": old, "newString": new}))
}

fn with_missing_package(files: &[(&str, &str)]) -> Checkout {
    let checkout = Checkout::empty();
    checkout.write("App.csproj", project_with_packages(&[("Acme.Testing", "1.0.0")], ""));
    for (path, text) in files {
        checkout.write(path, text);
    }
    checkout
}

#[test]
fn the_errors_that_remain_are_those_of_the_whole_solution() {
    let checkout = Checkout::empty();
    checkout.write("App.csproj", project(""));
    checkout.write("Cart.cs", "class Cart {\n    int A() => one;\n    int B() => two;\n}");
    checkout.write("Till.cs", "class Till { int C() => three; }");
    check(
        &patch(&checkout, "Cart.cs", "=> one;", "{ int spare; return four + five; }"),
        expect![[r#"
        Cart.cs: 1 replacement written
        2 new errors in 1 file, 1 mended, 2 remain, 1 new warning, 1 hunk
        Cart.cs
          2:33 error CS0103 nothing named four is in scope
          2:40 error CS0103 nothing named five is in scope
          2:19 warning CS0168 the local spare is never used
        @@ -1,3 +1,3 @@
         class Cart {
        -    int A() => one;
        +    int A() { int spare; return four + five; }
             int B() => two;"#]],
    );
    let rename = json!({"symbol": "Till.C", "newName": "D", "applyEdits": true});
    check(
        &checkout.call("rename_symbol", rename),
        expect![[r#"
        Till.C()  Till.cs:1:18
        renamed to D: 1 edit in 1 file written
        0 new errors, 0 mended, 4 remain
        0 conflicts, 1 file, complete
        edited
          Till.cs 1"#]],
    );
}

#[test]
fn a_setting_that_makes_errors_of_warnings_brings_them() {
    let checkout = Checkout::of("class Cart { void Add() { int spare; } }");
    checkout.write(".editorconfig", "[*.cs]\ndotnet_diagnostic.CS0168.severity = none\n");
    check(
        &patch(&checkout, ".editorconfig", "none", "error"),
        expect![[r#"
        .editorconfig: 1 replacement written
        1 new error in 1 file, 0 mended, 0 remain, 1 hunk
        Code.cs
          1:31 error CS0168 the local spare is never used
        @@ -1,2 +1,2 @@
         [*.cs]
        -dotnet_diagnostic.CS0168.severity = none
        +dotnet_diagnostic.CS0168.severity = error"#]],
    );
}

#[test]
fn an_edit_to_a_body_can_leave_a_field_of_another_file_unassigned() {
    let checkout = Checkout::of("class Cart { public int Total; }");
    checkout.write("Till.cs", "class Till { void Fill(Cart cart) { cart.Total = 1; } }");
    check(
        &patch(&checkout, "Till.cs", "cart.Total = 1;", ""),
        expect![[r#"
        Till.cs: 1 replacement written
        0 new errors, 0 mended, 0 remain, 1 new warning, 1 hunk
        Code.cs
          1:25 warning CS0649 the field Cart.Total is never assigned, so it keeps its default value
        @@ -1 +1 @@
        -class Till { void Fill(Cart cart) { cart.Total = 1; } }
        +class Till { void Fill(Cart cart) {  } }"#]],
    );
}

#[test]
fn a_name_that_was_bound_to_source_is_an_error_whatever_is_missing() {
    let till = "using Acme.Testing;\npublic class Till : Fixture {\n\
                public Voucher Issue() => new Voucher();\n\
                public int Sum(Voucher voucher) =>\nvoucher.Amount() +\nvoucher.Tax();\n}";
    let voucher = "public class Voucher { public int Amount() => 1; public int Tax() => 0; }";
    let checkout = with_missing_package(&[("Till.cs", till), ("Voucher.cs", voucher)]);
    check(
        &patch(&checkout, "Voucher.cs", "public int Tax() => 0;", ""),
        expect![[r#"
        Voucher.cs: 1 replacement written
        1 new error in 1 file, 0 mended, 0 remain, 1 hunk
        Till.cs
          6:9 error CS1061 Voucher has no member Tax
        @@ -1 +1 @@
        -public class Voucher { public int Amount() => 1; public int Tax() => 0; }
        +public class Voucher { public int Amount() => 1;  }"#]],
    );
    check(
        &patch(&checkout, "Voucher.cs", "class Voucher", "class Coupon"),
        expect![[r#"
            Voucher.cs: 1 replacement written
            2 new errors in 1 file, 0 mended, 0 remain, 1 hunk
            Till.cs
              3:8 error CS0246 Voucher is gone or out of reach, so Voucher means nothing
              4:16 error CS0246 Voucher is gone or out of reach, so Voucher means nothing
            @@ -1 +1 @@
            -public class Voucher { public int Amount() => 1;  }
            +public class Coupon { public int Amount() => 1;  }"#]],
    );
}

#[test]
fn a_class_may_give_way_to_that_of_a_missing_package() {
    let code = "class Clock { }\nclass Till {\n    Clock Now() => null;\n}";
    let checkout = with_missing_package(&[("Till.cs", code)]);
    check(
        &patch(&checkout, "Till.cs", "class Clock { }", "using Acme.Testing;"),
        expect![[r#"
        Till.cs: 1 replacement written
        0 new errors, 0 mended, 0 remain, 2 possible errors, 1 hunk
        not certain, since a missing package may declare the name; run dotnet restore
          Till.cs
            1:7 error CS0246 no type or namespace named Acme is in scope
            3:5 error CS0246 no type or namespace named Clock is in scope
        @@ -1,2 +1,2 @@
        -class Clock { }
        +using Acme.Testing;
         class Till {"#]],
    );
}

#[test]
fn packages_that_add_sources_or_static_usings_leave_their_names_in_doubt() {
    let checkout = Checkout::of(
        "namespace Net { static class MimeTypes { } }
class Page { object A() => MimeTypes.Of(\"a\"); object B() => VerifyJson(1); object C() => total; }",
    );
    let items = r#"<ItemGroup><PackageReference Include="Verify.XunitV3" Version="1.0.77" />
        <PackageReference Include="MimeTypes" Version="1.0.77" IncludeAssets="contentfiles" /></ItemGroup>"#;
    checkout.write("App.csproj", project(items));
    check(
        &checkout.call("get_diagnostics", json!({})),
        expect![[r#"
            1 error in 1 file, 2 possible errors
            Code.cs
              2:90 error CS0103 nothing named total is in scope
            not certain, since a missing package may declare the name; run dotnet restore
              Code.cs
                2:28 error CS0103 nothing named MimeTypes is in scope; add using Net;
                2:61 error CS0103 nothing named VerifyJson is in scope"#]],
    );
}

#[test]
fn a_change_is_followed_to_files_that_do_not_name_it() {
    let users = [
        (
            "struct Size { public int Width; }",
            "Width;",
            "Width, Height;",
            "Size Make() { Size it; it.Width = 1; return it; }",
        ),
        (
            "enum Kind { Cash, Card }",
            "Card",
            "Card, Gift",
            "int Fee(Kind kind) => kind switch { Kind.Cash => 0, Kind.Card => 1, (Kind)9 => 2 };",
        ),
        (
            "class A { public const int One = 1; }",
            "= 1",
            "= 2",
            "void Pick(int n) { switch (n) { case B.Same: case 2: break; } }",
        ),
        (
            "class A { public static void Put(string text) { } }",
            "class",
            "#nullable enable\nclass",
            "void Put() => A.Put(null);",
        ),
    ];
    let mut answers = String::new();
    for (declared, old, new, user) in users {
        let checkout = Checkout::of(declared);
        if user.contains("B.Same") {
            checkout.write("B.cs", "class B { public const int Same = A.One; }");
        }
        checkout.write("Till.cs", format!("#nullable enable\nclass Till {{ {user} }}"));
        let answer = patch(&checkout, "Code.cs", old, new);
        answers += answer.split("@@").next().unwrap_or_default();
    }
    check(
        &answers,
        expect![[r#"
        Code.cs: 1 replacement written
        1 new error in 1 file, 0 mended, 0 remain, 1 new warning, 1 hunk
        Till.cs
          2:58 error CS0165 the local it may have no value here; assign it on every path
        Code.cs
          1:33 warning CS0649 the field Size.Height is never assigned, so it keeps its default value
        Code.cs: 1 replacement written
        0 new errors, 0 mended, 0 remain, 1 new warning, 1 hunk
        Till.cs
          2:41 warning CS8509 the switch does not handle every Kind, such as Gift; add an arm, or `_ =>`
        Code.cs: 1 replacement written
        1 new error in 1 file, 0 mended, 0 remain, 1 hunk
        Till.cs
          2:59 error CS0152 the `switch` already has `case 2:`
        Code.cs: 1 replacement written
        0 new errors, 0 mended, 0 remain, 1 new warning, 1 hunk
        Till.cs
          2:34 warning CS8625 string does not allow null here
    "#]],
    );
}

#[test]
fn a_class_may_give_way_through_a_global_using() {
    let checkout = with_missing_package(&[
        ("Till.cs", "class Till { Clock Now() => null; }"),
        ("Clock.cs", "class Clock { }"),
    ]);
    check(
        &patch(&checkout, "Clock.cs", "class Clock { }", "global using Acme.Time;"),
        expect![[r#"
        Clock.cs: 1 replacement written
        0 new errors, 0 mended, 0 remain, 2 possible errors, 1 hunk
        not certain, since a missing package may declare the name; run dotnet restore
          Clock.cs
            1:14 error CS0246 no type or namespace named Acme is in scope
          Till.cs
            1:14 error CS0246 no type or namespace named Clock is in scope
        @@ -1 +1 @@
        -class Clock { }
        +global using Acme.Time;"#]],
    );
}

#[test]
fn breaking_a_file_or_a_project_is_an_error_and_mends_nothing() {
    let checkout = Checkout::of("class Cart {\n    int Total() => missing;\n}\n");
    let without_diff = |answer: String| answer.split("@@").next().unwrap_or_default().to_owned();
    let conflict = "<<<<<<< HEAD\n    int A;\n=======\n    int B;\n>>>>>>> other\n}";
    check(
        &without_diff(patch(&checkout, "Code.cs", "}", conflict)),
        expect![[r#"
        Code.cs: 1 replacement written
        3 new errors in 1 file, 0 mended, 1 remains, 1 hunk
        error CS8300 a merge conflict is not resolved here
          Code.cs
            3:1
            5:1
            7:1
    "#]],
    );

    let checkout = Checkout::of("class Cart { }");
    let using = r#"<ItemGroup><Using Include="Shop.Old" /></ItemGroup></Project>"#;
    check(
        &without_diff(patch(&checkout, "App.csproj", "</Project>", using)),
        expect![[r#"
            App.csproj: 1 replacement written
            1 new error in 1 file, 0 mended, 0 remain, 1 hunk
            obj/Debug/net8.0/App.GlobalUsings.g.cs
              2:14 error CS0246 no type or namespace named Shop is in scope; mend the Using item of the project App
        "#]],
    );
    check(
        &without_diff(patch(&checkout, "App.csproj", "</Project>", "</Projet>")),
        expect![[r#"
            App.csproj: 1 replacement written
            1 new error in 1 file, 0 mended, 1 remains, 1 hunk
            App.csproj is not valid: expected 'Project' tag, not 'Projet' at 1:157
            App.csproj
              error invalid_xml App.csproj is not valid: expected 'Project' tag, not 'Projet' at 1:157
        "#]],
    );
}
