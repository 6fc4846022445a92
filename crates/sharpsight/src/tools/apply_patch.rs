//! `apply_patch`: replaces text or a declaration, and says what that broke.

use sharpsight_edit::change::Original;
use sharpsight_edit::patch::{
    CheckedPatch, DeclarationRequest, Mismatch, Patch, Selected, TextRequest, apply_patch,
};
use sharpsight_navigation::{Lines, WHOLE_LINE_BYTES};
use sharpsight_workspace::Snapshot;

use super::{diagnostics, excerpts, files, patch_batch, refactoring};
use crate::answer::{List, Output, Report, clip, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "apply_patch",
    title: "Patch a file",
    description: "Replaces text in a file, or a symbol's whole declaration, and gives the diff \
                  and the compile errors that this brought anywhere, which an edit after grep \
                  does not. Keeps encoding and line ends. `edits` also adds members, and creates, moves and deletes files.",
    core: false,
    effects: Effects::EDITS,
    arguments: &[
        &[
            Argument::new("file", Kind::Place, "Path"),
            Argument::new("oldString", Kind::Text, "Whole tokens; C# layout may differ"),
            Argument::new("newString", Kind::Content, "Empty deletes").required_without("edits"),
            Argument::switch("replaceAll", ""),
            Argument::new("symbol", Kind::Place, "Replace this declaration"),
            Argument::new("expectedChecksum", Kind::Text, "From get_source_text"),
            Argument::new(
                "edits",
                Kind::Objects(patch_batch::FIELDS),
                "Many in one write, in order",
            ),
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

fn run(call: &Call) -> Result<Output, ToolError> {
    if let Some(edits) = call.arguments.given().get("edits").and_then(|edits| edits.as_array()) {
        return patch_batch::run(call, edits);
    }
    apply_patch(
        call,
        |snapshot| Ok(requested_patch(call, snapshot)?.into()),
        |opened, checked| call.answer_once(opened, describe(call, &opened.snapshot, checked)),
    )
}

fn requested_patch(call: &Call, snapshot: &Snapshot) -> Result<Patch, ToolError> {
    let arguments = &call.arguments;
    let new_text = arguments.text("newString").unwrap_or_default();
    let project = arguments.text("project");
    let file = match arguments.text("file") {
        Some(written) => Some(files::read_in(call, written, project)?),
        None => None,
    };
    match (arguments.text("symbol"), file, arguments.text("oldString")) {
        (Some(symbol), file, None) => {
            let file = file.as_ref().map(|file| file.path.as_path());
            let request = DeclarationRequest { symbol, project, file, new_text };
            let patch = Patch::of_declaration(snapshot, request, call.control)?;
            check_checksum(call, &patch.file, &snapshot.relative(&patch.file.path))?;
            Ok(patch)
        }
        (None, Some(file), Some(old)) => {
            let code_page = snapshot.solution().code_page_of(&file.path);
            let original =
                Original { path: file.path, text: file.text, hash: file.hash, code_page };
            check_checksum(call, &original, &file.name)?;
            let request =
                TextRequest { old, new: new_text, replaces_all: arguments.switch("replaceAll") };
            Patch::of_text(original.into(), request)
                .map_err(|mismatch| refusal(&file.name, &mismatch))
        }
        _ => Err(ToolError::invalid_argument(
            "nothing is selected, or two things are",
            "Give `file` with `oldString`, or else `symbol`.",
        )),
    }
}

fn check_checksum(call: &Call, file: &Original, name: &str) -> Result<(), ToolError> {
    let Some(expected) = call.arguments.text("expectedChecksum") else { return Ok(()) };
    let actual = Lines::new(file.text.clone()).checksum();
    if excerpts::is_same_checksum(expected, &actual) {
        return Ok(());
    }
    let actual = excerpts::short_checksum(&actual);
    let message =
        format!("{name} has checksum {actual}, not {}; nothing was written", expected.trim());
    Err(ToolError::new("content_changed", message, "Read it again with get_source_text."))
}

pub(super) fn refusal(file: &str, mismatch: &Mismatch) -> ToolError {
    let (code, problem, hint, lines) = match mismatch {
        Mismatch::Absent(lines) => (
            "no_match",
            format!("{file} does not hold `oldString`"),
            if lines.is_empty() { "Read the file again." } else { "The nearest text is:" },
            lines,
        ),
        Mismatch::InsideTokens(lines) => (
            "no_match",
            format!("in {file}, `oldString` starts or ends inside a word or token"),
            "Give whole ones:",
            lines,
        ),
        Mismatch::Several(lines) => (
            "ambiguous_match",
            format!("{file} holds `oldString` {} times", lines.len()),
            "Give more of the text around one, or set `replaceAll`:",
            lines,
        ),
    };
    let candidates = lines
        .iter()
        .map(|line| format!("{}:{}", line.number, clip(&line.text, WHOLE_LINE_BYTES)))
        .collect();
    ToolError {
        candidates,
        ..ToolError::new(code, format!("{problem}; nothing was written"), hint)
    }
}

fn describe<'a>(call: &Call, snapshot: &Snapshot, checked: &'a CheckedPatch) -> Report<'a> {
    let (patch, file) = (&checked.patches[0], &checked.outcome.files[0]);
    let name = snapshot.relative(&patch.file.path);
    let mut report = Report::default();
    let mut head =
        format!("{name}: {} written", counted(patch.count(), ("replacement", "replacements")));
    match &patch.selected {
        Selected::Text { is_loose, partial_matches } => {
            if *is_loose {
                head += ", matched apart from white space";
            }
            if *partial_matches > 0 && call.arguments.switch("replaceAll") {
                let places = counted(*partial_matches, ("place", "places"));
                report.notes.push(format!(
                    "left alone: {places} where `oldString` is a part of a longer word or token"
                ));
            }
        }
        Selected::Declaration { dropped_attributes } => {
            report.notes.extend(dropped_attributes.iter().map(|name| dropped_attribute_note(name)));
        }
    }
    report.notes.extend_from_slice(&checked.load_problems);
    // The caller's checksum is now out of date, and the next patch needs this one.
    if call.arguments.text("expectedChecksum").is_some() {
        let checksum = Lines::new(file.text.as_str().into()).checksum();
        head += &format!("  checksum {}", excerpts::short_checksum(&checksum));
        report.set("checksum", checksum);
    }
    report.head.push(head);
    report.set("file", name);
    report.set("replacements", patch.count());
    report.set("notes", report.notes.clone());

    add_errors(&mut report, checked, call);
    report.lists.push(refactoring::hunk_list(file.hunks()));
    report
}

pub(super) fn dropped_attribute_note(name: &str) -> String {
    format!("the attribute {name} is gone, since `newString` does not have it")
}

pub(super) fn add_errors<'a>(report: &mut Report<'a>, checked: &'a CheckedPatch, call: &Call) {
    let errors = diagnostics::entries(&checked.changes.errors.found, call);
    report.lists.push(List::new("newErrors", diagnostics::NEW_ERRORS, errors).counting_files());
    diagnostics::add_changes(report, &checked.changes, call);
}
