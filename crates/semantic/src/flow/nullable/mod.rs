//! Nullable flow analysis (the standard's "Nullabilities and null states"): whether each expression
//! of a body may be null where it stands, and its type with the annotations that flow gives it.
//!
//! Each variable, and each path such as `order.Customer.Name`, has a [`Slot`]. A [`State`] says of
//! every slot whether it may be null. Visiting an expression changes the state, and gives a
//! [`Value`].

mod annotations;
mod assignments;
mod attributes;
mod calls;
mod conditions;
mod contracts;
mod creation;
mod domain;
mod entry;
mod expressions;
mod functions;
mod inference;
mod patterns;
mod slots;
mod state;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use sharpsight_syntax::Tree;

use self::conditions::CompletedAccess;
use self::contracts::Contract;
use self::domain::NullStore;
use self::slots::{Slot, Slots};
use self::state::{Null, State};
use super::engine::{self, Flow};
use crate::{Body, BodySite, BoundId, MemberId, Model, Symbol, Ty};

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
    /// A node that is no value has no state. Nor has any node of a body whose loops did not settle.
    pub fn state(&self, id: BoundId) -> Option<NullState> {
        match self.value(id)?.null {
            Null::Never => Some(NullState::NotNull),
            Null::Maybe | Null::MaybeDefault => Some(NullState::MaybeNull),
        }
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
    pub(crate) fn has_nullable_warnings(&self, tree: &Tree, site: &BodySite, offset: u32) -> bool {
        let by_project = self.input(site.place.file.compilation).nullable_warnings;
        tree.nullable_context(offset).warnings.unwrap_or(by_project)
    }

    /// Analyses the body that [`Model::bind`] gave for this tree and site.
    pub(crate) fn null_flow(&self, tree: &Tree, site: &BodySite, body: &Body) -> NullFlow {
        let cx = self.cx(site.place.file.compilation);
        let mut walker = Flow::new(cx, body, Nullable::new(tree, site, body), State::reachable());
        walker.prepare_entry();
        match walker.solve(|walker| walker.statement(body.root)) {
            Some(_) => NullFlow { values: walker.domain.values },
            None => NullFlow { values: Vec::new() },
        }
    }
}

/// The result of an expression.
#[derive(Clone, Copy, Debug, Default)]
struct Value {
    /// The type of a variable is the declared one. Only `null` says what it holds now.
    ty: Option<Ty>,
    null: Null,
    /// Where the value and its members are tracked.
    slot: Option<Slot>,
}

impl Value {
    fn not_null(ty: Option<Ty>) -> Value {
        Value { ty, ..Value::default() }
    }
}

type Walker<'a, 's> = Flow<'a, Nullable<'s>>;
type Fork = engine::Fork<State>;

/// What the analysis knows about the whole body.
struct Nullable<'s> {
    tree: &'s Tree,
    site: &'s BodySite,
    /// The result of each node, from its latest visit.
    values: Vec<Option<Value>>,
    slots: Slots,
    variables: FxHashMap<Symbol, Slot>,
    contracts: FxHashMap<MemberId, Rc<Contract>>,
    /// The `?.` that was visited last.
    completed_access: Option<CompletedAccess>,
    /// The stores so far in the innermost part of a `try` statement, if the walk is in one.
    null_stores: Option<Vec<NullStore>>,
    /// A link of a long chain that has been visited ahead of the one that holds it.
    visited_ahead: Option<BoundId>,
    /// How many expressions enclose the one that is being visited.
    depth: u32,
}

impl<'s> Nullable<'s> {
    fn new(tree: &'s Tree, site: &'s BodySite, body: &Body) -> Self {
        Nullable {
            tree,
            site,
            values: vec![None; body.nodes.len()],
            slots: Slots::default(),
            variables: FxHashMap::default(),
            contracts: FxHashMap::default(),
            completed_access: None,
            null_stores: None,
            visited_ahead: None,
            depth: 0,
        }
    }
}

impl Walker<'_, '_> {
    /// What the node gave when it was last visited.
    fn result(&self, id: BoundId) -> Value {
        self.recorded(id).unwrap_or_default()
    }

    fn recorded(&self, id: BoundId) -> Option<Value> {
        self.domain.values[id.0 as usize]
    }

    fn record(&mut self, id: BoundId, value: Value) -> Value {
        self.domain.values[id.0 as usize] = Some(value);
        value
    }
}
