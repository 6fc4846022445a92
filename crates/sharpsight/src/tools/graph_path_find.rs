//! `graph_path_find`: the shortest way from one type or member to another.

use serde_json::json;
use sharpsight_analysis::graph::{Graph, Hop, MayRun, NoPath, NodeId};

use super::graphs::{self, Source};
use super::parts;
use crate::answer::{Entry, List, Origin, Output, Row, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

pub const TOOL: Tool = Tool {
    name: "graph_path_find",
    title: "Path between two symbols",
    description: "The shortest path between two types, or call by call between members, with each \
                  hop's place. Crosses interfaces, injection and message handlers, where grep \
                  stops.",
    core: false,
    effects: Effects::READS,
    arguments: &[
        &[
            Argument::new("from", Kind::Place, "A symbol").required(),
            Argument::new("to", Kind::Place, "A symbol").required(),
        ],
        shared::SCOPE,
        shared::ANSWER,
    ],
    fields: &[("from", "object"), ("total", "integer"), ("hops", "array")],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let source = Source::of(call)?;
    let mut graph = source.graph(call)?;
    let from = source.start(call, &mut graph)?;
    let graph = &graph;
    let to = source.node(call, graph, "to")?;
    let relation = MayRun::of(graph, call.control)?;
    let leads_back = || relation.path(to, from).is_ok();
    let hops = relation.path(from, to).map_err(|it| no_path(graph, from, to, &it, leads_back()))?;
    let mut report = graphs::report_on(graph, from);
    report.set("from", graphs::node_json(graph, from));
    let entries = hops.iter().map(|hop| Entry::new(Origin::default(), move || row(graph, hop)));
    report.lists.push(List::new("hops", ("hop", "hops"), entries));
    source.answer(call, graph, report, 0)
}

fn no_path(
    graph: &Graph,
    from: NodeId,
    to: NodeId,
    failure: &NoPath,
    leads_back: bool,
) -> ToolError {
    let (start, end) = (graph.nodes[from].name(), graph.nodes[to].name());
    let others = counted(failure.reached, ("other", "others"));
    let mut message = format!("no path leads from {start} to {end}; it reaches {others}");
    if failure.doubts > 0 {
        let sites = counted(failure.doubts, ("unresolved site", "unresolved sites"));
        message += &format!(", and {sites} on the way could hide one");
    }
    if let Some(gap) = graph.gaps.first() {
        message += &format!("; {gap}");
    }
    let hint = if leads_back {
        "One leads the other way: swap `from` and `to`."
    } else {
        "graph_get_dependencies and find_callees show what it does reach."
    };
    ToolError::new("no_path", message, hint)
}

fn row(graph: &Graph, hop: &Hop) -> Row {
    let (site, relation) = (graphs::site(graph, hop.at), hop.relation);
    let step =
        format!("{} {}", relation.to_lowercase().replace('_', " "), graph.nodes[hop.node].name());
    Row {
        headings: Vec::new(),
        text: parts::columns([Some(step), site.clone()]),
        json: parts::joined(
            graphs::node_json(graph, hop.node),
            json!({"relation": relation, "site": site}),
        ),
    }
}
