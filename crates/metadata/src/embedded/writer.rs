//! Encodes reference packs as a snapshot. The same packs always give the same bytes.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::format::{Details, Directory, Location, StoredAssembly, StoredType};
use super::{Framework, Pack, surface};
use crate::assembly::Identity;
use crate::{Assembly, TypeIndex};

/// Small enough to inflate in some tens of microseconds, large enough to compress well.
const CHUNK_SIZE: usize = 16 << 10;
const BEST_COMPRESSION: u8 = 9;

pub struct PackContents {
    pub framework: Framework,
    pub pack: Pack,
    pub assemblies: Vec<Assembly>,
}

/// The contents of `api.bin`. What several packs share is placed with the first, so list the most
/// used one first.
pub fn encode(packs: &[PackContents]) -> Vec<u8> {
    let mut store = Store::default();
    let encoded: Vec<_> =
        packs.iter().map(|contents| encode_pack(&contents.assemblies, &mut store)).collect();
    let deflate = |chunk: &Vec<u8>| miniz_oxide::deflate::compress_to_vec(chunk, BEST_COMPRESSION);
    let chunks: Vec<_> = store.chunks.iter().map(deflate).collect();
    to_bytes(&Directory {
        packs: packs
            .iter()
            .zip(&encoded)
            .map(|(source, bytes)| (source.framework, source.pack, &bytes[..]))
            .collect(),
        chunk_lengths: chunks.iter().map(|chunk| chunk.len() as u32).collect(),
        chunks: &chunks.concat(),
    })
}

fn encode_pack(pack: &[Assembly], store: &mut Store) -> Vec<u8> {
    let kept = surface::types(pack);
    let tables: Vec<_> = (pack.iter().enumerate())
        .map(|(position, assembly)| {
            let all = 0..assembly.types().len() as TypeIndex;
            encode_types(
                assembly,
                &all.filter(|index| kept.contains(&(position, *index))).collect::<Vec<_>>(),
                store,
            )
        })
        .collect();
    let mut assemblies: Vec<_> = (pack.iter().zip(&tables))
        .map(|(assembly, types)| StoredAssembly {
            identity: Identity {
                name: assembly.name(),
                version: assembly.version(),
                internals_visible_to: Vec::new(),
                references: assembly.references().to_vec(),
            },
            forwarders: store.put(Shelf::Forwarders, &assembly.forwarders()),
            types,
        })
        .collect();
    assemblies.sort_by_key(|assembly| assembly.identity.name.as_str());
    to_bytes(&assemblies)
}

/// `indices` ascend, and include the type around each nested one.
fn encode_types(assembly: &Assembly, indices: &[TypeIndex], store: &mut Store) -> Vec<u8> {
    let mut previous_namespace = "";
    let stored = |&index: &TypeIndex| {
        let entry = assembly.types()[index as usize];
        let namespace = entry.namespace.as_str();
        let blocks = assembly.extension_blocks(index);
        StoredType {
            namespace: (std::mem::replace(&mut previous_namespace, namespace) != namespace)
                .then_some(namespace),
            name: entry.name.as_str(),
            arity: entry.arity,
            enclosing: entry
                .enclosing
                .map(|outer| indices.partition_point(|kept| *kept < outer) as TypeIndex),
            access: entry.access,
            has_extensions: entry.has_extensions,
            details: Details {
                info: store.put(Shelf::Infos, &assembly.type_info(index)),
                members: store.put(Shelf::Members, &surface::members(assembly, index)),
                extension_blocks: (!blocks.is_empty()).then(|| store.put(Shelf::Members, &blocks)),
            },
        }
    };
    to_bytes(&indices.iter().map(stored).collect::<Vec<_>>())
}

/// Values that are wanted at different times get chunks of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shelf {
    Infos,
    Members,
    Forwarders,
}

#[derive(Default)]
struct Store {
    chunks: Vec<Vec<u8>>,
    filling: FxHashMap<Shelf, usize>,
    stored: FxHashMap<Vec<u8>, Location>,
}

impl Store {
    fn put(&mut self, shelf: Shelf, value: &impl Serialize) -> Location {
        *self.stored.entry(to_bytes(value)).or_insert_with_key(|bytes| {
            let has_room = |chunk: &usize| self.chunks[*chunk].len() + bytes.len() <= CHUNK_SIZE;
            let chunk = self.filling.get(&shelf).copied().filter(has_room).unwrap_or_else(|| {
                self.chunks.push(Vec::new());
                self.chunks.len() - 1
            });
            self.filling.insert(shelf, chunk);
            let offset = self.chunks[chunk].len();
            self.chunks[chunk].extend(bytes);
            Location { chunk: chunk as u32, offset: offset as u32 }
        })
    }
}

fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("postcard can encode every type of the model")
}
