//! Messages: which classes receive one, which code sends one, and where each is delivered.
//!
//! `receivers` reads declarations, and `sends` reads bodies. [`Mail`] joins the two by type.

mod receivers;
mod sends;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sharpsight_navigation::{Scope, inputs_of, source_types};
use sharpsight_semantic::{FileId, Symbol, Ty, TyKind, TypeId};

pub(crate) use self::receivers::receivers_of;
pub use self::receivers::{Duty, Receiver, Transport, message_handlers};
pub use self::sends::{Sending, is_sending_verb, sendings_in};
use crate::context::{Ancestor, Context};

/// All the receivers of a solution.
pub struct Mail {
    pub receivers: Vec<Receiver>,
    /// Positions in `receivers`, by the simple name of the message.
    by_name: FxHashMap<&'static str, Vec<usize>>,
    /// The positions of those that take any message which meets their constraints.
    generic: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Delivery<'m> {
    pub receiver: &'m Receiver,
    /// Whether the receiver takes another project's copy of the message, as services do that share
    /// a broker and no assembly.
    pub is_to_copy: bool,
}

impl Mail {
    pub fn of(cx: &Context) -> Self {
        let types = source_types(&Scope::everything(cx.snapshot));
        let mut receivers: Vec<_> =
            types.into_par_iter().flat_map_iter(|class| receivers_of(cx, class)).collect();
        receivers.retain(|it| !cx.entity(Symbol::Type(it.class)).is_abstract());
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut generic = Vec::new();
        for (position, receiver) in receivers.iter_mut().enumerate() {
            // `Audit<T> where T : DomainEvent` handles every `DomainEvent`.
            if receiver.duty == Duty::Handles
                && receiver.is_for_notices()
                && let [only] = constraints_of(cx, receiver.message)
            {
                receiver.message = *only;
            }
            if cx.model.is_type_parameter(receiver.message) {
                generic.push(position);
            } else {
                by_name.entry(cx.name_of(receiver.message)).or_default().push(position);
            }
        }
        Self { receivers, by_name, generic }
    }

    /// Whether something receives a class, or one of its supertypes.
    pub fn may_carry(&self, cx: &Context, class: TypeId) -> bool {
        let Some(part) = cx.model.parts(class).first() else { return false };
        let ancestry = cx.ancestry(cx.model.instance_type(class), part.file);
        ancestry.iter().any(|&(ty, _)| self.by_name.contains_key(cx.name_of(ty)))
    }

    /// Where a message goes that a file sends: to its handlers, and to the stages around them.
    pub fn deliveries(&self, cx: &Context, message: Ty, file: FileId) -> Vec<Delivery<'_>> {
        let ancestry = cx.ancestry(message, file);
        let mut found = Vec::new();
        for &(view, _) in &ancestry {
            for &position in self.by_name.get(cx.name_of(view)).into_iter().flatten() {
                let receiver = &self.receivers[position];
                if fits(cx, receiver.message, view) {
                    found.push(Delivery { receiver, is_to_copy: false });
                } else if view == message && is_copy(cx, receiver, message) {
                    found.push(Delivery { receiver, is_to_copy: true });
                }
            }
        }
        let local = found.iter().filter(|it| !it.is_to_copy).map(|it| it.receiver);
        let handlers: Vec<_> = local.filter(|it| it.duty == Duty::Handles).collect();
        let generic = self.generic.iter().map(|&position| &self.receivers[position]);
        for receiver in generic.filter(|it| meets_constraints(cx, it.message, &ancestry)) {
            if handlers.iter().any(|handler| surrounds(cx, receiver, handler)) {
                found.push(Delivery { receiver, is_to_copy: false });
            }
        }
        // A model that has a validator and no handler is no message.
        if handlers.is_empty() {
            found.retain(|it| it.receiver.duty == Duty::Handles);
        }
        found
    }
}

fn constraints_of<'s>(cx: &Context<'s>, ty: Ty) -> &'s [Ty] {
    match cx.model.kind(ty) {
        TyKind::Parameter(id) => cx.model.constraint_types(*id),
        _ => &[],
    }
}

fn meets_constraints(cx: &Context, parameter: Ty, ancestry: &[Ancestor]) -> bool {
    // What a missing package's type derives from is not known, so it may meet another such.
    let has_unknown = ancestry.iter().any(|&(ty, _)| cx.model.is_unknown(ty));
    constraints_of(cx, parameter).iter().all(|&wanted| {
        has_unknown && cx.model.is_unknown(wanted)
            || ancestry.iter().any(|&(ty, _)| cx.name_of(ty) == cx.name_of(wanted))
    })
}

/// Whether a generic stage, decorator or handler runs for the messages of a handler.
fn surrounds(cx: &Context, generic: &Receiver, handler: &Receiver) -> bool {
    let suits = match generic.duty {
        Duty::Handles => generic.contract == handler.contract,
        Duty::Surrounds | Duty::Validates => {
            generic.transport == handler.transport && !handler.is_for_notices()
        }
    };
    let homes = [generic, handler].map(|it| cx.model.declaring_compilation(it.class));
    let [Some(first), Some(second)] = homes else { return false };
    suits && cx.model.compilation_ids().any(|id| cx.reaches(id, first) && cx.reaches(id, second))
}

/// Whether a message is of a type that may have type parameters in it. Each framework of a project
/// has its own symbols, so definitions are compared by name and project.
fn fits(cx: &Context, wanted: Ty, message: Ty) -> bool {
    let model = cx.model;
    if wanted == message || model.is_type_parameter(wanted) || model.is_type_parameter(message) {
        return true;
    }
    let identity = |ty| {
        let id = model.definition(ty)?;
        let project = model.declaring_compilation(id).map(|it| inputs_of(cx.snapshot, it).project);
        Some((model.doc_id(Symbol::Type(id)), project))
    };
    let [wanted_parts, parts] = [wanted, message].map(|ty| model.kind(ty).components());
    cx.name_of(wanted) == cx.name_of(message)
        && identity(wanted) == identity(message)
        && wanted_parts.iter().zip(&parts).all(|(&wanted, &part)| fits(cx, wanted, part))
}

/// Whether a receiver's message and another are namesakes in two projects, with the same namespace
/// or the same base class from source.
fn is_copy(cx: &Context, receiver: &Receiver, message: Ty) -> bool {
    let model = cx.model;
    let [Some(own), Some(other)] = [receiver.message, message].map(|ty| model.definition(ty))
    else {
        return false;
    };
    let base = |id| cx.source_chain(id).get(1).copied();
    let is_plain = |id| model.type_def(id).enclosing.is_none() && model.type_def(id).arity == 0;
    receiver.transport != Transport::InProcess
        && is_plain(own)
        && is_plain(other)
        && model.declaring_compilation(own) != model.declaring_compilation(other)
        && (model.type_def(own).namespace == model.type_def(other).namespace
            || base(own).is_some() && base(own) == base(other))
}
