//! A type's fields, methods, properties and events, as the C# declarations that they came from.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use ustr::Ustr;

use super::Module;
use super::attribute_values::constant;
use super::attributes::Marks;
use super::schema::{Column, Table, column};
use super::signature::{Decoder, Header, Slot};
use super::tables::{Tables, Token};
use super::types::declaring_type;
use crate::{
    Access, Attribute, ExplicitImplementation, MemberFlags, MemberInfo, MemberKind, Nullability,
    Parameter, ParameterFlags, RefKind, TypeKind, TypeSig,
};

const STATIC: u32 = 0x10;

mod field {
    pub const INIT_ONLY: u32 = 0x20;
    pub const LITERAL: u32 = 0x40;
    pub const RUNTIME_SPECIAL_NAME: u32 = 0x400;
}

mod method {
    pub const FINAL: u32 = 0x20;
    pub const VIRTUAL: u32 = 0x40;
    pub const NEW_SLOT: u32 = 0x100;
    pub const ABSTRACT: u32 = 0x400;
    pub const SPECIAL_NAME: u32 = 0x800;
}

mod param {
    pub const IN: u32 = 0x01;
    pub const OUT: u32 = 0x02;
    pub const OPTIONAL: u32 = 0x10;
    pub const HAS_DEFAULT: u32 = 0x1000;
}

mod accessor {
    pub const SETTER: u32 = 0x01;
    pub const GETTER: u32 = 0x02;
    pub const ADDER: u32 = 0x08;
    pub const REMOVER: u32 = 0x10;
}

/// Fields, then properties, events and methods, each in the order of their declarations.
pub(super) fn read(module: &Module, type_row: u32) -> Vec<MemberInfo> {
    let mut members = Vec::new();
    for_each(module, type_row, |_, member| members.push(member));
    members
}

/// Visits what [`read`] gives, each with its row.
pub(super) fn for_each(module: &Module, type_row: u32, mut visit: impl FnMut(Token, MemberInfo)) {
    let tables = &module.tables;
    let mut reader = Reader::new(module, type_row);
    let mut offer = |table, row, member: Option<MemberInfo>| {
        if let Some(member) = member {
            visit(Token(table, row), member);
        }
    };
    for row in tables.run(column::TYPE_FIELDS, type_row) {
        offer(Table::Field, row, reader.field(row));
    }
    let properties = [column::PROPERTY_MAP_OWNER, column::PROPERTY_MAP_PROPERTIES];
    for row in mapped(tables, &module.property_maps, properties, type_row) {
        offer(Table::Property, row, reader.property(row));
    }
    let events = [column::EVENT_MAP_OWNER, column::EVENT_MAP_EVENTS];
    for row in mapped(tables, &module.event_maps, events, type_row) {
        offer(Table::Event, row, reader.event(row));
    }
    let is_listed = |row: &u32| {
        !reader.accessors.contains(row)
            && reader.is_wanted(*row)
            && !tables.text(column::METHOD_NAME, *row).starts_with(b"<")
    };
    for row in tables.run(column::TYPE_METHODS, type_row).filter(is_listed) {
        offer(Table::MethodDef, row, reader.method(row));
    }
}

fn mapped(
    tables: &Tables,
    map: &OnceLock<FxHashMap<u32, u32>>,
    [owner, list]: [Column; 2],
    type_row: u32,
) -> Range<u32> {
    let map = map
        .get_or_init(|| tables.rows(owner.0).map(|row| (tables.cell(owner, row), row)).collect());
    map.get(&type_row).map_or(0..0, |row| tables.run(list, *row))
}

pub(super) struct Reader<'a> {
    module: &'a Module,
    tables: &'a Tables,
    type_row: u32,
    type_kind: TypeKind,
    context: Nullability,
    /// For each method, the methods that `MethodImpl` rows say that it overrides or implements.
    implemented: FxHashMap<u32, SmallVec<[Token; 1]>>,
    /// The methods found to be part of a property or event.
    accessors: FxHashSet<u32>,
}

impl<'a> Reader<'a> {
    pub fn new(module: &'a Module, type_row: u32) -> Self {
        let tables = &module.tables;
        let mut implemented = FxHashMap::<_, SmallVec<_>>::default();
        for row in tables.owned_by(column::METHOD_IMPL_OWNER, Token(Table::TypeDef, type_row)) {
            if let Some(Token(Table::MethodDef, body)) = tables.token(column::METHOD_IMPL_BODY, row)
            {
                implemented
                    .entry(body)
                    .or_default()
                    .extend(tables.token(column::METHOD_IMPL_DECLARATION, row));
            }
        }
        let (type_kind, context) = (module.kind_of(type_row), module.nullable_context(type_row));
        Self {
            module,
            tables,
            type_row,
            type_kind,
            context,
            implemented,
            accessors: FxHashSet::default(),
        }
    }

