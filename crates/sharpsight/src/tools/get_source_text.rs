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

/// What the requests of a call gave, each with the request's index.
#[derive(Default)]
struct Results {
    excerpts: Vec<(usize, Excerpt)>,
    failures: Vec<(usize, ToolError)>,
}

impl Results {
    /// A single request fails the call. One of a batch fails alone.
    fn of(call: &Call) -> Result<Self, ToolError> {
        let mut results = Self::default();
        let Some(requests) = excerpts::batch(call)? else {
            results.add(0, excerpts::select(call, &call.arguments)?);
            return Ok(results);
        };
        for (index, request) in requests.into_iter().enumerate() {
            call.control.check()?;
            match request.and_then(|request| excerpts::select(call, &request)) {
                Ok(selected) => results.add(index, selected),
                Err(error) => results.failures.push((index, error)),
            }
        }
        Ok(results)
    }

    fn add(&mut self, request: usize, selected: Vec<Excerpt>) {
        self.excerpts.extend(selected.into_iter().map(|excerpt| (request, excerpt)));
    }
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let Results { excerpts, failures } = Results::of(call)?;
    let mut report = Report { lists: vec![line_list(&excerpts)], ..Report::default() };

    let mut failed = Vec::new();
    for (index, error) in &failures {
        let heading = format!("requests[{index}] failed");
        report.digest.push(format!("{heading}: {}", error.code));
        failed.push(parts::failure_entry(heading, json!({"request": index}), error));
    }
    let nouns = ("failed request", "failed requests");
    report.lists.push(List::new("failures", nouns, failed.into_iter()).of_doubts());

    let rests: Vec<_> = excerpts.iter().filter_map(|(_, excerpt)| excerpt.rest()).collect();
    report.notes.extend(rests.iter().map(|rest| format!("cut by maxLines; the rest is {rest}")));
    report.complete = Some(rests.is_empty());
    if !rests.is_empty() {
        report.set("rest", rests);
    }
    // The headings hold the checksums, so they change whenever the text does.
    let headings: Vec<_> = excerpts.iter().map(|(_, excerpt)| heading(excerpt)).collect();
    call.answer_from_files(report, &files::version(headings.iter().map(String::as_str)))
}

/// A line of an excerpt, or a piece of a long one.
#[derive(Clone, Copy)]
struct Piece<'a> {
    line: u32,
    column: usize,
    text: &'a str,
}

fn line_list(excerpts: &[(usize, Excerpt)]) -> List<'_> {
    let mut entries = Vec::new();
    let mut nouns = ("line", "lines");
    for (request, excerpt) in excerpts {
        let origin = Origin { file: &excerpt.file, ..Origin::default() };
        for (line, mut column, mut rest) in excerpt.shown() {
            // An empty line has one piece too.
            loop {
                let (text, later) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
                let piece = Piece { line, column, text };
                entries.push(Entry::new(origin, move || row(*request, excerpt, piece)));
                if later.is_empty() {
                    break;
                }
                nouns = ("piece", "lines and pieces of long lines");
                column += text.encode_utf16().count();
                rest = later;
            }
        }
    }
    List::new("lines", nouns, entries.into_iter())
}

/// `Shop/Cart.cs lines 8-17 of 40  Shop.Cart  part 1 of 2  checksum 5f0c…`
fn heading(excerpt: &Excerpt) -> String {
    let (first, last, total) = (excerpt.start_line, excerpt.last_line(), excerpt.lines.count());
    let mut columns = vec![format!("{} lines {first}-{last} of {total}", excerpt.file)];
    if let Some(declaration) = &excerpt.declares {
        columns.push(declaration.symbol.clone());
        if declaration.count > 1 {
            columns.push(format!("part {} of {}", declaration.index + 1, declaration.count));
        }
    }
    columns.push(format!("checksum {}", excerpts::short_checksum(&excerpt.checksum)));
    columns.join(parts::GAP)
}

fn row(request: usize, excerpt: &Excerpt, piece: Piece) -> Row {
    let Piece { line, column, text } = piece;
    let (place, later_column) = if column > 1 {
        (format!("{line}+{column}"), Some(column))
    } else {
        (line.to_string(), None)
    };
    let mut json = parts::sparse(
        json!({"file": excerpt.file, "line": line, "column": later_column, "text": text}),
    );
    // In JSON, an excerpt's first piece says what the heading says in text.
    if line == excerpt.start_line && column == excerpt.start_column {
        let declares = excerpt.declares.as_ref();
        json["selection"] = parts::sparse(json!({
            "request": request,
            "symbol": declares.map(|it| &it.symbol),
            "declarationIndex": declares.map(|it| it.index),
            "declarationCount": declares.map(|it| it.count),
            "startLine": line,
            "endLine": excerpt.last_line(),
            "totalLines": excerpt.lines.count(),
            "checksum": excerpt.checksum,
        }));
    }
    Row { headings: vec![heading(excerpt)], text: format!("{place}:{text}"), json }
}
