//! What the last build of a compilation read and generated.

use std::path::PathBuf;

/// It comes from the build's PDB, or from a run of `compiler` mode.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BuildRecord {
    /// The written sources that were compiled. It is empty if they are not known.
    pub sources: Vec<RecordedSource>,
    pub outputs: Vec<BuildOutput>,
    /// Whether something else that generators read, such as an additional file, may differ today.
    pub other_inputs_changed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedSource {
    /// Where the file is in this checkout.
    pub path: PathBuf,
    pub checksum: Checksum,
}

/// A hash of a file's bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Checksum {
    Sha256([u8; 32]),
}

impl Checksum {
    pub fn matches(&self, bytes: &[u8]) -> bool {
        use sha2::Digest;
        match self {
            Self::Sha256(hash) => sha2::Sha256::digest(bytes)[..] == hash[..],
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
