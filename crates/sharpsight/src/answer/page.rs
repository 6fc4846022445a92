//! Cuts a report to one page within its budget, as text and as JSON.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::paging::LARGEST_INLINE_BUDGET;
use super::{Entry, Filters, Format, List, Output, Paging, Report, Row, clip, counted};
use crate::error::ToolError;

const MAX_PROJECTS_IN_HEAD: usize = 12;

/// Renders the page of `report` that the call asks for. `version` identifies the content that it
/// was made from.
pub fn render(
    mut report: Report,
    filters: &Filters,
    paging: &Paging,
    version: &str,
) -> Result<Output, ToolError> {
    for list in &mut report.lists {
        filters.narrow(list);
    }
    let has_doubts = report.lists.iter().any(|list| list.holds_doubts && !list.entries.is_empty());
    report.complete = report.complete.map(|complete| complete && !has_doubts);
    let pager = Pager::new(&report, paging, version);
    pager.check_version()?;
    if paging.format == Format::Summary {
        return Ok(pager.shrink_to_fit(|max_string| pager.compose(0, &[], max_string)));
    }
    let offset = paging.arguments.integer("offset").unwrap_or(0);
    if offset > pager.entries.len() {
        let message = format!(
            "`offset` is {offset}, but the answer has {}",
            counted(pager.entries.len(), ("entry", "entries"))
        );
        return Err(ToolError::invalid_argument(
            message,
            "Take the arguments of `next`, or leave `offset` out.",
        ));
    }
    Ok(pager.page(offset))
}

struct Pager<'a> {
    report: &'a Report<'a>,
    paging: &'a Paging<'a>,
    version: &'a str,
    /// Every entry that the filters kept, with the index of its list.
    entries: Vec<(usize, &'a Entry<'a>)>,
    totals: String,
    /// The number of results in each project, the largest first.
    by_project: Vec<(&'a str, usize)>,
}

impl<'a> Pager<'a> {
    fn new(report: &'a Report, paging: &'a Paging, version: &'a str) -> Self {
        let lists = report.lists.iter().enumerate();
        let entries: Vec<_> = lists
            .flat_map(|(index, list)| list.entries.iter().map(move |entry| (index, entry)))
            .collect();
        let mut counts = BTreeMap::new();
        // Counts by project are given for the first list, and only if all of it is listed.
        if let Some(results) = report.lists.first()
            && results.unlisted == 0
        {
            for entry in results.entries.iter().filter(|entry| !entry.origin.project.is_empty()) {
                *counts.entry(entry.origin.project).or_insert(0) += 1;
            }
        }
        let mut by_project: Vec<_> = counts.into_iter().collect();
        by_project.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        Self { report, paging, version, entries, totals: totals(report), by_project }
    }

    /// A continuation's version is `CONTENT:LIST:FILE`. It carries the place where the page
    /// stopped, so that any process can say where to resume after an edit.
    fn continuation(&self, offset: usize) -> Value {
        let mut arguments = self.paging.arguments.given().clone();
        arguments.insert("offset".into(), json!(offset));
        let version = match self.entries.get(offset) {
            Some((list, entry)) if !entry.origin.file.is_empty() => {
                format!("{}:{list}:{}", self.version, entry.origin.file)
            }
            _ => self.version.to_owned(),
        };
        arguments.insert("expectedSnapshotVersion".into(), json!(version));
        Value::Object(arguments)
    }

    fn check_version(&self) -> Result<(), ToolError> {
        let Some(expected) = self.paging.arguments.text("expectedSnapshotVersion") else {
            return Ok(());
        };
        let mut parts = expected.splitn(3, ':');
        if parts.next() == Some(self.version) {
            return Ok(());
        }
        if self.report.is_final {
            let message = "the code has changed since that version; nothing was written";
            return Err(ToolError::new(
                "content_changed",
                message,
                "Look at the code again before you edit it.",
            ));
        }
        let place = parts.next().and_then(|list| list.parse().ok()).zip(parts.next());
        let (offset, hint) = match place {
            Some((list, file)) => {
                (self.resume_at(list, file), format!("Call again with `next` to resume at {file}."))
            }
            None => (0, "Call again with `next` to start over.".to_owned()),
        };
        let error =
            ToolError::new("content_changed", "the code has changed since the previous page", hint);
        Err(ToolError { next: Some(Box::new(self.continuation(offset))), ..error })
    }

    /// Where `file` starts in a list, or would. A list that is not in the order of its files starts
    /// over.
    fn resume_at(&self, list: usize, file: &str) -> usize {
        let start = self.entries.partition_point(|(index, _)| *index < list);
        let entries = self.report.lists.get(list).map_or(&[][..], |list| &list.entries);
        let in_order = entries.is_sorted_by_key(|entry| entry.origin.file);
        start + if in_order { entries.partition_point(|entry| entry.origin.file < file) } else { 0 }
    }

