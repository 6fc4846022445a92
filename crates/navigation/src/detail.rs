//! All that is declared about one symbol.

use sharpsight_semantic::{Access, MemberKind, Place, Symbol};

use crate::entity::{Entity, distinct};
use crate::location::{Location, compilations_of, inputs_of, project_of};

/// The lines of one declaration, its doc comment included.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Extent<'s> {
    pub file: &'s str,
    pub start_line: u32,
    pub end_line: u32,
}

pub struct Detail<'s> {
    pub declarations: Vec<Extent<'s>>,
    /// The frameworks that have it, if its project has some that do not.
    pub only_in_frameworks: Vec<&'s str>,
    /// A type's members and nested types, or a namespace's types.
    pub members: Vec<Entity<'s>>,
}

impl<'s> Entity<'s> {
    fn each_variant(&self) -> impl Iterator<Item = Self> + use<'s> {
        let entity = *self;
        self.variants().into_iter().map(move |symbol| Self { symbol, ..entity })
    }

    /// Its declarations in this compilation, with the other half of a partial member.
    pub fn all_places(&self) -> Vec<Place> {
        let (model, mut places) = (self.model(), self.places());
        if let Some(half) = self.member().and_then(|id| model.place(model.implementing_part(id)?))
            && !self.is_in_model(half)
            && !places.contains(&half)
        {
            places.push(half);
        }
        places
    }

    pub fn extents(&self) -> Vec<Extent<'s>> {
        let snapshot = self.snapshot;
        let is_top_level = self.is_type() && self.containing_type().is_none();
        let extent = |place: Place| {
            let tree = snapshot.outline(place.file);
            let node = tree.node(place.node);
            let start = tree.doc_comment(node).map_or(node.span(), |doc| doc.span).start;
            let [start, end] =
                [start, node.span().end].map(|offset| Location::new(snapshot, place.file, offset));
            let is_markup_class = is_top_level && snapshot.source(place.file).origin.is_some();
            Extent {
                file: end.file,
                start_line: if is_markup_class { 1 } else { start.line },
                end_line: end.line,
            }
        };
        let mut extents: Vec<_> =
            self.each_variant().flat_map(|variant| variant.all_places()).map(extent).collect();
        extents.sort();
        extents.dedup();
        extents
    }

    pub fn detail(&self) -> Detail<'s> {
        let snapshot = self.snapshot;
        let having: Vec<_> =
            self.each_variant().filter_map(|variant| variant.compilation()).collect();
        let project = self
            .compilation()
            .filter(|_| self.declared_at.is_none())
            .map(|id| project_of(snapshot, id));
        let (with, without): (Vec<_>, Vec<_>) =
            project.into_iter().flat_map(compilations_of).partition(|id| having.contains(id));
        let frameworks = with
            .into_iter()
            .filter(|_| !without.is_empty())
            .map(|id| inputs_of(snapshot, id).framework.as_str());
        Detail {
            declarations: self.extents(),
            only_in_frameworks: frameworks.collect(),
            members: distinct(self.each_variant().flat_map(|variant| variant.members())),
        }
    }

    fn members(&self) -> Vec<Self> {
        let model = self.model();
        let symbols: Vec<_> = match self.symbol {
            Symbol::Type(id) => {
                let is_shown = |access| {
                    model.is_source(id)
                        || matches!(
                            access,
                            Access::Public | Access::Protected | Access::ProtectedInternal
                        )
                };
                let owners = [id].into_iter().chain(model.extension_blocks(id).iter().copied());
                let members = owners.flat_map(|owner| model.members(owner)).filter(|&member| {
                    let is_positional = model.member(member).kind == MemberKind::Property
                        && model.place(member).is_some_and(|at| at.declarator.is_some());
                    is_shown(model.member(member).access)
                        && (is_positional || !model.member(member).is_synthesized())
                });
                let nested = model.nested_types(id).filter(|&inner| {
                    is_shown(model.type_def(inner).access) && !model.type_def(inner).name.is_empty()
                });
                members.map(Symbol::Member).chain(nested.map(Symbol::Type)).collect()
            }
            Symbol::Namespace(name) => {
                let types = model.compilation_ids().flat_map(|id| model.source_types(id, |_| true));
                types
                    .filter(|&id| {
                        model.type_def(id).namespace == name
                            && model.type_def(id).enclosing.is_none()
                    })
                    .map(Symbol::Type)
                    .collect()
            }
            _ => Vec::new(),
        };
        let members = symbols.into_iter().map(|symbol| self.related(symbol));
        members.filter(|member| !member.is_plumbing()).collect()
    }
}
