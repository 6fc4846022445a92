//! The code that a member runs, part by part, with the sites by which each part runs the next.

use std::collections::{BTreeSet, VecDeque};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_frameworks::Context;
use sharpsight_frameworks::messages::Transport;
use sharpsight_navigation::{
    AnalysisError, At, Blindness, Cause, Entity, EntityKind, Share, Unresolved, code_of,
    inactive_in,
};
use sharpsight_semantic::{BodyKind, BodySite, Role, Symbol, Usage, Use};
use sharpsight_syntax::{AccessorKind, Shape};

use super::{Outcome, Outcomes};
use crate::graph::{Graph, How, MayRun, NodeId, Run, Stop};

/// Which of a member's bodies run. To read a property does not run its setter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Access {
    Read,
    Write,
    Initialization,
    Any,
}

pub(super) struct Code<'s> {
    pub site: &'s BodySite,
    pub uses: &'s [Use],
    pub share: Share,
}

/// A member under one access, or the making of an object.
pub(super) struct Part<'s> {
    pub entity: Entity<'s>,
    stop: Stop,
    access: Access,
    depth: usize,
    pub code: Vec<Code<'s>>,
    /// The parts that it runs, each with the site. An initializer has none.
    pub next: Vec<(usize, Option<At>)>,
}

pub(super) struct Reach<'r, 's> {
    relation: &'r MayRun<'r, 's>,
    pub graph: &'r Graph<'s>,
    pub cx: &'r Context<'s>,
    /// The first is the start.
    pub parts: Vec<Part<'s>>,
    positions: FxHashMap<(Stop, Access), usize>,
    is_cut: bool,
}

/// For each part that can be reached, the one before it on a shortest way.
pub(super) struct Ways(FxHashMap<usize, Option<usize>>);

impl Ways {
    pub fn reaches(&self, part: usize) -> bool {
        self.0.contains_key(&part)
    }
}

impl<'r, 's> Reach<'r, 's> {
    pub fn of(
        relation: &'r MayRun<'r, 's>,
        start: Entity<'s>,
        max_depth: usize,
    ) -> Result<Self, AnalysisError> {
        let graph = relation.graph;
        let node = graph.find(start)?;
        let cx = relation.cx.as_ref().expect("only a graph of a snapshot finds an entity");
        let (parts, positions) = (Vec::new(), FxHashMap::default());
        let mut reach = Self { relation, graph, cx, parts, positions, is_cut: false };
        reach.part(Stop::Code(node), Access::Any, 0);
        if start.lambda.is_some() {
            reach.parts[0].entity = start;
        } else if !graph.nodes[node].is_type {
            for below in graph.subtypes(node) {
                if !graph.nodes[below.source].in_test || graph.nodes[node].in_test {
                    let next = reach.part(Stop::Code(below.source), Access::Any, 0);
                    reach.parts[0].next.push((next, None));
                }
            }
        }
        let mut position = 0;
        while position < reach.parts.len() {
            reach.expand(position, max_depth)?;
            position += 1;
        }
        let sites: Vec<_> = reach.parts.iter().flat_map(|it| &it.code).map(|it| it.site).collect();
        sites.into_par_iter().for_each(|site| {
            if cx.control.check().is_ok() {
                cx.body(site);
            }
        });
        cx.control.check()?;
        Ok(reach)
    }

    fn part(&mut self, stop: Stop, access: Access, depth: usize) -> usize {
        *self.positions.entry((stop, access)).or_insert_with(|| {
            let entity = self.graph.nodes[stop.node()].entity().expect("the graph is not stored");
            let (code, next) = (Vec::new(), Vec::new());
            self.parts.push(Part { entity, stop, access, depth, code, next });
            self.parts.len() - 1
        })
    }

