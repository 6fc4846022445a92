//! What reflection and serializers can get at, from the types that code hands them.

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_frameworks::scan_sites;
use sharpsight_navigation::{AnalysisError, At, Filter, Scope};
use sharpsight_semantic::{Access, Known, MemberKind, Symbol};
use sharpsight_syntax::occurrences;
use sharpsight_workspace::{Control, Snapshot};

use super::judge::is_data;
use crate::graph::{AsideKind, EdgeKind, Graph, NodeId};

/// Members of `System.Type` that give members without naming them.
const MEMBER_ENUMERATIONS: [&str; 15] = [
    "GetMethods",
    "GetFields",
    "GetProperties",
    "GetMembers",
    "GetConstructors",
    "GetEvents",
    "GetNestedTypes",
    "DeclaredMethods",
    "DeclaredFields",
    "DeclaredProperties",
    "DeclaredMembers",
    "DeclaredConstructors",
    "GetRuntimeMethods",
    "GetRuntimeFields",
    "GetRuntimeProperties",
];

/// The scans that give every type of an assembly, whatever its access and its bases.
const WHOLE_SCANS: [&str; 2] = ["GetTypes", "DefinedTypes"];

pub(super) struct Reflection {
    /// Whether code outside tests enumerates an assembly.
    pub has_scans: bool,
    /// Whether one of those scans gives every type.
    pub lists_all_types: bool,
    /// Whether code outside tests lists some type's members.
    pub lists_members: bool,
    /// The types whose base or interface is handed to a scan.
    pub scanned: FxHashSet<NodeId>,
    /// The types in `typeof` or among type arguments, and those that their data holds.
    pub handled: FxHashSet<NodeId>,
    /// The types that are handed to code which lists a type's members.
    pub enumerated: FxHashSet<NodeId>,
    /// Those of them whose members may be listed whatever their access.
    pub enumerated_whole: FxHashSet<NodeId>,
    /// For each type, where code outside tests has it in `typeof` or among type arguments.
    handled_at: FxHashMap<NodeId, Vec<At>>,
}

/// A member whose code lists a type's members, as with `GetProperties()`.
struct Lister {
    node: NodeId,
    is_public_only: bool,
    /// Whether it calls its own `GetType()`, and so may list its class or a subclass.
    lists_own_type: bool,
}

impl Reflection {
    /// `models` are further types that a framework fills or reads.
    pub fn of(
        graph: &Graph,
        snapshot: &Snapshot,
        models: impl Iterator<Item = NodeId>,
        control: &Control,
    ) -> Result<Self, AnalysisError> {
        let scope = Scope::everything(snapshot);
        let node = |owner: Option<Symbol>| graph.node_of(snapshot.model(), owner?);
        let scans = scan_sites(&scope, control)?;
        let scanners: Vec<_> = scans.iter().filter_map(|&(owner, _)| node(owner)).collect();
        let filter = Filter::of_words(MEMBER_ENUMERATIONS.map(str::to_owned));
        let listers = filter.scan(snapshot, &scope.files(), control, |site, _| {
            let Some(node) = node(site.owner) else { return Vec::new() };
            let code = &snapshot.outline(site.place.file).text()[site.span.range()];
            let is_own = |at: usize| !code[..at].ends_with('.') || code[..at].ends_with("this.");
            let lists_own_type = occurrences(code, "GetType").any(is_own);
            vec![Lister { node, is_public_only: lists_only_public(code), lists_own_type }]
        })?;

        // For each node, these are the types that it has in `typeof` or among type arguments.
        let mut handles = FxHashMap::<NodeId, Vec<NodeId>>::default();
        let mut handled_at = FxHashMap::<NodeId, Vec<At>>::default();
        for aside in graph.asides.iter().filter(|aside| aside.kind == AsideKind::Handle) {
            if aside.source.is_none_or(|source| !graph.nodes[source].in_test) {
                handled_at.entry(aside.target).or_default().push(aside.at);
            }
            handles.entry(aside.source.unwrap_or(aside.target)).or_default().push(aside.target);
        }
        let handed_to = |members: Vec<NodeId>| -> FxHashSet<NodeId> {
            let givers = with_callers_of_helpers(graph, members);
            givers.iter().filter_map(|giver| handles.get(giver)).flatten().copied().collect()
        };
        // A scan's results may lie in a field, for the rest of its class to filter.
        let scanning = scanners.iter().flat_map(|&it| graph.with_members(graph.type_of(it)));
        let sought_bases = handed_to(scanning.collect()).into_iter();
        let listed_by = |listers: Vec<&Lister>| {
            let mut types = handed_to(listers.iter().map(|lister| lister.node).collect());
            for own in
                listers.iter().filter(|it| it.lists_own_type).map(|it| graph.type_of(it.node))
            {
                types.insert(own);
                types.extend(graph.subtypes(own).into_iter().map(|edge| edge.source));
            }
            types
        };
        Ok(Self {
            lists_all_types: scans
                .iter()
                .any(|(_, at)| !at.in_test && WHOLE_SCANS.contains(&at.name())),
            handled_at,
            has_scans: scanners.iter().any(|&scanner| !graph.nodes[scanner].in_test),
            lists_members: listers.iter().any(|lister| !graph.nodes[lister.node].in_test),
            scanned: sought_bases
                .flat_map(|base| graph.subtypes(base))
                .map(|it| it.source)
                .collect(),
            enumerated: listed_by(listers.iter().collect()),
            enumerated_whole: listed_by(listers.iter().filter(|it| !it.is_public_only).collect()),
            handled: with_held_data(graph, handles.values().flatten().copied().chain(models)),
        })
    }

