//! The exceptions that can escape a member, each with the place that throws it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{AnalysisError, At, Entity};
use sharpsight_semantic::FileId;
use sharpsight_syntax::Span;

use super::guards::{Guards, Lineage};
use super::reach::Reach;
use super::{Outcome, Outcomes};
use crate::graph::MayRun;

pub fn find_throws<'s>(
    relation: &MayRun<'_, 's>,
    start: Entity<'s>,
    max_depth: usize,
) -> Result<Outcomes<'s>, AnalysisError> {
    let reach = Reach::of(relation, start, max_depth)?;
    let cx = reach.cx;
    let mut guards: FxHashMap<FileId, Vec<(Span, Guards)>> = FxHashMap::default();
    // The part, the place and the helper of each throw, by its exception.
    let mut thrown: BTreeMap<Lineage, Vec<(usize, At, Option<String>)>> = BTreeMap::new();
    for (position, part) in reach.parts.iter().enumerate() {
        for code in &part.code {
            let file = code.site.place.file;
            let mut own = Guards::of(cx, file, &cx.body(code.site), code.uses);
            if let (Some((_, lambda)), 0) = (start.lambda, position) {
                own.start_at(lambda);
            }
            for throw in own.throws.drain(..).filter(|throw| code.share.contains(throw.at)) {
                let place = (position, (file, throw.at), throw.helper);
                thrown.entry(throw.exception).or_default().push(place);
            }
            guards.entry(file).or_default().push((code.site.span, own));
        }
    }

    let mut found = Vec::new();
    let mut explained = FxHashSet::default();
    for (exception, places) in thrown {
        let escapes = |(file, at): At| {
            let around = guards.get(&file).into_iter().flatten().filter(|it| it.0.contains(at));
            around.min_by_key(|it| it.0.len()).is_none_or(|(_, own)| own.lets_out(&exception, at))
        };
        let ways = reach.ways(escapes);
        for (part, at, call) in places {
            explained.insert(at);
            if ways.reaches(part) && escapes(at) {
                let (kind, path) = (exception[0].name.to_owned(), reach.path(&ways, part));
                let location = cx.location(at.0, at.1);
                found.push(Outcome { kind, call, location, path, is_by_name: false });
            }
        }
    }
    Ok(reach.outcomes(found, &explained))
}
