//! Overload resolution: which of a call's candidates is meant (the standard's "Overload
//! resolution").
//!
//! Take `log.Put(1)`, where `log` is a `FileLog`:
//!
//! ```csharp
//! class Log { public void Put(int n) { } }
//! class FileLog : Log {
//!     public void Put(string text) { }
//!     public void Put(long n) { }
//!     public void Put(double n) { }
//!     public void Put(long n, bool flush = false) { }
//! }
//! ```
//!
//! Member lookup finds all five. [`Binder::resolve`] then narrows them down:
//!
//! 1. [`Binder::applicable_members`] keeps those that can take the arguments. For each candidate,
//!    [`applicability`] pairs the arguments with parameters, infers type arguments, and looks for a
//!    conversion of each argument. `Put(string)` goes.
//! 2. [`keep_surest`] drops those that apply only with a [`Doubt`], if another surely applies.
//! 3. [`Binder::remove_hidden`] drops those of a base type if one of a derived type applies.
//!    `Log.Put(int)` goes, although it matches exactly.
//! 4. [`Binder::remove_unusable`] drops those whose constraints are not met, and those that are
//!    static where an instance member is needed, or the reverse.
//! 5. [`Binder::remove_lower_priority`] applies `[OverloadResolutionPriority]`.
//! 6. [`Binder::best_member`] looks for one that is better than every other. [`better_member`]
//!    compares two, first by the conversions of their arguments: [`better_conversion`] prefers
//!    `long` to `double`, so `Put(double)` loses. The two that take a `long` tie, and a tie-break
//!    prefers the one that needs no default value. `Put(long)` is chosen.
//!
//! The result is an [`Outcome`]. If nothing applies, [`Binder::choose`] goes on to extension
//! methods. If none of those does either, [`blame`] can say why.
//!
//! # Unknown types
//!
//! The compiler knows every type, but here a package may be missing. So beside "applies" and "does
//! not apply" there is "may apply", and no choice is made that the missing type could overturn:
//!
//! - An unknown *argument* leaves its conversion [open](Fit::is_open). `Put(missing)` could be any
//!   of the five, so the call is undecided. With a single candidate, that one is chosen.
//! - An unknown *parameter* gives its candidate a [`Doubt`]. `Put(Missing)` is chosen for `Put(1)`
//!   only if nothing surely applies.
//!
//! | Word | Said of | Means |
//! |---|---|---|
//! | open | a candidate | It applies if an argument's unknown type allows |
//! | unproved constraints | a candidate | The same, where the unknown type is a type argument |
//! | doubt | a candidate | A parameter's type is unknown, or a lambda's body fails with it |
//! | undecided | the outcome | Several apply or are open, and none is known to be best |
//! | doubtful | the outcome | Several are left, and each has a doubt |

mod applicability;
mod better_conversion;
mod better_member;
mod blame;
mod constraints;
mod correspondence;
mod misfit;
mod outcome;
mod preference;
mod request;

use std::cmp::Ordering;

pub(super) use better_conversion::Target;
pub(super) use correspondence::Formal;
pub(crate) use misfit::{BadArgument, BadName, Flaw, Misfit, NameFlaw, Reason};
pub(super) use outcome::{Applicable, Doubt, Fit, Outcome};
pub(super) use preference::unanimous;
pub(super) use request::{Admits, Argument, Arguments, Request, Returns};
use sharpsight_syntax::LanguageVersion;
use smallvec::SmallVec;

use super::Binder;
use crate::{Cause, MemberId, MemberRef, TypeId};

impl Binder<'_, '_> {
    /// Chooses among `candidates`, which are in the order of member lookup: derived types first.
    pub(super) fn resolve(&mut self, candidates: &[MemberRef], request: Request<'_>) -> Outcome {
        if self.is_exhausted() {
            return Outcome::Undecided(Cause::TooComplex, Vec::new());
        }
        let mut applicable = self.applicable_members(candidates, request);
        let doubt = keep_surest(&mut applicable);
        // Extension methods are declared in static classes, which have no bases to hide.
        if !request.is_extension {
            self.remove_hidden(&mut applicable);
        }
        self.remove_unusable(&mut applicable, request.admits);
        self.remove_lower_priority(&mut applicable);
        if applicable.is_empty() {
            return Outcome::Inapplicable;
        }
        match self.best_member(&applicable, request.arguments, doubt) {
            Some(best) => Outcome::Chosen(Box::new(applicable.swap_remove(best))),
            None => self.undecided(applicable, request.arguments, doubt),
        }
    }

    /// The candidates that can take the arguments. An override and all that it overrides count as
    /// one candidate, for which the override stands.
    fn applicable_members(
        &mut self,
        candidates: &[MemberRef],
        request: Request<'_>,
    ) -> Vec<Applicable> {
        let mut applicable = Vec::new();
        let mut overridden: SmallVec<[MemberId; 2]> = SmallVec::new();
        for candidate in candidates {
            let original = self.m.least_overridden(candidate);
            if overridden.contains(&original.id) {
                continue;
            }
            if original.id != candidate.id {
                overridden.push(original.id);
            }
            applicable.extend(self.applicable(candidate, &original, request));
        }
        applicable
    }

