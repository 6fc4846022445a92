//! A tool's failure: a stable code, the cause, and what to try next.

use serde_json::{Map, Value, json};
use sharpsight_navigation::AnalysisError;
use sharpsight_workspace::WorkspaceError;

use crate::answer::{Format, Output, clip};

/// More candidates than this help nobody, and would not fit the smallest budget.
const MAX_CANDIDATES: usize = 20;
const MAX_CANDIDATE_BYTES: usize = 2_400;
const MAX_MESSAGE_BYTES: usize = 600;

/// Why a call has no answer.
#[derive(Debug)]
pub struct ToolError {
    pub code: &'static str,
    pub message: String,
    pub hint: String,
    /// Values that the failed argument accepts, best first.
    pub candidates: Vec<String>,
    /// The arguments of a call that goes on from here.
    pub next: Option<Box<Value>>,
}

impl ToolError {
    pub fn new(code: &'static str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            hint: hint.into(),
            candidates: Vec::new(),
            next: None,
        }
    }

    pub fn invalid_argument(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new("invalid_argument", message, hint)
    }

    pub fn render(&self, format: Format) -> Output {
        let message = clip(&self.message, MAX_MESSAGE_BYTES);
        let mut bytes = 0;
        let fits = |candidate: &&String| {
            bytes += candidate.len() + 3;
            bytes <= MAX_CANDIDATE_BYTES
        };
        let shown: Vec<_> = self.candidates.iter().take(MAX_CANDIDATES).take_while(fits).collect();
        let omitted = self.candidates.len() - shown.len();

        let mut fields = Map::new();
        fields.insert("code".into(), json!(self.code));
        fields.insert("message".into(), json!(message));
        fields.insert("hint".into(), json!(self.hint));
        let mut lines = vec![format!("{}: {message}", self.code), self.hint.clone()];
        if !shown.is_empty() {
            fields.insert("candidates".into(), json!(shown));
            lines.extend(shown.iter().map(|candidate| format!("  {candidate}")));
        }
        if omitted > 0 {
            fields.insert("moreCandidates".into(), json!(omitted));
            lines.push(format!("  and {omitted} more"));
        }
        if let Some(next) = &self.next {
            fields.insert("next".into(), (**next).clone());
            lines.push(format!("next: {next}"));
        }
        let json = Value::Object(fields);
        let text = if format == Format::Json { json.to_string() } else { lines.join("\n") };
        Output { text, json, is_error: true }
    }
}

impl From<WorkspaceError> for ToolError {
    fn from(error: WorkspaceError) -> Self {
        Self::new(error.code(), error.to_string(), error.hint())
    }
}

impl From<AnalysisError> for ToolError {
    fn from(error: AnalysisError) -> Self {
        let hint = error.hint();
        Self { candidates: error.candidates, ..Self::new(error.kind.code(), error.message, hint) }
    }
}

impl From<sharpsight_dotnet::DotnetError> for ToolError {
    fn from(error: sharpsight_dotnet::DotnetError) -> Self {
        Self::new(error.code, error.message, error.hint)
    }
}

impl From<sharpsight_packages::PackageError> for ToolError {
    fn from(error: sharpsight_packages::PackageError) -> Self {
        Self { candidates: error.candidates, ..Self::new(error.code, error.message, error.hint) }
    }
}
