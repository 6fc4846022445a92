//! How the types of some files refer to one another, and which other types their signatures need.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_navigation::{AnalysisError, Blindness, Cause, Entity, Unresolved, name_of};
use sharpsight_semantic::{BodyKind, BodySite, FileId, Role, Symbol, TypeId, TypeKind, Usage, Use};
use sharpsight_syntax::Kind;
use sharpsight_workspace::{Control, Snapshot, SourceFile};

/// All that one type does with a type of another of the files.
pub struct Link<'s> {
    pub from: Entity<'s>,
    pub to: Entity<'s>,
    /// The one among the files that declares `to`.
    pub file: &'s str,
    /// Where `from` refers to it: `base`, `implements`, `constructor`, `parameter`, `return`,
    /// `field`, `property`, `attribute`, `type-argument` or `body`.
    pub via: BTreeSet<&'static str>,
    /// The names of the members of `to` that it uses.
    pub members: BTreeSet<&'s str>,
}

#[derive(Default)]
pub struct Links<'s> {
    pub found: Vec<Link<'s>>,
    /// The types in signatures that neither the files nor an assembly declare: by name, with their
    /// file if known.
    pub outside: BTreeSet<(String, Option<&'s str>)>,
    pub blindness: Blindness<'s>,
}

pub fn links_among<'s>(
    snapshot: &'s Snapshot,
    files: &[&'s SourceFile],
    control: &Control,
) -> Result<Links<'s>, AnalysisError> {
    let model = snapshot.model();
    let ids: Vec<FileId> = files.iter().flat_map(|file| &file.ids).copied().collect();
    let bodies: Vec<_> =
        ids.iter().flat_map(|&file| snapshot.bodies(file).iter().enumerate()).collect();
    let bound: Result<Vec<_>, _> = bodies
        .into_par_iter()
        .filter(|(_, site)| !matches!(site.kind, BodyKind::Doc { .. }))
        .map(|(index, site)| {
            snapshot.facts(site.place.file, index, control).map(|facts| (site, facts))
        })
        .collect();
    let types = ids.iter().flat_map(|&file| model.types_in(file));
    let member_names: FxHashSet<_> =
        types.flat_map(|(id, _)| model.members(id)).map(|id| model.member(id).name).collect();
    let type_entity = |id: TypeId| Entity::new(snapshot, Symbol::Type(id));
    let declaring = |ty: Entity<'s>| -> Vec<&'s str> {
        let paths =
            ty.places().into_iter().map(|place| snapshot.source(place.file).relative_path.as_str());
        paths.filter(|&path| files.iter().any(|file| file.relative_path == path)).collect()
    };

    let (mut links, mut outside, mut sites) = (BTreeMap::new(), BTreeSet::new(), Vec::new());
    for (site, facts) in bound? {
        let Some(from) = site.owner.and_then(|owner| model.owner_of(owner)).map(type_entity) else {
            continue;
        };
        let (file, is_header) = (site.place.file, site.kind == BodyKind::Header);
        for found in facts.uses.iter().filter(|found| found.role != Role::Var) {
            let symbol = match &found.target {
                Ok(symbol) => *symbol,
                Err(failure) => {
                    let may_be_theirs = match &failure.candidates[..] {
                        [] => {
                            !failure.is_own_fault()
                                && failure.role == Role::Name
                                && member_names.contains(&failure.name)
                        }
                        ids => ids
                            .iter()
                            .any(|&id| !declaring(type_entity(model.member(id).owner)).is_empty()),
                    };
                    if is_header && matches!(found.usage, Usage::Type | Usage::Base) {
                        outside.insert((failure.name.to_string(), None));
                    } else if may_be_theirs {
                        sites.push(Unresolved::new(
                            snapshot,
                            Cause::from(failure.cause),
                            file,
                            failure.site.start,
                        ));
                    }
                    continue;
                }
            };
            let Some(to) =
                model.owner_of(symbol).filter(|&id| model.is_source(id)).map(type_entity)
            else {
                continue;
            };
            let (paths, here) = (declaring(to), snapshot.source(file).relative_path.as_str());
            match paths.first() {
                None if is_header && matches!(found.usage, Usage::Type | Usage::Base) => {
                    outside.insert((to.short_name(), to.location().map(|at| at.file)));
                }
                Some(&path) if !paths.contains(&here) => {
                    let order = [from, to].map(|ty| ty.location().map(|at| at.key()));
                    let empty = || Link {
                        from,
                        to,
                        file: path,
                        via: BTreeSet::new(),
                        members: BTreeSet::new(),
                    };
                    let link = links.entry(order).or_insert_with(empty);
                    link.via.insert(if is_header {
                        place_in_header(to, site, found)
                    } else {
                        "body"
                    });
                    let is_named_member =
                        matches!(symbol, Symbol::Member(_)) && found.role != Role::New;
                    link.members.extend(is_named_member.then(|| name_of(model, symbol).as_str()));
                }
                _ => {}
            }
        }
    }
    let blindness = Blindness::new(snapshot, sites, Vec::new(), |_| false);
    Ok(Links { found: links.into_values().collect(), outside, blindness })
}

fn place_in_header(to: Entity, site: &BodySite, found: &Use) -> &'static str {
    let tree = to.snapshot.outline(site.place.file);
    let is_in = |kind| tree.node_at(found.site.start).ancestors().any(|node| node.kind() == kind);
    let is_interface = match to.symbol {
        Symbol::Type(id) => to.model().type_def(id).kind == TypeKind::Interface,
        _ => false,
    };
    match tree.node(site.place.node).kind() {
        _ if is_in(Kind::Attribute) => "attribute",
        _ if is_in(Kind::Argument) => "body",
        _ if is_in(Kind::ConstraintClause) => "type-argument",
        Kind::TypeDecl | Kind::Constructor if is_in(Kind::Parameter) => "constructor",
        _ if is_in(Kind::Parameter) => "parameter",
        Kind::TypeDecl if found.usage == Usage::Type => "type-argument",
        Kind::TypeDecl if is_interface => "implements",
        Kind::TypeDecl => "base",
        Kind::Field => "field",
        Kind::Property => "property",
        _ => "return",
    }
}
