//! The real compiler's errors and warnings, for `get_diagnostics`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::Duration;

use sharpsight_check::{Diagnostic, Diagnostics, Severity};
use sharpsight_dotnet::{CompilerRequest, Sdk, compile};
use sharpsight_navigation::Scope;
use sharpsight_project::{CompilationId, ProjectStatus, Solution};
use sharpsight_vfs::path;
use sharpsight_workspace::{Snapshot, SourceFile};

use super::jobs::{Job, USUAL_WAIT_SECONDS};
use super::{build_messages, toolchain};
use crate::answer::counted;
use crate::error::ToolError;
use crate::server::Call;

/// How much the caller wants the compiler's answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Required,
    /// The quick check can answer instead, so a delay is an error too.
    Preferred,
}

pub fn check(
    call: &Call,
    scope: &Scope,
    file: Option<&SourceFile>,
    need: Need,
) -> Result<Diagnostics, ToolError> {
    let snapshot = scope.snapshot;
    let sdk = Sdk::of(snapshot.solution())?;
    let mut wanted = Vec::new();
    for id in scope.compilations() {
        if file.is_none_or(|file| file.compilations.contains(&id)) {
            let id = CompilationId(id.0 as usize);
            check_restored(snapshot.solution(), id, need)?;
            wanted.push(id);
        }
    }
    let request = request(call, snapshot, wanted);
    let timeout = Duration::from_secs(toolchain::USUAL_TIMEOUT_SECONDS);
    let keeper = snapshot.run_keeper();
    let job = Job::start(timeout, move |supervisor| {
        compile(&sdk, &request, supervisor, &|run| keeper.keep(run))
    });
    let patience = if need == Need::Preferred && call.is_served() {
        Duration::from_secs(USUAL_WAIT_SECONDS)
    } else {
        Duration::MAX
    };
    let Some(compiled) = job.wait(patience, call.control)? else {
        let message = "the compiler is still running; ask again for its answer";
        return Err(ToolError::new("timeout", message, ""));
    };

    let mut found = build_messages::diagnostics(snapshot, &compiled.messages);
    let mut unchecked = compiled.skipped.clone();
    match file {
        // What kept the file's project from being compiled is an error of the file too.
        Some(_) if !unchecked.is_empty() => {}
        Some(file) => unchecked.extend(keep_those_of(file, &mut found)),
        None => unchecked.extend(unread_projects(scope)),
    }
    Ok(Diagnostics { found, unchecked, ..Diagnostics::default() })
}

pub fn check_restored(solution: &Solution, id: CompilationId, need: Need) -> Result<(), ToolError> {
    let inputs = solution.compilation(id);
    let project = solution.project(inputs.project);
    // A project without an SDK may need no restore, which is worth a try if the caller insists.
    let is_worth_trying = inputs.sdks.is_empty() && need == Need::Required;
    if path::has_extension(&project.path, "csproj") && (inputs.is_restored || is_worth_trying) {
        return Ok(());
    }
    let mut message = format!("{} is not restored", project.name);
    let mut problems = solution.diagnostics.iter().filter(|it| it.project == Some(inputs.project));
    if let Some(outdated) = problems.find(|it| it.code == "restore_outdated") {
        message += &format!(": {}", outdated.message);
    }
    let hint = "Call run_dotnet_build, which restores and lists the errors if that fails, or use \
                mode quick.";
    Err(ToolError::new("not_restored", message, hint))
}

/// The request's digests tell which of the compiler's earlier results still hold.
fn request(call: &Call, snapshot: &Snapshot, wanted: Vec<CompilationId>) -> CompilerRequest {
    let solution = snapshot.solution();
    let mut sources = vec![DefaultHasher::new(); solution.compilations.len()];
    for file in snapshot.files().iter().chain(snapshot.markup()).filter(|file| !file.is_generated) {
        for id in &file.compilations {
            file.hash.hash(&mut sources[id.0 as usize]);
        }
    }
    let is_output = |file: &Path| {
        solution.compilations.iter().any(|it| file.starts_with(&it.intermediate_directory))
    };
    // Only the compiler reads these, so an edit to one leaves the command lines as they are.
    let is_source =
        |file: &Path| ["cs", "razor", "cshtml"].iter().any(|kind| path::has_extension(file, kind));
    let asks_for_infos =
        |argument| matches!(call.arguments.text(argument), Some("info" | "hidden"));
    let (_, reads) = snapshot.evaluation();
    CompilerRequest {
        solution: solution.clone(),
        properties: toolchain::properties(snapshot),
        evaluation: reads.digest(|file| !is_output(file) && !is_source(file)),
        sources: sources.iter().map(Hasher::finish).collect(),
        wanted,
        lists_infos: asks_for_infos("minSeverity") || asks_for_infos("severity"),
    }
}

/// Keeps the diagnostics of the file and those of its project as a whole. Gives a warning if the
/// others could be hiding some of the file's.
fn keep_those_of(file: &SourceFile, found: &mut Vec<Diagnostic>) -> Option<String> {
    let is_elsewhere = |it: &mut Diagnostic| it.file != file.relative_path && it.line != 0;
    let errors: Vec<_> =
        found.extract_if(.., is_elsewhere).filter(|it| it.severity == Severity::Error).collect();
    let first = errors.first()?;
    Some(format!(
        "the project has {} in other files, first at {}:{}; after an error in syntax or a \
         declaration the compiler checks no bodies",
        counted(errors.len(), ("error", "errors")),
        first.file,
        first.line
    ))
}

/// One sentence for each project in the scope that has no C# compilation to check.
fn unread_projects(scope: &Scope) -> Vec<String> {
    let projects = match scope.named_projects() {
        [] => scope.snapshot.solution().projects.iter().collect(),
        named => named.to_vec(),
    };
    let mut sentences = Vec::new();
    for project in projects {
        let is_other_language =
            ["vbproj", "fsproj"].iter().any(|kind| path::has_extension(&project.path, kind));
        let problem = match project.status {
            ProjectStatus::Failed => "was not compiled: it did not load; see project_overview",
            ProjectStatus::Skipped if is_other_language => {
                "is not C#: only run_dotnet_build lists all of its diagnostics"
            }
            _ => continue,
        };
        sentences.push(format!("{} {problem}", project.name));
    }
    sentences
}
