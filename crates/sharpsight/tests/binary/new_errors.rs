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
    check(&patch(&checkout, "Cart.cs", "=> one;", "{ int spare; return four + five; }"), expect![]);
    let rename = json!({"symbol": "Till.C", "newName": "D", "applyEdits": true});
    check(&checkout.call("rename_symbol", rename), expect![]);
}

#[test]
fn a_setting_that_makes_errors_of_warnings_brings_them() {
    let checkout = Checkout::of("class Cart { void Add() { int spare; } }");
    checkout.write(".editorconfig", "[*.cs]\ndotnet_diagnostic.CS0168.severity = none\n");
    check(&patch(&checkout, ".editorconfig", "none", "error"), expect![]);
}

#[test]
fn an_edit_to_a_body_can_leave_a_field_of_another_file_unassigned() {
    let checkout = Checkout::of("class Cart { public int Total; }");
    checkout.write("Till.cs", "class Till { void Fill(Cart cart) { cart.Total = 1; } }");
    check(&patch(&checkout, "Till.cs", "cart.Total = 1;", ""), expect![]);
}

#[test]
fn a_name_that_was_bound_to_source_is_an_error_whatever_is_missing() {
    let till = "using Acme.Testing;\npublic class Till : Fixture {\n\
                public Voucher Issue() => new Voucher();\n\
                public int Sum(Voucher voucher) =>\nvoucher.Amount() +\nvoucher.Tax();\n}";
    let voucher = "public class Voucher { public int Amount() => 1; public int Tax() => 0; }";
    let checkout = with_missing_package(&[("Till.cs", till), ("Voucher.cs", voucher)]);
    check(&patch(&checkout, "Voucher.cs", "public int Tax() => 0;", ""), expect![]);
    check(&patch(&checkout, "Voucher.cs", "class Voucher", "class Coupon"), expect![]);
}

#[test]
fn a_class_may_give_way_to_that_of_a_missing_package() {
    let code = "class Clock { }\nclass Till {\n    Clock Now() => null;\n}";
    let checkout = with_missing_package(&[("Till.cs", code)]);
    check(&patch(&checkout, "Till.cs", "class Clock { }", "using Acme.Testing;"), expect![]);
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
    check(&checkout.call("get_diagnostics", json!({})), expect![]);
}
