//! RoslynMcpServer answers in prose, so its preset answers in our text. These functions run in
//! place of our tools where its arguments select something other than ours do.

pub mod reading;
pub mod symbols;

use crate::answer::Output;
use crate::error::ToolError;
use crate::server::Call;

/// Hands a call on to the tool of ours that its alias names.
fn run_ours(call: &Call) -> Result<Output, ToolError> {
    (call.arguments.tool.run)(call)
}
