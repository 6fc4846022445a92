//! How each client spells a hook's event, and how it wants the answer.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::value::RawValue;
use serde_json::{Value, json};
use sharpsight_hook::{Event, Moment};
use sharpsight_vfs::path;

pub const CLIENTS: &[&str] = &["claude-code", "codex", "copilot", "gemini", "cursor"];

/// The fields of an event. One that cannot be read is null: a tool's output may be cut inside a
/// character, or nested very deeply.
pub fn read(text: &str) -> Option<Value> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(text).ok()?;
    let read = |(key, raw): (String, &RawValue)| {
        (key, serde_json::from_str(raw.get()).unwrap_or(Value::Null))
    };
    Some(Value::Object(fields.into_iter().map(read).collect()))
}

/// Takes an event, has it answered, and gives what to print. That is nothing for an event that is
/// not understood. `here` stands in where the event names no folder.
pub fn respond(
    client: &str,
    payload: &Value,
    here: &Path,
    answer: impl FnOnce(&Event) -> Option<String>,
) -> Option<Value> {
    let text = |keys: &[&str]| {
        keys.iter().find_map(|&key| payload[key].as_str().filter(|text| !text.is_empty()))
    };
    let name = text(&["hook_event_name", "hookEventName"]).or_else(|| name_by_fields(payload))?;
    let folder = text(&["cwd"]).or(payload["workspace_roots"][0].as_str());
    let event = Event {
        moment: moment(name, payload)?,
        session: text(&["session_id", "sessionId", "conversation_id"])
            .unwrap_or_default()
            .to_owned(),
        folder: path::join(here, folder.unwrap_or(".")),
    };
    let message = event.folder.is_dir().then(|| answer(&event)).flatten();
    if name == "beforeSubmitPrompt" {
        return Some(json!({"continue": true}));
    }
    let message = message?;
    Some(match (client, event.moment) {
        ("cursor", Moment::Stop { .. }) => json!({"followup_message": message}),
        ("cursor", _) => json!({"additional_context": message}),
        (_, Moment::Stop { .. }) => json!({"decision": "block", "reason": message}),
        ("copilot", _) => json!({"additionalContext": message}),
        _ => json!({"hookSpecificOutput": {"hookEventName": name, "additionalContext": message}}),
    })
}

/// Copilot's own events do not say their names.
fn name_by_fields(payload: &Value) -> Option<&'static str> {
    let telling = [
        ("toolName", "postToolUse"),
        ("stopReason", "agentStop"),
        ("prompt", "userPromptSubmitted"),
        ("source", "sessionStart"),
    ];
    telling.into_iter().find(|(field, _)| payload.get(field).is_some()).map(|(_, name)| name)
}

fn moment(name: &str, payload: &Value) -> Option<Moment> {
    let is_repeat = payload["stop_hook_active"] == true || payload["loop_count"].as_u64() > Some(0);
    match name.to_lowercase().as_str() {
        "sessionstart"
        | "userpromptsubmit"
        | "userpromptsubmitted"
        | "beforeagent"
        | "beforesubmitprompt" => Some(Moment::Prompt),
        "posttooluse" | "posttoolusefailure" | "posttoolbatch" | "aftertool" => {
            Some(Moment::AfterTool)
        }
        // Cursor also sends this when the user has interrupted the agent.
        "stop" if payload["status"] == "aborted" => None,
        "stop" | "agentstop" | "afteragent" => Some(Moment::Stop { is_repeat }),
        _ => None,
    }
}
