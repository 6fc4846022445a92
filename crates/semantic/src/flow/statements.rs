//! Statements: branches, loops, jumps and exceptions.

use sharpsight_syntax::Kind;

use super::slots::Slot;
use super::state::{Null, State};
use super::{Value, Walker};
use crate::{BoundId, BoundKind, Known, MemberId, Symbol, TyKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump {
    Break,
    Continue,
}

/// A point that can be reached from code that the walk has yet to see.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    /// A loop or a section of a `switch`.
    Statement(BoundId),
    /// By its offset.
    Label(u32),
    Function(MemberId),
}

#[derive(Default)]
pub(super) struct Junction {
    state: State,
    /// Whether this pass has already gone on from it.
    pub is_passed: bool,
}

impl Walker<'_> {
    pub(super) fn jump_to(&mut self, target: Target, state: State) {
        let junction = self.junctions.entry(target).or_default();
        self.is_unsettled |= junction.state.join(state, &self.slots.declared) && junction.is_passed;
    }

    pub(super) fn arrive_at(&mut self, target: Target) {
        let state = self.take_state();
        let junction = self.junctions.entry(target).or_default();
        junction.state.join(state, &self.slots.declared);
        junction.is_passed = true;
        self.state = junction.state.clone();
    }

    /// Lets the jumps of a kind that were made since `first` land here.
    fn land(&mut self, kind: Jump, first: usize) {
        for (jump, state) in self.jumps.split_off(first) {
            if jump == kind { self.join(state) } else { self.jumps.push((jump, state)) }
        }
    }

    /// Local functions come last, when the states in which they are called are known.
    pub(super) fn block(&mut self, id: BoundId) {
        let (functions, statements): (Vec<_>, Vec<_>) = self
            .children(id)
            .iter()
            .partition(|&&child| matches!(self.node(child).kind, BoundKind::LocalFunction(_)));
        statements.into_iter().chain(functions).for_each(|child| self.statement(child));
    }

    pub(super) fn statement(&mut self, id: BoundId) {
        let node = self.node(id);
        let kind = match node.kind {
            BoundKind::LocalFunction(function) => return self.local_function(id, function),
            BoundKind::Syntax(kind) if node.ty.is_none() => kind,
            _ => {
                self.value(id);
                return;
            }
        };
        match (kind, node.children.as_slice()) {
            (Kind::LocalDeclaration, declarators) => {
                declarators
                    .iter()
                    .for_each(|&declarator| self.declarator(declarator, self.has_var(id)));
            }
            (Kind::If, _) => self.if_ladder(id),
            (Kind::Switch, &[tested, ref sections @ ..]) => {
                self.switch_statement(id, tested, sections)
            }
            (Kind::While, &[condition, body]) => self.repeat(id, condition, body, None),
            (Kind::For, &[initializers, condition, incrementors, body]) => {
                self.statement(initializers);
                self.repeat(id, condition, body, Some(incrementors));
            }
            (Kind::Do, &[body, condition]) => self.do_loop(id, body, condition),
            (Kind::ForEach, &[steps, variable, body]) => self.for_each(id, steps, variable, body),
            (Kind::Break | Kind::Continue, _) => {
                let state = self.take_state();
                self.jumps
                    .push((if kind == Kind::Break { Jump::Break } else { Jump::Continue }, state));
            }
            (Kind::Goto, _) => self.goto(id),
            (Kind::Labeled, _) => {
                self.arrive_at(Target::Label(node.span.start));
                self.block(id);
            }
            (Kind::Return | Kind::ThrowStatement | Kind::YieldBreak, operand) => {
                self.block(id);
                self.returns.extend(operand.iter().filter(|_| kind == Kind::Return));
                self.state = State::unreachable();
            }
            (Kind::Try, &[block, ref handlers @ ..]) => self.try_statement(block, handlers),
            (Kind::Lock, &[monitor, body]) => {
                self.dereference(monitor);
                self.statement(body);
            }
            (Kind::Using, &[resource, body, ..]) => {
                [resource, body].into_iter().for_each(|part| self.statement(part))
            }
            (Kind::Throw | Kind::Literal, _) => _ = self.value(id),
            _ => self.block(id),
        }
    }

    fn if_ladder(&mut self, first: BoundId) {
        let (mut next, mut end) = (Some(first), State::unreachable());
        while let Some(rung) = next.filter(|&rung| self.syntax_kind(rung) == Some(Kind::If)) {
            let &[condition, then, ref otherwise @ ..] = self.children(rung) else { return };
            let when_false = self.assume(condition);
            self.statement(then);
            let after = std::mem::replace(&mut self.state, when_false);
            end = self.joined(end, after);
            next = otherwise.first().copied();
        }
        next.into_iter().for_each(|last| self.statement(last));
        self.join(end);
    }

    fn repeat(&mut self, id: BoundId, condition: BoundId, body: BoundId, step: Option<BoundId>) {
        let first = self.jumps.len();
        self.arrive_at(Target::Statement(id));
        let exit = self.assume(condition);
        self.statement(body);
        self.land(Jump::Continue, first);
        step.into_iter().for_each(|step| self.statement(step));
        self.close_loop(id, exit, first);
    }

    fn do_loop(&mut self, id: BoundId, body: BoundId, condition: BoundId) {
        let first = self.jumps.len();
        self.arrive_at(Target::Statement(id));
        self.statement(body);
        self.land(Jump::Continue, first);
        let exit = self.assume(condition);
        self.close_loop(id, exit, first);
    }

    fn for_each(&mut self, id: BoundId, steps: BoundId, variable: BoundId, body: BoundId) {
        let (element, first) = (self.enumerate(steps), self.jumps.len());
        self.arrive_at(Target::Statement(id));
        let exit = self.state.clone();
        if let &[_, item] = self.children(variable) {
            self.supply(item, element);
        }
        self.value(variable);
        self.statement(body);
        self.land(Jump::Continue, first);
        self.close_loop(id, exit, first);
    }

    fn close_loop(&mut self, id: BoundId, exit: State, first_jump: usize) {
        let again = std::mem::replace(&mut self.state, exit);
        self.jump_to(Target::Statement(id), again);
        self.land(Jump::Break, first_jump);
    }

    /// Visits what a `foreach` or a spread enumerates, and gives an element.
    pub(super) fn enumerate(&mut self, steps: BoundId) -> Value {
        let m = self.m;
        if self.syntax_kind(steps) != Some(Kind::ForEach) {
            let element = self.dereference(steps).ty.and_then(|ty| match *m.kind(ty) {
                TyKind::Array { element, .. } => Some(element),
                _ => m.is(ty, Known::String).then(|| self.cx.ty(Known::Char)),
            });
            return self.declared(element);
        }
        let &[get, ref rest @ ..] = self.children(steps) else { return Value::default() };
        let enumerator = self.value(get);
        let current = rest.iter().find_map(|&step| match &self.node(step).kind {
            BoundKind::Member { member, .. } => Some(member),
            _ => None,
        });
        current.map(|current| self.member_of(enumerator, current)).unwrap_or_default()
    }

    fn is_default_label(&self, label: BoundId) -> bool {
        self.syntax_kind(label) == Some(Kind::SwitchLabel) && self.children(label).is_empty()
    }

    fn switch_statement(&mut self, id: BoundId, tested: BoundId, sections: &[BoundId]) {
        let labels_of = |walker: &Self, section: BoundId| {
            let parts = walker.children(section);
            parts.split_at(
                parts.partition_point(|&part| walker.syntax_kind(part) == Some(Kind::SwitchLabel)),
            )
        };
        let labels = sections.iter().flat_map(|&section| labels_of(self, section).0);
        let patterns: Vec<_> =
            labels.filter_map(|&label| self.children(label).first().copied()).collect();
        let subject = self.subject(tested, &patterns);
        let mut default = None;
        for &section in sections {
            for &label in labels_of(self, section).0 {
                let &[pattern, ref guard @ ..] = self.children(label) else {
                    default = Some(section);
                    continue;
                };
                let unmatched = self.case(&subject, pattern, guard.first().copied());
                let matched = std::mem::replace(&mut self.state, unmatched);
                self.jump_to(Target::Statement(section), matched);
            }
        }
        let mut end = self.take_state();
        if let Some(section) = default {
            self.jump_to(Target::Statement(section), std::mem::take(&mut end));
        }
        let outer = self.switch.replace(id);
        for &section in sections {
            let first = self.jumps.len();
            self.arrive_at(Target::Statement(section));
            labels_of(self, section).1.iter().for_each(|&statement| self.statement(statement));
            self.land(Jump::Break, first);
            let after = self.take_state();
            end = self.joined(end, after);
        }
        (self.switch, self.state) = (outer, end);
    }

    fn goto(&mut self, id: BoundId) {
        self.block(id);
        let label = self.node(id).mentions.iter().find_map(|mention| match mention.target {
            Ok(Symbol::Local { at, .. }) => Some(Target::Label(at)),
            _ => None,
        });
        let state = self.take_state();
        if let Some(target) = label.or_else(|| self.section_for(self.children(id).first().copied()))
        {
            self.jump_to(target, state);
        }
    }

    /// The section that `goto case value` or `goto default` names.
    fn section_for(&self, value: Option<BoundId>) -> Option<Target> {
        let is_wanted = |&label: &BoundId| match (value, self.children(label)) {
            (None, _) => self.is_default_label(label),
            (Some(value), &[pattern])
                if self.syntax_kind(pattern) == Some(Kind::ConstantPattern) =>
            {
                self.children(pattern)
                    .iter()
                    .any(|&own| self.node(own).constant == self.node(value).constant)
            }
            _ => false,
        };
        let mut sections = self.children(self.switch?).iter().skip(1);
        sections
            .find(|&&section| self.children(section).iter().any(is_wanted))
            .map(|&found| Target::Statement(found))
    }

    /// A handler may start after any store of the code that it guards.
    fn try_statement(&mut self, block: BoundId, handlers: &[BoundId]) {
        let (outer, first_jump) = (self.null_stores.replace(Vec::new()), self.jumps.len());
        let mut interrupted = self.state.clone();
        self.statement(block);
        let mut stores = self.null_stores.replace(Vec::new()).unwrap_or_default();
        self.replay(&mut interrupted, &stores);
        let mut end = self.take_state();
        for &handler in handlers {
            self.state = interrupted.clone();
            if let (Some(Kind::Catch), &[variable, filter, block]) =
                (self.syntax_kind(handler), self.children(handler))
            {
                self.assign(variable, Value::not_null(self.node(variable).ty), false);
                self.assume(filter);
                self.statement(block);
                let after = self.take_state();
                end = self.joined(end, after);
            } else {
                stores.append(&mut self.finally(handler, &mut end, first_jump));
            }
        }
        stores.extend(self.null_stores.take().unwrap_or_default());
        self.null_stores = outer.map(|earlier| [earlier, stores].concat());
        self.state = end;
    }

    /// Adds its effects to each way out of the `try`, and gives the stores of the `catch` clauses
    /// before it.
    fn finally(&mut self, block: BoundId, end: &mut State, first_jump: usize) -> Vec<(Slot, Null)> {
        let in_catches = self.null_stores.replace(Vec::new()).unwrap_or_default();
        let mut start = self.take_state();
        self.replay(&mut start, &in_catches);
        self.state = start;
        let mut jumps = self.jumps.split_off(first_jump);
        self.statement(block);
        for exit in jumps.iter_mut().map(|(_, state)| state).chain([end]) {
            exit.meet(self.state.clone(), &self.slots.declared);
            self.replay(exit, self.null_stores.as_deref().unwrap_or_default());
        }
        self.jumps.append(&mut jumps);
        in_catches
    }

    fn replay(&self, state: &mut State, stores: &[(Slot, Null)]) {
        let declared = &self.slots.declared;
        stores.iter().for_each(|&(slot, null)| {
            state.set(slot, state.get(slot, declared).max(null), declared)
        });
    }
}
