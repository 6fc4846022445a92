//! Finds all the types of a context, and names their properties.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use sharpsight_semantic::{Attribute, Cause, Model, Qualify, Symbol, Ty, TyKind, TypeId};

use super::SERIALIZABLE;
use super::attributes::{self, Mode};
use super::contents::{Serializer, Use};
use crate::models::marks;
use crate::models::writing::is_identifier;

/// `class Node<T> { public Node<List<T>> Next; }` involves ever larger types. These two limits end
/// the search there.
const MOST_NESTED_TYPES: usize = 64;
const MOST_TYPES: usize = 20_000;

pub(super) struct Reached<'a> {
    pub ty: Ty,
    /// The context has none for a type that is not supported, or whose name another has taken.
    pub property: Option<String>,
    /// The `[JsonSerializable]` that leads to it by the shortest way.
    pub root: Attribute<'a>,
    pub uses: Vec<Use>,
}

struct Waiting<'a> {
    ty: Ty,
    chosen_name: Option<String>,
    root: Attribute<'a>,
}

/// The types that the attributes name, then those that they hold, and so on; and the gaps in that
/// list. The order matters, since the first type with a name gets the property.
pub(super) fn from_roots(model: &Model, context: TypeId) -> (Vec<Reached<'_>>, Vec<String>) {
    let options = attributes::options_of(model, context);
    let includes_fields = options.and_then(|it| marks::switch(it, "IncludeFields")) == Some(true);
    let usual_mode = options.and_then(attributes::mode).unwrap_or(Mode::ReadAndWrite);
    let context_name = model.type_def(context).name;

    let mut waiting = roots(model, context);
    let (mut seen, mut names) = (FxHashSet::default(), FxHashSet::default());
    let (mut reached, mut gaps) = (Vec::new(), Vec::new());
    while let Some(Waiting { ty, chosen_name, root }) = waiting.pop_front() {
        let ty = model.erased(ty);
        if !seen.insert(ty) {
            continue;
        }
        if size(model, ty) > MOST_NESTED_TYPES || seen.len() > MOST_TYPES {
            gaps.push(format!("the types that {context_name} serializes nest without end"));
            break;
        }
        if depends_on_missing_reference(model, ty) {
            let shown = model.display(ty, Qualify::Types);
            gaps.push(format!(
                "{context_name} serializes {shown}, whose members are not all known"
            ));
        }

        let mode = attributes::mode(root).unwrap_or(usual_mode);
        let contents = Serializer { model, context, mode, includes_fields }.contents(ty);
        waiting.extend(contents.types.iter().map(|&ty| Waiting { ty, chosen_name: None, root }));
        let name = chosen_name.unwrap_or_else(|| property_name(model, ty));
        let is_named = is_identifier(&name) && names.insert(name.clone());
        let (property, uses) = if is_named && contents.is_supported {
            (Some(name), contents.uses)
        } else {
            (None, Vec::new())
        };
        reached.push(Reached { ty, property, root, uses });
    }
    (reached, gaps)
}

fn roots(model: &Model, context: TypeId) -> VecDeque<Waiting<'_>> {
    let mut roots = VecDeque::new();
    for root in marks::marks(model, Symbol::Type(context), SERIALIZABLE) {
        if let Some(ty) = root.arguments().find_map(|argument| argument.type_of()) {
            let chosen = marks::option(root, "TypeInfoPropertyName").and_then(marks::text);
            roots.push_back(Waiting { ty, chosen_name: chosen.map(|it| it.to_string()), root });
        }
    }
    roots
}

fn depends_on_missing_reference(model: &Model, ty: Ty) -> bool {
    let own = model.unknown_within(ty).filter(|_| model.is_unknown(ty));
    own.or(model.supertypes(ty).unknown) == Some(Cause::MissingReference)
}

/// How many types one is made of: three for `List<int[]>`.
fn size(model: &Model, ty: Ty) -> usize {
    1 + model.kind(ty).components().into_iter().map(|part| size(model, part)).sum::<usize>()
}

/// `Dictionary<string, int?[]>` gives `DictionaryStringNullableInt32Array`.
fn property_name(model: &Model, ty: Ty) -> String {
    let parts = model.kind(ty).components();
    let parts: String = parts.into_iter().map(|part| property_name(model, part)).collect();
    match model.kind(ty) {
        TyKind::Array { rank: 1, .. } => format!("{parts}Array"),
        TyKind::Array { rank, .. } => format!("{parts}Array{rank}D"),
        TyKind::Named { def, .. } => format!("{}{parts}", model.type_def(*def).name),
        TyKind::Unknown { name, .. } => format!("{}{parts}", marks::simple_name(name)),
        _ => String::new(),
    }
}
