//! `graph.json`: ContextManager's format, with a version and each node's file.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sharpsight_navigation::{AnalysisError, ErrorKind, nearest};

use super::{Edge, EdgeKind, Graph, Node, NodeId, Runs, Subject};

/// A file without a version is ContextManager's own.
const FORMAT_VERSION: u32 = 1;
const CONTAINS: &str = "CONTAINS";
const TYPE_KINDS: [&str; 6] = ["Class", "Record", "Interface", "Enum", "Delegate", "Namespace"];
const MEMBER_KINDS: [&str; 4] = ["Method", "Property", "Field", "Event"];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    #[serde(default)]
    format_version: u32,
    nodes: Vec<FileNode>,
    edges: Vec<FileEdge>,
}

#[derive(Serialize, Deserialize)]
struct FileNode {
    id: String,
    kind: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    test: bool,
}

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct FileEdge {
    source: String,
    target: String,
    #[serde(rename = "type")]
    kind: String,
}

pub struct Export {
    pub json: String,
    pub edge_count: usize,
}

#[derive(Debug)]
pub struct StoredGraphError(pub String);

impl Graph<'_> {
    /// Nodes and edges are sorted by id, so that an edit of the code changes little of the file.
    pub fn export(&self) -> Export {
        let ids = self.unique_ids();
        let mut nodes = Vec::new();
        let mut links = FxHashSet::default();
        for (position, node) in self.nodes.iter().enumerate() {
            nodes.push(FileNode {
                id: ids[position].clone(),
                kind: node.kind().to_owned(),
                file: node.file().map(str::to_owned),
                test: node.in_test,
            });
            if let Node { is_type: false, owner: Some(owner), .. } = *node {
                links.insert((owner, position, CONTAINS));
            }
        }
        nodes.sort_by(|a, b| a.id.cmp(&b.id));

        links.extend(self.edges.iter().map(|edge| (edge.source, edge.target, edge.kind.name())));
        let file_edge = |(source, target, kind): (NodeId, NodeId, &str)| FileEdge {
            source: ids[source].clone(),
            target: ids[target].clone(),
            kind: kind.to_owned(),
        };
        let mut edges: Vec<_> = links.into_iter().map(file_edge).collect();
        edges.sort();

        let edge_count = edges.len();
        let file = File { format_version: FORMAT_VERSION, nodes, edges };
        Export { json: serde_json::to_string(&file).unwrap_or_default(), edge_count }
    }

    /// Two projects may each have a `Program`. The second is then `Program#2`.
    fn unique_ids(&self) -> Vec<String> {
        let mut ids: Vec<_> = self.nodes.iter().map(Node::id).collect();
        let mut counts = FxHashMap::<String, usize>::default();
        for id in &mut ids {
            let count = counts.entry(id.clone()).or_default();
            *count += 1;
            if *count > 1 {
                *id += &format!("#{count}");
            }
        }
        ids
    }

    /// Whether a text is a graph that we or ContextManager wrote, and nothing else, so that a new
    /// one may replace it.
    pub fn is_export(text: &str) -> bool {
        let Ok(json) = serde_json::from_str::<Value>(text) else { return false };
        let Ok(file) = File::deserialize(&json) else { return false };
        let has_only = |object: &Value, keys: &[&str]| {
            object
                .as_object()
                .is_some_and(|fields| fields.keys().all(|key| keys.contains(&key.as_str())))
        };
        let all_have_only = |list: &Value, keys: &[&str]| {
            list.as_array().into_iter().flatten().all(|it| has_only(it, keys))
        };
        let is_known =
            |node: &FileNode| TYPE_KINDS.iter().chain(&MEMBER_KINDS).any(|kind| *kind == node.kind);
        has_only(&json, &["formatVersion", "nodes", "edges", "revision", "documents", "baseline"])
            && all_have_only(&json["nodes"], &["id", "kind", "file", "test"])
            && all_have_only(&json["edges"], &["source", "target", "type"])
            && file.format_version <= FORMAT_VERSION
            && !file.nodes.is_empty()
            && file.nodes.iter().all(is_known)
    }

    pub fn from_json(text: &str) -> Result<Graph<'static>, StoredGraphError> {
        let file: File = serde_json::from_str(text)
            .map_err(|error| StoredGraphError(format!("it is no graph: {error}")))?;
        if file.format_version > FORMAT_VERSION {
            return Err(StoredGraphError(format!(
                "its format is version {}, and this release reads up to {FORMAT_VERSION}",
                file.format_version
            )));
        }
        let mut graph = Graph::default();
        let mut positions = FxHashMap::default();
        for FileNode { id, kind, file, test } in file.nodes {
            positions.insert(id.clone(), graph.nodes.len());
            graph.nodes.push(Node {
                is_type: !MEMBER_KINDS.contains(&kind.as_str()),
                subject: Subject::Stored { id, kind, file },
                owner: None,
                in_test: test,
            });
        }
        for edge in &file.edges {
            let find = |id: &String| {
                positions.get(id).copied().ok_or_else(|| {
                    StoredGraphError(format!("an edge names `{id}`, which is no node"))
                })
            };
            let (source, target) = (find(&edge.source)?, find(&edge.target)?);
            if edge.kind != CONTAINS {
                let known = EdgeKind::ALL.into_iter().find(|kind| kind.name() == edge.kind);
                let kind = known.unwrap_or(EdgeKind::References);
                graph.edges.push(Edge { source, target, kind, runs: Runs::AnyOverride, at: None });
            } else if graph.nodes[source].is_type && !graph.nodes[target].is_type {
                graph.nodes[target].owner = Some(source);
            }
        }
        Ok(graph.indexed())
    }

    /// The node with an id, or else the only one with that dotted ending, with or without its
    /// parameters.
    pub fn find_by_id(&self, written: &str) -> Result<NodeId, AnalysisError> {
        let ids: Vec<_> = self.nodes.iter().map(Node::id).collect();
        let written = written.trim();
        if let Some(exact) = ids.iter().position(|id| id == written) {
            return Ok(exact);
        }
        let ends = |id: &str| {
            id.strip_suffix(written).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        let fits = |&node: &NodeId| {
            ends(&ids[node]) || ends(ids[node].split('(').next().unwrap_or_default())
        };
        let mut found: Vec<_> = (0..ids.len()).filter(fits).collect();
        if found.iter().any(|&node| self.nodes[node].is_type) {
            found.retain(|&node| self.nodes[node].is_type);
        }
        let (kind, message, candidates): (_, _, Vec<_>) = match found[..] {
            [only] => return Ok(only),
            [] => (
                ErrorKind::SymbolNotFound,
                format!("the stored graph has no node `{written}`"),
                nearest(written, ids.iter().map(String::as_str)),
            ),
            _ => (
                ErrorKind::AmbiguousSymbol,
                format!("`{written}` matches {} nodes", found.len()),
                found.iter().map(|&node| ids[node].as_str()).collect(),
            ),
        };
        Err(AnalysisError::new(kind, message)
            .with_candidates(candidates.into_iter().map(str::to_owned).collect()))
    }
}
