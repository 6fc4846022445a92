//! What the engine promises to every domain, shown by one that tracks which methods are sure to
//! have been called.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sharpsight_metadata::embedded::{self, Framework, Pack};
use sharpsight_syntax::{ParseOptions, outline};

use super::{Domain, Flow, Fork};
use crate::{
    Bound, BoundId, CompilationId, CompilationInput, FileId, Model, Reference, ReferenceTarget,
};

/// The names of the methods, or nothing where no path leads.
type Called = Option<BTreeSet<String>>;

/// The states around each statement, by the offset at which it starts.
#[derive(Default)]
struct Calls {
    before: BTreeMap<u32, Called>,
    after: BTreeMap<u32, Called>,
}

impl Domain for Calls {
    type State = Called;
    type Subject = ();
    type Effects = ();

    fn unreachable() -> Called {
        None
    }

    fn join(&self, into: &mut Called, other: Called) -> bool {
        let joined = match (into.clone(), other) {
            (Some(first), Some(second)) => Some(&first & &second),
            (first, second) => first.or(second),
        };
        std::mem::replace(into, joined.clone()) != joined
    }

    fn expression(flow: &mut Flow<'_, Self>, id: BoundId) {
        if let Bound::Call { call, .. } = flow.shape(id)
            && let Some(called) = &mut flow.state
        {
            called.insert(flow.m.member(call.target.id).name.as_str().to_owned());
        }
    }

    fn subject(_: &mut Flow<'_, Self>, _: BoundId, _: &[BoundId]) {}

    fn pattern(flow: &mut Flow<'_, Self>, _: BoundId, _: &()) -> Fork<Called> {
        flow.take_fork()
    }

    fn local_function(_: &mut Flow<'_, Self>, _: BoundId) {}

    fn record_effects(flow: &mut Flow<'_, Self>, walk: impl FnOnce(&mut Flow<'_, Self>)) {
        walk(flow);
    }

    fn widen_for_exception(&self, _: &mut Called, _: &()) {}

    fn run_finally(&self, exit: &mut Called, end: &Called, _: &()) {
        *exit = match (exit.take(), end) {
            (Some(before), Some(end)) => Some(&before | end),
            _ => None,
        };
    }

    fn enter(flow: &mut Flow<'_, Self>, statement: BoundId) {
        flow.domain.before.insert(flow.node(statement).span.start, flow.state.clone());
    }

    fn leave(flow: &mut Flow<'_, Self>, statement: BoundId) {
        flow.domain.after.insert(flow.node(statement).span.start, flow.state.clone());
    }
}

struct Analysis {
    code: String,
    calls: Calls,
    exits: Vec<String>,
}

impl Analysis {
    fn of(statements: &str) -> Analysis {
        let code = format!(
            "class T {{ void A() {{}} void B() {{}} void C() {{}}
                void Run(bool b, int n) {{ {statements} }} }}"
        );
        let tree = Arc::new(outline(code.as_str(), &ParseOptions::default()));
        let reference = |assembly| Reference {
            target: ReferenceTarget::Assembly { assembly, is_framework: true },
            aliases: Vec::new(),
        };
        let assemblies = embedded::assemblies(Framework::Net10, Pack::NetCore);
        let model = Model::new(vec![CompilationInput {
            files: vec![Arc::clone(&tree)],
            references: assemblies.into_iter().map(reference).collect(),
            ..CompilationInput::default()
        }]);
        let file = FileId { compilation: CompilationId(0), index: 0 };
        let sites = model.bodies(file, &tree);
        let body =
            model.bind(&tree, sites.iter().max_by_key(|site| site.span.start).unwrap(), None);

        let start = Some(BTreeSet::new());
        let mut flow = Flow::new(model.cx(file.compilation), &body, Calls::default(), start);
        let exits = flow.solve(|flow| flow.statement(body.root)).unwrap();
        let exits = exits.iter().map(|exit| shown(&exit.state)).collect();
        Analysis { code, calls: flow.domain, exits }
    }

    /// The states before and after the statement that starts with this text.
    fn around(&self, text: &str) -> [String; 2] {
        let offset = self.code.find(text).unwrap() as u32;
        [shown(&self.calls.before[&offset]), shown(&self.calls.after[&offset])]
    }
}

fn shown(state: &Called) -> String {
    match state {
        Some(called) => called.iter().cloned().collect(),
        None => "unreachable".to_owned(),
    }
}

#[test]
fn each_exit_has_run_the_finally_blocks_on_its_way() {
    let analysis = Analysis::of(
        "if (n == 0) return;
        try {
            try { if (b) return; A(); } finally { B(); }
            if (n == 1) return;
        } finally { C(); }",
    );
    assert_eq!(analysis.exits, ["", "BC", "ABC", "ABC"]);
}

#[test]
fn a_finally_block_runs_on_break_and_on_goto() {
    let analysis = Analysis::of(
        "while (true) { try { A(); break; } finally { B(); } }
        try { goto end; } finally { C(); }
        end: return;",
    );
    assert_eq!(analysis.around("while"), ["", "AB"]);
    assert_eq!(analysis.around("end:"), ["ABC", "unreachable"]);
}

#[test]
fn a_domain_sees_each_rung_of_a_ladder_as_a_statement() {
    let analysis = Analysis::of("A(); if (b) { } else if (n == 1) B(); else { B(); C(); }");
    assert_eq!(analysis.around("if (b)"), ["A", "A"]);
    assert_eq!(analysis.around("if (n"), ["A", "AB"]);
}

#[test]
fn a_domain_sees_whether_a_switch_section_runs_off_its_end() {
    let analysis = Analysis::of("switch (n) { case 1: A(); case 2: B(); break; }");
    assert_eq!(analysis.around("case 1"), ["", "A"]);
    assert_eq!(analysis.around("case 2"), ["", "unreachable"]);
}

#[test]
fn a_jump_backwards_is_followed_until_the_states_settle() {
    let analysis =
        Analysis::of("if (b) goto last; A(); first: B(); return; last: C(); goto first;");
    assert_eq!(analysis.exits, ["B", "unreachable"]);
}
