//! Calls: their arguments, and what the callee's signature and attributes say afterwards.

use sharpsight_syntax::BinaryOp;

use super::contracts::{Marks, Promises};
use super::state::{Null, State};
use super::statements::Target;
use super::{Value, Walker};
use crate::{
    BoundId, BoundKind, Call, Known, MemberId, MemberKind, MemberRef, Nullability, Parameter,
    RefKind, Ty, TypeKind,
};

/// An argument with its parameter, whose type is as declared: that of an element in an expanded
/// call.
pub(super) struct Passed<'a> {
    pub id: BoundId,
    pub parameter: Parameter,
    pub ref_kind: RefKind,
    /// For a lambda, which is visited once its parameters' types are known: the state where it is
    /// written.
    pub deferred: Option<State>,
    promises: Option<&'a Promises>,
}

impl Passed<'_> {
    fn marks(&self) -> Marks {
        self.promises.map_or(Marks::empty(), |promises| promises.marks)
    }
}

fn comparison_of(operator: &str) -> Option<BinaryOp> {
    Some(match operator {
        "op_Equality" => BinaryOp::Equal,
        "op_Inequality" => BinaryOp::NotEqual,
        "op_LessThan" => BinaryOp::Less,
        "op_LessThanOrEqual" => BinaryOp::LessOrEqual,
        "op_GreaterThan" => BinaryOp::Greater,
        "op_GreaterThanOrEqual" => BinaryOp::GreaterOrEqual,
        _ => return None,
    })
}

