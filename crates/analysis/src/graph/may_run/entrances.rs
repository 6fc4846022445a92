//! The places where control may come in by a way that the relation does not hold.

use sharpsight_frameworks::{EntryKind, Link, LinkKind};
use sharpsight_navigation::{Entity, EntityKind};
use sharpsight_semantic::{MemberKind, Symbol};

use super::{How, MayRun, Stop};
use crate::dead_code::has_telling_attribute;
use crate::graph::{AsideKind, Edge, NodeId};

/// Whether it has an attribute that a framework may look for. The code that looks for one of the
/// solution's own is source, and has its runs.
fn has_foreign_attribute(entity: Entity) -> bool {
    let model = entity.model();
    let is_own = |ty| {
        let is_plain = |id| model.is_source(id) || model.type_def(id).namespace == "System";
        model.definition(ty).is_some_and(|id| model.is_source(id))
            && model.supertypes(ty).unknown.is_none()
            && model.self_and_supertypes(ty).all(|it| model.definition(it).is_some_and(is_plain))
    };
    has_telling_attribute(entity) && !entity.attributes().all(|mark| is_own(mark.class()))
}

/// Whether a request says which entry point of this kind runs.
pub(super) fn is_routed(kind: EntryKind) -> bool {
    matches!(kind, EntryKind::Endpoint | EntryKind::Action | EntryKind::Page)
}

impl<'s> MayRun<'_, 's> {
    /// Whether a framework may call a method because of its attribute or its name.
    pub(super) fn is_found_by_convention(&self, member: Entity<'s>) -> bool {
        let is_method = |id| member.model().member(id).kind == MemberKind::Method;
        member.member().is_some_and(is_method)
            && (has_foreign_attribute(member)
                || self.links_to(member).any(|link| link.kind == LinkKind::Calls))
    }

    fn links_to(&self, entity: Entity<'s>) -> impl Iterator<Item = Link> {
        self.links.iter().flat_map(move |links| links.to(entity))
    }

    /// Whether a framework may find a class. A name that merely fits a convention counts only where
    /// there is a program to apply it.
    fn is_discovered(&self, class: Entity<'s>) -> bool {
        let has_program = || self.entries.values().any(|&kind| kind == EntryKind::Main);
        let finds_it =
            |link: Link| link.kind == LinkKind::Discovers && (link.is_sure || has_program());
        belongs_to_framework(class) || self.links_to(class).any(finds_it)
    }

    /// The kind of entry point whose code a node is.
    pub(crate) fn entry_kind(&self, node: NodeId) -> Option<EntryKind> {
        self.entries.get(&node).copied()
    }

    /// Whether something may lead to a stop that [`Self::runs_to`] does not give.
    pub(crate) fn is_entrance(&self, stop: Stop) -> bool {
        let (Some(cx), Some(entity)) = (&self.cx, self.graph.nodes[stop.node()].entity()) else {
            return false;
        };
        match stop {
            Stop::Code(node) if self.receivers.contains(&node) && !entity.is_type() => {
                !self.has_sender(node)
            }
            Stop::Code(node) if self.entries.contains_key(&node) => true,
            Stop::Code(node) => entity.is_static() && self.is_called_by_framework(cx, node, entity),
            Stop::Handle(class) => {
                let names_it =
                    |kind, target| kind == AsideKind::AssemblyAttribute && target == class;
                !self.has_maker(class) && !self.has_sender(class) && self.is_discovered(entity)
                    || self.graph.asides.iter().any(|aside| names_it(aside.kind, aside.target))
            }
            Stop::Instance(_) | Stop::Statics(_) => false,
        }
    }

    /// Whether code creates a class, or hands it over. For production code a test does not count:
    /// the application must come by its objects in some other way.
    pub(super) fn has_maker(&self, class: NodeId) -> bool {
        let graph = self.graph;
        let counts = |source: NodeId| graph.nodes[class].in_test || !graph.nodes[source].in_test;
        let is_outside = |source: NodeId| graph.nesting(source).all(|around| around != class);
        let is_attribute = |edge: &Edge| {
            graph.nodes[edge.target].entity().is_some_and(|it| it.kind() == EntityKind::Constructor)
        };
        let mut uses = graph.with_members(class).flat_map(|node| graph.edges_to(node));
        let mut handing = self.listed(self.incoming.get(&Stop::Handle(class)));
        uses.any(|edge| (graph.creates(edge) || is_attribute(edge)) && counts(edge.source))
            || handing.any(|run| {
                run.how == How::Handed && counts(run.from.node()) && is_outside(run.from.node())
            })
    }
}

/// Whether a framework may find a concrete class by its attribute or its supertype.
fn belongs_to_framework(class: Entity) -> bool {
    let (model, Symbol::Type(id)) = (class.model(), class.symbol) else { return false };
    let ty = model.instance_type(id);
    let is_foreign = |ty| {
        let Some(id) = model.definition(ty) else { return true };
        !model.is_source(id) && model.type_def(id).namespace.split('.').next() != Some("System")
    };
    !class.is_abstract()
        && (has_foreign_attribute(class)
            || model.supertypes(ty).unknown.is_some()
            || model.self_and_supertypes(ty).any(is_foreign))
}
