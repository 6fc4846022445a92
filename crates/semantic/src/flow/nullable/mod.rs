//! Nullable flow analysis (the standard's "Nullabilities and null states"): whether each expression
//! of a body may be null where it stands, and its type with the annotations that flow gives it.
//!
//! Each variable, and each path such as `order.Customer.Name`, has a [`Slot`]. A [`State`] says of
//! every slot whether it may be null. Visiting an expression changes the state, and gives a
//! [`Value`]. Where a value does not suit its use, the walk notes a [`Hazard`]. Only those of the
//! last pass are kept.

mod annotations;
mod arguments;
mod assignments;
mod attributes;
mod calls;
mod conditions;
mod constraints;
mod constructors;
mod contracts;
mod conversions;
mod creation;
mod delegates;
mod domain;
mod earlier_cases;
mod entry;
mod exits;
mod expressions;
mod fitting;
mod functions;
mod hazards;
mod inference;
mod patterns;
mod signatures;
mod slots;
mod state;
mod transfers;
mod unknowns;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_syntax::{Span, Tree};

use self::conditions::CompletedAccess;
pub(crate) use self::constraints::{
    Constraint, UnmetConstraint, class_constraint, constrains_null, unmet_constraints,
};
pub(crate) use self::constructors::{Duty, is_left_to_creator};
use self::contracts::{Contract, Marks};
use self::domain::NullStore;
pub(crate) use self::fitting::{is_alike, is_alike_inside};
pub(crate) use self::hazards::{Destination, Hazard};
pub(crate) use self::signatures::{Level, Terms};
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
    /// One may be listed more than once.
    pub(crate) hazards: Vec<(Span, Hazard)>,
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
        analyse(self, body, Nullable::new(tree, site, body))
    }
}

fn analyse(m: &Model, body: &Body, domain: Nullable<'_>) -> NullFlow {
    let cx = m.cx(domain.site.place.file.compilation);
    let mut walker = Flow::new(cx, body, domain, State::reachable());
    walker.prepare_entry();
    let exits = walker.solve(|walker| {
        walker.domain.hazards.clear();
        walker.statement(body.root);
    });
    let Some(exits) = exits else { return NullFlow { values: Vec::new(), hazards: Vec::new() } };
    walker.check_site_exits(exits);
    NullFlow { values: walker.domain.values, hazards: walker.domain.hazards }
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
    /// What this pass has found so far.
    hazards: Vec<(Span, Hazard)>,
    /// The innermost member or local function.
    function: Option<MemberId>,
    /// The members that the body must set, if it is a constructor's.
    duties: Vec<Duty>,
    /// Whether the `field` of the body's property may be null, once that has been asked.
    is_field_nullable: Option<bool>,
    /// The values that each lambda returns.
    returned: FxHashMap<BoundId, Vec<BoundId>>,
    /// The value of the latest `return`.
    returning: Option<BoundId>,
    /// The operand of the `throw` statement that is about to be visited.
    throwing: Option<BoundId>,
    /// The outcomes of the conditions that are returned.
    returned_forks: FxHashMap<BoundId, Fork>,
    /// The `ref` and `out` parameters of lambdas, with what their delegates let them be assigned.
    lambda_references: FxHashMap<Symbol, Marks>,
    /// The subpatterns that an earlier case keeps null from.
    spared_patterns: FxHashSet<BoundId>,
    /// The statements that are unresolved calls, and stand where one that never returns would.
    possible_stops: FxHashSet<BoundId>,
    /// Whether the walk is in an operand of something that could not be bound.
    is_in_unresolved: bool,
    /// Whether the latest patterns may test one position twice, and once for `null`.
    is_null_tested: bool,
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
            hazards: Vec::new(),
            function: None,
            duties: Vec::new(),
            is_field_nullable: None,
            returned: FxHashMap::default(),
            returning: None,
            throwing: None,
            returned_forks: FxHashMap::default(),
            lambda_references: FxHashMap::default(),
            spared_patterns: FxHashSet::default(),
            possible_stops: FxHashSet::default(),
            is_in_unresolved: false,
            is_null_tested: false,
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
