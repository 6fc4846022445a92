//! Statements: the dispatch by kind, blocks, `if` and the loops.

use smallvec::SmallVec;

use super::jumps::{Jump, Target};
use super::{Domain, Flow};
use crate::{Bound, BoundId};

/// A loop whose body is being walked.
struct OpenLoop {
    statement: BoundId,
    /// How many jumps were waiting when it started. The later ones were made inside it.
    first_jump: usize,
}

/// An `if` of a ladder, whose `else` is being walked.
struct OpenIf<S> {
    statement: BoundId,
    after_then: S,
}

impl<D: Domain> Flow<'_, D> {
    /// Walks a statement, or an expression that stands in the place of one.
    pub fn statement(&mut self, id: BoundId) {
        let shape = self.shape(id);
        if let Bound::Labeled { label_at, .. } = shape {
            self.arrive_at(Target::Label(label_at));
        }
        D::enter(self, id);
        match shape {
            Bound::Absent | Bound::Empty => {}
            Bound::Root { parts: statements } | Bound::Block { statements } => {
                self.statements(statements);
            }
            Bound::ExpressionStatement { expression } => self.expression(expression),
            Bound::YieldReturn { value } => self.expression(value),
            Bound::LocalFunction { .. } => D::local_function(self, id),

            Bound::If { condition, then, otherwise } => self.if_ladder(condition, then, otherwise),
            Bound::Switch { value, sections } => self.switch_statement(value, sections),
            Bound::While { condition, body } => self.for_loop(id, Some(condition), body, None),
            Bound::For { initializers, condition, incrementors, body } => {
                self.statement(initializers);
                self.for_loop(id, condition, body, Some(incrementors));
            }
            Bound::Do { body, condition } => self.do_loop(id, body, condition),
            Bound::ForEach { source, variable, body } => self.for_each(id, source, variable, body),
            Bound::Try { block, catches, finally } => self.try_statement(block, catches, finally),

            // A jump with nothing to leave is an error, and the compiler goes on after it.
            Bound::Break if self.frame.loops == 0 && self.frame.sections.is_empty() => {}
            Bound::Continue if self.frame.loops == 0 => {}
            Bound::Break => self.start_jump(Jump::Break),
            Bound::Continue => self.start_jump(Jump::Continue),
            Bound::Goto { label_at } => self.goto(Target::Label(label_at)),
            Bound::GotoCase { value } => self.goto_case(value),
            Bound::GotoDefault => self.goto_default(),
            Bound::Return { value } => {
                if let Some(value) = value {
                    self.expression(value);
                }
                self.exit_by(id);
            }
            Bound::YieldBreak => self.exit_by(id),
            Bound::ThrowStatement { exception } => {
                if let Some(exception) = exception {
                    self.expression(exception);
                }
                self.stop();
            }

            Bound::Labeled { statement: inner, .. }
            | Bound::CheckedStatement { block: inner }
            | Bound::Unsafe { block: inner }
            | Bound::UsingDeclaration { declaration: inner, .. } => self.statement(inner),
            Bound::Using { resource, body, .. } | Bound::Fixed { declaration: resource, body } => {
                self.expression(resource);
                self.statement(body);
            }
            Bound::Lock { monitor, body } => {
                D::monitor(self, monitor);
                self.statement(body);
            }
            _ => self.expression(id),
        }
        D::leave(self, id);
    }

    /// Local functions come last, when the states in which they are called are known.
    pub(super) fn statements(&mut self, statements: &[BoundId]) {
        let mut functions = Vec::new();
        for &statement in statements {
            match self.shape(statement) {
                Bound::LocalFunction { .. } => functions.push(statement),
                _ => self.statement(statement),
            }
        }
        for function in functions {
            self.statement(function);
        }
    }

    /// Walks an `if` with all its `else if`s. There can be thousands, so it does not recurse.
    fn if_ladder(&mut self, condition: BoundId, then: BoundId, mut rest: Option<BoundId>) {
        let after_first = self.branch(condition, then);
        let mut rungs = SmallVec::<[_; 2]>::new();
        while let Some(statement) = rest {
            let Bound::If { condition, then, otherwise } = self.shape(statement) else {
                self.statement(statement);
                break;
            };
            D::enter(self, statement);
            rungs.push(OpenIf { statement, after_then: self.branch(condition, then) });
            rest = otherwise;
        }
        while let Some(rung) = rungs.pop() {
            self.join(rung.after_then);
            D::leave(self, rung.statement);
        }
        self.join(after_first);
    }

    /// Gives the state after `then`, and goes on where the condition is false.
    fn branch(&mut self, condition: BoundId, then: BoundId) -> D::State {
        let when_false = self.assume(Some(condition));
        self.statement(then);
        std::mem::replace(&mut self.state, when_false)
    }

    /// Walks a `while`, or a `for` after its initializers.
    fn for_loop(
        &mut self,
        id: BoundId,
        condition: Option<BoundId>,
        body: BoundId,
        incrementors: Option<BoundId>,
    ) {
        let open = self.open_loop(id);
        let exit = self.assume(condition);
        self.loop_body(&open, body);
        if let Some(incrementors) = incrementors {
            self.statement(incrementors);
        }
        self.close_loop(open, exit);
    }

    fn do_loop(&mut self, id: BoundId, body: BoundId, condition: BoundId) {
        let open = self.open_loop(id);
        self.loop_body(&open, body);
        let exit = self.assume(Some(condition));
        self.close_loop(open, exit);
    }

    fn for_each(&mut self, id: BoundId, source: BoundId, variable: BoundId, body: BoundId) {
        D::collection(self, source, variable);
        let open = self.open_loop(id);
        let exit = self.state.clone();
        self.expression(variable);
        self.loop_body(&open, body);
        self.close_loop(open, exit);
    }

    fn open_loop(&mut self, statement: BoundId) -> OpenLoop {
        self.arrive_at(Target::Statement(statement));
        OpenLoop { statement, first_jump: self.frame.jumps.len() }
    }

    fn loop_body(&mut self, open: &OpenLoop, body: BoundId) {
        self.frame.loops += 1;
        self.statement(body);
        self.frame.loops -= 1;
        self.land(Jump::Continue, open.first_jump);
    }

    /// Sends the current state into the next round, and goes on from `exit` and the `break`s.
    fn close_loop(&mut self, open: OpenLoop, exit: D::State) {
        let next_round = std::mem::replace(&mut self.state, exit);
        self.send_to(Target::Statement(open.statement), next_round);
        self.land(Jump::Break, open.first_jump);
    }
}
