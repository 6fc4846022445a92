//! What the attributes for null analysis, such as `[NotNullWhen(true)]`, promise about a member.

use bitflags::bitflags;

use super::state::Null;
use super::{Value, Walker};
use crate::Name;

bitflags! {
    /// An attribute without a condition sets the marks of both outcomes.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Marks: u16 {
        const ALLOW_NULL = 1;
        const DISALLOW_NULL = 1 << 1;
        const MAYBE_NULL_WHEN_TRUE = 1 << 2;
        const MAYBE_NULL_WHEN_FALSE = 1 << 3;
        const MAYBE_NULL = Self::MAYBE_NULL_WHEN_TRUE.bits() | Self::MAYBE_NULL_WHEN_FALSE.bits();
        const NOT_NULL_WHEN_TRUE = 1 << 4;
        const NOT_NULL_WHEN_FALSE = 1 << 5;
        const NOT_NULL = Self::NOT_NULL_WHEN_TRUE.bits() | Self::NOT_NULL_WHEN_FALSE.bits();
        const STOPS_IF_TRUE = 1 << 6;
        const STOPS_IF_FALSE = 1 << 7;
        const STOPS = Self::STOPS_IF_TRUE.bits() | Self::STOPS_IF_FALSE.bits();
        const ON_INPUT = Self::ALLOW_NULL.bits() | Self::DISALLOW_NULL.bits();
        /// The class of a `[NotNull]` is missing, and other libraries have one of that name.
        const UNSURE = 1 << 8;
    }
}

impl Marks {
    pub fn maybe_null_when(outcome: bool) -> Marks {
        if outcome { Marks::MAYBE_NULL_WHEN_TRUE } else { Marks::MAYBE_NULL_WHEN_FALSE }
    }

    pub fn not_null_when(outcome: bool) -> Marks {
        if outcome { Marks::NOT_NULL_WHEN_TRUE } else { Marks::NOT_NULL_WHEN_FALSE }
    }

    /// What holds for one outcome, as marks without a condition.
    pub fn for_outcome(self, outcome: bool) -> Marks {
        let mut marks = Marks::empty();
        marks.set(Marks::MAYBE_NULL, self.contains(Marks::maybe_null_when(outcome)));
        marks.set(Marks::NOT_NULL, self.contains(Marks::not_null_when(outcome)));
        marks
    }

    /// The marks as the function itself sees them: what may come out null may be assigned null.
    pub fn inward(self) -> Marks {
        let mut marks = self & Marks::ON_INPUT;
        if self.intersects(Marks::MAYBE_NULL) {
            marks |= Marks::ALLOW_NULL;
        }
        if self.contains(Marks::NOT_NULL) && !self.contains(Marks::UNSURE) {
            marks |= Marks::DISALLOW_NULL;
        }
        marks
    }

    fn stops_if(outcome: bool) -> Marks {
        if outcome { Marks::STOPS_IF_TRUE } else { Marks::STOPS_IF_FALSE }
    }
}

/// What the attributes of a member, or of one parameter, say.
#[derive(Default)]
pub(super) struct Promises {
    pub marks: Marks,
    /// The value is not null if any of these parameters is not.
    pub not_null_if: Vec<Name>,
    pub members: Vec<MemberPromise>,
}

/// A field or property that is not null after a call.
#[derive(Clone, Copy)]
pub(super) struct MemberPromise {
    pub name: Name,
    /// The result for which that holds. Without one, it always does.
    pub outcome: Option<bool>,
}

#[derive(Default)]
pub(super) struct Contract {
    pub result: Promises,
    /// The receiver of an extension block is not among them.
    pub parameters: Vec<Promises>,
}

/// An attribute of `System.Diagnostics.CodeAnalysis`, with its constant arguments.
pub(super) struct Attribute {
    /// The name of its class, without the namespace.
    pub class: &'static str,
    /// Whether the class is missing, so that only its name is known.
    pub is_missing: bool,
    pub flag: Option<bool>,
    pub names: Vec<Name>,
}

impl FromIterator<Attribute> for Promises {
    fn from_iter<I: IntoIterator<Item = Attribute>>(attributes: I) -> Promises {
        let mut all = Promises::default();
        for Attribute { class, is_missing, flag, names } in attributes {
            match (class.strip_suffix("Attribute").unwrap_or(class), flag) {
                ("AllowNull", _) => all.marks |= Marks::ALLOW_NULL,
                ("DisallowNull", _) => all.marks |= Marks::DISALLOW_NULL,
                ("MaybeNull", _) => all.marks |= Marks::MAYBE_NULL,
                ("NotNull", _) if is_missing => all.marks |= Marks::NOT_NULL | Marks::UNSURE,
                ("NotNull", _) => all.marks |= Marks::NOT_NULL,
                ("DoesNotReturn", _) => all.marks |= Marks::STOPS,
                ("MaybeNullWhen", Some(outcome)) => all.marks |= Marks::maybe_null_when(outcome),
                ("NotNullWhen", Some(outcome)) => all.marks |= Marks::not_null_when(outcome),
                ("DoesNotReturnIf", Some(outcome)) => all.marks |= Marks::stops_if(outcome),
                ("NotNullIfNotNull", _) => all.not_null_if.extend(names),
                ("MemberNotNull" | "MemberNotNullWhen", outcome) => {
                    all.members.extend(names.iter().map(|&name| MemberPromise { name, outcome }));
                }
                _ => {}
            }
        }
        all
    }
}

impl Walker<'_, '_> {
    /// A value as it comes out of a member or a parameter with these marks.
    pub(super) fn promised(&self, value: Value, marks: Marks) -> Value {
        if marks.contains(Marks::NOT_NULL) {
            Value::not_null(value.ty)
        } else if marks.contains(Marks::MAYBE_NULL) {
            self.typed(value.ty, Null::MaybeDefault)
        } else {
            value
        }
    }

    /// A value as it goes into a member or a parameter with these marks.
    pub(super) fn accepted(&self, value: Value, marks: Marks) -> Value {
        if marks.contains(Marks::ALLOW_NULL) {
            self.typed(value.ty, Null::MaybeDefault)
        } else if marks.contains(Marks::DISALLOW_NULL) {
            Value::not_null(value.ty)
        } else {
            value
        }
    }
}
