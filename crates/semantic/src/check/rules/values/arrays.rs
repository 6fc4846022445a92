//! The sizes and initializers of arrays, and the alignments in interpolated strings.

use sharpsight_syntax::{InitializerKind, Shape};

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::statements::declarations::is_surely_variable;
use crate::check::rules::syntax::syntax_spanning;
use crate::{Bound, BoundId, Constant, Known, Premise, Ty, TyKind};

pub(super) const RULES: &[Rule] = &[Rule::Body(arrays_and_alignments)];

/// A wider alignment than this may make a very long string.
const WIDEST_ALIGNMENT: i128 = 32_767;

problems! {
    /// `new int[count] { 1 }`, or `$"{name,width}"`.
    NotConstant { what: &'static str } => {
        code: Error(150),
        premise: Premise::Types,
        message: "{what} must be a constant",
    }

    /// `stackalloc int[-1]`
    NegativeStackSize {} => {
        code: Error(247),
        premise: Premise::Types,
        message: "the size is negative",
    }

    /// `new int[-1]`
    NegativeSize {} => {
        code: Error(248),
        premise: Premise::Types,
        message: "the size is negative",
    }

    /// `counts[-1]`
    NegativeIndex {} => {
        code: Warning(251),
        premise: Premise::Types,
        message: "the index is negative; `^1` is the last element",
    }

    /// `List<int> counts = { 1 };`
    InitializerForNonArray { ty: Ty } => {
        code: Error(622),
        premise: Premise::Types,
        message: "bare braces fill only an array, not {ty}; write `new() {{ ... }}`",
    }

    /// `new int[][] { { 1 } }`
    StrayRow {} => {
        code: Error(623),
        premise: Premise::Types,
        message: "the array has no dimension for these braces; write `new[] {{ ... }}`",
    }

    /// `new int[,] { 1 }`
    MissingRow {} => {
        code: Error(846),
        premise: Premise::Types,
        message: "a row in braces is expected",
    }

    /// `new int[2] { 1 }`
    WrongLength { expected: usize, given: usize } => {
        code: Error(847),
        premise: Premise::Types,
        message: "the length must be {expected}, and is {given}",
    }

    /// `$"{name,40000}"`
    WideAlignment {} => {
        code: Warning(8094),
        premise: Premise::Types,
        message: "the alignment is so wide that it may make a very long string",
    }
}

fn arrays_and_alignments(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    for &id in check.nodes {
        match body.shape(id) {
            Bound::ArrayCreation { sizes, initializer, .. }
            | Bound::StackAlloc { sizes, initializer } => creation(check, id, sizes, initializer),
            Bound::Declare { value: Some(value), .. } | Bound::Root { parts: &[value] } => {
                bare_initializer(check, value);
            }
            Bound::ArrayAccess { receiver, indices } => {
                let is_array = |ty| matches!(model.kind(ty), TyKind::Array { .. });
                for &index in indices {
                    if is_negative(check, index) && body[receiver].ty.is_some_and(is_array) {
                        check.report(body[index].span, NegativeIndex {});
                    }
                }
            }
            Bound::Interpolation { alignment: Some(width), .. } => match integer(check, width) {
                Some(value) if value.abs() > WIDEST_ALIGNMENT => {
                    check.report(body[width].span, WideAlignment {});
                }
                None if is_surely_variable(check, width) => {
                    check.report(body[width].span, NotConstant { what: "the alignment" });
                }
                _ => {}
            },
            _ => {}
        }
    }
}

fn integer(check: &BodyCheck<'_>, id: BoundId) -> Option<i128> {
    check.body[id].constant.as_ref().and_then(Constant::integer)
}

fn is_negative(check: &BodyCheck<'_>, id: BoundId) -> bool {
    integer(check, id).is_some_and(|value| value < 0)
}

fn creation(check: &mut BodyCheck<'_>, id: BoundId, sizes: &[BoundId], filling: Option<BoundId>) {
    let body = check.body;
    let mut lengths = Vec::new();
    for &size in sizes {
        let is_int = body[size].ty.is_some_and(|ty| check.model.is(ty, Known::Int));
        let span = body[size].span;
        if is_negative(check, size) {
            match body.shape(id) {
                Bound::StackAlloc { .. } => check.report(span, NegativeStackSize {}),
                _ => check.report(span, NegativeSize {}),
            }
        } else if filling.is_some()
            && (is_surely_variable(check, size) || (!is_int && integer(check, size).is_some()))
        {
            check.report(span, NotConstant { what: "with an initializer, the size" });
        }
        lengths.push(integer(check, size).filter(|_| is_int).and_then(|it| it.try_into().ok()));
    }
    if let Some(initializer) = filling {
        whole_initializer(check, initializer, lengths);
    }
}

/// Checks the value of a variable, a field or a property, if that is `{ ... }`.
fn bare_initializer(check: &mut BodyCheck<'_>, value: BoundId) {
    let node = &check.body[value];
    let (Bound::Initializer { .. }, Some(ty)) = (check.body.shape(value), node.ty) else { return };
    if matches!(check.model.kind(ty), TyKind::Array { .. }) {
        return whole_initializer(check, value, Vec::new());
    }
    let written = syntax_spanning(check, node.span).map(|it| it.shape());
    if matches!(written, Some(Shape::Initializer { kind: InitializerKind::Array, .. }))
        && !check.model.is_unknown(ty)
    {
        check.report(node.span, InitializerForNonArray { ty });
    }
}

/// `lengths` are those that the creation gives its dimensions.
fn whole_initializer(check: &mut BodyCheck<'_>, id: BoundId, mut lengths: Vec<Option<usize>>) {
    if let Some(&TyKind::Array { rank, .. }) = check.body[id].ty.map(|ty| check.model.kind(ty)) {
        lengths.resize(rank.into(), None);
        row(check, id, &mut lengths);
    }
}

/// Checks one pair of braces. `lengths` has that of its own dimension first. Where that is not
/// given, the first row sets it.
fn row(check: &mut BodyCheck<'_>, id: BoundId, lengths: &mut [Option<usize>]) {
    let body = check.body;
    let (Bound::Initializer { elements }, [length, inner @ ..]) = (body.shape(id), lengths) else {
        return;
    };
    let (expected, given) = (*length.get_or_insert(elements.len()), elements.len());
    if expected != given {
        check.report(body[id].span, WrongLength { expected, given });
    }
    for &element in elements {
        match (body.shape(element), inner.is_empty()) {
            (Bound::Initializer { .. }, true) => check.report(body[element].span, StrayRow {}),
            (Bound::Initializer { .. }, false) => row(check, element, inner),
            (_, false) if !body[element].broken => check.report(body[element].span, MissingRow {}),
            _ => {}
        }
    }
}
