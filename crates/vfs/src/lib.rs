//! Every read of files: from the disk, an in-memory overlay, or any other [`Source`].
//!
//! A [`Vfs`] records what it was asked, failed probes included, so that [`Vfs::changes`] can tell
//! whether anything computed from it is still true. Paths are absolute and normal (see [`path`]).
//! No file stays open after a call returns.

mod boundary;
mod buffers;
mod error;
mod git;
mod hash;
mod head;
mod overlay;
pub mod path;
mod record;
mod source;
mod text;
mod view;
mod witness;

pub use boundary::{Boundary, git_store, repository_root};
pub use buffers::Buffers;
pub use error::{Cause, Error};
pub use git::{GitError, Revision};
pub use hash::{content_hash, hash_of};
pub use head::{commit_taken_in, head_commit, tracked_files};
pub use overlay::Overlay;
pub use record::{Change, ChangeKind};
pub use source::{Disk, Entry, Kind, Source, Stamp};
pub use text::{CodePage, Encoding, Text, decode};
pub use view::{MAX_TEXT_BYTES, Vfs};
pub use witness::Witness;
