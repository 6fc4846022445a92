//! `project_scan`: writes the graph, and names its cycles.

use serde_json::{Value, json};
use sharpsight_analysis::graph::{Cycle, Graph, Level, Notation};

use super::outputs::Destination;
use super::{graphs, parts};
use crate::answer::{Entry, List, Origin, Output, Report, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, shared};
use crate::server::Call;

const DEFAULT_OUTPUT: &str = ".context-manager/graph.json";
const MAX_NAMED: usize = 8;

pub const TOOL: Tool = Tool {
    name: "project_scan",
    title: "Write the graph",
    description: "Writes the dependency graph as JSON, Mermaid or DOT, and lists project and \
                  namespace cycles, which grep cannot. No other tool needs it first.",
    core: false,
    effects: Effects { read_only: false, ..Effects::READS },
    arguments: &[
        &[
            Argument::new(
                "output",
                Kind::Text,
                "A .json, .mmd or .dot file; default .context-manager/graph.json",
            )
            .writes(),
            Argument::new(
                "level",
                Kind::OneOf(&["type", "namespace", "project"]),
                "Of a diagram; default namespace",
            ),
            shared::INCLUDE_TESTS,
        ],
        shared::ANSWER,
    ],
    fields: &[
        ("output", "string"),
        ("nodes", "integer"),
        ("edges", "integer"),
        ("complete", "boolean"),
        ("cycles", "array"),
    ],
    run,
};

fn notation(output: &str) -> Result<Option<Notation>, ToolError> {
    match output.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
        "json" => Ok(None),
        "mmd" | "mermaid" => Ok(Some(Notation::Mermaid)),
        "dot" | "gv" => Ok(Some(Notation::Dot)),
        _ => Err(ToolError::invalid_argument(
            format!("`{output}` names no format"),
            "End `output` in .json, .mmd or .dot.",
        )),
    }
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let output = call.arguments.text("output").unwrap_or(DEFAULT_OUTPUT);
    let (notation, opened) = (notation(output)?, call.open()?);
    let graph = &Graph::of(&opened.snapshot, call.control)?;
    if graph.nodes.is_empty() {
        return Err(ToolError::new(
            "scan_empty",
            "the solution declares no type, so nothing was written",
            "project_overview says what loaded.",
        ));
    }
    let (json, edges) = graph.to_json();
    let level = match call.arguments.text("level") {
        Some("type") => Level::Type,
        Some("project") => Level::Project,
        _ => Level::Namespace,
    };
    let (cycles, project_cycles) = (graph.namespace_cycles(), graph.project_cycles());
    let mut report = Report::default();
    let is_ours = |old: &str| {
        notation.map_or_else(|| Graph::is_export(old), |it| old.starts_with(it.first_line()))
    };
    let destination =
        || Destination::of(call, &opened.snapshot.solution().directory, output, is_ours);
    let destination = (!call.is_read_only()).then(destination).transpose()?;
    let outcome = match &destination {
        Some(destination) => {
            report.set("output", destination.name.as_str());
            format!("written to {}", destination.name)
        }
        None => "not written: the server is read-only".to_owned(),
    };
    report.head.push(format!("{} nodes, {edges} edges, {outcome}", graph.nodes.len()));
    report.set("nodes", graph.nodes.len());
    report.set("edges", edges);
    report.notes.extend(project_cycles.iter().map(|cycle| format!("project cycle: {cycle}")));
    report.set("projectCycles", project_cycles);
    let entries =
        cycles.iter().map(|cycle| Entry::new(Origin::default(), move || row(graph, cycle)));
    report.lists.push(List::new("cycles", ("namespace cycle", "namespace cycles"), entries));
    parts::add_gaps(&mut report, &graph.gaps);
    let answer = call.answer(&opened, report)?;
    if let Some(destination) = destination {
        let diagram =
            |notation| graph.diagram(notation, level, call.arguments.switch("includeTests"));
        destination.write(call, &notation.map_or(json, diagram))?;
    }
    Ok(answer)
}

fn row(graph: &Graph, cycle: &Cycle) -> Row {
    let steps = || {
        cycle.round.iter().take(MAX_NAMED).map(|(group, edge)| (group, graphs::site(graph, edge)))
    };
    let lines =
        steps().map(|(group, site)| format!("\n  {group} -> at {}", site.unwrap_or_default()));
    let round: Value =
        steps().map(|(group, site)| json!({"namespace": group, "site": site})).collect();
    Row {
        headings: Vec::new(),
        text: format!(
            "{} namespaces: {}{}",
            cycle.groups.len(),
            parts::some_of(&cycle.groups, MAX_NAMED),
            lines.collect::<String>()
        ),
        json: json!({"namespaces": cycle.groups, "round": round}),
    }
}
