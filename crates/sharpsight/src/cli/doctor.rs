//! `doctor`: what was found, what is missing, and how to mend it.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use sharpsight_dotnet::{Sdk, Supervisor};
use sharpsight_project::{DiagnosticKind, LoadOptions, ProjectStatus};
use sharpsight_workspace::{Control, Workspaces, cache_folder};

use super::setup::status;
use crate::answer::counted;
use crate::tools::parts::some_of;

const MAX_NAMED: usize = 5;

/// Also gives whether the solution can be read at all.
pub fn run(workspaces: &Workspaces, control: &Control) -> (String, bool) {
    let mut lines = vec![format!("ok       sharpsight {}", env!("CARGO_PKG_VERSION"))];
    let mut add = |finding: Result<String, (String, &str)>| {
        lines.push(finding.map_or_else(
            |(what, fix)| format!("missing  {what}\n         {fix}"),
            |what| format!("ok       {what}"),
        ))
    };
    let git = std::process::Command::new("git")
        .arg("--version")
        .output()
        .ok()
        .filter(|it| it.status.success());
    add(git
        .map(|it| String::from_utf8_lossy(&it.stdout).trim().to_owned())
        .ok_or(("git".to_owned(), "Install it for review_changes.")));
    let snapshot = match workspaces.open(None, &[], control) {
        Ok(opened) => opened.snapshot,
        Err(error) => {
            add(Err((format!("a solution: {error}"), error.hint())));
            return (lines.join("\n") + "\n", false);
        }
    };
    let solution = snapshot.solution();
    let loaded = solution.projects.iter().filter(|it| it.status == ProjectStatus::Loaded).count();
    let files = snapshot.files().iter().filter(|it| !it.is_synthetic).count();
    add(Ok(format!(
        "{}: {}, {}",
        solution.path.display(),
        counted(loaded, ("project", "projects")),
        counted(files, ("file", "files"))
    )));
    let sdk = Sdk::installed_version(solution, &Supervisor::new(Duration::from_secs(30)));
    add(sdk
        .map(|version| format!(".NET SDK {version}"))
        .map_err(|error| (error.message, error.hint)));
    let absent: BTreeSet<_> = solution
        .compilations
        .iter()
        .flat_map(|it| &it.packages)
        .filter(|it| it.is_missing())
        .map(|it| it.name.as_str())
        .collect();
    add(match Vec::from_iter(absent) {
        names if names.is_empty() => Ok("every package is on this machine".to_owned()),
        names => Err((
            format!(
                "{}: {}",
                counted(names.len(), ("package", "packages")),
                some_of(&names, MAX_NAMED)
            ),
            "Run `dotnet restore`. Until then, names from them are listed as unresolved.",
        )),
    });
    for failure in snapshot
        .load_diagnostics()
        .iter()
        .filter(|it| it.kind == DiagnosticKind::Failure)
        .take(MAX_NAMED)
    {
        add(Err((
            snapshot.shorten_paths(&failure.message),
            "Mend that; `sharpsight project-overview` lists all that did not load.",
        )));
    }
    add(hook(snapshot.evaluation().0, workspaces.start()));
    for rival in status::rivals() {
        lines.push(format!("shadowed {rival}"));
        lines.push(
            "         It may answer for C# in place of `sharpsight lsp`. Turn it off.".to_owned(),
        );
    }
    (lines.join("\n") + "\n", loaded > 0)
}

/// Whether a client has the hook, and whether it has run in this checkout.
fn hook(options: &LoadOptions, folder: &Path) -> Result<String, (String, &'static str)> {
    let clients = status::hooked_clients().join(", ");
    let last_run =
        cache_folder(options).and_then(|cache| sharpsight_hook::last_run(&cache, folder));
    let minutes = last_run.map(|time| time.elapsed().unwrap_or_default().as_secs() as usize / 60);
    match (minutes.map(|it| counted(it, ("minute", "minutes"))), clients.is_empty()) {
        (Some(ago), true) => Ok(format!("the hook ran here {ago} ago")),
        (Some(ago), false) => {
            Ok(format!("the hook is set up for {clients}, and ran here {ago} ago"))
        }
        (None, false) => Err((
            format!("a run of the hook here, though it is set up for {clients}"),
            "Start the agent in this folder, and approve what it asks about sharpsight.",
        )),
        (None, true) => Err((
            "the hook, which tells an agent of the errors that its edits bring".to_owned(),
            "Run `sharpsight setup CLIENT --write`.",
        )),
    }
}
