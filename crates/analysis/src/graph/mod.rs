//! Which types and members of the source depend on which, from one pass over every body; and
//! questions about that.
//!
//! `nodes` and `edges` build the graph, and `stored` writes and reads it. `may_run` adds what runs
//! without being spelled. The other modules are the questions, and all but `outcomes` answer for a
//! stored graph as well.

mod cycles;
mod diagram;
mod doubts;
mod edges;
mod impact;
mod lambda;
mod may_run;
mod neighbours;
mod nodes;
mod outcomes;
mod path;
mod rollup;
mod stored;
mod subtyping;

use rustc_hash::FxHashMap;
use sharpsight_navigation::{
    AnalysisError, At, Entity, EntityKind, ErrorKind, Location, Scope, Share,
};
use sharpsight_semantic::{Model, Symbol, Ty};
use sharpsight_workspace::{Control, Snapshot};

pub use cycles::Cycle;
pub use diagram::Notation;
pub(crate) use doubts::{Doubt, Sought};
pub use impact::{Affected, Impact};
pub use may_run::MayRun;
pub(crate) use may_run::{How, Run, Stop};
pub use neighbours::{Direction, Neighbour};
pub use outcomes::{Outcome, Outcomes, find_effects, find_throws};
pub use path::{Hop, NoPath};
pub use rollup::{Level, Tests};
pub use stored::{Export, StoredGraphError};

/// A position among a graph's nodes.
pub type NodeId = usize;

pub struct Node<'s> {
    subject: Subject<'s>,
    /// The type that declares a member or a nested type.
    pub(crate) owner: Option<NodeId>,
    pub is_type: bool,
    pub in_test: bool,
}

enum Subject<'s> {
    Live(Entity<'s>),
    Stored { id: String, kind: String, file: Option<String> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum EdgeKind {
    Inherits,
    /// Between types, or between members.
    Implements,
    Overrides,
    /// From a class to what its primary or widest constructor takes.
    Injects,
    Calls,
    Returns,
    References,
    /// From a handler to the message that a library delivers to it.
    Handles,
}

impl EdgeKind {
    const ALL: [Self; 8] = [
        Self::Inherits,
        Self::Implements,
        Self::Overrides,
        Self::Injects,
        Self::Calls,
        Self::Returns,
        Self::References,
        Self::Handles,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Inherits => "INHERITS",
            Self::Implements => "IMPLEMENTS",
            Self::Overrides => "OVERRIDES",
            Self::Injects => "INJECTS",
            Self::Calls => "CALLS",
            Self::Returns => "RETURNS",
            Self::References => "REFERENCES",
            Self::Handles => "HANDLES",
        }
    }

    pub(crate) fn is_subtyping(self) -> bool {
        matches!(self, Self::Inherits | Self::Implements | Self::Overrides)
    }
}

/// What can run when a member is used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Runs {
    AnyOverride,
    /// Those overrides that a value of this type can have.
    Through(Ty),
    /// Just the member, as in `base.Add()`.
    Itself,
    /// It is only named, as by `nameof`.
    Nothing,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub source: NodeId,
    pub target: NodeId,
    pub kind: EdgeKind,
    pub(crate) runs: Runs,
    /// The first site. A stored graph has none.
    pub at: Option<At>,
}

/// A use that is no dependency of a type or member, but bears on whether its target is dead.
#[derive(Clone, Copy)]
pub(crate) struct Aside {
    pub kind: AsideKind,
    pub source: Option<NodeId>,
    pub target: NodeId,
    pub at: At,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AsideKind {
    Doc,
    Using,
    AssemblyAttribute,
    /// A candidate of a call that failed.
    Candidate,
    /// It implements, for the source type, a member of a compiled interface.
    Contract,
    /// A type as a type argument or in `typeof`, from where reflection can get at it.
    Handle,
    /// A call in an initializer, which runs whether or not its field is read.
    Effect,
}

#[derive(Default)]
pub struct Graph<'s> {
    snapshot: Option<&'s Snapshot>,
    pub nodes: Vec<Node<'s>>,
    pub edges: Vec<Edge>,
    pub(crate) doubts: Vec<Doubt>,
    pub(crate) asides: Vec<Aside>,
    by_symbol: FxHashMap<Symbol, NodeId>,
    /// For each node, the positions of its edges in `edges`.
    outgoing: Vec<Vec<u32>>,
    incoming: Vec<Vec<u32>>,
    /// For each node, its members and nested types.
    pub(crate) children: Vec<Vec<NodeId>>,
    /// The node that stands for just one of its lambdas, with that lambda's code.
    lambda: Option<(NodeId, Share)>,
    /// One sentence for each project or file that was not read.
    pub gaps: Vec<String>,
}

impl<'s> Graph<'s> {
    pub fn of(snapshot: &'s Snapshot, control: &'s Control) -> Result<Self, AnalysisError> {
        control.report("Binding every body");
        let mut graph = Self {
            snapshot: Some(snapshot),
            gaps: Scope::everything(snapshot).gaps(),
            ..Self::default()
        };
        nodes::add(&mut graph, snapshot);
        edges::add(&mut graph, snapshot, control)?;
        control.check()?;
        Ok(graph.indexed())
    }

