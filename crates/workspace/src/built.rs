//! What source generators wrote in the last build, which its portable PDB embeds.

use rayon::prelude::*;
use sharpsight_metadata::{Pdb, embedded_pdb};
use sharpsight_project::{Compilation, GeneratedSource, Solution, is_markup_generator};
use sharpsight_vfs::{Vfs, path};

use crate::{Snapshot, SourceFile};

pub(crate) fn add_sources(files: &Vfs, solution: &mut Solution) {
    solution.compilations.par_iter_mut().for_each(|it| it.built_sources = sources(files, it).unwrap_or_default());
}

fn sources(files: &Vfs, compilation: &Compilation) -> Option<Vec<GeneratedSource>> {
    let folder = &compilation.intermediate_directory;
    let read = |extension| {
        Some(folder.join(format!("{}.{extension}", compilation.assembly_name)))
            .filter(|file| files.check_root(file).is_ok())
            .and_then(|file| files.read(&file).ok())
    };
    let pdb = read("pdb").and_then(Pdb::read).or_else(|| embedded_pdb(&read("dll")?))?;
    let own_folder = format!("/{}/", folder.file_name()?.to_str()?);
    let source = |document| {
        // The compiler names them `ASSEMBLY/GENERATOR/HINT`, alone or in the folder of its output.
        let written = pdb.path(document).replace('\\', "/");
        let is_absolute = written.starts_with('/') || path::has_drive(&written);
        let name = if is_absolute {
            written.rsplit_once(&own_folder).filter(|(above, _)| above.contains("/obj"))?.1
        } else {
            &written
        };
        let parts: Vec<_> = name.split('/').collect();
        let is_on_disk =
            || compilation.generated_files.iter().chain(&compilation.files).any(|file| file.ends_with(name));
        if parts.len() < 3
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
        let modified = |path: &std::path::Path| disk.stamp(path).map(|stamp| stamp.modified);
        file.is_generated
            && file.compilations.iter().any(|id| {
                let inputs = &self.solution().compilations[id.0 as usize];
                let built = modified(&inputs.intermediate_directory.join(format!("{}.dll", inputs.assembly_name)))
                    .or_else(|| modified(&file.path));
                inputs.files.iter().any(|source| modified(source) > built)
            })
    }
}
