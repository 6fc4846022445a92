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
pub use ecma::{Code, Method, Pdb, UNREADABLE, embedded_pdb, module_id};
pub use model::*;
pub use spelling::Generics;
pub use xml_docs::XmlDocs;

/// Why some bytes are not an assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("not an assembly: the file has no PE header")]
    NotAnImage,
    #[error("not a .NET assembly: the file is a native library")]
    NotManaged,
    #[error("not an assembly: the file is a module without a manifest")]
    NoManifest,
    /// The named part lies beyond the end of the file.
    #[error("truncated assembly: the file ends before the end of its {0}")]
    Truncated(&'static str),
    /// The named part makes no sense.
    #[error("corrupt assembly: invalid {0}")]
    Corrupt(&'static str),
}
