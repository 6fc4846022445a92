//! What an estimate holds: its bound, the steps that led to it, and what it takes for granted.

use std::collections::BTreeSet;

use sharpsight_syntax::Span;

use crate::growth::Bound;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    Hashing,
    Amortized,
    Elements,
    Callbacks,
    SoleImplementation,
    Library,
    Package,
    Regex,
    Query,
    Acyclic,
    OwnRange,
    Memoized,
    Scanning,
    OneEnumeration,
}

impl Assumption {
    /// Its kind in a snapshot, and its words.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Hashing => ("hashDistribution", "hash codes are well spread"),
            Self::Amortized => {
                ("operationSequence", "a collection's growth is spread over its additions")
            }
            Self::Elements => (
                "elementOperationCost",
                "comparing, hashing or printing one element or string is one step",
            ),
            Self::Callbacks => (
                "elementOperationCost",
                "a call through a delegate, reflection or a member with no single implementation \
                 is one step",
            ),
            Self::SoleImplementation => (
                "elementOperationCost",
                "an abstract member has only the implementation in this solution",
            ),
            Self::Library => (
                "elementOperationCost",
                "a framework call outside the table is at most linear in its arguments",
            ),
            Self::Package => (
                "elementOperationCost",
                "a call into a package, whose code is not read, is at most linear in its arguments",
            ),
            Self::Regex => ("inputDistribution", "a regular expression matches in linear time"),
            Self::Query => {
                ("inputDistribution", "a query provider is linear in the rows that it reads")
            }
            Self::Acyclic => ("inputDistribution", "linked data has no cycle and no shared node"),
            Self::OwnRange => ("inputDistribution", "a recursive call works only on its own range"),
            Self::Memoized => ("operationSequence", "the table lets each state be computed once"),
            Self::Scanning => (
                "operationSequence",
                "a call that is handed a loop's position in a sequence moves it forward",
            ),
            Self::OneEnumeration => {
                ("operationSequence", "the lazy result is enumerated once, which is included")
            }
        }
    }
}

/// Why there is no bound.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// As a snapshot names it.
    pub reason: &'static str,
    pub what: String,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// `loop`, `knownOperation` or `sourceCall`.
    pub kind: &'static str,
    pub operation: String,
    pub span: Span,
    /// How many loops are around it.
    pub depth: usize,
    /// Of running it once; for a loop, its number of rounds. Else why that is unknown.
    pub cost: Result<Bound, &'static str>,
}

#[derive(Clone, Debug, Default)]
pub struct Estimate {
    /// With an obstacle, the cost of the rest.
    pub cost: Bound,
    pub obstacle: Option<Obstacle>,
    pub assumptions: BTreeSet<Assumption>,
    pub steps: Vec<Step>,
    /// The operation that costs most, and the loops around it.
    pub cause: Option<String>,
    pub parameters: Vec<String>,
}