    /// Drops the members of a base type if a member of a derived type applies (the standard's
    /// "Method invocations"). An override counts as a member of the type that first declared it.
    fn remove_hidden(&self, applicable: &mut Vec<Applicable>) {
        if applicable.len() < 2 {
            return;
        }
        let is_hidden = |base| applicable.iter().any(|derived| self.hides(derived, base));
        let hidden = applicable.iter().map(is_hidden).collect();
        remove_marked(applicable, hidden);
    }

    fn hides(&self, derived: &Applicable, base: &Applicable) -> bool {
        let (derived_type, base_type) = (derived.original.container, base.original.container);
        if derived_type == base_type || !self.cx.hides(derived_type, base_type) {
            return false;
        }
        // One that may turn out not to apply hides only what would then fail with it.
        let mut fits = derived.fits.iter().zip(&base.fits);
        fits.all(|(own, other)| !own.is_open || self.m.same_type(own.ty, other.ty))
    }

    /// This comes after hiding, so a member that is dropped here has still hidden those of its
    /// bases.
    fn remove_unusable(&self, applicable: &mut Vec<Applicable>, admits: Admits) {
        applicable.retain(|member| {
            member.is_allowed && admits.member(self.m.member(member.target.id).is_static())
        });
    }

    /// Keeps only the members of the highest `[OverloadResolutionPriority]` in each declaring type.
    fn remove_lower_priority(&self, applicable: &mut Vec<Applicable>) {
        struct Rank {
            class: Option<TypeId>,
            priority: i128,
            surely_applies: bool,
        }

        let m = self.m;
        if applicable.len() < 2 || !self.cx.at_least(LanguageVersion::CSharp13) {
            return;
        }
        let rank_of = |member: &Applicable| {
            let id = member.original.id;
            // The members of all the extension blocks of a class are ranked together.
            let depth = usize::from(m.is_in_extension_block(id));
            Rank {
                class: m.nesting(m.member(id).owner).nth(depth),
                priority: m.overload_priority(id),
                surely_applies: !member.is_open(),
            }
        };
        let ranks: SmallVec<[Rank; 8]> = applicable.iter().map(rank_of).collect();
        let is_outranked = |own: &Rank| {
            ranks.iter().any(|other| {
                other.class == own.class && other.priority > own.priority && other.surely_applies
            })
        };
        remove_marked(applicable, ranks.iter().map(is_outranked).collect());
    }

    /// The position of the best function member, if that can be known.
    fn best_member(
        &mut self,
        applicable: &[Applicable],
        arguments: &[Argument],
        doubt: Doubt,
    ) -> Option<usize> {
        if applicable.len() == 1 {
            return Some(0);
        }
        // The choice is made at run time, or it rests on the types of parameters that are unknown.
        if self.has_dynamic_argument(arguments) || doubt == Doubt::UnknownParameter {
            return None;
        }
        let best = self.best_by(applicable.len(), |binder, first, second| {
            binder.better_member(&applicable[first], &applicable[second], arguments)
        })?;
        (!applicable[best].has_unproved_constraints).then_some(best)
    }

    /// Of `count` things, the position of the one that is better than all others. `compare` gives
    /// `Less` if its first is better.
    ///
    /// "Better" is no total order, so this cannot sort. One pass finds the only one that could be
    /// best, which has then beaten all after it. A second pass tries it against those before it.
    pub(super) fn best_by(
        &mut self,
        count: usize,
        mut compare: impl FnMut(&mut Self, usize, usize) -> Ordering,
    ) -> Option<usize> {
        if count == 0 {
            return None;
        }
        let mut champion = 0;
        for challenger in 1..count {
            if !compare(self, champion, challenger).is_lt() {
                champion = challenger;
            }
        }
        let beats_earlier = (0..champion).all(|earlier| compare(self, champion, earlier).is_lt());
        beats_earlier.then_some(champion)
    }

    /// The outcome when several members are left and none is best, with the cause of that.
    fn undecided(&self, rivals: Vec<Applicable>, arguments: &[Argument], doubt: Doubt) -> Outcome {
        let cause = if self.has_dynamic_argument(arguments) {
            Cause::Dynamic
        } else if doubt == Doubt::None && !rivals.iter().any(Applicable::is_open) {
            Cause::Ambiguous
        } else {
            let mut types = arguments.iter().filter_map(|argument| self.node(argument.value).ty);
            types.find_map(|ty| self.m.unknown_within(ty)).unwrap_or(self.cx.not_found())
        };
        if doubt == Doubt::None {
            Outcome::Undecided(cause, rivals)
        } else {
            Outcome::Doubtful(cause, rivals)
        }
    }

    pub(super) fn has_dynamic_argument(&self, arguments: &[Argument]) -> bool {
        let mut types = arguments.iter().filter_map(|argument| self.node(argument.value).ty);
        types.any(|ty| self.m.is_dynamic(ty))
    }
}

/// Drops the members that are more doubtful than the surest one that is allowed, and gives the
/// doubt of that one.
fn keep_surest(applicable: &mut Vec<Applicable>) -> Doubt {
    let allowed = applicable.iter().filter(|member| member.is_allowed);
    let least = allowed.map(|member| member.doubt).min().unwrap_or(Doubt::None);
    applicable.retain(|member| member.doubt <= least);
    least
}

/// Removes the members at whose positions `marks` is true.
fn remove_marked(applicable: &mut Vec<Applicable>, marks: SmallVec<[bool; 16]>) {
    let mut marks = marks.into_iter();
    applicable.retain(|_| marks.next() == Some(false));
}