    pub fn handling_sites(&self, class: NodeId) -> impl Iterator<Item = At> {
        self.handled_at.get(&class).into_iter().flatten().copied()
    }
}

/// Whether each listing in some code gives only public members.
fn lists_only_public(code: &str) -> bool {
    MEMBER_ENUMERATIONS.iter().all(|word| {
        // `GetRuntimeFields()` and its kin take no flags, and give everything.
        occurrences(code, word)
            .all(|at| !word.contains("Runtime") && asks_only_for_public(&code[at + word.len()..]))
    })
}

/// Whether the argument list with which a text starts is empty, or spells out flags that lack
/// `NonPublic`.
fn asks_only_for_public(text: &str) -> bool {
    let Some((arguments, _)) = text.strip_prefix('(').and_then(|rest| rest.split_once(')')) else {
        return false;
    };
    let is_harmless = |flag: &str| {
        let flag = flag.trim();
        let flag = flag.strip_prefix("System.Reflection.").unwrap_or(flag);
        flag.strip_prefix("BindingFlags.")
            .is_some_and(|name| name != "NonPublic" && name.chars().all(char::is_alphabetic))
    };
    arguments.trim().is_empty() || arguments.split('|').all(is_harmless)
}

/// Whether a member can pass on a type that its caller names, as `Load<T>()` and `Load(Type)` can.
fn is_helper(graph: &Graph, node: NodeId) -> bool {
    let Some(entity) = graph.nodes[node].entity() else { return false };
    let Some(id) = entity.member() else { return false };
    let model = entity.model();
    let member = model.member(id);
    let is_type = |ty| model.is(ty, Known::Type);
    let takes_type = |ty| is_type(ty) || model.kind(ty).components().into_iter().any(is_type);
    !member.type_params.is_empty()
        || member.kind != MemberKind::Field && !model.type_def(member.owner).type_params.is_empty()
        || model.signature(id).parameters.iter().any(|parameter| takes_type(parameter.ty))
}

/// Some members, with all that can hand them a type through a chain of helpers.
fn with_callers_of_helpers(graph: &Graph, members: Vec<NodeId>) -> FxHashSet<NodeId> {
    let mut found = FxHashSet::from_iter(members);
    let mut open: Vec<_> = found.iter().copied().collect();
    while let Some(member) = open.pop() {
        if is_helper(graph, member) {
            let views =
                graph.supertypes(member).into_iter().map(|edge| edge.target).chain([member]);
            let calls = views
                .flat_map(|view| graph.edges_to(view))
                .filter(|edge| edge.kind == EdgeKind::Calls);
            open.extend(calls.map(|edge| edge.source).filter(|&caller| found.insert(caller)));
        }
    }
    found
}

/// Some types, with those that a serializer reaches from them: their bases, and the types of their
/// public fields and properties.
fn with_held_data(graph: &Graph, types: impl Iterator<Item = NodeId>) -> FxHashSet<NodeId> {
    let is_public_data = |&node: &NodeId| {
        let Some(entity) = graph.nodes[node].entity() else { return false };
        let member = entity.member().map(|id| entity.model().member(id));
        member.is_some_and(|member| member.access == Access::Public && is_data(member.kind))
    };
    let mut found: FxHashSet<_> = types.collect();
    let mut open: Vec<_> = found.iter().copied().collect();
    while let Some(holder) = open.pop() {
        let data = graph
            .with_members(holder)
            .filter(is_public_data)
            .flat_map(|member| graph.edges_from(member));
        let bases = graph.edges_from(holder).filter(|edge| edge.kind == EdgeKind::Inherits);
        let held = data.chain(bases).map(|edge| edge.target);
        open.extend(held.filter(|&node| graph.nodes[node].is_type && found.insert(node)));
    }
    found
}
