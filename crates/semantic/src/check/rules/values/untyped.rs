//! Expressions that take their type from a target, and have none or the wrong one.

use sharpsight_syntax::Span;

use super::Rule;
use crate::bind::{Mistake, Operand, ValueMistake};
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::check::rules::syntax::bare;
use crate::{Known, MemberAccess, Name, Premise, Ty, TyList};

pub(super) const RULES: &[Rule] = &[Rule::Failure(untyped_value)];

problems! {
    /// `var either = ready ? meters : feet;`, where each converts to the other.
    MutualBranches { then: Ty, otherwise: Ty } => {
        code: Error(172),
        premise: Premise::Types,
        message: "{then} and {otherwise} convert to each other; cast one branch",
    }

    /// `var count = ready ? 1 : null;`
    UnrelatedBranches { then: Operand, otherwise: Operand } => {
        code: Error(173),
        premise: Premise::Types,
        message: "the branches, {then} and {otherwise}, have no common type; cast one",
    }

    /// `new[] { 1, "two" }`
    NoElementType { types: TyList } => {
        code: Error(826),
        premise: Premise::Types,
        message: "the elements have no common type; write one after `new`",
    }

    /// `Stack<int> counts = [1];`
    NoAdd { name: Name, to: Ty } => {
        code: Error(1061),
        premise: Premise::NoMember { receiver: *to, access: MemberAccess::Call },
        message: "{to} has no method {name} to take the elements",
    }

    /// `object pair = (1, null);`
    UnconvertedTuple { to: Ty } => {
        code: Error(8135),
        premise: Premise::Types,
        message: "the tuple does not convert to {to}",
    }

    /// `var count = size switch { 0 => 1, _ => null };`
    UnrelatedArms { types: TyList } => {
        code: Error(8506),
        premise: Premise::Types,
        message: "the arms have no common type; cast one",
    }

    /// `var count = default;`
    UntypedDefault {} => {
        code: Error(8716),
        premise: Premise::Types,
        message: "nothing gives `default` a type here; write `default(T)`",
    }

    /// `int count = [1];`
    NotCollection { to: Ty } => {
        code: Error(9174),
        premise: Premise::Types,
        message: "a collection expression cannot make {to}",
    }

    /// `var counts = [1];`
    UntypedCollection {} => {
        code: Error(9176),
        premise: Premise::Types,
        message: "nothing gives the collection a type here",
    }

    /// `ReadOnlyCollection<int> counts = [1];`, in a framework that has no builder for it.
    NoCollectionConstructor { to: Ty } => {
        code: Error(9214),
        premise: Premise::Types,
        message: "a collection expression needs a constructor of {to} without arguments",
    }

    /// `Dictionary<int, int> counts = [pair];`
    NoSingleAdd { name: Name, to: Ty } => {
        code: Error(9215),
        premise: Premise::NoMember { receiver: *to, access: MemberAccess::Call },
        message: "no method {name} of {to} takes a single element",
    }
}

fn untyped_value(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let Mistake::Value(mistake) = failure.mistake else { return };
    let span = bare(check, check.body[failure.node].span);
    match (**mistake).clone() {
        ValueMistake::UntypedDefault => check.report(span, UntypedDefault {}),
        ValueMistake::UntypedCollection => check.report(span, UntypedCollection {}),
        ValueMistake::UntypedConditional { then, otherwise } => {
            untyped_conditional(check, span, then, otherwise);
        }
        ValueMistake::UntypedSwitch { tested, types } => {
            let gap = check.text[tested.end as usize..].find("switch").unwrap_or(0);
            let start = tested.end + gap as u32;
            check.report(Span::new(start, start + "switch".len() as u32), UnrelatedArms { types });
        }
        ValueMistake::UntypedArray { types } => check.report(span, NoElementType { types }),
        ValueMistake::UntypedTuple { to } => check.report(span, UnconvertedTuple { to }),
        ValueMistake::NotCollection { to } => check.report(span, NotCollection { to }),
        ValueMistake::NoAdd { to, has_other: true } => {
            check.report(span, NoSingleAdd { name: "Add".into(), to });
        }
        ValueMistake::NoAdd { to, .. } => check.report(span, NoAdd { name: "Add".into(), to }),
        // Of a string the compiler says that it has no `Add`.
        ValueMistake::NoCollectionConstructor { to } if check.model.is(to, Known::String) => {
            check.report(span, NoAdd { name: "Add".into(), to });
        }
        ValueMistake::NoCollectionConstructor { to } => {
            check.report(span, NoCollectionConstructor { to });
        }
        ValueMistake::NotPointer { .. } | ValueMistake::Operator { .. } => {}
    }
}

fn untyped_conditional(check: &mut BodyCheck<'_>, span: Span, then: Operand, otherwise: Operand) {
    let cx = check.names.cx;
    match then.ty().zip(otherwise.ty()) {
        Some((then, otherwise)) if cx.converts(then, otherwise) && cx.converts(otherwise, then) => {
            check.report(span, MutualBranches { then, otherwise });
        }
        _ => check.report(span, UnrelatedBranches { then, otherwise }),
    }
}
