//! How the statements of a body move its variables and collections.

use sharpsight_semantic::{BoundId, BoundKind, RefKind};
use sharpsight_syntax::{BinaryOp, Kind, UnaryOp};

use super::library::{GROWING, SHRINKING, has};
use super::tree::{Code, is_within};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Up,
    Down,
    /// Multiplied, or moved up to a midpoint.
    FastUp,
    FastDown,
    /// By an amount that is not known to be positive.
    MaybeUp,
    MaybeDown,
    /// To something that it refers to.
    Along,
    Grown,
    Shrunk,
    Any,
}

pub struct Write {
    pub key: String,
    pub how: Move,
    pub node: BoundId,
    pub value: Option<BoundId>,
}

impl Code<'_> {
    pub fn writes(self, root: BoundId) -> Vec<Write> {
        let mut found = Vec::new();
        for node in self.below(root) {
            let mut add = |target: BoundId, how, value| {
                found.extend(self.key(target).map(|key| Write { key, how, node, value }))
            };
            match (self.kind(node), self.children(node)) {
                (BoundKind::Unary(UnaryOp::PreIncrement | UnaryOp::PostIncrement), &[target]) => {
                    add(target, Move::Up, None)
                }
                (BoundKind::Unary(UnaryOp::PreDecrement | UnaryOp::PostDecrement), &[target]) => {
                    add(target, Move::Down, None)
                }
                (BoundKind::Declare(_), value) => add(node, Move::Any, value.first().copied()),
                (BoundKind::Assign { .. }, &[target, value]) => self
                    .assigned(target, value)
                    .into_iter()
                    .for_each(|(target, value)| add(target, Move::Any, value)),
                (BoundKind::Call(call), operands @ [first, ..]) => {
                    let name = self.model.member(call.target.id).name;
                    if !self.is_string(*first) && (has(GROWING, &name) || has(SHRINKING, &name)) {
                        add(
                            *first,
                            if has(GROWING, &name) { Move::Grown } else { Move::Shrunk },
                            None,
                        );
                    }
                    let arguments =
                        call.arguments.iter().zip(&operands[usize::from(call.has_receiver)..]);
                    arguments
                        .filter(|(it, _)| matches!(it.ref_kind, RefKind::Ref | RefKind::Out))
                        .for_each(|(_, &it)| add(it, Move::Any, None));
                }
                _ => {}
            }
        }
        let moves: Vec<_> = found
            .iter()
            .map(|write| {
                write
                    .value
                    .filter(|_| !matches!(self.kind(write.node), BoundKind::Declare(_)))
                    .map_or(write.how, |value| self.movement(&write.key, value, &found))
            })
            .collect();
        found.iter_mut().zip(moves).for_each(|(write, how)| write.how = how);
        found
    }

    /// The targets of an assignment, each with its value where that is written out.
    pub fn assigned(self, target: BoundId, value: BoundId) -> Vec<(BoundId, Option<BoundId>)> {
        if !self.is(target, Kind::Tuple) {
            return vec![(target, Some(value))];
        }
        let values = if self.is(self.bare(value), Kind::Tuple) {
            self.children(self.bare(value))
        } else {
            &[]
        };
        let pairs = self.children(target).iter().enumerate();
        pairs
            .flat_map(|(at, &inner)| match values.get(at) {
                Some(&value) => self.assigned(inner, value),
                None => self
                    .below(inner)
                    .filter(|&it| it == inner || self.is(inner, Kind::Tuple))
                    .map(|it| (it, None))
                    .collect(),
            })
            .collect()
    }

    /// Whether a call of a source member both reads and sets a variable: by `ref`, or by value and
    /// then as `out`.
    pub fn hands_on(self, node: BoundId, key: &str) -> bool {
        let BoundKind::Call(call) = self.kind(node) else { return false };
        let arguments =
            call.arguments.iter().zip(&self.children(node)[usize::from(call.has_receiver)..]);
        self.model.is_source(self.model.member(call.target.id).owner)
            && arguments
                .filter(|(_, it)| self.is_key(**it, key))
                .any(|(it, _)| it.ref_kind != RefKind::Out)
    }

    pub fn is_own(self, id: BoundId, key: &str) -> bool {
        matches!(self.kind(self.bare(id)), BoundKind::Placeholder) || self.is_key(id, key)
    }

    /// The value of a local that is given one only once, or else the node itself.
    pub fn resolved(self, id: BoundId, writes: &[Write]) -> BoundId {
        let key = self.key(id).filter(|key| key.contains('@') && !key.contains(['.', '[']));
        let own: Vec<_> = writes
            .iter()
            .filter(|write| {
                Some(&write.key) == key.as_ref()
                    && (write.value.is_some()
                        || !matches!(self.kind(write.node), BoundKind::Declare(_)))
            })
            .collect();
        if let [Write { value: Some(value), .. }] = own[..] { *value } else { id }
    }

    /// By how much it divides: `x / 3`, `x >> 1`.
    pub fn divisor(self, id: BoundId) -> Option<f64> {
        match self.binary(id)? {
            (_, BinaryOp::Divide, by) => self.integer(by).filter(|&by| by > 1).map(|by| by as f64),
            (_, BinaryOp::ShiftRight | BinaryOp::UnsignedShiftRight, by) => {
                self.integer(by).filter(|&by| by > 0).map(|by| (by as f64).exp2())
            }
            _ => None,
        }
    }

    /// Whether it is a fraction of the way from `key` to something else, give or take a constant.
    pub fn is_midpoint(self, id: BoundId, key: &str, writes: &[Write]) -> bool {
        let core = match self.binary(id) {
            Some((left, BinaryOp::Add | BinaryOp::Subtract, right))
                if self.integer(right).is_some() =>
            {
                left
            }
            _ => id,
        };
        let value = self.resolved(core, writes);
        self.mentions(value, key) && self.below(value).any(|part| self.divisor(part).is_some())
    }

    /// `text[(at + 1)..]`, `span.Slice(1)`, or a choice between that and nothing.
    fn is_shorter(self, value: BoundId, key: &str) -> bool {
        let value = self.bare(value);
        let is_positive = |id| {
            self.integer(id)
                .or_else(|| {
                    self.binary(id)
                        .filter(|it| it.1 == BinaryOp::Add)
                        .and_then(|it| self.integer(it.2))
                })
                .is_some_and(|it| it > 0)
        };
        match (self.children(value), self.access(value).map(|it| it.0)) {
            (&[_, then, otherwise], _) if self.is(value, Kind::Conditional) => {
                [then, otherwise].iter().all(|&arm| {
                    self.is_shorter(arm, key) || self.access(arm).is_some_and(|it| it.0 == "Empty")
                })
            }
            (&[own, range], _) if self.is(self.bare(range), Kind::Range) => {
                self.is_key(own, key)
                    && self
                        .children(self.bare(range))
                        .first()
                        .is_some_and(|&from| self.below(from).take(3).any(is_positive))
            }
            (&[own, from], Some("Slice" | "Substring")) => {
                self.is_key(own, key) && is_positive(from)
            }
            _ => false,
        }
    }

    fn movement(self, key: &str, value: BoundId, writes: &[Write]) -> Move {
        let is_loop_free_of = |by| {
            self.key(by).is_some_and(|by| {
                writes.iter().all(|it| {
                    it.key != by
                        || matches!(it.how, Move::Up)
                        || it.value.is_some_and(|it| self.integer(it).is_some_and(|it| it > 0))
                })
            })
        };
        let by_sign = |by: BoundId, (up, down, maybe)| match self.integer(by) {
            Some(1..) => up,
            Some(..=-1) => down,
            _ if is_loop_free_of(by)
                || self.binary(by).is_some_and(|(factor, op, _)| {
                    op == BinaryOp::Multiply && self.integer(factor).is_some_and(|it| it > 0)
                }) =>
            {
                up
            }
            _ => maybe,
        };
        let is_doubled = |id| matches!(self.binary(id), Some((a, BinaryOp::Multiply, b)) if [(a, b), (b, a)].iter().any(|&(own, by)| self.is_own(own, key) && self.integer(by).is_some_and(|by| by > 1)));
        match self.binary(value) {
            _ if is_doubled(value) => Move::FastUp,
            _ if self.is_shorter(value, key) => Move::Shrunk,
            Some((left, BinaryOp::Add, _)) if is_doubled(left) => Move::FastUp,
            Some((left, BinaryOp::ShiftLeft, by))
                if self.is_own(left, key) && self.integer(by).is_some_and(|by| by > 0) =>
            {
                Move::FastUp
            }
            Some((left, ..))
                if self.divisor(value).is_some()
                    && (self.is_own(left, key)
                        || self.binary(left).is_some_and(|(own, _, by)| {
                            self.is_own(own, key) && self.integer(by).is_some()
                        })) =>
            {
                Move::FastDown
            }
            Some((_, BinaryOp::Remainder, by)) if self.is_key(by, key) => Move::FastDown,
            Some((left, BinaryOp::And, by))
                if self.is_own(left, key)
                    && self.binary(by).is_some_and(|(own, op, one)| {
                        op == BinaryOp::Subtract
                            && self.is_key(own, key)
                            && self.integer(one) == Some(1)
                    }) =>
            {
                Move::FastDown
            }
            Some((left, BinaryOp::Add, by)) if self.is_own(left, key) && !self.is_string(left) => {
                by_sign(by, (Move::Up, Move::Down, Move::MaybeUp))
            }
            Some((left, BinaryOp::Subtract, by)) if self.is_own(left, key) => {
                by_sign(by, (Move::Down, Move::Up, Move::MaybeDown))
            }
            _ if self
                .key(self.resolved(value, writes))
                .is_some_and(|next| next != key && is_within(&next, key)) =>
            {
                Move::Along
            }
            _ if self.is(self.bare(value), Kind::Conditional)
                && self.children(self.bare(value))[1..]
                    .iter()
                    .all(|&arm| self.movement(key, arm, writes) == Move::Along) =>
            {
                Move::Along
            }
            _ => Move::Any,
        }
    }
}
