//! A solution on which the check is scored, as each side gets it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::client::{self, Client};
use crate::files;
use crate::oracle::Oracle;
use crate::scratch::Scratch;

pub struct Subject {
    pub oracle: Oracle,
    /// What Roslyn loads.
    pub theirs: PathBuf,
    /// What sharpsight loads. It is a copy, and may be edited.
    pub ours: PathBuf,
    pub is_restored: bool,
    _copies: (Vec<Scratch>, TempDir),
}

impl Subject {
    /// Roslyn loads a restored solution where it lies, with its packages. Of any other, both sides get
    /// a copy that has no package.
    pub fn of(solution: &Path) -> Result<Self> {
        let solution = solution.canonicalize()?;
        let folder = solution.parent().context("the solution has no folder")?;
        let listed = files::walk(folder, &[".git", "bin"])?;
        let is_restored = listed.iter().any(|file| files::name(file) == "project.assets.json");
        let (oracle, spare) = (Oracle::get()?, TempDir::with_prefix("sharpsight-")?);
        let (theirs, ours, scratches) = if is_restored {
            let copy = spare.path().join("copy");
            for file in &listed {
                files::write(&copy.join(file), files::read(&folder.join(file))?)?;
            }
            (solution.clone(), copy.join(files::name(&solution)), Vec::new())
        } else {
            let (theirs, ours) = (Scratch::of(&solution)?, Scratch::of(&solution)?);
            oracle.restore(&theirs)?;
            (theirs.solution.clone(), ours.solution.clone(), vec![theirs, ours])
        };
        Ok(Self { oracle, theirs, ours, is_restored, _copies: (scratches, spare) })
    }

    pub fn server(&self) -> Result<Client> {
        let mut command = self.oracle.sdk.command(client::binary()?)?;
        if !self.is_restored {
            command.env("NUGET_PACKAGES", self.ours.with_file_name("no-packages"));
        }
        command.arg("--solution").arg(&self.ours);
        Client::start(command)
    }

    pub fn ask_oracle(&self, command: &str, arguments: &[&str]) -> Result<String> {
        let solution = self.theirs.to_string_lossy();
        self.oracle.run(&[&[command, &solution], arguments].concat())
    }
}
