//! Which solution answers: discovery, worktrees, switches and the root.

use serde_json::json;

use crate::harness::{Checkout, Client, assert_has, project, solution};

#[test]
fn the_largest_solution_loads_and_the_rest_are_named() {
    let checkout = Checkout::shop();
    checkout.write("Lean.slnx", solution(&["Shop"]));
    let mut client = checkout.serve(&[]);
    assert_has(
        &client.call("project_overview", json!({})),
        &["Shop.slnx", "3 projects", "other solutions: Lean.slnx"],
    );

    let add = json!({"symbol": "Cart.Add(int)"});
    let once =
        client.call("find_references", json!({"symbol": "Cart.Add(int)", "solution": "Lean.slnx"}));
    assert!(
        once.starts_with("solution: ")
            && once.contains("Lean.slnx\n")
            && once.contains("1 reference in"),
        "{once}"
    );
    assert!(client.call("find_references", add.clone()).starts_with("Shop.Cart.Add(int)"));

    assert_has(
        &client.call("reload_workspace", json!({"solution": "Lean.slnx"})),
        &["Lean.slnx", "1 project"],
    );
    client.error("reload_workspace", json!({"solution": "Absent.slnx"}));
    let switched = client.call("find_references", add);
    assert!(
        switched.starts_with("Shop.Cart.Add(int)") && switched.contains("1 reference in"),
        "{switched}"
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
    assert_has(&overview(&["project-overview"]), &["Shop.slnx"]);
    assert_has(
        &overview(&["find-symbols", "Other", "-s", &other.path("Code.cs")]),
        &["class Other"],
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
    assert_has(
        &at(".worktrees/x/Shop/Cart.cs"),
        &["solution: ", ".worktrees/x/Shop.slnx\n", "3 references"],
    );
    assert!(at("Shop/Cart.cs").starts_with("Shop.Cart.Add(int)  Shop/Cart.cs:14:17\n4 references"));
}

#[test]
fn relative_paths_start_at_the_solution_then_the_repository() {
    let checkout = Checkout::empty();
    checkout.write(".git/HEAD", "ref: refs/heads/main\n");
    checkout.write_shop("src/");
    let mut client = checkout.serve(&[]);
    for file in ["Shop/Cart.cs", "src\\Shop\\Cart.cs", "./shop/cart.cs"] {
        assert_has(
            &client.call("get_symbol_detail", json!({"symbol": format!("{file}:14")})),
            &["Shop.Cart.Add(int)  Shop/Cart.cs:14:17"],
        );
    }
}

#[test]
fn a_home_folder_is_never_scanned() {
    let checkout = Checkout::empty();
    checkout.write_shop("code/");
    let mut command = checkout.command(&[]);
    command.env("HOME", checkout.root()).env("USERPROFILE", checkout.root());
    let mut client = Client::start(command);
    client.initialize("2025-06-18", json!({}));
    assert_has(&client.error("project_overview", json!({})), &["home folder"]);
    assert_has(
        &client.call("project_overview", json!({"solution": "code/Shop.slnx"})),
        &["3 projects"],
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
    #[cfg(unix)]
    std::os::unix::fs::symlink(checkout.path("outside/Secret.cs"), checkout.path("inside/Link.cs"))
        .unwrap();
    let mut client = checkout.serve(&["--root", "inside"]);
    assert_has(
        &client.call("find_symbols", json!({"pattern": "Secret"})),
        &["0 symbols", "incomplete", "outside the root"],
    );
    assert_has(
        &client.error("project_overview", json!({"solution": "../outside"})),
        &["outside_root"],
    );
    assert_has(
        &client.error("find_references", json!({"symbol": checkout.path("outside/Secret.cs:1")})),
        &["outside_root"],
    );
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
