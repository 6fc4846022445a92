//! The search for a value that makes a [`Formula`] false.

use std::ops::RangeInclusive;

use rust_decimal::Decimal;
use sharpsight_syntax::BinaryOp;

use super::Coverage;
use super::formula::{Fact, Formula, Question, Test};
use super::places::{Origin, Place, Places, Step};
use crate::flow::engine::Connective;
use crate::model::Cx;
use crate::{Constant, Known, Model, Name, Ty};

/// Patterns can spell any problem of satisfiability, so the search must be able to give up. A
/// switch with a case for each of the 256 values of a `byte` stays far below this.
///
/// This bounds the recursion too. Each level settles at least one test and takes a step for each
/// one that is left, so there are fewer than 1,500 levels.
const MAX_STEPS: usize = 1 << 20;

/// The values among which one that is not matched is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Values {
    All,
    /// Those with no null in any place that is tested.
    NotNull,
    /// Like `NotNull`, and an enum holds only the values of its members.
    Named,
}

pub struct Search<'a> {
    cx: Cx<'a>,
    pub places: Places,
    pub values: Values,
    /// How many tests have been looked at.
    pub steps: usize,
}

impl<'a> Search<'a> {
    pub fn new(cx: Cx<'a>, places: Places) -> Self {
        Search { cx, places, values: Values::All, steps: 0 }
    }

    pub fn is_over_limit(steps: usize) -> bool {
        steps > MAX_STEPS
    }

    pub fn coverage(&mut self, formula: &Formula) -> Coverage {
        let Some(first) = formula.tests().next() else {
            return match formula {
                Formula::Certain(true) => Coverage::Complete,
                _ => Coverage::Incomplete,
            };
        };
        for fact in self.possibilities(first, formula) {
            if Self::is_over_limit(self.steps) {
                return Coverage::Undecided;
            }
            let rest = self.given(formula, first.place, &fact);
            match self.coverage(&rest) {
                Coverage::Complete => {}
                other => return other,
            }
        }
        Coverage::Complete
    }

    /// Facts that answer a test, and between them stand for every value. Those that are least
    /// likely to be matched come first.
    fn possibilities(&self, test: &Test, formula: &Formula) -> Vec<Fact> {
        let outcomes = [false, true];
        match test.question {
            Question::IsNotNull if self.values != Values::All => vec![Fact::IsNotNull(true)],
            Question::IsNotNull => outcomes.map(Fact::IsNotNull).into(),
            Question::HasType(ty) => outcomes.map(|outcome| Fact::HasType(ty, outcome)).into(),
            Question::Matches(id) => outcomes.map(|outcome| Fact::Matches(id, outcome)).into(),
            Question::Compares { ty, .. } => {
                let mut constants = Vec::new();
                for other in formula.tests() {
                    if let Question::Compares { ty: own, constant, .. } = &other.question
                        && other.place == test.place
                        && self.cx.m.same_type(*own, ty)
                    {
                        constants.push(constant);
                    }
                }
                let samples = self.samples(test.place, ty, &constants);
                samples.into_iter().map(|value| Fact::Equals { ty, value }).collect()
            }
        }
    }

    /// A value from each class that comparisons with these constants can tell apart. For `> 3` and
    /// `7` on a `byte`, they are 0, 3, 4, 7 and 8.
    fn samples(&self, place: Place, ty: Ty, constants: &[&Constant]) -> Vec<Constant> {
        let m = self.cx.m;
        if self.list_of_length(place).is_some() {
            // Lengths also differ in which items are the same, as `[0]` and `[^1]` are at 1.
            let short_lengths = 0..=self.places.length_without_overlap();
            return integer_samples(0..=i32::MAX.into(), constants, short_lengths);
        }
        if self.values == Values::Named
            && let Some(members) = named_values(m, ty).filter(|members| !members.is_empty())
        {
            return members.into_iter().map(|(_, value)| Constant::Integer(value)).collect();
        }
        let known = m.enum_underlying(ty).or(m.known(ty));
        if let Some(range) = known.and_then(integer_range) {
            return integer_samples(range, constants, []);
        }
        match known {
            Some(Known::Bool) => vec![Constant::Bool(false), Constant::Bool(true)],
            Some(Known::Float) => real_samples(constants, |value| (value as f32).next_up().into()),
            Some(Known::Double) => real_samples(constants, f64::next_up),
            Some(Known::Decimal) => decimal_samples(constants),
            // There is always another string. `Null` stands for it, since it equals none of them.
            _ => [&Constant::Null].iter().chain(constants).map(|&value| value.clone()).collect(),
        }
    }

    /// If a place is the length of a list, gives the list.
    fn list_of_length(&self, place: Place) -> Option<Place> {
        match self.places.origin(place)? {
            Origin { parent, step: Step::Length } => Some(parent),
            _ => None,
        }
    }

    /// What is left of a formula once a fact about one place is known.
    pub fn given(&mut self, formula: &Formula, place: Place, fact: &Fact) -> Formula {
        match formula {
            &Formula::Certain(outcome) => Formula::Certain(outcome),
            Formula::Test(test) => self.test_given(test, place, fact),
            Formula::Not(inner) => self.given(inner, place, fact).negated(),
            &Formula::Chain(connective, ref parts) => {
                let decisive = connective == Connective::Or;
                let mut rest = Formula::Certain(!decisive);
                for part in parts {
                    rest = rest.linked(connective, self.given(part, place, fact));
                    if matches!(rest, Formula::Certain(outcome) if outcome == decisive) {
                        break;
                    }
                }
                rest
            }
        }
    }

