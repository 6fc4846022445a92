//! Which variables are read before they have a value (the standard's "Definite assignment").
//!
//! The state is the set of what may still be unassigned, so paths join by union, and in unreachable
//! code it is empty. All the variables of a body are in it from the start, which is why a jump over
//! a declaration needs no care.
//!
//! Where code could not be bound, as much is taken to be assigned as any reading of it would allow.

mod bits;
mod conditions;
mod expressions;
mod functions;
mod regions;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_syntax::Span;

use self::bits::Bits;
pub(crate) use self::expressions::logical_operator;
use self::functions::{OpenFunction, Summary};
pub(crate) use self::regions::region;
pub use self::regions::{Outer, Region};
pub(crate) use self::variables::Field;
use self::variables::{Root, Storage, Variables, width};
use super::engine::{Domain, Flow, Fork};
use crate::model::Cx;
use crate::{Body, Bound, BoundId, MemberId, Name, RefKind, Symbol, Ty};

/// What the analysis must know of the member whose body it walks.
pub(crate) struct Owner<'a> {
    pub member: Option<MemberId>,
    /// The struct that a constructor must fill, which it need not from C# 11 on.
    pub filled: Option<Ty>,
    /// That of the whole file.
    pub text: &'a str,
    /// Code that is taken to have an error. After a `&&` or `||` in it that could not be bound, the
    /// compiler forgets what depended on the outcome.
    pub faulty: Span,
}

/// A variable that lacks a value where it needs one.
pub(crate) struct Unassigned {
    pub need: Need,
    /// It is `None` for the `this` of a struct's constructor.
    pub variable: Option<Symbol>,
    pub name: Name,
    pub ty: Ty,
    /// The field that lacks it, if it is not the whole variable.
    pub field: Option<Field>,
}

#[derive(Clone, Copy)]
pub(crate) enum Need {
    /// This node reads it, or uses a local function that does.
    Read(BoundId),
    /// It belongs to the caller of `function`, which returns by `statement` or by reaching its end.
    Exit { function: BoundId, statement: Option<BoundId> },
}

/// `nodes` are those of the body, parents first.
pub(crate) fn unassigned_variables(
    cx: Cx<'_>,
    body: &Body,
    nodes: &[BoundId],
    owner: &Owner<'_>,
) -> Vec<Unassigned> {
    let mut domain = Assignment { text: owner.text, faulty: owner.faulty, ..Assignment::default() };
    domain.declare_all(cx, body, nodes, owner);
    if domain.variables.bit_count == 0 {
        return Vec::new();
    }
    let start = domain.at_start(cx);
    let mut flow = Flow::new(cx, body, domain, start);
    let exits = flow.solve(|flow| {
        flow.domain.found.clear();
        flow.domain.reported.clear();
        flow.statement(body.root);
    });
    let Some(exits) = exits else { return Vec::new() };
    flow.check_exits(body.root, &exits);
    flow.domain.found
}

type Walk<'a, 't> = Flow<'a, Assignment<'t>>;

#[derive(Default)]
struct Assignment<'t> {
    text: &'t str,
    faulty: Span,
    variables: Variables,
    /// What each function must assign before it returns, by its node.
    outputs: FxHashMap<BoundId, Vec<Root>>,
    summaries: FxHashMap<MemberId, Summary>,
    /// The innermost local function around the current point.
    open: Option<OpenFunction>,
    /// The latest `a?.B(out x)`, and the state if it did not stop at a null.
    when_not_null: Option<(BoundId, Bits)>,
    found: Vec<Unassigned>,
    /// Each variable, and each field, is reported once.
    reported: FxHashSet<(usize, usize, Option<Field>)>,
}

