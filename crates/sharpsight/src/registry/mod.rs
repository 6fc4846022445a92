//! The registry: what a tool declares, and which tools a server offers.
//!
//! Schemas, subcommands, argument checks and the tool reference all derive from [`Tool`].

mod arguments;
pub mod reference;
pub mod schema;
pub mod shared;

use serde_json::{Map, Value};
use sharpsight_navigation::most_alike;

pub use arguments::{Argument, Arguments, Kind, Writes, is_blank};

use crate::answer::Output;
use crate::error::ToolError;
use crate::peers::{self, Alias, Preset, Translated};
use crate::server::Call;
use crate::tools;

const MAX_LIST_BYTES: usize = 32_000;
const MAX_CORE_LIST_BYTES: usize = 12_000;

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
    /// The top-level fields that its JSON answer always has, with their JSON types.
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
    pub const READS: Self =
        Self { read_only: true, destructive: false, idempotent: true, open_world: false };
    pub const EDITS: Self =
        Self { read_only: false, destructive: true, idempotent: false, open_world: false };
}

impl Tool {
    pub fn all_arguments(&self) -> impl Iterator<Item = &'static Argument> + use<> {
        self.arguments.iter().copied().flatten()
    }

    pub fn argument(&self, name: &str) -> Option<&'static Argument> {
        self.all_arguments().find(|argument| argument.name == name)
    }

    /// Whether it can answer without writing, and without running the repository's code.
    fn has_reading_mode(&self) -> bool {
        self.effects.read_only
            || self.all_arguments().any(|argument| argument.writes != Writes::Never)
    }

    pub fn command_name(&self) -> String {
        self.name.replace('_', "-")
    }
}

/// The tools that one server offers.
pub struct Registry {
    /// Those that `--tools` selects by our names.
    tools: Vec<&'static Tool>,
    /// Those of them that `all` brought in and does not list.
    unlisted: Vec<&'static str>,
    preset: Option<Preset>,
    read_only: bool,
}

impl Registry {
    /// Selects by the value of `--tools`: `all`, `core`, a preset or tools' names, separated by
    /// commas.
    pub fn select(set: &str, read_only: bool) -> Result<Self, String> {
        let (mut selected, mut preset) = (Vec::new(), None);
        for written in set.split(',').map(str::trim) {
            let name = written.replace('-', "_");
            let aliased = || peers::all_aliases().find(|alias| alias.name == name)?.target();
            match (name.as_str(), Preset::named(written)) {
                (_, Some(_)) if preset.is_some() => {
                    return Err("--tools takes one preset at most".to_owned());
                }
                (_, Some(named)) => preset = Some(named),
                ("all", _) => selected.extend(tools::ALL.iter().map(|tool| tool.name)),
                ("core", _) => selected
                    .extend(tools::ALL.iter().filter(|tool| tool.core).map(|tool| tool.name)),
                _ => selected.push(
                    tools::named(&name).or_else(aliased).ok_or_else(|| unknown_set(written))?.name,
                ),
            }
        }
        let tools =
            tools::ALL.iter().copied().filter(|tool| selected.contains(&tool.name)).collect();
        let is_named =
            |name: &str| set.split(',').any(|written| written.trim().replace('-', "_") == name);
        let unlisted = tools::UNLISTED.iter().copied().filter(|name| !is_named(name)).collect();
        Ok(Self {
            tools,
            unlisted,
            preset,
            read_only: read_only || preset == Some(Preset::Complexity),
        })
    }

    pub fn preset(&self) -> Option<Preset> {
        self.preset
    }

    pub fn is_read_only(&self) -> bool {
        self.read_only
    }

    fn allows(&self, tool: &Tool) -> bool {
        !self.read_only || tool.has_reading_mode()
    }

    fn aliases(&self) -> &'static [Alias] {
        self.preset.map_or(&[], Preset::aliases)
    }

    /// The preset's tools: for each name, the tool that answers and the rows that have it.
    fn listed_aliases(&self) -> Vec<(&'static Tool, Vec<&'static Alias>)> {
        let names = self.aliases().chunk_by(|a, b| a.name == b.name);
        let rows = names.filter_map(|rows| Some((rows[0].target()?, rows.iter().collect())));
        rows.filter(|(tool, _)| self.allows(tool)).collect()
    }

    fn listed_tools(&self) -> impl Iterator<Item = &'static Tool> {
        let is_shadowed = |tool: &Tool| self.aliases().iter().any(|alias| alias.name == tool.name);
        let is_listed =
            move |tool: &&Tool| !is_shadowed(tool) && !self.unlisted.contains(&tool.name);
        self.tools.iter().copied().filter(|tool| self.allows(tool)).filter(is_listed)
    }

    fn max_list_bytes(&self) -> usize {
        let is_core = self.preset.is_none() && self.tools.iter().all(|tool| tool.core);
        if is_core { MAX_CORE_LIST_BYTES } else { MAX_LIST_BYTES }
    }

    /// The tool that a name means, ours or another server's, and the arguments in our words. A
    /// preset changes what is listed, and takes nothing away.
    pub fn resolve(
        &self,
        name: &str,
        written: &Map<String, Value>,
    ) -> Result<Translated, ToolError> {
        let unknown = |hint| {
            ToolError::new("unknown_tool", format!("this server has no tool named `{name}`"), hint)
        };
        let Some(call) =
            peers::translate(self.preset, &name.replace('-', "_"), written).transpose()?
        else {
            let theirs = self.listed_aliases().into_iter().map(|(_, rows)| rows[0].name);
            let listed = theirs.chain(self.listed_tools().map(|tool| tool.name));
            return Err(unknown(format!("The nearest is `{}`.", most_alike(name, listed))));
        };
        let is_selected = |tool: &&Tool| tool.name == call.tool.name;
        let is_left_out = tools::ALL.iter().any(is_selected) && !self.tools.iter().any(is_selected);
        if is_left_out && self.preset.is_none() || !self.allows(call.tool) {
            return Err(unknown("It exists, but --tools or --read-only leaves it out.".to_owned()));
        }
        Ok(call)
    }
}

fn unknown_set(name: &str) -> String {
    let known = tools::ALL
        .iter()
        .map(|tool| tool.name)
        .chain(["all", "core"])
        .chain(Preset::ALL.map(Preset::name));
    format!("no tool or set is named `{name}`; the nearest is `{}`", most_alike(name, known))
}
