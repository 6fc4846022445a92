//! The results of the tools that run the compiler, write or reload. Our own tool does that work,
//! and its page gains mcpRoslyn's fields.

use serde_json::{Value, json};
use sharpsight_navigation::Location;
use sharpsight_syntax::LineColumn;
use sharpsight_workspace::Snapshot;

use super::solution::load_diagnostics;
use super::symbols::{Place, SymbolInfo, capitalized, full_path};
use crate::peers::Shaping;
use crate::peers::shapes::{entity_of, is_cut, rows, with};

/// The place of one of our rows, which may lie in a file that is not compiled.
fn place(snapshot: &Snapshot, row: &Value) -> Option<Place> {
    let file = row["file"].as_str()?;
    let number = |field: &str| row[field].as_u64().map(|number| number as u32);
    let (line, column) = (number("line").unwrap_or(1), number("column").unwrap_or(1));
    let mut sources = snapshot.markup().iter().chain(snapshot.files());
    let at = sources.find(|source| source.relative_path == file).and_then(|source| {
        let offset = source.lines().offset(LineColumn { line, column })?;
        Some(Location::in_file(snapshot, *source.compilations.first()?, source, offset))
    });
    Some(Place {
        file_path: full_path(snapshot, file),
        line,
        column,
        end_line: number("endLine").unwrap_or(line),
        end_column: number("endColumn").or(at.map(|at| at.end_column())).unwrap_or(column),
        snippet: at.map(|at| at.snippet()).unwrap_or_default(),
    })
}

/// Our rows, each with their `location` and `filePath`.
fn located(shaping: &Shaping, page: &mut Value, field: &str) -> Vec<Value> {
    let locate = |row: Value| {
        let place = shaping.snapshot.and_then(|snapshot| place(snapshot, &row));
        let path = place.as_ref().map(|it| &it.file_path);
        with(json!({"filePath": path, "location": place}), row)
    };
    rows(page, field).into_iter().map(locate).collect()
}

pub fn diagnostics(shaping: &Shaping, mut page: Value) -> Value {
    let mut diagnostics = located(shaping, &mut page, "diagnostics");
    for row in &mut diagnostics {
        row["severity"] = capitalized(row["severity"].as_str().unwrap_or_default()).into();
    }
    let theirs = json!({
        "diagnostics": diagnostics,
        "loadFailures": rows(&mut page, "unchecked"),
        "truncated": is_cut(&page),
    });
    with(page, theirs)
}

pub fn renamed(shaping: &Shaping, mut page: Value) -> Value {
    let theirs = json!({
        "symbol": entity_of(shaping, &page["symbol"]).map(SymbolInfo::of),
        "edits": located(shaping, &mut page, "edits"),
        "conflicts": located(shaping, &mut page, "conflicts"),
        "truncated": is_cut(&page),
    });
    with(page, theirs)
}

pub fn reloaded(shaping: &Shaping, page: Value) -> Value {
    let theirs = json!({
        "loaded": true,
        "durationMs": shaping.call.control.elapsed().as_millis() as u64,
        "diagnostics": shaping.snapshot.map(load_diagnostics),
    });
    with(page, theirs)
}
