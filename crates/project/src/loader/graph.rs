//! The references among projects: the nearest framework of each, what flows through them, and an
//! order without cycles.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::needs::{ProjectNeed, SeenBy};
use super::projects::{Draft, Target};
use crate::context::{Context, Problem};
use crate::framework::Framework;
use crate::model::{CompilationId, ProjectReference, ProjectStatus};
use crate::nuget::{Assets, Declarer, Flow, Request};

/// The indices of a project and of one of its targets.
pub type Node = (usize, usize);

pub struct Graph<'a> {
    context: &'a Context<'a>,
    drafts: &'a [Draft<'a>],
    /// For each project and target, the references that it is compiled against, with their
    /// projects.
    links: Vec<Vec<Vec<(&'a ProjectNeed, usize)>>>,
    /// The targets of C# projects, each after those that it references.
    pub order: Vec<Node>,
    ids: FxHashMap<Node, CompilationId>,
}

/// Everything that reaches one compilation through its project references.
#[derive(Default)]
pub struct Reach {
    pub projects: Vec<ProjectReference>,
    /// The assemblies of projects in other languages, with their aliases.
    pub built: Vec<(PathBuf, Vec<String>)>,
    /// The names of projects that failed, or are in another language and not built.
    pub missing: Vec<String>,
    pub declarers: Vec<Declarer>,
    pub shared_frameworks: Vec<String>,
    /// The other projects that a restore reaches, each for the framework that it takes.
    pub restored_with: Vec<Node>,
}

/// A project that the walk came to.
struct Visit<'a> {
    project: usize,
    /// `None` if the project has no evaluation.
    target: Option<usize>,
    parent: Option<usize>,
    assets: Assets,
    /// The reference, if it is the first project's own.
    direct: Option<&'a ProjectNeed>,
    /// False if only a build comes to it. Nothing flows through it then.
    is_restored: bool,
}

