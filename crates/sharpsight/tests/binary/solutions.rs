//! Which solution answers: discovery, worktrees, switches and the root.

use expect_test::expect;
use serde_json::json;

use crate::harness::{Checkout, Client, project, solution};
use crate::snapshot::{check, check_shop_references, common_answer};

#[test]
fn the_largest_solution_loads_and_the_rest_are_named() {
    let checkout = Checkout::shop();
    checkout.write("Lean.slnx", solution(&["Shop"]));
    let mut client = checkout.serve(&[]);
    check(
        &client.call("project_overview", json!({})),
        expect![[r#"
            <checkout>/Shop.slnx  Debug, 3 C# files
            3 projects
            other solutions: Lean.slnx
            libraries, layer 1
              Api  net8.0  1 file  -> Shop
            libraries, layer 0
              Shop  net8.0  1 file
            tests
              Tests  net8.0  1 file  -> Shop"#]],
    );

    let add = json!({"symbol": "Cart.Add(int)"});
    let once =
        client.call("find_references", json!({"symbol": "Cart.Add(int)", "solution": "Lean.slnx"}));
    check(
        &once,
        expect![[r#"
            solution: <checkout>/Lean.slnx
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            1 reference in 1 file, incomplete
            another solution or configuration may use it: Api/CartController.cs:5, Tests/CartTests.cs:3
            Shop/Cart.cs
              16:37 call  Cart.Add(string)  public void Add(string code) => Add(code.Length);"#]],
    );
    check_shop_references(&client.call("find_references", add.clone()));

    check(
        &client.call("reload_workspace", json!({"solution": "Lean.slnx"})),
        expect![[r#"
            <checkout>/Lean.slnx  Debug, 1 C# file in 1 project
            0 load diagnostics
            frameworks: net8.0"#]],
    );
    client.error("reload_workspace", json!({"solution": "Absent.slnx"}));
    let switched = client.call("find_references", add);
    check(
        &switched,
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            1 reference in 1 file, incomplete
            another solution or configuration may use it: Api/CartController.cs:5, Tests/CartTests.cs:3
            Shop/Cart.cs
              16:37 call  Cart.Add(string)  public void Add(string code) => Add(code.Length);"#]],
    );
}

#[test]
fn the_flag_beats_the_environment_which_beats_discovery() {
    let (here, shop, other) =
        (Checkout::of("class Here {}"), Checkout::shop(), Checkout::of("class Other {}"));
    let overview = |arguments: &[&str]| {
        let mut command = here.command(arguments);
        command.env("ROSLYN_MCP_WORKSPACE", shop.root());
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };
    check(
        &overview(&["project-overview"]),
        expect![[r#"
            <checkout>/Shop.slnx  Debug, 3 C# files
            3 projects
            libraries, layer 1
              Api  net8.0  1 file  -> Shop
            libraries, layer 0
              Shop  net8.0  1 file
            tests
              Tests  net8.0  1 file  -> Shop
        "#]],
    );
    check(
        &overview(&["find-symbols", "Other", "-s", &other.path("Code.cs")]),
        expect![[r#"
            1 symbol, complete
            Code.cs
              1:7 class Other
        "#]],
    );
}

#[test]
fn an_absolute_path_picks_its_worktree() {
    let checkout = Checkout::shop();
    checkout.write(".git/HEAD", "ref: refs/heads/main\n");
    checkout.write_shop(".worktrees/x/");
    checkout.write(".worktrees/x/.git", "gitdir: ../../.git/worktrees/x\n");
    checkout.remove(".worktrees/x/Tests/CartTests.cs");
    let mut client = checkout.serve(&[]);
    let mut at = |file: &str| {
        client.call("find_references", json!({"symbol": format!("{}:14:Add", checkout.path(file))}))
    };
    check(
        &at(".worktrees/x/Shop/Cart.cs"),
        expect![[r#"
            solution: <checkout>/.worktrees/x/Shop.slnx
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            3 references in 2 files, complete
            Api/CartController.cs
              5:41 call  CartController.Post  public void Post(Cart cart) => cart.Add(7);
              6:47 call via IBasket.Add  CartController.Put  public void Put(IBasket basket) => basket.Add(8);
            Shop/Cart.cs
              16:37 call  Cart.Add(string)  public void Add(string code) => Add(code.Length);"#]],
    );
    check_shop_references(&at("Shop/Cart.cs"));
}

#[test]
fn relative_paths_start_at_the_solution_then_the_repository() {
    let checkout = Checkout::empty();
    checkout.write(".git/HEAD", "ref: refs/heads/main\n");
    checkout.write_shop("src/");
    let mut client = checkout.serve(&[]);
    let detail = common_answer(["Shop/Cart.cs", "src\\Shop\\Cart.cs", "./shop/cart.cs"], |file| {
        client.call("get_symbol_detail", json!({"symbol": format!("{file}:14")}))
    });
    check(
        &detail,
        expect![[r#"
            Shop.Cart.Add(int)  Shop/Cart.cs:14:17
            public void Add(int id)
            Adds one item.
            implements Shop.IBasket.Add(int)
            declared in Shop/Cart.cs lines 13-14"#]],
    );
}

#[test]
fn a_home_folder_is_never_scanned() {
    let checkout = Checkout::empty();
    checkout.write_shop("code/");
    let mut command = checkout.command(&[]);
    command.env("HOME", checkout.root()).env("USERPROFILE", checkout.root());
    let mut client = Client::start(command);
    client.initialize("2025-06-18", json!({}));
    check(
        &client.error("project_overview", json!({})),
        expect![[r#"
            solution_not_found: <checkout> is a home folder or a drive's root, which is never searched; name a solution
            Mend it and call again, or pass `solution`: a .sln, .slnx, .slnf, .csproj, folder or .cs file."#]],
    );
    check(
        &client.call("project_overview", json!({"solution": "code/Shop.slnx"})),
        expect![[r#"
            <checkout>/code/Shop.slnx  Debug, 3 C# files
            3 projects
            libraries, layer 1
              Api  net8.0  1 file  -> Shop
            libraries, layer 0
              Shop  net8.0  1 file
            tests
              Tests  net8.0  1 file  -> Shop"#]],
    );
}

#[test]
fn nothing_outside_the_root_is_read() {
    let checkout = Checkout::empty();
    checkout.write(
        "inside/App.csproj",
        project(r#"<ItemGroup><Compile Include="../outside/Secret.cs" /></ItemGroup>"#),
    );
    checkout.write("outside/Secret.cs", "class Secret {}");
    let mut client = checkout.serve(&["--root", "inside"]);
    check(
        &client.call("find_symbols", json!({"pattern": "Secret"})),
        expect![[r#"
            0 symbols, incomplete
            <checkout>/outside/Secret.cs is outside the root"#]],
    );
    check(
        &client.error("project_overview", json!({"solution": "../outside"})),
        expect![[r#"
            outside_root: <checkout>/outside is outside the root <checkout>/inside
            Use a path inside it, or start sharpsight with a --root that holds both."#]],
    );
    check(
        &client.error("find_references", json!({"symbol": checkout.path("outside/Secret.cs:1")})),
        expect![[r#"
            outside_root: <checkout>/outside/Secret.cs is outside the root <checkout>/inside
            Use a path inside it, or start sharpsight with a --root that holds both."#]],
    );

    #[cfg(unix)]
    {
        let (secret, link) = (checkout.path("outside/Secret.cs"), checkout.path("inside/Link.cs"));
        std::os::unix::fs::symlink(secret, link).unwrap();
        let mut client = checkout.serve(&["--root", "inside"]);
        check(
            &client.call("find_symbols", json!({"pattern": "Secret"})),
            expect![[r#"
                0 symbols, incomplete
                Link.cs is outside the root; the same holds for 1 more"#]],
        );
    }
}

#[test]
fn configuration_and_framework_can_be_switched() {
    let checkout = Checkout::of(
        "#if !DEBUG\nclass OnlyRelease {}\n#endif\n#if NET9_0\nclass OnlyNine {}\n#endif\n",
    );
    let frameworks =
        "<PropertyGroup><TargetFrameworks>net8.0;net9.0</TargetFrameworks></PropertyGroup>";
    checkout
        .write("App.csproj", format!(r#"<Project Sdk="Microsoft.NET.Sdk">{frameworks}</Project>"#));
    let mut client = checkout.serve(&[]);
    let only = |client: &mut Client| {
        let answer = client.call_json("find_symbols", json!({"pattern": "Only*"}));
        answer["symbols"]
            .as_array()
            .unwrap()
            .iter()
            .map(|symbol| symbol["id"].as_str().unwrap())
            .collect::<String>()
    };
    assert_eq!(only(&mut client), "T:OnlyNine");
    client
        .call("reload_workspace", json!({"configuration": "Release", "targetFramework": "net8.0"}));
    assert_eq!(only(&mut client), "T:OnlyRelease");
    client.call("reload_workspace", json!({}));
    assert_eq!(only(&mut client), "T:OnlyNine");
}
