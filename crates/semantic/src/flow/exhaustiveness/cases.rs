//! The cases of a `switch`, taken one at a time.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Coverage;
use super::formula::Formula;
use super::lowering::Lowering;
use super::search::{Search, Values, named_values};
use crate::flow::engine::Connective;
use crate::model::Cx;
use crate::{Body, Bound, BoundId, Constant, Model, Name, Ty};

/// What tells one constant pattern from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Null,
    Whole(Ty, i128),
    Text(Arc<str>),
}

impl Key {
    /// Only a constant pattern has one, and not that of a fraction.
    pub fn of(m: &Model, body: &Body, pattern: BoundId) -> Option<Key> {
        let Bound::ConstantPattern { value } = body.shape(pattern) else { return None };
        let ty = body[value].ty.map(|ty| m.erased(ty));
        match body[value].constant.as_ref()? {
            Constant::Null => Some(Key::Null),
            &Constant::Bool(value) => Some(Key::Whole(ty?, value.into())),
            &Constant::Integer(value) => Some(Key::Whole(ty?, value)),
            Constant::String(text) => Some(Key::Text(Arc::clone(text))),
            _ => None,
        }
    }
}

/// The patterns that have been tried on one value so far.
pub struct Cases<'a> {
    cx: Cx<'a>,
    body: &'a Body,
    input: Ty,
    lowering: Lowering<'a>,
    any_matches: Formula,
    /// It is present while all the patterns are constants, which need no search to be told apart.
    constants: Option<FxHashSet<Key>>,
    /// The work of all searches so far, since one limit holds for them together.
    steps: usize,
}

impl<'a> Cases<'a> {
    pub fn new(cx: Cx<'a>, body: &'a Body, input: Ty) -> Self {
        let (lowering, any_matches) = (Lowering::new(cx, body), Formula::Certain(false));
        Cases {
            cx,
            body,
            input,
            lowering,
            any_matches,
            constants: Some(FxHashSet::default()),
            steps: 0,
        }
    }

    pub fn add(&mut self, pattern: BoundId) {
        match (&mut self.constants, Key::of(self.cx.m, self.body, pattern)) {
            (Some(constants), Some(key)) => drop(constants.insert(key)),
            _ => self.constants = None,
        }
        let matches = self.lowering.whole_pattern(pattern, self.input);
        let so_far = std::mem::replace(&mut self.any_matches, Formula::Certain(false));
        self.any_matches = so_far.linked(Connective::Or, matches);
    }

    /// Whether they are sure to match every value that `pattern` does.
    pub fn already_take(&mut self, pattern: BoundId) -> bool {
        if let Some(constants) = &self.constants
            && let Some(key) = Key::of(self.cx.m, self.body, pattern)
        {
            return constants.contains(&key);
        }
        if Search::is_over_limit(self.steps) {
            return false;
        }
        let misses = self.lowering.whole_pattern(pattern, self.input).negated();
        let formula = misses.linked(Connective::Or, self.any_matches.clone());
        self.search(Some(&formula), Values::All) == Coverage::Complete
    }

    /// How many of some values they match.
    pub fn coverage(&mut self, values: Values) -> Coverage {
        self.search(None, values)
    }

    /// The first member of the tested enum that has no case, where all cases are constants.
    pub fn missed_member(&self) -> Option<Name> {
        let (m, constants) = (self.cx.m, self.constants.as_ref()?);
        let ty = m.erased(m.strip_nullable(self.input));
        let mut members = named_values(m, ty)?.into_iter();
        members
            .find(|&(_, value)| !constants.contains(&Key::Whole(ty, value)))
            .map(|(name, _)| name)
    }

    /// Searches `formula`, or else that of the cases.
    fn search(&mut self, formula: Option<&Formula>, values: Values) -> Coverage {
        let mut search = Search::new(self.cx, std::mem::take(&mut self.lowering.places));
        (search.values, search.steps) = (values, self.steps);
        let coverage = search.coverage(formula.unwrap_or(&self.any_matches));
        (self.lowering.places, self.steps) = (search.places, search.steps);
        match coverage {
            Coverage::Complete if self.lowering.has_assumed_type => Coverage::Undecided,
            coverage => coverage,
        }
    }
}
