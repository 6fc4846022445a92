//! The record of a run of `compiler` mode: what goes into it, and whether it still fits.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sharpsight_project::{
    BuildRecord, Checksum, Compilation, CompilationId, CompilerRun, LoadOptions, Solution,
};
use sharpsight_vfs::{Vfs, decode, path};

use super::analyzers::{Analyzers, analyzer_packages};
use super::references::{Basis, digest};
use super::steps::{self, Compiled};
use super::store::Shelf;
use super::{Candidate, Context, outputs, sorted_defines};

/// A file that could not be read has no checksum.
type Checksums = BTreeMap<PathBuf, Option<Checksum>>;

#[derive(Serialize, Deserialize)]
struct KeptRun {
    settings: Settings,
    project_files: Checksums,
    /// What the compiler passed on to the generators.
    other_files: Checksums,
    generator_files: Checksums,
    /// See [`Basis::Sources`].
    references: BTreeMap<PathBuf, u64>,
    /// The compiler's real defines.
    defines: Option<Vec<String>>,
    sources: Vec<KeptSource>,
    /// The text of each generator's file, by `ASSEMBLY/GENERATOR/HINT`.
    generated: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct KeptSource {
    path: PathBuf,
    checksum: Checksum,
    /// The text of a file that a step wrote, and that exists nowhere else.
    text: Option<String>,
}

/// What evaluation gave, as far as generators can see it.
#[derive(PartialEq, Serialize, Deserialize)]
struct Settings {
    defines: Vec<String>,
    language_version: String,
    nullable: String,
    properties: Vec<(String, String)>,
    additional_files: BTreeSet<PathBuf>,
    /// The folders hold the packages' versions.
    analyzer_packages: Vec<PathBuf>,
}

impl Settings {
    fn of(files: &Vfs, compilation: &Compilation) -> Self {
        let inputs = &compilation.build_inputs;
        Self {
            defines: inputs.defines.clone(),
            language_version: compilation.language_version.to_string(),
            nullable: format!("{:?}", compilation.nullable),
            properties: inputs.visible_properties.clone(),
            additional_files: inputs.additional_files.iter().cloned().collect(),
            analyzer_packages: analyzer_packages(files, compilation).map(|it| it.1).collect(),
        }
    }
}

pub(super) fn candidate(context: &Context, compilation: &Compilation) -> Option<Candidate> {
    let files = context.files;
    let shelf = Shelf::of(context.options, context.project_file(compilation), compilation)?;
    let (run, time) = shelf.read::<KeptRun>(files)?;
    let settings = Settings::of(files, compilation);
    let is_project_edited = run.settings.defines != settings.defines
        || run.project_files != checksums(files, project_files(context, compilation));
    let defines = match &run.defines {
        Some(real) if !is_project_edited => real.clone(),
        _ => settings.defines.clone(),
    };
    let other_inputs_changed = run.settings != settings
        || run.defines.as_ref().is_some_and(|real| *real != defines)
        || run.other_files != checksums(files, run.other_files.keys().cloned())
        || run.generator_files != checksums(files, generator_files(context, compilation));

    let covers_targets = !is_project_edited && run.defines.is_some();
    let mut record = BuildRecord { other_inputs_changed, covers_targets, ..BuildRecord::default() };
    for (name, text) in run.generated {
        record.outputs.extend(outputs::generated(compilation, &name, || Some(text)));
    }
    let compiled = |KeptSource { path, checksum, text }| Compiled {
        path,
        checksum,
        copy: Box::new(move || text),
    };
    let compiled = run.sources.into_iter().map(compiled).collect();
    steps::sort_into(&mut record, context, compilation, compiled, is_project_edited);
    Some(Candidate { record, defines, time, basis: Basis::Sources(run.references) })
}

fn checksums(files: &Vfs, paths: impl IntoIterator<Item = PathBuf>) -> Checksums {
    let checksum = |file: &Path| files.read(file).ok().map(|bytes| Checksum::of(&bytes));
    paths.into_iter().map(|file| (file.clone(), checksum(&file))).collect()
}

/// With the response file from which `compiler` mode takes properties.
fn project_files(context: &Context, compilation: &Compilation) -> Vec<PathBuf> {
    let mut responses =
        context.solution.directory.ancestors().map(|it| it.join("Directory.Build.rsp"));
    let response = responses.find(|file| context.files.is_file(file));
    compilation.build_inputs.project_files.iter().cloned().chain(response).collect()
}

/// What the generators that do not come in packages are made of.
fn generator_files(context: &Context, compilation: &Compilation) -> Vec<PathBuf> {
    let mut found = compilation.analyzer_files.clone();
    for id in context.analyzers.projects(compilation) {
        let generator = context.solution.compilation(id);
        found.push(context.project_file(generator).to_owned());
        found.extend(generator.files.iter().cloned());
    }
    found
}

/// Keeps the runs of the compiler on one snapshot's solution, for later snapshots and processes.
pub struct RunKeeper {
    solution: Arc<Solution>,
    options: LoadOptions,
    /// The solution is as the disk had it at this time.
    evaluated: SystemTime,
    /// The digests of the kept records of referenced projects, which are compiled first.
    digests: Mutex<FxHashMap<CompilationId, Option<u64>>>,
}

impl RunKeeper {
    pub(crate) fn new(solution: Arc<Solution>, options: LoadOptions) -> Self {
        Self { solution, options, evaluated: SystemTime::now(), digests: Mutex::default() }
    }

