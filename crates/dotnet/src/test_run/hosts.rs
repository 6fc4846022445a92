//! Asks MSBuild which projects hold tests, and how `dotnet test` would start each.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use sharpsight_project::{FilterSyntax, TestRunner};
use sharpsight_vfs::Vfs;

use super::TestOptions;
use crate::{DotnetError, Ending, Sdk, Supervisor, process, property};

const TARGETS: &str = include_str!("describe.targets");
/// The properties that import a file into a project with one framework, and into one with several.
const IMPORTS: [&str; 2] =
    ["CustomBeforeMicrosoftCommonTargets", "CustomBeforeMicrosoftCommonCrossTargetingTargets"];

/// How a project's tests are started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    VsTest,
    /// `dotnet test` in the mode of Microsoft.Testing.Platform.
    PlatformMode,
    /// `dotnet test` in VSTest's mode, which `TestingPlatformDotnetTestSupport` hands over to the
    /// platform.
    PlatformBridge,
    /// `dotnet run`, for a test program that `dotnet test` cannot run.
    Program,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Obstacle {
    NoTestProject,
    NeedsVsTest,
    NotBuilt,
}

impl Obstacle {
    pub fn describe(self) -> &'static str {
        match self {
            Self::NoTestProject => {
                "MSBuild does not take it for a test project; it needs a restored test runner"
            }
            Self::NeedsVsTest => {
                "global.json selects Microsoft.Testing.Platform, which it does not enable"
            }
            Self::NotBuilt => "it has not been built; leave `noBuild` out",
        }
    }

    pub fn fails_dotnet_test(self) -> bool {
        self != Self::NoTestProject
    }
}

/// Whose options a test program takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Engine {
    /// xUnit v3, which under `dotnet run` has a command line of its own unless it is told to use
    /// the platform's.
    Xunit {
        runs_on_platform: bool,
    },
    TUnit,
    Other,
}

/// One framework of one project.
#[derive(Clone, Debug)]
pub(super) struct Host {
    pub framework: String,
    pub is_one_of_several: bool,
    pub way: Result<Way, Obstacle>,
    pub engine: Engine,
    pub can_write_trx: bool,
    /// What the solution's build gave the project, so that the run finds the binary that was built.
    pub properties: Vec<(&'static str, String)>,
    /// The project's `TestingPlatformCommandLineArguments`.
    pub platform_arguments: String,
    /// The project's `VSTestTestCaseFilter`.
    pub vstest_filter: String,
}

impl Host {
    pub fn assumed(
        runner: TestRunner,
        syntax: FilterSyntax,
        framework: &str,
        is_one_of_several: bool,
    ) -> Self {
        let way = match runner {
            TestRunner::VsTest | TestRunner::Unknown => Ok(Way::VsTest),
            TestRunner::PlatformMode => Ok(Way::PlatformMode),
            TestRunner::PlatformProgram | TestRunner::XunitProgram => Ok(Way::Program),
            TestRunner::Unsupported => Err(Obstacle::NoTestProject),
        };
        let engine = match syntax {
            FilterSyntax::Expression => Engine::Other,
            FilterSyntax::Tree => Engine::TUnit,
            FilterSyntax::XunitPlatform => Engine::Xunit { runs_on_platform: true },
            FilterSyntax::XunitConsole => Engine::Xunit { runs_on_platform: false },
        };
        Self {
            framework: framework.to_owned(),
            is_one_of_several,
            way,
            engine,
            can_write_trx: true,
            properties: Vec::new(),
            platform_arguments: String::new(),
            vstest_filter: String::new(),
        }
    }

    /// `Tests`, or `Tests(net8.0)` if the project has other frameworks.
    pub fn label(&self, project: &str) -> String {
        if self.is_one_of_several {
            format!("{project}({})", self.framework)
        } else {
            project.to_owned()
        }
    }

    pub fn syntax(&self, way: Way) -> FilterSyntax {
        match (way, self.engine) {
            (Way::VsTest, _) | (_, Engine::Other) => FilterSyntax::Expression,
            (_, Engine::TUnit) => FilterSyntax::Tree,
            (Way::Program, Engine::Xunit { runs_on_platform: false }) => FilterSyntax::XunitConsole,
            (_, Engine::Xunit { .. }) => FilterSyntax::XunitPlatform,
        }
    }
}

pub(super) struct Hosts {
    /// By the real path of the project's file, and then by framework.
    found: Vec<(PathBuf, Host)>,
    /// Whether MSBuild answered for every project that the targets build.
    pub is_whole: bool,
    pub ending: Ending,
}

impl Hosts {
    pub fn of(&self, project: &Path) -> Vec<Host> {
        let project = Vfs::disk().resolve(project);
        self.found
            .iter()
            .filter(|(path, _)| *path == project)
            .map(|(_, host)| host.clone())
            .collect()
    }
}

/// A solution passes the question on to just the projects that it builds, each with its own
/// configuration and platform.
pub(super) fn ask(
    sdk: &Sdk,
    options: &TestOptions,
    supervisor: &Supervisor,
) -> Result<Hosts, DotnetError> {
    let folder = process::scratch()?;
    let targets_file = folder.path().join("describe.targets");
    std::fs::write(&targets_file, TARGETS)?;
    let mut worst = Ending::Exited(0);
    for target in &options.targets {
        let mut command = sdk.command();
        command.arg("build").arg(sdk.real_path(target));
        command.args(["--no-restore", "-target:SharpsightDescribeTests", "-verbosity:quiet"]);
        command.arg("-consoleLoggerParameters:NoSummary").args(options.build.property_arguments());
        command.args(IMPORTS.map(|name| property(name, &targets_file.display().to_string())));
        let (ending, _) = supervisor.run("Asking MSBuild for the test projects", command)?;
        if ending != Ending::Exited(0) {
            worst = ending;
        }
    }
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder.path())? {
        let file = entry?.path();
        if file != targets_file {
            let text = sharpsight_vfs::decode(&std::fs::read(file)?).text;
            let facts = Facts::new(&text);
            found.push((
                Vfs::disk().resolve(facts.get("Project").as_ref()),
                facts.host(options.is_platform_mode),
            ));
        }
    }
    found.sort_by(|(a, first), (b, second)| (a, &first.framework).cmp(&(b, &second.framework)));
    found.dedup_by(|(a, first), (b, second)| a == b && first.framework == second.framework);
    Ok(Hosts { is_whole: worst == Ending::Exited(0) && !found.is_empty(), found, ending: worst })
}

