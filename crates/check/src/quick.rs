//! Checks files: sorts their faults into certain ones and doubts, and counts what was not judged.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use sharpsight_navigation::{AnalysisError, ErrorKind, Scope, find_file, inputs_of, project_of};
use sharpsight_semantic::{Code, Fault, FileId, Premise};
use sharpsight_syntax::Span;
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use crate::certainty::Judge;
use crate::{Diagnostic, Diagnostics, Doubt};

/// The codes for a type, a member and a signature that is declared twice.
const CLASHES: [Code; 3] = [Code(101), Code(102), Code(111)];

/// The certain errors of some projects, or of one file in them.
pub fn quick_errors_in(
    scope: &Scope,
    file: Option<&SourceFile>,
    control: &Control,
) -> Result<Diagnostics, AnalysisError> {
    let snapshot = scope.snapshot;
    let mut files = scope.files();
    if let Some(file) = file {
        files.retain(|&id| {
            snapshot.source(id).path == file.path || snapshot.source(id).stems_from(file)
        });
    }
    let Checked { certain, doubted } = Checked::run(snapshot, &files, control)?;
    // A missing package leaves thousands of names in doubt, for one reason. Those are only counted.
    let (listed, counted): (Vec<_>, Vec<_>) =
        doubted.into_iter().partition(Doubted::is_of_generated_code);
    let mut unchecked = describe_doubts(snapshot, &counted);
    match file {
        Some(file) => unchecked.extend(file.misreading()),
        None => {
            unchecked.extend(scope.gaps());
            let inputs = snapshot.unmodelled_inputs().filter(|&(id, _)| scope.contains(id));
            unchecked.extend(BTreeSet::from_iter(inputs.map(|(_, sentence)| sentence)));
        }
    }
    let mut doubtful: Vec<_> =
        listed.iter().map(|it| (it.doubt, Diagnostic::of_fault(snapshot, it.fault))).collect();
    doubtful.sort_by_key(|&(doubt, _)| doubt);
    Ok(Diagnostics { found: certain, doubtful, unjudged: counted.len(), unchecked })
}

/// Finds a file of the scope's projects. One that they lack must not pass for free of errors.
pub fn find_checked_file<'s>(
    scope: &Scope<'s>,
    written: &str,
) -> Result<&'s SourceFile, AnalysisError> {
    let snapshot = scope.snapshot;
    let readings = snapshot.candidate_paths(written);
    let is_that_markup =
        |file: &&SourceFile| file.origin.is_some() && readings.contains(&file.path);
    let file = match snapshot.files().iter().find(is_that_markup) {
        Some(markup) => markup,
        None => find_file(snapshot, written)?,
    };
    if file.compilations.iter().any(|&id| scope.contains(id)) {
        return Ok(file);
    }
    let message = format!("{} is not in that project", file.relative_path);
    Err(AnalysisError::new(ErrorKind::FileNotFound, message))
}

/// What checking some files found. Each list is sorted by place. It has a finding only once, even
/// if its file is compiled for several frameworks.
pub(crate) struct Checked<'s> {
    pub certain: Vec<Diagnostic>,
    pub doubted: Vec<Doubted<'s>>,
}

/// A fault that is an error unless something unseen explains it.
pub(crate) struct Doubted<'s> {
    pub doubt: Doubt,
    pub fault: &'s Fault,
}

impl Doubted<'_> {
    /// Whether a generator may explain it, or markup may declare its name. Other faults in markup's
    /// types come of how their code is derived.
    fn is_of_generated_code(&self) -> bool {
        match self.doubt {
            Doubt::Generated(_) => true,
            Doubt::Markup => self.fault.premise != Premise::Types,
            _ => false,
        }
    }
}

/// A certain diagnostic, in one of the compilations of its file.
struct Occurrence {
    file: FileId,
    diagnostic: Diagnostic,
}

/// What checking one file in one compilation found.
#[derive(Default)]
struct CheckedFile<'s> {
    certain: Vec<Occurrence>,
    doubted: Vec<Doubted<'s>>,
}

impl<'s> Checked<'s> {
    pub fn run(
        snapshot: &'s Snapshot,
        files: &[FileId],
        control: &Control,
    ) -> Result<Self, AnalysisError> {
        control.report("Checking the code");
        let judge = Judge::new(snapshot);
        let checked_files = files
            .par_iter()
            .map(|&file| check_file(snapshot, &judge, file, control))
            .collect::<Result<Vec<_>, _>>()?;
        let (mut certain, mut doubted) = (Vec::new(), Vec::new());
        for checked in checked_files {
            certain.extend(checked.certain);
            doubted.extend(checked.doubted);
        }
        let place = |it: &Doubted<'s>| {
            (&snapshot.source(it.fault.place.file).relative_path, it.fault.span.start)
        };
        doubted.sort_by_key(|it| (place(it), it.doubt, it.fault.place.file));
        doubted.dedup_by_key(|it| place(it));
        Ok(Self { certain: merged(snapshot, certain), doubted })
    }
}

