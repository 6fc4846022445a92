//! Each broken input gets a message that names the cause, and the server lives on and recovers by
//! itself.

use serde_json::json;

use crate::harness::{Checkout, Client, assert_has, project, reference};

fn references(client: &mut Client) -> String {
    client.call("find_references", json!({"symbol": "Cart.Add(int)"}))
}

#[test]
fn no_solution() {
    let checkout = Checkout::empty();
    let mut client = checkout.serve(&[]);
    assert_has(
        &client.error("project_overview", json!({})),
        &["solution_not_found", checkout.root().to_str().unwrap()],
    );
    checkout.write_shop("");
    assert_has(&references(&mut client), &["4 references in 3 files, complete"]);
}

#[test]
fn a_wrong_path() {
    let checkout = Checkout::empty();
    let mut client = checkout.serve(&["-s", "later/Shop.slnx"]);
    assert_has(&references(&mut client), &["solution_not_found", "Shop.slnx"]);
    checkout.write_shop("later/");
    assert_has(
        &client.error("project_overview", json!({"solution": "Shoq.slnx"})),
        &["solution_not_found", "Shoq.slnx"],
    );
    assert_has(&references(&mut client), &["4 references in 3 files, complete"]);
}

#[test]
fn broken_xml() {
    let checkout = Checkout::shop();
    checkout.write("Api/Api.csproj", "<Project><ItemGroup></Project>");
    let mut client = checkout.serve(&[]);
    assert_has(
        &references(&mut client),
        &["2 references in 2 files, incomplete", "Api did not load", "Api.csproj"],
    );
    assert_has(&client.call("project_overview", json!({})), &["failed", "Api.csproj"]);
    assert_has(
        &client.error("find_references", json!({"symbol": "CartController"})),
        &["symbol_not_found", "Api did not load"],
    );
    checkout.write("Api/Api.csproj", project(&reference("Shop")));
    assert_has(&references(&mut client), &["4 references in 3 files, complete"]);
    checkout.write("Shop.slnx", "<Solution><Project");
    assert_has(&client.error("project_overview", json!({})), &["Shop.slnx"]);
}

#[test]
fn a_half_typed_file() {
    let checkout = Checkout::shop();
    checkout.write(
        "Api/Half.cs",
        "class Half {\n void One(Shop.Cart cart) { cart.Add(1); }\n void Two(Shop.Cart cart) { cart.Add(2, \n",
    );
    let answer = references(&mut checkout.serve(&[]));
    assert_has(
        &answer,
        &[
            "5 references",
            "1 unresolved, incomplete",
            "2:34 call  Half.One",
            "syntax error",
            "3:34  Half.Two",
        ],
    );
}

#[test]
fn a_truncated_dll() {
    let checkout = Checkout::shop();
    let hint = r#"<ItemGroup><Reference Include="Vendor"><HintPath>Vendor.dll</HintPath></Reference></ItemGroup>"#;
    checkout.write("Api/Api.csproj", project(&(reference("Shop") + hint)));
    let mut start_of_an_image =
        [b"MZ".as_slice(), &[0; 58], &128u32.to_le_bytes(), &[0; 64]].concat();
    start_of_an_image.extend(b"PE\0\0\x4c\x01");
    checkout.write("Api/Vendor.dll", start_of_an_image);
    let mut client = checkout.serve(&[]);
    assert_has(
        &client.call("project_overview", json!({})),
        &["assembly_unreadable", "Vendor.dll", "truncated"],
    );
    assert_has(&references(&mut client), &["4 references in 3 files, complete"]);
    checkout.write("Api/Use.cs", "class Use { void Run() => Vendor.Factory.Make().Add(1); }");
    assert_has(&references(&mut client), &["1 unresolved, incomplete", "Vendor.dll"]);
}

#[test]
fn an_oversized_file() {
    let checkout = Checkout::shop();
    std::fs::File::create(checkout.path("Api/Huge.cs")).unwrap().set_len((64 << 20) + 1).unwrap();
    let mut client = checkout.serve(&[]);
    assert_has(
        &references(&mut client),
        &["4 references in 3 files, incomplete", "Huge.cs is larger than the limit"],
    );
    assert_has(&client.call("project_overview", json!({})), &["source_too_large"]);
    checkout.write("Api/Huge.cs", "");
    assert_has(&references(&mut client), &[", complete"]);
}

#[test]
fn an_unknown_symbol_or_place() {
    let checkout = Checkout::shop();
    let mut client = checkout.serve(&[]);
    let mut error = |symbol: &str| client.error("find_references", json!({"symbol": symbol}));
    assert_has(&error("Cart.Cuont"), &["symbol_not_found", "`Cart.Cuont`", "\n  Cart.Count"]);
    assert_has(
        &error("Cart.Add(long)"),
        &["symbol_not_found", "\n  Cart.Add(int)", "\n  Cart.Add(string)"],
    );
    assert_has(&error("Shop/Cart.cs:99"), &["position_invalid", "17 lines"]);
    assert_has(&error("Shop/Cart.cs:14:Remove"), &["position_invalid", "`Remove`"]);
    assert_has(&error("Shop/Carts.cs:1"), &["file_not_found", "\n  Shop/Cart.cs"]);
    assert_has(&error("Cart.Add(("), &["invalid_symbol"]);
    assert_has(
        &client.error("find_references", json!({"symbol": "Cart", "project": "Shoq"})),
        &["project_not_found", "\n  Shop"],
    );
    assert_has(
        &client.error("find_symbols", json!({"pattern": "/(/"})),
        &["invalid_pattern", "unclosed group"],
    );
}

#[test]
fn a_very_long_expression() {
    let sum = vec!["Text"; 20_000].join(" + ");
    let checkout =
        Checkout::of(&format!("class Big {{ static string Text = \"\"; string All() => {sum}; }}"));
    assert_has(
        &checkout.call("find_references", json!({"symbol": "Big.Text", "format": "summary"})),
        &["20000 references"],
    );
}
