//! Assignment: simple, compound, `++` and `--`.

use sharpsight_syntax::{BinaryOp, Kind, LanguageVersion, Node, OverloadedOp, Span, UnaryOp};

use super::Binder;
use super::calls::CallSite;
use super::operators::operator_name;
use super::overloads::Argument;
use crate::{BoundId, BoundKind, MemberKind};

impl<'t> Binder<'_, 't> {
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
        let (ty, value) = match (self.node(target).ty, op) {
            (None, _) => {
                let value = self.settle(value);
                self.fresh(target).ty = self.node(value).ty;
                (self.type_of(value), value)
            }
            (Some(_), Some(BinaryOp::Coalesce)) => {
                let ty = self.coalesced_type(target, value);
                let ty = if self.m.same_type(ty, self.m.strip_nullable(self.type_of(target))) {
                    ty
                } else {
                    self.type_of(target)
                };
                (ty, self.convert(value, ty))
            }
            (Some(ty), Some(op)) if !self.is_event(target) => {
                let site = Self::operator_site(left, op_at, span);
                if let Some(call) = op.overloaded_assignment().and_then(|declared| {
                    self.in_place(target, declared, &[Argument::of(value)], site)
                }) {
                    return call;
                }
                let current = self.placeholder(self.span(target), ty);
                let result = self.binary_operation(op, [current, value], site);
                (ty, self.assigned_back(result, target))
            }
            (Some(ty), _) => (ty, self.convert(value, ty)),
        };
        self.add(BoundKind::Assign { compound: op.is_some() }, span, Some(ty), [target, value])
    }

    fn is_event(&self, target: BoundId) -> bool {
        matches!(&self.node(target).kind, BoundKind::Member { member, .. } if self.m.member(member.id).kind == MemberKind::Event)
    }

    /// The result of an operator is narrowed to the variable's type, as in `someByte += 1`.
    fn assigned_back(&mut self, result: BoundId, target: BoundId) -> BoundId {
        let (own, ty) = (self.type_of(result), self.type_of(target));
        if self.m.same_type(own, ty) || self.cause_in(&[result]).is_some() {
            return result;
        }
        let stand_in = self.placeholder(self.span(result), own);
        let converted = self.cast(stand_in, ty, self.span(result));
        self.add(BoundKind::Syntax(Kind::Cast), self.span(result), Some(ty), [result, converted])
    }

    /// C# 14's instance operators, which change a variable without replacing it.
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
        if let (BoundKind::Call(bound), true) = (self.node(call).kind.clone(), self.is_checked) {
            self.fresh(call).kind = BoundKind::Call(Box::new(crate::Call {
                target: self.checked_form(bound.target.clone()),
                ..*bound
            }));
        }
        Some(self.add(BoundKind::Syntax(Kind::Assignment), site.span, Some(ty), [call]))
    }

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
            let value = self.assigned_back(result, target);
            self.add(BoundKind::Assign { compound: true }, site.span, Some(ty), [target, value])
        })
    }
}
