//! Finds the types that code hands to a [`Store`]: by a call, by an attribute, or through the
//! solution's own wrappers such as `Load<T>()`.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_navigation::{descendants, direct_bases};
use sharpsight_semantic::{
    BodySite, Bound, BoundId, Known, MemberId, MemberKind, Model, Symbol, Ty,
};

use super::data::{Declared, Handed, Store, declared};
use crate::calls::{FailedCall, called, unconverted};
use crate::context::Context;

/// How many of the solution's own methods may lie between a caller and the framework.
const MAX_WRAPPERS: usize = 4;

pub(super) fn marked_types(cx: &Context, marks: &[&str]) -> Vec<Handed> {
    let mut found = Vec::new();
    for &file in cx.snapshot.files().iter().flat_map(|file| &file.ids) {
        let tree = cx.snapshot.outline(file);
        if !marks.iter().any(|mark| tree.may_mention(mark)) {
            continue;
        }
        for (class, place) in cx.model.types_in(file) {
            let entity = cx.entity(Symbol::Type(class));
            let at = (file, place.name_span(tree).start);
            for attribute in entity.attributes().filter(|it| marks.contains(&it.name())) {
                // `[JsonSerializable(typeof(Order))]` hands over another type than it is on.
                let named = attribute.named_types();
                let own = named.is_empty().then(|| cx.model.instance_type(class));
                found.extend(named.into_iter().chain(own).map(|ty| (ty, at)));
            }
        }
    }
    found
}

/// The name and declaration of each of the solution's own methods that pass on what they get.
type Wrappers<'s> = FxHashSet<(&'static str, Declared<'s>)>;

pub(super) fn handed_by_calls<'s>(cx: &Context<'s>, store: &Store) -> Vec<Handed> {
    let mut handed = Vec::new();
    let mut seen = Wrappers::default();
    let mut wrappers = Wrappers::default();
    let mut words: Vec<&str> = store.calls.iter().flat_map(|(_, names)| *names).copied().collect();
    for _ in 0..=MAX_WRAPPERS {
        if words.is_empty() {
            break;
        }
        let sites = cx.code_spelling(&words).into_par_iter();
        let found: Vec<_> =
            sites.map(|site| (site, handed_in(cx, store, &wrappers, site))).collect();
        wrappers.clear();
        for (site, (types, passes_on)) in found {
            handed.extend(chosen_by_subclasses(cx, site, &types));
            handed.extend(types);
            let Some(Symbol::Member(id)) = site.owner.filter(|_| passes_on) else { continue };
            for id in direct_bases(cx.model, id).into_iter().chain([id]) {
                let name = cx.model.member(id).name.as_str();
                let wrapper = declared(cx, Symbol::Member(id)).map(|place| (name, place));
                wrappers.extend(wrapper.filter(|&wrapper| seen.insert(wrapper)));
            }
        }
        words = wrappers.iter().map(|&(name, _)| name).collect();
    }
    handed
}

/// What the subclasses of a generic class make of the types that its code hands over. With
/// `class Orders : Consumer<Order>`, a framework may run that code though nothing calls it.
fn chosen_by_subclasses(cx: &Context, site: &BodySite, handed: &[Handed]) -> Vec<Handed> {
    let model = cx.model;
    let open: Vec<_> = handed.iter().filter(|it| model.has_type_parameters(it.0)).collect();
    let class = site.owner.and_then(|owner| model.owner_of(owner));
    let Some(class) =
        class.filter(|&id| !open.is_empty() && !model.type_def(id).type_params.is_empty())
    else {
        return Vec::new();
    };
    let own = declared(cx, Symbol::Type(class));
    let is_own =
        |&base: &Ty| model.definition(base).is_some_and(|id| declared(cx, Symbol::Type(id)) == own);
    let mut found = Vec::new();
    for subclass in descendants(cx.entity(Symbol::Type(class))) {
        if let Some(base) = model.class_chain(model.instance_type(subclass)).find(is_own) {
            let arguments = cx.type_arguments(class, base);
            found.extend(open.iter().map(|&&(ty, at)| (cx.substitute(ty, &arguments), at)));
        }
    }
    found
}

