//! `catch` clauses and `throw` expressions (the standard's "The try statement").

use sharpsight_syntax::{BinaryOp, Shape};

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::{first_word, syntax_of};
use crate::{Bound, BoundId, Constant, Known, Premise, Ty, TyList};

pub(super) const RULES: &[Rule] = &[Rule::Body(handlers_and_throws)];

problems! {
    /// `catch (string text)`
    NoException { ty: Ty } => {
        code: Error(155),
        premise: Premise::Types,
        message: "{ty} is no Exception, so it cannot be caught",
    }

    /// `catch (Exception) { } catch (IOException) { }`
    AlreadyCaught { ty: Ty, earlier: Ty } => {
        code: Error(160),
        premise: Premise::Types,
        message: "an earlier `catch` of {earlier} already takes every {ty}; move this one before \
                  it",
    }

    /// `catch { } catch (IOException) { }`
    AfterGeneralCatch {} => {
        code: Error(1017),
        premise: Premise::Types,
        message: "no `catch` can follow one without a type",
    }

    /// `catch (Exception) { } catch { }`
    NeedlessGeneralCatch {} => {
        code: Warning(1058),
        premise: Premise::Types,
        message: "an earlier `catch` of Exception already takes everything",
    }

    /// `catch when (true)`
    FilterAlwaysTrue {} => {
        code: Warning(7095),
        premise: Premise::Types,
        message: "the filter is always true; remove it",
    }

    /// `var cart = throw error;`
    MisplacedThrow {} => {
        code: Error(8115),
        premise: Premise::Types,
        message: "`throw` is an expression only after `=>` or `??`, and as a branch of `?:`",
    }

    /// `catch when (false) { } finally { }`
    FilterAlwaysFalse {} => {
        code: Warning(8359),
        premise: Premise::Types,
        message: "the filter is always false; remove the `catch`",
    }

    /// `try { } catch when (false) { }`
    OnlyFilterAlwaysFalse {} => {
        code: Warning(8360),
        premise: Premise::Types,
        message: "the filter is always false; remove the `try` and its `catch`",
    }
}

fn handlers_and_throws(check: &mut BodyCheck<'_>) {
    for &id in check.nodes {
        match check.body.shape(id) {
            Bound::Try { catches, finally, .. } => {
                caught_types(check, catches);
                for &catch in catches {
                    constant_filter(check, catch, catches.len() == 1 && finally.is_none());
                }
            }
            Bound::Throw { .. } => throw_expression(check, id),
            _ => {}
        }
    }
}

fn caught_types(check: &mut BodyCheck<'_>, catches: &[BoundId]) {
    let (model, cx) = (check.model, check.names.cx);
    let exception = cx.ty(Known::Exception);
    let is_a = |ty, base| model.same_type(ty, base) || cx.is_subtype_of(ty, base);
    let mut taken = TyList::new();
    let mut has_general = false;
    for &catch in catches {
        let Shape::Catch { ty: written, filter, .. } = syntax_of(check, catch).shape() else {
            continue;
        };
        let keyword = first_word(check, check.body[catch].span);
        if has_general {
            check.report(keyword, AfterGeneralCatch {});
        }
        let Some(written) = written else {
            has_general |= filter.is_none();
            if taken.iter().any(|&ty| model.is(ty, Known::Exception)) {
                check.report(keyword, NeedlessGeneralCatch {});
            }
            continue;
        };
        let ty = check.names.quiet().ty(written);
        if !check.is_whole(ty) || model.is_dynamic(ty) {
            continue;
        }
        if !is_a(ty, exception) {
            check.report(written.span(), NoException { ty });
            continue;
        }
        if let Some(&earlier) = taken.iter().find(|&&earlier| is_a(ty, earlier)) {
            check.report(written.span(), AlreadyCaught { ty, earlier });
        }
        if filter.is_none() {
            taken.push(ty);
        }
    }
}

fn constant_filter(check: &mut BodyCheck<'_>, catch: BoundId, is_only_handler: bool) {
    let Bound::Catch { filter: Some(filter), .. } = check.body.shape(catch) else { return };
    let span = check.body[filter].span;
    match check.body[filter].constant {
        Some(Constant::Bool(true)) => check.report(span, FilterAlwaysTrue {}),
        Some(_) if is_only_handler => check.report(span, OnlyFilterAlwaysFalse {}),
        Some(_) => check.report(span, FilterAlwaysFalse {}),
        None => {}
    }
}

fn throw_expression(check: &mut BodyCheck<'_>, id: BoundId) {
    let written = syntax_of(check, id);
    let is_allowed = written.parent().is_some_and(|parent| match parent.shape() {
        Shape::Arrow { .. } | Shape::Lambda { .. } => true,
        Shape::Conditional { condition, .. } => condition != written,
        Shape::Binary { op: BinaryOp::Coalesce, right: own, .. }
        | Shape::SwitchArm { expr: own, .. } => own == written,
        _ => false,
    });
    if !is_allowed {
        check.report(first_word(check, written.span()), MisplacedThrow {});
    }
}
