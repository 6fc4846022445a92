//! The graph that a call is about: the solution's, or a stored one when no solution loads.

use serde_json::{Value, json};
use sharpsight_analysis::graph::{Graph, NodeId};
use sharpsight_frameworks::select;
use sharpsight_navigation::At;
use sharpsight_vfs::{Vfs, path};
use sharpsight_workspace::Opened;

use super::{files, parts};
use crate::answer::{Origin, Output, Report, Row, counted};
use crate::error::ToolError;
use crate::server::Call;

pub enum Source {
    Solution(Opened),
    Stored { path: String, text: String },
}

impl Source {
    pub fn of(call: &Call) -> Result<Self, ToolError> {
        let Some(file) = call.stored_graph() else { return call.open().map(Self::Solution) };
        if let Ok(opened) = call.open()
            && !opened.snapshot.files().is_empty()
        {
            return Ok(Self::Solution(opened));
        }
        // The solution may have failed to open only because the call was cancelled.
        call.control.check()?;
        let read = Vfs::disk().read_source(file).map_err(unreadable)?;
        Ok(Self::Stored { path: path::to_slashes(file), text: read.text })
    }

    pub fn graph<'s>(&'s self, call: &'s Call) -> Result<Graph<'s>, ToolError> {
        match self {
            Self::Solution(opened) => Ok(Graph::of(&opened.snapshot, call.control)?),
            Self::Stored { path, text } => {
                Graph::from_json(text).map_err(|error| unreadable(format!("{path}: {}", error.0)))
            }
        }
    }

    /// The node that an argument names.
    pub fn node(&self, call: &Call, graph: &Graph, argument: &str) -> Result<NodeId, ToolError> {
        let written = call.arguments.text(argument).unwrap_or_default();
        let Self::Solution(opened) = self else { return Ok(graph.find_by_id(written)?) };
        let project = call.arguments.text("project");
        Ok(graph.find(parts::named(select(&opened.snapshot, written, project, call.control)?)?)?)
    }

    /// The node that `from` names, which may stand for the lambda that serves a request.
    pub fn start(&self, call: &Call, graph: &mut Graph) -> Result<NodeId, ToolError> {
        let Self::Solution(opened) = self else { return self.node(call, graph, "from") };
        let written = call.arguments.text("from").unwrap_or_default();
        let entity =
            select(&opened.snapshot, written, call.arguments.text("project"), call.control)?;
        Ok(graph.start_at(entity, call.control)?)
    }

    /// `doubts` counts the unresolved sites that could add to the answer.
    pub fn answer(
        &self,
        call: &Call,
        graph: &Graph,
        mut report: Report,
        doubts: usize,
    ) -> Result<Output, ToolError> {
        match self {
            Self::Solution(opened) => {
                parts::add_gaps(&mut report, &graph.gaps);
                if doubts > 0 {
                    let sites = counted(doubts, ("unresolved site", "unresolved sites"));
                    report.notes.push(format!(
                        "{sites} could add to this; find_references lists those of a member"
                    ));
                    report.set("unresolvedCount", doubts);
                    report.complete = Some(false);
                }
                call.answer(opened, report)
            }
            Self::Stored { path, text } => {
                let warning = format!(
                    "from the stored graph {path}, since no solution loads; it may be out of date"
                );
                report.head.insert(0, warning);
                report.set("storedGraph", path.as_str());
                call.answer_without_solution(report, &files::version([text.as_str()]))
            }
        }
    }
}

fn unreadable(cause: impl std::fmt::Display) -> ToolError {
    let hint = "Write it again with project_scan, or start the server in a solution.";
    ToolError::new(
        "graph_unreadable",
        format!("no solution loads, and the stored graph cannot be read: {cause}"),
        hint,
    )
}

/// A report that starts by saying which node it is about.
pub fn report_on<'s>(graph: &Graph, node: NodeId) -> Report<'s> {
    let node = &graph.nodes[node];
    if let Some(entity) = node.entity() {
        return parts::report_on(entity);
    }
    let mut report = Report { head: vec![node.id()], ..Report::default() };
    report.set("symbol", json!({"id": node.id()}));
    report
}

pub fn origin<'a>(graph: &'a Graph, node: NodeId) -> Origin<'a> {
    let node = &graph.nodes[node];
    Origin {
        file: node.file().unwrap_or_default(),
        in_test: node.in_test,
        ..parts::origin(node.location())
    }
}

/// `src/Cart.cs:12`
pub fn site(graph: &Graph, at: Option<At>) -> Option<String> {
    graph.locate(at?).map(|at| format!("{}:{}", at.file, at.line))
}

pub fn node_json(graph: &Graph, node: NodeId) -> Value {
    let node = &graph.nodes[node];
    parts::sparse(
        json!({"id": node.id(), "kind": node.kind(), "file": node.file(), "test": node.in_test}),
    )
}

/// The row of a node, with how it is related to the one that was asked about.
pub fn node_row(graph: &Graph, id: NodeId, heading: String, relation: &str, fields: Value) -> Row {
    let node = &graph.nodes[id];
    let mut text = format!("{}  {relation}", node.name());
    if node.in_test {
        text += "  test";
    }
    Row { headings: vec![heading], text, json: parts::joined(node_json(graph, id), fields) }
}
