//! The runs from code that looks classes or methods up to those that it may find.

use rustc_hash::FxHashSet;
use sharpsight_frameworks::{Context, scan_sites};
use sharpsight_navigation::{AnalysisError, EntityKind, Scope};
use sharpsight_semantic::{Access, BodySite, Constant, Symbol, Use};

use super::deliveries::in_sites;
use super::{How, MayRun, Run, Stop};
use crate::graph::{AsideKind, EdgeKind, Graph, NodeId, Runs};

/// The members of `System.Type` and its kin that find one member by its name.
const LOOKUPS: [&str; 7] = [
    "GetDeclaredMethod",
    "GetDeclaredProperty",
    "GetMember",
    "GetMethod",
    "GetProperty",
    "GetRuntimeMethod",
    "InvokeMember",
];
/// Those that give all methods.
const LISTINGS: [&str; 5] =
    ["DeclaredMembers", "DeclaredMethods", "GetMembers", "GetMethods", "GetRuntimeMethods"];

pub(super) fn runs(relation: &MayRun, cx: &Context) -> Result<Vec<Run>, AnalysisError> {
    let (graph, scope) = (relation.graph, Scope::everything(cx.snapshot));
    let owners = scan_sites(&scope, cx.control)?.into_iter().filter_map(|(owner, _)| owner);
    let mut scanners: Vec<_> = owners.filter_map(|it| graph.node_of(cx.model, it)).collect();
    scanners.sort_unstable();
    scanners.dedup();

    let mut runs = in_sites(graph, cx, scope.files(), |site, node, uses| {
        let lists = calls_one_of(cx, uses, &LISTINGS);
        if !lists && !calls_one_of(cx, uses, &LOOKUPS) {
            return Vec::new();
        }
        let mut found = named_members(graph, cx, site, node);
        let is_by_name = !lists && !found.is_empty();
        if lists && scanners.contains(&node) {
            found.extend((0..graph.nodes.len()).filter(|&it| is_public_static_method(graph, it)));
        }
        let mut runs: Vec<_> = found.into_iter().map(|to| reflects(node, to)).collect();
        if !is_by_name {
            runs.extend(on_given_types(relation, cx, node));
        }
        runs
    })?;
    runs.extend(on_marked_methods(graph));
    if !scanners.is_empty() {
        for class in (0..graph.nodes.len()).filter(|&it| is_left_to_scans(relation, it)) {
            let run = |&it| Run::new(Stop::Code(it), Stop::Handle(class), How::Reflection);
            runs.extend(scanners.iter().map(run));
        }
    }
    Ok(runs)
}

fn reflects(from: NodeId, to: NodeId) -> Run {
    Run::new(Stop::Code(from), Stop::Code(to), How::Reflection)
}

/// The runs of the members of each type that code which looks members up may get: one that it names
/// or creates itself, or that a caller passes down to it.
fn on_given_types(relation: &MayRun, cx: &Context, seeker: NodeId) -> Vec<Run> {
    let graph = relation.graph;
    let takes_a_type = |node: NodeId| {
        graph.nodes[node].entity().and_then(|it| it.member()).is_some_and(|id| {
            let mut parameters = cx.model.signature(id).parameters.iter();
            parameters.any(|it| matches!(cx.name_of(it.ty), "Type" | "TypeInfo"))
        })
    };
    let mut givers = vec![seeker];
    let mut runs = Vec::new();
    let mut next = 0;
    while let Some(&giver) = givers.get(next) {
        next += 1;
        let handed = relation.listed(relation.outgoing.get(&Stop::Code(giver)));
        let handed =
            handed.filter(|run| matches!(run.to, Stop::Handle(_))).map(|run| run.to.node());
        let created = graph.edges_from(giver).filter(|it| giver == seeker && graph.creates(it));
        let types = handed.chain(created.map(|edge| graph.type_of(edge.target)));
        for member in types.flat_map(|class| graph.members(class)) {
            runs.push(reflects(giver, member));
            runs.extend(graph.subtypes(member).iter().map(|below| reflects(giver, below.source)));
        }
        for call in graph.edges_to(giver).filter(|it| graph.runs_code(it) && takes_a_type(giver)) {
            if !givers.contains(&call.source) {
                givers.push(call.source);
            }
        }
    }
    runs
}

/// The runs from code that looks for an attribute of the solution's own to the methods that have it.
fn on_marked_methods(graph: &Graph) -> Vec<Run> {
    let mut runs = Vec::new();
    for aside in graph.asides.iter().filter(|aside| aside.kind == AsideKind::Handle) {
        let name = graph.nodes[aside.target].entity().map_or("", |class| class.name());
        let (Some(seeker), Some(name)) = (aside.source, name.strip_suffix("Attribute")) else {
            continue;
        };
        let is_marked = |&node: &NodeId| {
            graph.nodes[node].entity().is_some_and(|it| {
                it.kind() == EntityKind::Method && it.attributes().any(|mark| mark.name() == name)
            })
        };
        let uses = graph.with_members(aside.target).flat_map(|part| graph.edges_to(part));
        runs.extend(uses.map(|it| it.source).filter(is_marked).map(|to| reflects(seeker, to)));
    }
    runs
}

fn calls_one_of(cx: &Context, uses: &[Use], names: &[&str]) -> bool {
    uses.iter().any(|used| {
        let Ok(Symbol::Member(id)) = used.target else { return false };
        let member = cx.model.member(id);
        names.contains(&member.name.as_str())
            && cx.model.type_def(member.owner).namespace.starts_with("System")
    })
}

/// The members that a body names with `nameof`, or whose names are among its strings.
fn named_members(graph: &Graph, cx: &Context, site: &BodySite, node: NodeId) -> Vec<NodeId> {
    let by_nameof = graph.edges_from(node).filter(|edge| edge.runs == Runs::Nothing);
    let mut found: Vec<_> = by_nameof.map(|edge| edge.target).collect();
    let body = cx.body(site);
    let mut names = FxHashSet::default();
    for id in body.descendants() {
        if let Some(Constant::String(text)) = &body[id].constant
            && !cx.text(site.place.file, body[id].span).starts_with("nameof")
        {
            names.insert(&**text);
        }
    }
    if !names.is_empty() {
        let is_named =
            |&it: &NodeId| graph.nodes[it].entity().is_some_and(|it| names.contains(it.name()));
        found.extend((0..graph.nodes.len()).filter(is_named));
    }
    found.retain(|&it| !graph.nodes[it].is_type);
    found
}

fn is_public_static_method(graph: &Graph, node: NodeId) -> bool {
    graph.nodes[node].entity().is_some_and(|entity| {
        let is_public = |id| entity.model().member(id).access == Access::Public;
        entity.kind() == EntityKind::Method
            && entity.is_static()
            && entity.member().is_some_and(is_public)
    })
}

/// Whether it is a class with a supertype from source, which nothing but a scan can have found.
fn is_left_to_scans(relation: &MayRun, node: NodeId) -> bool {
    let graph = relation.graph;
    let is_concrete = graph.nodes[node].entity().is_some_and(|entity| {
        matches!(entity.kind(), EntityKind::Class | EntityKind::Record) && !entity.is_abstract()
    });
    let is_subtyping = |kind| matches!(kind, EdgeKind::Inherits | EdgeKind::Implements);
    is_concrete
        && !graph.nodes[node].in_test
        && graph.edges_from(node).any(|edge| is_subtyping(edge.kind))
        && !relation.receivers.contains(&node)
        && !relation.has_maker(node)
}
