//! Big-O over the bound form. Callees are summarized before their callers, so that no result
//! depends on an order.

mod calls;
mod evidence;
mod framework;
mod library;
mod loops;
mod recursion;
mod tree;
mod values;
mod walk;
mod writes;

use std::sync::OnceLock;

use petgraph::graph::{DiGraph, NodeIndex};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sharpsight_semantic::{
    Body, BodyKind, BodySite, BoundKind, MemberFlags, MemberId, MemberKind, Model, Symbol,
};
use sharpsight_syntax::{AccessorKind, Shape, Span};
use sharpsight_workspace::{Control, Snapshot, WorkspaceError};

pub use self::evidence::{Assumption, Estimate, Obstacle, Step};
use self::tree::Code;
pub use self::tree::spelled;
use self::values::Value;
use self::walk::Walker;
use crate::growth::Bound;

#[derive(Clone)]
struct Summary {
    estimate: Estimate,
    result: Value,
    /// What it adds to its inputs.
    growth: Vec<(String, Bound)>,
}

enum Callee<'a> {
    Compiled,
    /// It has no code: an automatic property, a default constructor.
    Trivial,
    /// It has several implementations, or none.
    Open,
    Missing,
    Recursive,
    /// With whether it stands in for an abstract member.
    Known(&'a Summary, bool),
}

enum Target {
    Compiled,
    Trivial,
    Open,
    Missing,
    Code(BodySite, bool),
}

struct Unit {
    site: BodySite,
    body: Body,
    summary: OnceLock<Summary>,
}

/// Some bodies, and all that they call.
pub struct Program<'s> {
    snapshot: &'s Snapshot,
    /// Of each virtual member, by its documentation id.
    implementations: FxHashMap<String, Vec<MemberId>>,
    units: Vec<Unit>,
    positions: FxHashMap<BodySite, usize>,
}

struct Callees<'a>(&'a Program<'a>);

impl<'a> Callees<'a> {
    fn of(&self, member: MemberId, is_write: bool, is_base: bool) -> Callee<'a> {
        match self.0.target(member, is_write, is_base) {
            Target::Compiled => Callee::Compiled,
            Target::Trivial => Callee::Trivial,
            Target::Open => Callee::Open,
            Target::Missing => Callee::Missing,
            Target::Code(site, is_sole) => self.0.units[self.0.positions[&site]]
                .summary
                .get()
                .map_or(Callee::Recursive, |it| Callee::Known(it, is_sole)),
        }
    }
}

fn parameter_names(model: &Model, member: MemberId) -> Vec<String> {
    model.signature(member).parameters.iter().map(|it| it.name.to_string()).collect()
}

/// Those of the newest framework of each project.
fn implementations(snapshot: &Snapshot) -> FxHashMap<String, Vec<MemberId>> {
    let model = snapshot.model();
    let is_product = |id: &sharpsight_semantic::FileId| {
        !snapshot.solution().compilations[id.compilation.0 as usize].is_test_project
    };
    let files =
        snapshot.files().par_iter().filter_map(|file| file.ids.last().copied()).filter(is_product);
    let of_file = |file| {
        let members = model
            .declarations(file)
            .into_iter()
            .filter_map(|it| if let Symbol::Member(id) = it.symbol { Some(id) } else { None });
        let bases = |id: MemberId| {
            let overridden = std::iter::successors(model.overridden(id).map(|it| it.id), |&it| {
                Some(model.overridden(it)?.id)
            });
            let all = overridden
                .take(64)
                .chain(model.implemented(id).into_iter().map(|it| it.id))
                .filter(|&it| model.is_source(model.member(it).owner));
            all.filter_map(|base| Some((model.doc_id(Symbol::Member(base))?, id)))
                .collect::<Vec<_>>()
        };
        members
            .filter(|&id| model.member(id).kind != MemberKind::Field)
            .flat_map(bases)
            .collect::<Vec<_>>()
    };
    let mut found = FxHashMap::<_, Vec<_>>::default();
    files
        .flat_map_iter(of_file)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|(base, id)| found.entry(base).or_default().push(id));
    found
}