    fn is_wanted(&self, method: u32) -> bool {
        self.module.lists_private
            || access(self.tables.cell(column::METHOD_FLAGS, method)) != Access::Private
            || self.implemented.contains_key(&method)
    }

    fn field(&self, row: u32) -> Option<MemberInfo> {
        let raw = self.tables.cell(column::FIELD_FLAGS, row);
        let shapes_a_struct = self.type_kind == TypeKind::Struct && raw & STATIC == 0;
        let is_listed = if self.module.lists_private {
            !self.tables.text(column::FIELD_NAME, row).starts_with(b"<")
        } else {
            access(raw) != Access::Private || shapes_a_struct
        };
        if raw & field::RUNTIME_SPECIAL_NAME != 0 || !is_listed {
            return None;
        }
        let token = Token(Table::Field, row);
        let marks = Marks::of(self.tables, token);
        let slot = Decoder::new(self.module, &marks, self.context)
            .field(self.tables.blob(column::FIELD_SIGNATURE, row));
        let constant =
            if raw & field::LITERAL != 0 { constant(self.tables, token) } else { marks.decimal };

        let mut flags = MemberFlags::empty();
        flags.set(MemberFlags::STATIC, raw & STATIC != 0);
        flags.set(MemberFlags::CONST, constant.is_some());
        flags.set(MemberFlags::READONLY, raw & field::INIT_ONLY != 0 && constant.is_none());
        flags.set(MemberFlags::REQUIRED, marks.is_required);
        flags.set(MemberFlags::VOLATILE, slot.modifiers.is_volatile);
        let ref_kind = slot.result_ref_kind(marks.is_read_only);
        let ty = match marks.fixed_buffer_of {
            Some(item) => {
                TypeSig::Pointer(Box::new(TypeSig::Primitive(item, Nullability::Oblivious)))
            }
            None => slot.ty,
        };
        let name = self.tables.name(column::FIELD_NAME, row);
        Some(MemberInfo {
            flags,
            ref_kind,
            constant,
            attributes: marks.kept,
            ..plain(MemberKind::Field, name, raw, ty)
        })
    }

    pub fn method(&self, row: u32) -> Option<MemberInfo> {
        let tables = self.tables;
        let token = Token(Table::MethodDef, row);
        let raw = tables.cell(column::METHOD_FLAGS, row);
        let marks = Marks::of(tables, token);
        let context = marks.nullable_context.unwrap_or(self.context);

        let mut blob = tables.blob(column::METHOD_SIGNATURE, row);
        let header = Header::read(&mut blob)?;
        // The result is at 0. A parameter with nothing to say about it may have no row.
        let mut param_rows = vec![0; header.parameter_count + 1];
        for param in tables.run(column::METHOD_PARAMS, row).take(param_rows.len()) {
            if let Some(place) =
                param_rows.get_mut(tables.cell(column::PARAM_SEQUENCE, param) as usize)
            {
                *place = param;
            }
        }
        let mut slots = param_rows.into_iter().map(|param| {
            let marks = if param == 0 {
                Marks::default()
            } else {
                Marks::of(tables, Token(Table::Param, param))
            };
            (param, Decoder::new(self.module, &marks, context).slot(&mut blob), marks)
        });
        let (_, result, result_marks) = slots.next()?;
        let parameters: Vec<_> =
            slots.map(|(param, slot, marks)| self.parameter(param, slot, marks)).collect();

        let name = tables.name(column::METHOD_NAME, row);
        let (explicit_implementations, overrides_explicitly) = self.implementations(row, name);
        let mut flags = self.inheritance_flags(raw, overrides_explicitly);
        flags.set(MemberFlags::READONLY, marks.is_read_only);
        flags.set(
            MemberFlags::EXTENSION,
            marks.is_extension && raw & STATIC != 0 && !parameters.is_empty(),
        );
        flags.set(MemberFlags::VARARG, header.convention == Header::VARARG);
        flags.set(MemberFlags::INIT_ONLY, result.modifiers.is_init);

        let special_name = match explicit_implementations.first() {
            Some(implemented) if name.contains('.') => implemented.name.as_str(),
            _ if raw & method::SPECIAL_NAME != 0 => name.as_str(),
            _ => "",
        };
        let kind = match special_name {
            ".ctor" => MemberKind::Constructor,
            ".cctor" => return None,
            "op_Implicit" | "op_Explicit" | "op_CheckedExplicit" => MemberKind::Conversion,
            name if name.starts_with("op_") => MemberKind::Operator,
            _ => MemberKind::Method,
        };
        Some(MemberInfo {
            flags,
            ref_kind: result.result_ref_kind(result_marks.is_read_only),
            type_parameters: self.module.type_parameters(token, 0, context),
            parameters,
            explicit_implementations,
            attributes: marks.kept,
            return_attributes: result_marks.kept,
            ..plain(kind, name, raw, result.ty)
        })
    }

