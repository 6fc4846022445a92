//! Who asks a container for what: constructors, injected properties, handlers' parameters and
//! `GetService` calls.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sharpsight_navigation::{Entity, Location, Scope, inputs_of, source_types};
use sharpsight_project::OutputKind;
use sharpsight_semantic::{
    Access, Bound, CompilationId, FileId, MemberId, MemberKind, Symbol, Ty, TyKind, TypeId,
    TypeKind,
};
use sharpsight_syntax::{Kind, Node};

use super::Registration;
use super::decode::key_of;
use super::identity::{Key, Service, ServiceIndex, same_key};
use crate::attributes::parameter_attributes;
use crate::context::Context;
use crate::startup::{Action, Evaluator, Setup};
use crate::tables;

#[derive(Clone)]
pub struct Consumer<'s> {
    /// The class whose constructor or property asks; else the method that does.
    pub entity: Entity<'s>,
    pub location: Location<'s>,
    /// `constructor`, `property`, `parameter` or `call`.
    pub through: &'static str,
    pub(super) ty: Ty,
    pub(super) key: Option<Key>,
    /// For a constructor's parameter, the constructor.
    pub(super) constructor: Option<MemberId>,
    compilation: CompilationId,
}

impl Consumer<'_> {
    /// The compilation in which it may meet the registrations that are reached from `root`. Those
    /// of a library that no application calls may be for any code but a test's.
    fn container_under(&self, cx: &Context, root: CompilationId) -> Option<CompilationId> {
        let is_library = inputs_of(cx.snapshot, root).output_kind == OutputKind::Library;
        if cx.reaches(root, self.compilation) {
            Some(root)
        } else if is_library && !self.location.in_test {
            Some(self.compilation)
        } else {
            None
        }
    }
}

pub(super) struct Demands<'s> {
    all: Vec<Consumer<'s>>,
    by_service: ServiceIndex<usize>,
    by_constructor: FxHashMap<MemberId, Vec<usize>>,
}

impl<'s> Demands<'s> {
    pub fn of(cx: &Context<'s>, setup: &Setup<'s>) -> Self {
        let classes = source_types(&Scope::everything(cx.snapshot));
        let mut all: Vec<_> =
            classes.into_par_iter().flat_map_iter(|class| declared(cx, class)).collect();
        all.extend(resolved(cx));
        for step in &setup.steps {
            let Action::Endpoint { handler: Some(handler), .. } = &step.action else { continue };
            let Some(entity) = handler
                .method
                .or_else(|| Entity::around(cx.snapshot, step.call.file, step.call.at))
            else {
                continue;
            };
            let asks =
                |&ty: &Ty| consumer(cx, entity, (step.call.file, step.call.at), "parameter", ty);
            all.extend(handler.parameters.iter().map(asks));
        }
        let mut by_service = ServiceIndex::new();
        let mut by_constructor = FxHashMap::<_, Vec<_>>::default();
        for position in 0..all.len() {
            for service in Service::meeting(cx, all[position].ty) {
                by_service.insert(cx, service, position);
            }
            all[position]
                .constructor
                .into_iter()
                .for_each(|id| by_constructor.entry(id).or_default().push(position));
        }
        Self { all, by_service, by_constructor }
    }

    /// Those in the code that the registration's applications are made of.
    pub fn met_by(&self, cx: &Context, registration: &Registration) -> Vec<Consumer<'s>> {
        let Some(provided) = registration.provided else { return Vec::new() };
        // Named options are asked for without their name.
        let key = if registration.form == "options" { None } else { registration.key.as_ref() };
        let mut found = Vec::new();
        for &(asked, position) in self.by_service.candidates(cx, provided) {
            let consumer = &self.all[position];
            let is_met_in = |container| {
                asked.is(cx, container, provided)
                    && same_key(cx, container, consumer.key.as_ref(), key)
            };
            let mut containers =
                registration.roots.iter().filter_map(|&root| consumer.container_under(cx, root));
            if containers.any(is_met_in) {
                found.push(consumer.clone());
            }
        }
        found.sort_by_key(|consumer| consumer.location.key());
        found.dedup_by_key(|consumer| consumer.location.key());
        found
    }

    pub fn of_constructor(&self, id: MemberId) -> impl Iterator<Item = &Consumer<'s>> {
        self.by_constructor.get(&id).into_iter().flatten().map(|&at| &self.all[at])
    }
}

