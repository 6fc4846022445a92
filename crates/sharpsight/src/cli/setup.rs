//! `setup`: the configuration that makes a client start this server.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command};
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use toml_edit::{DocumentMut, Item, Table};

use crate::tools::outputs;

const NAME: &str = "sharpsight";
const GUIDE: &str = "guide";

struct Client {
    name: &'static str,
    /// In the project, or from `~` or `%`: the home folder, and that of applications' settings.
    file: &'static str,
    /// The key that holds the servers.
    section: &'static str,
    /// Its `type`, where the client wants one.
    kind: Option<&'static str>,
    /// What the client calls the project's folder, where it does not start the server there.
    root: Option<&'static str>,
}

/// Stands for the folder in which `setup` runs.
const HERE: &str = ".";

const CLIENTS: [Client; 7] = [
    Client { name: "claude-code", file: ".mcp.json", section: "mcpServers", kind: Some("stdio"), root: None },
    Client {
        name: "claude-desktop",
        file: "%/Claude/claude_desktop_config.json",
        section: "mcpServers",
        kind: None,
        root: Some(HERE),
    },
    Client {
        name: "vscode",
        file: ".vscode/mcp.json",
        section: "servers",
        kind: Some("stdio"),
        root: Some("${workspaceFolder}"),
    },
    Client {
        name: "cursor",
        file: ".cursor/mcp.json",
        section: "mcpServers",
        kind: None,
        root: Some("${workspaceFolder}"),
    },
    Client { name: "codex", file: "~/.codex/config.toml", section: "mcp_servers", kind: None, root: None },
    Client {
        name: "windsurf",
        file: "~/.codeium/windsurf/mcp_config.json",
        section: "mcpServers",
        kind: None,
        root: Some(HERE),
    },
    Client { name: "opencode", file: "opencode.json", section: "mcp", kind: Some("local"), root: None },
];

pub fn command() -> Command {
    let names: Vec<_> = CLIENTS.iter().map(|client| client.name).chain([GUIDE]).collect();
    Command::new("setup")
        .about("Print a client's configuration, or with `guide` the advice for an AGENTS.md")
        .arg(Arg::new("client").value_name("CLIENT").required(true).value_parser(names))
        .arg(Arg::new("write").long("write").action(ArgAction::SetTrue).help("Merge it into the client's file"))
}

/// Gives what to print.
pub fn run(matches: &ArgMatches) -> Result<String, String> {
    let writes = matches.get_flag("write");
    let Some(client) =
        CLIENTS.iter().find(|client| matches.get_one::<String>("client").is_some_and(|name| name == client.name))
    else {
        return if writes {
            Err("append it yourself: sharpsight setup guide >> AGENTS.md".to_owned())
        } else {
            Ok(include_str!("agent_guide.md").to_owned())
        };
    };
    let (file, line) = (client.path()?, client.command_line()?);
    if !writes {
        eprintln!("For {}; --write merges it in.", file.display());
        return client.merged("", &line);
    }
    let failed = |cause: String| format!("{} was left as it is: {cause}", file.display());
    let old = match std::fs::read_to_string(&file) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
        read => read.map_err(|error| failed(error.to_string()))?,
    };
    let text = old.trim_start_matches('\u{feff}');
    let mut new = client.merged(text, &line).map_err(failed)?;
    if text.contains("\r\n") {
        new = new.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    outputs::replace(&file, &format!("{}{new}", &old[..old.len() - text.len()]))
        .map_err(|error| failed(error.to_string()))?;
    Ok(format!("Wrote {}. Restart the client to load it.\n", file.display()))
}

impl Client {
    fn path(&self) -> Result<PathBuf, String> {
        let variable = |name| std::env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let home = || std::env::home_dir().ok_or("there is no home folder");
        Ok(match self.file.split_once('/') {
            Some(("~", _))
                if self.name == "codex"
                    && let Some(folder) = variable("CODEX_HOME") =>
            {
                folder.join("config.toml")
            }
            Some(("~", rest)) => home()?.join(rest),
            Some(("%", rest)) if cfg!(windows) => variable("APPDATA").ok_or("APPDATA is not set")?.join(rest),
            Some(("%", rest)) => home()?
                .join(if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" })
                .join(rest),
            _ if self.name == "opencode" && Path::new("opencode.jsonc").exists() => "opencode.jsonc".into(),
            _ => self.file.into(),
        })
    }

    /// A project's file is shared, so it has the bare name. A desktop application may not have the shell's PATH.
    fn command_line(&self) -> Result<Vec<String>, String> {
        let text =
            |path: std::io::Result<PathBuf>| path.map(|it| it.display().to_string()).map_err(|error| error.to_string());
        let program = if self.file.starts_with(['~', '%']) { text(std::env::current_exe())? } else { NAME.to_owned() };
        let root = self
            .root
            .map(|root| if root == HERE { text(std::env::current_dir()) } else { Ok(root.to_owned()) })
            .transpose()?;
        Ok([program].into_iter().chain(root.into_iter().flat_map(|root| ["--solution".to_owned(), root])).collect())
    }

    /// Other servers, comments and layout stay, as do the arguments and environment of an entry that is there.
    fn merged(&self, old: &str, line: &[String]) -> Result<String, String> {
        let misshapen = || format!("its `{}` is not a table of servers", self.section);
        if self.file.ends_with(".toml") {
            let mut document: DocumentMut = old.parse().map_err(|error| format!("it is not valid TOML: {error}"))?;
            let mut section = Table::new();
            section.set_implicit(true);
            let servers = document
                .entry(self.section)
                .or_insert(Item::Table(section))
                .as_table_like_mut()
                .ok_or_else(misshapen)?;
            servers
                .entry(NAME)
                .or_insert(toml_edit::table())
                .as_table_like_mut()
                .ok_or_else(misshapen)?
                .insert("command", toml_edit::value(&line[0]));
            return Ok(document.to_string());
        }
        let root =
            CstRootNode::parse(old, &Default::default()).map_err(|error| format!("it is not valid JSON: {error}"))?;
        let top = root.object_value_or_create().ok_or("it holds no JSON object")?;
        let server: CstObject = top
            .object_value_or_create(self.section)
            .and_then(|it| it.object_value_or_create(NAME))
            .ok_or_else(misshapen)?;
        // The library writes a string as it is, but for its quotes.
        let text = |text: &str| CstInputValue::String(text.replace('\\', "\\\\"));
        let list = |words: &[String]| CstInputValue::Array(words.iter().map(|word| text(word)).collect());
        let fields = if self.kind == Some("local") {
            vec![("command", list(line))]
        } else {
            vec![("command", text(&line[0])), ("args", list(&line[1..]))]
        };
        for (name, value) in self.kind.map(|kind| ("type", text(kind))).into_iter().chain(fields) {
            match server.get(name) {
                Some(_) if matches!(value, CstInputValue::Array(_)) => {}
                Some(field) => field.set_value(value),
                None => _ = server.append(name, value),
            }
        }
        Ok(root.to_string())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_windows_path_survives() {
        let line = [r#"C:\new "one"\sharpsight.exe"#.to_owned()];
        let json: serde_json::Value = serde_json::from_str(&super::CLIENTS[1].merged("", &line).unwrap()).unwrap();
        assert_eq!(json["mcpServers"]["sharpsight"]["command"], line[0]);
    }
}
