//! The registry: what a tool declares, and which tools a server offers.
//!
//! Schemas, subcommands, argument checks and the tool reference all derive from [`Tool`].

mod arguments;
pub mod reference;
pub mod schema;
pub mod shared;

pub use arguments::{Argument, Arguments, Kind};

use crate::answer::Output;
use crate::error::ToolError;
use crate::server::Call;
use crate::tools;

/// One tool, as served over MCP and as a subcommand.
pub struct Tool {
    pub name: &'static str,
    pub title: &'static str,
    /// Says what it answers, and when it beats a text search.
    pub description: &'static str,
    /// Whether `--tools core` lists it.
    pub core: bool,
    pub effects: Effects,
    /// Its own arguments, then the groups of [`shared`] ones that it takes.
    pub arguments: &'static [&'static [Argument]],
    /// The top-level fields of its JSON answer, with their JSON types.
    pub fields: &'static [(&'static str, &'static str)],
    pub run: fn(&Call) -> Result<Output, ToolError>,
}

/// What a tool may do to its surroundings; MCP's four annotations.
#[derive(Clone, Copy)]
pub struct Effects {
    /// No mode writes a file or runs the repository's code.
    pub read_only: bool,
    pub destructive: bool,
    pub idempotent: bool,
    pub open_world: bool,
}

impl Effects {
    pub const READS: Self = Self { read_only: true, destructive: false, idempotent: true, open_world: false };
}

impl Tool {
    pub fn all_arguments(&self) -> impl Iterator<Item = &'static Argument> + use<> {
        self.arguments.iter().copied().flatten()
    }

    pub fn command_name(&self) -> String {
        self.name.replace('_', "-")
    }
}

/// The tools that one server offers.
pub struct Registry {
    tools: Vec<&'static Tool>,
}

impl Registry {
    /// Selects by the value of `--tools`: `all`, `core`, or names separated by commas.
    pub fn select(set: &str, read_only: bool) -> Result<Self, String> {
        let names: Vec<_> = set.split(',').map(|name| name.trim().replace('-', "_")).collect();
        let selects = |name: &str, tool: &Tool| name == "all" || name == "core" && tool.core || name == tool.name;
        if let Some(unknown) = names.iter().find(|name| !tools::ALL.iter().any(|tool| selects(name, tool))) {
            let known = tools::ALL.iter().map(|tool| tool.name).chain(["all", "core"]);
            return Err(format!("no tool or set is named `{unknown}`; the nearest is `{}`", nearest(unknown, known)));
        }
        let selected = tools::ALL.iter().copied().filter(|tool| names.iter().any(|name| selects(name, tool)));
        Ok(Self { tools: selected.filter(|tool| tool.effects.read_only || !read_only).collect() })
    }

    pub fn tools(&self) -> &[&'static Tool] {
        &self.tools
    }

    pub fn find(&self, name: &str) -> Result<&'static Tool, ToolError> {
        let wanted = name.replace('-', "_");
        self.tools.iter().copied().find(|tool| tool.name == wanted).ok_or_else(|| {
            let hint = if tools::ALL.iter().any(|tool| tool.name == wanted) {
                "It exists, but --tools or --read-only leaves it out.".to_owned()
            } else {
                format!("The nearest is `{}`.", nearest(name, self.tools.iter().map(|tool| tool.name)))
            };
            ToolError::new("unknown_tool", format!("this server has no tool named `{name}`"), hint)
        })
    }
}

/// The known name that is most like `name`, whatever their letter case and separators.
fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> &'a str {
    let plain = |name: &str| name.chars().filter(|c| c.is_alphanumeric()).take(100).collect::<String>().to_lowercase();
    let name = plain(name);
    let likeness = |known: &str| strsim::jaro_winkler(&name, &plain(known));
    known.min_by(|a, b| likeness(b).total_cmp(&likeness(a))).unwrap_or_default()
}
