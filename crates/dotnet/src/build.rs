//! `dotnet build`.

use std::path::{Path, PathBuf};

use sharpsight_project::Solution;
use sharpsight_project::is_solution;
use sharpsight_vfs::Vfs;

use crate::{DotnetError, Ending, Message, Sdk, Supervisor, messages, property};

/// Each message once, on one line, in plain text.
pub(crate) const QUIET_CONSOLE: &str =
    "-consoleLoggerParameters:NoSummary;ForceNoAlign;DisableConsoleColor";

#[derive(Clone, Default)]
pub struct BuildOptions {
    /// `Configuration` among them. The values are literal, and not escaped.
    pub properties: Vec<(String, String)>,
    /// An incremental build reports no warning of a project that it skips.
    pub is_incremental: bool,
    pub no_restore: bool,
}

impl BuildOptions {
    pub(crate) fn property_arguments(&self) -> impl Iterator<Item = String> {
        self.properties.iter().map(|(name, value)| property(name, value))
    }
}

pub struct Build {
    pub ending: Ending,
    pub messages: Vec<Message>,
}

impl Build {
    /// MSBuild's verdict is its exit code.
    pub fn has_succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}

/// The solution or filter that was loaded, if it was one.
pub(crate) fn solution_file(solution: &Solution) -> Option<&Path> {
    Some(solution.path.as_path()).filter(|file| is_solution(file))
}

/// `SolutionDir` and its like, which a solution's build gives to each project and a project's own
/// build lacks.
pub fn solution_properties(solution: &Solution) -> Vec<(String, String)> {
    // For a filter or a project, the enclosing solution is the one that counts.
    let file =
        solution.enclosing.as_deref().filter(|file| is_solution(file)).or(solution_file(solution));
    let Some((folder, name)) = file.and_then(|file| file.parent().zip(file.file_name())) else {
        return Vec::new();
    };
    let folder = Vfs::disk().resolve(folder);
    let file = folder.join(name);
    let values = [
        ("SolutionDir", folder.join("").display().to_string()),
        ("SolutionPath", file.display().to_string()),
        ("SolutionName", file.file_stem().unwrap_or_default().display().to_string()),
        ("SolutionFileName", name.display().to_string()),
        ("SolutionExt", format!(".{}", file.extension().unwrap_or_default().display())),
    ];
    values.map(|(name, value)| (name.to_owned(), value)).into()
}

/// Builds each in turn, and stops at the first that fails. They are absolute, so none can be read
/// as an option.
pub fn build(
    sdk: &Sdk,
    targets: &[PathBuf],
    options: &BuildOptions,
    supervisor: &Supervisor,
) -> Result<Build, DotnetError> {
    let mut all = Build { ending: Ending::Exited(0), messages: Vec::new() };
    for target in targets {
        let built = build_one(sdk, target, options, supervisor)?;
        all = Build {
            ending: built.ending,
            messages: messages::merged([all.messages, built.messages].concat()),
        };
        if !all.has_succeeded() {
            break;
        }
    }
    Ok(all)
}

fn build_one(
    sdk: &Sdk,
    target: &Path,
    options: &BuildOptions,
    supervisor: &Supervisor,
) -> Result<Build, DotnetError> {
    let mut command = sdk.command();
    // The environment turns the terminal logger off. MSBuild before 17.7 refuses the switch for
    // that.
    command.arg("build").arg(sdk.real_path(target)).args(["-verbosity:minimal", QUIET_CONSOLE]);
    command
        .args(options.property_arguments())
        .args((!options.is_incremental).then_some("--no-incremental"))
        .args(options.no_restore.then_some("--no-restore"));
    let (ending, output) = supervisor
        .run(&format!("Building {}", target.file_name().unwrap_or_default().display()), command)?;
    let mut messages = messages::parse(&output);
    if ending == Ending::Exited(0) {
        // An error that MSBuild let pass names its project. Any other line is a tool's plain
        // output.
        messages.retain(|message| message.severity != "error" || !message.project.is_empty());
    }
    Ok(Build { ending, messages })
}