    /// A failure is only logged, since the compiler's answer is good without the record.
    pub fn keep(&self, run: &CompilerRun) {
        let (files, solution) = (&Vfs::disk(), &*self.solution);
        let analyzers = Analyzers::new(files, solution);
        let context = Context { files, options: &self.options, solution, analyzers };
        let compilation = solution.compilation(run.compilation);
        let project = context.project_file(compilation);
        let Some(shelf) = Shelf::of(&self.options, project, compilation) else { return };
        let Some(kept) = self.describe(&context, compilation, run) else {
            return tracing::info!(
                "the inputs of {} changed under the compiler",
                project.display()
            );
        };
        if let Err(error) = shelf.write(&kept) {
            tracing::warn!("the generated code of {} was not kept: {error}", project.display());
        }
    }

    fn references(&self, context: &Context, compilation: &Compilation) -> BTreeMap<PathBuf, u64> {
        let (mut known, mut found) = (self.digests.lock(), BTreeMap::new());
        for reference in &compilation.project_references {
            let other = context.solution.compilation(reference.compilation);
            let of_kept = || candidate(context, other).map(|kept| digest(&kept.record));
            if let Some(digest) = *known.entry(reference.compilation).or_insert_with(of_kept) {
                found.insert(other.intermediate_directory.clone(), digest);
            }
        }
        found
    }

    /// Gives `None` if a file was written so late that its checksum may not be of what was
    /// compiled.
    fn describe(
        &self,
        context: &Context,
        compilation: &Compilation,
        run: &CompilerRun,
    ) -> Option<KeptRun> {
        let files = context.files;
        let mut sources = Vec::new();
        for source in &run.sources {
            let bytes = files.read(source.temporary.as_ref().unwrap_or(&source.path)).ok()?;
            let text = source.temporary.is_some().then(|| decode(&bytes).text);
            sources.push(KeptSource {
                path: source.path.clone(),
                checksum: Checksum::of(&bytes),
                text,
            });
        }
        let mut generated = BTreeMap::new();
        for name in outputs::names_in(files, &run.generated_folder) {
            let text = files.read_text(&path::join(&run.generated_folder, &name)).ok()?.text;
            generated.insert(name, text);
        }
        // The SDK passes markup on for its own generators, whose output is derived here.
        let is_markup = |file: &PathBuf| compilation.markup_files.iter().any(|it| it.path == *file);
        let named = &compilation.build_inputs.additional_files;
        let other_files = run.other_files.iter().filter(|it| !is_markup(it) || named.contains(it));
        let kept = KeptRun {
            settings: Settings::of(files, compilation),
            project_files: checksums(files, project_files(context, compilation)),
            other_files: checksums(files, other_files.cloned()),
            generator_files: checksums(files, generator_files(context, compilation)),
            references: self.references(context, compilation),
            defines: run.defines.clone().map(sorted_defines),
            sources,
            generated,
        };

        // A time in the future comes from another machine's clock.
        let now = SystemTime::now();
        let is_written_since = |file: &PathBuf, time: SystemTime| {
            files.stamp(file).is_some_and(|stamp| time < stamp.modified && stamp.modified <= now)
        };
        let mut evaluated = kept.project_files.keys().chain(kept.generator_files.keys());
        let mut read = kept.sources.iter().map(|it| &it.path).chain(kept.other_files.keys());
        let is_late = evaluated.any(|file| is_written_since(file, self.evaluated))
            || read.any(|file| is_written_since(file, run.started));
        (!is_late).then_some(kept)
    }
}
