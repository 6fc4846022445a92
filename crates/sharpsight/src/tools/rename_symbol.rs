//! `preview_rename` and `rename_symbol`: the edits of a new name, proved before anything is
//! written.

use serde_json::json;
use sharpsight_edit::rename::{
    Leftover, NameEdit, Rename, RenameOptions, RenameRequest, apply_rename, preview_rename,
};
use sharpsight_frameworks::Site;

use super::{diagnostics, parts, refactoring};
use crate::answer::{Entry, List, Origin, Output, Report, Row, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const MAX_NAMED: usize = 4;

const RENAME: &[Argument] = &[
    Argument::new("newName", Kind::Text, "An identifier").required(),
    Argument::switch("renameOverloads", ""),
    Argument::switch("renameInComments", ""),
    Argument::switch("renameInStrings", ""),
    Argument::switch("renameFile", ""),
];

const FIELDS: &[(&str, &str)] = &[
    ("symbol", "object"),
    ("safe", "boolean"),
    ("applied", "boolean"),
    ("conflicts", "array"),
    ("risks", "array"),
    ("leftBehind", "array"),
    ("edits", "array"),
];

pub const TOOL: Tool = Tool {
    name: "rename_symbol",
    title: "Rename a symbol",
    description: "Renames a symbol with its overrides, in C#, Razor and XAML. Unlike grep and \
                  replace it binds again first, and on a conflict writes nothing, nor on a \
                  risk: a route, key or column that would change.",
    core: true,
    effects: Effects::EDITS,
    arguments: &[
        shared::SYMBOL,
        RENAME,
        &[
            Argument::switch("applyEdits", "Write; else only preview").writes(),
            Argument::switch("acceptRisks", ""),
            shared::MAX_RESULTS.unlisted(),
        ],
        shared::ANSWER,
    ],
    fields: FIELDS,
    run,
};

pub const PREVIEW: Tool = Tool {
    name: "preview_rename",
    title: "Preview a rename",
    description: "The edits, conflicts and leftovers of rename_symbol, which grep cannot prove. \
                  Writes nothing.",
    core: false,
    effects: Effects::READS,
    arguments: &[shared::SYMBOL, RENAME, &[shared::MAX_RESULTS.unlisted()], shared::ANSWER],
    ..TOOL
};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Preview,
    Write,
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let arguments = &call.arguments;
    let request = RenameRequest {
        symbol: arguments.text("symbol").unwrap_or_default(),
        project: arguments.text("project"),
        new_name: arguments.text("newName").unwrap_or_default(),
        options: RenameOptions {
            overloads: arguments.switch("renameOverloads"),
            comments: arguments.switch("renameInComments"),
            strings: arguments.switch("renameInStrings"),
            file: arguments.switch("renameFile"),
        },
        accepts_risks: arguments.switch("acceptRisks"),
    };
    if arguments.switch("applyEdits") {
        return apply_rename(call, request, |opened, rename| {
            let mut report = describe(rename, request.new_name, Mode::Write);
            diagnostics::add_balance(&mut report, &rename.changes(call.control)?);
            call.answer_once(opened, report)
        });
    }
    let opened = call.open()?;
    let rename = preview_rename(&opened.snapshot, request, call.control)?;
    call.answer(&opened, describe(&rename, request.new_name, Mode::Preview))
}

fn describe<'a>(rename: &'a Rename, new_name: &str, mode: Mode) -> Report<'a> {
    let mut report = parts::report_on(rename.subject);
    report.head.push(verdict(rename, new_name, mode));
    report.set("safe", rename.is_safe());
    report.set("applied", mode == Mode::Write);
    report.set("editCount", rename.edit_count());
    report.set("fileCount", rename.file_count());
    if !rename.relatives.is_empty() {
        let names: Vec<_> = rename.relatives.iter().map(|relative| relative.selector()).collect();
        report.notes.push(format!("with {}", parts::some_of(&names, MAX_NAMED)));
    }
    add_moves(&mut report, rename);

    let leftovers =
        rename.leftovers.iter().map(|it| Entry::new(in_file(&it.file), move || leftover_row(it)));
    report.lists = vec![
        refactoring::conflict_list(&rename.conflicts),
        refactoring::risk_list(&rename.risks),
        List::new("leftBehind", ("left behind", "left behind"), leftovers).of_doubts(),
        edit_list(rename, mode),
    ];
    parts::add_gaps(&mut report, &rename.gaps);
    report
}

