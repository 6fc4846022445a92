//! Walks statements in order, and keeps the conditions under which each runs.

use sharpsight_semantic::{Body, Bound, BoundId};
use sharpsight_syntax::BinaryOp;

use super::evaluator::{Evaluator, FrameId};
use super::value::{Value, one_line};

pub(super) struct Condition {
    text: String,
    /// A loop may run no turn, but answers do not name it as the condition of a step.
    is_loop: bool,
}

impl Condition {
    /// Like a loop, a function that the walk saw no call of may run any number of times.
    pub fn of_uncalled_function() -> Self {
        Self { text: "its function is called".to_owned(), is_loop: true }
    }
}

/// `!(ready)` for `ready`, and the other way round.
pub fn negation(condition: &str) -> String {
    if let Some(name) = condition.strip_prefix('!')
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'))
    {
        return name.to_owned();
    }
    let inner = condition.strip_prefix("!(").and_then(|rest| rest.strip_suffix(')'));
    // `!(a) && (b)` starts and ends alike, and is no negation.
    let is_whole = |inner: &&str| {
        let mut depth = 0;
        inner.chars().all(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth >= 0
        })
    };
    inner.filter(is_whole).map_or_else(|| format!("!({condition})"), str::to_owned)
}

impl<'s> Evaluator<'_, 's> {
    pub(super) fn all_conditions(&self) -> Vec<String> {
        self.conditions.iter().map(|condition| condition.text.clone()).collect()
    }

    /// The conditions around the current place that are no loops.
    pub(super) fn branch_conditions(&self) -> Vec<String> {
        let branches = self.conditions.iter().filter(|condition| !condition.is_loop);
        branches.map(|condition| condition.text.clone()).collect()
    }

    /// Walks a statement, or an expression whose value is not followed.
    pub(super) fn walk(&mut self, frame: FrameId, body: &Body, id: BoundId) {
        match body.shape(id) {
            // It is walked when it is called.
            Bound::LocalFunction { .. } => {}
            Bound::Block { statements } => {
                self.walk_in_turn(frame, body, statements.iter().copied())
            }
            Bound::Declare { symbol, value: Some(value) } => {
                let value = self.evaluate(frame, value);
                self.frame_mut(frame).variables.insert(symbol.into(), value);
            }
            Bound::If { condition, then, otherwise } => {
                let truth = self.truth(frame, body, condition);
                let passes = matches!(self.evaluate(frame, condition), Value::Instance(_));
                if let Some(truth) = truth.or(passes.then_some(true)) {
                    if let Some(taken) = if truth { Some(then) } else { otherwise } {
                        self.evaluate(frame, taken);
                    }
                    return;
                }
                let text = one_line(self.source(frame, condition));
                self.walk_if(text.clone(), frame, then);
                if let Some(otherwise) = otherwise {
                    self.walk_if(negation(&text), frame, otherwise);
                }
            }
            Bound::Binary {
                left,
                op: op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr),
                right,
            } => {
                self.evaluate(frame, left);
                let text = one_line(self.source(frame, left));
                let text = if op == BinaryOp::LogicalAnd { text } else { negation(&text) };
                self.walk_if(text, frame, right);
            }
            Bound::SwitchSection { labels: &[label, ..], .. }
            | Bound::SwitchArm { pattern: label, .. } => {
                let text = one_line(self.source(frame, label));
                for part in body.children(id) {
                    self.walk_if(text.trim_end_matches(':').to_owned(), frame, part);
                }
            }
            Bound::Catch { block, .. } => {
                self.walk_if("an exception is caught".to_owned(), frame, block);
            }
            Bound::ForEach { source, variable, body: turn } => {
                self.walk_each(frame, body, source, variable, turn);
            }
            Bound::While { condition, .. } | Bound::For { condition: Some(condition), .. } => {
                let text = one_line(self.source(frame, condition));
                for part in body.children(id) {
                    self.walk_under(Condition { text: text.clone(), is_loop: true }, frame, part);
                }
            }
            Bound::Return { value: Some(value) } => {
                let operand = self.operand(frame, value);
                self.returned.push(operand);
            }
            _ => {
                for part in body.children(id) {
                    self.evaluate(frame, part);
                }
            }
        }
    }

    /// What follows `if (open) return;` runs only if `!(open)`.
    pub(super) fn walk_in_turn(
        &mut self,
        frame: FrameId,
        body: &Body,
        statements: impl Iterator<Item = BoundId>,
    ) {
        let outer = self.conditions.len();
        for statement in statements {
            let Bound::If { condition, then, otherwise } = body.shape(statement) else {
                self.evaluate(frame, statement);
                continue;
            };
            let truth = self.truth(frame, body, condition);
            self.evaluate(frame, statement);
            let then = Some(then).filter(|_| truth != Some(false));
            let otherwise = otherwise.filter(|_| truth != Some(true));
            if truth.is_some() && then.or(otherwise).is_some_and(|taken| leaves(body, taken)) {
                break;
            }
            let text = one_line(self.source(frame, condition));
            if then.is_some_and(|it| may_leave(body, it)) && !is_once_flag(body, condition) {
                self.conditions.push(Condition { text: negation(&text), is_loop: false });
            } else if otherwise.is_some_and(|it| may_leave(body, it)) {
                self.conditions.push(Condition { text, is_loop: false });
            }
        }
        self.conditions.truncate(outer);
    }

    /// The value of `condition ? then : otherwise`.
    pub(super) fn choose(
        &mut self,
        frame: FrameId,
        condition: BoundId,
        then: BoundId,
        otherwise: BoundId,
    ) -> Value<'s> {
        if let Some(truth) = self.truth(frame, &self.body(frame), condition) {
            return self.evaluate(frame, if truth { then } else { otherwise });
        }
        self.evaluate(frame, condition);
        let text = one_line(self.source(frame, condition));
        let first = self.walk_if(text.clone(), frame, then);
        let second = self.walk_if(negation(&text), frame, otherwise);
        if first.is_same(&second) { first } else { Value::Unknown }
    }

    /// A loop over a known list is walked once for each item.
    fn walk_each(
        &mut self,
        frame: FrameId,
        body: &Body,
        source: BoundId,
        variable: BoundId,
        turn: BoundId,
    ) {
        let collection = match body.shape(source) {
            Bound::Enumeration { get_enumerator, .. } => {
                body.children(get_enumerator).next().unwrap_or(source)
            }
            _ => source,
        };
        let declared = body.children(variable).find_map(|part| match body.shape(part) {
            Bound::Declare { symbol, .. } => Some(symbol),
            _ => None,
        });
        match (self.evaluate(frame, collection), declared) {
            (Value::List(items), Some(symbol))
                if items.iter().any(|item| !matches!(item, Value::Unknown)) =>
            {
                for item in items {
                    self.frame_mut(frame).variables.insert(symbol.into(), item);
                    self.evaluate(frame, turn);
                }
            }
            _ => {
                let text = format!("{} has items", one_line(self.source(frame, collection)));
                self.walk_under(Condition { text, is_loop: true }, frame, turn);
            }
        }
    }

    fn walk_if(&mut self, text: String, frame: FrameId, id: BoundId) -> Value<'s> {
        self.walk_under(Condition { text, is_loop: false }, frame, id)
    }

    fn walk_under(&mut self, condition: Condition, frame: FrameId, id: BoundId) -> Value<'s> {
        self.conditions.push(condition);
        let value = self.evaluate(frame, id);
        self.conditions.pop();
        value
    }
}

/// Whether a statement surely skips what follows it.
fn leaves(body: &Body, statement: BoundId) -> bool {
    match body.shape(statement) {
        Bound::Return { .. } | Bound::Continue | Bound::Break => true,
        Bound::Block { statements: &[.., last] } => leaves(body, last),
        _ => false,
    }
}

/// Whether a statement may skip what follows it, while the application still starts.
fn may_leave(body: &Body, statement: BoundId) -> bool {
    let mut pending = vec![statement];
    while let Some(id) = pending.pop() {
        match body.shape(id) {
            Bound::Return { .. } | Bound::Continue | Bound::Break => return true,
            Bound::Block { .. } | Bound::If { .. } => pending.extend(body.children(id)),
            _ => {}
        }
    }
    false
}

/// In `if (done) return; done = true;` the rest does run, on the first call.
fn is_once_flag(body: &Body, condition: BoundId) -> bool {
    let field = |id| match body.shape(id) {
        Bound::Member { member, .. } => Some(member.id),
        _ => None,
    };
    let Some(flag) = field(condition) else { return false };
    body.descendants().any(|id| match body.shape(id) {
        Bound::Assign { target, .. } => field(target) == Some(flag),
        _ => false,
    })
}
