//! Gives each compilation the record of what was last compiled and generated for it.
//!
//! | A record comes from | Module | Which knows whether other inputs changed by |
//! |---|---|---|
//! | A build's PDB | `pdb` | what the build left in `obj`, and else by times: `changes` |
//! | A run of `compiler` mode | `kept` | checksums |
//! | Emitted files with no PDB | `outputs` | nothing, so it never counts as fresh |

mod analyzers;
mod changes;
mod kept;
mod outputs;
mod paths;
mod pdb;
mod references;
mod steps;
mod store;

use std::path::Path;
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_project::{BuildRecord, Checksum, Compilation, Diagnostic, LoadOptions, Solution};
use sharpsight_vfs::Vfs;

use self::analyzers::Analyzers;
pub use self::kept::RunKeeper;
use self::references::{Basis, Settled, digest};
use crate::Fence;

/// What the compilations of one solution share while their records are read.
struct Context<'a> {
    files: &'a Vfs,
    options: &'a LoadOptions,
    solution: &'a Solution,
    analyzers: Analyzers<'a>,
}

/// A record, with the defines that the compilation has if it is taken.
struct Candidate {
    record: BuildRecord,
    defines: Vec<String>,
    time: SystemTime,
    basis: Basis,
}

/// Sets each compilation's `build` and `defines`, in place of those from an earlier call.
pub(crate) fn add_records(files: &Vfs, options: &LoadOptions, solution: &mut Solution) {
    let context = Context { files, options, solution, analyzers: Analyzers::new(files, solution) };
    let all: Vec<_> = solution.compilations.par_iter().map(|it| candidates(&context, it)).collect();
    let (mut found, mut settled) = (Vec::new(), Vec::new());
    for (compilation, mut candidates) in solution.compilations.iter().zip(all) {
        let mut built = None;
        for Candidate { record, basis, .. } in &mut candidates {
            record.other_inputs_changed |= !basis.stands(&context, compilation, &settled);
            if let Basis::Build { stamp, .. } = basis {
                built = Some((digest(record), *stamp));
            }
        }
        let best =
            candidates.into_iter().reduce(|one, other| better(files, compilation, [one, other]));
        settled.push(Settled { chosen: best.as_ref().map(|it| digest(&it.record)), built });
        found.push(best);
    }
    for (compilation, candidate) in solution.compilations.iter_mut().zip(found) {
        (compilation.build, compilation.defines) = match candidate {
            Some(Candidate { record, defines, .. }) => (Some(record), defines),
            None => (None, compilation.build_inputs.defines.clone()),
        };
    }
}

/// Whether a warning about a target that is not run no longer holds, since its work is recorded for
/// each of the project's frameworks.
pub(crate) fn is_settled_by_record(solution: &Solution, diagnostic: &Diagnostic) -> bool {
    let is_covered =
        |&id| solution.compilation(id).build.as_ref().is_some_and(|it| it.covers_targets);
    diagnostic.is_answered_by_a_build()
        && diagnostic
            .project
            .is_some_and(|id| solution.project(id).compilations.iter().all(is_covered))
}

fn candidates(context: &Context, compilation: &Compilation) -> Vec<Candidate> {
    let mut found = Vec::from_iter(pdb::candidate(context, compilation));
    found.extend(kept::candidate(context, compilation));
    if found.is_empty() {
        found.extend(emitted(context, compilation));
    }
    found
}

/// The one whose other inputs stand; else the one that fits more of today's sources; else the
/// newer.
fn better(files: &Vfs, compilation: &Compilation, [one, other]: [Candidate; 2]) -> Candidate {
    let [misses_of_one, misses_of_other] = misses(files, compilation, [&one.record, &other.record]);
    let rank = |candidate: &Candidate, misses: usize| {
        (candidate.record.other_inputs_changed, misses, std::cmp::Reverse(candidate.time))
    };
    if rank(&one, misses_of_one) <= rank(&other, misses_of_other) { one } else { other }
}

/// For each record, how many of today's sources it does not match. Only those on which the two
/// disagree are counted, since the rest cannot decide, and so need not be read.
fn misses(files: &Vfs, compilation: &Compilation, records: [&BuildRecord; 2]) -> [usize; 2] {
    let mut checksums: FxHashMap<&Path, [Option<&Checksum>; 2]> = FxHashMap::default();
    for (side, record) in records.into_iter().enumerate() {
        for source in &record.sources {
            checksums.entry(&source.path).or_default()[side] = Some(&source.checksum);
        }
    }
    let compiled = compiled_files(compilation);
    let mut misses = [0, 0];
    for (file, recorded) in checksums.into_iter().filter(|(_, [one, other])| one != other) {
        let today = if compiled.contains(file) { files.read(file).ok() } else { None };
        for (count, checksum) in misses.iter_mut().zip(recorded) {
            let fits = match (checksum, &today) {
                (Some(checksum), Some(bytes)) => checksum.matches(bytes),
                (None, None) => true,
                (Some(_), None) | (None, Some(_)) => false,
            };
            *count += usize::from(!fits);
        }
    }
    misses
}

/// What `EmitCompilerGeneratedFiles` left on disk.
fn emitted(context: &Context, compilation: &Compilation) -> Option<Candidate> {
    let folder = compilation.build_inputs.emitted_folder.as_ref()?;
    let mut outputs = Vec::new();
    for name in outputs::names_in(context.files, folder) {
        let file = outputs::path_of(compilation, &name);
        if context.may_read(compilation, &file) {
            let text = || Some(context.files.read_text(&file).ok()?.text);
            outputs.extend(outputs::generated(compilation, &name, text));
        }
    }
    (!outputs.is_empty()).then(|| Candidate {
        record: BuildRecord { outputs, other_inputs_changed: true, ..BuildRecord::default() },
        defines: compilation.build_inputs.defines.clone(),
        time: SystemTime::UNIX_EPOCH,
        basis: Basis::Nothing,
    })
}

fn compiled_files(compilation: &Compilation) -> FxHashSet<&Path> {
    compilation.files.iter().map(|file| file.as_path()).collect()
}

/// Sorted and each once, as a compilation has them.
fn sorted_defines(mut symbols: Vec<String>) -> Vec<String> {
    symbols.sort();
    symbols.dedup();
    symbols
}

impl Context<'_> {
    fn project_file(&self, compilation: &Compilation) -> &Path {
        &self.solution.project(compilation.project).path
    }

    /// Whether a file that a record names may become a source: it is inside the boundary, in one of
    /// the compilation's packages, or in a folder that the project names for its output. No link
    /// may lead out of these.
    fn may_read(&self, compilation: &Compilation, file: &Path) -> bool {
        let Self { files, options, solution, .. } = *self;
        let packages = compilation.packages.iter().filter_map(|it| it.directory.as_ref());
        let mut folders = packages
            .map(|folder| files.resolve(folder))
            .chain([compilation.intermediate_directory.clone()])
            .chain(compilation.build_inputs.emitted_folder.clone());
        let real = files.resolve(file);
        files.check_root(file).is_ok() && folders.any(|folder| real.starts_with(folder))
            || Fence { files, options, solution }.check(file).is_ok()
    }
}
