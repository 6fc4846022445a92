//! `delete_symbol`: deletes what nothing else uses, or lists what does.

use sharpsight_edit::refactor::delete_symbol::{Request, plan};

use super::refactoring;
use crate::answer::Output;
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "delete_symbol",
    title: "Delete safely",
    description: "Deletes types or members with their implementations, registrations and files, or \
                  lists their users, which grep cannot prove.",
    core: false,
    effects: Effects::EDITS,
    arguments: &[
        &[
            Argument::new("symbol", Kind::Place, ""),
            Argument::new("symbols", Kind::Places, ""),
            Argument::switch("withUnused", "Also what only they used"),
        ],
        shared::SCOPE,
        refactoring::CONSENT,
        shared::ANSWER,
    ],
    fields: refactoring::FIELDS,
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let arguments = &call.arguments;
    let symbols: Vec<_> =
        arguments.text("symbol").into_iter().chain(arguments.list("symbols")).collect();
    if symbols.is_empty() {
        let message = "delete_symbol needs `symbol` or `symbols`";
        return Err(ToolError::new("missing_argument", message, "Cart.Add(int) or file.cs:line"));
    }
    let request = Request {
        symbols: &symbols,
        project: arguments.text("project"),
        with_unused: arguments.switch("withUnused"),
    };
    refactoring::run(call, |snapshot, control| plan(snapshot, request, control))
}
