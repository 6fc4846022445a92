//! What a function owes where it returns: a fitting result, and all that its attributes promise.

use sharpsight_syntax::{AccessorKind, Shape, Span};

use super::attributes::accessor_promises;
use super::contracts::{Contract, Marks, MemberPromise};
use super::fitting::refusal;
use super::hazards::{Destination, Hazard};
use super::state::{Null, State};
use super::transfers::Target;
use super::{Fork, Value, Walker};
use crate::declared::Header;
use crate::flow::engine::Exit;
use crate::{BodyKind, Bound, BoundId, MemberId, MemberKind, Name, Parameter, RefKind, Symbol};

/// One way out of a member or a local function.
#[derive(Clone, Copy)]
struct Way {
    function: MemberId,
    /// The `return`, or the last token of the body.
    span: Span,
    value: Option<BoundId>,
}

impl Walker<'_, '_> {
    /// Checks the exits of the whole site.
    pub(super) fn check_site_exits(&mut self, exits: Vec<Exit<State>>) {
        let site = self.domain.site;
        let Some(Symbol::Member(id)) = site.owner else { return };
        let Bound::Root { parts: &[.., last] } = self.shape(self.body.root) else { return };
        match site.kind {
            BodyKind::Initializer => {
                let marks = self.contract(id).result.marks;
                let ty = self.m.signature(id).ty;
                self.check_transfer(last, Target { ty, marks, destination: Destination::Storage });
            }
            BodyKind::Code { .. } if self.has_code() => self.check_exits(id, last, exits),
            _ => {}
        }
    }

    /// Whether the site has a body. An `extern` constructor has none.
    fn has_code(&self) -> bool {
        let site = self.domain.site;
        let BodyKind::Code { accessor } = site.kind else { return false };
        Header::of(self.domain.tree.node(accessor.unwrap_or(site.place.node))).body.is_some()
    }

    pub(super) fn check_exits(
        &mut self,
        function: MemberId,
        body: BoundId,
        exits: Vec<Exit<State>>,
    ) {
        let contract = self.contract(function);
        let promised = self.promised_members(function);
        let outer = self.take_state();
        for exit in exits.into_iter().filter(|exit| exit.state.is_reachable) {
            self.state = exit.state;
            let way = self.way_out(function, body, exit.statement);
            if let Some(value) = way.value {
                self.check_result(value, self.m.signature(function).ty, contract.result.marks);
            }
            if self.m.member(function).kind == MemberKind::Constructor {
                self.check_members_are_set(function);
            }
            if contract.result.marks.contains(Marks::STOPS)
                && self.m.member(function).kind == MemberKind::Method
                && !self.ends_in_unknown_call(body)
            {
                self.warn_at(way.span, Hazard::Returns);
            }
            self.check_parameters(way, &contract);
            self.check_members(way, &promised);
        }
        self.state = outer;
    }

    fn way_out(&self, function: MemberId, body: BoundId, statement: Option<BoundId>) -> Way {
        let Some(statement) = statement else {
            let length = self.text_of(body).trim_end_matches(';').len();
            let end = self.node(body).span.start + length as u32;
            return Way { function, span: Span::new(end.saturating_sub(1), end), value: None };
        };
        let value = match self.shape(statement) {
            Bound::Return { value } => value,
            _ => None,
        };
        let is_arrow = statement == body;
        let span = self.node(value.filter(|_| is_arrow).unwrap_or(statement)).span;
        Way { function, span, value }
    }

    /// The members that a function promises to set, by its own attributes or by those that it
    /// inherits. Each comes with the member that has the attribute.
    pub(super) fn promised_members(
        &mut self,
        function: MemberId,
    ) -> Vec<(MemberId, MemberPromise)> {
        let (m, site) = (self.m, self.domain.site);
        if let BodyKind::Code { accessor: Some(accessor) } = site.kind
            && !m.member(function).is_local_function()
        {
            if self.contract(function).result.members.is_empty() {
                return Vec::new();
            }
            let accessor = self.domain.tree.node(accessor);
            let is_getter =
                matches!(accessor.shape(), Shape::Accessor { kind: AccessorKind::Get, .. });
            let promises = accessor_promises(m, function, site.place, accessor).members.into_iter();
            let own = promises.filter(|promise| is_getter || promise.outcome.is_none());
            return own.map(|promise| (function, promise)).collect();
        }
        let mut all = Vec::new();
        for id in m.overriding_chain(function) {
            all.extend(self.contract(id).result.members.iter().map(|&promise| (id, promise)));
        }
        all
    }

