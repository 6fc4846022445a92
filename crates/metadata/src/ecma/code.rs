//! An assembly's file as a whole: its methods' bodies, and the way to its symbols.

use super::cursor::Cursor;
use super::il::Disassembler;
use super::image::Sections;
use super::members::Reader;
use super::schema::{Table, column};
use super::tables::{Tables, Token};
use super::{Module, Pdb};
use crate::spelling::Generics;
use crate::{MemberInfo, ReadError, TypeIndex};

/// Its types are numbered as those of an [`crate::Assembly`] of the same bytes.
pub struct Code {
    file: Vec<u8>,
    module: Module,
}

pub struct Method {
    pub info: MemberInfo,
    /// Its row, by which a [`Pdb`] knows it.
    pub row: u32,
    /// Set if the compiler has moved code there from a lambda, an iterator or an async method.
    pub moved_from: Option<String>,
}

impl Code {
    pub fn read(file: Vec<u8>) -> Result<Self, ReadError> {
        Ok(Self { module: Module::new(Tables::open(file.clone())?, true), file })
    }

    /// The number by which other tools know a type: its table in the high byte, and its row below.
    pub fn token_of_type(&self, index: TypeIndex) -> u32 {
        (Table::TypeDef as u32) << 24 | self.module.types.row_of(index)
    }

    /// The same for one of a type's members.
    pub fn token_of_member(&self, index: TypeIndex, wanted: &MemberInfo) -> Option<u32> {
        let mut found = None;
        super::members::for_each(
            &self.module,
            self.module.types.row_of(index),
            |Token(table, row), member| {
                if member == *wanted {
                    found.get_or_insert((table as u32) << 24 | row);
                }
            },
        );
        found
    }

    /// A type's methods, accessors included, then those of the types that the compiler has nested
    /// in it.
    pub fn methods(&self, index: TypeIndex) -> Vec<Method> {
        let (tables, own) = (&self.module.tables, self.module.types.row_of(index));
        let text = |column, row| String::from_utf8_lossy(tables.text(column, row)).into_owned();
        let origin = |name: &str| {
            name.trim_start_matches('<')
                .split('>')
                .next()
                .filter(|it| name.starts_with('<') && !it.is_empty())
                .map(str::to_owned)
        };
        let mut types = vec![own];
        // A closure's class may hold the state machine of an async lambda.
        for _ in 0..2 {
            let nested = tables
                .rows(Table::NestedClass)
                .filter(|&row| types.contains(&tables.cell(column::NESTED_OUTER, row)));
            let made: Vec<_> = nested
                .map(|row| tables.cell(column::NESTED_INNER, row))
                .filter(|row| !types.contains(row))
                .collect();
            types.extend(
                made.into_iter()
                    .filter(|&row| tables.text(column::TYPE_NAME, row).starts_with(b"<")),
            );
        }
        let of_type = |ty: u32| {
            let reader = Reader::new(&self.module, ty);
            tables.run(column::TYPE_METHODS, ty).filter_map(move |row| {
                let name = text(column::METHOD_NAME, row);
                let mut moved_from = origin(&name);
                // The body of an `async` method or an iterator is the `MoveNext` of a type
                // that is named after it.
                if moved_from.is_none() && name == "MoveNext" {
                    moved_from = origin(&text(column::TYPE_NAME, ty));
                }
                if ty != own && moved_from.is_none() {
                    return None;
                }
                Some(Method { info: reader.method(row)?, row, moved_from })
            })
        };
        types.into_iter().flat_map(of_type).collect()
    }

    /// A line for each instruction; none if the method has no body.
    pub fn instructions(&self, method: &Method) -> Vec<String> {
        let tables = &self.module.tables;
        let names = |owner| {
            tables
                .owned_by(column::GENERIC_OWNER, owner)
                .map(|row| tables.name(column::GENERIC_NAME, row).to_string())
                .collect()
        };
        let owner =
            Token(Table::TypeDef, tables.first_at_least(column::TYPE_METHODS, method.row + 1) - 1);
        let generics = Generics {
            of_type: names(owner),
            of_method: names(Token(Table::MethodDef, method.row)),
        };
        Disassembler { module: &self.module, generics: &generics }.body(&self.file, method.row)
    }

    /// Whether it is only for compiling against, and so has no real bodies and may lack private
    /// members.
    pub fn is_reference_assembly(&self) -> bool {
        super::attributes::has_attribute(
            &self.module.tables,
            Token(Table::Assembly, 1),
            "System.Runtime.CompilerServices",
            "ReferenceAssemblyAttribute",
        )
    }

    /// The PDB inside the file, or else the one in `beside` if it is of this build.
    pub fn symbols(&self, beside: Option<Vec<u8>>) -> Option<Pdb> {
        let is_ours = |pdb: &Pdb| {
            debug_entry(&self.file, CODE_VIEW).and_then(|entry| entry.get(4..20)) == Some(pdb.id())
        };
        embedded_pdb(&self.file).or_else(|| Pdb::read(beside?).filter(is_ours))
    }
}

const CODE_VIEW: u32 = 2;
const EMBEDDED_PDB: u32 = 17;

fn debug_entry(file: &[u8], wanted: u32) -> Option<&[u8]> {
    const DEBUG_DIRECTORY: usize = 6;
    let sections = Sections::of(file).ok()?;
    let (address, size) = sections.directory(DEBUG_DIRECTORY).ok()?;
    Cursor::at(file, sections.offset_of(address).ok()?).take(size)?.chunks_exact(28).find_map(
        |entry| {
            let mut entry = Cursor::at(entry, 12);
            let (kind, size, _, offset) = (entry.u32()?, entry.u32()?, entry.u32()?, entry.u32()?);
            if kind != wanted {
                return None;
            }
            Cursor::at(file, offset as usize).take(size as usize)
        },
    )
}

/// The portable PDB that an assembly's file holds, if it does.
pub fn embedded_pdb(file: &[u8]) -> Option<Pdb> {
    Pdb::read(super::pdb::inflate(debug_entry(file, EMBEDDED_PDB)?.strip_prefix(b"MPDB")?)?)
}

/// The id that the compiler gives to each build of an assembly, by which a [`Pdb`] names the
/// assemblies that it was compiled against.
pub fn module_id(file: Vec<u8>) -> Option<[u8; 16]> {
    super::tables::Tables::open(file).ok()?.guid(column::MODULE_ID, 1)?.try_into().ok()
}
