//! What loading gives: a solution's projects, and the compiler's inputs for each of their
//! frameworks.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sharpsight_vfs::{Boundary, CodePage};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    /// The solution, filter, project, folder or file that was loaded.
    pub path: PathBuf,
    /// What paths in answers are relative to. For a filter, it is its solution's folder.
    pub directory: PathBuf,
    /// The solution or the project's folder of which what is loaded is only a part.
    pub enclosing: Option<PathBuf>,
    /// The configuration that was evaluated, such as `Debug`.
    pub configuration: String,
    /// The listed projects in their order, then those that are only referenced.
    pub projects: Vec<Project>,
    /// Each comes after those that it references.
    pub compilations: Vec<Compilation>,
    pub diagnostics: Vec<Diagnostic>,
    /// The folder of the installed SDK's reference packs.
    pub packs_folder: Option<PathBuf>,
    pub toolchain: crate::Toolchain,
    /// Whether `global.json` puts `dotnet test` in the mode of Microsoft.Testing.Platform.
    pub selects_testing_platform: bool,
}

/// An index into [`Solution::projects`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProjectId(pub usize);

/// An index into [`Solution::compilations`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CompilationId(pub usize);

impl Solution {
    pub fn project(&self, id: ProjectId) -> &Project {
        &self.projects[id.0]
    }

    pub fn compilation(&self, id: CompilationId) -> &Compilation {
        &self.compilations[id.0]
    }

    /// How the compiler reads a file that has no byte order mark.
    pub fn code_page_of(&self, file: &Path) -> CodePage {
        let mut with_code_page =
            self.compilations.iter().filter(|it| it.code_page != CodePage::UTF8);
        with_code_page.find(|it| it.decodes(file)).map_or(CodePage::UTF8, |it| it.code_page)
    }

    /// The compilation to run when only one can be: that for the newest .NET, before any for one
    /// platform.
    pub fn runnable_compilation(&self, project: ProjectId) -> Option<&Compilation> {
        let rank = |compilation: &&Compilation| {
            let major =
                compilation.framework.strip_prefix("net").and_then(|rest| rest.split_once('.'));
            (
                !compilation.framework.contains('-'),
                major.and_then(|(major, _)| major.parse::<u32>().ok()),
            )
        };
        self.project(project).compilations.iter().map(|&id| self.compilation(id)).max_by_key(rank)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub name: String,
    /// The project file; or the `.asmdef`, folder or lone file that stands for one. For Unity's
    /// predefined assemblies it is the file that Unity would write.
    pub path: PathBuf,
    /// The folder that `path` is, or else lies in.
    pub folder: PathBuf,
    pub status: ProjectStatus,
    /// Whether it is an ASP.NET Web Site, which is skipped. Its `path` is its folder.
    pub is_web_site: bool,
    /// One for each target framework, in the project's order. Empty unless it loaded.
    pub compilations: Vec<CompilationId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProjectStatus {
    Loaded,
    /// It is not a C# project, or is a Web Site.
    Skipped,
    Failed,
}

/// One project for one target framework.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Compilation {
    pub project: ProjectId,
    pub assembly_name: String,
    /// As the project spells it, such as `net8.0-windows`; for an old-style project, such as
    /// `net472`.
    pub framework: String,
    /// The C# files, each once. Those that a build would generate are not among them.
    pub files: Vec<PathBuf>,
    /// Files that the project names and that do not exist; often a build step writes them.
    pub missing_files: Vec<PathBuf>,
    /// What the last build read and generated. Whoever reads assemblies fills it in.
    pub build: Option<crate::BuildRecord>,
    pub build_inputs: crate::BuildInputs,
    pub code_page: CodePage,
    /// Sorted, each once.
    pub defines: Vec<String>,
    pub language_version: LanguageVersion,
    pub nullable: Nullable,
    pub allow_unsafe: bool,
    pub check_overflow: bool,
    /// Whether the compiler is asked for an XML documentation file.
    pub writes_documentation: bool,
    pub warnings: crate::WarningOptions,
    pub output_kind: OutputKind,
    /// Whether the project says which class has the entry point.
    pub has_startup_object: bool,
    pub root_namespace: String,
    /// The `global using` directives that the build would generate, if there are any.
    pub global_usings: Option<GeneratedSource>,
    /// Other C# that the SDK would write: packages' `.pp` sources, and the Razor SDK's attributes.
    pub sdk_sources: Vec<GeneratedSource>,
    /// Simple names of the friend assemblies that the project file declares.
    pub internals_visible_to: Vec<String>,
    /// Every project that the compiler sees, direct or transitive.
    pub project_references: Vec<ProjectReference>,
    pub assembly_references: Vec<AssemblyReference>,
    /// Set when the framework's own API is not at hand: the framework whose API stands in for it.
    pub borrowed_framework: Option<String>,
    /// References that were not found and are not packages: assemblies, unbuilt projects,
    /// frameworks.
    pub missing_references: Vec<String>,
    /// Sorted by name.
    pub packages: Vec<Package>,
    /// Whether a restore's `project.assets.json` supplied the packages. It is false once the
    /// project has outdated it.
    pub is_restored: bool,
    pub markup_files: Vec<MarkupFile>,
    pub proto_files: Vec<crate::ProtoFile>,
    pub resx_files: Vec<crate::ResxFile>,
    /// The files that are embedded, given to generators or copied to the output. See
    /// [`LoadOptions::lists_data_files`].
    pub data_files: Vec<PathBuf>,
    /// The projects that it references as analyzers, which is how a solution's own source
    /// generators run.
    pub analyzer_projects: Vec<PathBuf>,
    /// The assemblies that its `Analyzer` items name.
    pub analyzer_files: Vec<PathBuf>,
    /// Those of the MSBuild properties that modelled generators read which are set.
    pub generator_properties: BTreeMap<&'static str, String>,
    pub is_test_project: bool,
    pub test_runner: crate::TestRunner,
    /// The project's MSBuild SDKs, such as `Microsoft.NET.Sdk.Web`.
    pub sdks: Vec<String>,
    /// Where a build puts the assembly.
    pub output_assembly: PathBuf,
    /// Where a build puts generated files, such as `obj/Debug/net8.0`.
    pub intermediate_directory: PathBuf,
}

impl Compilation {
    /// The assemblies of its `Analyzer` items that lie in no package, and so may change.
    pub fn loose_analyzer_files(&self) -> impl Iterator<Item = &PathBuf> {
        let folders = || self.packages.iter().filter_map(|package| package.directory.as_ref());
        self.analyzer_files.iter().filter(move |file| !folders().any(|it| file.starts_with(it)))
    }

