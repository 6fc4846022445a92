//! The one relation "this may run that", which paths, impact, test selection, effects and
//! exceptions all follow.
//!
//! Most runs are spelled, and are read from the graph's edges. The others are these:
//!
//! | Module | Adds |
//! |---|---|
//! | `objects` | What runs because an object is made or a type is handed over: initializers, base and static constructors, data members, callbacks |
//! | `deliveries` | From a message to its handlers and pipeline, and from a test's request to its route |
//! | `reflection` | From code that looks methods or classes up to those that it may find |
//! | `entrances` | No runs, but the places where control may also come in unseen |

mod deliveries;
mod entrances;
mod objects;
mod reflection;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_frameworks::messages::Transport;
use sharpsight_frameworks::{Context, EntryKind, Links, find_entrypoints};
use sharpsight_navigation::{AnalysisError, At, EntityKind};
use sharpsight_workspace::Control;

use super::{AsideKind, Edge, EdgeKind, Graph, NodeId, Runs};

/// Something that can happen to a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Stop {
    /// Its code runs. A type's code is its header, the constructor that the compiler declares for
    /// it, and its top-level statements.
    Code(NodeId),
    /// An object of the type comes to exist.
    Instance(NodeId),
    /// The type is handed to code that may create it: as a type argument, by `typeof` or as an
    /// attribute.
    Handle(NodeId),
    /// The type's static members are initialized.
    Statics(NodeId),
}

