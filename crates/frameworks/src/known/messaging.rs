//! Mediators and message buses: their handlers, and the messages that leave the process.

use sharpsight_navigation::{EntityKind, EntitySet, Scope, source_types};
use sharpsight_semantic::{Body, Bound, BoundId, Model, Symbol, TypeId, TypeKind};

use super::Framework;
use super::serializers::{JSON_NET, TEXT_JSON};
use crate::calls::{called, unconverted};
use crate::links::data::{Handed, Store};
use crate::links::subject::Subject;
use crate::links::{ExternalName, Link, LinkKind, Links};
use crate::message_handlers;

pub(super) const MESSAGING: Framework = Framework {
    discovers: &[
        "AbstractValidator",
        "IConsumer",
        "IHandleMessages",
        "INotificationHandler",
        "IRequestHandler",
        "IPipelineBehavior",
        "IJob",
    ],
    rules: &[handler, message_type, conventional_handler],
    stores: &[&MESSAGES],
    outside_names: &[(
        "queue or topic",
        &[
            "CapSubscribe",
            "QueueTrigger",
            "ServiceBusTrigger",
            "QueueDeclare",
            "ReceiveEndpoint",
            "CreateSender",
            "CreateProcessor",
            "Topic",
        ],
    )],
    ..Framework::named("a message bus")
};

/// The interfaces of handlers whose messages come over a wire.
const REMOTE_HANDLERS: [&str; 4] = [
    "MassTransit.IConsumer",
    "NServiceBus.IHandleMessages",
    "NServiceBus.IAmStartedByMessages",
    "Rebus.Handlers.IHandleMessages",
];

static MESSAGES: Store = Store {
    calls: &[
        ("MassTransit", &["Publish", "Send", "RespondAsync"]),
        ("NServiceBus", &["Publish", "Send", "SendLocal", "Reply"]),
        ("Rebus", &["Publish", "Send", "SendLocal", "Reply"]),
        ("Wolverine", &["PublishAsync", "SendAsync"]),
        ("DotNetCore.CAP", &["Publish", "PublishAsync"]),
    ],
    roots: Some(consumed),
    type_marks: &[],
    member_marks: &[],
    has_clients: false,
    ..super::serializers::JSON
};

fn consumed(links: &Links) -> Vec<Handed> {
    let cx = &links.cx;
    let mut found = Vec::new();
    for class in source_types(&Scope::everything(cx.snapshot)) {
        for &(contract, file) in links.ancestry(class).iter() {
            if REMOTE_HANDLERS.iter().any(|dotted| cx.is(contract, dotted, file).is_some())
                && let Some(part) = cx.model.parts(class).first()
            {
                found.push((
                    contract,
                    (part.file, part.name_span(cx.snapshot.outline(part.file)).start),
                ));
            }
        }
    }
    found
}

/// A class that `find_entrypoints` lists as a handler, or its handling method.
fn handler(subject: &Subject) -> Option<Link> {
    let is_candidate = subject.is_type() && !subject.entity.is_abstract() || subject.is_method();
    let takes_types = |&(ty, _): &_| !subject.model.kind(ty).components().is_empty();
    if !is_candidate
        || subject.model.type_def(subject.class).kind != TypeKind::Class
        || !subject.ancestry.iter().skip(1).any(takes_types)
    {
        return None;
    }
    // A solution's own bus finds no handler by itself, and its registration is a reference.
    let is_of_library = |&(ty, _): &_| {
        takes_types(&(ty, subject.ancestry[0].1))
            && subject.model.definition(ty).is_none_or(|id| {
                let namespace = subject.model.type_def(id).namespace;
                !namespace.starts_with("System")
                    && (!subject.model.is_source(id) || namespace.starts_with("Mediat"))
            })
    };
    if !subject.ancestry.iter().skip(1).any(is_of_library) {
        return None;
    }
    let mut handlers = message_handlers(&subject.links.cx, subject.class).into_iter();
    match subject.entity.symbol {
        Symbol::Member(own) => {
            handlers.any(|(method, _)| method == own).then(|| Link::new(LinkKind::Calls))
        }
        _ => handlers.next().map(|_| Link::new(LinkKind::Discovers)),
    }
}

