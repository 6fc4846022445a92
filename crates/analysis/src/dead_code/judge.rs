//! The evidence on which a type or member is judged apart from its uses.

use rayon::prelude::*;
use sharpsight_frameworks::Context;
use sharpsight_navigation::{AnalysisError, Entity};
use sharpsight_semantic::{Access, MemberKind, Model, TypeId, TypeKind};
use sharpsight_workspace::{Control, Snapshot};

use super::reflection::Reflection;
use super::words::Words;
use super::{DeadCodeQuery, tables};
use crate::graph::{Graph, NodeId};

/// `sparing` and `doubting` hold its two judgements.
pub(super) struct Judge<'a, 's> {
    pub graph: &'a Graph<'s>,
    pub snapshot: &'s Snapshot,
    pub model: &'s Model,
    pub control: &'s Control,
    pub cx: Context<'s>,
    pub query: &'a DeadCodeQuery,
    pub words: Words<'s>,
    pub reflection: Reflection,
}

/// A base class or an interface of a type, at any distance.
pub(super) struct Ancestor {
    pub name: &'static str,
    /// Whether it is compiled or missing, as a framework's types are.
    pub is_foreign: bool,
}

impl Ancestor {
    /// Whether it is like `Object` or `IDisposable`, which no scan or framework looks for.
    pub fn is_plain(&self) -> bool {
        tables::PLAIN_SUPERTYPES.contains(&self.name)
    }
}

impl<'a, 's> Judge<'a, 's> {
    pub fn new(
        graph: &'a Graph<'s>,
        snapshot: &'s Snapshot,
        query: &'a DeadCodeQuery,
        control: &'s Control,
    ) -> Result<Self, AnalysisError> {
        let reflection = Reflection::of(graph, snapshot, models(graph).into_iter(), control)?;
        Ok(Self {
            graph,
            snapshot,
            model: snapshot.model(),
            control,
            cx: Context::new(snapshot, control),
            query,
            words: Words::of(snapshot),
            reflection,
        })
    }

    pub fn ancestors(&self, id: TypeId) -> Vec<Ancestor> {
        let model = self.model;
        let Some(part) = model.parts(id).first() else { return Vec::new() };
        let ancestry = self.cx.ancestry(model.instance_type(id), part.file).into_iter().skip(1);
        let ancestor = |(ty, _)| Ancestor {
            name: self.cx.name_of(ty),
            is_foreign: model.definition(ty).is_none_or(|id| !model.is_source(id)),
        };
        ancestry.map(ancestor).collect()
    }

    /// Whether a base class or interface of a type is missing.
    pub fn has_unknown_base(&self, id: TypeId) -> bool {
        self.model.supertypes(self.model.instance_type(id)).unknown.is_some()
    }

    /// Whether other assemblies can name a type.
    pub fn is_visible(&self, id: TypeId) -> bool {
        let mut nesting = self.model.nesting(id).map(|id| self.model.type_def(id));
        nesting.all(|def| def.access >= Access::Protected || def.kind == TypeKind::Extension)
    }
}

/// The types that a framework may fill or read: those that have a telling attribute, and those that
/// a declaration with one names, as an action names the type of its request.
fn models(graph: &Graph) -> Vec<NodeId> {
    let is_marked = |&node: &NodeId| graph.nodes[node].entity().is_some_and(has_telling_attribute);
    let marked: Vec<_> = (0..graph.nodes.len()).into_par_iter().filter(is_marked).collect();
    let named = marked.iter().flat_map(|&node| graph.edges_from(node)).map(|edge| edge.target);
    named.chain(marked.iter().copied()).filter(|&node| graph.nodes[node].is_type).collect()
}

/// Whether it has an attribute that could make something call or read it.
pub(crate) fn has_telling_attribute(entity: Entity) -> bool {
    entity.attributes().any(|attribute| !tables::is_inert(attribute.name()))
}

pub(super) fn is_data(kind: MemberKind) -> bool {
    matches!(kind, MemberKind::Field | MemberKind::Property)
}
