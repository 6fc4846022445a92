//! What is kept of a bound body once its tree is dropped.

use sharpsight_semantic::{
    Body, Bound, BoundId, MemberFlags, MemberRef, Model, Name, Role, Ty, Use,
};
use sharpsight_syntax::Span;

pub struct BodyFacts {
    /// What the body refers to, in order of position.
    pub uses: Vec<Use>,
    /// One for each use of a virtual member and each failed call, in order of position.
    accesses: Vec<Access>,
    pub syntax_errors: Vec<Span>,
}

/// What a member is used on: `shape` in `shape.Draw()`. It tells which overrides the use can reach.
#[derive(Clone, Copy)]
pub enum Receiver {
    /// `base`, which dispatches to no override.
    Base,
    /// A named type whose supertypes are all known.
    Typed { ty: Ty, has_known_arguments: bool },
}

/// The use of a member on a receiver.
struct Access {
    /// The start of the use's site.
    at: u32,
    /// Several members can be used at one site, as `GetEnumerator` and `MoveNext` are by `foreach`.
    name: Name,
    receiver: Receiver,
}

impl BodyFacts {
    pub(crate) fn of(model: &Model, body: Body) -> Self {
        let mut uses = body.uses(model);
        uses.shrink_to_fit();
        let mut accesses: Vec<_> =
            body.descendants().filter_map(|id| access(model, &body, id)).collect();
        accesses.sort_by_key(|access| access.at);
        accesses.shrink_to_fit();
        Self { uses, accesses, syntax_errors: body.syntax_errors }
    }

    /// What the member of a name is used on at a site. This is kept only if the member is virtual
    /// or the call failed, and only if the receiver's type is known.
    pub fn receiver(&self, site: Span, name: Name) -> Option<Receiver> {
        let first = self.accesses.partition_point(|access| access.at < site.start);
        let mut here = self.accesses[first..].iter().take_while(|access| access.at == site.start);
        Some(here.find(|access| access.name == name)?.receiver)
    }
}

fn access(model: &Model, body: &Body, id: BoundId) -> Option<Access> {
    let (site, name, receiver, arguments) = match body.shape(id) {
        Bound::Member { member, site, receiver, .. }
        | Bound::MethodReference { method: member, site, receiver } => {
            (site, name_if_virtual(model, member)?, receiver?, &[][..])
        }
        Bound::Call { call, receiver, arguments, .. } => {
            (call.site, name_if_virtual(model, &call.target)?, receiver?, arguments)
        }
        // The first operand of a failed call is a receiver if it stands before the name: `shape` in
        // `shape.Draw(pen)`, but not `pen` in `Draw(pen)`.
        Bound::Unresolved { failure, operands: &[first, ref arguments @ ..] }
            if failure.role == Role::Name && body[first].span.end <= failure.site.start =>
        {
            (failure.site, failure.name, first, arguments)
        }
        _ => return None,
    };
    Some(Access { at: site.start, name, receiver: describe(model, body, receiver, arguments)? })
}

fn name_if_virtual(model: &Model, member: &MemberRef) -> Option<Name> {
    let member = model.member(member.id);
    let dispatching = MemberFlags::VIRTUAL | MemberFlags::ABSTRACT | MemberFlags::OVERRIDE;
    member.flags.intersects(dispatching).then_some(member.name)
}

fn describe(
    model: &Model,
    body: &Body,
    receiver: BoundId,
    arguments: &[BoundId],
) -> Option<Receiver> {
    if matches!(body.shape(receiver), Bound::Base) {
        return Some(Receiver::Base);
    }
    let ty = body[receiver].ty?;
    if model.definition(ty).is_none() || model.supertypes(ty).unknown.is_some() {
        return None;
    }
    let is_known =
        |ty: Ty| model.unknown_within(ty).is_none() && model.supertypes(ty).unknown.is_none();
    let has_known_arguments = arguments
        .iter()
        .all(|&argument| !body[argument].broken && body[argument].ty.is_none_or(is_known));
    Some(Receiver::Typed { ty, has_known_arguments })
}
