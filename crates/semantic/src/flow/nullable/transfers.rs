//! Checks a value against the place where it goes: a variable, a parameter or a result.
//!
//! The value has been visited by then, so the checks read its recorded result, and those of its
//! parts where the target gives them their types, as it does for `[a, b]` and for a lambda.

use sharpsight_syntax::UnaryOp;

use super::assignments::Typing;
use super::contracts::Marks;
use super::fitting::{Refusal, fits_inside, is_alike, oblivious, refusal};
use super::hazards::{Destination, Hazard};
use super::state::Null;
use super::{Value, Walker};
use crate::{Bound, BoundId, ConversionKind, MemberKind, RefKind, Role, Symbol, Ty, TypeKind};

/// A place that receives a value.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub ty: Ty,
    /// Only `ALLOW_NULL` and `DISALLOW_NULL` count.
    pub marks: Marks,
    pub destination: Destination,
}

impl Target {
    pub fn plain(ty: Ty, destination: Destination) -> Target {
        Target { ty, marks: Marks::empty(), destination }
    }
}

impl Walker<'_, '_> {
    /// The expression under the implicit conversions that the language defines.
    pub(super) fn unconverted(&self, mut id: BoundId) -> BoundId {
        while let Bound::Convert { operand, .. } = self.shape(id)
            && self.node(id).span == self.node(operand).span
        {
            id = operand;
        }
        id
    }

    pub(super) fn text_of(&self, id: BoundId) -> &str {
        self.domain.tree.text().get(self.node(id).span.range()).unwrap_or_default()
    }

    /// Whether a `!` follows an expression.
    pub(super) fn is_suppressed(&self, id: BoundId) -> bool {
        match self.shape(id) {
            Bound::Unary { op, .. } => op == UnaryOp::SuppressNullable,
            Bound::Tuple { .. }
            | Bound::Collection { .. }
            | Bound::MethodReference { .. }
            | Bound::Call { .. } => self.text_of(id).ends_with('!'),
            Bound::Ref { variable } => self.is_suppressed(variable),
            shape => self.has_absorbed_suppression(id, shape),
        }
    }

    /// Whether an expression takes its type from its target, as `[]` and `new()` do.
    fn is_target_typed(&self, id: BoundId) -> bool {
        match self.shape(id) {
            Bound::Collection { .. }
            | Bound::Lambda { .. }
            | Bound::MethodReference { .. }
            | Bound::Default { ty: None } => true,
            Bound::Call { call, .. } if call.role == Role::New => call.site.start == call.at,
            // The operator of `Result<T>` that makes one of a `T` is found through the target.
            Bound::Call { call, arguments: &[operand], .. } if call.role == Role::Convert => {
                self.node(id).span == self.node(operand).span
                    && self
                        .node(id)
                        .ty
                        .is_some_and(|ty| self.m.same_type(ty, call.target.container))
            }
            _ => false,
        }
    }

    /// The result of an expression, without the inner annotations that only its target gave it. The
    /// binder chose that target, and knew nothing of null states.
    pub(super) fn own_value(&self, id: BoundId) -> Value {
        let (value, written) = (self.result(id), self.unconverted(id));
        let Some(ty) = value.ty else { return value };
        let is_own = !self.is_target_typed(written)
            && (written == id || self.view_of(self.result(written).ty, ty).is_some());
        if is_own {
            return value;
        }
        Value { ty: Some(oblivious(self.m, ty).with_nullability(ty.nullability())), ..value }
    }

    /// Checks the expression `id`, which the binder has converted for the target.
    pub(super) fn check_transfer(&mut self, id: BoundId, target: Target) {
        let node = self.node(id);
        let written = self.unconverted(id);
        // The types differ for a lifted operator, and for what could not be converted.
        if !node.ty.is_some_and(|ty| self.m.same_type(ty, target.ty)) || self.is_suppressed(written)
        {
            return;
        }
        if let Bound::Ref { variable } = self.shape(written) {
            return self.check_reference(variable, target.ty);
        }
        self.check_state(id, self.result(id).null, target);
        self.check_inside(written, target.ty, target.destination);
    }

