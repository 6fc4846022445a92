//! What source generators wrote in the last build, which its portable PDB embeds.

use std::path::Path;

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
    let folder = &compilation.intermediate_directory;
    let read = |extension| {
        Some(folder.join(format!("{}.{extension}", compilation.assembly_name)))
            .filter(|file| files.check_root(file).is_ok())
            .and_then(|file| files.read(&file).ok())
    };
    let pdb = read("pdb").and_then(Pdb::read).or_else(|| embedded_pdb(&read("dll")?))?;
    // The build may have had the checkout elsewhere, or mapped its path. What stays is the part of
    // the folder that it does not share with the project, such as `/obj/debug/net8.0/`.
    let shared =
        project.ancestors().find(|above| folder.starts_with(above)).unwrap_or(folder.parent()?);
    let own_folder = format!("/{}/", path::relative(shared, folder).to_ascii_lowercase());
    let source = |document| {
        // The compiler names them `ASSEMBLY/GENERATOR/HINT`, alone or in the folder of its output.
        let written = pdb.path(document).replace('\\', "/");
        let is_absolute = written.starts_with('/') || path::has_drive(&written);
        let name = match written.to_ascii_lowercase().rfind(&own_folder) {
            Some(start) => &written[start + own_folder.len()..],
            None if is_absolute => return None,
            None => &written,
        };
        let parts: Vec<_> = name.split('/').collect();
        let is_on_disk = || {
            compilation
                .generated_files
                .iter()
                .chain(&compilation.files)
                .any(|file| file.ends_with(name))
        };
        // The `NuGet` folder holds packages' `.pp` sources, which the compilation has already.
        if parts.len() < 3
            || parts[0] == "NuGet"
            || parts.contains(&"..")
            || is_markup_generator(parts[0])
            || is_markup_generator(parts[1])
            || is_on_disk()
        {
            return None;
        }
        Some(GeneratedSource {
            path: path::join(folder, name),
            text: sharpsight_vfs::decode(&pdb.source(document)?).text,
        })
    };
    Some(pdb.documents().filter_map(source).collect())
}

impl Snapshot {
    /// Whether a build generated the file, and a source of its project has changed since.
    pub fn is_stale(&self, file: &SourceFile) -> bool {
        let disk = self.disk();
        let modified = |path: &Path| disk.stamp(path).map(|stamp| stamp.modified);
        file.is_generated
            && !file.is_synthetic
            && file.compilations.iter().any(|id| {
                let inputs = &self.solution().compilations[id.0 as usize];
                let built = modified(
                    &inputs.intermediate_directory.join(format!("{}.dll", inputs.assembly_name)),
                )
                .or_else(|| modified(&file.path));
                inputs.files.iter().any(|source| modified(source) > built)
            })
    }
}
