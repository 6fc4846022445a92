//! Patterns: what matching one, or failing to, tells about the value and its members.

use super::assignments::Typing;
use super::state::{Null, State};
use super::{Fork, Value, Walker};
use crate::flow::engine::pattern_chain;
use crate::{Bound, BoundId, Known};

/// What a pattern tests.
pub(super) struct Subject {
    /// It has a slot, unless there is nothing to track.
    value: Value,
    /// The expression that it came from, which learns from the tests too.
    source: Option<BoundId>,
    /// The states in which it is true and false, if it is a condition. For a `?.`, they are those
    /// in which that ran to its end.
    outcomes: Option<Fork>,
    /// Whether it is an element of a list, or comes of a `Deconstruct`.
    is_by_position: bool,
}

impl Subject {
    fn of(value: Value) -> Subject {
        Subject { value, source: None, outcomes: None, is_by_position: false }
    }

    fn by_position(value: Value) -> Subject {
        Subject { is_by_position: true, ..Subject::of(value) }
    }
}

impl Walker<'_, '_> {
    /// Visits the expression that these patterns will test.
    pub(super) fn subject(&mut self, tested: BoundId, patterns: &[BoundId]) -> Subject {
        let mut value = self.visit(tested);
        let mut outcomes = self.take_completed(tested).or_else(|| self.copy_of_fork());
        // The saved states know nothing of what an earlier pattern's guard did. Those of a
        // condition are kept, or `found switch { true => ... }` would learn nothing.
        if patterns.len() != 1 {
            outcomes = outcomes.filter(|_| value.ty.is_some_and(|ty| self.m.is(ty, Known::Bool)));
            self.note_earlier_cases(patterns);
        }
        self.unfork();
        let body = self.body;
        let parts = || patterns.iter().flat_map(|&pattern| body.subtree(pattern));
        let tests_twice = patterns.len() > 1
            || parts().any(|part| matches!(body.shape(part), Bound::BinaryPattern { .. }));
        self.domain.is_null_tested = tests_twice && parts().any(|it| self.is_null_constant(it));
        if value.slot.is_none() {
            value = self.temporary(tested, value);
        }
        if patterns.iter().any(|&pattern| self.tests_for_null(pattern)) {
            self.doubt(value);
            // The compiler lets a test for null cast its doubt back on the operand itself.
            if let Some(slot) = self.result(tested).slot
                && let Bound::Variable { .. } | Bound::Member { .. } | Bound::Element { .. } =
                    self.shape(tested)
            {
                self.record(tested, Value { null: self.get(slot), ..value });
            }
        }
        Subject { value, source: Some(tested), outcomes, is_by_position: false }
    }

    pub(super) fn copy_of_fork(&self) -> Option<Fork> {
        let when_false = self.when_false.clone()?;
        Some(Fork { when_true: self.state.clone(), when_false })
    }

    /// Whether a pattern asks about null and nothing else, in any of its alternatives. `null`,
    /// `{ }` and `object` do.
    fn tests_for_null(&self, pattern: BoundId) -> bool {
        let mut pending = vec![pattern];
        while let Some(pattern) = pending.pop() {
            match self.shape(pattern) {
                Bound::NotPattern { pattern } => pending.push(pattern),
                Bound::BinaryPattern { left, right, .. } => pending.extend([left, right]),
                Bound::ConstantPattern { value } if self.is_null_constant(value) => return true,
                Bound::RecursivePattern {
                    ty: None,
                    source: None,
                    subpatterns: [],
                    designation: None,
                } => return true,
                Bound::TypePattern { .. }
                    if self.node(pattern).ty.is_some_and(|ty| self.m.is(ty, Known::Object)) =>
                {
                    return true;
                }
                _ => {}
            }
        }
        false
    }

