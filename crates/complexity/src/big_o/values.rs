//! The sizes of expressions and variables.

use std::sync::Arc;

use sharpsight_semantic::{BoundId, BoundKind, Cause, Constant, Ty};
use sharpsight_syntax::{BinaryOp, Kind, UnaryOp};

use super::Assumption;
use super::tree::spelled;
use super::walk::Walker;
use crate::growth::{Bound, Factor};

/// A larger constant stands for "no limit".
const LARGEST_CONSTANT: i128 = 1 << 24;
const MAX_PATH_BYTES: usize = 80;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    /// A limit of a collection's count or a number's magnitude.
    pub size: Option<Bound>,
    /// The input that it is, and the one that its elements are.
    pub path: Option<Arc<str>>,
    pub items: Option<Arc<str>>,
    /// What each enumeration costs.
    pub deferred: Bound,
    /// A lambda or a method group.
    pub function: Option<BoundId>,
}

impl Value {
    pub fn sized(size: Bound) -> Self {
        Self { size: Some(size), ..Self::default() }
    }

    pub fn at(path: String, measure: Option<&'static str>) -> Self {
        if path.len() > MAX_PATH_BYTES {
            return Self::default();
        }
        let (items, path) = (
            measure.filter(|it| !it.is_empty()).map(|_| format!("{path}[]").into()),
            Arc::<str>::from(path),
        );
        Self {
            size: measure.map(|measure| Bound::of(path.clone(), measure)),
            path: Some(path),
            items,
            ..Self::default()
        }
    }

    fn is_empty(&self) -> bool {
        *self == Self::sized(Bound::ONE)
    }

    pub fn either(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        Self {
            size: self.size.zip(other.size).map(|(a, b)| a.plus(&b).bounded()),
            path: self.path.filter(|it| other.path.as_ref() == Some(it)),
            items: self.items.filter(|it| other.items.as_ref() == Some(it)),
            deferred: self.deferred.plus(&other.deferred),
            function: self.function.or(other.function),
        }
    }
}

