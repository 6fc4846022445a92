//! Finds the attributes that set a generator to work, and reads their arguments.
//!
//! Classes are given by their dotted names, an attribute's without its `Attribute`. A class that is
//! unknown is told by the name that it is written with, since its package may be missing.

use std::sync::Arc;

use sharpsight_semantic::{
    Attribute, AttributeArgument, Constant, Declaration, FileId, MemberId, Model, Semantics,
    Symbol, Ty, TyKind, TypeId,
};
use sharpsight_syntax::{Kind, Modifiers, Node, Shape};

use super::Input;
use super::writing::is_extensible;

/// The types that are declared in a file which may use one of some attributes, in source order.
/// With no such file, no symbols are made.
pub(super) fn types_near(input: &Input<'_>, attributes: &[&str]) -> Vec<TypeId> {
    let mut types = Vec::new();
    for file in files_using(input, attributes) {
        for (id, _) in input.model().types_in(file) {
            if !types.contains(&id) {
                types.push(id);
            }
        }
    }
    types
}

/// The partial methods that await their body and have one of some attributes, each with that
/// attribute. Symbols are made only if a file has such a method with accepted modifiers.
pub(super) fn partial_methods<'a>(
    input: &Input<'a>,
    attributes: &[&str],
    accept: impl Fn(Modifiers) -> bool,
) -> Vec<(MemberId, Attribute<'a>)> {
    let is_candidate = |node: Node<'_>| {
        matches!(node.shape(), Shape::Method { modifiers, name, body: None, .. }
            if modifiers.contains(Modifiers::PARTIAL) && !name.is_missing() && accept(modifiers))
    };
    let mut methods = Vec::new();
    for file in files_using(input, attributes) {
        let outline = input.outline(file);
        if !outline.root().descendants().any(is_candidate) {
            continue;
        }
        let model = input.model();
        for Declaration { symbol, place } in model.declarations(file) {
            if let Symbol::Member(id) = symbol
                && is_candidate(outline.node(place.node))
                && is_extensible(model, model.member(id).owner)
            {
                let is_wanted =
                    |&it: &_| attributes.iter().any(|name| is_attribute(model, it, name));
                let attribute = Semantics::as_built(model).attributes(symbol).find(is_wanted);
                methods.extend(attribute.map(|attribute| (id, attribute)));
            }
        }
    }
    methods
}

/// The files that spell one of some attributes, or an alias that a `global using` gives it.
pub(super) fn files_using(input: &Input<'_>, attributes: &[&str]) -> Vec<FileId> {
    let mut files = Vec::new();
    for attribute in attributes {
        let short = simple_name(attribute);
        let long = format!("{short}Attribute");
        files.extend(input.files_mentioning(short));
        for file in input.files_mentioning(&long) {
            files.push(file);
            for node in input.outline(file).root().children() {
                if let Shape::UsingDirective { is_global: true, alias: Some(alias), target, .. } =
                    node.shape()
                    && target.text().ends_with(&long)
                {
                    let alias = alias.name();
                    files.extend(input.files_mentioning(&alias));
                    files.extend(input.files_mentioning(alias.trim_end_matches("Attribute")));
                }
            }
        }
    }
    files.sort();
    files.dedup();
    files
}

pub(super) fn simple_name(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}

/// The name that a type is known by: its full one, or as much of it as is written if it is unknown.
fn has_name(model: &Model, ty: Ty, dotted: &str, suffix: &str) -> bool {
    match model.kind(ty) {
        TyKind::Named { def, .. } => {
            model.type_def(*def).name.strip_suffix(suffix) == Some(simple_name(dotted))
                && model.dotted_name(*def).strip_suffix(suffix) == Some(dotted)
        }
        TyKind::Unknown { name, .. } if !name.is_empty() => {
            let written = name.strip_suffix(suffix).unwrap_or(name);
            dotted.strip_suffix(written).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        }
        _ => false,
    }
}

