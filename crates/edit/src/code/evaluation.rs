//! What evaluating some code does, as far as moving or repeating it is concerned.

use sharpsight_semantic::{
    Bound, BoundCode, BoundRef, Known, MemberFlags, MemberId, MemberKind, Model, RefKind, Role,
    Symbol, Ty, TypeFlags,
};
use sharpsight_syntax::{BinaryOp, Kind, Node, Span, UnaryOp};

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
    /// Whether each evaluation gives another object.
    pub creates: bool,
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

    /// Adds what a node does by itself, without its parts.
    pub fn add(&mut self, model: &Model, node: BoundRef) {
        match node.shape() {
            Bound::Variable { symbol, .. } if is_changed(model, node) => self.writes.push(symbol),
            Bound::Variable { symbol, .. } => self.reads.push(symbol),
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
            a.acts && (b.acts || b.reads_state)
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
    subtree(any.part(any.body().root)).filter_map(written).collect()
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
    if !node.node().ty.is_some_and(|ty| is_mutable_struct(model, ty)) {
        return false;
    }
    match parent.shape() {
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
            if call.role == Role::Index { is_target(parent) } else { !only_reads }
        }
        _ => false,
    }
}

/// The nodes around one, nearest first.
pub(crate) fn ancestors<'b>(node: BoundRef<'b>) -> impl Iterator<Item = BoundRef<'b>> {
    std::iter::successors(node.parent(), |it| it.parent())
}

/// A node and all below it, in source order.
pub(crate) fn subtree<'b>(node: BoundRef<'b>) -> impl Iterator<Item = BoundRef<'b>> {
    node.body().subtree(node.id).map(move |id| node.part(id))
}

/// The nearest construct around a node that decides whether or how often it runs, or that changes
/// what happens when it fails. Only those count that start at `from` or later.
pub(crate) fn nearest_control<'b>(node: BoundRef<'b>, from: u32) -> Option<BoundRef<'b>> {
    let mut inner = node;
    for outer in ancestors(node).take_while(|it| it.node().span.start >= from) {
        let always_runs = match outer.shape() {
            Bound::If { condition: first, .. }
            | Bound::Conditional { condition: first, .. }
            | Bound::Switch { value: first, .. }
            | Bound::SwitchExpression { value: first, .. }
            | Bound::ConditionalAccess { receiver: first, .. }
            | Bound::ForEach { source: first, .. }
            | Bound::For { initializers: first, .. }
            | Bound::Lock { monitor: first, .. }
            | Bound::Using { resource: first, .. } => first == inner.id,
            Bound::Binary {
                left,
                op: BinaryOp::LogicalAnd | BinaryOp::LogicalOr | BinaryOp::Coalesce,
                ..
            } => left == inner.id,
            Bound::While { .. }
            | Bound::Do { .. }
            | Bound::Try { .. }
            | Bound::Lambda { .. }
            | Bound::LocalFunction { .. } => false,
            _ => true,
        };
        if !always_runs {
            return Some(outer);
        }
        inner = outer;
    }
    None
}

pub(crate) fn is_loop(node: BoundRef) -> bool {
    matches!(
        node.shape(),
        Bound::While { .. } | Bound::Do { .. } | Bound::For { .. } | Bound::ForEach { .. }
    )
}

/// Whether a node is in a lambda that becomes data for a provider to translate, and no code.
pub(crate) fn is_in_expression_tree(model: &Model, node: BoundRef) -> bool {
    let is_tree = |it: BoundRef| {
        it.node()
            .ty
            .and_then(|ty| model.definition(ty))
            .is_some_and(|id| model.type_def(id).name == "Expression")
    };
    ancestors(node).any(|it| {
        matches!(it.shape(), Bound::Lambda { .. })
            && (is_tree(it) || it.parent().is_some_and(is_tree))
    })
}

/// The bound node of a statement or an expression, also where that did not bind.
pub(crate) fn bound_at<'b>(code: &'b BoundCode, node: Node) -> Option<BoundRef<'b>> {
    // The disposal of a `using` declaration is in a node around the declaration itself.
    let own = code.node_at(node).filter(|_| node.kind() != Kind::LocalDeclaration);
    own.or_else(|| code.outermost_spanning(node.span()))
}

/// The first call in some code whose omitted argument the compiler fills with the caller's name.
pub(crate) fn call_that_names_its_caller<'b>(
    snapshot: &sharpsight_workspace::Snapshot,
    code: BoundRef<'b>,
) -> Option<BoundRef<'b>> {
    let model = snapshot.model();
    subtree(code).find(|node| {
        let Bound::Call { call, .. } = node.shape() else { return false };
        let mut parameters = model.signature(call.target.id).parameters.iter().enumerate();
        parameters.any(|(position, parameter)| {
            let is_omitted = parameter.optional
                && call.arguments.iter().all(|it| usize::from(it.parameter) != position);
            let attributes = || {
                snapshot.uncancellable_semantics().parameter_attributes(call.target.id, position)
            };
            // The attributes of a compiled parameter are not read, so its usual names stand for them.
            let is_named_so = || {
                ["memberName", "callerName", "callerMemberName", "propertyName"]
                    .contains(&parameter.name.as_str())
            };
            is_omitted
                && model.is(parameter.ty, Known::String)
                && match model.is_source(model.member(call.target.id).owner) {
                    true => attributes().iter().any(|it| it.name() == "CallerMemberName"),
                    false => is_named_so(),
                }
        })
    })
}