    /// Takes the current state, and gives those in which the pattern matches and does not.
    pub(super) fn pattern(&mut self, id: BoundId, subject: &Subject) -> Fork {
        match self.shape(id) {
            Bound::NotPattern { pattern } => self.pattern(pattern, subject).negated(),
            Bound::BinaryPattern { .. } => self.linked_patterns(id, subject),
            Bound::DiscardPattern | Bound::Gap => self.certain_fork(true),
            Bound::VarPattern { designation } => {
                let mut value = subject.value;
                if let Some(slot) = value.slot {
                    value.null = self.get(slot);
                }
                // An element or a position does not keep what `[not null and var first]` has learnt.
                if self.domain.is_null_tested && subject.is_by_position {
                    value = Value::not_null(value.ty);
                }
                self.designate(designation, value, Typing::Inferred);
                self.certain_fork(true)
            }
            Bound::ConstantPattern { value } | Bound::RelationalPattern { value, .. } => {
                self.constant_pattern(value, subject)
            }
            Bound::DeclarationPattern { designation, .. } => {
                let when_false = self.state.clone();
                let narrowed = self.narrow(id, subject);
                self.designate(designation, narrowed, Typing::AsWritten);
                Fork { when_true: self.take_state(), when_false }
            }
            Bound::RecursivePattern { ty, source, subpatterns, designation } => {
                let (mut when_false, typing) = match ty {
                    Some(_) => (self.state.clone(), Typing::AsWritten),
                    None if subject.value.ty.is_some_and(|ty| !self.can_be_null(ty)) => {
                        (State::unreachable(), Typing::Inferred)
                    }
                    None => (self.state.clone(), Typing::Inferred),
                };
                let narrowed = self.narrow(id, subject);
                let refused = self.subpatterns(source, subpatterns, narrowed, subject);
                if let Some(designation) = designation {
                    self.designate(designation, narrowed, typing);
                }
                if ty.is_none() {
                    when_false = self.with_members_ignored(when_false, subject);
                }
                Fork { when_true: self.take_state(), when_false: self.joined(when_false, refused) }
            }
            Bound::ListPattern { count, element, patterns, designation } => {
                let before = self.state.clone();
                let list = self.narrow(id, subject);
                if let Some(count) = count {
                    self.value_on(count, list);
                }
                let refused = self.list_items(list, element, patterns);
                if let Some(designation) = designation {
                    self.designate(designation, list, Typing::Inferred);
                }
                let when_false = self.with_members_ignored(before, subject);
                Fork { when_true: self.take_state(), when_false: self.joined(when_false, refused) }
            }
            // What is left is a type pattern, or one that could not be bound.
            _ => {
                let when_false = self.state.clone();
                self.narrow(id, subject);
                Fork { when_true: self.take_state(), when_false }
            }
        }
    }

    /// Goes on where the subject is not null, and gives it with the type that the pattern tests.
    fn narrow(&mut self, pattern: BoundId, subject: &Subject) -> Value {
        self.learn_has_value(subject, None);
        let input = subject.value.ty.map(|ty| self.m.strip_nullable(ty));
        let ty = self.node(pattern).ty.map(|ty| self.viewed_as(input, ty));
        Value { ty, null: Null::Never, ..self.unwrapped(subject.value) }
    }

    /// Adapts a state to the case where the subject is null, so that its members cannot be read.
    fn with_members_ignored(&mut self, state: State, subject: &Subject) -> State {
        let Some(slot) = subject.value.slot else { return state };
        let current = std::mem::replace(&mut self.state, state);
        self.ignore_members(slot);
        std::mem::replace(&mut self.state, current)
    }

    /// Notes that the subject is not null, and that it is the `bool` `outcome` if there is one.
    fn learn_has_value(&mut self, subject: &Subject, outcome: Option<bool>) {
        if let Some(outcomes) = subject.outcomes.clone() {
            let known = match outcome {
                Some(outcome) => outcomes.when(outcome),
                None => self.joined(outcomes.when_true, outcomes.when_false),
            };
            self.state.meet(known, &self.domain.slots.declared);
        }
        if let Some(slot) = subject.value.slot {
            self.set(slot, Null::Never);
        }
        if let Some(source) = subject.source {
            self.learn_not_null(source);
        }
    }

    fn constant_pattern(&mut self, constant: BoundId, subject: &Subject) -> Fork {
        self.value(constant);
        if self.is_null_constant(constant) {
            self.when(false, |walker| walker.learn_has_value(subject, None));
            self.when(true, |walker| walker.learn_value_is_null(subject.value));
            return self.take_fork();
        }
        let expected = self.bool_constant(constant);
        self.when(true, |walker| walker.learn_has_value(subject, expected));
        if let Some(expected) = expected
            && subject.value.ty.is_some_and(|ty| self.m.is(ty, Known::Bool))
        {
            self.when(false, |walker| walker.learn_has_value(subject, Some(!expected)));
        }
        self.take_fork()
    }

