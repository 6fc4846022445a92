//! What the clients' files say of our hook, and of other language servers for C#.

use std::path::PathBuf;

use serde_json::Value;

use super::additions::{Commands, Mode};
use super::client::{CLIENTS, File};
use super::{NAME, merging};

/// Where Claude Code and Copilot list the plugins that are on.
const PLUGIN_SETTINGS: [(&str, File); 4] = [
    ("claude-code", File::Home(".claude/settings.json")),
    ("claude-code", File::Project(".claude/settings.json")),
    ("claude-code", File::Project(".claude/settings.local.json")),
    ("copilot", File::CopilotHome("settings.json")),
];
const GEMINI_EXTENSION: File = File::Home(".gemini/extensions/sharpsight");
const COPILOT_SERVERS: [File; 2] =
    [File::CopilotHome("lsp-config.json"), File::Project(".github/lsp.json")];
/// Parts of the names of the plugins that bring a language server for C#.
const RIVAL_PLUGINS: [&str; 4] = ["csharp", "roslyn", "omnisharp", "dotnet@"];

fn read(file: File) -> Option<(PathBuf, Value)> {
    let path = file.path().ok()?;
    let text = sharpsight_vfs::decode(&std::fs::read(&path).ok()?).text;
    Some((path, merging::parse_json(&text).ok()?.to_serde_value()?))
}

/// Each plugin that is on, with its client and the file that says so.
fn plugins() -> Vec<(&'static str, String, PathBuf)> {
    let mut found = Vec::new();
    for (client, file) in PLUGIN_SETTINGS {
        let Some((path, settings)) = read(file) else { continue };
        let all = settings["enabledPlugins"].as_object().into_iter().flatten();
        found.extend(
            all.filter(|(_, is_on)| **is_on == true)
                .map(|(name, _)| (client, name.clone(), path.clone())),
        );
    }
    found
}

/// The clients whose files, or whose plugins, have our hook.
pub fn hooked_clients() -> Vec<&'static str> {
    let (commands, plugins) =
        (Commands { hook: String::new(), lsp: vec![String::new()] }, plugins());
    let mut found = Vec::new();
    for client in &CLIENTS {
        let mut hooks =
            (client.additions)(&commands).into_iter().filter(|it| it.mode == Mode::Hook);
        let is_in_file = hooks.any(|hook| {
            read(hook.file)
                .is_some_and(|(_, json)| json["hooks"][hook.keys[1]].to_string().contains(NAME))
        });
        let is_plugin = plugins
            .iter()
            .any(|(own, name, _)| *own == client.name && name.split('@').next() == Some(NAME));
        let is_extension =
            client.name == "gemini" && GEMINI_EXTENSION.path().is_ok_and(|it| it.exists());
        if is_in_file || is_plugin || is_extension {
            found.push(client.name);
        }
    }
    found
}

/// One sentence for each other language server that a client may start in place of ours.
pub fn rivals() -> Vec<String> {
    let mut found = Vec::new();
    for (client, name, file) in plugins() {
        if RIVAL_PLUGINS.iter().any(|part| name.to_lowercase().contains(part)) {
            found.push(format!("{client} has the plugin {name} on, in {}", file.display()));
        }
    }
    for (file, json) in COPILOT_SERVERS.into_iter().filter_map(read) {
        for (name, server) in json["lspServers"].as_object().into_iter().flatten() {
            if name != NAME && server["fileExtensions"].get(".cs").is_some() {
                found.push(format!(
                    "copilot has the language server {name} for .cs, in {}",
                    file.display()
                ));
            }
        }
    }
    if let Some((file, json)) = read(File::Project("opencode.json"))
        && json["lsp"].get(NAME).is_some()
        && json["lsp"]["csharp"]["disabled"] != true
    {
        found.push(format!("opencode has its own server `csharp` on, in {}", file.display()));
    }
    found
}
