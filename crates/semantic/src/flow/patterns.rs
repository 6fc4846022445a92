//! Patterns, and the `switch` expression.

use sharpsight_syntax::Kind;

use super::state::{Fork, Null, State};
use super::{Value, Walker};
use crate::{BoundId, BoundKind, Known};

/// What a pattern tests.
pub(super) struct Subject {
    /// Has a slot, unless there is nothing to track.
    value: Value,
    /// The expression that it came from, which learns from the tests too.
    source: Option<BoundId>,
    /// The states in which it is known to be true and false, or else not null.
    outcomes: Option<Fork>,
}

impl Subject {
    fn of(value: Value) -> Subject {
        Subject { value, source: None, outcomes: None }
    }
}

impl Walker<'_> {
    /// Visits the expression that these patterns will test.
    pub(super) fn subject(&mut self, tested: BoundId, patterns: &[BoundId]) -> Subject {
        let mut value = self.visit(tested);
        let own = self
            .when_false
            .clone()
            .map(|when_false| Fork { when_true: self.state.clone(), when_false });
        // The saved states know nothing of what an earlier pattern's guard did.
        let outcomes = self.take_completed(tested).or(own).filter(|_| patterns.len() == 1);
        self.merge();
        if value.slot.is_none() {
            value = self.temporary(tested, value);
        }
        if patterns.iter().any(|&pattern| self.tests_for_null(pattern)) {
            self.doubt(value);
            // The compiler lets a test for null cast its doubt back on the operand itself.
            if let Some(slot) = self.result(tested).slot.filter(|_| self.is_variable(tested)) {
                self.record(tested, Value { null: self.get(slot), ..value });
            }
        }
        Subject { value, source: Some(tested), outcomes }
    }

    fn is_variable(&self, id: BoundId) -> bool {
        matches!(
            self.node(id).kind,
            BoundKind::Variable { .. } | BoundKind::Member { .. } | BoundKind::Element { .. }
        )
    }

    /// Whether a pattern asks about null and nothing else, in any of its alternatives.
    fn tests_for_null(&self, pattern: BoundId) -> bool {
        let mut pending = vec![pattern];
        while let Some(pattern) = pending.pop() {
            match (self.syntax_kind(pattern), self.children(pattern)) {
                (Some(Kind::NotPattern | Kind::BinaryPattern), parts) => pending.extend(parts),
                (Some(Kind::ConstantPattern), &[constant]) if self.is_null_constant(constant) => {
                    return true;
                }
                (Some(Kind::RecursivePattern), []) => return true,
                (Some(Kind::TypePattern), _)
                    if self.node(pattern).ty.is_some_and(|ty| self.m.is(ty, Known::Object)) =>
                {
                    return true;
                }
                _ => {}
            }
        }
        false
    }

    /// Goes on where a pattern and its guard hold, and gives the state for the next case.
    pub(super) fn case(
        &mut self,
        subject: &Subject,
        pattern: BoundId,
        guard: Option<BoundId>,
    ) -> State {
        let fork = self.pattern(pattern, subject);
        self.state = fork.when_true;
        let refused = guard.map(|guard| self.assume(guard)).unwrap_or_default();
        self.joined(fork.when_false, refused)
    }

    pub(super) fn switch_expression(
        &mut self,
        id: BoundId,
        tested: BoundId,
        arms: &[BoundId],
    ) -> Value {
        let patterns: Vec<_> =
            arms.iter().filter_map(|&arm| self.children(arm).first().copied()).collect();
        let subject = self.subject(tested, &patterns);
        let (mut end, mut values) = (State::unreachable(), Vec::new());
        for &arm in arms {
            let &[pattern, guard, result] = self.children(arm) else { continue };
            let unmatched = self.case(&subject, pattern, Some(guard));
            values.push(self.value(result));
            let after = std::mem::replace(&mut self.state, unmatched);
            end = self.joined(end, after);
        }
        self.state = end;
        self.common_type(self.node(id).ty, &values)
    }

    /// Takes the current state, and gives those in which the pattern matches and does not.
    pub(super) fn pattern(&mut self, id: BoundId, subject: &Subject) -> Fork {
        match (self.syntax_kind(id), self.children(id)) {
            (Some(Kind::NotPattern), &[inner]) => self.pattern(inner, subject).negated_if(true),
            (Some(Kind::BinaryPattern), _) => self.pattern_chain(id, subject),
            (Some(Kind::DiscardPattern | Kind::SlicePattern), []) => self.irrefutable(),
            (Some(Kind::VarPattern), &[designation]) => {
                self.designate(designation, self.current(subject), true);
                self.irrefutable()
            }
            (Some(Kind::ConstantPattern | Kind::RelationalPattern), &[constant]) => {
                self.constant_test(constant, subject)
            }
            (_, parts) => self.structure_test(id, parts, subject),
        }
    }

    /// A type, declaration, property, positional or list pattern: none of them matches null.
    fn structure_test(&mut self, id: BoundId, parts: &[BoundId], subject: &Subject) -> Fork {
        let is_list = self.syntax_kind(id) == Some(Kind::ListPattern);
        let mut when_false = self.state.clone();
        self.has_value(subject, None);
        let ty = self
            .node(id)
            .ty
            .map(|ty| self.viewed_as(subject.value.ty.map(|ty| self.m.strip_nullable(ty)), ty));
        let narrowed = Value { ty, null: Null::Never, ..self.unwrapped(subject.value) };
        let refused = self.subpatterns(parts, narrowed, subject, is_list);
        let is_type_test =
            parts.iter().any(|&part| matches!(self.node(part).kind, BoundKind::Type));
        if let Some(slot) = subject.value.slot.filter(|_| !is_type_test) {
            std::mem::swap(&mut self.state, &mut when_false);
            self.ignore_members(slot);
            std::mem::swap(&mut self.state, &mut when_false);
        }
        // What cannot be null can fail only a test of its type, its length or its parts.
        if !is_type_test && !is_list && subject.value.ty.is_some_and(|ty| !self.can_be_null(ty)) {
            when_false = State::unreachable();
        }
        Fork { when_true: self.take_state(), when_false: self.joined(when_false, refused) }
    }

    fn irrefutable(&mut self) -> Fork {
        Fork { when_true: self.take_state(), when_false: State::unreachable() }
    }

    fn current(&self, subject: &Subject) -> Value {
        Value {
            null: subject.value.slot.map_or(subject.value.null, |slot| self.get(slot)),
            ..subject.value
        }
    }

    /// The subject is not null, and perhaps a known `bool`.
    fn has_value(&mut self, subject: &Subject, outcome: Option<bool>) {
        if let Some(fork) = subject.outcomes.clone() {
            let known = match outcome {
                Some(outcome) => fork.negated_if(!outcome).when_true,
                None => self.joined(fork.when_true, fork.when_false),
            };
            self.state.meet(known, &self.slots.declared);
        }
        subject.value.slot.into_iter().for_each(|slot| self.set(slot, Null::Never));
        subject.source.into_iter().for_each(|source| self.learn_not_null(source));
    }

    fn constant_test(&mut self, constant: BoundId, subject: &Subject) -> Fork {
        self.value(constant);
        let (is_null, expected) = (self.is_null_constant(constant), self.bool_constant(constant));
        self.when(!is_null, |walker| walker.has_value(subject, expected));
        if is_null {
            self.when(true, |walker| {
                walker.doubt(subject.value);
                subject.value.slot.into_iter().for_each(|slot| walker.ignore_members(slot));
            });
        } else if let Some(expected) = expected
            && subject.value.ty.is_some_and(|ty| self.m.is(ty, Known::Bool))
        {
            self.when(false, |walker| walker.has_value(subject, Some(!expected)));
        }
        self.take_fork()
    }

    fn pattern_chain(&mut self, last: BoundId, subject: &Subject) -> Fork {
        let (mut first, mut links) = (last, Vec::new());
        while let (Some(Kind::BinaryPattern), &[left, right]) =
            (self.syntax_kind(first), self.children(first))
        {
            links.push((self.is_disjunction(left, right), right));
            first = left;
        }
        let mut so_far = self.pattern(first, subject);
        for (is_or, right) in links.into_iter().rev() {
            let left = so_far.negated_if(is_or);
            self.state = left.when_true;
            let mut both = self.pattern(right, subject).negated_if(is_or);
            both.when_false = self.joined(both.when_false, left.when_false);
            so_far = both.negated_if(is_or);
        }
        so_far
    }

    /// The bound form does not keep the word between two patterns.
    fn is_disjunction(&self, left: BoundId, right: BoundId) -> bool {
        let mut at = self.node(left).span.end;
        loop {
            at = self.tree.skip_trivia(at);
            match self.tree.text().as_bytes().get(at as usize) {
                Some(b')') if at < self.node(right).span.start => at += 1,
                next => return next == Some(&b'o'),
            }
        }
    }

    /// Goes on where all parts of a pattern match, and gives the state where one does not.
    fn subpatterns(
        &mut self,
        parts: &[BoundId],
        whole: Value,
        subject: &Subject,
        is_list: bool,
    ) -> State {
        let mut refused = State::unreachable();
        let (mut positions, mut element) = (Vec::new().into_iter(), Value::default());
        for &part in parts {
            let (pattern, inner) = match (&self.node(part).kind, self.children(part)) {
                (BoundKind::Type, _) => continue,
                (BoundKind::Declare(_) | BoundKind::Discard, _) => {
                    let is_inferred = !matches!(self.node(parts[0]).kind, BoundKind::Type);
                    self.designate(part, whole, is_inferred);
                    continue;
                }
                (BoundKind::Syntax(Kind::Subpattern), &[pattern]) => {
                    (pattern, positions.next().unwrap_or_else(|| Subject::of(Value::default())))
                }
                (
                    BoundKind::Syntax(Kind::Subpattern | Kind::SlicePattern),
                    &[ref path @ .., pattern],
                ) => (pattern, self.follow(path, whole, &mut refused)),
                _ if is_list
                    && self.syntax_kind(part).is_some_and(|kind| kind != Kind::ElementAccess) =>
                {
                    (part, Subject::of(element))
                }
                _ => {
                    self.supply(part, whole);
                    if is_list {
                        element = self.value(part);
                    } else {
                        positions = self.positions(part, subject).into_iter();
                    }
                    continue;
                }
            };
            if self.tests_for_null(pattern) {
                self.doubt(inner.value);
            }
            let fork = self.pattern(pattern, &inner);
            (self.state, refused) = (fork.when_true, self.joined(refused, fork.when_false));
        }
        refused
    }

    /// The subjects of a positional pattern. Those of a tuple that is written in place are its own
    /// operands.
    fn positions(&mut self, source: BoundId, subject: &Subject) -> Vec<Subject> {
        let written = subject.source.filter(|&tuple| self.syntax_kind(tuple) == Some(Kind::Tuple));
        let operands = written.map_or(&[][..], |tuple| self.children(tuple));
        let parts = self.split(source).into_iter().enumerate();
        parts
            .map(|(position, value)| Subject {
                value,
                source: operands.get(position).copied(),
                outcomes: None,
            })
            .collect()
    }

    /// The member at the end of `A.B.C`, where those before it are not null.
    fn follow(&mut self, path: &[BoundId], whole: Value, refused: &mut State) -> Subject {
        let mut subject = Subject::of(whole);
        for (position, &step) in path.iter().enumerate() {
            if position > 0 {
                refused.join(self.state.clone(), &self.slots.declared);
                self.has_value(&subject, None);
            }
            let receiver = self.unwrapped(subject.value);
            self.supply(step, receiver);
            let value = self.visit(step);
            let outcomes = self
                .when_false
                .clone()
                .map(|when_false| Fork { when_true: self.state.clone(), when_false });
            self.merge();
            subject = Subject { value, source: None, outcomes };
        }
        subject
    }

    fn designate(&mut self, designation: BoundId, value: Value, is_inferred: bool) {
        match (self.syntax_kind(designation), self.children(designation)) {
            (Some(Kind::ParenthesizedDesignation), &[targets, parts]) => {
                self.supply(parts, value);
                let parts = self.value(parts);
                self.assign(targets, parts, true)
            }
            _ => self.assign(designation, value, is_inferred),
        };
    }
}
