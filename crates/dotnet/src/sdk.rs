//! The SDK that `dotnet` would use in a solution's folder.

use std::path::{Path, PathBuf};
use std::process::Command;

use sharpsight_project::Solution;
use sharpsight_vfs::{Vfs, path};

use crate::{DotnetError, Ending, Supervisor, process};

/// What NuGet needs on Windows, and some clients leave out of a server's environment; each with its
/// usual value.
const WINDOWS_FOLDERS: [(&str, &str, &str); 5] = [
    ("APPDATA", "USERPROFILE", r"\AppData\Roaming"),
    ("LOCALAPPDATA", "USERPROFILE", r"\AppData\Local"),
    ("ProgramFiles", "SystemDrive", r"\Program Files"),
    ("ProgramFiles(x86)", "SystemDrive", r"\Program Files (x86)"),
    ("ProgramData", "SystemDrive", r"\ProgramData"),
];

#[derive(Clone)]
pub struct Sdk {
    pub(crate) program: PathBuf,
    /// Where `global.json` is looked for from.
    folder: PathBuf,
}

impl Sdk {
    pub fn of(solution: &Solution) -> Result<Self, DotnetError> {
        let program = solution.toolchain.program.clone();
        program.map(|program| Self { program, folder: solution.directory.clone() }).ok_or_else(
            || DotnetError {
                code: "sdk_not_found",
                message: "no .NET SDK is installed, in DOTNET_ROOT, on PATH or in the usual \
                          folders"
                    .to_owned(),
                hint: "Install the .NET SDK from https://dot.net/download. Quick diagnostics and \
                       all reading tools work without it.",
            },
        )
    }

    /// The same `dotnet` in an empty folder, where it runs no SDK that the repository holds, as
    /// `sdk.paths` in the solution's `global.json` could make it. The folder gets a `global.json`
    /// with this text, which ends the search.
    pub(crate) fn in_folder(&self, folder: &Path, global_json: &str) -> std::io::Result<Self> {
        std::fs::write(folder.join("global.json"), global_json)?;
        Ok(Self { program: self.program.clone(), folder: folder.to_owned() })
    }

    /// The `dotnet` that an SDK's folder was installed with, which has the runtime for that SDK's
    /// programs.
    pub(crate) fn hosting(&self, sdk_folder: &Path) -> Self {
        let host = path::join(sdk_folder, &format!("../../dotnet{}", std::env::consts::EXE_SUFFIX));
        Self {
            program: if host.is_file() { host } else { self.program.clone() },
            folder: self.folder.clone(),
        }
    }

    /// A file of the solution as a shell in its folder would name it, without the links that lead
    /// to that folder. Given a path through a link, the compiler would not match its sources with
    /// their `.editorconfig`.
    pub(crate) fn real_path(&self, file: &Path) -> PathBuf {
        let real =
            path::join(&Vfs::disk().resolve(&self.folder), &path::relative(&self.folder, file));
        if real.exists() { real } else { file.to_owned() }
    }

    /// A file's path from the folder that commands run in.
    pub(crate) fn relative(&self, file: &Path) -> String {
        path::relative(&self.folder, file)
    }

    /// The version that a build would use, found without running anything that the repository
    /// holds.
    pub fn installed_version(
        solution: &Solution,
        supervisor: &Supervisor,
    ) -> Result<String, DotnetError> {
        let (sdk, toolchain) = (Self::of(solution)?, &solution.toolchain);
        if let Some(version) = &toolchain.local_version {
            return Ok(format!("{version}, from the paths in global.json"));
        }
        let folder = process::scratch()?;
        let version = sdk
            .in_folder(folder.path(), toolchain.pin.as_deref().unwrap_or("{}"))?
            .version(supervisor);
        let copy = Vfs::disk().resolve(folder.path()).join("global.json").display().to_string();
        version.map_err(|error| DotnetError {
            message: error.message.replace(&copy, "the solution's"),
            ..error
        })
    }

    /// With its messages in English, though no result is read from their words.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // A wrapper script is no host, and the host that it starts sets the variable itself.
        if self.program.with_file_name("host").is_dir() {
            command.env("DOTNET_HOST_PATH", &self.program);
        }
        command.current_dir(&self.folder);
        command.envs([
            ("DOTNET_CLI_UI_LANGUAGE", "en"),
            ("DOTNET_NOLOGO", "1"),
            ("MSBUILDTERMINALLOGGER", "off"),
            ("DOTNET_CLI_FORCE_UTF8_ENCODING", "true"),
        ]);
        // An IDE's terminal may pin another SDK's MSBuild.
        for pin in ["MSBUILD_EXE_PATH", "MSBuildExtensionsPath", "MSBuildSDKsPath"] {
            command.env_remove(pin);
        }
        if cfg!(windows) {
            command.envs(missing_folders(|name| std::env::var(name).ok()));
        }
        command
    }

    /// In the user's own language, since the runners give the SDK's language to the tests as their
    /// UI culture.
    pub(crate) fn command_for_tests(&self) -> Command {
        const LANGUAGE: &str = "DOTNET_CLI_UI_LANGUAGE";
        let mut command = self.command();
        match std::env::var_os(LANGUAGE) {
            Some(own) => command.env(LANGUAGE, own),
            None => command.env_remove(LANGUAGE),
        };
        command
    }

    /// Fails if `global.json` asks for one that is not installed.
    pub fn version(&self, supervisor: &Supervisor) -> Result<String, DotnetError> {
        let mut command = self.command();
        command.arg("--version");
        match supervisor.run("Finding the SDK", command)? {
            (Ending::Exited(code), output) if code != 0 => {
                let telling = output.lines().map(str::trim).filter(|line| {
                    line.starts_with(char::is_numeric)
                        || line.contains("global.json")
                        || line.starts_with("Requested")
                });
                let hint = "Install that SDK, or change the version or rollForward in global.json.";
                Err(DotnetError {
                    code: "sdk_mismatch",
                    message: format!(
                        "dotnet has no SDK for this folder: {}",
                        telling.collect::<Vec<_>>().join("; ")
                    ),
                    hint,
                })
            }
            (_, output) => Ok(output.lines().last().unwrap_or_default().trim().to_owned()),
        }
    }
}

fn missing_folders(variable: impl Fn(&str) -> Option<String>) -> Vec<(&'static str, String)> {
    let missing = WINDOWS_FOLDERS.into_iter().filter(|(name, ..)| variable(name).is_none());
    missing
        .filter_map(|(name, base, rest)| {
            Some((
                name,
                variable(base).or((base == "SystemDrive").then(|| "C:".to_owned()))? + rest,
            ))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn folders_that_a_client_stripped_are_filled_in() {
        let filled = super::missing_folders(|name| {
            ["USERPROFILE", "ProgramData"].contains(&name).then(|| r"D:\me".to_owned())
        });
        assert_eq!(filled[0], ("APPDATA", r"D:\me\AppData\Roaming".to_owned()));
        assert_eq!((filled.len(), filled[2].1.as_str()), (4, r"C:\Program Files"));
    }
}
