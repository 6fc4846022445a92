//! Uses that spell no name, in code that `#if` excludes.
//!
//! A search for the word `GetEnumerator` misses an inactive `foreach`. So inactive lines are also
//! searched for the constructs that could call the member.

use rayon::prelude::*;
use sharpsight_semantic::FileId;
use sharpsight_syntax::{Features, ParseOptions, Span};
use sharpsight_workspace::Snapshot;

use crate::candidates::Filter;
use crate::entity::{Entity, EntityKind};
use crate::unresolved::{Cause, Unresolved};

/// For each stretch that no compilation has, the first line that could use the member.
pub(super) fn in_inactive_code<'s>(
    entity: Entity<'s>,
    filter: &Filter,
    files: impl FnOnce() -> Vec<FileId>,
) -> Vec<Unresolved<'s>> {
    let snapshot = entity.snapshot;
    let Some(owner) = entity.declaring_type() else { return Vec::new() };
    let kind = entity.kind();
    let features = match kind {
        EntityKind::Indexer => Features::INDEX,
        EntityKind::Constructor => Features::TARGET_TYPED_NEW,
        _ => filter.features,
    };
    let is_nameless = matches!(kind, EntityKind::Indexer | EntityKind::Operator);
    if features.is_empty() && !is_nameless {
        return Vec::new();
    }
    let files = files();
    // A member with a name is mostly used by that name, so its rare unspelled uses are looked for
    // only in the files that spell its type.
    let is_suspect = |&file: &FileId| {
        let tree = snapshot.outline(file);
        !tree.inactive_spans().is_empty() && (is_nameless || tree.text().contains(owner.name()))
    };
    let in_file = |file: FileId| {
        let stretches = snapshot.outline(file).inactive_spans().iter();
        stretches.filter_map(move |&stretch| first_use(snapshot, file, stretch, features))
    };
    files.par_iter().copied().filter(is_suspect).flat_map_iter(in_file).collect()
}

fn first_use(
    snapshot: &Snapshot,
    file: FileId,
    stretch: Span,
    features: Features,
) -> Option<Unresolved<'_>> {
    let text = snapshot.outline(file).text();
    let is_inactive_everywhere = |at: u32| {
        let mut outlines = snapshot.source(file).ids.iter().map(|&id| snapshot.outline(id));
        outlines.all(|outline| outline.inactive_spans().iter().any(|span| span.contains(at)))
    };
    for line in text[stretch.range()].lines().map(str::trim) {
        let at = (line.as_ptr().addr() - text.as_ptr().addr()) as u32;
        if is_inactive_everywhere(at) && may_use(line, features) {
            return Some(Unresolved::new(snapshot, Cause::InactiveCode, file, at));
        }
    }
    None
}

/// Whether a line is code with one of the features. Without features the member is a conversion,
/// which any expression may call.
fn may_use(line: &str, features: Features) -> bool {
    let is_code = line.contains(char::is_alphanumeric) && !line.starts_with(['#', '/', '*']);
    let is_using_directive =
        line.trim_start_matches("global ").starts_with("using ") && !line.contains(['(', '=']);
    if !is_code || is_using_directive {
        return false;
    }
    features.is_empty()
        || sharpsight_syntax::outline(line, &ParseOptions::default())
            .features()
            .intersects(features)
}
