//! What runs because an object is made, a type is first used, or a type is handed to other code.
//!
//! One rule covers all that frameworks call: an override or implementation of a compiled member, a
//! constructor, an initializer or a data member may run wherever its type is created, registered or
//! named in an attribute.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_frameworks::Context;
use sharpsight_frameworks::test_frameworks::{by_attribute, is_binding};
use sharpsight_navigation::{At, Entity, EntityKind};
use sharpsight_semantic::{Access, BodyKind, MemberFlags, MemberId, MemberKind, Symbol, TypeId};
use sharpsight_syntax::Kind;

use super::entrances::is_routed;
use super::{How, MayRun, Run, Stop};
use crate::graph::{AsideKind, Edge, EdgeKind, Graph, NodeId, Runs};

pub(super) fn contracts(graph: &Graph) -> FxHashSet<NodeId> {
    let contracts = graph.asides.iter().filter(|aside| aside.kind == AsideKind::Contract);
    contracts.map(|aside| aside.target).collect()
}

pub(super) fn runs(relation: &MayRun, cx: &Context) -> Vec<Run> {
    let graph = relation.graph;
    let initialized = initialized_members(graph, cx);
    let types = (0..graph.nodes.len()).into_par_iter().filter(|&node| graph.nodes[node].is_type);
    let mut runs: Vec<_> =
        types.flat_map_iter(|class| of_type(graph, cx, class, &initialized)).collect();
    runs.par_extend(graph.edges.par_iter().filter_map(|edge| of_edge(relation, cx, edge)));
    for aside in graph.asides.iter().filter(|aside| aside.kind == AsideKind::Handle) {
        if let Some(source) = aside.source {
            let run = Run::new(Stop::Code(source), Stop::Handle(aside.target), How::Handed);
            runs.push(Run { at: Some(aside.at), ..run });
        }
    }
    runs
}

fn initialized_members(graph: &Graph, cx: &Context) -> FxHashSet<NodeId> {
    let files = cx.snapshot.files().iter().flat_map(|file| &file.ids);
    let sites = files.flat_map(|&file| cx.snapshot.bodies(file));
    let initializers = sites.filter(|site| site.kind == BodyKind::Initializer);
    initializers.filter_map(|site| graph.node_of(cx.model, site.owner?)).collect()
}

fn instance_constructors(cx: &Context, class: TypeId) -> impl Iterator<Item = MemberId> {
    cx.model.members(class).filter(|&id| {
        let member = cx.model.member(id);
        member.kind == MemberKind::Constructor && !member.is_static()
    })
}

/// The nodes of a type's instance constructors. One that the compiler declares has the type's.
pub(super) fn constructors(graph: &Graph, cx: &Context, class: TypeId) -> Vec<NodeId> {
    let all = instance_constructors(cx, class);
    all.filter_map(|id| graph.node_of(cx.model, Symbol::Member(id))).collect()
}

fn of_type(
    graph: &Graph,
    cx: &Context,
    class: NodeId,
    initialized: &FxHashSet<NodeId>,
) -> Vec<Run> {
    let Some(Symbol::Type(id)) = graph.nodes[class].entity().map(|it| it.symbol) else {
        return Vec::new();
    };
    let mut runs = Vec::new();
    let mut add = |from, to, how| runs.push(Run::new(from, to, how));
    let instance = Stop::Instance(class);
    let own_constructors = constructors(graph, cx, id);
    for &constructor in &own_constructors {
        add(Stop::Code(constructor), instance, How::Construction);
        add(Stop::Handle(class), Stop::Code(constructor), How::Handed);
    }
    // What the header names, such as an attribute or a hosted application, comes with each object.
    if !own_constructors.contains(&class) {
        add(instance, Stop::Code(class), How::Handed);
        add(Stop::Handle(class), Stop::Code(class), How::Handed);
    }
    if let Some(base) = implicit_base_constructor(graph, cx, class, id) {
        add(Stop::Code(class), Stop::Code(base), How::Construction);
    }

    let members: Vec<_> = graph
        .members(class)
        .filter_map(|node| Some((node, cx.model.member(graph.nodes[node].entity()?.member()?))))
        .filter(|(_, member)| !member.flags.contains(MemberFlags::CONST))
        .collect();
    let has_static_constructor =
        members.iter().any(|(_, it)| it.is_static() && it.kind == MemberKind::Constructor);
    if has_static_constructor {
        add(instance, Stop::Statics(class), How::Statics);
    }
    for (node, member) in members {
        let is_data = matches!(member.kind, MemberKind::Field | MemberKind::Property);
        if member.is_static() {
            if initialized.contains(&node) || member.kind == MemberKind::Constructor {
                add(Stop::Statics(class), Stop::Code(node), How::Statics);
            }
            // Without a static constructor, the initializers wait for the first use of a field.
            if is_data || has_static_constructor {
                add(Stop::Code(node), Stop::Statics(class), How::Statics);
            }
        } else if initialized.contains(&node) {
            add(instance, Stop::Code(node), How::Construction);
        } else if is_data && member.access == Access::Public {
            add(instance, Stop::Code(node), How::Data);
        }
    }
    runs
}

/// The base constructor that a constructor which the compiler declares calls without saying so.
fn implicit_base_constructor(
    graph: &Graph,
    cx: &Context,
    class: NodeId,
    id: TypeId,
) -> Option<NodeId> {
    let model = cx.model;
    instance_constructors(cx, id).find(|&own| model.member(own).is_synthesized())?;
    let base = model.definition(model.bases(id).base?)?;
    let base_node = graph.node_of(model, Symbol::Type(base))?;
    if graph.edges_from(class).any(|it| graph.creates(it) && graph.type_of(it.target) == base_node)
    {
        return None;
    }
    let parameters = |id: &MemberId| &model.signature(*id).parameters;
    let callable = instance_constructors(cx, base)
        .filter(|id| parameters(id).iter().all(|it| it.optional || it.is_params));
    graph.node_of(model, Symbol::Member(callable.min_by_key(|id| parameters(id).len())?))
}

