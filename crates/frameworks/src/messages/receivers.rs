//! The classes that receive messages: the handlers of the libraries that are known, the stages of
//! their pipelines, and the handlers of any other bus.

use sharpsight_semantic::{MemberFlags, MemberId, MemberKind, Ty, TypeId, TypeKind};

use crate::context::{Context, Evidence};
use crate::entrypoints::EntryKind;
use crate::tables;

/// The namespaces of the libraries that run a handler within the call that sends its message.
const MEDIATORS: [&str; 3] = ["MediatR.", "Mediator.", "Paramore."];

/// What runs around the handler of a request, with the methods that are called.
const STAGES: &[(&str, &[&str])] = &[
    ("MediatR.IPipelineBehavior", &["Handle"]),
    ("MediatR.IStreamPipelineBehavior", &["Handle"]),
    ("MediatR.Pipeline.IRequestPreProcessor", &["Process"]),
    ("MediatR.Pipeline.IRequestPostProcessor", &["Process"]),
    ("MediatR.Pipeline.IRequestExceptionHandler", &["Handle"]),
    ("MediatR.Pipeline.IRequestExceptionAction", &["Execute"]),
    ("Mediator.IPipelineBehavior", &["Handle"]),
    ("Mediator.IStreamPipelineBehavior", &["Handle"]),
    ("Mediator.MessagePreProcessor", &["Handle"]),
    ("Mediator.MessagePostProcessor", &["Handle"]),
    ("Mediator.MessageExceptionHandler", &["Handle"]),
];

/// A class that derives from this states its rules in its constructor.
const VALIDATOR: &str = "FluentValidation.AbstractValidator";

