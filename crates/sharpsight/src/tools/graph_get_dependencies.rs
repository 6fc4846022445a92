//! `graph_get_dependencies`: what a type depends on, and what depends on it.

use serde_json::{Map, json};
use sharpsight_analysis::graph::{Direction, Graph, Neighbour};

use super::graphs::{self, Source};
use super::parts;
use crate::answer::{Entry, List, Output, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "graph_get_dependencies",
    title: "Neighbours of a type",
    description: "The types that a type depends on and that depend on it, with counts by kind of \
                  use, which grep cannot roll up.",
    core: false,
    effects: Effects::READS,
    arguments: &[
        shared::SYMBOL,
        &[Argument::new("direction", Kind::OneOf(&["out", "in"]), "Default both").unlisted()],
        shared::FILTERS,
        shared::ANSWER,
    ],
    fields: &[
        ("symbol", "object"),
        ("total", "integer"),
        ("complete", "boolean"),
        ("neighbors", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let source = Source::of(call)?;
    let graph = &source.graph(call)?;
    let node = source.node(call, graph, "symbol")?;
    let mut neighbours = graph.neighbours(node);
    neighbours.retain(|it| {
        call.arguments.text("direction").is_none_or(|wanted| wanted == direction(it).0)
    });
    let mut report = graphs::report_on(graph, node);
    let outgoing = neighbours.iter().filter(|it| it.direction == Direction::Out).count();
    report.digest.push(format!("{outgoing} out, then {} in", neighbours.len() - outgoing));
    let entries = neighbours
        .iter()
        .map(|it| Entry::new(graphs::origin(graph, it.node), move || row(graph, it)));
    report.lists.push(List::new("neighbors", ("neighbour", "neighbours"), entries));
    source.answer(call, graph, report, graph.doubts_about_all_of(node))
}

fn direction(neighbour: &Neighbour) -> (&'static str, &'static str) {
    if neighbour.direction == Direction::Out { ("out", "depends on") } else { ("in", "used by") }
}

fn row(graph: &Graph, neighbour: &Neighbour) -> Row {
    let (node, (direction, heading)) = (&graph.nodes[neighbour.node], direction(neighbour));
    let counts: Vec<_> = neighbour
        .counts
        .iter()
        .map(|(kind, count)| format!("{} {count}", kind.name().to_lowercase()))
        .collect();
    let kinds: Map<_, _> = neighbour
        .counts
        .iter()
        .map(|(kind, count)| (kind.name().to_owned(), json!(count)))
        .collect();
    let fields = json!({"direction": direction, "edgeKinds": kinds, "site": graphs::site(graph, &neighbour.example)});
    Row {
        headings: vec![heading.to_owned()],
        text: parts::columns([
            Some(node.name()),
            Some(counts.join(", ")),
            node.in_test.then(|| "test".to_owned()),
        ]),
        json: parts::joined(graphs::node_json(graph, neighbour.node), fields),
    }
}