impl Assignment<'_> {
    fn declare_all(&mut self, cx: Cx<'_>, body: &Body, nodes: &[BoundId], owner: &Owner<'_>) {
        if let Some(member) = owner.member {
            self.declare_out_parameters(cx, body, body.root, cx.m.defining_part(member));
        }
        if let Some(ty) = owner.filled {
            self.declare_output(cx, body, body.root, Root::This, "this".into(), ty);
        }
        let mut bare = FxHashSet::<BoundId>::default();
        for &id in nodes {
            match body.shape(id) {
                Bound::LocalDeclaration { declarators } => {
                    bare.extend(declarators.iter().filter(|&&it| body.children(it).count() == 0));
                }
                Bound::Declare { symbol: symbol @ Symbol::Local { name, at }, .. } => {
                    let Some(ty) = body[id].ty else { continue };
                    let width = bare.contains(&id).then(|| width(cx, ty));
                    self.variables.add(Root::Variable(symbol), name, ty, at, width);
                }
                Bound::LocalFunction { function, body: Some(_), .. } => {
                    self.declare_out_parameters(cx, body, id, function);
                }
                Bound::Lambda { parameters, .. } => self.declare_lambda(cx, body, id, parameters),
                _ => {}
            }
        }
    }

    fn declare_out_parameters(&mut self, cx: Cx<'_>, body: &Body, node: BoundId, id: MemberId) {
        for parameter in &cx.m.signature(id).parameters {
            if parameter.ref_kind == RefKind::Out {
                let name = parameter.name;
                let root = Root::Variable(Symbol::Parameter { name, owner: Some(id) });
                self.declare_output(cx, body, node, root, name, parameter.ty);
            }
        }
    }

    fn declare_lambda(&mut self, cx: Cx<'_>, body: &Body, lambda: BoundId, own: &[BoundId]) {
        let Some(signature) = body[lambda].ty.and_then(|ty| cx.m.invoke_signature(ty)) else {
            return;
        };
        for (&declared, parameter) in own.iter().zip(&signature.parameters) {
            if parameter.ref_kind == RefKind::Out
                && let Bound::Declare { symbol, .. } = body.shape(declared)
                && let Symbol::LambdaParameter { name, .. } = symbol
            {
                self.declare_output(cx, body, lambda, Root::Variable(symbol), name, parameter.ty);
            }
        }
    }

    fn declare_output(
        &mut self,
        cx: Cx<'_>,
        body: &Body,
        function: BoundId,
        root: Root,
        name: Name,
        ty: Ty,
    ) {
        self.variables.add(root, name, ty, body[function].span.start, Some(width(cx, ty)));
        self.outputs.entry(function).or_default().push(root);
    }

    /// Nothing is assigned yet, but for the fields of `this` that have initializers.
    fn at_start(&self, cx: Cx<'_>) -> Bits {
        let mut state = Bits::of(0..self.variables.bit_count);
        let Some(this) = self.variables.find(Root::This) else { return state };
        for part in self.variables.parts(cx, &this) {
            let member = part.field.and_then(|field| field.member);
            if member.is_some_and(|id| functions::has_initializer(cx.m, id)) {
                state.remove(part.bits);
            }
        }
        state
    }

    /// The bits of the variables that are declared in some code.
    fn declared_in(&self, code: Span) -> Bits {
        let mut bits = Bits::default();
        for variable in self.variables.all.iter().filter(|it| code.contains(it.declared_at)) {
            bits.insert(variable.bits.clone());
        }
        bits
    }

    fn report(&mut self, need: Need, storage: &Storage) {
        let found = &self.variables.all[storage.variable];
        let variable = match found.root {
            Root::Variable(symbol) => Some(symbol),
            Root::This => None,
        };
        let (name, ty) = (found.name, found.ty);
        self.found.push(Unassigned { need, variable, name, ty, field: storage.field });
    }
}

impl Walk<'_, '_> {
    /// Requires a value in `storage`, for the node `reader`.
    fn read(&mut self, reader: BoundId, storage: &Storage) {
        if !self.state.contains_any(storage.bits.clone()) || self.defer_to_callers(storage) {
            return;
        }
        let key = (storage.variable, storage.bits.start, storage.field);
        if width(self.cx, storage.ty) > 0 && self.domain.reported.insert(key) {
            self.domain.report(Need::Read(reader), storage);
        }
    }
}

impl Domain for Assignment<'_> {
    type State = Bits;
    type Subject = ();
    type Effects = ();

    fn unreachable() -> Bits {
        Bits::default()
    }

    fn join(&self, into: &mut Bits, other: Bits) -> bool {
        into.unite(&other)
    }

    fn expression(flow: &mut Flow<'_, Self>, id: BoundId) {
        flow.evaluate(id);
    }

    fn subject(flow: &mut Flow<'_, Self>, value: BoundId, _: &[BoundId]) {
        flow.expression(value);
    }

    fn pattern(flow: &mut Flow<'_, Self>, pattern: BoundId, _: &()) -> Fork<Bits> {
        let fork = flow.take_fork();
        flow.with_pattern_variables(fork, pattern)
    }

    fn local_function(flow: &mut Flow<'_, Self>, id: BoundId) {
        flow.summarize(id);
    }

    fn record_effects(flow: &mut Flow<'_, Self>, walk: impl FnOnce(&mut Flow<'_, Self>)) {
        walk(flow);
    }

    fn widen_for_exception(&self, _: &mut Bits, _: &()) {}

    fn run_finally(&self, exit: &mut Bits, end: &Bits, _: &()) {
        exit.intersect(end);
    }

    fn mark_undecided(&self, state: &mut Bits) {
        *state = Bits::default();
    }

    fn enter(flow: &mut Flow<'_, Self>, statement: BoundId) {
        // The call of an iterator returns before any of its code has run.
        if let Some(open) = &mut flow.domain.open
            && let Bound::YieldReturn { .. } | Bound::YieldBreak = flow.body.shape(statement)
        {
            open.when_suspended = Bits::of(0..flow.domain.variables.bit_count);
        }
    }
}
