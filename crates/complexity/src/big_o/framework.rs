//! Calls of compiled members, costed by the table in `library`.

use sharpsight_semantic::{BoundId, MemberKind};
use sharpsight_syntax::{BinaryOp, Kind};

use super::Assumption;
use super::calls::Use;
use super::library::{self, Cost, Effect, Row, has};
use super::values::Value;
use super::walk::{Loop, Walker};
use crate::growth::{Bound, Factor};

impl Walker<'_> {
    pub fn library_call(&mut self, used: &Use) -> Value {
        let (model, member) = (self.code.model, self.code.model.member(used.member));
        let owner = model.type_def(member.owner);
        let mut operands: Vec<_> = used
            .receiver
            .iter()
            .map(|(id, value)| (*id, value))
            .chain(used.arguments.iter().map(|(id, value, _)| (*id, value)))
            .collect();
        operands.retain(|(_, value)| value.function.is_none());
        let is_property =
            matches!(member.kind, MemberKind::Property | MemberKind::Indexer | MemberKind::Event);
        if has("Enumerable AsyncEnumerable", &owner.name) && owner.namespace == "System.Linq" {
            return self.linq(used, &operands);
        } else if has(library::QUERY_PROVIDERS, &owner.name) {
            let (rows, operation) =
                (Bound::of("~the rows that a query reads", ""), self.name(used));
            self.estimate.assumptions.insert(Assumption::Query);
            self.charge(used.node, "knownOperation", || operation, &rows);
            return Value::sized(rows);
        }
        self.estimate
            .assumptions
            .extend(has(library::REFLECTIVE, &member.name).then_some(Assumption::Callbacks));
        let name = if used.is_write && member.kind == MemberKind::Indexer {
            "set_Item"
        } else {
            member.name.as_str()
        };
        let is_collection = self.code.is_collection(model.instance_type(member.owner))
            || owner.namespace.starts_with("System.Collections.")
                && owner.name.starts_with(['I', 'F'])
                && member.is_static();
        let row = library::row(&owner.name, is_collection, name).filter(|row| {
            owner.namespace.starts_with("System")
                && !(member.kind == MemberKind::Property && row.1 == "*")
        });
        match row {
            Some(row) => self.tabled(used, row, &operands),
            None if is_property && member.kind != MemberKind::Indexer => self.held(used),
            None if !library::is_unbounded(&owner.namespace, &owner.name, name) => {
                let is_framework = ["System", "Microsoft.Extensions", "Microsoft.AspNetCore"]
                    .iter()
                    .any(|start| owner.namespace.starts_with(start));
                self.estimate.assumptions.insert(if owner.name == "Regex" {
                    Assumption::Regex
                } else if is_framework {
                    Assumption::Library
                } else {
                    Assumption::Package
                });
                let (is_read, read) = (
                    library::transfers(&owner.namespace, name),
                    Bound::of(format!("~the data of {}", self.name(used)), ""),
                );
                let cost = self.run_linearly(used, &operands);
                let operation = self.name(used);
                self.charge(
                    used.node,
                    "knownOperation",
                    || operation,
                    &if is_read { cost.plus(&read) } else { cost },
                );
                let passes_on = has("ConfigureAwait AsTask FromResult WithCancellation", name);
                operands.first().filter(|_| passes_on).map_or_else(
                    || Value { size: is_read.then_some(read), ..Value::default() },
                    |it| it.1.clone(),
                )
            }
            None => {
                self.give_up(
                    used.node,
                    "unsupportedOperation",
                    format!("`{}`, whose cost is not in the table", self.name(used)),
                );
                Value::default()
            }
        }
    }

    /// Runs the functions among the arguments for each element of the others, and gives the cost of
    /// reading those.
    fn run_linearly(&mut self, used: &Use, operands: &[(BoundId, &Value)]) -> Bound {
        let size =
            operands.iter().fold(Bound::ONE, |sum, (id, value)| sum.plus(&self.length(*id, value)));
        let is_sequence = |id: BoundId| {
            self.code
                .measure(self.code.body[self.code.bare(id)].ty)
                .is_some_and(|it| !it.is_empty())
                && !self.code.is_string(self.code.bare(id))
        };
        let rounds =
            if operands.iter().any(|it| is_sequence(it.0)) { size.clone() } else { Bound::ONE };
        self.run_functions(used, &rounds, &Value::default());
        operands.iter().fold(size, |sum, (_, value)| sum.plus(&value.deferred))
    }

    /// A name that may belong to a missing package. What it is given may be a sequence, whose size
    /// is then not known.
    pub fn package_call(&mut self, id: BoundId, values: &[Value]) {
        let (code, mut cost) = (self.code, Bound::ONE);
        self.estimate.assumptions.insert(Assumption::Package);
        let operands = || code.children(id).iter().copied().zip(values);
        operands().for_each(|(operand, value)| {
            cost = cost.plus(&self.length(operand, value)).plus(&value.deferred)
        });
        let is_query = matches!(code.kind(id), sharpsight_semantic::BoundKind::Unresolved(failed) if [library::LAZY, library::PICKING, "Any All Count Sum ToDictionary ForEach"].iter().any(|it| has(it, failed.name.trim_end_matches("Async"))));
        let rounds = operands()
            .next()
            .filter(|_| is_query)
            .map_or(cost.clone(), |(source, value)| self.size(source, value));
        self.charge(id, "knownOperation", || code.label(id), &cost);
        for function in values.iter().filter_map(|it| it.function) {
            self.repeating(
                Loop {
                    is_call: true,
                    ..Loop::new(id, rounds.clone(), code.label(code.children(id)[0]))
                },
                |walker| walker.run(function, &[]),
            );
        }
    }

    fn tabled(
        &mut self,
        used: &Use,
        &(_, _, cost, effect, assumption): &Row,
        operands: &[(BoundId, &Value)],
    ) -> Value {
        let (code, member) = (self.code, self.code.model.member(used.member));
        self.estimate.assumptions.extend(assumption);
        let Some((&(first, subject), rest)) = operands.split_first() else {
            return Value {
                size: (effect != Effect::Nothing).then_some(Bound::ONE),
                ..Value::default()
            };
        };
        // A capacity or a repeat count is work too.
        let counts =
            member.kind == MemberKind::Constructor || has("PadLeft PadRight Resize", &member.name);
        let mut length = |&(id, value): &(BoundId, &Value)| {
            if counts && code.measure(code.body[id].ty) == Some("") {
                self.size(id, value)
            } else if cost == Cost::One {
                Bound::ONE
            } else {
                self.length(id, value)
            }
        };
        let (own, others) = (
            length(&operands[0]),
            rest.iter().map(&mut length).fold(Bound::ONE, |sum, it| sum.plus(&it)),
        );
        let is_last = member.name == "RemoveAt"
            && rest.first().and_then(|it| code.binary(it.0)).is_some_and(|(count, op, by)| {
                op == BinaryOp::Subtract
                    && code.integer(by).is_some()
                    && code.access(count).is_some_and(|it| it.0 == "Count")
            });
        let work = match cost {
            _ if is_last => Bound::ONE,
            Cost::One => Bound::ONE,
            Cost::Log => own.log(),
            Cost::Receiver => own.clone(),
            Cost::Sort => own.plus(&others).times(&own.plus(&others).log()),
            Cost::Arguments => others.clone(),
            Cost::Both => own.plus(&others),
            Cost::Product => own.times(&others),
        };
        let lazy = operands
            .iter()
            .filter(|_| cost != Cost::One || member.name == "GetEnumerator")
            .fold(Bound::ONE, |sum, it| sum.plus(&it.1.deferred));
        let operation = self.name(used);
        self.charge(used.node, "knownOperation", || operation, &work.plus(&lazy));
        let element = self.element(first, subject, code.body[used.node].ty);
        self.run_functions(used, &work, &self.element(first, subject, None));
        let sizes = || operands.iter().map(|(id, value)| self.size(*id, value));
        match effect {
            Effect::Nothing => {
                if member.kind == MemberKind::Property {
                    self.held(used)
                } else {
                    Value::default()
                }
            }
            Effect::Element => element,
            Effect::Count => Value::sized(self.size(first, subject)),
            Effect::Same => Value {
                size: Some(if member.name == "Replace" {
                    own.times(&others)
                } else {
                    self.size(code.bare(first), subject)
                }),
                items: subject.items.clone().filter(|_| member.name != "Split"),
                ..Value::default()
            },
            Effect::Joined => Value {
                items: subject.items.clone().filter(|_| rest.is_empty()),
                ..Value::sized(if counts && code.measure(code.body[first].ty) == Some("") {
                    Bound::ONE
                } else {
                    own.plus(&others)
                })
            },
            Effect::Smaller => Value {
                size: sizes().min_by_key(|it| {
                    (it.overall(), it.vars().iter().any(|var| var.path.starts_with('~')))
                }),
                ..Value::default()
            },
            Effect::Larger => Value { size: sizes().reduce(|a, b| a.plus(&b)), ..Value::default() },
            Effect::Root => Value {
                size: subject.size.as_ref().and_then(|size| size.apply(Factor::power(0.5))),
                ..Value::default()
            },
            Effect::AddsOne | Effect::AddsAll => {
                // `builder.Append(a).Append(b)` adds both to `builder`.
                let origin = std::iter::successors(Some(first), |&it| {
                    code.access(it).filter(|(name, _)| name.starts_with("Append"))?.1
                })
                .last()
                .unwrap_or(first);
                if let Some(key) = code.key(origin) {
                    if effect == Effect::AddsAll
                        && rest.iter().any(|it| code.mentions(it.0, &key))
                        && !self.loops.is_empty()
                    {
                        self.forget(&key);
                    }
                    self.grow(
                        &key,
                        subject.clone(),
                        &if effect == Effect::AddsAll { others } else { Bound::ONE },
                    );
                    if let Some((_, added)) = rest.last().filter(|it| {
                        effect == Effect::AddsOne
                            && !used.is_write
                            && key.contains('@')
                            && subject.items.is_none()
                            && code.measure(code.body[it.0].ty).is_some()
                    }) {
                        self.store(&(key + "[]"), (*added).clone());
                    }
                }
                if used.is_write { element } else { subject.clone() }
            }
        }
    }

    fn linq(&mut self, used: &Use, operands: &[(BoundId, &Value)]) -> Value {
        let (code, name) = (
            self.code,
            self.code.model.member(used.member).name.as_str().trim_end_matches("Async"),
        );
        let is_sequence = |id: BoundId| {
            code.measure(code.body[id].ty).is_some_and(|it| !it.is_empty())
                || code.is(id, Kind::SelectClause)
        };
        let sources: Vec<_> = if has("Range Repeat", name) {
            operands.iter().skip(1).collect()
        } else {
            operands
                .iter()
                .enumerate()
                .filter(|(at, it)| *at == 0 || is_sequence(it.0) && !code.is_string(it.0))
                .map(|(_, it)| it)
                .collect()
        };
        let Some(&&(first, source)) = sources.first() else { return Value::sized(Bound::ONE) };
        let sizes: Vec<_> =
            sources.iter().map(|(id, value)| self.size(code.bare(*id), value)).collect();
        let mut size = sizes.iter().fold(Bound::ONE, |sum, it| {
            if has("Join LeftJoin RightJoin", name) { sum.times(it) } else { sum.plus(it) }
        });
        let upstream = sources.iter().fold(Bound::ONE, |sum, it| sum.plus(&it.1.deferred));
        let has_function = used
            .arguments
            .iter()
            .any(|(id, ..)| code.body[*id].ty.is_some_and(|ty| code.model.is_delegate(ty)));
        let static_type = code.body[code.bare(first)]
            .ty
            .map(|ty| {
                code.model
                    .definition(ty)
                    .map_or("Array", |def| code.model.type_def(def).name.as_str())
            })
            .unwrap_or_default();
        let is_direct = has("Array List IList", static_type) && has(library::INDEXING, name)
            || has("Array List IList ICollection HashSet Dictionary", static_type)
                && name == "Count";
        let is_sorting = name.starts_with("Order") || name.starts_with("ThenBy");
        let own = match () {
            () if !has_function && (is_direct || has(library::PEEKING, name)) => Bound::ONE,
            () if is_sorting => size.times(&size.log()),
            () => size.clone(),
        };
        self.estimate
            .assumptions
            .extend(has(library::HASHING, name).then_some(Assumption::Hashing));
        self.estimate.assumptions.extend(
            (is_sorting || has("Contains SequenceEqual", name)).then_some(Assumption::Elements),
        );
        self.estimate.assumptions.extend(
            (has_function && operands.len() == used.arguments.len())
                .then_some(Assumption::Callbacks),
        );
        let item_type =
            code.body[first].ty.and_then(|ty| code.model.type_args(ty).first().copied());
        let (element, operation) = (self.element(first, source, item_type), self.name(used));
        let (mut work, inner) = self.measured(|walker| {
            walker.charge(used.node, "knownOperation", || operation.clone(), &own);
            let selector = used
                .arguments
                .iter()
                .position(|it| it.1.function.is_some())
                .filter(|_| name == "SelectMany");
            let Some(at) = selector else { return walker.run_functions(used, &size, &element) };
            let part =
                |arguments: &[_]| Use { arguments: arguments.to_vec(), receiver: None, ..*used };
            let inner = walker.run_functions(&part(&used.arguments[..=at]), &size, &element);
            let count = size.times(&inner.size.clone().unwrap_or_else(|| {
                Bound::of(
                    format!("~the longest result of {}", code.label(used.arguments[at].0)),
                    "",
                )
            }));
            walker.charge(
                used.node,
                "knownOperation",
                || operation.clone(),
                &count.plus(&size.times(&inner.deferred)),
            );
            walker.run_functions(&part(&used.arguments[at + 1..]), &count, &Value::default());
            Value::sized(count)
        });
        work = work.plus(&upstream);
        size = inner.size.clone().filter(|_| name == "SelectMany").unwrap_or(size);
        let items = if name == "Select" {
            inner.path
        } else {
            source.items.clone().filter(|_| !has(library::PROJECTING, name))
        };
        if name == "Take" && operands.get(1).is_some_and(|it| code.integer(it.0).is_some()) {
            return Value { items, deferred: upstream, ..Value::sized(Bound::ONE) };
        } else if has(library::LAZY, name) {
            return Value { items, deferred: work, ..Value::sized(size) };
        }
        self.spend(&work, format!("`{operation}`"));
        match name {
            _ if has(library::PICKING, name) && !(has_function && name.len() == "Min".len()) => {
                element
            }
            _ if name.starts_with("To") || name.ends_with("Count") => {
                Value { items, ..Value::sized(size) }
            }
            _ => Value::default(),
        }
    }
}
