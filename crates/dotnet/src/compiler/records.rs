//! What MSBuild writes down of one project for one framework. `record.targets` is the other half.

use std::path::{Path, PathBuf};

use sharpsight_vfs::path;

use super::switches::WarningRules;

/// The folder of a unit into which the compiler writes the generators' output.
const GENERATED: &str = "generated";

/// Lines of `name=value`, in which a name may repeat.
struct Lines(String);

impl Lines {
    fn read(file: &Path) -> Option<Self> {
        std::fs::read_to_string(file).ok().map(Self)
    }

    fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.lines().filter_map(move |line| line.strip_prefix(name)?.strip_prefix('='))
    }

    fn texts(&self, name: &str) -> Vec<String> {
        self.all(name).map(str::to_owned).collect()
    }

    fn text(&self, name: &str) -> String {
        self.all(name).next().unwrap_or_default().to_owned()
    }

    fn is_true(&self, name: &str) -> bool {
        self.text(name).eq_ignore_ascii_case("true")
    }

    fn paths(&self, name: &str, base: &Path) -> Vec<PathBuf> {
        self.all(name)
            .filter(|written| !written.is_empty())
            .map(|written| path::join(base, written))
            .collect()
    }

    fn path(&self, name: &str, base: &Path) -> Option<PathBuf> {
        self.paths(name, base).pop()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    CSharp,
    VisualBasic,
    FSharp,
}

pub(super) struct Record {
    /// Holds the record, and the `obj` and `bin` that stand in for the project's own.
    pub folder: PathBuf,
    pub project: PathBuf,
    /// Empty for an old-style project.
    pub framework: String,
    pub language: Language,
    /// The folders of the projects that a build makes first.
    pub references: Vec<PathBuf>,
    /// Where other projects look for the assembly.
    pub assembly: PathBuf,
    /// The files from which a step before the compiler may make sources, such as a `.resx`.
    pub inputs: Vec<PathBuf>,
    /// Whether a step before the compiler opens the referenced assemblies, as WPF's markup compiler
    /// does.
    pub reads_references: bool,
    /// Each temporary folder with the one that a build would use.
    pub stand_ins: Vec<(PathBuf, PathBuf)>,
    pub warnings: WarningRules,
    /// `None` if the build failed before the compiler.
    pub call: Option<CompilerCall>,
}

pub(super) struct CompilerCall {
    /// Empty for a project that compiles nothing.
    pub arguments: Vec<String>,
    /// The files whose content decides the diagnostics.
    pub reads: Vec<PathBuf>,
    /// Those of them that it compiles, and those that it passes on to generators.
    pub sources: Vec<PathBuf>,
    pub other_files: Vec<PathBuf>,
    /// Each file that the compiler writes, with the place to which a build copies it.
    pub copies: Vec<(PathBuf, PathBuf)>,
    /// The folder of the SDK that MSBuild belongs to.
    pub sdk: PathBuf,
    pub compiler: PathBuf,
    /// Whether XAML names the project's own types, which only a second pass over it can check.
    pub has_local_markup: bool,
}

impl Record {
    pub fn file_in(folder: &Path) -> PathBuf {
        folder.join("project.txt")
    }

    pub fn read(folder: &Path) -> Option<Self> {
        let lines = Lines::read(&Self::file_in(folder))?;
        let project = lines.path("project", folder)?;
        let directory = project.parent()?;
        let language = match lines.text("language").as_str() {
            "VB" => Language::VisualBasic,
            "F#" => Language::FSharp,
            _ => Language::CSharp,
        };
        let assembly = lines.path("assembly", directory)?;
        let intermediate = lines.path("intermediate", directory);
        // Output that a build does not emit has its path in the intermediate folder all the same.
        let generated = lines.path("generated", directory).or_else(|| intermediate.clone());
        let moved = [(GENERATED, generated), ("obj", intermediate)];
        // Only the compiler reads Razor, so an edit to it needs no MSBuild.
        let is_razor =
            |file: &PathBuf| ["razor", "cshtml"].iter().any(|kind| path::has_extension(file, kind));
        Some(Self {
            folder: folder.to_owned(),
            framework: lines.text("framework"),
            language,
            references: lines.paths("reference", directory),
            inputs: lines
                .paths("input", directory)
                .into_iter()
                .filter(|file| !is_razor(file))
                .collect(),
            reads_references: lines.is_true("readsReferences"),
            stand_ins: moved
                .into_iter()
                .filter_map(|(ours, own)| Some((folder.join(ours), own?)))
                .filter(|(_, own)| !own.starts_with(folder))
                .collect(),
            warnings: WarningRules {
                all_are_errors: lines.is_true("warningsAreErrors"),
                errors: lines.texts("asError"),
                not_errors: lines.texts("notAsError"),
                silenced: lines.texts("asMessage"),
            },
            call: CompilerCall::read(folder, directory, language, &assembly),
            assembly,
            project,
        })
    }

    pub fn generated_folder(&self) -> PathBuf {
        self.folder.join(GENERATED)
    }

    /// The path that a build would give to a temporary file.
    pub fn as_built(&self, file: &Path) -> Option<PathBuf> {
        self.stand_ins.iter().find_map(|(ours, own)| Some(own.join(file.strip_prefix(ours).ok()?)))
    }

    pub fn name(&self) -> String {
        self.project.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

impl CompilerCall {
    fn read(folder: &Path, directory: &Path, language: Language, assembly: &Path) -> Option<Self> {
        let lines = Lines::read(&folder.join("compiler.txt"))?;
        let sdk = lines.path("sdk", directory)?;
        let compiler = match language {
            Language::FSharp => path::join(&sdk, "FSharp/fsc.dll"),
            Language::VisualBasic => path::join(&sdk, "Roslyn/bincore/vbc.dll"),
            Language::CSharp => {
                // A package may bring a compiler of its own, which lies beside its targets.
                let chosen = lines
                    .path("compilerTargets", &sdk)
                    .map(|file| path::join(&file, "../bincore/csc.dll"));
                chosen
                    .filter(|file| file.is_file())
                    .unwrap_or_else(|| path::join(&sdk, "Roslyn/bincore/csc.dll"))
            }
        };
        let (arguments, output) = (lines.texts("argument"), lines.path("output", directory));
        // F#'s command line may ask for no reference assembly, though the projects above expect
        // one.
        let has_reference =
            arguments.iter().any(|it| it.trim_start_matches(['/', '-']).starts_with("refout:"));
        let reference =
            if has_reference { lines.path("referenceOutput", directory) } else { output.clone() };
        let copies = [
            output.zip(Some(assembly.to_owned())),
            reference.zip(lines.path("referenceAssembly", directory)),
        ];
        // On Unix MSBuild turns each backslash into a slash, also in Visual Basic's
        // `/define:"CONFIG=\"Debug\""`.
        let mend = |argument: &str| {
            if argument.starts_with("/define:") {
                argument.replace("/\"", "\\\"")
            } else {
                argument.to_owned()
            }
        };
        Some(Self {
            arguments: arguments.iter().map(|argument| mend(argument)).collect(),
            reads: lines.paths("read", directory),
            sources: lines.paths("source", directory),
            other_files: lines.paths("other", directory),
            copies: copies.into_iter().flatten().collect(),
            sdk,
            compiler,
            has_local_markup: lines.is_true("hasLocalMarkup"),
        })
    }
}
