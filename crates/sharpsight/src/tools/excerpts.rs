//! What the arguments of `get_source_text` select.

use serde_json::{Value, json};
use sharpsight_navigation::Lines;
use sharpsight_vfs::path;

use super::{files, get_source_text, parts};
use crate::error::ToolError;
use crate::registry::{Argument, Arguments, Kind};
use crate::server::Call;

/// `next` repeats the requests, and must leave room for lines.
const MAX_REQUESTS: usize = 20;
/// The shortest start of a checksum that stands for it.
const LEAST_CHECKSUM_DIGITS: usize = 8;
/// As much of a checksum as text gives, which is enough to tell a change.
const SHOWN_CHECKSUM_DIGITS: usize = 16;

const ONE_BASED: Kind = Kind::Integer { min: 1, max: u64::MAX, default: None };

/// What a call, or one of its `requests`, selects.
pub const SELECTION: &[Argument] = &[
    Argument::new("symbol", Kind::Place, "Cart.Add or file.cs:line"),
    Argument::new("project", Kind::Place, "Whose symbol or file is meant").unlisted(),
    Argument::new("file", Kind::Place, "Any text file"),
    Argument::new("startLine", ONE_BASED, "Default 1"),
    Argument::new("endLine", ONE_BASED, "Inclusive"),
    Argument::new("startColumn", ONE_BASED, "Where `startLine` starts").unlisted(),
    Argument::new("endColumn", ONE_BASED, "Where `endLine` ends; exclusive").unlisted(),
    Argument::new(
        "declarationIndex",
        Kind::Integer { min: 0, max: u64::MAX, default: None },
        "One part of a partial symbol, from 0",
    )
    .unlisted(),
    Argument::new(
        "maxLines",
        Kind::Integer { min: 1, max: 2_000, default: None },
        "The most lines of each selection",
    )
    .unlisted(),
    Argument::new("expectedChecksum", Kind::Text, "Fail if the file changed").unlisted(),
];

/// Those that a batch may give once for all its requests.
const DEFAULTS: [&str; 2] = ["project", "maxLines"];

/// A range of a file. Lines and columns start at 1, and columns count UTF-16 units.
pub struct Excerpt {
    pub file: String,
    pub checksum: String,
    pub lines: Lines,
    pub start_line: u32,
    pub start_column: usize,
    end_line: u32,
    /// The column before which it ends, if not at the end of its last line.
    end_column: Option<usize>,
    max_lines: usize,
    pub declares: Option<Declaration>,
}

pub struct Declaration {
    pub symbol: String,
    pub index: usize,
    pub count: usize,
}

impl Excerpt {
    fn whole_lines(file: String, lines: Lines, first: u32, last: u32) -> Self {
        let checksum = lines.checksum();
        Self {
            file,
            checksum,
            lines,
            start_line: first,
            start_column: 1,
            end_line: last,
            end_column: None,
            max_lines: usize::MAX,
            declares: None,
        }
    }

    /// The last line that `maxLines` allows.
    pub fn last_line(&self) -> u32 {
        let allowed = (self.start_line as usize - 1).saturating_add(self.max_lines);
        allowed.min(self.end_line as usize) as u32
    }

    /// Each line's number, first column and text.
    pub fn shown(&self) -> impl Iterator<Item = (u32, usize, &str)> {
        (self.start_line..=self.last_line()).map(|line| {
            let mut text = self.lines.get(line);
            if line == self.end_line
                && let Some(end) = self.end_column.and_then(|column| offset_of(text, column))
            {
                text = &text[..end];
            }
            let column = if line == self.start_line { self.start_column } else { 1 };
            (line, column, &text[offset_of(text, column).unwrap_or(0)..])
        })
    }

    /// The request for all that it selects from a place on.
    pub fn request_from(&self, line: u32, column: usize) -> Value {
        parts::sparse(json!({
            "file": self.file,
            "startLine": line,
            "startColumn": if column > 1 { Some(column) } else { None },
            "endLine": self.end_line,
            "endColumn": self.end_column,
            "expectedChecksum": self.checksum,
        }))
    }

    /// The request for what `maxLines` has cut off.
    pub fn rest(&self) -> Option<Value> {
        if self.last_line() >= self.end_line {
            return None;
        }
        Some(self.request_from(self.last_line() + 1, 1))
    }
}

