//! The faults of a file's declarations: duplicates, overrides of nothing, and members left
//! unimplemented.

use rustc_hash::FxHashSet;
use sharpsight_syntax::{Kind, Modifiers, Span, Tree};

use super::Fault;
use crate::declared::{Header, each, lookup_name};
use crate::{
    Access, FileId, Member, MemberFlags, MemberId, MemberKind, MemberRef, Model, Origin, Place,
    Symbol, Ty, TypeFlags, TypeId, TypeKind,
};

const OVERRIDABLE: MemberFlags =
    MemberFlags::VIRTUAL.union(MemberFlags::ABSTRACT).union(MemberFlags::OVERRIDE);

impl Model {
    /// Given the file's current tree.
    pub fn declaration_faults(&self, file: FileId, tree: &Tree) -> Vec<Fault> {
        let mut faults = Vec::new();
        for declaration in self.declarations(file) {
            let (place, span) = (declaration.place, declaration.place.name_span(tree));
            match declaration.symbol {
                Symbol::Type(id) if self.is_declared_twice(id) => {
                    faults.extend(self.second_declaration(id, place, span))
                }
                Symbol::Type(id)
                    if matches!(self.type_def(id).kind, TypeKind::Class | TypeKind::Struct)
                        && self.has_known_base_classes(id) =>
                {
                    faults.extend(self.unimplemented(id, place, tree));
                    faults.extend(self.left_abstract(id, place, span));
                }
                Symbol::Member(id) if !self.is_declared_twice(self.member(id).owner) => {
                    let owner = self.member(id).owner;
                    let found = self
                        .duplicate(id)
                        .or_else(|| self.bad_override(id))
                        .or_else(|| self.bad_explicit(id));
                    faults.extend(found.map(|(code, other)| {
                        let fault =
                            Fault::new(span, code, place, Some(owner)).named(self.member(id).name);
                        fault
                            .of_members([id].into_iter().chain(other))
                            .of_types([self.instance_type(owner)])
                    }));
                }
                _ => {}
            }
        }
        faults
    }

    /// For an interface, whether those that it extends are known.
    pub(super) fn has_known_base_classes(&self, id: TypeId) -> bool {
        let ty = self.instance_type(id);
        let base_is_known =
            |class| self.bases(class).base.is_none_or(|base| !self.is_unknown(base));
        self.supertypes(ty).unknown.is_none_or(|cause| {
            cause != crate::Cause::Circular
                && !self.is_interface(ty)
                && self
                    .class_chain(ty)
                    .filter_map(|class| self.definition(class))
                    .all(base_is_known)
        })
    }

    fn is_partial_part(&self, part: Place) -> bool {
        Header::of(self.node(part)).modifiers.contains(Modifiers::PARTIAL)
    }

    fn is_declared_twice(&self, id: TypeId) -> bool {
        self.parts(id).len() > 1 && !self.parts(id).iter().all(|&part| self.is_partial_part(part))
    }

    fn second_declaration(&self, id: TypeId, part: Place, span: Span) -> Option<Fault> {
        let def = self.type_def(id);
        let code = match def.enclosing {
            Some(outer) if self.is_declared_twice(outer) => return None,
            _ if self.is_partial(id) => Some(260).filter(|_| !self.is_partial_part(part))?,
            _ if self.parts(id)[0] == part => return None,
            Some(_) => 102,
            None => 101,
        };
        let types = [def.enclosing.unwrap_or(id)].map(|id| self.instance_type(id));
        Some(Fault::new(span, code, part, Some(id)).named(def.name).of_types(types))
    }

