//! `apply_patch`: replaces text or a declaration, and says what that broke.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;
use sharpsight_analysis::new_errors;
use sharpsight_analysis::patch::{diff_hunks, find_matches, nearest_lines};
use sharpsight_syntax::LineIndex;
use sharpsight_workspace::write::{self, FileEdit, Replacement, Writer, replaced};
use sharpsight_workspace::{Edit, Opened};

use super::{diagnostics, files, parts, writing};
use crate::answer::{Entry, List, Origin, Output, Report, Row, clip, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_LINE_BYTES: usize = 200;

pub const TOOL: Tool = Tool {
    name: "apply_patch",
    title: "Patch a file",
    description: "Replaces text in a file, or a symbol's whole declaration, and gives the diff and the compile errors that this \
        brought anywhere, which an edit after grep does not. Keeps encoding and line ends.",
    core: false,
    effects: Effects::EDITS,
    arguments: &[
        &[
            Argument::new("file", Kind::Place, "Path"),
            Argument::new("oldString", Kind::Text, "White space may differ"),
            Argument::new("newString", Kind::Content, "Empty deletes").required(),
            Argument::switch("replaceAll", ""),
            Argument::new("symbol", Kind::Place, "Replace this declaration"),
            shared::PROJECT,
        ],
        shared::ANSWER,
    ],
    fields: &[("file", "string"), ("replacements", "integer"), ("newErrors", "array"), ("diff", "array")],
    run,
};

struct Patch {
    path: PathBuf,
    text: Arc<str>,
    hash: u64,
    replacements: Vec<Replacement>,
    is_loose: bool,
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let _turn = write::take_turn();
    let (opened, recovery) = writing::open_settled(call)?;
    let before = &*opened.snapshot;
    let Patch { path, text, hash, replacements, is_loose } = patch(call, &opened)?;
    let (name, count, new_text) = (before.relative(&path), replacements.len(), replaced(&text, &replacements));
    let edits = [FileEdit { path: path.clone(), hash, replacements, moved_to: None }];
    let writer = Writer::new(call.workspaces().files(), &before.solution().directory, Some(before));
    writer.check(&edits).map_err(|error| writing::failure(before, &error))?;
    let after = before.with_edits(&[Edit { path, text: Some(new_text.clone()) }], call.control);
    // An edit that leaves the solution unloadable is still the caller's to make.
    let errors =
        after.as_ref().ok().map(|after| new_errors(before, after, call.control)).transpose()?.unwrap_or_default();
    call.control.check()?;
    writer.write(&format!("patching {name}"), &edits).map_err(|error| writing::failure(before, &error))?;

    let how = if is_loose { ", matched apart from white space" } else { "" };
    let mut report = Report {
        head: vec![format!("{name}: {} written{how}", counted(count, ("replacement", "replacements")))],
        ..Report::default()
    };
    report.notes.extend(recovery);
    match &after {
        Ok(after) => report.notes.extend(
            after
                .diagnostics()
                .iter()
                .filter(|it| !before.diagnostics().contains(it))
                .map(|it| after.shorten_paths(&it.message)),
        ),
        Err(error) => report.notes.push(format!("the solution no longer loads: {error}")),
    }
    report.set("file", name);
    report.set("replacements", count);
    report.set("notes", report.notes.clone());
    report.lists.push(diagnostics::list("newErrors", ("new error", "new errors"), errors.found.iter()));
    diagnostics::add_doubts(&mut report, &errors);
    let hunks = diff_hunks(&text, &new_text).into_iter().map(|hunk| {
        let text = hunk.lines().map(|line| clip(line, MAX_LINE_BYTES)).collect::<Vec<_>>().join("\n");
        Entry::new(Origin::default(), move || Row { headings: Vec::new(), text: text.clone(), json: json!(text) })
    });
    report.lists.push(List::new("diff", ("hunk", "hunks"), hunks));
    call.answer_once(&opened, report)
}

fn patch(call: &Call, opened: &Opened) -> Result<Patch, ToolError> {
    let arguments = &call.arguments;
    let new = arguments.text("newString").unwrap_or_default();
    let file =
        arguments.text("file").map(|written| files::read_in(call, written, arguments.text("project"))).transpose()?;
    match (arguments.text("symbol"), file, arguments.text("oldString")) {
        (Some(_), file, None) => {
            let (source, replacement) =
                parts::selected(call, opened)?.replacement(file.as_ref().map(|it| it.path.as_path()), new)?;
            Ok(Patch {
                path: source.path.clone(),
                text: source.text.clone(),
                hash: source.hash,
                replacements: vec![replacement],
                is_loose: false,
            })
        }
        (None, Some(file), Some(old)) => {
            let matches = find_matches(&file.text, old);
            match matches.spans.len() {
                0 => return Err(no_match(&file, old)),
                2.. if !arguments.switch("replaceAll") => return Err(several_matches(&file, &matches.spans)),
                _ => {}
            }
            let replacements = matches.replacements(&file.text, old, new);
            Ok(Patch { path: file.path, text: file.text, hash: file.hash, replacements, is_loose: matches.is_loose })
        }
        _ => Err(ToolError::invalid_argument(
            "nothing is selected, or two things are",
            "Give `file` with `oldString`, or else `symbol`.",
        )),
    }
}

fn no_match(file: &files::TextFile, old: &str) -> ToolError {
    let message = format!("{} does not hold `oldString`; nothing was written", file.name);
    let Some((first, lines)) = nearest_lines(&file.text, old) else {
        return ToolError::new("no_match", message, "Read the file again.");
    };
    let candidates =
        (first..).zip(lines).map(|(number, line)| format!("{number}:{}", clip(line, MAX_LINE_BYTES))).collect();
    ToolError { candidates, ..ToolError::new("no_match", message, "The nearest text is:") }
}

fn several_matches(file: &files::TextFile, spans: &[sharpsight_syntax::Span]) -> ToolError {
    let lines = LineIndex::new(file.text.clone());
    let describe = |span: &sharpsight_syntax::Span| {
        let line = lines.line(span.start);
        format!("{line}:{}", clip(&file.text[lines.line_span(line).unwrap_or_default().range()], MAX_LINE_BYTES))
    };
    let message = format!("{} holds `oldString` {} times; nothing was written", file.name, spans.len());
    let error = ToolError::new("ambiguous_match", message, "Give more of the text around one, or set `replaceAll`:");
    ToolError { candidates: spans.iter().map(describe).collect(), ..error }
}
