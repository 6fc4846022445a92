//! The layout of `api.bin`: these types, and those of the model, in postcard's encoding. Any change
//! to either needs a new snapshot.
//!
//! Lists of types are not compressed, since every process reads them. All else lies in small
//! deflated chunks, where equal values, such as a type that two releases share, are stored once.

use serde::{Deserialize, Serialize};

use super::{Framework, Pack};
use crate::assembly::Identity;
use crate::{Access, TypeIndex};

#[derive(Serialize, Deserialize)]
pub(super) struct Directory<'a> {
    /// Each holds a `Vec<StoredAssembly>`.
    #[serde(borrow)]
    pub packs: Vec<(Framework, Pack, &'a [u8])>,
    /// Apart from the chunks, so that opening the snapshot does not touch each of their pages.
    pub chunk_lengths: Vec<u32>,
    pub chunks: &'a [u8],
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredAssembly<'a> {
    pub identity: Identity,
    /// Of a `Vec<Forwarder>`.
    pub forwarders: Location,
    /// A `Vec<StoredType>`.
    pub types: &'a [u8],
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredType<'a> {
    /// `None` repeats the previous type's.
    pub namespace: Option<&'a str>,
    pub name: &'a str,
    pub arity: u16,
    pub enclosing: Option<TypeIndex>,
    pub access: Access,
    pub has_extensions: bool,
    pub details: Details,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Details {
    pub info: Location,
    pub members: Location,
    pub extension_blocks: Option<Location>,
}

/// The start of a value in an inflated chunk.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Location {
    pub chunk: u32,
    pub offset: u32,
}
