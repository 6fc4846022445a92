//! `get_source_text`: the lines of declarations and ranges, one or a batch.

use serde_json::json;

use super::excerpts::{self, Excerpt, SELECTION};
use super::{files, parts};
use crate::answer::{Entry, List, Origin, Output, Report, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

/// A longer line is split, so that a page can end inside it. Even if JSON escapes every byte, a
/// piece fits any budget.
const PIECE_BYTES: usize = 400;

pub const TOOL: Tool = Tool {
    name: "get_source_text",
    title: "Read source",
    description: "The source of a symbol, or a file's lines, or a batch. Unlike grep it knows \
                  where a declaration ends.",
    core: true,
    effects: Effects::READS,
    arguments: &[
        SELECTION,
        &[Argument::new("requests", Kind::Objects(SELECTION), "Up to 20")],
        shared::ANSWER,
    ],
    fields: &[
        ("total", "integer"),
        ("complete", "boolean"),
        ("lines", "array"),
        ("failures", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let (mut excerpts, mut failures) = (Vec::new(), Vec::new());
    match excerpts::batch(call)? {
        None => excerpts.extend(
            excerpts::select(call, &call.arguments)?.into_iter().map(|excerpt| (0, excerpt)),
        ),
        Some(requests) => {
            for (index, request) in requests.into_iter().enumerate() {
                call.control.check()?;
                match request.and_then(|request| excerpts::select(call, &request)) {
                    Ok(selected) => {
                        excerpts.extend(selected.into_iter().map(|excerpt| (index, excerpt)))
                    }
                    Err(error) => failures.push((index, error)),
                }
            }
        }
    }

    let entries: Vec<_> =
        excerpts.iter().flat_map(|(request, excerpt)| entries(*request, excerpt)).collect();
    let is_split =
        entries.len() > excerpts.iter().map(|(_, excerpt)| excerpt.shown().count()).sum();
    let nouns =
        if is_split { ("piece", "lines and pieces of long lines") } else { ("line", "lines") };
    let rests: Vec<_> = excerpts.iter().filter_map(|(_, excerpt)| excerpt.rest()).collect();
    let failed = failures.iter().map(|(index, error)| {
        parts::failure_entry(format!("requests[{index}] failed"), json!({"request": index}), error)
    });
    let mut report = Report {
        lists: vec![
            List::new("lines", nouns, entries.into_iter()),
            List::new("failures", ("failed request", "failed requests"), failed).of_doubts(),
        ],
        digest: failures
            .iter()
            .map(|(index, error)| format!("requests[{index}] failed: {}", error.code))
            .collect(),
        notes: rests.iter().map(|rest| format!("cut by maxLines; the rest is {rest}")).collect(),
        complete: Some(rests.is_empty()),
        ..Report::default()
    };
    if !rests.is_empty() {
        report.set("rest", rests);
    }
    let headings: Vec<_> = excerpts.iter().map(|(_, excerpt)| heading(excerpt)).collect();
    call.answer_from_files(report, &files::version(headings.iter().map(String::as_str)))
}

/// `Shop/Cart.cs lines 8-17 of 40  Shop.Cart  part 1 of 2  checksum 5f0c…`
fn heading(excerpt: &Excerpt) -> String {
    let declares = excerpt.declares.as_ref();
    parts::columns([
        Some(format!(
            "{} lines {}-{} of {}",
            excerpt.file,
            excerpt.start.0,
            excerpt.last_line(),
            excerpt.lines.count()
        )),
        declares.map(|it| it.symbol.clone()),
        declares
            .filter(|it| it.count > 1)
            .map(|it| format!("part {} of {}", it.index + 1, it.count)),
        Some(format!("checksum {}", excerpts::short_checksum(&excerpt.checksum))),
    ])
}

/// The pieces of a text that starts at a column, each with its own; an empty text has one.
fn pieces(column: usize, text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = Some((column, text));
    std::iter::from_fn(move || {
        let (column, rest) = next?;
        let (piece, later) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
        next = (!later.is_empty()).then(|| (column + piece.encode_utf16().count(), later));
        Some((column, piece))
    })
}

fn entries(request: usize, excerpt: &Excerpt) -> impl Iterator<Item = Entry<'_>> {
    let origin = Origin { file: &excerpt.file, ..Origin::default() };
    excerpt.shown().flat_map(move |(line, column, text)| {
        let entry = move |(column, text)| {
            Entry::new(origin, move || row(request, excerpt, line, column, text))
        };
        pieces(column, text).map(entry)
    })
}

fn row(request: usize, excerpt: &Excerpt, line: u32, column: usize, text: &str) -> Row {
    let declares = excerpt.declares.as_ref();
    let selection = ((line, column) == excerpt.start).then(|| {
        parts::sparse(json!({
            "request": request,
            "symbol": declares.map(|it| &it.symbol),
            "declarationIndex": declares.map(|it| it.index),
            "declarationCount": declares.map(|it| it.count),
            "startLine": line,
            "endLine": excerpt.last_line(),
            "totalLines": excerpt.lines.count(),
            "checksum": excerpt.checksum,
        }))
    });
    let column = (column > 1).then_some(column);
    Row {
        headings: vec![heading(excerpt)],
        text: column
            .map_or_else(|| format!("{line}:{text}"), |column| format!("{line}+{column}:{text}")),
        json: parts::sparse(
            json!({"file": excerpt.file, "line": line, "column": column, "text": text, "selection": selection}),
        ),
    }
}
