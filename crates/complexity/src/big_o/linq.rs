//! The operators of LINQ to objects. A lazy one costs nothing until its result is enumerated.

use sharpsight_semantic::{Bound, BoundId};

use super::Assumption;
use super::calls::{Argument, MemberUse};
use super::compiled::enumerations;
use super::library::{self, has};
use super::values::{Operand, Value};
use super::walker::Walker;
use crate::growth::{Growth, SHARED, SizeKind};

impl Walker<'_> {
    /// `data` are the operands that are no known functions.
    pub fn linq(&mut self, used: &MemberUse, data: &[&Operand]) -> Value {
        let code = self.code;
        let name = code.model.member(used.member).name.as_str().trim_end_matches("Async");
        let sources = self.sources(name, data);
        let Some(&source) = sources.first() else { return Value::SMALL };
        let is_join = has("Join LeftJoin RightJoin", name);
        let mut size = Growth::ONE;
        for Operand { node, value } in &sources {
            let own = self.size(code.bare(*node), value);
            size = if is_join { size.times(&own) } else { size.plus(&own) };
        }

        let is_delegate =
            |it: &Operand| code.ty(it.node).is_some_and(|ty| code.model.is_delegate(ty));
        let has_function = used.argument_operands().any(is_delegate);
        let is_sorting = name.starts_with("Order") || name.starts_with("ThenBy");
        if has(library::HASHING, name) {
            self.assume(Assumption::Hashing);
        }
        if is_sorting || has("Contains SequenceEqual", name) {
            self.assume(Assumption::Elements);
        }
        // In `Where(ids.Contains)`, the method group also stands for the argument of `Contains`,
        // which is no callback.
        let is_opaque = |it: &Operand| !it.value.is_function() && it.node != used.node;
        if has_function && used.argument_operands().all(is_opaque) {
            self.assume(Assumption::Callbacks);
        }
        let own_work = if !has_function && self.reads_one_element(name, source.node) {
            Growth::ONE
        } else if is_sorting {
            size.times(&size.log())
        } else {
            size.clone()
        };

        let element_type =
            code.ty(source.node).and_then(|ty| code.model.type_args(ty).first().copied());
        let element = self.element(source, element_type);
        let selector = used.argument_operands().position(|it| it.value.is_function());
        let (work, selected) = self.measured(|walker| {
            walker.charge_call(used, &own_work);
            match selector {
                Some(selector) if name == "SelectMany" => {
                    size = walker.select_many(used, selector, &size, &element);
                    Value::default()
                }
                _ if name == "Aggregate" => walker.aggregate(used, &size, element.clone()),
                _ => walker.run_functions(used, &size, &element),
            }
        });
        for sequence in &sources {
            self.note_enumeration(used.node, sequence);
        }
        if !own_work.is_constant() {
            self.note_pass_over(used, source);
        }
        self.lose_result_of(used, &selected);
        let upstream = enumerations(&sources);
        let work = work.plus(&upstream);
        let items = match name {
            "Select" => selected.path,
            "Repeat" if data[0].value.size != Some(Growth::ONE) => {
                data[0].value.path.clone().or(Some(format!("{SHARED}the repeated value").into()))
            }
            _ if has(library::PROJECTING, name) => None,
            _ => source.value.items.clone(),
        };

        if name == "Take" && data.get(1).is_some_and(|count| code.integer(count.node).is_some()) {
            return Value { items, deferred: upstream, ..Value::sized(Growth::ONE) };
        }
        if has(library::LAZY, name) {
            return Value { items, deferred: work, ..Value::sized(size) };
        }
        self.spend(&work, &self.name(used));
        // `Max(selector)` gives what the selector gives, and not an element.
        let gives_selected = has_function && has("Min Max", name);
        if has(library::PICKING, name) && !gives_selected {
            element
        } else if name.starts_with("To") || name.ends_with("Count") {
            Value { items, ..Value::sized(size) }
        } else {
            Value::default()
        }
    }

    /// The operands whose sizes make that of the result.
    fn sources<'o>(&self, name: &str, data: &[&'o Operand]) -> Vec<&'o Operand> {
        let code = self.code;
        let Some((&first, others)) = data.split_first() else { return Vec::new() };
        // `Range(start, count)` and `Repeat(element, count)`
        if has("Range Repeat", name) {
            return others.to_vec();
        }
        let is_sequence = |id| {
            (code.has_elements(id) || matches!(code.shape(id), Bound::IdentitySelect { .. }))
                && !code.is_string(id)
        };
        let mut sources = vec![first];
        sources.extend(others.iter().filter(|other| is_sequence(other.node)));
        sources
    }

    /// Whether an operator without a predicate takes constant time on a source.
    fn reads_one_element(&self, name: &str, source: BoundId) -> bool {
        let type_name = self.code.type_name(self.code.bare(source));
        has(library::PEEKING, name)
            || has(library::INDEXING, name) && has("Array List IList", type_name)
            || name == "Count" && has("Array List IList ICollection HashSet Dictionary", type_name)
    }

    /// What a selector gives becomes an element, whose size and laziness are not followed.
    fn lose_result_of(&mut self, used: &MemberUse, selected: &Value) {
        let model = self.code.model;
        if let Some(&ty) = self.code.ty(used.node).and_then(|ty| model.type_args(ty).last())
            && self.code.size_kind_of_type(ty).is_some_and(SizeKind::counts_elements)
        {
            let size = selected.size.clone().unwrap_or_default();
            self.lose_of_type(ty, size, selected.deferred.clone());
        }
    }

    /// The function of an `Aggregate` is given its own last result, which may have grown in each call.
    fn aggregate(&mut self, used: &MemberUse, size: &Growth, element: Value) -> Value {
        let path = Some(format!("{SHARED}the accumulated value").into());
        self.run_functions_with(used, size, &[Value { path, ..Value::default() }, element])
    }

    /// Runs the selector of a `SelectMany` for each element, and any later function for each
    /// result. Gives the number of results.
    fn select_many(
        &mut self,
        used: &MemberUse,
        selector: usize,
        size: &Growth,
        element: &Value,
    ) -> Growth {
        let with = |arguments: &[Argument]| MemberUse {
            receiver: None,
            arguments: arguments.to_vec(),
            ..*used
        };
        let (up_to_selector, later) = used.arguments.split_at(selector + 1);
        let inner = self.run_functions(&with(up_to_selector), size, element);
        let longest = inner.size.unwrap_or_else(|| {
            let source = self.code.label(used.arguments[selector].operand.node);
            Growth::described(&format!("the longest result of {source}"))
        });
        let count = size.times(&longest);
        self.charge_call(used, &count.plus(&size.times(&inner.deferred)));
        self.run_functions(&with(later), &count, &Value::default());
        count
    }
}
