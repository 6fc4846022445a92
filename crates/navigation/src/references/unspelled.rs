//! Uses that spell no name, in code that `#if` excludes.

use rayon::prelude::*;
use sharpsight_semantic::{FileId, Symbol};
use sharpsight_syntax::{Features, ParseOptions, Span};

use crate::candidates::Filter;
use crate::entity::{Entity, name_of, owner_of};
use crate::unresolved::{Cause, Unresolved};

/// For each stretch that no compilation has, the first line with a construct that could use the
/// member. One that has a name counts only in files that spell its type's.
pub(super) fn in_inactive_code<'s>(
    entity: Entity<'s>,
    filter: &Filter,
    files: &[FileId],
) -> Vec<Unresolved<'s>> {
    let (snapshot, model) = (entity.snapshot, entity.model());
    let Some(owner) = owner_of(model, entity.symbol).filter(|_| entity.member().is_some()) else {
        return Vec::new();
    };
    let (features, is_nameless) = match entity.kind() {
        "indexer" => (Features::INDEX, true),
        "operator" => (filter.features, true),
        "constructor" => (Features::TARGET_TYPED_NEW, false),
        _ => (filter.features, false),
    };
    if features.is_empty() && !is_nameless {
        return Vec::new();
    }
    // Any expression may be converted.
    let may_use = |line: &str| {
        let is_code = line.contains(char::is_alphanumeric) && !line.starts_with(['#', '/', '*']);
        let is_directive =
            line.trim_start_matches("global ").starts_with("using ") && !line.contains(['(', '=']);
        let has_feature = || {
            sharpsight_syntax::outline(line, &ParseOptions::default())
                .features()
                .intersects(features)
        };
        is_code && !is_directive && (features.is_empty() || has_feature())
    };
    let type_name = name_of(model, Symbol::Type(owner));
    let in_file = |&file: &FileId| {
        let (tree, source) = (snapshot.outline(file), snapshot.source(file));
        let is_inactive = move |at: u32| {
            source.ids.iter().all(|&id| {
                snapshot.outline(id).inactive_spans().iter().any(|span| span.contains(at))
            })
        };
        let first_use = move |span: &Span| {
            let lines = tree.text()[span.range()].lines().map(str::trim);
            let mut placed = lines
                .map(|line| ((line.as_ptr().addr() - tree.text().as_ptr().addr()) as u32, line));
            let (at, _) = placed.find(|&(at, line)| is_inactive(at) && may_use(line))?;
            Some(Unresolved::new(snapshot, Cause::InactiveCode, file, at))
        };
        let is_suspect = !tree.inactive_spans().is_empty()
            && (is_nameless || tree.text().contains(type_name.as_str()));
        tree.inactive_spans().iter().filter(move |_| is_suspect).filter_map(first_use)
    };
    files.par_iter().flat_map_iter(in_file).collect()
}