pub fn short_checksum(checksum: &str) -> &str {
    &checksum[..SHOWN_CHECKSUM_DIGITS]
}

/// Whether what a caller wrote is a checksum, or enough of its start.
pub fn is_same_checksum(written: &str, checksum: &str) -> bool {
    let written = written.trim().to_lowercase();
    written.len() >= LEAST_CHECKSUM_DIGITS && checksum.starts_with(&written)
}

/// The byte at which a column starts. There is none past the end of the line, or inside a surrogate
/// pair.
fn offset_of(line: &str, wanted: usize) -> Option<usize> {
    let mut column = 1;
    for (offset, character) in line.char_indices() {
        if column == wanted {
            return Some(offset);
        }
        column += character.len_utf16();
    }
    if column == wanted { Some(line.len()) } else { None }
}

/// The checked requests of a call that has several.
pub fn batch(call: &Call) -> Result<Option<Vec<Result<Arguments, ToolError>>>, ToolError> {
    let given = call.arguments.given();
    let Some(requests) = given.get("requests").and_then(Value::as_array) else { return Ok(None) };
    if let Some(stray) =
        SELECTION.iter().find(|it| !DEFAULTS.contains(&it.name) && given.contains_key(it.name))
    {
        let message = format!("`{}` cannot be given beside `requests`", stray.name);
        return Err(ToolError::invalid_argument(message, "Move it into a request."));
    }
    if requests.len() > MAX_REQUESTS {
        let message = format!("there are {} requests; the limit is {MAX_REQUESTS}", requests.len());
        return Err(ToolError::invalid_argument(message, "Split the batch."));
    }
    Ok(Some(requests.iter().map(check).collect()))
}

fn check(request: &Value) -> Result<Arguments, ToolError> {
    let hint = "A request is like {\"symbol\": \"Cart.Add\"} or {\"file\": \"Cart.cs\", \
                \"startLine\": 1, \"endLine\": 9}.";
    let Some(fields) = request.as_object() else {
        return Err(ToolError::invalid_argument(format!("{request} is not an object"), hint));
    };
    let arguments = Arguments::check(&get_source_text::TOOL, fields)?;
    for name in arguments.given().keys() {
        if SELECTION.iter().all(|known| known.name != name) {
            let message = format!("`{name}` belongs to the whole call");
            return Err(ToolError::invalid_argument(message, hint));
        }
    }
    Ok(arguments)
}

/// The excerpts that a call, or one request of its batch, selects. There is at least one.
pub fn select(call: &Call, request: &Arguments) -> Result<Vec<Excerpt>, ToolError> {
    let project = request.text("project").or(call.arguments.text("project"));
    let hint =
        "Give `symbol`, or `file` with an optional `startLine` and `endLine`, or `requests`.";
    let mut excerpts = match (request.text("symbol"), request.text("file")) {
        (Some(symbol), None) if !has_range(request) => {
            declarations(call, symbol, project, request.integer("declarationIndex"))?
        }
        (None, Some(file)) => {
            let file = files::read_in(call, file, project)?;
            let lines = Lines::new(file.text);
            let count = lines.count();
            vec![Excerpt::whole_lines(file.name, lines, 1, count)]
        }
        (None, None) => {
            return Err(ToolError::new("missing_argument", "nothing is selected", hint));
        }
        (Some(_), _) => {
            return Err(ToolError::invalid_argument("`symbol` takes no file or lines", hint));
        }
    };
    // The checksum comes first, so that a range which an edit has made invalid is reported as the
    // edit.
    if let Some(expected) = request.text("expectedChecksum")
        && !excerpts.iter().any(|excerpt| is_same_checksum(expected, &excerpt.checksum))
    {
        let Excerpt { file, checksum, .. } = &excerpts[0];
        let message = format!("{file} has checksum {checksum}, not {expected}");
        let hint = "Read it again without `expectedChecksum`.";
        return Err(ToolError::new("content_changed", message, hint));
    }
    if has_range(request) {
        narrow(&mut excerpts[0], request)?;
    }
    if let Some(max_lines) = request.integer("maxLines").or(call.arguments.integer("maxLines")) {
        for excerpt in &mut excerpts {
            excerpt.max_lines = max_lines;
        }
    }
    Ok(excerpts)
}

