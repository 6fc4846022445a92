//! What each client needs, beside the server's entry, to run the hook and the language server.
//!
//! The plugins and the extension in the repository have the same, and a test holds them to that.

use serde_json::{Value, json};

use super::NAME;
use super::client::File;

/// The command lines that an addition may start.
pub struct Commands {
    /// As a shell reads it.
    pub hook: String,
    pub lsp: Vec<String>,
}

/// One value in a client's JSON file.
pub struct Addition {
    pub file: File,
    /// The keys that lead to it.
    pub keys: Vec<&'static str>,
    pub value: Value,
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Of an object that is there, only the command line is set, and the fields that it lacks.
    Set,
    /// The user's own value wins.
    Default,
    /// The keys lead to a list of hooks, to which it is added unless our hook is there.
    Hook,
}

fn set(file: File, keys: &[&'static str], value: Value) -> Addition {
    Addition { file, keys: keys.to_vec(), value, mode: Mode::Set }
}

fn hook(file: File, event: &'static str, value: Value) -> Addition {
    Addition { file, keys: vec!["hooks", event], value, mode: Mode::Hook }
}

fn version(file: File) -> Addition {
    Addition { mode: Mode::Default, ..set(file, &["version"], json!(1)) }
}

fn command(commands: &Commands) -> Value {
    json!({"type": "command", "command": commands.hook})
}

/// The hooks of Claude Code and Codex, which can call the running server. That may not have started
/// by the first prompt, so a command records the start.
fn through_server(
    file: File,
    client: &str,
    after_tool: &'static str,
    commands: &Commands,
) -> Vec<Addition> {
    let call = |event: &'static str| {
        let mut input =
            json!({"client": client, "event": event, "session": "${session_id}", "cwd": "${cwd}"});
        if event == "Stop" {
            input["stopHookActive"] = json!("${stop_hook_active}");
        }
        hook(
            file,
            event,
            json!({"hooks": [{"type": "mcp_tool", "server": NAME, "tool": "hook", "input": input}]}),
        )
    };
    vec![
        hook(file, "UserPromptSubmit", json!({"hooks": [command(commands)]})),
        call(after_tool),
        call("Stop"),
    ]
}

/// Claude Code takes a language server only from a plugin, and loads one that lies among the skills.
/// Copilot reads `.claude/settings.json` too, and drops it for a hook that calls a server.
pub fn claude_code(commands: &Commands) -> Vec<Addition> {
    let file = File::Project(".claude/skills/sharpsight/.claude-plugin/plugin.json");
    // The hook tells of each error once, so the language server leaves that to it.
    let server = json!({
        "command": commands.lsp[0],
        "args": commands.lsp[1..],
        "extensionToLanguage": {".cs": "csharp"},
        "diagnostics": false,
    });
    let mut all = vec![set(file, &["name"], json!(NAME)), set(file, &["lspServers", NAME], server)];
    all.extend(through_server(
        File::Project(".claude/settings.local.json"),
        "claude-code",
        "PostToolBatch",
        commands,
    ));
    all
}

pub fn codex(commands: &Commands) -> Vec<Addition> {
    through_server(File::CodexHome("hooks.json"), "codex", "PostToolUse", commands)
}

pub fn copilot(commands: &Commands) -> Vec<Addition> {
    let file = File::CopilotHome("hooks/sharpsight.json");
    let server = json!({"command": commands.lsp[0], "args": commands.lsp[1..], "fileExtensions": {".cs": "csharp"}});
    let tools =
        set(File::CopilotHome("mcp-config.json"), &["mcpServers", NAME, "tools"], json!(["*"]));
    let mut all = vec![Addition { mode: Mode::Default, ..tools }, version(file)];
    all.extend(
        ["userPromptSubmitted", "postToolUse", "agentStop"]
            .map(|event| hook(file, event, command(commands))),
    );
    all.push(set(File::CopilotHome("lsp-config.json"), &["lspServers", NAME], server));
    all
}

pub fn gemini(commands: &Commands) -> Vec<Addition> {
    let (file, entry) =
        (File::Home(".gemini/settings.json"), json!({"hooks": [command(commands)]}));
    ["BeforeAgent", "AfterTool", "AfterAgent"].map(|event| hook(file, event, entry.clone())).into()
}

pub fn cursor(commands: &Commands) -> Vec<Addition> {
    let (file, entry) = (File::Project(".cursor/hooks.json"), json!({"command": commands.hook}));
    let hooks =
        ["beforeSubmitPrompt", "postToolUse", "stop"].map(|event| hook(file, event, entry.clone()));
    [version(file)].into_iter().chain(hooks).collect()
}

/// OpenCode has no hook, and after an edit it shows only that file's errors.
pub fn opencode(commands: &Commands) -> Vec<Addition> {
    let file = File::Project("opencode.json");
    let server = json!({"command": commands.lsp, "extensions": [".cs"], "initialization": {"summarizeErrorsElsewhere": true}});
    let built_in = set(file, &["lsp", "csharp"], json!({"disabled": true}));
    vec![Addition { mode: Mode::Default, ..built_in }, set(file, &["lsp", NAME], server)]
}
