//! `preview_rename` and `rename_symbol`: the edits of a new name, proved before anything is
//! written.

use serde_json::{Value, json};
use sharpsight_edit::rename::{Conflict, Leftover, NameEdit, Rename, RenameOptions, plan_rename};
use sharpsight_navigation::select_to_edit;
use sharpsight_workspace::write;

use super::{parts, writing};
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
    ("leftBehind", "array"),
    ("edits", "array"),
];

pub const TOOL: Tool = Tool {
    name: "rename_symbol",
    title: "Rename a symbol",
    description: "Renames a symbol with its overrides, in C#, Razor and XAML. Unlike grep and \
                  replace it binds again first, and on a conflict writes nothing. Lists what it \
                  leaves behind.",
    core: true,
    effects: Effects::EDITS,
    arguments: &[
        shared::SYMBOL,
        RENAME,
        &[
            Argument::switch("applyEdits", "Write; else only preview").writes(),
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

fn run(call: &Call) -> Result<Output, ToolError> {
    let (arguments, applies) = (&call.arguments, call.arguments.switch("applyEdits"));
    let _turn = applies.then(write::take_turn);
    let opened = if applies { writing::open_settled(call)? } else { call.open()? };
    let snapshot = &*opened.snapshot;
    let options = RenameOptions {
        overloads: arguments.switch("renameOverloads"),
        comments: arguments.switch("renameInComments"),
        strings: arguments.switch("renameInStrings"),
        file: arguments.switch("renameFile"),
    };
    let new_name = arguments.text("newName").unwrap_or_default();
    let symbol = arguments.text("symbol").unwrap_or_default();
    let subject = select_to_edit(snapshot, symbol, arguments.text("project"), call.control)?;
    let rename = plan_rename(subject, new_name, options, call.control)?;
    if applies && !rename.conflicts.is_empty() {
        return Err(conflicting(&rename));
    }
    if applies && !rename.gaps.is_empty() {
        return Err(not_all_read(&rename));
    }
    let (edits, is_safe) =
        (rename.file_edits(), rename.conflicts.is_empty() && rename.gaps.is_empty());
    writing::check(snapshot, &edits)?;

    let mut report = parts::report_on(rename.subject);
    let size = format!(
        "{} in {}",
        counted(rename.edits.len(), ("edit", "edits")),
        counted(edits.len(), ("file", "files"))
    );
    report.head.push(match (applies, is_safe) {
        (true, _) => format!("renamed to {new_name}: {size} written"),
        (false, true) => format!("can be renamed to {new_name}: {size}, not written"),
        (false, false) if rename.conflicts.is_empty() => {
            format!("cannot be renamed to {new_name} until all that could use it is read")
        }
        (false, false) => format!("cannot be renamed to {new_name}"),
    });
    for (field, value) in [
        ("safe", json!(is_safe)),
        ("applied", json!(applies)),
        ("editCount", json!(rename.edits.len())),
        ("fileCount", json!(edits.len())),
    ] {
        report.set(field, value);
    }
    describe(&mut report, &rename, snapshot, applies);
    if !applies {
        return call.answer(&opened, report);
    }
    let action = format!("renaming {} to {new_name}", rename.subject.short_name());
    writing::commit(call, &opened, &action, &edits, report)
}

fn not_all_read(rename: &Rename) -> ToolError {
    let message = "nothing was written: a use of the name may lie in what was not read";
    let hint = "Mend these, and call again. preview_rename lists the edits that are known:";
    ToolError {
        candidates: rename.gaps.clone(),
        ..ToolError::new("rename_incomplete", message, hint)
    }
}

fn conflicting(rename: &Rename) -> ToolError {
    let message = format!(
        "nothing was written: the name has {}",
        counted(rename.conflicts.len(), ("conflict", "conflicts"))
    );
    let candidates = rename
        .conflicts
        .iter()
        .map(|it| format!("{}:{}:{} {}", it.file, it.line, it.column, it.message))
        .collect();
    ToolError {
        candidates,
        ..ToolError::new("rename_conflict", message, "Choose another name, or mend these first:")
    }
}

fn describe<'a>(
    report: &mut Report<'a>,
    rename: &'a Rename,
    snapshot: &sharpsight_workspace::Snapshot,
    is_applied: bool,
) {
    let relatives: Vec<_> = rename.relatives.iter().map(|relative| relative.selector()).collect();
    report.notes.extend(
        (!relatives.is_empty()).then(|| format!("with {}", parts::some_of(&relatives, MAX_NAMED))),
    );
    let moves =
        || rename.moves.iter().map(|(from, to)| (snapshot.relative(from), snapshot.relative(to)));
    report.notes.extend(moves().map(|(from, to)| format!("file {from} -> {to}")));
    report
        .set("moves", moves().map(|(from, to)| json!({"from": from, "to": to})).collect::<Value>());
    let origin = |file| Origin { file, ..Origin::default() };
    let conflicts =
        rename.conflicts.iter().map(|it| Entry::new(origin(&it.file), move || conflict_row(it)));
    let leftovers =
        rename.leftovers.iter().map(|it| Entry::new(origin(&it.file), move || leftover_row(it)));
    report
        .lists
        .push(List::new("conflicts", ("conflict", "conflicts"), conflicts).under("conflicts"));
    report
        .lists
        .push(List::new("leftBehind", ("left behind", "left behind"), leftovers).of_doubts());
    let shown = if rename.conflicts.is_empty() { &rename.edits[..] } else { &[] };
    report.lists.push(if is_applied {
        // The lines have been proved, so an answer that cannot be continued spends its room on the
        // files.
        let files = shown.chunk_by(|a, b| a.location.file == b.location.file);
        List::new(
            "edits",
            ("file", "files"),
            files.map(|edits| Entry::new(origin(edits[0].location.file), move || file_row(edits))),
        )
    } else {
        List::new(
            "edits",
            ("edit", "edits"),
            shown
                .iter()
                .map(|edit| Entry::new(parts::origin(Some(edit.location)), move || edit_row(edit))),
        )
    });
    parts::add_gaps(report, &rename.gaps);
}

fn conflict_row(conflict: &Conflict) -> Row {
    let Conflict { file, line, column, message } = conflict;
    Row {
        headings: vec![file.clone()],
        text: format!("{line}:{column} {message}"),
        json: json!({"file": file, "line": line, "column": column, "message": message}),
    }
}

fn leftover_row(Leftover { cause, file, line, source }: &Leftover) -> Row {
    let json = json!({"cause": cause.0, "file": file, "line": line, "source": source});
    Row {
        headings: vec![format!("left behind: {}", cause.1), file.clone()],
        text: format!("{line} {source}"),
        json,
    }
}

fn edit_row(edit: &NameEdit) -> Row {
    let at = edit.location;
    let fields = json!({"endColumn": at.column as usize + edit.old_text().encode_utf16().count(), "oldText": edit.old_text(), "newText": edit.text});
    Row {
        headings: vec![at.file.to_owned()],
        text: format!("{}:{} {}", at.line, at.column, at.snippet()),
        json: parts::placed(Some(at), fields),
    }
}

fn file_row(edits: &[NameEdit]) -> Row {
    let (file, line) = (edits[0].location.file, edits[0].location.line);
    Row {
        headings: vec!["edited".to_owned()],
        text: format!("{file} {}", edits.len()),
        json: json!({"file": file, "line": line, "count": edits.len()}),
    }
}
