//! Type arguments whose annotations break a constraint. Flow analysis finds those of calls, and
//! this file those of the types that are written.

use sharpsight_syntax::{Node, Shape, Span};

use super::annotations::names_of;
use super::{has_warnings, may_warn};
use crate::check::Premise;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::Rule;
use crate::declared::Header;
use crate::flow::nullable::{Constraint, UnmetConstraint, constrains_null, unmet_constraints};
use crate::types::Substitution;
use crate::{BodyKind, Name, Role, Symbol, Ty, TyList, TypeId};

pub(super) const RULES: &[Rule] = &[Rule::Body(written_types)];

problems! {
    /// `Dictionary<string?, int>`
    NullableForNotNull { parameter: Name, argument: Ty } => {
        code: Warning(8714),
        premise: Premise::Types,
        message: "{argument} may be null, but {parameter} is constrained to `notnull`",
    }

    /// `Cache<string?>`, where the constraint is `class` and not `class?`.
    NullableForClass { parameter: Name, argument: Ty } => {
        code: Warning(8634),
        premise: Premise::Types,
        message: "{argument} may be null, but {parameter} is constrained to `class`",
    }

    /// `Sorted<string?>`, where the constraint is `IComparable`.
    NullableForType { parameter: Name, argument: Ty, bound: Ty } => {
        code: Warning(8631),
        premise: Premise::Types,
        message: "{argument} allows a null that {bound}, the constraint of {parameter}, does not",
    }
}

pub(super) fn report(check: &mut BodyCheck<'_>, span: Span, unmet: UnmetConstraint) {
    let UnmetConstraint { parameter, argument, constraint } = unmet;
    match constraint {
        Constraint::NotNull => check.report(span, NullableForNotNull { parameter, argument }),
        Constraint::Class => check.report(span, NullableForClass { parameter, argument }),
        Constraint::Type(bound) => {
            check.report(span, NullableForType { parameter, argument, bound })
        }
    }
}

fn written_types(check: &mut BodyCheck<'_>) {
    if !may_warn(check) {
        return;
    }
    let (model, body) = (check.model, check.body);
    for mention in check.nodes.iter().flat_map(|&id| &body[id].mentions) {
        if let (Role::Name, &Ok(Symbol::Type(def))) = (mention.role, &mention.target)
            && model.type_def(def).own_type_params().iter().any(|&it| constrains_null(model, it))
            && has_warnings(model, check.tree, check.site.place, mention.site)
        {
            let code = check.code.filter(|code| code.span().covers(mention.site));
            let name = code.map_or(check.tree, Node::tree).node_at(mention.site.start);
            type_arguments(check, def, name);
        }
    }
}

fn type_arguments(check: &mut BodyCheck<'_>, def: TypeId, name: Node<'_>) {
    let Shape::Name { type_args, .. } = name.shape() else { return };
    let mut names = names_of(check);
    let parameters = check.model.type_def(def).own_type_params();
    let arguments: TyList = type_args.iter().map(|argument| names.ty(argument)).collect();
    let substitution = Substitution::new(parameters, &arguments);
    for ((&parameter, &argument), written) in parameters.iter().zip(&arguments).zip(type_args) {
        for unmet in unmet_constraints(names.cx, parameter, argument, &substitution) {
            report(check, blamed(check, written), unmet);
        }
    }
}

/// In a declaration, the compiler blames the name that the type belongs to.
fn blamed(check: &BodyCheck<'_>, argument: Node<'_>) -> Span {
    if check.site.kind != BodyKind::Header {
        return argument.span();
    }
    for outer in argument.ancestors() {
        match outer.shape() {
            Shape::Attribute { .. } | Shape::Argument { .. } => return argument.span(),
            Shape::Parameter { .. } => return Header::of(outer).name_span,
            _ => {}
        }
    }
    check.site.place.name_span(check.tree)
}
