//! The `edits` of `apply_patch`: many edits in one write and one check.

use std::path::PathBuf;

use serde_json::{Map, Value};
use sharpsight_edit::patch::{
    Batch, CheckedPatch, DeclarationRequest, Patch, Patches, Selected, TextRequest, apply_patch,
};
use sharpsight_workspace::Snapshot;

use super::apply_patch::{add_errors, dropped_attribute_note, refusal};
use super::{files, refactoring};
use crate::answer::{Output, Report, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Kind};
use crate::server::Call;

pub(super) const FIELDS: &[Argument] = &[
    Argument::new("file", Kind::Place, ""),
    Argument::new("symbol", Kind::Place, ""),
    Argument::new("oldString", Kind::Text, ""),
    Argument::new("newString", Kind::Content, ""),
    Argument::switch("replaceAll", "").unlisted(),
    Argument::new("addMember", Kind::Text, ""),
    Argument::new("content", Kind::Content, ""),
    Argument::new("moveTo", Kind::Place, ""),
    Argument::switch("delete", ""),
];

const FORMS: &str = "Each edit is one of {file, oldString, newString}, {symbol, newString}, {symbol, addMember}, \
    {file, content}, {file, moveTo} and {file, delete}.";

pub(super) fn run(call: &Call, edits: &[Value]) -> Result<Output, ToolError> {
    let singles = ["file", "symbol", "oldString", "expectedChecksum"];
    if let Some(name) = singles.into_iter().find(|name| call.arguments.text(name).is_some()) {
        return Err(ToolError::invalid_argument(
            format!("`{name}` cannot stand beside `edits`"),
            FORMS,
        ));
    }
    apply_patch(
        call,
        |snapshot| requested(call, snapshot, edits),
        |opened, checked| call.answer_once(opened, describe(call, &opened.snapshot, checked)),
    )
}

fn describe<'a>(call: &Call, snapshot: &Snapshot, checked: &'a CheckedPatch) -> Report<'a> {
    let names: Vec<_> =
        checked.outcome.written().map(|file| snapshot.relative(&file.path)).collect();
    let head = format!("{} written", counted(names.len(), ("file", "files")));
    let mut report = Report { head: vec![head], ..Report::default() };
    for patch in &checked.patches {
        if let Selected::Declaration { dropped_attributes } = &patch.selected {
            report.notes.extend(dropped_attributes.iter().map(|name| dropped_attribute_note(name)));
        }
    }
    report.notes.extend_from_slice(&checked.load_problems);
    report.set("files", names);
    report.set("replacements", checked.patches.iter().map(Patch::count).sum::<usize>());
    report.set("notes", report.notes.clone());
    add_errors(&mut report, checked, call);
    report.lists.push(refactoring::diff_list(snapshot, &checked.outcome, true));
    report
}

fn requested(call: &Call, snapshot: &Snapshot, edits: &[Value]) -> Result<Patches, ToolError> {
    let mut batch = Batch::new(snapshot);
    for (position, edit) in edits.iter().enumerate() {
        checked_fields(edit).and_then(|fields| add(call, snapshot, &mut batch, &fields)).map_err(
            |error| {
                let written = if error.message.contains("nothing was written") {
                    ""
                } else {
                    "; nothing was written"
                };
                ToolError {
                    message: format!("edit {}: {}{written}", position + 1, error.message),
                    ..error
                }
            },
        )?;
    }
    Ok(batch.finish())
}

/// The fields that an edit gives. Some clients fill in the others with null or nothing.
fn checked_fields(edit: &Value) -> Result<Map<String, Value>, ToolError> {
    let given =
        edit.as_object().ok_or_else(|| ToolError::invalid_argument("it is no object", FORMS))?;
    let mut fields = Map::new();
    for (name, value) in given.iter().filter(|(_, value)| !value.is_null() && *value != false) {
        let unknown =
            || ToolError::invalid_argument(format!("it has the unknown field `{name}`"), FORMS);
        let field = FIELDS.iter().find(|field| field.name == name).ok_or_else(unknown)?;
        if value != "" || matches!(field.kind, Kind::Content) {
            fields.insert(name.clone(), field.coerce(value)?);
        }
    }
    Ok(fields)
}

fn add(
    call: &Call,
    snapshot: &Snapshot,
    batch: &mut Batch,
    fields: &Map<String, Value>,
) -> Result<(), ToolError> {
    let text = |name: &str| fields.get(name).and_then(Value::as_str).unwrap_or_default();
    let project = call.arguments.text("project");
    let mut names: Vec<_> =
        fields.keys().map(String::as_str).filter(|&name| name != "replaceAll").collect();
    names.sort_unstable();
    match names[..] {
        ["file", "newString", "oldString"] => {
            let path = existing(call, snapshot, batch, text("file"))?;
            let request = TextRequest {
                old: text("oldString"),
                new: text("newString"),
                replaces_all: fields.contains_key("replaceAll"),
            };
            let patch = Patch::of_text(batch.current(&path)?, request);
            batch
                .apply(patch.map_err(|mismatch| refusal(&snapshot.relative(&path), &mismatch))?)?;
        }
        ["newString", "symbol"] => {
            let request = DeclarationRequest {
                symbol: text("symbol"),
                project,
                file: None,
                new_text: text("newString"),
            };
            batch.apply(Patch::of_declaration(
                &*batch.snapshot(call.control)?,
                request,
                call.control,
            )?)?;
        }
        ["addMember", "symbol"] => {
            batch.add_member(text("symbol"), project, text("addMember"), call.control)?
        }
        ["content", "file"] => {
            batch.write(&placed(snapshot, batch, text("file")), text("content"))?
        }
        ["file", "moveTo"] => {
            let from = existing(call, snapshot, batch, text("file"))?;
            batch.move_file(&from, &placed(snapshot, batch, text("moveTo")))?;
        }
        ["delete", "file"] => batch.delete(&existing(call, snapshot, batch, text("file"))?)?,
        _ => {
            return Err(ToolError::invalid_argument(format!("it has {}", names.join(", ")), FORMS));
        }
    }
    Ok(())
}

/// The file that a path means, or else where a new one goes: below the solution's folder.
fn placed(snapshot: &Snapshot, batch: &Batch, written: &str) -> PathBuf {
    let readings = snapshot.candidate_paths(written.trim());
    let found = readings.iter().find(|path| batch.has(path));
    found.or(readings.first()).cloned().unwrap_or_default()
}

/// A file that the batch has made, or one on disk, which may be named by its ending.
fn existing(
    call: &Call,
    snapshot: &Snapshot,
    batch: &Batch,
    written: &str,
) -> Result<PathBuf, ToolError> {
    let path = placed(snapshot, batch, written);
    if batch.has(&path) {
        Ok(path)
    } else {
        Ok(files::read_in(call, written, call.arguments.text("project"))?.path)
    }
}
