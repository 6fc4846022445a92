//! Follows the code that configures an application, through variables, helpers and lambdas, to a
//! list of steps.
//!
//! A helper is walked once for each call, with that call's values and type arguments, so a route
//! gets the prefix of the group that it was given, and a generic helper registers the types that it
//! was called with.

mod calls;
mod evaluator;
mod library;
mod value;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{AnalysisError, Entity, Scope, inputs_of};
use sharpsight_semantic::{
    BodySite, BoundId, BoundKind, CompilationId, FileId, MemberFlags, MemberId, Symbol, Ty,
};

pub(super) use evaluator::Evaluator;
pub(super) use value::{Invocation, Operand, UNKNOWN_MARKS, Value, one_line};

use super::context::{Context, Evidence};
use super::tables::{self, Mapping, Registers, simple_name};

/// What startup code does, in the order in which it does it.
#[derive(Default)]
pub(super) struct Setup<'s> {
    pub steps: Vec<Step<'s>>,
    scopes: Vec<RouteScope>,
    /// Where a limit first stopped the walk.
    cut_at: Option<(FileId, u32)>,
}

pub(super) struct Step<'s> {
    pub action: Action<'s>,
    pub call: Invocation<'s>,
    /// The compilation of the outermost code that leads here: the application, unless nothing calls
    /// that code.
    pub root: Option<CompilationId>,
    /// The innermost condition that it depends on.
    pub condition: Option<String>,
}

pub(super) enum Action<'s> {
    Endpoint(usize, Mapping, Option<Handler<'s>>),
    Middleware(usize),
    /// None for a call on a service collection that no table explains.
    Service(Option<Registers>),
}

pub(super) struct Handler<'s> {
    /// None for a lambda or a local function.
    pub method: Option<Entity<'s>>,
    pub authorization: Vec<String>,
    pub parameters: Vec<Ty>,
}

/// A builder of routes. A convention applies to all below it, even when it is added after them.
#[derive(Default)]
struct RouteScope {
    parent: Option<usize>,
    prefix: String,
    authorization: Vec<String>,
    is_branch: bool,
}

/// What there is to walk, and how far the walk has come.
#[derive(Default)]
struct Targets {
    /// The members whose code may configure something.
    members: FxHashSet<MemberId>,
    /// Those of them that are extension methods, by name.
    extensions: FxHashMap<&'static str, Vec<(MemberId, CompilationId)>>,
    visited: FxHashSet<BodySite>,
    /// The lambdas and local functions that are being walked.
    running: Vec<(usize, BoundId)>,
    root: Option<CompilationId>,
    /// Set below a helper that was found by its name.
    evidence: Option<Evidence>,
}

impl<'s> Setup<'s> {
    pub fn follow(cx: &Context<'s>) -> Result<Self, AnalysisError> {
        cx.control.report("Following startup code");
        let types = tables::BUILDERS.iter().map(|(dotted, _)| simple_name(dotted));
        let registrations = tables::DISTINCT_REGISTRATIONS.iter().map(|&(name, _)| name);
        let mappings = tables::MAPPINGS.iter().map(|&(name, _)| name).filter(|&name| name != "Map");
        let words: Vec<_> =
            types.chain(registrations).chain(mappings).chain(tables::BUILDER_SOURCES).collect();
        let sites = cx.code_spelling(&words);
        cx.control.check()?;

        let member_of = |site: &BodySite| cx.entity(site.owner?).member();
        let mut evaluator = Evaluator::new(cx);
        let (mut called, mut called_by_name) = (FxHashSet::default(), FxHashSet::default());
        for &site in &sites {
            if let Some(id) = member_of(site).filter(|&id| evaluator.targets.members.insert(id))
                && cx.model.member(id).flags.contains(MemberFlags::EXTENSION)
                && !cx.model.signature(id).parameters.is_empty()
            {
                let named = evaluator.targets.extensions.entry(cx.model.member(id).name.as_str());
                named.or_default().push((id, site.place.file.compilation));
            }
            let body = cx.body(site);
            for id in body.descendants() {
                match &body[id].kind {
                    BoundKind::Call(call) => {
                        called.insert(cx.model.home(Symbol::Member(call.target.id)))
                    }
                    BoundKind::MethodReference { method, .. } => {
                        called.insert(cx.model.home(Symbol::Member(method.id)))
                    }
                    BoundKind::Unresolved(failure) => called_by_name.insert(failure.name),
                    _ => false,
                };
            }
        }
        // What a caller may reach comes last, so that it is walked by itself only if none did.
        let may_be_called = |site: &BodySite| {
            member_of(site).is_some_and(|id| {
                let member = cx.model.member(id);
                called.contains(&Symbol::Member(id))
                    || called_by_name.contains(&member.name)
                    || member.is_override()
                    || !cx.model.implemented(id).is_empty()
            })
        };
        let is_test =
            |site: &BodySite| inputs_of(cx.snapshot, site.place.file.compilation).is_test_project;
        let mut roots = sites;
        roots.sort_by_cached_key(|site| (is_test(site), may_be_called(site)));
        for site in roots {
            if !evaluator.targets.visited.contains(site) {
                evaluator.targets.root = Some(site.place.file.compilation);
                evaluator.active.extend(member_of(site));
                evaluator.run(site, Vec::new(), Vec::new());
                evaluator.active.clear();
                evaluator.library_calls.clear();
            }
        }
        cx.control.check()?;
        Ok(evaluator.setup)
    }

    /// A scope and those around it, outermost first.
    fn lineage(&self, scope: usize) -> Vec<&RouteScope> {
        let positions = std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent);
        let mut lineage: Vec<_> = positions.map(|scope| &self.scopes[scope]).collect();
        lineage.reverse();
        lineage
    }

    pub fn prefixes(&self, scope: usize) -> impl Iterator<Item = &str> {
        self.lineage(scope).into_iter().map(|scope| scope.prefix.as_str())
    }

    pub fn authorization(&self, scope: usize) -> impl Iterator<Item = String> {
        self.lineage(scope).into_iter().flat_map(|scope| scope.authorization.iter().cloned())
    }

    /// How many branches of the pipeline a scope lies in.
    pub fn branches_around(&self, scope: usize) -> usize {
        self.lineage(scope).iter().filter(|scope| scope.is_branch).count()
    }

    /// One sentence for each thing that may hide a step.
    pub fn gaps(&self, cx: &Context) -> Vec<String> {
        let cut = self.cut_at.map(|(file, at)| {
            format!("startup code was too deep to follow at {}", cx.location(file, at))
        });
        Scope::everything(cx.snapshot).gaps().into_iter().chain(cut).collect()
    }
}
