//! `project_scan`: writes the graph, and names its cycles.

use serde_json::json;
use sharpsight_analysis::graph::{Cycle, Graph, Level, Notation, Tests};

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

/// What is written, which the name of the file decides.
#[derive(Clone, Copy)]
enum Form {
    Json,
    Diagram(Notation),
}

impl Form {
    fn of(output: &str) -> Result<Self, ToolError> {
        match output.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            "json" => Ok(Self::Json),
            "mmd" | "mermaid" => Ok(Self::Diagram(Notation::Mermaid)),
            "dot" | "gv" => Ok(Self::Diagram(Notation::Dot)),
            _ => Err(ToolError::invalid_argument(
                format!("`{output}` names no format"),
                "End `output` in .json, .mmd or .dot.",
            )),
        }
    }

    /// Whether a file's text is of this form, so that a new graph may replace it.
    fn recognizes(self, text: &str) -> bool {
        match self {
            Self::Json => Graph::is_export(text),
            Self::Diagram(notation) => text.starts_with(notation.first_line()),
        }
    }
}

fn run(call: &Call) -> Result<Output, ToolError> {
    let output = call.arguments.text("output").unwrap_or(DEFAULT_OUTPUT);
    let form = Form::of(output)?;
    let opened = call.open()?;
    let graph = &Graph::of(&opened.snapshot, call.control)?;
    if graph.nodes.is_empty() {
        return Err(ToolError::new(
            "scan_empty",
            "the solution declares no type, so nothing was written",
            "project_overview says what loaded.",
        ));
    }
    let export = graph.export();
    let cycles = graph.namespace_cycles();

    let mut report = Report::default();
    let size = format!("{} nodes, {} edges", graph.nodes.len(), export.edge_count);
    let mut destination = None;
    if call.is_read_only() {
        report.head.push(format!("{size}, not written: the server is read-only"));
    } else {
        let folder = &opened.snapshot.solution().directory;
        let file = Destination::of(call, folder, output, |old| form.recognizes(old))?;
        report.head.push(format!("{size}, written to {}", file.name));
        report.set("output", file.name.as_str());
        destination = Some(file);
    }
    report.set("nodes", graph.nodes.len());
    report.set("edges", export.edge_count);
    let project_cycles = graph.project_cycles();
    report.notes.extend(project_cycles.iter().map(|cycle| format!("project cycle: {cycle}")));
    report.set("projectCycles", project_cycles);
    let entries =
        cycles.iter().map(|cycle| Entry::new(Origin::default(), move || row(graph, cycle)));
    report.lists.push(List::new("cycles", ("namespace cycle", "namespace cycles"), entries));
    parts::add_gaps(&mut report, &graph.gaps);

    // The write comes last, so that a call which fails has written nothing.
    let answer = call.answer(&opened, report)?;
    if let Some(destination) = destination {
        let text = match form {
            Form::Json => export.json,
            Form::Diagram(notation) => diagram(call, graph, notation),
        };
        destination.write(call, &text)?;
    }
    Ok(answer)
}

fn diagram(call: &Call, graph: &Graph, notation: Notation) -> String {
    let level = match call.arguments.text("level") {
        Some("type") => Level::Type,
        Some("project") => Level::Project,
        _ => Level::Namespace,
    };
    let tests =
        if call.arguments.switch("includeTests") { Tests::Included } else { Tests::LeftOut };
    graph.diagram(notation, level, tests)
}

fn row(graph: &Graph, cycle: &Cycle) -> Row {
    let names = parts::some_of(&cycle.groups, MAX_NAMED);
    let mut text = format!("{} namespaces: {names}", cycle.groups.len());
    let mut round = Vec::new();
    for (group, edge) in cycle.round.iter().take(MAX_NAMED) {
        let site = graphs::site(graph, edge.at);
        text += &format!("\n  {group} -> at {}", site.as_deref().unwrap_or_default());
        round.push(json!({"namespace": group, "site": site}));
    }
    Row { headings: Vec::new(), text, json: json!({"namespaces": cycle.groups, "round": round}) }
}
