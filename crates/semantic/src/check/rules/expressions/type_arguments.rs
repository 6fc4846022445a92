//! Type arguments of a generic method that do not meet its constraints.

use sharpsight_syntax::Span;

use super::Rule;
use super::calls::Callee;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::inheritance::satisfaction::TypeArgument;
use crate::{Bound, Cause, MemberAccess, MemberRef, Premise, Role};

pub(super) const RULES: &[Rule] = &[Rule::Body(chosen_methods)];

problems! {
    /// `jobs.Run(1)`, for `Run<T>(T job) where T : IJob`, where a package may add another `Run`.
    UnmetConstraints { callee: Callee } => {
        code: Error(311),
        premise: callee.lookup,
        message: "the type arguments do not meet the constraints of {callee}",
    }
}

pub(super) fn unmet_constraints(
    check: &mut BodyCheck<'_>,
    site: Span,
    method: &MemberRef,
    callee: Callee,
) {
    let model = check.model;
    let may_be_extension =
        matches!(callee.lookup, Premise::NoMember { access: MemberAccess::Call, .. });
    let member = model.member(method.id);
    let is_own_method = model.is_source(member.owner) && !member.is_static();
    if may_be_extension && !is_own_method && check.names.cx.not_found() == Cause::MissingReference
        || model.is_in_extension_block(method.id)
    {
        return check.report(site, UnmetConstraints { callee });
    }
    report_each(check, site, method);
}

/// Overload resolution lets a few wrong type arguments pass, such as a static class.
fn chosen_methods(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for &id in check.nodes {
        if let Bound::Call { call, .. } = body.shape(id)
            && call.role == Role::Name
            && !call.target.type_args.is_empty()
            && (check.text[call.site.end as usize..].starts_with('<')
                || call.target.type_args.iter().any(|&ty| check.model.is_static_class(ty)))
        {
            report_each(check, call.site, &call.target);
        }
    }
}

fn report_each(check: &mut BodyCheck<'_>, site: Span, method: &MemberRef) {
    let model = check.model;
    let substitution = model.member_substitution(method);
    for (&parameter, &argument) in model.member(method.id).type_params.iter().zip(&method.type_args)
    {
        TypeArgument { parameter, argument, substitution: &substitution }.report(check, site);
    }
}
