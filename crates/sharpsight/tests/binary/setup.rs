//! `setup`, `doctor` and `completions`.

use expect_test::expect;
use serde_json::{Value, json};

use crate::harness::{Checkout, Finished, project};
use crate::snapshot::{case, check};

const PROGRAM: &str = env!("CARGO_BIN_EXE_sharpsight");

/// Runs `setup` in a folder of the checkout, whose root stands for each of the user's own folders.
fn setup_in(checkout: &Checkout, folder: &str, line: &str) -> Finished {
    let mut command = checkout.command(&line.split(' ').collect::<Vec<_>>());
    std::fs::create_dir_all(checkout.path(folder)).unwrap();
    command.current_dir(checkout.path(folder));
    command
        .envs(["HOME", "USERPROFILE", "APPDATA", "CODEX_HOME"].map(|name| (name, checkout.root())));
    Finished::of(&mut command)
}

/// The command line in the text of any client's file, with `<binary>` and `<checkout>` for those
/// paths.
fn command_line(checkout: &Checkout, text: &str) -> String {
    let words: Vec<String> = if let Ok(file) = serde_json::from_str::<Value>(text) {
        let entry = &file.as_object().unwrap().values().next().unwrap()["sharpsight"];
        let fields = [&entry["command"], &entry["args"]].into_iter();
        let words =
            fields.flat_map(|field| field.as_array().cloned().unwrap_or(vec![field.clone()]));
        words.filter_map(|word| word.as_str().map(str::to_owned)).collect()
    } else {
        let entry = &text.parse::<toml_edit::DocumentMut>().unwrap()["mcp_servers"]["sharpsight"];
        let words =
            entry["command"].as_value().into_iter().chain(entry["args"].as_array().unwrap());
        words.map(|word| word.as_str().unwrap().to_owned()).collect()
    };
    // On macOS the temporary folder is reached through a link.
    let root = if cfg!(unix) {
        checkout.root().canonicalize().unwrap()
    } else {
        checkout.root().to_owned()
    };
    words
        .join(" ")
        .replace(PROGRAM, "<binary>")
        .replace(root.to_str().unwrap(), "<checkout>")
        .replace('\\', "/")
}

/// Claude Code's command line after `setup --write` with `flags` over `entry`, or else why that was
/// refused.
fn over(entry: &str, flags: &str) -> Result<String, String> {
    let (checkout, words) = (Checkout::empty(), shlex::split(entry).unwrap());
    let old = json!({"mcpServers": {"sharpsight": {"command": words[0], "args": words[1..]}}})
        .to_string();
    checkout.write(".mcp.json", &old);
    let finished = setup_in(&checkout, "", format!("setup claude-code --write {flags}").trim());
    let new = checkout.read(".mcp.json");
    if finished.code == 0 {
        return Ok(command_line(&checkout, &new));
    }
    assert_eq!(new, old);
    Err(finished.stderr)
}

