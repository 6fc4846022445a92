//! How declarations and assignments change the sizes of variables.

use std::mem;

use sharpsight_semantic::{Bound, BoundId};
use sharpsight_syntax::BinaryOp;

use super::keys::{self, spelled};
use super::rebuilding::Rebuilding;
use super::summaries::Addition;
use super::values::{Operand, Value};
use super::walker::Walker;
use super::writes::Assigned;
use super::{LeadKind, StepKind};
use crate::growth::{Growth, SizeKind};

impl Walker<'_> {
    /// `id` is a `Declare`. A variable whose value is unknown becomes an input of its own.
    pub fn declare(&mut self, id: BoundId, mut value: Value) {
        let Some(key) = self.code.key(id) else { return };
        self.depths.insert(key.clone(), self.loops.len());
        if value.is_unknown() {
            let named = Value::at(self.own_path(&key), self.code.size_kind(id));
            value = Value { deferred: value.deferred, places: value.places, ..named };
        }
        self.store(&key, value);
    }

    /// A variable holds the largest of all that it is given.
    pub fn store(&mut self, key: &str, mut value: Value) {
        if self.is_quiet {
            return;
        }
        // What has another name may have been filled under that.
        value.starts_empty &= value.places.is_empty();
        self.note_aliases(key, mem::take(&mut value.places));
        let Some(old) = self.values.get(key) else {
            self.values.insert(key.to_owned(), value);
            return;
        };
        let joined = if old.path.as_deref().is_some_and(|path| keys::is_own_of(path, key)) {
            // Its size is a variable of its own, which stands for all that it ever holds.
            let Value { deferred, functions, .. } = old.clone().either(value);
            Value { deferred, functions, ..old.clone() }
        } else {
            old.clone().either(value)
        };
        if joined != *old {
            self.values.insert(key.to_owned(), joined);
            self.changed.insert(key.to_owned());
        }
    }

    /// Gives up on telling a place's size from the inputs, and makes it a variable of its own.
    pub fn forget(&mut self, key: &str) {
        let path = Some(keys::own(key, false).into());
        let old = self.values.entry(key.to_owned()).or_default();
        if old.path != path {
            let Value { deferred, functions, .. } = mem::take(old);
            *old = Value { path, deferred, functions, ..Value::default() };
            self.changed.insert(key.to_owned());
        }
    }

    /// How many loops are around the declaration of the variable that a key starts at.
    pub fn depth_of(&self, key: &str) -> usize {
        self.depths.get(keys::root_of(key)).copied().unwrap_or(0)
    }

    /// Adds to a number or a collection, each time that the current place runs.
    pub fn grow(&mut self, key: &str, current: Value, by: &Growth) {
        let names = self.names_of(key);
        let oldest = names.iter().map(|name| self.depth_of(name)).min().unwrap_or(0);
        let amount = self.times(oldest).times(by);
        for name in names {
            self.grow_in_all(&name, current.clone(), &amount);
        }
    }

    /// Adds an amount that is the total over all loops.
    pub fn grow_in_all(&mut self, key: &str, current: Value, amount: &Growth) {
        let is_local = keys::is_local(key);
        if self.is_quiet || is_local && amount.is_constant() && self.self_calls.is_empty() {
            return;
        }
        if !is_local {
            let (amount, before) = (amount.clone(), current.size.clone());
            self.additions.push(Addition { path: key.to_owned(), amount, before });
        }
        // An element of a new table, as in `counts[key]++`, starts from nothing.
        let is_new = current.is_unknown() && self.is_element_of_new_table(key);
        let current = if is_new { Value::SMALL } else { Value { places: Vec::new(), ..current } };
        self.values.entry(key.to_owned()).or_insert_with(|| current.clone());
        self.store(key, Value { size: current.size.map(|size| size.plus(amount)), ..current });
    }

    fn is_element_of_new_table(&self, key: &str) -> bool {
        let table = key.strip_suffix("[]").and_then(|table| self.values.get(table));
        table.is_some_and(|table| table.starts_empty)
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
        let (Some(key), Some(source)) = (self.code.key(target), source) else {
            let value = self.with_placeholder(current, |walker| walker.visit_if_any(source));
            match self.code.key(target) {
                Some(key) => self.forget(&key),
                None => self.lose(&Operand { node: target, value: value.clone() }),
            }
            return value;
        };
        let is_repeated = self.loops.len() > self.depth_of(&key);
        let wraps_itself = is_repeated
            && self.code.is_sequence(target)
            && self.code.mentions(source, &key)
            && self.values.contains_key(&key);
        let mut value = match wraps_itself {
            true => self.wrapped_again(&key, source),
            false => {
                let own = Value::at(self.own_path_of(&key), self.code.size_kind(target));
                let old = if current.is_unknown() { own } else { current.clone() };
                self.with_placeholder(old, |walker| walker.visit(source))
            }
        };
        self.resize(target, &Operand { node: source, value: value.clone() });
        if !keys::is_local(&key) {
            self.lose(&Operand { node: target, value: value.clone() });
        }

        if let Some(limit) = self.limit_of_counter(&key)
            && self.code.is_number(target)
        {
            self.store(&key, Value::sized(limit));
        } else if let Some(added) = self.added_to_itself(target, &key, source) {
            self.note_regrowth(target, source, &current);
            let deferred = current.deferred.plus(&value.deferred);
            self.grow(&key, Value { deferred, starts_empty: false, ..current }, &added);
        } else if self.feeds_on_itself(target, &key, source, is_repeated) {
            self.forget(&key);
            self.store(&key, value.clone());
            self.note_long_strings(&Growth::of(keys::own(&key, false), SizeKind::Text));
            if !keys::is_local(&key) {
                let amount = Growth::described(&format!("what is added to {}", spelled(&key)));
                self.additions.push(Addition { path: key.clone(), amount, before: current.size });
            }
        } else {
            self.replace(target, &key, current, Operand { node: source, value: value.clone() });
        }
        // The value of `buckets[key] = bucket = []` is what `bucket` holds.
        if self.code.ty(target).is_some_and(|ty| self.code.can_change_in_place(ty)) {
            value.places.push(key);
        }
        value
    }

    /// Charges `builder.Length = n` or `list.Capacity = n`, if that is the assignment.
    fn resize(&mut self, target: BoundId, amount: &Operand) {
        let code = self.code;
        let resized = code.subject_of_any(target, &["Length", "Capacity"]);
        let Some(resized) = resized.filter(|&it| code.has_elements(it)) else { return };
        let (size, current) = (self.size(amount.node, &amount.value), self.visit(resized));
        // `builder.Length -= 1` only cuts.
        if code
            .contains(amount.node, |it| matches!(it, Bound::Binary { op: BinaryOp::Subtract, .. }))
        {
            return;
        }
        self.charge(target, StepKind::KnownOperation, || code.label(target), &size);
        for place in current.places.clone() {
            self.grow_in_all(&place, current.clone(), &size);
        }
    }

    /// Gives a place a value that is not made from its old one.
    fn replace(&mut self, target: BoundId, key: &str, current: Value, source: Operand) {
        let code = self.code;
        if !self.is_quiet && !self.values.contains_key(key) {
            if !current.is_unknown() {
                self.values.insert(key.to_owned(), Value { places: Vec::new(), ..current });
            } else if !self.is_element_of_new_table(key) {
                let own = Value::at(self.own_path_of(key), code.size_kind(target));
                self.values.insert(key.to_owned(), own);
            }
        }
        // In a loop, `a = b + 1` beside `b = a` creeps up by one in each round.
        let adds = |id| code.extends(id) || matches!(code.binary(id), Some((_, BinaryOp::Add, _)));
        let creeps = self.loops.len() > self.depth_of(key)
            && code.subtree(source.node).any(adds)
            && code.subtree(source.node).any(|id| self.is_reassigned(id));
        let drift = if creeps { self.times(self.depth_of(key)) } else { Growth::ONE };
        let size = source.value.size.as_ref().map(|size| size.plus(&drift));
        self.store(key, Value { size, ..source.value });
    }

    /// Evaluates the right side of `kept = kept.Where(…)` in a loop. Each round adds a layer, and an
    /// enumeration goes through all of them.
    fn wrapped_again(&mut self, key: &str, source: BoundId) -> Value {
        let layers = self.values.get_mut(key).map(|it| mem::take(&mut it.deferred));
        let (layers, mut value) = (layers.unwrap_or_default(), self.visit(source));
        if value.deferred.is_constant() {
            let operation = || format!("enumerating {}", spelled(key));
            self.charge(source, StepKind::KnownOperation, operation, &layers);
        } else {
            value.deferred = value.deferred.times(&self.times(self.depth_of(key)));
        }
        if let Some(stored) = self.values.get_mut(key) {
            stored.deferred = stored.deferred.plus(&layers);
        }
        value
    }

    fn note_regrowth(&mut self, target: BoundId, source: BoundId, current: &Value) {
        let copies = self.code.is_sequence(target)
            && !self.code.type_name(target).starts_with("IEnumerable")
            && !self.code.type_name(target).starts_with("Immutable");
        if self.code.is_string(target) {
            // If its size is not followed, that size stands for what it grows to.
            if current.has_no_origin() && self.is_in_loop() {
                self.note_long_strings(&self.size(target, current));
            }
            self.note_lead_on(target, LeadKind::GrownString, source, "");
        } else if copies {
            self.note_lead_on(target, LeadKind::GrownCopy, source, "");
        }
    }

    /// What the condition of a loop around the current place limits a variable to.
    fn limit_of_counter(&self, key: &str) -> Option<Growth> {
        let mut counters = self.loops.iter().flat_map(|around| &around.counters);
        Some(counters.find(|counter| counter.key == key)?.limit.clone())
    }

    /// What `total = total + a + b` or `line = $"{line},{item}"` adds to its target. None for any
    /// other form of assignment.
    fn added_to_itself(&mut self, target: BoundId, key: &str, source: BoundId) -> Option<Growth> {
        let code = self.code;
        let (own, others): (Vec<BoundId>, Vec<BoundId>) =
            self.summands(source).iter().partition(|&&summand| code.is_own(summand, key));
        // An `object` may hold a string.
        code.size_kind(target).or(code.size_kind(code.bare(source)))?;
        if own.len() == 1 && !others.is_empty() && !others.iter().any(|&it| code.mentions(it, key))
        {
            let mut added = Growth::ONE;
            for other in others {
                // A number in a text takes a few characters.
                if code.is_number(target) || code.has_elements(code.bare(other)) {
                    added = added.plus(&self.size_of(code.bare(other)));
                }
            }
            return Some(added);
        }
        let is_extended = code.has_elements(target)
            && own.is_empty()
            && code.rebuilding(key, source, &self.writes) == Rebuilding::Extended;
        if !is_extended {
            return None;
        }
        let old = self.values.insert(key.to_owned(), Value::SMALL);
        let added = self.size_of(source);
        match old {
            Some(old) => self.values.insert(key.to_owned(), old),
            None => self.values.remove(key),
        };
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
    fn feeds_on_itself(
        &self,
        target: BoundId,
        key: &str,
        source: BoundId,
        is_repeated: bool,
    ) -> bool {
        let code = self.code;
        // A loop around a call of this function repeats what it does to a field.
        if !is_repeated && keys::is_variable(key) || code.size_kind(target).is_none() {
            return false;
        }
        if code.rebuilding(key, source, &self.writes) == Rebuilding::Multiplied {
            return true;
        }
        let value = code.resolved(source, &self.writes);
        let is_changing =
            |id: BoundId| code.is_own(id, key) || is_repeated && self.is_reassigned(id);
        if let Some((left, BinaryOp::Multiply | BinaryOp::ShiftLeft, right)) = code.binary(value)
            && (is_changing(left) || is_changing(right))
        {
            return true;
        }
        let summands = self.summands(value);
        summands.iter().filter(|&&it| code.subtree(it).any(is_changing)).count() > 1
    }

    /// Whether a node names a place that is given a value after its declaration.
    fn is_reassigned(&self, id: BoundId) -> bool {
        let Some(key) = self.code.key(id) else { return false };
        self.writes.iter().any(|write| {
            write.key == key && write.value.is_some() && !self.code.is_declaration(write.node)
        })
    }
}