    fn expand(&mut self, position: usize, max_depth: usize) -> Result<(), AnalysisError> {
        let Part { entity, stop, access, depth, .. } = self.parts[position];
        let code = if stop.is_code() { self.code(entity, access)? } else { Vec::new() };
        let mut uses_of: FxHashMap<NodeId, Vec<(Access, At)>> = FxHashMap::default();
        for Code { site, uses, share } in &code {
            for used in uses.iter().filter(|used| share.contains(used.at)) {
                if let (Ok(symbol @ Symbol::Member(_)), Some(access)) =
                    (&used.target, access_of(used))
                    && let Some(node) = self.graph.node_of(self.cx.model, *symbol)
                {
                    let at = (site.place.file, used.site.start);
                    uses_of.entry(node).or_default().push((access, at));
                }
            }
        }
        let holds = |(file, at): At| {
            code.iter().any(|it| it.site.place.file == file && it.site.span.contains(at))
        };
        for run in self.relation.runs_from(stop) {
            let sites = match run.how {
                _ if self.leaves_for_tests(&run) => continue,
                How::Use(_) | How::Dispatch(_) => {
                    let uses = uses_of.get(&run.via.unwrap_or(run.to.node())).into_iter().flatten();
                    uses.map(|&(access, at)| (access, Some(at))).collect()
                }
                // Top-level statements have their class's node, and make no object of it.
                How::Construction if code.iter().any(|it| it.site.kind == BodyKind::TopLevel) => {
                    continue;
                }
                How::Construction if stop.is_code() => vec![(Access::Any, None)],
                How::Construction => vec![(Access::Initialization, None)],
                How::Candidate if run.at.is_some_and(holds) => vec![(Access::Any, run.at)],
                How::Message { transport, is_copy: false }
                    if transport != Transport::Broker && run.at.is_some_and(holds) =>
                {
                    vec![(Access::Any, run.at)]
                }
                _ => continue,
            };
            let depth = depth + usize::from(run.to.is_code());
            for (access, at) in sites {
                if depth > max_depth {
                    self.is_cut = true;
                    continue;
                }
                let next = self.part(run.to, access, depth);
                self.parts[position].next.push((next, at));
            }
        }
        self.parts[position].code = code;
        Ok(())
    }

    /// Whether a run goes to a mock, which only a test can have put there.
    fn leaves_for_tests(&self, run: &Run) -> bool {
        let nodes = &self.graph.nodes;
        nodes[run.to.node()].in_test && !nodes[self.parts[0].stop.node()].in_test
    }

    fn code(&self, entity: Entity<'s>, access: Access) -> Result<Vec<Code<'s>>, AnalysisError> {
        let Context { snapshot, model, control, .. } = *self.cx;
        let mut sites = code_of(entity);
        if let (Symbol::Type(id), None) = (entity.symbol, entity.lambda)
            && let Some(primary) = model.primary_constructor(id)
        {
            sites.extend(code_of(entity.related(Symbol::Member(primary))));
        }
        // To read a field that holds a lambda is the way to run that.
        let holds_code = entity.member().is_some_and(|id| {
            let ty = model.signature(id).ty;
            model.is_delegate(ty) || self.cx.name_of(ty) == "Lazy"
        });
        let is_constructor = entity.is_type() || entity.kind() == EntityKind::Constructor;
        let runs = |site: &BodySite| match (site.kind, access) {
            (BodyKind::Initializer, Access::Initialization | Access::Any) => !is_constructor,
            (BodyKind::Initializer, _) => holds_code && !is_constructor,
            (_, Access::Initialization) => false,
            (BodyKind::Code { accessor: Some(node) }, Access::Read | Access::Write) => {
                let shape = snapshot.outline(site.place.file).node(node).shape();
                let is_getter = matches!(shape, Shape::Accessor { kind: AccessorKind::Get, .. });
                is_getter == (access == Access::Read)
            }
            _ => true,
        };
        let mut code = Vec::new();
        for (index, site) in sites.into_iter().filter(|(_, site)| runs(site)) {
            let uses = &snapshot.facts(site.place.file, index, control)?.uses;
            code.push(Code { site, uses, share: entity.share_of(site, control)? });
        }
        Ok(code)
    }

    /// The shortest ways from the start, over the sites that `passes`.
    pub fn ways(&self, passes: impl Fn(At) -> bool) -> Ways {
        let mut before = FxHashMap::from_iter([(0, None)]);
        let mut queue = VecDeque::from([0]);
        while let Some(part) = queue.pop_front() {
            for &(next, at) in &self.parts[part].next {
                if !before.contains_key(&next) && at.is_none_or(&passes) {
                    before.insert(next, Some(part));
                    queue.push_back(next);
                }
            }
        }
        Ways(before)
    }

    pub fn path(&self, ways: &Ways, end: usize) -> Vec<Entity<'s>> {
        let backwards = std::iter::successors(Some(end), |part| ways.0[part]);
        let parts = backwards.filter(|&part| part != 0).map(|part| &self.parts[part]);
        let mut path: Vec<_> = parts.filter(|it| it.stop.is_code()).map(|it| it.entity).collect();
        path.reverse();
        path
    }

