//! What a stretch of code does with the variables that are declared outside it.
//!
//! The stretch is walked as if none of them had a value. So each one that is reported needs the
//! value from before, and each that is assigned at the end gets one on every path.

use super::variables::{Root, width};
use super::{Assignment, Need};
use crate::flow::engine::{Domain, Flow};
use crate::model::Cx;
use crate::{Body, Bound, BoundId, Name, Symbol, Ty};

/// A variable that is declared outside a region.
#[derive(Clone, Copy)]
pub struct Outer {
    pub symbol: Symbol,
    pub name: Name,
    pub ty: Ty,
}

#[derive(Default)]
pub struct Region {
    /// The variables whose earlier values it may read.
    pub flows_in: Vec<Symbol>,
    /// Those that have a value of its own wherever it runs to its end.
    pub always_assigned: Vec<Symbol>,
    /// Whether it can run to its end.
    pub completes: bool,
}

/// `parts` are some statements in a row, or one expression. Where the walk does not settle, every
/// variable flows in.
pub(crate) fn region(
    cx: Cx<'_>,
    body: &Body,
    text: &str,
    parts: &[BoundId],
    outer: &[Outer],
) -> Region {
    let mut domain = Assignment { text, ..Assignment::default() };
    for variable in outer {
        let width = Some(width(cx, variable.ty)).filter(|&width| width > 0);
        domain.variables.add(Root::Variable(variable.symbol), variable.name, variable.ty, 0, width);
    }
    // Nothing assigns this bit, so only unreachable code lacks it.
    let witness = domain.variables.bit_count;
    domain.variables.bit_count += 1;
    let start = domain.at_start(cx);
    let mut flow = Flow::new(cx, body, domain, start);
    let exits = flow.solve(|flow| {
        flow.domain.found.clear();
        flow.domain.reported.clear();
        for &part in parts {
            match body[part].ty.is_some()
                && !matches!(body.shape(part), Bound::ExpressionStatement { .. })
            {
                true => Assignment::expression(flow, part),
                false => flow.statement(part),
            }
        }
    });
    let Some(end) = exits.and_then(|mut exits| exits.pop()) else {
        return Region {
            flows_in: outer.iter().map(|it| it.symbol).collect(),
            completes: true,
            ..Region::default()
        };
    };
    let reads = flow.domain.found.iter().filter(|found| matches!(found.need, Need::Read(_)));
    let mut flows_in: Vec<_> = reads.filter_map(|found| found.variable).collect();
    // The analysis reports no read of a value without fields, or of an unknown type.
    flows_in.extend(outer.iter().filter(|it| width(cx, it.ty) == 0).map(|it| it.symbol));
    let is_assigned = |variable: &&Outer| {
        let storage = flow.domain.variables.find(Root::Variable(variable.symbol));
        storage.is_some_and(|storage| !end.state.contains_any(storage.bits))
    };
    Region {
        flows_in,
        always_assigned: outer.iter().filter(is_assigned).map(|it| it.symbol).collect(),
        completes: end.state.contains_any(witness..witness + 1),
    }
}
