//! User-defined operators (the standard's "Operators" among the members of a class).

use sharpsight_syntax::{Modifiers as M, OverloadedOp as Op, Shape, Span};

use super::Rule;
use super::written::{WrittenMember, token_at};
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::modifiers::is_assigning_operator;
use crate::{Access, Known, MemberId, MemberKind, Model, Name, Premise, Ty, TypeFlags, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Member(of_operator)];

problems! {
    /// `static class Prices { public static int operator +(...) }`
    OperatorInStatic { name: Name } => {
        code: Error(715),
        premise: Premise::Types,
        message: "{name} is static, so it cannot have operators",
    }

    /// `static Price operator +(Price a, Price b)`
    NotPublicAndStatic { member: MemberId } => {
        code: Error(558),
        premise: Premise::Types,
        message: "{member} must be public and static",
    }

    /// `void operator +=(int count) { }`
    AssignmentNotPublic { member: MemberId } => {
        code: Error(9308),
        premise: Premise::Types,
        message: "{member} must be public",
    }

    /// `Price IAdds.operator +(Price a, Price b)`
    ExplicitNotStatic { member: MemberId } => {
        code: Error(8930),
        premise: Premise::Types,
        message: "{member} implements an interface's operator, so it must be static",
    }

    /// `interface IPriced { static bool operator ==(IPriced a, IPriced b) => true; }`
    EqualityInInterface { member: MemberId } => {
        code: Error(567),
        premise: Premise::Types,
        message: "{member} is in an interface, so it must be abstract or virtual",
    }

    /// `public static void operator +(Price a, Price b)`
    VoidOperator { member: MemberId } => {
        code: Error(590),
        premise: Premise::Types,
        message: "{member} must return a value",
    }

    /// `public Price operator +=(int cents)`
    AssignmentWithResult { member: MemberId } => {
        code: Error(9310),
        premise: Premise::Types,
        message: "{member} changes its receiver, so it must return void",
    }

    /// `public static int operator true(Price price)`
    TruthNotBool { member: MemberId } => {
        code: Error(215),
        premise: Premise::Types,
        message: "{member} must return bool",
    }

    /// `public static int operator ++(Price price)`
    IncrementResult { member: MemberId, ty: Ty } => {
        code: Error(448),
        premise: Premise::Types,
        message: "{member} must return {ty} or a type that derives from it",
    }

    /// The same for an abstract operator.
    AbstractIncrementResult { member: MemberId, ty: Ty } => {
        code: Error(8923),
        premise: Premise::Types,
        message: "{member} must return {ty} or a type that derives from it",
    }

    /// `public static Price operator ++(int cents)`
    ForeignIncrement { member: MemberId, owner: Ty } => {
        code: Error(559),
        premise: Premise::Types,
        message: "the operand of {member} must be {owner}",
    }

    /// `public static Price operator -(int cents)`
    ForeignUnary { member: MemberId, owner: Ty } => {
        code: Error(562),
        premise: Premise::Types,
        message: "the operand of {member} must be {owner}",
    }

    /// `public static Price operator +(int a, int b)`
    ForeignBinary { member: MemberId, owner: Ty } => {
        code: Error(563),
        premise: Premise::Types,
        message: "an operand of {member} must be {owner}",
    }

    /// `public static Price operator <<(int a, Price b)`
    ForeignShift { member: MemberId, owner: Ty } => {
        code: Error(564),
        premise: Premise::Types,
        message: "the first operand of {member} must be {owner}",
    }

    /// `static abstract int operator -(int cents);`
    ForeignAbstractUnary { member: MemberId, owner: Ty } => {
        code: Error(8921),
        premise: Premise::Types,
        message: "the operand of {member} must be {owner} or a type parameter constrained to it",
    }

    /// `static abstract int operator ++(int cents);`
    ForeignAbstractIncrement { member: MemberId, owner: Ty } => {
        code: Error(8922),
        premise: Premise::Types,
        message: "the operand of {member} must be {owner} or a type parameter constrained to it",
    }

    /// `static abstract int operator +(int a, int b);`
    ForeignAbstractBinary { member: MemberId, owner: Ty } => {
        code: Error(8924),
        premise: Premise::Types,
        message: "an operand of {member} must be {owner} or a type parameter constrained to it",
    }

    /// `static abstract T operator <<(int a, T b);`
    ForeignAbstractShift { member: MemberId, owner: Ty } => {
        code: Error(8925),
        premise: Premise::Types,
        message: "the first operand of {member} must be {owner} or a type parameter constrained \
                  to it",
    }

    /// `static abstract bool operator ==(IPriced a, IPriced b);`
    ForeignAbstractEquality { member: MemberId, owner: Ty } => {
        code: Error(9046),
        premise: Premise::Types,
        message: "an operand of {member} must be a type parameter constrained to {owner}",
    }

    /// `extension(Price) { public static int operator -(int cents) => 0; }`
    ForeignExtensionUnary { member: MemberId, owner: Ty } => {
        code: Error(9317),
        premise: Premise::Types,
        message: "the operand of {member} must be {owner}",
    }

    /// The same for `++` and `--`.
    ForeignExtensionIncrement { member: MemberId, owner: Ty } => {
        code: Error(9318),
        premise: Premise::Types,
        message: "the operand of {member} must be {owner}",
    }

    /// The same for a binary operator.
    ForeignExtensionBinary { member: MemberId, owner: Ty } => {
        code: Error(9319),
        premise: Premise::Types,
        message: "an operand of {member} must be {owner}",
    }

    /// The same for a shift.
    ForeignExtensionShift { member: MemberId, owner: Ty } => {
        code: Error(9320),
        premise: Premise::Types,
        message: "the first operand of {member} must be {owner}",
    }

    /// `public static Price operator checked %(Price a, Price b)`
    NoCheckedForm { member: MemberId } => {
        code: Error(9023),
        premise: Premise::Types,
        message: "{member} cannot overflow, so it has no `checked` form",
    }

    /// `public static implicit operator checked int(Price price)`
    CheckedImplicit { member: MemberId } => {
        code: Error(9024),
        premise: Premise::Types,
        message: "{member} is implicit, so it has no `checked` form",
    }
}

