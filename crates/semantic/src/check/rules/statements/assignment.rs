//! Variables that lack a value where one is needed (the standard's "Definite assignment").

use sharpsight_syntax::{LanguageVersion, Shape, Span};

use super::Rule;
use super::declarations::is_constant_local;
use super::functions::Function;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::syntax_of;
use crate::declared::{Header, has_attribute};
use crate::flow::{Need, Owner, Unassigned, logical_operator, unassigned_variables};
use crate::{BodyKind, Bound, BoundId, MemberKind, Name, Premise, Symbol, Ty, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Body(missing_values)];

problems! {
    /// `int total; Print(total);`
    UnassignedLocal { name: Name } => {
        code: Error(165),
        premise: Premise::Types,
        message: "the local {name} may have no value here; assign it on every path",
    }

    /// `Point point; Print(point.X);`
    UnassignedField { name: Name, field: Name, ty: Ty } => {
        code: Error(170),
        premise: Premise::Types,
        message: "the field {field} of {name} may have no value here",
    }

    /// A struct's constructor leaves out a field, before C# 11.
    FieldLeftUnassigned { field: Name } => {
        code: Error(171),
        premise: Premise::Types,
        message: "the constructor must assign {field} before it returns",
    }

    /// `void Read(out int count) { }`
    OutLeftUnassigned { name: Name } => {
        code: Error(177),
        premise: Premise::Types,
        message: "the out parameter {name} must be assigned before the function returns",
    }

    /// A struct's constructor calls a method too early, before C# 11.
    UnassignedThis {} => {
        code: Error(188),
        premise: Premise::Types,
        message: "`this` cannot be used before all its fields are assigned",
    }

    /// `void Read(out int count) { count++; }`
    UnassignedOut { name: Name } => {
        code: Error(269),
        premise: Premise::Types,
        message: "the out parameter {name} may have no value here",
    }

    /// A struct's constructor leaves out an automatic property, before C# 11.
    PropertyLeftUnassigned { field: Name } => {
        code: Error(843),
        premise: Premise::Types,
        message: "the constructor must assign {field} before it returns",
    }

    /// A struct's constructor reads an automatic property too early, before C# 11.
    OwnPropertyUnassigned { field: Name } => {
        code: Error(9014),
        premise: Premise::Types,
        message: "the property {field} may have no value here",
    }

    /// A struct's constructor reads a field too early, before C# 11.
    OwnFieldUnassigned { field: Name } => {
        code: Error(9015),
        premise: Premise::Types,
        message: "the field {field} may have no value here",
    }
}

fn missing_values(check: &mut BodyCheck<'_>) {
    let member = match (check.site.kind, check.site.owner) {
        (BodyKind::Code { .. }, Some(Symbol::Member(id))) if check.code.is_some() => Some(id),
        _ => None,
    };
    let filled = member.and_then(|_| filled_struct(check));
    let owner = Owner { member, filled, text: check.text, faulty: Span::default() };
    let certain = unassigned_variables(check.names.cx, check.body, check.nodes, &owner);
    for found in &certain {
        match found.need {
            Need::Read(reader) => unassigned_read(check, found, reader),
            Need::Exit { function, statement } => {
                let span = exit_span(check, function, statement);
                unassigned_at_exit(check, found, span);
            }
        }
    }
    for faulty in failed_conditions(check) {
        let owner = Owner { faulty, ..owner };
        for found in unassigned_variables(check.names.cx, check.body, check.nodes, &owner) {
            if let (Need::Read(reader), Some(Symbol::Local { .. })) = (found.need, found.variable)
                && found.field.is_none()
                && certain.iter().all(|other| other.variable != found.variable)
            {
                let span = check.body[reader].span;
                check.report_after(faulty, span, UnassignedLocal { name: found.name });
            }
        }
    }
}