impl<'a> Graph<'a> {
    pub fn new(context: &'a Context<'a>, drafts: &'a [Draft<'a>]) -> Self {
        let by_identity: FxHashMap<&Path, _> =
            drafts.iter().enumerate().map(|(index, draft)| (&*draft.identity, index)).collect();
        let project_at = |path: &Path| by_identity.get(&*context.identity(path)).copied();
        let links_of = |target: &'a Target<'a>| {
            let needs = target.needs.projects.iter().filter(|need| need.is_compiled_against);
            needs.filter_map(|need| Some((need, project_at(&need.path)?))).collect()
        };
        let links =
            drafts.iter().map(|draft| draft.targets.iter().map(links_of).collect()).collect();
        let mut graph =
            Graph { context, drafts, links, order: Vec::new(), ids: FxHashMap::default() };
        let loaded =
            drafts.iter().enumerate().filter(|(_, draft)| draft.status == ProjectStatus::Loaded);
        let nodes: Vec<Node> = loaded
            .flat_map(|(project, draft)| {
                (0..draft.targets.len()).map(move |target| (project, target))
            })
            .collect();
        let edges = |&node: &Node| {
            (
                node,
                graph
                    .walk(node)
                    .iter()
                    .rev()
                    .filter_map(|visit| Some((visit.project, visit.target?)))
                    .collect(),
            )
        };
        let mut unvisited: FxHashMap<Node, Vec<Node>> = nodes.par_iter().map(edges).collect();
        for node in nodes {
            let mut stack: Vec<_> = unvisited.remove_entry(&node).into_iter().collect();
            while let Some((node, edges)) = stack.last_mut() {
                if let Some(next) = edges.pop() {
                    stack.extend(unvisited.remove_entry(&next));
                } else {
                    graph.ids.insert(*node, CompilationId(graph.order.len()));
                    graph.order.push(*node);
                    stack.pop();
                }
            }
        }
        graph
    }

    pub fn target(&self, (project, target): Node) -> &'a Target<'a> {
        &self.drafts[project].targets[target]
    }

    /// The target's references that a restore records: those to .NET projects that it is compiled
    /// against.
    pub fn restored_references(
        &self,
        (project, target): Node,
    ) -> impl Iterator<Item = &'a ProjectNeed> {
        let links = self.links[project][target]
            .iter()
            .filter(|(_, to)| !self.drafts[*to].targets.is_empty());
        links.map(|(need, _)| *need).filter(|need| need.seen_by != SeenBy::Build)
    }

    fn id_of(&self, node: Node) -> Option<CompilationId> {
        self.ids.get(&node).copied()
    }

    fn nearest(&self, project: usize, framework: &Framework) -> Option<usize> {
        let targets = self.drafts[project].targets.iter().enumerate();
        let same = targets
            .clone()
            .find(|(_, target)| target.framework == *framework)
            .map(|(index, _)| index);
        same.or_else(|| {
            framework.nearest_or_fallback(targets.map(|(index, target)| (&target.framework, index)))
        })
    }

    /// The projects that `start` reaches, itself first, nearer ones before farther. As in a
    /// restore, each is taken for the framework nearest to that of `start`.
    fn walk(&self, start: Node) -> Vec<Visit<'a>> {
        let framework = &self.target(start).framework;
        let mut visits = vec![Visit {
            project: start.0,
            target: Some(start.1),
            parent: None,
            assets: Assets::ALL,
            direct: None,
            is_restored: true,
        }];
        let mut places = vec![None; self.drafts.len()];
        places[start.0] = Some(0);
        let mut pending = std::collections::VecDeque::from([0]);
        while let Some(index) = pending.pop_front() {
            let Visit { project, target: Some(target), assets, .. } = visits[index] else {
                continue;
            };
            for &(need, project) in
                self.links[project][target].iter().filter(|(it, _)| it.seen_by != SeenBy::Build)
            {
                let Some(assets) = flowing(need.flow, index, assets) else { continue };
                let place = *places[project].get_or_insert(visits.len());
                if let Some(known) = visits.get_mut(place) {
                    if !known.assets.has(assets) {
                        pending.push_back(place);
                    }
                    known.assets = known.assets.with(assets);
                    continue;
                }
                let direct = (index == 0).then_some(need);
                let target = self.choose_target(project, framework, direct);
                visits.push(Visit {
                    project,
                    target,
                    parent: Some(index),
                    assets,
                    direct,
                    is_restored: true,
                });
                pending.push_back(place);
            }
        }
        for &(need, project) in
            self.links[start.0][start.1].iter().filter(|(it, _)| it.seen_by == SeenBy::Build)
        {
            let (place, direct) = (*places[project].get_or_insert(visits.len()), Some(need));
            if place == visits.len() {
                let target = self.choose_target(project, framework, direct);
                visits.push(Visit {
                    project,
                    target,
                    parent: Some(0),
                    assets: Assets::NONE,
                    direct,
                    is_restored: false,
                });
            } else if place > 0 {
                visits[place].direct = direct;
            }
        }
        visits
    }

    /// The target that a direct reference insists on; or else the nearest, or else the first.
    fn choose_target(
        &self,
        project: usize,
        framework: &Framework,
        direct: Option<&ProjectNeed>,
    ) -> Option<usize> {
        let targets = &self.drafts[project].targets;
        let insisted = direct.and_then(|need| need.framework.as_ref());
        let insisted = insisted
            .and_then(|alias| targets.iter().position(|it| it.alias.eq_ignore_ascii_case(alias)));
        insisted.or_else(|| self.nearest(project, framework)).or((!targets.is_empty()).then_some(0))
    }

    pub fn reach(&self, start: Node, problems: &mut Vec<Problem>) -> Reach {
        let (own, mut reach) = (self.target(start), Reach::default());
        for (index, visit) in self.walk(start).iter().enumerate() {
            let target = visit.target.map(|target| self.target((visit.project, target)));
            let needs = target
                .map(|target| &target.needs)
                .filter(|_| own.needs.uses_package_graph && visit.is_restored);
            let requests = needs.iter().flat_map(|needs| &needs.packages).filter_map(|need| {
                Some(Request {
                    name: need.name.clone(),
                    range: need.range.clone(),
                    assets: flowing(need.flow, index, visit.assets)?,
                })
            });
            reach.declarers.push(Declarer { parent: visit.parent, requests: requests.collect() });
            let shared = needs
                .iter()
                .flat_map(|needs| &needs.shared_frameworks)
                .filter(|(_, flows)| index == 0 || *flows);
            reach.shared_frameworks.extend(shared.map(|(name, _)| name.clone()));
            if let Some(target) = visit.target
                && index > 0
                && visit.is_restored
            {
                reach.restored_with.push((visit.project, target));
            }
            let is_compiled_against = match visit.direct {
                Some(need) => need.seen_by != SeenBy::Restore,
                None => {
                    index > 0
                        && own.needs.sees_transitive_projects
                        && visit.assets.has(Assets::COMPILE)
                }
            };
            if is_compiled_against {
                self.add_project(start, visit, &mut reach, problems);
            }
        }
        reach
    }

    fn add_project(
        &self,
        start: Node,
        visit: &Visit,
        reach: &mut Reach,
        problems: &mut Vec<Problem>,
    ) {
        let (own, draft) = (self.target(start), &self.drafts[visit.project]);
        let name = || self.context.show(&draft.origin);
        let aliases = visit.direct.map(|need| need.aliases.clone()).unwrap_or_default();
        let node = visit.target.map(|target| (visit.project, target));
        let built = || {
            node.and_then(|node| {
                self.context
                    .vfs
                    .find(&super::inputs::output_assembly(&self.target(node).evaluation))
            })
        };
        if let Some(compilation) = node.and_then(|node| self.id_of(node)) {
            if Some(compilation) > self.id_of(start) {
                return problems.push(Problem::new(
                    "reference_cycle",
                    format!("the reference to {} closes a cycle, and is left out", name()),
                ));
            }
            if visit.direct.is_some_and(|need| need.framework.is_none())
                && self.nearest(visit.project, &own.framework).is_none()
            {
                let message = format!(
                    "{} has no framework that {} can use, so its first is taken",
                    name(),
                    own.alias
                );
                problems.push(Problem::new("incompatible_reference", message));
            }
            reach.projects.push(ProjectReference {
                compilation,
                aliases,
                is_direct: visit.direct.is_some(),
            });
        } else if let Some(assembly) = built() {
            reach.built.push((assembly, aliases));
        } else {
            let (code, cause) = match draft.status {
                ProjectStatus::Skipped => {
                    ("reference_not_built", "is not a C# project, and has not been built")
                }
                _ => ("reference_not_loaded", "did not load"),
            };
            problems.extend(
                visit.direct.map(|_| {
                    Problem::new(code, format!("the referenced project {} {cause}", name()))
                }),
            );
            reach.missing.push(name());
        }
    }
}

/// What comes through a reference of the project at `index` in a walk, to which `arrived` came.
fn flowing(flow: Flow, index: usize, arrived: Assets) -> Option<Assets> {
    if index == 0 { Some(flow.own) } else { flow.passed_on.map(|assets| assets.within(arrived)) }
}