    fn parameter(&self, row: u32, slot: Slot, marks: Marks) -> Parameter {
        let raw = self.tables.cell(column::PARAM_FLAGS, row);
        let ref_kind = if !slot.by_ref {
            RefKind::None
        } else if raw & (param::IN | param::OUT) == param::OUT {
            RefKind::Out
        } else if marks.requires_location {
            RefKind::RefReadonly
        } else if marks.is_read_only {
            RefKind::In
        } else {
            RefKind::Ref
        };
        let mut flags = ParameterFlags::empty();
        flags.set(ParameterFlags::OPTIONAL, raw & param::OPTIONAL != 0);
        flags.set(ParameterFlags::PARAMS, marks.is_params);
        flags.set(ParameterFlags::SCOPED, marks.is_scoped);
        let default = if raw & param::HAS_DEFAULT != 0 {
            constant(self.tables, Token(Table::Param, row))
        } else {
            marks.decimal
        };
        let name =
            if row == 0 { Ustr::default() } else { self.tables.name(column::PARAM_NAME, row) };
        Parameter { name, ty: slot.ty, ref_kind, flags, default, attributes: marks.kept }
    }

    /// The interface members that a method implements explicitly, and whether it names a class's
    /// method instead, as an override with a covariant result does.
    fn implementations(&self, row: u32, own_name: Ustr) -> (Vec<ExplicitImplementation>, bool) {
        let tables = self.tables;
        let (mut explicit, mut overrides) = (Vec::new(), false);
        for &declaration in self.implemented.get(&row).into_iter().flatten() {
            let name = match declaration {
                Token(Table::MethodDef, row) => tables.name(column::METHOD_NAME, row),
                Token(_, row) => tables.name(column::MEMBER_REF_NAME, row),
            };
            let interface = self.unannotated(declaring_type(tables, declaration));
            let raw = tables.cell(column::METHOD_FLAGS, row);
            if name != own_name || access(raw) == Access::Private {
                explicit.push(ExplicitImplementation { interface, name });
            } else if raw & STATIC == 0 {
                // A static member that implements implicitly has such a row too, and is neither.
                let mut interfaces =
                    tables.owned_by(column::INTERFACE_OWNER, Token(Table::TypeDef, self.type_row));
                overrides |= !interfaces.any(|row| {
                    self.unannotated(tables.token(column::INTERFACE_TYPE, row)) == interface
                });
            }
        }
        (explicit, overrides)
    }

    fn unannotated(&self, token: Option<Token>) -> TypeSig {
        Decoder::new(self.module, &Marks::default(), Nullability::Oblivious).token(token)
    }

    fn inheritance_flags(&self, raw: u32, overrides_explicitly: bool) -> MemberFlags {
        let [is_virtual, is_abstract, is_final, is_new_slot] =
            [method::VIRTUAL, method::ABSTRACT, method::FINAL, method::NEW_SLOT]
                .map(|flag| raw & flag != 0);
        let has_base = self.tables.token(column::TYPE_BASE, self.type_row).is_some();
        let is_override = is_virtual && has_base && (!is_new_slot || overrides_explicitly);
        let mut flags = MemberFlags::empty();
        flags.set(MemberFlags::STATIC, raw & STATIC != 0);
        flags.set(MemberFlags::ABSTRACT, is_abstract);
        flags.set(MemberFlags::OVERRIDE, is_override);
        flags.set(MemberFlags::SEALED, is_override && is_final);
        flags.set(MemberFlags::VIRTUAL, is_virtual && !is_abstract && !is_final && !is_override);
        flags
    }

    /// The rows of a property's or event's accessors with these two roles.
    fn accessor_rows(&self, owner: Token, roles: [u32; 2]) -> [Option<u32>; 2] {
        let rows = self.tables.owned_by(column::ACCESSOR_OWNER, owner);
        roles.map(|role| {
            let row = rows
                .clone()
                .find(|row| self.tables.cell(column::ACCESSOR_ROLE, *row) & role != 0)?;
            Some(self.tables.cell(column::ACCESSOR_METHOD, row))
        })
    }

    /// Takes accessors out of the methods, and reads them unless all are private.
    fn claim(&mut self, rows: [Option<u32>; 2]) -> Option<[Option<MemberInfo>; 2]> {
        self.accessors.extend(rows.iter().flatten());
        rows.iter()
            .flatten()
            .any(|row| self.is_wanted(*row))
            .then(|| rows.map(|row| self.method(row?)))
    }

