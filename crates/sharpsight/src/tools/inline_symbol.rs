//! `inline_symbol`: a local, a constant or a method is put in the place of its uses.

use sharpsight_edit::refactor::inline::plan;

use super::refactoring;
use crate::answer::Output;
use crate::error::ToolError;
use crate::registry::{Effects, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "inline_symbol",
    title: "Inline a symbol",
    description: "Puts a local, a constant or a method into its uses, and removes it. Unlike grep and edit it keeps precedence, conversions and the order of side effects.",
    core: false,
    effects: Effects::EDITS,
    arguments: &[shared::SYMBOL, refactoring::CONSENT, shared::ANSWER],
    fields: refactoring::FIELDS,
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let (symbol, project) =
        (call.arguments.text("symbol").unwrap_or_default(), call.arguments.text("project"));
    refactoring::run(call, |snapshot, control| plan(snapshot, symbol, project, control))
}