fn consumer<'s>(
    cx: &Context<'s>,
    entity: Entity<'s>,
    (file, at): (FileId, u32),
    through: &'static str,
    ty: Ty,
) -> Consumer<'s> {
    Consumer {
        entity,
        location: cx.location(file, at),
        through,
        ty,
        key: None,
        constructor: None,
        compilation: file.compilation,
    }
}

fn declared<'s>(cx: &Context<'s>, class: TypeId) -> Vec<Consumer<'s>> {
    let model = cx.model;
    let mut found = Vec::new();
    for id in (model.type_def(class).kind == TypeKind::Class)
        .then(|| model.members(class))
        .into_iter()
        .flatten()
    {
        let member = model.member(id);
        let is_primary =
            member.kind == MemberKind::Constructor && model.primary_constructor(class) == Some(id);
        let Some(place) = model.place(id).filter(|_| is_primary || !member.is_synthesized()) else {
            continue;
        };
        let node = cx.snapshot.outline(place.file).node(place.node);
        let is_marked = |node: Node, names: &[&str]| {
            node.children().any(|child| {
                child.kind() == Kind::Attribute
                    && names.iter().any(|name| child.text().contains(name))
            })
        };
        if member.kind == MemberKind::Property {
            let at = place.name_span(node.tree()).start;
            let is_directive = || {
                cx.snapshot.source(place.file).origin.is_some()
                    && cx.location(place.file, at).snippet().starts_with("@inject")
            };
            if is_marked(node, &["Inject", "FromServices"]) || is_directive() {
                found.push(consumer(
                    cx,
                    cx.entity(Symbol::Type(class)),
                    (place.file, at),
                    "property",
                    model.signature(id).ty,
                ));
            }
            continue;
        }
        let constructs = member.kind == MemberKind::Constructor && member.access != Access::Private;
        let written = node.children().filter(|child| child.kind() == Kind::Parameter).enumerate();
        for (position, written) in written.filter(|&(_, written)| {
            constructs || is_marked(written, &["FromServices", "FromKeyedServices"])
        }) {
            let Some(parameter) = model.signature(id).parameters.get(position) else { continue };
            let key = is_marked(written, &["FromKeyedServices"]).then(|| {
                let attributes = parameter_attributes(
                    cx,
                    if is_primary { Symbol::Type(class) } else { Symbol::Member(id) },
                );
                let own = attributes.iter().find(|found| {
                    written.span().contains(found.at) && found.source.contains("FromKeyedServices")
                });
                own.and_then(|found| found.arguments.first())
                    .map(|key| key_of(cx, key))
                    .unwrap_or_default()
            });
            let (owner, through) = if constructs {
                (Symbol::Type(class), "constructor")
            } else {
                (Symbol::Member(id), "parameter")
            };
            let asks = consumer(
                cx,
                cx.entity(owner),
                (place.file, written.span().start),
                through,
                parameter.ty,
            );
            found.push(Consumer { key, constructor: constructs.then_some(id), ..asks });
        }
    }
    found
}

/// The calls of `GetRequiredService<T>()` and its like.
fn resolved<'s>(cx: &Context<'s>) -> Vec<Consumer<'s>> {
    let in_body = |site: &'s sharpsight_semantic::BodySite| {
        let (body, file) = (cx.body(site), site.place.file);
        let mut found = Vec::new();
        for id in body.descendants() {
            let (name, types, at) = match body.shape(id) {
                Bound::Call { call, .. } => {
                    (cx.model.member(call.target.id).name, &call.target.type_args, call.site.start)
                }
                Bound::Unresolved { failure, .. } => {
                    (failure.name, &failure.type_args, failure.site.start)
                }
                _ => continue,
            };
            let (Some(&ty), Some(owner), true) =
                (types.first(), site.owner, tables::RESOLVERS.contains(&name.as_str()))
            else {
                continue;
            };
            let key = name.contains("Keyed").then(|| {
                let mut evaluator = Evaluator::new(cx);
                let frame = evaluator.open(site);
                let holder = body.descendants().find(|&parent| match body.shape(parent) {
                    Bound::Unresolved { failure, operands: &[callee, ..] } => {
                        failure.name.is_empty() && callee == id
                    }
                    _ => false,
                });
                let call = evaluator.invocation(frame, holder.unwrap_or(id));
                call.and_then(|call| Some(key_of(cx, call.argument(0)?))).unwrap_or_default()
            });
            found.push(Consumer { key, ..consumer(cx, cx.entity(owner), (file, at), "call", ty) });
        }
        found
    };
    cx.code_spelling(&tables::RESOLVERS).into_par_iter().flat_map_iter(in_body).collect()
}
