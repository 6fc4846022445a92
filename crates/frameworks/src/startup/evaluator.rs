//! The state of a walk through startup code, and the runs of bodies that it is made of.

use std::mem;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_semantic::{
    Body, BodyKind, BodySite, Bound, BoundId, CompilationId, FileId, MemberId, Name, Symbol, Ty,
    TypeParamId,
};

use super::roots::StartupCode;
use super::statements::Condition;
use super::value::{Function, Invocation, LibraryCall, Operand, Value};
use super::{Action, Setup, Step};
use crate::context::{Context, Evidence};

/// Helpers that call one another twice can be entered exponentially often.
const MAX_FRAMES: usize = 200_000;

#[derive(Clone, Copy, PartialEq)]
pub struct FrameId(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Variable {
    /// A parameter goes by its name alone, since its owner differs between the halves of a partial
    /// method.
    Parameter(Name),
    Local(Symbol),
    This,
}

impl From<Symbol> for Variable {
    fn from(symbol: Symbol) -> Self {
        match symbol {
            Symbol::Parameter { name, .. } => Self::Parameter(name),
            local => Self::Local(local),
        }
    }
}

/// What a call gives to the type parameters and parameters of a member.
#[derive(Default)]
pub(super) struct Inputs<'s> {
    pub types: Vec<(TypeParamId, Ty)>,
    pub values: Vec<(Variable, Value<'s>)>,
}

/// One run of a body.
pub(super) struct Frame<'s> {
    pub file: FileId,
    pub body: Arc<Body>,
    types: Vec<(TypeParamId, Ty)>,
    pub variables: FxHashMap<Variable, Value<'s>>,
    /// Its local functions, and the lambdas that have been met so far.
    pub functions: Vec<NestedFunction>,
}

#[derive(Clone, Copy)]
pub(super) struct NestedFunction {
    pub node: BoundId,
    /// Whether it has been walked, or has been found to be no startup code.
    pub is_settled: bool,
}

pub struct Evaluator<'a, 's> {
    pub(super) cx: &'a Context<'s>,
    pub(super) startup_code: StartupCode,

    // What the walk has found.
    pub(super) setup: Setup<'s>,
    pub(super) visited: FxHashSet<BodySite>,
    /// Frames are never dropped, since a lambda may outlive the run that made it.
    frames: Vec<Frame<'s>>,
    /// The builders that were stored in fields and properties.
    pub(super) fields: FxHashMap<MemberId, Value<'s>>,
    /// Whether each type that has been met carries a builder.
    pub(super) carriers: FxHashMap<Ty, bool>,
    /// The calls into libraries since the current root began.
    pub(super) library_calls: Vec<LibraryCall>,

    // Where the walk is.
    /// The compilation of the outermost code that leads here.
    pub(super) root: Option<CompilationId>,
    /// `Named` below a helper that was found by its name.
    pub(super) evidence: Evidence,
    /// The members that are being walked, outermost first.
    pub(super) active: Vec<MemberId>,
    /// The lambdas and local functions that are being walked.
    pub(super) running: Vec<Function>,
    /// The outermost code, if it is an extension method that nothing calls.
    pub(super) uncalled: Option<MemberId>,
    /// The outermost call of a generic helper that is being walked.
    pub(super) generic_call: Option<(FileId, u32)>,
    /// The conditions and loops around the current place, outermost first.
    pub(super) conditions: Vec<Condition>,
    /// The `a` of an `a?.B`, until `B` takes it.
    pub(super) tested: Option<Value<'s>>,
    /// What the function that is being walked has returned so far.
    pub(super) returned: Vec<Operand<'s>>,
    /// How many nodes are being evaluated.
    pub(super) depth: usize,
}

impl<'a, 's> Evaluator<'a, 's> {
    pub fn new(cx: &'a Context<'s>) -> Self {
        Self {
            cx,
            startup_code: StartupCode::default(),
            setup: Setup::default(),
            visited: FxHashSet::default(),
            frames: Vec::new(),
            fields: FxHashMap::default(),
            carriers: FxHashMap::default(),
            library_calls: Vec::new(),
            root: None,
            evidence: Evidence::Bound,
            active: Vec::new(),
            running: Vec::new(),
            uncalled: None,
            generic_call: None,
            conditions: Vec::new(),
            tested: None,
            returned: Vec::new(),
            depth: 0,
        }
    }

