//! Operations on pointers, the `fixed` statement and fixed-size buffers (the standard's "Unsafe
//! code").

use sharpsight_syntax::{BinaryOp, Modifiers, UnaryOp};

use super::Rule;
use super::assignments::is_step;
use super::declared::{Variables, primary_owner};
use super::writability::{Need, Writability};
use crate::bind::{Mistake, ValueMistake};
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::Header;
use crate::{
    BodyKind, Bound, BoundId, Known, MemberId, MemberKind, Premise, RefKind, Symbol, Ty, TyKind,
    TypeKind,
};

pub(super) const RULES: &[Rule] =
    &[Rule::Failure(not_pointer), Rule::Body(pointer_operations), Rule::Member(fixed_buffer)];

problems! {
    /// `*count`
    NotPointer { ty: Ty } => {
        code: Error(193),
        premise: Premise::Types,
        message: "`*` and `->` need a pointer, and {ty} is none",
    }

    /// `address[1, 2]`
    SeveralIndices {} => {
        code: Error(196),
        premise: Premise::Types,
        message: "a pointer takes one index",
    }

    /// `stackalloc string[1]`
    ManagedStackAlloc { ty: Ty } => {
        code: Error(208),
        premise: Premise::Types,
        message: "`stackalloc` cannot hold {ty}, which is or has a reference",
    }

    /// `fixed (int first = counts) { }`
    FixedNonPointer { ty: Ty } => {
        code: Error(209),
        premise: Premise::Types,
        message: "`fixed` declares a pointer, and {ty} is none",
    }

    /// `fixed (int* first) { }`
    FixedWithoutValue {} => {
        code: Error(210),
        premise: Premise::Types,
        message: "`fixed` needs something to pin",
    }

    /// `&1`
    AddressOfValue {} => {
        code: Error(211),
        premise: Premise::Types,
        message: "only a variable has an address",
    }

    /// `&counts[0]`
    AddressOfMoveable {} => {
        code: Error(212),
        premise: Premise::Types,
        message: "the variable may move; take its address in a `fixed` statement",
    }

    /// `fixed (int* address = &count) { }`, for a local.
    AlreadyFixed {} => {
        code: Error(213),
        premise: Premise::Types,
        message: "the variable cannot move, and needs no `fixed`",
    }

    /// `*address`, for `void* address`.
    VoidPointerOperation {} => {
        code: Error(242),
        premise: Premise::Types,
        message: "a void* points to nothing with a size; cast it",
    }

    /// `item as int*`
    PointerTypeTest {} => {
        code: Error(244),
        premise: Premise::Types,
        message: "`is` and `as` do not apply to pointers",
    }

    /// `class Packet { fixed byte body[8]; }`
    BufferOutsideStruct {} => {
        code: Error(1642),
        premise: Premise::Types,
        message: "only a struct can have a fixed-size buffer",
    }

    /// `fixed string names[2];`
    BufferElement { ty: Ty } => {
        code: Error(1663),
        premise: Premise::Types,
        message: "a fixed-size buffer holds only numbers, `char` or `bool`, and not {ty}",
    }

    /// `fixed byte body[0];`
    EmptyBuffer {} => {
        code: Error(1665),
        premise: Premise::Types,
        message: "a fixed-size buffer needs a length above zero",
    }

    /// `fixed (int* address = other) { }`, for `int* other`.
    Unpinnable { ty: Ty } => {
        code: Error(8385),
        premise: Premise::Types,
        message: "`fixed` cannot pin {ty}",
    }

    /// `string* name;`
    ManagedPointer { ty: Ty } => {
        code: Warning(8500),
        premise: Premise::Types,
        message: "{ty} is or has a reference, which a pointer does not keep alive",
    }
}

fn not_pointer(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    if let Mistake::Value(mistake) = failure.mistake
        && let ValueMistake::NotPointer { ty } = **mistake
    {
        check.report(check.body[failure.node].span, NotPointer { ty });
    }
}

fn pointer_operations(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    let pointee = |id: BoundId| match *model.kind(body[id].ty?) {
        TyKind::Pointer(element) => Some(element),
        _ => None,
    };
    let is_void = |id| pointee(id).is_some_and(|ty| model.is(ty, Known::Void));
    let is_managed = |&ty: &Ty| !model.is_unmanaged(ty) && model.unknown_within(ty).is_none();
    for &id in check.nodes {
        let span = body[id].span;
        match body.shape(id) {
            Bound::Unary { op: UnaryOp::AddressOf, operand } if pointee(id).is_some() => {
                address(check, id, operand);
                if let Some(ty) = pointee(id).filter(is_managed) {
                    check.report(span, ManagedPointer { ty });
                }
            }
            Bound::Unary { op, operand }
                if (op == UnaryOp::Dereference || is_step(op)) && is_void(operand) =>
            {
                check.report(span, VoidPointerOperation {});
            }
            Bound::Binary { op: BinaryOp::Add | BinaryOp::Subtract, .. } if is_void(id) => {
                check.report(span, VoidPointerOperation {});
            }
            Bound::ArrayAccess { receiver, .. } if is_void(receiver) => {
                check.report(span, VoidPointerOperation {});
            }
            Bound::ArrayAccess { receiver, indices: [_, _, ..] } if pointee(receiver).is_some() => {
                check.report(span, SeveralIndices {});
            }
            Bound::As { value, ty } if pointee(value).or(pointee(ty)).is_some() => {
                check.report(span, PointerTypeTest {});
            }
            Bound::Is { value, pattern }
                if pointee(value).is_some()
                    && matches!(body.shape(pattern), Bound::TypePattern { .. }) =>
            {
                check.report(span, PointerTypeTest {});
            }
            Bound::StackAlloc { .. } => {
                if let Some(ty) =
                    body[id].ty.and_then(|ty| model.span_element(ty)).filter(is_managed)
                {
                    let written = body[id].mentions.first().map_or(span, |mention| mention.site);
                    check.report(written, ManagedStackAlloc { ty });
                }
            }
            Bound::SizeOf { ty } => {
                if let Some(ty) = body[ty].ty.filter(is_managed) {
                    check.report(span, ManagedPointer { ty });
                }
            }
            Bound::Type | Bound::LocalDeclaration { .. } => {
                let typed =
                    body.children(id).next().filter(|_| body[id].ty.is_none()).unwrap_or(id);
                if let Some(ty) = pointee(typed).filter(is_managed)
                    && !check.text[span.range()].starts_with("var ")
                {
                    check.report(span, ManagedPointer { ty });
                }
            }
            Bound::Fixed { declaration, .. } => {
                body.children(declaration).for_each(|declarator| pinned(check, declarator));
            }
            Bound::Root { parts: &[length] } if check.site.kind == BodyKind::Initializer => {
                let is_empty = body[length]
                    .constant
                    .as_ref()
                    .and_then(|it| it.integer())
                    .is_some_and(|it| it <= 0);
                if let Some(Symbol::Member(field)) = check.site.owner
                    && is_empty
                    && model.is_fixed_buffer(field)
                {
                    check.report(body[length].span, EmptyBuffer {});
                }
            }
            _ => {}
        }
    }
}

