//! The table of types, references to types, and a type's own declaration.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Module;
use super::attributes::{Marks, has_attribute};
use super::schema::{Table, column};
use super::signature::Decoder;
use super::tables::{Tables, Token, intern};
use crate::{
    Access, Constraints, Nullability, Primitive, TypeEntry, TypeFlags, TypeIndex, TypeInfo,
    TypeKind, TypeName, TypeParameter, TypeReference, TypeSig, Variance,
};

const INTERFACE: u32 = 0x20;
const ABSTRACT: u32 = 0x80;
const SEALED: u32 = 0x100;
const SPECIAL_NAME: u32 = 0x400;
const IMPORT: u32 = 0x1000;
const STATIC_FIELD: u32 = 0x10;

/// Deeper nesting is taken for a cycle.
const MAX_NESTING: usize = 64;

/// What is known about a `TypeDef` row.
#[derive(Clone, Copy, Default)]
struct Definition {
    outer: u32,
    /// Includes the copies of the enclosing types' parameters.
    generic_count: u16,
    visited: bool,
    index: Option<TypeIndex>,
}

#[derive(Default)]
pub(super) struct TypeTable {
    pub entries: Vec<TypeEntry>,
    rows: Vec<u32>,
    /// By row; the first stands for "none".
    definitions: Vec<Definition>,
    /// Nested types with the special-name flag, which is how extension blocks are encoded, by their
    /// outer type.
    special_rows: FxHashMap<u32, Vec<u32>>,
}

impl TypeTable {
    pub fn read(tables: &Tables) -> Self {
        let mut definitions =
            vec![Definition::default(); tables.count(Table::TypeDef) as usize + 1];
        for row in tables.rows(Table::NestedClass) {
            let (inner, outer) =
                (tables.cell(column::NESTED_INNER, row), tables.cell(column::NESTED_OUTER, row));
            if tables.rows(Table::TypeDef).contains(&inner)
                && tables.rows(Table::TypeDef).contains(&outer)
            {
                definitions[inner as usize].outer = outer;
            }
        }
        for row in tables.rows(Table::GenericParam) {
            if let Some(Token(Table::TypeDef, owner)) = tables.token(column::GENERIC_OWNER, row)
                && let Some(definition) = definitions.get_mut(owner as usize)
            {
                definition.generic_count = definition.generic_count.saturating_add(1);
            }
        }
        let mut table = Self { definitions, ..Self::default() };
        for row in tables.rows(Table::TypeDef) {
            table.list(tables, row, 0);
        }
        table
    }

    /// Lists a type, after the one around it, unless C# cannot name it.
    fn list(&mut self, tables: &Tables, row: u32, depth: usize) -> Option<TypeIndex> {
        let Definition { outer, visited, index, .. } = self.definitions[row as usize];
        if visited || depth > MAX_NESTING {
            return index;
        }
        self.definitions[row as usize].visited = true;
        let flags = tables.cell(column::TYPE_FLAGS, row);
        if outer != 0 && flags & SPECIAL_NAME != 0 {
            self.special_rows.entry(outer).or_default().push(row);
        }
        if tables.text(column::TYPE_NAME, row).starts_with(b"<") {
            return None;
        }
        let enclosing =
            if outer == 0 { None } else { Some(self.list(tables, outer, depth + 1)?) };
        let access = match flags & 7 {
            1 | 2 => Access::Public,
            3 => Access::Private,
            4 => Access::Protected,
            6 => Access::PrivateProtected,
            7 => Access::ProtectedInternal,
            _ => Access::Internal,
        };
        let has =
            |namespace, name| has_attribute(tables, Token(Table::TypeDef, row), namespace, name);
        // The compiler's private copies of attribute types are hidden even from friend assemblies.
        if access == Access::Internal && has("Microsoft.CodeAnalysis", "EmbeddedAttribute") {
            return None;
        }
        // So are the parts of COM types that it embeds, which stand for those of the interop
        // assembly.
        if has("System.Runtime.CompilerServices", "CompilerGeneratedAttribute")
            && has("System.Runtime.InteropServices", "TypeIdentifierAttribute")
        {
            return None;
        }
        let TypeName { name, arity } = self.name_of(tables, row);
        let could_extend = enclosing.is_none() && arity == 0 && flags & SEALED != 0;
        let namespace = match enclosing {
            Some(enclosing) => self.entries[enclosing as usize].namespace,
            None => tables.name(column::TYPE_NAMESPACE, row),
        };
        let has_extensions =
            could_extend && has("System.Runtime.CompilerServices", "ExtensionAttribute");
        let index = Some(self.entries.len() as TypeIndex);
        self.entries.push(TypeEntry { namespace, name, arity, enclosing, access, has_extensions });
        self.rows.push(row);
        self.definitions[row as usize].index = index;
        index
    }

