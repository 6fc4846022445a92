//! Applies what an application's options say of all its routes: filters and the fallback policy.

use sharpsight_navigation::{Location, inputs_of};
use sharpsight_project::OutputKind;
use sharpsight_semantic::CompilationId;

use super::{EntryKind, EntryPoint, Unseen};
use crate::attributes::authorization::{Demand, always_authorizes, combined};
use crate::context::Context;
use crate::startup::{Setting, SettingKind, Setup, negation};
use crate::tables::Dialect;

/// A policy of authorization.
pub struct Policy<'s> {
    pub name: String,
    /// The source that defines it, without spaces.
    pub definition: String,
    pub location: Location<'s>,
}

pub(super) struct Settings<'a, 's> {
    cx: &'a Context<'s>,
    all: &'a [Setting],
}

impl<'a, 's> Settings<'a, 's> {
    pub fn of(cx: &'a Context<'s>, setup: &'a Setup<'s>) -> Self {
        Self { cx, all: &setup.settings }
    }

    /// An application's own settings, and those of its libraries that no startup code leads to,
    /// since a framework calls those.
    pub fn of_application(&self, root: CompilationId) -> impl Iterator<Item = &'a Setting> {
        let cx = self.cx;
        let applies = move |from: CompilationId| {
            let is_library = inputs_of(cx.snapshot, from).output_kind == OutputKind::Library;
            from == root || is_library && cx.reaches(root, from)
        };
        self.all.iter().filter(move |setting| setting.root.is_some_and(applies))
    }

    pub fn apply_to(&self, entry: &mut EntryPoint) {
        let Some(root) = entry.root.filter(|_| entry.exposure().is_some()) else { return };
        let mut demands = Vec::new();
        let mut fallbacks: Vec<Demand> = Vec::new();
        for setting in self.of_application(root) {
            let mut conditions = setting.conditions.clone();
            conditions.retain(|condition| Some(condition) != entry.condition.as_ref());
            match (&setting.kind, conditions.last()) {
                (SettingKind::Filter(dialect, demand), _) if entry.dialect == Some(*dialect) => {
                    demands.push(demand.clone().under(conditions));
                }
                (SettingKind::Fallback(true), _) => {
                    fallbacks.push(Demand::fallback().under(conditions))
                }
                (SettingKind::Fallback(false), None) => fallbacks.clear(),
                (SettingKind::Fallback(false), Some(condition)) => {
                    let unless = negation(condition);
                    for earlier in
                        fallbacks.iter_mut().filter(|it| !it.conditions.contains(&unless))
                    {
                        earlier.conditions.push(unless.clone());
                    }
                }
                _ => {}
            }
        }
        demands.append(&mut entry.authorization);
        let is_classic = matches!(entry.dialect, Some(Dialect::WebApi | Dialect::Mvc5));
        if !is_classic && entry.kind != EntryKind::Function && !always_authorizes(&demands) {
            demands.extend(fallbacks);
        }
        entry.authorization = combined(demands);
    }

    pub fn not_applied(&self) -> Vec<Unseen<'s>> {
        let unseen = self.all.iter().filter_map(|setting| match &setting.kind {
            SettingKind::NotApplied(what) => Some(Unseen::of_setting(self.cx, setting, what)),
            _ => None,
        });
        unseen.collect()
    }

    pub fn policies(&self) -> Vec<Policy<'s>> {
        let policies = self.all.iter().filter_map(|setting| match &setting.kind {
            SettingKind::Policy { name, definition } => Some(Policy {
                name: name.clone(),
                definition: definition.clone(),
                location: self.cx.location(setting.file, setting.at),
            }),
            _ => None,
        });
        policies.collect()
    }
}
