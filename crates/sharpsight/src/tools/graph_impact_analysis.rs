//! `graph_impact_analysis`: every type that depends on a symbol, however far away.

use serde_json::json;
use sharpsight_analysis::graph::{Affected, Graph, Impact, MayRun};

use super::graphs::{self, Source};
use crate::answer::{Entry, List, Output, Row};
use crate::error::ToolError;
use crate::registry::{Effects, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "graph_impact_analysis",
    title: "Impact of a change",
    description: "Every type that depends on a type or member, nearest first, through interfaces \
                  and injection too, where grep sees one step.",
    core: false,
    effects: Effects::READS,
    arguments: &[shared::SYMBOL, shared::FILTERS, shared::ANSWER],
    fields: &[
        ("symbol", "object"),
        ("total", "integer"),
        ("complete", "boolean"),
        ("affected", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let source = Source::of(call)?;
    let graph = &source.graph(call)?;
    let node = source.node(call, graph, "symbol")?;
    let Impact { affected, reached } =
        MayRun::of(graph, call.control)?.impact(node, call.control)?;
    let mut report = graphs::report_on(graph, node);
    let levels = affected.chunk_by(|a, b| a.distance == b.distance);
    let counts: Vec<_> =
        levels.map(|level| format!("{} at {}", level.len(), level[0].distance)).collect();
    report.digest.push(format!("by distance: {}", counts.join(", ")));
    if graph.lacks_implementations(node) {
        let message = "no source implements this interface, so a proxy or reflection does, and is \
                       not followed";
        report.notes.push(message.to_owned());
        report.set("diagnostics", json!([{"code": "reflection_blind_spot", "message": message}]));
    }
    let entries = affected
        .iter()
        .map(|it| Entry::new(graphs::origin(graph, it.node), move || row(graph, it)));
    let list = List::new("affected", ("affected type", "affected types"), entries);
    report.lists.push(list.counting_files());
    source.answer(call, graph, report, graph.doubts_about(reached.into_iter()))
}

fn row(graph: &Graph, affected: &Affected) -> Row {
    let target = &graph.nodes[affected.through];
    let target_name = target.entity().map_or_else(|| target.id(), |entity| entity.short_name());
    let through = format!("{} {target_name}", affected.relation.to_lowercase().replace('_', " "));
    let fields = json!({
        "distance": affected.distance,
        "edge": affected.relation,
        "through": target.id(),
        "site": graphs::site(graph, affected.at),
    });
    let heading = format!("distance {}", affected.distance);
    graphs::node_row(graph, affected.node, heading, &through, fields)
}
