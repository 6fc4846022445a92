//! The conditions that a helper's call decides, as `Lock(group, policy: null)` decides
//! `policy != null`.

use sharpsight_semantic::{Body, Bound, BoundId, Constant, Symbol};
use sharpsight_syntax::{BinaryOp, UnaryOp};

use super::evaluator::{Evaluator, FrameId};
use super::value::{Value, is_partly_unknown};

impl<'s> Evaluator<'_, 's> {
    /// None if only a run would tell.
    pub(super) fn truth(&self, frame: FrameId, body: &Body, condition: BoundId) -> Option<bool> {
        if let Some(Constant::Bool(value)) = body[condition].constant {
            return Some(value);
        }
        let is_null_constant = |id: BoundId| matches!(body[id].constant, Some(Constant::Null));
        match body.shape(condition) {
            Bound::Unary { op: UnaryOp::Not, operand } => Some(!self.truth(frame, body, operand)?),
            Bound::Binary { left, op: op @ (BinaryOp::Equal | BinaryOp::NotEqual), right }
                if is_null_constant(right) =>
            {
                Some(self.is_null(frame, body, left)? == (op == BinaryOp::Equal))
            }
            Bound::Is { value, pattern } => {
                let (pattern, wants_null) = match body.shape(pattern) {
                    Bound::NotPattern { pattern } => (pattern, false),
                    _ => (pattern, true),
                };
                let Bound::ConstantPattern { value: constant } = body.shape(pattern) else {
                    return None;
                };
                let is_null = self.is_null(frame, body, value)?;
                is_null_constant(constant).then_some(is_null == wants_null)
            }
            _ => match self.argument(frame, body, condition)? {
                &Value::Bool(value) => Some(value),
                _ => None,
            },
        }
    }

    fn is_null(&self, frame: FrameId, body: &Body, id: BoundId) -> Option<bool> {
        match self.argument(frame, body, id)? {
            Value::Null => Some(true),
            Value::Text(text) if !is_partly_unknown(text) => Some(false),
            Value::Function(_) | Value::Method(_) => Some(false),
            // A builder that no caller was found for is made up, and may as well be `null`.
            Value::Builder(_) if self.active.len() > usize::from(self.uncalled.is_some()) => {
                Some(false)
            }
            _ => None,
        }
    }

    /// The value of a parameter. A local does not count, since a loop, a lambda or an `out`
    /// argument may change it unseen.
    fn argument(&self, frame: FrameId, body: &Body, id: BoundId) -> Option<&Value<'s>> {
        match body.shape(id) {
            Bound::Convert { operand, .. } => self.argument(frame, body, operand),
            Bound::Variable { symbol: symbol @ Symbol::Parameter { .. }, .. } => {
                self.frame(frame).variables.get(&symbol.into())
            }
            _ => None,
        }
    }
}
