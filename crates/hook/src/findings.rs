//! What a solution has that it did not have earlier.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sharpsight_check::{Change, Diagnostic, Severity, changes_at_stake};
use sharpsight_navigation::cut_before;
use sharpsight_project::DiagnosticKind;
use sharpsight_vfs::{content_hash, path};
use sharpsight_workspace::{Control, Snapshot};

use crate::{Failure, Result};

const MAX_LINE_BYTES: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Weight {
    Error,
    /// A missing package or a generator may explain it.
    PossibleError,
    Warning,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Finding {
    /// It stays the same when its line moves or changes.
    pub key: u64,
    /// It stays the same when its file moves.
    pub moving_key: u64,
    pub weight: Weight,
    /// Its place and its wording.
    pub line: String,
}

impl Finding {
    /// One that has no place.
    fn new(weight: Weight, mut line: String) -> Self {
        let key = content_hash(line.as_bytes());
        line.truncate(cut_before(&line, MAX_LINE_BYTES));
        Self { key, moving_key: key, weight, line }
    }

    pub fn of_load_failure(cause: &str) -> Self {
        Self::new(
            Weight::Error,
            format!("error: nothing is checked while the solution does not load: {cause}"),
        )
    }
}

#[derive(Default)]
pub(crate) struct Comparison {
    /// The new errors in any file, and the new warnings in changed ones.
    pub found: Vec<Finding>,
    /// The errors that are gone.
    pub gone: Vec<Finding>,
}

impl Comparison {
    /// Paths are given from `folder`.
    pub fn of(
        before: &Arc<Snapshot>,
        now: &Arc<Snapshot>,
        folder: &Path,
        control: &Control,
    ) -> Result<Self> {
        if Arc::ptr_eq(before, now) {
            return Ok(Self::default());
        }
        let changes = changes_at_stake(before, now, Change::Edit, None, control)
            .map_err(|error| Failure(error.message))?;
        let is_in_changed_file = |diagnostic: &&Diagnostic| {
            let file = path::join(&now.solution().directory, &diagnostic.file);
            let [then, now] = [before, now].map(|it| it.written_source(&file).map(|it| &it.text));
            then != now
        };
        let errors = changes.errors.found.iter().map(|it| (Weight::Error, it, it.wording()));
        let doubts =
            changes.errors.doubtful.iter().filter(|(_, it)| it.severity == Severity::Error);
        let doubts = doubts.map(|(doubt, it)| {
            (
                Weight::PossibleError,
                it,
                format!("possible {} (not certain, since {})", it.wording(), doubt.reason()),
            )
        });
        let warnings = changes.warnings.iter().filter(is_in_changed_file);
        let warnings = warnings.map(|it| (Weight::Warning, it, it.wording()));
        let mut found = load_problems(before, now);
        found.extend(placed(errors.chain(doubts).chain(warnings), now, folder));
        found.sort_by_key(|it| it.weight as u8);
        let gone = changes.mended.iter().map(|it| (Weight::Error, it, String::new()));
        Ok(Self { found, gone: placed(gone, now, folder) })
    }
}

fn placed<'d>(
    all: impl Iterator<Item = (Weight, &'d Diagnostic, String)>,
    now: &Snapshot,
    folder: &Path,
) -> Vec<Finding> {
    let (mut found, mut counts) = (Vec::new(), HashMap::new());
    for (weight, Diagnostic { file, line, column, code, message, source, .. }, wording) in all {
        let count = counts.entry((file, code, message)).or_insert(0);
        *count += 1;
        let position = if *line > 0 { format!(":{line}:{column}") } else { String::new() };
        let path = path::relative(folder, &path::join(&now.solution().directory, file));
        found.push(Finding {
            key: content_hash(format!("{file} {code} {message} {count}").as_bytes()),
            moving_key: content_hash(format!("{source:?} {code} {message}").as_bytes()),
            ..Finding::new(weight, format!("{path}{position} {wording}"))
        });
    }
    found
}

/// What is newly wrong with projects that still load, such as an import that is not there.
fn load_problems(before: &Snapshot, now: &Snapshot) -> Vec<Finding> {
    let mut found: Vec<Finding> = Vec::new();
    for problem in now.load_diagnostics().iter().filter(|it| it.kind == DiagnosticKind::Warning) {
        let (weight, word) = match problem.code {
            "invalid_xml" => (Weight::Error, "error"),
            // A build may write such a file before it needs it.
            "file_not_found" | "import_not_found" => (Weight::PossibleError, "possible error"),
            _ => (Weight::Warning, "warning"),
        };
        let finding =
            Finding::new(weight, format!("{word}: {}", now.shorten_paths(&problem.message)));
        let is_old = before.load_diagnostics().iter().any(|old| old.message == problem.message);
        if !is_old && found.iter().all(|it| it.key != finding.key) {
            found.push(finding);
        }
    }
    found
}