    fn definition(&self, row: u32) -> Definition {
        self.definitions.get(row as usize).copied().unwrap_or_default()
    }

    fn name_of(&self, tables: &Tables, row: u32) -> TypeName {
        let definition = self.definition(row);
        let arity = definition
            .generic_count
            .saturating_sub(self.definition(definition.outer).generic_count);
        let text = tables.text(column::TYPE_NAME, row);
        let unmangled = unmangle(text);
        if unmangled.arity == arity { unmangled } else { TypeName { name: intern(text), arity } }
    }

    pub fn row_of(&self, index: TypeIndex) -> u32 {
        self.rows[index as usize]
    }

    pub fn special_types_in(&self, outer: u32) -> impl Iterator<Item = u32> {
        self.special_rows.get(&outer).into_iter().flatten().copied()
    }

    /// A type, then each type around it.
    fn outwards(&self, row: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(row), |row| {
            Some(self.definition(*row).outer).filter(|outer| *outer != 0)
        })
        .take(MAX_NESTING)
    }
}

/// Splits ``List`1``.
pub(super) fn unmangle(text: &[u8]) -> TypeName {
    let split = memchr::memrchr(b'`', text).and_then(|backtick| {
        let arity =
            str::from_utf8(&text[backtick + 1..]).ok()?.parse().ok().filter(|arity| *arity > 0)?;
        Some((&text[..backtick], arity))
    });
    let (name, arity) = split.unwrap_or((text, 0));
    TypeName { name: intern(name), arity }
}

/// The namespace and mangled name of a `TypeDef` or `TypeRef`; empty for anything else.
pub(super) fn full_name(tables: &Tables, token: Option<Token>) -> (&[u8], &[u8]) {
    match token {
        Some(Token(Table::TypeDef, row)) => {
            (tables.text(column::TYPE_NAMESPACE, row), tables.text(column::TYPE_NAME, row))
        }
        Some(Token(Table::TypeRef, row)) => {
            (tables.text(column::TYPE_REF_NAMESPACE, row), tables.text(column::TYPE_REF_NAME, row))
        }
        _ => (b"", b""),
    }
}

/// The type that declares a `MethodDef` or `MemberRef`.
pub(super) fn declaring_type(tables: &Tables, method: Token) -> Option<Token> {
    match method {
        Token(Table::MemberRef, row) => tables.token(column::MEMBER_REF_PARENT, row),
        Token(Table::MethodDef, row) => {
            Some(Token(Table::TypeDef, tables.first_at_least(column::TYPE_METHODS, row + 1) - 1))
        }
        _ => None,
    }
}

impl Module {
    pub(super) fn reference(&self, Token(table, mut row): Token) -> Option<TypeReference> {
        let tables = &self.tables;
        let mut path = SmallVec::new();
        let mut assembly = None;
        let namespace = match table {
            _ if row > tables.count(table) => return None,
            Table::TypeDef => {
                for current in self.types.outwards(row) {
                    path.push(self.types.name_of(tables, current));
                    row = current;
                }
                column::TYPE_NAMESPACE
            }
            Table::TypeRef => loop {
                path.push(unmangle(tables.text(column::TYPE_REF_NAME, row)));
                match tables.token(column::TYPE_REF_SCOPE, row) {
                    Some(Token(Table::TypeRef, _)) if path.len() == MAX_NESTING => return None,
                    Some(Token(Table::TypeRef, outer)) => row = outer,
                    Some(Token(Table::AssemblyRef, home)) => {
                        assembly = Some(tables.name(column::ASSEMBLY_REF_NAME, home));
                        break column::TYPE_REF_NAMESPACE;
                    }
                    _ => break column::TYPE_REF_NAMESPACE,
                }
            },
            _ => return None,
        };
        path.reverse();
        Some(TypeReference { assembly, namespace: tables.name(namespace, row), path })
    }

    /// The annotation of whatever in a type has none of its own.
    pub(super) fn nullable_context(&self, row: u32) -> Nullability {
        let stated = |row| Marks::of(&self.tables, Token(Table::TypeDef, row)).nullable_context;
        self.types.outwards(row).find_map(stated).unwrap_or_default()
    }

    pub(super) fn kind_of(&self, row: u32) -> TypeKind {
        let tables = &self.tables;
        if tables.cell(column::TYPE_FLAGS, row) & INTERFACE != 0 {
            return TypeKind::Interface;
        }
        let is_system_enum =
            || matches!(full_name(tables, Some(Token(Table::TypeDef, row))), (b"System", b"Enum"));
        match full_name(tables, tables.token(column::TYPE_BASE, row)) {
            (b"System", b"Enum") => TypeKind::Enum,
            (b"System", b"MulticastDelegate") => TypeKind::Delegate,
            (b"System", b"ValueType") if !is_system_enum() => TypeKind::Struct,
            _ => TypeKind::Class,
        }
    }