fn address(check: &mut BodyCheck<'_>, id: BoundId, operand: BoundId) {
    let (body, variables) = (check.body, &Variables::default());
    if (Writability { check, variables, need: Need::ReadOnlyRef }).refusal(operand).is_some() {
        return check.report(body[operand].span, AddressOfValue {});
    }
    let is_pinned = {
        let mut around = check.ancestors(id).map(|outer| body.shape(outer));
        let owner = around.find(|it| {
            !matches!(
                it,
                Bound::Convert { .. } | Bound::Declare { .. } | Bound::LocalDeclaration { .. }
            )
        });
        matches!(owner, Some(Bound::Fixed { declaration, .. }) if body[declaration].span.covers(body[id].span))
    };
    match (may_move(check, variables, operand), is_pinned) {
        (Some(true), false) => check.report(body[id].span, AddressOfMoveable {}),
        (Some(false), true) => check.report(body[id].span, AlreadyFixed {}),
        _ => {}
    }
}

/// Whether the garbage collector may move a variable (the standard's "Fixed and moveable
/// variables"), if that is known.
fn may_move(check: &BodyCheck<'_>, variables: &Variables, mut id: BoundId) -> Option<bool> {
    let (model, body) = (check.model, check.body);
    loop {
        id = match body.shape(id) {
            Bound::Variable { symbol, .. } if primary_owner(check, symbol).is_none() => {
                return Some(variables.get(check, symbol).ref_kind != RefKind::None);
            }
            Bound::This => return Some(true),
            Bound::Unary { op: UnaryOp::Dereference, .. } => return Some(false),
            Bound::ArrayAccess { receiver, .. } => {
                return model.is_reference_type(body[receiver].ty?).then_some(true);
            }
            Bound::Member { member, receiver, .. }
                if model.member(member.id).kind == MemberKind::Field
                    && model.signature(member.id).ref_kind == RefKind::None =>
            {
                if model.member(member.id).is_static() || !model.is_value_type(body[receiver?].ty?)
                {
                    return Some(true);
                }
                receiver?
            }
            Bound::Call { .. } => return Some(true),
            _ => return None,
        };
    }
}

/// Checks one declarator of a `fixed` statement.
fn pinned(check: &mut BodyCheck<'_>, declarator: BoundId) {
    let (model, body) = (check.model, check.body);
    let (Bound::Declare { value, .. }, Some(ty)) = (body.shape(declarator), body[declarator].ty)
    else {
        return;
    };
    let span = body[declarator].span;
    if !model.is_pointer(ty) && !model.is_unknown(ty) {
        return check.report(span, FixedNonPointer { ty });
    }
    let Some(value) = value else { return check.report(span, FixedWithoutValue {}) };
    let Bound::Convert { operand, .. } = body.shape(value) else { return };
    let Some(ty) = body[operand].ty.filter(|&ty| check.is_whole(ty)) else { return };
    let is_unpinnable = match body.shape(operand) {
        Bound::Variable { .. } | Bound::Convert { .. } => {
            model.is_pointer(ty) || model.is(ty, Known::Object)
        }
        _ => false,
    };
    if is_unpinnable {
        check.report(body[operand].span, Unpinnable { ty });
    }
}

fn fixed_buffer(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let (model, header) = (check.model, Header::of(check.syntax));
    let Some(written) = header.ty.filter(|_| header.modifiers.contains(Modifiers::FIXED)) else {
        return;
    };
    if model.type_def(model.member(id).owner).kind != TypeKind::Struct {
        check.report(check.name_span, BufferOutsideStruct {});
    }
    let TyKind::Pointer(ty) = *model.kind(model.signature(id).ty) else { return };
    let is_allowed = model.known(ty).is_some_and(|known| {
        known == Known::Bool
            || (known.is_numeric() && !matches!(known, Known::Decimal | Known::NInt | Known::NUInt))
    });
    if !is_allowed && !model.is_unknown(ty) {
        check.report(written.span(), BufferElement { ty });
    }
}