    /// The value of one of the [`Self::generator_properties`], which is empty if it is not set.
    pub fn generator_property(&self, name: &str) -> &str {
        self.generator_properties.get(name).map_or("", String::as_str)
    }

    /// Whether the compiler reads the file, in its code page. Other programs read XAML and Web
    /// Forms.
    fn decodes(&self, file: &Path) -> bool {
        let is_razor = |kind| matches!(kind, MarkupKind::RazorComponent | MarkupKind::RazorView);
        self.files.iter().any(|own| own == file)
            || self.markup_files.iter().any(|markup| is_razor(markup.kind) && markup.path == file)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneratedSource {
    /// Where a build would write it. The file need not exist.
    pub path: PathBuf,
    pub text: String,
}

/// A version of C#, with `latest` and the like resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LanguageVersion {
    pub major: u8,
    pub minor: u8,
}

impl LanguageVersion {
    pub const LATEST: LanguageVersion = LanguageVersion { major: 14, minor: 0 };
    pub const PREVIEW: LanguageVersion = LanguageVersion { major: u8::MAX, minor: 0 };
}

impl Default for LanguageVersion {
    fn default() -> Self {
        LanguageVersion::LATEST
    }
}

impl std::fmt::Display for LanguageVersion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            LanguageVersion::PREVIEW => f.write_str("preview"),
            LanguageVersion { major: major @ ..7, .. } => write!(f, "{major}"),
            LanguageVersion { major, minor } => write!(f, "{major}.{minor}"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Nullable {
    #[default]
    Disable,
    Warnings,
    Annotations,
    Enable,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum OutputKind {
    #[default]
    Library,
    Exe,
    WinExe,
    Module,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProjectReference {
    /// The referenced project's compilation for the nearest framework.
    pub compilation: CompilationId,
    /// Its extern aliases, which may include `global`. Empty means `global` alone.
    pub aliases: Vec<String>,
    pub is_direct: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AssemblyReference {
    File {
        path: PathBuf,
        /// As in [`ProjectReference::aliases`].
        aliases: Vec<String>,
        is_framework: bool,
    },
    /// A part of the API that is built into the program.
    Embedded {
        framework: EmbeddedFramework,
        pack: EmbeddedPack,
        /// Simple names of the pack's assemblies to leave out, since another reference replaces
        /// them.
        superseded: Vec<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EmbeddedFramework {
    NetStandard20,
    NetStandard21,
    Net8,
    Net9,
    Net10,
}

impl EmbeddedFramework {
    pub fn moniker(self) -> &'static str {
        match self {
            EmbeddedFramework::NetStandard20 => "netstandard2.0",
            EmbeddedFramework::NetStandard21 => "netstandard2.1",
            EmbeddedFramework::Net8 => "net8.0",
            EmbeddedFramework::Net9 => "net9.0",
            EmbeddedFramework::Net10 => "net10.0",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EmbeddedPack {
    /// `Microsoft.NETCore.App`, or .NET Standard.
    Base,
    AspNetCore,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Package {
    pub name: String,
    /// The version in use; for a missing package, the one asked for.
    pub version: String,
    pub is_direct: bool,
    /// Its folder in the package cache, or `None` if it is missing.
    pub directory: Option<PathBuf>,
    /// False when its assemblies would not reach the compiler, as for an analyzer: its absence
    /// hides no name.
    pub is_compiled_against: bool,
}

impl Package {
    pub fn is_missing(&self) -> bool {
        self.directory.is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MarkupFile {
    pub path: PathBuf,
    pub kind: MarkupKind,
}

/// A kind of file from which a build generates C#.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkupKind {
    /// `.razor`
    RazorComponent,
    /// `.cshtml`
    RazorView,
    /// `.xaml` and `.axaml`
    Xaml,
    /// `.aspx`, `.ascx` and `.master`
    WebForms,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    pub kind: DiagnosticKind,
    /// A stable name for the cause, such as `sdk_not_found`.
    pub code: &'static str,
    /// `None` for the solution itself.
    pub project: Option<ProjectId>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DiagnosticKind {
    /// The project did not load.
    Failure,
    /// The project loaded, though something in it could not be evaluated or found.
    Warning,
    /// The project is in another language.
    Skipped,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoadOptions {
    /// `Debug` unless given.
    pub configuration: Option<String>,
    /// Loads only this framework, or the nearest to it, of the projects that have several.
    pub target_framework: Option<String>,
    /// Global properties, as from `--property`.
    pub properties: Vec<(String, String)>,
    /// The environment: MSBuild reads it as properties, and it locates the package cache and the
    /// SDK.
    pub environment: BTreeMap<String, String>,
    /// Fills in [`Compilation::data_files`], whose wildcards are too wide to expand on every load.
    pub lists_data_files: bool,
    /// Ignores installed SDKs and reference packs.
    pub no_sdk: bool,
    /// Where links may lead. Without it they are followed anywhere inside the root of the file
    /// system's view.
    pub boundary: Option<Boundary>,
}

impl LoadOptions {
    /// An environment variable that is not empty. As in MSBuild, the name's letter case does not
    /// matter.
    pub fn variable(&self, name: &str) -> Option<&str> {
        let found = self
            .environment
            .iter()
            .find(|(own, value)| own.eq_ignore_ascii_case(name) && !value.is_empty());
        found.map(|(_, value)| value.as_str())
    }

    /// The options for this process's environment. The default options have none, as suits a test.
    pub fn from_environment() -> Self {
        let variables = std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let environment: BTreeMap<_, _> = variables.collect();
        let no_sdk = environment
            .get("SHARPSIGHT_NO_SDK")
            .is_some_and(|value| !matches!(value.as_str(), "" | "0"));
        LoadOptions { environment, no_sdk, ..LoadOptions::default() }
    }
}

/// Why there is no solution at all. A project's trouble is a [`Diagnostic`] instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct LoadError {
    /// A stable name for the cause, such as `solution_not_found`.
    pub code: &'static str,
    pub message: String,
}

/// What a search for a solution found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Discovery {
    /// What to load: a solution, or else a project or a folder.
    pub path: PathBuf,
    /// Other solutions and filters nearby.
    pub others: Vec<PathBuf>,
}

impl LoadError {
    pub(crate) fn new(code: &'static str, message: String) -> LoadError {
        LoadError { code, message }
    }
}

impl From<sharpsight_vfs::Error> for LoadError {
    fn from(error: sharpsight_vfs::Error) -> LoadError {
        let code = match error.cause {
            sharpsight_vfs::Cause::NotFound => "solution_not_found",
            sharpsight_vfs::Cause::OutsideRoot(_) => "outside_root",
            _ => "unreadable_file",
        };
        LoadError { code, message: error.to_string() }
    }
}
