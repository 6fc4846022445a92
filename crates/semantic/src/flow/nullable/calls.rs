//! Calls: their arguments, and what the callee's signature and attributes say afterwards.

use sharpsight_syntax::BinaryOp;

use super::assignments::Typing;
use super::attributes::receiver_promises;
use super::contracts::{Marks, Promises};
use super::fitting::refusal;
use super::hazards::Destination;
use super::state::{Null, State};
use super::transfers::Target;
use super::{Value, Walker};
use crate::{
    Bound, BoundId, Call, Known, MemberId, MemberKind, MemberRef, Parameter, RefKind, Ty, TypeKind,
};

/// An argument with its parameter.
pub(super) struct Passed<'p> {
    pub id: BoundId,
    /// Its type is as declared. For a `params` parameter that is filled one by one, it is that of
    /// an element.
    pub parameter: Parameter,
    pub ref_kind: RefKind,
    /// A lambda is visited later, once the types of its parameters are known. This is the state
    /// where it is written.
    pub deferred: Option<State>,
    pub promises: Option<&'p Promises>,
}

impl Passed<'_> {
    pub fn marks(&self) -> Marks {
        self.promises.map_or(Marks::empty(), |promises| promises.marks)
    }

    fn is_written_to(&self) -> bool {
        matches!(self.ref_kind, RefKind::Out | RefKind::Ref)
    }
}

/// A parameter of the callee, and what its attributes say.
struct Formal<'p> {
    parameter: Parameter,
    promises: Option<&'p Promises>,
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

impl Walker<'_, '_> {
    pub(super) fn call(
        &mut self,
        id: BoundId,
        call: &Call,
        receiver: Option<BoundId>,
        arguments: &[BoundId],
    ) -> Value {
        let m = self.m;
        let callee = call.target.id;
        let member = m.member(callee);
        if let (None, &[left, right]) = (receiver, arguments)
            && let Some(op) = comparison_of(&member.name)
        {
            self.comparison(left, op, right);
            for (&operand, parameter) in
                arguments.iter().zip(&m.signature_of(&call.target).parameters)
            {
                let marks = self.parameter_marks(parameter.name, Some(callee));
                let destination = Destination::Parameter(parameter.name);
                self.check_state_of_operand(
                    operand,
                    Target { ty: parameter.ty, marks, destination },
                );
            }
            return self.declared(self.node(id).ty);
        }
        let instance = self.receiver(receiver, &call.target);

        // The receiver of an extension block comes before the member's own parameters.
        let contract = self.contract(callee);
        let of_receiver;
        let mut formals = Vec::new();
        if call.is_extension && m.type_def(member.owner).kind == TypeKind::Extension {
            of_receiver = receiver_promises(m, callee);
            let parameter = *m.receiver(member.owner);
            formals.push(Formal { parameter, promises: Some(&of_receiver) });
        }
        for (position, &parameter) in m.signature(callee).parameters.iter().enumerate() {
            formals.push(Formal { parameter, promises: contract.parameters.get(position) });
        }

        let mut passed = self.arguments(call, arguments, &formals);
        let target = self.reinfer(call, self.seen_through(instance.ty, &call.target), &mut passed);
        self.note_use(callee);
        self.check_call(id, call, &target, &passed);
        let mut result = self.call_result(id, &target, arguments, &passed);
        if let (MemberKind::Conversion, &[operand]) = (member.kind, arguments) {
            result = self.by_operator(id, operand, result);
        }

        self.after_arguments(&target, &passed);
        self.learn_from_library(&call.target, receiver, arguments);
        self.keep_member_promises(instance, callee);
        if contract.result.marks.contains(Marks::STOPS) {
            self.stop();
        }
        result
    }