impl Stop {
    pub fn node(self) -> NodeId {
        let (Self::Code(node) | Self::Instance(node) | Self::Handle(node) | Self::Statics(node)) =
            self;
        node
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::Code(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum How {
    /// A call, or a use of a property, a field or an event.
    Use(EdgeKind),
    /// A use of `via`, which the target overrides or implements.
    Dispatch(EdgeKind),
    /// The same, where a bus calls whichever handler suits a message whose type it does not know.
    Bus(EdgeKind),
    /// A call that could not be bound, and has the target among its candidates.
    Candidate,
    /// An initializer or a base constructor, as part of making an object.
    Construction,
    Statics,
    /// A container, a serializer or a framework creates a type that it was handed.
    Handed,
    /// Compiled code calls an override, an implementation or a member that it finds by convention.
    Callback,
    /// A serializer or a binder reads or writes a public property.
    Data,
    Reflection,
    /// The message `via` is delivered. One that `is_copy` goes to another service's class of its
    /// name.
    Message {
        transport: Transport,
        is_copy: bool,
    },
    /// A test requests a route, or hosts the application that has it.
    Request,
}

impl How {
    /// Whether it rests on what a framework may do, and not on the language's rules.
    pub fn is_possible(self) -> bool {
        !matches!(
            self,
            Self::Use(_) | Self::Dispatch(_) | Self::Bus(_) | Self::Construction | Self::Statics
        )
    }

    /// What `from` does to `to`, in the manner of [`EdgeKind::name`].
    pub fn name(self) -> &'static str {
        match self {
            Self::Use(kind) | Self::Dispatch(kind) | Self::Bus(kind) => kind.name(),
            Self::Construction | Self::Statics => "RUNS",
            Self::Candidate | Self::Handed | Self::Callback | Self::Data | Self::Reflection => {
                "MAY_RUN"
            }
            Self::Message { .. } => "SENDS",
            Self::Request => "REQUESTS",
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub from: Stop,
    pub to: Stop,
    pub how: How,
    /// The member that the site binds to, or the message.
    pub via: Option<NodeId>,
    pub at: Option<At>,
}

impl Run {
    fn new(from: Stop, to: Stop, how: How) -> Self {
        Self { from, to, how, via: None, at: None }
    }
}

pub struct MayRun<'g, 's> {
    pub(crate) graph: &'g Graph<'s>,
    /// A stored graph has none.
    pub(crate) cx: Option<Context<'s>>,
    links: Option<Links<'s>>,
    unspelled: Vec<Run>,
    /// Positions in `unspelled`.
    outgoing: FxHashMap<Stop, Vec<usize>>,
    incoming: FxHashMap<Stop, Vec<usize>>,
    /// The code that each entry point runs.
    entries: FxHashMap<NodeId, EntryKind>,
    /// The methods that handle a message, and the classes that receive one in any way.
    receivers: FxHashSet<NodeId>,
    /// The members that override or implement a compiled one.
    contracts: FxHashSet<NodeId>,
}

impl<'g, 's> MayRun<'g, 's> {
    pub fn of(graph: &'g Graph<'s>, control: &'s Control) -> Result<Self, AnalysisError> {
        let mut relation = Self {
            graph,
            cx: None,
            links: graph.snapshot.map(|snapshot| Links::new(snapshot, control)),
            unspelled: Vec::new(),
            outgoing: FxHashMap::default(),
            incoming: FxHashMap::default(),
            entries: FxHashMap::default(),
            receivers: FxHashSet::default(),
            contracts: objects::contracts(graph),
        };
        let Some(snapshot) = graph.snapshot else {
            relation.add(deliveries::by_stored_edges(graph));
            return Ok(relation);
        };
        let cx = Context::new(snapshot, control);
        let entries = find_entrypoints(snapshot, control)?.found;
        for entry in &entries {
            let code = entry.handler.or(entry.lambda);
            if let Some(node) = code.and_then(|it| graph.node_of(cx.model, it.symbol)) {
                relation.entries.entry(node).or_insert(entry.kind);
            }
        }
        let (messages, receivers) = deliveries::of_messages(graph, &cx)?;
        relation.receivers = receivers;
        relation.add(messages);
        relation.add(deliveries::of_requests(graph, &cx, &entries)?);
        relation.add(candidates(graph));
        relation.add(objects::runs(&relation, &cx));
        relation.add(reflection::runs(&relation, &cx)?);
        control.check()?;
        relation.cx = Some(cx);
        Ok(relation)
    }

    fn add(&mut self, runs: Vec<Run>) {
        for run in runs.into_iter().filter(|run| run.from != run.to) {
            if run.from.is_code() && !self.graph.keeps_site(run.from.node(), run.at) {
                continue;
            }
            self.outgoing.entry(run.from).or_default().push(self.unspelled.len());
            self.incoming.entry(run.to).or_default().push(self.unspelled.len());
            self.unspelled.push(run);
        }
    }

    /// All that may run next, the most telling first.
    pub(crate) fn runs_from(&self, stop: Stop) -> Vec<Run> {
        let graph = self.graph;
        let mut runs = Vec::new();
        match stop {
            Stop::Code(node) => {
                let mut edges: Vec<_> = graph.edges_from(node).collect();
                edges.sort_by_key(|edge| edge.kind);
                for edge in edges.into_iter().filter(|edge| graph.runs_code(edge)) {
                    runs.push(spelled(edge));
                    if !graph.nodes[edge.target].is_type {
                        let below = graph.subtypes(edge.target).into_iter();
                        runs.extend(below.filter_map(|it| self.dispatched(edge, it.source)));
                    }
                }
            }
            Stop::Instance(class) => {
                runs.extend(graph.members(class).filter_map(|member| self.callback(member)));
            }
            Stop::Handle(_) | Stop::Statics(_) => {}
        }
        runs.extend(self.listed(self.outgoing.get(&stop)));
        runs
    }

    /// All that may have run just before.
    pub(crate) fn runs_to(&self, stop: Stop) -> Vec<Run> {
        let graph = self.graph;
        let mut runs = Vec::new();
        if let Stop::Code(node) = stop {
            let uses = |node| graph.edges_to(node).filter(|edge| graph.runs_code(edge));
            runs.extend(uses(node).map(spelled));
            if !graph.nodes[node].is_type {
                for above in graph.supertypes(node) {
                    runs.extend(uses(above.target).filter_map(|it| self.dispatched(it, node)));
                }
                runs.extend(self.callback(node));
            }
        }
        runs.extend(self.listed(self.incoming.get(&stop)));
        runs
    }

    fn listed<'a>(&'a self, positions: Option<&'a Vec<usize>>) -> impl Iterator<Item = Run> {
        positions.into_iter().flatten().map(|&position| self.unspelled[position])
    }

    /// The run of an override or an implementation by a use of what lies above it, if there is one.
    fn dispatched(&self, edge: &Edge, below: NodeId) -> Option<Run> {
        if !self.graph.can_run(edge, below) {
            return None;
        }
        let knows_message = match (edge.runs, &self.cx) {
            (Runs::Through(view), Some(cx)) => !cx.model.has_type_parameters(view),
            _ => false,
        };
        let is_bus = self.receivers.contains(&below) && !knows_message;
        let how = if is_bus { How::Bus(edge.kind) } else { How::Dispatch(edge.kind) };
        Some(Run { to: Stop::Code(below), how, via: Some(edge.target), ..spelled(edge) })
    }

    /// Whether code of the same service sends a message to a method or a class.
    pub(crate) fn has_sender(&self, node: NodeId) -> bool {
        let stops = self.graph.with_members(node).map(Stop::Code);
        let mut runs = stops.flat_map(|stop| self.listed(self.incoming.get(&stop)));
        runs.any(|run| matches!(run.how, How::Message { is_copy: false, .. }))
    }
}

/// A missing package often keeps a call from binding, where only an argument's type is unknown.
fn candidates(graph: &Graph) -> Vec<Run> {
    let mut runs = Vec::new();
    for aside in graph.asides.iter().filter(|aside| aside.kind == AsideKind::Candidate) {
        let Some(source) = aside.source else { continue };
        let below = graph.subtypes(aside.target).into_iter().map(|edge| edge.source);
        let is_usable = |&node: &NodeId| graph.nodes[source].in_test || !graph.nodes[node].in_test;
        for target in [aside.target].into_iter().chain(below).filter(is_usable) {
            let run = Run::new(Stop::Code(source), Stop::Code(target), How::Candidate);
            runs.push(Run { at: Some(aside.at), ..run });
        }
    }
    runs
}

fn spelled(edge: &Edge) -> Run {
    let run = Run::new(Stop::Code(edge.source), Stop::Code(edge.target), How::Use(edge.kind));
    Run { at: edge.at, ..run }
}

impl Graph<'_> {
    /// Whether an edge is a call, or a use of a property, field or event other than in `nameof`.
    pub(super) fn runs_code(&self, edge: &Edge) -> bool {
        match edge.kind {
            EdgeKind::Calls => true,
            EdgeKind::References => edge.runs != Runs::Nothing && !self.nodes[edge.target].is_type,
            _ => false,
        }
    }

    /// Whether an edge is a `new`. A default constructor has its type's node.
    pub(super) fn creates(&self, edge: &Edge) -> bool {
        let target = &self.nodes[edge.target];
        edge.kind == EdgeKind::Calls
            && (target.is_type
                || target.entity().is_some_and(|it| it.kind() == EntityKind::Constructor))
    }
}