    /// Checks that a target takes a value in the state `null`, which comes from the node `id`.
    pub(super) fn check_state(&mut self, id: BoundId, null: Null, target: Target) {
        let Target { ty, marks, destination } = target;
        let hazard = match refusal(self.m, ty, marks, null) {
            None => return,
            Some(Refusal::ByAttribute) => Hazard::Disallowed,
            Some(Refusal::ByType) => {
                Hazard::Null { to: ty, is_literal: self.is_null_constant(id), destination }
            }
        };
        if !self.result(self.unconverted(id)).ty.is_some_and(|ty| self.m.is_unknown(ty)) {
            self.warn(id, hazard);
        }
    }

    /// A reference both reads and writes, so its type must be just that of the variable.
    fn check_reference(&mut self, variable: BoundId, to: Ty) {
        if let Some(from) = self.result(variable).ty
            && !is_alike(self.m, from, to)
        {
            self.warn(variable, Hazard::Mismatch { from, to, destination: Destination::Storage });
        }
    }

    /// Checks the annotations inside the type of an expression, as it is written.
    pub(super) fn check_inside(&mut self, id: BoundId, to: Ty, destination: Destination) {
        if self.m.kind(to).components().is_empty() && !self.m.is_delegate(to) {
            return;
        }
        match self.shape(id) {
            Bound::Lambda { .. } => self.check_lambda(id, to),
            Bound::MethodReference { .. } => self.check_method_group(id, to),
            Bound::Collection { elements, .. } => self.check_elements(elements, to),
            Bound::Conditional { then, otherwise, .. } => {
                self.check_branches(id, &[then, otherwise], to, destination);
            }
            Bound::SwitchExpression { arms, .. } => {
                self.check_branches(id, &self.values_of_arms(arms), to, destination);
            }
            Bound::Unresolved { .. } => {}
            _ if self.is_target_typed(id) => {}
            _ => self.check_type(id, to, destination),
        }
    }

    fn check_type(&mut self, id: BoundId, to: Ty, destination: Destination) {
        // The compiler does not look inside what it boxes.
        if let Some(from) = self.result(id).ty
            && (self.m.is_value_type(to) || !self.m.is_value_type(from))
            && !fits_inside(self.cx, from, to)
        {
            self.warn(id, Hazard::Mismatch { from, to, destination });
        }
    }

    /// Branches of one type are checked as a whole, and any others one by one.
    fn check_branches(&mut self, id: BoundId, all: &[BoundId], to: Ty, destination: Destination) {
        let own_type = |&branch: &BoundId| {
            self.own_value(branch).ty.map(|ty| ty.with_nullability(to.nullability()))
        };
        let mut types = all.iter().filter_map(own_type);
        let first = types.next();
        let have_own_types = all.iter().all(|&it| !self.is_target_typed(self.unconverted(it)));
        let is_any_suppressed = all.iter().any(|&it| self.is_suppressed(self.unconverted(it)));
        if have_own_types && !is_any_suppressed && types.all(|ty| Some(ty) == first) {
            return self.check_type(id, to, destination);
        }
        for &branch in all {
            let written = self.unconverted(branch);
            if !self.is_suppressed(written) {
                self.check_inside(written, to, Destination::Storage);
            }
        }
    }

    /// Checks the elements of a collection expression. A call of `Add` has been checked as a call.
    fn check_elements(&mut self, elements: &[BoundId], collection: Ty) {
        let Some(ty) = self.element_type(self.m.strip_nullable(collection)) else { return };
        for &element in elements {
            let value = match self.shape(element) {
                Bound::Spread { element, .. } => element,
                _ => element,
            };
            self.check_transfer(value, Target::plain(ty, Destination::Storage));
        }
    }