    /// The code, and the earlier member.
    fn duplicate(&self, id: MemberId) -> Option<(u16, Option<MemberId>)> {
        let member = self.member(id);
        let is_plain = |id| matches!(self.member(id).origin, Origin::Source(place) if !self.is_partial_part(place));
        let is_overloadable = |id| {
            !matches!(
                self.member(id).kind,
                MemberKind::Field | MemberKind::Property | MemberKind::Event
            )
        };
        let passes = |id| self.signature(id).parameters.iter().map(|parameter| parameter.ref_kind);
        let clash = |other: MemberId| match is_overloadable(id) && is_overloadable(other) {
            true if !self.same_parameters(id, other) || !passes(id).eq(passes(other)) => None,
            true if self.has_unknown_parts(id)
                && self.place(id)?.file != self.place(other)?.file =>
            {
                None
            }
            true if member.kind != MemberKind::Conversion => Some(111),
            true => self.same_type(self.signature(id).ty, self.signature(other).ty).then_some(557),
            false => Some(102),
        };
        let namesakes = self.members_named(member.owner, lookup_name(member));
        let earlier = &namesakes
            [..namesakes.iter().position(|&other| other == id).filter(|_| is_plain(id))?];
        earlier
            .iter()
            .filter(|&&other| is_plain(other))
            .find_map(|&other| Some((clash(other)?, Some(other))))
    }

    fn bad_override(&self, id: MemberId) -> Option<(u16, Option<MemberId>)> {
        let member = self.member(id);
        if !member.is_override() || self.node(self.place(id)?).kind() == Kind::Destructor {
            return None;
        }
        let own = MemberRef::new(id, self.instance_type(member.owner));
        let Some(base) = self.overridden(id) else {
            let mut bases = self.class_chain(own.container).skip(1);
            let is_sure = self.has_known_base_classes(member.owner)
                && !bases.any(|base| self.may_match_in(base, id));
            return is_sure.then_some((115, None));
        };
        let other = self.member(base.id);
        let type_args =
            member.type_params.iter().map(|&parameter| self.param_type(parameter)).collect();
        let (result, wanted) =
            (self.type_of(&own), self.type_of(&MemberRef { type_args, ..base.clone() }));
        let cx = self.home_of(self.type_def(member.owner).unit);
        let fits = cx.is_same_or_reference(result, wanted)
            || self.unknown_around(result).or(self.unknown_around(wanted)).is_some();
        let code = match member.kind {
            _ if other.is_synthesized() => return None,
            _ if other.flags.contains(MemberFlags::SEALED) => 239,
            _ if !other.flags.intersects(OVERRIDABLE) => 506,
            _ if fits => return None,
            MemberKind::Method => 508,
            _ => 1715,
        };
        Some((code, Some(base.id)))
    }

    fn bad_explicit(&self, id: MemberId) -> Option<(u16, Option<MemberId>)> {
        let interface =
            self.member(id).is_explicit_implementation.then(|| self.signature(id).interface)??;
        let is_sure = self.is_interface(interface) && !self.may_match_in(interface, id);
        (is_sure && self.explicitly_implemented(id).is_none()).then_some((539, None))
    }

    fn has_unknown_parts(&self, id: MemberId) -> bool {
        let signature = self.signature(id);
        let types = signature.parameters.iter().map(|parameter| parameter.ty);
        types
            .chain([signature.ty])
            .chain(signature.interface)
            .any(|ty| self.unknown_within(ty).is_some())
    }

    /// Whether a member of `ty` could have the signature of `like`, for all that is known of the
    /// two.
    fn may_match_in(&self, ty: Ty, like: MemberId) -> bool {
        let (name, count) = (lookup_name(self.member(like)), self.signature(like).parameters.len());
        let is_open = |&other: &MemberId| {
            lookup_name(self.member(other)) == name
                && self.signature(other).parameters.len() == count
                && (self.member(other).is_synthesized()
                    || self.has_unknown_parts(other)
                    || self.has_unknown_parts(like)
                    || self.unknown_within(ty).is_some())
        };
        self.definition(ty).is_some_and(|def| self.member_table(def).all.iter().any(is_open))
    }

