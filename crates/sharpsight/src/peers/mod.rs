//! The five servers that sharpsight replaces: their names, which always work, and their presets.

mod alias;
mod aliases;
mod shapes;
mod tests;
mod translate;
mod wording;

use serde_json::{Map, Value};
use sharpsight_workspace::Snapshot;

pub use alias::{Alias, Answer, Meaning, Parameter};
pub use translate::{Translated, translate};

use crate::answer::Budget;
use crate::server::Call;

/// A server whose tool names, defaults and answers `--tools` can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    DotSight,
    McpRoslyn,
    ContextManager,
    Complexity,
    RoslynMcp,
}

impl Preset {
    /// Where two give one name different meanings, the earlier wins.
    pub const ALL: [Self; 5] =
        [Self::DotSight, Self::McpRoslyn, Self::ContextManager, Self::Complexity, Self::RoslynMcp];

    pub fn name(self) -> &'static str {
        match self {
            Self::DotSight => "dotsight",
            Self::McpRoslyn => "mcproslyn",
            Self::ContextManager => "context-manager",
            Self::Complexity => "complexity",
            Self::RoslynMcp => "roslyn-mcp",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|preset| preset.name().eq_ignore_ascii_case(&name.replace('_', "-")))
    }

    pub fn aliases(self) -> &'static [Alias] {
        match self {
            Self::DotSight => aliases::dotsight::TOOLS,
            Self::McpRoslyn => aliases::mcproslyn::TOOLS,
            Self::ContextManager => aliases::context_manager::TOOLS,
            Self::Complexity => aliases::complexity::TOOLS,
            Self::RoslynMcp => aliases::roslyn_mcp::TOOLS,
        }
    }

    /// The size of an answer to a call that names none.
    pub fn budget(self) -> Budget {
        match self {
            Self::DotSight => Budget { bytes: 16_384, ..Budget::UNLIMITED },
            Self::McpRoslyn | Self::ContextManager | Self::Complexity => Budget::UNLIMITED,
            Self::RoslynMcp => Budget::DEFAULT,
        }
    }

    /// Whether the server answers in JSON. The other answers in prose, which promises no fields.
    pub fn answers_in_json(self) -> bool {
        self != Self::RoslynMcp
    }

    /// Whether it has an [`Self::envelope`].
    pub fn wraps(self) -> bool {
        self == Self::McpRoslyn
    }

    /// What the server puts around each tool's result.
    pub fn envelope(self, shaping: &Shaping, result: Value) -> Value {
        if self.wraps() { shapes::mcproslyn::wrap_page(shaping, result) } else { result }
    }

    /// One of our errors, as the server would report it.
    pub fn failure(self, error: Value, written: &Map<String, Value>) -> Value {
        match self {
            Self::DotSight => shapes::dotsight::failure(error),
            Self::McpRoslyn => shapes::mcproslyn::failure(error),
            Self::ContextManager => shapes::context_manager::failure(error, written),
            Self::Complexity | Self::RoslynMcp => error,
        }
    }
}

/// Every server's tools.
pub fn all_aliases() -> impl Iterator<Item = &'static Alias> + Clone {
    Preset::ALL.into_iter().flat_map(Preset::aliases)
}

/// What is at hand while an answer is put in a server's shape.
pub struct Shaping<'a> {
    pub call: &'a Call<'a>,
    /// What the answer was made from, unless it needed no solution.
    pub snapshot: Option<&'a Snapshot>,
    /// The totals, in words.
    pub summary: &'a str,
}
