//! The calls that source does not spell: the initializers that a constructor runs, the
//! `GetEnumerator` behind a sequence of the solution's own, and the `ToString` behind a text.

use sharpsight_semantic::{Bound, BoundId, MemberId, MemberKind, Ty};
use sharpsight_syntax::BinaryOp;

use super::Reason;
use super::callees::Direction;
use super::calls::MemberUse;
use super::code::Code;
use super::library::has;
use super::values::{Operand, Value};
use super::walker::Walker;
use crate::growth::Growth;

impl Code<'_> {
    /// The source methods that a node may run without naming them.
    pub fn unspelled_callees(self, id: BoundId) -> Vec<MemberId> {
        match self.shape(id) {
            Bound::Convert { operand, .. } => Vec::from_iter(self.hidden_enumerator(id, operand)),
            Bound::Interpolation { value, .. } => Vec::from_iter(self.printer(value)),
            Bound::Binary { left, op: BinaryOp::Add, right } if self.is_string(id) => {
                [left, right].into_iter().filter_map(|operand| self.printer(operand)).collect()
            }
            Bound::Call { arguments, .. } if self.prints_its_arguments(id) => {
                arguments.iter().filter_map(|&argument| self.printer(argument)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn prints_its_arguments(self, call: BoundId) -> bool {
        const PRINTING: &str = "Append AppendFormat Concat Format Write WriteLine";
        matches!(self.shape(call), Bound::Call { .. })
            && !self.calls_own_code(call)
            && self.member_name(call).is_some_and(|name| has(PRINTING, name))
    }

    /// The `GetEnumerator` of a source class that a conversion hides behind an interface.
    fn hidden_enumerator(self, conversion: BoundId, operand: BoundId) -> Option<MemberId> {
        if !self.is_sequence(conversion) || !self.model.is_interface(self.ty(conversion)?) {
            return None;
        }
        self.source_method(self.ty(operand)?, "GetEnumerator")
    }

    fn printer(self, value: BoundId) -> Option<MemberId> {
        self.source_method(self.ty(self.bare(value))?, "ToString")
    }

    /// A method without parameters, which a source class or one of its bases declares.
    fn source_method(self, ty: Ty, name: &str) -> Option<MemberId> {
        let model = self.model;
        model.definition(ty).filter(|&id| model.is_source(id))?;
        let classes = model.self_and_supertypes(ty).filter(|&it| !model.is_interface(it));
        let classes = classes.filter_map(|it| model.definition(it));
        let members = classes.filter(|&id| model.is_source(id)).flat_map(|id| model.members(id));
        let is_it = |&id: &MemberId| {
            let member = model.member(id);
            member.name == name
                && member.kind == MemberKind::Method
                && model.signature(id).parameters.is_empty()
        };
        // The explicit `IEnumerable.GetEnumerator` mostly calls the other one.
        members.filter(is_it).min_by_key(|&id| model.member(id).is_explicit_implementation)
    }
}

impl Walker<'_> {
    fn call_unspelled(&mut self, node: BoundId, member: MemberId, receiver: &Operand) -> Value {
        let (receiver, direction) = (Some(receiver.clone()), Direction::Read);
        self.dispatch(&MemberUse { node, member, receiver, arguments: Vec::new(), direction })
    }

    /// The value of the conversion at `id`. It is lazy if the operand has an enumerator of its own.
    pub fn converted(&mut self, id: BoundId, operand: &Operand) -> Value {
        let value = operand.value.clone();
        let Some(member) = self.code.hidden_enumerator(id, operand.node) else { return value };
        let (start, enumerator) =
            self.measured(|walker| walker.call_unspelled(id, member, operand));
        let deferred = start.plus(&enumerator.deferred);
        Value { size: enumerator.size.or(value.size), deferred, ..value }
    }

    /// The length of the text that stands for a value in a concatenation or an interpolation.
    pub fn printed(&mut self, id: BoundId, operand: &Operand) -> Growth {
        let code = self.code;
        let bare = code.bare(operand.node);
        if has("String StringBuilder Span ReadOnlySpan", code.type_name(bare)) {
            return self.extent(bare, &operand.value);
        }
        if let ("Object", Some(size)) = (code.type_name(bare), &operand.value.size) {
            return size.clone();
        }
        match code.printer(operand.node) {
            Some(member) => self.call_unspelled(id, member, operand).size.unwrap_or_default(),
            None => Growth::ONE,
        }
    }

    /// Charges what a constructor runs besides its own body.
    pub fn run_initializers(&mut self, used: &MemberUse) {
        let (program, parameters) = (self.program, self.code.parameter_names(used.member));
        for site in program.callees.initializers_of(used.member) {
            match program.summary(&site) {
                Some(summary) => drop(self.apply_with(used, summary, &parameters)),
                None => self.give_up(used.node, Reason::CycleBoundary, "a recursive initializer"),
            }
        }
    }
}