fn verdict(rename: &Rename, new_name: &str, mode: Mode) -> String {
    let edits = counted(rename.edit_count(), ("edit", "edits"));
    let files = counted(rename.file_count(), ("file", "files"));
    if mode == Mode::Write {
        format!("renamed to {new_name}: {edits} in {files} written")
    } else if rename.is_safe() {
        format!("can be renamed to {new_name}: {edits} in {files}, not written")
    } else if rename.conflicts.is_empty() && rename.gaps.is_empty() {
        format!(
            "can be renamed to {new_name} only with acceptRisks: {edits} in {files}, not written"
        )
    } else if rename.conflicts.is_empty() {
        format!("cannot be renamed to {new_name} until all that could use it is read")
    } else {
        format!("cannot be renamed to {new_name}")
    }
}

fn add_moves(report: &mut Report, rename: &Rename) {
    let snapshot = rename.subject.snapshot;
    let mut moves = Vec::new();
    for moved in &rename.moves {
        let (from, to) = (snapshot.relative(&moved.from), snapshot.relative(&moved.to));
        report.notes.push(format!("file {from} -> {to}"));
        moves.push(json!({"from": from, "to": to}));
    }
    report.set("moves", moves);
}

fn edit_list<'a>(rename: &'a Rename, mode: Mode) -> List<'a> {
    let edits = if rename.conflicts.is_empty() { &rename.edits[..] } else { &[] };
    let other_files = rename.other_files.values().filter(|_| rename.conflicts.is_empty());
    match mode {
        Mode::Preview => {
            let entries = edits
                .iter()
                .map(|edit| Entry::new(parts::origin(edit.location), move || edit_row(edit)));
            let others = other_files.flat_map(|file| file.edits.values());
            let others = others.map(|(site, text)| {
                Entry::new(in_file(&site.file), move || other_edit_row(site, text))
            });
            List::new("edits", ("edit", "edits"), entries.chain(others))
        }
        // This answer cannot be continued, and its lines are proved, so it lists only the files.
        Mode::Write => {
            let own = edits.chunk_by(|a, b| a.location.file == b.location.file);
            let own =
                own.map(|edits| (edits[0].location.file, edits[0].location.line, edits.len()));
            let others = other_files.filter_map(|file| {
                let (first, _) = file.edits.values().next()?;
                Some((first.file.as_str(), first.line, file.edits.len()))
            });
            let entry = |(file, line, count)| {
                Entry::new(in_file(file), move || file_row(file, line, count))
            };
            List::new("edits", ("file", "files"), own.chain(others).map(entry))
        }
    }
}

fn in_file(file: &str) -> Origin<'_> {
    Origin { file, ..Origin::default() }
}

fn leftover_row(leftover: &Leftover) -> Row {
    let Leftover { cause, file, line, source } = leftover;
    Row {
        headings: vec![format!("left behind: {}", cause.meaning), file.clone()],
        text: format!("{line} {source}"),
        json: json!({"cause": cause.code, "file": file, "line": line, "source": source}),
    }
}

fn edit_row(edit: &NameEdit) -> Row {
    let at = edit.location;
    let fields = json!({
        "endColumn": at.column as usize + edit.old_text().encode_utf16().count(),
        "oldText": edit.old_text(),
        "newText": edit.text,
    });
    Row {
        headings: vec![at.file.to_owned()],
        text: format!("{}:{} {}", at.line, at.column, at.snippet()),
        json: parts::placed(at, fields),
    }
}

fn other_edit_row(site: &Site, text: &str) -> Row {
    let Site { file, line, column, source, text: old, .. } = site;
    let end_column = *column as usize + old.encode_utf16().count();
    Row {
        headings: vec![file.clone()],
        text: format!("{line}:{column} {source}"),
        json: json!({"file": file, "line": line, "column": column, "endColumn": end_column, "oldText": old, "newText": text}),
    }
}

fn file_row(file: &str, line: u32, count: usize) -> Row {
    Row {
        headings: vec!["edited".to_owned()],
        text: format!("{file} {count}"),
        json: json!({"file": file, "line": line, "count": count}),
    }
}
