//! What source generators wrote in the last build, which its portable PDB embeds.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sharpsight_metadata::{Pdb, embedded_pdb};
use sharpsight_project::{Compilation, GeneratedSource, Solution, is_markup_generator};
use sharpsight_vfs::{Vfs, path};

use crate::{Snapshot, SourceFile};

pub(crate) fn add_sources(files: &Vfs, solution: &mut Solution) {
    let projects = &solution.projects;
    solution.compilations.par_iter_mut().for_each(|compilation| {
        let project = &projects[compilation.project.0].path;
        compilation.built_sources = sources(files, project, compilation).unwrap_or_default();
    });
}

fn sources(files: &Vfs, project: &Path, compilation: &Compilation) -> Option<Vec<GeneratedSource>> {
    let pdb = last_pdb(files, compilation)?;
    let folder = &compilation.intermediate_directory;
    // The build may have had the checkout elsewhere, or mapped its path. What stays is the part of
    // the folder that it does not share with the project, such as `/obj/debug/net8.0/`.
    let shared =
        project.ancestors().find(|above| folder.starts_with(above)).unwrap_or(folder.parent()?);
    let own_folder = format!("/{}/", path::relative(shared, folder).to_ascii_lowercase());
    let mut sources = Vec::new();
    for document in pdb.documents() {
        let written = pdb.path(document).replace('\\', "/");
        let Some(name) = generated_name(&written, &own_folder) else { continue };
        let mut on_disk = compilation.generated_files.iter().chain(&compilation.files);
        if on_disk.any(|file| file.ends_with(name)) {
            continue;
        }
        if let Some(bytes) = pdb.source(document) {
            let text = sharpsight_vfs::decode(&bytes).text;
            sources.push(GeneratedSource { path: path::join(folder, name), text });
        }
    }
    Some(sources)
}

/// The PDB of the last build, from a file of its own or from inside the assembly.
fn last_pdb(files: &Vfs, compilation: &Compilation) -> Option<Pdb> {
    let read = |extension| {
        let file = intermediate_file(compilation, extension);
        files.check_root(&file).ok()?;
        files.read(&file).ok()
    };
    read("pdb").and_then(Pdb::read).or_else(|| embedded_pdb(&read("dll")?))
}

fn intermediate_file(compilation: &Compilation, extension: &str) -> PathBuf {
    compilation.intermediate_directory.join(format!("{}.{extension}", compilation.assembly_name))
}

/// The compiler names a generator's document `ASSEMBLY/GENERATOR/HINT`, either alone or inside
/// `own_folder`. This gives that name, unless the document is of another kind.
fn generated_name<'a>(written: &'a str, own_folder: &str) -> Option<&'a str> {
    let is_absolute = written.starts_with('/') || path::has_drive(written);
    let name = match written.to_ascii_lowercase().rfind(own_folder) {
        Some(start) => &written[start + own_folder.len()..],
        None if is_absolute => return None,
        None => written,
    };
    let parts: Vec<_> = name.split('/').collect();
    let [assembly, generator, _hint, ..] = parts[..] else { return None };
    // The `NuGet` folder holds packages' `.pp` sources, which the compilation has already. The code
    // for markup is derived afresh.
    let is_known =
        assembly == "NuGet" || is_markup_generator(assembly) || is_markup_generator(generator);
    if is_known || parts.contains(&"..") { None } else { Some(name) }
}

impl Snapshot {
    /// Whether a build generated the file, and a source of its project has changed since.
    pub fn is_stale(&self, file: &SourceFile) -> bool {
        if !file.is_generated || file.is_synthetic {
            return false;
        }
        let disk = self.disk();
        let modified = |path: &Path| disk.stamp(path).map(|stamp| stamp.modified);
        file.compilations.iter().any(|id| {
            let compilation = &self.solution().compilations[id.0 as usize];
            let assembly = intermediate_file(compilation, "dll");
            let built = modified(&assembly).or_else(|| modified(&file.path));
            compilation.files.iter().any(|source| modified(source) > built)
        })
    }
}