fn check_file<'s>(
    snapshot: &'s Snapshot,
    judge: &Judge<'s>,
    file: FileId,
    control: &Control,
) -> Result<CheckedFile<'s>, AnalysisError> {
    let mut checked = CheckedFile::default();
    if snapshot.source(file).is_generated {
        checked.certain = clashes_of_model(snapshot, file);
        return Ok(checked);
    }
    let outline_errors = snapshot.outline(file).errors();
    for error in outline_errors {
        if is_written_as_csharp(snapshot, file, error.span) {
            let (code, message) = (Code(error.code), error.message.clone());
            let diagnostic = Diagnostic::error(snapshot, file, error.span, code, message);
            checked.certain.push(Occurrence { file, diagnostic });
        }
    }
    for fault in snapshot.faults(file, control)? {
        // Declarations that do not parse may declare anything, so only syntax errors are sure
        // there.
        let is_trusted = outline_errors.is_empty() || fault.premise == Premise::Syntax;
        if !is_trusted || !is_written_as_csharp(snapshot, file, fault.span) {
            continue;
        }
        match judge.doubt_about(fault) {
            None => {
                let diagnostic = Diagnostic::of_fault(snapshot, fault);
                checked.certain.push(Occurrence { file, diagnostic });
            }
            // The syntax error is reported itself, and what follows from it would be noise.
            Some(Doubt::SyntaxError) => {}
            Some(doubt) => checked.doubted.push(Doubted { doubt, fault }),
        }
    }
    Ok(checked)
}

/// Generated code is not checked, since nobody can mend it. But a modelled declaration may clash
/// with another, as the property for `[ObservableProperty] int total;` does with a written `Total`.
fn clashes_of_model(snapshot: &Snapshot, file: FileId) -> Vec<Occurrence> {
    if !snapshot.source(file).stems_from_source() {
        return Vec::new();
    }
    let faults = snapshot.model().declaration_faults(file, snapshot.outline(file));
    let clashes = faults.iter().filter(|fault| CLASHES.contains(&fault.code()));
    clashes
        .map(|fault| Occurrence { file, diagnostic: Diagnostic::of_fault(snapshot, fault) })
        .collect()
}

/// Whether someone wrote the text as C#, in a source file or in Razor.
fn is_written_as_csharp(snapshot: &Snapshot, file: FileId, span: Span) -> bool {
    let source = snapshot.source(file);
    if source.origin.is_none() {
        return !source.is_synthetic;
    }
    let last = span.end.saturating_sub(1).max(span.start);
    !source.relative_path.ends_with("xaml")
        && snapshot.is_authored(file, span.start)
        && snapshot.is_authored(file, last)
}

/// Makes one diagnostic of the same one in several compilations.
fn merged(snapshot: &Snapshot, mut occurrences: Vec<Occurrence>) -> Vec<Diagnostic> {
    fn identity(occurrence: &Occurrence) -> impl Ord {
        let Diagnostic { file, line, column, code, message, .. } = &occurrence.diagnostic;
        (file, line, column, code, message)
    }

    occurrences.sort_by(|a, b| identity(a).cmp(&identity(b)).then(a.file.cmp(&b.file)));
    let groups = occurrences.chunk_by(|a, b| identity(a) == identity(b));
    let merge = |same: &[Occurrence]| Diagnostic {
        frameworks: frameworks_with(snapshot, same),
        ..same[0].diagnostic.clone()
    };
    groups.map(merge).collect()
}

/// The frameworks of the first occurrence's project that have the diagnostic. The list is empty if
/// they all have it.
fn frameworks_with(snapshot: &Snapshot, same: &[Occurrence]) -> Vec<String> {
    let project = inputs_of(snapshot, same[0].file.compilation).project;
    let mut frameworks: Vec<_> = same
        .iter()
        .map(|occurrence| inputs_of(snapshot, occurrence.file.compilation))
        .filter(|inputs| inputs.project == project)
        .map(|inputs| inputs.framework.clone())
        .collect();
    frameworks.dedup();
    if frameworks.len() == snapshot.solution().project(project).compilations.len() {
        frameworks.clear();
    }
    frameworks
}

/// One sentence for each sort of doubt, with how many uses it concerns and where.
fn describe_doubts(snapshot: &Snapshot, doubted: &[Doubted<'_>]) -> Vec<String> {
    #[derive(Default)]
    struct Tally<'s> {
        count: usize,
        projects: BTreeSet<&'s str>,
    }

    let mut tallies = BTreeMap::<Doubt, Tally>::new();
    for Doubted { doubt, fault } in doubted {
        let tally = tallies.entry(*doubt).or_default();
        tally.count += 1;
        tally.projects.insert(&project_of(snapshot, fault.place.file.compilation).name);
    }
    let mut sentences = Vec::new();
    for (doubt, Tally { count, projects }) in tallies {
        let uses = if count == 1 { "use" } else { "uses" };
        let place = match projects.first() {
            Some(only) if projects.len() == 1 => format!("project {only}"),
            _ => format!("{} projects", projects.len()),
        };
        let reason = doubt.reason();
        sentences.push(format!("{count} unresolved {uses} in {place} not judged: {reason}"));
    }
    sentences
}
