//! An estimate as a snapshot's evidence: its variables lettered, and its steps placed.

use sharpsight_syntax::Span;

use crate::analysis::Placer;
use crate::big_o::{self, Assumption, Estimate, spelled};
use crate::growth::{Bound, Var, letter};
use crate::snapshot::{self, Evidence, Extent, Step, StepEstimate, status};

const MAX_DEPTH: usize = 8;
const MAX_STEPS: usize = 64;

/// Those of the bound first: parameters in their order, then the others.
fn variables(estimate: &Estimate) -> Vec<Var> {
    let position = |var: &Var| {
        estimate
            .parameters
            .iter()
            .position(|name| var.path.split(['.', '[']).next() == Some(name))
            .unwrap_or(usize::MAX)
    };
    let mut order: Vec<Var> = estimate.cost.vars().into_iter().cloned().collect();
    order.sort_by_key(position);
    for var in estimate
        .steps
        .iter()
        .take(MAX_STEPS)
        .filter_map(|step| step.cost.as_ref().ok())
        .flat_map(Bound::vars)
    {
        order.extend((!order.contains(var)).then(|| var.clone()));
    }
    order
}

/// Also gives the text of what could be costed.
pub(crate) fn evidence(
    estimate: Option<&Estimate>,
    placer: &Placer,
    member: Span,
) -> (String, Evidence) {
    let absent = Estimate {
        obstacle: Some(big_o::Obstacle { reason: "unsupportedOperation", what: String::new() }),
        ..Estimate::default()
    };
    let estimate = estimate.unwrap_or(&absent);
    let (order, reason) = (variables(estimate), estimate.obstacle.as_ref().map(|it| it.reason));
    let guarantees = [(Assumption::Hashing, "expected"), (Assumption::Amortized, "amortized")];
    let guarantee = guarantees
        .into_iter()
        .find(|it| estimate.assumptions.contains(&it.0))
        .map_or("worstCaseUpperBound", |it| it.1);
    let step = |index: usize, depth: usize, step: &big_o::Step| {
        let start = placer.units(step.span.start);
        let extent = Extent {
            relative_start: start.saturating_sub(placer.units(member.start)),
            length: placer.units(step.span.end) - start,
        };
        let used = step
            .cost
            .as_ref()
            .ok()
            .or((index == 0).then_some(&estimate.cost))
            .map(Bound::vars)
            .unwrap_or_default();
        let named = order
            .iter()
            .enumerate()
            .filter(|(_, var)| used.contains(var))
            .map(|(at, var)| format!("{} = {}{}", letter(at), spelled(&var.path), var.measure));
        let assumptions =
            estimate.assumptions.iter().filter(|_| index == 0).map(|it| it.describe());
        Step {
            identity: format!(
                "{index:04}:{}{}:{depth}:{}:{}:{}",
                step.kind[..1].to_uppercase(),
                &step.kind[1..],
                extent.relative_start,
                extent.length,
                step.operation
            ),
            kind: step.kind.into(),
            origin: match step.kind {
                "knownOperation" => "knownOperationRegistry",
                "sourceCall" => "sourceAnalysis",
                _ => "syntax",
            }
            .into(),
            operation: step.operation.clone(),
            location: Some(extent),
            depth,
            dimensions: named.collect(),
            estimate: StepEstimate {
                status: status(step.cost.is_ok()),
                value: step.cost.as_ref().ok().map(|cost| cost.text(&order)),
                guarantee: if step.cost.is_ok() { guarantee } else { "unknown" }.into(),
                assumptions: assumptions
                    .map(|(kind, words)| snapshot::Assumption {
                        kind: kind.into(),
                        description: words.into(),
                    })
                    .collect(),
            },
            composition: Some(if step.kind == "loop" { "nested" } else { "sequential" }.into()),
            unknown_reason: step.cost.as_ref().err().map(|&reason| reason.into()),
            line: placer.tree.line_index().line(step.span.start),
        }
    };
    let whole = big_o::Step {
        kind: "analysis",
        operation: "member".to_owned(),
        span: member,
        depth: 0,
        cost: reason.map_or_else(|| Ok(estimate.cost.clone()), Err),
    };
    let inner = estimate
        .steps
        .iter()
        .filter(|it| it.depth < MAX_DEPTH)
        .take(MAX_STEPS - 1)
        .zip(1..)
        .map(|(it, index)| step(index, it.depth + 1, it));
    let steps: Vec<_> = [step(0, 0, &whole)].into_iter().chain(inner).collect();
    let evidence = Evidence {
        is_truncated: steps.len() <= estimate.steps.len(),
        maximum_depth: MAX_DEPTH,
        maximum_steps: MAX_STEPS,
        unknown_reason: reason.map(Into::into),
        steps,
    };
    (estimate.cost.text(&order), evidence)
}
