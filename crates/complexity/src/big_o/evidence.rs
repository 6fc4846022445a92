//! What an estimate holds: its bound, the steps that led to it, and what it takes for granted.

use std::collections::BTreeSet;

use sharpsight_syntax::Span;

use super::Lead;
use crate::growth::{Factor, Growth};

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
    PlainSequence,
    NotNegative,
    MeetsLimit,
    OneName,
    Exponent,
}

impl Assumption {
    /// Its kind in a snapshot, and its words.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Hashing => ("hashDistribution", "hash codes are well spread, and take one step"),
            Self::Amortized => {
                ("operationSequence", "a collection's growth is spread over its additions")
            }
            Self::Elements => (
                "elementOperationCost",
                "comparing, hashing or printing one element is one step, and so is copying a string \
                 that an element holds",
            ),
            Self::Callbacks => (
                "elementOperationCost",
                "a call through a delegate, by reflection or of an implementation that was not \
                 read is one step",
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
            Self::PlainSequence => {
                ("elementOperationCost", "a sequence that is handed in takes one step an element")
            }
            Self::NotNegative => ("inputDistribution", "a counter and its step are not negative"),
            Self::MeetsLimit => ("inputDistribution", "a loop that tests by `!=` meets its limit"),
            Self::OneName => {
                ("operationSequence", "an input that a loop adds to is not also another input")
            }
            Self::Exponent => {
                ("inputDistribution", "constant factors in an exponent's size are left out")
            }
        }
    }
}

/// The kinds of obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    UnprovenLoopBound,
    /// A callee in the source has no bound.
    SourceAnalysisUnknown,
    /// A recursion cannot be solved.
    CycleBoundary,
    UnsupportedOperation,
    /// The sizes of some variables do not settle.
    UnresolvedInputDimension,
    UnresolvedSymbol,
    BudgetExceeded,
}

impl Reason {
    /// Its name in a snapshot.
    pub fn name(self) -> &'static str {
        match self {
            Self::UnprovenLoopBound => "unprovenLoopBound",
            Self::SourceAnalysisUnknown => "sourceAnalysisUnknown",
            Self::CycleBoundary => "cycleBoundary",
            Self::UnsupportedOperation => "unsupportedOperation",
            Self::UnresolvedInputDimension => "unresolvedInputDimension",
            Self::UnresolvedSymbol => "unresolvedSymbol",
            Self::BudgetExceeded => "budgetExceeded",
        }
    }
}

/// Why there is no bound.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub reason: Reason,
    /// The code that is in the way, in words.
    pub what: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepKind {
    Loop,
    /// An operation of the language or of a library.
    KnownOperation,
    SourceCall,
    /// The member as a whole, or an obstacle that is neither a loop nor a call.
    Analysis,
}

impl StepKind {
    /// Its name in a snapshot.
    pub fn name(self) -> &'static str {
        match self {
            Self::Loop => "loop",
            Self::KnownOperation => "knownOperation",
            Self::SourceCall => "sourceCall",
            Self::Analysis => "analysis",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    pub operation: String,
    pub span: Span,
    /// How many loops are around it.
    pub depth: usize,
    /// The cost of running it once, or a loop's number of rounds; or else why that is unknown.
    pub cost: Result<Growth, Reason>,
}

#[derive(Clone, Debug, Default)]
pub struct Estimate {
    /// Where there is an obstacle, this is the cost of the rest.
    pub cost: Growth,
    pub obstacle: Option<Obstacle>,
    pub assumptions: BTreeSet<Assumption>,
    pub steps: Vec<Step>,
    /// The operation that costs most, and the loops around it.
    pub cause: Option<String>,
    /// The growth that its own loops and recursion make, where a call counts as linear at most.
    pub own_growth: Factor,
    pub leads: Vec<Lead>,
    /// The keys of the function's parameters, in order.
    pub parameters: Vec<String>,
}
