//! Which program runs a project's tests, and how it is started.

use sharpsight_vfs::path;

use crate::model::{Compilation, Package};
use crate::msbuild::Evaluation;
use crate::sdk;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TestRunner {
    /// `dotnet test` over VSTest.
    VsTest,
    /// `dotnet test` in the Microsoft.Testing.Platform mode that `global.json` selects.
    PlatformMode,
    /// A Microsoft.Testing.Platform program, for `dotnet run`. Outside that mode, `dotnet test`
    /// refuses it or ignores its own options, depending on the versions of the SDK and the
    /// platform.
    PlatformProgram,
    /// An xUnit v3 program with xUnit's own command line, for `dotnet run`.
    XunitProgram,
    /// Neither a VSTest adapter nor a platform runner was seen.
    #[default]
    Unknown,
    /// `global.json` selects the platform, and the project does not support it.
    Unsupported,
}

/// How a runner is told which tests to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterSyntax {
    /// VSTest's `--filter`, which MSTest and NUnit keep on the platform.
    Expression,
    /// xUnit v3 on the platform: `--filter-method`.
    XunitPlatform,
    /// xUnit v3's own command line: `-method`.
    XunitConsole,
    /// TUnit's `--treenode-filter`.
    Tree,
}

impl FilterSyntax {
    pub const ALL: [Self; 4] =
        [Self::Expression, Self::XunitPlatform, Self::XunitConsole, Self::Tree];

    pub fn of(compilation: &Compilation) -> Self {
        let is_tunit = |package: &Package| {
            ["TUnit", "TUnit.Engine"].iter().any(|it| path::same_name(it, &package.name))
        };
        match compilation.test_runner {
            TestRunner::VsTest | TestRunner::Unknown => Self::Expression,
            TestRunner::XunitProgram => Self::XunitConsole,
            _ if XunitV3::among(&compilation.packages).is_some() => Self::XunitPlatform,
            _ if compilation.packages.iter().any(is_tunit) => Self::Tree,
            _ => Self::Expression,
        }
    }
}

impl TestRunner {
    pub fn name(self) -> &'static str {
        match self {
            Self::VsTest => "VSTest",
            Self::PlatformMode | Self::PlatformProgram | Self::Unsupported => {
                "Microsoft.Testing.Platform"
            }
            Self::XunitProgram => "xUnit",
            Self::Unknown => "unknown",
        }
    }

    /// Why no command is known to work, if none is.
    pub fn obstacle(self) -> Option<&'static str> {
        match self {
            Self::Unknown => {
                Some("it references no test adapter or runner that is known to work with dotnet")
            }
            Self::Unsupported => {
                Some("global.json selects Microsoft.Testing.Platform, which it does not enable")
            }
            _ => None,
        }
    }

    /// Whether `dotnet run` starts it, which needs one framework to be named.
    pub fn is_program(self) -> bool {
        matches!(self, Self::PlatformProgram | Self::XunitProgram)
    }

    /// The arguments of `dotnet`, given the options for the SDK and those for the runner.
    pub fn arguments(
        self,
        project: &str,
        for_sdk: &[String],
        for_runner: &[String],
    ) -> Vec<String> {
        let start: &[&str] = match self {
            Self::VsTest | Self::Unknown => &["test"],
            Self::PlatformMode | Self::Unsupported => &["test", "--project"],
            Self::PlatformProgram | Self::XunitProgram => &["run", "--project"],
        };
        // A leading `-` would make the path an option, and `@` a response file.
        let project = if project.starts_with(['-', '@']) {
            format!("./{project}")
        } else {
            project.to_owned()
        };
        let separator = (self.is_program() && !for_runner.is_empty()).then(|| "--".to_owned());
        let start = start.iter().map(|&word| word.to_owned()).chain([project]);
        start
            .chain(for_sdk.iter().cloned())
            .chain(separator)
            .chain(for_runner.iter().cloned())
            .collect()
    }

    /// `projects` are the names of the projects that it references. Packages' own properties may be
    /// missing, so their names count too.
    pub(crate) fn of<'a>(
        evaluation: &Evaluation,
        packages: &'a [Package],
        projects: impl Iterator<Item = &'a str>,
    ) -> Self {
        if !evaluation.sdk.has_props {
            return Self::Unknown;
        }
        let has = |names: &[&str]| {
            packages.iter().any(|it| names.iter().any(|name| path::same_name(&it.name, name)))
        };
        let is_on = |names: &[&str]| names.iter().any(|name| evaluation.is_true(name));
        let is_mstest_sdk =
            evaluation.sdk.names.iter().any(|name| path::same_name(name, "MSTest.Sdk"));
        let is_platform_program = has(&["TUnit", "TUnit.Engine", "MSTest.Engine"])
            || is_on(&[
                "EnableMSTestRunner",
                "EnableNUnitRunner",
                "UseMicrosoftTestingPlatformRunner",
            ])
            || is_mstest_sdk && !is_on(&["UseVSTest"]);
        let xunit = XunitV3::among(packages);
        if sdk::selects_testing_platform(evaluation.context) {
            let is_supported = is_platform_program
                || is_on(&["IsTestingPlatformApplication"])
                || xunit.is_some_and(|xunit| xunit != XunitV3::WithoutPlatform);
            return if is_supported { Self::PlatformMode } else { Self::Unsupported };
        }
        let mut names = packages.iter().map(|package| package.name.as_str()).chain(projects);
        let has_adapter = names.any(|name| name.to_ascii_lowercase().ends_with("testadapter"))
            || has(&["xunit.runner.visualstudio", "MSTest"])
            || is_mstest_sdk;
        let leaves_vstest =
            is_on(&["TestingPlatformDotnetTestSupport"]) || xunit == Some(XunitV3::Platform2);
        // Only the first version of the platform lets VSTest run its programs.
        let has_first_platform = xunit.is_some()
            || packages.iter().any(|it| {
                path::same_name(&it.name, "Microsoft.Testing.Platform")
                    && it.version.starts_with("1.")
            });
        let stays_with_vstest =
            has_adapter && !leaves_vstest && has_first_platform && has(&["Microsoft.NET.Test.Sdk"]);
        if stays_with_vstest {
            Self::VsTest
        } else if is_platform_program {
            Self::PlatformProgram
        } else if xunit.is_some() && (leaves_vstest || !has_adapter) {
            Self::XunitProgram
        } else if has_adapter {
            Self::VsTest
        } else if is_on(&["IsTestingPlatformApplication"]) {
            Self::PlatformProgram
        } else {
            Self::Unknown
        }
    }
}

/// Which version of the platform an xUnit v3 project carries. The second refuses VSTest on the .NET
/// 10 SDK.
#[derive(Clone, Copy, PartialEq, Eq)]
enum XunitV3 {
    WithoutPlatform,
    Platform1,
    Platform2,
}

impl XunitV3 {
    fn among(packages: &[Package]) -> Option<Self> {
        let flavour = |package: &Package| {
            let name = package.name.to_ascii_lowercase();
            let major =
                package.version.split('.').next().and_then(|major| major.parse::<u32>().ok());
            match name.strip_prefix("xunit.v3")?.trim_start_matches(".core") {
                ".mtp-off" => Some(Self::WithoutPlatform),
                ".mtp-v1" => Some(Self::Platform1),
                ".mtp-v2" => Some(Self::Platform2),
                "" => Some(if major >= Some(4) { Self::Platform2 } else { Self::Platform1 }),
                _ => None,
            }
        };
        let direct_first = packages.iter().filter(|package| package.is_direct).chain(packages);
        direct_first.filter_map(flavour).next()
    }
}
