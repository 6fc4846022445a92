//! The binder, which turns the syntax of one body into its bound form.
//!
//! Start at `entry.rs`, which sets up a [`Binder`] for one site, such as the body of a method.
//! `roots.rs` declares its parameters, and hands its statements to `statements.rs` and its
//! expressions to `expressions.rs`. Those two dispatch by kind to a module for each construct. All
//! of them add methods to `Binder`.
//!
//! # Bottom-up, but for pending expressions
//!
//! Most expressions are bound from their operands: `a + b` binds `a` and `b`, and then looks for
//! an operator. But a lambda, a method group, `new()`, `default` or `[1, 2]` means nothing until
//! the type that it goes to is known. Such an expression becomes a *pending* node (`pending.rs`).
//! In `orders.Sum(order => order.Total)`:
//!
//! 1. `calls.rs` binds `orders`, finds the methods named `Sum`, and leaves the lambda pending.
//! 2. `overloads/` asks of each overload whether the lambda converts to its parameter. To answer,
//!    `lambdas.rs` binds the lambda's body with `order` as an `Order`. That is a *trial*.
//! 3. Once an overload is chosen, `finish_lambda` makes the lambda's final node for its parameter.
//!
//! Nodes live in one list and are never changed once another refers to them, so trials can share
//! nodes, and a trial that loses is simply never referred to.
//!
//! # Four ways to bind an expression
//!
//! | Method | Gives |
//! |---|---|
//! | `expression` | A value, a type or a namespace, as before a dot |
//! | `value` | A value, which may still be pending, as for an argument |
//! | `settled` | A value with its own type, where there is no target, as in `var x = ...` |
//! | `value_as` | A value that is converted to a type |
//!
//! # Errors
//!
//! The binder never stops and reports nothing. What it cannot bind becomes an `Unresolved` node,
//! with a [`Mistake`] if the code itself is wrong. The rules in `crate::check` turn those into
//! diagnostics.

mod access;
mod arrays;
mod assignments;
mod branches;
mod calls;
mod collections;
mod convert;
mod creation;
mod crefs;
mod declarations;
mod deconstruction;
mod elements;
mod entry;
mod enumeration;
mod expressions;
mod extensions;
mod failed_calls;
mod focus;
mod group_conversions;
mod groups;
mod headers;
mod implied;
mod inference;
mod interpolation;
mod jumps;
mod lambda_conversions;
mod lambdas;
mod literals;
mod local_functions;
mod locals;
mod mistakes;
mod nodes;
mod operator_candidates;
mod operators;
mod overloads;
mod pattern_calls;
mod patterns;
mod pending;
mod queries;
mod roots;
mod simple_names;
mod sites;
mod statements;
mod switches;
mod tuples;
mod unfit_functions;
mod value_mistakes;

use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use entry::{code_in, parse_code};
pub(crate) use lambda_conversions::is_statement_expression;
pub(crate) use mistakes::{Lookup, Mistake};
use nodes::{name_site, nameless, used_as};
pub(crate) use overloads::{BadArgument, BadName, Flaw, Misfit, NameFlaw, Reason};
use pending::Pending;
use rustc_hash::FxHashSet;
use sharpsight_syntax::{List, Node, NodeId};
pub use sites::{BodyKind, BodySite};
pub(crate) use tuples::is_reserved_element_name;
pub(crate) use unfit_functions::{
    GroupFlaw, GroupReason, LambdaFlaw, LambdaReason, UnfitParameter,
};
pub(crate) use value_mistakes::{Objection, Operand, ValueMistake};

use crate::model::Cx;
use crate::names::Names;
use crate::{Body, BoundId, MemberId, Model, Ty};

/// The state of binding one site. `'m` is the lifetime of the model, and `'t` that of the syntax.
struct Binder<'m, 't> {
    // What is being bound, and why.
    /// All symbols and types. It is used on most lines, hence the short name.
    m: &'m Model,
    /// Answers what depends on the compilation and the type around the code: which members are
    /// accessible, which conversions exist, which type `int` is.
    cx: Cx<'m>,
    /// Looks up the names of types and namespaces, and notes each as a mention.
    names: Names<'m>,
    /// The member whose body or header this is.
    member: Option<MemberId>,
    purpose: Purpose,
    /// The statements that a search leaves unbound.
    needless: FxHashSet<NodeId>,
    /// A hash of the site's text, which tells its local functions from those of an earlier edit.
    text_hash: u64,

    // What has been made so far.
    /// The nodes. The root is set last.
    body: Body,
    /// What each `BoundKind::Pending` node waits to become.
    pending: Vec<Rc<Pending<'t>>>,
    /// The parts of each interpolated string, in case it is converted to a handler.
    interpolated: Vec<(BoundId, List<'t>)>,
    locals: locals::Locals,
    lambdas: lambdas::LambdaCache,

    // What surrounds the syntax that is being bound. A construct sets these and restores them.
    function: Function,
    /// Whether `this` can be used.
    has_this: bool,
    /// Whether arithmetic is checked, which decides between `operator +` and `operator checked +`.
    is_checked: bool,
    /// In the value of an enum's member, the other members have the enum's underlying type.
    in_enum_value: bool,
    /// The type of the value that the innermost `?.` has tested.
    conditional_receiver: Option<Ty>,
    /// The type that the innermost `switch` statement tests, which `goto case` converts to.
    switch_type: Option<Ty>,

    // What keeps the work and the stack within limits.
    /// How many expressions are being bound, one inside the other.
    depth: u32,
    /// A very long `a.B().C()...` is bound by a loop, so as not to overflow the stack. This is the
    /// `a.B()` that the loop has just bound, for `a.B().C()` to take in place of binding it.
    prebound: Option<(Node<'t>, BoundId)>,
    /// Past this many nodes, lambdas are tried no further.
    node_limit: usize,
    cancel: Option<&'m AtomicBool>,
}

/// Why a body is bound.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// To learn what it means.
    Meaning,
    /// To report its errors, so it is worth working out why a call fits no overload.
    Check,
}

/// The innermost function around the code that is being bound.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Function {
    /// There is none around an initializer or a header.
    None,
    /// A member or a local function, with the type that its `return` takes.
    Returning(Ty),
    /// The values that a lambda returns are only converted once its delegate type is chosen.
    Lambda,
}

impl Binder<'_, '_> {
    /// Whether to give up on overload resolution, because the work is too much or unwanted.
    fn is_exhausted(&self) -> bool {
        self.body.nodes.len() > self.node_limit
            || self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}