impl<'s> Program<'s> {
    pub fn new(
        snapshot: &'s Snapshot,
        roots: Vec<BodySite>,
        control: &Control,
    ) -> Result<Self, WorkspaceError> {
        let implementations =
            if roots.is_empty() { FxHashMap::default() } else { implementations(snapshot) };
        let mut program =
            Self { snapshot, implementations, units: Vec::new(), positions: FxHashMap::default() };
        let (mut wave, mut calls) = (roots, Vec::new());
        while !wave.is_empty() {
            wave.retain(|&site| {
                let next = program.positions.len();
                *program.positions.entry(site).or_insert(next) == next
            });
            let bind = |&site: &BodySite| {
                let body = snapshot.model().bind(
                    snapshot.outline(site.place.file),
                    &site,
                    Some(control.cancellation()),
                );
                control.check().map(|()| {
                    (program.called(&body), Unit { site, body, summary: OnceLock::new() })
                })
            };
            let (called, units): (Vec<_>, Vec<_>) =
                wave.par_iter().map(bind).collect::<Result<Vec<_>, _>>()?.into_iter().unzip();
            wave = called.concat();
            calls.extend(called);
            program.units.extend(units);
        }
        for level in program.levels(&calls) {
            control.check()?;
            level.par_iter().for_each(|cycle| program.summarize(cycle));
        }
        Ok(program)
    }

    /// The groups of bodies that call each other, each at a level above those that it calls.
    fn levels(&self, calls: &[Vec<BodySite>]) -> Vec<Vec<Vec<usize>>> {
        let mut graph = DiGraph::<(), ()>::new();
        calls.iter().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(calls.iter().enumerate().flat_map(|(from, all)| {
            all.iter().map(move |to| (NodeIndex::new(from), NodeIndex::new(self.positions[to])))
        }));
        let (mut level_of, mut levels) = (vec![0; calls.len()], Vec::<Vec<_>>::new());
        for cycle in petgraph::algo::kosaraju_scc(&graph) {
            let level = cycle
                .iter()
                .flat_map(|&it| graph.neighbors(it))
                .map(|it| level_of[it.index()])
                .max()
                .unwrap_or(0);
            cycle.iter().for_each(|it| level_of[it.index()] = level + 1);
            levels.resize(levels.len().max(level + 1), Vec::new());
            levels[level].push(cycle.into_iter().map(NodeIndex::index).collect());
        }
        levels
    }

    fn code<'a>(&'a self, unit: &'a Unit) -> Code<'a> {
        Code {
            model: self.snapshot.model(),
            body: &unit.body,
            text: self.snapshot.outline(unit.site.place.file).text(),
        }
    }

    /// Members that call each other are solved as one that calls itself, which needs like
    /// parameters.
    fn summarize(&self, cycle: &[usize]) {
        let callees = Callees(self);
        let summarize = |&at: &usize| {
            let unit = &self.units[at];
            let names = if let Some(Symbol::Member(id)) = unit.site.owner {
                parameter_names(self.snapshot.model(), id)
            } else {
                Vec::new()
            };
            Walker::new(self.code(unit), &callees, unit.body.root).summarize(names)
        };
        let mut summaries: Vec<_> = cycle.par_iter().map(summarize).collect();
        if cycle.len() > 1 {
            let is_solved = summaries.iter().all(|it| {
                it.estimate.obstacle.is_none()
                    && it.estimate.parameters == summaries[0].estimate.parameters
            });
            let cost = summaries
                .iter()
                .fold(Bound::ONE, |sum, it| sum.plus(&it.estimate.cost).plus(&it.result.deferred));
            let assumptions: std::collections::BTreeSet<_> =
                summaries.iter().flat_map(|it| it.estimate.assumptions.clone()).collect();
            for Summary { estimate, .. } in &mut summaries {
                if is_solved {
                    (estimate.cost, estimate.assumptions) =
                        (cost.clone().bounded(), assumptions.clone());
                } else {
                    estimate.obstacle.get_or_insert(Obstacle {
                        reason: "cycleBoundary",
                        what: format!("recursion among {} members", cycle.len()),
                    });
                }
            }
        }
        cycle
            .iter()
            .zip(summaries)
            .for_each(|(&at, summary)| _ = self.units[at].summary.set(summary));
    }

    fn called(&self, body: &Body) -> Vec<BodySite> {
        let mut found = Vec::new();
        let targets: rustc_hash::FxHashSet<_> = body
            .descendants()
            .filter(|&id| matches!(body[id].kind, BoundKind::Assign { .. }))
            .flat_map(|id| {
                let code = Code { model: self.snapshot.model(), body, text: "" };
                code.assigned(body[id].children[0], body[id].children[1]).into_iter().map(|it| it.0)
            })
            .collect();
        for id in body.descendants() {
            let member = match &body[id].kind {
                BoundKind::Call(call) => call.target.id,
                BoundKind::Member { member, .. }
                | BoundKind::MethodReference { method: member, .. } => member.id,
                _ => continue,
            };
            let code = Code { model: self.snapshot.model(), body, text: "" };
            let is_base = body[id]
                .children
                .first()
                .is_some_and(|&it| code.is(code.bare(it), sharpsight_syntax::Kind::Base));
            if let Target::Code(site, _) = self.target(member, targets.contains(&id), is_base) {
                found.push(site);
            }
        }
        found
    }

