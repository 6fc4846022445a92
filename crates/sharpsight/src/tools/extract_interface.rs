//! `extract_interface`: an interface from a type's public members.

use sharpsight_edit::refactor::extract_interface::{Request, plan};

use super::refactoring;
use crate::answer::Output;
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "extract_interface",
    title: "Extract an interface",
    description: "An interface from a type's public members, in a new file. Unlike grep it knows \
                  the usings and generics.",
    core: false,
    effects: Effects::EDITS,
    arguments: &[
        shared::SYMBOL,
        &[Argument::new("newName", Kind::Text, ""), Argument::new("members", Kind::Places, "")],
        refactoring::CONSENT,
        shared::ANSWER,
    ],
    fields: refactoring::FIELDS,
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let arguments = &call.arguments;
    let request = Request {
        symbol: arguments.text("symbol").unwrap_or_default(),
        project: arguments.text("project"),
        new_name: arguments.text("newName"),
        members: arguments.list("members"),
    };
    refactoring::run(call, |snapshot, control| plan(snapshot, &request, control))
}
