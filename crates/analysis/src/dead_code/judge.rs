//! The evidence on which a type or member is judged apart from its uses.

use rayon::prelude::*;
use sharpsight_frameworks::{Context, Links, has_telling_attribute};
use sharpsight_navigation::AnalysisError;
use sharpsight_semantic::{Access, MemberKind, Model, TypeId, TypeKind};
use sharpsight_workspace::{Control, Snapshot};

use super::DeadCodeQuery;
use super::reflection::Reflection;
use super::words::Words;
use crate::graph::{Graph, NodeId};

/// Supertypes that no scan looks for.
const PLAIN_SUPERTYPES: [&str; 14] = [
    "Object",
    "ValueType",
    "Enum",
    "Delegate",
    "MulticastDelegate",
    "IDisposable",
    "IAsyncDisposable",
    "IEquatable",
    "IComparable",
    "IConvertible",
    "IFormattable",
    "ISpanFormattable",
    "ICloneable",
    "ISerializable",
];

/// `sparing` and `doubting` hold its two judgements.
pub(super) struct Judge<'a, 's> {
    pub graph: &'a Graph<'s>,
    pub snapshot: &'s Snapshot,
    pub model: &'s Model,
    pub control: &'s Control,
    pub cx: Context<'s>,
    pub links: Links<'s>,
    pub query: &'a DeadCodeQuery,
    pub words: Words<'s>,
    pub reflection: Reflection,
}

impl<'a, 's> Judge<'a, 's> {
    pub fn new(
        graph: &'a Graph<'s>,
        snapshot: &'s Snapshot,
        query: &'a DeadCodeQuery,
        control: &'s Control,
    ) -> Result<Self, AnalysisError> {
        let reflection = Reflection::of(graph, snapshot, models(graph).into_iter(), control)?;
        let links = Links::new(snapshot, control);
        links.prepare()?;
        Ok(Self {
            links,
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

    /// Whether a type has a base or an interface that a scan could look for.
    pub fn has_telling_supertype(&self, id: TypeId) -> bool {
        let Some(part) = self.model.parts(id).first() else { return false };
        let ancestry = self.cx.ancestry(self.model.instance_type(id), part.file);
        ancestry.iter().skip(1).any(|&(ty, _)| !PLAIN_SUPERTYPES.contains(&self.cx.name_of(ty)))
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

pub(super) fn is_data(kind: MemberKind) -> bool {
    matches!(kind, MemberKind::Field | MemberKind::Property)
}
