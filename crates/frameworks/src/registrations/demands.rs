//! Matches the consumers of a solution with its registrations.

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::inputs_of;
use sharpsight_project::OutputKind;
use sharpsight_semantic::{CompilationId, MemberId};

use super::consumers::{self, Consumer};
use super::identity::{Service, ServiceIndex, same_key};
use super::{Form, Registration, spelled};
use crate::context::Context;
use crate::startup::Setup;

pub(super) struct Demands<'s> {
    pub all: Vec<Consumer<'s>>,
    /// These two hold positions in `all`.
    by_service: ServiceIndex<usize>,
    by_constructor: FxHashMap<MemberId, Vec<usize>>,
}

impl<'s> Demands<'s> {
    pub fn of(cx: &Context<'s>, setup: &Setup<'s>) -> Self {
        let all = consumers::find(cx, setup);
        let mut by_service = ServiceIndex::new();
        let mut by_constructor = FxHashMap::<_, Vec<_>>::default();
        for (position, consumer) in all.iter().enumerate() {
            for service in Service::meeting(cx, consumer.ty) {
                by_service.insert(cx, service, position);
            }
            if let Some(constructor) = consumer.constructor {
                by_constructor.entry(constructor).or_default().push(position);
            }
        }
        Self { all, by_service, by_constructor }
    }

    /// The consumers of a registration, in the code that its applications are made of.
    pub fn met_by(&self, cx: &Context, registration: &Registration) -> Vec<Consumer<'s>> {
        let Some(provided) = registration.provided else { return Vec::new() };
        // Named options are asked for without their name.
        let key = if registration.form == Form::Options { None } else { registration.key.as_ref() };
        let mut found = Vec::new();
        for &(asked, position) in self.by_service.candidates(cx, provided) {
            let consumer = &self.all[position];
            let is_met_in = |container| {
                asked.is(cx, container, provided)
                    && same_key(cx, container, consumer.key.as_ref(), key)
            };
            let roots = registration.roots.iter();
            if roots.filter_map(|&root| container_of(cx, root, consumer)).any(is_met_in) {
                found.push(consumer.clone());
            }
        }
        found.sort_by_key(|consumer| consumer.location.key());
        found.dedup_by_key(|consumer| consumer.location.key());
        found
    }

    /// The consumers of the solution's own types that no registration has, in order of position.
    pub fn unmet(&self, cx: &Context, all: &[Registration]) -> Vec<(String, Consumer<'s>)> {
        let place = |consumer: &Consumer| (consumer.location.to_string(), cx.name_of(consumer.ty));
        let met: FxHashSet<_> = all.iter().flat_map(|it| &it.consumers).map(place).collect();
        let is_source = |ty| cx.model.definition(ty).is_some_and(|id| cx.model.is_source(id));
        let unmet = self.all.iter().filter(|it| {
            is_source(it.ty) && !(it.is_of_endpoint && it.is_optional) && !met.contains(&place(it))
        });
        let mut found: Vec<_> = unmet.map(|it| (spelled(cx, it.ty), it.clone())).collect();
        found.sort_by_cached_key(|(service, it)| (service.clone(), it.location.key()));
        found.dedup_by_key(|(service, it)| (service.clone(), it.location.key()));
        found
    }

    /// One consumer for each parameter of a constructor.
    pub fn of_constructor(&self, id: MemberId) -> impl Iterator<Item = &Consumer<'s>> {
        self.by_constructor.get(&id).into_iter().flatten().map(|&position| &self.all[position])
    }
}

/// The compilation in which a consumer may meet the registrations that are reached from `root`.
/// Those of a library that no application calls may be for any code but a test's.
fn container_of(cx: &Context, root: CompilationId, consumer: &Consumer) -> Option<CompilationId> {
    let is_library = inputs_of(cx.snapshot, root).output_kind == OutputKind::Library;
    if cx.reaches(root, consumer.compilation) {
        Some(root)
    } else if is_library && !consumer.location.in_test {
        Some(consumer.compilation)
    } else {
        None
    }
}
