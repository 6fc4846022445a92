//! Decodes the snapshot, only as far as it is asked about. It is part of the program, so damage is
//! a bug.

use std::sync::{Arc, OnceLock};

use serde::Deserialize;
use ustr::Ustr;

use super::format::{Details, Directory, Location, StoredAssembly, StoredType};
use super::{Framework, Pack};
use crate::assembly::Source;
use crate::{Assembly, ExtensionBlock, Forwarder, MemberInfo, TypeEntry, TypeIndex, TypeInfo};

const STALE: &str = "api.bin does not match the model; run `cargo xtask api-snapshot`";

/// Bytes, and what they have been decoded to.
struct Lazy<T> {
    stored: &'static [u8],
    decoded: OnceLock<T>,
}

impl<T> Lazy<T> {
    fn new(stored: &'static [u8]) -> Self {
        Self { stored, decoded: OnceLock::new() }
    }

    fn get(&self, decode: impl FnOnce(&'static [u8]) -> T) -> &T {
        self.decoded.get_or_init(|| decode(self.stored))
    }
}

type LazyPack = Lazy<Vec<Arc<Assembly>>>;

pub(super) struct Snapshot {
    packs: Vec<(Framework, Pack, LazyPack)>,
    chunks: Vec<Lazy<Vec<u8>>>,
}

impl Snapshot {
    pub fn open(bytes: &'static [u8]) -> Self {
        let Directory { packs, chunk_lengths, mut chunks } = decode(bytes);
        let next_chunk = |length| Lazy::new(chunks.split_off(..length as usize).expect(STALE));
        Self {
            packs: packs
                .into_iter()
                .map(|(framework, pack, stored)| (framework, pack, Lazy::new(stored)))
                .collect(),
            chunks: chunk_lengths.into_iter().map(next_chunk).collect(),
        }
    }

    pub fn assemblies(&'static self, framework: Framework, pack: Pack) -> Vec<Arc<Assembly>> {
        let Some((.., found)) =
            self.packs.iter().find(|stored| (stored.0, stored.1) == (framework, pack))
        else {
            return Vec::new();
        };
        let assembly = |StoredAssembly { identity, forwarders, types }| {
            let source = Embedded { snapshot: self, forwarders, types: Lazy::new(types) };
            Arc::new(Assembly::new(identity, Box::new(source)))
        };
        found.get(|stored| decode::<Vec<_>>(stored).into_iter().map(assembly).collect()).clone()
    }

    fn load<'a, T: Deserialize<'a>>(&'a self, Location { chunk, offset }: Location) -> T {
        let inflate = |stored| miniz_oxide::inflate::decompress_to_vec(stored).expect(STALE);
        decode(&self.chunks[chunk as usize].get(inflate)[offset as usize..])
    }
}

fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> T {
    postcard::from_bytes(bytes).expect(STALE)
}

struct Embedded {
    snapshot: &'static Snapshot,
    forwarders: Location,
    types: Lazy<(Vec<TypeEntry>, Vec<Details>)>,
}

impl Embedded {
    fn table(&self) -> &(Vec<TypeEntry>, Vec<Details>) {
        self.types.get(|stored| {
            let mut current = Ustr::default();
            let entry = |StoredType {
                             namespace,
                             name,
                             arity,
                             enclosing,
                             access,
                             has_extensions,
                             details,
                         }| {
                current = namespace.map_or(current, Ustr::from);
                (
                    TypeEntry {
                        namespace: current,
                        name: name.into(),
                        arity,
                        enclosing,
                        access,
                        has_extensions,
                    },
                    details,
                )
            };
            decode::<Vec<_>>(stored).into_iter().map(entry).unzip()
        })
    }

    fn details(&self, index: TypeIndex) -> Details {
        self.table().1[index as usize]
    }
}

impl Source for Embedded {
    fn types(&self) -> &[TypeEntry] {
        &self.table().0
    }

    fn forwarders(&self) -> Vec<Forwarder> {
        self.snapshot.load(self.forwarders)
    }

    fn type_info(&self, index: TypeIndex) -> TypeInfo {
        self.snapshot.load(self.details(index).info)
    }

    fn members(&self, index: TypeIndex) -> Vec<MemberInfo> {
        self.snapshot.load(self.details(index).members)
    }

    fn extension_blocks(&self, index: TypeIndex) -> Vec<ExtensionBlock> {
        self.details(index)
            .extension_blocks
            .map(|blocks| self.snapshot.load(blocks))
            .unwrap_or_default()
    }
}
