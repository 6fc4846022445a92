//! Finds what a loop's test limits: a counter that nears its end, a collection that is emptied, a
//! reader that runs out, or a chain of links that is followed.

use sharpsight_semantic::{Bound, BoundId, Role};
use sharpsight_syntax::{BinaryOp, UnaryOp};

use super::Assumption;
use super::keys::{self, is_within, spelled};
use super::library::has;
use super::moves::Move;
use super::walker::Walker;
use super::writes::Write;
use crate::growth::{Factor, Growth};

const READING: &str = "Read ReadAsync ReadLine ReadLineAsync ReadByte ReadBlock WaitToReadAsync";
const COUNTS: &[&str] = &["Count", "Length"];

/// A condition, and the value that it must have for the loop to go on.
#[derive(Clone, Copy)]
pub struct Test {
    pub node: BoundId,
    pub holds: bool,
}

/// Something that can move only so often.
pub struct Measure {
    pub key: String,
    /// The writes that move it. There are none if the test itself does, as `MoveNext()` does.
    pub advances: Vec<Advance>,
    /// How far it can move.
    pub extent: Growth,
    /// The one way in which it may move if an outer loop is to share its extent.
    pub way: Option<Move>,
}

pub struct Advance {
    pub node: BoundId,
    /// Whether it covers a fraction of the distance, and not just one step.
    pub is_fast: bool,
}

impl Advance {
    fn slow(write: &Write) -> Self {
        Self { node: write.node, is_fast: false }
    }

    fn fast(write: &Write) -> Self {
        Self { node: write.node, is_fast: true }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Low,
    High,
}

/// One side of `low < high`.
struct End {
    side: Side,
    node: BoundId,
    /// The variable that it rises with, if the loop changes that.
    counter: Option<String>,
}

impl Walker<'_> {
    /// `writes` are those inside the loop.
    pub fn measures(&mut self, test: Test, writes: &[&Write]) -> Vec<Measure> {
        let code = self.code;
        let Test { node, holds } = test;
        if let Some(measures) = self.measures_of_calls(test, writes) {
            return measures;
        }
        if !holds && let Some(collection) = code.subject_of_any(node, &["IsEmpty", "IsNullOrEmpty"])
        {
            return Vec::from_iter(self.drained(collection, writes));
        }
        let Some((left, op, right)) = code.binary(node) else {
            // `node is not null`, or a comparison by a user-defined operator.
            let tested = match code.shape(node) {
                Bound::Is { value, .. } => Some(value),
                Bound::Call { call, .. } if call.role == Role::Operator => code.subject(node),
                _ => None,
            };
            return Vec::from_iter(tested.and_then(|tested| self.chased(tested, writes)));
        };
        let chased = self.chased(left, writes);
        match (op, holds) {
            (BinaryOp::Less | BinaryOp::LessOrEqual, true)
            | (BinaryOp::Greater | BinaryOp::GreaterOrEqual, false) => {
                self.closing(left, right, writes)
            }
            (BinaryOp::Greater | BinaryOp::GreaterOrEqual, true)
            | (BinaryOp::Less | BinaryOp::LessOrEqual, false) => self.closing(right, left, writes),
            (BinaryOp::NotEqual, true) | (BinaryOp::Equal, false) => {
                let mut measures = self.closing(left, right, writes);
                measures.extend(self.closing(right, left, writes));
                if measures.iter().any(|it| it.way != Some(Move::Shrunk)) {
                    self.assume(Assumption::MeetsLimit);
                }
                measures.extend(chased);
                measures
            }
            _ => Vec::new(),
        }
    }

