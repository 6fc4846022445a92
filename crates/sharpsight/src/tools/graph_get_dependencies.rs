//! `graph_get_dependencies`: what a type depends on, and what depends on it.

use serde_json::{Map, json};
use sharpsight_analysis::graph::{Direction, Graph, Neighbour};

use super::graphs::{self, Source};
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
    if let Some(wanted) = call.arguments.text("direction") {
        neighbours.retain(|neighbour| direction_name(neighbour.direction) == wanted);
    }

    let mut report = graphs::report_on(graph, node);
    let outgoing = neighbours.iter().filter(|it| it.direction == Direction::Out).count();
    report.digest.push(format!("{outgoing} out, then {} in", neighbours.len() - outgoing));
    let entries = neighbours
        .iter()
        .map(|it| Entry::new(graphs::origin(graph, it.node), move || row(graph, it)));
    report.lists.push(List::new("neighbors", ("neighbour", "neighbours"), entries));
    source.answer(call, graph, report, graph.doubts_about_all_of(node))
}

fn direction_name(direction: Direction) -> &'static str {
    match direction {
        Direction::Out => "out",
        Direction::In => "in",
    }
}

fn row(graph: &Graph, neighbour: &Neighbour) -> Row {
    let heading = match neighbour.direction {
        Direction::Out => "depends on",
        Direction::In => "used by",
    };
    let mut counts = Vec::new();
    let mut kinds = Map::new();
    for (kind, count) in &neighbour.counts {
        counts.push(format!("{} {count}", kind.name().to_lowercase()));
        kinds.insert(kind.name().to_owned(), json!(count));
    }
    let fields = json!({
        "direction": direction_name(neighbour.direction),
        "edgeKinds": kinds,
        "site": graphs::site(graph, neighbour.example.at),
    });
    graphs::node_row(graph, neighbour.node, heading.to_owned(), &counts.join(", "), fields)
}
