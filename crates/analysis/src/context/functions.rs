//! Which lambdas, method groups and local functions of a body run when the body does.

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_semantic::{Body, Bound, BoundId, Model, Symbol, Usage, Use};
use sharpsight_syntax::Span;

/// Whether some code runs when the body around it does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Runs {
    /// It is in a function that is only stored or declared.
    Never,
    /// It is in a function that is passed to a call, as in `items.Select(x => Price(x))`.
    Maybe,
    Surely,
}

#[derive(Default)]
pub(super) struct Functions {
    all: Vec<Function>,
    /// The calls of delegates and function pointers.
    invocations: Vec<Span>,
}

struct Function {
    /// For a method group, this is the span of its name.
    span: Span,
    /// Whether it runs when the code directly around it does.
    runs: Runs,
}

impl Functions {
    pub fn of(body: &Body, uses: &[Use], model: &Model) -> Self {
        let mut functions = Self::default();
        // The position in `all` of each local function, by the offset of its name.
        let mut locals = FxHashMap::default();
        // Parents come before their children, so an argument is in here before it is reached.
        let mut passed: FxHashSet<BoundId> = FxHashSet::default();
        for id in body.descendants() {
            let span = body[id].span;
            let runs = if passed.contains(&id) { Runs::Maybe } else { Runs::Never };
            match body.shape(id) {
                Bound::Lambda { .. } => functions.all.push(Function { span, runs }),
                Bound::MethodReference { site, .. } => {
                    functions.all.push(Function { span: site, runs })
                }
                Bound::LocalFunction { function, .. } => {
                    if let Some(at) = model.member(function).local_at() {
                        locals.insert(at, functions.all.len());
                    }
                    functions.all.push(Function { span, runs: Runs::Never });
                }
                Bound::Call { call, .. } => {
                    let is_of_delegate = model.is_delegate(call.target.container);
                    if is_of_delegate && model.member(call.target.id).name == "Invoke" {
                        functions.invocations.push(call.site);
                    }
                    passed.extend(body.children(id));
                }
                Bound::IndirectCall { .. } => functions.invocations.push(span),
                Bound::Unresolved { operands, .. } => passed.extend(operands),
                Bound::Convert { operand: function, .. } | Bound::DelegateCreation { function }
                    if runs == Runs::Maybe =>
                {
                    passed.insert(function);
                }
                _ => {}
            }
        }
        functions.follow_local_calls(uses, &locals);
        functions
    }

    /// A local function runs as surely as its surest call. That call may lie in another local
    /// function, so this repeats until nothing changes.
    fn follow_local_calls(&mut self, uses: &[Use], locals: &FxHashMap<u32, usize>) {
        let mut calls = Vec::new();
        for found in uses {
            if matches!(found.usage, Usage::Call | Usage::MethodGroup)
                && let Ok(Symbol::Local { at, .. }) = found.target
                && let Some(&callee) = locals.get(&at)
            {
                calls.push((found.site, callee));
            }
        }
        while let Some(&(site, callee)) =
            calls.iter().find(|&&(site, callee)| self.runs_at(site) > self.all[callee].runs)
        {
            self.all[callee].runs = self.runs_at(site);
        }
    }

    /// Whether the code at a site runs, which takes every function around it to run.
    pub fn runs_at(&self, site: Span) -> Runs {
        let around = self.all.iter().filter(|function| function.span.covers(site));
        around.map(|function| function.runs).min().unwrap_or(Runs::Surely)
    }

    /// Where each function starts that is neither called nor passed.
    pub fn idle(&self) -> impl Iterator<Item = u32> {
        let idle = self.all.iter().filter(|function| function.runs == Runs::Never);
        idle.map(|function| function.span.start)
    }

    /// Where a delegate or a function pointer is called, in code that may run.
    pub fn invocations(&self) -> impl Iterator<Item = u32> {
        let running = self.invocations.iter().filter(|&&span| self.runs_at(span) != Runs::Never);
        running.map(|span| span.start)
    }
}
