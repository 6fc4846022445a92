//! What `setup` writes beside the server's entry, the plugins that have the same, and `doctor`.

use serde_json::{Value, json};

use crate::harness::{Checkout, Finished};

/// Runs a command with `home` in the checkout as the home folder.
fn run(checkout: &Checkout, line: &str) -> Finished {
    let mut command = checkout.command(&line.split(' ').collect::<Vec<_>>());
    command.envs(["HOME", "USERPROFILE"].map(|name| (name, checkout.path("home"))));
    Finished::of(command.env_remove("CODEX_HOME").env_remove("COPILOT_HOME"))
}

fn json_in(checkout: &Checkout, file: &str) -> Value {
    // A user-wide file names the program by its path.
    let program = Value::from(env!("CARGO_BIN_EXE_sharpsight")).to_string();
    serde_json::from_str(&checkout.read(file).replace(program.trim_matches('"'), "sharpsight"))
        .unwrap()
}

#[test]
fn the_users_own_hooks_stay_and_ours_is_there_once() {
    let checkout = Checkout::shop();
    let file = ".cursor/hooks.json";
    let [other, wrapped] =
        ["~/sharpsight/notify.py hook stop", "./audit.sh\nsharpsight hook cursor"]
            .map(|it| json!({"command": it}));
    let tuned = json!({"command": "sharpsight hook cursor", "timeout": 5});
    let hooks = json!({"stop": [other], "postToolUse": [wrapped], "beforeSubmitPrompt": [tuned]});
    checkout.write(file, json!({"version": 1, "hooks": hooks}).to_string());
    run(&checkout, "setup cursor --write");
    run(&checkout, "setup cursor --write --property A=1 --read-only");
    let ours = "sharpsight --solution . --property 'A=1' hook cursor";
    let expected = json!({
        "stop": [other, {"command": ours}],
        "postToolUse": [wrapped],
        "beforeSubmitPrompt": [{"command": ours, "timeout": 5}],
    });
    assert_eq!(json_in(&checkout, file)["hooks"], expected);
    assert!(
        run(&checkout, "setup cursor --write")
            .stdout
            .starts_with(".cursor/mcp.json needs no change")
    );
}

#[test]
fn a_broken_file_keeps_all_from_being_written() {
    let checkout = Checkout::shop();
    checkout.write(".claude/settings.local.json", "{");
    let finished = run(&checkout, "setup claude-code --write");
    assert!(
        finished.stderr.contains("settings.local.json was left as it is: it is not valid JSON")
    );
    assert!(finished.code == 1 && !checkout.root().join(".mcp.json").exists());
    assert_eq!(run(&checkout, "setup claude-code --write --server-only").code, 0);
    assert!(!checkout.root().join(".claude/skills").exists());
}

#[test]
fn the_plugins_have_what_setup_writes() {
    let checkout = Checkout::shop();
    for client in ["claude-code", "copilot", "gemini"] {
        assert_eq!(run(&checkout, &format!("setup {client} --write")).code, 0);
    }
    let shipped = |file: &str| {
        let text = xtask::files::read_text(&xtask::files::repository().join(file)).unwrap();
        serde_json::from_str::<Value>(&text.replace("plugin:sharpsight:", "")).unwrap()
    };
    let claude = "plugins/claude-code/.claude-plugin/plugin.json";
    let pairs = [
        (claude, ".claude/settings.local.json", "hooks"),
        (claude, ".claude/skills/sharpsight/.claude-plugin/plugin.json", "lspServers"),
        ("plugins/copilot/hooks.json", "home/.copilot/hooks/sharpsight.json", "hooks"),
        ("plugins/copilot/lsp.json", "home/.copilot/lsp-config.json", "lspServers"),
        ("hooks/hooks.json", "home/.gemini/settings.json", "hooks"),
    ];
    for (plugin, written, key) in pairs {
        assert!(shipped(plugin)[key].is_object(), "{plugin}");
        assert_eq!(shipped(plugin)[key], json_in(&checkout, written)[key], "{plugin}");
    }
    for manifest in [claude, "plugins/copilot/plugin.json", "gemini-extension.json"] {
        assert_eq!(shipped(manifest)["version"], env!("CARGO_PKG_VERSION"), "{manifest}");
    }
}

#[test]
fn doctor_tells_of_the_hook_and_of_a_rival_server() {
    let checkout = Checkout::shop();
    let doctor = || run(&checkout, "doctor").stdout;
    assert!(doctor().contains("missing  the hook, which"));
    run(&checkout, "setup claude-code --write");
    assert!(
        doctor().contains("missing  a run of the hook here, though it is set up for claude-code\n")
    );
    assert!(!doctor().contains("shadowed"));
    checkout.call("hook", json!({"client": "claude-code", "event": "PostToolBatch"}));
    checkout.write(
        "home/.claude/settings.json",
        r#"{"enabledPlugins": {"csharp-lsp@official": true}}"#,
    );
    assert!(
        doctor()
            .contains("ok       the hook is set up for claude-code, and ran here 0 minutes ago\n")
    );
    assert!(doctor().contains("shadowed claude-code has the plugin csharp-lsp@official on"));
}
