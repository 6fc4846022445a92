//! The table of aliases, a file for each server.

pub mod complexity;
pub mod context_manager;
pub mod dotsight;
pub mod mcproslyn;
pub mod roslyn_mcp;

use serde_json::{Map, Value};

use super::alias::{Parameter, same};
use crate::registry::Kind;

const OFF: Kind = Kind::Switch { default: false };
const ON: Kind = Kind::Switch { default: true };
const COUNT: Kind = Kind::Integer { min: 0, max: u64::MAX, default: None };

/// The other servers' diagnostics are the real compiler's, so under their presets that is the
/// default.
const COMPILER_FIRST: &[Parameter] = &[same("mode").or("auto")];
/// The description of a tool that takes [`COMPILER_FIRST`].
const COMPILER_DIAGNOSTICS: &str = "\
    The compiler's errors and warnings, in place of grep over a build log. Once the solution is \
    restored this runs the repository's code (targets, generators and analyzers), which may use \
    the network. Mode quick runs nothing, and a read-only server always uses it.";

fn set(ours: &mut Map<String, Value>, name: &str, value: impl Into<Value>) {
    ours.insert(name.to_owned(), value.into());
}

/// The texts of a value that has been coerced to a list.
fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
