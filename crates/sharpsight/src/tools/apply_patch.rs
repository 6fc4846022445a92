//! `apply_patch`: replaces text or a declaration, and says what that broke.

use serde_json::json;
use sharpsight_check::new_errors;
use sharpsight_edit::patch::{
    Request, diff_hunks, find_matches, nearest_lines, replace_declaration,
};
use sharpsight_navigation::{Lines, WHOLE_LINE_BYTES};
use sharpsight_syntax::{LineIndex, Span};
use sharpsight_vfs::path;
use sharpsight_workspace::write::{self, FileEdit, Replacement, replaced};
use sharpsight_workspace::{Edit, Opened};

use super::files::{self, TextFile};
use super::{diagnostics, excerpts, writing};
use crate::answer::{Entry, List, Origin, Output, Report, Row, clip, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

/// How often a patch is worked out again when another process has changed its file in the meantime.
const MAX_ATTEMPTS: usize = 4;

pub const TOOL: Tool = Tool {
    name: "apply_patch",
    title: "Patch a file",
    description: "Replaces text in a file, or a symbol's whole declaration, and gives the diff \
                  and the compile errors that this brought anywhere, which an edit after grep \
                  does not. Keeps encoding and line ends.",
    core: false,
    effects: Effects::EDITS,
    arguments: &[
        &[
            Argument::new("file", Kind::Place, "Path"),
            Argument::new("oldString", Kind::Text, "Whole tokens; C# layout may differ"),
            Argument::new("newString", Kind::Content, "Empty deletes").required(),
            Argument::switch("replaceAll", ""),
            Argument::new("symbol", Kind::Place, "Replace this declaration"),
            Argument::new("expectedChecksum", Kind::Text, "From get_source_text"),
            shared::PROJECT,
        ],
        shared::ANSWER,
    ],
    fields: &[
        ("file", "string"),
        ("replacements", "integer"),
        ("newErrors", "array"),
        ("diff", "array"),
    ],
    run,
};

struct Patch {
    file: TextFile,
    replacements: Vec<Replacement>,
    /// How many matches or declarations those stand for.
    count: usize,
    is_loose: bool,
    notes: Vec<String>,
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let _turn = write::take_turn();
    for _ in 1..MAX_ATTEMPTS {
        match attempt(call) {
            Err(error) if error.code == "stale_file" => {}
            outcome => return outcome,
        }
    }
    attempt(call)
}

fn attempt(call: &Call) -> Result<Output, ToolError> {
    let opened = writing::open_settled(call)?;
    let before = &*opened.snapshot;
    let Patch { file, replacements, count, is_loose, notes } = plan(call, &opened)?;
    let (name, new_text) = (before.relative(&file.path), replaced(&file.text, &replacements));
    let edits = [FileEdit {
        path: file.path.clone(),
        hash: file.hash,
        code_page: file.code_page,
        replacements,
        moved_to: None,
    }];
    writing::check(before, &edits)?;
    let after = before.with_edits(&[Edit::text(&file.path, &new_text)], call.control);
    // An edit that leaves the solution unloadable is still the caller's to make.
    let errors = after
        .as_ref()
        .ok()
        .map(|after| new_errors(before, after, call.control))
        .transpose()?
        .unwrap_or_default();

    let how = if is_loose { ", matched apart from white space" } else { "" };
    let head = format!("{name}: {} written{how}", counted(count, ("replacement", "replacements")));
    let mut report = Report { head: vec![head], notes, ..Report::default() };
    match &after {
        Ok(after) => {
            let brought =
                after.diagnostics().iter().filter(|it| !before.diagnostics().contains(it));
            report.notes.extend(brought.map(|it| after.shorten_paths(&it.message)));
        }
        Err(error) => report.notes.push(format!("the solution no longer loads: {error}")),
    }
    // The caller's checksum is now out of date, and the next patch needs this one.
    if call.arguments.text("expectedChecksum").is_some() {
        let checksum = Lines::new(new_text.as_str().into()).checksum();
        report.head[0] += &format!("  checksum {}", excerpts::short_checksum(&checksum));
        report.set("checksum", checksum);
    }
    report.set("file", name.as_str());
    report.set("replacements", count);
    report.set("notes", report.notes.clone());
    report.lists.push(diagnostics::list(
        "newErrors",
        ("new error", "new errors"),
        errors.found.iter(),
    ));
    diagnostics::add_doubts(&mut report, &errors);
    let hunks = diff_hunks(&file.text, &new_text).into_iter().map(|hunk| {
        let text =
            hunk.lines().map(|line| clip(line, WHOLE_LINE_BYTES)).collect::<Vec<_>>().join("\n");
        Entry::new(Origin::default(), move || Row {
            headings: Vec::new(),
            text: text.clone(),
            json: json!(text),
        })
    });
    report.lists.push(List::new("diff", ("hunk", "hunks"), hunks));
    writing::commit(call, &opened, &format!("patching {name}"), &edits, report)
}

fn plan(call: &Call, opened: &Opened) -> Result<Patch, ToolError> {
    let arguments = &call.arguments;
    let (new_text, project) =
        (arguments.text("newString").unwrap_or_default(), arguments.text("project"));
    let file =
        arguments.text("file").map(|written| files::read_in(call, written, project)).transpose()?;
    match (arguments.text("symbol"), file, arguments.text("oldString")) {
        (Some(symbol), file, None) => {
            let request = Request {
                symbol,
                project,
                file: file.as_ref().map(|it| it.path.as_path()),
                new_text,
            };
            let patch = replace_declaration(&opened.snapshot, request, call.control)?;
            let file = TextFile::of(patch.source);
            check_checksum(call, &file)?;
            let dropped = patch.dropped_attributes.iter();
            let notes = dropped.map(|name| {
                format!("the attribute {name} is gone, since `newString` does not have it")
            });
            Ok(Patch {
                file,
                replacements: patch.replacements,
                count: 1,
                is_loose: false,
                notes: notes.collect(),
            })
        }
        (None, Some(file), Some(old)) => {
            check_checksum(call, &file)?;
            let code_page = opened.snapshot.solution().code_page_of(&file.path);
            by_text(TextFile { code_page, ..file }, old, new_text, arguments.switch("replaceAll"))
        }
        _ => Err(ToolError::invalid_argument(
            "nothing is selected, or two things are",
            "Give `file` with `oldString`, or else `symbol`.",
        )),
    }
}

fn check_checksum(call: &Call, file: &TextFile) -> Result<(), ToolError> {
    let Some(expected) = call.arguments.text("expectedChecksum") else { return Ok(()) };
    let actual = Lines::new(file.text.clone()).checksum();
    if excerpts::is_same_checksum(expected, &actual) {
        return Ok(());
    }
    let actual = excerpts::short_checksum(&actual);
    let message = format!(
        "{} has checksum {actual}, not {}; nothing was written",
        file.name,
        expected.trim()
    );
    Err(ToolError::new("content_changed", message, "Read it again with get_source_text."))
}

fn by_text(file: TextFile, old: &str, new: &str, replaces_all: bool) -> Result<Patch, ToolError> {
    let matches = find_matches(&file.text, old, path::has_extension(&file.path, "cs"));
    match matches.spans.len() {
        0 if matches.partial.is_empty() => return Err(no_match(&file, old)),
        0 => return Err(only_partial_matches(&file, &matches.partial)),
        2.. if !replaces_all => return Err(several_matches(&file, &matches.spans)),
        _ => {}
    }
    let replacements = matches.replacements(&file.text, old, new);
    let mut notes = Vec::new();
    if replaces_all && !matches.partial.is_empty() {
        let places = counted(matches.partial.len(), ("place", "places"));
        notes.push(format!(
            "left alone: {places} where `oldString` is a part of a longer word or token"
        ));
    }
    Ok(Patch { count: replacements.len(), replacements, is_loose: matches.is_loose, notes, file })
}

fn no_match(file: &TextFile, old: &str) -> ToolError {
    let message = format!("{} does not hold `oldString`; nothing was written", file.name);
    let Some((first, lines)) = nearest_lines(&file.text, old) else {
        return ToolError::new("no_match", message, "Read the file again.");
    };
    let candidates = (first..)
        .zip(lines)
        .map(|(number, line)| format!("{number}:{}", clip(line, WHOLE_LINE_BYTES)))
        .collect();
    ToolError { candidates, ..ToolError::new("no_match", message, "The nearest text is:") }
}

fn only_partial_matches(file: &TextFile, spans: &[Span]) -> ToolError {
    let message = format!(
        "in {}, `oldString` starts or ends inside a word or token; nothing was written",
        file.name
    );
    ToolError {
        candidates: lines_at(file, spans),
        ..ToolError::new("no_match", message, "Give whole ones:")
    }
}

fn several_matches(file: &TextFile, spans: &[Span]) -> ToolError {
    let message =
        format!("{} holds `oldString` {} times; nothing was written", file.name, spans.len());
    let error = ToolError::new(
        "ambiguous_match",
        message,
        "Give more of the text around one, or set `replaceAll`:",
    );
    ToolError { candidates: lines_at(file, spans), ..error }
}

/// The first line of each span, after its number.
fn lines_at(file: &TextFile, spans: &[Span]) -> Vec<String> {
    let lines = LineIndex::new(file.text.clone());
    let describe = |span: &Span| {
        let line = lines.line(span.start);
        format!(
            "{line}:{}",
            clip(&file.text[lines.line_span(line).unwrap_or_default().range()], WHOLE_LINE_BYTES)
        )
    };
    spans.iter().map(describe).collect()
}
