//! Who asks a container for what: constructors, injected properties, handlers' parameters and
//! `GetService` calls.

use rayon::prelude::*;
use sharpsight_navigation::{Entity, Location, Scope, source_types};
use sharpsight_semantic::{
    Access, BodySite, Bound, BoundId, CompilationId, FileId, MemberId, MemberKind, Place, Symbol,
    Ty, TypeId, TypeKind,
};
use sharpsight_syntax::{Kind, Node};

use super::decode::key_of;
use super::identity::Key;
use crate::attributes::parameter_attributes;
use crate::context::Context;
use crate::startup::{Action, Evaluator, Setup, Step};
use crate::tables::{self, Registers};

const KEYED: &str = "FromKeyedServices";

#[derive(Clone)]
pub struct Consumer<'s> {
    /// The class whose constructor or property asks, or else the method that does.
    pub entity: Entity<'s>,
    pub location: Location<'s>,
    pub through: Injection,
    pub(super) ty: Ty,
    /// Whether it does without the service, if there is none.
    pub(super) is_optional: bool,
    /// The attributes of an endpoint's parameters are not read, so such a one may have any key.
    pub(super) is_of_endpoint: bool,
    pub(super) key: Option<Key>,
    /// For a constructor's parameter, the constructor.
    pub(super) constructor: Option<MemberId>,
    pub(super) compilation: CompilationId,
}

/// How a consumer is given its service.
#[derive(Clone, Copy)]
pub enum Injection {
    Constructor,
    Property,
    /// A parameter of an action or of an endpoint's handler.
    Parameter,
    /// `provider.GetService<T>()`
    Call,
}

impl Injection {
    pub fn name(self) -> &'static str {
        match self {
            Self::Constructor => "constructor",
            Self::Property => "property",
            Self::Parameter => "parameter",
            Self::Call => "call",
        }
    }
}

impl<'s> Consumer<'s> {
    fn new(entity: Entity<'s>, file: FileId, at: u32, through: Injection, ty: Ty) -> Self {
        let location = Location::new(entity.snapshot, file, at);
        let compilation = file.compilation;
        Self {
            entity,
            location,
            through,
            ty,
            is_optional: false,
            is_of_endpoint: false,
            key: None,
            constructor: None,
            compilation,
        }
    }
}

/// All the consumers of a solution.
pub(super) fn find<'s>(cx: &Context<'s>, setup: &Setup<'s>) -> Vec<Consumer<'s>> {
    let types = source_types(&Scope::everything(cx.snapshot));
    let mut all: Vec<_> = types.into_par_iter().flat_map_iter(|id| in_members(cx, id)).collect();
    let mut resolvers = Vec::from(tables::RESOLVERS);
    let is_component =
        |step: &Step| matches!(step.action, Action::Service(Some(Registers::Component)));
    if setup.steps.iter().any(is_component) {
        resolvers.extend(["Resolve", "ResolveKeyed", "ResolveNamed", "ResolveOptional"]);
    }
    let resolving = cx.code_spelling(&resolvers);
    all.par_extend(resolving.into_par_iter().flat_map_iter(|it| in_calls(cx, it, &resolvers)));
    for step in &setup.steps {
        let Action::Endpoint { handler: Some(handler), .. } = &step.action else { continue };
        let (file, at) = (step.call.file, step.call.at);
        let Some(entity) = handler.method.or_else(|| Entity::around(cx.snapshot, file, at)) else {
            continue;
        };
        for &ty in &handler.parameters {
            // A parameter of a class that is not registered is read from the request instead.
            let is_interface = |id| cx.model.type_def(id).kind == TypeKind::Interface;
            let is_optional = !cx.model.definition(ty).is_some_and(is_interface);
            let consumer = Consumer::new(entity, file, at, Injection::Parameter, ty);
            all.push(Consumer { is_optional, is_of_endpoint: true, ..consumer });
        }
    }
    all
}

/// The properties and parameters of a class that a container fills.
fn in_members<'s>(cx: &Context<'s>, class: TypeId) -> Vec<Consumer<'s>> {
    let model = cx.model;
    let mut found = Vec::new();
    if model.type_def(class).kind != TypeKind::Class {
        return found;
    }
    for id in model.members(class) {
        let member = model.member(id);
        if member.is_synthesized() && !is_primary_constructor(cx, id) {
            continue;
        }
        let Some(place) = model.place(id) else { continue };
        if member.kind == MemberKind::Property {
            found.extend(injected_property(cx, id, place));
        } else {
            found.extend(injected_parameters(cx, id, place));
        }
    }
    found
}

fn is_primary_constructor(cx: &Context, id: MemberId) -> bool {
    let member = cx.model.member(id);
    member.kind == MemberKind::Constructor && cx.model.primary_constructor(member.owner) == Some(id)
}

