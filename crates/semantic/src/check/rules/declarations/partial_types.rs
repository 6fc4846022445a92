//! Types that are declared more than once, and what the parts of a partial type must agree on.

use sharpsight_syntax::{Shape, TypeDeclKind};

use super::Rule;
use super::duplicates::DuplicateName;
use super::written::is_first_part;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, type_params_of};
use crate::{Model, Name, Place, Premise, Ty, TypeId};

pub(super) const RULES: &[Rule] = &[Rule::Type(second_type), Rule::Type(namesake_of_namespace)];

problems! {
    /// `class Cart { } class Cart { }`
    DuplicateType { name: Name, ty: Ty } => {
        code: Error(101),
        premise: Premise::Types,
        message: "the namespace already has a type {name}",
    }

    /// `namespace Cart { } class Cart { }`
    TypeNamedAsNamespace { name: Name } => {
        code: Error(101),
        premise: Premise::Types,
        message: "the namespace already has a namespace {name}",
    }

    /// `partial class Cart { } class Cart { }`
    MissingPartial { name: Name, owner: Ty } => {
        code: Error(260),
        premise: Premise::Types,
        message: "another declaration of {name} is partial, and this one is not",
    }

    /// `partial class Cart { } partial struct Cart { }`
    KindsDiffer { name: Name } => {
        code: Error(261),
        premise: Premise::Types,
        message: "another part of {name} is a different kind of type",
    }

    /// `public partial class Cart { } internal partial class Cart { }`
    AccessibilitiesDiffer { name: Name } => {
        code: Error(262),
        premise: Premise::Types,
        message: "the parts of {name} have different accessibility modifiers",
    }

    /// `partial class Box<T> { } partial class Box<U> { }`
    TypeParametersDiffer { name: Name } => {
        code: Error(264),
        premise: Premise::Types,
        message: "the parts of {name} name their type parameters differently",
    }

    /// `partial interface IBox<out T> { } partial interface IBox<T> { }`
    VariancesDiffer { name: Name } => {
        code: Error(1067),
        premise: Premise::Types,
        message: "the parts of {name} differ in the `in` and `out` of their type parameters",
    }
}

/// A delegate has none.
fn kind_of(model: &Model, part: Place) -> Option<TypeDeclKind> {
    match model.node(part).shape() {
        Shape::TypeDecl { kind, .. } => Some(kind),
        _ => None,
    }
}

pub(super) fn has_parts_of_one_kind(model: &Model, id: TypeId) -> bool {
    model.parts(id).windows(2).all(|pair| kind_of(model, pair[0]) == kind_of(model, pair[1]))
}

fn second_type(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let (model, span) = (check.model, check.name_span);
    let (def, parts) = (model.type_def(id), model.parts(id));
    if parts.len() < 2 || def.enclosing.is_some_and(|outer| model.is_declared_twice(outer)) {
        return;
    }
    let name = def.name;
    let owner = model.instance_type(def.enclosing.unwrap_or(id));
    // Only declarations of one kind are parts of each other.
    let kind = kind_of(model, check.place);
    let alike = || parts.iter().copied().filter(|&part| kind_of(model, part) == kind);
    let is_first_of_kind = alike().next() == Some(check.place);
    let is_partial = alike().any(|part| model.is_written_partial(part));
    if is_partial && !model.is_written_partial(check.place) {
        check.report(span, MissingPartial { name, owner });
    }
    if is_first_part(check, id) {
        if is_partial {
            compare_parts(check, name, &alike().collect::<Vec<_>>());
        }
    } else if is_first_of_kind && is_partial && model.is_written_partial(parts[0]) {
        check.report(span, KindsDiffer { name });
    } else if is_first_of_kind || !is_partial {
        if def.enclosing.is_some() {
            check.report(span, DuplicateName { name, owner, members: Vec::new() });
        } else {
            check.report(span, DuplicateType { name, ty: owner });
        }
    }
}

fn compare_parts(check: &mut DeclarationCheck<'_>, name: Name, parts: &[Place]) {
    let (model, span) = (check.model, check.name_span);
    let headers = || parts.iter().map(|&part| Header::of(model.node(part)));
    let mut accessibilities = headers().filter_map(|header| header.access());
    if let Some(first) = accessibilities.next()
        && accessibilities.any(|other| other != first)
    {
        check.report(span, AccessibilitiesDiffer { name });
    }
    let own = Header::of(check.syntax).type_params;
    let pairs = || headers().flat_map(|it| type_params_of(it.type_params).zip(type_params_of(own)));
    if pairs().any(|((_, a), (_, b))| a != b) {
        check.report(span, VariancesDiffer { name });
    } else if pairs().any(|((a, _), (b, _))| a != b) {
        check.report(span, TypeParametersDiffer { name });
    }
}

fn namesake_of_namespace(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    let def = model.type_def(id);
    if def.enclosing.is_some() || def.arity > 0 || model.only_in(id).is_some() {
        return;
    }
    let compilation = model.compilation(check.place.file.compilation);
    let inner = model.index(compilation.world).child(def.namespace, def.name);
    if inner.is_some_and(|(_, units)| units.contains(&compilation.unit)) && is_first_part(check, id)
    {
        check.report(check.name_span, TypeNamedAsNamespace { name: def.name });
    }
}
