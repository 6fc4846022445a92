//! With no `--root`, what is read and written stays with the solution.

use expect_test::{expect, expect_file};
use serde_json::{Value, json};

use crate::harness::{Checkout, Client, project};
use crate::snapshot::{case, cases, check, check_file};

const SECRET: &str = "class Secret { int Pin = 4711; }";

/// A repository `repo` with a solution in `repo/src`, beside a folder `private` that has C# of its
/// own.
fn neighbourhood() -> Checkout {
    let checkout = Checkout::empty();
    checkout.write("repo/.git/HEAD", "");
    checkout.write("repo/README.md", "Read me.");
    checkout.write("repo/src/App.csproj", project(""));
    checkout.write("repo/src/Mine.cs", "class Mine { void Go() { } }");
    checkout.write("private/Secret.cs", SECRET);
    checkout
}

fn serve(checkout: &Checkout) -> Client {
    checkout.serve(&["--solution", "repo/src/App.csproj"])
}

/// The refusal of a call, labelled with the call.
fn refusal(server: &mut Client, tool: &str, arguments: Value) -> String {
    let call = format!("{tool} {arguments}");
    case(call, &server.error(tool, arguments))
}

#[test]
fn no_argument_leads_out_of_the_repository() {
    let checkout = neighbourhood();
    let (secret, folder) = (checkout.path("private/Secret.cs"), checkout.path("private"));
    let mut server = serve(&checkout);
    let mut refusals = String::new();
    for (tool, arguments) in [
        ("get_source_text", json!({"file": "../../private/Secret.cs"})),
        ("get_source_text", json!({"file": secret})),
        ("get_source_text", json!({"symbol": format!("{secret}:1")})),
        ("get_source_text", json!({"file": "Secret.cs", "solution": folder})),
        ("inspect_file", json!({"file": secret})),
        ("search_source", json!({"pattern": "Pin", "solution": folder})),
        ("reload_workspace", json!({"solution": folder})),
        ("analyze_project", json!({"path": folder})),
        ("analyze_project", json!({"output": "../../private/report.json"})),
        ("project_scan", json!({"output": "../../private/graph.json"})),
        ("compare_snapshots", json!({"baselinePath": secret, "currentPath": secret})),
        ("apply_patch", json!({"file": secret, "oldString": "Pin", "newString": "Pun"})),
        (
            "apply_patch",
            json!({"file": "../../private/Secret.cs", "oldString": "int Pin = 0", "newString": ""}),
        ),
    ] {
        refusals += &refusal(&mut server, tool, arguments);
    }
    check_file(&refusals, expect_file!["snapshots/boundary/arguments_that_lead_out.txt"]);
    assert_eq!(xtask::files::walk(folder.as_ref(), &[]).unwrap().len(), 1);
    assert_eq!(checkout.read("private/Secret.cs"), SECRET);
    check(
        &server.call("get_source_text", json!({"file": "README.md"})),
        expect![[r#"
            1 line, complete
            ../README.md lines 1-1 of 1  checksum a746912479deb974
              1:Read me."#]],
    );

    let mut wider = checkout.serve(&["--solution", "repo/src/App.csproj", "--root", "."]);
    check(
        &wider.call("get_source_text", json!({"file": secret})),
        expect![[r#"
            1 line, complete
            <checkout>/private/Secret.cs lines 1-1 of 1  checksum 88029d1fd0e403b6
              1:class Secret { int Pin = 4711; }"#]],
    );
}

#[test]
fn what_a_project_names_is_inside_wherever_it_lies() {
    let checkout = neighbourhood();
    let items = r#"<Compile Include="../../shared/Version.cs" /><ProjectReference Include="../../lib/Lib.csproj" />"#;
    checkout.write("repo/src/App.csproj", project(&format!("<ItemGroup>{items}</ItemGroup>")));
    checkout.write("shared/Version.cs", "class Version { int Major = 1; }");
    checkout.write("shared/Secret.cs", SECRET);
    checkout.write("lib/Lib.csproj", project(""));
    checkout.write("lib/settings.json", "{}");
    let mut server = serve(&checkout);
    server.call(
        "apply_patch",
        json!({"file": checkout.path("shared/Version.cs"), "oldString": "1", "newString": "2"}),
    );
    assert_eq!(checkout.read("shared/Version.cs"), "class Version { int Major = 2; }");
    check(
        &server.call("get_source_text", json!({"file": "../../lib/settings.json"})),
        expect![[r#"
            1 line, complete
            ../../lib/settings.json lines 1-1 of 1  checksum 44136fa355b3678a
              1:{}"#]],
    );
    check(
        &server.error("get_source_text", json!({"file": "../../shared/Secret.cs"})),
        expect![[r#"
            outside_root: <checkout>/shared/Secret.cs is outside the solution and its repository
            Use a path inside it, or start sharpsight with a --root that holds both."#]],
    );
}

#[test]
fn other_worktrees_and_the_clients_roots_are_inside() {
    let checkout = neighbourhood();
    checkout.write("repo/.git/worktrees/branch/HEAD", "");
    checkout.write("branch/.git", "gitdir: ../repo/.git/worktrees/branch\n");
    checkout.write("branch/notes.txt", "On a branch.");
    let mut server = Client::start(checkout.command(&["--solution", "repo/src/App.csproj"]));
    server.roots = vec![format!(
        "file:///{}",
        checkout.path("private").replace('\\', "/").trim_start_matches('/')
    )];
    server.initialize("2025-06-18", json!({"roots": {}}));
    let texts = cases(["branch/notes.txt", "private/Secret.cs"], |file| {
        server.call("get_source_text", json!({"file": checkout.path(file)}))
    });
    check(
        &texts,
        expect![[r#"
            > branch/notes.txt
            1 line, complete
            <checkout>/branch/notes.txt lines 1-1 of 1  checksum 97dbd4ccec957fa6
              1:On a branch.
            > private/Secret.cs
            1 line, complete
            <checkout>/private/Secret.cs lines 1-1 of 1  checksum 88029d1fd0e403b6
              1:class Secret { int Pin = 4711; }
        "#]],
    );
}

#[test]
fn a_server_with_no_solution_of_its_own_keeps_to_the_one_that_a_call_names() {
    let checkout = neighbourhood();
    checkout.write("elsewhere/readme.txt", "");
    checkout.write("keys/id", "4711");
    let mut command = checkout.command(&[]);
    command.current_dir(checkout.path("elsewhere"));
    let mut server = Client::start(command);
    server.initialize("2025-06-18", json!({}));
    let solution = checkout.path("repo/src/App.csproj");
    check(
        &server.call("get_source_text", json!({"file": "Mine.cs", "solution": solution})),
        expect![[r#"
            solution: <checkout>/repo/src/App.csproj
            1 line, complete
            Mine.cs lines 1-1 of 1  checksum ed80dc9e772bb6d9
              1:class Mine { void Go() { } }"#]],
    );
    let secret = checkout.path("private/Secret.cs");
    let outside = [
        json!({"file": checkout.path("keys/id"), "solution": solution}),
        json!({"file": "id", "solution": checkout.path("keys")}),
        json!({"file": secret}),
        json!({"file": secret, "solution": secret}),
    ];
    check(
        &cases(outside, |arguments| server.error("get_source_text", arguments.clone())),
        expect![[r#"
            > {"file":"<checkout>/keys/id","solution":"<checkout>/repo/src/App.csproj"}
            outside_root: <checkout>/keys/id is outside the solution and its repository
            Use a path inside it, or start sharpsight with a --root that holds both.
            > {"file":"id","solution":"<checkout>/keys"}
            outside_root: <checkout>/keys is outside the solution and its repository
            Use a path inside it, or start sharpsight with a --root that holds both.
            > {"file":"<checkout>/private/Secret.cs"}
            outside_root: <checkout>/private/Secret.cs is outside the solution and its repository
            Use a path inside it, or start sharpsight with a --root that holds both.
            > {"file":"<checkout>/private/Secret.cs","solution":"<checkout>/private/Secret.cs"}
            outside_root: <checkout>/private/Secret.cs is outside the solution and its repository
            Use a path inside it, or start sharpsight with a --root that holds both.
        "#]],
    );
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out() {
    use std::os::unix::fs::symlink;

    let mut answers = String::new();
    for (link, target, file) in
        [("Link.cs", "private/Secret.cs", "Link.cs"), ("Linked", "private", "Linked/Secret.cs")]
    {
        let checkout = neighbourhood();
        symlink(checkout.path(target), checkout.path(&format!("repo/src/{link}"))).unwrap();
        symlink(checkout.path("private/new.json"), checkout.path("repo/src/graph.json")).unwrap();
        let mut server = serve(&checkout);
        answers += &refusal(&mut server, "get_source_text", json!({"file": file}));
        let patch = json!({"file": file, "oldString": "Pin", "newString": "Pun"});
        answers += &refusal(&mut server, "apply_patch", patch);
        let search = server.call("search_source", json!({"pattern": "Pin"}));
        answers += &case("search_source for Pin", &search);
        let rename = json!({"symbol": "Mine.Go", "newName": "Leave", "applyEdits": true});
        answers += &refusal(&mut server, "rename_symbol", rename);
        answers += &refusal(&mut server, "project_scan", json!({"output": "graph.json"}));
        assert!(!checkout.root().join("private/new.json").exists());
    }
    check_file(&answers, expect_file!["snapshots/boundary/links_that_lead_out.txt"]);
}

#[test]
fn a_report_replaces_only_one_of_its_own_kind_and_stays_out_of_git() {
    let checkout = neighbourhood();
    let mut server = serve(&checkout);
    let mut refusals = String::new();
    for (tool, foreign) in [
        (
            "project_scan",
            r#"{"title": "flow", "nodes": [{"id": "a", "kind": "Class"}], "edges": []}"#,
        ),
        ("project_scan", r#"{"nodes": [{"id": "start", "kind": "trigger"}], "edges": []}"#),
        ("analyze_project", r#"{"accepts": "complexity-snapshot/1.0"}"#),
    ] {
        checkout.write("repo/src/out.json", foreign);
        refusals += &case(
            format!("{tool} over {foreign}"),
            &server.error(tool, json!({"output": "out.json"})),
        );
        assert_eq!(checkout.read("repo/src/out.json"), foreign);
        checkout.remove("repo/src/out.json");
        for _ in 0..2 {
            assert_eq!(server.result(tool, json!({"output": "out.json"}))["isError"], false);
        }
        refusals += &refusal(&mut server, tool, json!({"output": "../.git/out.json"}));
    }
    check(
        &refusals,
        expect![[r#"
            > project_scan over {"title": "flow", "nodes": [{"id": "a", "kind": "Class"}], "edges": []}
            write_failed: cannot write out.json: it exists, and holds something else
            Give another `output`.
            > project_scan {"output":"../.git/out.json"}
            outside_root: cannot write ../.git/out.json: it belongs to git
            Give another `output`.
            > project_scan over {"nodes": [{"id": "start", "kind": "trigger"}], "edges": []}
            write_failed: cannot write out.json: it exists, and holds something else
            Give another `output`.
            > project_scan {"output":"../.git/out.json"}
            outside_root: cannot write ../.git/out.json: it belongs to git
            Give another `output`.
            > analyze_project over {"accepts": "complexity-snapshot/1.0"}
            write_failed: cannot write out.json: it exists, and holds something else
            Give another `output`.
            > analyze_project {"output":"../.git/out.json"}
            outside_root: cannot write ../.git/out.json: it belongs to git
            Give another `output`.
        "#]],
    );
    for format in ["console", "json", "sarif", "html"] {
        let analyze = |output| {
            checkout.run(&[
                "analyze",
                "repo/src/App.csproj",
                "--format",
                format,
                "--output",
                output,
            ])
        };
        let codes = ["report", "report", "repo/src/Mine.cs", "repo/.git/report"]
            .map(|output| analyze(output).code);
        assert_eq!(codes, [0, 0, 1, 1], "{format}");
    }
    assert_eq!(checkout.read("repo/src/Mine.cs"), "class Mine { void Go() { } }");
}

#[test]
fn a_folder_with_no_project_is_searched_without_its_neighbours() {
    let checkout = Checkout::empty();
    checkout.write("mine/A.cs", "class A { }");
    checkout.write("mine/own.json", r#"{"key": 1}"#);
    checkout.write("other/foreign.json", r#"{"key": 2}"#);
    let mut server = checkout.serve(&["--solution", "mine"]);
    let answer = server.call("search_source", json!({"pattern": "key"}));
    assert!(answer.contains("own.json") && !answer.contains("foreign"), "{answer}");
}