/// One of these is in the name of a bus's contract, or starts the name of its one method.
const HANDLING_WORDS: [&str; 5] = ["Handle", "Consume", "Subscriber", "Listener", "Receive"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    Handles,
    /// A behaviour, a pre-processor or a post-processor.
    Surrounds,
    Validates,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transport {
    InProcess,
    /// A queue lies between, so the sender does not wait for the handler.
    Broker,
    /// The solution's own bus, or that of a library which is not known.
    Other,
}

pub struct Receiver {
    pub class: TypeId,
    /// A validator has none, and neither has a class that inherits a compiled one.
    pub method: Option<MemberId>,
    pub message: Ty,
    pub duty: Duty,
    pub transport: Transport,
    /// The simple name of the interface or base that makes it a receiver.
    pub(super) contract: &'static str,
    pub(crate) evidence: Evidence,
}

impl Receiver {
    /// Whether its messages are published to any number of handlers, past the pipeline.
    pub(super) fn is_for_notices(&self) -> bool {
        self.contract.contains("Notification") || self.contract.contains("Event")
    }
}

/// Each method of a class to which a bus delivers a message, with the message's type.
pub fn message_handlers(cx: &Context, class: TypeId) -> Vec<(MemberId, TypeId)> {
    let handlers = receivers_of(cx, class).into_iter().filter(|it| it.duty == Duty::Handles);
    handlers.filter_map(|it| Some((it.method?, cx.model.definition(it.message)?))).collect()
}

pub(crate) fn receivers_of(cx: &Context, class: TypeId) -> Vec<Receiver> {
    let model = cx.model;
    let Some(part) = model.parts(class).first() else { return Vec::new() };
    if model.type_def(class).kind == TypeKind::Interface {
        return Vec::new();
    }
    let mut known = Vec::new();
    let mut others = Vec::new();
    for (contract, file) in cx.ancestry(model.instance_type(class), part.file).into_iter().skip(1) {
        // The `Paid` of `INotificationHandler<Paid>`.
        let Some(&message) = model.kind(contract).components().first() else { continue };
        let receiver = |duty, transport, method, evidence| {
            let contract = cx.name_of(contract);
            Receiver { class, method, message, duty, transport, contract, evidence }
        };
        let row = known_contracts().find_map(|row| Some((row, cx.is(contract, row.0, file)?)));
        if let Some(((dotted, duty, names), evidence)) = row {
            let is_mediator = MEDIATORS.iter().any(|start| dotted.starts_with(start));
            let is_queued = duty == Duty::Handles && !is_mediator;
            let transport = if is_queued { Transport::Broker } else { Transport::InProcess };
            let methods = methods_of(cx, class, |name| names.contains(&name));
            let method = taking(cx, &methods, message).or(methods.first().copied());
            known.push(receiver(duty, transport, method, evidence));
        } else if let Some(method) = handler_on_other_bus(cx, class, contract, message) {
            let evidence =
                if model.is_unknown(contract) { Evidence::Named } else { Evidence::Bound };
            others.push(receiver(Duty::Handles, Transport::Other, Some(method), evidence));
        }
    }
    // A solution's `ICommandHandler<T>` often just derives from a library's interface.
    let is_on_known_bus = !known.is_empty();
    for other in others {
        let is_listed = |it: &Receiver| it.message == other.message;
        let is_alias = is_on_known_bus && known.iter().any(|it| it.method == other.method);
        if !is_alias && !known.iter().any(is_listed) {
            known.push(other);
        }
    }
    known
}

fn known_contracts() -> impl Iterator<Item = (&'static str, Duty, &'static [&'static str])> {
    let handlers = tables::CALLED_TYPES.iter().filter(|row| row.1 == EntryKind::Message);
    let handlers = handlers.map(|&(dotted, _, names)| (dotted, Duty::Handles, names));
    let stages = STAGES.iter().map(|&(dotted, names)| (dotted, Duty::Surrounds, names));
    handlers.chain(stages).chain([(VALIDATOR, Duty::Validates, &[][..])])
}

/// The method through which a class handles a message of a bus that no table has. Its contract is
/// generic in the message, asks for one method that takes it, and speaks of handling:
/// `IEventHandler<T> { Task Handle(T @event); }`, but not `IRepository<T> { void Add(T item); }`.
fn handler_on_other_bus(
    cx: &Context,
    class: TypeId,
    contract: Ty,
    message: Ty,
) -> Option<MemberId> {
    let model = cx.model;
    let is_plain_data = model.definition(message).is_some_and(|id| is_of_platform(cx, id));
    if is_plain_data {
        return None;
    }
    let is_named_so = HANDLING_WORDS.iter().any(|word| cx.name_of(contract).contains(word));
    let handles = |name: &str| HANDLING_WORDS.iter().any(|word| name.starts_with(word));
    let Some(definition) = model.definition(contract) else {
        return taking(cx, &methods_of(cx, class, |name| is_named_so && handles(name)), message);
    };
    if is_of_platform(cx, definition) {
        return None;
    }
    let parameter = *model.type_args(model.instance_type(definition)).first()?;
    let asks_for_it = |&id: &MemberId| {
        let member = model.member(id);
        member.kind == MemberKind::Method
            && member.flags.contains(MemberFlags::ABSTRACT)
            && model.signature(id).parameters.first().is_some_and(|it| holds(cx, it.ty, parameter))
    };
    let [only] = model.members(definition).filter(asks_for_it).collect::<Vec<_>>()[..] else {
        return None;
    };
    let wanted = model.member(only).name;
    if !is_named_so && !handles(&wanted) {
        return None;
    }
    let methods = methods_of(cx, class, |name| wanted == name);
    taking(cx, &methods, message).or(methods.first().copied())
}

fn is_of_platform(cx: &Context, id: TypeId) -> bool {
    let root = cx.model.type_def(id).namespace.as_str().split('.').next();
    !cx.model.is_source(id) && matches!(root, Some("System" | "Microsoft"))
}

/// The methods that a class declares or inherits from source, nearest class first.
fn methods_of(cx: &Context, class: TypeId, is_wanted: impl Fn(&str) -> bool) -> Vec<MemberId> {
    let members = cx.source_chain(class).into_iter().flat_map(|owner| cx.model.members(owner));
    members.filter(|&id| is_wanted(&cx.model.member(id).name)).collect()
}

/// A class may handle several messages, each in the overload that takes it.
fn taking(cx: &Context, methods: &[MemberId], message: Ty) -> Option<MemberId> {
    methods.iter().copied().find(|&id| {
        let Some(compilation) = cx.model.declaring_compilation(cx.model.member(id).owner) else {
            return false;
        };
        let is_message = |ty| cx.model.same_type_seen_from(compilation, ty, message);
        let Some(first) = cx.model.signature(id).parameters.first() else { return false };
        is_message(first.ty) || cx.model.kind(first.ty).components().into_iter().any(is_message)
    })
}

/// Whether a type is a message, or has it as a type argument: `ConsumeContext<Paid>`.
fn holds(cx: &Context, ty: Ty, message: Ty) -> bool {
    let is_message = |ty| cx.model.same_type(ty, message);
    is_message(ty) || cx.model.kind(ty).components().into_iter().any(is_message)
}
