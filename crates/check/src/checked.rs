//! Checks files, and sorts what it finds into certain diagnostics and doubts.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_navigation::{AnalysisError, Scope, inputs_of, project_of};
use sharpsight_project::MarkupKind;
use sharpsight_semantic::{Code, Fault, FileId, Premise};
use sharpsight_syntax::{Span, SyntaxError};
use sharpsight_workspace::{Control, LastCheck, Snapshot};

use crate::affected::affected_files;
use crate::certainty::Judge;
use crate::severity::{Severities, Warning, is_about_nullability};
use crate::unused::unused_in;
use crate::{Diagnostic, Doubt, Severity};

/// The codes for a type, a member and a signature that is declared twice.
const CLASHES: [&str; 3] = ["CS0101", "CS0102", "CS0111"];

/// What comes only of how C# is derived from markup. Razor merges repeated `@using`s, and gives each
/// expression a target type, which a `?:`, a `switch`, a `new()`, a `default`, a lambda or a
/// collection may need.
const OF_DERIVED_CODE: [&str; 8] =
    ["CS0105", "CS0173", "CS8183", "CS8506", "CS8716", "CS8754", "CS8917", "CS9176"];

/// What checking some files found. Each list is sorted by place. It has a finding only once, even
/// if its file is compiled for several frameworks.
pub(crate) struct Checked<'s> {
    pub certain: Vec<Diagnostic>,
    pub doubted: Vec<Doubted<'s>>,
    /// The warnings that a suppressor may lift.
    pub liftable: Vec<(Doubt, Diagnostic)>,
    /// What the next check must take again: the files with a fault, certain or not, and those that
    /// other files' bodies could give one. A warning that is turned off does not count, since any
    /// change of settings has everything checked.
    unsettled: Vec<FileId>,
}

/// A fault that is an error unless something unseen explains it.
pub(crate) struct Doubted<'s> {
    pub doubt: Doubt,
    pub fault: &'s Fault,
}

impl Doubted<'_> {
    pub fn diagnostic(&self, snapshot: &Snapshot) -> Diagnostic {
        Diagnostic::of_fault(snapshot, self.fault, Severity::Error)
    }
}

/// A certain diagnostic, in one of the compilations of its file.
struct Occurrence {
    file: FileId,
    diagnostic: Diagnostic,
}

/// The check of one file in one compilation.
struct FileCheck<'s, 'j> {
    snapshot: &'s Snapshot,
    judge: &'j Judge<'j>,
    severities: &'j Severities<'s>,
    file: FileId,
    certain: Vec<Diagnostic>,
    doubted: Vec<Doubted<'s>>,
    liftable: Vec<(Doubt, Diagnostic)>,
    is_unsettled: bool,
}

/// The files of a scope, and those that the SDK writes for its `Using` items.
pub(crate) fn files_to_check(scope: &Scope) -> Vec<FileId> {
    let snapshot = scope.snapshot;
    let all = snapshot.files().iter().flat_map(|file| &file.ids).copied();
    let usings =
        all.filter(|&id| scope.contains(id.compilation) && holds_using_items(snapshot, id));
    scope.files().into_iter().chain(usings).collect()
}

pub(crate) fn holds_using_items(snapshot: &Snapshot, file: FileId) -> bool {
    let source = snapshot.source(file);
    let usings = || inputs_of(snapshot, file.compilation).global_usings.as_ref();
    source.is_synthetic && usings().is_some_and(|it| it.path == source.path)
}

impl<'s> Checked<'s> {
    /// Checks a whole solution, and passes over the files that its last check has settled.
    pub fn run_on_all(snapshot: &'s Snapshot, control: &Control) -> Result<Self, AnalysisError> {
        let (affected, unsettled) = match snapshot.last_check() {
            LastCheck::None => (Vec::new(), None),
            LastCheck::Own(unsettled) => (Vec::new(), Some(unsettled)),
            LastCheck::Earlier(then, unsettled) => {
                (affected_files(&then, snapshot, None, control)?, Some(unsettled))
            }
        };
        let path_of = |&file: &FileId| &snapshot.source(file).relative_path;
        let mut files = files_to_check(&Scope::everything(snapshot));
        if let Some(unsettled) = unsettled {
            let affected: FxHashSet<_> = affected.iter().map(path_of).collect();
            // A missing entry point is reported in the first file, whichever has lost it.
            let first_of =
                |id| snapshot.files_of(id).find(|&it| snapshot.source(it).is_written_csharp());
            let programs = snapshot
                .model()
                .compilation_ids()
                .filter(|&id| snapshot.model().input(id).is_program);
            let first_files: Vec<_> = programs.filter_map(first_of).collect();
            // Generated and derived files are always checked, as they can change with any other file.
            files.retain(|file| {
                first_files.contains(file)
                    || affected.contains(path_of(file))
                    || unsettled.contains(path_of(file))
                    || !snapshot.source(*file).is_written_csharp()
            });
        }
        let checked = Self::run(snapshot, &files, control)?;
        snapshot.record_check(checked.unsettled.iter().map(path_of).cloned().collect());
        Ok(checked)
    }

