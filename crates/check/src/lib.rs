//! Errors and warnings as plain data, and the quick check, which finds errors without the compiler.
//!
//! `semantic` finds the faults of the code as it stands, `certainty` drops those that something
//! unseen could explain, and `fixes` suggests how to mend the rest.

mod certainty;
mod changes;
mod fixes;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use sharpsight_navigation::{AnalysisError, ErrorKind, Location, Scope, inputs_of};
use sharpsight_semantic::{Code, Fault, FileId, Premise};
use sharpsight_syntax::Span;
use sharpsight_workspace::{Control, Snapshot, SourceFile};

pub use self::certainty::Doubt;
use self::certainty::Judge;
pub use self::changes::new_errors;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Hidden,
    Info,
    Warning,
    #[default]
    Error,
}

impl Severity {
    pub const ALL: [Self; 4] = [Self::Hidden, Self::Info, Self::Warning, Self::Error];
    pub const NAMES: [&str; 4] = ["hidden", "info", "warning", "error"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|severity| severity.name().eq_ignore_ascii_case(name))
    }
}

/// One error or warning, whoever found it. They sort by place.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    /// As answers print it.
    pub file: String,
    /// One-based, in UTF-16 units; zero for a diagnostic of a whole file or project.
    pub line: u32,
    pub column: u32,
    /// Such as `CS0103`.
    pub code: String,
    pub message: String,
    pub severity: Severity,
    /// The line and column just past it.
    pub end: Option<(u32, u32)>,
    /// Such as `add using System.Text;`.
    pub fix: Option<String>,
    /// Its line, trimmed.
    pub source: Option<String>,
    pub project: String,
    /// Empty unless some of the project's frameworks are free of it.
    pub frameworks: Vec<String>,
    pub in_test: bool,
    pub is_generated: bool,
}

#[derive(Default)]
pub struct Diagnostics {
    /// By place, each once.
    pub found: Vec<Diagnostic>,
    /// From [`new_errors`]: those that are errors unless something unseen explains them.
    pub doubtful: Vec<(Doubt, Diagnostic)>,
    /// One sentence for each sort of thing in these files that was not checked.
    pub unchecked: Vec<String>,
}

/// The certain errors of some files, in all their compilations.
pub fn quick_errors(
    snapshot: &Snapshot,
    files: &[&SourceFile],
    control: &Control,
) -> Result<Diagnostics, AnalysisError> {
    let files: Vec<_> = files.iter().flat_map(|file| &file.ids).copied().collect();
    Ok(Checked::run(snapshot, &files, control)?.into_diagnostics())
}

/// The certain errors of some projects, or of one file in them.
pub fn quick_errors_in(
    scope: &Scope,
    file: Option<&SourceFile>,
    control: &Control,
) -> Result<Diagnostics, AnalysisError> {
    let mut files = scope.files();
    files.retain(|&id| file.is_none_or(|file| scope.snapshot.source(id).path == file.path));
    let mut diagnostics = Checked::run(scope.snapshot, &files, control)?.into_diagnostics();
    match file {
        Some(file) => diagnostics.unchecked.extend(file.misreading()),
        None => diagnostics.unchecked.extend(scope.gaps()),
    }
    Ok(diagnostics)
}

/// A file of the scope's projects. One that they lack must not pass for free of errors.
pub fn find_checked_file<'s>(
    scope: &Scope<'s>,
    written: &str,
) -> Result<&'s SourceFile, AnalysisError> {
    let snapshot = scope.snapshot;
    let readings = snapshot.readings(written);
    let markup =
        snapshot.files().iter().find(|file| file.origin.is_some() && readings.contains(&file.path));
    let file = markup.map_or_else(|| sharpsight_navigation::find_file(snapshot, written), Ok)?;
    if file.compilations.iter().any(|&id| scope.contains(id)) {
        return Ok(file);
    }
    Err(AnalysisError::new(
        ErrorKind::FileNotFound,
        format!("{} is not in that project", file.relative_path),
    ))
}

/// What checking some files found.
struct Checked<'s> {
    snapshot: &'s Snapshot,
    errors: Vec<Diagnostic>,
    /// By place, each once.
    doubts: Vec<(Doubt, FileId, &'s Fault)>,
}

