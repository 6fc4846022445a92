//! What evaluating some code does, as far as moving or repeating it is concerned.
//!
//! A getter is taken to change nothing, and a null or an index out of range is not counted as failing.

use sharpsight_semantic::{
    Bound, BoundRef, ConversionKind, Known, MemberFlags, MemberId, MemberKind, Model, RefKind,
    Role, Symbol, Ty, TypeFlags,
};
use sharpsight_syntax::{BinaryOp, Node, Shape, Span, UnaryOp};

use super::bound::{ancestors, subtree, whole_body};

/// The classes whose methods only work out a value from their arguments.
const PURE_CLASSES: [&str; 12] = [
    "String", "Math", "MathF", "Char", "TimeSpan", "Int32", "Int64", "Double", "Decimal",
    "Nullable", "Type", "Version",
];

/// What an expression or a statement does. The code in its lambdas does not run yet.
#[derive(Default, Clone)]
pub(crate) struct Effects {
    /// Whether it calls, awaits, throws or writes anything but a variable.
    pub acts: bool,
    /// Whether it reads a field, a property or an element that could change.
    pub reads_state: bool,
    /// Whether each evaluation may give another object or value.
    pub creates: bool,
    /// Whether it may throw and do nothing else, as a division, a cast or `int.Parse` does.
    pub fails: bool,
    pub reads: Vec<Symbol>,
    pub writes: Vec<Symbol>,
}

impl Effects {
    pub fn of(model: &Model, code: BoundRef) -> Self {
        let mut effects = Self::default();
        let mut open = vec![code];
        while let Some(node) = open.pop() {
            if !matches!(node.shape(), Bound::NameOf { .. }) && node.node().constant.is_none() {
                effects.add(model, node);
                open.extend(node.children().filter(|_| !node.shape().is_function()));
            }
        }
        effects
    }

    /// The effects of a value that may come to be evaluated several times. A box, the clock, an event
    /// and a getter with a body may differ each time, with no code between the reads.
    pub fn of_value(model: &Model, code: BoundRef) -> Self {
        let is_box = |it: BoundRef| {
            matches!(it.shape(), Bound::Convert { kind: ConversionKind::Boxing, .. })
        };
        let mut effects = Self::of(model, code);
        effects.creates |= is_box(code)
            || code.parent().is_some_and(is_box)
            || subtree(code).any(|it| varies(model, it));
        effects
    }

    /// Whether leaving it out would make a difference.
    pub fn must_run(&self) -> bool {
        self.acts || self.fails || !self.writes.is_empty()
    }

    /// Adds what a node does by itself, without its parts.
    pub fn add(&mut self, model: &Model, node: BoundRef) {
        self.fails |= may_fail(model, node);
        match node.shape() {
            Bound::Variable { symbol, .. } if is_changed(model, node) => {
                self.acts |= has_other_name(model, node);
                self.writes.push(symbol);
            }
            Bound::Variable { symbol, .. } => {
                self.reads_state |= has_other_name(model, node);
                self.reads.push(symbol);
            }
            Bound::Member { member, .. } => {
                let declared = model.member(member.id);
                let is_fixed =
                    declared.flags.intersects(MemberFlags::READONLY | MemberFlags::CONST)
                        && declared.kind == MemberKind::Field
                        || is_pure(model, member.id);
                self.acts |= is_changed(model, node) && is_target(node);
                self.reads_state |= !is_fixed;
            }
            Bound::ArrayAccess { .. } | Bound::CountedAccess { .. } | Bound::BackingField => {
                self.acts |= is_target(node);
                self.reads_state = true;
            }
            Bound::Call { call, .. } if call.role == Role::Index => {
                self.acts |= is_target(node);
                self.reads_state |= !is_pure(model, call.target.id);
            }
            Bound::Call { call, .. }
                if model.member(call.target.id).kind == MemberKind::Constructor =>
            {
                let owner = model.type_def(model.member(call.target.id).owner);
                self.creates |= !model.is_value_type(call.target.container);
                self.acts |= !is_pure(model, call.target.id)
                    && !owner.namespace.starts_with("System.Collections");
                self.reads_state |= !call.arguments.is_empty() && !is_pure(model, call.target.id);
            }
            Bound::Call { call, .. } => {
                let is_operator = matches!(call.role, Role::Operator | Role::Convert)
                    && !model.is_source(model.member(call.target.id).owner);
                self.acts |=
                    !is_operator && !is_pure(model, call.target.id) && call.role != Role::Add;
            }
            // A hole is turned into text by the `ToString` of whatever it holds.
            Bound::Interpolation { value, .. } => {
                self.reads_state |= node
                    .part(value)
                    .node()
                    .ty
                    .is_none_or(|ty| model.known(ty).is_none_or(|it| it == Known::Object));
            }
            Bound::Lambda { .. }
            | Bound::ArrayCreation { .. }
            | Bound::AnonymousObject { .. }
            | Bound::Collection { .. }
            | Bound::With { .. }
            | Bound::StackAlloc { .. }
            | Bound::MethodReference { .. } => self.creates = true,
            Bound::Await { .. }
            | Bound::Throw { .. }
            | Bound::ThrowStatement { .. }
            | Bound::Unresolved { .. }
            | Bound::IndirectCall { .. }
            | Bound::TypeParameterCreation { .. }
            | Bound::YieldReturn { .. }
            | Bound::Lock { .. }
            | Bound::Spread { .. } => self.acts = true,
            _ => {}
        }
    }