/// The run that an edge which is no call stands for, if any.
fn of_edge(relation: &MayRun, cx: &Context, edge: &Edge) -> Option<Run> {
    let graph = relation.graph;
    let (source, target) = (graph.nodes[edge.source].entity()?, graph.nodes[edge.target].entity()?);
    let from = Stop::Code(edge.source);
    let run = |to, how| Some(Run { at: edge.at, ..Run::new(from, to, how) });
    // With `[MemberData(nameof(Rows))]`, a framework calls what is named.
    if edge.runs == Runs::Nothing {
        let is_named = !target.is_type() && is_in_attribute(cx, edge.at?);
        let is_data_source = graph.nodes[edge.source].in_test;
        let how = if is_data_source { How::Use(edge.kind) } else { How::Reflection };
        return run(Stop::Code(edge.target), how).filter(|_| is_named);
    }
    if edge.kind.is_subtyping() || edge.kind == EdgeKind::Handles {
        return None;
    }
    // A struct exists without any call of a constructor.
    if target.kind() == EntityKind::Struct {
        return run(Stop::Instance(edge.target), How::Handed);
    }
    let is_in_header = || {
        let (file, offset) = edge.at?;
        cx.snapshot
            .bodies(file)
            .iter()
            .find(|it| it.kind == BodyKind::Header && it.span.contains(offset))
    };
    let is_attribute = || target.name().ends_with("Attribute") || is_in_attribute_name(cx, edge);
    let is_bound_from_outside =
        relation.entries.contains_key(&edge.source) || is_public_data(source);
    let is_injected_in_test = edge.kind == EdgeKind::Injects && graph.nodes[edge.target].in_test;
    let is_handed = target.is_type()
        && edge.kind != EdgeKind::Calls
        && (is_injected_in_test
            || is_attribute()
            || is_bound_from_outside && is_in_header().is_some());
    if is_handed && is_public_data(source) && !is_attribute() {
        // What fills an object also makes the objects in it.
        let holder = Stop::Handle(graph.type_of(edge.source));
        return Some(Run::new(holder, Stop::Handle(edge.target), How::Data));
    }
    run(Stop::Handle(edge.target), How::Handed).filter(|_| is_handed)
}

fn is_public_data(entity: Entity) -> bool {
    entity.member().map(|id| entity.model().member(id)).is_some_and(|member| {
        matches!(member.kind, MemberKind::Field | MemberKind::Property)
            && member.access == Access::Public
            && !member.is_static()
    })
}

fn is_in_attribute(cx: &Context, (file, offset): At) -> bool {
    let node = cx.snapshot.outline(file).node_at(offset);
    node.ancestors().any(|node| node.kind() == Kind::Attribute)
}

/// An attribute's class need not have `Attribute` in its name.
fn is_in_attribute_name(cx: &Context, edge: &Edge) -> bool {
    edge.at.is_some_and(|(file, offset)| {
        let before = cx.snapshot.outline(file).text()[..offset as usize].trim_end();
        before.ends_with(['[', ',']) && is_in_attribute(cx, (file, offset))
    })
}

impl<'s> MayRun<'_, 's> {
    /// The run of a member by code that only holds an object of its class, if there can be one.
    pub(super) fn callback(&self, member: NodeId) -> Option<Run> {
        let cx = self.cx.as_ref()?;
        let entity = self.graph.nodes[member].entity()?;
        let is_callback = !entity.is_static()
            && entity.kind() != EntityKind::Constructor
            && (self.contracts.contains(&member)
                || self.stands_in_for_production_code(member)
                || self.is_called_by_framework(cx, member, entity));
        let instance = Stop::Instance(self.graph.type_of(member));
        is_callback.then(|| Run::new(instance, Stop::Code(member), How::Callback))
    }

    /// Whether it is a test's implementation of a production member. Just the tests that make the
    /// fake can run it, though many more call that member.
    fn stands_in_for_production_code(&self, member: NodeId) -> bool {
        let nodes = &self.graph.nodes;
        nodes[member].in_test
            && self.graph.supertypes(member).iter().any(|above| !nodes[above.target].in_test)
    }

    pub(super) fn is_called_by_framework(
        &self,
        cx: &Context,
        node: NodeId,
        entity: Entity<'s>,
    ) -> bool {
        let Some(id) = entity.member() else { return false };
        let (model, graph) = (cx.model, self.graph);
        let member = model.member(id);
        if member.is_override() && model.overridden(id).is_none() {
            return true;
        }
        // A request or a message leads to these, and a runner calls tests, hooks and steps.
        let has_own_way = self.entries.get(&node).is_some_and(|&kind| is_routed(kind))
            || self.receivers.contains(&node)
            || graph.nodes[node].in_test
                && (is_binding(cx, entity)
                    || matches!(by_attribute(entity, cx.control), Ok(Some(_))));
        if has_own_way {
            return false;
        }
        let is_on_same_side =
            |edge: &Edge| graph.nodes[edge.source].in_test == graph.nodes[node].in_test;
        let is_called = graph.edges_to(node).any(|it| graph.runs_code(it) && is_on_same_side(it));
        let may_implement_missing_interface = member.kind == MemberKind::Method
            && !member.is_static()
            && (member.access == Access::Public || member.is_explicit_implementation)
            && model.supertypes(model.instance_type(member.owner)).unknown.is_some();
        self.entries.contains_key(&node)
            || !is_called
                && (may_implement_missing_interface || self.is_found_by_convention(entity))
    }
}
