//! What is wrong with all the bases of a type together: a cycle, parts that disagree, or interfaces
//! that could turn out to be one.

use super::Rule;
use super::base_lists::written_bases;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::{Model, Premise, Ty, TyKind, TypeId, TypeKind, TypeParamId};

pub(super) const RULES: &[Rule] = &[Rule::Type(bad_hierarchy)];

problems! {
    /// `class Box : Cart { } class Cart : Box { }`
    CircularBaseClass { ty: Ty, base: Ty } => {
        code: Error(146),
        premise: Premise::Types,
        message: "{ty} cannot derive from {base}, which depends on it",
    }

    /// `partial class Cart : Box { } partial class Cart : Crate { }`
    PartsDifferInBase { first: Ty, second: Ty } => {
        code: Error(263),
        premise: Premise::Types,
        message: "the parts of a class name two base classes, {first} and {second}",
    }

    /// `interface IBox : IBox { }`
    CircularInterface { ty: Ty, base: Ty } => {
        code: Error(529),
        premise: Premise::Types,
        message: "{ty} cannot extend {base}, which depends on it",
    }

    /// `class Pair<A, B> : IBox<A>, IBox<B> { }`
    InterfacesMayUnify { first: Ty, second: Ty } => {
        code: Error(695),
        premise: Premise::Types,
        message: "{first} and {second} are one interface for some type arguments",
    }
}

fn bad_hierarchy(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    if model.parts(id)[0] != check.place || model.is_declared_twice(id) {
        return;
    }
    let (ty, bases) = (model.instance_type(id), model.bases(id));
    let is_circular =
        |&base: &Ty| model.definition(base).is_some_and(|it| depends_on(model, it, id));
    match model.type_def(id).kind {
        TypeKind::Class => {
            if let Some(base) = bases.base.filter(is_circular) {
                check.report(check.name_span, CircularBaseClass { ty, base });
            }
            differing_parts(check, id);
        }
        TypeKind::Interface => {
            for base in bases.interfaces.iter().copied().filter(is_circular) {
                check.report(check.name_span, CircularInterface { ty, base });
            }
        }
        _ => {}
    }
    if !model.type_def(id).type_params.is_empty() && bases.interfaces.len() > 1 {
        unifying_interfaces(check, &bases.interfaces);
    }
}

/// A type depends on the type around it, and on its base class or the interfaces that it extends.
fn depends_on(model: &Model, from: TypeId, to: TypeId) -> bool {
    let (mut found, mut next) = (vec![from], 0);
    while let Some(&id) = found.get(next) {
        next += 1;
        if id == to {
            return true;
        }
        if !model.is_source(id) {
            continue;
        }
        let (def, bases) = (model.type_def(id), model.bases(id));
        let interfaces = if def.kind == TypeKind::Interface { &bases.interfaces[..] } else { &[] };
        let direct = bases.base.iter().chain(interfaces).filter_map(|&it| model.definition(it));
        for other in direct.chain(def.enclosing) {
            if !found.contains(&other) {
                found.push(other);
            }
        }
    }
    false
}

fn differing_parts(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    if model.parts(id).len() == 1 {
        return;
    }
    let firsts = model
        .parts(id)
        .iter()
        .filter_map(|&part| Some(written_bases(model, id, part, model.node(part)).next()?.1));
    let mut classes = firsts.filter(|&base| {
        model.type_kind(base) == Some(TypeKind::Class) && model.unknown_within(base).is_none()
    });
    if let Some(first) = classes.next()
        && let Some(second) = classes.find(|&other| !model.same_type(first, other))
    {
        check.report(check.name_span, PartsDifferInBase { first, second });
    }
}

fn unifying_interfaces(check: &mut DeclarationCheck<'_>, listed: &[Ty]) {
    let model = check.model;
    let mut all: Vec<Ty> = Vec::new();
    for second in listed.iter().flat_map(|&it| model.self_and_supertypes(it)) {
        if model.unknown_within(second).is_some()
            || all.iter().any(|&it| model.same_type(it, second))
        {
            continue;
        }
        for &first in &all {
            if model.definition(first) == model.definition(second)
                && can_unify(model, first, second)
            {
                check.report(check.name_span, InterfacesMayUnify { first, second });
            }
        }
        all.push(second);
    }
}

/// Whether some choice of type arguments makes two types the same. `T` and `int` unify, but `T` and
/// `List<T>` never do.
fn can_unify(model: &Model, first: Ty, second: Ty) -> bool {
    let mut pairs = vec![(first, second)];
    while let Some((a, b)) = pairs.pop() {
        let (a, b) = (model.erased(a), model.erased(b));
        let (parameter, other) = match (model.kind(a), model.kind(b)) {
            _ if a == b => continue,
            (&TyKind::Parameter(id), _) => (id, b),
            (_, &TyKind::Parameter(id)) => (id, a),
            (TyKind::Named { def, args, .. }, TyKind::Named { def: other, args: others, .. })
                if def == other =>
            {
                pairs.extend(args.iter().copied().zip(others.iter().copied()));
                continue;
            }
            (&TyKind::Array { element, rank }, &TyKind::Array { element: other, rank: its })
                if rank == its =>
            {
                pairs.push((element, other));
                continue;
            }
            _ => return false,
        };
        if contains(model, other, parameter) {
            return false;
        }
        let chosen = |ty| model.substitute(ty, &[(parameter, other)]);
        pairs = pairs.into_iter().map(|(a, b)| (chosen(a), chosen(b))).collect();
    }
    true
}

fn contains(model: &Model, ty: Ty, parameter: TypeParamId) -> bool {
    *model.kind(ty) == TyKind::Parameter(parameter)
        || model.kind(ty).components().into_iter().any(|it| contains(model, it, parameter))
}