    fn linked_patterns(&mut self, chain: BoundId, subject: &Subject) -> Fork {
        let (first, links) = pattern_chain(self.body, chain);
        let mut so_far = self.pattern(first, subject);
        for link in links {
            let right = |walker: &mut Self| walker.pattern(link.right, subject);
            so_far = self.short_circuit(so_far, link.connective, right);
        }
        so_far
    }

    /// Goes on where all subpatterns match, and gives the state where one does not.
    fn subpatterns(
        &mut self,
        source: Option<BoundId>,
        subpatterns: &[BoundId],
        whole: Value,
        subject: &Subject,
    ) -> State {
        let mut positions = match source {
            Some(source) => self.positions(source, whole, subject).into_iter(),
            None => Vec::new().into_iter(),
        };
        let mut refused = State::unreachable();
        for &subpattern in subpatterns {
            let Bound::Subpattern { path, pattern } = self.shape(subpattern) else { continue };
            let part = if path.is_empty() {
                positions.next().unwrap_or_else(|| Subject::of(Value::default()))
            } else {
                self.follow(path, whole, &mut refused)
            };
            self.match_part(pattern, &part, &mut refused);
        }
        refused
    }

    /// Goes on where all patterns of a list match, and gives the state where one does not.
    fn list_items(&mut self, list: Value, element: BoundId, patterns: &[BoundId]) -> State {
        let element = Subject::by_position(self.value_on(element, list));
        let mut refused = State::unreachable();
        for &item in patterns {
            if let Bound::SlicePattern { slice, pattern } = self.shape(item) {
                let slice = self.follow(&[slice], list, &mut refused);
                self.match_part(pattern, &slice, &mut refused);
            } else {
                self.match_part(item, &element, &mut refused);
            }
        }
        refused
    }

    /// Goes on where a part matches, and adds the state where it does not to `refused`.
    fn match_part(&mut self, pattern: BoundId, part: &Subject, refused: &mut State) {
        if self.tests_for_null(pattern) {
            self.doubt(part.value);
        }
        if self.domain.spared_patterns.contains(&pattern) {
            self.learn_has_value(part, None);
        }
        let fork = self.pattern(pattern, part);
        self.state = fork.when_true;
        refused.join(fork.when_false, &self.domain.slots.declared);
    }

    /// The subjects of a positional pattern. In `(a, b) is (not null, _)`, the tuple is written in
    /// place, so `a` itself learns from the test.
    fn positions(&mut self, source: BoundId, whole: Value, subject: &Subject) -> Vec<Subject> {
        let operands = match subject.source.map(|tested| self.shape(tested)) {
            Some(Bound::Tuple { elements }) => elements,
            _ => &[],
        };
        self.supply(source, whole);
        let mut subjects = Vec::new();
        for (position, value) in self.split(source).into_iter().enumerate() {
            subjects.push(Subject {
                source: operands.get(position).copied(),
                ..Subject::by_position(value)
            });
        }
        subjects
    }

    /// The member at the end of `A.B.C`. Where one before it is null, the pattern is `refused`.
    fn follow(&mut self, path: &[BoundId], whole: Value, refused: &mut State) -> Subject {
        let mut subject = Subject::of(whole);
        for (position, &step) in path.iter().enumerate() {
            if position > 0 {
                refused.join(self.state.clone(), &self.domain.slots.declared);
                self.learn_has_value(&subject, None);
            }
            let receiver = Value { null: Null::Never, ..self.unwrapped(subject.value) };
            self.supply(step, receiver);
            let value = self.visit(step);
            subject = Subject {
                value,
                source: None,
                is_by_position: false,
                outcomes: self.copy_of_fork(),
            };
            self.unfork();
        }
        subject
    }

    /// Gives the variables of a designation their values.
    fn designate(&mut self, designation: BoundId, value: Value, typing: Typing) {
        if let Bound::DesignationList { targets, value: parts } = self.shape(designation) {
            let parts = self.value_on(parts, value);
            self.assign(targets, parts, Typing::Inferred);
        } else {
            self.assign(designation, value, typing);
        }
    }
}
