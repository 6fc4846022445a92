//! Each `nameof` whose value leaves the program, as that of `[Table(nameof(Order))]` does. A rename
//! changes that value, though the code reads as if nothing could break.

use sharpsight_navigation::{AnalysisError, At, Entity, Filter, Scope, variables};
use sharpsight_semantic::{Symbol, Usage};
use sharpsight_syntax::{Kind, Node};
use sharpsight_workspace::Snapshot;

use super::taken::taker_around;
use super::{Links, Mention, MentionKind, Site, span_of};
use crate::known;

pub(super) fn outside_names<'s>(
    links: &Links<'s>,
    entity: Entity<'s>,
) -> Result<Vec<Mention>, AnalysisError> {
    let mut found = Vec::new();
    if !links.may_be_in_name_of(entity.name()) {
        return Ok(found);
    }
    for (at, holder) in uses(links, entity, Usage::NameOf)? {
        let mut what = outside_name_at(links, at);
        // `const string Queue = nameof(Orders);` is that name wherever the constant is used.
        if let Some(field) =
            holder.filter(|it| what.is_none() && it.is_static() && is_value_of_field(links, at))
        {
            let reads = uses(links, field, Usage::Read)?;
            what = reads.into_iter().find_map(|(read, _)| outside_name_at(links, read));
        }
        if let Some(what) = what {
            let site =
                Site::in_document(entity.snapshot, at.0, span_of(at.1 as usize, entity.name()));
            found.extend(MentionKind::NameOf(what).at([site]));
        }
    }
    Ok(found)
}

/// Where a type or a member is used in one way, each with the member around the use.
fn uses<'s>(
    links: &Links<'s>,
    entity: Entity<'s>,
    usage: Usage,
) -> Result<Vec<(At, Option<Entity<'s>>)>, AnalysisError> {
    if !matches!(entity.symbol, Symbol::Type(_) | Symbol::Member(_)) {
        return Ok(Vec::new());
    }
    let (snapshot, model) = (entity.snapshot, entity.model());
    let wanted = sharpsight_navigation::EntitySet::of(entity);
    let mut files = Scope::seeing(snapshot, [entity]).files();
    files
        .retain(|&file| usage != Usage::NameOf || snapshot.outline(file).text().contains("nameof"));
    Filter::of_words([entity.name().to_owned()]).scan(
        snapshot,
        &files,
        links.cx.control,
        |site, facts| {
            let of_entity = facts.uses.iter().filter(|used| {
                used.usage == usage
                    && used.target.as_ref().is_ok_and(|&it| wanted.contains(model, it))
            });
            let holder = site.owner.map(|owner| entity.related(owner));
            of_entity.map(|used| ((site.place.file, used.site.start), holder)).collect()
        },
    )
}

fn look<T>(links: &Links, (file, offset): At, at_name: impl Fn(Node) -> Option<T>) -> Option<T> {
    variables::find_around(links.cx.snapshot.outline(file), offset, |node| Some(at_name(node)))?
}

fn is_value_of_field(links: &Links, (file, offset): At) -> bool {
    let node = links.cx.snapshot.outline(file).node_at(offset);
    node.ancestors().any(|it| matches!(it.kind(), Kind::Field | Kind::Property))
}

/// What sort of outside name the text at a place is part of.
fn outside_name_at(links: &Links, at: At) -> Option<&'static str> {
    look(links, at, |node| {
        let (mut taker, call) = taker_around(node)?;
        if taker == "nameof" {
            // The `A` of `nameof(A.B)` is not in the value.
            if !call.text().trim_end_matches([')', ' ']).ends_with(node.text()) {
                return None;
            }
            taker = taker_around(call)?.0;
        }
        let mut rows = known::ALL.iter().flat_map(|framework| framework.outside_names);
        rows.find(|(_, takers)| takers.contains(&taker)).map(|&(what, _)| what)
    })
}

/// The text in the parentheses of each `nameof`, found without parsing any body.
pub(super) fn operands(snapshot: &Snapshot) -> Vec<&str> {
    let mut found = Vec::new();
    for file in snapshot.files() {
        for (at, keyword) in file.text.match_indices("nameof") {
            let operand = file.text[at + keyword.len()..].trim_start().strip_prefix('(');
            found.extend(operand.and_then(|it| it.split(['(', ')', ';']).next()));
        }
    }
    found
}
