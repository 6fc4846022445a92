//! Services that an application needs and does not register.
//!
//! Only what is sure is reported. The service is one of the solution's own types, since frameworks
//! register theirs unseen. Its consumer is something that the container makes or fills. And nothing
//! in the application may register it without naming it, as a scan or a library can.

use std::collections::BTreeMap;

use sharpsight_navigation::{Location, Scope, inputs_of, project_of, source_types};
use sharpsight_project::OutputKind;
use sharpsight_semantic::{CompilationId, Symbol, Ty, TyKind, TypeFlags, TypeId, TypeKind};
use sharpsight_syntax::Kind;

use super::captures::{Containers, Need};
use super::identity::{Key, Service, same_key};
use super::{Consumer, Form, Injection, Registration, other_container, spelled};
use crate::context::{Ancestor, Context};
use crate::startup::{Action, Setup, Value, is_partly_unknown};
use crate::tables::{self, Registers, mvc};

/// The bases of the classes that a framework makes from the container, though nothing registers them.
const ACTIVATED: &[&str] = &[
    mvc::BASES[0],
    mvc::BASES[1],
    "FastEndpoints.Endpoint",
    "FastEndpoints.EndpointWithoutRequest",
    "MediatR.INotificationHandler",
    "MediatR.IRequestHandler",
    "Microsoft.AspNetCore.Mvc.RazorPages.PageModel",
    "Microsoft.AspNetCore.Mvc.ViewComponent",
    "Microsoft.AspNetCore.SignalR.Hub",
];
/// An attribute with one of these in its name may have a generator or a scan register its class.
const MARKS: &[&str] =
    &["Export", "Inject", "Regist", "Scoped", "Service", "Singleton", "Transient"];

pub struct Missing<'s> {
    pub service: String,
    pub key: Option<String>,
    pub applications: Vec<&'s str>,
    pub consumers: Vec<Consumer<'s>>,
    /// A registration of it that these applications do not reach.
    pub elsewhere: Option<Location<'s>>,
}

struct SourceClass {
    id: TypeId,
    compilation: CompilationId,
    ancestry: Vec<Ancestor>,
}

/// One application's container.
struct Application<'a, 's> {
    cx: &'a Context<'s>,
    root: CompilationId,
    containers: &'a Containers<'a, 's>,
    classes: &'a [SourceClass],
    /// The types that a library's call or a scan names.
    handed_over: Vec<Ty>,
}

/// What is missing, and the applications in which that cannot be told.
pub(super) fn among<'a, 's>(
    cx: &'a Context<'s>,
    setup: &Setup<'s>,
    all: &'a [Registration<'s>],
    containers: &'a Containers<'a, 's>,
) -> (Vec<Missing<'s>>, Vec<&'s str>) {
    let classes = source_classes(cx);
    let mut found: BTreeMap<_, Missing> = BTreeMap::new();
    let mut unchecked = Vec::new();
    for root in cx.model.compilation_ids().filter(|&id| !is_library(cx, id) && !cx.is_test(id)) {
        let name = project_of(cx.snapshot, root).name.as_str();
        if !setup.steps.iter().any(|step| step.root == Some(root)) {
            continue;
        }
        let mut application =
            Application { cx, root, containers, classes: &classes, handed_over: Vec::new() };
        if !application.read_open_ends(setup, all) {
            unchecked.push(name);
            continue;
        }
        for need in application.needs(all) {
            let Some(consumer) = need.parameter.filter(|it| !it.is_optional) else { continue };
            if !application.lacks(&need, consumer) {
                continue;
            }
            let (service, key) = (spelled(cx, need.ty), need.key.clone().map(|key| key.text));
            let missing = found.entry((service.clone(), key.clone())).or_insert_with(|| Missing {
                service,
                key,
                applications: Vec::new(),
                consumers: Vec::new(),
                elsewhere: (application.registrations_of(need.ty).map(|it| it.location))
                    .find(|at| !at.in_test),
            });
            if !missing.applications.contains(&name) {
                missing.applications.push(name);
            }
            if missing.consumers.iter().all(|it| it.location.key() != consumer.location.key()) {
                missing.consumers.push(consumer.clone());
            }
        }
    }
    unchecked.dedup();
    (found.into_values().collect(), unchecked)
}

