//! The compiled assemblies that a solution refers to: read once each, and kept while their files
//! are unchanged.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_metadata::embedded::{self, Framework, Pack};
use sharpsight_metadata::{Assembly, XmlDocs};
use sharpsight_project::{
    AssemblyReference, Compilation, Diagnostic, DiagnosticKind, EmbeddedPack, Solution,
};
use sharpsight_semantic::{Reference, ReferenceTarget};
use sharpsight_vfs::{Vfs, content_hash};

use crate::pack_docs::PackDocs;
use crate::reader::Reader;

#[derive(Clone)]
struct Loaded {
    assembly: Arc<Assembly>,
    hash: u64,
    /// The XML file beside it, which is read when it is first asked for.
    documentation: Arc<OnceLock<Option<XmlDocs>>>,
}

impl Loaded {
    fn read(files: &Vfs, path: &Path) -> Result<Self, String> {
        let bytes = files.read(path).map_err(|error| error.to_string())?;
        let hash = content_hash(&bytes);
        let assembly =
            Assembly::read(bytes).map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(Self { assembly: Arc::new(assembly), hash, documentation: Arc::default() })
    }
}

#[derive(Clone)]
pub(crate) struct Assemblies {
    /// An error is the message that says why the file is of no use.
    files: FxHashMap<OsString, Result<Loaded, String>>,
    pub pack_docs: Arc<PackDocs>,
}

impl Assemblies {
    pub fn read(solution: &Solution, reader: &Reader, previous: Option<&Self>) -> Self {
        let paths: FxHashSet<_> =
            solution.compilations.iter().flat_map(files_of).map(Path::as_os_str).collect();
        let read = |path: &Path| {
            if let Some(previous) = previous
                && let Some(Ok(loaded)) = previous.files.get(path.as_os_str())
                && reader.is_unchanged(path)
            {
                return Ok(loaded.clone());
            }
            Loaded::read(&reader.view, path)
        };
        let files =
            paths.into_par_iter().map(|path| (path.to_owned(), read(path.as_ref()))).collect();
        Self {
            files,
            pack_docs: previous.map(|previous| previous.pack_docs.clone()).unwrap_or_default(),
        }
    }

    /// Those of a compilation's assemblies that could be read.
    pub fn references(&self, compilation: &Compilation) -> Vec<Reference> {
        let mut references = Vec::new();
        let mut add = |assembly: Arc<Assembly>, aliases: &[String], is_framework: bool| {
            references.push(Reference {
                target: ReferenceTarget::Assembly { assembly, is_framework },
                aliases: aliases.to_vec(),
            });
        };
        for reference in &compilation.assembly_references {
            match reference {
                AssemblyReference::File { path, aliases, is_framework } => {
                    if let Ok(loaded) = &self.files[path.as_os_str()] {
                        add(loaded.assembly.clone(), aliases, *is_framework);
                    }
                }
                AssemblyReference::Embedded { framework, pack, superseded } => {
                    let pack = if *pack == EmbeddedPack::AspNetCore {
                        Pack::AspNetCore
                    } else {
                        Pack::NetCore
                    };
                    let framework = Framework::from_moniker(framework.moniker())
                        .expect("both crates name the same frameworks");
                    let is_kept = |assembly: &Arc<Assembly>| {
                        !superseded.iter().any(|name| name.eq_ignore_ascii_case(&assembly.name()))
                    };
                    for assembly in
                        embedded::assemblies(framework, pack).into_iter().filter(is_kept)
                    {
                        add(assembly, &[], true);
                    }
                }
            }
        }
        references
    }

    /// The XML file beside an assembly.
    pub fn documentation(&self, files: &Vfs, assembly: &Arc<Assembly>) -> Option<&XmlDocs> {
        let mut readable = self
            .files
            .iter()
            .filter_map(|(path, loaded)| Some((Path::new(path), loaded.as_ref().ok()?)));
        let (path, loaded) =
            readable.find(|(_, loaded)| Arc::ptr_eq(&loaded.assembly, assembly))?;
        let read = || Some(XmlDocs::parse(files.read_text(&path.with_extension("xml")).ok()?.text));
        loaded.documentation.get_or_init(read).as_ref()
    }

    /// The names of a compilation's files that are of no use.
    pub fn unusable<'a>(&'a self, compilation: &'a Compilation) -> impl Iterator<Item = &'a str> {
        files_of(compilation)
            .filter(|path| self.files[path.as_os_str()].is_err())
            .filter_map(|path| path.file_name()?.to_str())
    }

    /// The content of each of a compilation's files; `None` for one that is of no use.
    pub fn hashes<'a>(
        &'a self,
        compilation: &'a Compilation,
    ) -> impl Iterator<Item = Option<u64>> + 'a {
        files_of(compilation)
            .map(|path| self.files[path.as_os_str()].as_ref().ok().map(|loaded| loaded.hash))
    }

    pub fn equals(&self, other: &Self) -> bool {
        let hash = |it: &Result<Loaded, String>| it.as_ref().ok().map(|loaded| loaded.hash);
        self.files.len() == other.files.len()
            && self
                .files
                .iter()
                .all(|(path, own)| other.files.get(path).map(hash) == Some(hash(own)))
    }

    /// One warning for each project and unusable file.
    pub fn failures(&self, solution: &Solution) -> BTreeSet<Diagnostic> {
        let mut warnings = BTreeSet::new();
        for compilation in &solution.compilations {
            for path in files_of(compilation) {
                if let Err(message) = &self.files[path.as_os_str()] {
                    warnings.insert(Diagnostic {
                        kind: DiagnosticKind::Warning,
                        code: "assembly_unreadable",
                        project: Some(compilation.project),
                        message: message.clone(),
                    });
                }
            }
        }
        warnings
    }
}

fn files_of(compilation: &Compilation) -> impl Iterator<Item = &Path> {
    compilation.assembly_references.iter().filter_map(|reference| match reference {
        AssemblyReference::File { path, .. } => Some(path.as_path()),
        AssemblyReference::Embedded { .. } => None,
    })
}
