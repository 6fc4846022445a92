//! `echo`: shows that the server answers. It is always there, and only one preset lists it.

use crate::answer::{Output, Report};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "echo",
    title: "Echo",
    description: "Answers with the message, to show that the server is up.",
    core: false,
    effects: Effects::READS,
    arguments: &[&[Argument::new("message", Kind::Text, "Any text"), shared::FORMAT]],
    fields: &[("text", "string")],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let message = call.arguments.text("message").unwrap_or_default();
    let mut report = Report { head: vec![message.to_owned()], ..Report::default() };
    report.set("text", message);
    call.answer_from_files(report, "")
}