/// The first few chains of `&&` and `||` that could not be bound and declare a variable, as in
/// `if (missing && value is int count)`. Each costs another walk over the body.
fn failed_conditions(check: &BodyCheck<'_>) -> Vec<Span> {
    const MOST: usize = 4;
    let body = check.body;
    let mut chains = Vec::new();
    let mut latest = Span::default();
    for &id in check.nodes.iter().take_while(|_| body[body.root].broken) {
        if let Bound::Unresolved { failure, .. } = body.shape(id)
            && !latest.covers(body[id].span)
            && logical_operator(check.text, failure).is_some()
        {
            latest = body[id].span;
            if chains.len() < MOST
                && body.subtree(id).any(|it| matches!(body.shape(it), Bound::Declare { .. }))
            {
                chains.push(latest);
            }
        }
    }
    chains
}

/// The struct whose fields the body must assign, if it is such a constructor.
fn filled_struct(check: &BodyCheck<'_>) -> Option<Ty> {
    let (model, cx) = (check.model, check.names.cx);
    let own = cx.within.filter(|&id| model.type_def(id).kind == TypeKind::Struct)?;
    let Some(Symbol::Member(member)) = check.site.owner else { return None };
    let declaration = check.tree.node(check.site.place.node);
    let fills = matches!(declaration.shape(), Shape::Constructor { initializer: None, .. })
        && !model.member(member).is_static()
        && !cx.at_least(LanguageVersion::CSharp11);
    fills.then(|| model.instance_type(own))
}

fn unassigned_read(check: &mut BodyCheck<'_>, found: &Unassigned, reader: BoundId) {
    let Unassigned { name, ty, .. } = *found;
    let span = syntax_of(check, reader).span();
    let is_early = matches!(found.variable, Some(Symbol::Local { at, .. }) if span.start < at)
        && !matches!(check.body.shape(reader), Bound::Call { .. } | Bound::MethodReference { .. });
    // The type of an `out var` is unknown inside its own call, where any use is another error.
    let is_untyped = matches!(check.body.shape(reader), Bound::Variable { .. })
        && check.body[reader].ty.is_some_and(|ty| check.model.is_unknown(ty));
    if is_early || is_untyped || check.ancestors(reader).any(|outer| may_be_omitted(check, outer)) {
        return;
    }
    match (found.variable, found.field.map(|field| field.name)) {
        (None, None) => check.report(span, UnassignedThis {}),
        (None, Some(field)) if is_property(check, found) => {
            check.report(span, OwnPropertyUnassigned { field });
        }
        (None, Some(field)) => check.report(span, OwnFieldUnassigned { field }),
        (Some(_), Some(field)) => check.report(span, UnassignedField { name, field, ty }),
        (Some(Symbol::Local { at, .. }), None) if is_constant_local(check, at) => {}
        (Some(Symbol::Local { .. }), None) => check.report(span, UnassignedLocal { name }),
        (Some(_), None) => check.report(span, UnassignedOut { name }),
    }
}

/// Whether it is a call that the compiler may leave out, with its arguments.
fn may_be_omitted(check: &BodyCheck<'_>, id: BoundId) -> bool {
    let model = check.model;
    let Bound::Call { call, .. } = check.body.shape(id) else { return false };
    model.place(call.target.id).is_some_and(|place| {
        let header = Header::of(model.node(place));
        has_attribute(header.attributes, "Conditional")
            || model.is_partial_member(call.target.id) && model.lacks_body(call.target.id)
    })
}

fn unassigned_at_exit(check: &mut BodyCheck<'_>, found: &Unassigned, span: Span) {
    match found.field.map(|field| field.name) {
        None => check.report(span, OutLeftUnassigned { name: found.name }),
        Some(field) if is_property(check, found) => {
            check.report(span, PropertyLeftUnassigned { field })
        }
        Some(field) => check.report(span, FieldLeftUnassigned { field }),
    }
}

fn is_property(check: &BodyCheck<'_>, found: &Unassigned) -> bool {
    let member = found.field.and_then(|field| field.member);
    member.is_some_and(|id| check.model.member(id).kind == MemberKind::Property)
}

fn exit_span(check: &BodyCheck<'_>, function: BoundId, statement: Option<BoundId>) -> Span {
    let function = Function::of(check, function);
    match statement {
        Some(statement) => match syntax_of(check, statement).shape() {
            Shape::Arrow { expr } => expr.span(),
            _ => check.body[statement].span,
        },
        None if let Shape::Lambda { body, .. } = function.syntax.shape() => body.span(),
        None => function.location(check),
    }
}
