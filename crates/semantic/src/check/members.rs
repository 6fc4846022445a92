//! The faults in the use of a member that did bind: on the wrong receiver, written though it is
//! read-only, left unset.

use sharpsight_syntax::{AccessorKind, Kind, Shape};

use super::Fault;
use super::bodies::Checker;
use crate::declared::{Header, has_attribute};
use crate::{
    Access, BodyKind, BoundKind, BoundNode, Call, MemberFlags, MemberId, MemberKind, MemberRef,
    Model, Origin, Premise, RefKind, Role, Symbol, TypeFlags,
};

impl Checker<'_> {
    pub fn misuse(&self, node: &BoundNode) -> Option<Fault> {
        let first = node.children.first().map(|&child| &self.body[child]);
        match &node.kind {
            BoundKind::Member { member, role: Role::Name, .. } => {
                self.receiver(node, member.id, first)
            }
            BoundKind::Assign { .. } => self.assignment(first?),
            BoundKind::Call(call) if call.role == Role::New => self.creation(node, call),
            _ => None,
        }
    }

    fn receiver(
        &self,
        node: &BoundNode,
        id: MemberId,
        receiver: Option<&BoundNode>,
    ) -> Option<Fault> {
        let is_instance =
            receiver.is_some_and(|receiver| !matches!(receiver.kind, BoundKind::Type));
        let code = match (self.m.member(id).is_static(), is_instance) {
            (true, true) => 176,
            (false, false) if receiver.is_none() && self.site.kind == BodyKind::Initializer => 236,
            (false, false) => 120,
            _ => return None,
        };
        let is_seen = self.sees_all_values()
            && receiver.and_then(|node| node.ty).is_none_or(|ty| self.is_whole(ty));
        is_seen.then(|| self.fault(node.span, code).of_members([id]).given(Premise::NoValue))
    }

    fn assignment(&self, target: &BoundNode) -> Option<Fault> {
        let m = self.m;
        let id = match &target.kind {
            BoundKind::Member { member, .. } => member.id,
            BoundKind::Call(call) if call.role == Role::Index => call.target.id,
            _ => return None,
        };
        let member = m.member(id);
        let receiver = target.children.first().and_then(|&child| self.body[child].ty);
        // Constructors and `init` accessors may write what others may not.
        let may_initialize = self.names.cx.within == Some(member.owner)
            && match (self.site.owner, self.site.kind) {
                (
                    Some(Symbol::Member(_)),
                    BodyKind::Code { accessor: Some(_) } | BodyKind::Initializer,
                ) => true,
                (Some(Symbol::Member(own)), _) => m.member(own).kind == MemberKind::Constructor,
                _ => false,
            };
        if may_initialize
            || m.signature(id).ref_kind != RefKind::None
            || !receiver.is_none_or(|ty| self.is_whole(ty))
        {
            return None;
        }
        let code = match member.kind {
            MemberKind::Field if member.flags.contains(MemberFlags::CONST) => 131,
            MemberKind::Field
                if member.flags.contains(MemberFlags::READONLY) && member.is_static() =>
            {
                198
            }
            MemberKind::Field if member.flags.contains(MemberFlags::READONLY) => 191,
            MemberKind::Property | MemberKind::Indexer
                if m.has_known_base_classes(member.owner) =>
            {
                let mut setters =
                    m.overriding_chain(id).filter_map(|id| Some((id, m.setter(id)?))).peekable();
                let is_absent = setters.peek().is_none();
                let owner = |id| {
                    m.nesting(m.member(id).owner).nth(usize::from(m.is_in_extension_block(id)))
                };
                let may_call = |(id, access)| {
                    owner(id).is_none_or(|ty| self.names.cx.can_access(ty, access, None))
                };
                (!setters.any(may_call)).then_some(if is_absent { 200 } else { 272 })?
            }
            _ => return None,
        };
        Some(self.fault(target.span, code).of_members([id]).of_types(receiver))
    }

    fn creation(&self, node: &BoundNode, call: &Call) -> Option<Fault> {
        let (m, ty) = (self.m, call.target.container);
        // Attributes, `: base(...)` and base lists call constructors too.
        let is_new = call.at == node.span.start
            && self.site.kind != BodyKind::Header
            && self.is_written_new(call.at);
        let def = m.definition(ty).filter(|_| is_new && !node.broken)?;
        if m.type_def(def).flags.contains(TypeFlags::ABSTRACT) {
            return Some(self.fault(node.span, 144).of_types([ty]));
        }
        let initializer = node.children.get(call.arguments.len()).map(|&child| &self.body[child]);
        let assigned =
            initializer.filter(|node| matches!(node.kind, BoundKind::Syntax(Kind::Initializer)));
        let is_set = |required: MemberId| {
            let targets = assigned
                .iter()
                .flat_map(|node| &node.children)
                .filter_map(|&a| self.body[a].children.first());
            targets.into_iter().any(|&target| {
                matches!(&self.body[target].kind, BoundKind::Member { member, .. } if m.member(member.id).name == m.member(required).name)
            })
        };
        let classes =
            m.class_chain(ty).filter_map(|class| m.definition(class)).filter(|&id| m.is_source(id));
        let members = classes.flat_map(|id| m.member_table(id).all.iter().copied());
        let unset: Vec<_> = members
            .filter(|&id| m.member(id).flags.contains(MemberFlags::REQUIRED) && !is_set(id))
            .collect();
        let sets_all = || match m.member(call.target.id).origin {
            Origin::Source(place)
            | Origin::Synthesized(crate::Synthesized::PrimaryConstructor, Some(place)) => {
                has_attribute(Header::of(m.node(place)).attributes, "SetsRequiredMembers")
            }
            Origin::Synthesized(crate::Synthesized::DefaultConstructor, _) => false,
            _ => true,
        };
        (!unset.is_empty() && !sets_all())
            .then(|| self.fault(call.site, 9035).of_members(unset).of_types([ty]))
    }

    pub fn is_written_new(&self, at: u32) -> bool {
        self.text[at as usize..].starts_with("new")
    }
}

impl Model {
    /// A member, then what it overrides.
    pub(super) fn overriding_chain(&self, id: MemberId) -> impl Iterator<Item = MemberId> {
        std::iter::successors(Some(id), |&id| self.overridden(id).map(|MemberRef { id, .. }| *id))
    }

    /// The accessibility of a property's own `set` or `init`.
    pub fn setter(&self, id: MemberId) -> Option<Access> {
        let member = self.member(id);
        match &member.origin {
            Origin::Imported(info) => info.setter,
            Origin::Source(place) => {
                let is_setter = |node: &sharpsight_syntax::Node| {
                    matches!(
                        node.shape(),
                        Shape::Accessor { kind: AccessorKind::Set | AccessorKind::Init, .. }
                    )
                };
                Some(
                    Header::of(self.node(*place).children().find(is_setter)?)
                        .access()
                        .unwrap_or(member.access),
                )
            }
            _ => Some(member.access),
        }
    }
}
