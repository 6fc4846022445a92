//! Errors and warnings as plain data, whether the quick check or the compiler found them.

use sharpsight_navigation::Location;
use sharpsight_project::Project;
use sharpsight_semantic::{Code, Fault, FileId};
use sharpsight_syntax::Span;
use sharpsight_workspace::Snapshot;

use crate::Doubt;
use crate::fixes::{fix_for, namespaces_to_import};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
    /// The namespaces of which any one, if it were imported, would supply the missing name.
    pub namespaces: Vec<String>,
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
    /// Those that something unseen may explain or lift.
    pub doubtful: Vec<(Doubt, Diagnostic)>,
    /// How many more are in doubt, and only summed up in `unchecked`.
    pub unjudged: usize,
    /// One sentence for each sort of thing in these files that was not checked.
    pub unchecked: Vec<String>,
}

impl Diagnostic {
    pub fn message_with_fix(&self) -> String {
        match &self.fix {
            Some(fix) => format!("{}; {fix}", self.message),
            None => self.message.clone(),
        }
    }

    /// Such as `error CS0103 [net48] no name Foo is in scope`.
    pub fn wording(&self) -> String {
        let mut text = format!("{} {}", self.severity.name(), self.code);
        if !self.frameworks.is_empty() {
            text += &format!(" [{}]", self.frameworks.join(", "));
        }
        format!("{text} {}", self.message_with_fix())
    }

    /// An error of a project as a whole.
    pub(crate) fn of_project(
        snapshot: &Snapshot,
        project: &Project,
        code: &str,
        message: String,
    ) -> Self {
        Diagnostic {
            file: snapshot.relative(&project.path),
            code: code.to_owned(),
            message,
            severity: Severity::Error,
            project: project.name.clone(),
            ..Diagnostic::default()
        }
    }

    pub(crate) fn of_fault(snapshot: &Snapshot, fault: &Fault, severity: Severity) -> Diagnostic {
        let model = snapshot.model();
        let message = fault.message(model);
        let namespaces = namespaces_to_import(model, fault);
        Diagnostic {
            severity,
            code: fault.id(),
            fix: fix_for(model, fault, &namespaces),
            namespaces: namespaces.iter().map(ToString::to_string).collect(),
            ..Diagnostic::error(snapshot, fault.place.file, fault.span, fault.code(), message)
        }
    }

    pub(crate) fn error(
        snapshot: &Snapshot,
        file: FileId,
        span: Span,
        code: Code,
        message: String,
    ) -> Diagnostic {
        let start = Location::new(snapshot, file, span.start);
        let end = Location::new(snapshot, file, span.end);
        // In code that is derived from markup, the two ends can map to places far apart.
        let has_end = end.file == start.file && end.key() >= start.key();
        Diagnostic {
            file: start.file.to_owned(),
            line: start.line,
            column: start.column,
            code: code.to_string(),
            message,
            end: has_end.then_some((end.line, end.column)),
            source: Some(start.snippet()),
            project: start.project.to_owned(),
            in_test: start.in_test,
            ..Diagnostic::default()
        }
    }
}
