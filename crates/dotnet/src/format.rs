//! `dotnet format`, which applies the fixes of analyzers and lays code out.

use std::path::PathBuf;

use serde_json::Value;

use crate::{DotnetError, Ending, Sdk, Supervisor, process};

/// What `dotnet format` calls the changes of its layout pass.
const LAYOUT_CODES: [&str; 5] = ["WHITESPACE", "FINALNEWLINE", "ENDOFLINE", "CHARSET", "IDE0055"];
/// How it ends when it may not write, and would have.
const WOULD_CHANGE: i32 = 2;

pub struct FormatRequest {
    /// Solutions or projects, by absolute paths.
    pub targets: Vec<PathBuf>,
    /// The one file to change, if not all.
    pub only: Option<PathBuf>,
    /// The files that must stay as they are.
    pub excluded: Vec<PathBuf>,
    /// The diagnostics to fix. With none, those are fixed that are warnings or errors.
    pub codes: Vec<String>,
    /// MSBuild properties, which it takes only from its environment.
    pub properties: Vec<(String, String)>,
    pub writes: bool,
}

/// One thing that was changed, or would be.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct FormatChange {
    pub file: PathBuf,
    pub line: u64,
    pub code: String,
    pub description: String,
}

impl FormatRequest {
    /// The arguments of each run that it takes: a pass, and the codes for that.
    fn passes(&self) -> Vec<Vec<&str>> {
        if self.codes.is_empty() {
            return vec![Vec::new()];
        }
        let (layout, others): (Vec<_>, Vec<_>) =
            self.codes.iter().map(String::as_str).partition(|it| LAYOUT_CODES.contains(it));
        let (style, analyzers): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|it| it.starts_with("IDE"));
        let mut passes = Vec::new();
        for (pass, codes) in [("style", style), ("analyzers", analyzers)] {
            if !codes.is_empty() {
                passes.push([vec![pass, "--severity", "info", "--diagnostics"], codes].concat());
            }
        }
        passes.extend((!layout.is_empty()).then(|| vec!["whitespace"]));
        passes
    }
}

/// Restores nothing. The changes are in order of place.
pub fn format(
    sdk: &Sdk,
    request: &FormatRequest,
    supervisor: &Supervisor,
) -> Result<Vec<FormatChange>, DotnetError> {
    let mut changes = Vec::new();
    for target in &request.targets {
        for pass in request.passes() {
            let folder = process::scratch()?;
            let report = folder.path().join("report.json");
            let mut command = sdk.command();
            command.envs(request.properties.iter().map(|(name, value)| (name, value)));
            command
                .arg("format")
                .args(pass.first())
                .arg(sdk.real_path(target))
                .args(pass.iter().skip(1));
            command
                .args(["--no-restore", "--report"])
                .arg(&report)
                .args((!request.writes).then_some("--verify-no-changes"));
            // It matches these as patterns, from the folder that it runs in.
            for (option, files) in
                [("--include", request.only.as_slice()), ("--exclude", &request.excluded[..])]
            {
                if !files.is_empty() {
                    command.arg(option).args(files.iter().map(|file| sdk.relative(file)));
                }
            }
            let (ending, output) = supervisor.run("Running dotnet format", command)?;
            if ending != Ending::Exited(0)
                && (request.writes || ending != Ending::Exited(WOULD_CHANGE))
            {
                let cause =
                    output.lines().find(|line| !line.trim().is_empty()).unwrap_or("it was stopped");
                let message = format!("dotnet format failed: {}", cause.trim());
                let hint = "See whether the project builds, with run_dotnet_build. With applyEdits, files may have changed.";
                return Err(DotnetError { code: "dotnet_failed", message, hint });
            }
            changes.extend(read_report(&std::fs::read_to_string(report).unwrap_or_default()));
        }
    }
    changes.sort();
    changes.dedup();
    Ok(changes)
}

fn read_report(text: &str) -> Vec<FormatChange> {
    let documents: Vec<Value> =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
    let text_of = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut changes = Vec::new();
    for document in &documents {
        for change in document["FileChanges"].as_array().into_iter().flatten() {
            let (code, description) =
                (text_of(&change["DiagnosticId"]), text_of(&change["FormatDescription"]));
            let description = description
                .split_once(&format!("{code}: "))
                .map_or(&*description, |(_, rest)| rest)
                .to_owned();
            let line = change["LineNumber"].as_u64().unwrap_or_default();
            changes.push(FormatChange {
                file: text_of(&document["FilePath"]).into(),
                line,
                code,
                description,
            });
        }
    }
    changes
}
