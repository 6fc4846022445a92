//! With no `--root`, what is read and written stays with the solution.

use serde_json::{Value, json};

use crate::harness::{Checkout, Client, assert_has, project};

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

#[track_caller]
fn assert_outside(server: &mut Client, tool: &str, arguments: Value) {
    let error = server.error(tool, arguments);
    assert!(
        error.starts_with("outside_root") && error.contains("--root") && !error.contains("4711"),
        "{error}"
    );
}

#[test]
fn no_argument_leads_out_of_the_repository() {
    let checkout = neighbourhood();
    let (secret, folder) = (checkout.path("private/Secret.cs"), checkout.path("private"));
    let mut server = serve(&checkout);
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
        assert_outside(&mut server, tool, arguments);
    }
    assert_eq!(xtask::files::walk(folder.as_ref(), &[]).unwrap().len(), 1);
    assert_eq!(checkout.read("private/Secret.cs"), SECRET);
    assert_has(&server.call("get_source_text", json!({"file": "README.md"})), &["1:Read me."]);

    let mut wider = checkout.serve(&["--solution", "repo/src/App.csproj", "--root", "."]);
    assert_has(&wider.call("get_source_text", json!({"file": secret})), &["4711"]);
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
    assert_has(
        &server.call("get_source_text", json!({"file": "../../lib/settings.json"})),
        &["1:{}"],
    );
    assert_outside(&mut server, "get_source_text", json!({"file": "../../shared/Secret.cs"}));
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
    for (file, text) in [("branch/notes.txt", "On a branch."), ("private/Secret.cs", "4711")] {
        assert_has(&server.call("get_source_text", json!({"file": checkout.path(file)})), &[text]);
    }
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
    assert_has(
        &server.call("get_source_text", json!({"file": "Mine.cs", "solution": solution})),
        &["class Mine"],
    );
    assert_outside(
        &mut server,
        "get_source_text",
        json!({"file": checkout.path("keys/id"), "solution": solution}),
    );
    assert_outside(
        &mut server,
        "get_source_text",
        json!({"file": "id", "solution": checkout.path("keys")}),
    );
    let secret = checkout.path("private/Secret.cs");
    assert_outside(&mut server, "get_source_text", json!({"file": secret}));
    assert_outside(&mut server, "get_source_text", json!({"file": secret, "solution": secret}));
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out() {
    use std::os::unix::fs::symlink;
    for (link, target, file) in
        [("Link.cs", "private/Secret.cs", "Link.cs"), ("Linked", "private", "Linked/Secret.cs")]
    {
        let checkout = neighbourhood();
        symlink(checkout.path(target), checkout.path(&format!("repo/src/{link}"))).unwrap();
        symlink(checkout.path("private/new.json"), checkout.path("repo/src/graph.json")).unwrap();
        let mut server = serve(&checkout);
        assert_outside(&mut server, "get_source_text", json!({"file": file}));
        assert_outside(
            &mut server,
            "apply_patch",
            json!({"file": file, "oldString": "Pin", "newString": "Pun"}),
        );
        let search = server.call("search_source", json!({"pattern": "Pin"}));
        assert!(
            !search.contains("4711") && search.contains(&format!("{file} is behind a link")),
            "{search}"
        );
        let rename = json!({"symbol": "Mine.Go", "newName": "Leave", "applyEdits": true});
        assert_has(&server.error("rename_symbol", rename), &["rename_incomplete", "--root"]);
        server.error("project_scan", json!({"output": "graph.json"}));
        assert!(!checkout.root().join("private/new.json").exists());
    }
}

#[test]
fn a_report_replaces_only_one_of_its_own_kind_and_stays_out_of_git() {
    let checkout = neighbourhood();
    let mut server = serve(&checkout);
    for (tool, foreign) in [
        (
            "project_scan",
            r#"{"title": "flow", "nodes": [{"id": "a", "kind": "Class"}], "edges": []}"#,
        ),
        ("project_scan", r#"{"nodes": [{"id": "start", "kind": "trigger"}], "edges": []}"#),
        ("analyze_project", r#"{"accepts": "complexity-snapshot/1.0"}"#),
    ] {
        checkout.write("repo/src/out.json", foreign);
        assert_has(&server.error(tool, json!({"output": "out.json"})), &["holds something else"]);
        assert_eq!(checkout.read("repo/src/out.json"), foreign);
        checkout.remove("repo/src/out.json");
        for _ in 0..2 {
            assert_eq!(server.result(tool, json!({"output": "out.json"}))["isError"], false);
        }
        assert_has(&server.error(tool, json!({"output": "../.git/out.json"})), &["belongs to git"]);
    }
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
