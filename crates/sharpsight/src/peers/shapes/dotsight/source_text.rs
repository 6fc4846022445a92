//! `get_source_text`, which cuts each selection itself, so that its `next` is a request.

use serde_json::{Value, json};

use crate::answer::Format;
use crate::error::ToolError;
use crate::peers::shapes::with;
use crate::server::Call;
use crate::tools::excerpts::{self, Excerpt};
use crate::tools::parts::sparse;

/// For a batch's own fields.
const RESERVE_BYTES: usize = 300;
/// A selection is not started with less room than this.
const LEAST_BYTES: usize = 1_200;

pub fn source_text(call: &Call) -> Result<Value, ToolError> {
    let paging = call.paging();
    let (mut room, reduction) =
        (paging.bytes() - RESERVE_BYTES, sparse(json!({"outputBudget": paging.reduction()})));
    let Some(requests) = excerpts::batch(call)? else {
        return Ok(with(item(call, &excerpts::select(call, &call.arguments)?[0], room), reduction));
    };
    let (count, mut results) = (requests.len(), Vec::new());
    for request in requests {
        if room < LEAST_BYTES {
            break;
        }
        let result = match request.and_then(|request| excerpts::select(call, &request)) {
            Ok(selected) => item(call, &selected[0], room),
            Err(error) => {
                with(json!({"status": "error"}), super::failure(error.render(Format::Json).json))
            }
        };
        let Some(rest) = room.checked_sub(result.to_string().len() + 1) else { break };
        room = rest;
        results.push(result);
    }
    let next = (results.len() < count).then_some(results.len());
    let complete = next.is_none() && results.iter().all(|result| result["status"] == "ok");
    Ok(with(json!({"results": results, "nextRequestIndex": next, "complete": complete}), reduction))
}

fn item(call: &Call, excerpt: &Excerpt, room: usize) -> Value {
    let is_loaded = || {
        call.open().is_ok_and(|opened| {
            sharpsight_navigation::find_file(&opened.snapshot, &excerpt.file).is_ok()
        })
    };
    let declares = excerpt.declares.as_ref();
    let head = sparse(json!({
        "file": excerpt.file,
        "origin": if declares.is_some() || is_loaded() { "workspace" } else { "disk" },
        "checksum": excerpt.checksum,
        "symbol": declares.map(|it| &it.symbol),
        "declarationIndex": declares.map(|it| it.index),
        "declarationCount": declares.map(|it| it.count),
        "totalLines": excerpt.lines.count(),
        "startLine": excerpt.start_line,
    }));
    let fixed =
        head.to_string().len() + excerpt.request_from(u32::MAX, usize::MAX).to_string().len() + 100;
    let (mut room, mut source, mut last, mut next) =
        (room.saturating_sub(fixed), String::new(), excerpt.start_line, excerpt.rest());
    for (line, column, text) in excerpt.shown() {
        let number = format!("{line}: ");
        let mut used = number.len() + 2;
        let is_too_much = |c: char| {
            used += if c.is_control() {
                6
            } else {
                c.len_utf8() + usize::from(matches!(c, '"' | '\\'))
            };
            used > room
        };
        let cut = text.find(is_too_much).or((used > room).then_some(0));
        // Only a line that fits no page is split.
        let kept = &text[..cut.map_or(text.len(), |cut| if source.is_empty() { cut } else { 0 })];
        if cut.is_none() || !kept.is_empty() {
            source += &format!("{}{number}{kept}", if source.is_empty() { "" } else { "\n" });
            last = line;
        }
        if cut.is_some() {
            next = Some(excerpt.request_from(line, column + kept.encode_utf16().count()));
            break;
        }
        room -= used;
    }
    let status = if next.is_some() { "truncated" } else { "ok" };
    with(
        head,
        json!({
            "endLine": last,
            "source": source,
            "status": status,
            "truncated": next.is_some(),
            "next": next,
        }),
    )
}