    pub fn context(&self) -> &'a Context<'s> {
        self.cx
    }

    /// Starts a run of a body, of whose inputs nothing is known.
    pub fn open(&mut self, site: &BodySite) -> FrameId {
        self.open_with(site, Inputs::default())
    }

    /// Starts a run of a member's body, with the inputs that a call gives to it.
    pub fn open_for(
        &mut self,
        site: &BodySite,
        member: MemberId,
        call: &Invocation<'s>,
    ) -> FrameId {
        self.open_with(site, self.inputs_for(member, call))
    }

    fn open_with(&mut self, site: &BodySite, inputs: Inputs<'s>) -> FrameId {
        let body = self.cx.body(site);
        // A local function can be called before its declaration is met.
        let functions = body
            .descendants()
            .filter(|&id| matches!(body.shape(id), Bound::LocalFunction { .. }))
            .map(|node| NestedFunction { node, is_settled: false })
            .collect();
        let variables = inputs.values.into_iter().collect();
        let file = site.place.file;
        self.frames.push(Frame { file, body, types: inputs.types, variables, functions });
        FrameId(self.frames.len() - 1)
    }

    pub(super) fn frame(&self, FrameId(position): FrameId) -> &Frame<'s> {
        &self.frames[position]
    }

    pub(super) fn frame_mut(&mut self, FrameId(position): FrameId) -> &mut Frame<'s> {
        &mut self.frames[position]
    }

    pub(super) fn body(&self, frame: FrameId) -> Arc<Body> {
        self.frame(frame).body.clone()
    }

    pub(super) fn source(&self, frame: FrameId, id: BoundId) -> &'s str {
        let Frame { file, body, .. } = self.frame(frame);
        self.cx.text(*file, body[id].span)
    }

    /// A type with the type arguments of a run put in.
    pub(super) fn type_in(&self, frame: FrameId, ty: Ty) -> Ty {
        self.cx.substitute(ty, &self.frame(frame).types)
    }

    pub(super) fn record(&mut self, action: Action<'s>, call: Invocation<'s>) {
        self.setup.steps.push(Step {
            action,
            call,
            root: self.root,
            condition: self.branch_conditions().pop(),
            conditions: self.all_conditions(),
            uncalled: self.uncalled,
            generic_call: self.generic_call,
        });
    }

    /// Walks a member of the source, unless it is being walked already. Gives what it returns.
    pub(super) fn enter(&mut self, member: MemberId, inputs: Inputs<'s>) -> Value<'s> {
        if self.active.contains(&member) {
            return Value::Unknown;
        }
        let Some(site) = self.cx.code_of(member) else { return Value::Unknown };
        self.active.push(member);
        let value = self.run(site, inputs);
        self.active.pop();
        value
    }

    /// Walks a body, and then each of its functions that nothing called, since something else may.
    pub(super) fn run(&mut self, site: &BodySite, inputs: Inputs<'s>) -> Value<'s> {
        if self.frames.len() >= MAX_FRAMES || self.cx.control.check().is_err() {
            self.setup.cut_at.get_or_insert((site.place.file, site.span.start));
            return Value::Unknown;
        }
        self.visited.insert(*site);
        let frame = self.open_with(site, inputs);
        let body = self.body(frame);
        let outer = mem::take(&mut self.returned);
        if site.kind == BodyKind::Initializer {
            for part in body.children(body.root) {
                let operand = self.operand(frame, part);
                self.returned.push(operand);
            }
        } else {
            self.walk_in_turn(frame, &body, body.children(body.root));
        }
        let returned = mem::replace(&mut self.returned, outer);

        // Walking one function may add the lambdas inside it to the list.
        let mut next = 0;
        while let Some(&NestedFunction { node, is_settled }) = self.frame(frame).functions.get(next)
        {
            if !is_settled {
                self.conditions.push(Condition::of_uncalled_function());
                self.apply(&Value::Function(Function { frame, node }), Vec::new());
                self.conditions.pop();
            }
            next += 1;
        }
        Value::common_to(&returned)
    }
}
