//! `dotnet build`.

use std::path::{Path, PathBuf};

use crate::{DotnetError, Ending, Message, Sdk, Supervisor, messages, property};

#[derive(Clone, Default)]
pub struct BuildOptions {
    /// `Configuration` among them.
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
    pub fn has_succeeded(&self) -> bool {
        self.ending == Ending::Exited(0) && self.messages.iter().all(|message| message.severity != "error")
    }
}

/// Builds each in turn, and stops at the first that fails. They are absolute, so none can be read as an option.
pub fn build(
    sdk: &Sdk,
    targets: &[PathBuf],
    options: &BuildOptions,
    supervisor: &Supervisor,
) -> Result<Build, DotnetError> {
    let mut all = Build { ending: Ending::Exited(0), messages: Vec::new() };
    for target in targets {
        let built = build_one(sdk, target, options, supervisor)?;
        all = Build { ending: built.ending, messages: messages::merged([all.messages, built.messages].concat()) };
        if !all.has_succeeded() {
            break;
        }
    }
    Ok(all)
}

fn build_one(sdk: &Sdk, target: &Path, options: &BuildOptions, supervisor: &Supervisor) -> Result<Build, DotnetError> {
    let mut command = sdk.command();
    command.arg("build").arg(target).args([
        "-verbosity:minimal",
        "-tl:off",
        "-consoleLoggerParameters:NoSummary;ForceNoAlign;DisableConsoleColor",
    ]);
    command
        .args(options.property_arguments())
        .args((!options.is_incremental).then_some("--no-incremental"))
        .args(options.no_restore.then_some("--no-restore"));
    let (ending, output) =
        supervisor.run(&format!("Building {}", target.file_name().unwrap_or_default().display()), command)?;
    Ok(Build { ending, messages: messages::parse(&output) })
}
