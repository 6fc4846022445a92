//! What each tool answers.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::harness::{Checkout, Client, assert_has, project, reference, solution};

/// Each reference as `LINE kind marks`.
fn references(client: &mut Client, symbol: &str) -> Vec<String> {
    let text = client.call("find_references", json!({"symbol": symbol}));
    assert!(text.contains(" reference"), "{text}");
    let results = text
        .split("\nunresolved, ")
        .next()
        .unwrap()
        .lines()
        .filter_map(|line| line.strip_prefix("  "));
    let without_column = |line: &str| {
        format!("{} {}", line.split_once(':').unwrap().0, line.split_once(' ').unwrap().1)
    };
    results.map(|line| without_column(line.split("  ").next().unwrap())).collect()
}

fn field_of_each(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

#[test]
fn references_are_grouped_by_file_with_totals_first() {
    let checkout = Checkout::shop();
    assert_eq!(
        checkout.call("find_references", json!({"symbol": "Cart.Add(int)"})),
        "Shop.Cart.Add(int)  Shop/Cart.cs:14:17
4 references in 3 files, complete
Api/CartController.cs
  5:41 call  CartController.Post  public void Post(Cart cart) => cart.Add(7);
  6:47 call via IBasket.Add  CartController.Put  public void Put(IBasket basket) => basket.Add(8);
Shop/Cart.cs
  16:37 call  Cart.Add(string)  public void Add(string code) => Add(code.Length);
Tests/CartTests.cs
  3:43 call  CartTests.Adds  public void Adds() => new Shop.Cart().Add(1);"
    );
    let answer = checkout.call_json("find_references", json!({"symbol": "Cart.Add(int)"}));
    assert_eq!(answer["symbol"]["id"], "M:Shop.Cart.Add(System.Int32)");
    assert_eq!(
        [&answer["total"], &answer["complete"], &answer["unresolved"]],
        [&json!(4), &json!(true), &json!([])]
    );
    assert_eq!(
        (&answer["references"][1]["via"], &answer["references"][3]["test"]),
        (&json!("M:Shop.IBasket.Add(System.Int32)"), &json!(true))
    );
}

#[test]
fn every_form_of_selector_finds_the_symbol() {
    let checkout = Checkout::shop();
    let mut client = checkout.serve(&[]);
    let spellings = [
        "M:Shop.Cart.Add(System.Int32)",
        "Shop.Cart.Add(int)",
        "Cart.Add(Int32 id)",
        "global::Shop.Cart.Add(System.Int32)",
    ];
    let places = [
        "Shop/Cart.cs:14",
        "Shop/Cart.cs:13",
        "Shop/Cart.cs:14:18",
        "Shop/Cart.cs:14:Add",
        "Cart.cs:16:37",
        "Api/CartController.cs:5:Add",
    ];
    for symbol in spellings.into_iter().chain(places) {
        let answer = client.call_json("get_symbol_detail", json!({"symbol": symbol}));
        assert_eq!(answer["symbol"]["id"], "M:Shop.Cart.Add(System.Int32)", "{symbol}: {answer}");
    }
}

const NAMESAKES: &str = "namespace A { class Box { public Box() {} public Box(int size) {} public void Put(B.Item item) {} public void Put(C.Item item) {} }
class Box<T> { public T this[int index] => default; public static Box<T> operator +(Box<T> a, Box<T> b) => a; public static implicit operator int(Box<T> box) => 0; }
class Crate : Box, System.IDisposable { static Crate() {} void System.IDisposable.Dispose() {} class Lid {} } }
namespace B { class Item {} record Pair(int Left); }
namespace C { class Item {} }";

