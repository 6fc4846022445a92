//! Assignments to what cannot be written (the standard's "Assignment operators").

use sharpsight_syntax::Span;

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::{
    BodyKind, Bound, MemberFlags, MemberId, MemberKind, Premise, RefKind, Role, Symbol, Ty,
};

pub(super) const RULES: &[Rule] = &[Rule::Body(assigned_members)];

problems! {
    /// `Limit = 1;`, for `const int Limit`.
    ConstantAssigned { member: MemberId, receiver: Option<Ty> } => {
        code: Error(131),
        premise: Premise::Types,
        message: "{member} is a constant",
    }

    /// `count = 1;` outside a constructor, for `readonly int count`.
    ReadOnlyFieldAssigned { member: MemberId, receiver: Option<Ty> } => {
        code: Error(191),
        premise: Premise::Types,
        message: "{member} is read-only",
    }

    /// `Shared = 1;` outside a constructor, for `static readonly int Shared`.
    StaticReadOnlyFieldAssigned { member: MemberId, receiver: Option<Ty> } => {
        code: Error(198),
        premise: Premise::Types,
        message: "{member} is read-only",
    }

    /// `text.Length = 1;`
    NoSetter { member: MemberId, receiver: Option<Ty> } => {
        code: Error(200),
        premise: Premise::Types,
        message: "{member} is read-only",
    }

    /// `cart.Total = 1;`, for `int Total { get; private set; }`.
    InaccessibleSetter { member: MemberId, receiver: Option<Ty> } => {
        code: Error(272),
        premise: Premise::Types,
        message: "the setter of {member} is not accessible here",
    }
}

fn assigned_members(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    for &id in check.nodes {
        let (Bound::Assign { target, .. } | Bound::CompoundAssign { target, .. }) = body.shape(id)
        else {
            continue;
        };
        let (member, receiver) = match body.shape(target) {
            Bound::Member { member, receiver, .. } => (member.id, receiver),
            Bound::Call { call, receiver, .. } if call.role == Role::Index => {
                (call.target.id, receiver)
            }
            _ => continue,
        };
        let receiver = receiver.and_then(|receiver| body[receiver].ty);
        let returns_ref = model.signature(member).ref_kind != RefKind::None;
        if returns_ref
            || may_initialize(check, member)
            || receiver.is_some_and(|ty| !check.is_whole(ty))
        {
            continue;
        }
        let span = body[target].span;
        match model.member(member).kind {
            MemberKind::Field => assigned_field(check, span, member, receiver),
            MemberKind::Property | MemberKind::Indexer => {
                assigned_property(check, span, member, receiver);
            }
            _ => {}
        }
    }
}

/// Whether the body may be one that sets up the member's own type. Constructors, initializers and
/// `init` accessors may write what other code may not.
fn may_initialize(check: &BodyCheck<'_>, member: MemberId) -> bool {
    let model = check.model;
    let Some(Symbol::Member(writer)) = check.site.owner else { return false };
    if model.member(writer).owner != model.member(member).owner {
        return false;
    }
    match check.site.kind {
        BodyKind::Code { accessor: Some(_) } | BodyKind::Initializer => true,
        _ => model.member(writer).kind == MemberKind::Constructor,
    }
}

fn assigned_field(check: &mut BodyCheck<'_>, span: Span, member: MemberId, receiver: Option<Ty>) {
    let field = check.model.member(member);
    let is_read_only = field.flags.contains(MemberFlags::READONLY);
    if field.flags.contains(MemberFlags::CONST) {
        check.report(span, ConstantAssigned { member, receiver });
    } else if is_read_only && field.is_static() {
        check.report(span, StaticReadOnlyFieldAssigned { member, receiver });
    } else if is_read_only {
        check.report(span, ReadOnlyFieldAssigned { member, receiver });
    }
}

fn assigned_property(
    check: &mut BodyCheck<'_>,
    span: Span,
    member: MemberId,
    receiver: Option<Ty>,
) {
    let model = check.model;
    if !model.has_known_base_classes(model.member(member).owner) {
        return;
    }
    // An override may leave out the setter, and still inherits it.
    let mut has_setter = false;
    for property in model.overriding_chain(member) {
        let Some(access) = model.setter(property) else { continue };
        has_setter = true;
        // The members of an extension block belong to the class around it.
        let depth = usize::from(model.is_in_extension_block(property));
        let owner = model.nesting(model.member(property).owner).nth(depth);
        if owner.is_none_or(|owner| check.names.cx.can_access(owner, access, None)) {
            return;
        }
    }
    if has_setter {
        check.report(span, InaccessibleSetter { member, receiver });
    } else {
        check.report(span, NoSetter { member, receiver });
    }
}
