//! What a solution declares: `find_symbols`, `get_symbol_detail` and `project_overview`.

use std::fs;
use std::path::PathBuf;

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, field_of_each, project};
use crate::snapshot::check;

#[test]
fn symbols_are_found_by_name_and_by_relation() {
    let checkout = Checkout::shop();
    checkout.write(
        "Api/More.cs",
        "using System.Threading.Tasks; [System.Obsolete] class GiftCart : Shop.Cart { [Fact] Task<int> Load() => null; } class Hub : Vendor.Base<int> {}",
    );
    let mut client = checkout.serve(&[]);
    let mut names = |arguments| {
        field_of_each(&client.call_json("find_symbols", arguments)["symbols"], "name").join(" ")
    };
    let expected = [
        ("cart", "Shop.Cart CartController GiftCart CartTests"),
        ("CaCo", "CartController"),
        ("*Cart", "GiftCart Shop.Cart"),
        ("/^p(os|u)t$/", "CartController.Post(Cart) CartController.Put(IBasket)"),
        ("Cart.A*", "Cart.Add(int) Cart.Add(string)"),
        ("Add(string)", "Cart.Add(string)"),
        ("implements:IBasket", "GiftCart Shop.Cart"),
        ("derives-from:Base", "Hub"),
        ("has-attribute:System.ObsoleteAttribute", "GiftCart"),
        ("has-attribute:Fact", "GiftCart.Load()"),
        ("returns:Task", "GiftCart.Load()"),
        ("returns:Task<long>", ""),
        ("parameter-type:Shop.IBasket", "CartController.Put(IBasket)"),
    ];
    for (pattern, found) in expected {
        assert_eq!(names(json!({"pattern": pattern})), found, "{pattern}");
    }
    assert_eq!(
        names(json!({"pattern": "*", "kind": "type", "project": "Shop"})),
        "Shop.IBasket Shop.Cart"
    );
    check(
        &names(json!({"pattern": "Stopwatch", "includeMetadata": true})),
        expect!["System.Diagnostics.Stopwatch"],
    );
    let documented = client.call(
        "find_symbols",
        json!({"pattern": "Cart", "includeDocumentation": true, "maxResults": 1}),
    );
    check(
        &documented,
        expect![[r#"
            4 symbols, complete
            by project: Api 2, Shop 1, Tests 1
            1 with exactly this name, listed first
            showing 1-1 of 4
            Shop/Cart.cs
              9:14 class Shop.Cart  What a customer is buying.
            next: {"pattern":"Cart","includeDocumentation":true,"maxResults":1,"offset":1,"expectedSnapshotVersion":"<hash>:0:Api/CartController.cs"}"#]],
    );
}

#[test]
fn detail_gives_signature_docs_declarations_and_members() {
    let checkout = Checkout::shop();
    check(
        &checkout.call("get_symbol_detail", json!({"symbol": "Cart"})),
        expect![[r#"
            Shop.Cart  Shop/Cart.cs:9:14
            public class Cart : IBasket
            3 members
            What a customer is buying.
            implements Shop.IBasket
            declared in Shop/Cart.cs lines 8-17
            Shop/Cart.cs
              11:16 public int Count { get; set; }
              14:17 public void Add(int id)
              16:17 public void Add(string code)"#]],
    );
    let inherited = Checkout::of(
        "interface IStore {\n/// <summary>Saves.</summary><param name=\"key\">Where.</param>\nvoid Save<T>(string key = \"//\") where T : new(); }
class Store : IStore {\n/// <inheritdoc/>\n[System.Obsolete]\npublic void Save<T>( // Why.\n string key = \"//\") where T : new() {} }",
    );
    let text = inherited.call("get_symbol_detail", json!({"symbol": "Store.Save"}));
    check(
        &text,
        expect![[r#"
            Store.Save<T>(string)  Code.cs:7:13
            public void Save<T>(string key = "//") where T : new()
            Saves.
            param key: Where.
            implements IStore.Save<T>(string)
            declared in Code.cs lines 5-8"#]],
    );
    let compiled =
        checkout.call("get_symbol_detail", json!({"symbol": "int.TryParse(string, out int)"}));
    check(
        &compiled,
        expect![[r#"
            System.Int32.TryParse(string?, out int)  in System.Runtime
            public static bool TryParse(string? s, out int result)"#]],
    );
}

#[test]
#[ignore = "needs a .NET SDK in DOTNET_ROOT"]
fn a_compiled_symbol_is_documented_by_the_xml_beside_its_assembly() {
    let first_in = |folder: PathBuf| fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    let packs = PathBuf::from(std::env::var_os("DOTNET_ROOT").unwrap())
        .join("packs/Microsoft.AspNetCore.App.Ref");
    let assembly =
        first_in(first_in(packs).join("ref")).join("Microsoft.Extensions.Primitives.dll");
    let checkout = Checkout::of("");
    checkout.write(
        "App.csproj",
        project(r#"<ItemGroup><Reference Include="V"><HintPath>V.dll</HintPath></Reference></ItemGroup>"#),
    );
    checkout.write("V.dll", fs::read(assembly).unwrap());
    let member = r#"<member name="T:Microsoft.Extensions.Primitives.StringSegment"><summary>A slice.</summary></member>"#;
    checkout.write("V.xml", format!("<doc><members>{member}</members></doc>"));
    let detail = checkout.call("get_symbol_detail", json!({"symbol": "StringSegment"}));
    // The other lines are the SDK's.
    assert!(detail.lines().any(|line| line == "A slice."), "{detail}");
}

#[test]
fn the_overview_lists_projects_and_on_request_files() {
    let checkout = Checkout::shop();
    let text = checkout.call("project_overview", json!({}));
    check(
        &text,
        expect![[r#"
            <checkout>/Shop.slnx  Debug, 3 C# files
            3 projects
            libraries, layer 1
              Api  net8.0  1 file  -> Shop
            libraries, layer 0
              Shop  net8.0  1 file
            tests
              Tests  net8.0  1 file  -> Shop"#]],
    );
    check(
        &checkout.call("project_overview", json!({"summaryOnly": true})),
        expect![[r#"
            <checkout>/Shop.slnx  Debug, 3 C# files
            3 projects
            libraries, layer 1
              Api  net8.0  1 file
            libraries, layer 0
              Shop  net8.0  1 file
            tests
              Tests  net8.0  1 file"#]],
    );
    let package =
        r#"<ItemGroup><PackageReference Include="Vendor.Json" Version="2.1.0" /></ItemGroup>"#;
    checkout.write("Directory.Build.props", format!("<Project>{package}</Project>"));
    let text =
        checkout.call("project_overview", json!({"includeTests": false, "includePackages": true}));
    check(
        &text,
        expect![[r#"
            <checkout>/Shop.slnx  Debug, 3 C# files
            2 projects (1 hidden by includeTests), 1 package
            1 package is missing: run dotnet restore to bind what uses them
            libraries, layer 1
              Api  net8.0  1 file  -> Shop
            libraries, layer 0
              Shop  net8.0  1 file
            packages
              Vendor.Json 2.1.0  missing  Shop, Api"#]],
    );
    let files = checkout
        .call_json("project_overview", json!({"fileFilter": "*Cart*", "includeTests": false}));
    assert_eq!(field_of_each(&files["files"], "file"), ["Shop/Cart.cs", "Api/CartController.cs"]);
}
