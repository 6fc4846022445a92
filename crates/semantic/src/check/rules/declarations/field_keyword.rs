//! What used to be called `field` in an accessor, before C# 14 made that word a keyword there.

use sharpsight_syntax::LanguageVersion;

use super::Rule;
use super::written::token_at;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::{BodyKind, Bound, MemberKind, Name, Premise, Symbol};

pub(super) const RULES: &[Rule] = &[Rule::Body(in_accessor)];

problems! {
    /// `int field; int Count => field;`
    KeywordHidesMember {} => {
        code: Warning(9258),
        premise: Premise::Types,
        message: "`field` here is the property's own field; for the member of that name, write \
                  `this.field` or `@field`",
    }

    /// `int Count { get { int field = 1; return 0; } }`
    VariableNamedField {} => {
        code: Error(9273),
        premise: Premise::Types,
        message: "`field` is a keyword in an accessor; rename the variable, or write `@field`",
    }
}

fn in_accessor(check: &mut BodyCheck<'_>) {
    let (model, body, site) = (check.model, check.body, check.site);
    let (BodyKind::Code { .. }, Some(Symbol::Member(member))) = (site.kind, site.owner) else {
        return;
    };
    if model.member(member).kind != MemberKind::Property
        || !check.names.cx.at_least(LanguageVersion::CSharp14)
    {
        return;
    }
    for &id in check.nodes {
        match body.shape(id) {
            Bound::BackingField if has_namesake(check) => {
                check.report(body[id].span, KeywordHidesMember {})
            }
            Bound::Declare {
                symbol: Symbol::Local { at, .. } | Symbol::LambdaParameter { at, .. },
                ..
            } => {
                if let ("field", span) = token_at(check.tree, at) {
                    check.report(span, VariableNamedField {});
                }
            }
            _ => {}
        }
    }
}

/// Whether a member or a parameter of the primary constructor is called `field`.
fn has_namesake(check: &BodyCheck<'_>) -> bool {
    let (model, cx, name) = (check.model, check.names.cx, Name::from("field"));
    let primary = cx.within.and_then(|id| model.primary_constructor(id));
    let mut parameters = primary.iter().flat_map(|&id| &model.signature(id).parameters);
    let classes = check.types_around().flat_map(|ty| model.class_chain(ty));
    let mut members =
        classes.filter_map(|ty| model.definition(ty)).flat_map(|id| model.members_named(id, name));
    parameters.any(|it| it.name == name) || members.any(|id| cx.can_access_member(id, None))
}