    pub fn run(
        snapshot: &'s Snapshot,
        files: &[FileId],
        control: &Control,
    ) -> Result<Self, AnalysisError> {
        control.report("Checking the code");
        let (judge, severities) = (&Judge::new(snapshot, control), &Severities::new(snapshot));
        let check_file = |&file: &FileId| {
            let (certain, doubted, liftable) = Default::default();
            let mut check = FileCheck {
                snapshot,
                judge,
                severities,
                file,
                certain,
                doubted,
                liftable,
                is_unsettled: false,
            };
            check.run(control).map(|()| check)
        };
        let checks = files.par_iter().map(check_file).collect::<Result<Vec<_>, _>>()?;

        // A judge that was cancelled has seen too little.
        control.check()?;

        let (mut certain, mut doubted, mut liftable) = (Vec::new(), Vec::new(), Vec::new());
        let unsettled = checks
            .iter()
            .filter(|it| it.is_unsettled || !it.certain.is_empty())
            .map(|it| it.file)
            .collect();
        for check in checks {
            let file = check.file;
            certain.extend(
                check.certain.into_iter().map(|diagnostic| Occurrence { file, diagnostic }),
            );
            doubted.extend(check.doubted);
            liftable.extend(check.liftable);
        }
        let place = |it: &Doubted<'s>| {
            (&snapshot.source(it.fault.place.file).relative_path, it.fault.span.start)
        };
        doubted.sort_by_key(|it| (place(it), it.doubt, it.fault.place.file));
        doubted.dedup_by_key(|it| place(it));
        liftable.sort();
        liftable.dedup();
        Ok(Self { certain: merged(snapshot, certain), doubted, liftable, unsettled })
    }
}