    fn page(&self, offset: usize) -> Output {
        let max_results = self.paging.arguments.integer("maxResults").unwrap_or(usize::MAX);
        let mut rows = Vec::new();
        let mut least_bytes = 0;
        for (list, entry) in self.entries[offset..].iter().take(max_results) {
            if least_bytes > self.paging.budget.bytes {
                break;
            }
            let row = (entry.row)();
            least_bytes += if self.paging.format == Format::Json {
                row.json.to_string().len()
            } else {
                row.text.len()
            };
            rows.push((*list, row));
        }
        let whole = self.compose(offset, &rows, usize::MAX);
        if self.paging.fits(&whole) {
            return whole;
        }
        let counts: Vec<_> = (1..rows.len()).collect();
        let fitting = counts.partition_point(|&count| {
            self.paging.fits(&self.compose(offset, &rows[..count], usize::MAX))
        });
        // A page always advances, by one shortened entry if need be.
        let rows = &rows[..fitting.max(1).min(rows.len())];
        self.shrink_to_fit(|max_string| self.compose(offset, rows, max_string))
    }

    /// Shortens the longest strings of an answer until it fits.
    fn shrink_to_fit(&self, compose: impl Fn(usize) -> Output) -> Output {
        let limits = [usize::MAX, 2_048, 1_024, 512, 256, 128, 64];
        limits
            .into_iter()
            .map(&compose)
            .find(|output| self.paging.fits(output))
            .unwrap_or_else(|| compose(32))
    }

    /// Whether a long list has an entry for each project and no more, so that counts by project say
    /// nothing.
    fn is_one_per_project(&self) -> bool {
        self.by_project.len() > MAX_PROJECTS_IN_HEAD && self.by_project[0].1 == 1
    }

    fn compose(&self, offset: usize, rows: &[(usize, Row)], max_string: usize) -> Output {
        let end = offset + rows.len();
        let is_summary = self.paging.format == Format::Summary;
        let next = (end < self.entries.len() && !is_summary && !self.report.is_final)
            .then(|| self.continuation(end));
        let projects = if is_summary {
            max_string.max(MAX_PROJECTS_IN_HEAD)
        } else if offset == 0 && next.is_some() && !self.is_one_per_project() {
            MAX_PROJECTS_IN_HEAD
        } else {
            0
        };
        let page =
            Page { offset, rows, next, projects: projects.min(self.by_project.len()), max_string };
        if self.paging.is_json() {
            let reshape = self.paging.reshape.unwrap_or(&|json, _| json);
            let summary = if self.totals.is_empty() {
                self.report.head.join(" ")
            } else {
                self.totals.clone()
            };
            return Output::of_json(reshape(self.json(&page), &summary));
        }
        let json = if self.paging.structured { self.json(&page) } else { Value::Null };
        Output { text: self.text(&page), json, is_error: false }
    }

    fn text(&self, page: &Page) -> String {
        let mut lines = self.report.head.clone();
        if !self.totals.is_empty() {
            lines.push(self.totals.clone());
        }
        if page.offset == 0 {
            lines.extend(self.report.notes.iter().cloned());
        }
        if let Some(asked) = self.paging.reduced_from {
            lines.push(format!(
                "maxOutputBytes reduced from {asked} to {LARGEST_INLINE_BUDGET}: set \
                 allowLargeOutput"
            ));
        }
        if page.projects > 0 {
            lines.push(self.project_counts(page.projects));
        }
        if page.offset == 0 && page.rows.len() < self.entries.len() {
            lines.extend(self.report.digest.iter().cloned());
        }
        if !page.rows.is_empty() && page.rows.len() < self.entries.len() {
            lines.push(format!(
                "showing {}-{} of {}",
                page.offset + 1,
                page.offset + page.rows.len(),
                self.entries.len()
            ));
        }
        add_rows(&mut lines, page.rows);
        let mut lines: Vec<_> = lines.iter().map(|line| clip(line, page.max_string)).collect();
        lines.extend(page.next.as_ref().map(|next| format!("next: {next}").into()));
        lines.join("\n")
    }

    /// Gives `by project: Shop 12, Api 3, 4 others 5`, with the first `shown` projects named.
    fn project_counts(&self, shown: usize) -> String {
        let (listed, others) = self.by_project.split_at(shown);
        let mut counts: Vec<_> =
            listed.iter().map(|(project, count)| format!("{project} {count}")).collect();
        if !others.is_empty() {
            let total: usize = others.iter().map(|(_, count)| count).sum();
            counts.push(format!("{} others {total}", others.len()));
        }
        format!("by project: {}", counts.join(", "))
    }