fn is_library(cx: &Context, compilation: CompilationId) -> bool {
    inputs_of(cx.snapshot, compilation).output_kind == OutputKind::Library
}

fn source_classes(cx: &Context) -> Vec<SourceClass> {
    let of = |id| {
        let def = cx.model.type_def(id);
        let file = cx.model.parts(id).first()?.file;
        let is_concrete = def.kind == TypeKind::Class && !def.flags.contains(TypeFlags::ABSTRACT);
        (is_concrete && !cx.is_test(file.compilation)).then(|| SourceClass {
            id,
            compilation: file.compilation,
            ancestry: cx.ancestry(cx.model.instance_type(id), file),
        })
    };
    source_types(&Scope::everything(cx.snapshot)).into_iter().filter_map(of).collect()
}

impl<'a, 's> Application<'a, 's> {
    /// Startup code of a library that no caller was found for may be run by a framework.
    fn may_run(&self, from: CompilationId) -> bool {
        from == self.root || is_library(self.cx, from) && self.cx.reaches(self.root, from)
    }

    fn may_have(&self, registration: &Registration) -> bool {
        registration.uncalled.is_none() && registration.roots.iter().any(|&it| self.may_run(it))
    }

    /// Gathers the types that libraries and scans are given. False if any type may be registered.
    fn read_open_ends(&mut self, setup: &Setup, all: &[Registration]) -> bool {
        let cx = self.cx;
        for registration in all.iter().filter(|it| self.may_have(it)).collect::<Vec<_>>() {
            let is_library_scan = tables::row(tables::DISTINCT_REGISTRATIONS, registration.method)
                == Some(Registers::Scan);
            let is_unknown = is_partly_unknown(&registration.service)
                || registration.service_ty.is_some_and(|ty| is_parameter(cx, ty));
            // A factory or an instance of a type that a missing package has is none of the solution's.
            let is_foreign = matches!(registration.form, Form::Factory | Form::Instance)
                && registration.service_ty.is_none()
                && !registration.takes_type;
            if is_unknown && !is_library_scan && !is_foreign {
                return false;
            }
            if registration.form == Form::Scan {
                self.handed_over.extend(registration.service_ty);
            }
        }
        for step in setup.steps.iter().filter(|it| it.uncalled.is_none()) {
            if !step.root.is_some_and(|root| self.may_run(root)) {
                continue;
            }
            let is_unknown =
                |value: &Value| !matches!(value, Value::Descriptor(_) | Value::List(_));
            match step.action {
                Action::Service(Some(Registers::Descriptor))
                    if step.call.arguments.iter().any(|it| is_unknown(&it.value)) =>
                {
                    return false;
                }
                // `AddServicesFrom(assembly)`
                Action::Service(None) if step.call.name.contains("Assembl") => return false,
                Action::Service(None) => self.handed_over.extend(step.call.named_types()),
                _ => {}
            }
        }
        let mut parts = cx.model.compilation_ids().filter(|&id| self.may_run(id));
        parts.all(|id| other_container(cx, id).is_none())
    }