impl<'s> FileCheck<'s, '_> {
    fn run(&mut self, control: &Control) -> Result<(), AnalysisError> {
        let (snapshot, file) = (self.snapshot, self.file);
        if holds_using_items(snapshot, file) {
            return self.add_errors_of_using_items(control);
        }
        if snapshot.source(file).is_generated {
            self.add_clashes_of_model();
            return Ok(());
        }
        let outline = snapshot.outline(file);
        for error in outline.errors() {
            self.add_of_parser(error, Severity::Error);
        }
        for warning in outline.directive_warnings() {
            self.add_of_parser(warning, Severity::Warning);
        }
        // Declarations that do not parse may declare anything, so only syntax errors are sure there.
        let is_parsed = outline.errors().is_empty();
        let of_bodies = snapshot.findings(file, control)?.flat_map(|body| &body.faults);
        for fault in of_bodies.chain(snapshot.declaration_faults(file)) {
            if (is_parsed || fault.premise == Premise::Syntax)
                && let Some(doubt) = self.add(fault)
            {
                self.doubted.push(Doubted { doubt, fault });
            }
        }
        if is_parsed {
            let unused = unused_in(snapshot, file, control)?;
            self.is_unsettled |= unused.is_some();
            for fault in unused.unwrap_or_default() {
                self.add(&fault);
            }
            self.add_missing_entry_point();
        }
        Ok(())
    }

    /// A `Using` item of the project file may name a namespace that is gone. As in a build, the
    /// error lies in the file that the SDK writes for those items.
    fn add_errors_of_using_items(&mut self, control: &Control) -> Result<(), AnalysisError> {
        let snapshot = self.snapshot;
        for fault in snapshot.findings(self.file, control)?.flat_map(|body| &body.faults) {
            if fault.severity() == sharpsight_semantic::Severity::Error
                && self.judge.doubt_about(fault).is_none()
            {
                let project = &project_of(snapshot, self.file.compilation).name;
                let message = fault.message(snapshot.model());
                let message = format!("{message}; mend the Using item of the project {project}");
                let (span, code) = (fault.span, fault.code());
                self.certain.push(Diagnostic::error(snapshot, self.file, span, code, message));
            }
        }
        Ok(())
    }

    /// It is reported in the first written file. A test runner, the markup of an application or a
    /// platform such as Android brings its own entry point.
    fn add_missing_entry_point(&mut self) {
        let (snapshot, file) = (self.snapshot, self.file);
        let inputs = inputs_of(snapshot, file.compilation);
        let has_xaml = inputs.markup_files.iter().any(|it| it.kind == MarkupKind::Xaml);
        let mut written = snapshot
            .files_of(file.compilation)
            .filter(|&it| snapshot.source(it).is_written_csharp());
        if !inputs.is_test_project
            && !has_xaml
            && !inputs.framework.contains('-')
            && written.next() == Some(file)
            && let Some(fault) = snapshot.model().missing_entry_point(file, snapshot.outline(file))
        {
            self.add(&fault);
        }
    }

    fn add_of_parser(&mut self, error: &SyntaxError, usual: Severity) {
        let (code, file, span) = (Code(error.code), self.file, error.span);
        let severity = match usual {
            Severity::Error => Some(usual),
            _ => {
                let (id, offset) = (&code.to_string(), span.start);
                self.severities.of(Warning { id, file, offset, by_default: usual })
            }
        };
        if let Some(severity) = severity
            && self.is_written_as_csharp(span)
        {
            let error = Diagnostic::error(self.snapshot, file, span, code, error.message.clone());
            self.certain.push(Diagnostic { severity, ..error });
        }
    }

    /// Adds a fault to the certain or the liftable ones, unless it is silenced or in doubt. Gives the
    /// doubt about an error, which the caller may keep. A warning that is in doubt is dropped.
    fn add(&mut self, fault: &Fault) -> Option<Doubt> {
        if !self.is_written_as_csharp(fault.span) || self.comes_of_derived_code(fault) {
            return None;
        }
        let (mut severity, mut suppressor) = (Severity::Error, None);
        if fault.severity() != sharpsight_semantic::Severity::Error {
            let (id, offset) = (&fault.id(), fault.span.start);
            let by_default =
                if fault.is_error_by_default() { Severity::Error } else { Severity::Warning };
            severity = self.severities.of(Warning { id, file: self.file, offset, by_default })?;
            suppressor = self.judge.suppressor_of(fault, id);
        }
        self.is_unsettled = true;
        match self.judge.doubt_about(fault) {
            None => {}
            // The syntax error is reported itself, and what follows from it would be noise.
            Some(Doubt::SyntaxError) => return None,
            Some(doubt) => return (severity == Severity::Error).then_some(doubt),
        }
        let diagnostic = Diagnostic::of_fault(self.snapshot, fault, severity);
        match suppressor {
            Some(name) => self.liftable.push((Doubt::Suppressor(name), diagnostic)),
            None => self.certain.push(diagnostic),
        }
        None
    }

    /// Whether a fault in markup may come only of how its C# is derived. The method that renders it
    /// has the markup's code, but not its flow of control.
    fn comes_of_derived_code(&self, fault: &Fault) -> bool {
        let (snapshot, file, id) = (self.snapshot, self.file, fault.id());
        let is_in_rendering =
            || !snapshot.is_authored(file, fault.place.name_span(snapshot.outline(file)).start);
        snapshot.source(file).origin.is_some()
            && (OF_DERIVED_CODE.contains(&id.as_str())
                || is_about_nullability(&id) && is_in_rendering())
    }

    /// Generated code is not checked, since nobody can mend it. But a modelled declaration may clash
    /// with another, as the property for `[ObservableProperty] int total;` does with a written
    /// `Total`.
    fn add_clashes_of_model(&mut self) {
        if !self.snapshot.source(self.file).stems_from_source() {
            return;
        }
        for fault in self.snapshot.declaration_faults(self.file) {
            if CLASHES.contains(&fault.id().as_str()) {
                self.certain.push(Diagnostic::of_fault(self.snapshot, fault, Severity::Error));
            }
        }
    }

    /// Whether someone wrote the text as C#, in a source file or in Razor.
    fn is_written_as_csharp(&self, span: Span) -> bool {
        let source = self.snapshot.source(self.file);
        if source.origin.is_none() {
            return !source.is_synthetic;
        }
        let last = span.end.saturating_sub(1).max(span.start);
        !source.relative_path.ends_with("xaml")
            && self.snapshot.is_authored(self.file, span.start)
            && self.snapshot.is_authored(self.file, last)
    }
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
        severity: same.iter().map(|it| it.diagnostic.severity).max().unwrap_or_default(),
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
