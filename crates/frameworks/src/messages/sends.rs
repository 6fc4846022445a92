//! The places in a body that may send a message.
//!
//! The call that reaches the bus often knows just a base type, as `Publish(INotification)` in a loop
//! over stored events does. So a message counts as sent by the last code that knows its type: the
//! code that creates it, or that passes it on as something less exact.

use sharpsight_semantic::{Body, Bound, BoundId, Call, Known, MemberKind, Role, Ty};

use crate::calls::FailedCall;
use crate::context::Context;

/// How the names of methods start that put a message on a bus.
const SENDING_VERBS: [&str; 16] = [
    "Ask",
    "Broadcast",
    "CreateStream",
    "Defer",
    "Dispatch",
    "Emit",
    "Enqueue",
    "Execute",
    "GetResponse",
    "InvokeAsync",
    "Notify",
    "Publish",
    "Query",
    "Raise",
    "Schedule",
    "Send",
];

pub struct Sending {
    pub message: Ty,
    pub at: u32,
    /// Whether this is a call such as `Send`, and no mere creation or passing on.
    pub is_explicit: bool,
}

pub fn is_sending_verb(name: &str) -> bool {
    SENDING_VERBS.iter().any(|verb| name.starts_with(verb))
}

/// Most of these are of types that nothing receives.
pub fn sendings_in(cx: &Context, body: &Body) -> Vec<Sending> {
    let mut found = Vec::new();
    for id in body.descendants() {
        let mut add = |message: Option<Ty>, at, is_explicit| {
            if let Some(message) = message {
                add_with_contents(cx, Sending { message, at, is_explicit }, &mut found);
            }
        };
        match body.shape(id) {
            Bound::Call { call, arguments, .. } => {
                let target = cx.model.member(call.target.id);
                if target.kind == MemberKind::Constructor {
                    add(body[id].ty.filter(|_| is_creation(cx, call, body[id].ty)), call.at, false);
                    continue;
                }
                let is_explicit = is_sending_verb(&target.name);
                let parameters = &cx.model.signature(call.target.id).parameters;
                for (&argument, binding) in arguments.iter().zip(&call.arguments) {
                    let Some(declared) = parameters.get(usize::from(binding.parameter)) else {
                        continue;
                    };
                    let ty = written_type(body, argument);
                    let is_exact = ty.is_some_and(|ty| cx.model.same_type(ty, declared.ty));
                    let is_passed_on = cx.model.is_source(target.owner)
                        && !cx.model.is(declared.ty, Known::Object)
                        && !cx.model.is_type_parameter(declared.ty);
                    if !is_exact && (is_explicit || is_passed_on) {
                        add(ty, call.site.start, is_explicit);
                    }
                }
                // `Publish<Paid>(new { Id = 1 })` has the library make the message.
                if is_explicit && let [only] = call.target.type_args[..] {
                    let returns_it = body[id].ty.is_some_and(|ty| {
                        ty == only || cx.model.kind(ty).components().contains(&only)
                    });
                    add(Some(only).filter(|_| !returns_it), call.site.start, true);
                }
            }
            Bound::Unresolved { failure, .. } if failure.role == Role::New => {
                add(body[id].ty, failure.site.start, false);
            }
            Bound::Unresolved { .. } => {
                let call = FailedCall::at(body, id).filter(|it| is_sending_verb(&it.failure.name));
                let Some(FailedCall { failure, arguments, .. }) = call else { continue };
                for &argument in arguments {
                    add(written_type(body, argument), failure.site.start, true);
                }
                add(failure.type_args.first().copied(), failure.site.start, true);
            }
            Bound::With { .. } => add(body[id].ty, body[id].span.start, false),
            _ => {}
        }
    }
    found
}

/// Whether a call of a constructor makes an object, unlike `: base(…)`.
fn is_creation(cx: &Context, call: &Call, ty: Option<Ty>) -> bool {
    call.role == Role::New && ty.is_some_and(|ty| cx.model.definition(ty).is_some())
}

/// The type of an argument before it is converted to that of its parameter.
fn written_type(body: &Body, mut argument: BoundId) -> Option<Ty> {
    while let Bound::Convert { is_cast: false, operand, .. } = body.shape(argument) {
        argument = operand;
    }
    body[argument].ty
}

/// To send an `Envelope<Cancel>`, or a batch, is to send the `Cancel` in it too.
fn add_with_contents(cx: &Context, sending: Sending, found: &mut Vec<Sending>) {
    let is_source = cx.model.definition(sending.message).is_some_and(|id| cx.model.is_source(id));
    if is_source || sending.is_explicit {
        for message in cx.model.kind(sending.message).components() {
            add_with_contents(cx, Sending { message, ..sending }, found);
        }
    }
    found.push(sending);
}