#[test]
fn the_closest_match_wins_and_a_tie_gives_the_candidates() {
    let checkout = Checkout::of(NAMESAKES);
    let mut client = checkout.serve(&[]);
    let expected = [
        ("Box", "T:A.Box"),
        ("Box<>", "T:A.Box`1"),
        ("Box(int)", "M:A.Box.#ctor(System.Int32)"),
        ("A.Box()", "M:A.Box.#ctor"),
        ("Box.this[int]", "P:A.Box`1.Item(System.Int32)"),
        ("Box.operator +", "M:A.Box`1.op_Addition(A.Box{`0},A.Box{`0})"),
        ("Crate.Put(B.Item)", "M:A.Box.Put(B.Item)"),
        ("Crate.Dispose", "M:A.Crate.System#IDisposable#Dispose"),
        ("Left", "P:B.Pair.Left"),
        ("B", "N:B"),
        ("string.IsNullOrEmpty", "M:System.String.IsNullOrEmpty(System.String)"),
        ("Dictionary<,>.KeyCollection", "T:System.Collections.Generic.Dictionary`2.KeyCollection"),
    ];
    for (symbol, id) in expected {
        let answer = client.call_json("get_symbol_detail", json!({"symbol": symbol}));
        assert_eq!(answer["symbol"]["id"], id, "{symbol}: {answer}");
    }
    let mut candidates = |symbol: &str| {
        client.call_json("find_references", json!({"symbol": symbol}))["candidates"].take()
    };
    assert_eq!(candidates("Item"), json!(["B.Item", "C.Item"]));
    assert_eq!(candidates("Put"), json!(["Box.Put(B.Item)", "Box.Put(C.Item)"]));
}

#[test]
fn whatever_is_printed_is_accepted_back() {
    let checkout = Checkout::of(&NAMESAKES.replace("Put(C.Item", "Take(C.Item"));
    let mut client = checkout.serve(&[]);
    let mut all = |arguments| {
        client.call_json("find_symbols", arguments)["symbols"].as_array().unwrap().clone()
    };
    let symbols =
        [all(json!({"pattern": "*"})), all(json!({"pattern": "*", "kind": "constructor"}))]
            .concat();
    assert!(symbols.len() > 15);
    for symbol in symbols {
        for written in [
            symbol["id"].clone(),
            symbol["name"].clone(),
            json!(format!("Code.cs:{}:{}", symbol["line"], symbol["column"])),
        ] {
            let answer = client.call_json("get_symbol_detail", json!({"symbol": written}));
            assert_eq!(answer["symbol"]["id"], symbol["id"], "{written}: {answer}");
        }
    }
}

#[test]
fn project_says_whose_symbol_is_meant() {
    let checkout = Checkout::shop();
    checkout.write("Api/Startup.cs", "class Startup {}");
    checkout.write("Tests/Startup.cs", "class Startup {}");
    let ambiguous = checkout.call_json("get_symbol_detail", json!({"symbol": "Startup"}));
    assert_eq!(ambiguous["candidates"], json!(["Api/Startup.cs:1:7", "Tests/Startup.cs:1:7"]));
    for project in ["tests", "Tests/Tests.csproj", "Tests(net8.0)"] {
        assert_has(
            &checkout.call("get_symbol_detail", json!({"symbol": "Startup", "project": project})),
            &["Tests/Startup.cs:1:7"],
        );
    }
}

#[test]
fn each_use_has_its_kind() {
    let checkout = Checkout::of(
        "using Mark = MarkAttribute;
class MarkAttribute : System.Attribute { public int Level; public void Run() {} MarkAttribute self; }
class Derived : MarkAttribute {}
/// <see cref=\"MarkAttribute.Run\"/>
[Mark] class User { void Use(
    MarkAttribute mark) {
    mark = new MarkAttribute();
    mark = new();
    mark.Level += 1;
    var level = mark.Level;
    mark.Run();
    System.Action run = mark.Run;
    _ = nameof(mark.Run) + level;
} }",
    );
    let mut client = checkout.serve(&[]);
    let expected = [
        "1 using",
        "2 type",
        "3 base",
        "4 doc",
        "5 attribute",
        "6 type",
        "7 new",
        "8 new implicit",
    ];
    assert_eq!(references(&mut client, "MarkAttribute"), expected);
    assert_has(
        &client.call("find_references", json!({"symbol": "MarkAttribute"})),
        &["1 inside the type itself, 7 outside"],
    );
    assert_eq!(references(&mut client, "Level"), ["9 write", "10 read"]);
    assert_eq!(
        references(&mut client, "Run"),
        ["4 doc", "11 call", "12 method-group", "13 nameof"]
    );
    assert_eq!(references(&mut client, "Code.cs:10:level"), ["13 read"]);
    assert_eq!(references(&mut client, "Code.cs:6:mark").len(), 7);
    assert_eq!(references(&mut client, "Code.cs:8:mark").len(), 7);
}