    fn target(&self, id: MemberId, is_write: bool, is_base: bool) -> Target {
        let (model, member) = (self.snapshot.model(), self.snapshot.model().member(id));
        if !model.is_source(member.owner) {
            return Target::Compiled;
        } else if member.kind == MemberKind::Field || member.local_at().is_some() {
            return Target::Trivial;
        }
        let is_abstract = member.flags.contains(MemberFlags::ABSTRACT);
        if !is_base
            && member
                .flags
                .intersects(MemberFlags::ABSTRACT | MemberFlags::VIRTUAL | MemberFlags::OVERRIDE)
        {
            let all = model
                .doc_id(Symbol::Member(id))
                .and_then(|id| self.implementations.get(&id))
                .into_iter()
                .flatten();
            match all
                .filter(|&&it| !model.member(it).flags.contains(MemberFlags::ABSTRACT))
                .collect::<Vec<_>>()[..]
            {
                [] if !is_abstract => {}
                [&only] if is_abstract => return self.body_of(only, is_write, true),
                _ => return Target::Open,
            }
        }
        self.body_of(id, is_write, false)
    }

    fn body_of(&self, id: MemberId, is_write: bool, is_sole: bool) -> Target {
        let model = self.snapshot.model();
        let Some(place) = model.place(id).filter(|_| !model.member(id).is_synthesized()) else {
            return Target::Trivial;
        };
        let tree = self.snapshot.outline(place.file);
        let is_wanted = |site: &&BodySite| {
            let BodyKind::Code { accessor } = site.kind else { return false };
            let tree = self.snapshot.outline(site.place.file);
            let writes = accessor.is_some_and(|it| {
                !matches!(tree.node(it).shape(), Shape::Accessor { kind: AccessorKind::Get, .. })
            });
            writes == is_write
                && matches!(site.owner, Some(Symbol::Member(own)) if [own, model.defining_part(own)].iter().any(|&it| model.place(it) == Some(place)))
                && crate::members::body_of(tree.node(accessor.unwrap_or(site.place.node))).is_some()
        };
        let files = [place.file]
            .into_iter()
            .chain(model.parts(model.member(id).owner).iter().map(|part| part.file));
        let is_bodiless = model.member(id).kind == MemberKind::Method
            && !model.is(model.signature(id).ty, sharpsight_semantic::Known::Void)
            || matches!(tree.node(place.node).shape(), Shape::Method { modifiers, .. } if modifiers.contains(sharpsight_syntax::Modifiers::EXTERN));
        let is_bodiless = is_bodiless
            && model.written_attributes(Symbol::Member(id), "GeneratedRegex").is_empty();
        let found = files
            .take(if model.member(id).kind == MemberKind::Method { usize::MAX } else { 1 })
            .find_map(|file| self.snapshot.bodies(file).iter().find(is_wanted));
        found.map_or(if is_bodiless { Target::Missing } else { Target::Trivial }, |site| {
            Target::Code(*site, is_sole)
        })
    }

    pub fn into_bodies(self) -> Vec<Body> {
        self.units.into_iter().map(|unit| unit.body).collect()
    }

    /// Of a root, or of the lambda or local function in it that has this span.
    pub fn estimate(&self, site: &BodySite, nested: Option<Span>) -> Option<Estimate> {
        let unit = &self.units[*self.positions.get(site)?];
        let Summary { mut estimate, result, .. } = match nested {
            None => unit.summary.get()?.clone(),
            Some(span) => {
                let code = self.code(unit);
                let is_it = |id: &_| {
                    matches!(code.kind(*id), BoundKind::Lambda | BoundKind::LocalFunction(_))
                        && unit.body[*id].span.covers(span)
                };
                let function = unit.body.descendants().filter(is_it).last()?;
                let names = match code.kind(function) {
                    BoundKind::LocalFunction(id) => parameter_names(code.model, *id),
                    _ => code.children(function).iter().filter_map(|&it| code.key(it)).collect(),
                };
                Walker::new(code, &Callees(self), function).summarize(names)
            }
        };
        estimate
            .assumptions
            .extend((!result.deferred.is_constant()).then_some(Assumption::OneEnumeration));
        estimate.cost = estimate.cost.plus(&result.deferred).bounded();
        Some(estimate)
    }
}