/// A broker routes a message by the name of its type, and those in its queues have the old one.
fn message_type(subject: &Subject) -> Option<Link> {
    if !matches!(subject.kind, EntityKind::Class | EntityKind::Record | EntityKind::Interface) {
        return None;
    }
    let is_held =
        |store| subject.links.stored_by(store).holds(&subject.links.cx, subject.class).is_some();
    let is_sent_by_own_bus =
        || (is_held(&TEXT_JSON) || is_held(&JSON_NET)) && has_name_taken(subject);
    if !is_held(&MESSAGES) && !is_sent_by_own_bus() {
        return None;
    }
    Some(
        ExternalName::new(
            "message type",
            &subject.outside_name(&[("MessageUrn", ""), ("MessageIdentity", "")]),
        )
        .link(LinkKind::Names),
    )
}

/// Whether code keeps or passes on the name of an object's class, as in
/// `var key = message.GetType().Name;`, where the object may be of the subject's class.
fn has_name_taken(subject: &Subject) -> bool {
    let (cx, model) = (&subject.links.cx, subject.model);
    let own_classes: EntitySet =
        cx.source_chain(subject.class).into_iter().map(|id| cx.entity(Symbol::Type(id))).collect();
    cx.code_spelling(&["GetType"]).into_iter().any(|site| {
        let body = cx.body(site);
        let kept = body.descendants().flat_map(|id| values_kept_by(model, &body, id));
        kept.filter_map(|value| class_named_by(model, &body, value))
            .any(|class| own_classes.contains(model, Symbol::Type(class)))
    })
}

/// What a node stores, or passes to a method that sends.
fn values_kept_by(model: &Model, body: &Body, id: BoundId) -> Vec<BoundId> {
    if let Bound::Declare { value: Some(value), .. } | Bound::Assign { value, .. } = body.shape(id)
    {
        return vec![value];
    }
    let sends = |name: &str| ["Publish", "Produce", "Send"].iter().any(|verb| name.contains(verb));
    let call = called(model, body, id).filter(|(name, _)| sends(name));
    call.map_or(Vec::new(), |(_, arguments)| arguments.to_vec())
}

/// The class of `message` in `message.GetType().Name`.
fn class_named_by(model: &Model, body: &Body, value: BoundId) -> Option<TypeId> {
    let Bound::Member { member, receiver: Some(of), .. } = body.shape(unconverted(body, value))
    else {
        return None;
    };
    let Bound::Call { call, receiver: Some(object), .. } = body.shape(of) else { return None };
    let is_name = model.member(member.id).name.ends_with("Name")
        && model.member(call.target.id).name == "GetType";
    model.definition(body[unconverted(body, object)].ty.filter(|_| is_name)?)
}

/// Wolverine takes the `Handle` of any class whose name ends so, and Marten an aggregate's `Apply`.
fn conventional_handler(subject: &Subject) -> Option<Link> {
    let has_ending = |name: &str| name.ends_with("Handler") || name.ends_with("Consumer");
    let stem = subject.name.strip_suffix("Async").unwrap_or(subject.name);
    if subject.is_type() {
        let is_found =
            has_ending(subject.name) && subject.is_public() && subject.has_package("Wolverine");
        return is_found.then(|| ExternalName::new("ending", "Handler").link(LinkKind::Discovers));
    }
    let name = match stem {
        _ if !subject.is_method() => return None,
        "Handle" | "Handles" | "Consume" | "Consumes"
            if has_ending(subject.class_name()) && subject.has_package("Wolverine") =>
        {
            "Handle"
        }
        "Before" | "After" | "Load" | "Validate" | "Finally"
            if has_ending(subject.class_name()) && subject.has_package("Wolverine") =>
        {
            stem
        }
        "Apply" | "Create" | "ShouldDelete" if subject.has_package("Marten") => stem,
        _ => return None,
    };
    Some(Link::call_of(name))
}