const SHAPES: &str = "interface IShape { int Area(); }
abstract class Shape : IShape { public virtual int Area() => 0; }
class Square : Shape { public override int Area() => 1; }
class Tile : Square { public override int Area() => base.Area(); }
class Circle : Shape { public override int Area() => base.Area(); }
class Blob : Shape {}
class Plot { public int Area() => 2; }
class Field : Plot, IShape {}
class User {
    int A(IShape shape) => shape.Area();
    int B(Shape shape) => shape.Area();
    int C(Square square) => square.Area();
    int D(Tile tile) => tile.Area();
    int E(Circle circle) => circle.Area();
    int F(Blob blob) => blob.Area();
}";

#[test]
fn references_of_an_override_leave_out_calls_that_cannot_reach_it() {
    let checkout = Checkout::of(SHAPES);
    let mut client = checkout.serve(&[]);
    let expected = [
        "4 call",
        "10 call via IShape.Area",
        "11 call via Shape.Area",
        "12 call",
        "13 call via Tile.Area",
    ];
    assert_eq!(references(&mut client, "Square.Area"), expected);
    assert_eq!(references(&mut client, "Plot.Area"), ["10 call via IShape.Area"]);
    assert_eq!(references(&mut client, "IShape.Area").len(), 8);
    assert_eq!(
        client.call_json("find_references", json!({"symbol": "Square.Area", "directOnly": true}))["total"],
        2
    );
}

#[test]
fn disposal_counts_only_where_it_can_reach_the_type() {
    let checkout = Checkout::of(
        "using System; class Lease : IDisposable { public void Dispose() {} }
class User { void Run(System.Collections.Generic.IEnumerable<int> all, IDisposable any, System.IO.Stream stream) {
    foreach (var one in all) {}
    using (stream) {}
    using (any) {}
    using var lease = new Lease();
} }",
    );
    let expected = ["5 call implicit via IDisposable.Dispose", "6 call implicit"];
    assert_eq!(references(&mut checkout.serve(&[]), "Lease.Dispose"), expected);
}

#[test]
fn implementations_include_indirect_and_inherited_ones() {
    let checkout = Checkout::of(SHAPES);
    let mut client = checkout.serve(&[]);
    let mut names = |symbol: &str, transitive: bool| {
        field_of_each(
            &client.call_json(
                "find_implementations",
                json!({"symbol": symbol, "transitive": transitive}),
            )["implementations"],
            "name",
        )
    };
    assert_eq!(
        names("IShape.Area", true),
        ["Shape.Area()", "Square.Area()", "Tile.Area()", "Circle.Area()", "Plot.Area()"]
    );
    assert_eq!(names("IShape.Area", false), ["Shape.Area()", "Plot.Area()"]);
    assert_eq!(names("IShape", false), ["Shape", "Field"]);
    assert_eq!(
        client.call("find_implementations", json!({"symbol": "Shape"})),
        "Shape  Code.cs:2:16\n4 implementations, complete\nimplements IShape\nCode.cs\n  3:7 class Square\n  4:7 class Tile (indirect)\n  5:7 class Circle\n  6:7 class Blob"
    );
    checkout.write(
        "Old.cs",
        "#if OLD\nclass Old : Shape\n{\n    public override int Area() => 3;\n}\n#endif\n",
    );
    for symbol in ["Shape", "Shape.Area"] {
        assert_has(
            &client.call("find_implementations", json!({"symbol": symbol})),
            &["1 unresolved, incomplete", "inactive #if"],
        );
    }
}

