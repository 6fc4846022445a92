//! `change_signature`: another list of parameters, through all that depends on the old one.

use sharpsight_edit::refactor::change_signature::{Request, plan};

use super::refactoring;
use crate::answer::Output;
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "change_signature",
    title: "Change a signature",
    description: "Adds, removes, reorders, renames or retypes parameters, in overrides and calls \
                  too, which grep cannot prove.",
    core: false,
    effects: Effects::EDITS,
    arguments: &[
        shared::SYMBOL,
        &[
            Argument::new("parameters", Kind::Content, "The whole new list, as C#").required(),
            Argument::new("arguments", Kind::Places, "name=expression"),
            Argument::switch("propagate", "Add to callers too"),
        ],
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
        parameters: arguments.text("parameters").unwrap_or_default(),
        arguments: arguments.list("arguments"),
        propagates: arguments.switch("propagate"),
    };
    refactoring::run(call, |snapshot, control| plan(snapshot, &request, control))
}