    /// What a variable takes, once it has been visited. One that takes anything gives `None`.
    pub(super) fn target_of(&mut self, id: BoundId) -> Option<Target> {
        let m = self.m;
        let (marks, destination) = match self.shape(id) {
            Bound::Declare { .. } if self.has_var(id) => return None,
            Bound::Declare { .. } => {
                return Some(Target::plain(self.node(id).ty?, Destination::Local));
            }
            Bound::Variable { symbol: Symbol::Parameter { name, owner }, .. } => {
                // `[NotNull]` only speaks of the moment when the function returns.
                let marks = self.parameter_marks(name, owner).difference(Marks::NOT_NULL).inward();
                let mut parameters = owner.iter().flat_map(|&id| &m.signature(id).parameters);
                let is_reference =
                    parameters.any(|it| it.name == name && it.ref_kind != RefKind::None);
                (marks, if is_reference { Destination::Storage } else { Destination::Local })
            }
            Bound::Variable { symbol, .. } => {
                let marks = self.domain.lambda_references.get(&symbol);
                marks.map_or((Marks::empty(), Destination::Local), |&it| (it, Destination::Storage))
            }
            Bound::Member { member, .. } => {
                (self.contract(member.id).result.marks, Destination::Storage)
            }
            Bound::Call { call, .. } if m.member(call.target.id).kind == MemberKind::Indexer => {
                (self.contract(call.target.id).result.marks, Destination::Storage)
            }
            Bound::BackingField => {
                let Some(Symbol::Member(property)) = self.domain.site.owner else { return None };
                (self.contract(property).result.marks & Marks::ALLOW_NULL, Destination::Storage)
            }
            Bound::Call { .. } | Bound::ArrayAccess { .. } | Bound::Element { .. } => {
                (Marks::empty(), Destination::Storage)
            }
            _ => return None,
        };
        Some(Target { ty: self.result(id).ty?, marks, destination })
    }

    /// Checks an assignment, or each of those in a deconstruction.
    pub(super) fn check_assignment(&mut self, variable: BoundId, source: BoundId, typing: Typing) {
        if typing == Typing::Inferred || self.has_var(variable) {
            return;
        }
        if let Bound::Tuple { elements } = self.shape(variable) {
            if let Bound::Tuple { elements: parts } | Bound::Deconstructed { parts, .. } =
                self.shape(source)
                && !self.text_of(source).ends_with('!')
            {
                for (&element, &part) in elements.iter().zip(parts) {
                    self.check_part(element, part);
                }
            }
        } else if let Some(target) = self.target_of(variable) {
            self.check_transfer(source, target);
        }
    }

    /// In a deconstruction, the compiler warns of any variable as it does of a local.
    fn check_part(&mut self, variable: BoundId, part: BoundId) {
        match self.target_of(variable) {
            Some(target) => {
                self.check_transfer(part, Target { destination: Destination::Local, ..target })
            }
            None => self.check_assignment(variable, part, Typing::AsWritten),
        }
    }

    /// Checks the cast `id`, which gives a value in the state `null`.
    pub(super) fn check_cast(&mut self, id: BoundId, null: Null, to: Ty) {
        let Bound::Convert { kind, operand, .. } = self.shape(id) else { return };
        let written = self.unconverted(operand);
        if self.is_suppressed(written) || kind == ConversionKind::Unknown {
            return;
        }
        self.check_state(id, null, Target::plain(to, Destination::Local));
        if kind == ConversionKind::Identity && self.is_target_typed(written) {
            self.check_inside(written, to, Destination::Local);
        } else if kind == ConversionKind::Identity
            && matches!(self.m.type_kind(to), Some(TypeKind::Class | TypeKind::Struct))
            && let Some(from) = self.result(written).ty
            && !fits_inside(self.cx, from, to)
        {
            self.warn(id, Hazard::Mismatch { from, to, destination: Destination::Local });
        }
    }
}