fn has_range(request: &Arguments) -> bool {
    // A client that fills in defaults sends a start of 1, which narrows nothing.
    let is_past_start = |name| request.integer(name).is_some_and(|at| at > 1);
    let is_given = |name| request.integer(name).is_some();
    is_past_start("startLine")
        || is_past_start("startColumn")
        || is_given("endLine")
        || is_given("endColumn")
}

/// The declarations of a symbol, or just the one at the index `only`.
fn declarations(
    call: &Call,
    symbol: &str,
    project: Option<&str>,
    only: Option<usize>,
) -> Result<Vec<Excerpt>, ToolError> {
    let solution = call.arguments.text("solution");
    let places: Vec<_> = [symbol].into_iter().chain(project).collect();
    let opened = call.workspaces().open(solution, &places, call.control)?;
    let entity = sharpsight_frameworks::select(&opened.snapshot, symbol, project, call.control)?;
    let parts = entity.source_lines();
    let count = parts.len();
    if count == 0 {
        let message = match entity.assembly() {
            Some(assembly) => format!("{} is compiled in {assembly}", entity.full_name()),
            None => format!("{} has no declaration to show", entity.full_name()),
        };
        let hint = "get_symbol_detail gives its signature and members.";
        return Err(ToolError::new("no_source", message, hint));
    }
    if let Some(index) = only
        && index >= count
    {
        let (name, last) = (entity.full_name(), count - 1);
        let message = format!("`declarationIndex` is {index}, but the last of {name} is {last}");
        return Err(ToolError::invalid_argument(message, "It starts at 0."));
    }
    // Each request may lead to a solution of its own, which the answer does not name.
    let is_elsewhere = !opened.is_default && solution.is_none();
    let mut excerpts = Vec::new();
    for (index, (file, range)) in parts.iter().enumerate() {
        if only.is_some_and(|only| only != index) {
            continue;
        }
        let name =
            if is_elsewhere { path::to_slashes(&file.path) } else { file.relative_path.clone() };
        let lines = Lines::new(file.text.clone());
        let mut excerpt = Excerpt::whole_lines(name, lines, *range.start(), *range.end());
        let symbol = super::parts::titled(entity, entity.listed_name());
        excerpt.declares = Some(Declaration { symbol, index, count });
        excerpts.push(excerpt);
    }
    Ok(excerpts)
}

/// Narrows a whole file to the request's lines and columns.
fn narrow(excerpt: &mut Excerpt, request: &Arguments) -> Result<(), ToolError> {
    let start_line = request.integer("startLine").unwrap_or(1);
    let start_column = request.integer("startColumn").unwrap_or(1);
    let end_column = request.integer("endColumn");
    let end_line = match request.integer("endLine") {
        Some(line) => line,
        None if end_column.is_some() => start_line,
        None => usize::MAX,
    };
    check_position(excerpt, start_line, start_column)?;
    // A range of whole lines may run past the end of the file.
    if let Some(end_column) = end_column {
        check_position(excerpt, end_line, end_column)?;
    }
    if (end_line, end_column.unwrap_or(usize::MAX)) < (start_line, start_column) {
        return Err(invalid_position(format!(
            "the range ends in line {end_line}, before it starts in line {start_line}"
        )));
    }
    excerpt.start_line = start_line as u32;
    excerpt.start_column = start_column;
    excerpt.end_line = end_line.min(excerpt.lines.count() as usize) as u32;
    excerpt.end_column = end_column;
    Ok(())
}

fn check_position(excerpt: &Excerpt, line: usize, column: usize) -> Result<(), ToolError> {
    let file = &excerpt.file;
    let count = excerpt.lines.count() as usize;
    if line > count.max(1) {
        return Err(invalid_position(format!("{file} has {count} lines, and no line {line}")));
    }
    let text = excerpt.lines.get(line as u32);
    if offset_of(text, column).is_none() {
        let width = text.encode_utf16().count();
        return Err(invalid_position(format!(
            "line {line} of {file} has {width} columns, and no character starts at {column}"
        )));
    }
    Ok(())
}

fn invalid_position(message: String) -> ToolError {
    let hint = "Lines and columns start at 1; `endLine` is inclusive, and `endColumn` exclusive.";
    ToolError::new("position_invalid", message, hint)
}