    /// Puts what was found in order, and adds what could not be seen. `explained` are the sites of
    /// calls whose outcome is known though they are not bound, or have no source.
    pub fn outcomes(&self, mut found: Vec<Outcome<'s>>, explained: &FxHashSet<At>) -> Outcomes<'s> {
        let (graph, snapshot) = (self.graph, self.cx.snapshot);
        found.sort_by_key(|it| (it.kind.clone(), it.location.key(), it.path.len()));
        found.dedup_by_key(|it| (it.kind.clone(), it.location.key()));
        found.sort_by_key(|it| (it.kind.clone(), it.path.len()));

        // On a value of a missing type, only an extension method can be from source.
        let entities = graph.nodes.iter().filter_map(|node| node.entity());
        let extensions: FxHashSet<_> =
            entities.filter(Entity::is_extension).map(|it| it.name()).collect();
        let doubted: FxHashSet<_> = graph.doubts.iter().map(|doubt| doubt.at).collect();
        let followed: FxHashSet<_> =
            self.parts.iter().flat_map(|part| &part.next).filter_map(|&(_, at)| at).collect();
        let mut sites = Vec::new();
        let mut unbound = FxHashSet::default();
        let mut compiled = BTreeSet::new();
        let mut unimplemented = Vec::new();
        for part in &self.parts {
            for Code { site, uses, share } in &part.code {
                let file = site.place.file;
                let inactive = inactive_in(part.entity, site).filter(|&at| share.contains(at));
                sites.extend(
                    inactive.map(|at| Unresolved::new(snapshot, Cause::InactiveCode, file, at)),
                );
                for used in
                    uses.iter().filter(|it| share.contains(it.at) && access_of(it).is_some())
                {
                    let at = (file, used.site.start);
                    match &used.target {
                        _ if explained.contains(&at) => {}
                        Ok(symbol) => {
                            let callee = part.entity.related(*symbol);
                            compiled.extend(callee.assembly().filter(|it| !is_platform(it)));
                            if self.lacks_code(callee) {
                                unimplemented.push(callee);
                            }
                        }
                        Err(failure) if !is_call(self.cx, at, failure.site.end, failure.role) => {}
                        Err(_) if followed.contains(&at) => {}
                        Err(failure)
                            if doubted.contains(&at)
                                && (Cause::from(failure.cause) != Cause::MissingPackage
                                    || extensions.contains(failure.name.as_str())) =>
                        {
                            let cause = Cause::of(snapshot, file, failure);
                            sites.push(Unresolved::new(snapshot, cause, file, at.1));
                        }
                        Err(_) => {
                            unbound.insert(self.cx.location(file, at.1).key());
                        }
                    }
                }
            }
        }
        Outcomes {
            found,
            blindness: Blindness::new(snapshot, sites, graph.gaps.clone(), |_| false),
            unbound_calls: unbound.len(),
            compiled,
            unimplemented: sharpsight_navigation::distinct(unimplemented),
            is_cut: self.is_cut,
        }
    }

    /// Whether it is an abstract method from source that no production code implements.
    fn lacks_code(&self, callee: Entity) -> bool {
        let graph = self.graph;
        callee.kind() == EntityKind::Method
            && callee.is_abstract()
            && graph.node_of(self.cx.model, callee.symbol).is_some_and(|node| {
                // A class may implement it with a method that it inherits from a library.
                graph.subtypes(graph.type_of(node)).iter().all(|below| {
                    let heir = &graph.nodes[below.source];
                    heir.in_test
                        || heir.entity().is_some_and(|it| {
                            it.is_abstract() || it.kind() == EntityKind::Interface
                        })
                })
            })
    }
}

fn access_of(used: &Use) -> Option<Access> {
    match used.usage {
        Usage::Read => Some(Access::Read),
        Usage::Write => Some(Access::Write),
        Usage::Call | Usage::MethodGroup | Usage::New | Usage::ReadWrite => Some(Access::Any),
        _ => None,
    }
}

/// Whether a name that could not be bound is followed by arguments.
fn is_call(cx: &Context, (file, _): At, end: u32, role: Role) -> bool {
    let after = &cx.snapshot.outline(file).text()[end as usize..];
    role == Role::Name && after.starts_with(['(', '<'])
}

fn is_platform(assembly: &str) -> bool {
    ["System", "Microsoft.AspNetCore", "Microsoft.Extensions", "mscorlib", "netstandard"]
        .iter()
        .any(|start| assembly.starts_with(start))
}
