//! The order in which bodies are tried as the start of a walk: callers before what they call, so
//! that a helper is walked by itself only if no caller led to it.

use rustc_hash::FxHashMap;
use sharpsight_semantic::{BodySite, Bound, MemberFlags, Name, Symbol};

use super::roots::member_of;
use crate::context::Context;

/// Helpers that call one another in a ring would deepen without end.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Main,
    Uncalled,
    /// It may be called through what it overrides or implements.
    Override,
    /// The longest chain of calls that leads to it has this length.
    Called(usize),
}

pub(super) fn standings(cx: &Context, sites: &[&BodySite]) -> FxHashMap<BodySite, Standing> {
    let calls = calls_among(cx, sites);
    let mut depths = vec![0; sites.len()];
    for _ in 0..MAX_DEPTH {
        for &(caller, callee) in &calls {
            depths[callee] = depths[callee].max(depths[caller] + 1).min(MAX_DEPTH);
        }
    }
    let standing = |site: &BodySite, depth| {
        let Some(id) = member_of(cx, site) else { return Standing::Main };
        let member = cx.model.member(id);
        if member.name == "Main" {
            Standing::Main
        } else if depth > 0 {
            Standing::Called(depth)
        } else if member.is_override() || !cx.model.implemented(id).is_empty() {
            Standing::Override
        } else {
            Standing::Uncalled
        }
    };
    sites.iter().zip(depths).map(|(&&site, depth)| (site, standing(&site, depth))).collect()
}

/// Each call from one site to another, by their positions. A name that does not bind may mean any
/// extension method of that name. A test's call of the product's code does not count.
fn calls_among(cx: &Context, sites: &[&BodySite]) -> Vec<(usize, usize)> {
    let mut by_symbol: FxHashMap<Symbol, Vec<usize>> = FxHashMap::default();
    let mut by_name: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
    for (position, site) in sites.iter().enumerate() {
        let Some(id) = member_of(cx, site) else { continue };
        by_symbol.entry(Symbol::Member(id)).or_default().push(position);
        if cx.model.member(id).flags.contains(MemberFlags::EXTENSION) {
            by_name.entry(cx.model.member(id).name).or_default().push(position);
        }
    }
    let is_test = |position: usize| cx.is_test(sites[position].place.file.compilation);
    let mut calls = Vec::new();
    for (caller, site) in sites.iter().enumerate() {
        let body = cx.body(site);
        let bound = |id| by_symbol.get(&cx.entity(Symbol::Member(id)).symbol);
        for id in body.descendants() {
            let callees = match body.shape(id) {
                Bound::Call { call, .. } => bound(call.target.id),
                Bound::MethodReference { method, .. } => bound(method.id),
                Bound::Unresolved { failure, .. } => by_name.get(&failure.name),
                _ => None,
            };
            let counts = |&callee: &usize| callee != caller && is_test(callee) == is_test(caller);
            calls.extend(
                callees.into_iter().flatten().copied().filter(counts).map(|it| (caller, it)),
            );
        }
    }
    calls
}
