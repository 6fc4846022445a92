//! Compiled .NET assemblies as C# sees them: a lazy reader of ECMA-335 metadata and IL, portable
//! PDBs, XML documentation files, and an embedded snapshot of the frameworks' API. It takes bytes,
//! never paths, and knows no C# source.

mod assembly;
mod ecma;
pub mod embedded;
mod model;
mod spelling;
mod xml_docs;

pub use assembly::{Assembly, Forwarder};
pub use ecma::{Code, Method, Pdb, UNREADABLE, embedded_pdb};
pub use model::*;
pub use spelling::{Generics, keyword};
pub use xml_docs::XmlDocs;

/// Why some bytes are not an assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadError {
    /// No PE header.
    NotAnImage,
    /// A native library.
    NotManaged,
    /// A module with no assembly manifest.
    NoManifest,
    /// The named part lies beyond the end of the file.
    Truncated(&'static str),
    /// The named part makes no sense.
    Corrupt(&'static str),
}

impl std::fmt::Display for ReadError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NotAnImage => f.write_str("not an assembly: the file has no PE header"),
            Self::NotManaged => f.write_str("not a .NET assembly: the file is a native library"),
            Self::NoManifest => {
                f.write_str("not an assembly: the file is a module without a manifest")
            }
            Self::Truncated(part) => {
                write!(f, "truncated assembly: the file ends before the end of its {part}")
            }
            Self::Corrupt(part) => write!(f, "corrupt assembly: invalid {part}"),
        }
    }
}

impl std::error::Error for ReadError {}
