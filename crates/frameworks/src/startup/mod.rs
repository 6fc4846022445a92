//! Follows the code that configures an application, through variables, helpers and lambdas, to a
//! list of steps.
//!
//! A helper is walked once for each call, with that call's values and type arguments, so a route
//! gets the prefix of the group that it was given, and a generic helper registers the types that it
//! was called with.
//!
//! `roots` chooses where to start. An [`Evaluator`] then works out `expressions`, reads
//! `invocations`, and enters `helpers` and `functions`. The calls into frameworks become steps in
//! `services`, `builders` and `containers`, and `settings` for a whole application. `statements`
//! keeps the conditions that they depend on, and `reflection` follows loops over an assembly's types.

mod builders;
mod carriers;
mod containers;
mod conventions;
mod evaluator;
mod expressions;
mod functions;
mod helpers;
mod invocations;
mod reflection;
mod roots;
mod services;
mod settings;
mod standing;
mod statements;
mod truth;
mod value;

use sharpsight_navigation::{Entity, Scope};
use sharpsight_semantic::{CompilationId, FileId, MemberId, Ty};

pub(super) use conventions::version;
pub(super) use evaluator::{Evaluator, FrameId};
pub use roots::may_configure;
pub(super) use settings::{PageScope, Setting, SettingKind};
pub(super) use statements::negation;
pub(super) use value::{
    Invocation, Operand, UNKNOWN_END, UNKNOWN_START, Value, is_partly_unknown, one_line,
    unknown_text,
};

use super::attributes::authorization::Demand;
use super::context::Context;
use super::tables::{Mapping, Registers};

/// What startup code does, in the order in which it does it.
#[derive(Default)]
pub(super) struct Setup<'s> {
    pub steps: Vec<Step<'s>>,
    pub settings: Vec<Setting>,
    builders: Vec<Builder>,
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
    /// All the conditions and loops around it.
    conditions: Vec<String>,
    /// The outermost code that leads here, if that is an extension method which nothing calls.
    pub uncalled: Option<MemberId>,
    /// The outermost call of a generic helper that leads here, which chose the types.
    pub generic_call: Option<(FileId, u32)>,
}

pub(super) enum Action<'s> {
    /// A `Map…` call. `builder` is the endpoint's own, which the call gives back.
    Endpoint { builder: BuilderId, mapping: Mapping, handler: Option<Handler<'s>> },
    /// A `Use…` call on a pipeline.
    Middleware { pipeline: BuilderId },
    /// A call on a service collection. It holds none if no table explains the call.
    Service(Option<Registers>),
}

/// The function that serves an endpoint.
pub(super) struct Handler<'s> {
    /// None for a lambda or a local function.
    pub method: Option<Entity<'s>>,
    /// The lambda or the local function.
    pub lambda: Option<Entity<'s>>,
    pub authorization: Vec<Demand>,
    pub parameters: Vec<Ty>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct BuilderId(usize);

/// An application, a branch of its pipeline, a group of routes or an endpoint. What is demanded of
/// one applies to all below it, even when that is added after them.
#[derive(Default)]
struct Builder {
    parent: Option<BuilderId>,
    prefix: String,
    authorization: Vec<Demand>,
    order: Option<i32>,
    /// The API versions that it has, and those of them that it is mapped to.
    versions: Vec<String>,
    mapped_versions: Vec<String>,
    is_branch: bool,
    is_endpoint: bool,
}

impl Setup<'_> {
    /// The route prefixes of a builder and of those around it, outermost first.
    pub fn prefixes(&self, builder: BuilderId) -> impl Iterator<Item = &str> {
        self.lineage(builder).into_iter().map(|builder| builder.prefix.as_str())
    }

    /// What is demanded of a step's builder. A condition of the step itself is none of the demand.
    pub fn authorization(&self, builder: BuilderId, step: &Step) -> Vec<Demand> {
        let lineage = self.lineage(builder).into_iter();
        let mut demands: Vec<_> = lineage.flat_map(|it| it.authorization.clone()).collect();
        for demand in &mut demands {
            demand.conditions.retain(|condition| !step.conditions.contains(condition));
        }
        demands
    }

    pub fn parent(&self, BuilderId(position): BuilderId) -> Option<BuilderId> {
        self.builders[position].parent
    }

    pub fn order(&self, builder: BuilderId) -> Option<i32> {
        self.lineage(builder).iter().rev().find_map(|builder| builder.order)
    }

    pub fn versions(&self, builder: BuilderId) -> Vec<String> {
        let lineage = self.lineage(builder);
        match lineage.iter().rfind(|builder| !builder.mapped_versions.is_empty()) {
            Some(nearest) => nearest.mapped_versions.clone(),
            None => lineage.iter().flat_map(|builder| builder.versions.clone()).collect(),
        }
    }

    /// How many branches of the pipeline a builder lies in.
    pub fn branches_around(&self, builder: BuilderId) -> usize {
        self.lineage(builder).iter().filter(|builder| builder.is_branch).count()
    }

    /// One sentence for each thing that may hide a step.
    pub fn gaps(&self, cx: &Context) -> Vec<String> {
        let mut gaps = Scope::everything(cx.snapshot).gaps();
        if let Some((file, at)) = self.cut_at {
            gaps.push(format!("startup code was too deep to follow at {}", cx.location(file, at)));
        }
        gaps
    }

    fn add_builder(&mut self, parent: Option<BuilderId>, prefix: String) -> BuilderId {
        self.builders.push(Builder { parent, prefix, ..Builder::default() });
        BuilderId(self.builders.len() - 1)
    }

    fn builder_mut(&mut self, BuilderId(position): BuilderId) -> &mut Builder {
        &mut self.builders[position]
    }

    /// A builder and those around it, outermost first.
    fn lineage(&self, innermost: BuilderId) -> Vec<&Builder> {
        let mut lineage = Vec::new();
        let mut next = Some(innermost);
        while let Some(BuilderId(position)) = next {
            lineage.push(&self.builders[position]);
            next = self.builders[position].parent;
        }
        lineage.reverse();
        lineage
    }
}
