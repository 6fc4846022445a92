//! What the earlier cases of a `switch` tell about the parts of a later one. After `(null, null)`
//! has failed, the second element of `(null, _)` is not null.
//!
//! States cannot hold that, since they speak of each slot alone. So each pattern is read as a list
//! of [`Demand`]s. If a case meets all the demands of an earlier one but one, it fails that one.

use super::Walker;
use crate::{Bound, BoundId, Constant, MemberId};

/// The work grows with the square of the cases, so only this many earlier ones are kept.
const MOST_CASES: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Position(usize),
    Member(MemberId),
}

#[derive(Clone, PartialEq)]
enum Wanted {
    /// `_` or `var x`
    Anything,
    Null,
    NotNull,
    Value(Constant),
}

/// What a subpattern asks of one part of the tested value.
#[derive(Clone)]
struct Demand {
    path: Vec<Step>,
    wanted: Wanted,
    pattern: BoundId,
}

impl Demand {
    fn follows_from(&self, other: &Demand) -> bool {
        self.wanted == Wanted::Anything
            || (self.path == other.path
                && (self.wanted == other.wanted
                    || matches!(
                        (&self.wanted, &other.wanted),
                        (Wanted::NotNull, Wanted::Value(_))
                    )))
    }
}

impl Walker<'_, '_> {
    /// Notes the subpatterns of these cases that null cannot reach.
    pub(super) fn note_earlier_cases(&mut self, patterns: &[BoundId]) {
        let mut earlier: Vec<Vec<Demand>> = Vec::new();
        for &pattern in patterns {
            if !matches!(self.shape(pattern), Bound::RecursivePattern { .. }) {
                continue;
            }
            let mut demands = Vec::new();
            let is_exact = self.collect_demands(pattern, Vec::new(), &mut demands);
            let mut known = demands.clone();
            for case in &earlier {
                let mut open =
                    case.iter().filter(|it| !known.iter().any(|fact| it.follows_from(fact)));
                let (Some(failed), None) = (open.next(), open.next()) else { continue };
                let wanted = match failed.wanted {
                    Wanted::Null => Wanted::NotNull,
                    Wanted::NotNull => Wanted::Null,
                    _ => continue,
                };
                if wanted == Wanted::NotNull {
                    let parts = demands.iter().filter(|it| it.path == failed.path);
                    self.domain.spared_patterns.extend(parts.map(|it| it.pattern));
                }
                known.push(Demand { wanted, ..failed.clone() });
            }
            if is_exact && earlier.len() < MOST_CASES {
                earlier.push(demands);
            }
        }
    }

    /// Adds what a pattern is sure to ask, and returns whether it asks nothing else.
    fn collect_demands(&self, pattern: BoundId, path: Vec<Step>, all: &mut Vec<Demand>) -> bool {
        let is_null = |pattern| matches!(self.shape(pattern), Bound::ConstantPattern { value } if self.is_null_constant(value));
        let (wanted, is_exact) = match self.shape(pattern) {
            Bound::DiscardPattern | Bound::VarPattern { .. } => (Wanted::Anything, true),
            _ if is_null(pattern) => (Wanted::Null, true),
            Bound::NotPattern { pattern } if is_null(pattern) => (Wanted::NotNull, true),
            Bound::ConstantPattern { value } => match &self.node(value).constant {
                Some(constant) => (Wanted::Value(constant.clone()), true),
                None => (Wanted::NotNull, false),
            },
            Bound::RecursivePattern { ty, subpatterns, .. } => {
                let has_exact_parts = self.collect_parts(subpatterns, &path, all);
                (Wanted::NotNull, has_exact_parts && ty.is_none())
            }
            Bound::TypePattern { .. } | Bound::DeclarationPattern { .. } => {
                (Wanted::NotNull, false)
            }
            _ => (Wanted::Anything, false),
        };
        all.push(Demand { path, wanted, pattern });
        is_exact
    }

    fn collect_parts(
        &self,
        subpatterns: &[BoundId],
        whole: &[Step],
        all: &mut Vec<Demand>,
    ) -> bool {
        let mut is_exact = true;
        for (position, &subpattern) in subpatterns.iter().enumerate() {
            let Bound::Subpattern { path, pattern } = self.shape(subpattern) else { return false };
            let step = match path.iter().map(|&step| self.shape(step)).collect::<Vec<_>>()[..] {
                [] => Step::Position(position),
                [Bound::Member { member, .. }] => Step::Member(member.id),
                _ => return false,
            };
            is_exact &= self.collect_demands(pattern, [whole, &[step]].concat(), all);
        }
        is_exact
    }
}
