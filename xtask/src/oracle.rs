//! Builds and runs `xtask/oracle`, which prints Roslyn's answers.

use std::ffi::{OsStr, OsString};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use anyhow::Result;

use crate::scratch::Scratch;
use crate::sdk::Sdk;
use crate::{files, process, restore};

pub struct Oracle {
    pub sdk: Sdk,
    /// In the cache, named after the sources.
    build: PathBuf,
}

impl Oracle {
    /// Installs the SDK and builds the oracle, unless the cache has them.
    pub fn get() -> Result<Self> {
        let sdk = Sdk::get()?;
        let folder = files::repository().join("xtask/oracle");
        let read = |file: PathBuf| Ok((files::read(&folder.join(&file))?, file));
        let sources: Vec<_> =
            files::walk(&folder, &["bin", "obj"])?.into_iter().map(read).collect::<Result<_>>()?;
        let mut hasher = DefaultHasher::new();
        sources.hash(&mut hasher);
        let build = files::cache()?.join(format!("sharpsight-oracle/{:016x}", hasher.finish()));

        let _building = files::lock(&build)?;
        if !build.join("ready").exists() {
            eprintln!("Building the oracle");
            for (bytes, file) in &sources {
                files::write(&build.join(file), bytes)?;
            }
            let arguments =
                ["build", "--configuration", "Release", "--output", "out", "--verbosity", "quiet"];
            process::output(
                "the oracle's build",
                sdk.dotnet()?.current_dir(&build).args(arguments),
            )?;
            files::write(&build.join("ready"), "")?;
        }
        Ok(Self { sdk, build })
    }

    pub fn restore(&self, scratch: &Scratch) -> Result<()> {
        for project in restore::without_feed(&self.sdk, scratch)? {
            eprintln!(
                "{} could not be restored, so Roslyn sees only its direct references",
                files::name(&project)
            );
        }
        Ok(())
    }

    pub fn run(&self, arguments: &[impl AsRef<OsStr>]) -> Result<String> {
        process::output(
            "the oracle",
            self.sdk.dotnet()?.arg(self.build.join("out/Oracle.dll")).args(arguments),
        )
    }

    /// Runs a command whose only argument is a solution, which has been restored.
    pub fn ask(&self, command: &str, scratch: &Scratch) -> Result<String> {
        self.run(&[command.as_ref(), scratch.solution.as_os_str()])
    }

    /// Runs a user's command line, with a restored copy in place of the solution that it names.
    pub fn run_on_copy(&self, mut arguments: Vec<OsString>) -> Result<String> {
        let scratch = match arguments.as_slice() {
            [command, solution, ..] if command != "syntax" && command != "snippets" => {
                Scratch::of(solution.as_ref())?
            }
            _ => return self.run(&arguments),
        };
        self.restore(&scratch)?;
        arguments[1] = scratch.solution.clone().into();
        self.run(&arguments)
    }
}
