//! Builds the sorts of row and entry that many lists have.

use serde_json::Value;
use sharpsight_navigation::{Entity, Location};

use super::{joined, placed};
use crate::answer::{Entry, Format, List, Origin, Row};
use crate::error::ToolError;
use crate::server::Call;

/// What filters and counts go by, for an entry at a place. A compiled symbol has no place.
pub fn origin<'s>(location: impl Into<Option<Location<'s>>>) -> Origin<'s> {
    let Some(at) = location.into() else { return Origin::default() };
    Origin { project: at.project, file: at.file, in_test: at.in_test, sharers: at.sharers }
}

/// The origin of what some applications reach. It counts for each of them, and for the project
/// that declares it. In a linked file it counts only for them.
pub fn origin_in<'s>(call: &Call, location: Location<'s>, applications: &[&'s str]) -> Origin<'s> {
    let declared = origin(location);
    let is_linked = !declared.sharers.is_empty() && !applications.is_empty();
    let reached = applications.iter().map(|&project| Origin { project, sharers: &[], ..declared });
    let all: Vec<_> = (!is_linked).then_some(declared).into_iter().chain(reached).collect();
    all.iter().copied().find(|&origin| call.filters.keeps(origin)).unwrap_or(all[0])
}

/// A row under the name of its file. Its JSON has the place, followed by `fields`.
pub fn row_at<'s>(location: impl Into<Option<Location<'s>>>, text: String, fields: Value) -> Row {
    let location = location.into();
    let heading = location.map(|at| at.file.to_owned());
    Row { headings: Vec::from_iter(heading), text, json: placed(location, fields) }
}

/// The row of a declaration, under its file or assembly.
pub fn declaration_row(entity: Entity, text: &str, json: Value) -> Row {
    if let Some(at) = entity.location() {
        let text = format!("{}:{} {text}", at.line, at.column);
        return Row { headings: vec![at.file.to_owned()], text, json };
    }
    let heading = entity.assembly().map(|assembly| format!("in {assembly}"));
    Row { headings: Vec::from_iter(heading), text: text.to_owned(), json }
}

/// The error of one item of a batch. `item` has the fields that say which.
pub fn failure_entry(heading: String, item: Value, error: &ToolError) -> Entry<'_> {
    Entry::new(Origin::default(), move || {
        let output = error.render(Format::Text);
        Row {
            headings: vec![heading.clone()],
            text: output.text,
            json: joined(item.clone(), output.json),
        }
    })
}

/// A text that is paged line by line.
pub fn lines<'a>(field: &'static str, lines: &'a [impl AsRef<str>]) -> List<'a> {
    let row = |line: &str| Row { headings: Vec::new(), text: line.to_owned(), json: line.into() };
    let entries =
        lines.iter().map(|line| Entry::new(Origin::default(), move || row(line.as_ref())));
    List::new(field, ("line", "lines"), entries)
}