fn of_operator(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let (model, span) = (check.model, check.name_span);
    if !matches!(model.member(member).kind, MemberKind::Operator | MemberKind::Conversion) {
        return;
    }
    let written = WrittenMember::of(check, member);
    if written.owner_is(TypeFlags::STATIC) {
        return check.report(span, OperatorInStatic { name: written.owner.name });
    }
    let assigns = is_assigning_operator(written.node);
    let is_public = written.member.access == Access::Public;
    match (written.member.is_explicit_implementation, assigns) {
        (true, false) if !written.is_static() => check.report(span, ExplicitNotStatic { member }),
        (false, true) if !is_public => check.report(span, AssignmentNotPublic { member }),
        (false, false) if !is_public || !written.is_static() => {
            check.report(span, NotPublicAndStatic { member });
        }
        _ => {}
    }
    let returns_void = model.is(model.signature(member).ty, Known::Void);
    if assigns && !returns_void {
        check.report(span, AssignmentWithResult { member });
    } else if !assigns && returns_void {
        check.report(span, VoidOperator { member });
    }
    let is_plain_in_interface = written.is_in(TypeKind::Interface)
        && !written.has(M::ABSTRACT | M::VIRTUAL)
        && !written.member.is_explicit_implementation;
    match written.node.shape() {
        Shape::Operator { op: Op::Equal | Op::NotEqual, .. } | Shape::Conversion { .. }
            if is_plain_in_interface =>
        {
            check.report(span, EqualityInInterface { member });
        }
        Shape::Conversion { is_implicit: true, is_checked: true, .. } => {
            check.report(checked_keyword(&written, span), CheckedImplicit { member });
        }
        Shape::Operator { op, is_checked, params, .. } => {
            if is_checked && !may_overflow(op, params.len()) {
                check.report(checked_keyword(&written, span), NoCheckedForm { member });
            }
            let is_explicit = written.member.is_explicit_implementation;
            if !assigns && !is_explicit && !model.has_unknown_signature(member) {
                check_operands(check, &written, op);
            }
        }
        _ => {}
    }
}

