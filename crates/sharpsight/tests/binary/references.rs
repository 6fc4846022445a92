//! `find_references`, `find_implementations` and `find_callers`.

use expect_test::{expect, expect_file};
use serde_json::json;

use crate::harness::{Checkout, Client, field_of_each, project, reference, solution};
use crate::snapshot::{cases, check, check_file, check_shop_references, common_answer};

fn references(client: &mut Client, symbol: &str) -> String {
    client.call("find_references", json!({"symbol": symbol}))
}

#[test]
fn references_are_grouped_by_file_with_totals_first() {
    let checkout = Checkout::shop();
    check_shop_references(&checkout.call("find_references", json!({"symbol": "Cart.Add(int)"})));
    let answer = checkout.call_json("find_references", json!({"symbol": "Cart.Add(int)"}));
    check_file(&format!("{answer:#}"), expect_file!["snapshots/shop/references_of_add.json"]);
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
    check(
        &references(&mut client, "MarkAttribute"),
        expect![[r#"
            MarkAttribute  Code.cs:2:7
            8 references in 1 file, complete
            1 inside the type itself, 7 outside
            Code.cs
              1:14 using  using Mark = MarkAttribute;
              2:81 type  MarkAttribute  class MarkAttribute : System.Attribute { public int Level; public void Run() {} MarkAttribute self; }
              3:17 base  Derived  class Derived : MarkAttribute {}
              4:16 doc  User  /// <see cref="MarkAttribute.Run"/>
              5:2 attribute  User  [Mark] class User { void Use(
              6:5 type  User.Use  MarkAttribute mark) {
              7:16 new  User.Use  mark = new MarkAttribute();
              8:12 new implicit  User.Use  mark = new();"#]],
    );
    check(
        &cases(["Level", "Run", "Code.cs:10:level"], |symbol| references(&mut client, symbol)),
        expect![[r#"
            > Level
            MarkAttribute.Level  Code.cs:2:53
            2 references in 1 file, complete
            Code.cs
              9:10 write  User.Use  mark.Level += 1;
              10:22 read  User.Use  var level = mark.Level;
            > Run
            MarkAttribute.Run()  Code.cs:2:72
            4 references in 1 file, complete
            Code.cs
              4:30 doc  User  /// <see cref="MarkAttribute.Run"/>
              11:10 call  User.Use  mark.Run();
              12:30 method-group  User.Use  System.Action run = mark.Run;
              13:21 nameof  User.Use  _ = nameof(mark.Run) + level;
            > Code.cs:10:level
            level  Code.cs:10:9
            1 reference in 1 file, complete
            Code.cs
              13:28 read  User.Use  _ = nameof(mark.Run) + level;
        "#]],
    );
    let declaration_and_use = ["Code.cs:6:mark", "Code.cs:8:mark"];
    check(
        &common_answer(declaration_and_use, |place| references(&mut client, place)),
        expect![[r#"
            mark  Code.cs:6:19
            7 references in 1 file, complete
            Code.cs
              7:5 write  User.Use  mark = new MarkAttribute();
              8:5 write  User.Use  mark = new();
              9:5 read  User.Use  mark.Level += 1;
              10:17 read  User.Use  var level = mark.Level;
              11:5 read  User.Use  mark.Run();
              12:25 read  User.Use  System.Action run = mark.Run;
              13:16 nameof  User.Use  _ = nameof(mark.Run) + level;"#]],
    );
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
    check(
        &references(&mut client, "Square.Area"),
        expect![[r#"
            Square.Area()  Code.cs:3:44
            5 references in 1 file, complete
            Code.cs
              4:58 call  Tile.Area  class Tile : Square { public override int Area() => base.Area(); }
              10:34 call via IShape.Area  User.A  int A(IShape shape) => shape.Area();
              11:33 call via Shape.Area  User.B  int B(Shape shape) => shape.Area();
              12:36 call  User.C  int C(Square square) => square.Area();
              13:30 call via Tile.Area  User.D  int D(Tile tile) => tile.Area();"#]],
    );
    check(
        &references(&mut client, "Plot.Area"),
        expect![[r#"
            Plot.Area()  Code.cs:7:25
            1 reference in 1 file, complete
            Code.cs
              10:34 call via IShape.Area  User.A  int A(IShape shape) => shape.Area();"#]],
    );
    check(
        &references(&mut client, "IShape.Area"),
        expect![[r#"
            IShape.Area()  Code.cs:1:24
            8 references in 1 file, complete
            Code.cs
              4:58 call via Square.Area  Tile.Area  class Tile : Square { public override int Area() => base.Area(); }
              5:59 call via Shape.Area  Circle.Area  class Circle : Shape { public override int Area() => base.Area(); }
              10:34 call  User.A  int A(IShape shape) => shape.Area();
              11:33 call via Shape.Area  User.B  int B(Shape shape) => shape.Area();
              12:36 call via Square.Area  User.C  int C(Square square) => square.Area();
              13:30 call via Tile.Area  User.D  int D(Tile tile) => tile.Area();
              14:36 call via Circle.Area  User.E  int E(Circle circle) => circle.Area();
              15:30 call via Shape.Area  User.F  int F(Blob blob) => blob.Area();"#]],
    );
    check(
        &client.call("find_references", json!({"symbol": "Square.Area", "directOnly": true})),
        expect![[r#"
            Square.Area()  Code.cs:3:44
            2 references in 1 file, complete
            Code.cs
              4:58 call  Tile.Area  class Tile : Square { public override int Area() => base.Area(); }
              12:36 call  User.C  int C(Square square) => square.Area();"#]],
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
    check(
        &references(&mut checkout.serve(&[]), "Lease.Dispose"),
        expect![[r#"
            Lease.Dispose()  Code.cs:1:55
            2 references in 1 file, complete
            Code.cs
              5:5 call implicit via IDisposable.Dispose  User.Run  using (any) {}
              6:5 call implicit  User.Run  using var lease = new Lease();"#]],
    );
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
    check(
        &client.call("find_implementations", json!({"symbol": "Shape"})),
        expect![[r#"
            Shape  Code.cs:2:16
            4 implementations, complete
            implements IShape
            Code.cs
              3:7 class Square
              4:7 class Tile (indirect)
              5:7 class Circle
              6:7 class Blob"#]],
    );
    checkout.write(
        "Old.cs",
        "#if OLD\nclass Old : Shape\n{\n    public override int Area() => 3;\n}\n#endif\n",
    );
    let with_inactive_code = cases(["Shape", "Shape.Area"], |symbol| {
        client.call("find_implementations", json!({"symbol": symbol}))
    });
    check(
        &with_inactive_code,
        expect![[r#"
            > Shape
            Shape  Code.cs:2:16
            4 implementations, 1 unresolved, incomplete
            implements IShape
            Code.cs
              3:7 class Square
              4:7 class Tile (indirect)
              5:7 class Circle
              6:7 class Blob
            unresolved, inactive #if: read the site, or pick a configuration with reload_workspace
              Old.cs
                2:13  class Old : Shape
            > Shape.Area
            Shape.Area()  Code.cs:2:52
            3 implementations, 1 unresolved, incomplete
            implements IShape.Area()
            Code.cs
              3:44 Square.Area()
              4:43 Tile.Area() (indirect)
              5:44 Circle.Area()
            unresolved, inactive #if: read the site, or pick a configuration with reload_workspace
              Old.cs
                4:25  public override int Area() => 3;
        "#]],
    );
}

#[test]
fn callers_are_listed_once_at_their_least_depth() {
    let arguments = json!({"symbol": "Cart.Add(int)", "depth": 3, "includeTests": false});
    check(
        &Checkout::shop().call("find_callers", arguments),
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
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
                7:41 call  CartController.Scan(Cart)  public void Scan(Cart cart) => cart.Add("code");"#]],
    );
    let recursive =
        Checkout::of("class A { void Ping() { Pong(); Pong(); } void Pong() => Ping(); }");
    check(
        &recursive.call("find_callers", json!({"symbol": "Pong", "depth": 9})),
        expect![[r#"
            A.Pong()  Code.cs:1:48
            2 callers in 1 file, complete
            Code.cs
              1:25 call  A.Ping()  class A { void Ping() { Pong(); Pong(); } void Pong() => Ping(); }  (also 1:33)
            depth 2, callers of A.Ping()
              Code.cs
                1:58 call  A.Pong()  class A { void Ping() { Pong(); Pong(); } void Pong() => Ping(); }"#]],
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
    check(
        &client.call("find_references", json!({"symbol": "Cart.Add(int)"})),
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            4 references in 3 files, 5 unresolved, incomplete
            Api/CartController.cs
              5:41 call  CartController.Post  public void Post(Cart cart) => cart.Add(7);
              6:47 call via IBasket.Add  CartController.Put  public void Put(IBasket basket) => basket.Add(8);
            Shop/Cart.cs
              16:37 call  Cart.Add(string)  public void Add(string code) => Add(code.Length);
            Tests/CartTests.cs
              3:43 call  CartTests.Adds  public void Adds() => new Shop.Cart().Add(1);
            unresolved, no matching overload: make the arguments fit a signature
              Api/Doubt.cs
                2:10  Doubt.Run  cart.Add(1, 2);
            unresolved, dynamic: bound only at run time, so read the site
              Api/Doubt.cs
                3:9  Doubt.Run  any.Add(1);
            unresolved, inactive #if: read the site, or pick a configuration with reload_workspace
              Api/Doubt.cs
                8:10  Doubt.Run  cart.Add(3);
            unresolved, missing package or reference: run dotnet restore; absent: Vendor.Mocks
              Api/Doubt.cs
                4:31  Doubt.Run  mock.Setup(value => value.Add(1));
              Api/Page.razor
                1:10  Page.BuildRenderTree  <p>@cart.Add(4)</p>"#]],
    );
    let mut ask = |name: &str, value: &str| {
        client.call("find_references", json!({"symbol": "Cart.Add(int)", name: value}))
    };
    check(
        &ask("format", "summary"),
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            4 references in 3 files, 5 unresolved, incomplete
            by project: Api 2, Shop 1, Tests 1
            1 unresolved, no matching overload: make the arguments fit a signature
            1 unresolved, dynamic: bound only at run time, so read the site
            1 unresolved, inactive #if: read the site, or pick a configuration with reload_workspace
            2 unresolved, missing package or reference: run dotnet restore"#]],
    );
    check(
        &ask("projectFilter", "Tests"),
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            1 reference in 1 file (3 hidden by projectFilter), 0 unresolved (5 hidden by projectFilter), complete
            Tests/CartTests.cs
              3:43 call  CartTests.Adds  public void Adds() => new Shop.Cart().Add(1);"#]],
    );
    check(
        &client.call("find_references", json!({"symbol": "Cart.Count"})),
        expect![[r#"
            Shop.Cart.Count  Shop/Cart.cs:11:16
            1 reference in 1 file, complete
            Shop/Cart.cs
              14:32 write  Cart.Add(int)  public void Add(int id) => Count++;"#]],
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

    check(
        &common_answer(["Log", "Lib/Use.cs:6:Log"], |symbol| references(&mut client, symbol)),
        expect![[r#"
            Shared.Log()  Shared.cs:1:42
            4 references in 2 files, complete
            Lib/Use.cs
              2:8 call  Use.Run  Shared.Log();
              4:8 call  Use.Run  Shared.Log();
              6:8 call  Use.Run  Shared.Log();
            Tool/Main.cs
              1:8 call  Program  Shared.Log();"#]],
    );
    check(
        &client.call("find_symbols", json!({"pattern": "Log"})),
        expect![[r#"
            1 symbol, complete
            Shared.cs
              1:42 method Shared.Log()"#]],
    );
    check(
        &client.call("get_symbol_detail", json!({"symbol": "modern"})),
        expect![[r#"
            Use.modern  Lib/Use.cs:10:5
            int modern
            declared in Lib/Use.cs lines 10-10
            only for net8.0"#]],
    );
}

#[test]
fn a_reflection_scan_is_noted_for_a_type_that_nothing_names() {
    let checkout = Checkout::of(
        "class Plugin {}\nclass Host { object Load() => typeof(Host).Assembly.GetTypes(); }\nclass User { Host host; }",
    );
    check(
        &checkout.call("find_references", json!({"symbol": "Plugin"})),
        expect![[r#"
            Plugin  Code.cs:1:7
            0 references, complete
            a reflection scan may load it: Code.cs:2:53"#]],
    );
    // A type that the code names gets no such note.
    check(
        &checkout.call("find_references", json!({"symbol": "Host"})),
        expect![[r#"
            Host  Code.cs:2:7
            2 references in 1 file, complete
            1 inside the type itself, 1 outside
            Code.cs
              2:38 type  Host  class Host { object Load() => typeof(Host).Assembly.GetTypes(); }
              3:14 type  User  class User { Host host; }"#]],
    );
}

#[test]
fn a_file_with_thousands_of_members_gives_the_same_uses_as_a_small_one() {
    let uses = "int Plain() => Ping();\nint Escaped() => \\u0050ing();\nint Verbatim() => @Ping();\n\
        int Longer() => Pings();\n/// <see cref=\"Ping\"/>\nint Pings() => 0;\nint Ping() => 1;\n";
    let answer = |others: usize| {
        let others: String = (0..others).map(|it| format!("int Other{it}() => 0;\n")).collect();
        let checkout = Checkout::empty();
        checkout.write("A.csproj", project(""));
        checkout.write("A.cs", format!("class A {{\n{uses}{others}}}"));
        checkout.serve(&[]).call("find_references", json!({"symbol": "A.Ping"}))
    };
    assert!(answer(0).contains("\n4 references"), "{}", answer(0));
    assert_eq!(answer(1500), answer(0));
}
