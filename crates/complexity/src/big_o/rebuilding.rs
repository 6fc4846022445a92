//! Tells what an assignment that reads its own target does to the size of a text or a collection.

use sharpsight_semantic::{Bound, BoundId};
use sharpsight_syntax::BinaryOp;

use super::code::Code;
use super::library::has;
use super::writes::Write;

/// Methods whose result is as large as their operands together.
const EXTENDING: &str =
    "Concat Append Prepend Add AddRange Insert Union Join Format PadLeft PadRight Push Enqueue";
/// Those whose result may be a multiple of an operand.
const MULTIPLYING: &str = "Replace SelectMany Repeat Aggregate";
/// So many locals are followed to what they were given.
const MAX_LOCALS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Rebuilding {
    /// `text = text.Trim()`, or a value that does not come from the target.
    NoLarger,
    /// `line = $"{line},{item}"`
    Extended,
    /// `line += line`, `items = Expand(items)`
    Multiplied,
}

impl Code<'_> {
    /// What `key = source` does to `key`.
    pub fn rebuilding(self, key: &str, source: BoundId, writes: &[Write]) -> Rebuilding {
        let nodes = self.nodes_behind(source, key, writes);
        let is_own = |id: BoundId| self.bare(id) == id && self.is_key(id, key);
        let mentions = nodes.iter().filter(|&&id| is_own(id)).count();
        if mentions == 0 {
            return Rebuilding::NoLarger;
        }
        let multiplies = |&id: &BoundId| {
            let may_multiply = self.calls_own_code(id)
                || self.is_outside_the_table(id)
                || self.member_name(id).is_some_and(|name| has(MULTIPLYING, name));
            may_multiply && self.nodes_behind(id, key, writes).into_iter().any(is_own)
        };
        let extends = nodes.iter().any(|&id| self.extends(id));
        if nodes.iter().any(multiplies) || extends && mentions > 1 {
            Rebuilding::Multiplied
        } else if extends {
            Rebuilding::Extended
        } else {
            Rebuilding::NoLarger
        }
    }

    /// Whether a node calls something such as `Path.Combine`, whose result has no known size.
    fn is_outside_the_table(self, id: BoundId) -> bool {
        let Bound::Call { call, .. } = self.shape(id) else { return false };
        let owner = self.model.type_def(self.model.member(call.target.id).owner).name;
        self.has_elements(id)
            && !has("String Enumerable MemoryExtensions", &owner)
            && !self.is_collection(call.target.container)
    }

    /// Whether a node makes a text or a collection that is larger than its parts.
    pub fn extends(self, id: BoundId) -> bool {
        match self.shape(id) {
            Bound::Binary { op: BinaryOp::Add, .. } => self.is_string(id),
            Bound::InterpolatedString { .. } | Bound::Collection { .. } => true,
            Bound::ArrayCreation { sizes, .. } => !sizes.is_empty(),
            Bound::Call { .. } => self.member_name(id).is_some_and(|name| has(EXTENDING, name)),
            _ => false,
        }
    }

    /// The nodes of an expression, and of what the locals in it, but for `key`, were given.
    fn nodes_behind(self, source: BoundId, key: &str, writes: &[Write]) -> Vec<BoundId> {
        let (mut nodes, mut followed) = (Vec::from_iter(self.subtree(source)), 0);
        let mut next = 0;
        while let Some(&id) = nodes.get(next) {
            next += 1;
            if matches!(self.shape(id), Bound::Variable { .. })
                && followed < MAX_LOCALS
                && !self.is_key(id, key)
                && self.resolved(id, writes) != id
            {
                followed += 1;
                nodes.extend(self.subtree(self.resolved(id, writes)));
            }
        }
        nodes
    }
}
