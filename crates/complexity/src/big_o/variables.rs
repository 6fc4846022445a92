//! How declarations and assignments change the sizes of variables.

use std::mem;
use std::sync::Arc;

use sharpsight_semantic::{Bound, BoundId};
use sharpsight_syntax::BinaryOp;

use super::keys::{self, spelled};
use super::library::has;
use super::summaries::Addition;
use super::values::Value;
use super::walker::Walker;
use super::writes::Assigned;
use crate::growth::Growth;

/// Methods whose result may be larger than what they are given.
const REBUILDING: &str = "Concat Append Prepend Add AddRange Insert Replace Union";

impl Walker<'_> {
    /// `id` is a `Declare`. A variable whose value is unknown becomes an input of its own.
    pub fn declare(&mut self, id: BoundId, mut value: Value) {
        let Some(key) = self.code.key(id) else { return };
        self.depths.insert(key.clone(), self.loops.len());
        if value.size.is_none() && value.path.is_none() && value.function.is_none() {
            let named = Value::at(format!("~{}", spelled(&key)), self.code.size_kind(id));
            value = Value { deferred: value.deferred, ..named };
        }
        self.store(&key, value);
    }

    /// A variable holds the largest of all that it is given.
    pub fn store(&mut self, key: &str, value: Value) {
        if self.is_quiet {
            return;
        }
        let Some(old) = self.values.get_mut(key) else {
            self.values.insert(key.to_owned(), value);
            return;
        };
        let is_named_after_it = |path: &str| path.starts_with('~') && spelled(path) == spelled(key);
        if old.path.as_deref().is_some_and(is_named_after_it) {
            // Its size is a variable of its own, which stands for all that it ever holds.
            old.deferred = old.deferred.plus(&value.deferred);
            return;
        }
        let joined = old.clone().either(value);
        if joined != *old {
            *old = joined;
            self.changed.insert(key.to_owned());
        }
    }

    /// Gives up on telling a place's size from the inputs, and makes it a variable of its own.
    pub fn forget(&mut self, key: &str) {
        let path = Some(Arc::from(format!("~{}", spelled(key))));
        let old = self.values.entry(key.to_owned()).or_default();
        if old.path != path {
            *old = Value { path, deferred: mem::take(&mut old.deferred), ..Value::default() };
            self.changed.insert(key.to_owned());
        }
    }

    /// How many loops are around the declaration of the variable that a key starts at.
    fn depth_of(&self, key: &str) -> usize {
        self.depths.get(keys::root_of(key)).copied().unwrap_or(0)
    }

    /// Adds to a number or a collection, each time that the current place runs.
    pub fn grow(&mut self, key: &str, mut current: Value, by: &Growth) {
        let amount = self.times(self.depth_of(key)).times(by);
        let is_local = keys::is_local(key);
        if self.is_quiet || is_local && amount.is_constant() && self.self_calls.is_empty() {
            return;
        }
        if !is_local {
            self.additions.push(Addition { path: key.to_owned(), amount: amount.clone() });
        }
        // An element of a local table, as in `counts[key]++`, starts from nothing.
        if is_local && key.contains('[') && current.size.is_none() && current.path.is_none() {
            current = Value::SMALL;
        }
        self.values.entry(key.to_owned()).or_insert_with(|| current.clone());
        self.store(key, Value { size: current.size.map(|size| size.plus(&amount)), ..current });
    }

    /// Evaluates an assignment, a compound one or a deconstruction.
    pub fn assignment(&mut self, target: BoundId, value: BoundId) -> Value {
        let targets = self.code.assigned(target, value);
        if targets.iter().any(|assigned| assigned.value.is_none()) {
            self.visit(value);
        }
        let mut last = Value::default();
        for Assigned { target, value } in targets {
            last = self.assign(target, value);
        }
        last
    }

    fn assign(&mut self, target: BoundId, source: Option<BoundId>) -> Value {
        if self.code.is_declaration(target) {
            let value = self.visit_if_any(source);
            self.declare(target, value.clone());
            return value;
        }
        let current = self.written(target);
        self.placeholders.push(current.clone());
        let value = self.visit_if_any(source);
        self.placeholders.pop();
        let Some(key) = self.code.key(target) else { return value };
        let Some(source) = source else {
            self.forget(&key);
            return value;
        };

        let summands = self.summands(source);
        let is_repeated = self.loops.len() > self.depth_of(&key);
        if let Some(limit) = self.limit_of_counter(&key)
            && self.code.is_number(target)
        {
            self.store(&key, Value::sized(limit));
        } else if let Some(added) = self.added_to_itself(target, &key, &summands) {
            self.grow(&key, current, &added);
        } else if is_repeated && self.feeds_on_itself(&key, source) {
            self.forget(&key);
        } else {
            let initial = if current == Value::default() { value.clone() } else { current };
            self.values.entry(key.clone()).or_insert(initial);
            // In a loop, `a = b + 1` beside `b = a` creeps up by one in each round.
            let drift = if is_repeated && summands.len() > 1 {
                self.times(self.depth_of(&key))
            } else {
                Growth::ONE
            };
            let size = value.size.as_ref().map(|size| size.plus(&drift));
            self.store(&key, Value { size, ..value.clone() });
        }
        value
    }

    /// What the condition of a loop around the current place limits a variable to.
    fn limit_of_counter(&self, key: &str) -> Option<Growth> {
        let mut counters = self.loops.iter().flat_map(|around| &around.counters);
        Some(counters.find(|counter| counter.key == key)?.limit.clone())
    }

    /// What `total = total + a + b` adds to `total`. None for any other form of assignment.
    fn added_to_itself(
        &mut self,
        target: BoundId,
        key: &str,
        summands: &[BoundId],
    ) -> Option<Growth> {
        let code = self.code;
        let (own, others): (Vec<BoundId>, Vec<BoundId>) =
            summands.iter().partition(|&&summand| code.is_own(summand, key));
        if own.len() != 1 || others.is_empty() || others.iter().any(|&it| code.mentions(it, key)) {
            return None;
        }
        let mut added = Growth::ONE;
        for other in others {
            let mut size = self.size_of(other);
            if code.is_string(target) {
                size = self.length(other, &Value::sized(size));
            }
            added = added.plus(&size);
        }
        Some(added)
    }

    /// The operands of `a + b + c`, from the last to the first.
    fn summands(&self, id: BoundId) -> Vec<BoundId> {
        let mut found = Vec::new();
        let mut rest = id;
        while let Some((left, BinaryOp::Add, right)) = self.code.binary(rest) {
            found.push(right);
            rest = left;
        }
        found.push(rest);
        found
    }

    /// Whether repeating `key = source` may multiply the size: `x *= 2`, `s += s`, or `b = a + b`
    /// beside `a = b`.
    fn feeds_on_itself(&self, key: &str, source: BoundId) -> bool {
        let code = self.code;
        let value = code.resolved(source, &self.writes);
        let is_changing = |id: BoundId| code.is_own(id, key) || self.is_reassigned(id);
        if let Some((left, BinaryOp::Multiply | BinaryOp::ShiftLeft, right)) = code.binary(value)
            && (is_changing(left) || is_changing(right))
        {
            return true;
        }
        let summands = self.summands(value);
        if summands.iter().filter(|&&it| code.subtree(it).any(is_changing)).count() > 1 {
            return true;
        }
        let is_rebuilt = match code.bare_shape(value) {
            Bound::InterpolatedString { .. } | Bound::Collection { .. } => true,
            _ => code.member_name(value).is_some_and(|name| has(REBUILDING, name)),
        };
        is_rebuilt && code.mentions(value, key)
    }

    /// Whether a node names a place that is given a value after its declaration.
    fn is_reassigned(&self, id: BoundId) -> bool {
        let Some(key) = self.code.key(id) else { return false };
        self.writes.iter().any(|write| {
            write.key == key && write.value.is_some() && !self.code.is_declaration(write.node)
        })
    }
}
