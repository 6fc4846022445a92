//! Immutable snapshots of solutions, kept true to the disk.
//!
//! [`Workspaces::open`] picks the solution that a call means and gives its [`Snapshot`] as the disk
//! has it at that moment. A snapshot shares all that is unchanged with the one before it, and never
//! changes itself.

mod assemblies;
mod authorship;
mod built;
mod control;
mod document;
mod error;
mod fence;
mod generation;
mod limits;
mod locate;
mod markup;
mod markup_types;
mod misread;
mod pack_docs;
mod projects;
mod snapshot;
mod sources;
mod workspaces;
pub mod write;

pub use control::Control;
pub use document::{BodyFacts, Receiver};
pub use error::WorkspaceError;
pub use fence::Fence;
pub use limits::Limits;
pub use markup::Origin;
pub use snapshot::{Edit, Snapshot};
pub use sources::{Sharer, SourceFile, UnreadFile};
pub use workspaces::{Opened, Options, Workspaces};