#[test]
fn each_client_gets_its_own_shape() {
    let checkout = Checkout::empty();
    let printed =
        |client| serde_json::from_str::<Value>(&checkout.run(&["setup", client]).stdout).unwrap();
    assert_eq!(
        printed("claude-code"),
        json!({"mcpServers": {"sharpsight": {"type": "stdio", "command": "sharpsight", "args": []}}})
    );
    assert_eq!(
        printed("opencode")["mcp"],
        json!({"sharpsight": {"type": "local", "command": ["sharpsight"]}})
    );
    assert_eq!(
        printed("vscode")["servers"]["sharpsight"]["args"],
        json!(["--solution", "${workspaceFolder}"])
    );
    for client in ["cursor", "windsurf", "claude-desktop"] {
        assert_eq!(
            printed(client)["mcpServers"]["sharpsight"]["args"][0],
            "--solution",
            "{client}"
        );
    }
    check(
        &checkout.run(&["setup", "guide"]).stdout,
        expect![[r#"
            ## C# code: use the sharpsight tools

            They answer as the compiler would, and always from the files as they are now. Name a symbol as `Cart.Add(int)` or
            `src/Cart.cs:42`.

            - Finding code: `find_symbols`, then `inspect_file` for a file's outline. Read one member with `get_source_text`, or
              with its helpers through `get_member_context`, not the whole file.
            - Before a change: `find_references`, `find_callers` and `find_implementations`, not grep. `complete` means that
              nothing can be missing; otherwise read the unresolved sites.
            - Which overload, which type, can it be null: `get_symbol_detail` at a place.
            - A request's way through the system: `find_entrypoints`, `find_registrations`, `graph_path_find`.
            - A package's API: `inspect_package`. Do not guess it.
            - Renaming: `rename_symbol`, never search and replace. For a parameter, `change_signature`. Also `move_symbol`,
              `delete_symbol`, `extract_method`, `inline_symbol`, and `fix_code` for usings. Other edits: one `apply_patch` with `edits`.
            - Errors and warnings: `get_diagnostics`, not a build. For analyzers give `mode` `compiler`, which runs the repository's targets.
            - After editing: `review_changes` once, then `run_dotnet_test` with `since` set to `HEAD`.
        "#]],
    );
    // The script is clap's, so only our words in it are checked.
    let script = checkout.run(&["completions", "bash"]).stdout;
    for word in ["find-references", "--max-complexity"] {
        assert!(script.split([' ', '"']).any(|found| found == word), "no {word} in {script}");
    }
}

#[test]
fn writing_keeps_the_rest_of_the_file_and_leaves_a_broken_one_alone() {
    let checkout = Checkout::empty();
    let write = |client| {
        checkout
            .command(&["setup", client, "--write"])
            .env("CODEX_HOME", checkout.root())
            .output()
            .unwrap()
            .status
            .code()
    };
    checkout.write(
        ".vscode/mcp.json",
        "\u{feff}{\r\n  // Mine.\r\n  \"servers\": {\r\n    \"other\": { \"command\": \"x\" },\r\n  }\r\n}\r\n",
    );
    assert_eq!(write("vscode"), Some(0));
    let once = checkout.read(".vscode/mcp.json");
    check(
        &once.replace('\u{feff}', "<BOM>").replace('\r', "<CR>"),
        expect![[r#"
            <BOM>{<CR>
              // Mine.<CR>
              "servers": {<CR>
                "other": { "command": "x" },<CR>
                "sharpsight": {<CR>
                  "type": "stdio",<CR>
                  "command": "sharpsight",<CR>
                  "args": ["--solution", "${workspaceFolder}"],<CR>
                },<CR>
              }<CR>
            }<CR>
        "#]],
    );
    assert_eq!((write("vscode"), checkout.read(".vscode/mcp.json")), (Some(0), once));

    checkout.write(
        "config.toml",
        "# Mine.\nmodel = \"x\"\n[mcp_servers.sharpsight]\nargs = [\"--read-only\"]\n",
    );
    assert_eq!(write("codex"), Some(0));
    check(
        &checkout.read("config.toml"),
        expect![[r##"
            # Mine.
            model = "x"
            [mcp_servers.sharpsight]
            args = ["--read-only"]
            command = "<binary>"
        "##]],
    );
    for broken in ["{ \"mcpServers\": ", "{ \"mcpServers\": 3 }", "[]"] {
        checkout.write(".mcp.json", broken);
        assert_eq!((write("claude-code"), checkout.read(".mcp.json").as_str()), (Some(1), broken));
    }
}

#[test]
fn flags_reach_every_client_with_paths_that_keep_their_meaning() {
    let checkout = Checkout::empty();
    let in_project = "sharpsight --read-only --root . --solution src/App.sln --log-file ../log";
    let in_editor = "sharpsight --read-only --root ${workspaceFolder} --solution ${workspaceFolder}/src/App.sln \
        --log-file ${workspaceFolder}/../log";
    let user_wide = "<binary> --read-only --root <checkout>/app --solution <checkout>/app/src/App.sln --log-file <checkout>/log";
    let clients = [
        ("claude-code", Some("app/.mcp.json"), in_project),
        ("opencode", Some("app/opencode.json"), in_project),
        ("vscode", Some("app/.vscode/mcp.json"), in_editor),
        ("cursor", Some("app/.cursor/mcp.json"), in_editor),
        ("codex", Some("config.toml"), user_wide),
        ("windsurf", Some(".codeium/windsurf/mcp_config.json"), user_wide),
        ("claude-desktop", None, user_wide),
    ];
    let mut reports = String::new();
    for (client, file, expected) in clients {
        let line = format!("--read-only setup {client} --root=. -s src/App.sln --log-file ../log");
        assert_eq!(command_line(&checkout, &setup_in(&checkout, "app", &line).stdout), expected);
        if let Some(file) = file {
            let written = setup_in(&checkout, "app", &format!("{line} --write"));
            reports += &case(client, &written.stdout);
            assert_eq!(command_line(&checkout, &checkout.read(file)), expected);
        }
    }
    check(
        &reports,
        expect![[r#"
            > claude-code
            Wrote .mcp.json, .claude/skills/sharpsight/.claude-plugin/plugin.json, .claude/settings.local.json. Restart the client to load it. It starts:
              sharpsight --read-only --root . --solution src/App.sln --log-file ../log
            > opencode
            Wrote opencode.json. Restart the client to load it. It starts:
              sharpsight --read-only --root . --solution src/App.sln --log-file ../log
            > vscode
            Wrote .vscode/mcp.json. Restart the client to load it. It starts:
              sharpsight --read-only --root '${workspaceFolder}' --solution '${workspaceFolder}/src/App.sln' --log-file '${workspaceFolder}/../log'
            > cursor
            Wrote .cursor/mcp.json, .cursor/hooks.json. Restart the client to load it. It starts:
              sharpsight --read-only --root '${workspaceFolder}' --solution '${workspaceFolder}/src/App.sln' --log-file '${workspaceFolder}/../log'
            > codex
            Wrote <checkout>/config.toml, <checkout>/hooks.json. Restart the client to load it. It starts:
              <binary> --read-only --root <checkout>/app --solution <checkout>/app/src/App.sln --log-file <checkout>/log
            Codex skips a hook until it is trusted. Do that with /hooks in Codex.
            > windsurf
            Wrote <checkout>/.codeium/windsurf/mcp_config.json. Restart the client to load it. It starts:
              <binary> --read-only --root <checkout>/app --solution <checkout>/app/src/App.sln --log-file <checkout>/log
        "#]],
    );
    assert!(!checkout.root().join("log").exists());
    let printed = |line| command_line(&checkout, &setup_in(&checkout, "app", line).stdout);
    assert_eq!(
        printed("--property A=1 setup claude-code --property B=2 --tools core"),
        "sharpsight --property A=1 --property B=2 --tools core"
    );
    assert_eq!(
        printed("setup vscode --root src"),
        "sharpsight --root ${workspaceFolder}/src --solution ${workspaceFolder}/src"
    );
}

#[test]
fn the_flags_of_an_entry_stay_unless_they_are_given_again() {
    let entry = "sharpsight --read-only --root=. -s Old.sln --property A=1 --property=B=2";
    assert_eq!(
        over(entry, "--solution New.sln --property a=3 --structured").unwrap(),
        "sharpsight --read-only --root . --solution New.sln --property a=3 --property B=2 --structured"
    );
    assert_eq!(
        over("tools/sharpsight -sOld.sln", "").unwrap(),
        "tools/sharpsight --solution Old.sln"
    );
    check(
        &over("sharpsight --root src", "-s App.sln").unwrap_err(),
        expect![[r#"
            .mcp.json was left as it is: the entry's --root <checkout>/src does not hold <checkout>/App.sln, so the server could not read it. Give a --root that does, or a --solution inside the root
        "#]],
    );
    check(
        &over("sharpsight tool run sharpsight", "").unwrap_err(),
        expect![[r#"
            .mcp.json was left as it is: its entry has the argument `tool`, which is no flag of the server. Take it out
        "#]],
    );
    check(
        &over("sharpsight --root", "--read-only").unwrap_err(),
        expect![[r#"
            .mcp.json was left as it is: its `--root` has no value
        "#]],
    );
}

#[test]
fn a_launcher_passes_the_flags_on_or_is_refused() {
    for (entry, expected) in [
        ("dnx sharpsight --yes", "dnx sharpsight --yes -- --read-only"),
        (
            "dnx -y sharpsight@1.0.0 -- --tools core",
            "dnx -y sharpsight@1.0.0 -- --tools core --read-only",
        ),
        (
            "dotnet tool run sharpsight --tools core",
            "dotnet tool run sharpsight -- --tools core --read-only",
        ),
        ("dotnet sharpsight", "dotnet sharpsight --read-only"),
        ("cmd /c dnx.cmd sharpsight --yes", "cmd /c dnx.cmd sharpsight --yes -- --read-only"),
    ] {
        assert_eq!(over(entry, "--read-only").unwrap(), expected);
        assert_eq!(over(expected, "--read-only").unwrap(), expected);
    }
    assert_eq!(over("dnx sharpsight --yes", "").unwrap(), "dnx sharpsight --yes");
    check(
        &over("sh -c sharpsight", "--read-only").unwrap_err(),
        expect![[r#"
            .mcp.json was left as it is: its entry starts through `sh`, and setup cannot tell how that passes on flags and paths. Edit the entry by hand, or remove it and run setup again
        "#]],
    );
    check(
        &over("docker run -i sharpsight", "--root .").unwrap_err(),
        expect![[r#"
            .mcp.json was left as it is: its entry starts through `docker`, and setup cannot tell how that passes on flags and paths. Edit the entry by hand, or remove it and run setup again
        "#]],
    );
}

#[test]
fn a_user_wide_entry_follows_the_folder_but_its_root_moves_only_when_given() {
    let checkout = Checkout::empty();
    let write = |folder, flags: &str| {
        setup_in(&checkout, folder, format!("setup windsurf --write {flags}").trim())
    };
    let entry = || command_line(&checkout, &checkout.read(".codeium/windsurf/mcp_config.json"));
    write("first", "-s App.sln");
    write("first", "--read-only");
    assert_eq!(entry(), "<binary> --solution <checkout>/first/App.sln --read-only");
    check(
        &write("second", "").stdout,
        expect![[r#"
            Wrote <checkout>/.codeium/windsurf/mcp_config.json. Restart the client to load it. It starts:
              <binary> --solution <checkout>/second --read-only
        "#]],
    );
    assert_eq!(entry(), "<binary> --solution <checkout>/second --read-only");
    check(
        &write("second", "").stdout,
        expect![[r#"
            <checkout>/.codeium/windsurf/mcp_config.json needs no change. It starts:
              <binary> --solution <checkout>/second --read-only
        "#]],
    );

    write("second", "--root .");
    check(
        &write("first", "").stderr,
        expect![[r#"
            <checkout>/.codeium/windsurf/mcp_config.json was left as it is: the entry's --root <checkout>/second does not hold <checkout>/first, so the server could not read it. Give a --root that does, or a --solution inside the root
        "#]],
    );
    assert_eq!(
        entry(),
        "<binary> --solution <checkout>/second --read-only --root <checkout>/second"
    );
    write("first", "--root .");
    assert_eq!(entry(), "<binary> --solution <checkout>/first --read-only --root <checkout>/first");
}

#[test]
fn escapes_and_comments_among_the_arguments_stay() {
    let checkout = Checkout::empty();
    let entry =
        "\"sharpsight\": {\"command\": \"sharpsight\", \"args\": [\n  \"--read-only\" // Mine.\n]}";
    checkout
        .write(".mcp.json", format!(r#"{{"icon": "\ud83d\udcdd", "mcpServers": {{{entry}}}}}"#));
    assert_eq!(setup_in(&checkout, "", "setup claude-code --write --structured").code, 0);
    check(
        &checkout.read(".mcp.json"),
        expect![[r#"
            {"icon": "\ud83d\udcdd", "mcpServers": {"sharpsight": {
                  "command": "sharpsight",
                  "args": [
              "--read-only", // Mine.
                    "--structured"
            ],
                  "type": "stdio"
                }}}"#]],
    );
}

#[test]
#[cfg(unix)]
fn a_read_only_file_is_refused_and_a_link_stays_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let checkout = Checkout::empty();
    checkout.write(".mcp.json", "{}");
    std::fs::set_permissions(checkout.path(".mcp.json"), PermissionsExt::from_mode(0o444)).unwrap();
    check(
        &setup_in(&checkout, "", "setup claude-code --write").stderr,
        expect![[r#"
            .mcp.json was left as it is: it is read-only
        "#]],
    );
    assert_eq!(checkout.read(".mcp.json"), "{}");

    std::fs::create_dir(checkout.path(".cursor")).unwrap();
    symlink("../second", checkout.path(".cursor/mcp.json")).unwrap();
    symlink("dotfiles/cursor.json", checkout.path("second")).unwrap();
    for line in ["setup cursor --write", "setup cursor --write --read-only"] {
        assert_eq!(setup_in(&checkout, "", line).code, 0);
    }
    assert!(
        checkout.root().join(".cursor/mcp.json").is_symlink()
            && checkout.root().join("second").is_symlink()
    );
    check(
        &checkout.read("dotfiles/cursor.json"),
        expect![[r#"
            {
              "mcpServers": {
                "sharpsight": {
                  "command": "sharpsight",
                  "args": ["--solution", "${workspaceFolder}", "--read-only"]
                }
              }
            }
        "#]],
    );
}

#[test]
fn the_doctor_says_what_is_missing_and_how_to_mend_it() {
    let checkout = Checkout::of("class A { }");
    checkout.write(
        "App.csproj",
        project(r#"<ItemGroup><PackageReference Include="Absent" Version="1.0.0" /></ItemGroup>"#),
    );
    let found = checkout.run(&["doctor"]);
    check(
        &found.stdout,
        expect![[r#"
            ok       sharpsight <version>
            ok       git version <version>
            ok       <checkout>: 1 project, 1 file
            missing  no .NET SDK is installed, in DOTNET_ROOT, on PATH or in the usual folders
                     Install the .NET SDK from https://dot.net/download. Quick diagnostics and all reading tools work without it.
            missing  1 package: Absent
                     Run `dotnet restore`. Until then, names from them are listed as unresolved.
            missing  the hook, which tells an agent of the errors that its edits bring
                     Run `sharpsight setup CLIENT --write`.
        "#]],
    );
    assert_eq!((found.code, Checkout::empty().run(&["doctor"]).code), (0, 1));
}

#[cfg(unix)]
#[test]
fn a_user_wide_entry_names_the_link_that_outlasts_an_update() {
    let checkout = Checkout::of("");
    std::os::unix::fs::symlink(PROGRAM, checkout.path("sharpsight")).unwrap();
    let mut command = std::process::Command::new("sharpsight");
    command
        .args(["setup", "codex"])
        .envs(["PATH", "HOME", "CODEX_HOME"].map(|name| (name, checkout.root())));
    let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert_eq!(command_line(&checkout, &printed), "<checkout>/sharpsight");
}
