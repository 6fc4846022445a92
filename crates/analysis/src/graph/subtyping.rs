//! Follows inheritance through the graph, and tells which overrides a use can run.

use rustc_hash::FxHashSet;
use sharpsight_semantic::{Symbol, Ty};

use super::{Edge, Graph, NodeId, Runs};

impl Graph<'_> {
    /// The edges by which nodes derive from, implement or override one, at any distance. The
    /// nearest come first.
    pub(crate) fn subtypes(&self, node: NodeId) -> Vec<&Edge> {
        reachable(node, |node| self.edges_to(node), |edge| edge.source)
    }

    /// The edges by which a node derives from, implements or overrides others, in the same way.
    pub(crate) fn supertypes(&self, node: NodeId) -> Vec<&Edge> {
        reachable(node, |node| self.edges_from(node), |edge| edge.target)
    }

    /// Whether a use can run `below`, which overrides or implements its target. With
    /// `IHandler<Order> handler`, `handler.Run()` cannot run the `Run` of an `IHandler<Refund>`.
    pub(super) fn can_run(&self, edge: &Edge, below: NodeId) -> bool {
        match edge.runs {
            Runs::Itself | Runs::Nothing => false,
            Runs::AnyOverride => true,
            Runs::Through(view) => self.can_have_members_of(view, self.type_of(below)),
        }
    }

    /// Whether a value whose static type is `view` can have the members that `class` declares.
    fn can_have_members_of(&self, view: Ty, class: NodeId) -> bool {
        let Some(entity) = self.nodes[class].entity() else { return true };
        let Symbol::Type(id) = entity.symbol else { return true };
        let model = entity.model();
        let name = |ty| model.definition(ty).map(|id| model.type_def(id).name);
        let mut namesakes = model
            .self_and_supertypes(model.instance_type(id))
            .filter(|&ty| name(ty) == name(view))
            .peekable();
        // The class is a subtype of the view, if their type arguments allow it.
        if namesakes.peek().is_some() {
            return model.type_args(view).is_empty()
                || namesakes.any(|actual| model.may_be_viewed_as(actual, view));
        }
        // Otherwise a descendant of the class may add the interface, or the view may inherit from
        // the class.
        let node = |ty: Ty| self.node_of(model, Symbol::Type(model.definition(ty)?));
        model.is_interface(view)
            || model.self_and_supertypes(view).any(|base| node(base) == Some(class))
    }
}

/// Searches breadth first along the edges of subtyping, and gives the first edge to each node.
fn reachable<'g, Edges: Iterator<Item = &'g Edge>>(
    start: NodeId,
    edges_at: impl Fn(NodeId) -> Edges,
    far_end: impl Fn(&Edge) -> NodeId,
) -> Vec<&'g Edge> {
    let mut seen = FxHashSet::from_iter([start]);
    let mut is_new = |edge: &&Edge| edge.kind.is_subtyping() && seen.insert(far_end(edge));
    let mut found: Vec<_> = edges_at(start).filter(&mut is_new).collect();
    let mut next = 0;
    while let Some(&edge) = found.get(next) {
        found.extend(edges_at(far_end(edge)).filter(&mut is_new));
        next += 1;
    }
    found
}
