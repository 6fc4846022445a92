//! Errors and warnings: all those of open files, and the errors of other files that are new.
//!
//! An agent's client shows its model whatever is pushed. So of files that are not open it gets only
//! the errors that `HEAD` does not have, or without git, that were not there at the start.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{self as lsp, DiagnosticSeverity, PublishDiagnosticsParams, Range};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use sharpsight_check::{
    Change, Diagnostic, Diagnostics, Severity, changes_at_stake, find_checked_file, quick_check,
};
use sharpsight_navigation::Scope;
use sharpsight_syntax::Span;
use sharpsight_vfs::{Revision, Vfs, head_commit};
use sharpsight_workspace::{Control, KeptPast, Snapshot, SourceFile, bears_on_errors};

use crate::error::Result;
use crate::server::Context;
use crate::view::{View, found};

const MAX_SUMMED_UP: usize = 10;
/// One keystroke in a type's name can break every file of a solution.
const MAX_CLOSED_FILES: usize = 30;

type ByFile = BTreeMap<PathBuf, Vec<lsp::Diagnostic>>;

#[derive(Default)]
pub(crate) struct Checker {
    past: KeptPast,
    /// The solution as it was saved at the first check, where there is no git.
    first: Option<Arc<Snapshot>>,
    /// The documents' generation and the solutions, as they were at the last push.
    checked: (u64, Vec<Arc<Snapshot>>),
    /// What the client has, with the version of the document that it was for.
    pushed: BTreeMap<PathBuf, (Option<i32>, Vec<lsp::Diagnostic>)>,
    refreshes: u32,
}

impl Checker {
    pub fn pull(&mut self, view: &View) -> Result<Value> {
        let mut items = Vec::new();
        if let Some(source) = view.source {
            items = of_file(view, source)?;
            if view.context.client.wants_summary {
                let (before, errors) = self.new_errors(view)?;
                items.extend(summary(view, source, &before, &errors));
            }
        }
        Ok(json!({"kind": "full", "items": items}))
    }

    /// The messages that bring the client up to date.
    pub fn push(&mut self, context: &Context, control: &Control) -> Result<Vec<Message>> {
        let documents = &context.documents;
        if documents.generation == 0 {
            return Ok(Vec::new());
        }
        let solutions = solutions_in_use(context, control)?;
        let is_same = |(old, new): (&Arc<Snapshot>, &Arc<Snapshot>)| Arc::ptr_eq(old, new);
        let is_unchanged = self.checked.1.len() == solutions.len()
            && self.checked.1.iter().zip(&solutions).all(is_same);
        if is_unchanged && self.checked.0 == documents.generation {
            return Ok(Vec::new());
        }
        let mut by_file = self.find_all(context, &solutions, control)?;
        self.checked = (documents.generation, solutions);

        let mut messages = Vec::new();
        if context.client.pulls {
            by_file.retain(|file, _| !documents.open.contains_key(file));
            if !is_unchanged {
                self.refreshes += 1;
                let id = format!("refresh {}", self.refreshes).into();
                messages.push(
                    Request::new(id, "workspace/diagnostic/refresh".to_owned(), Value::Null).into(),
                );
            }
        }
        for file in self.pushed.keys() {
            by_file.entry(file.clone()).or_default();
        }
        for (file, diagnostics) in by_file {
            let now = (documents.open.get(&file).map(|it| it.version), diagnostics);
            if self.pushed.get(&file) != Some(&now) {
                let params =
                    PublishDiagnosticsParams::new(documents.uri_of(&file), now.0, now.1.clone());
                messages.push(
                    Notification::new("textDocument/publishDiagnostics".to_owned(), params).into(),
                );
                self.pushed.insert(file, now);
            }
        }
        self.pushed
            .retain(|_, (version, diagnostics)| version.is_some() || !diagnostics.is_empty());
        Ok(messages)
    }

    fn find_all(
        &mut self,
        context: &Context,
        solutions: &[Arc<Snapshot>],
        control: &Control,
    ) -> Result<ByFile> {
        let mut by_file = ByFile::new();
        for (position, snapshot) in solutions.iter().enumerate().rev() {
            let view = View::new(context, snapshot, None, control);
            let (before, errors) = if position == 0 {
                self.new_errors(&view)?
            } else {
                (snapshot.clone(), Vec::new())
            };
            let by_their_file = errors.chunk_by(|a, b| a.file == b.file);
            for error in by_their_file.take(MAX_CLOSED_FILES).flatten() {
                by_file.entry(view.path(&error.file)).or_default().push(converted(&view, error));
            }
            for source in context.documents.open.keys().filter_map(|it| snapshot.written_source(it))
            {
                let mut own = of_file(&view, source)?;
                own.extend(
                    summary(&view, source, &before, &errors)
                        .filter(|_| context.client.wants_summary),
                );
                by_file.insert(source.path.clone(), own);
            }
        }
        // A client may wait for an answer about a file that no solution has.
        for file in context.documents.open.keys() {
            by_file.entry(file.clone()).or_default();
        }
        Ok(by_file)
    }

