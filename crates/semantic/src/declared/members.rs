//! A type's table of members. Building it binds nothing.

use std::sync::OnceLock;

use sharpsight_syntax::{Kind, Modifiers, Node, Shape};

use super::attributes::{attribute_arguments, text_argument};
use super::modifiers::modifiers_in_effect;
use super::outline::is_extension;
use super::{Header, each, type_params_of};
use crate::{
    Access, Member, MemberFlags, MemberId, MemberKind, MemberTable, Model, Name, Origin, Place,
    TypeId, TypeKind,
};

impl Member {
    pub(crate) fn new(owner: TypeId, kind: MemberKind, name: Name, origin: Origin) -> Member {
        Member {
            name,
            kind,
            owner,
            access: Access::Public,
            flags: MemberFlags::empty(),
            type_params: Box::default(),
            is_explicit_implementation: false,
            row: 0,
            origin,
            signature: OnceLock::new(),
            constant: OnceLock::new(),
            overridden: OnceLock::new(),
            is_implementing_part: OnceLock::new(),
            deprecations: OnceLock::new(),
        }
    }
}

impl Model {
    pub(crate) fn member_table(&self, id: TypeId) -> &MemberTable {
        self.type_def(id).members.get_or_init(|| match self.declaring_assembly(id) {
            Some(assembly) => self.import_members(id, assembly),
            None => self.declare_members(id),
        })
    }

    /// What a type declares or the compiler declares for it, with a partial member listed once.
    pub fn members(&self, id: TypeId) -> impl Iterator<Item = MemberId> {
        self.member_table(id)
            .all
            .iter()
            .copied()
            .filter(|&member| self.exists(member) && self.defining_part(member) == member)
    }

    /// What a name finds in the type itself. Indexers are under `this[]`, constructors under
    /// `.ctor`.
    pub fn members_named(&self, id: TypeId, name: Name) -> smallvec::SmallVec<[MemberId; 4]> {
        self.member_table(id)
            .by_name
            .get(&name)
            .into_iter()
            .flatten()
            .copied()
            .filter(|&member| self.exists(member))
            .collect()
    }

    /// Whether a member is declared in a C# 14 `extension` block.
    pub fn is_in_extension_block(&self, id: MemberId) -> bool {
        let member = self.member(id);
        // A local function has the owner of the member around it, but extends nothing.
        self.type_def(member.owner).kind == TypeKind::Extension && !member.is_local_function()
    }

    /// The `extension` blocks of a static class. Each is a nameless type with members of its own.
    pub fn extension_blocks(&self, class: TypeId) -> &[TypeId] {
        &self.member_table(class).extension_blocks
    }

    /// For the implementing half of a partial member, the half that calls bind to; otherwise the
    /// member itself.
    pub fn defining_part(&self, id: MemberId) -> MemberId {
        let member = self.member(id);
        let has_the_body = |place| {
            *member.is_implementing_part.get_or_init(|| is_implementing_part(self.node(place)))
        };
        match member.origin {
            Origin::Source(place) if has_the_body(place) => {
                let others = self.members_named(member.owner, lookup_name(member));
                others.into_iter().find(|&other| self.same_parameters(id, other)).unwrap_or(id)
            }
            _ => id,
        }
    }

    /// The other half of a partial member, given the half that calls bind to.
    pub fn implementing_part(&self, id: MemberId) -> Option<MemberId> {
        let member = self.member(id);
        self.member_table(member.owner).all.iter().copied().find(|&other| {
            other != id && self.member(other).name == member.name && self.defining_part(other) == id
        })
    }

    /// Whether it is the implementing half of a partial member whose other half is nowhere.
    pub fn lacks_defining_part(&self, id: MemberId) -> bool {
        let Origin::Source(place) = self.member(id).origin else { return false };
        is_implementing_part(self.node(place)) && self.defining_part(id) == id
    }

    /// Whether it is a method in source that leaves its body to other code: it is abstract, or the
    /// defining half of a partial one.
    pub fn lacks_body(&self, id: MemberId) -> bool {
        let Origin::Source(place) = self.member(id).origin else { return false };
        self.member(id).kind == MemberKind::Method && !has_body(self.node(place))
    }