    pub(super) fn read_type(&self, row: u32) -> TypeInfo {
        let tables = &self.tables;
        let token = Token(Table::TypeDef, row);
        let marks = Marks::of(tables, token);
        let context = self.nullable_context(row);
        let kind = self.kind_of(row);

        let raw = tables.cell(column::TYPE_FLAGS, row);
        let mut flags = match (raw & ABSTRACT != 0, raw & SEALED != 0) {
            (true, true) => TypeFlags::STATIC,
            (true, false) => TypeFlags::ABSTRACT,
            (false, true) => TypeFlags::SEALED,
            (false, false) => TypeFlags::empty(),
        };
        let is_clone = |method| tables.text(column::METHOD_NAME, method) == b"<Clone>$";
        flags.set(TypeFlags::REF_STRUCT, marks.is_by_ref_like);
        flags.set(TypeFlags::READONLY, marks.is_read_only);
        flags.set(TypeFlags::COM_IMPORT, raw & IMPORT != 0);
        flags.set(
            TypeFlags::RECORD,
            kind == TypeKind::Class && tables.run(column::TYPE_METHODS, row).any(is_clone),
        );

        let interface = |row| {
            let marks = Marks::of(tables, Token(Table::InterfaceImpl, row));
            Decoder::new(self, &marks, context).token(tables.token(column::INTERFACE_TYPE, row))
        };
        let base = tables.token(column::TYPE_BASE, row);
        let inherited = self.types.definition(self.types.definition(row).outer).generic_count;
        TypeInfo {
            kind,
            flags,
            base: base.is_some().then(|| Decoder::new(self, &marks, context).token(base)),
            interfaces: tables.owned_by(column::INTERFACE_OWNER, token).map(interface).collect(),
            type_parameters: self.type_parameters(token, inherited.into(), context),
            enum_underlying: (kind == TypeKind::Enum).then(|| self.enum_underlying(row)),
            attributes: marks.kept,
        }
    }

    fn enum_underlying(&self, row: u32) -> Primitive {
        let mut fields = self.tables.run(column::TYPE_FIELDS, row);
        let value =
            fields.find(|field| self.tables.cell(column::FIELD_FLAGS, *field) & STATIC_FIELD == 0);
        let signature = value.map(|field| self.tables.blob(column::FIELD_SIGNATURE, field));
        match signature.map(|blob| {
            Decoder::new(self, &Marks::default(), Nullability::Oblivious).field(blob).ty
        }) {
            Some(TypeSig::Primitive(primitive, _)) => primitive,
            _ => Primitive::Int32,
        }
    }

    pub(super) fn type_parameters(
        &self,
        owner: Token,
        skip: usize,
        context: Nullability,
    ) -> Vec<TypeParameter> {
        let rows = self.tables.owned_by(column::GENERIC_OWNER, owner);
        rows.skip(skip).map(|row| self.type_parameter(row, context)).collect()
    }

    fn type_parameter(&self, row: u32, context: Nullability) -> TypeParameter {
        let tables = &self.tables;
        let token = Token(Table::GenericParam, row);
        let marks = Marks::of(tables, token);
        let nullability = marks.nullable.first().copied().unwrap_or(context);
        let raw = tables.cell(column::GENERIC_FLAGS, row);
        let (is_class, is_struct) = (raw & 0x04 != 0, raw & 0x08 != 0);

        let mut constraints = Constraints::empty();
        constraints.set(Constraints::CLASS, is_class);
        constraints.set(Constraints::STRUCT, is_struct);
        constraints.set(Constraints::NEW, raw & 0x10 != 0 && !is_struct);
        constraints.set(Constraints::ALLOWS_REF_STRUCT, raw & 0x20 != 0);
        constraints.set(Constraints::UNMANAGED, marks.is_unmanaged);
        constraints.set(
            Constraints::NOT_NULL,
            !is_class && !is_struct && nullability == Nullability::NotAnnotated,
        );

        let constraint = |row| {
            let marks = Marks::of(tables, Token(Table::GenericParamConstraint, row));
            Decoder::new(self, &marks, context).token(tables.token(column::CONSTRAINT_TYPE, row))
        };
        let is_implied = |ty: &TypeSig| {
            is_struct
                && matches!(ty, TypeSig::Named(named) if named.reference.is("System", "ValueType"))
        };
        let constraint_rows = tables.owned_by(column::CONSTRAINT_OWNER, token);
        TypeParameter {
            name: tables.name(column::GENERIC_NAME, row),
            variance: match raw & 3 {
                1 => Variance::Out,
                2 => Variance::In,
                _ => Variance::Invariant,
            },
            constraints,
            constraint_types: constraint_rows
                .map(constraint)
                .filter(|ty| !is_implied(ty))
                .collect(),
            nullability: if is_struct { Nullability::Oblivious } else { nullability },
        }
    }
}
