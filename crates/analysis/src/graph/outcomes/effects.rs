//! The calls, among all that a member runs, that leave the process.

use rustc_hash::FxHashSet;
use sharpsight_frameworks::effects_in;
use sharpsight_navigation::{AnalysisError, Entity};
use sharpsight_semantic::{Symbol, TypeId};

use super::reach::Reach;
use super::{Outcome, Outcomes};
use crate::graph::MayRun;

pub fn find_effects<'s>(
    relation: &MayRun<'_, 's>,
    start: Entity<'s>,
    max_depth: usize,
) -> Result<Outcomes<'s>, AnalysisError> {
    let reach = Reach::of(relation, start, max_depth)?;
    let (cx, ways) = (reach.cx, reach.ways(|_| true));
    let mut found = Vec::new();
    let mut explained = FxHashSet::default();
    for (position, part) in reach.parts.iter().enumerate() {
        for code in &part.code {
            let file = code.site.place.file;
            let calls = effects_in(cx, file, &cx.body(code.site), |it| inheriting(&reach, it));
            for call in calls.into_iter().filter(|call| code.share.contains(call.at)) {
                explained.insert((file, call.at));
                found.push(Outcome {
                    kind: call.kind.name().to_owned(),
                    call: Some(call.name),
                    location: cx.location(file, call.at),
                    path: reach.path(&ways, position),
                    is_by_name: call.is_by_name,
                });
            }
        }
    }
    Ok(reach.outcomes(found, &explained))
}

/// The classes that implement an interface's method with one that they inherit from a library.
fn inheriting(reach: &Reach, method: Symbol) -> Vec<TypeId> {
    let graph = reach.graph;
    let node = graph.node_of(reach.cx.model, method);
    let Some(node) =
        node.filter(|&node| graph.nodes[node].entity().is_some_and(|it| it.is_abstract()))
    else {
        return Vec::new();
    };
    let with_own: Vec<_> = graph.subtypes(node).iter().map(|it| graph.type_of(it.source)).collect();
    let mut classes = Vec::new();
    for below in graph.subtypes(graph.type_of(node)) {
        let class = &graph.nodes[below.source];
        if let Some(Symbol::Type(id)) = class.entity().map(|it| it.symbol)
            && !class.in_test
            && !with_own.contains(&below.source)
        {
            classes.push(id);
        }
    }
    classes
}
