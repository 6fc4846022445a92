//! Methods that are called across a wire or a queue: service contracts, Refit's clients and
//! Hangfire's jobs.

use sharpsight_navigation::{Entity, EntityKind, Scope, source_types};
use sharpsight_semantic::{Bound, MemberId, MemberKind, Symbol};

use super::{Framework, serializers};
use crate::calls::{called, unconverted};
use crate::context::Context;
use crate::links::data::{Handed, Store};
use crate::links::subject::{Marks, Subject};
use crate::links::{ExternalName, Link, LinkKind, Links};

pub(super) const CONTRACTS: Framework =
    Framework { rules: &[contract], ..Framework::named("a client of the service contract") };

pub(super) const REFIT: Framework =
    Framework { rules: &[request_parameter], stores: &[&PAYLOADS], ..Framework::named("Refit") };

pub(super) const HANGFIRE: Framework = Framework { rules: &[job], ..Framework::named("Hangfire") };

const VERBS: [&str; 7] = ["Get", "Post", "Put", "Patch", "Delete", "Head", "Options"];
const QUEUEING_CALLS: [&str; 4] = ["Enqueue", "Schedule", "AddOrUpdate", "ContinueJobWith"];

static PAYLOADS: Store =
    Store { roots: Some(payloads), type_marks: &[], member_marks: &[], ..serializers::JSON };

/// WCF and code-first gRPC name a service after its type, and an operation after its method.
fn contract(subject: &Subject) -> Option<Link> {
    let is_service = |marks: &Marks| marks.has("ServiceContract");
    let (what, mark) = if subject.is_type() && is_service(&subject.marks) {
        ("service", "ServiceContract")
    } else if subject.is_method()
        && (subject.marks.has("OperationContract")
            || subject.entity.is_abstract() && is_service(&Marks::of(subject.class_entity())))
    {
        ("operation", "OperationContract")
    } else {
        return None;
    };
    let name = ExternalName::new(what, &subject.outside_name(&[(mark, "Name")]));
    Some(name.kept_by(&format!("[{mark}(Name = \"{{}}\")]")).link(LinkKind::Names))
}

fn is_request(links: &Links, method: Entity) -> bool {
    method.attributes().any(|it| VERBS.contains(&it.name()) && links.cx.imports(it.file(), "Refit"))
}

/// A parameter of a simple type fills the `{placeholder}` of its name, or else is a query key.
fn request_parameter(subject: &Subject) -> Option<Link> {
    let method = subject.entity.related(Symbol::Member(subject.function?));
    let goes_elsewhere = ["Authorize", "Body", "Header", "HeaderCollection", "Property"];
    if !is_request(subject.links, method) || subject.marks.has_any(&goes_elsewhere) {
        return None;
    }
    if subject.links.cx.name_of(subject.own_type()?) == "CancellationToken" {
        return None;
    }
    let name =
        ExternalName::new("route value or query key", &subject.outside_name(&[("AliasAs", "")]));
    Some(name.kept_by("[AliasAs(\"{}\")]").link(LinkKind::Names))
}

/// What the methods of Refit's clients take and give.
fn payloads(links: &Links) -> Vec<Handed> {
    let (cx, model) = (&links.cx, links.cx.model);
    let mut found = Vec::new();
    let types = source_types(&Scope::everything(cx.snapshot)).into_iter();
    for client in types.filter(|&id| cx.entity(Symbol::Type(id)).kind() == EntityKind::Interface) {
        for id in model.members(client).filter(|&id| model.member(id).kind == MemberKind::Method) {
            let method = cx.entity(Symbol::Member(id));
            if is_request(links, method)
                && let Some(&place) = method.places().first()
            {
                let signature = model.signature(id);
                let types = signature.parameters.iter().map(|it| it.ty).chain([signature.ty]);
                found.extend(types.map(|ty| (ty, (place.file, method.name_offset(place)))));
            }
        }
    }
    found
}

/// A job waits in storage as the names of its class and its method.
fn job(subject: &Subject) -> Option<Link> {
    let cx = &subject.links.cx;
    let is_candidate = subject.is_type() || subject.is_method() && subject.is_public();
    if !is_candidate {
        return None;
    }
    let is_subject = |member| {
        let method = cx.entity(Symbol::Member(member));
        let own = if subject.is_type() { method.containing_type() } else { Some(method) };
        own.is_some_and(|own| own.id() == subject.entity.id())
    };
    let is_queued = subject.links.queued_jobs().iter().any(|job| match *job {
        Job::Bound(member) => is_subject(member),
        Job::Named(name) => subject.is_method() && name == subject.entity.name(),
    });
    is_queued.then(|| ExternalName::new("name in stored jobs", subject.name).link(LinkKind::Names))
}

/// A method that is called in the lambda of a job.
pub(crate) enum Job {
    Bound(MemberId),
    /// Without the package, the lambda's parameter has no type.
    Named(&'static str),
}

impl Job {
    pub fn all(cx: &Context) -> Vec<Self> {
        let mut found = Vec::new();
        let sites = cx.code_spelling(&QUEUEING_CALLS).into_iter();
        for body in sites.filter(|it| cx.imports(it.place.file, "Hangfire")).map(|it| cx.body(it)) {
            let calls = body.descendants().filter_map(|id| called(cx.model, &body, id));
            let arguments =
                calls.filter(|(name, _)| QUEUEING_CALLS.contains(name)).flat_map(|it| it.1);
            for &argument in arguments {
                let Bound::Lambda { body: code, .. } = body.shape(unconverted(&body, argument))
                else {
                    continue;
                };
                let is_call = |&id: &_| called(cx.model, &body, id).is_some();
                let Some(call) = body.subtree(code).find(is_call) else { continue };
                found.extend(match body.shape(call) {
                    Bound::Call { call, .. } => Some(Self::Bound(call.target.id)),
                    _ => called(cx.model, &body, call).map(|(name, _)| Self::Named(name)),
                });
            }
        }
        found
    }
}