impl<'s> Checked<'s> {
    fn run(
        snapshot: &'s Snapshot,
        files: &[FileId],
        control: &Control,
    ) -> Result<Self, AnalysisError> {
        control.report("Checking the code");
        let judge = Judge::new(snapshot);
        let in_file = |&file: &FileId| {
            let (mut errors, mut doubts) = (Vec::new(), Vec::new());
            // Code that does not parse may declare anything.
            let syntax_errors = snapshot.outline(file).errors();
            for error in syntax_errors.iter().filter(|error| is_users(snapshot, file, error.span)) {
                errors.push((
                    file,
                    placed(snapshot, file, error.span, Code(error.code), error.message.clone()),
                ));
            }
            let faults = snapshot
                .faults(file, control)?
                .iter()
                .filter(|fault| is_users(snapshot, file, fault.span));
            for fault in
                faults.filter(|fault| syntax_errors.is_empty() || fault.premise == Premise::Syntax)
            {
                match judge.doubt_about(fault) {
                    Some(Doubt::SyntaxError) => {}
                    Some(doubt) => doubts.push((doubt, file, fault)),
                    None => errors.push((file, diagnostic_of(snapshot, fault))),
                }
            }
            Ok((errors, doubts))
        };
        let written = files.par_iter().filter(|&&file| !snapshot.source(file).is_generated);
        let (errors, doubts): (Vec<_>, Vec<_>) =
            written.map(in_file).collect::<Result<_, AnalysisError>>()?;
        let errors = merged(snapshot, errors.into_iter().flatten());
        let mut doubts = doubts.concat();
        let place = |&(_, file, fault): &(Doubt, FileId, &Fault)| {
            (&snapshot.source(file).relative_path, fault.span.start)
        };
        doubts.sort_by_key(|doubt| (place(doubt), doubt.0, doubt.1));
        doubts.dedup_by_key(|doubt| place(doubt));
        Ok(Self { snapshot, errors, doubts })
    }

    fn into_diagnostics(self) -> Diagnostics {
        let mut counts = BTreeMap::<Doubt, (usize, BTreeSet<&str>)>::new();
        for &(doubt, file, _) in &self.doubts {
            let (count, projects) = counts.entry(doubt).or_default();
            *count += 1;
            projects
                .insert(&sharpsight_navigation::project_of(self.snapshot, file.compilation).name);
        }
        let sentence = |(doubt, (count, projects)): (Doubt, (usize, BTreeSet<&str>))| {
            let projects = match projects.first() {
                Some(only) if projects.len() == 1 => (*only).to_owned(),
                _ => format!("{} projects", projects.len()),
            };
            let uses = if count == 1 { "use" } else { "uses" };
            format!("{count} unresolved {uses} in {projects} not judged: {}", doubt.describe().1)
        };
        Diagnostics {
            found: self.errors,
            doubtful: Vec::new(),
            unchecked: counts.into_iter().map(sentence).collect(),
        }
    }
}

/// Whether someone wrote the text as C#, in a source file or in Razor.
fn is_users(snapshot: &Snapshot, file: FileId, span: Span) -> bool {
    let source = snapshot.source(file);
    let ends = [span.start, span.end.saturating_sub(1).max(span.start)];
    !source.is_synthetic && source.origin.is_none()
        || source.origin.is_some()
            && !source.relative_path.ends_with("xaml")
            && ends.iter().all(|&at| snapshot.is_written(file, at))
}

fn diagnostic_of(snapshot: &Snapshot, fault: &Fault) -> Diagnostic {
    let model = snapshot.model();
    let severity = match fault.severity() {
        sharpsight_semantic::Severity::Warning => Severity::Warning,
        sharpsight_semantic::Severity::Error => Severity::Error,
    };
    Diagnostic {
        severity,
        fix: fixes::fix_for(model, fault),
        ..placed(snapshot, fault.place.file, fault.span, fault.code(), fault.message(model))
    }
}

fn placed(
    snapshot: &Snapshot,
    file: FileId,
    span: Span,
    code: Code,
    message: String,
) -> Diagnostic {
    let (at, end) =
        (Location::new(snapshot, file, span.start), Location::new(snapshot, file, span.end));
    Diagnostic {
        file: at.file.to_owned(),
        line: at.line,
        column: at.column,
        code: code.to_string(),
        message,
        end: Some((end.line, end.column)).filter(|_| end.file == at.file && end.key() >= at.key()),
        source: Some(at.snippet()),
        project: at.project.to_owned(),
        in_test: at.in_test,
        ..Diagnostic::default()
    }
}

/// Makes one of the same error in several compilations.
fn merged(
    snapshot: &Snapshot,
    errors: impl Iterator<Item = (FileId, Diagnostic)>,
) -> Vec<Diagnostic> {
    let mut errors: Vec<_> = errors.collect();
    let key =
        |d: &Diagnostic| (d.file.clone(), d.line, d.column, d.code.clone(), d.message.clone());
    errors.sort_by_cached_key(|(file, error)| (key(error), *file));
    let one = |same: &[(FileId, Diagnostic)]| {
        let (file, first) = &same[0];
        let project = inputs_of(snapshot, file.compilation).project;
        let ids = same
            .iter()
            .map(|(file, _)| file.compilation)
            .filter(|&id| inputs_of(snapshot, id).project == project);
        let mut frameworks: Vec<_> =
            ids.map(|id| inputs_of(snapshot, id).framework.clone()).collect();
        frameworks.dedup();
        if frameworks.len() == snapshot.solution().project(project).compilations.len() {
            frameworks.clear();
        }
        Diagnostic { frameworks, ..first.clone() }
    };
    errors.chunk_by(|a, b| key(&a.1) == key(&b.1)).map(one).collect()
}
