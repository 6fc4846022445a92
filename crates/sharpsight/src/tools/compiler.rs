//! The real compiler's errors and warnings, for `get_diagnostics`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use sharpsight_check::{Diagnostic, Diagnostics, Severity};
use sharpsight_dotnet::{CompilerRequest, Sdk, compile};
use sharpsight_navigation::Scope;
use sharpsight_project::{CompilationId, Project, ProjectStatus};
use sharpsight_vfs::path;
use sharpsight_workspace::SourceFile;

use super::jobs::{Job, USUAL_WAIT_SECONDS};
use super::{build_messages, toolchain};
use crate::answer::counted;
use crate::error::ToolError;
use crate::server::Call;

/// In mode `auto`, a failure or a delay is an error that the quick check answers in place of.
pub fn check(
    call: &Call,
    scope: &Scope,
    file: Option<&SourceFile>,
    is_auto: bool,
) -> Result<Diagnostics, ToolError> {
    let (snapshot, solution) = (scope.snapshot, scope.snapshot.solution());
    let sdk = Sdk::of(solution)?;
    let in_scope = scope
        .compilations()
        .into_iter()
        .filter(|id| file.is_none_or(|file| file.compilations.contains(id)));
    let wanted: Vec<_> = in_scope.map(|id| CompilationId(id.0 as usize)).collect();
    let is_ready = |id| {
        let (inputs, project) =
            (solution.compilation(id), solution.project(solution.compilation(id).project));
        path::has_extension(&project.path, "csproj")
            && (inputs.is_restored || inputs.sdks.is_empty() && !is_auto)
    };
    if let Some(&id) = wanted.iter().find(|&&id| !is_ready(id)) {
        let project = solution.compilation(id).project;
        let mut message = format!("{} is not restored", solution.project(project).name);
        let mut problems = solution.diagnostics.iter().filter(|it| it.project == Some(project));
        if let Some(outdated) = problems.find(|it| it.code == "restore_outdated") {
            message += &format!(": {}", outdated.message);
        }
        let hint = "Call run_dotnet_build, which restores and lists the errors if that fails, or \
                    use mode quick.";
        return Err(ToolError::new("not_restored", message, hint));
    }
    let mut sources = vec![DefaultHasher::new(); solution.compilations.len()];
    for file in snapshot.files().iter().chain(snapshot.markup()).filter(|file| !file.is_generated) {
        file.compilations.iter().for_each(|id| file.hash.hash(&mut sources[id.0 as usize]));
    }
    let is_output = |file: &std::path::Path| {
        solution.compilations.iter().any(|it| file.starts_with(&it.intermediate_directory))
    };
    // Only the compiler reads these, so an edit to one leaves the command lines as they are.
    let is_source = |file: &std::path::Path| {
        ["cs", "razor", "cshtml"].iter().any(|kind| path::has_extension(file, kind))
    };
    let lists_infos = ["minSeverity", "severity"]
        .iter()
        .any(|name| matches!(call.arguments.text(name), Some("info" | "hidden")));
    let request = CompilerRequest {
        solution: solution.clone(),
        properties: toolchain::properties(snapshot),
        evaluation: snapshot.evaluation().1.digest(|file| !is_output(file) && !is_source(file)),
        sources: sources.iter().map(Hasher::finish).collect(),
        wanted,
        lists_infos,
    };
    let job =
        Job::start(Duration::from_secs(toolchain::USUAL_TIMEOUT_SECONDS), move |supervisor| {
            compile(&sdk, &request, supervisor)
        });
    let Some(compiled) = job.wait(
        (is_auto && call.is_served()).then_some(Duration::from_secs(USUAL_WAIT_SECONDS)),
        call.control,
    )?
    else {
        return Err(ToolError::new(
            "timeout",
            "the compiler is still running; ask again for its answer",
            "",
        ));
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

/// Keeps those of the file and of its whole project. Gives a warning if the others could be hiding
/// some of the file's.
fn keep_those_of(file: &SourceFile, found: &mut Vec<Diagnostic>) -> Option<String> {
    let is_kept = |it: &Diagnostic| it.file == file.relative_path || it.line == 0;
    let errors: Vec<_> =
        found.iter().filter(|it| !is_kept(it) && it.severity == Severity::Error).collect();
    let note = errors.first().map(|first| {
        format!(
            "the project has {} in other files, first at {}:{}; after an error in syntax or a \
             declaration the compiler checks no bodies",
            counted(errors.len(), ("error", "errors")),
            first.file,
            first.line
        )
    });
    found.retain(is_kept);
    note
}

/// One sentence for each project in the scope that has no C# compilation to check.
fn unread_projects(scope: &Scope) -> Vec<String> {
    let projects = match scope.named_projects() {
        [] => scope.snapshot.solution().projects.iter().collect(),
        named => named.to_vec(),
    };
    let sentence = |project: &Project| match project.status {
        ProjectStatus::Failed => Some(format!(
            "{} was not compiled: it did not load; see project_overview",
            project.name
        )),
        ProjectStatus::Skipped
            if ["vbproj", "fsproj"].iter().any(|kind| path::has_extension(&project.path, kind)) =>
        {
            Some(format!(
                "{} is not C#: only run_dotnet_build lists all of its diagnostics",
                project.name
            ))
        }
        _ => None,
    };
    projects.into_iter().filter_map(sentence).collect()
}