    fn json(&self, page: &Page) -> Value {
        let mut fields = self.report.fields.clone();
        if let Some(results) = self.report.lists.first() {
            fields.insert("total".into(), json!(results.total()));
        }
        if let Some(complete) = self.report.complete {
            fields.insert("complete".into(), json!(complete));
        }
        for (index, list) in self.report.lists.iter().enumerate() {
            let named = |suffix: &str| {
                if index == 0 { suffix.to_lowercase() } else { format!("{}{suffix}", list.field) }
            };
            if index > 0 && !list.entries.is_empty() || list.limit.is_some() {
                fields.insert(format!("{}Total", list.field), json!(list.total()));
            }
            if !list.hidden.is_empty() {
                fields.insert(named("Hidden"), counts_object(&list.hidden));
            }
        }
        if page.projects > 0 {
            fields.insert("byProject".into(), counts_object(&self.by_project[..page.projects]));
        }
        if let Some(reduction) = self.paging.reduction() {
            fields.insert("outputBudget".into(), reduction);
        }
        if self.paging.format != Format::Summary {
            for (index, list) in self.report.lists.iter().enumerate() {
                let rows = page.rows.iter().filter(|(list, _)| *list == index);
                fields.insert(list.field.into(), rows.map(|(_, row)| row.json.clone()).collect());
            }
        }
        if page.max_string != usize::MAX {
            for value in fields.values_mut() {
                shorten(value, page.max_string);
            }
            fields.insert("shortened".into(), json!(true));
        }
        fields.insert("snapshotVersion".into(), json!(self.version));
        fields.insert("next".into(), page.next.clone().unwrap_or_default());
        Value::Object(fields)
    }
}

/// One attempt at a page.
struct Page<'a> {
    offset: usize,
    rows: &'a [(usize, Row)],
    next: Option<Value>,
    /// How many projects' counts are shown.
    projects: usize,
    /// The length in bytes past which a line or a JSON string is cut.
    max_string: usize,
}

/// Adds each row, indented under its headings. A heading that it shares with the row before it is
/// not repeated.
fn add_rows(lines: &mut Vec<String>, rows: &[(usize, Row)]) {
    let indented = |depth: usize, text: &str| format!("{}{text}", "  ".repeat(depth));
    let mut open: &[String] = &[];
    for (_, row) in rows {
        let shared = open.iter().zip(&row.headings).take_while(|(old, new)| old == new).count();
        for (depth, heading) in row.headings.iter().enumerate().skip(shared) {
            lines.push(indented(depth, heading));
        }
        for line in row.text.lines() {
            lines.push(indented(row.headings.len(), line));
        }
        open = &row.headings;
    }
}

/// `3 references in 2 files (4 hidden by includeTests), 1 unresolved, incomplete`
fn totals(report: &Report) -> String {
    let describe = |list: &List| {
        let mut text = list.count.clone().unwrap_or_else(|| counted(list.total(), list.nouns));
        if list.unlisted > 0 {
            text += &format!(" ({} listed)", list.entries.len());
        }
        let files: BTreeSet<_> = list
            .entries
            .iter()
            .map(|entry| entry.origin.file)
            .filter(|file| !file.is_empty())
            .collect();
        if list.counts_files && !files.is_empty() {
            text += &format!(" in {}", counted(files.len(), ("file", "files")));
        }
        if !list.hidden.is_empty() {
            let counts: Vec<_> = list
                .hidden
                .iter()
                .map(|(filter, count)| format!("{count} hidden by {filter}"))
                .collect();
            text += &format!(" ({})", counts.join(", "));
        }
        text
    };
    let mut parts = Vec::new();
    for (index, list) in report.lists.iter().enumerate() {
        // That a list is empty is worth saying only of the results, and of a section of them.
        let is_section = list.limit.is_some() && !list.holds_doubts;
        if index == 0 || is_section || !list.entries.is_empty() || !list.hidden.is_empty() {
            parts.push(describe(list));
            parts.extend(list.sequel.clone());
        }
    }
    parts.extend_from_slice(&report.other_totals);
    if let Some(is_complete) = report.complete {
        parts.push(if is_complete { "complete" } else { "incomplete" }.to_owned());
    }
    parts.join(", ")
}

fn counts_object(counts: &[(&str, usize)]) -> Value {
    Value::Object(
        counts.iter().map(|&(name, count)| (name.to_owned(), json!(count))).collect::<Map<_, _>>(),
    )
}

fn shorten(value: &mut Value, max_string: usize) {
    match value {
        Value::String(text) => *text = clip(text, max_string).into_owned(),
        Value::Array(items) => {
            items.truncate(max_string / 16);
            for item in items {
                shorten(item, max_string);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                shorten(field, max_string);
            }
        }
        _ => {}
    }
}
