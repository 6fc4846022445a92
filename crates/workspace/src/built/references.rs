//! Whether a record was made against the records that the referenced projects have now.
//!
//! Generators read the types of referenced projects too. An edit to `Lib` shows as a difference
//! from `Lib`'s own record, but only until `Lib` is compiled again. If `App` is not compiled with
//! it, as when the edit breaks `App`, its record must be told.

use std::collections::BTreeMap;
use std::path::PathBuf;

use sharpsight_metadata::module_id;
use sharpsight_project::{BuildRecord, Compilation};
use sharpsight_vfs::{Stamp, content_hash};

use super::Context;
use super::changes::is_later;

/// What a record knows of the referenced projects as they were.
pub(super) enum Basis {
    /// Their builds at that time. The ids are those of all the assemblies that it referenced.
    Build {
        stamp: Stamp,
        module_ids: Vec<[u8; 16]>,
    },
    /// The [`digest`] of each one's sources, by its intermediate folder.
    Sources(BTreeMap<PathBuf, u64>),
    Nothing,
}

/// What is known of a compilation once its record is chosen.
#[derive(Default)]
pub(super) struct Settled {
    /// The [`digest`] of the chosen record.
    pub chosen: Option<u64>,
    /// The digest of the last build's record, with the stamp of its PDB.
    pub built: Option<(u64, Stamp)>,
}

/// Identifies a record's sources, in any order.
pub(super) fn digest(record: &BuildRecord) -> u64 {
    let hashes = record.sources.iter().map(|source| {
        let name = source.path.as_os_str().as_encoded_bytes();
        content_hash(&[name, source.checksum.hash()].concat())
    });
    hashes.fold(0, u64::wrapping_add)
}

impl Basis {
    /// `settled` has all the compilations that come before this one.
    pub fn stands(
        &self,
        context: &Context,
        compilation: &Compilation,
        settled: &[Settled],
    ) -> bool {
        compilation.project_references.iter().all(|reference| {
            let other = context.solution.compilation(reference.compilation);
            let Some(&Settled { chosen: Some(chosen), built }) =
                settled.get(reference.compilation.0)
            else {
                return false;
            };
            match (self, built) {
                (Self::Sources(digests), _) => {
                    digests.get(&other.intermediate_directory) == Some(&chosen)
                }
                (Self::Build { stamp, module_ids }, Some((digest, other_stamp))) => {
                    let is_same_api =
                        || api_id(context, other).is_some_and(|id| module_ids.contains(&id));
                    digest == chosen && (!is_later(other_stamp, *stamp) || is_same_api())
                }
                (Self::Build { .. }, None) | (Self::Nothing, _) => false,
            }
        })
    }
}

/// The id of the assembly that other projects are compiled against. That of a reference assembly
/// outlasts edits to bodies, after which a build does not compile the projects above.
fn api_id(context: &Context, compilation: &Compilation) -> Option<[u8; 16]> {
    let (folder, name) =
        (&compilation.intermediate_directory, compilation.output_assembly.file_name()?);
    let files = [folder.join("ref").join(name), folder.join(name)];
    module_id(files.iter().find_map(|file| context.files.read(file).ok())?)
}
