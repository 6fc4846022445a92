//! Deletes types and members that nothing else uses.
//!
//! `selection` settles what goes, and which uses stand in the way. `behaviour` asks what would run
//! differently though all still compiles, and `removal` edits the text.

mod behaviour;
mod registrations;
mod removal;
mod selection;

use sharpsight_frameworks::Links;
use sharpsight_navigation::{Entity, EntityKind, Filter, distinct, select_to_edit};
use sharpsight_workspace::{Control, Snapshot};

use self::selection::Selection;
use super::Plan;
use super::mending::Mending;
use crate::EditError;
use crate::code::declarations::refusal_of;
use crate::code::reading::Reader;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub symbols: &'a [&'a str],
    /// The project whose symbols are meant.
    pub project: Option<&'a str>,
    /// Whether all that only they used goes too.
    pub with_unused: bool,
}

pub fn plan<'s>(
    snapshot: &'s Snapshot,
    request: Request,
    control: &'s Control,
) -> Result<Plan, EditError> {
    let mut asked = Vec::new();
    for written in request.symbols {
        let entity = select_to_edit(snapshot, written, request.project, control)?;
        if let Some(reason) = why_not_deletable(entity) {
            return Err(refusal_of(entity, reason));
        }
        asked.push(entity);
    }
    let asked = distinct(asked);
    let (reader, links) = (Reader::new(snapshot, control), Links::new(snapshot, control));
    let mut selection = Selection::of(&reader, &links, &asked)?;
    if request.with_unused {
        selection.add_unused()?;
    }
    let mut plan = Plan { action: format!("delete {}", names_of(&asked)), ..Plan::default() };
    let mut conflicts = selection.uses_in_the_way()?;
    conflicts.extend(behaviour::check(&selection, &mut plan)?);
    if !conflicts.is_empty() {
        return Err(EditError::Refused(conflicts));
    }
    removal::remove(&selection, &mut plan)?;

    let gone = selection.outermost();
    let others: Vec<_> =
        gone.iter().copied().filter(|it| asked.iter().all(|own| own.symbol != it.symbol)).collect();
    if !others.is_empty() {
        plan.notes.insert(0, format!("also deletes {}", names_of(&others)));
    }
    let mut words = reader.words_of_lost_namespaces(&gone);
    words.extend(gone.iter().map(|it| it.name().to_owned()));
    plan.intent.filter = Filter::of_words(words);
    plan.intent.changes_bases = true;
    plan.mending = Some(Mending::default());
    Ok(plan)
}

fn names_of(entities: &[Entity]) -> String {
    entities.iter().map(Entity::short_name).collect::<Vec<_>>().join(", ")
}

fn why_not_deletable(entity: Entity) -> Option<String> {
    let name = entity.short_name();
    Some(if !entity.is_type() && entity.member().is_none() {
        format!("the {} {name} is neither a type nor a member", entity.kind())
    } else if entity.assembly().is_some() || entity.is_only_generated() || entity.is_modelled() {
        format!("{name} is not written in the solution's source")
    } else if entity.is_synthesized() && entity.kind() == EntityKind::Property {
        format!("{name} is a parameter of its record: remove that with change_signature")
    } else if entity.is_synthesized() {
        format!("the compiler declares {name}")
    } else {
        return None;
    })
}
