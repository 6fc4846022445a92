//! An estimate as a snapshot's evidence: its variables lettered, and its steps placed.

use std::collections::BTreeSet;

use sharpsight_syntax::Span;

use crate::big_o::{self, Assumption, Estimate, Obstacle, Reason, StepKind, root_of, size_name};
use crate::growth::{Growth, Var};
use crate::notation::letter;
use crate::placer::Placer;
use crate::snapshot::{self, Evidence, Extent, Step, StepEstimate, status};

const MAX_DEPTH: usize = 8;
const MAX_STEPS: usize = 64;

/// Gives the text of what could be costed, and the evidence for it. The first step is the member as
/// a whole.
pub(crate) fn evidence(
    estimate: Option<&Estimate>,
    placer: &Placer,
    member: Span,
) -> (String, Evidence) {
    let obstacle = Obstacle { reason: Reason::UnsupportedOperation, what: String::new() };
    let absent = Estimate { obstacle: Some(obstacle), ..Estimate::default() };
    let estimate = estimate.unwrap_or(&absent);
    let writer = StepWriter { estimate, order: variables(estimate), placer, member };

    let mut steps = vec![writer.whole()];
    for step in estimate.steps.iter().filter(|step| step.depth < MAX_DEPTH).take(MAX_STEPS - 1) {
        steps.push(writer.step(steps.len(), step.depth + 1, step));
    }
    let evidence = Evidence {
        is_truncated: steps.len() <= estimate.steps.len(),
        maximum_depth: MAX_DEPTH,
        maximum_steps: MAX_STEPS,
        unknown_reason: estimate.obstacle.as_ref().map(|it| it.reason.name().into()),
        steps,
    };
    (estimate.cost.text(&writer.order), evidence)
}

/// The variables in the order of their letters. Those of the total come first, and among them the
/// parameters in their own order.
fn variables(estimate: &Estimate) -> Vec<Var> {
    let mut order: Vec<Var> = estimate.cost.vars().into_iter().cloned().collect();
    order.sort_by_key(|var| {
        let position = estimate.parameters.iter().position(|name| name == root_of(&var.path));
        position.unwrap_or(usize::MAX)
    });
    let costs = estimate.steps.iter().take(MAX_STEPS).filter_map(|step| step.cost.as_ref().ok());
    for var in costs.flat_map(Growth::vars) {
        if !order.contains(var) {
            order.push(var.clone());
        }
    }
    order
}

struct StepWriter<'a, 'p> {
    estimate: &'a Estimate,
    order: Vec<Var>,
    placer: &'a Placer<'p>,
    member: Span,
}

impl StepWriter<'_, '_> {
    /// The step that holds the total and the assumptions.
    fn whole(&self) -> Step {
        let cost = match &self.estimate.obstacle {
            Some(obstacle) => Err(obstacle.reason),
            None => Ok(self.estimate.cost.clone()),
        };
        let operation = "member".to_owned();
        let whole =
            big_o::Step { kind: StepKind::Analysis, operation, span: self.member, depth: 0, cost };
        let mut step = self.step(0, 0, &whole);
        // Even where there is an obstacle, the cost of the rest is shown, and needs its letters.
        step.dimensions = self.dimensions(self.estimate.cost.vars());
        for assumption in &self.estimate.assumptions {
            let (kind, words) = assumption.describe();
            let assumption = snapshot::Assumption { kind: kind.into(), description: words.into() };
            step.estimate.assumptions.push(assumption);
        }
        step
    }

    fn step(&self, index: usize, depth: usize, step: &big_o::Step) -> Step {
        let start = self.placer.units(step.span.start);
        let relative_start = start.saturating_sub(self.placer.units(self.member.start));
        let length = self.placer.units(step.span.end) - start;
        let (initial, rest) = step.kind.name().split_at(1);
        let identity = format!(
            "{index:04}:{}{rest}:{depth}:{relative_start}:{length}:{}",
            initial.to_uppercase(),
            step.operation
        );
        let origin = match step.kind {
            StepKind::KnownOperation => "knownOperationRegistry",
            StepKind::SourceCall => "sourceAnalysis",
            StepKind::Loop | StepKind::Analysis => "syntax",
        };
        let composition = if step.kind == StepKind::Loop { "nested" } else { "sequential" };
        let cost = step.cost.as_ref().ok();
        Step {
            identity,
            kind: step.kind.name().into(),
            origin: origin.into(),
            operation: step.operation.clone(),
            location: Some(Extent { relative_start, length }),
            depth,
            dimensions: self.dimensions(cost.map(Growth::vars).unwrap_or_default()),
            estimate: StepEstimate {
                status: status(cost.is_some()),
                value: cost.map(|cost| cost.text(&self.order)),
                guarantee: if cost.is_some() { self.guarantee() } else { "unknown" }.into(),
                assumptions: Vec::new(),
            },
            composition: Some(composition.into()),
            unknown_reason: step.cost.as_ref().err().map(|reason| reason.name().into()),
            line: self.placer.tree.line_index().line(step.span.start),
        }
    }

    /// What the letters of some variables stand for: `n = orders.Count`.
    fn dimensions(&self, vars: BTreeSet<&Var>) -> Vec<String> {
        let mut dimensions = Vec::new();
        for (position, var) in self.order.iter().enumerate() {
            if vars.contains(var) {
                dimensions.push(format!("{} = {}", letter(position), size_name(var)));
            }
        }
        dimensions
    }

    fn guarantee(&self) -> &'static str {
        if self.estimate.assumptions.contains(&Assumption::Hashing) {
            "expected"
        } else if self.estimate.assumptions.contains(&Assumption::Amortized) {
            "amortized"
        } else {
            "worstCaseUpperBound"
        }
    }
}
