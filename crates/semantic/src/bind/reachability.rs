//! Whether a statement can run to its end (the standard's "End points and reachability").

use sharpsight_syntax::Kind;

use super::Binder;
use crate::{BoundId, BoundKind, Constant};

impl Binder<'_, '_> {
    pub(super) fn completes(&self, id: BoundId) -> bool {
        let node = self.node(id);
        let BoundKind::Syntax(kind) = node.kind else { return true };
        let is = |condition: BoundId, value| {
            self.node(condition).constant == Some(Constant::Bool(value))
        };
        let is_endless = |condition: BoundId| {
            is(condition, true) || matches!(self.node(condition).kind, BoundKind::Absent)
        };
        match (kind, node.children.as_slice()) {
            (
                Kind::Return
                | Kind::ThrowStatement
                | Kind::Goto
                | Kind::Break
                | Kind::Continue
                | Kind::YieldBreak,
                _,
            ) => false,
            (Kind::Block | Kind::SwitchSection, statements) => {
                // A label is taken to be reachable.
                statements.iter().fold(true, |reachable, &next| {
                    (reachable || self.is_kind(next, Kind::Labeled)) && self.completes(next)
                })
            }
            (Kind::If, &[condition, then]) => !is(condition, true) || self.completes(then),
            (Kind::If, &[condition, then, otherwise]) => {
                (!is(condition, false) && self.completes(then))
                    || (!is(condition, true) && self.completes(otherwise))
            }
            (Kind::While, &[condition, body]) | (Kind::For, &[_, condition, _, body]) => {
                !is_endless(condition) || self.jumps(body, Kind::Break)
            }
            (Kind::Do, &[body, condition]) => {
                self.jumps(body, Kind::Break)
                    || (!is(condition, true)
                        && (self.completes(body) || self.jumps(body, Kind::Continue)))
            }
            (Kind::Switch, [_, sections @ ..]) => {
                let is_default = |&label: &BoundId| {
                    self.is_kind(label, Kind::SwitchLabel) && self.node(label).children.is_empty()
                };
                !sections.iter().any(|&section| self.node(section).children.iter().any(is_default))
                    || sections.iter().any(|&section| self.jumps(section, Kind::Break))
            }
            (Kind::Try, parts) => {
                let finally = parts[1..].last().filter(|&&last| self.is_kind(last, Kind::Block));
                parts.iter().any(|part| Some(part) != finally && self.completes(*part))
                    && finally.is_none_or(|&block| self.completes(block))
            }
            (Kind::Using, &[_, body, ..]) => self.completes(body),
            (
                Kind::Catch
                | Kind::Lock
                | Kind::Fixed
                | Kind::Unsafe
                | Kind::CheckedStatement
                | Kind::Labeled,
                &[.., last],
            ) => self.completes(last),
            _ => true,
        }
    }

    pub(super) fn is_kind(&self, id: BoundId, kind: Kind) -> bool {
        matches!(self.node(id).kind, BoundKind::Syntax(other) if other == kind)
    }

    /// Whether a `break` or `continue` in a statement leaves it.
    fn jumps(&self, id: BoundId, jump: Kind) -> bool {
        match self.node(id).kind {
            BoundKind::Syntax(kind) if kind == jump => true,
            BoundKind::Syntax(Kind::While | Kind::Do | Kind::For | Kind::ForEach) => false,
            BoundKind::Syntax(Kind::Switch) if jump == Kind::Break => false,
            BoundKind::Syntax(_) if self.node(id).ty.is_none() => {
                self.node(id).children.iter().any(|&child| self.jumps(child, jump))
            }
            _ => false,
        }
    }
}
