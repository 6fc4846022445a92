//! Documentation for the embedded API, which has none of its own, from the reference packs of an
//! installed SDK.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use sharpsight_metadata::{Assembly, XmlDocs};
use sharpsight_vfs::Vfs;

const PACKS: [&str; 3] =
    ["Microsoft.NETCore.App.Ref", "Microsoft.AspNetCore.App.Ref", "NETStandard.Library.Ref"];

/// Each file is read when it is first asked for.
#[derive(Default)]
pub(crate) struct PackDocs(Mutex<FxHashMap<PathBuf, Option<Arc<XmlDocs>>>>);

impl PackDocs {
    /// From the pack of the assembly's own release if it is installed, or else from the newest.
    pub fn get(&self, files: &Vfs, packs: &Path, assembly: &Assembly, id: &str) -> Option<String> {
        let inside = |folder: PathBuf| {
            let names: Vec<_> = files
                .list(&folder)
                .unwrap_or_default()
                .iter()
                .map(|entry| entry.name.clone())
                .collect();
            names.into_iter().map(move |name| folder.join(name))
        };
        let major = |release: &PathBuf| {
            release.file_name()?.to_str()?.split('.').next()?.parse::<u16>().ok()
        };
        let path = PACKS.iter().find_map(|pack| {
            let is_own = |release: &PathBuf| major(release) == Some(assembly.version().major);
            let release =
                inside(packs.join(pack)).max_by_key(|release| (is_own(release), major(release)))?;
            let mut paths = inside(release.join("ref"))
                .map(|folder| folder.join(format!("{}.xml", assembly.name())));
            paths.find(|path| files.is_file(path))
        })?;
        let read = || Some(Arc::new(XmlDocs::parse(files.read_text(&path).ok()?.text)));
        let docs = self.0.lock().entry(path.clone()).or_insert_with(read).clone()?;
        docs.get(id).map(str::to_owned)
    }
}
