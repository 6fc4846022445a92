//! `get_source_text`: the lines of declarations and ranges, one or a batch.

use std::ops::RangeInclusive;

use serde_json::{Value, json};
use sharpsight_analysis::Lines;
use sharpsight_vfs::{content_hash, path};

use super::{files, parts};
use crate::answer::{Entry, Format, List, Origin, Output, Report, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Arguments, Effects, Kind, Tool, shared};
use crate::server::Call;

/// `next` repeats the requests, and must leave room for lines.
const MAX_REQUESTS: usize = 20;
/// A longer line is split, so that a page can end inside it. Even if JSON escapes every byte, a piece fits any budget.
const PIECE_BYTES: usize = 400;

const LINE: Kind = Kind::Integer { min: 1, max: u64::MAX, default: None };

/// What a call, or one of its `requests`, selects.
const SELECTION: &[Argument] = &[
    Argument::new("symbol", Kind::Place, "Cart.Add or file.cs:line"),
    Argument::new("project", Kind::Place, "Whose symbol is meant"),
    Argument::new("file", Kind::Place, "Any text file"),
    Argument::new("startLine", LINE, "Default 1"),
    Argument::new("endLine", LINE, "Inclusive"),
    Argument::new("expectedChecksum", Kind::Text, "Fail if the file changed"),
];

pub const TOOL: Tool = Tool {
    name: "get_source_text",
    title: "Read source",
    description: "The source of a symbol, or a file's lines, or a batch. Unlike grep it knows where a declaration ends.",
    core: true,
    effects: Effects::READS,
    arguments: &[SELECTION, &[Argument::new("requests", Kind::Objects(SELECTION), "Up to 20")], shared::ANSWER],
    fields: &[("total", "integer"), ("complete", "boolean"), ("lines", "array"), ("failures", "array")],
    run,
};

struct Excerpt {
    request: usize,
    file: String,
    checksum: String,
    lines: Lines,
    range: RangeInclusive<u32>,
    /// The symbol that it declares, and which of its declarations it is, out of how many.
    declares: Option<(String, usize, usize)>,
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let given = call.arguments.given();
    let (mut excerpts, mut failures) = (Vec::new(), Vec::new());
    match given.get("requests").and_then(Value::as_array) {
        None => excerpts = select(call, &call.arguments, 0)?,
        Some(requests) => {
            if let Some(stray) = SELECTION.iter().find(|it| it.name != "project" && given.contains_key(it.name)) {
                let message = format!("`{}` cannot be given beside `requests`", stray.name);
                return Err(ToolError::invalid_argument(message, "Move it into a request."));
            }
            if requests.len() > MAX_REQUESTS {
                let message = format!("there are {} requests; the limit is {MAX_REQUESTS}", requests.len());
                return Err(ToolError::invalid_argument(message, "Split the batch."));
            }
            for (index, request) in requests.iter().enumerate() {
                call.control.check()?;
                match check(request).and_then(|request| select(call, &request, index)) {
                    Ok(selected) => excerpts.extend(selected),
                    Err(error) => failures.push((index, error)),
                }
            }
        }
    }

    let entries: Vec<_> = excerpts.iter().flat_map(entries).collect();
    let is_split = entries.len() > excerpts.iter().map(|excerpt| excerpt.range.clone().count()).sum();
    let nouns = if is_split { ("piece", "lines and pieces of long lines") } else { ("line", "lines") };
    let failed =
        failures.iter().map(|(index, error)| Entry::new(Origin::default(), move || failure_row(*index, error)));
    let report = Report {
        lists: vec![
            List::new("lines", nouns, entries.into_iter()),
            List::new("failures", ("failed request", "failed requests"), failed).of_doubts(),
        ],
        digest: failures.iter().map(|(index, error)| format!("requests[{index}] failed: {}", error.code)).collect(),
        complete: Some(true),
        ..Report::default()
    };
    let content: String = excerpts.iter().map(heading).collect();
    call.answer_from_files(report, &files::checksum(content_hash(content.as_bytes())))
}

fn check(request: &Value) -> Result<Arguments, ToolError> {
    let hint = r#"A request is like {"symbol": "Cart.Add"} or {"file": "Cart.cs", "startLine": 1, "endLine": 9}."#;
    let fields = request.as_object();
    let fields = fields.ok_or_else(|| ToolError::invalid_argument(format!("{request} is not an object"), hint))?;
    let arguments = Arguments::check(&TOOL, fields)?;
    match arguments.given().keys().find(|name| SELECTION.iter().all(|known| known.name != *name)) {
        Some(name) => Err(ToolError::invalid_argument(format!("`{name}` belongs to the whole call"), hint)),
        None => Ok(arguments),
    }
}

fn select(call: &Call, request: &Arguments, index: usize) -> Result<Vec<Excerpt>, ToolError> {
    let has_range = request.integer("startLine").or(request.integer("endLine")).is_some();
    let hint = "Give `symbol`, or `file` with an optional `startLine` and `endLine`, or `requests`.";
    let excerpts = match (request.text("symbol"), request.text("file")) {
        (Some(symbol), None) if !has_range => declarations(call, request, symbol, index)?,
        (None, Some(file)) => vec![range(call, request, file, index)?],
        (None, None) => return Err(ToolError::new("missing_argument", "nothing is selected", hint)),
        (Some(_), _) => return Err(ToolError::invalid_argument("`symbol` takes no file or lines", hint)),
    };
    match request.text("expectedChecksum").map(str::trim) {
        Some(expected) if excerpts.iter().all(|excerpt| excerpt.checksum != expected) => {
            let message = format!("{} has checksum {}, not {expected}", excerpts[0].file, excerpts[0].checksum);
            Err(ToolError::new("content_changed", message, "Read it again without `expectedChecksum`."))
        }
        _ => Ok(excerpts),
    }
}