impl Walker<'_> {
    pub(super) fn call(&mut self, id: BoundId, call: &Call) -> Value {
        let (m, node) = (self.m, self.node(id));
        let member = m.member(call.target.id);
        let (receiver, rest) = node.children.split_at(usize::from(call.has_receiver));
        let (arguments, initializer) = rest.split_at(call.arguments.len().min(rest.len()));
        if let (Some(op), &[left, right]) =
            (comparison_of(&member.name).filter(|_| !call.has_receiver), arguments)
        {
            self.comparison(op, left, right);
            return self.declared(node.ty);
        }
        let instance = receiver
            .first()
            .map(|&receiver| self.receiver(receiver, &call.target))
            .unwrap_or_default();
        let contract = self.contract(call.target.id);
        let is_in_block = call.is_extension && m.type_def(member.owner).kind == TypeKind::Extension;
        let of_receiver = is_in_block.then(|| self.receiver_promises(call.target.id));
        let promises: Vec<_> = of_receiver.iter().chain(&contract.parameters).collect();
        let mut passed = self.arguments(call, arguments, is_in_block, &promises);
        let target = self.reinfer(call, self.seen_through(instance.ty, &call.target), &mut passed);
        self.note_use(call.target.id);

        let mut result = match member.kind {
            MemberKind::Constructor
                if member.is_synthesized()
                    && arguments.is_empty()
                    && m.is_value_type(call.target.container) =>
            {
                self.zeroed(id)
            }
            MemberKind::Constructor => Value::not_null(node.ty),
            _ => self.declared_member(&target),
        };
        if self.has_not_null_input(&contract.result, &passed) {
            result.null = Null::Never;
        }
        // A lifted operator or a late-bound call does not have the member's own type.
        if result.ty.zip(node.ty).is_some_and(|(own, bound)| !m.same_type(own, bound)) {
            let null = arguments
                .iter()
                .map(|&argument| self.result(argument).null)
                .max()
                .unwrap_or_default();
            result = self.typed(
                node.ty,
                if node.ty.is_some_and(|ty| m.is_dynamic(ty)) { Null::Never } else { null },
            );
        }
        self.after_arguments(&target, &passed);
        self.learn_from_library(call, receiver, arguments);
        self.keep_member_promises(instance, call.target.id);
        if contract.result.marks.contains(Marks::STOPS) {
            (self.state, self.when_false) = (State::unreachable(), None);
        }
        match initializer {
            &[initializer] => {
                self.merge();
                self.initialized(id, result, initializer)
            }
            _ => result,
        }
    }

    fn arguments<'p>(
        &mut self,
        call: &Call,
        arguments: &[BoundId],
        is_in_block: bool,
        promises: &[&'p Promises],
    ) -> Vec<Passed<'p>> {
        let m = self.m;
        let receiver = is_in_block.then(|| m.receiver(m.member(call.target.id).owner));
        let parameters: Vec<_> =
            receiver.into_iter().chain(&m.signature(call.target.id).parameters).collect();
        let mut passed = Vec::with_capacity(arguments.len());
        for (&id, binding) in arguments.iter().zip(&call.arguments) {
            let position = usize::from(binding.parameter);
            let Some(&&(mut parameter)) = parameters.get(position) else {
                self.value(id);
                continue;
            };
            let mut promises = promises.get(position).copied();
            if call.is_expanded && position + 1 == parameters.len() {
                (parameter.ty, promises) =
                    (self.element_type(parameter.ty).unwrap_or(parameter.ty), None);
            }
            let mut argument =
                Passed { id, parameter, ref_kind: binding.ref_kind, deferred: None, promises };
            let stops_if = [true, false]
                .into_iter()
                .find(|&outcome| argument.marks().contains(Marks::stops_if(outcome)));
            if matches!(self.node(id).kind, BoundKind::Lambda) {
                argument.deferred = Some(self.state.clone());
                self.record(id, Value::not_null(self.node(id).ty));
            } else if binding.ref_kind == RefKind::Out {
                let variable = self.target(id);
                self.record(id, Value { slot: variable.slot, ..self.declared(variable.ty) });
            } else if let Some(outcome) = stops_if {
                self.visit(id);
                self.state = self.take_fork().negated_if(outcome).when_true;
            } else {
                self.value(id);
            }
            passed.push(argument);
        }
        passed
    }

    /// Of a collection type that `params` or a collection expression fills.
    pub(super) fn element_type(&self, collection: Ty) -> Option<Ty> {
        let m = self.m;
        m.vector_element(collection).or(m.span_element(collection)).or_else(|| {
            m.self_and_supertypes(collection).find_map(|ty| m.argument_of(ty, Known::IEnumerableOf))
        })
    }

    /// A local function starts in the states of all its uses.
    pub(super) fn note_use(&mut self, method: MemberId) {
        if self.m.member(method).local_at().is_some() {
            self.jump_to(Target::Function(method), self.state.clone());
        }
    }

    fn has_not_null_input(&self, promises: &Promises, passed: &[Passed<'_>]) -> bool {
        passed.iter().any(|argument| {
            promises.not_null_if.contains(&argument.parameter.name)
                && self.result(argument.id).null == Null::Never
        })
    }

    fn after_arguments(&mut self, target: &MemberRef, passed: &[Passed<'_>]) {
        let substitution = self.substitution(target);
        let outputs: Vec<_> = passed
            .iter()
            .map(|argument| {
                argument.promises.is_some_and(|promises| self.has_not_null_input(promises, passed))
            })
            .collect();
        for (argument, is_not_null) in passed.iter().zip(outputs) {
            let (id, marks) = (argument.id, argument.marks());
            let ty = substitution.apply(self.m, argument.parameter.ty);
            let is_written = matches!(argument.ref_kind, RefKind::Out | RefKind::Ref);
            if is_written {
                let mut value = self.promised(self.declared(Some(ty)), marks);
                if is_not_null {
                    value.null = Null::Never;
                }
                self.always(|walker| _ = walker.assign(id, value, false));
            } else if self.result(id).null != Null::Never && self.refuses_null(ty, marks) {
                // The compiler warns once, and then takes the argument for not null.
                self.always(|walker| walker.learn_not_null(id));
            }
            for outcome in [true, false] {
                if marks.contains(Marks::not_null_when(outcome)) {
                    self.when(outcome, |walker| walker.learn_not_null(id));
                } else if marks.contains(Marks::maybe_null_when(outcome)) {
                    self.when(outcome, |walker| {
                        match walker.result(id).slot.filter(|_| is_written) {
                            Some(slot) => walker.set(slot, Null::MaybeDefault),
                            None => walker.doubt(walker.result(id)),
                        }
                    });
                }
            }
        }
    }

    fn refuses_null(&self, ty: Ty, marks: Marks) -> bool {
        let is_plain = ty.nullability() == Nullability::NotAnnotated
            && self.declared(Some(ty)).null == Null::Never;
        marks.contains(Marks::DISALLOW_NULL) || (is_plain && !marks.contains(Marks::ALLOW_NULL))
    }

    /// `[MemberNotNull]` and `[MemberNotNullWhen]`.
    pub(super) fn keep_member_promises(&mut self, receiver: Value, member: MemberId) {
        for &(outcome, name) in &self.contract(member).result.members {
            let Some(slot) = self.sibling(receiver, member, name).and_then(|value| value.slot)
            else {
                continue;
            };
            match outcome {
                Some(outcome) => self.when(outcome, |walker| walker.set(slot, Null::Never)),
                None => self.always(|walker| walker.set(slot, Null::Never)),
            }
        }
    }

    /// The methods whose meaning the compiler knows: those for equality, and
    /// `Interlocked.CompareExchange`.
    fn learn_from_library(&mut self, call: &Call, receiver: &[BoundId], arguments: &[BoundId]) {
        let m = self.m;
        let member = m.member(call.target.id);
        match (member.name.as_str(), receiver, arguments) {
            ("Equals" | "ReferenceEquals", _, &[left, right]) | ("Equals", &[left], &[right])
                if self.is_equality_method(&call.target) =>
            {
                self.learn_from_comparison(BinaryOp::Equal, left, right);
            }
            ("CompareExchange", _, &[location, value, comparand])
                if m.dotted_name(member.owner) == "System.Threading.Interlocked" =>
            {
                let kept = if self.is_null_constant(comparand) {
                    Null::Never
                } else {
                    self.result(location).null
                };
                let null = kept.max(self.result(value).null);
                self.result(location)
                    .slot
                    .into_iter()
                    .for_each(|slot| self.always(|walker| walker.set(slot, null)));
            }
            _ => {}
        }
    }

    fn is_equality_method(&self, method: &MemberRef) -> bool {
        let m = self.m;
        let root = m.least_overridden(method);
        let is_known = |id: MemberId| {
            let owner = m.type_def(m.member(id).owner);
            matches!(owner.known, Some(Known::Object | Known::IEquatable))
                || (owner.name == "IEqualityComparer"
                    && owner.namespace == "System.Collections.Generic")
        };
        is_known(root.id)
            || m.implemented(root.id).iter().any(|implemented| is_known(implemented.id))
    }
}
