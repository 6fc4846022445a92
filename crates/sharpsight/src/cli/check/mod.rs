//! `check`: the compiler's errors and warnings, for a terminal or for CI. It exits with 0 if there
//! is no error, 1 if there is one, and 2 if it could not check.

mod formats;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use sharpsight_check::{
    Change, Changes, Diagnostic, Doubt, Severity, changes_between, not_run, quick_check,
};
use sharpsight_navigation::Scope;
use sharpsight_project::is_solution;
use sharpsight_vfs::path;
use sharpsight_workspace::{Control, Snapshot, SourceFile, Workspaces};

use self::formats::Format;
use super::{EXIT_FAILURE, EXIT_USAGE, terminal};
use crate::error::ToolError;
use crate::tools::review_changes::read_baseline;

const WATCH_INTERVAL: Duration = Duration::from_millis(200);

pub fn command() -> Command {
    let paths = Arg::new("paths")
        .value_name("PATH")
        .num_args(1..)
        .value_parser(value_parser!(PathBuf))
        .help("A solution, or the projects, folders and files to check [default: all]");
    let since = Arg::new("since")
        .long("since")
        .value_name("REV")
        .help("Only what is new since this git revision; main... is the branch point");
    let watch = Arg::new("watch")
        .long("watch")
        .action(ArgAction::SetTrue)
        .help("Check again whenever a file changes");
    let format = Arg::new("output-format")
        .long("output-format")
        .value_name("FORMAT")
        .value_parser(Format::NAMES)
        .default_value("full");
    Command::new("check")
        .about("Report the compiler's errors and warnings, and exit with 1 if there is an error")
        .args([paths, since, watch, format])
}

/// The solution that the PATHs choose, as `--solution` would. Without one, it is discovered from the
/// working directory.
pub fn solution(matches: &ArgMatches) -> Option<PathBuf> {
    let paths = paths(matches.subcommand_matches("check")?);
    if let Some(solution) = paths.iter().find(|path| is_solution(path)) {
        return Some(solution.clone());
    }
    let first = paths.first().filter(|path| path.exists())?;
    let vfs = sharpsight_vfs::Vfs::disk();
    // The nearest solution around the path holds it, if any does. Else its project is the solution.
    let in_folder = |folder: &Path, is_wanted: &dyn Fn(&Path) -> bool| {
        let entries = vfs.list(folder)?;
        entries.iter().any(|entry| is_wanted(entry.name.as_ref())).then(|| folder.to_owned())
    };
    let root = sharpsight_vfs::repository_root(&vfs, first);
    let folders =
        || first.ancestors().take_while(|it| root.as_ref().is_none_or(|root| it.starts_with(root)));
    folders()
        .find_map(|folder| in_folder(folder, &is_solution))
        .or_else(|| sharpsight_project::is_project(first).then(|| first.clone()))
        .or_else(|| folders().find_map(|folder| in_folder(folder, &sharpsight_project::is_project)))
        .or_else(|| Some(first.clone()))
}

fn paths(matches: &ArgMatches) -> Vec<PathBuf> {
    let directory = std::env::current_dir().unwrap_or_default();
    let written = matches.get_many::<PathBuf>("paths").into_iter().flatten();
    written.map(|path| path::join(&directory, &path.to_string_lossy())).collect()
}

/// What one check found.
struct Outcome<'s> {
    snapshot: &'s Snapshot,
    /// By place.
    found: Vec<Diagnostic>,
    doubtful: Vec<(Doubt, Diagnostic)>,
    /// With `--since`, how many errors were mended and how many remain.
    balance: Option<(usize, usize)>,
    /// One sentence for each sort of thing that was not checked.
    unchecked: Vec<String>,
    /// Those of them that would fail a build.
    load_failures: Vec<String>,
}

impl Outcome<'_> {
    fn count(&self, severity: Severity) -> usize {
        self.found.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }
}

pub fn run(matches: &ArgMatches, workspaces: &Workspaces, control: impl Fn() -> Control) -> i32 {
    let mut last: Option<Result<Arc<Snapshot>, String>> = None;
    loop {
        let control = &control();
        let now = workspaces.open(None, &[], control).map(|opened| opened.snapshot);
        let now = now.map_err(|error| describe(error.into()));
        let is_unchanged = match (&last, &now) {
            (Some(Ok(last)), Ok(now)) => Arc::ptr_eq(last, now),
            (Some(Err(last)), Err(now)) => last == now,
            _ => false,
        };
        if !is_unchanged {
            let code = now.clone().and_then(|snapshot| report(matches, &snapshot, control));
            let code = code.unwrap_or_else(|message| {
                terminal::fail(&message);
                EXIT_USAGE
            });
            if !matches.get_flag("watch") || last.is_none() && code == EXIT_USAGE {
                // Freeing a large solution would take longer than checking it did.
                std::mem::forget(now);
                return code;
            }
            eprintln!("watching for changes; Ctrl+C stops\n");
        }
        last = Some(now);
        std::thread::sleep(WATCH_INTERVAL);
    }
}

