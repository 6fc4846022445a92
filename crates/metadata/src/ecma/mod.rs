//! The reader of ECMA-335 metadata. `image` and `tables` reach the rows, `signature` and
//! `attributes` decode blobs, and `types`, `members` and `extensions` turn both into the model.
//! `code`, `il` and `pdb` read bodies and symbols.

mod attribute_values;
mod attributes;
mod code;
mod cursor;
mod extensions;
mod il;
mod image;
mod members;
mod pdb;
mod schema;
mod signature;
mod tables;
mod types;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

pub use self::code::{Code, Method, embedded_pdb, module_id};
pub use self::il::UNREADABLE;
pub use self::pdb::Pdb;
use self::schema::{Table, column};
use self::tables::{Tables, Token};
use self::types::TypeTable;
use crate::assembly::{Identity, Source};
use crate::{
    ExtensionBlock, Forwarder, MemberInfo, ReadError, TypeEntry, TypeIndex, TypeInfo, Version,
};

struct Module {
    tables: Tables,
    types: TypeTable,
    lists_private: bool,
    /// A type's rows in `PropertyMap` and `EventMap`, which need not be sorted.
    property_maps: OnceLock<FxHashMap<u32, u32>>,
    event_maps: OnceLock<FxHashMap<u32, u32>>,
}

impl Module {
    fn new(tables: Tables, lists_private: bool) -> Self {
        let types = TypeTable::read(&tables);
        Self {
            tables,
            types,
            lists_private,
            property_maps: OnceLock::new(),
            event_maps: OnceLock::new(),
        }
    }
}

pub(crate) fn open(
    bytes: Vec<u8>,
    lists_private: bool,
) -> Result<(Identity, Box<dyn Source>), ReadError> {
    let tables = Tables::open(bytes)?;
    if tables.count(Table::Assembly) == 0 {
        return Err(ReadError::NoManifest);
    }
    let [major, minor, build, revision] =
        column::ASSEMBLY_VERSION.map(|part| tables.cell(part, 1) as u16);
    let identity = Identity {
        name: tables.name(column::ASSEMBLY_NAME, 1),
        version: Version { major, minor, build, revision },
        internals_visible_to: attributes::friends(&tables),
        references: tables
            .rows(Table::AssemblyRef)
            .map(|row| tables.name(column::ASSEMBLY_REF_NAME, row))
            .collect(),
    };
    Ok((identity, Box::new(Module::new(tables, lists_private))))
}

impl Source for Module {
    fn types(&self) -> &[TypeEntry] {
        &self.types.entries
    }

    fn forwarders(&self) -> Vec<Forwarder> {
        let tables = &self.tables;
        let forwarder = |row| match tables.token(column::EXPORTED_HOME, row)? {
            Token(Table::AssemblyRef, home) => Some(Forwarder {
                namespace: tables.name(column::EXPORTED_NAMESPACE, row),
                name: types::unmangle(tables.text(column::EXPORTED_NAME, row)),
                assembly: tables.name(column::ASSEMBLY_REF_NAME, home),
            }),
            _ => None,
        };
        tables.rows(Table::ExportedType).filter_map(forwarder).collect()
    }

    fn type_info(&self, index: TypeIndex) -> TypeInfo {
        self.read_type(self.types.row_of(index))
    }

    fn members(&self, index: TypeIndex) -> Vec<MemberInfo> {
        members::read(self, self.types.row_of(index))
    }

    fn extension_blocks(&self, index: TypeIndex) -> Vec<ExtensionBlock> {
        extensions::read(self, self.types.row_of(index))
    }
}
