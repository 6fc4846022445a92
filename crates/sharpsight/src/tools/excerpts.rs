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

pub struct Excerpt {
    pub file: String,
    pub checksum: String,
    pub lines: Lines,
    /// A line and a column.
    pub start: (u32, usize),
    /// The last line, and the column before which it ends, if not at its end.
    end: (u32, Option<usize>),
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
            start: (first, 1),
            end: (last, None),
            max_lines: usize::MAX,
            declares: None,
        }
    }

    /// The last that `maxLines` allows.
    pub fn last_line(&self) -> u32 {
        (self.start.0 as usize - 1).saturating_add(self.max_lines).min(self.end.0 as usize) as u32
    }

    /// Each line's number, first column and text.
    pub fn shown(&self) -> impl Iterator<Item = (u32, usize, &str)> {
        (self.start.0..=self.last_line()).map(|line| {
            let (text, column) =
                (self.lines.get(line), if line == self.start.0 { self.start.1 } else { 1 });
            let end = self
                .end
                .1
                .filter(|_| line == self.end.0)
                .and_then(|column| offset_of(text, column));
            (line, column, &text[offset_of(text, column).unwrap_or(0)..end.unwrap_or(text.len())])
        })
    }

    /// The request for all that it selects from a place on.
    pub fn request_from(&self, line: u32, column: usize) -> Value {
        parts::sparse(json!({
            "file": self.file,
            "startLine": line,
            "startColumn": (column > 1).then_some(column),
            "endLine": self.end.0,
            "endColumn": self.end.1,
            "expectedChecksum": self.checksum,
        }))
    }

    /// The request for what `maxLines` has cut off.
    pub fn rest(&self) -> Option<Value> {
        (self.last_line() < self.end.0).then(|| self.request_from(self.last_line() + 1, 1))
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

/// None past the end of the line, and inside a surrogate pair.
fn offset_of(line: &str, column: usize) -> Option<usize> {
    let mut next = 1;
    let characters =
        line.char_indices().map(|(at, c)| (at, c.len_utf16())).chain([(line.len(), 0)]);
    let mut columns = characters.map(|(at, width)| {
        next += width;
        (at, next - width)
    });
    columns.find(|&(_, here)| here == column).map(|(at, _)| at)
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
    let hint = r#"A request is like {"symbol": "Cart.Add"} or {"file": "Cart.cs", "startLine": 1, "endLine": 9}."#;
    let fields = request.as_object();
    let fields = fields
        .ok_or_else(|| ToolError::invalid_argument(format!("{request} is not an object"), hint))?;
    let arguments = Arguments::check(&get_source_text::TOOL, fields)?;
    match arguments.given().keys().find(|name| SELECTION.iter().all(|known| known.name != *name)) {
        Some(name) => {
            Err(ToolError::invalid_argument(format!("`{name}` belongs to the whole call"), hint))
        }
        None => Ok(arguments),
    }
}

/// Never empty.
pub fn select(call: &Call, request: &Arguments) -> Result<Vec<Excerpt>, ToolError> {
    // A client that fills in defaults sends a start of 1.
    let has_start = ["startLine", "startColumn"]
        .iter()
        .any(|name| request.integer(name).is_some_and(|at| at > 1));
    let has_range =
        has_start || request.integer("endLine").or(request.integer("endColumn")).is_some();
    let project = request.text("project").or(call.arguments.text("project"));
    let hint =
        "Give `symbol`, or `file` with an optional `startLine` and `endLine`, or `requests`.";
    let mut excerpts = match (request.text("symbol"), request.text("file")) {
        (Some(symbol), None) if !has_range => {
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
    // A range that an edit has made invalid is reported as the edit.
    if let Some(expected) = request.text("expectedChecksum")
        && !excerpts.iter().any(|it| is_same_checksum(expected, &it.checksum))
    {
        let message =
            format!("{} has checksum {}, not {expected}", excerpts[0].file, excerpts[0].checksum);
        return Err(ToolError::new(
            "content_changed",
            message,
            "Read it again without `expectedChecksum`.",
        ));
    }
    if has_range {
        narrow(&mut excerpts[0], request)?;
    }
    let max_lines = request.integer("maxLines").or(call.arguments.integer("maxLines"));
    excerpts.iter_mut().for_each(|excerpt| excerpt.max_lines = max_lines.unwrap_or(usize::MAX));
    Ok(excerpts)
}

fn declarations(
    call: &Call,
    symbol: &str,
    project: Option<&str>,
    only: Option<usize>,
) -> Result<Vec<Excerpt>, ToolError> {
    let solution = call.arguments.text("solution");
    let places: Vec<_> = [symbol].into_iter().chain(project).collect();
    let opened = call.workspaces().open(solution, &places, call.control)?;
    let entity = sharpsight_navigation::select(&opened.snapshot, symbol, project, call.control)?;
    let parts = entity.source_lines();
    if parts.is_empty() {
        let why = entity
            .assembly()
            .map_or("has no declaration to show".to_owned(), |it| format!("is compiled in {it}"));
        let message = format!("{} {why}", entity.full_name());
        return Err(ToolError::new(
            "no_source",
            message,
            "get_symbol_detail gives its signature and members.",
        ));
    }
    if let Some(index) = only.filter(|&index| index >= parts.len()) {
        let message = format!(
            "`declarationIndex` is {index}, but the last of {} is {}",
            entity.full_name(),
            parts.len() - 1
        );
        return Err(ToolError::invalid_argument(message, "It starts at 0."));
    }
    // Each request may lead to a solution of its own, which the answer does not name.
    let is_elsewhere = !opened.is_default && solution.is_none();
    let wanted =
        parts.iter().enumerate().filter(|&(index, _)| only.is_none_or(|only| only == index));
    let excerpts = wanted.map(|(index, (file, range))| {
        let name =
            if is_elsewhere { path::to_slashes(&file.path) } else { file.relative_path.clone() };
        Excerpt {
            declares: Some(Declaration { symbol: entity.listed_name(), index, count: parts.len() }),
            ..Excerpt::whole_lines(
                name,
                Lines::new(file.text.clone()),
                *range.start(),
                *range.end(),
            )
        }
    });
    Ok(excerpts.collect())
}

fn narrow(excerpt: &mut Excerpt, request: &Arguments) -> Result<(), ToolError> {
    let (file, count) = (&excerpt.file, excerpt.lines.count() as usize);
    let start =
        (request.integer("startLine").unwrap_or(1), request.integer("startColumn").unwrap_or(1));
    let end_column = request.integer("endColumn");
    let end = request.integer("endLine").or(end_column.map(|_| start.0)).unwrap_or(usize::MAX);
    let hint = "Lines and columns start at 1; `endLine` is inclusive, and `endColumn` exclusive.";
    let invalid = |message| Err(ToolError::new("position_invalid", message, hint));
    for (line, column) in [start].into_iter().chain(end_column.map(|column| (end, column))) {
        if line > count.max(1) {
            return invalid(format!("{file} has {count} lines, and no line {line}"));
        }
        let text = excerpt.lines.get(line as u32);
        if offset_of(text, column).is_none() {
            let width = text.encode_utf16().count();
            return invalid(format!(
                "line {line} of {file} has {width} columns, and no character starts at {column}"
            ));
        }
    }
    if (end, end_column.unwrap_or(usize::MAX)) < start {
        return invalid(format!(
            "the range ends in line {end}, before it starts in line {}",
            start.0
        ));
    }
    (excerpt.start, excerpt.end) = ((start.0 as u32, start.1), (end.min(count) as u32, end_column));
    Ok(())
}