/// A project's properties, and what its build put beside its assembly.
struct Facts<'a> {
    properties: FxHashMap<&'a str, &'a str>,
    /// In lower case.
    output_files: Vec<String>,
}

impl<'a> Facts<'a> {
    fn new(text: &'a str) -> Self {
        let pairs = text.split("##sharpsight.").filter_map(|fact| fact.split_once('='));
        let properties: FxHashMap<_, _> = pairs.map(|(name, value)| (name, value.trim())).collect();
        let folder = properties.get("TargetPath").and_then(|assembly| Path::new(assembly).parent());
        let entries = folder
            .and_then(|folder| std::fs::read_dir(folder).ok())
            .into_iter()
            .flatten()
            .flatten();
        let output_files =
            entries.map(|entry| entry.file_name().to_string_lossy().to_lowercase()).collect();
        Self { properties, output_files }
    }

    fn get(&self, name: &str) -> &'a str {
        self.properties.get(name).copied().unwrap_or_default()
    }

    fn is_true(&self, name: &str) -> bool {
        self.get(name).eq_ignore_ascii_case("true")
    }

    fn has_file(&self, ending: &str) -> bool {
        self.output_files.iter().any(|file| file.ends_with(ending))
    }

    fn host(&self, is_platform_mode: bool) -> Host {
        let engine = if self.has_file("xunit.v3.core.dll") {
            Engine::Xunit { runs_on_platform: self.is_true("UseMicrosoftTestingPlatformRunner") }
        } else if self.has_file("tunit.engine.dll") {
            Engine::TUnit
        } else {
            Engine::Other
        };
        let is_built = Path::new(self.get("TargetPath")).is_file();
        let given = ["Configuration", "Platform", "SolutionDir"]
            .map(|name| (name, self.get(name).to_owned()));
        Host {
            framework: self.get("TargetFramework").to_owned(),
            is_one_of_several: !self.get("TargetFrameworks").is_empty()
                && !self.get("TargetFramework").is_empty(),
            way: self
                .way(is_platform_mode)
                .and_then(|way| if is_built { Ok(way) } else { Err(Obstacle::NotBuilt) }),
            engine,
            can_write_trx: matches!(engine, Engine::Xunit { .. })
                || self.has_file("microsoft.testing.extensions.trxreport.dll"),
            properties: given
                .into_iter()
                .filter(|(_, value)| !matches!(&**value, "" | "*Undefined*"))
                .collect(),
            platform_arguments: self.get("TestingPlatformCommandLineArguments").to_owned(),
            vstest_filter: self.get("VSTestTestCaseFilter").to_owned(),
        }
    }

    fn way(&self, is_platform_mode: bool) -> Result<Way, Obstacle> {
        let is_test_project = self.is_true("IsTestProject");
        if is_platform_mode {
            return match (self.is_true("IsTestingPlatformApplication"), is_test_project) {
                (true, _) => Ok(Way::PlatformMode),
                (false, true) => Err(Obstacle::NeedsVsTest),
                (false, false) => Err(Obstacle::NoTestProject),
            };
        }
        // NUnit's adapter 5.0 makes a platform application and does not say so.
        let is_application = self.is_true("IsTestingPlatformApplication")
            || self.is_true("EnableNUnitRunner") && self.has_file("nunit3.testadapter.dll");
        let is_xunit_program = self.get("OutputType").eq_ignore_ascii_case("exe")
            && self.has_file("xunit.v3.runner.inproc.console.dll");
        let is_program = is_application || is_xunit_program;
        // VSTest brings a host for .NET Framework, whose programs end in `.exe`. Other projects
        // carry their own.
        let has_host = self.get("TargetPath").ends_with(".exe")
            || self.has_file("microsoft.testplatform.crossplatengine.dll");
        let suits_vstest = has_host && self.has_file("testadapter.dll");
        if is_application && self.is_true("TestingPlatformDotnetTestSupport") {
            Ok(Way::PlatformBridge)
        } else if is_test_project && (!is_program || suits_vstest) {
            Ok(Way::VsTest)
        } else if is_program && !self.get("IsTestProject").eq_ignore_ascii_case("false") {
            Ok(Way::Program)
        } else {
            Err(Obstacle::NoTestProject)
        }
    }
}