/// Never empty.
fn declarations(call: &Call, request: &Arguments, symbol: &str, index: usize) -> Result<Vec<Excerpt>, ToolError> {
    let (solution, project) =
        (call.arguments.text("solution"), request.text("project").or(call.arguments.text("project")));
    let places: Vec<_> = [symbol].into_iter().chain(project).collect();
    let opened = call.workspaces().open(solution, &places, call.control)?;
    let entity = sharpsight_analysis::select(&opened.snapshot, symbol, project, call.control)?;
    let parts = entity.source_lines();
    if parts.is_empty() {
        let why =
            entity.assembly().map_or("has no declaration to show".to_owned(), |it| format!("is compiled in {it}"));
        let message = format!("{} {why}", entity.full_name());
        return Err(ToolError::new("no_source", message, "get_symbol_detail gives its signature and members."));
    }
    // Each request may lead to a solution of its own, which the answer does not name.
    let is_elsewhere = !opened.is_default && solution.is_none();
    let excerpts = parts.iter().enumerate().map(|(part, (file, range))| Excerpt {
        request: index,
        file: if is_elsewhere { path::to_slashes(&file.path) } else { file.relative_path.clone() },
        checksum: files::checksum(file.hash),
        lines: Lines::new(file.text.clone()),
        range: range.clone(),
        declares: Some((entity.listed_name(), part + 1, parts.len())),
    });
    Ok(excerpts.collect())
}

fn range(call: &Call, request: &Arguments, written: &str, index: usize) -> Result<Excerpt, ToolError> {
    let file = files::read(call, written)?;
    let lines = Lines::new(file.text);
    let (start, end) = (request.integer("startLine").unwrap_or(1), request.integer("endLine").unwrap_or(usize::MAX));
    let count = lines.count() as usize;
    let invalid =
        |message| ToolError::new("position_invalid", message, "Lines start at 1, and `endLine` is inclusive.");
    if start > count.max(1) {
        return Err(invalid(format!("{} has {count} lines, and no line {start}", file.name)));
    }
    if end < start {
        return Err(invalid(format!("`endLine` {end} is before `startLine` {start}")));
    }
    let range = start as u32..=end.min(count) as u32;
    Ok(Excerpt { request: index, file: file.name, checksum: file.checksum, lines, range, declares: None })
}

/// `Shop/Cart.cs lines 8-17 of 40  Shop.Cart  part 1 of 2  checksum 5f0c…`
fn heading(excerpt: &Excerpt) -> String {
    let (range, declares) = (&excerpt.range, excerpt.declares.as_ref());
    parts::columns([
        Some(format!("{} lines {}-{} of {}", excerpt.file, range.start(), range.end(), excerpt.lines.count())),
        declares.map(|(symbol, ..)| symbol.clone()),
        declares.filter(|(.., count)| *count > 1).map(|(_, part, count)| format!("part {part} of {count}")),
        Some(format!("checksum {}", excerpt.checksum)),
    ])
}

/// The pieces of a line, each with its column; an empty line has one.
fn pieces(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = Some((1, line));
    std::iter::from_fn(move || {
        let (column, rest) = next?;
        let (piece, later) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
        next = (!later.is_empty()).then(|| (column + piece.encode_utf16().count(), later));
        Some((column, piece))
    })
}

fn entries(excerpt: &Excerpt) -> impl Iterator<Item = Entry<'_>> {
    let origin = Origin { file: &excerpt.file, ..Origin::default() };
    excerpt.range.clone().flat_map(move |line| {
        pieces(excerpt.lines.get(line))
            .map(move |(column, text)| Entry::new(origin, move || row(excerpt, line, column, text)))
    })
}

fn row(excerpt: &Excerpt, line: u32, column: usize, text: &str) -> Row {
    let declares = excerpt.declares.as_ref();
    let selection = (line == *excerpt.range.start() && column == 1).then(|| {
        parts::sparse(json!({
            "request": excerpt.request,
            "symbol": declares.map(|(symbol, ..)| symbol),
            "part": declares.map(|(_, part, _)| part),
            "parts": declares.map(|(.., count)| count),
            "startLine": line,
            "endLine": excerpt.range.end(),
            "totalLines": excerpt.lines.count(),
            "checksum": excerpt.checksum,
        }))
    });
    let column = (column > 1).then_some(column);
    Row {
        headings: vec![heading(excerpt)],
        text: column.map_or_else(|| format!("{line}:{text}"), |column| format!("{line}+{column}:{text}")),
        json: parts::sparse(
            json!({"file": excerpt.file, "line": line, "column": column, "text": text, "selection": selection}),
        ),
    }
}

fn failure_row(index: usize, error: &ToolError) -> Row {
    let output = error.render(Format::Text);
    Row {
        headings: vec![format!("requests[{index}] failed")],
        text: output.text,
        json: parts::joined(json!({"request": index}), output.json),
    }
}
