//! Solves the recurrence of a function that calls itself.

use sharpsight_semantic::{BoundId, BoundKind};
use sharpsight_syntax::{BinaryOp, Kind};

use super::Assumption;
use super::calls::Use;
use super::tree::{is_within, spelled};
use super::walk::{Loop, Walker};
use super::writes::Move;
use crate::growth::{Bound, Factor};

pub struct SelfCall {
    node: BoundId,
    /// Each operand, with its parameter's position (none for the receiver) and the input that it
    /// is.
    operands: Vec<(BoundId, Option<usize>, Option<std::sync::Arc<str>>)>,
    times: Bound,
    /// The innermost loop around it.
    around: Option<BoundId>,
}

impl SelfCall {
    pub fn of(used: &Use, times: Bound, around: Option<&Loop>) -> Self {
        let receiver = used.receiver.iter().map(|(id, value)| (*id, None, value.path.clone()));
        let operands = receiver
            .chain(
                used.arguments.iter().map(|(id, value, at)| (*id, Some(*at), value.path.clone())),
            )
            .collect();
        Self { node: used.node, operands, times, around: around.map(|it| it.node) }
    }
}

/// How a call's problem is smaller than its caller's.
#[derive(Clone, Copy, PartialEq)]
enum Shrink {
    By(f64),
    /// An index that rises towards some limit.
    Towards(f64),
    Divided(f64),
    /// One end of a range has moved to its middle, or to anywhere inside it.
    Halved,
    Split,
    /// It is given a part of a linked structure.
    Inward,
}

/// The root of a falling function, by bisection.
fn solve(function: impl Fn(f64) -> f64, (mut low, mut high): (f64, f64)) -> f64 {
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        *(if function(middle) > 1.0 { &mut low } else { &mut high }) = middle;
    }
    low
}

