//! Builds test projects, asks MSBuild how `dotnet test` would run each, and runs them one framework
//! at a time.

mod console;
mod hosts;
mod launch;
mod results;
mod trx;
mod verdict;

use std::path::PathBuf;

use sharpsight_project::{FilterSyntax, TestRunner};

use self::hosts::{Host, Hosts};
pub use self::results::{Frame, Outcome, TestResult};
pub use self::verdict::{Omission, Problem, TestRun, Verdict};
use crate::{BuildOptions, DotnetError, Sdk, Supervisor, build};

/// A project whose tests are wanted, if it has any.
#[derive(Clone)]
pub struct TestProject {
    pub name: String,
    pub path: PathBuf,
    /// Without one, all its tests run.
    pub filter: Option<TestFilter>,
    /// The frameworks that the call does not ask for.
    pub unwanted_frameworks: Vec<String>,
    /// The frameworks under which its source is known to declare tests.
    pub frameworks_with_tests: Vec<String>,
    pub expectation: Expectation,
}

/// What reading a project's files says of it. It serves only where MSBuild gives no answer.
#[derive(Clone)]
pub enum Expectation {
    NoTests,
    /// The project was not read, as when it is in another language.
    Unknown,
    Tests {
        runner: TestRunner,
        syntax: FilterSyntax,
        frameworks: Vec<String>,
    },
}

/// Which tests to run. The runner is known only after the build, so it is spelled in each syntax
/// that can say it.
#[derive(Clone)]
pub struct TestFilter {
    pub spellings: Vec<(FilterSyntax, Vec<String>)>,
    /// Whether it takes the place of a filter that the project sets, as `dotnet test --filter`
    /// does, or narrows it.
    pub replaces_own: bool,
}

pub struct TestOptions {
    pub build: BuildOptions,
    /// The solution or the projects that `dotnet test` would be given.
    pub targets: Vec<PathBuf>,
    pub no_build: bool,
    /// Whether `global.json` puts `dotnet test` in the mode of Microsoft.Testing.Platform.
    pub is_platform_mode: bool,
}

pub fn run_tests(
    sdk: &Sdk,
    projects: &[TestProject],
    options: &TestOptions,
    supervisor: &Supervisor,
) -> Result<TestRun, DotnetError> {
    let mut session = Session { sdk, options, supervisor, run: TestRun::default() };
    if session.build(&options.targets)? {
        let hosts = hosts::ask(sdk, options, supervisor)?;
        session.run.note(hosts.ending);
        for project in projects {
            if session.run.failed_build.is_none() {
                session.test(project, &hosts)?;
            }
        }
    }
    session.run.results.sort();
    Ok(session.run)
}

struct Session<'a> {
    sdk: &'a Sdk,
    options: &'a TestOptions,
    supervisor: &'a Supervisor,
    run: TestRun,
}

impl Session<'_> {
    /// Gives whether tests can run.
    fn build(&mut self, targets: &[PathBuf]) -> Result<bool, DotnetError> {
        if self.options.no_build {
            return Ok(true);
        }
        let built = build(self.sdk, targets, &self.options.build, self.supervisor)?;
        if !built.has_succeeded() {
            self.run.note(built.ending);
            self.run.failed_build = Some(built);
        }
        Ok(self.run.failed_build.is_none())
    }

    fn test(&mut self, project: &TestProject, hosts: &Hosts) -> Result<(), DotnetError> {
        let mut own = hosts.of(&project.path);
        if own.is_empty() {
            own = self.assume_hosts(project, hosts.is_whole)?;
        }
        for host in own.iter().filter(|host| !project.unwanted_frameworks.contains(&host.framework))
        {
            self.test_framework(project, host)?;
        }
        Ok(())
    }

    /// For a project of which MSBuild said nothing.
    fn assume_hosts(
        &mut self,
        project: &TestProject,
        has_msbuild_answered: bool,
    ) -> Result<Vec<Host>, DotnetError> {
        match &project.expectation {
            Expectation::NoTests => {}
            Expectation::Unknown if has_msbuild_answered => {}
            Expectation::Tests { .. } if has_msbuild_answered => {
                self.run.left_out.push(project.name.clone())
            }
            Expectation::Unknown => self.run.skip(
                &project.name,
                &project.name,
                "MSBuild did not say whether it holds tests",
            ),
            Expectation::Tests { runner, syntax, frameworks } => {
                // The solution may not have built it, and an old binary must not report a pass.
                let is_built =
                    self.options.targets.contains(&project.path) || self.run.is_interrupted();
                if is_built || self.build(std::slice::from_ref(&project.path))? {
                    let host = |framework: &String| {
                        Host::assumed(*runner, *syntax, framework, frameworks.len() > 1)
                    };
                    return Ok(frameworks.iter().map(host).collect());
                }
            }
        }
        Ok(Vec::new())
    }

    fn test_framework(&mut self, project: &TestProject, host: &Host) -> Result<(), DotnetError> {
        let label = host.label(&project.name);
        let has_tests = project.frameworks_with_tests.contains(&host.framework);
        let way = match host.way {
            Ok(way) => way,
            Err(obstacle) => {
                if has_tests || obstacle.fails_dotnet_test() {
                    self.run.skip(&project.name, &label, obstacle.describe());
                }
                return Ok(());
            }
        };
        if self.run.is_interrupted() {
            self.run.skip(&project.name, &label, "the run ended before its turn");
            return Ok(());
        }
        let Some(launched) =
            launch::run(self.sdk, project, host, way, &self.options.build, self.supervisor)?
        else {
            self.run.skip(
                &project.name,
                &label,
                "its runner has no --filter; select its tests with `category`",
            );
            return Ok(());
        };
        let (results, problems) = (self.run.results.len(), self.run.problems.len());
        self.run.add(&project.name, host, launched);
        let is_silent = (results, problems) == (self.run.results.len(), self.run.problems.len());
        if is_silent && has_tests && project.filter.is_none() {
            self.run.skip(&project.name, &label, "it declares tests, and its runner found none");
        }
        Ok(())
    }
}