/// Whether a type is the one with a dotted name, whatever its type arguments.
pub(super) fn is_type(model: &Model, ty: Ty, dotted: &str) -> bool {
    has_name(model, ty, dotted, "")
}

/// The type itself or the first supertype of it that has a dotted name.
pub(super) fn seen_as(model: &Model, ty: Ty, dotted: &str) -> Option<Ty> {
    all_seen_as(model, ty, dotted).next()
}

pub(super) fn all_seen_as(model: &Model, ty: Ty, dotted: &str) -> impl Iterator<Item = Ty> {
    // An unknown base may not be among the supertypes, but the declaration still lists it.
    let listed = model.class_chain(ty).filter_map(|class| model.definition(class)).flat_map(|id| {
        let bases = model.bases(id).into_owned();
        bases.base.into_iter().chain(bases.interfaces)
    });
    let unknown = listed.filter(|&base| model.is_unknown(base));
    model.self_and_supertypes(ty).chain(unknown).filter(move |&it| is_type(model, it, dotted))
}

pub(super) fn is_attribute(model: &Model, attribute: Attribute<'_>, dotted: &str) -> bool {
    has_name(model, attribute.class(), dotted, "Attribute")
}

/// The attributes of one class on a source type or member.
pub(super) fn marks<'a>(
    model: &'a Model,
    symbol: Symbol,
    dotted: &'a str,
) -> impl Iterator<Item = Attribute<'a>> {
    let attributes = Semantics::as_built(model).attributes(symbol);
    attributes.filter(move |&attribute| is_attribute(model, attribute, dotted))
}

pub(super) fn type_mark<'a>(
    model: &'a Model,
    id: TypeId,
    dotted: &'a str,
) -> Option<Attribute<'a>> {
    marks(model, Symbol::Type(id), dotted).next()
}

pub(super) fn member_mark<'a>(
    model: &'a Model,
    id: MemberId,
    dotted: &'a str,
) -> Option<Attribute<'a>> {
    marks(model, Symbol::Member(id), dotted).next()
}

/// The members that are written in all parts of a type, in source order. Both halves of a partial
/// member are there.
pub(super) fn written_members(model: &Model, id: TypeId) -> Vec<MemberId> {
    let mut files: Vec<_> = model.parts(id).iter().map(|part| part.file).collect();
    files.dedup();
    let mut members = Vec::new();
    for declaration in files.into_iter().flat_map(|file| model.declarations(file)) {
        if let Symbol::Member(member) = declaration.symbol
            && model.member(member).owner == id
        {
            members.push(member);
        }
    }
    members
}

/// The value of `Name = value`.
pub(super) fn option<'a>(attribute: Attribute<'a>, name: &str) -> Option<AttributeArgument<'a>> {
    attribute.arguments().find(|argument| argument.name.is_some_and(|own| own == name))
}

pub(super) fn switch(attribute: Attribute<'_>, name: &str) -> Option<bool> {
    match option(attribute, name)?.constant()? {
        Constant::Bool(value) => Some(value),
        _ => None,
    }
}

/// The arguments of the constructor, with the elements of an array in its place.
pub(super) fn positional(attribute: Attribute<'_>) -> Vec<AttributeArgument<'_>> {
    let is_positional = |argument: &AttributeArgument<'_>| {
        argument.value.parent().is_some_and(|parent| parent.kind() == Kind::Argument)
    };
    attribute.arguments().filter(is_positional).flat_map(AttributeArgument::elements).collect()
}

/// The value of a string argument. A `nameof` counts even if it names what is yet to be generated.
pub(super) fn text(argument: AttributeArgument<'_>) -> Option<Arc<str>> {
    if let Some(Constant::String(text)) = argument.constant() {
        return Some(text);
    }
    let Shape::Invocation { target, args } = argument.value.shape() else { return None };
    let named = args.first().filter(|_| target.text() == "nameof")?;
    Some(simple_name(named.text()).trim().trim_start_matches('@').into())
}