    fn property(&mut self, row: u32) -> Option<MemberInfo> {
        let token = Token(Table::Property, row);
        let name = self.tables.name(column::PROPERTY_NAME, row);
        let mut blob = self.tables.blob(column::PROPERTY_SIGNATURE, row);
        let parameter_count = Header::read(&mut blob)?.parameter_count;
        // Other languages have named properties with parameters; C# calls their accessors as
        // methods.
        if parameter_count > 0 && !name.contains('.') && !self.is_default_member(name) {
            return None;
        }
        let [getter, setter] =
            self.claim(self.accessor_rows(token, [accessor::GETTER, accessor::SETTER]))?;
        let marks = Marks::of(self.tables, token);
        let slot = Decoder::new(self.module, &marks, self.context).slot(&mut blob);

        let mut attributes = marks.kept;
        let of_getter = getter
            .iter()
            .flat_map(|getter| getter.return_attributes.iter().chain(&getter.attributes));
        let of_value = setter
            .iter()
            .filter_map(|setter| setter.parameters.last())
            .flat_map(|value| &value.attributes);
        let of_setter = setter.iter().flat_map(|setter| &setter.attributes);
        for attribute in of_getter.chain(of_value).chain(of_setter) {
            if is_null_analysis(attribute) && !attributes.contains(attribute) {
                attributes.push(attribute.clone());
            }
        }

        let (getter_access, setter_access) =
            (getter.as_ref().map(|get| get.access), setter.as_ref().map(|set| set.access));
        let is_init =
            setter.as_ref().is_some_and(|setter| setter.flags.contains(MemberFlags::INIT_ONLY));
        let all_readonly = getter
            .iter()
            .chain(&setter)
            .all(|accessor| accessor.flags.contains(MemberFlags::READONLY));
        // The wider accessor has the property's own accessibility and modifiers.
        let mut property =
            from_accessor(if setter_access > getter_access { setter } else { getter }?, name);
        property.kind =
            if parameter_count > 0 { MemberKind::Indexer } else { MemberKind::Property };
        property.parameters.truncate(parameter_count);
        property.flags.set(MemberFlags::INIT_ONLY, is_init);
        property.flags.set(MemberFlags::READONLY, all_readonly);
        property.flags.set(MemberFlags::REQUIRED, marks.is_required);
        let ref_kind = slot.result_ref_kind(marks.is_read_only);
        Some(MemberInfo {
            ty: slot.ty,
            ref_kind,
            getter: getter_access,
            setter: setter_access,
            attributes,
            ..property
        })
    }

    fn is_default_member(&self, name: Ustr) -> bool {
        let marks = Marks::of(self.tables, Token(Table::TypeDef, self.type_row));
        let names_it = |attribute: &Attribute| attribute.text() == Some(name.as_str());
        marks
            .kept
            .iter()
            .filter(|attribute| attribute.name == "System.Reflection.DefaultMemberAttribute")
            .any(names_it)
    }

    fn event(&mut self, row: u32) -> Option<MemberInfo> {
        let token = Token(Table::Event, row);
        let [adder, remover] =
            self.claim(self.accessor_rows(token, [accessor::ADDER, accessor::REMOVER]))?;
        let marks = Marks::of(self.tables, token);
        Some(MemberInfo {
            kind: MemberKind::Event,
            ty: Decoder::new(self.module, &marks, self.context)
                .token(self.tables.token(column::EVENT_TYPE, row)),
            parameters: Vec::new(),
            attributes: marks.kept,
            ..from_accessor(adder.or(remover)?, self.tables.name(column::EVENT_NAME, row))
        })
    }
}

/// Renames an accessor, and the accessors that it implements, after their properties or events.
fn from_accessor(mut accessor: MemberInfo, name: Ustr) -> MemberInfo {
    for implemented in &mut accessor.explicit_implementations {
        if let Some((_prefix, owner)) = implemented.name.as_str().split_once('_') {
            implemented.name = owner.into();
        }
    }
    MemberInfo { name, return_attributes: Vec::new(), ..accessor }
}

fn is_null_analysis(attribute: &Attribute) -> bool {
    attribute.name.starts_with("System.Diagnostics.CodeAnalysis.")
}

fn access(raw: u32) -> Access {
    match raw & 7 {
        2 => Access::PrivateProtected,
        3 => Access::Internal,
        4 => Access::Protected,
        5 => Access::ProtectedInternal,
        6 => Access::Public,
        _ => Access::Private,
    }
}

fn plain(kind: MemberKind, name: Ustr, raw: u32, ty: TypeSig) -> MemberInfo {
    MemberInfo {
        kind,
        name,
        access: access(raw),
        flags: MemberFlags::empty(),
        ty,
        ref_kind: RefKind::None,
        type_parameters: Vec::new(),
        parameters: Vec::new(),
        constant: None,
        getter: None,
        setter: None,
        explicit_implementations: Vec::new(),
        attributes: Vec::new(),
        return_attributes: Vec::new(),
    }
}