impl Walker<'_> {
    /// What has no size in terms of the inputs gets a variable of its own.
    pub fn size(&self, id: BoundId, value: &Value) -> Bound {
        let named = || {
            value.path.as_deref().map(str::to_owned).unwrap_or_else(|| {
                format!(
                    "~{}",
                    self.code.key(id).map_or_else(|| self.code.label(id), |key| spelled(&key))
                )
            })
        };
        value.size.clone().unwrap_or_else(|| {
            Bound::of(named(), self.code.measure(self.code.body[id].ty).unwrap_or(".Count"))
        })
    }

    pub fn size_of(&mut self, id: BoundId) -> Bound {
        let was_quiet = std::mem::replace(&mut self.is_quiet, true);
        let value = self.visit(id);
        self.is_quiet = was_quiet;
        self.size(id, &value)
    }

    /// The work of copying it. A string that is part of an element, or that a call gave, counts as
    /// one step.
    pub fn length(&mut self, id: BoundId, value: &Value) -> Bound {
        let bare = self.code.bare(id);
        if self.code.measure(self.code.body[bare].ty).is_none_or(str::is_empty) {
            return Bound::ONE;
        }
        let size = self.size(bare, value);
        if !self.code.is_string(bare) {
            return size;
        }
        let is_short = |var: &crate::growth::Var| {
            var.measure == ".Length" && var.path.contains(['~', '.', '['])
        };
        self.estimate
            .assumptions
            .extend(size.vars().into_iter().any(is_short).then_some(Assumption::Elements));
        Bound::sum(
            size.terms()
                .iter()
                .map(|term| term.iter().filter(|(var, _)| !is_short(var)).cloned().collect()),
        )
    }

    pub fn element(&self, collection: BoundId, value: &Value, ty: Option<Ty>) -> Value {
        let known = self.code.key(collection).and_then(|key| self.values.get(&(key + "[]")));
        known
            .cloned()
            .or_else(|| Some(Value::at(value.items.as_deref()?.to_owned(), self.code.measure(ty))))
            .unwrap_or_default()
    }

    pub fn declare(&mut self, id: BoundId, value: Value) {
        let Some(key) = self.code.key(id) else { return };
        self.depths.insert(key.clone(), self.loops.len());
        let is_unknown = value.size.is_none() && value.path.is_none() && value.function.is_none();
        let named =
            Value::at(format!("~{}", spelled(&key)), self.code.measure(self.code.body[id].ty));
        self.store(
            &key,
            if is_unknown { Value { deferred: value.deferred, ..named } } else { value },
        );
    }

    /// A variable holds the larger of all that it is given.
    pub fn store(&mut self, key: &str, value: Value) {
        match self.values.get_mut(key) {
            _ if self.is_quiet => {}
            Some(old)
                if old
                    .path
                    .as_deref()
                    .is_some_and(|path| path.starts_with('~') && spelled(path) == spelled(key)) =>
            {
                old.deferred = old.deferred.plus(&value.deferred)
            }
            Some(old) => {
                let joined = old.clone().either(value);
                if joined != *old {
                    *old = joined;
                    self.changed.insert(key.to_owned());
                }
            }
            None => drop(self.values.insert(key.to_owned(), value)),
        }
    }

    pub fn forget(&mut self, key: &str) {
        let path: Arc<str> = format!("~{}", spelled(key)).into();
        let old = self.values.entry(key.to_owned()).or_default();
        if old.path.as_ref() != Some(&path) {
            *old = Value {
                path: Some(path),
                deferred: std::mem::take(&mut old.deferred),
                ..Value::default()
            };
            self.changed.insert(key.to_owned());
        }
    }

    fn depth_of(&self, key: &str) -> usize {
        self.depths.get(key.split(['.', '[']).next().unwrap_or(key)).copied().unwrap_or(0)
    }

    /// Adds to a number or a collection, each time that this place runs.
    pub fn grow(&mut self, key: &str, current: Value, by: &Bound) {
        let total = self.times(self.depth_of(key)).times(by);
        if self.is_quiet || total.is_constant() && self.self_calls.is_empty() && key.contains('@') {
            return;
        }
        self.growth.extend((!key.contains('@')).then(|| (key.to_owned(), total.clone())));
        let current = if current.size.is_none()
            && current.path.is_none()
            && key.contains('@')
            && key.contains('[')
        {
            Value::sized(Bound::ONE)
        } else {
            current
        };
        self.values.entry(key.to_owned()).or_insert_with(|| current.clone());
        self.store(key, Value { size: current.size.map(|size| size.plus(&total)), ..current });
    }

    fn assign(&mut self, target: BoundId, source: Option<BoundId>) -> Value {
        let code = self.code;
        if matches!(code.kind(target), BoundKind::Declare(_)) {
            let value = source.map(|it| self.visit(it)).unwrap_or_default();
            self.declare(target, value.clone());
            return value;
        }
        let current = self.written(target);
        self.receivers.push(current.clone());
        let value = source.map(|it| self.visit(it)).unwrap_or_default();
        self.receivers.pop();
        let (Some(key), Some(source)) = (code.key(target), source) else {
            code.key(target).iter().for_each(|key| self.forget(key));
            return value;
        };
        let is_repeated = self.loops.len() > self.depth_of(&key);
        let is_own = |id| code.is_own(id, &key);
        let counter = self
            .loops
            .iter()
            .flat_map(|it| &it.counters)
            .find(|(counter, _)| *counter == key)
            .map(|(_, extent)| extent.clone());
        let summands = self.summands(source);
        match summands.iter().filter(|&&it| is_own(it)).count() {
            _ if counter.is_some() && code.measure(code.body[target].ty) == Some("") => {
                self.store(&key, Value::sized(counter.unwrap_or_default()))
            }
            1 if summands.len() > 1
                && !summands.iter().any(|&it| !is_own(it) && code.mentions(it, &key)) =>
            {
                let added = summands
                    .iter()
                    .filter(|&&it| !is_own(it))
                    .map(|&it| {
                        if code.is_string(target) {
                            self.quiet_length(it)
                        } else {
                            self.size_of(it)
                        }
                    })
                    .collect::<Vec<_>>();
                self.grow(&key, current, &added.iter().fold(Bound::ONE, |sum, it| sum.plus(it)));
            }
            _ if is_repeated && self.feeds_on_itself(&key, source, &summands) => self.forget(&key),
            _ => {
                let is_fresh = current == Value::default();
                self.values.entry(key.clone()).or_insert(if is_fresh {
                    value.clone()
                } else {
                    current
                });
                let drift = if is_repeated && summands.len() > 1 {
                    self.times(self.depth_of(&key))
                } else {
                    Bound::ONE
                };
                self.store(
                    &key,
                    Value {
                        size: value.size.as_ref().map(|size| size.plus(&drift)),
                        ..value.clone()
                    },
                );
            }
        }
        value
    }

    fn quiet_length(&mut self, id: BoundId) -> Bound {
        let value = Value::sized(self.size_of(id));
        self.length(id, &value)
    }

    fn summands(&self, id: BoundId) -> Vec<BoundId> {
        let (mut left, mut found) = (id, Vec::new());
        while let Some((rest, BinaryOp::Add, last)) = self.code.binary(left) {
            found.push(last);
            left = rest;
        }
        found.push(left);
        found
    }

    /// Whether repeating the assignment may multiply the size: `x *= 2`, `s += s`, `b = a + b`
    /// beside `a = b`.
    fn feeds_on_itself(&self, key: &str, source: BoundId, summands: &[BoundId]) -> bool {
        let code = self.code;
        let value = code.resolved(source, &self.writes);
        let is_changing = |id: BoundId| {
            code.is_own(id, key)
                || code.key(id).is_some_and(|own| {
                    self.writes.iter().any(|it| {
                        it.key == own
                            && it.value.is_some()
                            && !matches!(code.kind(it.node), BoundKind::Declare(_))
                    })
                })
        };
        let parts = if value == source { summands.to_vec() } else { self.summands(value) };
        let multiplies = matches!(code.binary(value), Some((a, BinaryOp::Multiply | BinaryOp::ShiftLeft, b)) if is_changing(a) || is_changing(b));
        let is_rebuilt = code.access(value).is_some_and(|(name, _)| {
            ["Concat", "Append", "Prepend", "Add", "AddRange", "Insert", "Replace", "Union"]
                .contains(&name)
        }) || code.is(code.bare(value), Kind::InterpolatedString)
            || code.is(code.bare(value), Kind::Collection);
        multiplies
            || parts.iter().filter(|&&it| code.below(it).any(is_changing)).count() > 1
            || is_rebuilt && code.mentions(value, key)
    }

    pub fn evaluate(&mut self, id: BoundId) -> Value {
        let (code, node) = (self.code, &self.code.body[id]);
        match &node.constant {
            Some(Constant::Integer(value)) if value.abs() > LARGEST_CONSTANT => {
                return Value::default();
            }
            Some(_) => return Value::sized(Bound::ONE),
            None => {}
        }
        match (&node.kind, &node.children[..]) {
            (BoundKind::Variable { .. } | BoundKind::Syntax(Kind::This | Kind::Base), _) => {
                let key = code.key(id).unwrap_or_default();
                self.values
                    .get(&key)
                    .cloned()
                    .unwrap_or_else(|| Value::at(key, code.measure(node.ty)))
            }
            (BoundKind::Declare(_), value) => {
                let is_assigned_later = value.is_empty()
                    && self.writes.iter().any(|it| it.value.is_some() && code.is_key(id, &it.key));
                let value = value.first().map_or_else(
                    || if is_assigned_later { Value::sized(Bound::ONE) } else { Value::default() },
                    |&it| self.visit(it),
                );
                self.declare(id, value.clone());
                value
            }
            (BoundKind::Assign { .. }, &[target, value]) => {
                let pairs = code.assigned(target, value);
                if pairs.iter().any(|(_, value)| value.is_none()) {
                    self.visit(value);
                }
                pairs
                    .into_iter()
                    .map(|(target, value)| self.assign(target, value))
                    .collect::<Vec<_>>()
                    .pop()
                    .unwrap_or_default()
            }
            (BoundKind::Unary(op), &[operand]) => {
                let value = self.visit(operand);
                if let (UnaryOp::PreIncrement | UnaryOp::PostIncrement, Some(key)) =
                    (op, code.key(operand))
                {
                    self.grow(&key, value.clone(), &Bound::ONE);
                }
                value
            }
            (BoundKind::Binary(op), &[left, right]) => self.arithmetic(id, *op, left, right),
            (BoundKind::Member { .. } | BoundKind::Call(_), _) => self.call(id, false),
            (BoundKind::Lambda | BoundKind::MethodReference { .. }, _) => {
                Value { function: Some(id), ..Value::default() }
            }
            (BoundKind::LocalFunction(_) | BoundKind::NameOf, _) => Value::default(),
            (BoundKind::Placeholder | BoundKind::Syntax(Kind::ConditionalReceiver), _) => {
                self.receivers.last().cloned().unwrap_or_default()
            }
            (BoundKind::Unresolved(failed), operands)
                if failed.cause == Cause::MissingReference
                    && failed
                        .candidates
                        .iter()
                        .all(|&it| !code.model.is_source(code.model.member(it).owner)) =>
            {
                let values: Vec<_> = operands.iter().map(|&it| self.visit(it)).collect();
                self.package_call(id, &values);
                Value::default()
            }
            (BoundKind::Unresolved(failed), operands) => {
                operands.iter().for_each(|&it| drop(self.visit(it)));
                self.give_up(
                    id,
                    "unresolvedSymbol",
                    format!(
                        "`{}`, which does not bind",
                        if failed.name.is_empty() {
                            code.label(id)
                        } else {
                            failed.name.to_string()
                        }
                    ),
                );
                Value::default()
            }
            (BoundKind::Syntax(Kind::ConditionalAccess), &[target, access]) => {
                let receiver = self.visit(target);
                self.receivers.push(receiver);
                let value = self.visit(access);
                self.receivers.pop();
                value
            }
            (BoundKind::Syntax(Kind::Await), [get, ..]) => {
                code.children(*get).first().map(|&task| self.visit(task)).unwrap_or_default()
            }
            (_, operands) => {
                self.receivers.push(Value::default());
                let own = matches!(
                    node.kind,
                    BoundKind::Syntax(
                        Kind::Initializer
                            | Kind::Using
                            | Kind::Is
                            | Kind::Switch
                            | Kind::SwitchExpression
                    )
                );
                let outer = if own { None } else { self.receivers.pop() };
                let values: Vec<_> = operands.iter().map(|&it| self.visit(it)).collect();
                outer.or_else(|| self.receivers.pop());
                self.composite(id, values)
            }
        }
    }

    fn composite(&mut self, id: BoundId, mut values: Vec<Value>) -> Value {
        let (code, operands) = (self.code, self.code.children(id));
        let built = |walker: &mut Self, size: Bound| {
            walker.charge(id, "knownOperation", || code.label(id), &size);
            Value::sized(size)
        };
        match code.kind(id) {
            BoundKind::Syntax(
                Kind::ArrayCreation | Kind::StackAlloc | Kind::ImplicitArrayCreation,
            ) => {
                let sizes = operands.iter().zip(&values).filter(|(it, _)| {
                    !code.is(**it, Kind::Initializer)
                        && code.measure(code.body[**it].ty) == Some("")
                });
                built(
                    self,
                    sizes.fold(Bound::ONE, |all, (&it, value)| all.times(&self.size(it, value))),
                )
            }
            BoundKind::Syntax(Kind::Initializer | Kind::Literal | Kind::Default) => {
                Value::sized(Bound::ONE)
            }
            BoundKind::Syntax(Kind::Collection | Kind::InterpolatedString) => {
                let parts = operands.iter().zip(&values).filter(|(it, _)| {
                    code.is(**it, Kind::Spread) || code.is(**it, Kind::Interpolation)
                });
                built(
                    self,
                    parts.fold(Bound::ONE, |all, (_, value)| {
                        all.plus(&value.size.clone().unwrap_or_default())
                    }),
                )
            }
            BoundKind::Syntax(Kind::Interpolation) if !operands.is_empty() => {
                Value::sized(if code.is_string(code.bare(operands[0])) {
                    self.length(operands[0], &values[0])
                } else {
                    Bound::ONE
                })
            }
            BoundKind::Syntax(Kind::Spread) if !operands.is_empty() => {
                let source = code
                    .below(operands[0])
                    .find(|&it| {
                        !code.is(it, Kind::ForEach)
                            && code.access(it).is_none_or(|(name, _)| name != "GetEnumerator")
                    })
                    .unwrap_or(operands[0]);
                Value::sized(self.size_of(source))
            }
            BoundKind::Syntax(Kind::ElementAccess)
                if operands.len() > 1 && code.is(code.bare(operands[1]), Kind::Range) =>
            {
                let size = self.length(operands[0], &values[0]);
                let is_view = code.body[id].ty.is_some_and(|ty| code.model.is_ref_struct(ty));
                Value {
                    items: values[0].items.clone(),
                    ..if is_view { Value::sized(size) } else { built(self, size) }
                }
            }
            BoundKind::Syntax(Kind::ElementAccess) if !operands.is_empty() => {
                self.element(operands[0], &values[0], code.body[id].ty)
            }
            BoundKind::Syntax(Kind::Conditional | Kind::SwitchExpression) => {
                values.into_iter().skip(1).reduce(Value::either).unwrap_or_default()
            }
            BoundKind::Syntax(Kind::Throw) => Value::sized(Bound::ONE),
            BoundKind::Syntax(Kind::SwitchArm) => values.pop().unwrap_or_default(),
            BoundKind::Convert { .. }
            | BoundKind::Syntax(
                Kind::Cast
                | Kind::As
                | Kind::Checked
                | Kind::Ref
                | Kind::Query
                | Kind::SelectClause
                | Kind::ObjectCreation,
            ) => values.into_iter().next().unwrap_or_default(),
            _ => Value::default(),
        }
    }

    fn arithmetic(&mut self, id: BoundId, op: BinaryOp, left: BoundId, right: BoundId) -> Value {
        let (first, second) = (self.visit(left), self.visit(right));
        if op == BinaryOp::Coalesce {
            return first.either(second);
        } else if self.code.is_string(id) {
            let size = self.length(left, &first).plus(&self.length(right, &second));
            self.charge(id, "knownOperation", || "string concatenation".to_owned(), &size);
            return Value::sized(size);
        }
        let both = first.size.as_ref().zip(second.size.as_ref());
        let size = match op {
            BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor => both.map(|(a, b)| a.plus(b)),
            BinaryOp::Multiply => both.map(|(a, b)| a.times(b)),
            BinaryOp::ShiftLeft => {
                both.and_then(|(a, b)| Some(a.times(&b.apply(Factor::exponential(2.0))?)))
            }
            BinaryOp::Subtract if self.code.integer(left).is_some() => second.size,
            BinaryOp::Subtract
            | BinaryOp::Divide
            | BinaryOp::ShiftRight
            | BinaryOp::UnsignedShiftRight => first.size,
            BinaryOp::Remainder | BinaryOp::And => second.size.or(first.size),
            _ => None,
        };
        Value { size, ..Value::default() }
    }
}