#[test]
fn callers_are_listed_once_at_their_least_depth() {
    assert_eq!(
        Checkout::shop().call("find_callers", json!({"symbol": "Cart.Add(int)", "depth": 3, "includeTests": false})),
        "Shop.Cart.Add(int)  Shop/Cart.cs:14:17
5 callers in 2 files (1 hidden by includeTests), complete
Api/CartController.cs
  5:41 call  CartController.Post(Cart)  public void Post(Cart cart) => cart.Add(7);
  6:47 call via IBasket.Add  CartController.Put(IBasket)  public void Put(IBasket basket) => basket.Add(8);
Shop/Cart.cs
  16:37 call  Cart.Add(string)  public void Add(string code) => Add(code.Length);
depth 2, callers of CartController.Post(Cart)
  Api/CartController.cs
    8:37 call  CartController.Retry(Cart)  public void Retry(Cart cart) => Post(cart);
depth 2, callers of Cart.Add(string)
  Api/CartController.cs
    7:41 call  CartController.Scan(Cart)  public void Scan(Cart cart) => cart.Add(\"code\");"
    );
    let recursive =
        Checkout::of("class A { void Ping() { Pong(); Pong(); } void Pong() => Ping(); }");
    assert_has(
        &recursive.call("find_callers", json!({"symbol": "Pong", "depth": 9})),
        &["2 callers", "(also 1:33)"],
    );
}

#[test]
fn unresolved_sites_are_listed_by_cause_and_only_where_they_bear() {
    let checkout = Checkout::shop();
    let package =
        r#"<ItemGroup><PackageReference Include="Vendor.Mocks" Version="1.0.0" /></ItemGroup>"#;
    checkout.write(
        "Api/Api.csproj",
        project(&(reference("Shop") + package)).replace("NET.Sdk", "NET.Sdk.Razor"),
    );
    checkout.write("Api/Page.razor", "<p>@cart.Add(4)</p>");
    checkout.write(
        "Api/Doubt.cs",
        "class Doubt { void Run(Shop.Cart cart, dynamic any, Mock<Shop.Cart> mock, System.Collections.Generic.List<int> list) {
    cart.Add(1, 2);
    any.Add(1);
    mock.Setup(value => value.Add(1));
    list.Add(1, 2);
#if LEGACY
    // Add was here.
    cart.Add(3);
#endif
} }",
    );
    let mut client = checkout.serve(&[]);
    let answer = client.call_json("find_references", json!({"symbol": "Cart.Add(int)"}));
    assert_eq!(
        field_of_each(&answer["unresolved"], "cause"),
        ["no-matching-overload", "dynamic", "inactive-if", "missing-package", "missing-package"]
    );
    assert_has(
        &client.call("find_references", json!({"symbol": "Cart.Add(int)"})),
        &[
            "4 references in 3 files, 5 unresolved, incomplete\n",
            "run dotnet restore; absent: Vendor.Mocks\n  Api/Doubt.cs\n    4:31  Doubt.Run  mock.Setup(value => value.Add(1));",
        ],
    );
    let mut ask = |name: &str, value: &str| {
        client.call("find_references", json!({"symbol": "Cart.Add(int)", name: value}))
    };
    assert_has(&ask("format", "summary"), &["\n1 unresolved, dynamic: "]);
    assert_has(
        &ask("projectFilter", "Tests"),
        &["0 unresolved (5 hidden by projectFilter), complete"],
    );
    assert_has(
        &client.call("find_references", json!({"symbol": "Cart.Count"})),
        &["1 reference in 1 file, complete"],
    );
}

#[test]
fn every_framework_and_link_is_searched_and_each_site_listed_once() {
    let checkout = Checkout::empty();
    let linked = r#"<ItemGroup><Compile Include="../Shared.cs" /></ItemGroup>"#;
    checkout.write("All.slnx", solution(&["Lib", "Tool"]));
    checkout.write("Shared.cs", "static class Shared { public static void Log() {} }");
    checkout.write(
        "Lib/Lib.csproj",
        project(linked).replace(
            "<TargetFramework>net8.0</TargetFramework>",
            "<TargetFrameworks>net8.0;netstandard2.0</TargetFrameworks>",
        ),
    );
    checkout.write("Lib/Use.cs", "class Use { void Run() {\nShared.Log();\n#if NET\nShared.Log();\n#else\nShared.Log();\n#endif\n}\n#if NET\nint modern;\n#endif\n}");
    checkout.write("Tool/Tool.csproj", project(linked));
    checkout.write("Tool/Main.cs", "Shared.Log();");
    let mut client = checkout.serve(&[]);
    assert_eq!(references(&mut client, "Log"), ["2 call", "4 call", "6 call", "1 call"]);
    assert_has(
        &client.call("find_references", json!({"symbol": "Lib/Use.cs:6:Log"})),
        &["4 references in 2 files, complete"],
    );
    assert_has(&client.call("find_symbols", json!({"pattern": "Log"})), &["1 symbol,"]);
    assert_has(
        &client.call("get_symbol_detail", json!({"symbol": "modern"})),
        &["only for net8.0"],
    );
}

