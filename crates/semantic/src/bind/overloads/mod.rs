//! Overload resolution (the standard's "Overload resolution").
//!
//! Beside "applies" and "does not", a candidate can apply only if some unknown type is kind to it.
//! Such a candidate is chosen when nothing else could be, and otherwise leaves the call undecided.

mod applicability;
mod betterness;
mod misfit;

pub(super) use betterness::unanimous;
pub(crate) use misfit::{BadArgument, Flaw, Misfit, Reason};
use sharpsight_syntax::Span;
use smallvec::SmallVec;

use super::Binder;
use crate::conversions::Conversion;
use crate::{BoundId, Cause, MemberId, MemberRef, Name, RefKind, Ty};

#[derive(Clone, Copy)]
pub(super) struct Argument {
    pub value: BoundId,
    pub name: Option<(Name, Span)>,
    pub ref_kind: RefKind,
}

impl Argument {
    pub fn of(value: BoundId) -> Argument {
        Argument { value, name: None, ref_kind: RefKind::None }
    }
}

pub(super) type Arguments = SmallVec<[Argument; 4]>;

/// Whether instance members can be meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Instances {
    None,
    Only,
    Too,
}

impl Instances {
    pub fn admit(self, is_static: bool) -> bool {
        self == Instances::Too || is_static == (self == Instances::None)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub arguments: &'a [Argument],
    pub type_args: &'a [Ty],
    pub instances: Instances,
    /// Whether the first argument is an extension's receiver.
    pub is_extension: bool,
    /// Whether a method group is being converted: then no parameter is optional or expanded.
    pub is_conversion: bool,
    /// What the method must return.
    pub returns: Option<(RefKind, Ty)>,
}

impl<'a> Request<'a> {
    pub fn new(arguments: &'a [Argument]) -> Self {
        Request {
            arguments,
            type_args: &[],
            instances: Instances::Too,
            is_extension: false,
            is_conversion: false,
            returns: None,
        }
    }
}

/// How one argument meets its parameter.
#[derive(Clone)]
pub(super) struct Fit {
    pub parameter: u16,
    /// The parameter's type, or its element type in an expanded call.
    pub ty: Ty,
    pub ref_kind: RefKind,
    pub conversion: Conversion,
    /// Whether an unknown type in the argument leaves the conversion open.
    pub is_open: bool,
}

/// How sure it is that a candidate applies, surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    None,
    /// A lambda's body has an error with these parameter types.
    LambdaBody,
    /// A known argument meets a parameter of unknown type.
    Parameter,
}

/// An applicable candidate.
#[derive(Clone)]
pub(super) struct Chosen {
    pub target: MemberRef,
    /// The declaration that it overrides at the top, or itself.
    pub original: MemberRef,
    pub returns: Ty,
    pub fits: SmallVec<[Fit; 4]>,
    pub parameter_count: usize,
    /// The type of the `params` parameter, in an expanded call.
    pub collection: Option<Ty>,
    pub is_expanded: bool,
    pub is_extension: bool,
    pub is_generic: bool,
    /// Whether its constraints and return type allow it. One that fails here still hides a base's
    /// methods.
    pub is_allowed: bool,
    /// Whether an unknown type argument may or may not meet its constraints.
    pub is_unproved: bool,
    pub doubt: Doubt,
}

impl Chosen {
    fn is_open(&self) -> bool {
        self.is_unproved || self.fits.iter().any(|fit| fit.is_open)
    }
}

pub(super) enum Outcome {
    Chosen(Box<Chosen>),
    /// Several apply, or may.
    Undecided(Cause, Vec<Chosen>),
    /// Several may apply, each with a doubt.
    Doubtful(Cause, Vec<Chosen>),
    Inapplicable,
}

impl Outcome {
    /// Whether the search goes no further.
    pub fn is_final(&self) -> bool {
        match self {
            Outcome::Chosen(chosen) => chosen.doubt == Doubt::None,
            Outcome::Undecided(..) => true,
            Outcome::Doubtful(..) | Outcome::Inapplicable => false,
        }
    }

    /// Of two outcomes that are not final, the less doubtful; `self` if they are alike.
    pub fn or(self, later: Outcome) -> Outcome {
        match (&self, &later) {
            (Outcome::Inapplicable, _) => later,
            (Outcome::Chosen(a), Outcome::Chosen(b)) if b.doubt < a.doubt => later,
            _ => self,
        }
    }

    /// The candidates that were left when none could be chosen.
    pub fn rivals(&self) -> &[Chosen] {
        match self {
            Outcome::Undecided(_, rivals) | Outcome::Doubtful(_, rivals) => rivals,
            Outcome::Chosen(_) | Outcome::Inapplicable => &[],
        }
    }

    pub fn chosen(self) -> Option<Chosen> {
        if let Outcome::Chosen(chosen) = self { Some(*chosen) } else { None }
    }
}