    /// Whether it matters in which order this and another are evaluated.
    pub fn depends_on_order_with(&self, other: &Self) -> bool {
        let disturbs = |a: &Self, b: &Self| {
            a.acts && (b.acts || b.reads_state || b.fails)
                || a.writes.iter().any(|it| b.reads.contains(it) || b.writes.contains(it))
        };
        disturbs(self, other) || disturbs(other, self)
    }

    /// Whether it may be evaluated any number of times, none included.
    pub fn can_be_repeated(&self) -> bool {
        !self.acts && !self.creates && self.writes.is_empty()
    }

    /// The variables that are changed anywhere in the body of a node.
    pub fn all_writes(model: &Model, any: BoundRef) -> Vec<Symbol> {
        writes_where(model, any, |_| true)
    }

    /// The variables that a lambda or a local function changes in the body of a node.
    pub fn captured_writes(model: &Model, any: BoundRef) -> Vec<Symbol> {
        writes_where(model, any, |node| ancestors(node).any(|it| it.shape().is_function()))
    }

    /// What is done by the nodes of a body that end within a stretch of its text.
    pub fn between(model: &Model, any: BoundRef, stretch: Span) -> Self {
        let mut effects = Self::default();
        let mut open = vec![any.part(any.body().root)];
        while let Some(node) = open.pop() {
            let span = node.node().span;
            // The target of an assignment is written only once its value has been worked out.
            let end = node
                .parent()
                .filter(|_| is_target(node))
                .map_or(span.end, |whole| whole.node().span.end);
            if node.node().constant.is_none() && span.start >= stretch.start && end <= stretch.end {
                effects.add(model, node);
            }
            // That of `total += value` is also read before it.
            let is_read_first = node.parent().is_some_and(|it| matches!(it.shape(), Bound::CompoundAssign { target, .. } if target == node.id));
            if is_read_first && stretch.covers(span) {
                match node.shape() {
                    Bound::Variable { symbol, .. } if !has_other_name(model, node) => {
                        effects.reads.push(symbol)
                    }
                    _ => effects.reads_state = true,
                }
            }
            if !node.shape().is_function() || span.contains(stretch.start) {
                open.extend(node.children());
            }
        }
        effects
    }
}

fn writes_where(model: &Model, any: BoundRef, counts: impl Fn(BoundRef) -> bool) -> Vec<Symbol> {
    let written = |node: BoundRef| match node.shape() {
        Bound::Variable { symbol, .. } if is_changed(model, node) && counts(node) => Some(symbol),
        _ => None,
    };
    whole_body(any).filter_map(written).collect()
}

/// Whether a variable can be changed without being named: a parameter by reference, one of a primary
/// constructor, or any variable in a body that takes references or addresses.
fn has_other_name(model: &Model, variable: BoundRef) -> bool {
    if let Bound::Variable { symbol: Symbol::Parameter { name, owner: Some(id) }, .. } =
        variable.shape()
    {
        let is_reference = model
            .signature(id)
            .parameters
            .iter()
            .any(|it| it.name == name && it.ref_kind != RefKind::None);
        if is_reference || model.primary_constructor(model.member(id).owner) == Some(id) {
            return true;
        }
    }
    variable.body_takes_references()
}

fn may_fail(model: &Model, node: BoundRef) -> bool {
    const CHECKING: [&str; 7] =
        ["Parse", "ParseExact", "Substring", "Remove", "Insert", "Format", "Clamp"];
    match node.shape() {
        Bound::Binary { op: BinaryOp::Divide | BinaryOp::Remainder, right, .. } => {
            let is_real = node
                .node()
                .ty
                .is_some_and(|ty| matches!(model.known(ty), Some(Known::Double | Known::Float)));
            !is_real && node.part(right).node().constant.is_none()
        }
        Bound::Convert { kind, is_cast: true, .. } => {
            matches!(kind, ConversionKind::Reference | ConversionKind::Unboxing)
        }
        Bound::Call { call, .. } => CHECKING.contains(&model.member(call.target.id).name.as_str()),
        _ => false,
    }
}

