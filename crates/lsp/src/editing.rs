//! Rename, and any change as an edit for the client to make. The server itself writes no source.

use std::collections::HashMap;

use gen_lsp_types::{
    CreateFile, DeleteFile, DocumentChange, OptionalVersionedTextDocumentIdentifier, Position,
    Range, RenameFile, RenameParams, TextDocumentEdit, TextDocumentIdentifier,
    TextDocumentPositionParams as At, TextEdit, WorkspaceEdit,
};
use sharpsight_edit::EditError;
use sharpsight_edit::change::{Fate, NewFile, Outcome};
use sharpsight_edit::rename::{RenameOptions, RenameRequest, preview_rename};
use sharpsight_syntax::Span;
use sharpsight_workspace::write::{Replacement, replaced};

use crate::documents::MARK;
use crate::error::{Error, Result};
use crate::lines::Lines;
use crate::view::View;

pub(crate) fn prepare_rename(view: &View, at: At) -> Result<Option<Range>> {
    match view.entity_at(at.position)? {
        Some(entity) if entity.assembly().is_some() => Err(Error::failed(format!(
            "{} is compiled, and cannot be renamed",
            entity.short_name()
        ))),
        entity => Ok(entity.and(view.name_at(at.position))),
    }
}

pub(crate) fn rename(view: &View, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
    let Some(place) = view.place(params.text_document_position_params.position) else {
        return Ok(None);
    };
    let request = RenameRequest {
        symbol: &place,
        project: None,
        new_name: &params.new_name,
        options: RenameOptions { overloads: false, comments: false, strings: false, file: false },
        accepts_risks: false,
    };
    let rename = preview_rename(view.snapshot, request, view.control)?;
    Error::unless_safe(&rename.conflicts, &rename.risks)?;
    if !rename.gaps.is_empty() {
        return Err(EditError::Unread(rename.gaps).into());
    }
    workspace_edit(view, &rename.outcome).map(Some)
}

pub(crate) fn workspace_edit(view: &View, outcome: &Outcome) -> Result<WorkspaceEdit> {
    let only_edits = outcome.written().all(|it| it.original.is_some() && it.fate == Fate::Stays);
    if only_edits {
        let edits =
            outcome.written().map(|file| Ok((view.uri(&file.path), text_edits(view, file)?)));
        return Ok(WorkspaceEdit {
            changes: Some(edits.collect::<Result<HashMap<_, _>>>()?),
            ..WorkspaceEdit::default()
        });
    }
    if !view.context.client.has_file_operations {
        return Err(Error::failed(
            "this creates, moves or deletes a file, which the editor cannot do",
        ));
    }
    let mut steps: Vec<DocumentChange> = Vec::new();
    for file in outcome.written() {
        let uri = view.uri(file.original.as_ref().map_or(&file.path, |it| &it.path));
        if file.fate == Fate::Deleted {
            steps.push(DeleteFile::new(uri, None, None).into());
            continue;
        }
        if file.original.is_none() {
            steps.push(CreateFile::new(uri.clone(), None, None).into());
        }
        let document = OptionalVersionedTextDocumentIdentifier::new(
            None,
            TextDocumentIdentifier::new(uri.clone()),
        );
        let edits = text_edits(view, file)?.into_iter().map(Into::into).collect();
        steps.push(TextDocumentEdit::new(document, edits).into());
        if let Fate::MovesTo(target) = &file.fate {
            steps.push(RenameFile::new(uri, view.uri(target), None, None).into());
        }
    }
    Ok(WorkspaceEdit { document_changes: Some(steps), ..WorkspaceEdit::default() })
}

fn text_edits(view: &View, file: &NewFile) -> Result<Vec<TextEdit>> {
    let Some(original) = &file.original else {
        return Ok(vec![TextEdit::new(Range::default(), file.text.clone())]);
    };
    // The client applies them to its own text, which must be the one that they were made for.
    let open = view.context.documents.open.get(&original.path);
    if open.is_some_and(|document| !document.text.lines().eq(original.text.lines())) {
        let name = view.snapshot.relative(&original.path);
        return Err(Error::failed(format!("{name} has changed on disk; load it again first")));
    }
    let counting = view.context.documents.counting(&original.path);
    let lines = Lines::new(&original.text, counting);
    let bytes =
        open.is_none().then(|| std::fs::read(&original.path).ok()).flatten().unwrap_or_default();
    let is_after_foreign_text = |it: &Replacement| {
        let before = &original.text[..it.span.end as usize];
        !before[before.rfind('\n').unwrap_or(0)..].is_ascii()
    };
    if sharpsight_vfs::decode(&bytes).has_bad_bytes
        && file.replacements.iter().any(is_after_foreign_text)
    {
        let name = view.snapshot.relative(&original.path);
        return Err(Error::failed(format!(
            "{name} is not UTF-8, so its columns are in doubt; open it first"
        )));
    }
    // Clients do not agree on whether a lone CR ends a line, or on whether the mark of a file that is
    // not open is a column. So all up to the next place that they agree on is replaced whole.
    let is_marked = bytes.starts_with(MARK.to_string().as_bytes());
    let has_lone_cr = original.text.replace("\r\n", "").contains('\r');
    let agreed = match original.text.find('\n') {
        _ if has_lone_cr && !counting.ignores_lone_cr => original.text.len(),
        first_end if is_marked => first_end.map_or(original.text.len(), |at| at + 1),
        _ => 0,
    };
    let (early, late) = file
        .replacements
        .split_at(file.replacements.partition_point(|it| (it.span.start as usize) < agreed));
    let mut edits = Vec::new();
    if let Some(last) = early.last() {
        let end = (last.span.end as usize).max(agreed);
        let text = replaced(&original.text[..end], early);
        // A client that has the mark in the text of one file has it in all.
        let has_mark = counting.has_mark
            || is_marked && view.context.documents.open.values().any(|it| it.has_mark);
        let mut range = lines.range(Span::new(0, end as u32));
        // The last line has no line after it to end at, but a column past its end means its end.
        range.end.character += u32::from(range.end.line == 0);
        edits.push(TextEdit::new(
            Range::new(Position::default(), range.end),
            if has_mark { format!("{MARK}{text}") } else { text },
        ));
    }
    edits.extend(late.iter().map(|it| TextEdit::new(lines.range(it.span), it.text.clone())));
    Ok(edits)
}