    /// The measures of a test that calls `MoveNext`, `ReadLine`, `TryPop` or the like. None if it
    /// has no such call.
    fn measures_of_calls(&mut self, test: Test, writes: &[&Write]) -> Option<Vec<Measure>> {
        let code = self.code;
        for id in code.subtree(test.node) {
            let Bound::Call { call, .. } = code.shape(id) else { continue };
            let Some(source) = code.subject(id) else { continue };
            let Some(key) = code.key(source) else { continue };
            if writes.iter().any(|write| write.how == Move::Any && is_within(&key, &write.key)) {
                continue;
            }
            let name = code.model.member(call.target.id).name;
            let extent = if test.holds && has("MoveNext MoveNextAsync", &name) {
                self.size_of(source)
            } else if has(READING, &name) {
                Growth::described(&format!("what is read from {}", spelled(&key)))
            } else if test.holds && has("Any TryPop TryDequeue TryPeek TryTake", &name) {
                return Some(Vec::from_iter(self.drained(source, writes)));
            } else {
                continue;
            };
            let way = Some(Move::Shrunk);
            return Some(vec![Measure { key, advances: Vec::new(), extent, way }]);
        }
        None
    }

    /// The measures of `low < high`.
    fn closing(&mut self, low: BoundId, high: BoundId, writes: &[&Write]) -> Vec<Measure> {
        let code = self.code;
        if code.integer(low).is_some() {
            // `0 < queue.Count`
            if let Some(collection) = code.subject_of_any(high, COUNTS) {
                return Vec::from_iter(self.drained(collection, writes));
            }
            // `1 < upper - lower` closes as `lower < upper` does.
            if let Some((upper, BinaryOp::Subtract, lower)) = code.binary(high)
                && code.integer(lower).is_none()
            {
                return self.closing(lower, upper, writes);
            }
        }
        let low = self.end(Side::Low, low, writes);
        let high = self.end(Side::High, high, writes);
        let Some(rises) = self.advances(&low, &high, writes) else { return Vec::new() };
        let Some(falls) = self.advances(&high, &low, writes) else { return Vec::new() };
        let extent = self.distance(&low, &high);
        let mut measures = Vec::new();
        for (end, advances, way) in [(low, rises, Move::Up), (high, falls, Move::Down)] {
            if let Some(key) = end.counter
                && !advances.is_empty()
            {
                measures.push(Measure { key, advances, extent: extent.clone(), way: Some(way) });
            }
        }
        measures
    }

    fn end(&self, side: Side, node: BoundId, writes: &[&Write]) -> End {
        // `i + 1`, `i * i` and `i++` rise with `i`.
        let variable = match self.code.bare_shape(node) {
            Bound::Binary {
                left,
                op: BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply,
                ..
            } => left,
            Bound::Unary { op, operand } if op != UnaryOp::Minus => operand,
            _ => node,
        };
        let is_written = |key: &String| writes.iter().any(|write| write.key == *key);
        End { side, node, counter: self.code.key(variable).filter(is_written) }
    }

    /// The writes that move one end towards the other. None if a write may move it away.
    fn advances(&mut self, end: &End, other: &End, writes: &[&Write]) -> Option<Vec<Advance>> {
        let code = self.code;
        let mentioned: Vec<_> = code.subtree(end.node).filter_map(|id| code.key(id)).collect();
        let own: Vec<_> = writes.iter().filter(|write| mentioned.contains(&write.key)).collect();
        let mut advances = Vec::new();
        for write in &own {
            if write.how == Move::Shrunk && end.side == Side::High {
                continue;
            }
            // `counts[i]` is another place once `i` has changed.
            let is_shifting = write.key.ends_with("[]") && own.iter().any(|it| it.key != write.key);
            if end.counter.as_ref() != Some(&write.key) || is_shifting {
                return None;
            }
            match (write.how, end.side) {
                (Move::Up, Side::Low) | (Move::Down, Side::High) => {
                    let step = write.value.and_then(|value| code.binary(value));
                    if step.is_some_and(|(_, _, step)| !self.is_never_negative(step, 0)) {
                        self.assume(Assumption::NotNegative);
                    }
                    advances.push(Advance::slow(write));
                }
                (Move::FastUp, Side::Low) | (Move::FastDown, Side::High) => {
                    advances.push(Advance::fast(write));
                }
                (Move::MaybeUp, Side::Low) | (Move::MaybeDown, Side::High) => {}
                // `while (at < text.Length) Scan(text, ref at);`
                (Move::Any, Side::Low)
                    if code.member_name(other.node).is_some_and(|name| COUNTS.contains(&name))
                        && code.hands_on(write.node, &write.key) =>
                {
                    self.assume(Assumption::Scanning);
                    advances.push(Advance::slow(write));
                }
                _ if self.halves(write, other) => advances.push(Advance::fast(write)),
                _ => return None,
            }
        }
        Some(advances)
    }

