//! What overload resolution answers: the members that apply, and which of them is chosen.

use smallvec::SmallVec;

use crate::conversions::Conversion;
use crate::{Cause, MemberRef, RefKind, Ty};

/// A candidate that can take the arguments, and how it takes them.
#[derive(Clone)]
pub(in crate::bind) struct Applicable {
    /// The member, with its type arguments.
    pub target: MemberRef,
    /// The declaration at the top of its chain of overrides, which may be itself.
    pub original: MemberRef,
    pub returns: Ty,
    /// One for each argument, starting with the receiver of an extension.
    pub fits: SmallVec<[Fit; 4]>,
    pub parameter_count: usize,
    /// The type of its `params` parameter, if it applies in its expanded form.
    pub params_collection: Option<Ty>,
    pub is_extension: bool,
    pub is_generic: bool,
    /// Whether its type arguments meet their constraints, and it returns what a delegate needs.
    pub is_allowed: bool,
    /// Whether an unknown type argument has constraints, which it may or may not meet.
    pub has_unproved_constraints: bool,
    pub doubt: Doubt,
}

impl Applicable {
    /// Whether arguments fill its `params` parameter one by one.
    pub fn is_expanded(&self) -> bool {
        self.params_collection.is_some()
    }

    /// Whether it could turn out not to apply, once the arguments' types are all known.
    pub(super) fn is_open(&self) -> bool {
        self.has_unproved_constraints || self.fits.iter().any(|fit| fit.is_open)
    }
}

/// How one argument meets its parameter.
#[derive(Clone)]
pub(in crate::bind) struct Fit {
    /// The position of the parameter.
    pub parameter: u16,
    /// The parameter's type, with the type arguments put in. For an element of an expanded
    /// `params`, it is the element type.
    pub ty: Ty,
    pub ref_kind: RefKind,
    pub conversion: Conversion,
    /// Whether the conversion may not exist after all, because the argument has an unknown type.
    pub is_open: bool,
}

/// Why a candidate is kept only for want of a better one. The surest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::bind) enum Doubt {
    None,
    /// A lambda's body has an error when its parameters have this candidate's types.
    LambdaBody,
    /// An argument of a known type meets a parameter of an unknown one.
    UnknownParameter,
}

pub(in crate::bind) enum Outcome {
    Chosen(Box<Applicable>),
    /// Several apply, and none is known to be best.
    Undecided(Cause, Vec<Applicable>),
    /// Several may apply, each with a [`Doubt`].
    Doubtful(Cause, Vec<Applicable>),
    Inapplicable,
}

impl Outcome {
    /// Whether the search ends here, and does not go on to extension methods. It goes on if nothing
    /// applies, or only with a [`Doubt`]. An open fit ends it too: an argument of unknown type is
    /// taken to suit the method that it is passed to.
    pub fn is_final(&self) -> bool {
        match self {
            Outcome::Chosen(chosen) => chosen.doubt == Doubt::None,
            Outcome::Undecided(..) => true,
            Outcome::Doubtful(..) | Outcome::Inapplicable => false,
        }
    }

    /// Of two outcomes that are not final, the less doubtful. If they are alike, it is `self`.
    pub fn or(self, later: Outcome) -> Outcome {
        match (&self, &later) {
            (Outcome::Inapplicable, _) => later,
            (Outcome::Chosen(own), Outcome::Chosen(other)) if other.doubt < own.doubt => later,
            _ => self,
        }
    }

    /// The members that were left when none could be chosen.
    pub fn rivals(&self) -> &[Applicable] {
        match self {
            Outcome::Undecided(_, rivals) | Outcome::Doubtful(_, rivals) => rivals,
            Outcome::Chosen(_) | Outcome::Inapplicable => &[],
        }
    }

    pub fn chosen(self) -> Option<Applicable> {
        match self {
            Outcome::Chosen(chosen) => Some(*chosen),
            _ => None,
        }
    }
}
