//! Singletons that hold on to a scoped service, directly or through transient ones.

use rustc_hash::FxHashSet;
use sharpsight_navigation::{Location, inputs_of};
use sharpsight_semantic::{Access, CompilationId, Ty};

use super::consumers::Demands;
use super::identity::{Key, Service, ServiceIndex, same_key};
use super::{Registration, spelled};
use crate::context::Context;
use crate::tables;
use crate::tables::Lifetime;

pub struct Capture<'s> {
    /// Of the singleton's registration.
    pub location: Location<'s>,
    /// The singleton, any transient services on the way, and the scoped one.
    pub chain: Vec<String>,
    /// None for a service that the framework registers.
    pub scoped_at: Option<Location<'s>>,
}

struct Containers<'a, 's> {
    cx: &'a Context<'s>,
    demands: &'a Demands<'s>,
    by_service: ServiceIndex<&'a Registration<'s>>,
}

pub(super) fn among<'s>(
    cx: &Context<'s>,
    registrations: &[Registration<'s>],
    demands: &Demands<'s>,
) -> Vec<Capture<'s>> {
    let mut containers = Containers { cx, demands, by_service: ServiceIndex::new() };
    for registration in registrations {
        if let Some(service) = registration.provided {
            containers.by_service.insert(cx, service, registration);
        }
    }
    let mut found = Vec::new();
    for singleton in
        registrations.iter().filter(|found| found.lifetime == Some(Lifetime::Singleton))
    {
        // Each test builds a container of its own, which its project does not tell apart.
        for &root in
            singleton.roots.iter().filter(|&&root| !inputs_of(cx.snapshot, root).is_test_project)
        {
            found.extend(containers.captures(singleton, root));
        }
    }
    let mut seen = FxHashSet::default();
    found.retain(|capture| seen.insert((capture.location.key(), capture.chain.clone())));
    found
}

impl<'a, 's> Containers<'a, 's> {
    /// What the container must supply to make a service, with any keys. Of several constructors, it
    /// needs at least what all of them take.
    fn needs(&self, registration: &Registration) -> Vec<(Ty, Option<Key>)> {
        let model = self.cx.model;
        let class = registration
            .implementation_type
            .and_then(|class| sharpsight_navigation::owner_of(model, class.symbol));
        let (Some(class), Some(ty), false) =
            (class, registration.types.1, matches!(registration.form, "factory" | "instance"))
        else {
            return registration.resolved.iter().map(|&ty| (ty, None)).collect();
        };
        let types: Vec<_> = model
            .type_def(class)
            .type_params
            .iter()
            .copied()
            .zip(model.type_args(ty).iter().copied())
            .collect();
        let constructors = model
            .members_named(class, ".ctor".into())
            .into_iter()
            .filter(|&id| model.member(id).access == Access::Public);
        let taken = |id| {
            self.demands
                .of_constructor(id)
                .map(|asks| (self.cx.substitute(asks.ty, &types), asks.key.clone()))
                .collect()
        };
        let common = |mut all: Vec<_>, other: Vec<_>| {
            all.retain(|need| other.contains(need));
            all
        };
        constructors.map(taken).reduce(common).unwrap_or_default()
    }

    /// The registrations in one application that could meet a need. Which of several wins depends
    /// on the run.
    fn meeting(&self, ty: Ty, key: &Option<Key>, root: CompilationId) -> Vec<&'a Registration<'s>> {
        let cx = self.cx;
        let in_container = |&asked: &Service| {
            let mut found = Vec::new();
            for &(provided, registration) in self.by_service.candidates(cx, asked) {
                if registration.lifetime.is_some()
                    && registration.roots.contains(&root)
                    && asked.is(cx, root, provided)
                    && same_key(cx, root, key.as_ref(), registration.key.as_ref())
                {
                    found.push(registration);
                }
            }
            found
        };
        Service::meeting(cx, ty)
            .iter()
            .map(in_container)
            .find(|found: &Vec<_>| !found.is_empty())
            .unwrap_or_default()
    }

    fn captures(&self, singleton: &'a Registration<'s>, root: CompilationId) -> Vec<Capture<'s>> {
        let name = |registration: &Registration| {
            registration.implementation.as_ref().unwrap_or(&registration.service).clone()
        };
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut queue = std::collections::VecDeque::from([(singleton, vec![name(singleton)])]);
        while let Some((holder, chain)) = queue.pop_front() {
            for (ty, key) in self.needs(holder) {
                let met = self.meeting(ty, &key, root);
                let is_scoped = |found: &&&Registration| found.lifetime == Some(Lifetime::Scoped);
                let takes_all = self.cx.name_of(ty) == "IEnumerable";
                let scoped = met
                    .iter()
                    .find(is_scoped)
                    .filter(|_| takes_all || met.iter().all(|found| is_scoped(&found)));
                let with = |last: String| chain.iter().cloned().chain([last]).collect::<Vec<_>>();
                if scoped.is_some() || self.cx.name_of(ty) == tables::BUILT_IN_SCOPED {
                    let scoped_at = scoped.map(|scoped| scoped.location);
                    found.push(Capture {
                        location: singleton.location,
                        chain: with(spelled(self.cx, ty)),
                        scoped_at,
                    });
                } else if takes_all || met.len() == 1 {
                    let transient =
                        met.into_iter().filter(|found| found.lifetime == Some(Lifetime::Transient));
                    queue.extend(
                        transient
                            .filter(|&found| seen.insert(std::ptr::from_ref(found)))
                            .map(|found| (found, with(name(found)))),
                    );
                }
            }
        }
        found
    }
}
