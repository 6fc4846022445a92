//! Members' signatures and constant values, bound on first use.

use sharpsight_syntax::{Kind, Modifiers, Node, Shape};

use super::{Header, clause_for, each, has_attribute, ref_kind, unwrap_ref};
use crate::lazy::{cyclic, racing};
use crate::names::Names;
use crate::types::Substitution;
use crate::{
    Cause, Constant, Known, MemberFlags, MemberId, Model, Origin, Parameter, Place, RefKind,
    Signature, Ty, TyKind, TyList,
};

impl Model {
    /// In terms of the type parameters of the member and its type.
    pub fn signature(&self, id: MemberId) -> &Signature {
        let member = self.member(id);
        let compute = || {
            if let Some(home) = self.home_member(id) {
                return self
                    .signature(home)
                    .map(|ty| self.retarget(self.world_of(member.owner), ty));
            }
            match &member.origin {
                Origin::Imported(info) => {
                    self.importer(member.owner, &member.type_params).signature(info)
                }
                Origin::Synthesized(what, place) => self.synthesized_signature(id, *what, *place),
                Origin::Source(place) => self.bind_signature(id, *place),
                Origin::LocalFunction { .. } => {
                    unreachable!("a local function is declared with its signature")
                }
            }
        };
        racing::<Box<_>>(&member.signature, || Box::new(compute()))
    }

    /// The same source member in its own compilation's world, if `id` is not that one.
    pub(crate) fn home_member(&self, id: MemberId) -> Option<MemberId> {
        let member = self.member(id);
        Some(self.member_table(self.away_from_home(member.owner)?).all[member.row as usize])
    }

    /// The scope of a member's signature.
    pub(crate) fn names_in_signature(&self, id: MemberId, place: Place) -> Names<'_> {
        let member = self.member(id);
        let mut names = self.names_at(place, Some(member.owner));
        names.type_params.extend(&member.type_params);
        // An override or an explicit implementation inherits its constraints, from a member that
        // cannot be found before this signature is known.
        if member.is_override() || member.is_explicit_implementation {
            let header = Header::of(self.node(place));
            let is_struct = |name| {
                clause_for(&header, name).all(|c| {
                    matches!(
                        c.shape(),
                        Shape::Constraint { kind: sharpsight_syntax::ConstraintKind::Struct }
                    )
                })
            };
            names.assumed_struct = member
                .type_params
                .iter()
                .map(|&p| (p, is_struct(self.type_param(p).name)))
                .collect();
        }
        names
    }

    fn bind_signature(&self, id: MemberId, place: Place) -> Signature {
        let node = self.node(place);
        if node.kind() == Kind::EnumMember {
            return Signature::new(self.instance_type(self.member(id).owner), Vec::new());
        }
        let header = Header::of(node);
        let mut signature = self.names_in_signature(id, place).signature(&header);
        if header.modifiers.contains(Modifiers::FIXED) {
            signature.ty = self.intern(TyKind::Pointer(signature.ty));
        }
        signature
    }

    /// Whether two members of one type could not both be declared.
    pub(crate) fn same_parameters(&self, a: MemberId, b: MemberId) -> bool {
        self.member(a).kind == self.member(b).kind
            && self.signature_matches(
                a,
                &Substitution::default(),
                b,
                &Substitution::default(),
                Self::same_type,
            )
    }

    /// Whether two members have the same type parameter count and parameters, once substituted.
    /// `is_same` compares the types of two parameters.
    pub(crate) fn signature_matches(
        &self,
        a: MemberId,
        in_a: &Substitution,
        b: MemberId,
        in_b: &Substitution,
        is_same: fn(&Self, Ty, Ty) -> bool,
    ) -> bool {
        let (own, others) = (&self.member(a).type_params, &self.member(b).type_params);
        let (first, second) = (&self.signature(a).parameters, &self.signature(b).parameters);
        if own.len() != others.len() || first.len() != second.len() {
            return false;
        }
        let in_b =
            in_b.clone().and(others, &own.iter().map(|&p| self.param_type(p)).collect::<TyList>());
        first.iter().zip(second).all(|(x, y)| {
            (x.ref_kind == RefKind::None) == (y.ref_kind == RefKind::None)
                && is_same(self, in_a.apply(self, x.ty), in_b.apply(self, y.ty))
        })
    }

    /// The value of a constant or an enum member. One that depends on itself has none.
    pub fn constant(&self, id: MemberId) -> Option<Constant> {
        let member = self.member(id);
        if !member.flags.contains(MemberFlags::CONST) {
            return None;
        }
        cyclic(&member.constant, || match (&member.origin, self.home_member(id)) {
            (_, Some(home)) => self.constant(home),
            (Origin::Imported(info), _) => info.constant.as_ref().and_then(Constant::imported),
            (Origin::Source(place), _) => self.bind_constant(id, *place),
            _ => None,
        })
        .into_owned()
    }

    fn bind_constant(&self, id: MemberId, place: Place) -> Option<Constant> {
        let member = self.member(id);
        let value_of = |place: Place| match self
            .tree(place.file)
            .node(place.declarator.unwrap_or(place.node))
            .shape()
        {
            Shape::Declarator { value, .. } | Shape::EnumMember { value, .. } => value,
            _ => None,
        };
        if let Some(value) = value_of(place) {
            let ty = self.signature(id).ty;
            let underlying =
                self.enum_underlying(ty).filter(|_| self.node(place).kind() == Kind::EnumMember);
            let target = underlying.map_or(ty, |known| self.cx(place.file.compilation).ty(known));
            return self.constant_at(place, member.owner, value, Some(target));
        }
        // An enum member counts on from the last one with a value.
        let earlier = &self.member_table(member.owner).all[..member.row as usize];
        let Some(anchor) =
            earlier.iter().rposition(|&other| self.place(other).and_then(value_of).is_some())
        else {
            return Some(Constant::Integer(member.row.into()));
        };
        Some(Constant::Integer(
            self.constant(earlier[anchor])?.integer()? + (earlier.len() - anchor) as i128,
        ))
    }
}

impl Names<'_> {
    pub fn signature(&mut self, header: &Header<'_>) -> Signature {
        let (ref_kind, ty) = match header.ty.map(unwrap_ref) {
            Some((ref_kind, ty)) => (ref_kind, self.ty(ty)),
            None => (RefKind::None, self.cx.ty(Known::Void)),
        };
        let interface = header.interface.map(|interface| self.ty(interface));
        let is_typed = |node: &Node<'_>| Header::of(*node).ty.is_some();
        let parameters =
            each(header.params).filter(is_typed).map(|node| self.parameter(node)).collect();
        Signature { ty, ref_kind, parameters, interface }
    }

    pub fn parameter(&mut self, node: Node<'_>) -> Parameter {
        match node.shape() {
            Shape::Parameter {
                attributes,
                modifiers,
                ref_kind: written,
                ty: Some(ty),
                name,
                default,
            } => Parameter {
                name: name.name(),
                ty: self.ty(ty),
                ref_kind: ref_kind(written),
                optional: default.is_some() || has_attribute(Some(attributes), "Optional"),
                is_params: modifiers.contains(Modifiers::PARAMS),
            },
            _ => Parameter::new(Header::of(node).name(), self.cx.m.unknown(Cause::SyntaxError)),
        }
    }
}