    fn test_given(&mut self, test: &Test, place: Place, fact: &Fact) -> Formula {
        self.steps += 1;
        if test.place == place
            && let Some(outcome) = self.answer(&test.question, fact)
        {
            return Formula::Certain(outcome);
        }
        let mut test = test.clone();
        if let Fact::Equals { value: Constant::Integer(length), .. } = *fact
            && let Some(list) = self.list_of_length(place)
        {
            test.place = self.places.counted_from_start(test.place, list, length);
        }
        Formula::Test(test)
    }

    fn answer(&self, question: &Question, fact: &Fact) -> Option<bool> {
        match (question, fact) {
            (Question::IsNotNull, &Fact::IsNotNull(outcome)) => Some(outcome),
            (&Question::Matches(id), &Fact::Matches(own, outcome)) if id == own => Some(outcome),
            (&Question::HasType(asked), &Fact::HasType(own, true)) => {
                if self.is_always(own, asked) {
                    Some(true)
                } else if self.is_never(own, asked) {
                    Some(false)
                } else {
                    None
                }
            }
            (&Question::HasType(asked), &Fact::HasType(excluded, false))
                if self.is_always(asked, excluded) =>
            {
                Some(false)
            }
            (Question::Compares { ty, op, constant }, Fact::Equals { ty: own, value })
                if self.cx.m.same_type(*ty, *own) =>
            {
                Some(compares(value, *op, constant))
            }
            _ => None,
        }
    }

    /// Whether every value of the type `own` is an `other` too.
    fn is_always(&self, own: Ty, other: Ty) -> bool {
        own == other || self.cx.m.same_type(own, other) || self.cx.is_subtype_of(own, other)
    }

    /// Whether no value has both types, given that `own` does not derive from `other`.
    fn is_never(&self, own: Ty, other: Ty) -> bool {
        let m = self.cx.m;
        let is_open = |ty| m.has_type_parameters(ty) || m.unknown_around(ty).is_some();
        !is_open(own)
            && !is_open(other)
            && !self.is_always(other, own)
            && !self.cx.is_explicit_reference(own, other)
    }
}

/// The members of a type with their values, if it is an enum.
pub fn named_values(m: &Model, ty: Ty) -> Option<Vec<(Name, i128)>> {
    let members = m.members(m.definition(ty).filter(|_| m.is_enum(ty))?);
    Some(members.filter_map(|id| Some((m.member(id).name, m.constant(id)?.integer()?))).collect())
}

/// Unlike the operator `==`, the pattern `double.NaN` matches a NaN.
fn compares(value: &Constant, op: BinaryOp, constant: &Constant) -> bool {
    if let (Constant::Real(value), BinaryOp::Equal, Constant::Real(constant)) =
        (value, op, constant)
        && value.is_nan()
    {
        return constant.is_nan();
    }
    value.binary(op, constant, i32::BITS) == Some(Constant::Bool(true))
}

/// A native integer may be wider than any constant of its type.
fn integer_range(known: Known) -> Option<RangeInclusive<i128>> {
    match known {
        Known::NInt => Known::Long.range(),
        Known::NUInt => Known::ULong.range(),
        _ => known.range(),
    }
}

fn integer_samples(
    range: RangeInclusive<i128>,
    constants: &[&Constant],
    further: impl IntoIterator<Item = i128>,
) -> Vec<Constant> {
    let mut samples = vec![*range.start()];
    samples.extend(further);
    for value in constants.iter().filter_map(|constant| constant.integer()) {
        samples.extend([value, value + 1]);
    }
    samples.retain(|sample| range.contains(sample));
    samples.sort_unstable();
    samples.dedup();
    samples.into_iter().map(Constant::Integer).collect()
}

/// `next_up` gives the least value of the type that is greater than another.
fn real_samples(constants: &[&Constant], next_up: fn(f64) -> f64) -> Vec<Constant> {
    let mut samples = vec![f64::NAN, f64::NEG_INFINITY];
    for &constant in constants {
        if let &Constant::Real(value) = constant {
            samples.extend([value, next_up(value)]);
        }
    }
    samples.into_iter().map(Constant::Real).collect()
}

/// The constants, the ends of the type's range, and the middle of each gap between those.
fn decimal_samples(constants: &[&Constant]) -> Vec<Constant> {
    let mut bounds = vec![Decimal::MIN, Decimal::MAX, Decimal::ZERO];
    for &constant in constants {
        if let &Constant::Decimal(value) = constant {
            bounds.push(value);
        }
    }
    bounds.sort_unstable();
    bounds.dedup();
    let mut samples = bounds.clone();
    // Zero is a bound, so no gap is too wide for a `decimal`.
    for (&low, &high) in bounds.iter().zip(&bounds[1..]) {
        let half_gap = high.saturating_sub(low) / Decimal::TWO;
        samples.push(low.saturating_add(half_gap));
    }
    samples.into_iter().map(Constant::Decimal).collect()
}