impl Binder<'_, '_> {
    pub(super) fn resolve(&mut self, candidates: &[MemberRef], request: Request<'_>) -> Outcome {
        let m = self.m;
        if self.is_exhausted() {
            return Outcome::Undecided(Cause::TooComplex, Vec::new());
        }
        let mut applicable: Vec<Chosen> = Vec::new();
        // An override stands for what it overrides, and lookup lists it first.
        let mut overridden: SmallVec<[MemberId; 2]> = SmallVec::new();
        for candidate in candidates {
            let original = m.least_overridden(candidate);
            if overridden.contains(&original.id) {
                continue;
            }
            if original.id != candidate.id {
                overridden.push(original.id);
            }
            applicable.extend(self.applicable(candidate, original, request));
        }
        let least_doubt = applicable
            .iter()
            .filter(|c| c.is_allowed)
            .map(|c| c.doubt)
            .min()
            .unwrap_or(Doubt::None);
        applicable.retain(|candidate| candidate.doubt <= least_doubt);
        if applicable.len() > 1 && !request.is_extension {
            self.remove_hidden(&mut applicable);
        }
        applicable
            .retain(|c| c.is_allowed && request.instances.admit(m.member(c.target.id).is_static()));
        if applicable.len() > 1 {
            self.remove_lower_priority(&mut applicable);
        }
        self.best(applicable, request.arguments, least_doubt)
    }

    fn remove_hidden(&self, applicable: &mut Vec<Chosen>) {
        let hides = |derived: &Chosen, base: &Chosen| {
            // One that may not apply hides only what would fail with it.
            let is_sure = || {
                derived
                    .fits
                    .iter()
                    .zip(&base.fits)
                    .all(|(a, b)| !a.is_open || self.m.same_type(a.ty, b.ty))
            };
            derived.original.container != base.original.container
                && self.cx.hides(derived.original.container, base.original.container)
                && is_sure()
        };
        let mut keep = applicable
            .iter()
            .map(|base| !applicable.iter().any(|derived| hides(derived, base)))
            .collect::<Vec<_>>()
            .into_iter();
        applicable.retain(|_| keep.next() == Some(true));
    }

    fn remove_lower_priority(&self, applicable: &mut Vec<Chosen>) {
        let m = self.m;
        if !self.cx.at_least(sharpsight_syntax::LanguageVersion::CSharp13) {
            return;
        }
        // The members of all of a class's extension blocks are one group.
        let class = |id: MemberId| {
            m.nesting(m.member(id).owner).nth(usize::from(self.m.is_in_extension_block(id)))
        };
        let ranks: Vec<_> = applicable
            .iter()
            .map(|c| (class(c.original.id), m.overload_priority(c.original.id), c.is_open()))
            .collect();
        let mut own = ranks.iter();
        applicable.retain(|_| {
            own.next().is_some_and(|(class, priority, _)| {
                !ranks.iter().any(|other| other.0 == *class && other.1 > *priority && !other.2)
            })
        });
    }

    fn best(
        &mut self,
        mut applicable: Vec<Chosen>,
        arguments: &[Argument],
        doubt: Doubt,
    ) -> Outcome {
        let m = self.m;
        let types: SmallVec<[Ty; 4]> =
            arguments.iter().filter_map(|argument| self.node(argument.value).ty).collect();
        let is_late_bound = types.iter().any(|&ty| m.is_dynamic(ty));
        let winner = match applicable.len() {
            0 => return Outcome::Inapplicable,
            1 => Some(0),
            _ if is_late_bound || doubt == Doubt::Parameter => None,
            count => self
                .best_by(count, |b, first, second| {
                    b.better_member(&applicable[first], &applicable[second], arguments)
                })
                .filter(|&winner| !applicable[winner].is_unproved),
        };
        if let Some(position) = winner {
            return Outcome::Chosen(Box::new(applicable.swap_remove(position)));
        }
        let is_certain = doubt == Doubt::None && !applicable.iter().any(Chosen::is_open);
        let unknown =
            types.iter().find_map(|&ty| m.unknown_within(ty)).unwrap_or(self.cx.not_found());
        let cause = if is_late_bound {
            Cause::Dynamic
        } else if is_certain {
            Cause::Ambiguous
        } else {
            unknown
        };
        if doubt == Doubt::None {
            Outcome::Undecided(cause, applicable)
        } else {
            Outcome::Doubtful(cause, applicable)
        }
    }

    /// The position of the one that is better than all others. `Less` means that the first is
    /// better.
    pub(super) fn best_by(
        &mut self,
        count: usize,
        mut compare: impl FnMut(&mut Self, usize, usize) -> std::cmp::Ordering,
    ) -> Option<usize> {
        let champion =
            (1..count).fold(
                0,
                |champion, next| {
                    if compare(self, champion, next).is_lt() { champion } else { next }
                },
            );
        (count > 0 && (0..champion).all(|other| compare(self, champion, other).is_lt()))
            .then_some(champion)
    }
}