    /// Whether a source member is declared `partial`.
    pub fn is_partial_member(&self, id: MemberId) -> bool {
        let Origin::Source(place) = self.member(id).origin else { return false };
        Header::of(self.node(place)).modifiers.contains(Modifiers::PARTIAL)
    }

    /// Whether a source type is declared `partial`.
    pub fn is_partial(&self, id: TypeId) -> bool {
        self.parts(id)
            .iter()
            .any(|&part| Header::of(self.node(part)).modifiers.contains(Modifiers::PARTIAL))
    }

    /// Where a source member is declared; for a synthesized one, the declaration that it comes
    /// from.
    pub fn place(&self, id: MemberId) -> Option<Place> {
        match self.member(id).origin {
            Origin::Source(place) => Some(place),
            Origin::Synthesized(_, place) => place,
            _ => None,
        }
    }

    /// Whether a member is a field, or a property or event for which the compiler makes one.
    pub fn has_storage(&self, id: MemberId) -> bool {
        let member = self.member(id);
        let is_automatic = || {
            self.place(id).is_some_and(|place| {
                (!member.is_synthesized() || place.declarator.is_some())
                    && !has_body(self.node(place))
            })
        };
        member.kind == MemberKind::Field
            || (matches!(member.kind, MemberKind::Property | MemberKind::Event) && is_automatic())
    }

    /// Adds a member to a table. Only a `findable` one is found by name.
    pub(crate) fn enter(&self, table: &mut MemberTable, member: Member, findable: bool) {
        let (name, findable) =
            (lookup_name(&member), findable && !member.is_explicit_implementation);
        let id = self.add_member(Member { row: table.all.len() as u32, ..member });
        table.all.push(id);
        if findable {
            table.by_name.entry(name).or_default().push(id);
        }
    }

    fn declare_members(&self, id: TypeId) -> MemberTable {
        let mut table = MemberTable::default();
        let mut implementing = Vec::new();
        for &part in self.parts(id) {
            for node in each(Header::of(self.node(part)).members) {
                let place = Place { node: node.id(), ..part };
                if let Shape::Field { declarators, is_event, .. } = node.shape() {
                    let kind = if is_event { MemberKind::Event } else { MemberKind::Field };
                    for declarator in declarators {
                        let place = Place { declarator: Some(declarator.id()), ..place };
                        self.enter(
                            &mut table,
                            self.declare_member(id, place, kind, Header::of(declarator).name()),
                            true,
                        );
                    }
                } else if let Some((kind, name)) = kind_and_name(node) {
                    let is_second_half = is_implementing_part(node);
                    if is_second_half {
                        implementing.push(table.all.len());
                    }
                    self.enter(
                        &mut table,
                        self.declare_member(id, place, kind, name),
                        !is_second_half,
                    );
                }
            }
        }
        // The defining half may be in generated code that is not here. Lookup then finds the
        // implementing half in its place.
        for id in implementing.into_iter().map(|row| table.all[row]) {
            let found = table.by_name.entry(lookup_name(self.member(id))).or_default();
            let is_defining = |&other: &MemberId| {
                self.place(other).is_some_and(|place| !is_implementing_part(self.node(place)))
            };
            if !found.iter().any(is_defining) {
                found.push(id);
            }
        }
        if self.rows(self.type_def(id).unit)[self.type_def(id).row as usize].has_extensions {
            table.extension_blocks = self
                .nested_types(id)
                .filter(|&t| self.type_def(t).kind == TypeKind::Extension)
                .collect();
        }
        self.synthesize_members(id, &mut table);
        table
    }

