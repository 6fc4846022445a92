//! The calls that constructs make without spelling them, as `foreach` calls `GetEnumerator`. Their
//! overloads are chosen like those of any other call.

use sharpsight_syntax::Span;

use super::calls::CallSite;
use super::groups::{Group, Receiver};
use super::overloads::{Argument, Arguments, Request};
use super::{Binder, Pending};
use crate::lookup::{MemberLookup, Members, Wanted};
use crate::{BoundId, BoundKind, RefKind, Role, Symbol, Ty, Unresolved, Usage, Use};

impl Binder<'_, '_> {
    /// Binds `receiver.name<type_args>(arguments)`. It is an error if no such method applies.
    pub(super) fn call_named(
        &mut self,
        receiver: BoundId,
        name: &str,
        type_args: &[Ty],
        arguments: Arguments,
        site: CallSite,
    ) -> BoundId {
        if let Some(cause) = self.cause_in(&[receiver]) {
            let failure = Unresolved::new(name.into(), site.name, site.role, cause);
            return self.failed_call(failure, Some(receiver), &arguments, site.span);
        }
        let mut group = self.pattern_group(receiver, name, site.name);
        group.type_args = type_args.into();
        self.call_group(&group, arguments, site)
    }

    /// Like `call_named`, for a method that need not exist.
    pub(super) fn try_call(
        &mut self,
        receiver: BoundId,
        name: &str,
        arguments: &[Argument],
        site: CallSite,
    ) -> Option<BoundId> {
        let group = self.pattern_group(receiver, name, site.name);
        let chosen = self.choose(&group, Request::new(arguments)).chosen()?;
        Some(self.finish_call(chosen, group.receiver, arguments, site))
    }

    /// Like `try_call`, without extension methods.
    pub(super) fn try_instance_call(
        &mut self,
        receiver: BoundId,
        name: &str,
        arguments: &[Argument],
        site: CallSite,
    ) -> Option<BoundId> {
        let group = self.pattern_group(receiver, name, site.name);
        let request = Request { admits: group.receiver.admits(), ..Request::new(arguments) };
        let chosen = self.resolve(&group.methods, request).chosen()?;
        Some(self.finish_call(chosen, group.receiver, arguments, site))
    }

    /// The methods that `receiver.name(...)` would consider.
    fn pattern_group(&self, receiver: BoundId, name: &str, site: Span) -> Group {
        let ty = self.type_of(receiver);
        let wanted = Wanted { invoked: true, through: Some(ty), ..Wanted::named(name) };
        let methods = match self.cx.lookup_member(ty, wanted) {
            MemberLookup::Methods(methods) => methods,
            _ => Members::new(),
        };
        let receiver = match self.node(receiver).kind {
            BoundKind::Type => Receiver::Type(receiver),
            _ => Receiver::Value(receiver),
        };
        Group::new(wanted.name, site, methods, receiver)
    }

    /// The use that a call is, for a construct that has no place for the call among its children.
    pub(super) fn implied_use(&self, call: Option<BoundId>) -> Option<Use> {
        let BoundKind::Call(call) = &self.node(call?).kind else { return None };
        Some(Use::new(call.site, Role::Implicit, Usage::Call, Symbol::Member(call.target.id)))
    }

    /// An `out _`, such as those that a deconstruction passes to `Deconstruct`.
    pub(super) fn out_argument(&mut self, span: Span) -> Argument {
        let value = self.defer(Pending::OutVariable { variable: None, var: None }, span, None, []);
        Argument { value, name: None, ref_kind: RefKind::Out }
    }
}
