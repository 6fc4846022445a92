//! What reflection and serializers can get at, from the types that code hands them.

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_frameworks::scan_sites;
use sharpsight_navigation::{AnalysisError, Filter, Scope, occurrences};
use sharpsight_semantic::{Access, MemberKind, Symbol};
use sharpsight_workspace::{Control, Snapshot};

use super::tables::MEMBER_ENUMERATIONS;
use crate::graph::{AsideKind, EdgeKind, Graph, NodeId};

pub(super) struct Reflection {
    /// Whether code outside tests enumerates an assembly.
    pub has_scans: bool,
    /// Whether code outside tests lists some type's members.
    pub lists_members: bool,
    /// The types whose base or interface is handed to a scan.
    pub scanned: FxHashSet<NodeId>,
    /// Those in `typeof` or among type arguments, and those that their data holds.
    pub handled: FxHashSet<NodeId>,
    /// Those that are handled by code that lists a type's members.
    pub enumerated: FxHashSet<NodeId>,
    /// Those of them whose members may be listed whatever their access.
    pub enumerated_whole: FxHashSet<NodeId>,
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
        let scanners: Vec<_> =
            scan_sites(&scope, control)?.into_iter().filter_map(|(owner, _)| node(owner)).collect();
        let filter = Filter::of_words(MEMBER_ENUMERATIONS.map(str::to_owned));
        let listers = filter.scan(snapshot, &scope.files(), control, |site, _| {
            let code = &snapshot.outline(site.place.file).text()[site.span.range()];
            Vec::from_iter(node(site.owner).map(|lister| (lister, lists_only_public(code))))
        })?;
        let prying =
            listers.iter().filter(|(_, is_public_only)| !is_public_only).map(|&(lister, _)| lister);

        let mut handles = FxHashMap::<NodeId, Vec<NodeId>>::default();
        for aside in graph.asides.iter().filter(|aside| aside.kind == AsideKind::Handle) {
            handles.entry(aside.source.unwrap_or(aside.target)).or_default().push(aside.target);
        }
        let handed_by = |users: FxHashSet<NodeId>| {
            users.into_iter().filter_map(|user| handles.get(&user)).flatten()
        };
        // A scan's results may lie in a field, for the rest of its class to filter.
        let classes =
            scanners.iter().flat_map(|&scanner| graph.with_members(graph.type_of(scanner)));
        let bases = handed_by(with_callers_of_helpers(graph, classes));
        Ok(Self {
            has_scans: scanners.iter().any(|&scanner| !graph.nodes[scanner].in_test),
            lists_members: listers.iter().any(|&(lister, _)| !graph.nodes[lister].in_test),
            scanned: bases.flat_map(|&base| graph.subtypes(base)).map(|edge| edge.source).collect(),
            enumerated: handed_by(with_callers_of_helpers(graph, listers.iter().map(|it| it.0)))
                .copied()
                .collect(),
            enumerated_whole: handed_by(with_callers_of_helpers(graph, prying)).copied().collect(),
            handled: with_held_data(graph, handles.values().flatten().copied().chain(models)),
        })
    }
}

/// Whether each listing in some code has no flags, or spells out flags that lack `NonPublic`.
fn lists_only_public(code: &str) -> bool {
    let is_public_only = |word: &str, at: usize| {
        let flags = code[at + word.len()..]
            .strip_prefix('(')
            .and_then(|rest| Some(rest.split_once(')')?.0.trim()));
        let is_harmless = |flag: &str| {
            flag.trim().rsplit_once("BindingFlags.").is_some_and(|(before, name)| {
                ["", "System.Reflection."].contains(&before)
                    && name != "NonPublic"
                    && name.chars().all(char::is_alphabetic)
            })
        };
        !word.contains("Runtime")
            && flags.is_some_and(|flags| flags.is_empty() || flags.split('|').all(is_harmless))
    };
    MEMBER_ENUMERATIONS
        .iter()
        .all(|word| occurrences(code, word).all(|at| is_public_only(word, at)))
}

/// Whether a member can pass on a type that its caller names.
fn is_helper(graph: &Graph, node: NodeId) -> bool {
    let Some((entity, id)) = graph.nodes[node].entity().and_then(|it| Some((it, it.member()?)))
    else {
        return false;
    };
    let (model, member) = (entity.model(), entity.model().member(id));
    let is_type = |ty| model.definition(ty).is_some_and(|id| model.type_def(id).name == "Type");
    let takes_type = |ty| is_type(ty) || model.kind(ty).components().into_iter().any(is_type);
    !member.type_params.is_empty()
        || member.kind != MemberKind::Field && !model.type_def(member.owner).type_params.is_empty()
        || model.signature(id).parameters.iter().any(|parameter| takes_type(parameter.ty))
}

fn with_callers_of_helpers(
    graph: &Graph,
    members: impl Iterator<Item = NodeId>,
) -> FxHashSet<NodeId> {
    let mut found: FxHashSet<_> = members.collect();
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

fn with_held_data(graph: &Graph, types: impl Iterator<Item = NodeId>) -> FxHashSet<NodeId> {
    let is_public_data = |&node: &NodeId| {
        let member = graph.nodes[node]
            .entity()
            .and_then(|entity| Some(entity.model().member(entity.member()?)));
        member.is_some_and(|it| {
            it.access == Access::Public
                && matches!(it.kind, MemberKind::Property | MemberKind::Field)
        })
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