/// The types that a body hands over, and whether it also passes on one that its caller chooses.
fn handed_in<'s>(
    cx: &Context<'s>,
    store: &Store,
    wrappers: &Wrappers<'s>,
    site: &BodySite,
) -> (Vec<Handed>, bool) {
    let (model, body, file) = (cx.model, cx.body(site), site.place.file);
    let takes = |name: &str, is_in: &dyn Fn(&str) -> bool| {
        store.calls.iter().any(|(namespace, names)| names.contains(&name) && is_in(namespace))
    };
    let (mut handed, mut passes_on) = (Vec::new(), false);
    for id in body.descendants() {
        let (mut types, values): (Vec<Ty>, Vec<BoundId>) = match body.shape(id) {
            Bound::Call { call, arguments, .. } => {
                let member = model.member(call.target.id);
                let owner = model.type_def(member.owner);
                let name =
                    if member.kind == MemberKind::Constructor { owner.name } else { member.name };
                let is_wrapper = model.is_source(member.owner)
                    && declared(cx, Symbol::Member(call.target.id))
                        .is_some_and(|place| wrappers.contains(&(name.as_str(), place)));
                let is_in = |namespace: &str| match namespace {
                    // The framework's own serializers, and Json.NET, have stores of their own.
                    "" => {
                        !model.is_source(member.owner)
                            && !owner.namespace.starts_with("System")
                            && !owner.namespace.starts_with("Newtonsoft")
                    }
                    _ => format!("{}.{}", owner.namespace, owner.name).starts_with(namespace),
                };
                if !is_wrapper && !takes(&name, &is_in) {
                    continue;
                }
                let parameters = &model.signature(call.target.id).parameters;
                let takes_anything =
                    |&(_, binding): &(&BoundId, &sharpsight_semantic::ArgumentBinding)| {
                        parameters
                            .get(usize::from(binding.parameter))
                            .is_some_and(|it| is_any_type(model, it.ty))
                    };
                let values = arguments.iter().zip(&call.arguments).filter(takes_anything);
                let mut types = call.target.type_args.to_vec();
                types.extend(model.type_args(call.target.container).iter().filter(|_| is_wrapper));
                (types, values.map(|(&value, _)| value).collect())
            }
            _ => {
                let Some(call @ FailedCall { failure, .. }) = FailedCall::at(&body, id) else {
                    continue;
                };
                let is_in = |namespace: &str| namespace.is_empty() || cx.imports(file, namespace);
                let is_of_source = |&id: &MemberId| model.is_source(model.member(id).owner);
                if !takes(&failure.name, &is_in) || failure.candidates.iter().any(is_of_source) {
                    continue;
                }
                (failure.type_args.to_vec(), call.operands())
            }
        };
        for value in values {
            let value = unconverted(&body, value);
            match body.shape(value) {
                Bound::TypeOf { ty } => types.extend(body[ty].ty),
                Bound::This | Bound::Type if body[value].span.is_empty() => {}
                Bound::Variable { symbol: Symbol::Parameter { .. }, .. }
                    if body[value].ty.is_some_and(|ty| is_any_type(model, ty)) =>
                {
                    passes_on = true;
                }
                _ => types.extend(body[value].ty),
            }
        }
        passes_on |= types.iter().any(|&ty| model.has_type_parameters(ty));
        handed.extend(types.into_iter().map(|ty| (ty, (file, body[id].span.start))));
    }
    (handed, passes_on)
}

/// Whether a parameter of a type takes whatever its caller chooses.
fn is_any_type(model: &Model, ty: Ty) -> bool {
    let is_open = |ty| model.is(ty, Known::Object) || model.is(ty, Known::Type);
    is_open(ty)
        || model.has_type_parameters(ty)
        || model.kind(ty).components().into_iter().any(is_open)
}

/// The members in the lambdas of `Property(order => order.Total).HasColumnName("sum")` and the like.
pub(super) fn configured_members<'s>(cx: &Context<'s>, calls: &[&str]) -> FxHashSet<Declared<'s>> {
    let mut found = FxHashSet::default();
    for site in cx.code_spelling(calls) {
        let body = cx.body(site);
        let configures = |&id: &BoundId| {
            called(cx.model, &body, id).is_some_and(|(name, _)| calls.contains(&name))
        };
        for part in body.descendants().filter(configures).flat_map(|call| body.subtree(call)) {
            if let Bound::Member { member, .. } = body.shape(part) {
                found.extend(declared(cx, Symbol::Member(member.id)));
            }
        }
    }
    found
}
