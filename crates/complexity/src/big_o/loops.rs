//! How often a loop can run: some measure that its condition limits must move on every path through
//! it.

use sharpsight_semantic::{BoundId, BoundKind, Constant};
use sharpsight_syntax::{BinaryOp, Kind, UnaryOp};

use super::Assumption;
use super::library::has;
use super::tree::{is_within, spelled};
use super::walk::{Loop, Walker};
use super::writes::{Move, Write};
use crate::growth::{Bound, Factor};

const READING: &str = "Read ReadAsync ReadLine ReadLineAsync ReadByte ReadBlock WaitToReadAsync";

/// Something that can move only so often.
struct Measure {
    key: String,
    /// The writes that move it; none if the condition itself does.
    steps: Vec<(BoundId, bool)>,
    extent: Bound,
    /// The one way in which it may move if an outer loop is to share its extent.
    shared: Option<Move>,
}

impl Walker<'_> {
    /// `parts` run in each round.
    pub fn rounds(&mut self, node: BoundId, condition: BoundId, parts: &[BoundId]) -> Option<Loop> {
        let code = self.code;
        let (mut tests, mut alternatives) = (Vec::new(), Vec::new());
        self.conjuncts(condition, true, &mut tests, &mut alternatives);
        let statements = parts.iter().flat_map(|part| {
            if code.is(*part, Kind::Block) {
                code.children(*part)
            } else {
                std::slice::from_ref(part)
            }
        });
        for &statement in
            statements.take_while(|&&it| !code.below(it).any(|it| code.is(it, Kind::Continue)))
        {
            if let (true, &[test, then, ..]) =
                (code.is(statement, Kind::If), code.children(statement))
                && code.leaves(then, false)
            {
                self.conjuncts(test, false, &mut tests, &mut Vec::new());
            }
        }
        if code.body[condition].constant == Some(Constant::Bool(false)) {
            return Some(Loop::new(node, Bound::ONE, String::new()));
        }
        let inside: Vec<_> =
            parts.iter().chain([&condition]).flat_map(|&part| code.below(part)).collect();
        let all = self.writes.clone();
        let inside: rustc_hash::FxHashSet<_> = inside.into_iter().collect();
        let writes: Vec<_> = all.iter().filter(|write| inside.contains(&write.node)).collect();
        let round: Vec<_> = [condition].into_iter().chain(parts.iter().copied()).collect();
        let measures: Vec<_> = tests
            .into_iter()
            .flat_map(|(test, holds)| self.measures(test, holds, &writes))
            .collect();
        let either: Vec<_> = alternatives
            .into_iter()
            .map(|(test, holds)| self.measures(test, holds, &writes))
            .collect();
        let either: Vec<_> = if either.iter().any(Vec::is_empty) {
            Vec::new()
        } else {
            either.into_iter().flatten().collect()
        };
        let groups = measures
            .iter()
            .map(|it| vec![it])
            .chain([measures.iter().collect(), either.iter().collect()]);
        let bounded = |group: Vec<&Measure>| {
            let moves = |fast: bool| {
                let steps: Vec<_> = group
                    .iter()
                    .flat_map(|it| &it.steps)
                    .filter(|step| step.1 || !fast)
                    .map(|step| step.0)
                    .collect();
                !fast && group.iter().any(|it| it.steps.is_empty()) || self.always(&round, &steps)
            };
            let extent = group.iter().fold(Bound::ONE, |sum, it| sum.plus(&it.extent));
            let trips = if moves(true) {
                extent.log()
            } else {
                Some(extent.clone()).filter(|_| moves(false))?
            };
            let label = group
                .first()?
                .extent
                .vars()
                .first()
                .map_or_else(|| spelled(&group[0].key), |var| spelled(&var.path));
            let shared_from = if let [only] = group[..] { self.sharing(only) } else { None };
            Some(Loop {
                shared_from,
                counters: group.iter().map(|it| (it.key.clone(), it.extent.clone())).collect(),
                ..Loop::new(node, trips, label)
            })
        };
        groups.filter_map(bounded).min_by_key(|it| (it.shared_from.is_none(), it.trips.overall()))
    }

    /// The tests that must all be as given for the loop to go on, and those of which one must.
    fn conjuncts(
        &self,
        id: BoundId,
        holds: bool,
        all: &mut Vec<(BoundId, bool)>,
        either: &mut Vec<(BoundId, bool)>,
    ) {
        let id = self.code.bare(id);
        match (self.code.kind(id), self.code.children(id)) {
            (BoundKind::Unary(UnaryOp::Not), &[inner]) => {
                self.conjuncts(inner, !holds, all, either)
            }
            (BoundKind::Binary(op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr)), sides)
                if (*op == BinaryOp::LogicalAnd) == holds =>
            {
                sides.iter().for_each(|&side| self.conjuncts(side, holds, all, &mut Vec::new()))
            }
            (BoundKind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr), sides) => {
                either.extend(sides.iter().map(|&side| (side, holds)))
            }
            _ => all.push((id, holds)),
        }
    }

    fn measures(&mut self, test: BoundId, holds: bool, writes: &[&Write]) -> Vec<Measure> {
        let code = self.code;
        let is_call = |id: &BoundId| matches!(code.kind(*id), BoundKind::Call(_));
        for (name, receiver) in code
            .below(test)
            .filter(is_call)
            .filter_map(|id| code.access(id))
            .filter_map(|(name, receiver)| Some((name, receiver?)))
        {
            let Some(key) = code.key(receiver).filter(|key| {
                !writes.iter().any(|it| it.how == Move::Any && is_within(key, &it.key))
            }) else {
                continue;
            };
            if holds && has("MoveNext MoveNextAsync", name) {
                return vec![Measure {
                    extent: self.size_of(receiver),
                    key,
                    steps: Vec::new(),
                    shared: Some(Move::Shrunk),
                }];
            } else if has(READING, name) {
                return vec![Measure {
                    extent: Bound::of(format!("~what is read from {}", spelled(&key)), ""),
                    key,
                    steps: Vec::new(),
                    shared: Some(Move::Shrunk),
                }];
            } else if holds && has("Any TryPop TryDequeue TryPeek TryTake", name) {
                return self.drained(receiver, writes).into_iter().collect();
            }
        }
        if let Some(("IsEmpty" | "IsNullOrEmpty", Some(collection))) =
            code.access(test).filter(|_| !holds)
        {
            return self.drained(collection, writes).into_iter().collect();
        }
        let Some((left, op, right)) = code.binary(test) else {
            let subject = code.children(test).first().filter(|_| {
                code.is(test, Kind::Is)
                    || matches!(code.kind(test), BoundKind::Call(it) if it.role == sharpsight_semantic::Role::Operator)
            });
            return subject.and_then(|&subject| self.chased(subject, writes)).into_iter().collect();
        };
        let pairs = match (op, holds) {
            (BinaryOp::Less | BinaryOp::LessOrEqual, true)
            | (BinaryOp::Greater | BinaryOp::GreaterOrEqual, false) => vec![(left, right)],
            (BinaryOp::Greater | BinaryOp::GreaterOrEqual, true)
            | (BinaryOp::Less | BinaryOp::LessOrEqual, false) => vec![(right, left)],
            (BinaryOp::NotEqual, true) | (BinaryOp::Equal, false) => {
                vec![(left, right), (right, left)]
            }
            _ => Vec::new(),
        };
        let chased = self.chased(left, writes).filter(|_| pairs.len() == 2);
        pairs
            .into_iter()
            .flat_map(|(low, high)| self.closing(low, high, writes))
            .chain(chased)
            .collect()
    }

    /// The measures of `low < high`.
    fn closing(&mut self, low: BoundId, high: BoundId, writes: &[&Write]) -> Vec<Measure> {
        let code = self.code;
        if let Some(("Count" | "Length", Some(collection))) = code.access(high)
            && code.integer(low).is_some()
        {
            return self.drained(collection, writes).into_iter().collect();
        }
        // `i + 1`, `i++` and `i * i` rise with `i`; `hi - lo > 1` is `lo < hi`.
        let counter =
            |side: BoundId| match (code.kind(code.bare(side)), code.children(code.bare(side))) {
                (
                    BoundKind::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply)
                    | BoundKind::Unary(_),
                    [first, ..],
                ) if !matches!(code.kind(code.bare(side)), BoundKind::Unary(UnaryOp::Minus)) => {
                    *first
                }
                _ => side,
            };
        if let Some((upper, BinaryOp::Subtract, lower)) = code.binary(high)
            && code.integer(low).is_some()
            && code.integer(lower).is_none()
        {
            return self.closing(lower, upper, writes);
        }
        let keys = [low, high].map(|side| {
            code.key(counter(side)).filter(|key| writes.iter().any(|it| it.key == *key))
        });
        let mut steps = [Vec::new(), Vec::new()];
        for (index, side) in [low, high].into_iter().enumerate() {
            let mentioned: Vec<_> = code.below(side).filter_map(|id| code.key(id)).collect();
            for write in writes.iter().filter(|write| mentioned.contains(&write.key)) {
                let is_halving =
                    write.value.zip(keys[1 - index].as_ref()).is_some_and(|(value, other)| {
                        [&write.key, other]
                            .iter()
                            .all(|key| code.is_midpoint(value, key, &self.writes))
                    });
                match (write.how, index) {
                    (Move::Shrunk, 1) => {}
                    _ if Some(&write.key) != keys[index].as_ref()
                        || write.key.ends_with("[]")
                            && writes
                                .iter()
                                .any(|it| it.key != write.key && mentioned.contains(&it.key)) =>
                    {
                        return Vec::new();
                    }
                    (Move::Up, 0) | (Move::Down, 1) => steps[index].push((write.node, false)),
                    (Move::FastUp, 0) | (Move::FastDown, 1) => {
                        steps[index].push((write.node, true))
                    }
                    (Move::MaybeUp, 0) | (Move::MaybeDown, 1) => {}
                    (Move::Any, 0)
                        if matches!(code.access(high), Some(("Count" | "Length", _)))
                            && code.hands_on(write.node, &write.key) =>
                    {
                        self.estimate.assumptions.insert(Assumption::Scanning);
                        steps[0].push((write.node, false));
                    }
                    _ if is_halving => steps[index].push((write.node, true)),
                    _ => return Vec::new(),
                }
            }
        }
        let mut extent = self.size_of(high);
        let start =
            keys[0].as_ref().and_then(|key| self.writes.iter().find(|it| it.key == *key)?.value);
        for negative in start
            .into_iter()
            .chain([low])
            .filter(|&it| matches!(code.kind(code.bare(it)), BoundKind::Unary(UnaryOp::Minus)))
        {
            extent = extent.plus(&self.size_of(negative));
        }
        if matches!(code.binary(low), Some((a, BinaryOp::Multiply, b)) if code.key(a).is_some_and(|key| code.is_key(b, &key)))
        {
            extent = extent.apply(Factor::power(0.5)).unwrap_or(extent);
        }
        let sides = keys
            .into_iter()
            .zip(steps)
            .zip([Move::Up, Move::Down])
            .filter(|((_, steps), _)| !steps.is_empty());
        sides
            .filter_map(|((key, steps), way)| {
                Some(Measure { key: key?, steps, extent: extent.clone(), shared: Some(way) })
            })
            .collect()
    }

    fn drained(&mut self, collection: BoundId, writes: &[&Write]) -> Option<Measure> {
        let key = self.code.key(collection)?;
        let own = || writes.iter().filter(|it| it.key == key);
        let steps: Vec<_> =
            own().filter(|it| it.how == Move::Shrunk).map(|it| (it.node, false)).collect();
        if steps.is_empty() || own().any(|it| it.how == Move::Any) {
            return None;
        }
        let is_refilled = own().any(|it| it.how == Move::Grown);
        let extent = if is_refilled {
            Bound::of(format!("~all that is put in {}", spelled(&key)), "")
        } else {
            self.size_of(collection)
        };
        Some(Measure { steps, extent, shared: Some(Move::Shrunk), key })
    }

    /// `node = node.Next`, while something of `node` is tested.
    fn chased(&mut self, subject: BoundId, writes: &[&Write]) -> Option<Measure> {
        let tested = self.code.key(subject)?;
        let own: Vec<_> = writes
            .iter()
            .filter(|it| is_within(&tested, &it.key) && !it.key.contains(['.', '[']))
            .collect();
        let key = own.first().filter(|_| own.iter().all(|it| it.how == Move::Along))?.key.clone();
        self.estimate.assumptions.insert(Assumption::Acyclic);
        Some(Measure {
            steps: own.iter().map(|it| (it.node, false)).collect(),
            extent: Bound::of(format!("~the links that {} follows", spelled(&key)), ""),
            shared: None,
            key,
        })
    }

    /// The outermost loop in which the measure is never set back, so that all its rounds share one
    /// extent.
    fn sharing(&self, measure: &Measure) -> Option<usize> {
        let way = measure.shared.filter(|_| !measure.key.contains('['))?;
        let keeps = |outer: &&Loop| {
            let span = self.code.body[outer.node].span;
            let mut inside = self.writes.iter().filter(|it| {
                is_within(&measure.key, &it.key) && span.covers(self.code.body[it.node].span)
            });
            !outer.is_call
                && inside.all(|it| it.how == way || way == Move::Shrunk && it.how == Move::Grown)
        };
        Some(self.loops.len() - self.loops.iter().rev().take_while(keeps).count())
            .filter(|&level| level < self.loops.len())
    }

    /// Whether every path through a round leaves the loop or takes one of the steps.
    fn always(&self, round: &[BoundId], steps: &[BoundId]) -> bool {
        let code = self.code;
        let is_header =
            |part: &BoundId| code.is(*part, Kind::Block) && !code.label(*part).starts_with('{');
        !steps.is_empty()
            && (round.iter().filter(|it| is_header(it)).any(|&it| self.takes(it, steps))
                || self.takes_in(round, steps))
    }

    fn takes_in(&self, parts: &[BoundId], steps: &[BoundId]) -> bool {
        parts
            .iter()
            .find_map(|&part| {
                if self.takes(part, steps) {
                    Some(true)
                } else {
                    self.skips(part, steps).then_some(false)
                }
            })
            .unwrap_or(false)
    }

    fn takes(&self, id: BoundId, steps: &[BoundId]) -> bool {
        let is_default = |section: &BoundId| {
            self.code
                .children(*section)
                .iter()
                .any(|&it| self.code.is(it, Kind::SwitchLabel) && self.code.children(it).is_empty())
        };
        let in_section = |section: &BoundId| {
            self.takes_in(
                self.code.children(*section).split_last().map_or(&[], |(last, rest)| {
                    if self.code.is(*last, Kind::Break) {
                        rest
                    } else {
                        self.code.children(*section)
                    }
                }),
                steps,
            )
        };
        steps.contains(&id)
            || match (self.code.kind(id), self.code.children(id)) {
                (
                    BoundKind::Syntax(
                        Kind::Return
                        | Kind::ThrowStatement
                        | Kind::Throw
                        | Kind::YieldBreak
                        | Kind::Break,
                    ),
                    _,
                ) => true,
                (BoundKind::Syntax(Kind::If | Kind::Conditional), [test, arms @ ..]) => {
                    self.takes(*test, steps)
                        || arms.len() == 2 && arms.iter().all(|&arm| self.takes(arm, steps))
                }
                (BoundKind::Syntax(Kind::Switch), [_, sections @ ..]) => {
                    sections.iter().any(is_default)
                        && sections.iter().all(|it| {
                            in_section(it)
                                && !self.code.below(*it).any(|inner| {
                                    self.code.is(inner, Kind::Break)
                                        && !self.code.children(*it).contains(&inner)
                                })
                        })
                }
                (
                    BoundKind::Syntax(
                        Kind::While
                        | Kind::For
                        | Kind::ForEach
                        | Kind::Do
                        | Kind::Try
                        | Kind::SwitchExpression
                        | Kind::ConditionalAccess,
                    )
                    | BoundKind::Lambda
                    | BoundKind::LocalFunction(_),
                    _,
                ) => false,
                (
                    BoundKind::Binary(
                        BinaryOp::LogicalAnd | BinaryOp::LogicalOr | BinaryOp::Coalesce,
                    ),
                    [first, _],
                ) => self.takes(*first, steps) || self.loop_test_takes(id, steps),
                (_, parts) => self.takes_in(parts, steps),
            }
    }

    /// `a && queue.TryDequeue(out x)` has run in whole whenever its loop goes on.
    fn loop_test_takes(&self, id: BoundId, steps: &[BoundId]) -> bool {
        matches!(self.code.binary(id), Some((_, BinaryOp::LogicalAnd, last)) if self.loop_test == Some(id) && self.takes(last, steps))
    }

    /// Whether it can `continue` before a step.
    fn skips(&self, id: BoundId, steps: &[BoundId]) -> bool {
        match self.code.kind(id) {
            BoundKind::Syntax(Kind::Continue | Kind::Goto) => true,
            BoundKind::Syntax(Kind::While | Kind::For | Kind::ForEach | Kind::Do)
            | BoundKind::Lambda => false,
            BoundKind::Syntax(Kind::Block) => self
                .code
                .children(id)
                .iter()
                .take_while(|&&it| !self.takes(it, steps))
                .any(|&it| self.skips(it, steps)),
            _ => {
                self.code.body[id].ty.is_none()
                    && self.code.children(id).iter().any(|&it| self.skips(it, steps))
            }
        }
    }
}
