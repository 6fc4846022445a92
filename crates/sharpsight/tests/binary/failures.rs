//! Each broken input gets a message that names the cause, and the server lives on and recovers by
//! itself.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, Client, project, reference};
use crate::snapshot::{cases, check, check_shop_references};

fn references(client: &mut Client) -> String {
    client.call("find_references", json!({"symbol": "Cart.Add(int)"}))
}

#[test]
fn no_solution() {
    let checkout = Checkout::empty();
    let mut client = checkout.serve(&[]);
    check(
        &client.error("project_overview", json!({})),
        expect![[r#"
            solution_not_found: there is no solution, project or C# file in or below <checkout>
            Mend it and call again, or pass `solution`: a .sln, .slnx, .slnf, .csproj, folder or .cs file."#]],
    );
    checkout.write_shop("");
    check_shop_references(&references(&mut client));
}

#[test]
fn a_wrong_path() {
    let checkout = Checkout::empty();
    let mut client = checkout.serve(&["-s", "later/Shop.slnx"]);
    check(
        &references(&mut client),
        expect![[r#"
            solution_not_found: <checkout>/later/Shop.slnx does not exist
            Mend it and call again, or pass `solution`: a .sln, .slnx, .slnf, .csproj, folder or .cs file."#]],
    );
    checkout.write_shop("later/");
    check(
        &client.error("project_overview", json!({"solution": "Shoq.slnx"})),
        expect![[r#"
            solution_not_found: <checkout>/later/Shoq.slnx does not exist
            Mend it and call again, or pass `solution`: a .sln, .slnx, .slnf, .csproj, folder or .cs file."#]],
    );
    check_shop_references(&references(&mut client));
}

#[test]
fn broken_xml() {
    let checkout = Checkout::shop();
    checkout.write("Api/Api.csproj", "<Project><ItemGroup></Project>");
    let mut client = checkout.serve(&[]);
    check(
        &references(&mut client),
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            2 references in 2 files, incomplete
            Api did not load: Api/Api.csproj is not valid: expected 'ItemGroup' tag, not 'Project' at 1:21
            Shop/Cart.cs
              16:37 call  Cart.Add(string)  public void Add(string code) => Add(code.Length);
            Tests/CartTests.cs
              3:43 call  CartTests.Adds  public void Adds() => new Shop.Cart().Add(1);"#]],
    );
    check(
        &client.call("project_overview", json!({})),
        expect![[r#"
            <checkout>/Shop.slnx  Debug, 2 C# files
            3 projects, 1 load diagnostic
            libraries, layer 0
              Shop  net8.0  1 file
            tests
              Tests  net8.0  1 file  -> Shop
            not loaded
              Api/Api.csproj  failed
            load diagnostics
              failure invalid_xml in Api: Api/Api.csproj is not valid: expected 'ItemGroup' tag, not 'Project' at 1:21"#]],
    );
    check(
        &client.error("find_references", json!({"symbol": "CartController"})),
        expect![[r#"
            symbol_not_found: no symbol matches `CartController`; Api did not load: Api/Api.csproj is not valid: expected 'ItemGroup' tag, not 'Project' at 1:21
            Search with find_symbols, or see what loaded with project_overview."#]],
    );
    checkout.write("Api/Api.csproj", project(&reference("Shop")));
    check_shop_references(&references(&mut client));
    checkout.write("Shop.slnx", "<Solution><Project");
    check(
        &client.error("project_overview", json!({})),
        expect![[r#"
            invalid_solution: <checkout>/Shop.slnx is not valid: the root node was opened but never closed
            Mend it and call again, or pass `solution`: a .sln, .slnx, .slnf, .csproj, folder or .cs file."#]],
    );
}

#[test]
fn a_half_typed_file() {
    let checkout = Checkout::shop();
    checkout.write(
        "Api/Half.cs",
        "class Half {\n void One(Shop.Cart cart) { cart.Add(1); }\n void Two(Shop.Cart cart) { cart.Add(2, \n",
    );
    let answer = references(&mut checkout.serve(&[]));
    check(
        &answer,
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            5 references in 4 files, 1 unresolved, incomplete
            Api/CartController.cs
              5:41 call  CartController.Post  public void Post(Cart cart) => cart.Add(7);
              6:47 call via IBasket.Add  CartController.Put  public void Put(IBasket basket) => basket.Add(8);
            Api/Half.cs
              2:34 call  Half.One  void One(Shop.Cart cart) { cart.Add(1); }
            Shop/Cart.cs
              16:37 call  Cart.Add(string)  public void Add(string code) => Add(code.Length);
            Tests/CartTests.cs
              3:43 call  CartTests.Adds  public void Adds() => new Shop.Cart().Add(1);
            unresolved, syntax error: finish the code
              Api/Half.cs
                3:34  Half.Two  void Two(Shop.Cart cart) { cart.Add(2,"#]],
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
    check(
        &client.call("project_overview", json!({})),
        expect![[r#"
            <checkout>/Shop.slnx  Debug, 3 C# files
            3 projects, 1 load diagnostic
            libraries, layer 1
              Api  net8.0  1 file  -> Shop
            libraries, layer 0
              Shop  net8.0  1 file
            tests
              Tests  net8.0  1 file  -> Shop
            load diagnostics
              warning assembly_unreadable in Api: Api/Vendor.dll: truncated assembly: the file ends before the end of its PE header"#]],
    );
    check_shop_references(&references(&mut client));
    checkout.write("Api/Use.cs", "class Use { void Run() => Vendor.Factory.Make().Add(1); }");
    check(
        &references(&mut client),
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            4 references in 3 files, 1 unresolved, incomplete
            Api/CartController.cs
              5:41 call  CartController.Post  public void Post(Cart cart) => cart.Add(7);
              6:47 call via IBasket.Add  CartController.Put  public void Put(IBasket basket) => basket.Add(8);
            Shop/Cart.cs
              16:37 call  Cart.Add(string)  public void Add(string code) => Add(code.Length);
            Tests/CartTests.cs
              3:43 call  CartTests.Adds  public void Adds() => new Shop.Cart().Add(1);
            unresolved, missing package or reference: run dotnet restore; absent: Vendor.dll
              Api/Use.cs
                1:49  Use.Run  class Use { void Run() => Vendor.Factory.Make().Add(1); }"#]],
    );
}

#[test]
fn an_oversized_file() {
    let checkout = Checkout::shop();
    std::fs::File::create(checkout.path("Api/Huge.cs")).unwrap().set_len((64 << 20) + 1).unwrap();
    let mut client = checkout.serve(&[]);
    check(
        &references(&mut client),
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            4 references in 3 files, incomplete
            Api/Huge.cs is larger than the limit of 67108864 bytes
            Api/CartController.cs
              5:41 call  CartController.Post  public void Post(Cart cart) => cart.Add(7);
              6:47 call via IBasket.Add  CartController.Put  public void Put(IBasket basket) => basket.Add(8);
            Shop/Cart.cs
              16:37 call  Cart.Add(string)  public void Add(string code) => Add(code.Length);
            Tests/CartTests.cs
              3:43 call  CartTests.Adds  public void Adds() => new Shop.Cart().Add(1);"#]],
    );
    check(
        &client.call("project_overview", json!({})),
        expect![[r#"
            <checkout>/Shop.slnx  Debug, 3 C# files
            3 projects, 1 load diagnostic
            libraries, layer 1
              Api  net8.0  1 file  -> Shop
            libraries, layer 0
              Shop  net8.0  1 file
            tests
              Tests  net8.0  1 file  -> Shop
            load diagnostics
              warning source_too_large in Api: Api/Huge.cs is larger than the limit of 67108864 bytes"#]],
    );
    checkout.write("Api/Huge.cs", "");
    check_shop_references(&references(&mut client));
}

#[test]
fn an_unknown_symbol_or_place() {
    let checkout = Checkout::shop();
    let mut client = checkout.serve(&[]);
    let symbols = [
        "Cart.Cuont",
        "Cart.Add(long)",
        "Shop/Cart.cs:99",
        "Shop/Cart.cs:14:Remove",
        "Shop/Carts.cs:1",
        "Cart.Add((",
    ];
    check(
        &cases(symbols, |symbol| client.error("find_references", json!({"symbol": symbol}))),
        expect![[r#"
            > Cart.Cuont
            symbol_not_found: no symbol matches `Cart.Cuont`
            The nearest are:
              Cart.Count
            > Cart.Add(long)
            symbol_not_found: no symbol matches `Cart.Add(long)`
            The nearest are:
              Cart.Add(int)
              Cart.Add(string)
            > Shop/Cart.cs:99
            position_invalid: Shop/Cart.cs has 17 lines, and no line 99
            Give file:line, file:line:column or file:line:name; lines and columns start at 1.
            > Shop/Cart.cs:14:Remove
            position_invalid: line 14 has no `Remove`: public void Add(int id) => Count++;
            Give file:line, file:line:column or file:line:name; lines and columns start at 1.
            > Shop/Carts.cs:1
            file_not_found: Shop/Carts.cs is not a C# file of the solution's projects
            The nearest are:
              Shop/Cart.cs
              Tests/CartTests.cs
            > Cart.Add((
            invalid_symbol: `Cart.Add((` is not a name, an id or a place
            Write Cart.Add, Cart.Add(int), M:Shop.Cart.Add(System.Int32) or src/Cart.cs:42.
        "#]],
    );
    check(
        &client.error("find_references", json!({"symbol": "Cart", "project": "Shoq"})),
        expect![[r#"
            project_not_found: the solution has no project `Shoq`
            The nearest are:
              Shop"#]],
    );
    check(
        &client.error("find_symbols", json!({"pattern": "/(/"})),
        expect![[r#"
            invalid_pattern: `(` is not a valid regex: unclosed group
            Give a name, a glob such as *Service, or a regex between slashes."#]],
    );
}

#[test]
fn a_very_long_expression() {
    let sum = vec!["Text"; 20_000].join(" + ");
    let checkout =
        Checkout::of(&format!("class Big {{ static string Text = \"\"; string All() => {sum}; }}"));
    check(
        &checkout.call("find_references", json!({"symbol": "Big.Text", "format": "summary"})),
        expect![[r#"
            Big.Text  Code.cs:1:27
            20000 references in 1 file, complete
            by project: App 20000"#]],
    );
}
