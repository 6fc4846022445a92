//! What each expression reads and assigns.

use sharpsight_syntax::{BinaryOp, UnaryOp};
use smallvec::SmallVec;

use super::Walk;
use super::variables::{Root, Storage, fields};
use crate::types::elements::{element_position, item_position};
use crate::{Bound, BoundId, Call, Cause, ConversionKind, MemberKind, RefKind, Role, Unresolved};

impl Walk<'_, '_> {
    /// Visits an expression, and may leave the state forked. A chain such as `a + b + c` or
    /// `a.B().C()` can be of any length, so its links are gathered first, and finished by a loop.
    pub(super) fn evaluate(&mut self, id: BoundId) {
        let mut links = SmallVec::<[BoundId; 8]>::new();
        let mut current = id;
        while let Some(first) = self.leading_operand(current) {
            links.push(current);
            current = first;
        }
        self.start_of_chain(current);
        self.fork_on_constant(current);
        while let Some(link) = links.pop() {
            self.finish_link(link);
            self.fork_on_constant(link);
        }
    }

    /// The operand that is evaluated first, if it is simply read.
    fn leading_operand(&self, id: BoundId) -> Option<BoundId> {
        let first = self.body.children(id).next()?;
        let is_read = match self.shape(id) {
            Bound::Unary { op, .. } => op != UnaryOp::AddressOf,
            Bound::Member { .. } | Bound::Element { .. } => self.storage(id).is_none(),
            Bound::Call { call, .. } => call.has_receiver || !is_out(call, 0),
            Bound::Unresolved { .. } => !self.may_be_assigned(first),
            Bound::Binary { .. } | Bound::Convert { .. } | Bound::ArrayAccess { .. } => true,
            _ => false,
        };
        is_read.then_some(first)
    }

    /// Goes on with an expression whose leading operand has been visited.
    fn finish_link(&mut self, id: BoundId) {
        match self.shape(id) {
            Bound::Binary { left, op, right } => self.binary(left, op, right),
            Bound::Unary { op: UnaryOp::Not, .. } => {
                let fork = self.take_fork();
                self.set_fork(fork.negated());
            }
            Bound::Unary { op: UnaryOp::SuppressNullable, operand }
            | Bound::Convert { kind: ConversionKind::Identity, operand, .. } => {
                self.carry_not_null(operand, id);
            }
            Bound::Convert { kind: ConversionKind::Unknown, operand, .. } => {
                self.assume_the_best(operand);
            }
            Bound::Convert { operand, .. } => {
                self.unfork();
                self.carry_not_null(operand, id);
            }
            Bound::Unresolved { failure, operands: &[left, right] }
                if (failure.cause == Cause::Dynamic || self.domain.faulty.covers(failure.site))
                    && let Some(op) = logical_operator(self.domain.text, failure) =>
            {
                self.binary(left, op, right);
                self.unfork();
            }
            Bound::Unresolved { operands, .. } => {
                self.assume_the_best(operands[0]);
                self.unbound_operands(id, &operands[1..]);
            }
            Bound::Call { call, arguments, .. } => match (self.comparison(call), arguments) {
                (Some(op), &[left, right]) => self.binary(left, op, right),
                _ => self.call(id, usize::from(!call.has_receiver)),
            },
            _ => {
                self.unfork();
                self.operands(self.body.children(id).skip(1));
            }
        }
    }

