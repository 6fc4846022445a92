//! `extract_method`: statements or an expression become a method.

use sharpsight_edit::refactor::extract_method::{Lines, Request, plan};

use super::refactoring;
use crate::answer::Output;
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const NUMBER: Kind = Kind::Integer { min: 1, max: u32::MAX as u64, default: None };

pub const TOOL: Tool = Tool {
    name: "extract_method",
    title: "Extract a method",
    description: "Moves whole statements, or the expression between two columns, to a new method. Unlike grep and edit it works out parameters, results and async, and keeps behaviour.",
    core: false,
    effects: Effects::EDITS,
    arguments: &[
        &[
            Argument::new("file", Kind::Place, "Path").required(),
            Argument::new("startLine", NUMBER, "").required(),
            Argument::new("endLine", NUMBER, "").required(),
            Argument::new("newName", Kind::Text, "An identifier").required(),
            Argument::new("startColumn", NUMBER, ""),
            Argument::new("endColumn", NUMBER, "Exclusive"),
            shared::PROJECT,
        ],
        refactoring::CONSENT,
        shared::ANSWER,
    ],
    fields: refactoring::FIELDS,
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let arguments = &call.arguments;
    let number = |name| arguments.integer(name).map(|number| number as u32);
    let columns = match (number("startColumn"), number("endColumn")) {
        (None, None) => None,
        (start, end) => Some((start.unwrap_or(1), end.unwrap_or(u32::MAX))),
    };
    let request = Request {
        file: arguments.text("file").unwrap_or_default(),
        project: arguments.text("project"),
        lines: Lines {
            start: number("startLine").unwrap_or(1),
            end: number("endLine").unwrap_or(1),
            columns,
        },
        name: arguments.text("newName").unwrap_or_default(),
    };
    refactoring::run(call, |snapshot, control| plan(snapshot, request, control))
}