impl Walker<'_> {
    pub fn solve_recursion(&mut self) {
        let (first, work) = (
            self.self_calls[0].node,
            self.estimate
                .cost
                .plus(&self.result.as_ref().map(|it| it.deferred.clone()).unwrap_or_default()),
        );
        self.result = None;
        match self.recurrence(&work) {
            Some((total, calls)) => {
                self.growth.iter_mut().for_each(|(_, amount)| *amount = amount.times(&total));
                let each = self
                    .estimate
                    .cause
                    .take()
                    .map(|cause| format!(", each with {cause}"))
                    .unwrap_or_default();
                self.estimate.cost = Bound::ONE;
                self.charge(first, "sourceCall", || "recursion".to_owned(), &total);
                self.estimate.cause = Some(if calls == 1 {
                    format!("recursive calls{each}")
                } else {
                    format!("{calls} recursive calls per call{each}")
                });
            }
            None => self.give_up(
                first,
                "cycleBoundary",
                "recursion on no argument that is known to shrink".to_owned(),
            ),
        }
    }

    fn shrinks(&self, call: &SelfCall) -> Vec<(String, Shrink)> {
        let (code, names) = (self.code, &self.estimate.parameters);
        let is_kept = |name: &str| {
            self.writes
                .iter()
                .all(|it| it.key != name || matches!(it.how, Move::Grown | Move::Shrunk))
        };
        let of_operand =
            |(id, at, path): &(BoundId, Option<usize>, Option<std::sync::Arc<str>>)| {
                let name = at.map_or("this", |at| names.get(at).map_or("", String::as_str));
                let value = code.resolved(*id, &self.writes);
                let is_tested = || {
                    code.below(self.root).any(|it| {
                        matches!(
                            code.kind(it),
                            BoundKind::Syntax(
                                Kind::If
                                    | Kind::Conditional
                                    | Kind::Switch
                                    | Kind::SwitchExpression
                            ) | BoundKind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr)
                        ) && code.mentions(code.children(it)[0], name)
                    }) || call.around.is_some_and(|it| code.mentions(it, name))
                };
                let other_end = || {
                    names
                        .iter()
                        .any(|other| other != name && code.is_midpoint(*id, other, &self.writes))
                };
                let is_slice = code.measure(code.body[*id].ty).is_some_and(|it| !it.is_empty())
                    && code.mentions(value, name)
                    && code.key(value).is_none_or(|key| {
                        key.ends_with("[]") && code.below(value).any(|it| code.is(it, Kind::Range))
                    });
                let slices = || {
                    code.below(value).any(|it| {
                        code.is(it, Kind::Range)
                            || code.access(it).is_some_and(|it| {
                                ["Substring", "Slice", "Skip", "Take", "GetRange"].contains(&it.0)
                            })
                    })
                };
                let shrink = match code.binary(value) {
                    _ if !is_slice
                        && path
                            .as_deref()
                            .is_some_and(|path| path != name && is_within(path, name))
                        && code.measure(code.body[*id].ty) != Some("") =>
                    {
                        return Some((name.to_owned(), Shrink::Inward));
                    }
                    _ if !is_kept(name) || !is_tested() => return None,
                    _ if is_slice
                        && slices()
                        && code.below(value).any(|it| code.is_midpoint(it, name, &self.writes)) =>
                    {
                        Shrink::Divided(2.0)
                    }
                    _ if is_slice
                        && slices()
                        && code
                            .below(value)
                            .any(|it| code.integer(it).is_some_and(|it| it > 0))
                        && code.access(value).is_none_or(|it| it.0 != "Take") =>
                    {
                        Shrink::By(1.0)
                    }
                    _ if is_slice => return None,
                    _ if code.is_midpoint(*id, name, &self.writes) && other_end() => Shrink::Halved,
                    Some((own, ..)) if code.is_key(own, name) && code.divisor(value).is_some() => {
                        Shrink::Divided(code.divisor(value)?)
                    }
                    Some((_, BinaryOp::Remainder, by)) if code.is_key(by, name) => {
                        Shrink::Divided(2f64.sqrt())
                    }
                    Some((own, BinaryOp::Subtract, by)) if code.is_key(own, name) => {
                        Shrink::By(code.integer(by).filter(|&by| by > 0)? as f64)
                    }
                    Some((own, BinaryOp::Add, by)) if code.is_key(own, name) => {
                        Shrink::Towards(code.integer(by).filter(|&by| by > 0)? as f64)
                    }
                    Some((pivot, BinaryOp::Add | BinaryOp::Subtract, by))
                        if code.integer(by) == Some(1)
                            && call.around.is_none()
                            && code.key(pivot).is_some_and(|it| it.contains('@')) =>
                    {
                        Shrink::Split
                    }
                    _ => return None,
                };
                Some((name.to_owned(), shrink))
            };
        call.operands.iter().filter_map(of_operand).collect()
    }

    /// The largest size that a parameter is compared with.
    fn limit_of(&mut self, name: &str) -> Option<Bound> {
        let code = self.code;
        let is_comparison = |op| {
            matches!(
                op,
                BinaryOp::Equal
                    | BinaryOp::NotEqual
                    | BinaryOp::Less
                    | BinaryOp::LessOrEqual
                    | BinaryOp::Greater
                    | BinaryOp::GreaterOrEqual
            )
        };
        let sides =
            code.below(self.root).filter_map(|it| code.binary(it)).filter(|it| is_comparison(it.1));
        let others: Vec<_> = sides
            .filter_map(|(a, _, b)| {
                if code.is_key(a, name) { Some(b) } else { code.is_key(b, name).then_some(a) }
            })
            .collect();
        others.into_iter().map(|it| self.size_of(it)).reduce(|a, b| a.plus(&b))
    }

    fn extent(&mut self, name: &str, shrink: Shrink) -> Option<Bound> {
        let own = self
            .code
            .below(self.root)
            .find(|&it| self.code.is_key(it, name))
            .map(|it| self.size_of(it));
        match shrink {
            Shrink::Towards(_) => self.limit_of(name),
            // A range is no longer than its upper end, the later parameter.
            Shrink::Halved | Shrink::Split => Some(Bound::of(name, "")),
            _ => own,
        }
    }

    /// The total cost, and the most calls that one call makes.
    fn recurrence(&mut self, work: &Bound) -> Option<(Bound, usize)> {
        let all: Vec<_> = self.self_calls.iter().map(|call| self.shrinks(call)).collect();
        let (ending, going_on) = self.paths(self.root);
        let width = ending.max(going_on).max(1);
        let every =
            |test: fn(Shrink) -> bool| all.iter().all(|call| call.iter().any(|it| test(it.1)));
        if every(|it| it == Shrink::Inward) {
            let paths =
                |call: &SelfCall| call.operands.iter().map(|it| it.2.clone()).collect::<Vec<_>>();
            let repeats = |(at, call): (usize, &SelfCall)| {
                self.self_calls[..at].iter().any(|earlier| {
                    paths(earlier) == paths(call)
                        && (earlier.around.is_none() || earlier.around == call.around)
                })
            };
            if width > 1 && self.self_calls.iter().enumerate().any(repeats) {
                return None;
            }
            let name = &all[0].iter().find(|it| it.1 == Shrink::Inward)?.0;
            self.estimate.assumptions.insert(Assumption::Acyclic);
            let nodes = Bound::of(format!("~the nodes that {} leads to", spelled(name)), "");
            // A loop over a node's children visits each node once in all.
            let is_children = |var: &crate::growth::Var| {
                self.self_calls.iter().any(|call| call.times.vars().contains(var))
            };
            let each = work.terms().iter().map(|term| {
                term.iter()
                    .map(|(var, it)| {
                        (
                            var.clone(),
                            Factor {
                                degree: it.degree.saturating_sub(if is_children(var) {
                                    1000
                                } else {
                                    0
                                }),
                                ..*it
                            },
                        )
                    })
                    .collect()
            });
            return Some((nodes.times(&Bound::sum(each)), width));
        }
        let mut moved: Vec<_> =
            all.iter().flatten().filter(|it| it.1 != Shrink::Inward).cloned().collect();
        moved.sort_by_key(|it| self.estimate.parameters.iter().position(|name| *name == it.0));
        moved.dedup_by(|a, b| a.0 == b.0);
        let extents: Vec<_> = moved
            .iter()
            .map(|(name, shrink)| self.extent(name, *shrink))
            .collect::<Option<_>>()
            .filter(|_| every(|it| it != Shrink::Inward))?;
        let (sum, last) =
            (extents.iter().fold(Bound::ONE, |sum, it| sum.plus(it)), extents.last()?.clone());
        // An index is no larger than its limit.
        let limit = |var: &crate::growth::Var| {
            moved
                .iter()
                .zip(&extents)
                .find(|((name, it), _)| *name == *var.path && matches!(it, Shrink::Towards(_)))
                .map_or_else(|| Bound::of(var.path.clone(), var.measure), |it| it.1.clone())
        };
        let work = &work.substitute(limit)?;
        let is_stepped = every(|it| matches!(it, Shrink::By(_) | Shrink::Towards(_)));
        if is_stepped && self.is_memoized(&moved) {
            self.estimate.assumptions.insert(Assumption::Memoized);
            return Some((extents.iter().fold(work.clone(), |all, it| all.times(it)), width));
        }
        if let Some(call) = self.self_calls.iter().find(|call| call.around.is_some()) {
            // Only a loop that is one shorter at each level gives a factorial.
            let header = self.code.children(call.around?).split_last()?.1;
            let narrows = header.iter().any(|&part| self.code.mentions(part, &moved[0].0))
                && call.times == last
                && width == 1;
            return Some((
                last.apply(Factor::FACTORIAL)
                    .filter(|_| narrows && is_stepped && moved.len() == 1)?
                    .times(work),
                width,
            ));
        }
        let amounts = |of: fn(Shrink) -> Option<f64>| {
            let mut found: Vec<_> = all
                .iter()
                .map(|call| call.iter().filter_map(|it| of(it.1)).reduce(f64::min))
                .collect::<Option<_>>()?;
            found.sort_by(f64::total_cmp);
            found.resize(width, *found.first()?);
            Some(found)
        };
        if let Some(divisors) = amounts(|it| {
            if let Shrink::Divided(by) = it {
                Some(by)
            } else {
                (it == Shrink::Halved).then_some(2.0)
            }
        }) {
            let is_range = every(|it| it == Shrink::Halved);
            self.estimate.assumptions.extend(
                (is_range && width > 1 && !work.is_constant()).then_some(Assumption::OwnRange),
            );
            let critical =
                Factor::power(solve(|p| divisors.iter().map(|by| by.powf(-p)).sum(), (0.0, 16.0)));
            return Some((
                divide_and_conquer(work, if is_range { &last } else { &sum }, critical)?,
                width,
            ));
        } else if every(|it| matches!(it, Shrink::Split | Shrink::Halved))
            && width <= 2
            && moved.len() == 2
        {
            self.estimate.assumptions.insert(Assumption::OwnRange);
            return Some((
                last.times(&work.substitute(|var| {
                    if *var.path == moved[0].0 {
                        last.clone()
                    } else {
                        Bound::of(var.path.clone(), var.measure)
                    }
                })?),
                width,
            ));
        }
        let steps = amounts(|it| match it {
            Shrink::By(by) | Shrink::Towards(by) => Some(by),
            Shrink::Divided(_) | Shrink::Halved => Some(1.0),
            _ => None,
        })?;
        let in_all = moved
            .iter()
            .zip(&extents)
            .find(|((name, _), _)| all.iter().all(|call| call.iter().any(|it| it.0 == *name)));
        let depth = in_all.map_or(&sum, |it| it.1);
        let growth = if width == 1 {
            Factor::LINEAR
        } else {
            Factor::exponential(solve(|x| steps.iter().map(|by| x.powf(-by)).sum(), (1.0, 64.0)))
        };
        Some((depth.apply(growth)?.times(work), width))
    }

    /// Whether it returns early on a lookup by the moving parameters, in a table that it also
    /// fills.
    fn is_memoized(&self, moved: &[(String, Shrink)]) -> bool {
        let code = self.code;
        let guards = code
            .below(self.root)
            .filter(|&it| code.is(it, Kind::If) && code.leaves(code.children(it)[1], false))
            .map(|it| code.children(it)[0]);
        guards.filter(|&test| moved.iter().all(|(name, _)| code.mentions(test, name))).any(|test| {
            let fills =
                |it: &&super::writes::Write| it.how == Move::Grown || it.key.ends_with("[]");
            self.writes
                .iter()
                .filter(fills)
                .any(|it| code.mentions(test, it.key.trim_end_matches("[]")))
        })
    }

    /// The most calls on a path that returns, and on one that goes on.
    fn paths(&self, id: BoundId) -> (usize, usize) {
        let (code, children) = (self.code, self.code.children(id));
        let is_choice = matches!(
            code.kind(id),
            BoundKind::Syntax(Kind::If | Kind::Conditional | Kind::Switch | Kind::SwitchExpression)
        );
        let own = usize::from(self.self_calls.iter().any(|call| call.node == id));
        let (in_turn, arms) = children.split_at(if is_choice { 1 } else { children.len() });
        let (ending, before) = in_turn
            .iter()
            .map(|&it| self.paths(it))
            .fold((0, own), |(ending, before), (ends, goes)| {
                (ending.max(before + ends), before + goes)
            });
        let (ending, going_on) = arms.iter().map(|&it| self.paths(it)).fold(
            (ending, before),
            |(ending, going_on), (ends, goes)| {
                (ending.max(before + ends), going_on.max(before + goes))
            },
        );
        if code.leaves(id, false) && !code.below(id).any(|it| code.is(it, Kind::Break)) {
            (ending.max(going_on), 0)
        } else {
            (ending, going_on)
        }
    }
}

/// The master theorem, for each term of the work: `critical` is the growth of the number of leaves.
fn divide_and_conquer(work: &Bound, size: &Bound, critical: Factor) -> Option<Bound> {
    let leaves = size.apply(if critical == Factor::ONE { Factor::LOG } else { critical })?;
    work.terms().iter().try_fold(leaves.clone(), |total, term| {
        let (own, others): (Vec<_>, Vec<_>) =
            term.iter().cloned().partition(|(var, _)| size.vars().contains(var));
        let (growth, whole) = (Bound::sum([own]).overall(), Bound::sum([term.clone()]));
        Some(total.plus(&match (Factor { logs: 0, ..growth }).cmp(&critical) {
            std::cmp::Ordering::Less => leaves.times(&Bound::sum([others])),
            std::cmp::Ordering::Equal => whole.times(&size.log()),
            std::cmp::Ordering::Greater => whole,
        }))
    })
}