    /// Visits the arguments, all but the lambdas.
    fn arguments<'p>(
        &mut self,
        call: &Call,
        arguments: &[BoundId],
        formals: &[Formal<'p>],
    ) -> Vec<Passed<'p>> {
        let mut passed = Vec::with_capacity(arguments.len());
        for (&id, binding) in arguments.iter().zip(&call.arguments) {
            let position = usize::from(binding.parameter);
            let Some(&Formal { mut parameter, mut promises }) = formals.get(position) else {
                self.value(id);
                continue;
            };
            if call.is_expanded && position + 1 == formals.len() {
                parameter.ty = self.element_type(parameter.ty).unwrap_or(parameter.ty);
                promises = None;
            }
            let mut argument =
                Passed { id, parameter, ref_kind: binding.ref_kind, deferred: None, promises };
            self.argument(&mut argument);
            passed.push(argument);
        }
        passed
    }

    fn argument(&mut self, argument: &mut Passed<'_>) {
        let id = argument.id;
        if let Bound::Lambda { .. } = self.shape(id) {
            argument.deferred = Some(self.state.clone());
            self.record(id, Value::not_null(self.node(id).ty));
        } else if argument.ref_kind == RefKind::Out {
            let variable = self.target(id);
            self.record(id, Value { slot: variable.slot, ..self.declared(variable.ty) });
        } else if argument.marks().contains(Marks::STOPS_IF_TRUE) {
            self.state = self.condition(id).when_false;
        } else if argument.marks().contains(Marks::STOPS_IF_FALSE) {
            // The code after `Debug.Assert(x != null)` runs only where the argument is true.
            self.state = self.condition(id).when_true;
        } else {
            self.value(id);
        }
    }

    /// The element type of a collection that `params` or a collection expression fills.
    pub(super) fn element_type(&self, collection: Ty) -> Option<Ty> {
        let m = self.m;
        m.vector_element(collection).or(m.span_element(collection)).or_else(|| {
            m.self_and_supertypes(collection).find_map(|ty| m.argument_of(ty, Known::IEnumerableOf))
        })
    }

    fn call_result(
        &mut self,
        id: BoundId,
        target: &MemberRef,
        arguments: &[BoundId],
        passed: &[Passed<'_>],
    ) -> Value {
        let m = self.m;
        let member = m.member(target.id);
        let bound_type = self.node(id).ty;
        let mut result = if member.kind != MemberKind::Constructor {
            self.declared_member(target)
        } else if member.is_synthesized()
            && arguments.is_empty()
            && m.is_value_type(target.container)
        {
            self.zeroed(id)
        } else {
            Value::not_null(bound_type)
        };
        let contract = self.contract(target.id);
        if self.has_not_null_input(&contract.result, passed) {
            result.null = Null::Never;
        }
        // A late-bound call or a lifted operator does not have the member's own type.
        if let (Some(own), Some(bound)) = (result.ty, bound_type)
            && !m.same_type(own, bound)
        {
            if m.is_dynamic(bound) {
                return Value::not_null(bound_type);
            }
            let null = arguments.iter().map(|&argument| self.result(argument).null).max();
            return self.typed(bound_type, null.unwrap_or_default());
        }
        result
    }

    /// Whether a `[NotNullIfNotNull]` among the promises names an argument that is not null.
    pub(super) fn has_not_null_input(&self, promises: &Promises, passed: &[Passed<'_>]) -> bool {
        passed.iter().any(|argument| {
            promises.not_null_if.contains(&argument.parameter.name)
                && self.result(argument.id).null == Null::Never
        })
    }

    /// Applies what the call does to its arguments, and what it tells about them.
    fn after_arguments(&mut self, target: &MemberRef, passed: &[Passed<'_>]) {
        let substitution = self.substitution(target);
        // These rest on what went in, so they are worked out before any argument is assigned.
        let mut not_null_outputs = Vec::new();
        for argument in passed {
            if argument.promises.is_some_and(|promises| self.has_not_null_input(promises, passed)) {
                not_null_outputs.push(argument.id);
            }
        }
        for argument in passed {
            let id = argument.id;
            let ty = substitution.apply(self.m, argument.parameter.ty);
            if argument.is_written_to() {
                let mut value = self.promised(self.declared(Some(ty)), argument.marks());
                if not_null_outputs.contains(&id) {
                    value.null = Null::Never;
                }
                self.always(|walker| {
                    walker.assign(id, value, Typing::AsWritten);
                });
            } else if refusal(self.m, ty, argument.marks(), self.result(id).null).is_some() {
                // The compiler warns once, and then takes the argument for not null.
                self.always(|walker| walker.learn_not_null(id));
            }
            self.keep_argument_promises(argument, true);
            self.keep_argument_promises(argument, false);
        }
    }

    /// Applies `[NotNullWhen]` and `[MaybeNullWhen]` for one outcome of the call.
    fn keep_argument_promises(&mut self, argument: &Passed<'_>, outcome: bool) {
        if argument.marks().contains(Marks::not_null_when(outcome)) {
            self.when(outcome, |walker| walker.learn_not_null(argument.id));
        } else if argument.marks().contains(Marks::maybe_null_when(outcome)) {
            let value = self.result(argument.id);
            self.when(outcome, |walker| match value.slot {
                Some(slot) if argument.is_written_to() => walker.set(slot, Null::MaybeDefault),
                _ => walker.doubt(value),
            });
        }
    }

    /// Applies `[MemberNotNull]` and `[MemberNotNullWhen]`.
    pub(super) fn keep_member_promises(&mut self, receiver: Value, member: MemberId) {
        // A local function has no receiver, and speaks of the members of `this`.
        let declared = self.m.member(member);
        let receiver = match declared.origin {
            crate::Origin::LocalFunction { .. } => {
                self.this(Some(self.m.instance_type(declared.owner)))
            }
            _ => receiver,
        };
        let mut promised = Vec::new();
        for holder in self.m.overriding_chain(member) {
            promised.extend(self.contract(holder).result.members.iter().map(|&it| (holder, it)));
        }
        for (holder, promise) in promised {
            let sibling = self.sibling(receiver, holder, promise.name);
            let Some(slot) = sibling.and_then(|value| value.slot) else { continue };
            match promise.outcome {
                Some(outcome) => self.when(outcome, |walker| walker.set(slot, Null::Never)),
                None => self.always(|walker| walker.set(slot, Null::Never)),
            }
        }
    }

    /// The compiler knows what some methods mean: those for equality, and
    /// `Interlocked.CompareExchange`.
    fn learn_from_library(
        &mut self,
        method: &MemberRef,
        receiver: Option<BoundId>,
        arguments: &[BoundId],
    ) {
        let member = self.m.member(method.id);
        match (member.name.as_str(), receiver, arguments) {
            ("Equals" | "ReferenceEquals", _, &[left, right])
            | ("Equals", Some(left), &[right])
                if self.is_equality_method(method) =>
            {
                self.learn_from_comparison(left, BinaryOp::Equal, right);
            }
            ("CompareExchange", _, &[location, value, comparand])
                if self.m.dotted_name(member.owner) == "System.Threading.Interlocked" =>
            {
                self.compare_exchange(location, value, comparand);
            }
            _ => {}
        }
    }

    /// The location ends up with the new value or its old one. If it is compared with null, an old
    /// one that stays is not null.
    fn compare_exchange(&mut self, location: BoundId, value: BoundId, comparand: BoundId) {
        let location = self.result(location);
        let Some(slot) = location.slot else { return };
        let kept = if self.is_null_constant(comparand) { Null::Never } else { location.null };
        let null = kept.max(self.result(value).null);
        self.always(|walker| walker.set(slot, null));
    }

    /// Whether a method is, overrides or implements one of `object`, `IEquatable<T>` or
    /// `IEqualityComparer<T>`.
    fn is_equality_method(&self, method: &MemberRef) -> bool {
        let m = self.m;
        let is_known = |id: MemberId| {
            let owner = m.type_def(m.member(id).owner);
            matches!(owner.known, Some(Known::Object | Known::IEquatable))
                || (owner.name == "IEqualityComparer"
                    && owner.namespace == "System.Collections.Generic")
        };
        let root = m.least_overridden(method);
        is_known(root.id)
            || m.implemented(root.id).iter().any(|implemented| is_known(implemented.id))
    }
}
