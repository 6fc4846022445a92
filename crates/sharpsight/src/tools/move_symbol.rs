//! `move_symbol`: a type to another namespace, file or project, or a static member to another type.

use sharpsight_edit::refactor::move_symbol::{Request, plan};

use super::refactoring;
use crate::answer::Output;
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "move_symbol",
    title: "Move a type or member",
    description: "Moves a type to another namespace, file or project, or a static member to another \
                  type. Unlike grep, mends each using and qualified name.",
    core: false,
    effects: Effects::EDITS,
    arguments: &[
        shared::SYMBOL,
        &[
            Argument::new("namespace", Kind::Text, ""),
            Argument::new("toFile", Kind::Place, ""),
            Argument::new("toType", Kind::Place, ""),
        ],
        refactoring::CONSENT,
        shared::ANSWER,
    ],
    fields: refactoring::FIELDS,
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let text = |name| call.arguments.text(name);
    let request = Request {
        symbol: text("symbol").unwrap_or_default(),
        project: text("project"),
        namespace: text("namespace"),
        to_file: text("toFile"),
        to_type: text("toType"),
    };
    if request.namespace.or(request.to_file).or(request.to_type).is_none() {
        let hint = "Give `namespace`, `toFile` or both for a type, or `toType`.";
        return Err(ToolError::new("missing_argument", "move_symbol needs a destination", hint));
    }
    if request.namespace.is_some() && request.to_type.is_some() {
        return Err(ToolError::invalid_argument(
            "`toType` has its own namespace",
            "Leave out `namespace`.",
        ));
    }
    refactoring::run(call, |snapshot, control| plan(snapshot, request, control))
}
