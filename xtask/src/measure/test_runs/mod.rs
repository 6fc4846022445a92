//! Test runs against `dotnet test`. These tasks need a restored solution, so they build and run it
//! where it lies.

pub mod commands;
pub mod counts;
pub mod selection;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::client::{self, Client};
use crate::process;
use crate::sdk::Sdk;

pub struct Restored {
    pub(super) solution: PathBuf,
    pub(super) folder: PathBuf,
}

pub struct TestProject {
    name: String,
    /// From the solution's folder.
    path: String,
}

impl Restored {
    pub fn at(solution: &Path) -> Result<Self> {
        let solution = solution
            .canonicalize()
            .with_context(|| format!("cannot find {}", solution.display()))?;
        Ok(Self {
            folder: solution.parent().context("the solution has no folder")?.to_owned(),
            solution,
        })
    }

    pub(super) fn dotnet(&self, arguments: &[&str]) -> Result<Command> {
        let mut command = Sdk::get()?.dotnet()?;
        command.args(arguments).current_dir(&self.folder);
        Ok(command)
    }

    pub(super) fn client(&self) -> Result<Client> {
        let mut command = Sdk::get()?.command(client::binary()?)?;
        command.arg("--solution").arg(&self.solution);
        Client::start(command)
    }

    /// Builds the test projects that are named, or else all that MSBuild calls so, and gives those
    /// that build.
    fn build_test_projects(&self, names: &[&str]) -> Result<Vec<TestProject>> {
        let listed =
            process::output("dotnet sln", self.dotnet(&["sln"])?.arg(&self.solution).arg("list"))?;
        let mut built = Vec::new();
        for path in listed.lines().map(str::trim).filter(|line| line.ends_with("proj")) {
            let name =
                Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let is_wanted = if names.is_empty() {
                self.is_test_project(path)?
            } else {
                names.contains(&name.as_str())
            };
            if !is_wanted {
                continue;
            }
            if self.dotnet(&["build", path, "--no-restore"])?.output()?.status.success() {
                built.push(TestProject { name, path: path.to_owned() });
            } else {
                println!("{name}: does not build");
            }
        }
        Ok(built)
    }

    fn is_test_project(&self, path: &str) -> Result<bool> {
        let ask = |more: &[&str]| {
            let wanted = "-getProperty:IsTestProject,IsTestingPlatformApplication,TargetFrameworks";
            let answer =
                process::output("MSBuild", self.dotnet(&["msbuild", path, wanted])?.args(more))?;
            anyhow::Ok(serde_json::from_str::<Value>(&answer)?["Properties"].take())
        };
        let mut properties = ask(&[])?;
        // Packages set their properties for each framework, and not for the project as a whole.
        if let Some(framework) = client::text(&properties["TargetFrameworks"])
            .split(';')
            .find(|it| !it.trim().is_empty())
        {
            properties = ask(&[&format!("-p:TargetFramework={}", framework.trim())])?;
        }
        let switches = ["IsTestProject", "IsTestingPlatformApplication"];
        Ok(switches.iter().any(|name| client::text(&properties[name]).eq_ignore_ascii_case("true")))
    }
}
