//! `setup`, `doctor` and `completions`.

use serde_json::{Value, json};

use crate::harness::{Checkout, assert_has, project};

#[test]
fn each_client_gets_its_own_shape() {
    let checkout = Checkout::empty();
    let printed = |client| serde_json::from_str::<Value>(&checkout.run(&["setup", client]).stdout).unwrap();
    assert_eq!(
        printed("claude-code"),
        json!({"mcpServers": {"sharpsight": {"type": "stdio", "command": "sharpsight", "args": []}}})
    );
    assert_eq!(printed("opencode"), json!({"mcp": {"sharpsight": {"type": "local", "command": ["sharpsight"]}}}));
    assert_eq!(printed("vscode")["servers"]["sharpsight"]["args"], json!(["--solution", "${workspaceFolder}"]));
    for client in ["cursor", "windsurf", "claude-desktop"] {
        assert_eq!(printed(client)["mcpServers"]["sharpsight"]["args"][0], "--solution", "{client}");
    }
    assert_has(&checkout.run(&["setup", "guide"]).stdout, &["`find_references`"]);
    assert_has(&checkout.run(&["completions", "bash"]).stdout, &["find-references", "--max-complexity"]);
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
    assert_has(&once, &["{\r\n  // Mine.\r\n", "\"other\": { \"command\": \"x\" },\r\n", "\"sharpsight\": {\r\n"]);
    assert_eq!(
        (write("vscode"), checkout.read(".vscode/mcp.json"), once.starts_with('\u{feff}')),
        (Some(0), once, true)
    );

    checkout.write("config.toml", "# Mine.\nmodel = \"x\"\n[mcp_servers.sharpsight]\nargs = [\"--read-only\"]\n");
    assert_eq!(write("codex"), Some(0));
    assert_has(&checkout.read("config.toml"), &["# Mine.\nmodel = \"x\"\n", "args = [\"--read-only\"]", "command = "]);
    for broken in ["{ \"mcpServers\": ", "{ \"mcpServers\": 3 }", "[]"] {
        checkout.write(".mcp.json", broken);
        assert_eq!((write("claude-code"), checkout.read(".mcp.json").as_str()), (Some(1), broken));
    }
}

#[test]
fn the_doctor_says_what_is_missing_and_how_to_mend_it() {
    let checkout = Checkout::of("class A { }");
    checkout.write(
        "App.csproj",
        project(r#"<ItemGroup><PackageReference Include="Absent" Version="1.0.0" /></ItemGroup>"#),
    );
    let found = checkout.run(&["doctor"]);
    assert_has(
        &found.stdout,
        &["1 project, 1 file", "missing  no .NET SDK", "missing  1 package: Absent", "dotnet restore"],
    );
    assert_eq!((found.code, Checkout::empty().run(&["doctor"]).code), (0, 1));
}
