//! The types and the null state of a written expression, as Roslyn's `GetTypeInfo` reports them.
//!
//! The bound form has each expression as it is after conversion to its target. A user asks about
//! the expression as written, so this file looks through the implicit nodes around and inside it.

use sharpsight_syntax::{BinaryOp, Node, UnaryOp};

use super::{BoundCode, BoundRef};
use crate::types::TUPLE_REST;
use crate::{
    BodyKind, Bound, ConversionKind, Known, MemberId, MemberKind, NullState, Role, Symbol, Ty,
    TyKind, TyList, TypeKind,
};

/// What is known about one expression. In `long wide = count;`, `count` has the type `int` and is
/// converted to `long`.
#[derive(Clone, Copy, Debug)]
pub struct ExpressionFacts {
    /// Its type before any conversion. `null`, a lambda and the like have none. Where nullable
    /// warnings are on, the annotations inside it are those that flow analysis inferred.
    pub ty: Option<Ty>,
    /// Its type after the implicit conversion, if that is another.
    pub converted: Option<Ty>,
    /// It is known where nullable warnings are on and the type can hold null.
    pub null_state: Option<NullState>,
    pub has_nullable_warnings: bool,
}

impl BoundCode<'_> {
    /// The facts of an expression. What has no [bound node](Self::node_at) has none.
    pub fn facts(&self, node: Node<'_>) -> Option<ExpressionFacts> {
        let model = self.model;
        let bound = self.node_at(node)?;
        let site = bound.site();
        let tree = self.semantics.tree(site.place.file);
        let has_nullable_warnings = model.has_nullable_warnings(tree, site, node.span().start);

        let mut ty = self.natural_type(bound);
        let mut null_state = None;
        if has_nullable_warnings && let Some(natural) = ty {
            let flow = bound.null_flow(self.semantics);
            let annotated = match flow.ty(bound.id) {
                Some(inferred) if model.same_type(inferred, natural) => inferred,
                _ => natural,
            };
            ty = Some(annotated);
            if self.can_hold_null(annotated) && !self.is_subscribed_to(bound) {
                null_state = flow.state(bound.id);
            }
        }
        let converted = self
            .converted_type(bound)
            .filter(|&converted| ty.is_none_or(|ty| !self.is_identical(ty, converted)));
        Some(ExpressionFacts { ty, converted, null_state, has_nullable_warnings })
    }

    /// How an expression is converted implicitly, if it is. Of several steps, a user-defined one
    /// counts, or else the last.
    pub fn conversion(&self, node: Node<'_>) -> Option<ConversionKind> {
        let bound = self.node_at(node)?;
        let mut kind = match bound.shape() {
            Bound::Lambda { .. } | Bound::MethodReference { .. } => Some(ConversionKind::Function),
            Bound::Collection { .. } => Some(ConversionKind::Collection),
            _ => None,
        };
        let steps = std::iter::successors(bound.parent(), |step| step.parent());
        for step in steps.take_while(|&step| self.is_implicit_conversion(step)) {
            match step.shape() {
                Bound::Convert { kind: own, .. } if own != ConversionKind::UserDefined => {
                    kind = Some(own);
                }
                _ => return Some(ConversionKind::UserDefined),
            }
        }
        kind
    }

    /// The type that an expression has by itself. The bound node of a target-typed expression has
    /// its target's type instead.
    fn natural_type(&self, bound: BoundRef<'_>) -> Option<Ty> {
        let model = self.model;
        let ty = bound.node().ty?;
        match bound.shape() {
            // Only `var square = (int n) => n * n;` and the like use a lambda's own type.
            Bound::Lambda { .. } => match bound.parent()?.shape() {
                Bound::Convert { kind: ConversionKind::FunctionType, .. } => Some(ty),
                _ => None,
            },
            Bound::MethodReference { .. } | Bound::Collection { .. } => None,
            Bound::Unary { op: UnaryOp::AddressOf, .. }
                if matches!(model.kind(ty), TyKind::FunctionPointer(_)) =>
            {
                None
            }
            Bound::Conditional { then, otherwise, .. } => {
                self.type_of_branches(ty, [bound.part(then), bound.part(otherwise)])
            }
            Bound::SwitchExpression { arms, .. } => {
                let values = arms.iter().map(|&arm| match bound.part(arm).shape() {
                    Bound::SwitchArm { value, .. } => bound.part(value),
                    _ => bound.part(arm),
                });
                self.type_of_branches(ty, values)
            }
            Bound::Member { member, .. } if self.is_enum_member_in_enum(bound) => {
                Some(member.container)
            }
            Bound::CompoundAssign { target, .. } if self.is_event(bound.part(target)) => {
                Some(self.known_type(bound, Known::Void))
            }
            Bound::Tuple { elements } => {
                let types: Option<TyList> =
                    elements.iter().map(|&element| self.lent_type(bound.part(element))).collect();
                self.with_elements(ty, &types?)
            }
            _ => Some(ty),
        }
    }

    /// The natural type of a `?:` or a `switch` that was bound with the type `bound_as`. That is
    /// its own if a branch has it. Otherwise it came from the target, as in
    /// `long wide = ready ? 1 : 2;`, and the natural type is the one that all branches share.
    fn type_of_branches<'b>(
        &self,
        bound_as: Ty,
        branches: impl IntoIterator<Item = BoundRef<'b>>,
    ) -> Option<Ty> {
        let types: Vec<Option<Ty>> = branches
            .into_iter()
            .filter(|&branch| !matches!(self.unconverted(branch).shape(), Bound::Throw { .. }))
            .map(|branch| self.lent_type(branch))
            .collect();
        let is = |own: &Option<Ty>, wanted| own.is_some_and(|ty| self.model.same_type(ty, wanted));
        if types.iter().any(|own| is(own, bound_as)) {
            return Some(bound_as);
        }
        let first = (*types.first()?)?;
        types.iter().all(|own| is(own, first)).then_some(first)
    }

    /// The type that a branch or an element lends to the expression around it. A bare `default` or
    /// `new()` is said to have its target's type, but lends none.
    fn lent_type(&self, part: BoundRef<'_>) -> Option<Ty> {
        let part = self.unconverted(part);
        match part.shape() {
            Bound::Default { ty: None } => None,
            Bound::Call { call, .. } if call.role == Role::New && call.at == call.site.start => {
                None
            }
            _ => self.natural_type(part),
        }
    }

    /// A tuple type like `tuple`, with other element types.
    fn with_elements(&self, tuple: Ty, elements: &[Ty]) -> Option<Ty> {
        let definition = self.model.definition(tuple)?;
        let (own, others) = elements.split_at(elements.len().min(TUPLE_REST));
        let nested = self.model.type_args(tuple).get(TUPLE_REST);
        let rest = nested.and_then(|&nested| self.with_elements(nested, others));
        Some(self.model.named(definition, own.iter().copied().chain(rest)))
    }

    /// The type of an expression after its implicit conversions, which may be its own.
    fn converted_type(&self, bound: BoundRef<'_>) -> Option<Ty> {
        let model = self.model;
        let outermost = self.with_conversions(bound);
        let converted = outermost.node().ty;
        let parent = outermost.parent()?;
        let is_converted = outermost.id != bound.id;
        let is_null = |id| is_null_literal(self.unconverted(parent.part(id)));

        match (parent.shape(), bound.shape()) {
            (Bound::ConstantPattern { .. }, _) if is_null_literal(bound) => {
                let tested = parent.node().ty;
                tested.filter(|&ty| model.is_reference_type(ty) || model.is_value_type(ty))
            }
            // Comparing a nullable value with `null` only asks whether it has a value.
            (Bound::Binary { left, op: BinaryOp::Equal | BinaryOp::NotEqual, right }, _)
                if is_null(left) || is_null(right) =>
            {
                converted.filter(|&ty| !model.is_value_type(ty))
            }
            // In `(Action)Run` and `(int[])[1]` it is the cast that converts.
            (Bound::Convert { .. }, Bound::Collection { .. } | Bound::MethodReference { .. })
                if parent.is_written_cast() =>
            {
                None
            }
            (Bound::Unary { op: UnaryOp::AddressOf, .. }, _) => None,
            (_, Bound::Assign { .. } | Bound::CompoundAssign { .. }) if !is_converted => None,
            _ if is_source_of_query(outermost, parent) => None,
            _ if self.is_enum_member_in_enum(bound) => {
                let ty = converted?;
                Some(model.enum_underlying(ty).map_or(ty, |known| self.known_type(bound, known)))
            }
            _ => converted,
        }
    }

    /// The outermost of the implicit conversions and `!`s around an expression, or else itself.
    fn with_conversions<'b>(&self, mut bound: BoundRef<'b>) -> BoundRef<'b> {
        while let Some(outer) = bound.parent()
            && (self.is_implicit_conversion(outer)
                || matches!(outer.shape(), Bound::Unary { op: UnaryOp::SuppressNullable, .. }))
        {
            bound = outer;
        }
        bound
    }

    /// The expression inside any implicit conversions.
    fn unconverted<'b>(&self, mut bound: BoundRef<'b>) -> BoundRef<'b> {
        while self.is_implicit_conversion(bound)
            && let Some(operand) = bound.children().next()
        {
            bound = operand;
        }
        bound
    }

    fn is_implicit_conversion(&self, bound: BoundRef<'_>) -> bool {
        let is_conversion = match bound.shape() {
            Bound::Convert { .. } => true,
            Bound::Call { call, .. } => {
                self.model.member(call.target.id).kind == MemberKind::Conversion
            }
            _ => false,
        };
        is_conversion
            && !bound.is_written_cast()
            && bound.children().all(|operand| operand.node().span == bound.node().span)
    }

    /// Whether it is like the `Read` of `enum Access { Read = 1, All = Read | 2 }`. In the value of
    /// an enum's member, the members of any enum are converted to their underlying type.
    fn is_enum_member_in_enum(&self, bound: BoundRef<'_>) -> bool {
        let model = self.model;
        let is_of_enum =
            |id: MemberId| model.type_def(model.member(id).owner).kind == TypeKind::Enum;
        let Bound::Member { member, .. } = bound.shape() else { return false };
        let site = bound.site();
        site.kind == BodyKind::Initializer
            && is_of_enum(member.id)
            && matches!(site.owner, Some(Symbol::Member(owner)) if is_of_enum(owner))
    }

    /// Whether it is the event of `Changed += handler`, whose value is not read.
    fn is_subscribed_to(&self, bound: BoundRef<'_>) -> bool {
        match bound.parent().map(BoundRef::shape) {
            Some(Bound::CompoundAssign { target, .. }) => {
                target == bound.id && self.is_event(bound)
            }
            _ => false,
        }
    }

    fn is_event(&self, bound: BoundRef<'_>) -> bool {
        let Bound::Member { member, .. } = bound.shape() else { return false };
        self.model.member(member.id).kind == MemberKind::Event
    }

    fn can_hold_null(&self, ty: Ty) -> bool {
        let model = self.model;
        model.nullable_underlying(ty).is_some()
            || !(model.is_value_type(ty) || model.is_pointer(ty))
    }

    /// Whether two types are the same, where `dynamic` is not `object`.
    fn is_identical(&self, a: Ty, b: Ty) -> bool {
        self.model.same_type(a, b) && self.model.is_dynamic(a) == self.model.is_dynamic(b)
    }

    /// A core type, as the compilation of `bound` has it.
    fn known_type(&self, bound: BoundRef<'_>, known: Known) -> Ty {
        self.model.known_type(bound.site().place.file.compilation, known)
    }
}

fn is_null_literal(bound: BoundRef<'_>) -> bool {
    matches!(bound.shape(), Bound::Literal) && bound.node().ty.is_none()
}

/// Whether `operand` is what the call of a query clause, such as `Where`, is made on.
fn is_source_of_query(operand: BoundRef<'_>, call: BoundRef<'_>) -> bool {
    call.is_query_call() && call.children().next().is_some_and(|first| first.id == operand.id)
}
