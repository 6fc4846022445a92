//! What a pattern asks of a value, as a formula over simple tests.

use sharpsight_syntax::BinaryOp;

use super::places::Place;
use crate::flow::engine::Connective;
use crate::{BoundId, Constant, Ty};

/// The tests are in the order in which they can be made: one of a place's type, value or parts
/// comes after the test that the place is not null, and one of an item after that of the length.
#[derive(Clone)]
pub enum Formula {
    /// It appears only as a whole formula, since the constructors fold it away.
    Certain(bool),
    Test(Test),
    Not(Box<Formula>),
    Chain(Connective, Vec<Formula>),
}

#[derive(Clone)]
pub struct Test {
    pub place: Place,
    pub question: Question,
}

#[derive(Clone)]
pub enum Question {
    IsNotNull,
    HasType(Ty),
    /// How the place, as a `ty`, compares with a constant.
    Compares {
        ty: Ty,
        op: BinaryOp,
        constant: Constant,
    },
    /// Whether a pattern that could not be bound matches.
    Matches(BoundId),
}

/// What is supposed about one place. It answers some of the questions about that place.
pub enum Fact {
    IsNotNull(bool),
    HasType(Ty, bool),
    Equals { ty: Ty, value: Constant },
    Matches(BoundId, bool),
}

impl Formula {
    pub fn test(place: Place, question: Question) -> Formula {
        Formula::Test(Test { place, question })
    }

    pub fn negated(self) -> Formula {
        match self {
            Formula::Certain(outcome) => Formula::Certain(!outcome),
            Formula::Not(inner) => *inner,
            _ => Formula::Not(Box::new(self)),
        }
    }

    pub fn and(self, next: Formula) -> Formula {
        self.linked(Connective::And, next)
    }

    /// A chain that is built link by link stays flat, however long it is.
    pub fn linked(self, connective: Connective, next: Formula) -> Formula {
        let decisive = connective == Connective::Or;
        match (self, next) {
            (Formula::Certain(outcome), other) | (other, Formula::Certain(outcome)) => {
                if outcome == decisive { Formula::Certain(outcome) } else { other }
            }
            (Formula::Chain(own, mut parts), next) if own == connective => {
                parts.push(next);
                Formula::Chain(connective, parts)
            }
            (first, next) => Formula::Chain(connective, vec![first, next]),
        }
    }

    /// Its tests, in order.
    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            loop {
                match stack.pop()? {
                    Formula::Certain(_) => {}
                    Formula::Test(test) => return Some(test),
                    Formula::Not(inner) => stack.push(inner),
                    Formula::Chain(_, parts) => stack.extend(parts.iter().rev()),
                }
            }
        })
    }
}
