//! Who calls a member, and who calls those, through virtual dispatch.

use rustc_hash::FxHashMap;
use sharpsight_workspace::Control;

use crate::entity::{Entity, EntityKind, EntitySet};
use crate::error::{AnalysisError, ErrorKind};
use crate::references::{Reference, ReferenceKind, find_references_of_each};
use crate::unresolved::Blindness;

pub struct Caller<'s> {
    /// A type stands for its top-level statements and its base arguments. None for the assembly's
    /// attributes.
    pub member: Option<Entity<'s>>,
    pub callee: Entity<'s>,
    /// One for a direct caller.
    pub depth: usize,
    /// Its calls of `callee`, in order; never empty.
    pub sites: Vec<Reference<'s>>,
}

pub struct Callers<'s> {
    /// Each member once, at its least depth.
    pub found: Vec<Caller<'s>>,
    pub blindness: Blindness<'s>,
}

/// For a property, field or event, a read or a write is a call; for a type, a creation is.
pub fn find_callers<'s>(
    entity: Entity<'s>,
    max_depth: usize,
    control: &Control,
) -> Result<Callers<'s>, AnalysisError> {
    if entity.member().is_none() && !entity.is_type() && entity.kind() != EntityKind::Local {
        return Err(AnalysisError::new(
            ErrorKind::WrongKind,
            format!("{} is a {}, which nothing calls", entity.full_name(), entity.kind()),
        ));
    }
    let itself = EntitySet::of(entity);
    let mut found: Vec<Caller> = Vec::new();
    let (mut sites, mut gaps) = (Vec::new(), Vec::new());
    // Each caller's position in `found`. Top-level statements and the assembly's attributes go by
    // their file.
    let mut positions = FxHashMap::default();
    let mut callees = vec![entity];
    for depth in 1..=max_depth {
        control.report(&format!("Finding callers at depth {depth}"));
        let level = found.len();
        let searches = find_references_of_each(&callees, false, control)?;
        sites.extend(searches.blindness.sites);
        gaps.extend(searches.blindness.gaps);
        for (callee, references) in callees.into_iter().zip(searches.found) {
            let first = found.len();
            for site in references.into_iter().filter(|site| is_call(site.kind)) {
                let member = site.enclosing;
                let key = member.and_then(|member| member.location());
                let key =
                    key.map_or((site.location.file, 0, u32::from(member.is_none())), |at| at.key());
                // The members that a generator derives from one declaration share its place.
                let key = (key, member.map(|member| member.name()));
                let position = *positions.entry(key).or_insert_with(|| {
                    found.push(Caller { member, callee, depth, sites: Vec::new() });
                    found.len() - 1
                });
                found[position].sites.extend((position >= first).then_some(site));
            }
        }
        // Nothing calls the initializer of a field, or top-level statements.
        let is_callable =
            |member: &Entity| member.member().is_some() && member.kind() != EntityKind::Field;
        let is_new = |member: &Entity| !itself.contains(member.model(), member.symbol);
        callees = found[level..]
            .iter()
            .filter_map(|caller| caller.member)
            .filter(is_callable)
            .filter(is_new)
            .collect();
    }
    gaps.sort();
    gaps.dedup();
    Ok(Callers { found, blindness: Blindness::new(entity.snapshot, sites, gaps, |_| false) })
}

fn is_call(kind: ReferenceKind) -> bool {
    use ReferenceKind::*;
    matches!(kind, Call | MethodGroup | Read | Write | New | Attribute)
}