/// Whether a declaration has an attribute that spells a word. Its package may be missing.
fn is_marked(declaration: Node, word: &str) -> bool {
    declaration
        .children()
        .any(|child| child.kind() == Kind::Attribute && child.text().contains(word))
}

fn injected_property<'s>(cx: &Context<'s>, id: MemberId, place: Place) -> Option<Consumer<'s>> {
    let node = cx.snapshot.outline(place.file).node(place.node);
    let at = place.name_span(node.tree()).start;
    let is_from_markup = cx.snapshot.source(place.file).origin.is_some();
    let is_injected = is_marked(node, "Inject")
        || is_marked(node, "FromServices")
        || is_from_markup && cx.location(place.file, at).snippet().starts_with("@inject");
    if !is_injected {
        return None;
    }
    let class = cx.entity(Symbol::Type(cx.model.member(id).owner));
    Some(Consumer::new(class, place.file, at, Injection::Property, cx.model.signature(id).ty))
}

/// All the parameters of a constructor that is not private, and the marked ones of other members.
fn injected_parameters<'s>(cx: &Context<'s>, id: MemberId, place: Place) -> Vec<Consumer<'s>> {
    let member = cx.model.member(id);
    let node = cx.snapshot.outline(place.file).node(place.node);
    let constructs = member.kind == MemberKind::Constructor && member.access != Access::Private;
    let (asker, through) = if constructs {
        (Symbol::Type(member.owner), Injection::Constructor)
    } else {
        (Symbol::Member(id), Injection::Parameter)
    };
    let mut found = Vec::new();
    let parameters = node.children().filter(|child| child.kind() == Kind::Parameter);
    for (position, written) in parameters.enumerate() {
        let is_keyed = is_marked(written, KEYED);
        if !constructs && !is_keyed && !is_marked(written, "FromServices") {
            continue;
        }
        let Some(parameter) = cx.model.signature(id).parameters.get(position) else { continue };
        let at = written.span().start;
        let mut consumer = Consumer::new(cx.entity(asker), place.file, at, through, parameter.ty);
        consumer.is_optional = parameter.optional || is_marked(written, "ServiceKey");
        if is_keyed {
            consumer.key = Some(key_of_parameter(cx, id, written).unwrap_or_default());
        }
        if constructs {
            consumer.constructor = Some(id);
        }
        found.push(consumer);
    }
    found
}

/// The `"cold"` of `[FromKeyedServices("cold")] IStore store`.
fn key_of_parameter(cx: &Context, member: MemberId, written: Node) -> Option<Key> {
    let declaration = if is_primary_constructor(cx, member) {
        Symbol::Type(cx.model.member(member).owner)
    } else {
        Symbol::Member(member)
    };
    let attributes = parameter_attributes(cx, declaration);
    let own = attributes
        .iter()
        .find(|found| written.span().contains(found.at) && found.source.contains(KEYED))?;
    Some(key_of(cx, own.arguments.first()?))
}

/// The calls of `GetRequiredService<T>()` and its like in one body.
fn in_calls<'s>(cx: &Context<'s>, site: &BodySite, resolvers: &[&str]) -> Vec<Consumer<'s>> {
    let mut found = Vec::new();
    let Some(owner) = site.owner else { return found };
    let body = cx.body(site);
    for id in body.descendants() {
        let (name, type_args, at) = match body.shape(id) {
            Bound::Call { call, .. } => {
                (cx.model.member(call.target.id).name, &call.target.type_args, call.site.start)
            }
            Bound::Unresolved { failure, .. } => {
                (failure.name, &failure.type_args, failure.site.start)
            }
            _ => continue,
        };
        let Some(&ty) = type_args.first() else { continue };
        if !resolvers.contains(&name.as_str()) {
            continue;
        }
        let mut consumer =
            Consumer::new(cx.entity(owner), site.place.file, at, Injection::Call, ty);
        consumer.is_optional = !name.contains("Required") && name != "Resolve";
        if name.contains("Keyed") || name == "ResolveNamed" {
            consumer.key = Some(key_of_call(cx, site, id).unwrap_or_default());
        }
        found.push(consumer);
    }
    found
}

/// The `"cold"` of `GetKeyedService<IStore>("cold")`. `named` is the node that has the name.
fn key_of_call(cx: &Context, site: &BodySite, named: BoundId) -> Option<Key> {
    let body = cx.body(site);
    // A name that was not found is a node of its own, and the call around it has the arguments.
    let around = body.descendants().find(|&parent| match body.shape(parent) {
        Bound::Unresolved { failure, operands: &[callee, ..] } => {
            failure.name.is_empty() && callee == named
        }
        _ => false,
    });
    let mut evaluator = Evaluator::new(cx);
    let frame = evaluator.open(site);
    let call = evaluator.invocation(frame, around.unwrap_or(named))?;
    Some(key_of(cx, call.argument(0)?))
}
