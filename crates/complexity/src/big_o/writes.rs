//! Lists the places in a body that change a variable or a collection.

use sharpsight_semantic::{Bound, BoundId, RefKind};
use sharpsight_syntax::UnaryOp;

use super::code::Code;
use super::keys;
use super::library::{GROWING, SHRINKING, has};
use super::moves::Move;

pub struct Write {
    /// The place that changes.
    pub key: String,
    pub how: Move,
    /// The declaration, assignment, operator or call that changes it.
    pub node: BoundId,
    /// What it is set to, where that is written out.
    pub value: Option<BoundId>,
}

/// One target of an assignment. A deconstruction has several.
pub struct Assigned {
    pub target: BoundId,
    /// None in `(a, b) = pair`, where no expression stands for the one value.
    pub value: Option<BoundId>,
}

impl Code<'_> {
    /// The writes at and below a node, in source order.
    pub fn writes(self, root: BoundId) -> Vec<Write> {
        let mut writes = Vec::new();
        for node in self.subtree(root) {
            self.add_writes(node, &mut writes);
        }
        // How an assignment moves its target depends on the other writes: `i += step` rises only
        // if `step` stays positive.
        let moves: Vec<_> = writes
            .iter()
            .map(|write| match write.value {
                Some(value) if !self.is_declaration(write.node) => {
                    self.movement(&write.key, value, &writes)
                }
                _ => write.how,
            })
            .collect();
        for (write, how) in writes.iter_mut().zip(moves) {
            write.how = how;
        }
        writes
    }

    fn add_writes(self, node: BoundId, writes: &mut Vec<Write>) {
        let mut add = |target, how, value| {
            if let Some(key) = self.key(target) {
                writes.push(Write { key, how, node, value });
            }
        };
        match self.shape(node) {
            Bound::Unary { op: UnaryOp::PreIncrement | UnaryOp::PostIncrement, operand } => {
                add(operand, Move::Up, None);
            }
            Bound::Unary { op: UnaryOp::PreDecrement | UnaryOp::PostDecrement, operand } => {
                add(operand, Move::Down, None);
            }
            Bound::Declare { value, .. } => add(node, Move::Any, value),
            Bound::Assign { target, value } | Bound::CompoundAssign { target, value } => {
                for Assigned { target, value } in self.assigned(target, value) {
                    add(target, Move::Any, value);
                }
            }
            Bound::Call { call, arguments, .. } => {
                let name = self.model.member(call.target.id).name;
                if let Some(collection) = self.subject(node)
                    && !self.is_string(collection)
                {
                    if has(GROWING, &name) {
                        add(collection, Move::Grown, None);
                    } else if has(SHRINKING, &name) {
                        add(collection, Move::Shrunk, None);
                    }
                }
                for (binding, &argument) in call.arguments.iter().zip(arguments) {
                    if matches!(binding.ref_kind, RefKind::Ref | RefKind::Out) {
                        add(argument, Move::Any, None);
                    }
                }
            }
            _ => {}
        }
    }

    /// The targets of an assignment: `(a, b) = (b, a + b)` pairs each with its value.
    pub fn assigned(self, target: BoundId, value: BoundId) -> Vec<Assigned> {
        let Bound::Tuple { elements: targets } = self.shape(target) else {
            return vec![Assigned { target, value: Some(value) }];
        };
        let values = match self.bare_shape(value) {
            Bound::Tuple { elements } => elements,
            _ => &[],
        };
        let mut found = Vec::new();
        for (position, &target) in targets.iter().enumerate() {
            if let Some(&value) = values.get(position) {
                found.extend(self.assigned(target, value));
            } else if matches!(self.shape(target), Bound::Tuple { .. }) {
                found.extend(self.subtree(target).map(|target| Assigned { target, value: None }));
            } else {
                found.push(Assigned { target, value: None });
            }
        }
        found
    }

    /// Whether a call of a source member both reads and sets a variable: `Scan(text, ref at)`, or
    /// `Scan(text, at, out at)`.
    pub fn hands_on(self, node: BoundId, key: &str) -> bool {
        let Bound::Call { call, arguments, .. } = self.shape(node) else { return false };
        self.model.is_source(self.model.member(call.target.id).owner)
            && call.arguments.iter().zip(arguments).any(|(binding, &argument)| {
                binding.ref_kind != RefKind::Out && self.is_key(argument, key)
            })
    }

    /// The value of a local that is given one only once, or else the node itself.
    pub fn resolved(self, id: BoundId, writes: &[Write]) -> BoundId {
        let Some(key) = self.key(id) else { return id };
        if !keys::is_local(&key) || !keys::is_variable(&key) {
            return id;
        }
        let is_bare_declaration =
            |write: &Write| write.value.is_none() && self.is_declaration(write.node);
        let mut own = writes.iter().filter(|write| write.key == key && !is_bare_declaration(write));
        match (own.next(), own.next()) {
            (Some(only), None) => only.value.unwrap_or(id),
            _ => id,
        }
    }
}
