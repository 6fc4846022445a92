//! Which types and members of the source depend on which, from one pass over every body; and
//! questions about that.
//!
//! The questions read nodes and edges alone, so they answer for a stored graph as well.

mod cycles;
mod diagram;
mod edges;
mod impact;
mod neighbours;
mod nodes;
mod path;
mod stored;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{AnalysisError, At, Entity, ErrorKind, Location, Scope};
use sharpsight_semantic::{Model, Name, Symbol, Ty};
use sharpsight_workspace::{Control, Snapshot};

pub use cycles::{Cycle, Level};
pub use diagram::Notation;
pub use impact::Affected;
pub use neighbours::{Direction, Neighbour};
pub use path::{Hop, NoPath};
pub use stored::StoredGraphError;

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
    const ALL: [(Self, &'static str); 8] = [
        (Self::Inherits, "INHERITS"),
        (Self::Implements, "IMPLEMENTS"),
        (Self::Overrides, "OVERRIDES"),
        (Self::Injects, "INJECTS"),
        (Self::Calls, "CALLS"),
        (Self::Returns, "RETURNS"),
        (Self::References, "REFERENCES"),
        (Self::Handles, "HANDLES"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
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
    pub(crate) at: Option<At>,
}

/// A name that could not be bound, and may mean a node of that name.
#[derive(Clone, Copy)]
pub(crate) struct Doubt {
    pub source: NodeId,
    pub name: Name,
    /// Whether lookup ruled out all but extensions.
    pub is_extension_only: bool,
    pub at: At,
}

/// A use that is no dependency of a type or member.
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
    /// Positions among the edges, by node.
    outgoing: Vec<Vec<u32>>,
    incoming: Vec<Vec<u32>>,
    /// Members and nested types, by node.
    pub(crate) children: Vec<Vec<NodeId>>,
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
            node.owner.into_iter().for_each(|owner| self.children[owner].push(id));
        }
        self
    }

    /// What the compiler declares stands for what it was made from: a default constructor for its
    /// type.
    pub(crate) fn node_of(&self, model: &Model, symbol: Symbol) -> Option<NodeId> {
        let owner = sharpsight_navigation::owner_of(model, symbol)
            .filter(|&owner| model.is_source(owner))?;
        let find = |symbol| self.by_symbol.get(&symbol).copied();
        find(symbol).or_else(|| {
            let home = match model.written_form(model.home(symbol)) {
                Symbol::Member(id) => {
                    Symbol::Member(model.generated_from(id).unwrap_or(model.defining_part(id)))
                }
                other => other,
            };
            find(home).or_else(|| find(model.home(Symbol::Type(owner))))
        })
    }

    pub fn find(&self, entity: Entity) -> Result<NodeId, AnalysisError> {
        self.node_of(entity.model(), entity.symbol).ok_or_else(|| {
            let (name, kind) = (entity.full_name(), entity.kind());
            let what = entity
                .assembly()
                .map_or_else(|| format!("a {kind}"), |assembly| format!("compiled, in {assembly}"));
            let message = format!(
                "`{name}` is {what}; the nodes are the source's types and members: use \
                 find_references"
            );
            AnalysisError::new(ErrorKind::WrongKind, message)
        })
    }

    pub(crate) fn edges_from(&self, node: NodeId) -> impl Iterator<Item = &Edge> {
        self.outgoing[node].iter().map(|&position| &self.edges[position as usize])
    }

    pub(crate) fn edges_to(&self, node: NodeId) -> impl Iterator<Item = &Edge> {
        self.incoming[node].iter().map(|&position| &self.edges[position as usize])
    }

    /// The type itself, or the one that declares the member.
    pub fn type_of(&self, node: NodeId) -> NodeId {
        self.nodes[node].owner.filter(|_| !self.nodes[node].is_type).unwrap_or(node)
    }

    /// A type with its members, or a member alone.
    pub(crate) fn with_members(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        [node]
            .into_iter()
            .chain(self.children[node].iter().copied().filter(|&child| !self.nodes[child].is_type))
    }

    /// The node, then the types around it.
    pub(crate) fn nesting(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].owner)
    }

    pub fn location(&self, edge: &Edge) -> Option<Location<'s>> {
        self.locate(edge.at?)
    }

    pub(crate) fn locate(&self, (file, offset): At) -> Option<Location<'s>> {
        Some(Location::new(self.snapshot?, file, offset))
    }

    /// The edges by which nodes derive from, implement or override one, at any distance; nearest
    /// first.
    pub(crate) fn subtypes(&self, node: NodeId) -> Vec<&Edge> {
        self.subtyping(node, |node| self.edges_to(node).collect(), |edge| edge.source)
    }

    /// The same, upwards.
    pub(crate) fn supertypes(&self, node: NodeId) -> Vec<&Edge> {
        self.subtyping(node, |node| self.edges_from(node).collect(), |edge| edge.target)
    }

    fn subtyping<'g>(
        &'g self,
        start: NodeId,
        edges_at: impl Fn(NodeId) -> Vec<&'g Edge>,
        far_end: impl Fn(&Edge) -> NodeId,
    ) -> Vec<&'g Edge> {
        let (mut found, mut seen) = (Vec::<&Edge>::new(), FxHashSet::from_iter([start]));
        let (mut node, mut next) = (Some(start), 0);
        while let Some(near) = node {
            found.extend(
                edges_at(near)
                    .into_iter()
                    .filter(|edge| edge.kind.is_subtyping() && seen.insert(far_end(edge))),
            );
            node = found.get(next).map(|edge| far_end(edge));
            next += 1;
        }
        found
    }

    /// Whether a use can run one of its target's overrides or implementations.
    fn can_run(&self, edge: &Edge, below: NodeId) -> bool {
        let owner = self.type_of(below);
        let (view, holder) = match (edge.runs, self.nodes[owner].entity()) {
            (Runs::Itself | Runs::Nothing, _) => return false,
            (Runs::Through(view), Some(holder)) => (view, holder),
            _ => return true,
        };
        let model = holder.model();
        let node = |ty: Ty| self.node_of(model, Symbol::Type(model.definition(ty)?));
        let Symbol::Type(holder) = holder.symbol else { return true };
        let name = |ty| model.definition(ty).map(|id| model.type_def(id).name);
        let mut views = model
            .self_and_supertypes(model.instance_type(holder))
            .filter(|&ty| name(ty) == name(view))
            .peekable();
        if views.peek().is_some() {
            return views.any(|actual| {
                model.type_args(view).is_empty() || model.may_be_viewed_as(actual, view)
            });
        }
        // A descendant of the holder may add the interface.
        model.is_interface(view)
            || model.self_and_supertypes(view).any(|base| node(base) == Some(owner))
    }

    /// How many unresolved sites could be uses of one of some nodes.
    pub fn doubts_about(&self, nodes: impl Iterator<Item = NodeId>) -> usize {
        let entities = nodes.filter_map(|node| self.nodes[node].entity());
        let names: FxHashSet<_> = entities.flat_map(|entity| Doubt::keys_of(entity)).collect();
        self.doubts
            .iter()
            .filter(|doubt| names.contains(&(doubt.name, doubt.is_extension_only)))
            .count()
    }

    /// How many unresolved sites could be uses of a type or its members, or of a member.
    pub fn doubts_about_all_of(&self, node: NodeId) -> usize {
        self.doubts_about(self.with_members(node))
    }
}

impl Doubt {
    /// The names of the doubts that could mean an entity, each with their `is_extension_only`.
    pub fn keys_of(entity: Entity) -> impl Iterator<Item = (Name, bool)> {
        let name = if entity.kind() == "indexer" {
            "this[]".into()
        } else {
            sharpsight_navigation::name_of(entity.model(), entity.symbol)
        };
        [(name, false)].into_iter().chain(entity.is_extension().then_some((name, true)))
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

/// As `graph.json` has it: a struct is a `Class`.
pub fn node_kind(entity: Entity) -> &'static str {
    match entity.kind() {
        "class" | "struct" => "Class",
        "record" => "Record",
        "interface" => "Interface",
        "enum" => "Enum",
        "delegate" => "Delegate",
        "namespace" => "Namespace",
        "property" | "indexer" => "Property",
        "field" => "Field",
        "event" => "Event",
        _ => "Method",
    }
}
