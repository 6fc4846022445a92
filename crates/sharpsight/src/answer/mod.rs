//! What a tool answers, and the one mechanism that filters, pages and formats it.
//!
//! A tool builds a [`Report`]: a head, and lists of entries. An entry is rendered only if it is on
//! the page.

mod filter;
mod page;
mod paging;

use std::borrow::Cow;

use serde_json::{Map, Value};
use sharpsight_workspace::Sharer;

pub use filter::Filters;
pub use page::render;
pub use paging::{Budget, Paging};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Summary,
}

impl Format {
    pub fn named(name: Option<&str>) -> Self {
        match name.map(|name| name.trim().to_lowercase()).as_deref() {
            Some("json" | "structured") => Self::Json,
            Some("summary") => Self::Summary,
            _ => Self::Text,
        }
    }
}

/// A finished answer or error. Each of `text` and `json` is whole alone.
pub struct Output {
    pub text: String,
    pub json: Value,
    pub is_error: bool,
}

impl Output {
    /// JSON as the whole answer. A string is given as plain text.
    pub fn of_json(json: Value) -> Self {
        Self {
            text: json.as_str().map_or_else(|| json.to_string(), str::to_owned),
            json,
            is_error: false,
        }
    }
}

/// A tool's whole answer, before it is narrowed and cut to a page.
#[derive(Default)]
pub struct Report<'a> {
    /// The lines before the totals.
    pub head: Vec<String>,
    /// The same facts as `head` and `notes`, for JSON.
    pub fields: Map<String, Value>,
    /// What the totals count besides the lists.
    pub other_totals: Vec<String>,
    /// The lines after the totals, on the first page only.
    pub notes: Vec<String>,
    /// What the later pages hold, for a summary and for a first page that is cut.
    pub digest: Vec<String>,
    /// The first list holds the results proper; pages run through all of them in order.
    pub lists: Vec<List<'a>>,
    /// Whether nothing but the entries of a list of doubts could hide a result. `None` where the
    /// question does not arise.
    pub complete: Option<bool>,
    /// Whether it has no further pages, since the call has changed something.
    pub is_final: bool,
}

impl Report<'_> {
    pub fn set(&mut self, field: &str, value: impl Into<Value>) {
        self.fields.insert(field.to_owned(), value.into());
    }
}

/// Entries of one sort.
pub struct List<'a> {
    /// The JSON field.
    pub field: &'static str,
    /// What the totals call one entry, and several.
    pub nouns: (&'static str, &'static str),
    pub entries: Vec<Entry<'a>>,
    /// What the totals say in place of the count and its noun.
    count: Option<String>,
    /// What the totals say right after this list.
    sequel: Option<String>,
    /// Whether the totals say how many files the entries are in.
    counts_files: bool,
    /// Whether an entry that the filters keep makes the answer incomplete.
    holds_doubts: bool,
    /// How many entries each argument has kept out.
    hidden: Vec<(&'static str, usize)>,
    /// The most entries that are listed, of those that the filters keep.
    limit: Option<usize>,
    /// How many the limit has cut off. They count in the totals.
    unlisted: usize,
}

impl<'a> List<'a> {
    pub fn new(
        field: &'static str,
        nouns: (&'static str, &'static str),
        entries: impl Iterator<Item = Entry<'a>>,
    ) -> Self {
        let (counts_files, holds_doubts, hidden, limit, unlisted) = Default::default();
        Self {
            field,
            nouns,
            entries: entries.collect(),
            count: None,
            sequel: None,
            counts_files,
            holds_doubts,
            hidden,
            limit,
            unlisted,
        }
    }

    /// Makes it one section of several: cut to its first entries, and counted even when it is
    /// empty.
    pub fn limit_to(&mut self, limit: usize) {
        self.limit = Some(limit);
    }

    fn total(&self) -> usize {
        self.entries.len() + self.unlisted
    }

    /// Records that one of the tool's own arguments kept some entries out.
    pub fn after_hiding(mut self, argument: &'static str, count: usize) -> Self {
        if count > 0 {
            self.hidden.push((argument, count));
        }
        self
    }

    /// Puts all its rows under one more heading, for an answer with several lists.
    pub fn under(mut self, heading: &'static str) -> Self {
        let headed = |Entry { origin, row }| {
            Entry::new(origin, move || {
                let mut row = row();
                row.headings.insert(0, heading.to_owned());
                row
            })
        };
        self.entries = self.entries.into_iter().map(headed).collect();
        self
    }

    pub fn counted_as(self, count: String) -> Self {
        Self { count: Some(count), ..self }
    }

    pub fn add_to_totals(&mut self, sequel: String) {
        self.sequel = Some(sequel);
    }

    pub fn of_doubts(self) -> Self {
        Self { holds_doubts: true, ..self }
    }

    pub fn counting_files(self) -> Self {
        Self { counts_files: true, ..self }
    }
}

/// Where an entry lies, which is what filters and counts go by. A part that does not apply is
/// empty.
#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    pub project: &'a str,
    pub file: &'a str,
    pub in_test: bool,
    /// All the projects that compile the file, if there are several.
    pub sharers: &'a [Sharer],
}

pub struct Entry<'a> {
    origin: Origin<'a>,
    row: Box<dyn Fn() -> Row + 'a>,
}

impl<'a> Entry<'a> {
    pub fn new(origin: Origin<'a>, row: impl Fn() -> Row + 'a) -> Self {
        Self { origin, row: Box::new(row) }
    }
}

/// An entry as it reads.
pub struct Row {
    /// The headings that it stands under, outermost first. Each is printed when it changes, and
    /// atop a page.
    pub headings: Vec<String>,
    pub text: String,
    pub json: Value,
}

/// `3 files`, or `1 file`.
pub fn counted(count: usize, (one, several): (&str, &str)) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

/// The text, cut between words to at most `max_bytes`, with a mark where it was cut.
pub fn clip(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        return text.into();
    }
    format!(
        "{}…",
        &text[..sharpsight_navigation::cut_before(text, max_bytes.saturating_sub('…'.len_utf8()))]
    )
    .into()
}
