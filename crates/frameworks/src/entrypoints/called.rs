//! What a framework calls because of a class's base or interface: hubs, gRPC services, hosted
//! services, jobs and the handlers of messages.

use sharpsight_semantic::{MemberId, Qualify, Symbol, Ty, TypeId};

use super::classes::{
    Class, inherited_authorization, method_of, methods_named, own_authorization, public_methods,
    served_methods,
};
use super::{EntryKind, EntryPoint};
use crate::attributes::authorization;
use crate::context::{Context, Evidence};
use crate::registrations::hosted_service;
use crate::startup::Setup;
use crate::tables;

pub(super) fn by_supertypes<'s>(cx: &Context<'s>, class: &Class) -> Vec<EntryPoint<'s>> {
    let mut found: Vec<EntryPoint> = Vec::new();
    if class.is_abstract(cx) {
        return found;
    }
    let entity = cx.entity(Symbol::Type(class.id));
    for &(dotted, kind, names) in tables::CALLED_TYPES {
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
            if let Some(method) = handler_for(cx, class.id, contract, names) {
                entry.handler = Some(cx.entity(Symbol::Member(method)));
            }
            entry.detail = Some(match message_of(cx, contract) {
                Some(ty) if kind == EntryKind::Message => cx.model.display(ty, Qualify::Types),
                _ => entity.short_name(),
            });
            found.push(entry);
        }
    }
    found
}

/// Each method of a class to which a library delivers a message, with the message's type.
pub fn message_handlers(cx: &Context, class: TypeId) -> Vec<(MemberId, TypeId)> {
    let mut found = Vec::new();
    let Some(part) = cx.model.parts(class).first() else { return found };
    let ancestry = cx.ancestry(cx.model.instance_type(class), part.file);
    for &(dotted, kind, names) in tables::CALLED_TYPES {
        for &(contract, file) in &ancestry {
            if kind == EntryKind::Message
                && cx.is(contract, dotted, file).is_some()
                && let Some(message) = message_of(cx, contract)
                && let Some(message) = cx.model.definition(message)
                && let Some(handler) = handler_for(cx, class, contract, names)
            {
                found.push((handler, message));
            }
        }
    }
    found
}

/// The `Paid` of `INotificationHandler<Paid>`.
fn message_of(cx: &Context, contract: Ty) -> Option<Ty> {
    cx.model.kind(contract).components().first().copied()
}

/// A class may handle several messages, each in the overload that takes it.
fn handler_for(cx: &Context, class: TypeId, contract: Ty, names: &[&str]) -> Option<MemberId> {
    let message = message_of(cx, contract);
    let compilation = cx.model.declaring_compilation(class)?;
    let is_message =
        |ty| message.is_some_and(|it| cx.model.same_type_seen_from(compilation, ty, it));
    // The message is the first parameter, or else a type argument of it: `ConsumeContext<Paid>`.
    let takes_message = |&&id: &&MemberId| {
        let Some(first) = cx.model.signature(id).parameters.first() else { return false };
        is_message(first.ty) || cx.model.kind(first.ty).components().into_iter().any(is_message)
    };
    let methods = methods_named(cx, class, names);
    methods.iter().find(takes_message).or(methods.first()).copied()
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