    /// Whether a write moves its end to the middle, as `low = middle + 1` does.
    fn halves(&self, write: &Write, other: &End) -> bool {
        let (Some(value), Some(other)) = (write.value, &other.counter) else { return false };
        self.code.is_midpoint(value, &write.key, &self.writes)
            && self.code.is_midpoint(value, other, &self.writes)
    }

    /// How far apart the two ends can be.
    fn distance(&mut self, low: &End, high: &End) -> Growth {
        let code = self.code;
        let mut distance = self.size_of(high.node);
        // The low end is taken to start at zero, unless it is written as negative: `i = -n`.
        let first_write = self.writes.iter().find(|it| Some(&it.key) == low.counter.as_ref());
        let start = first_write.and_then(|write| write.value);
        for value in start.into_iter().chain([low.node]) {
            if matches!(code.bare_shape(value), Bound::Unary { op: UnaryOp::Minus, .. }) {
                distance = distance.plus(&self.size_of(value));
            }
        }
        if !self.is_never_negative(start.unwrap_or(low.node), 0) {
            self.assume(Assumption::NotNegative);
        }
        // `i * i < n`
        if let Some((left, BinaryOp::Multiply, right)) = code.binary(low.node)
            && code.key(left).is_some_and(|key| code.is_key(right, &key))
            && let Some(root) = distance.apply(Factor::power(0.5))
        {
            return root;
        }
        distance
    }

    /// Whether a number is a constant, a count, or a local that starts at one and only rises.
    /// `depth` is the number of locals that led here.
    pub fn is_never_negative(&self, id: BoundId, depth: usize) -> bool {
        const MAX_DEPTH: usize = 4;
        let code = self.code;
        if code.integer(id).is_some() || code.subject_of_any(id, COUNTS).is_some() {
            return true;
        }
        if let Some((left, BinaryOp::Add | BinaryOp::Multiply, right)) = code.binary(id) {
            return self.is_never_negative(left, depth) && self.is_never_negative(right, depth);
        }
        let Some(key) = code.key(id).filter(|key| keys::is_local(key) && depth < MAX_DEPTH) else {
            return false;
        };
        self.writes.iter().filter(|write| write.key == key).all(|write| {
            matches!(write.how, Move::Up | Move::FastUp)
                || write.value.is_some_and(|value| self.is_never_negative(value, depth + 1))
        })
    }

    /// The measure of a collection that the loop takes elements out of.
    fn drained(&mut self, collection: BoundId, writes: &[&Write]) -> Option<Measure> {
        let key = self.code.key(collection)?;
        let mut advances = Vec::new();
        let mut is_refilled = false;
        for write in writes.iter().filter(|write| write.key == key) {
            match write.how {
                Move::Shrunk => advances.push(Advance::slow(write)),
                Move::Grown => is_refilled = true,
                Move::Any => return None,
                _ => {}
            }
        }
        if advances.is_empty() {
            return None;
        }
        let extent = if is_refilled {
            Growth::described(&format!("all that is put in {}", spelled(&key)))
        } else {
            self.size_of(collection)
        };
        Some(Measure { key, advances, extent, way: Some(Move::Shrunk) })
    }

    /// The measure of `node = node.Next`, while something of `node` is tested.
    fn chased(&mut self, tested: BoundId, writes: &[&Write]) -> Option<Measure> {
        let tested = self.code.key(tested)?;
        let is_own =
            |write: &Write| is_within(&tested, &write.key) && keys::is_variable(&write.key);
        let own: Vec<_> = writes.iter().copied().filter(|write| is_own(write)).collect();
        let key = own.first()?.key.clone();
        if own.iter().any(|write| write.how != Move::Along) {
            return None;
        }
        self.assume(Assumption::Acyclic);
        Some(Measure {
            advances: own.into_iter().map(Advance::slow).collect(),
            extent: Growth::described(&format!("the links that {} follows", spelled(&key))),
            way: None,
            key,
        })
    }
}