    /// The solution at `HEAD`, and the errors that it does not have.
    fn new_errors(&mut self, view: &View) -> Result<(Arc<Snapshot>, Vec<Diagnostic>)> {
        let now = view.snapshot;
        let head = head_commit(&now.solution().directory);
        let before = match (head, &self.first) {
            (Some(head), _) => {
                let name = format!("{} {head}", now.solution().path.display());
                self.past.get_or_make(now, &name, || saved_state(view, Some(&head)))?
            }
            (None, Some(first)) if first.solution().path == now.solution().path => first.clone(),
            (None, _) => self.first.insert(saved_state(view, None)?).clone(),
        };
        if Arc::ptr_eq(&before, now) {
            return Ok((before, Vec::new()));
        }
        let errors = changes_at_stake(&before, now, Change::Edit, None, view.control)?.errors.found;
        Ok((before, errors))
    }
}

/// The solution at a commit, or without one as it is saved.
fn saved_state(view: &View, commit: Option<&str>) -> Result<Arc<Snapshot>> {
    let (now, disk) = (view.snapshot, Vfs::disk());
    let committed = commit.and_then(|it| Revision::read(&disk, &now.solution().directory, it).ok());
    let mut revision = committed.unwrap_or_default();
    for (file, _) in view.context.documents.open.iter().filter(|(_, it)| it.is_unsaved) {
        revision.files.entry(file.clone()).or_insert_with(|| disk.read(file).ok());
    }
    revision.files.retain(|file, _| bears_on_errors(file));
    Ok(now.back_at(&mut revision, view.control)?.unwrap_or(now.clone()))
}

/// The default solution, and then those of the open files that it lacks.
fn solutions_in_use(context: &Context, control: &Control) -> Result<Vec<Arc<Snapshot>>> {
    let mut solutions = Vec::from_iter(context.solution_of(None, control).ok());
    let is_declarations =
        |file: &Path| context.cache.as_ref().is_some_and(|cache| file.starts_with(cache));
    for file in context.documents.open.keys().filter(|it| !is_declarations(it)) {
        if solutions.iter().all(|it| it.written_source(file).is_none()) {
            let own = context.solution_of(Some(file), control).ok();
            solutions.extend(own.filter(|it| it.written_source(file).is_some()));
        }
    }
    control.check()?;
    Ok(solutions)
}

pub(crate) fn check(view: &View, source: &SourceFile) -> Result<Diagnostics> {
    let scope = Scope::everything(view.snapshot);
    let Some(compiled) = found(find_checked_file(&scope, &source.relative_path))? else {
        return Ok(Diagnostics::default());
    };
    let mut all = quick_check(&scope, Some(&[compiled]), view.control)?;
    all.found.retain(|it| it.file == source.relative_path);
    all.doubtful.retain(|(_, it)| it.file == source.relative_path);
    Ok(all)
}

fn of_file(view: &View, source: &SourceFile) -> Result<Vec<lsp::Diagnostic>> {
    let all = check(view, source)?;
    let certain =
        all.found.iter().filter(|it| it.severity > Severity::Hidden).map(|it| converted(view, it));
    let doubtful = all.doubtful.iter().map(|(doubt, it)| lsp::Diagnostic {
        severity: Some(DiagnosticSeverity::Information),
        message: format!("{} (not certain, since {})", it.message_with_fix(), doubt.reason())
            .into(),
        ..converted(view, it)
    });
    Ok(certain.chain(doubtful).collect())
}

pub(crate) fn range_of(view: &View, diagnostic: &Diagnostic) -> Range {
    let (file, start) = (view.path(&diagnostic.file), (diagnostic.line, diagnostic.column));
    let [start, end] = [start, diagnostic.end.unwrap_or(start)]
        .map(|(line, column)| view.position(&file, line, column));
    Range::new(start, end)
}

fn converted(view: &View, diagnostic: &Diagnostic) -> lsp::Diagnostic {
    let mut message = diagnostic.message_with_fix();
    if !diagnostic.frameworks.is_empty() {
        message += &format!(" [{}]", diagnostic.frameworks.join(", "));
    }
    lsp::Diagnostic {
        range: range_of(view, diagnostic),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Info | Severity::Hidden => DiagnosticSeverity::Information,
        }),
        code: Some(diagnostic.code.clone().into()),
        source: Some("sharpsight".to_owned()),
        message: message.into(),
        ..lsp::Diagnostic::default()
    }
}

/// One error that lists the new ones of other files, where a file first differs from what it was.
fn summary<'a>(
    view: &View<'a>,
    source: &'a SourceFile,
    before: &Snapshot,
    errors: &[Diagnostic],
) -> Option<lsp::Diagnostic> {
    let old = before.written_source(&source.path).map_or("", |it| &it.text);
    let elsewhere: Vec<_> = errors.iter().filter(|it| it.file != source.relative_path).collect();
    if elsewhere.is_empty() || old == &*source.text {
        return None;
    }
    let at =
        old.bytes().zip(source.text.bytes()).take_while(|(old, new)| old == new).count() as u32;
    let count = elsewhere.len();
    let mut lines =
        vec![format!("{count} new error{} in other files:", if count == 1 { "" } else { "s" })];
    let listed = elsewhere.iter().take(MAX_SUMMED_UP);
    lines
        .extend(listed.map(|it| format!("{}:{}:{} {}", it.file, it.line, it.column, it.wording())));
    Some(lsp::Diagnostic {
        range: view.lines(source).range(Span::new(at, at)),
        severity: Some(DiagnosticSeverity::Error),
        source: Some("sharpsight".to_owned()),
        message: lines.join("\n").into(),
        ..lsp::Diagnostic::default()
    })
}
