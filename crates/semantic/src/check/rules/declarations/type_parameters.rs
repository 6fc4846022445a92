//! The names of type parameters.

use sharpsight_syntax::{Kind, Node, Shape};

use super::Rule;
use super::written::{Report, is_first_part};
use crate::check::bodies::BodyCheck;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::{Bound, MemberId, Model, Name, Premise, Symbol, TypeId, TypeKind, TypeParamId};

pub(super) const RULES: &[Rule] =
    &[Rule::Type(of_type), Rule::Member(of_method), Rule::Body(of_local_functions)];

problems! {
    /// `class Pair<T, T> { }`
    RepeatedTypeParameter { name: Name } => {
        code: Error(692),
        premise: Premise::Types,
        message: "another type parameter is named {name}",
    }

    /// `class Box<T> { void Put<T>(T item) { } }`
    HidesOuterTypeParameter { name: Name } => {
        code: Warning(693),
        premise: Premise::Types,
        message: "{name} hides the type parameter of a type around it; rename or remove it",
    }

    /// `class Box<Box> { }`
    TypeParameterNamedAsType { name: Name } => {
        code: Error(694),
        premise: Premise::Types,
        message: "the type parameter {name} has the name of its type",
    }

    /// `void Put<T>(int T) { }`
    ParameterNamedAsTypeParameter { name: Name } => {
        code: Error(412),
        premise: Premise::Types,
        message: "the parameter {name} has the name of a type parameter",
    }

    /// `void Put<T>() { void Wrap<T>() { } }`
    HidesMethodTypeParameter { name: Name } => {
        code: Warning(8387),
        premise: Premise::Types,
        message: "{name} hides the type parameter of a method around it; rename or remove it",
    }

    /// `extension<T>(T item) { void Put<T>() { } }`
    RedeclaresBlockTypeParameter { name: Name } => {
        code: Error(9289),
        premise: Premise::Types,
        message: "the extension block already has a type parameter {name}",
    }
}

pub(super) fn check_list(check: &mut impl Report, owner: Node<'_>, header: &Header<'_>) {
    let mut seen = Vec::new();
    for parameter in each(header.type_params).map(Header::of) {
        let (span, name) = (parameter.name_span, parameter.name());
        if seen.contains(&name) {
            check.report(span, RepeatedTypeParameter { name });
        } else if name == header.name() && matches!(owner.kind(), Kind::TypeDecl | Kind::Delegate) {
            check.report(span, TypeParameterNamedAsType { name });
        }
        seen.push(name);
    }
    if !seen.is_empty() && matches!(owner.kind(), Kind::Method | Kind::LocalFunction) {
        for parameter in each(header.params).map(Header::of) {
            let (span, name) = (parameter.name_span, parameter.name());
            if seen.contains(&name) {
                check.report(span, ParameterNamedAsTypeParameter { name });
            }
        }
    }
}

pub(super) fn has_name(model: &Model, parameters: &[TypeParamId], name: Name) -> bool {
    parameters.iter().any(|&id| model.type_param(id).name == name)
}

fn of_type(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let def = check.model.type_def(id);
    if let Some(outer) = def.enclosing.filter(|_| def.arity > 0 && is_first_part(check, id)) {
        against_outer(check, outer);
    }
}

fn of_method(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let member = check.model.member(id);
    if !member.type_params.is_empty() {
        against_outer(check, member.owner);
    }
}

fn against_outer(check: &mut DeclarationCheck<'_>, outer: TypeId) {
    let outer = check.model.type_def(outer);
    for parameter in each(Header::of(check.syntax).type_params).map(Header::of) {
        let (span, name) = (parameter.name_span, parameter.name());
        match outer.kind {
            _ if !has_name(check.model, &outer.type_params, name) => {}
            TypeKind::Extension => check.report(span, RedeclaresBlockTypeParameter { name }),
            _ => check.report(span, HidesOuterTypeParameter { name }),
        }
    }
}

fn of_local_functions(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    let function_at = |id| match body.shape(id) {
        Bound::LocalFunction { function, .. } => Some(function),
        _ => None,
    };
    for &id in check.nodes {
        let Some(function) = function_at(id).map(|function| model.member(function)) else {
            continue;
        };
        let Some(name_at) = function.local_at().filter(|_| !function.type_params.is_empty()) else {
            continue;
        };
        let mut methods: Vec<_> = check.ancestors(id).filter_map(function_at).collect();
        if let Some(Symbol::Member(member)) = check.site.owner {
            methods.push(member);
        }
        let tree = check.code.map_or(check.tree, Node::tree);
        let Shape::LocalFunction { type_params, .. } = tree.node_at(name_at).shape() else {
            continue;
        };
        for parameter in type_params.iter().map(Header::of) {
            let (span, name) = (parameter.name_span, parameter.name());
            if methods.iter().any(|&it| has_name(model, &model.member(it).type_params, name)) {
                check.report(span, HidesMethodTypeParameter { name });
            } else if has_name(model, &model.type_def(function.owner).type_params, name) {
                check.report(span, HidesOuterTypeParameter { name });
            }
        }
    }
}