    fn declare_member(&self, owner: TypeId, place: Place, kind: MemberKind, name: Name) -> Member {
        let node = self.node(place);
        let def = self.type_def(owner);
        let mut header = Header::of(node);
        header.modifiers = modifiers_in_effect(node, &header, def.kind);
        let meanings = [
            (Modifiers::STATIC, MemberFlags::STATIC),
            (Modifiers::CONST, MemberFlags::CONST | MemberFlags::STATIC),
            (Modifiers::VIRTUAL, MemberFlags::VIRTUAL),
            (Modifiers::ABSTRACT, MemberFlags::ABSTRACT),
            (Modifiers::OVERRIDE, MemberFlags::OVERRIDE),
            (Modifiers::SEALED, MemberFlags::SEALED),
            (Modifiers::READONLY, MemberFlags::READONLY),
            (Modifiers::REQUIRED, MemberFlags::REQUIRED),
            (Modifiers::VOLATILE, MemberFlags::VOLATILE),
        ];
        let mut flags: MemberFlags = meanings
            .into_iter()
            .filter(|(modifier, _)| header.modifiers.contains(*modifier))
            .map(|(_, flag)| flag)
            .collect();
        flags.set(MemberFlags::EXTENSION, is_extension(node));
        let last_parameter = header.params.and_then(|params| params.last());
        flags.set(MemberFlags::VARARG, last_parameter.is_some_and(|it| it.text() == "__arglist"));
        let is_explicit_implementation = header.interface.is_some();
        let is_open =
            matches!(def.kind, TypeKind::Interface | TypeKind::Enum) && !is_explicit_implementation;
        let mut access =
            header.access().unwrap_or(if is_open { Access::Public } else { Access::Private });
        match node.kind() {
            Kind::EnumMember => flags = MemberFlags::CONST | MemberFlags::STATIC,
            Kind::Destructor => (flags, access) = (MemberFlags::OVERRIDE, Access::Protected),
            _ if is_open
                && access != Access::Private
                && !flags.intersects(MemberFlags::STATIC | MemberFlags::SEALED) =>
            {
                flags |= if has_body(node) { MemberFlags::VIRTUAL } else { MemberFlags::ABSTRACT };
            }
            _ => {}
        }
        let type_params =
            self.add_type_params(def.unit, 0, type_params_of(header.type_params)).collect();
        Member {
            access,
            flags,
            type_params,
            is_explicit_implementation,
            ..Member::new(owner, kind, name, Origin::Source(place))
        }
    }
}

pub(crate) fn lookup_name(member: &Member) -> Name {
    if member.kind == MemberKind::Indexer { "this[]".into() } else { member.name }
}

fn kind_and_name(node: Node<'_>) -> Option<(MemberKind, Name)> {
    Some(match node.shape() {
        Shape::Method { name, .. } => (MemberKind::Method, name.name()),
        Shape::EnumMember { name, .. } => (MemberKind::Field, name.name()),
        Shape::Constructor { modifiers, .. } => (
            MemberKind::Constructor,
            if modifiers.contains(Modifiers::STATIC) { ".cctor" } else { ".ctor" }.into(),
        ),
        Shape::Destructor { .. } => (MemberKind::Method, "Finalize".into()),
        Shape::Operator { op, params, is_checked, .. } => {
            (MemberKind::Operator, Name::from(&op.metadata_name(params.len(), is_checked)))
        }
        Shape::Conversion { is_implicit: true, .. } => {
            (MemberKind::Conversion, "op_Implicit".into())
        }
        Shape::Conversion { is_checked: true, .. } => {
            (MemberKind::Conversion, "op_CheckedExplicit".into())
        }
        Shape::Conversion { .. } => (MemberKind::Conversion, "op_Explicit".into()),
        Shape::Property { is_event: true, name, .. } => (MemberKind::Event, name.name()),
        Shape::Property { params: Some(_), attributes, .. } => {
            let renamed = attribute_arguments(Some(attributes), "IndexerName")
                .next()
                .and_then(|args| text_argument(args.first()?));
            (MemberKind::Indexer, renamed.as_deref().unwrap_or("Item").into())
        }
        Shape::Property { name, .. } => (MemberKind::Property, name.name()),
        _ => return None,
    })
}

/// Whether a member, or one of its accessors, has code.
pub(crate) fn has_body(node: Node<'_>) -> bool {
    let has_accessor_body = || match node.shape() {
        Shape::Property { accessors, .. } => accessors.iter().any(has_body),
        _ => false,
    };
    Header::of(node).body.is_some() || has_accessor_body()
}

pub(crate) fn is_implementing_part(node: Node<'_>) -> bool {
    let modifiers = Header::of(node).modifiers;
    modifiers.contains(Modifiers::PARTIAL)
        && (has_body(node) || modifiers.contains(Modifiers::EXTERN))
}