fn varies(model: &Model, node: BoundRef) -> bool {
    let Bound::Member { member, .. } = node.shape() else { return false };
    let declared = model.member(member.id);
    match declared.kind {
        MemberKind::Property if model.is_source(declared.owner) => !model.has_storage(member.id),
        MemberKind::Property => {
            declared.is_static() && !is_pure(model, member.id)
                || declared.name.starts_with("Elapsed")
        }
        kind => kind == MemberKind::Event || declared.flags.contains(MemberFlags::VOLATILE),
    }
}

fn is_pure(model: &Model, member: MemberId) -> bool {
    let owner = model.type_def(model.member(member).owner);
    let takes_only_values = || {
        model.signature(member).parameters.iter().all(|it| {
            it.ref_kind == RefKind::None
                && model.known(it.ty).is_some_and(|known| known != Known::Object)
                || model.is_enum(it.ty)
        })
    };
    owner.namespace == "System"
        && PURE_CLASSES.contains(&owner.name.as_str())
        && takes_only_values()
}

/// Whether a node is assigned to, incremented, or passed or bound by reference.
pub(crate) fn is_target(node: BoundRef) -> bool {
    let Some(parent) = node.parent() else { return false };
    match parent.shape() {
        Bound::Assign { target, .. } | Bound::CompoundAssign { target, .. } => target == node.id,
        Bound::Unary { op, .. } => matches!(
            op,
            UnaryOp::PreIncrement
                | UnaryOp::PreDecrement
                | UnaryOp::PostIncrement
                | UnaryOp::PostDecrement
                | UnaryOp::AddressOf
        ),
        Bound::Ref { .. } => true,
        Bound::Tuple { .. } => is_target(parent),
        Bound::Call { call, arguments, .. } => {
            let binding = arguments
                .iter()
                .position(|&it| it == node.id)
                .and_then(|at| call.arguments.get(at));
            binding.is_some_and(|it| matches!(it.ref_kind, RefKind::Ref | RefKind::Out))
                || parent
                    .parent()
                    .is_some_and(|whole| matches!(whole.shape(), Bound::InPlaceAssign { .. }))
        }
        _ => false,
    }
}

/// Whether a copy of a value of a type can come to differ from the original.
pub(crate) fn is_mutable_struct(model: &Model, ty: Ty) -> bool {
    let is_readonly = model
        .definition(ty)
        .is_some_and(|id| model.type_def(id).flags.contains(TypeFlags::READONLY));
    let is_simple = model.known(ty).is_some_and(|it| {
        it.is_numeric() || matches!(it, Known::Bool | Known::Char | Known::Nullable)
    });
    model.is_value_type(ty) && !is_readonly && !is_simple && !model.is_enum(ty)
}

/// Whether a node is a target, or is a struct that is changed in place, as by `cursor.MoveNext()`.
pub(crate) fn is_changed(model: &Model, node: BoundRef) -> bool {
    let Some(parent) = node.parent().filter(|_| !is_target(node)) else { return is_target(node) };
    // A type parameter may stand for a struct, which a method of its interface then changes.
    let calls_interface = matches!(parent.shape(), Bound::Call { call, .. } if model.is_interface(call.target.container));
    let can_change =
        |ty| is_mutable_struct(model, ty) || model.is_type_parameter(ty) && calls_interface;
    if !node.node().ty.is_some_and(can_change) {
        return false;
    }
    match parent.shape() {
        Bound::Member { member, .. } if node.may_change_by_getting(member.id) => true,
        Bound::Member { .. } | Bound::Element { .. } | Bound::ArrayAccess { .. } => {
            is_changed(model, parent)
        }
        Bound::Call { call, receiver, .. } if receiver == Some(node.id) => {
            let member = model.member(call.target.id);
            let only_reads = member.flags.contains(MemberFlags::READONLY)
                || [
                    "ToString",
                    "Equals",
                    "GetHashCode",
                    "CompareTo",
                    "GetEnumerator",
                    "GetAwaiter",
                    "Deconstruct",
                ]
                .contains(&member.name.as_str());
            if call.role == Role::Index {
                is_target(parent) || node.may_change_by_getting(call.target.id)
            } else {
                !only_reads
            }
        }
        _ => false,
    }
}

/// Whether `checked` or `unchecked` stands around a node.
pub(crate) fn checking_of(node: Node) -> Option<bool> {
    node.ancestors().find_map(|it| match it.shape() {
        Shape::Checked { is_checked, .. } | Shape::CheckedStatement { is_checked, .. } => {
            Some(is_checked)
        }
        _ => None,
    })
}
