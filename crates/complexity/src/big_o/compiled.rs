//! Calls of compiled members: costed by the table in `library`, or else assumed to be linear.

use sharpsight_semantic::{BoundId, MemberKind, Ty};
use sharpsight_syntax::BinaryOp;

use super::callees::Direction;
use super::calls::MemberUse;
use super::keys;
use super::library::{self, Cost, Effect, Row, has};
use super::rebuilding::Rebuilding;
use super::values::{Operand, Value};
use super::walker::{Loop, Walker};
use super::{Assumption, Reason, StepKind};
use crate::growth::{Factor, Growth, SizeKind};

const FRAMEWORK_NAMESPACES: [&str; 3] = ["System", "Microsoft.Extensions", "Microsoft.AspNetCore"];
/// These give back their first operand in another wrapping.
const PASSING_ON: &str = "ConfigureAwait AsTask FromResult WithCancellation";

/// The work of going through a call's operands.
struct Lengths {
    /// That of the receiver, which for a static method is its first argument.
    subject: Growth,
    others: Growth,
}

impl Lengths {
    fn both(&self) -> Growth {
        self.subject.plus(&self.others)
    }

    fn work(&self, cost: Cost) -> Growth {
        match cost {
            Cost::One => Growth::ONE,
            Cost::Log => self.subject.log(),
            Cost::Receiver => self.subject.clone(),
            Cost::Sort => self.both().times(&self.both().log()),
            Cost::Arguments => self.others.clone(),
            Cost::Both => self.both(),
            Cost::Product => self.subject.times(&self.others),
        }
    }
}

