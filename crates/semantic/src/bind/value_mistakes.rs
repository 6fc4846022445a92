//! What the binder found wrong with a value that it could give no type, or no operator.

use sharpsight_syntax::Span;
use smallvec::SmallVec;

use super::{Binder, Mistake, Pending, nameless};
use crate::{BoundId, Cause, Ty, TyList};

/// It is only noted where all the types that it depends on are known.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ValueMistake {
    /// `var count = default;`
    UntypedDefault,
    /// `var counts = [1];`
    UntypedCollection,
    /// `var count = ready ? 1 : null;`
    UntypedConditional { then: Operand, otherwise: Operand },
    /// `var count = size switch { 0 => 1, _ => null };`
    UntypedSwitch { tested: Span, types: TyList },
    /// `new[] { 1, "two" }`
    UntypedArray { types: TyList },
    /// `object pair = (1, null);`
    UntypedTuple { to: Ty },
    /// `int count = [1];`
    NotCollection { to: Ty },
    /// A collection expression makes a class that needs arguments.
    NoCollectionConstructor { to: Ty },
    /// A collection expression makes a class that has no `Add`, or none for one value.
    NoAdd { to: Ty, has_other: bool },
    /// `*count` or `count->Length`
    NotPointer { ty: Ty },
    /// The operator that is written at the failure's site cannot be used.
    Operator { objection: Objection, operands: SmallVec<[Operand; 2]> },
}

/// Why no operator is chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Objection {
    Inapplicable,
    Ambiguous,
    /// An operand such as `default` takes its type from a target, and the operator gives it none.
    Untyped,
    /// `(1, 2) == (1, 2, 3)`
    TupleLengths,
}

/// An operand as it was before the construct around it failed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operand {
    Typed(Ty),
    Null,
    Default,
    New,
    Method,
    /// A lambda, a collection, a `throw` or the like.
    Other,
}

impl Operand {
    pub fn ty(self) -> Option<Ty> {
        match self {
            Operand::Typed(ty) => Some(ty),
            _ => None,
        }
    }
}

impl Binder<'_, '_> {
    pub(super) fn operand(&self, id: BoundId) -> Operand {
        match (self.node(id).ty, self.pending(id).as_deref()) {
            (Some(ty), _) => Operand::Typed(ty),
            (_, Some(Pending::Default)) => Operand::Default,
            (_, Some(Pending::New { .. })) => Operand::New,
            (_, Some(Pending::Group(_))) => Operand::Method,
            _ if self.is_null(id) => Operand::Null,
            _ => Operand::Other,
        }
    }

    /// Whether these values have no error of their own, and no unknown type that could matter.
    pub(super) fn are_sound(&mut self, values: &[BoundId]) -> bool {
        values.iter().all(|&id| {
            // A name that only extension methods have may suit no such method.
            if let Some(Pending::Group(group)) = self.pending(id).as_deref()
                && group.methods.is_empty()
            {
                let mut methods = self.extension_scopes(group.name).into_iter().flatten();
                if !methods.any(|method| self.reduced_signature(method, group).is_some()) {
                    return false;
                }
            }
            let node = self.node(id);
            !node.broken && node.ty.is_none_or(|ty| self.m.unknown_around(ty).is_none())
        })
    }

    /// Makes an error around a finished node, which keeps that node's type.
    pub(super) fn mistaken(&mut self, id: BoundId, mistake: ValueMistake) -> BoundId {
        let (span, ty) = (self.span(id), self.type_of(id));
        let failure = nameless(span, Cause::NoMatchingOverload).because(mistake.into());
        let error = self.fail(failure, span, [id]);
        self.fresh(error).ty = Some(ty);
        error
    }

    /// What is wrong with a pending expression that has no type, and no target to give it one.
    pub(super) fn lack_of_type(&mut self, id: BoundId) -> Option<ValueMistake> {
        match *self.pending(id)? {
            Pending::Default => Some(ValueMistake::UntypedDefault),
            Pending::Collection => Some(ValueMistake::UntypedCollection),
            Pending::Branches(branching) => self.disagreement(id, branching),
            _ => None,
        }
    }
}

impl From<ValueMistake> for Mistake {
    fn from(mistake: ValueMistake) -> Self {
        Mistake::Value(Box::new(mistake))
    }
}