fn checked_keyword(written: &WrittenMember<'_>, name: Span) -> Span {
    let (tree, start) = (written.node.tree(), written.node.span().start);
    let before = &tree.text()[Span::new(start, name.start).range()];
    before.rfind("checked").map_or(name, |offset| token_at(tree, start + offset as u32).1)
}

pub(super) fn may_overflow(op: Op, operand_count: usize) -> bool {
    match op {
        Op::Plus => operand_count == 2,
        Op::Minus | Op::Multiply | Op::Divide | Op::Increment | Op::Decrement => true,
        Op::AddAssign | Op::SubtractAssign | Op::MultiplyAssign | Op::DivideAssign => true,
        _ => false,
    }
}

/// Whether `ty` is a type parameter that stands for the interface's implementer, as the `T` of
/// `interface IAdds<T> where T : IAdds<T>` does.
pub(super) fn is_self_type(model: &Model, written: &WrittenMember<'_>, ty: Ty) -> bool {
    written.has(M::ABSTRACT | M::VIRTUAL)
        && model.is_type_parameter(ty)
        && (model.derives_from(ty, written.owner_type) || model.unknown_around(ty).is_some())
}

fn check_operands(check: &mut DeclarationCheck<'_>, written: &WrittenMember<'_>, op: Op) {
    let (model, span, member) = (check.model, check.name_span, written.id);
    let signature = model.signature(member);
    let in_block = written.is_in(TypeKind::Extension);
    let owner = if in_block { model.receiver(written.member.owner).ty } else { written.owner_type };
    if model.unknown_within(owner).is_some() || model.is_static_class(owner) {
        return;
    }
    let is_abstract = written.has(M::ABSTRACT | M::VIRTUAL);
    let is_self = |ty| is_self_type(model, written, model.strip_nullable(ty));
    let is_own = |ty| {
        model.same_type(ty, owner)
            || !in_block && model.same_type(model.strip_nullable(ty), owner)
            || is_self(ty)
    };
    let is_increment = matches!(op, Op::Increment | Op::Decrement);
    let is_shift = matches!(op, Op::ShiftLeft | Op::ShiftRight | Op::UnsignedShiftRight);
    match signature.parameters[..] {
        [operand] if !is_own(operand.ty) => match (is_increment, is_abstract, in_block) {
            (true, true, _) => check.report(span, ForeignAbstractIncrement { member, owner }),
            (true, _, true) => check.report(span, ForeignExtensionIncrement { member, owner }),
            (true, ..) => check.report(span, ForeignIncrement { member, owner }),
            (_, true, _) => check.report(span, ForeignAbstractUnary { member, owner }),
            (_, _, true) => check.report(span, ForeignExtensionUnary { member, owner }),
            _ => check.report(span, ForeignUnary { member, owner }),
        },
        [operand] if is_increment => {
            let (result, ty) = (signature.ty, operand.ty);
            let fits = model.same_type(result, ty)
                || model.derives_from(result, ty)
                || model.unknown_around(result).is_some()
                || model.is(result, Known::Void);
            match (fits, is_abstract) {
                (true, _) => {}
                (_, true) => check.report(span, AbstractIncrementResult { member, ty }),
                _ => check.report(span, IncrementResult { member, ty }),
            }
        }
        [first, _] if is_shift && !is_own(first.ty) => match (is_abstract, in_block) {
            (true, _) => check.report(span, ForeignAbstractShift { member, owner }),
            (_, true) => check.report(span, ForeignExtensionShift { member, owner }),
            _ => check.report(span, ForeignShift { member, owner }),
        },
        [first, second] if is_abstract && matches!(op, Op::Equal | Op::NotEqual) => {
            let takes_self = is_self(first.ty) || is_self(second.ty);
            if !takes_self {
                check.report(span, ForeignAbstractEquality { member, owner });
            }
        }
        [first, second] if !is_own(first.ty) && !is_own(second.ty) => match (is_abstract, in_block)
        {
            (true, _) => check.report(span, ForeignAbstractBinary { member, owner }),
            (_, true) => check.report(span, ForeignExtensionBinary { member, owner }),
            _ => check.report(span, ForeignBinary { member, owner }),
        },
        _ => {}
    }
    if matches!(op, Op::True | Op::False) && !model.is(signature.ty, Known::Bool) {
        check.report(span, TruthNotBool { member });
    }
}
