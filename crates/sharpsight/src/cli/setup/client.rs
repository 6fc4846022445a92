//! The clients that `setup` knows, and where each keeps its servers.

use std::path::{Path, PathBuf};

use super::additions::{self, Addition, Commands};

pub struct Client {
    pub name: &'static str,
    file: File,
    pub syntax: Syntax,
    /// The key that holds the servers.
    pub section: &'static str,
    /// The entry's `type`, where the client wants one.
    pub kind: Option<&'static str>,
    /// Whether the client starts the server in the project's folder. If not, the entry has to name
    /// the solution.
    pub starts_in_project: bool,
    /// What sets up its hook and its language server, as far as it takes those.
    pub additions: fn(&Commands) -> Vec<Addition>,
}

/// The path of a client's file, by the folder that it starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum File {
    Project(&'static str),
    Home(&'static str),
    /// In the system's folder for the settings of applications.
    Settings(&'static str),
    /// In `CODEX_HOME`, which is `~/.codex` by default.
    CodexHome(&'static str),
    /// In `COPILOT_HOME`, which is `~/.copilot` by default.
    CopilotHome(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// JSON with a `command` and its `args`.
    Json,
    /// JSON whose `command` is a list of the program and its arguments.
    JsonWithOneList,
    /// TOML with a `command` and its `args`.
    Toml,
}

pub const CLIENTS: [Client; 9] = [
    Client {
        name: "claude-code",
        file: File::Project(".mcp.json"),
        syntax: Syntax::Json,
        section: "mcpServers",
        kind: Some("stdio"),
        starts_in_project: true,
        additions: additions::claude_code,
    },
    Client {
        name: "claude-desktop",
        file: File::Settings("Claude/claude_desktop_config.json"),
        syntax: Syntax::Json,
        section: "mcpServers",
        kind: None,
        starts_in_project: false,
        additions: |_| Vec::new(),
    },
    Client {
        name: "vscode",
        file: File::Project(".vscode/mcp.json"),
        syntax: Syntax::Json,
        section: "servers",
        kind: Some("stdio"),
        starts_in_project: false,
        additions: |_| Vec::new(),
    },
    Client {
        name: "cursor",
        file: File::Project(".cursor/mcp.json"),
        syntax: Syntax::Json,
        section: "mcpServers",
        kind: None,
        starts_in_project: false,
        additions: additions::cursor,
    },
    Client {
        name: "codex",
        file: File::CodexHome("config.toml"),
        syntax: Syntax::Toml,
        section: "mcp_servers",
        kind: None,
        starts_in_project: true,
        additions: additions::codex,
    },
    Client {
        name: "windsurf",
        file: File::Home(".codeium/windsurf/mcp_config.json"),
        syntax: Syntax::Json,
        section: "mcpServers",
        kind: None,
        starts_in_project: false,
        additions: |_| Vec::new(),
    },
    Client {
        name: "opencode",
        file: File::Project("opencode.json"),
        syntax: Syntax::JsonWithOneList,
        section: "mcp",
        kind: Some("local"),
        starts_in_project: true,
        additions: additions::opencode,
    },
    Client {
        name: "copilot",
        file: File::CopilotHome("mcp-config.json"),
        syntax: Syntax::Json,
        section: "mcpServers",
        kind: Some("local"),
        starts_in_project: true,
        additions: additions::copilot,
    },
    Client {
        name: "gemini",
        file: File::Home(".gemini/settings.json"),
        syntax: Syntax::Json,
        section: "mcpServers",
        kind: None,
        starts_in_project: true,
        additions: additions::gemini,
    },
];

impl Client {
    /// Whether one file serves all of the user's projects.
    pub fn is_user_wide(&self) -> bool {
        !matches!(self.file, File::Project(_))
    }

    pub fn path(&self) -> Result<PathBuf, String> {
        self.file.path()
    }
}

impl File {
    pub fn path(self) -> Result<PathBuf, String> {
        let variable = |name| std::env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let home = || std::env::home_dir().ok_or("there is no home folder");
        let own_home =
            |name, usual| variable(name).map_or_else(|| home().map(|it| it.join(usual)), Ok);
        Ok(match self {
            File::Project("opencode.json") if Path::new("opencode.jsonc").exists() => {
                "opencode.jsonc".into()
            }
            File::Project(file) => file.into(),
            File::Home(file) => home()?.join(file),
            File::Settings(file) if cfg!(windows) => {
                variable("APPDATA").ok_or("APPDATA is not set")?.join(file)
            }
            File::Settings(file) if cfg!(target_os = "macos") => {
                home()?.join("Library/Application Support").join(file)
            }
            File::Settings(file) => home()?.join(".config").join(file),
            File::CodexHome(file) => own_home("CODEX_HOME", ".codex")?.join(file),
            File::CopilotHome(file) => own_home("COPILOT_HOME", ".copilot")?.join(file),
        })
    }
}