fn describe(error: ToolError) -> String {
    error.render(crate::answer::Format::Text).text
}

/// Checks and prints once, and gives the exit code.
fn report(matches: &ArgMatches, snapshot: &Snapshot, control: &Control) -> Result<i32, String> {
    let outcome = check(matches, snapshot, control).map_err(describe)?;
    let format =
        Format::named(matches.get_one::<String>("output-format").map_or("", String::as_str));
    terminal::erase_progress();
    let written = anstream::stdout().write_all(format.findings(&outcome).as_bytes());
    // Programs read the other formats, so what is meant for people goes to stderr.
    if format != Format::Full {
        eprint!("{}", formats::summary(&outcome));
    }
    let has_error = outcome.count(Severity::Error) > 0 || !outcome.load_failures.is_empty();
    Ok(if has_error { EXIT_FAILURE } else { terminal::exit_code(written) })
}

fn check<'s>(
    matches: &ArgMatches,
    snapshot: &'s Snapshot,
    control: &Control,
) -> Result<Outcome<'s>, ToolError> {
    let scope = Scope::everything(snapshot);
    let chosen = chosen_files(snapshot, &paths(matches))?;
    let only = chosen.as_deref();
    let mut balance = None;
    let mut diagnostics = match matches.get_one::<String>("since") {
        None => quick_check(&scope, only, control)?,
        Some(revision) => {
            let baseline = read_baseline(snapshot, revision.trim(), control)?;
            let Changes { mut errors, warnings, mended, remaining } =
                changes_between(baseline.before(), snapshot, Change::Edit, control)?;
            errors.found.extend(warnings);
            errors.found.sort();
            errors.unchecked.extend(scope.gaps());
            if let Some(files) = only {
                let is_chosen =
                    |it: &Diagnostic| files.iter().any(|file| file.relative_path == it.file);
                errors.found.retain(is_chosen);
                errors.doubtful.retain(|(_, diagnostic)| is_chosen(diagnostic));
            }
            balance = Some((mended.len(), remaining));
            errors
        }
    };
    diagnostics.found.retain(|diagnostic| diagnostic.severity >= Severity::Warning);
    diagnostics.doubtful.retain(|(_, diagnostic)| diagnostic.severity >= Severity::Warning);
    diagnostics.unchecked.extend(not_run(&scope, only));
    Ok(Outcome {
        snapshot,
        found: diagnostics.found,
        doubtful: diagnostics.doubtful,
        balance,
        unchecked: diagnostics.unchecked,
        load_failures: if only.is_none() { scope.load_failures() } else { Vec::new() },
    })
}

/// The files that the PATHs stand for, or `None` for all. A path without any is refused, since it
/// would pass for free of errors.
fn chosen_files<'s>(
    snapshot: &'s Snapshot,
    paths: &[PathBuf],
) -> Result<Option<Vec<&'s SourceFile>>, ToolError> {
    let (disk, solution) = (snapshot.disk(), snapshot.solution());
    let mut chosen = Vec::new();
    let mut is_all = paths.is_empty();
    for written in paths {
        let refusal = |cause: &str| {
            let message = format!("{} {cause}", snapshot.relative(written));
            ToolError::invalid_argument(message, "Name its solution or project with --solution.")
        };
        let Some(real) = disk.find(written).map(|found| disk.resolve(&found)) else {
            return Err(ToolError::invalid_argument(
                format!("{} does not exist", written.display()),
                "Give a solution, a project, a folder or a file.",
            ));
        };
        if disk.resolve(&solution.path).starts_with(&real) {
            is_all = true;
            continue;
        }
        let project = solution.projects.iter().find(|it| disk.resolve(&it.path) == real);
        let is_meant = |file: &&SourceFile| match project {
            Some(project) => sharpsight_navigation::compilations_of(project)
                .any(|id| file.compilations.contains(&id)),
            None => disk.resolve(&file.path).starts_with(&real),
        };
        let count = chosen.len();
        chosen.extend(snapshot.files().iter().filter(|it| !it.is_synthetic).filter(is_meant));
        if chosen.len() == count {
            return Err(refusal(&format!("has no C# that {} compiles", solution.path.display())));
        }
    }
    Ok((!is_all).then_some(chosen))
}
