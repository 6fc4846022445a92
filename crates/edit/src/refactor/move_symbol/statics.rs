//! Keeps what static initializers see and do, when a member moves to another type.
//!
//! A type runs its initializers in the order of their text, and another type's when it first needs
//! one of that type's fields. So a field that moves may come to be read before it is set.

use sharpsight_navigation::{Entity, EntityKind, EntitySet};
use sharpsight_semantic::{MemberFlags, Symbol};

use super::Move;
use crate::EditError;
use crate::code::declarations::refusal_of;
use crate::refactor::Plan;
use crate::refactor::initializers::{Run, has_initializer, is_state};

fn static_members(ty: Entity) -> Vec<Entity> {
    let Symbol::Type(id) = ty.symbol else { return Vec::new() };
    let members = ty.model().members(id).map(|it| ty.related(Symbol::Member(it)));
    members.filter(Entity::is_static).collect()
}

fn is_constructor(member: &Entity) -> bool {
    member.kind() == EntityKind::Constructor
}

impl<'s> Move<'s> {
    pub fn keep_order_of_initializers(&self, plan: &mut Plan) -> Result<(), EditError> {
        let (entity, model) = (self.entity, self.entity.model());
        let (Some(old), Some(new), Some(id)) =
            (entity.declaring_type(), self.target.ty, entity.member())
        else {
            return Ok(());
        };
        let name = entity.short_name();
        if model.member(id).flags.contains(MemberFlags::CONST) {
            return Ok(());
        }
        if is_state(entity) && !model.type_def(model.member(id).owner).type_params.is_empty() {
            return Err(refusal_of(
                entity,
                format!("each construction of {} has its own {name}", old.short_name()),
            ));
        }
        let (theirs, ours) = (self.runs_of(new)?, self.runs_of(old)?);
        for (ty, runs, verb) in [(old, &ours, "no longer"), (new, &theirs, "now")] {
            if runs.iter().any(|(member, run)| is_constructor(member) && run.effect.is_some()) {
                plan.add_risk(
                    format!(
                        "a use of {name} would {verb} run the static constructor of {}",
                        ty.short_name()
                    ),
                    [],
                );
            }
        }
        if !is_state(entity) {
            return Ok(());
        }
        let reads_it =
            |run: &Run| run.state.iter().any(|it| self.itself.contains(model, it.symbol));
        let refuse = |member: Entity, why: String| {
            Err(refusal_of(member, format!("the order of static initializers would change: {why}")))
        };
        if let Some((member, _)) =
            ours.iter().find(|(member, run)| is_constructor(member) && reads_it(run))
        {
            return refuse(*member, format!("the static constructor uses {name}"));
        }
        if !has_initializer(entity) {
            return Ok(());
        }
        let is_earlier = |a: &Entity, b: &Entity| {
            a.location().zip(b.location()).is_some_and(|(a, b)| a.file == b.file && a < b)
        };
        let early_readers = ours.iter().filter(|(member, _)| !is_earlier(&entity, member));
        if let Some((member, _)) = theirs.iter().chain(early_readers).find(|(_, run)| reads_it(run))
        {
            return refuse(*member, format!("this reads {name}, and would get another value"));
        }

        let own = Run::of(entity, self.reader.control)?;
        let (old_set, new_set) = (EntitySet::of(old), EntitySet::of(new));
        let is_in = |member: &Entity, set: &EntitySet| {
            member.declaring_type().is_some_and(|it| set.contains(model, it.symbol))
        };
        for read in own.state.iter().filter(|it| !self.itself.contains(model, it.symbol)) {
            let is_fixed = read.member().is_some_and(|id| match read.kind() {
                EntityKind::Field => model.member(id).flags.contains(MemberFlags::READONLY),
                _ => model.setter(id).is_none(),
            });
            // The old type's initializers would start the new type's, which need the old type's.
            let closes_cycle = ours
                .iter()
                .any(|(_, run)| reads_it(run) || run.state.iter().any(|it| is_in(it, &new_set)));
            let is_set_before =
                has_initializer(*read) && (is_in(read, &new_set) || is_earlier(read, &entity));
            let is_in_either = is_in(read, &old_set) || is_in(read, &new_set);
            if !is_fixed || is_in_either && !is_set_before || is_in(read, &old_set) && closes_cycle
            {
                return refuse(
                    entity,
                    format!(
                        "its initializer reads {}, which may have another value then",
                        read.short_name()
                    ),
                );
            }
        }
        if let Some(effect) = &own.effect {
            let other = ours.iter().chain(&theirs).find(|(_, run)| {
                run.effect.as_ref().is_some_and(|it| it.is_sure || effect.is_sure)
            });
            if let Some((other, _)) = other {
                return refuse(
                    entity,
                    format!(
                        "its initializer {}, and {} has side effects too",
                        effect.what,
                        other.short_name()
                    ),
                );
            }
            let site = sharpsight_frameworks::Site::at(entity.snapshot, effect.location);
            plan.add_risk(
                format!("the initializer of {name} {}, and would run at another time", effect.what),
                site,
            );
        }
        Ok(())
    }

    /// What a type's other static initializers, and its static constructor, do.
    fn runs_of(&self, ty: Entity<'s>) -> Result<Vec<(Entity<'s>, Run<'s>)>, EditError> {
        let mut runs = Vec::new();
        for member in static_members(ty) {
            if (has_initializer(member) || is_constructor(&member))
                && !self.itself.contains(ty.model(), member.symbol)
            {
                runs.push((member, Run::of(member, self.reader.control)?));
            }
        }
        Ok(runs)
    }
}