    /// At each interface in the base list, its members that the type lacks.
    fn unimplemented(&self, id: TypeId, part: Place, tree: &Tree) -> Vec<Fault> {
        let own = self.instance_type(id);
        // A reference assembly need not list the explicit implementations of its classes.
        let compiled_base = self
            .class_chain(own)
            .find(|&class| self.definition(class).is_some_and(|c| !self.is_source(c)));
        let (mut faults, mut seen) = (Vec::new(), FxHashSet::default());
        for node in each(Header::of(tree.node(part.node)).bases)
            .filter(|node| node.kind() != Kind::PrimaryBase)
        {
            let listed = self.names_in_header(part, id).ty(node);
            for interface in self.self_and_supertypes(listed).filter(|_| self.is_interface(listed))
            {
                let is_inherited =
                    compiled_base.is_some_and(|base| self.derives_from(base, interface));
                let Some(def) =
                    self.definition(interface).filter(|_| !is_inherited && seen.insert(interface))
                else {
                    continue;
                };
                for wanted in self.members(def) {
                    faults.extend(self.lack(own, &MemberRef::new(wanted, interface)).map(|code| {
                        Fault::new(node.span(), code, part, Some(id))
                            .of_types([own, interface])
                            .of_members([wanted])
                    }));
                }
            }
        }
        faults
    }

    fn lack(&self, own: Ty, wanted: &MemberRef) -> Option<u16> {
        let member = self.member(wanted.id);
        if !member.flags.contains(MemberFlags::ABSTRACT) || member.is_explicit_implementation {
            return None;
        }
        if let Some(found) = self.implementation(own, wanted) {
            let lacks_setter = self.setter(wanted.id).is_some()
                && !self.is_interface(found.container)
                && self.overriding_chain(found.id).all(|id| self.setter(id).is_none())
                && self
                    .class_chain(own)
                    .skip(1)
                    .all(|base| self.matching_in(base, wanted).next().is_none());
            return lacks_setter.then_some(535);
        }
        let may_have = |class| self.may_match_in(class, wanted.id);
        if self.unknown_within(wanted.container).is_some() || self.class_chain(own).any(may_have) {
            return None;
        }
        match self.class_chain(own).find_map(|class| self.matching_in(class, wanted).next()) {
            Some(near) if self.member(near.id).access != Access::Public => Some(737),
            Some(_) => Some(738),
            // An unknown interface may implement it.
            None => self.supertypes(own).unknown.is_none().then_some(535),
        }
    }

    /// At the name of a class that is not abstract, the abstract members that it inherits.
    fn left_abstract(&self, id: TypeId, part: Place, span: Span) -> Vec<Fault> {
        let own = self.instance_type(id);
        if self.type_def(id).flags.contains(TypeFlags::ABSTRACT) || self.parts(id)[0] != part {
            return Vec::new();
        }
        let classes: Vec<_> = self.class_chain(own).collect();
        let is_abstract = |class: &Ty| {
            self.definition(*class)
                .is_some_and(|def| self.type_def(def).flags.contains(TypeFlags::ABSTRACT))
        };
        let depth = 1 + classes[1..].iter().copied().take_while(is_abstract).count();
        let (mut faults, mut seen) = (Vec::new(), FxHashSet::default());
        for (level, def) in
            classes[..depth].iter().filter_map(|&class| self.definition(class)).enumerate()
        {
            for member in self
                .members(def)
                .filter(|&member| self.member(member).flags.intersects(OVERRIDABLE))
            {
                let Member { flags, access, name, .. } = self.member(member);
                let is_last =
                    self.overriding_chain(member).last().is_some_and(|root| seen.insert(root));
                // Nor does it list internal overrides; and no source spells a record's `<Clone>$`.
                let is_hidden = !self.is_source(def)
                    && matches!(access, Access::Internal | Access::PrivateProtected)
                    || name.starts_with('<');
                if is_last
                    && level > 0
                    && flags.contains(MemberFlags::ABSTRACT)
                    && !is_hidden
                    && !classes[..level].iter().any(|&class| self.may_match_in(class, member))
                {
                    faults.push(
                        Fault::new(span, 534, part, Some(id)).of_types([own]).of_members([member]),
                    );
                }
            }
        }
        faults
    }
}
