//! Tells whether every path through a round of a loop makes progress.

use sharpsight_semantic::{Bound, BoundId};
use sharpsight_syntax::BinaryOp;

use super::code::Code;
use super::loops::Round;

/// Whether every path through a round leaves the loop or runs one of the nodes in `steps`.
pub fn always_takes(code: Code, round: Round, steps: &[BoundId]) -> bool {
    if steps.is_empty() {
        return false;
    }
    let condition = round.condition.map(|condition| code.bare(condition));
    let paths = Paths { code, steps, condition };
    // Not even a `continue` skips the incrementors.
    round.incrementors.is_some_and(|incrementors| paths.takes(incrementors))
        || paths.takes_in_turn(round.parts())
}

struct Paths<'a> {
    code: Code<'a>,
    steps: &'a [BoundId],
    /// The loop's own condition.
    condition: Option<BoundId>,
}

impl Paths<'_> {
    /// Whether every path through a node takes a step or leaves the loop.
    fn takes(&self, id: BoundId) -> bool {
        if self.steps.contains(&id) {
            return true;
        }
        match self.code.shape(id) {
            Bound::Return { .. }
            | Bound::ThrowStatement { .. }
            | Bound::Throw { .. }
            | Bound::YieldBreak
            | Bound::Break => true,
            Bound::If { condition, otherwise: None, .. } => self.takes(condition),
            Bound::If { condition, then, otherwise: Some(otherwise) }
            | Bound::Conditional { condition, then, otherwise } => {
                self.takes(condition) || self.takes(then) && self.takes(otherwise)
            }
            Bound::Switch { sections, .. } => {
                sections.iter().any(|&section| self.is_default(section))
                    && sections.iter().all(|&section| self.section_takes(section))
            }
            // What is inside these may not run at all.
            Bound::While { .. }
            | Bound::For { .. }
            | Bound::ForEach { .. }
            | Bound::Enumeration { .. }
            | Bound::Do { .. }
            | Bound::Try { .. }
            | Bound::SwitchExpression { .. }
            | Bound::ConditionalAccess { .. }
            | Bound::Lambda { .. }
            | Bound::LocalFunction { .. } => false,
            // `a && queue.TryDequeue(out x)` has run in whole whenever its loop goes on.
            Bound::Binary { left, op: BinaryOp::LogicalAnd, right } => {
                self.takes(left) || self.condition == Some(id) && self.takes(right)
            }
            Bound::Binary { left, op: BinaryOp::LogicalOr | BinaryOp::Coalesce, .. } => {
                self.takes(left)
            }
            _ => self.takes_in_turn(self.code.body.children(id)),
        }
    }

    /// The same for nodes that run one after the other.
    fn takes_in_turn(&self, parts: impl Iterator<Item = BoundId>) -> bool {
        for part in parts {
            if self.takes(part) {
                return true;
            }
            if self.skips(part) {
                return false;
            }
        }
        false
    }

    fn is_default(&self, section: BoundId) -> bool {
        let Bound::SwitchSection { labels, .. } = self.code.shape(section) else { return false };
        labels.iter().any(|&label| matches!(self.code.shape(label), Bound::DefaultLabel))
    }

    /// A `break` in a section leaves only the `switch`, so it is no progress.
    fn section_takes(&self, section: BoundId) -> bool {
        let code = self.code;
        let Bound::SwitchSection { labels, statements } = code.shape(section) else { return false };
        let is_break = |id| matches!(code.shape(id), Bound::Break);
        let before_break = match statements {
            &[ref before @ .., last] if is_break(last) => before,
            all => all,
        };
        let has_nested_break =
            || code.subtree(section).any(|inner| is_break(inner) && !statements.contains(&inner));
        self.takes_in_turn(labels.iter().chain(before_break).copied()) && !has_nested_break()
    }

    /// Whether a node can `continue` or jump before a step.
    fn skips(&self, id: BoundId) -> bool {
        match self.code.shape(id) {
            Bound::Continue | Bound::Goto { .. } | Bound::GotoCase { .. } | Bound::GotoDefault => {
                true
            }
            // A `continue` inside these is their own.
            Bound::While { .. }
            | Bound::For { .. }
            | Bound::ForEach { .. }
            | Bound::Do { .. }
            | Bound::Lambda { .. } => false,
            Bound::Block { statements } => {
                let mut before_step = statements.iter().take_while(|&&it| !self.takes(it));
                before_step.any(|&statement| self.skips(statement))
            }
            _ => {
                let is_statement = self.code.ty(id).is_none();
                is_statement && self.code.body.children(id).any(|part| self.skips(part))
            }
        }
    }
}
