//! Finds each constructed type that is written, in a header or a body, and has its type arguments
//! checked.

use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::Rule;
use super::satisfaction::TypeArgument;
use crate::check::bodies::BodyCheck;
use crate::check::rules::attributes::written::{all_nodes, syntax_around};
use crate::declared::{Header, each};
use crate::{TyKind, Use};

pub(super) const RULES: &[Rule] = &[Rule::Body(constructed_types)];

fn constructed_types(check: &mut BodyCheck<'_>) {
    let body = check.body;
    for mention in all_nodes(check).flat_map(|id| &body[id].mentions) {
        constructed_type(check, mention);
    }
}

fn constructed_type(check: &mut BodyCheck<'_>, mention: &Use) {
    let (model, Some(ty)) = (check.model, mention.ty) else { return };
    let TyKind::Named { def, args, .. } = model.kind(ty) else { return };
    let parameters = model.type_def(*def).own_type_params();
    if parameters.is_empty() {
        return;
    }
    let substitution = &model.substitution(ty);
    let own = &args[args.len() - parameters.len()..];
    for (position, (&parameter, &argument)) in parameters.iter().zip(own).enumerate() {
        let given = TypeArgument { parameter, argument, substitution };
        if !given.is_wrong(check.names.cx) {
            continue;
        }
        let around: Vec<_> = syntax_around(check, mention.site.start).collect();
        let Some(Shape::Name { type_args, .. }) = around.last().map(|name| name.shape()) else {
            continue;
        };
        // An alias has no type arguments where it is used, and neither has `typeof(Box<>)`.
        let Some(written) = type_args.get(position).filter(|it| it.kind() != Kind::OmittedType)
        else {
            continue;
        };
        for span in declared_names(&around).unwrap_or_else(|| vec![written.span()]) {
            given.report(check, span);
        }
    }
}

/// The compiler checks most types in a signature after it has bound them, and then reports at the
/// name that the type belongs to. `around` is the syntax around the type, outermost first.
fn declared_names(around: &[Node<'_>]) -> Option<Vec<Span>> {
    let outside = around.iter().rposition(|node| !is_part_of_type(node.kind()))?;
    let (holder, whole_type) = (around[outside], *around.get(outside + 1)?);
    let parent = outside.checked_sub(1).map(|position| around[position]);
    let header = Header::of(holder);
    let name = match holder.shape() {
        Shape::Field { declarators, .. } => {
            return Some(declarators.iter().map(|it| Header::of(it).name_span).collect());
        }
        _ if header.interface == Some(whole_type) => whole_type.span(),
        Shape::Method { .. }
        | Shape::Property { .. }
        | Shape::Operator { .. }
        | Shape::Conversion { .. }
        | Shape::TypeDecl { .. } => header.name_span,
        Shape::PrimaryBase { .. } => Header::of(parent?).name_span,
        Shape::Parameter { ty, .. } if ty == Some(whole_type) => match parent?.kind() {
            Kind::Delegate | Kind::LocalFunction | Kind::Lambda => return None,
            _ => header.name_span,
        },
        Shape::ConstraintClause { name, .. } => {
            let mut declared = each(Header::of(parent?).type_params).map(Header::of);
            declared.find(|parameter| parameter.name() == name.name())?.name_span
        }
        Shape::UsingDirective { alias, .. } => alias.map_or(whole_type.span(), |it| it.span()),
        _ => return None,
    };
    Some(vec![name])
}

fn is_part_of_type(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::Name
            | Kind::MemberAccess
            | Kind::AliasQualified
            | Kind::ArrayType
            | Kind::NullableType
            | Kind::PointerType
            | Kind::TupleType
            | Kind::TupleTypeElement
            | Kind::RefType
    )
}
