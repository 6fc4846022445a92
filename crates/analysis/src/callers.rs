//! Who calls a member, and who calls those, through virtual dispatch.

use sharpsight_workspace::Control;

use crate::entity::{Entity, EntitySet};
use crate::error::{AnalysisError, ErrorKind};
use crate::references::{Reference, ReferenceKind, find_references};
use crate::unresolved::Blindness;

pub struct Caller<'s> {
    /// A type stands for its top-level statements and its base arguments.
    pub member: Entity<'s>,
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
pub fn find_callers<'s>(entity: Entity<'s>, max_depth: usize, control: &Control) -> Result<Callers<'s>, AnalysisError> {
    if entity.member().is_none() && !entity.is_type() && entity.kind() != "local" {
        return Err(AnalysisError::new(
            ErrorKind::WrongKind,
            format!("{} is a {}, which nothing calls", entity.full_name(), entity.kind()),
        ));
    }
    let mut found: Vec<Caller> = Vec::new();
    let (mut sites, mut gaps) = (Vec::new(), Vec::new());
    let (mut listed, mut expanded) = (EntitySet::default(), EntitySet::of(entity));
    let mut callees = vec![entity];
    for depth in 1..=max_depth {
        let level = found.len();
        for callee in callees {
            let references = find_references(callee, false, control)?;
            sites.extend(references.blindness.sites);
            gaps.extend(references.blindness.gaps);
            let first = found.len();
            for site in references.found.into_iter().filter(|site| is_call(site.kind)) {
                let Some(member) = site.enclosing else { continue };
                if listed.insert(member) {
                    found.push(Caller { member, callee, depth, sites: vec![site] });
                } else if let Some(caller) =
                    found[first..].iter_mut().rev().find(|caller| caller.member.variants().contains(&member.symbol))
                {
                    caller.sites.push(site);
                }
            }
        }
        // Nothing calls the initializer of a field, or top-level statements.
        let members = found[level..]
            .iter()
            .map(|caller| caller.member)
            .filter(|member| member.member().is_some() && member.kind() != "field");
        callees = members.filter(|&member| expanded.insert(member)).collect();
    }
    gaps.sort();
    gaps.dedup();
    Ok(Callers { found, blindness: Blindness::new(entity.snapshot, sites, gaps, |_| false) })
}

fn is_call(kind: ReferenceKind) -> bool {
    use ReferenceKind::*;
    matches!(kind, Call | MethodGroup | Read | Write | New | Attribute)
}
