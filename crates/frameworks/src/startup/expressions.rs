//! Works out the values that routes and registrations are made of.

use sharpsight_semantic::{
    Body, Bound, BoundId, Constant, Known, MemberFlags, MemberId, MemberKind,
};
use sharpsight_syntax::{BinaryOp, Span, UnaryOp};

use super::Action;
use super::evaluator::{Evaluator, FrameId, Inputs, NestedFunction, Variable};
use super::value::{Function, Operand, Value};
use crate::tables::Registers;

/// Deeper expressions and chains of helpers are not followed, and the answer says so.
const MAX_DEPTH: usize = 2_000;

impl<'s> Evaluator<'_, 's> {
    pub fn operand(&mut self, frame: FrameId, mut id: BoundId) -> Operand<'s> {
        let body = self.body(frame);
        while let Bound::Convert { is_cast: false, operand, .. } = body.shape(id) {
            id = operand;
        }
        let ty = body[id].ty.map(|ty| self.type_in(frame, ty));
        Operand { value: self.evaluate(frame, id), ty, source: self.source(frame, id), position: 0 }
    }

    pub(super) fn evaluate(&mut self, frame: FrameId, id: BoundId) -> Value<'s> {
        let (body, file) = (self.body(frame), self.frame(frame).file);
        if self.depth >= MAX_DEPTH {
            self.setup.cut_at.get_or_insert((file, body[id].span.start));
            return Value::Unknown;
        }
        self.depth += 1;
        let value = match &body[id].constant {
            Some(constant) => self.constant(body.shape(id), constant),
            None => self.value_of(frame, &body, id),
        };
        self.depth -= 1;
        match (value, body[id].ty) {
            (Value::Unknown, Some(ty)) if !matches!(body.shape(id), Bound::Type) => {
                let value =
                    self.any_value_of(self.type_in(frame, ty), file, self.source(frame, id));
                if matches!(value, Value::Builder(_)) {
                    self.remember(frame, body.shape(id), &value);
                }
                value
            }
            (value, _) => value,
        }
    }

    /// A builder of unknown origin is still the same one at each use of its variable.
    fn remember(&mut self, frame: FrameId, holder: Bound, builder: &Value<'s>) {
        let model = self.cx.model;
        match holder {
            Bound::Variable { symbol, .. } => {
                self.frame_mut(frame).variables.insert(symbol.into(), builder.clone());
            }
            Bound::Member { member, .. } if model.is_source(model.member(member.id).owner) => {
                self.fields.insert(member.id, builder.clone());
            }
            _ => {}
        }
    }

    fn constant(&self, shape: Bound, constant: &Constant) -> Value<'s> {
        let model = self.cx.model;
        match (shape, constant) {
            (Bound::Member { member, .. }, _) if model.is_enum(member.container) => {
                Value::Case(model.member(member.id).name)
            }
            (_, Constant::String(text)) => Value::Text(text.to_string()),
            (_, &Constant::Integer(number)) => {
                number.try_into().map_or(Value::Unknown, Value::Number)
            }
            (_, &Constant::Bool(value)) => Value::Bool(value),
            (_, Constant::Null) => Value::Null,
            _ => Value::Unknown,
        }
    }

    fn value_of(&mut self, frame: FrameId, body: &Body, id: BoundId) -> Value<'s> {
        let node = &body[id];
        match body.shape(id) {
            Bound::Variable { symbol, .. } => {
                self.frame(frame).variables.get(&symbol.into()).cloned().unwrap_or_default()
            }
            Bound::This => {
                self.frame(frame).variables.get(&Variable::This).cloned().unwrap_or_default()
            }
            Bound::Assign { target, value } => {
                let operand = self.operand(frame, value);
                self.set_option(frame, target, &operand);
                self.assign(frame, target, &operand.value, Change::Replaces);
                operand.value
            }
            Bound::CompoundAssign { target, value } => {
                let value = self.evaluate(frame, value);
                self.assign(frame, target, &value, Change::Combines);
                value
            }
            Bound::Member { member, receiver, .. } => {
                let receiver = receiver.map(|receiver| self.evaluate(frame, receiver));
                let reflected = receiver.and_then(|it| self.reflected_member(&it, member.id));
                reflected.unwrap_or_else(|| self.stored_value(member.id))
            }
            Bound::ConditionalAccess { receiver, rest } => match self.evaluate(frame, receiver) {
                Value::Null => Value::Null,
                tested => {
                    self.tested = Some(tested);
                    let value = self.evaluate(frame, rest);
                    self.tested = None;
                    value
                }
            },
            Bound::Placeholder => self.tested.take().unwrap_or_default(),
            Bound::Binary { left, op: BinaryOp::Coalesce, right } => {
                match (self.evaluate(frame, left), self.evaluate(frame, right)) {
                    (Value::Null, value) | (value, _) => value,
                }
            }
            Bound::Conditional { condition, then, otherwise } => {
                self.choose(frame, condition, then, otherwise)
            }
            Bound::Is { value, pattern } => {
                let value = self.evaluate(frame, value);
                self.match_instance(frame, body, value, pattern)
            }
            Bound::Convert { operand: inner, .. }
            | Bound::As { value: inner, .. }
            | Bound::Unary { op: UnaryOp::SuppressNullable, operand: inner }
            | Bound::ArrayCreation { initializer: Some(inner), .. } => self.evaluate(frame, inner),
            Bound::Binary { left, op: BinaryOp::Add, right }
                if node.ty.is_some_and(|ty| self.cx.model.is(ty, Known::String)) =>
            {
                Value::Text(self.operand(frame, left).text() + &self.operand(frame, right).text())
            }
            Bound::InterpolatedString { holes } => {
                self.interpolated_text(frame, id, holes).map_or(Value::Unknown, Value::Text)
            }
            Bound::TypeOf { ty } => {
                body[ty].ty.map_or(Value::Unknown, |ty| Value::Type(self.type_in(frame, ty)))
            }
            Bound::Collection { .. } | Bound::Initializer { .. } => {
                Value::List(body.children(id).map(|item| self.evaluate(frame, item)).collect())
            }
            Bound::Lambda { .. } => {
                let lambda = NestedFunction { node: id, is_settled: false };
                self.frame_mut(frame).functions.push(lambda);
                Value::Function(Function { frame, node: id })
            }
            Bound::MethodReference { method, .. } => self.method_value(frame, method.id),
            // This is the only method of its name, passed to a call that does not bind.
            Bound::Unresolved { failure, .. }
                if failure.site.end == node.span.end && failure.candidates.len() == 1 =>
            {
                self.method_value(frame, failure.candidates[0])
            }
            Bound::Call { .. } | Bound::Unresolved { .. } => self.call(frame, id),
            _ => {
                self.walk(frame, body, id);
                Value::Unknown
            }
        }
    }

    /// Either of two values may hold after a branch or in a loop, so a variable that changes
    /// becomes unknown. A builder keeps its place: `group = group.MapGroup(..)` is how code without
    /// branches extends one.
    fn assign(&mut self, frame: FrameId, target: BoundId, value: &Value<'s>, change: Change) {
        let is_builder = matches!(value, Value::Builder(_));
        let is_sure = is_builder && self.branch_conditions().is_empty();
        let merged = |old: Option<&Value>| match old {
            Some(_) if change == Change::Combines => Value::Unknown,
            Some(old) if !is_sure && !old.is_same(value) => Value::Unknown,
            _ => value.clone(),
        };
        match self.body(frame).shape(target) {
            Bound::Variable { symbol, .. } => {
                let variables = &mut self.frame_mut(frame).variables;
                variables.insert(symbol.into(), merged(variables.get(&symbol.into())));
            }
            Bound::Member { member, .. } if is_builder => {
                self.fields.insert(member.id, merged(self.fields.get(&member.id)));
            }
            _ => {
                let is_element = self.source(frame, target).ends_with(']');
                self.evaluate(frame, target);
                // `services[position] = ServiceDescriptor.Scoped<IStore, Store>()`
                if is_element && let Value::Descriptor(call) = value {
                    self.record(Action::Service(Some(Registers::Service)), (**call).clone());
                }
            }
        }
    }

    /// What a field or a property holds: a builder that was stored in it, a verb, or the texts or
    /// types that it is fixed to.
    pub(super) fn stored_value(&mut self, id: MemberId) -> Value<'s> {
        let model = self.cx.model;
        let member = model.member(id);
        if let Some(value) = self.fields.get(&id) {
            return value.clone();
        }
        if model.dotted_name(member.owner) == "Microsoft.AspNetCore.Http.HttpMethods" {
            return Value::Text(member.name.to_uppercase());
        }
        let ty = model.signature(id).ty;
        let is_text = |ty| model.is(ty, Known::String) || self.cx.name_of(ty) == "Type";
        let holds_texts = is_text(ty) || model.kind(ty).components().into_iter().any(is_text);
        let is_computed = member.kind == MemberKind::Property && !model.has_storage(id);
        let is_fixed =
            member.is_static() && (is_computed || member.flags.contains(MemberFlags::READONLY));
        if is_fixed && holds_texts && model.is_source(member.owner) {
            self.enter(id, Inputs::default())
        } else {
            Value::Unknown
        }
    }

    /// The bound form has only the holes of `$"{prefix}/items"`, so the rest is read from the
    /// source. None for a verbatim or a raw string, and for one with escapes.
    fn interpolated_text(
        &mut self,
        frame: FrameId,
        id: BoundId,
        holes: &[BoundId],
    ) -> Option<String> {
        let (cx, body, file) = (self.cx, self.body(frame), self.frame(frame).file);
        let inside = self.source(frame, id).strip_prefix("$\"")?.strip_suffix('"')?;
        if inside.is_empty() || inside.starts_with('"') || inside.contains('\\') {
            return None;
        }
        let literal =
            |from, to| cx.text(file, Span::new(from, to)).replace("{{", "{").replace("}}", "}");
        let closing_quote = body[id].span.end - 1;
        let mut at = closing_quote - inside.len() as u32;
        let mut text = String::new();
        for &hole in holes {
            let Bound::Interpolation { value, .. } = body.shape(hole) else { return None };
            let span = body[hole].span;
            if span.start < at {
                return None;
            }
            text += &literal(at, span.start);
            text += &self.operand(frame, value).text();
            at = span.end;
        }
        Some(text + &literal(at.min(closing_quote), closing_quote))
    }
}

/// What an assignment does to the old value.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    /// `=`
    Replaces,
    /// `+=` and the like.
    Combines,
}
