//! Nullable flow analysis (the standard's "Nullabilities and null states"): whether each expression
//! of a body may be null where it stands, and its type with the annotations that flow gives it.
//!
//! The body is walked in the order of execution with one [`State`] for all tracked variables. Jumps
//! backwards and calls of local functions leave their state at the target, and the whole walk is
//! repeated until none of those grows.

mod annotations;
mod assignments;
mod calls;
mod conditions;
mod contracts;
mod creation;
mod entry;
mod expressions;
mod functions;
mod inference;
mod patterns;
mod slots;
mod state;
mod statements;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use sharpsight_syntax::{Kind, Tree};

use self::contracts::Contract;
use self::slots::{Slot, Slots};
use self::state::{Fork, Null, State};
use self::statements::{Jump, Junction, Target};
use crate::model::Cx;
use crate::{Body, BodySite, BoundId, BoundKind, BoundNode, MemberId, Model, Symbol, Ty};

/// Each pass carries a null one assignment further around a loop; real code settles in two or
/// three.
const MAX_PASSES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NullState {
    NotNull,
    MaybeNull,
}

/// What flow analysis found in one [`Body`].
pub struct NullFlow {
    values: Vec<Option<Value>>,
}

impl NullFlow {
    /// None for a node that is no value, and throughout a body whose loops did not settle.
    pub fn state(&self, id: BoundId) -> Option<NullState> {
        self.value(id).map(|value| {
            if value.null == Null::Never { NullState::NotNull } else { NullState::MaybeNull }
        })
    }

    /// The node's type, with the annotations inside it inferred again from the states of its
    /// operands.
    pub fn ty(&self, id: BoundId) -> Option<Ty> {
        self.value(id)?.ty
    }

    fn value(&self, id: BoundId) -> Option<Value> {
        *self.values.get(id.0 as usize)?
    }
}

impl Model {
    /// Whether nullable warnings are on at an offset of a site's file.
    pub fn has_nullable_warnings(&self, tree: &Tree, site: &BodySite, offset: u32) -> bool {
        tree.nullable_context(offset)
            .warnings
            .unwrap_or(self.input(site.place.file.compilation).nullable_warnings)
    }

    /// Analyses the body that [`Model::bind`] gave for this tree and site.
    pub fn null_flow(&self, tree: &Tree, site: &BodySite, body: &Body) -> NullFlow {
        let mut walker = Walker::new(self, tree, site, body);
        walker.enter();
        let start = walker.state.clone();
        for _ in 0..MAX_PASSES {
            walker.state = start.clone();
            walker.junctions.values_mut().for_each(|junction| junction.is_passed = false);
            walker.block(body.root);
            if !std::mem::take(&mut walker.is_unsettled) {
                return NullFlow { values: walker.values };
            }
        }
        NullFlow { values: Vec::new() }
    }
}

/// The result of an expression.
#[derive(Clone, Copy, Debug, Default)]
struct Value {
    /// That of a variable is as declared; only `null` says what it holds now.
    ty: Option<Ty>,
    null: Null,
    /// Where it is tracked, with its members.
    slot: Option<Slot>,
}

impl Value {
    fn not_null(ty: Option<Ty>) -> Value {
        Value { ty, ..Value::default() }
    }
}

struct Walker<'a> {
    m: &'a Model,
    cx: Cx<'a>,
    tree: &'a Tree,
    site: &'a BodySite,
    body: &'a Body,
    /// By node, from its latest visit.
    values: Vec<Option<Value>>,
    slots: Slots,
    variables: FxHashMap<Symbol, Slot>,
    /// After a condition, the state where it is true.
    state: State,
    when_false: Option<State>,
    /// The latest `?.`, and the states in which it ran to its end.
    completed_access: Option<(BoundId, Fork)>,
    /// The `break`s and `continue`s whose statement has not ended yet.
    jumps: Vec<(Jump, State)>,
    junctions: FxHashMap<Target, Junction>,
    is_unsettled: bool,
    /// The innermost `switch` statement.
    switch: Option<BoundId>,
    /// Inside a `try`, each store of what may be null: an exception can leave it in place.
    null_stores: Option<Vec<(Slot, Null)>>,
    /// The operands of the innermost function's `return`s.
    returns: Vec<BoundId>,
    contracts: FxHashMap<MemberId, Rc<Contract>>,
    /// A link of a long chain that has been visited ahead of the one that holds it.
    visited_ahead: Option<BoundId>,
    depth: u32,
}

impl<'a> Walker<'a> {
    fn new(m: &'a Model, tree: &'a Tree, site: &'a BodySite, body: &'a Body) -> Self {
        Walker {
            m,
            cx: m.cx(site.place.file.compilation),
            tree,
            site,
            body,
            values: vec![None; body.nodes.len()],
            slots: Slots::default(),
            variables: FxHashMap::default(),
            state: State::reachable(),
            when_false: None,
            completed_access: None,
            jumps: Vec::new(),
            junctions: FxHashMap::default(),
            is_unsettled: false,
            switch: None,
            null_stores: None,
            returns: Vec::new(),
            contracts: FxHashMap::default(),
            visited_ahead: None,
            depth: 0,
        }
    }

    fn node(&self, id: BoundId) -> &'a BoundNode {
        &self.body[id]
    }

    fn children(&self, id: BoundId) -> &'a [BoundId] {
        &self.body[id].children
    }

    fn syntax_kind(&self, id: BoundId) -> Option<Kind> {
        match self.node(id).kind {
            BoundKind::Syntax(kind) => Some(kind),
            BoundKind::RelationalPattern(_) => Some(Kind::RelationalPattern),
            BoundKind::BinaryPattern { .. } => Some(Kind::BinaryPattern),
            _ => None,
        }
    }

    /// What the node gave when it was last visited.
    fn result(&self, id: BoundId) -> Value {
        self.values[id.0 as usize].unwrap_or_default()
    }

    fn record(&mut self, id: BoundId, value: Value) -> Value {
        self.values[id.0 as usize] = Some(value);
        value
    }
}