impl Walker<'_> {
    pub fn compiled_call(&mut self, used: &MemberUse) -> Value {
        let model = self.code.model;
        let member = model.member(used.member);
        let owner = model.type_def(member.owner);
        if self.code.prints_its_arguments(used.node) {
            for argument in used.argument_operands() {
                self.printed(used.node, argument);
            }
        }
        // Functions have no size. They are run instead.
        let data: Vec<_> = used.operands().filter(|it| !it.value.is_function()).collect();
        if has("Enumerable AsyncEnumerable", &owner.name) && owner.namespace == "System.Linq" {
            return self.linq(used, &data);
        }
        if has(library::QUERY_PROVIDERS, &owner.name) {
            let rows = Growth::described("the rows that a query reads");
            self.assume(Assumption::Query);
            self.charge_call(used, &rows);
            return Value::sized(rows);
        }
        if has(library::REFLECTIVE, &member.name) {
            self.assume(Assumption::Callbacks);
        }
        if let Some(row) = self.row_for(used) {
            return self.tabled(used, row, &data);
        }
        if matches!(member.kind, MemberKind::Property | MemberKind::Event) {
            return self.held(used);
        }
        if library::is_unbounded(&owner.namespace, &owner.name, &member.name) {
            let what = format!("`{}`, whose cost is not in the table", self.name(used));
            self.give_up(used.node, Reason::UnsupportedOperation, &what);
            return Value::default();
        }
        self.assumed_linear(used, &data)
    }

    pub fn charge_call(&mut self, used: &MemberUse, cost: &Growth) {
        let operation = self.name(used);
        self.charge(used.node, StepKind::KnownOperation, || operation, cost);
    }

    fn row_for(&self, used: &MemberUse) -> Option<&'static Row> {
        let model = self.code.model;
        let member = model.member(used.member);
        let owner = model.type_def(member.owner);
        if !owner.namespace.starts_with("System") {
            return None;
        }
        let sets_item = used.direction == Direction::Write && member.kind == MemberKind::Indexer;
        let name = if sets_item { "set_Item" } else { member.name.as_str() };
        // `ImmutableArray.Create` and `FrozenSet.Create` are members of static classes.
        let makes_collection = owner.namespace.starts_with("System.Collections.")
            && owner.name.starts_with(['I', 'F'])
            && member.is_static();
        let is_collection =
            makes_collection || self.code.is_collection(model.instance_type(member.owner));
        let row = library::row_for(&owner.name, is_collection, name)?;
        // A row for all the other members of a type speaks of its methods.
        if member.kind == MemberKind::Property && row.members == "*" { None } else { Some(row) }
    }

    /// A member outside the table reads each operand once.
    fn assumed_linear(&mut self, used: &MemberUse, data: &[&Operand]) -> Value {
        let code = self.code;
        let member = code.model.member(used.member);
        let owner = code.model.type_def(member.owner);
        self.assume(if owner.name == "Regex" {
            Assumption::Regex
        } else if FRAMEWORK_NAMESPACES.iter().any(|start| owner.namespace.starts_with(start)) {
            Assumption::Library
        } else {
            Assumption::Package
        });

        let mut cost = Growth::ONE;
        for operand in data {
            cost = cost.plus(&self.length(operand.node, &operand.value));
        }
        let has_collection = data.iter().any(|operand| {
            let bare = code.bare(operand.node);
            code.has_elements(bare) && !code.is_string(bare)
        });
        let callbacks = if has_collection { &cost } else { &Growth::ONE };
        self.run_functions(used, callbacks, &Value::default());
        cost = cost.plus(&enumerations(data));

        let mut transferred = None;
        if library::transfers(&owner.namespace, &member.name) {
            let size = Growth::described(&format!("the data of {}", self.name(used)));
            cost = cost.plus(&size);
            transferred = Some(size);
        }
        // `stream.ToArray()` and `writer.ToString()` copy all that their object holds.
        if let ([holder], Some(_)) = (data, &used.receiver)
            && code.has_elements(used.node)
            && !code.has_elements(holder.node)
            && let Some(key) = code.key(holder.node)
        {
            let path =
                holder.value.path.as_deref().map_or_else(|| self.own_path_of(&key), str::to_owned);
            let size = Growth::of(path, SizeKind::Text);
            cost = cost.plus(&self.without_short_strings(&size));
            transferred.get_or_insert(size);
        }
        if member.kind == MemberKind::Constructor {
            self.let_arguments_be_filled(used);
        }
        self.charge_call(used, &cost);
        match data.first() {
            Some(wrapped) if has(PASSING_ON, &member.name) => wrapped.value.clone(),
            _ => Value::with_size(transferred),
        }
    }

    /// Charges a name that may belong to a missing package. One that is named like an operator of
    /// LINQ is taken to be given a sequence, even if its type is not known.
    pub fn package_call(&mut self, id: BoundId, name: &str, operands: &[Operand]) {
        let code = self.code;
        self.assume(Assumption::Package);
        let Some(subject) = operands.first() else { return };
        let mut cost = Growth::ONE;
        for Operand { node, value } in operands {
            cost = cost.plus(&self.length(*node, value)).plus(&value.deferred);
        }
        self.charge(id, StepKind::KnownOperation, || code.label(id), &cost);
        let trips = if library::may_be_query(name) {
            self.size(subject.node, &subject.value)
        } else {
            cost
        };
        for function in operands.iter().filter(|operand| operand.value.is_function()) {
            let rounds = Loop::of_call(id, trips.clone(), code.label(subject.node));
            self.repeating(rounds, |walker| walker.run_any(&function.value, &[]));
        }
    }

    fn tabled(&mut self, used: &MemberUse, row: &Row, data: &[&Operand]) -> Value {
        let code = self.code;
        let member = code.model.member(used.member);
        self.estimate.assumptions.extend(row.assumption);
        let Some((&subject, others)) = data.split_first() else {
            return if row.effect == Effect::Nothing { Value::default() } else { Value::SMALL };
        };
        let mut lengths =
            Lengths { subject: self.tabled_size(used, row, subject), others: Growth::ONE };
        for other in others {
            lengths.others = lengths.others.plus(&self.tabled_size(used, row, other));
        }
        // `Insert(at, text, count)` adds the text so many times.
        if let ("Insert", [_, text, count]) = (member.name.as_str(), others) {
            lengths.others =
                self.extent(text.node, &text.value).times(&self.size(count.node, &count.value));
        }
        if let ("Substring" | "GetRange", [_, count]) = (member.name.as_str(), others)
            && code.integer(count.node).is_some()
        {
            return Value { items: subject.value.items.clone(), ..Value::sized(Growth::ONE) };
        }
        let removes_last = member.name == "RemoveAt"
            && others.first().is_some_and(|index| self.is_near_the_end(subject, index.node));
        let rounds = if removes_last { Growth::ONE } else { lengths.work(row.cost) };
        let mut work = self.without_short_strings(&rounds);
        if has("op_Equality op_Inequality Equals", &member.name)
            && let [first, second, ..] = data
        {
            work = work.plus(&self.equality(first, second));
        } else if member.name == "GetHashCode" {
            work = work.plus(&self.comparison(subject));
        } else if let (Some(Assumption::Hashing), [key, ..]) = (row.assumption, others) {
            work = work.plus(&self.comparison(key));
        }
        let enumerates = row.cost != Cost::One || member.name == "GetEnumerator";
        let lazy = if enumerates { enumerations(data) } else { Growth::ONE };
        self.charge_call(used, &work.plus(&lazy));
        if matches!(row.cost, Cost::Receiver | Cost::Sort | Cost::Both) && !rounds.is_constant() {
            self.note_pass_over(used, subject);
        }
        let element = self.element(subject, code.ty(used.node));
        self.run_functions(used, &rounds, &self.element(subject, None));
        if has("Fill Copy CopyTo", &member.name) {
            for operand in data {
                self.forget_elements(&operand.value);
            }
        }

        let sizes = data.iter().map(|operand| self.size(operand.node, &operand.value));
        let items = subject.value.items.clone();
        match row.effect {
            Effect::Nothing if member.kind == MemberKind::Property => self.held(used),
            // The text of a number or a date is short.
            Effect::Nothing if member.name == "ToString" && row.assumption.is_none() => {
                Value::SMALL
            }
            Effect::Nothing => Value::default(),
            Effect::Element => element,
            Effect::Count => Value::sized(self.size(subject.node, &subject.value)),
            Effect::Same => {
                // Each character may be replaced by a whole text.
                let size = if member.name == "Replace" {
                    lengths.work(Cost::Product)
                } else {
                    self.size(code.bare(subject.node), &subject.value)
                };
                let items = if member.name == "Split" { None } else { items };
                Value { items, ..Value::sized(size) }
            }
            Effect::Joined => {
                // `new List<int>(capacity)` is empty.
                if !data.iter().any(|it| code.has_elements(code.bare(it.node)))
                    && has(library::FILLABLE, code.type_name(used.node))
                {
                    return Value::SMALL;
                }
                // `string.Join` puts its separator between all the elements.
                let size = if member.name == "Join" {
                    lengths.work(Cost::Product)
                } else {
                    lengths.both()
                };
                Value { items: if others.is_empty() { items } else { None }, ..Value::sized(size) }
            }
            Effect::Smaller => {
                // Of two that grow alike, the one that is told in inputs says more.
                let rank = |size: &Growth| {
                    (size.overall(), size.vars().iter().any(|var| var.path.starts_with('~')))
                };
                Value::with_size(sizes.min_by_key(rank))
            }
            Effect::Larger => Value::with_size(sizes.reduce(|sum, size| sum.plus(&size))),
            Effect::Root => {
                let size = subject.value.size.as_ref();
                Value::with_size(size.and_then(|size| size.apply(Factor::power(0.5))))
            }
            Effect::Power => {
                Value::with_size(others.first().and_then(|it| self.power(subject, it)))
            }
            Effect::AddsOne | Effect::AddsAll => {
                if row.effect == Effect::AddsOne {
                    self.add_one(used, subject, others);
                } else {
                    self.add_all(subject, others, &lengths.others);
                }
                if used.direction == Direction::Write || has("GetOrAdd AddOrUpdate", &member.name) {
                    return element;
                }
                let size = subject.value.size.as_ref().map(|size| size.plus(&lengths.others));
                Value { size, ..subject.value.clone() }
            }
        }
    }

    fn tabled_size(&mut self, used: &MemberUse, row: &Row, operand: &Operand) -> Growth {
        if self.is_amount(used, operand) {
            self.size(operand.node, &operand.value)
        } else if row.cost == Cost::One {
            Growth::ONE
        } else {
            self.extent(operand.node, &operand.value).times(&self.length_of_each(used, operand))
        }
    }

    /// If a call joins the strings of a sequence, the length of one of them.
    fn length_of_each(&self, used: &MemberUse, sequence: &Operand) -> Growth {
        let (code, model) = (self.code, self.code.model);
        let is_string = |&ty: &Ty| code.size_kind_of_type(ty) == Some(SizeKind::Text);
        let parts = code.ty(code.bare(sequence.node)).map(|ty| model.kind(ty).components());
        match parts.into_iter().flatten().find(is_string) {
            Some(ty) if has("Concat Join AppendJoin", &model.member(used.member).name) => {
                let own = || format!("~{}[]", code.description(sequence.node));
                let element = self.element(sequence, Some(ty));
                element.size.unwrap_or_else(|| Growth::of(own(), SizeKind::Text))
            }
            _ => Growth::ONE,
        }
    }

    /// Whether an operand is a capacity or a repeat count, which is work too.
    fn is_amount(&self, used: &MemberUse, operand: &Operand) -> bool {
        let member = self.code.model.member(used.member);
        // `Append('-', count)` and `Insert(at, text, count)`
        let repeats =
            matches!((member.name.as_str(), used.arguments.len()), ("Append", 2) | ("Insert", 3))
                && used.arguments.last().is_some_and(|last| last.operand.node == operand.node);
        let is_sized_by_it = member.kind == MemberKind::Constructor
            || has("PadLeft PadRight Resize EnsureCapacity GetItems SetCount", &member.name);
        (repeats || is_sized_by_it) && self.code.is_number(operand.node)
    }

    /// The size of `Math.Pow(base, exponent)`, if one of the two is a constant.
    fn power(&self, base: &Operand, exponent: &Operand) -> Option<Growth> {
        // The constant has lost its fraction.
        let whole = |operand: &Operand| {
            let value = self.code.integer(operand.node)? as f64;
            let has_fraction = self.code.label(operand.node).contains(['.', '/']);
            Some(if has_fraction { value + 1.0 } else { value })
        };
        match (whole(base), whole(exponent)) {
            (_, Some(degree)) => base.value.size.as_ref()?.apply(Factor::power(degree)),
            (Some(base), _) => exponent.value.size.as_ref()?.apply(Factor::exponential(base)),
            _ => None,
        }
    }

    /// Whether an index is the list's own `Count - 1`.
    fn is_near_the_end(&self, list: &Operand, index: BoundId) -> bool {
        let code = self.code;
        let index = code.resolved(index, &self.writes);
        let Some((count, BinaryOp::Subtract, by)) = code.binary(index) else { return false };
        let counted = code.subject_of_any(count, &["Count"]).and_then(|it| code.key(it));
        counted.is_some_and(|key| code.is_key(list.node, &key)) && code.integer(by).is_some()
    }

    fn add_one(&mut self, used: &MemberUse, collection: &Operand, arguments: &[&Operand]) {
        self.add_to(collection, &Growth::ONE);
        // An indexer's new value is stored by its assignment.
        if used.direction == Direction::Write {
            return;
        }
        let code = self.code;
        let is_first = code.type_name(collection.node) == "PriorityQueue";
        let Some(&added) = (if is_first { arguments.first() } else { arguments.last() }) else {
            return;
        };
        self.lose(added);
        if used.argument_operands().any(|it| it.value.is_function()) {
            return self.forget_elements(&collection.value);
        }
        // In `queue.Enqueue(queue.Dequeue() + "x")`, the elements grow.
        if let Some(key) = code.key(collection.node)
            && code.has_elements(added.node)
            && !self.is_quiet
            && code.rebuilding(&key, added.node, &self.writes) != Rebuilding::NoLarger
        {
            let elements = key + "[]";
            self.forget(&elements);
            return self
                .note_long_strings(&Growth::of(keys::own(&elements, false), SizeKind::Text));
        }
        for key in collection.value.places.iter().map(|place| format!("{place}[]")) {
            // The elements of a collection that is made here are as large as what is added to it.
            let is_known = collection.value.starts_empty || self.values.contains_key(&key);
            if is_known && code.size_kind(code.bare(added.node)).is_some() {
                self.store(&key, added.value.clone());
            } else if !self.is_quiet {
                self.note_aliases(&key, added.value.places.clone());
            }
        }
    }

    fn add_all(&mut self, collection: &Operand, arguments: &[&Operand], count: &Growth) {
        self.forget_elements(&collection.value);
        for key in &collection.value.places {
            // In a loop, `list.AddRange(list)` doubles it in each round.
            let adds_itself = arguments.iter().any(|added| self.code.mentions(added.node, key));
            if adds_itself && !self.loops.is_empty() {
                self.forget(key);
            }
        }
        self.add_to(collection, count);
    }

    fn add_to(&mut self, collection: &Operand, count: &Growth) {
        if collection.value.has_no_origin() {
            self.grow_lost_collections(count);
        }
        for key in &collection.value.places {
            self.note_filling(key);
            if !keys::is_local(key) && self.is_in_loop() {
                self.assume(Assumption::OneName);
            }
            self.grow(key, collection.value.clone(), count);
        }
    }
}

/// What it costs to enumerate each of some operands once.
pub fn enumerations(operands: &[&Operand]) -> Growth {
    operands.iter().fold(Growth::ONE, |sum, operand| sum.plus(&operand.value.deferred))
}
