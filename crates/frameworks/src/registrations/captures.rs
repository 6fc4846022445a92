//! Singletons that hold on to a scoped service, directly or through transient ones.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use sharpsight_navigation::Location;
use sharpsight_semantic::{Access, CompilationId, Ty, TypeId};

use super::demands::Demands;
use super::identity::{Key, Service, ServiceIndex, same_key};
use super::{Consumer, Form, Registration, spelled};
use crate::context::Context;
use crate::tables::{self, Lifetime};

pub struct Capture<'s> {
    /// Where the singleton is registered.
    pub location: Location<'s>,
    /// The singleton, any transient services on the way, and the scoped one.
    pub chain: Vec<String>,
    /// None for a service that the framework registers.
    pub scoped_at: Option<Location<'s>>,
}

/// What the container must supply to make a service.
pub(super) struct Need<'a, 's> {
    pub ty: Ty,
    pub key: Option<Key>,
    /// The constructor's parameter. What a factory asks for has none.
    pub parameter: Option<&'a Consumer<'s>>,
}

/// The registrations of all applications.
pub(super) struct Containers<'a, 's> {
    cx: &'a Context<'s>,
    pub demands: &'a Demands<'s>,
    pub by_service: ServiceIndex<&'a Registration<'s>>,
}

impl<'a, 's> Containers<'a, 's> {
    pub fn of(cx: &'a Context<'s>, all: &'a [Registration<'s>], demands: &'a Demands<'s>) -> Self {
        let mut by_service = ServiceIndex::new();
        for registration in all {
            if let Some(service) = registration.provided {
                by_service.insert(cx, service, registration);
            }
        }
        Self { cx, demands, by_service }
    }

    pub fn all_captures(&self, all: &'a [Registration<'s>]) -> Vec<Capture<'s>> {
        let mut found = Vec::new();
        for singleton in all.iter().filter(|it| it.lifetime == Some(Lifetime::Singleton)) {
            // Each test builds a container of its own, which its project does not tell apart.
            for &root in singleton.roots.iter().filter(|&&root| !self.cx.is_test(root)) {
                found.extend(self.captures(singleton, root));
            }
        }
        let mut seen = FxHashSet::default();
        found.retain(|capture| seen.insert((capture.location.key(), capture.chain.clone())));
        found
    }

    /// Searches what a singleton holds in one application, nearest first.
    fn captures(&self, singleton: &'a Registration<'s>, root: CompilationId) -> Vec<Capture<'s>> {
        let name = |it: &Registration| it.implementation.as_ref().unwrap_or(&it.service).clone();
        let is_scoped = |it: &&Registration| it.lifetime == Some(Lifetime::Scoped);
        let mut found = Vec::new();
        let mut seen = FxHashSet::default();
        let mut holders = VecDeque::from([(singleton, vec![name(singleton)])]);
        while let Some((holder, chain)) = holders.pop_front() {
            let chain_to = |last: String| [&chain[..], &[last]].concat();
            for need in self.needs(holder) {
                let meeting = self.meeting(&need, root);
                // Which of several registrations wins depends on the run. Only what is sure counts.
                let takes_all = self.cx.name_of(need.ty) == "IEnumerable";
                let scoped = if takes_all || meeting.iter().all(is_scoped) {
                    meeting.iter().copied().find(is_scoped)
                } else {
                    None
                };
                if scoped.is_some() || self.cx.name_of(need.ty) == tables::BUILT_IN_SCOPED {
                    found.push(Capture {
                        location: singleton.location,
                        chain: chain_to(spelled(self.cx, need.ty)),
                        scoped_at: scoped.map(|scoped| scoped.location),
                    });
                } else if takes_all || meeting.len() == 1 {
                    for held in meeting {
                        let is_transient = held.lifetime == Some(Lifetime::Transient);
                        if is_transient && seen.insert(std::ptr::from_ref(held)) {
                            holders.push_back((held, chain_to(name(held))));
                        }
                    }
                }
            }
        }
        found
    }

    pub fn needs(&self, registration: &Registration) -> Vec<Need<'a, 's>> {
        if !matches!(registration.form, Form::Factory | Form::Instance)
            && let Some(ty) = registration.implementation_ty
            && let Some(entity) = registration.implementation_type
            && let Some(class) = self.cx.model.owner_of(entity.symbol)
        {
            return self.needs_of_constructors(class, ty);
        }
        registration.resolved.iter().map(|&ty| Need { ty, key: None, parameter: None }).collect()
    }

    /// Whichever public constructor the container picks, it needs what all of them take. `ty` is
    /// the class with its type arguments.
    pub fn needs_of_constructors(&self, class: TypeId, ty: Ty) -> Vec<Need<'a, 's>> {
        let model = self.cx.model;
        let types = self.cx.type_arguments(class, ty);
        let mut common: Option<Vec<Need>> = None;
        for constructor in model.members_named(class, ".ctor".into()) {
            if model.member(constructor).access != Access::Public {
                continue;
            }
            let mut taken = Vec::new();
            for parameter in self.demands.of_constructor(constructor) {
                let ty = self.cx.substitute(parameter.ty, &types);
                taken.push(Need { ty, key: parameter.key.clone(), parameter: Some(parameter) });
            }
            match &mut common {
                Some(common) => common
                    .retain(|need| taken.iter().any(|it| it.ty == need.ty && it.key == need.key)),
                None => common = Some(taken),
            }
        }
        common.unwrap_or_default()
    }

    /// The registrations in one application that could meet a need. Those of the very type hide
    /// those of its open form.
    fn meeting(&self, need: &Need, root: CompilationId) -> Vec<&'a Registration<'s>> {
        let cx = self.cx;
        let mut found = Vec::new();
        for asked in Service::meeting(cx, need.ty) {
            for &(provided, registration) in self.by_service.candidates(cx, asked) {
                if registration.lifetime.is_some()
                    && registration.roots.contains(&root)
                    && asked.is(cx, root, provided)
                    && same_key(cx, root, need.key.as_ref(), registration.key.as_ref())
                {
                    found.push(registration);
                }
            }
            if !found.is_empty() {
                break;
            }
        }
        found
    }
}
