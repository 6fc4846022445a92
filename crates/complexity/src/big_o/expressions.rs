//! What each kind of expression costs, and the size of its value.

use sharpsight_semantic::{Bound, BoundId, Cause, Constant, Unresolved};
use sharpsight_syntax::{BinaryOp, UnaryOp};

use super::callees::Direction;
use super::code::steps;
use super::values::{Operand, Value};
use super::walker::{Loop, Walker};
use super::{Assumption, Reason, StepKind, keys};
use crate::growth::{Factor, Growth};

/// A larger constant stands for "no limit".
const LARGEST_CONSTANT: i128 = 1 << 24;

/// The parts of a node, each of which has been evaluated.
struct Parts(Vec<Operand>);

impl Parts {
    fn get(&self, node: BoundId) -> &Operand {
        self.0.iter().find(|part| part.node == node).expect("a shape names the node's own parts")
    }

    fn value(&self, node: BoundId) -> Value {
        self.get(node).value.clone()
    }
}

impl Walker<'_> {
    /// Evaluates an expression, or a statement that neither loops nor jumps.
    pub fn evaluate(&mut self, id: BoundId, shape: Bound) -> Value {
        let code = self.code;
        match &code.body[id].constant {
            Some(Constant::Integer(value)) if value.abs() > LARGEST_CONSTANT => {
                return Value::default();
            }
            Some(_) => return Value::SMALL,
            None => {}
        }
        match shape {
            Bound::Variable { .. } | Bound::This | Bound::Base => {
                let key = code.key(id).unwrap_or_default();
                match self.values.get(&key) {
                    Some(value) => value.clone(),
                    None => Value::at(key, code.size_kind(id)),
                }
            }
            Bound::LocalDeclaration { declarators } => {
                for &declarator in declarators {
                    // Any other variable without a value, such as an `out var`, gets an unknown one.
                    let is_bare =
                        matches!(code.shape(declarator), Bound::Declare { value: None, .. });
                    if is_bare && self.is_ever_given_a_value(declarator) {
                        self.declare(declarator, Value::SMALL);
                    } else {
                        self.visit(declarator);
                    }
                }
                Value::default()
            }
            Bound::Declare { value, .. } => {
                let value = self.visit_if_any(value);
                self.declare(id, value.clone());
                value
            }
            Bound::Assign { target, value } => self.assignment(target, value),
            Bound::CompoundAssign { target, value } => {
                if code.has_accessors(target) {
                    self.visit(target);
                }
                // The value of `cache ??= []` may be the old one.
                let assigned = self.assignment(target, value);
                self.quietly(|walker| walker.visit(target)).either(assigned)
            }
            Bound::Unary { op, operand } => {
                let value = self.visit(operand);
                if steps(op) && code.has_accessors(operand) {
                    self.written(operand);
                }
                if matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement)
                    && let Some(key) = code.key(operand)
                {
                    self.grow(&key, value.clone(), &Growth::ONE);
                }
                value
            }
            Bound::Element { receiver, .. } => {
                self.visit(receiver);
                code.key(id).and_then(|key| self.values.get(&key)).cloned().unwrap_or_default()
            }
            Bound::Spread { source, element } => self.spread(id, source, element),
            Bound::Is { value, pattern } => {
                self.matching(value, &[pattern]);
                Value::default()
            }
            Bound::Switch { value, sections: parts }
            | Bound::SwitchExpression { value, arms: parts } => {
                self.in_branch(None, |walker| walker.matching(value, parts))
            }
            Bound::DeclarationPattern { .. }
            | Bound::VarPattern { .. }
            | Bound::RecursivePattern { .. }
            | Bound::Subpattern { .. }
            | Bound::ListPattern { .. }
            | Bound::SlicePattern { .. } => {
                self.pattern(shape);
                Value::default()
            }
            Bound::Binary { left, op, right } => self.binary(id, left, op, right),
            Bound::Member { .. } | Bound::Call { .. } => self.call(id, Direction::Read),
            Bound::Lambda { .. } | Bound::MethodReference { .. } => {
                Value { functions: vec![id], ..Value::default() }
            }
            Bound::LocalFunction { .. } | Bound::NameOf { .. } => Value::default(),
            Bound::Placeholder => self.placeholders.last().cloned().unwrap_or_default(),
            Bound::ConditionalAccess { receiver, rest } => {
                let receiver = self.visit(receiver);
                self.with_placeholder(receiver, |walker| walker.visit(rest))
            }
            // A task stands for its result.
            Bound::Await { get_awaiter, .. } => self.visit_if_any(code.subject(get_awaiter)),
            Bound::Unresolved { failure, operands } => {
                self.unresolved(id, failure, operands);
                Value::default()
            }
            _ => {
                let parts = self.visit_parts(id, shape);
                self.composite(id, shape, parts)
            }
        }
    }

    fn is_ever_given_a_value(&self, declaration: BoundId) -> bool {
        let Some(key) = self.code.key(declaration) else { return false };
        self.writes.iter().any(|write| write.value.is_some() && write.key == key)
    }

    fn unresolved(&mut self, id: BoundId, failure: &Unresolved, operands: &[BoundId]) {
        let model = self.code.model;
        let operands: Vec<_> = operands.iter().map(|&operand| self.operand(operand)).collect();
        self.note_request_at(id, failure.site.start);
        let may_be_source =
            failure.candidates.iter().any(|&member| model.is_source(model.member(member).owner));
        if failure.cause == Cause::MissingReference && !may_be_source {
            self.package_call(id, &failure.name, &operands);
            return;
        }
        let name =
            if failure.name.is_empty() { self.code.label(id) } else { failure.name.to_string() };
        self.give_up(id, Reason::UnresolvedSymbol, &format!("`{name}`, which does not bind"));
    }

    fn visit_parts(&mut self, id: BoundId, shape: Bound) -> Parts {
        // The placeholders in these stand for a value of their own, which is not followed.
        let has_own_placeholders = matches!(
            shape,
            Bound::Initializer { .. }
                | Bound::Using { .. }
                | Bound::UsingDeclaration { .. }
                | Bound::Deconstructed { .. }
        );
        if has_own_placeholders {
            self.placeholders.push(Value::default());
        }
        let body = self.code.body;
        let parts = body.children(id).map(|part| self.operand(part)).collect();
        if has_own_placeholders {
            self.placeholders.pop();
        }
        Parts(parts)
    }

    /// The value of a construct that evaluates all its parts in order.
    fn composite(&mut self, id: BoundId, shape: Bound, parts: Parts) -> Value {
        let code = self.code;
        let holds_its_parts = matches!(
            shape,
            Bound::Tuple { .. }
                | Bound::AnonymousObject { .. }
                | Bound::Initializer { .. }
                | Bound::Collection { .. }
        );
        if holds_its_parts {
            for part in &parts.0 {
                self.lose(part);
            }
        }
        match shape {
            Bound::Initializer { .. } => Value::sized(Growth::ONE),
            Bound::Literal | Bound::Default { .. } | Bound::Throw { .. } => Value::SMALL,
            // A variable may be given any value through its reference.
            Bound::Ref { variable } if code.size_kind(variable).is_some() && !self.is_quiet => {
                if let Some(key) = code.key(variable).filter(|key| keys::is_variable(key)) {
                    self.forget(&key);
                }
                Value::default()
            }
            Bound::Convert { operand, .. } => self.converted(id, parts.get(operand)),
            Bound::CastBack { result: inner, .. }
            | Bound::As { value: inner, .. }
            | Bound::Ref { variable: inner }
            | Bound::Query { translation: inner }
            | Bound::IdentitySelect { source: inner }
            | Bound::DelegateCreation { function: inner }
            | Bound::TypeParameterCreation { initializer: Some(inner) }
            | Bound::SwitchArm { value: inner, .. } => parts.value(inner),
            Bound::Conditional { then, otherwise, .. } => {
                parts.value(then).either(parts.value(otherwise))
            }
            Bound::Collection { elements: [], .. } => Value::SMALL,
            Bound::ArrayCreation { sizes, initializer, .. }
            | Bound::StackAlloc { sizes, initializer } => {
                let mut count = Growth::ONE;
                for &size in sizes.iter().filter(|&&size| code.is_number(size)) {
                    count = count.times(&self.size(size, &parts.get(size).value));
                }
                Value { starts_empty: initializer.is_none(), ..self.built(id, count) }
            }
            Bound::Collection { .. } | Bound::InterpolatedString { .. } => {
                let mut count = Growth::ONE;
                for Operand { node, value } in &parts.0 {
                    if let Bound::Spread { .. } | Bound::Interpolation { .. } = code.shape(*node)
                        && let Some(size) = &value.size
                    {
                        count = count.plus(size);
                    }
                }
                self.built(id, count)
            }
            Bound::Interpolation { value, .. } => Value::sized(self.printed(id, parts.get(value))),
            Bound::Enumeration { get_enumerator, .. } => {
                let enumerator = parts.value(get_enumerator);
                let operation = || format!("enumerating {}", code.label(id));
                self.charge(id, StepKind::KnownOperation, operation, &enumerator.deferred);
                enumerator
            }
            Bound::ArrayAccess { receiver, indices: &[position, ..] }
            | Bound::CountedAccess { receiver, position, .. }
                if code.is_range(position) =>
            {
                self.slice(id, parts.get(receiver))
            }
            Bound::ArrayAccess { receiver, .. } | Bound::CountedAccess { receiver, .. } => {
                self.element(parts.get(receiver), code.ty(id))
            }
            _ => Value::default(),
        }
    }

    /// `..items`, which may call a source `Add` for each element.
    fn spread(&mut self, id: BoundId, source: BoundId, element: BoundId) -> Value {
        let code = self.code;
        let collection = match code.shape(source) {
            Bound::Enumeration { get_enumerator, .. } => code.subject(get_enumerator),
            _ => None,
        };
        let collection = collection.unwrap_or(source);
        let size = self.with_placeholder(Value::default(), |walker| walker.visit(source)).size;
        let size = size.unwrap_or_else(|| self.size_of(collection));
        if code.subtree(element).any(|part| code.calls_own_code(part)) {
            self.repeating(Loop::of_call(id, size.clone(), code.label(collection)), |walker| {
                walker.with_placeholder(Value::default(), |walker| walker.visit(element))
            });
        }
        Value::sized(size)
    }

    /// Charges the filling of a new collection or text.
    fn built(&mut self, id: BoundId, size: Growth) -> Value {
        let code = self.code;
        let work = self.without_short_strings(&size);
        self.charge(id, StepKind::KnownOperation, || code.label(id), &work);
        Value::sized(size)
    }

    /// `whole[a..b]` copies an array or a string, and is only a view of a span.
    pub fn slice(&mut self, id: BoundId, whole: &Operand) -> Value {
        let size = self.extent(whole.node, &whole.value);
        let is_view = self.code.ty(id).is_some_and(|ty| self.code.model.is_ref_struct(ty));
        let slice = if is_view { Value::sized(size) } else { self.built(id, size) };
        Value { items: whole.value.items.clone(), ..slice }
    }

    fn binary(&mut self, id: BoundId, left: BoundId, op: BinaryOp, right: BoundId) -> Value {
        let first = self.visit(left);
        let second = self.visit(right);
        if op == BinaryOp::Coalesce || first.is_function() || second.is_function() {
            // A delegate may come to hold one function many times.
            if op == BinaryOp::Add {
                self.assume(Assumption::Callbacks);
            }
            return first.either(second);
        }
        let operands =
            [Operand { node: left, value: first }, Operand { node: right, value: second }];
        if self.code.is_string(id) {
            let size = self.printed(id, &operands[0]).plus(&self.printed(id, &operands[1]));
            let work = self.without_short_strings(&size);
            self.charge(id, StepKind::KnownOperation, || "string concatenation".to_owned(), &work);
            return Value::sized(size);
        }
        if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
            let work = self.equality(&operands[0], &operands[1]);
            self.charge(id, StepKind::KnownOperation, || "string comparison".to_owned(), &work);
        }
        let [Operand { value: first, .. }, Operand { value: second, .. }] = operands;
        let size = match (op, first.size, second.size) {
            (BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor, Some(a), Some(b)) => Some(a.plus(&b)),
            (BinaryOp::Multiply, Some(a), Some(b)) => Some(a.times(&b)),
            (BinaryOp::ShiftLeft, Some(a), Some(bits)) => {
                bits.apply(Factor::exponential(2.0)).map(|power| a.times(&power))
            }
            // `1 - n` is as far from zero as `n` is.
            (BinaryOp::Subtract, _, second) if self.code.integer(left).is_some() => second,
            (BinaryOp::Subtract, Some(a), Some(b)) if !self.is_never_negative(right, 0) => {
                Some(a.plus(&b))
            }
            // To divide by a fraction is to multiply.
            (BinaryOp::Divide, ..) if self.code.is_variable_fraction(right) => None,
            (
                BinaryOp::Subtract
                | BinaryOp::Divide
                | BinaryOp::ShiftRight
                | BinaryOp::UnsignedShiftRight,
                first,
                _,
            ) => first,
            (BinaryOp::Remainder | BinaryOp::And, first, second) => second.or(first),
            _ => None,
        };
        Value::with_size(size)
    }
}
