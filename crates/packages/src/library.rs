//! The assemblies that a name stands for, and the evidence of where they come from.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};
use sharpsight_metadata::{Assembly, Code};
use sharpsight_vfs::{Vfs, path};

use crate::PackageError;

#[derive(Default)]
pub struct Library {
    pub name: String,
    pub version: String,
    /// `solution`, `cache`, `framework`, `reference` or `file`.
    pub origin: &'static str,
    /// The group of a package's assets that was read.
    pub framework: Option<String>,
    pub frameworks: Vec<String>,
    pub parts: Vec<Part>,
    /// The folder under `runtimes`, such as `unix`, that was read in place of `lib`.
    pub runtime: Option<String>,
    /// The other folders there, whose code runs on other systems.
    pub other_runtimes: Vec<String>,
}

/// One assembly of a library.
pub struct Part {
    pub assembly: Arc<Assembly>,
    /// This and `code` are absent for the API that is built into the program.
    pub path: Option<PathBuf>,
    pub code: Option<Code>,
    pub sha256: Option<String>,
    /// Whether the package's archive holds the same bytes, if the archive is there.
    pub matches_archive: Option<bool>,
}

impl Part {
    pub(crate) fn embedded(assembly: Arc<Assembly>) -> Self {
        Self { assembly, path: None, code: None, sha256: None, matches_archive: None }
    }

    pub(crate) fn read(
        files: &Vfs,
        file: &Path,
        package: Option<&Path>,
    ) -> Result<Self, PackageError> {
        let unreadable = |cause: String| {
            PackageError::new("assembly_unreadable", cause, "Name a .NET assembly.")
        };
        let damaged = |error| {
            unreadable(format!("{}: {error}", file.file_name().unwrap_or_default().display()))
        };
        let bytes = files.read(file).map_err(|error| unreadable(error.to_string()))?;
        Ok(Self {
            assembly: Arc::new(Assembly::read_with_private(bytes.clone()).map_err(damaged)?),
            path: Some(file.to_owned()),
            sha256: Some(Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect()),
            matches_archive: package
                .and_then(|package| is_in_archive(files, package, file, &bytes)),
            code: Some(Code::read(bytes).map_err(damaged)?),
        })
    }

    /// Whether it is only for compiling against: it has no bodies, and may lack what is not public.
    pub fn is_reference(&self) -> bool {
        self.code.as_ref().is_none_or(Code::is_reference_assembly)
    }
}

/// Whether the package's `.nupkg` holds these bytes for a file, if that can be read.
fn is_in_archive(files: &Vfs, package: &Path, file: &Path, bytes: &[u8]) -> Option<bool> {
    let entries = files.list(package)?;
    let archive = entries.iter().find(|entry| entry.name.ends_with(".nupkg"))?;
    let archive = std::fs::File::open(package.join(&archive.name)).ok()?;
    let mut archive = zip::ZipArchive::new(archive).ok()?;
    let entry = archive.by_name(&path::relative(package, file)).ok()?;
    // One byte more is enough to tell a longer entry, however far that would unpack.
    let mut packed = Vec::new();
    entry.take(bytes.len() as u64 + 1).read_to_end(&mut packed).ok()?;
    Some(packed == bytes)
}