#[test]
fn a_reflection_scan_is_noted_for_a_type_that_nothing_names() {
    let checkout = Checkout::of(
        "class Plugin {}\nclass Host { object Load() => typeof(Host).Assembly.GetTypes(); }\nclass User { Host host; }",
    );
    assert_has(
        &checkout.call("find_references", json!({"symbol": "Plugin"})),
        &["0 references", "reflection scan may load it: Code.cs:2:53"],
    );
    assert!(!checkout.call("find_references", json!({"symbol": "Host"})).contains("reflection"));
}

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
    assert!(
        names(json!({"pattern": "Stopwatch", "includeMetadata": true}))
            .starts_with("System.Diagnostics.Stopwatch")
    );
    let documented = client.call(
        "find_symbols",
        json!({"pattern": "Cart", "includeDocumentation": true, "maxResults": 1}),
    );
    assert_has(&documented, &["9:14 class Shop.Cart  What a customer is buying."]);
}

#[test]
fn detail_gives_signature_docs_declarations_and_members() {
    let checkout = Checkout::shop();
    assert_eq!(
        checkout.call("get_symbol_detail", json!({"symbol": "Cart"})),
        "Shop.Cart  Shop/Cart.cs:9:14
public class Cart : IBasket
3 members
What a customer is buying.
implements Shop.IBasket
declared in Shop/Cart.cs lines 8-17
Shop/Cart.cs
  11:16 public int Count { get; set; }
  14:17 public void Add(int id)
  16:17 public void Add(string code)"
    );
    let inherited = Checkout::of(
        "interface IStore {\n/// <summary>Saves.</summary><param name=\"key\">Where.</param>\nvoid Save<T>(string key = \"//\") where T : new(); }
class Store : IStore {\n/// <inheritdoc/>\n[System.Obsolete]\npublic void Save<T>( // Why.\n string key = \"//\") where T : new() {} }",
    );
    let text = inherited.call("get_symbol_detail", json!({"symbol": "Store.Save"}));
    assert_has(
        &text,
        &[
            "\npublic void Save<T>(string key = \"//\") where T : new()\nSaves.\nparam key: Where.\n",
            "lines 5-8",
        ],
    );
    let compiled =
        checkout.call("get_symbol_detail", json!({"symbol": "int.TryParse(string, out int)"}));
    assert_has(
        &compiled,
        &["in System.Runtime\npublic static bool TryParse(string? s, out int result)"],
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
    assert_has(
        &checkout.call("get_symbol_detail", json!({"symbol": "StringSegment"})),
        &["\nA slice.\n"],
    );
}

#[test]
fn the_overview_lists_projects_and_on_request_files() {
    let checkout = Checkout::shop();
    let text = checkout.call("project_overview", json!({}));
    assert_has(
        &text,
        &[
            "Shop.slnx  Debug, 3 C# files\n3 projects\n",
            "Api  Api/Api.csproj  net8.0  1 file\n  references: Shop\n",
            "1 file, tests",
        ],
    );
    assert!(
        !checkout.call("project_overview", json!({"summaryOnly": true})).contains("references")
    );
    let package =
        r#"<ItemGroup><PackageReference Include="Vendor.Json" Version="2.1.0" /></ItemGroup>"#;
    checkout.write("Directory.Build.props", format!("<Project>{package}</Project>"));
    let text = checkout.call("project_overview", json!({"includeTests": false}));
    assert_has(
        &text,
        &["1 package is missing", "packages\n  Vendor.Json 2.1.0  missing  Shop, Api"],
    );
    let files = checkout
        .call_json("project_overview", json!({"fileFilter": "*Cart*", "includeTests": false}));
    assert_eq!(field_of_each(&files["files"], "file"), ["Shop/Cart.cs", "Api/CartController.cs"]);
}