    fn start_of_chain(&mut self, id: BoundId) {
        match self.shape(id) {
            Bound::Variable { .. }
            | Bound::This
            | Bound::Base
            | Bound::Member { .. }
            | Bound::Element { .. } => {
                if self.node(id).constant.is_none()
                    && let Some(storage) = self.storage(id)
                {
                    self.read(id, &storage);
                    // A method that is called on `this` may assign all of it.
                    if let Bound::This = self.shape(id) {
                        self.assign(id);
                    }
                }
            }
            Bound::LocalDeclaration { declarators } => {
                let body = self.body;
                self.operands(
                    declarators.iter().copied().filter(|&it| body.children(it).count() > 0),
                );
            }
            Bound::Declare { value, .. } => {
                self.operands(value);
                self.assign(id);
            }
            Bound::Assign { target, value } => {
                self.locate(target);
                self.expression(value);
                self.assign(target);
            }
            Bound::CompoundAssign { target, value } => self.compound_assignment(target, value),
            // Whoever has the address may write through it.
            Bound::Unary { operand, .. } => {
                self.locate(operand);
                self.assign(operand);
            }
            Bound::Call { .. } => self.call(id, 0),
            Bound::IndirectCall { callee, arguments } => {
                self.expression(callee);
                self.unbound_operands(id, arguments);
            }
            Bound::Unresolved { operands, .. } => self.unbound_operands(id, operands),
            Bound::MethodReference { method, receiver, .. } => {
                self.operands(receiver);
                self.use_method(id, method.id, false);
            }
            Bound::Await { get_awaiter, .. } => {
                self.expression(get_awaiter);
                if let Some(open) = &mut self.domain.open {
                    open.when_suspended.unite(&self.state);
                }
            }
            Bound::Lambda { body, .. } => self.lambda(id, body),
            Bound::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise);
            }
            Bound::ConditionalAccess { receiver, rest } => {
                self.conditional_access(id, receiver, rest);
            }
            Bound::Is { value, pattern } => self.is_pattern(value, pattern),
            Bound::SwitchExpression { value, arms } => self.switch_expression(value, arms),
            Bound::Throw { exception } => {
                self.expression(exception);
                self.stop();
            }
            Bound::NameOf { .. } => {}
            _ => self.operands(self.body.children(id)),
        }
    }

    fn operands(&mut self, operands: impl IntoIterator<Item = BoundId>) {
        for operand in operands {
            self.expression(operand);
        }
    }

    /// Goes on with a call, of which the receiver and `visited` arguments have been seen.
    fn call(&mut self, id: BoundId, visited: usize) {
        let Bound::Call { call, arguments, initializer, .. } = self.shape(id) else { return };
        // Without arguments, the leading operand is the initializer.
        let initializer = initializer.filter(|_| visited <= arguments.len());
        // A user-defined `&&` is a call too, as is the `operator true` around it.
        let is_operator = matches!(call.role, Role::Operator | Role::Implicit | Role::Convert);
        match arguments.first() {
            Some(&first) if is_operator && visited == 1 => self.assume_the_best(first),
            _ => self.unfork(),
        }
        for (position, &argument) in arguments.iter().enumerate().skip(visited) {
            if is_out(call, position) {
                self.locate(argument);
            } else if is_operator {
                self.evaluate(argument);
                self.assume_the_best(argument);
            } else {
                self.expression(argument);
            }
        }
        self.use_method(id, call.target.id, true);
        for (position, &argument) in arguments.iter().enumerate() {
            if is_out(call, position) {
                self.assign(argument);
            }
        }
        self.operands(initializer);
    }

    /// Visits the operands of what has no known parameters.
    fn unbound_operands(&mut self, id: BoundId, operands: &[BoundId]) {
        for &operand in operands {
            if self.may_be_assigned(operand) {
                self.locate(operand);
                self.assign(operand);
            } else {
                self.evaluate(operand);
                self.assume_the_best(operand);
            }
        }
        if let Bound::Unresolved { failure, .. } = self.shape(id) {
            for &candidate in &failure.candidates {
                self.use_method(id, candidate, true);
            }
        }
    }

    /// Whether an operand is written after `out`. A comment there may hide the keyword.
    fn may_be_assigned(&self, operand: BoundId) -> bool {
        let before = self.domain.text.get(..self.node(operand).span.start as usize);
        let before = before.unwrap_or_default().trim_end();
        let is_after_word =
            |rest: &str| rest.ends_with(|it: char| it.is_alphanumeric() || it == '_');
        let is_marked = before.strip_suffix("out").is_some_and(|rest| !is_after_word(rest));
        (is_marked || before.ends_with("*/")) && self.storage(operand).is_some()
    }

    fn compound_assignment(&mut self, target: BoundId, value: BoundId) {
        self.expression(target);
        let before = self.state.clone();
        self.expression(value);
        let between = self.node(target).span.end as usize..self.node(value).span.start as usize;
        if self.domain.text.get(between).is_some_and(|text| text.trim() == "??=") {
            self.join(before);
        }
        self.assign(target);
    }

    /// Visits what must be evaluated to find the target of an assignment: the `a` of `a[0] = 1`.
    fn locate(&mut self, target: BoundId) {
        match self.shape(target) {
            Bound::Tuple { elements } => elements.iter().for_each(|&it| self.locate(it)),
            Bound::Declare { .. } => {}
            _ if self.written_storage(target).is_some() => {}
            _ => self.expression(target),
        }
    }

    pub(super) fn assign(&mut self, target: BoundId) {
        if let Bound::Tuple { elements } = self.shape(target) {
            elements.iter().for_each(|&it| self.assign(it));
        } else if let Some(storage) = self.written_storage(target) {
            self.state.remove(storage.bits);
        }
    }

    /// An unknown member of a struct may be its only field, so writing it assigns the struct.
    fn written_storage(&self, target: BoundId) -> Option<Storage> {
        match self.shape(target) {
            Bound::Unresolved { operands: &[receiver], .. } => {
                self.storage(receiver).filter(|whole| !self.m.is_reference_type(whole.ty))
            }
            _ => self.storage(target),
        }
    }

    /// The variable, or the part of one, that an expression names.
    fn storage(&self, id: BoundId) -> Option<Storage> {
        let (m, variables) = (self.m, &self.domain.variables);
        let (receiver, name) = match self.shape(id) {
            Bound::Variable { symbol, .. } | Bound::Declare { symbol, .. } => {
                return variables.find(Root::Variable(symbol));
            }
            Bound::This | Bound::Base => return variables.find(Root::This),
            Bound::Unary { op: UnaryOp::SuppressNullable, operand } => {
                return self.storage(operand);
            }
            Bound::Element { receiver, name, .. } => (receiver, name),
            Bound::Member { member, receiver: Some(receiver), .. } => {
                let definition = m.member(member.id);
                let is_stored = match definition.kind {
                    MemberKind::Field => true,
                    MemberKind::Event => m.has_storage(member.id),
                    _ => matches!(self.shape(receiver), Bound::This) && m.has_storage(member.id),
                };
                if !is_stored || !m.is_value_type(member.container) {
                    return None;
                }
                (receiver, definition.name)
            }
            _ => return None,
        };
        let whole = self.storage(receiver)?;
        // A variable of one bit needs no closer look while it is assigned.
        if !self.state.contains_any(whole.bits.clone()) {
            return Some(Storage { ty: self.node(id).ty?, ..whole });
        }
        fields(self.cx, whole.ty)?;
        let parts = variables.parts(self.cx, &whole);
        let position = match m.tuple_elements(whole.ty) {
            Some(_) => element_position(m, whole.ty, name).or(item_position(&name)),
            None => parts.iter().position(|it| it.field.is_some_and(|field| field.name == name)),
        };
        match position.and_then(|position| parts.get(position)) {
            Some(part) => Some(part.clone()),
            // A field that needs no value, such as a fixed buffer.
            None => Some(Storage { bits: 0..0, ty: self.node(id).ty?, ..whole }),
        }
    }
}

fn is_out(call: &Call, position: usize) -> bool {
    call.arguments.get(position).is_some_and(|argument| argument.ref_kind == RefKind::Out)
}

/// The operator that could not be bound, if it is `&&` or `||`. `text` is that of the file.
pub fn logical_operator(text: &str, failure: &Unresolved) -> Option<BinaryOp> {
    match text.get(failure.site.start as usize..)?.get(..2)? {
        "&&" => Some(BinaryOp::LogicalAnd),
        "||" => Some(BinaryOp::LogicalOr),
        _ => None,
    }
}
