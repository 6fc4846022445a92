//! What a framework calls because of a class's base or interface: hubs, gRPC services, hosted
//! services, jobs and the handlers of messages.

use sharpsight_semantic::{MemberId, Qualify, Symbol, TypeId};

use super::classes::{
    Class, inherited_authorization, method_of, methods_named, own_authorization, public_methods,
    served_methods,
};
use super::{EntryKind, EntryPoint};
use crate::attributes::authorization;
use crate::context::{Context, Evidence};
use crate::messages::{Duty, Transport, receivers_of};
use crate::registrations::hosted_service;
use crate::startup::Setup;
use crate::tables;

pub(super) fn by_supertypes<'s>(cx: &Context<'s>, class: &Class) -> Vec<EntryPoint<'s>> {
    let mut found: Vec<EntryPoint> = Vec::new();
    if class.is_abstract(cx) {
        return found;
    }
    let entity = cx.entity(Symbol::Type(class.id));
    for &(dotted, kind, names) in
        tables::CALLED_TYPES.iter().filter(|row| row.1 != EntryKind::Message)
    {
        for &(contract, file) in &class.ancestry {
            let Some(evidence) = cx.is(contract, dotted, file) else { continue };
            if kind == EntryKind::HubMethod {
                for method in served_methods(cx, class.id) {
                    found.extend(callable(cx, kind, class.id, method.id, evidence));
                }
                continue;
            }
            // A `BackgroundService` is an `IHostedService` too, and is listed once.
            if kind == EntryKind::HostedService && found.iter().any(|entry| entry.kind == kind) {
                continue;
            }
            let Some(mut entry) = EntryPoint::handled_by(kind, entity, evidence) else { continue };
            if let Some(&method) = methods_named(cx, class.id, names).first() {
                entry.handler = Some(cx.entity(Symbol::Member(method)));
            }
            entry.detail = Some(entity.short_name());
            found.push(entry);
        }
    }
    found.extend(of_messages(cx, class));
    found
}

/// The handlers of messages. A generic one of a bus that is not known is a decorator, and no way in.
fn of_messages<'s>(cx: &Context<'s>, class: &Class) -> Vec<EntryPoint<'s>> {
    let mut found = Vec::new();
    for receiver in receivers_of(cx, class.id) {
        let is_decorator =
            receiver.transport == Transport::Other && cx.model.is_type_parameter(receiver.message);
        if receiver.duty != Duty::Handles || is_decorator {
            continue;
        }
        let entity = cx.entity(Symbol::Type(class.id));
        let entry = EntryPoint::handled_by(EntryKind::Message, entity, receiver.evidence);
        found.extend(entry.map(|entry| EntryPoint {
            handler: Some(receiver.method.map_or(entity, |id| cx.entity(Symbol::Member(id)))),
            detail: Some(cx.model.display(receiver.message, Qualify::Types)),
            ..entry
        }));
    }
    found
}

/// A method that a client calls by its name, under the authorization of its class.
fn callable<'s>(
    cx: &Context<'s>,
    kind: EntryKind,
    class: TypeId,
    method: MemberId,
    evidence: Evidence,
) -> Option<EntryPoint<'s>> {
    let mut demands = inherited_authorization(cx, class);
    demands.extend(own_authorization(cx, Symbol::Member(method)));
    let entry = EntryPoint::handled_by(kind, cx.entity(Symbol::Member(method)), evidence)?;
    Some(EntryPoint { authorization: authorization::combined(demands), ..entry })
}

/// The overrides of a gRPC service, whose generated base declares one method for each call. If it
/// has none, the class stands for them. `mapped` is what `MapGrpcService` gives to all.
pub(super) fn grpc_methods<'s>(
    cx: &Context<'s>,
    class: TypeId,
    mapped: &EntryPoint<'s>,
) -> Vec<EntryPoint<'s>> {
    let mut found = Vec::new();
    for method in public_methods(cx, class) {
        let last = cx.model.signature(method.id).parameters.last();
        let takes_context = last.is_some_and(|last| cx.name_of(last.ty).ends_with("CallContext"));
        let location = cx.entity(Symbol::Member(method.id)).location();
        if takes_context && !location.is_some_and(|at| at.is_generated) {
            found.extend(callable(cx, EntryKind::Grpc, class, method.id, Evidence::Bound));
        }
    }
    if found.is_empty() {
        let service = cx.entity(Symbol::Type(class));
        found.extend(EntryPoint::handled_by(EntryKind::Grpc, service, Evidence::Bound));
    }
    for entry in &mut found {
        entry.inherit_authorization(&mapped.authorization);
        entry.is_by_name = mapped.is_by_name;
        entry.application = mapped.application;
    }
    found
}

/// Says which hosted services a registration names, and adds those that are not source.
pub(super) fn mark_hosted_services<'s>(
    cx: &Context<'s>,
    setup: &Setup<'s>,
    found: &mut Vec<EntryPoint<'s>>,
) {
    for step in &setup.steps {
        let Some(ty) = hosted_service(cx, step) else { continue };
        let class = cx.model.definition(ty).map(|id| cx.entity(Symbol::Type(id)));
        let declared = class.and_then(|class| class.location());
        let mut is_listed = false;
        for entry in found.iter_mut().filter(|entry| entry.kind == EntryKind::HostedService) {
            if declared.is_some_and(|at| at.key() == entry.location.key()) {
                entry.is_registered = true;
                is_listed = true;
            }
        }
        if !is_listed {
            let at = declared.unwrap_or_else(|| cx.location(step.call.file, step.call.at));
            found.push(EntryPoint {
                handler: method_of(cx, ty, &["ExecuteAsync", "StartAsync"]),
                detail: Some(cx.model.display(ty, Qualify::Types)),
                is_registered: true,
                ..EntryPoint::new(EntryKind::HostedService, at, step.call.evidence)
            });
        }
    }
}
