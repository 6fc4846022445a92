//! The uses that could not be bound, and may hide a way from a test to the code in question.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_frameworks::Context;
use sharpsight_navigation::{
    AnalysisError, Blindness, Cause, Entity, Scope, Unresolved, code_of, find_references,
};
use sharpsight_syntax::{Span, is_name_char};

use super::trace::Occasion;
use crate::graph::{Graph, NodeId, Sought};

/// At most this many members have their doubts looked up, since each takes a search.
const MAX_SEARCHES: usize = 1_000;

/// Adds the doubts about `helpers` to those about the starts. A site in code that was `reached`
/// anyway hides nothing. Also gives how many members were too many to look at.
pub(super) fn blindness_on_the_way<'s>(
    graph: &Graph<'s>,
    cx: &Context<'s>,
    mut all: Vec<Blindness<'s>>,
    helpers: &[NodeId],
    reached: &FxHashSet<NodeId>,
    occasion: Occasion,
) -> Result<(Blindness<'s>, usize), AnalysisError> {
    let open = graph.doubts.iter().filter(|doubt| !reached.contains(&doubt.source));
    let sought: FxHashSet<_> = open.map(|doubt| doubt.sought).collect();
    let words = unbound_words(cx, occasion)?;
    let is_suspect = |entity: &Entity| {
        let named = entity.declaring_type().filter(|_| entity.name() == ".ctor").unwrap_or(*entity);
        Sought::for_entity(named).any(|it| sought.contains(&it))
            || words.contains(named.name())
            || entity.generator_that_may_use().is_some()
    };
    let entities = helpers.iter().filter_map(|&node| graph.nodes[node].entity());
    let mut suspects: Vec<_> = entities.filter(is_suspect).collect();
    let unchecked = suspects.len().saturating_sub(MAX_SEARCHES);
    suspects.truncate(MAX_SEARCHES);
    let search = |entity| Ok(find_references(entity, false, cx.control)?.blindness);
    let searched: Result<Vec<_>, AnalysisError> = suspects.into_par_iter().map(search).collect();
    all.extend(searched?);

    let hides_nothing = |site: &Unresolved| {
        // A whole declaration that no compilation has is no test of this build, and none runs it.
        let is_left_out = site.cause == Cause::InactiveCode
            && site.enclosing.is_none_or(|it| it.is_type() && code_of(it).is_empty());
        if is_left_out && occasion == Occasion::Asked {
            return true;
        }
        // A generator's use is reported at the name of what it may use.
        let user = site.enclosing.filter(|_| site.generator.is_none());
        user.and_then(|it| graph.node_of(cx.model, it.symbol))
            .is_some_and(|node| reached.contains(&node) && !graph.nodes[node].is_type)
    };
    for blindness in &mut all {
        blindness.sites.retain(|site| !hides_nothing(site));
    }
    Ok((Blindness::merged(cx.snapshot, all.iter()), unchecked))
}

/// The words of the text that the binder has not seen: inactive `#if` branches, bodies with syntax
/// errors, and markup.
fn unbound_words<'s>(
    cx: &Context<'s>,
    occasion: Occasion,
) -> Result<FxHashSet<&'s str>, AnalysisError> {
    let snapshot = cx.snapshot;
    let mut texts: Vec<&str> = snapshot.markup().iter().map(|file| &*file.text).collect();
    for file in Scope::everything(snapshot).files() {
        let inactive = snapshot.outline(file).inactive_spans().iter();
        let is_in_code = |span: Span| {
            let mut sites = snapshot.bodies(file).iter();
            sites.any(|site| site.owner.is_some() && site.span.covers(span))
        };
        let inactive = inactive.filter(|&&span| occasion == Occasion::Changed || is_in_code(span));
        texts.extend(inactive.map(|&span| cx.text(file, span)));
        for (index, site) in snapshot.bodies(file).iter().enumerate() {
            if !snapshot.facts(file, index, cx.control)?.syntax_errors.is_empty() {
                texts.push(cx.text(file, site.span));
            }
        }
    }
    Ok(texts.into_iter().flat_map(|text| text.split(|it| !is_name_char(it))).collect())
}
