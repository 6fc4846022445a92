//! Unary and binary operator expressions, and conditions.

use sharpsight_syntax::{BinaryOp, Kind, Node, OverloadedOp, Span, UnaryOp};

use super::calls::CallSite;
use super::operator_candidates::{Choice, Operator, is_comparison};
use super::{Binder, Objection, Operand, Pending, ValueMistake};
use crate::conversions::Source;
use crate::{
    BoundId, BoundKind, Cause, Children, Constant, Known, Name, Role, Ty, TyKind, Unresolved,
};

pub(super) fn operator_name(op: OverloadedOp, parameter_count: usize) -> Name {
    Name::from(&op.metadata_name(parameter_count, false))
}

impl<'t> Binder<'_, 't> {
    /// The site of the operator token at an offset of `node`'s file.
    pub(super) fn operator_site(node: Node<'t>, at: u32, span: Span) -> CallSite {
        let token = node.tree().text().as_bytes()[at as usize..]
            .iter()
            .take(4)
            .take_while(|byte| b"+-*/%&|^<>=!~?".contains(byte));
        CallSite::at(Role::Operator, Span::new(at, at + token.count() as u32), span)
    }

    pub(super) fn condition(&mut self, node: Node<'t>) -> BoundId {
        let (value, boolean) = (self.value(node), self.cx.ty(Known::Bool));
        if self.conversion(value, boolean).is_none()
            && let Some(test) = self.truth_test(value, OverloadedOp::True, node.span())
        {
            return test;
        }
        self.convert(value, boolean)
    }

    fn truth_test(&mut self, value: BoundId, op: OverloadedOp, span: Span) -> Option<BoundId> {
        let name = operator_name(op, 1);
        let operator = self.choose_operator(name, &[value], true, |_| Err(Objection::Inapplicable));
        let operator = operator.ok()?;
        Some(self.operation(operator, BoundKind::Absent, &[value], CallSite::implicit(span)))
    }

    /// Looks among the operators of the operands' types, then among those that `built_in` finds,
    /// and then among extensions.
    fn choose_operator(
        &mut self,
        name: Name,
        operands: &[BoundId],
        compares: bool,
        built_in: impl FnOnce(&mut Self) -> Choice,
    ) -> Choice {
        self.user_operator(name, operands, compares).unwrap_or_else(|| {
            built_in(self).or_else(|objection| {
                self.extension_operator(name, operands, compares).ok_or(objection)
            })
        })
    }

    /// Converts the operands, and makes the call or the node of kind `built_in`.
    fn operation(
        &mut self,
        operator: Operator,
        built_in: BoundKind,
        operands: &[BoundId],
        site: CallSite,
    ) -> BoundId {
        let operands: Children = operands
            .iter()
            .zip(&operator.operands)
            .map(|(&operand, &ty)| self.convert(operand, ty))
            .collect();
        if let Some(method) = operator.method {
            return self.operator_call(method, &operands, operator.result, site);
        }
        let scalar = |ty| self.m.enum_underlying(ty).or(self.cx.numeric(ty));
        let constants: Option<Vec<&Constant>> =
            operands.iter().map(|&operand| self.node(operand).constant.as_ref()).collect();
        let bits = if matches!(scalar(operator.operands[0]), Some(Known::Long | Known::ULong)) {
            64
        } else {
            32
        };
        let folded = match (&built_in, constants.as_deref()) {
            (BoundKind::Unary(op), Some([only])) => only.unary(*op),
            (BoundKind::Binary(op), Some([left, right])) => left.binary(*op, right, bits),
            _ => None,
        };
        let constant =
            scalar(operator.result).map_or(folded.clone(), |known| folded?.converted(known));
        let bound = self.add(built_in, site.span, Some(operator.result), operands);
        self.with_constant(bound, constant)
    }

    pub(super) fn no_operator(
        &mut self,
        name: Name,
        operands: &[BoundId],
        site: CallSite,
        objection: Objection,
    ) -> BoundId {
        let mut types = operands.iter().filter_map(|&operand| self.node(operand).ty);
        let unknown = types.find_map(|ty| self.m.unknown_around(ty));
        let cause = self.cause_in(operands).or(unknown);
        let mut failure =
            Unresolved::new(name, site.name, site.role, cause.unwrap_or(Cause::NoMatchingOverload));
        if cause.is_none() && self.are_sound(operands) {
            let operands = operands.iter().map(|&operand| self.operand(operand)).collect();
            failure.mistake = Some(ValueMistake::Operator { objection, operands }.into());
        }
        self.fail(failure, site.span, operands.iter().copied())
    }

    pub(super) fn unary(&mut self, op: UnaryOp, op_at: u32, node: Node<'t>, span: Span) -> BoundId {
        let (m, operand) = (self.m, self.value(node));
        let site = Self::operator_site(node, op_at, span);
        let declared = match op {
            UnaryOp::SuppressNullable => return self.suppressed(operand, span),
            UnaryOp::AddressOf if self.pending(operand).is_some() => {
                return self.defer(Pending::AddressOf(operand), span, None, [operand]);
            }
            UnaryOp::AddressOf => {
                return self.add(
                    BoundKind::Unary(op),
                    span,
                    Some(m.intern(TyKind::Pointer(self.type_of(operand)))),
                    [operand],
                );
            }
            UnaryOp::Dereference => {
                let pointer = self.settle(operand);
                return self.dereference(pointer, span);
            }
            UnaryOp::IndexFromEnd => {
                let is_lifted = m.is(self.type_of(operand), Known::Nullable);
                let [offset, index] = [Known::Int, Known::Index].map(|known| {
                    if is_lifted { self.cx.nullable(self.cx.ty(known)) } else { self.cx.ty(known) }
                });
                let operand = self.convert(operand, offset);
                return self.add(BoundKind::Unary(op), span, Some(index), [operand]);
            }
            UnaryOp::PreIncrement | UnaryOp::PostIncrement => {
                return self.step(op, OverloadedOp::Increment, operand, site);
            }
            UnaryOp::PreDecrement | UnaryOp::PostDecrement => {
                return self.step(op, OverloadedOp::Decrement, operand, site);
            }
            UnaryOp::Plus => OverloadedOp::Plus,
            UnaryOp::Minus => OverloadedOp::Minus,
            UnaryOp::Not => OverloadedOp::Not,
            UnaryOp::Complement => OverloadedOp::Complement,
        };
        self.smallest_literal(op, node, operand, span)
            .unwrap_or_else(|| self.unary_operation(op, declared, operand, site))
    }

    fn suppressed(&mut self, operand: BoundId, span: Span) -> BoundId {
        if self.pending(operand).is_some() {
            self.fresh(operand).span = span;
            return operand;
        }
        let bound = self.add(
            BoundKind::Unary(UnaryOp::SuppressNullable),
            span,
            self.node(operand).ty,
            [operand],
        );
        self.with_constant(bound, self.node(operand).constant.clone())
    }

    /// `-2147483648` is an `int` and `-9223372036854775808` a `long`, though their digits alone are
    /// not.
    fn smallest_literal(
        &mut self,
        op: UnaryOp,
        node: Node<'t>,
        operand: BoundId,
        span: Span,
    ) -> Option<BoundId> {
        if op != UnaryOp::Minus || node.kind() != Kind::Literal {
            return None;
        }
        let digits = node.text().trim_end_matches(['l', 'L']);
        let is_decimal = digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
        let value = -self.node(operand).constant.as_ref().filter(|_| is_decimal)?.integer()?;
        let known = match self.m.known(self.type_of(operand))? {
            Known::UInt if value == i32::MIN.into() => Known::Int,
            Known::ULong if value == i64::MIN.into() => Known::Long,
            _ => return None,
        };
        let bound = self.add(BoundKind::Unary(op), span, self.known(known), [operand]);
        Some(self.with_constant(bound, Some(Constant::Integer(value))))
    }

    pub(super) fn unary_operation(
        &mut self,
        op: UnaryOp,
        declared: OverloadedOp,
        operand: BoundId,
        site: CallSite,
    ) -> BoundId {
        let name = operator_name(declared, 1);
        let choice = match self.operand(operand) {
            Operand::Null | Operand::New => Err(Objection::Untyped),
            Operand::Default => return self.settle(operand),
            _ if self.cause_in(&[operand]).is_some() => Err(Objection::Inapplicable),
            _ => self.choose_operator(name, &[operand], false, |it| it.built_in_unary(op, operand)),
        };
        match choice {
            Ok(operator) => self.operation(operator, BoundKind::Unary(op), &[operand], site),
            Err(objection) => self.no_operator(name, &[operand], site, objection),
        }
    }

    pub(super) fn binary(
        &mut self,
        left: Node<'t>,
        op: BinaryOp,
        op_at: u32,
        right: Node<'t>,
        span: Span,
    ) -> BoundId {
        let operands = [self.value(left), self.value(right)];
        self.binary_operation(op, operands, Self::operator_site(left, op_at, span))
    }

    pub(super) fn binary_operation(
        &mut self,
        op: BinaryOp,
        operands: [BoundId; 2],
        site: CallSite,
    ) -> BoundId {
        let bitwise = match op {
            BinaryOp::LogicalAnd => BinaryOp::And,
            BinaryOp::LogicalOr => BinaryOp::Or,
            _ => op,
        };
        let Some(declared) = bitwise.overloaded() else {
            return self.coalesce(operands, site);
        };
        let name = operator_name(declared, 2);
        if self.cause_in(&operands).is_some() {
            return self.no_operator(name, &operands, site, Objection::Inapplicable);
        }
        let is_equality = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
        if is_equality && let Some(compared) = self.tuple_equality(op, operands, site) {
            return compared;
        }
        let kinds = operands.map(|operand| self.operand(operand));
        let choice = match kinds {
            [Operand::New, _] | [_, Operand::New] => Err(Objection::Untyped),
            [Operand::Default, _] | [_, Operand::Default] if !is_equality => {
                Err(Objection::Untyped)
            }
            [Operand::Default, Operand::Default | Operand::Null]
            | [Operand::Null, Operand::Default] => Err(Objection::Ambiguous),
            _ => self.choose_operator(name, &operands, is_comparison(op), |binder| {
                binder
                    .numeric_operator(op, operands)
                    .map_or_else(|| binder.built_in_binary(op, operands), Ok)
            }),
        };
        match choice {
            Ok(operator) => {
                let is_declared_logical = op != bitwise && operator.method.is_some();
                let test = is_declared_logical.then(|| self.short_circuit(op, &operator, site));
                let bound = self.operation(operator, BoundKind::Binary(op), &operands, site);
                self.with_mentions(bound, self.implied_use(test.flatten()).into_iter().collect())
            }
            Err(_) if is_equality && self.is_null_test(kinds) => {
                let operands = operands.map(|operand| self.settle(operand));
                self.add(BoundKind::Binary(op), site.span, self.known(Known::Bool), operands)
            }
            Err(objection) => self.no_operator(name, &operands, site, objection),
        }
    }

    /// The operator for two numbers, where one is a conditional or a switch expression. Its own
    /// type decides, although each branch of `ready ? 1 : 0` would convert to `uint` too.
    fn numeric_operator(&mut self, op: BinaryOp, operands: [BoundId; 2]) -> Option<Operator> {
        let has_branches = |&id: &BoundId| {
            matches!(self.pending(id).as_deref(), Some(Pending::Branches(_)))
                && self.node(id).constant.is_none()
        };
        let is_number = |&id: &BoundId| {
            self.node(id).ty.is_some_and(|ty| self.cx.numeric(self.m.strip_nullable(ty)).is_some())
        };
        if !operands.iter().any(has_branches) || !operands.iter().all(is_number) {
            return None;
        }
        let typed = operands.map(|id| match self.pending(id) {
            Some(_) => self.placeholder(self.span(id), self.type_of(id)),
            None => id,
        });
        self.built_in_binary(op, typed).ok()
    }

    /// Whether `null` is compared with a nullable value, which needs no operator.
    fn is_null_test(&self, operands: [Operand; 2]) -> bool {
        let ([Operand::Null, other] | [other, Operand::Null]) = operands else { return false };
        match other {
            Operand::Typed(ty) => {
                self.m.is(ty, Known::Nullable) || self.m.unknown_around(ty).is_some()
            }
            other => !matches!(other, Operand::Default | Operand::New),
        }
    }

    /// A user-defined `&&` first asks its left operand whether it is false, and `||` whether it is
    /// true.
    fn short_circuit(
        &mut self,
        op: BinaryOp,
        operator: &Operator,
        site: CallSite,
    ) -> Option<BoundId> {
        let left = self.placeholder(site.name, operator.operands[0]);
        let test =
            if op == BinaryOp::LogicalAnd { OverloadedOp::False } else { OverloadedOp::True };
        self.truth_test(left, test, site.name)
    }

    /// Binds `==` or `!=` on two tuples of one length, which compares their elements in pairs.
    fn tuple_equality(
        &mut self,
        op: BinaryOp,
        operands: [BoundId; 2],
        site: CallSite,
    ) -> Option<BoundId> {
        let operands = self.with_typed_default(operands);
        let [left, right] = operands;
        let (left, right) = (self.compared_elements(left)?, self.compared_elements(right)?);
        if left.len() != right.len() {
            let name = operator_name(op.overloaded()?, 2);
            return Some(self.no_operator(name, &operands, site, Objection::TupleLengths));
        }
        // A literal's elements are compared directly. Any other operand is evaluated first.
        let mut parts = Children::new();
        let mut mentions = Vec::new();
        for operand in operands {
            if self.is_tuple_literal(operand) {
                mentions.extend_from_slice(&self.node(operand).mentions);
            } else {
                parts.push(self.settle(operand));
            }
        }
        let implied = CallSite { role: Role::Implicit, ..site };
        for (left, right) in left.into_iter().zip(right) {
            parts.push(self.binary_operation(op, [left, right], implied));
        }
        let bound = self.add(BoundKind::TupleEquality, site.span, self.known(Known::Bool), parts);
        Some(self.with_mentions(bound, mentions))
    }

    /// In `pair == default`, the `default` has the type of the tuple.
    fn with_typed_default(&mut self, operands: [BoundId; 2]) -> [BoundId; 2] {
        let is_tuple = |&ty: &Ty| self.m.tuple_elements(self.m.strip_nullable(ty)).is_some();
        let tuple = operands.iter().find_map(|&operand| self.node(operand).ty.filter(is_tuple));
        operands.map(|operand| match tuple {
            Some(ty) if self.operand(operand) == Operand::Default => self.convert(operand, ty),
            _ => operand,
        })
    }

    /// The elements of a tuple literal, or a placeholder for each element of another tuple.
    fn compared_elements(&mut self, operand: BoundId) -> Option<Children> {
        if self.is_tuple_literal(operand) {
            return Some(self.node(operand).children.clone());
        }
        let types = self.m.tuple_elements(self.m.strip_nullable(self.node(operand).ty?))?;
        Some(types.into_iter().map(|ty| self.placeholder(self.span(operand), ty)).collect())
    }

    fn coalesce(&mut self, [left, right]: [BoundId; 2], site: CallSite) -> BoundId {
        if self.operand(left) == Operand::Method {
            return self.no_operator("??".into(), &[left, right], site, Objection::Inapplicable);
        }
        let left = self.settle(left);
        let ty = self.coalesced_type(left, right);
        if !self.may_coalesce(left, right, ty) {
            return self.no_operator("??".into(), &[left, right], site, Objection::Inapplicable);
        }
        let right = self.convert(right, ty);
        self.add(BoundKind::Binary(BinaryOp::Coalesce), site.span, Some(ty), [left, right])
    }

    /// Whether `left ?? right` can be a `ty`, or something that is unknown leaves that open.
    pub(super) fn may_coalesce(&mut self, left: BoundId, right: BoundId, ty: Ty) -> bool {
        let m = self.m;
        // A lambda that does not convert has errors of its own.
        let is_lambda = matches!(self.pending(right).as_deref(), Some(Pending::Lambda(_)));
        if is_lambda || self.cause_in(&[left, right]).is_some() || !self.are_sound(&[left, right]) {
            return true;
        }
        let Some(own) = self.node(left).ty else {
            return !m.is_unknown(ty) && self.conversion(left, ty).is_some();
        };
        let can_be_null = !m.is_value_type(own) || m.is(own, Known::Nullable);
        can_be_null
            && !m.is_unknown(ty)
            && (m.same_type(own, ty)
                || self.cx.implicit(Source::Type(m.strip_nullable(own)), ty).is_some())
            && self.conversion(right, ty).is_some()
    }

    pub(super) fn coalesced_type(&mut self, left: BoundId, right: BoundId) -> Ty {
        let (own, other) = (self.node(left).ty, self.node(right).ty);
        if let Some(open) =
            own.into_iter().chain(other).find(|&ty| self.m.is_unknown(ty) || self.m.is_dynamic(ty))
        {
            return open;
        }
        let mut candidates = own
            .into_iter()
            .flat_map(|ty| [self.m.strip_nullable(ty), ty])
            .collect::<crate::TyList>()
            .into_iter();
        candidates
            .find(|&ty| self.conversion(right, ty).is_some())
            .or(other)
            .unwrap_or_else(|| self.m.unknown(Cause::NoMatchingOverload))
    }
}
