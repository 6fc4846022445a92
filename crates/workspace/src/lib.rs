//! Immutable snapshots of solutions, kept true to the disk.
//!
//! [`Workspaces::open`] picks the solution that a call means, and gives its [`Snapshot`] as the
//! disk has it at that moment. A snapshot never changes, and it shares with the one before it all
//! that an edit left alone:
//!
//! | Layer | Module | It is made again when |
//! |---|---|---|
//! | Evaluated projects | `projects` | anything that their evaluation read or listed changes |
//! | The records of builds | `built` | a build leaves one, or its other inputs change |
//! | A file's text and outline | `sources` | that file changes |
//! | Generated code | `sources` | what its generator reads changes |
//! | An assembly | `assemblies` | that file changes |
//! | The model of symbols | `generation` | any declaration or reference changes |
//! | What binding found in a file | `document` | that file changes, or the model is new |
//!
//! Start reading at `snapshot/build.rs`, which puts these layers together. [`write`] is the only
//! code that writes source files.

mod assemblies;
mod authorship;
mod built;
mod cache_folder;
mod control;
mod derivation;
mod document;
mod edit;
mod error;
mod facts;
mod fence;
mod generation;
mod limits;
mod locate;
mod markup;
mod markup_types;
mod misread;
mod pack_docs;
mod past;
mod projects;
mod reader;
mod semantics;
mod snapshot;
mod source_file;
mod sources;
mod word_index;
mod workspaces;
pub mod write;

pub use built::RunKeeper;
pub use cache_folder::cache_folder;
pub use control::Control;
pub use derivation::{Derivation, Slot};
pub use edit::Edit;
pub use error::WorkspaceError;
pub use facts::{BodyFacts, Receiver};
pub use fence::Fence;
pub use limits::Limits;
pub use markup::Origin;
pub use past::{KeptPast, bears_on_errors};
pub use snapshot::{LastCheck, Snapshot};
pub use source_file::{Sharer, SourceFile, UnreadFile};
pub use workspaces::{Opened, Options, Workspaces};
