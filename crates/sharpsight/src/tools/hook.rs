//! `hook`: what `sharpsight hook` does, on the solution that the server has in memory. It is always
//! there and never listed, since a client's hook calls it and no model does.

use std::path::Path;
use std::sync::LazyLock;

use parking_lot::Mutex;
use serde_json::json;
use sharpsight_hook::Hook;
use sharpsight_project::LoadOptions;
use sharpsight_workspace::{KeptPast, cache_folder};

use crate::answer::Output;
use crate::error::ToolError;
use crate::hook_formats;
use crate::registry::{Argument, Effects, Kind, Tool};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "hook",
    title: "Answer a hook",
    description: "Answers a client's hook event with the errors that are new, in that client's form.",
    core: false,
    effects: Effects::READS,
    arguments: &[&[
        Argument::new("client", Kind::OneOf(hook_formats::CLIENTS), "Whose hook it is"),
        Argument::new("event", Kind::Text, "The client's name for the event"),
        Argument::new("session", Kind::Text, "The client's id of the conversation"),
        Argument::new("cwd", Kind::Text, "The agent's working directory"),
        Argument::new("stopHookActive", Kind::Text, "`true` if a hook has just held the agent up"),
    ]],
    fields: &[],
    run,
};

static PAST: LazyLock<Mutex<KeptPast>> = LazyLock::new(Mutex::default);

fn run(call: &Call) -> Result<Output, ToolError> {
    let text = |name| call.arguments.text(name).unwrap_or_default();
    let payload = json!({
        "hook_event_name": text("event"),
        "session_id": text("session"),
        "cwd": text("cwd"),
        "stop_hook_active": text("stopHookActive") == "true",
    });
    let workspaces = |_: &Path| call.workspaces();
    let output = cache_folder(&LoadOptions::from_environment()).and_then(|cache| {
        let hook =
            Hook { cache: &cache, workspaces: &workspaces, past: &PAST, control: call.control };
        let here = call.workspaces().start();
        hook_formats::respond(text("client"), &payload, here, |event| hook.answer(event))
    });
    Ok(Output::of_json(output.unwrap_or(json!({}))))
}
