//! What the last build of a compilation read and generated.

use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use sha1::Sha1;
use sha2::{Digest, Sha256};

use crate::CompilationId;

/// It comes from the build's PDB, or from a run of `compiler` mode.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BuildRecord {
    /// The written sources that were compiled. It is empty if they are not known. A file that is
    /// not listed counts as new, since compilers before 3.4 left out those with no method body.
    pub sources: Vec<RecordedSource>,
    pub outputs: Vec<BuildOutput>,
    /// Whether something else that generators read, such as an additional file, may differ today.
    pub other_inputs_changed: bool,
    /// Whether the project file or one of its imports has been edited since.
    pub is_project_edited: bool,
    /// Whether the project is as it was then, so that the compilation has all the sources and
    /// defines that its targets add.
    pub covers_targets: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedSource {
    /// Where the file is in this checkout.
    pub path: PathBuf,
    pub checksum: Checksum,
}

/// A hash of a file's bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Checksum {
    Sha1([u8; 20]),
    Sha256([u8; 32]),
}

impl Checksum {
    pub fn of(bytes: &[u8]) -> Self {
        Self::Sha256(Sha256::digest(bytes).into())
    }

    /// The compiler has only these two algorithms, so the length of a hash tells which it is.
    pub fn from_hash(hash: &[u8]) -> Option<Self> {
        hash.try_into().map(Self::Sha256).or_else(|_| hash.try_into().map(Self::Sha1)).ok()
    }

    pub fn hash(&self) -> &[u8] {
        match self {
            Self::Sha1(hash) => hash,
            Self::Sha256(hash) => hash,
        }
    }

    pub fn matches(&self, bytes: &[u8]) -> bool {
        match self {
            Self::Sha1(hash) => Sha1::digest(bytes)[..] == hash[..],
            Self::Sha256(hash) => Sha256::digest(bytes)[..] == hash[..],
        }
    }
}

/// One generated file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildOutput {
    /// The name of the generator's assembly. It is empty for a file that a build step wrote.
    pub generator: String,
    /// Where a build would write it. The file need not exist.
    pub path: PathBuf,
    pub text: String,
}

/// What evaluation knows of the inputs that decide, besides the sources, whether a record fits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BuildInputs {
    /// The project file and its imports, without those of packages. Sorted.
    pub project_files: Vec<PathBuf>,
    pub additional_files: Vec<PathBuf>,
    /// The folders in which wildcards look for additional files.
    pub additional_folders: Vec<PathBuf>,
    /// The names and values of the properties that are passed on to generators.
    pub visible_properties: Vec<(String, String)>,
    /// Where `EmitCompilerGeneratedFiles` has the compiler write generators' output.
    pub emitted_folder: Option<PathBuf>,
    /// The defines as evaluated, whatever a record has made of those of the compilation.
    pub defines: Vec<String>,
    /// This is `None` unless a target has a part in the defines.
    pub target_defines: Option<TargetDefines>,
    pub targets_may_add_sources: bool,
}

/// What targets can make of a compilation's defines, also with the help of tasks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TargetDefines {
    /// The symbols that hold both before and after the targets that are evaluated.
    pub certain: Vec<String>,
    /// The symbols that a target could add. This is `None` if one computes them.
    pub possible: Option<Vec<String>>,
}

impl BuildInputs {
    /// Whether targets could make these defines of the evaluated ones. If not, the build that had
    /// them was given other properties, or other project files.
    pub fn could_lead_to(&self, defines: &[String]) -> bool {
        let Some(TargetDefines { certain, possible }) = &self.target_defines else { return false };
        let mut added = defines.iter().filter(|symbol| !self.defines.contains(symbol));
        certain.iter().all(|symbol| defines.contains(symbol))
            && possible.as_ref().is_none_or(|possible| added.all(|it| possible.contains(it)))
    }
}

/// A call of the compiler in `compiler` mode, in which the generators ran. Its temporary files
/// last only while it is being reported.
pub struct CompilerRun {
    pub compilation: CompilationId,
    /// A time from before the compiler read anything.
    pub started: SystemTime,
    /// This is `None` if a response file may hold more of them.
    pub defines: Option<Vec<String>>,
    pub sources: Vec<CompiledSource>,
    /// The additional files, and the `.editorconfig` files and their like.
    pub other_files: Vec<PathBuf>,
    /// The temporary folder that holds the generators' output, as `ASSEMBLY/GENERATOR/HINT`.
    pub generated_folder: PathBuf,
}

pub struct CompiledSource {
    /// Where a build would have it.
    pub path: PathBuf,
    /// The file that stood in for it, if a step wrote it to the temporary folder.
    pub temporary: Option<PathBuf>,
}