    fn indexed(mut self) -> Self {
        self.outgoing = vec![Vec::new(); self.nodes.len()];
        self.incoming = self.outgoing.clone();
        self.children = vec![Vec::new(); self.nodes.len()];
        for (position, edge) in (0..).zip(&self.edges) {
            self.outgoing[edge.source].push(position);
            self.incoming[edge.target].push(position);
        }
        for (id, node) in self.nodes.iter().enumerate() {
            if let Some(owner) = node.owner {
                self.children[owner].push(id);
            }
        }
        self
    }

    /// The node of a symbol from source. What the compiler declares stands for what it was made
    /// from: a default constructor for its type, and a generated property for its field.
    pub(crate) fn node_of(&self, model: &Model, symbol: Symbol) -> Option<NodeId> {
        let owner = model.owner_of(symbol).filter(|&owner| model.is_source(owner))?;
        let find = |symbol| self.by_symbol.get(&symbol).copied();
        if let Some(node) = find(symbol) {
            return Some(node);
        }
        let written = match model.written_form(model.home(symbol)) {
            Symbol::Member(id) => Symbol::Member(model.defining_part(id)),
            other => other,
        };
        find(written).or_else(|| find(model.home(Symbol::Type(owner))))
    }

    pub fn find(&self, entity: Entity) -> Result<NodeId, AnalysisError> {
        if let Some(node) = self.node_of(entity.model(), entity.symbol) {
            return Ok(node);
        }
        let what = match entity.assembly() {
            Some(assembly) => format!("compiled, in {assembly}"),
            None => format!("a {}", entity.kind()),
        };
        let message = format!(
            "`{}` is {what}; the nodes are the source's types and members: use find_references",
            entity.full_name()
        );
        Err(AnalysisError::new(ErrorKind::WrongKind, message))
    }

    pub(crate) fn edges_from(&self, node: NodeId) -> impl Iterator<Item = &Edge> {
        self.outgoing[node].iter().map(|&position| &self.edges[position as usize])
    }

    pub(crate) fn edges_to(&self, node: NodeId) -> impl Iterator<Item = &Edge> {
        self.incoming[node].iter().map(|&position| &self.edges[position as usize])
    }

    /// The type itself, or the one that declares the member.
    pub fn type_of(&self, node: NodeId) -> NodeId {
        match self.nodes[node] {
            Node { is_type: false, owner: Some(owner), .. } => owner,
            _ => node,
        }
    }

    /// The members of a type, without its nested types.
    pub(crate) fn members(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.children[node].iter().copied().filter(|&child| !self.nodes[child].is_type)
    }

    /// A type with its members, or a member alone.
    pub(crate) fn with_members(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::once(node).chain(self.members(node))
    }

    /// The node, then the types around it.
    pub(crate) fn nesting(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].owner)
    }

    pub fn location(&self, edge: &Edge) -> Option<Location<'s>> {
        self.locate(edge.at?)
    }

    /// Where a node's name is. A stored graph does not know.
    pub(crate) fn declared_at(&self, node: NodeId) -> Option<At> {
        let entity = self.nodes[node].entity()?;
        entity.places().first().map(|&place| (place.file, entity.name_offset(place)))
    }

    pub fn locate(&self, (file, offset): At) -> Option<Location<'s>> {
        Some(Location::new(self.snapshot?, file, offset))
    }
}

impl<'s> Node<'s> {
    pub fn entity(&self) -> Option<Entity<'s>> {
        if let Subject::Live(entity) = self.subject { Some(entity) } else { None }
    }

    pub fn id(&self) -> String {
        match &self.subject {
            Subject::Live(entity) => entity.qualified_name(),
            Subject::Stored { id, .. } => id.clone(),
        }
    }

    /// `Cart.Add(Guid)` for a member, and the full name of a type.
    pub fn name(&self) -> String {
        self.entity().map_or_else(|| self.id(), |entity| entity.listed_name())
    }

    pub fn kind(&self) -> &str {
        match &self.subject {
            Subject::Live(entity) => node_kind(*entity),
            Subject::Stored { kind, .. } => kind,
        }
    }

    pub fn location(&self) -> Option<Location<'s>> {
        self.entity()?.location()
    }

    pub fn file(&self) -> Option<&str> {
        match &self.subject {
            Subject::Live(entity) => entity.location().map(|at| at.file),
            Subject::Stored { file, .. } => file.as_deref(),
        }
    }
}

/// The kind of an entity as `graph.json` has it, where a struct is a `Class`.
pub fn node_kind(entity: Entity) -> &'static str {
    match entity.kind() {
        EntityKind::Class | EntityKind::Struct => "Class",
        EntityKind::Record => "Record",
        EntityKind::Interface => "Interface",
        EntityKind::Enum => "Enum",
        EntityKind::Delegate => "Delegate",
        EntityKind::Namespace => "Namespace",
        EntityKind::Property | EntityKind::Indexer => "Property",
        EntityKind::Field => "Field",
        EntityKind::Event => "Event",
        _ => "Method",
    }
}
