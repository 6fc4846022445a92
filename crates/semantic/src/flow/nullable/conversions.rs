//! Casts, `as` and implicit conversions.

use super::hazards::{Destination, Hazard};
use super::state::Null;
use super::transfers::Target;
use super::{Value, Walker};
use crate::{BoundId, ConversionKind, Nullability, Ty};

impl Walker<'_, '_> {
    pub(super) fn as_operator(&mut self, ty: Option<Ty>, operand: BoundId) -> Value {
        let value = self.value(operand);
        if let (Some(from), Some(to)) = (value.ty, ty)
            && self.cx.standard_between(from, to).is_some()
            && !self.m.is_dynamic(from)
        {
            // The conversion cannot fail.
            return self.typed(ty, value.null);
        }
        self.typed(ty, Null::MaybeDefault)
    }

    /// A cast gives the annotations that it spells, and `(string?)text` may be null.
    pub(super) fn written_cast(
        &mut self,
        id: BoundId,
        kind: ConversionKind,
        operand: BoundId,
    ) -> Value {
        let value = self.conversion_operand(kind, operand);
        let Some(target) = self.node(id).ty else { return value };
        let mut result = self.converted(id, kind, operand, value, target);
        self.check_cast(id, result.null, target);
        if target.nullability() == Nullability::Annotated && !self.is_suppressed(operand) {
            result.null = self.typed(Some(target), Null::MaybeDefault).null;
        }
        result
    }

    /// Finishes the `result` of the user-defined conversion `id`. A `!` on the operand speaks for
    /// the result too. A cast has no node of its own here, so its `?` is read from the text.
    pub(super) fn by_operator(&mut self, id: BoundId, operand: BoundId, result: Value) -> Value {
        if self.is_suppressed(self.unconverted(operand)) {
            return Value::not_null(result.ty);
        }
        let (start, tree) = (self.node(id).span.start, self.domain.tree);
        let cast = tree.text().get(start as usize..self.node(operand).span.start as usize);
        let (Some(cast), Some(ty)) = (cast.filter(|cast| cast.contains(')')), result.ty) else {
            return result;
        };
        if self.m.is_value_type(ty) {
            return result;
        }
        if cast.trim_end().trim_end_matches(')').ends_with('?') {
            return self.typed(result.ty, Null::MaybeDefault);
        }
        let by_project = self.cx.compilation.input.nullable_annotations;
        if tree.nullable_context(start).annotations.unwrap_or(by_project) {
            let written = ty.with_nullability(Nullability::NotAnnotated);
            self.check_state(id, result.null, Target::plain(written, Destination::Local));
        }
        result
    }

    /// Any other conversion keeps the annotations of its operand.
    pub(super) fn unwritten_conversion(
        &mut self,
        id: BoundId,
        kind: ConversionKind,
        operand: BoundId,
    ) -> Value {
        let value = self.conversion_operand(kind, operand);
        let Some(target) = self.node(id).ty else { return value };
        self.converted(id, kind, operand, value, self.viewed_as(value.ty, target))
    }

    /// A condition is still one after an identity conversion.
    fn conversion_operand(&mut self, kind: ConversionKind, operand: BoundId) -> Value {
        if kind == ConversionKind::Identity { self.visit(operand) } else { self.value(operand) }
    }

    /// What the conversion `id` makes of `value`, the result of its operand.
    fn converted(
        &mut self,
        id: BoundId,
        kind: ConversionKind,
        operand: BoundId,
        value: Value,
        target: Ty,
    ) -> Value {
        use ConversionKind::*;
        let m = self.m;
        let ty = Some(target);
        match kind {
            Unboxing if !self.can_be_null(target) => {
                if self.may_be_null(value) {
                    self.warn(id, Hazard::Unboxed);
                }
                self.learn_not_null(operand);
                Value::not_null(ty)
            }
            Nullable if !self.can_be_null(target) => {
                if self.may_be_null(value) {
                    self.warn(id, Hazard::Unwrapped);
                }
                self.learn_not_null(operand);
                Value { ty, ..self.unwrapped(value) }
            }
            Nullable if value.ty.is_some_and(|own| m.same_type(own, m.strip_nullable(target))) => {
                self.wrapped(id, value, target)
            }
            Identity | Boxing | Reference | Unboxing | Dynamic | Nullable | NullLiteral
            | DefaultLiteral | Unknown => {
                // Only a value of a type parameter is null just when the type argument allows it.
                let keeps_state = value.null == Null::Never
                    || value.ty.is_some_and(|from| m.is_type_parameter(from));
                let null = if keeps_state { value.null } else { Null::MaybeDefault };
                let keeps_slot = match kind {
                    Identity | Boxing => true,
                    Reference => {
                        value.ty.is_some_and(|from| self.cx.is_reference_conversion(from, target))
                    }
                    _ => false,
                };
                let slot = if keeps_slot { value.slot } else { None };
                Value { slot, ..self.typed(ty, null) }
            }
            Tuple => Value { slot: value.slot, ..self.typed(ty, value.null) },
            _ => Value::not_null(ty),
        }
    }
}