    /// What the application's container is asked for.
    fn needs(&self, all: &'a [Registration<'s>]) -> Vec<Need<'a, 's>> {
        let (cx, containers) = (self.cx, self.containers);
        let mut needs = Vec::new();
        for registration in all {
            if registration.roots.contains(&self.root)
                && registration.uncalled.is_none()
                && !registration.has_own_arguments
            {
                needs.extend(containers.needs(registration));
            }
        }
        for class in self.classes.iter().filter(|class| class.compilation == self.root) {
            let is_registered = || self.registrations_of(class.ancestry[0].0).next().is_some();
            if ACTIVATED.iter().any(|it| cx.among(&class.ancestry, it).is_some())
                && !is_registered()
            {
                needs.extend(containers.needs_of_constructors(class.id, class.ancestry[0].0));
            }
        }
        let own = containers.demands.all.iter().filter(|it| it.compilation == self.root);
        for consumer in own.filter(|it| !matches!(it.through, Injection::Constructor)) {
            needs.push(Need {
                ty: consumer.ty,
                key: consumer.key.clone(),
                parameter: Some(consumer),
            });
        }
        needs
    }

    /// The registrations of a service in any application, under any key.
    fn registrations_of(&self, ty: Ty) -> impl Iterator<Item = &'a Registration<'s>> {
        let (cx, root, index) = (self.cx, self.root, &self.containers.by_service);
        Service::meeting(cx, ty).into_iter().flat_map(move |asked| {
            let candidates = index.candidates(cx, asked).iter();
            candidates.filter(move |(provided, _)| asked.is(cx, root, *provided)).map(|&(_, it)| it)
        })
    }

    fn lacks(&self, need: &Need, consumer: &Consumer) -> bool {
        let (cx, model) = (self.cx, self.cx.model);
        let Some(service) = model.definition(need.ty).filter(|&id| model.is_source(id)) else {
            return false;
        };
        let is_literal = |key: &Key| key.text.starts_with('"') || key.ty.is_some();
        let may_have_key = |it: &Registration| {
            consumer.is_of_endpoint
                || it.form == Form::HttpClient
                || same_key(cx, self.root, need.key.as_ref(), it.key.as_ref())
                || need.key.iter().zip(&it.key).any(|(a, b)| !is_literal(a) || !is_literal(b))
        };
        !has_parameter(cx, need.ty)
            && !self.registrations_of(need.ty).any(|it| self.may_have(it) && may_have_key(it))
            && !self.may_be_supplied(need.ty, service)
    }

    /// Whether a library, a scan or a generator may register a service, or a class as that service.
    fn may_be_supplied(&self, ty: Ty, service: TypeId) -> bool {
        let (cx, model) = (self.cx, self.cx.model);
        let home = |ty| model.definition(ty).map(|id| model.home(Symbol::Type(id)));
        let is_handed_over = |&(ty, _): &Ancestor| {
            home(ty).is_some() && self.handed_over.iter().any(|&it| home(it) == home(ty))
        };
        // A library finds the types that derive from its own.
        let is_foreign = |&(ty, _): &Ancestor| match model.definition(ty) {
            Some(id) => !model.is_source(id) && !model.type_def(id).namespace.starts_with("System"),
            None => true,
        };
        let may_be_found = |id: TypeId, ancestry: &[Ancestor]| {
            is_marked(cx, id) || ancestry.iter().any(|it| is_handed_over(it) || is_foreign(it))
        };
        let Some(part) = model.parts(service).first() else { return true };
        let implements =
            |class: &&SourceClass| class.ancestry.iter().any(|it| home(it.0) == home(ty));
        cx.snapshot.source(part.file).is_generated
            || may_be_found(service, &cx.ancestry(ty, part.file))
            || self.classes.iter().filter(implements).any(|it| may_be_found(it.id, &it.ancestry))
    }
}

fn is_marked(cx: &Context, class: TypeId) -> bool {
    cx.model.parts(class).iter().any(|part| {
        let mut children = cx.snapshot.outline(part.file).node(part.node).children();
        children.any(|it| {
            it.kind() == Kind::Attribute && MARKS.iter().any(|word| it.text().contains(word))
        })
    })
}

fn is_parameter(cx: &Context, ty: Ty) -> bool {
    matches!(cx.model.kind(ty), TyKind::Parameter(_))
}

fn has_parameter(cx: &Context, ty: Ty) -> bool {
    is_parameter(cx, ty)
        || cx.model.kind(ty).components().into_iter().any(|it| has_parameter(cx, it))
}
