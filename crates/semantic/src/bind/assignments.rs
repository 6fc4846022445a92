//! Assignment: simple, compound, `++` and `--`.

use sharpsight_syntax::{BinaryOp, Kind, LanguageVersion, Node, OverloadedOp, Span, UnaryOp};

use super::calls::CallSite;
use super::operators::operator_name;
use super::overloads::Argument;
use super::{Binder, Mistake, Objection, nameless};
use crate::conversions::Source;
use crate::{BoundId, BoundKind, Cause, Known, MemberKind, Ty};

impl<'t> Binder<'_, 't> {
    /// Binds `left = right`, or `left op= right`. `op_at` is the offset of the operator.
    pub(super) fn assignment(
        &mut self,
        left: Node<'t>,
        op: Option<BinaryOp>,
        op_at: u32,
        right: Node<'t>,
        span: Span,
    ) -> BoundId {
        if matches!(left.kind(), Kind::Tuple | Kind::Declaration) {
            return self.deconstruction(left, right, op_at, span);
        }
        let target = self.settled(left);
        let value = self.value(right);
        let kind = if op.is_some() { BoundKind::CompoundAssign } else { BoundKind::Assign };
        let Some(target_type) = self.node(target).ty else {
            // The discard of `_ = value` takes the type of the value.
            let value = self.settle(value);
            self.fresh(target).ty = self.node(value).ty;
            return self.add(kind, span, Some(self.type_of(value)), [target, value]);
        };
        let ty = match op {
            Some(BinaryOp::Coalesce) => {
                let ty = self.coalescing_assignment_type(target, value);
                if !self.may_coalesce(target, value, ty) {
                    let (site, operands) =
                        (Self::operator_site(left, op_at, span), [target, value]);
                    return self.no_operator(
                        "??=".into(),
                        &operands,
                        site,
                        Objection::Inapplicable,
                    );
                }
                ty
            }
            Some(op) if !self.is_event(target) => {
                let site = Self::operator_site(left, op_at, span);
                return self.compound_assignment(target, op, value, site);
            }
            // The `+=` of an event calls no operator. It hands the value to an accessor.
            Some(_) | None => target_type,
        };
        let value = self.convert(value, ty);
        self.add(kind, span, Some(ty), [target, value])
    }

    /// `count ??= 0` is an `int` though `count` is an `int?`. Otherwise it has the target's type.
    fn coalescing_assignment_type(&mut self, target: BoundId, value: BoundId) -> Ty {
        let own = self.type_of(target);
        let coalesced = self.coalesced_type(target, value);
        if self.m.same_type(coalesced, self.m.strip_nullable(own)) { coalesced } else { own }
    }

    fn compound_assignment(
        &mut self,
        target: BoundId,
        op: BinaryOp,
        value: BoundId,
        site: CallSite,
    ) -> BoundId {
        if let Some(declared) = op.overloaded_assignment()
            && let Some(call) = self.in_place(target, declared, &[Argument::of(value)], site)
        {
            return call;
        }
        let ty = self.type_of(target);
        let current = self.placeholder(self.span(target), ty);
        // The compiler blames a value that does not become a delegate, and not the operator.
        let is_combined = matches!(op, BinaryOp::Add | BinaryOp::Subtract)
            && self.m.is_delegate(ty)
            && self.node(value).ty.is_none_or(|own| {
                self.m.is_delegate(own)
                    || self.cx.numeric(own).is_some()
                    || self.m.is(own, Known::Void)
            });
        let value = if is_combined { self.convert(value, ty) } else { value };
        let result = self.binary_operation(op, [current, value], site);
        let is_shift =
            matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::UnsignedShiftRight);
        let value = self.assigned_back(result, target, (!is_shift).then_some(value));
        self.add(BoundKind::CompoundAssign, site.span, Some(ty), [target, value])
    }

    fn is_event(&self, target: BoundId) -> bool {
        match &self.node(target).kind {
            BoundKind::Member { member, .. } => self.m.member(member.id).kind == MemberKind::Event,
            _ => false,
        }
    }

    /// Converts the result of an operator to the variable's type. That of a built-in operator is
    /// narrowed, as in `someByte += 1`, if the `operand` on the right would fit the variable.
    fn assigned_back(
        &mut self,
        result: BoundId,
        target: BoundId,
        operand: Option<BoundId>,
    ) -> BoundId {
        let (own, ty, span) = (self.type_of(result), self.type_of(target), self.span(result));
        if self.m.same_type(own, ty) || self.cause_in(&[result]).is_some() {
            return result;
        }
        let stand_in = self.placeholder(span, own);
        let is_narrowed = !matches!(self.node(result).kind, BoundKind::Call(_))
            && self.conversion(stand_in, ty).is_none()
            && self.cx.explicit(Source::Type(own), ty).is_some();
        let converted = match operand {
            _ if self.node(result).broken => self.cast(stand_in, ty, span),
            _ if !is_narrowed && self.conversion(stand_in, ty).is_none() => {
                self.convert(stand_in, ty)
            }
            Some(value) if is_narrowed && self.conversion(value, ty).is_none() => {
                let mistake = Mistake::NoImplicitConversion { value, to: ty };
                let failure = nameless(span, Cause::NoMatchingOverload).because(mistake);
                self.fail(failure, span, [stand_in])
            }
            _ => self.cast(stand_in, ty, span),
        };
        self.add(BoundKind::CastBack, span, Some(ty), [result, converted])
    }

    /// Calls an instance operator of C# 14, such as `public void operator +=(int amount)`, if one
    /// applies. It changes a variable without replacing it.
    fn in_place(
        &mut self,
        target: BoundId,
        op: OverloadedOp,
        arguments: &[Argument],
        site: CallSite,
    ) -> Option<BoundId> {
        let ty = self.type_of(target);
        let is_variable = match &self.node(target).kind {
            BoundKind::Member { member, .. } => self.m.member(member.id).kind == MemberKind::Field,
            BoundKind::Call(call) => {
                self.m.signature(call.target.id).ref_kind == crate::RefKind::Ref
            }
            _ => true,
        };
        if !is_variable
            || !self.cx.at_least(LanguageVersion::CSharp14)
            || self.cx.numeric(ty).is_some()
            || self.cause_in(&[target]).is_some()
        {
            return None;
        }
        let name = operator_name(op, arguments.len());
        let call = self.try_call(target, &name, arguments, site)?;
        if self.is_checked
            && let BoundKind::Call(mut bound) = self.node(call).kind.clone()
        {
            bound.target = self.checked_form(bound.target);
            self.fresh(call).kind = BoundKind::Call(bound);
        }
        Some(self.add(BoundKind::InPlaceAssign, site.span, Some(ty), [call]))
    }

    /// Binds `++` or `--`. `declared` is the operator that a type would declare for it.
    pub(super) fn step(
        &mut self,
        op: UnaryOp,
        declared: OverloadedOp,
        operand: BoundId,
        site: CallSite,
    ) -> BoundId {
        let target = self.settle(operand);
        let ty = self.type_of(target);
        if self.cx.numeric(self.m.strip_nullable(ty)).is_some()
            || self.m.is_enum(ty)
            || self.m.is_pointer(ty)
        {
            return self.add(BoundKind::Unary(op), site.span, Some(ty), [target]);
        }
        self.in_place(target, declared, &[], site).unwrap_or_else(|| {
            let current = self.placeholder(self.span(target), ty);
            let result = self.unary_operation(op, declared, current, site);
            let value = self.assigned_back(result, target, None);
            self.add(BoundKind::CompoundAssign, site.span, Some(ty), [target, value])
        })
    }
}