    fn check_members(&mut self, way: Way, promised: &[(MemberId, MemberPromise)]) {
        let m = self.m;
        for &(holder, MemberPromise { name, outcome }) in promised {
            let this = self.this(Some(m.instance_type(m.member(way.function).owner)));
            let Some(member) = self.sibling(this, holder, name) else { continue };
            let null = match outcome {
                Some(outcome) => self.state_for_outcome(way, member, outcome),
                None => member.null,
            };
            if null != Null::Never && !member.ty.is_some_and(|ty| m.is_unknown(ty)) {
                self.warn_at(way.span, Hazard::NullMember { member: name, outcome });
            }
        }
    }

    fn parameter_value(&mut self, function: MemberId, parameter: &Parameter) -> Value {
        let owner = Some(self.m.defining_part(function));
        self.variable(Symbol::Parameter { name: parameter.name, owner }, Some(parameter.ty))
    }

    fn check_parameters(&mut self, way: Way, contract: &Contract) {
        let m = self.m;
        if let Some(value) = way.value
            && self.result(value).null != Null::Never
        {
            self.check_inputs(way, None, &contract.result.not_null_if);
        }
        let parameters = &m.signature(way.function).parameters;
        for (parameter, promises) in parameters.iter().zip(&contract.parameters) {
            let marks = promises.marks;
            let promises_nothing = marks.is_empty() && promises.not_null_if.is_empty();
            if promises_nothing || marks.contains(Marks::UNSURE) || m.is_unknown(parameter.ty) {
                continue;
            }
            let value = self.parameter_value(way.function, parameter);
            if value.null == Null::Never {
                continue;
            }
            if marks.contains(Marks::NOT_NULL) {
                let hazard = Hazard::NullParameter { parameter: parameter.name, outcome: None };
                self.warn_at(way.span, hazard);
            } else if matches!(parameter.ref_kind, RefKind::Out | RefKind::Ref) {
                self.check_output(way, parameter, value, marks);
                self.check_inputs(way, Some(parameter.name), &promises.not_null_if);
            }
        }
    }

    /// Checks `[NotNullWhen]`, and the other outcome of `[MaybeNullWhen]`.
    fn check_output(&mut self, way: Way, parameter: &Parameter, value: Value, marks: Marks) {
        for outcome in [true, false] {
            let null = self.state_for_outcome(way, value, outcome);
            let is_broken = if marks.contains(Marks::not_null_when(outcome)) {
                null != Null::Never
            } else {
                marks & Marks::MAYBE_NULL == Marks::maybe_null_when(!outcome)
                    && refusal(self.m, parameter.ty, Marks::empty(), null).is_some()
            };
            if is_broken {
                let (parameter, outcome) = (parameter.name, Some(outcome));
                self.warn_at(way.span, Hazard::NullParameter { parameter, outcome });
            }
        }
    }

    /// An output that may be null breaks its `[NotNullIfNotNull]` if one of the inputs is not null.
    fn check_inputs(&mut self, way: Way, output: Option<Name>, inputs: &[Name]) {
        let m = self.m;
        for input in &m.signature(way.function).parameters {
            if inputs.contains(&input.name)
                && !m.is_unknown(input.ty)
                && !self.body[self.body.root].broken
                && self.parameter_value(way.function, input).null == Null::Never
            {
                let hazard = Hazard::NullDespiteInput { parameter: output, input: input.name };
                return self.warn_at(way.span, hazard);
            }
        }
    }

    /// The state of a variable where the function returns `outcome`. A result that is no constant
    /// only counts if it tells the variable's states apart, as `x != null` does.
    fn state_for_outcome(&self, way: Way, variable: Value, outcome: bool) -> Null {
        let (Some(value), Some(slot)) = (way.value, variable.slot) else { return Null::Never };
        if let Some(constant) = self.bool_constant(value) {
            return if constant == outcome { variable.null } else { Null::Never };
        }
        let Some(Fork { when_true, when_false }) = self.domain.returned_forks.get(&value) else {
            return Null::Never;
        };
        let declared = &self.domain.slots.declared;
        let (if_true, if_false) = (when_true.get(slot, declared), when_false.get(slot, declared));
        if if_true == if_false {
            return Null::Never;
        }
        variable.null.min(if outcome { if_true } else { if_false })
    }

    /// Keeps the states in which a returned condition is true and false.
    pub(super) fn note_returned(&mut self, value: BoundId) {
        if self.domain.returning == Some(value)
            && let Some(fork) = self.copy_of_fork()
        {
            self.domain.returned_forks.insert(value, fork);
        }
    }

    pub(super) fn check_yield(&mut self, value: BoundId) {
        let m = self.m;
        if let Some(function) = self.domain.function
            && let &[element] = m.type_args(m.signature(function).ty)
        {
            self.check_transfer(value, Target::plain(element, Destination::Result));
        }
    }
}
