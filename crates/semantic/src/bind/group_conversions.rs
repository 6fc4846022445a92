//! A method group as a delegate (the standard's "Method group conversions").
//!
//! In `Func<string, int> parse = int.Parse;`, the overload is chosen as if `int.Parse` were called
//! with a `string`. In `var run = Run;` there is no delegate to go by, so the group needs a natural
//! type of its own.

use sharpsight_syntax::LanguageVersion;

use super::Binder;
use super::groups::{Group, Receiver};
use super::overloads::{Applicable, Argument, Arguments, Outcome, Request, Returns};
use crate::{
    BoundId, BoundKind, Cause, FunctionType, Known, MemberRef, Parameter, RefKind, Role, Signature,
    Ty, TyKind, TyList,
};

/// `Func` and `Action` are declared with up to this many parameters.
const MOST_FUNC_PARAMETERS: usize = 16;

impl Binder<'_, '_> {
    /// The method that a group becomes for the signature of a delegate or a function pointer.
    pub(super) fn method_for(&mut self, group: &Group, signature: &Signature) -> Outcome {
        let returns = Returns { ref_kind: signature.ref_kind, ty: signature.ty };
        self.choose_for_delegate(group, &signature.parameters, Some(returns))
    }

    /// Like `method_for`, while the signature's return type is still being inferred.
    pub(super) fn method_for_parameters(
        &mut self,
        group: &Group,
        signature: &Signature,
    ) -> Outcome {
        self.choose_for_delegate(group, &signature.parameters, None)
    }

    fn choose_for_delegate(
        &mut self,
        group: &Group,
        parameters: &[Parameter],
        returns: Option<Returns>,
    ) -> Outcome {
        let arguments = self.delegate_arguments(group, parameters);
        self.choose(group, Request { is_conversion: true, returns, ..Request::new(&arguments) })
    }

    /// What a delegate with these parameters hands on to its method.
    pub(super) fn delegate_arguments(
        &mut self,
        group: &Group,
        parameters: &[Parameter],
    ) -> Arguments {
        let mut arguments = Arguments::new();
        for parameter in parameters {
            let value = self.placeholder(group.site, parameter.ty);
            arguments.push(Argument { value, name: None, ref_kind: parameter.ref_kind });
        }
        arguments
    }

    /// The final node of the pending group `id`, as a delegate of type `ty`.
    pub(super) fn method_reference(
        &mut self,
        id: BoundId,
        group: &Group,
        chosen: &Applicable,
        ty: Ty,
    ) -> BoundId {
        let receiver = self.receiver_for(group.receiver, chosen.target.id, self.span(id));
        let kind = BoundKind::MethodReference { method: chosen.target.clone(), site: group.site };
        self.rebuilt(id, kind, Some(ty), receiver)
    }

    /// The final node of the pending group `id`, which became no delegate.
    pub(super) fn unconverted_group(
        &mut self,
        id: BoundId,
        group: &Group,
        cause: Cause,
    ) -> BoundId {
        let mut failure = group.failure(Role::Name, cause);
        // Without a value before it, the name can mean no extension, so its methods are all there
        // is.
        if let Receiver::None | Receiver::This | Receiver::Type(_) = group.receiver {
            failure.candidates = group.methods.iter().map(|method| method.id).collect();
        }
        let failed = self.fail(failure, self.span(id), group.receiver.node());
        self.with_mentions(failed, self.node(id).mentions.clone())
    }

    /// The delegate type of a group whose methods all have one signature.
    pub(super) fn natural_group_type(&mut self, group: &Group) -> Option<Ty> {
        let m = self.m;
        let mut signatures = Vec::new();
        for method in &group.methods {
            let member = m.member(method.id);
            if member.type_params.len() == group.type_args.len()
                && group.receiver.admits().member(member.is_static())
            {
                let constructed =
                    MemberRef { type_args: group.type_args.clone(), ..method.clone() };
                signatures.push(m.signature_of(&constructed).into_owned());
            }
        }
        let is_first_scope_enough = self.cx.at_least(LanguageVersion::CSharp13);
        for scope in self.extension_scopes(group.name) {
            if is_first_scope_enough && !signatures.is_empty() {
                break;
            }
            signatures.extend(scope.iter().filter_map(|&id| self.reduced_signature(id, group)));
        }
        let mut types = signatures.iter().map(|signature| self.delegate_type_for(signature));
        let first = types.next()?;
        types.all(|other| m.same_type(first, other)).then_some(first)
    }

    /// A `Func` or an `Action` where one fits, and otherwise a delegate type that the compiler
    /// makes up.
    pub(super) fn delegate_type_for(&self, signature: &Signature) -> Ty {
        let m = self.m;
        let parameters = &signature.parameters;
        let is_void = m.is(signature.ty, Known::Void);
        let mut type_args: TyList = parameters.iter().map(|parameter| parameter.ty).collect();
        if !is_void {
            type_args.push(signature.ty);
        }
        let is_plain =
            |it: &Parameter| it.ref_kind == RefKind::None && !it.optional && !it.is_params;
        let can_be_type_arg = |&ty: &Ty| {
            !m.is_pointer(ty) && (!m.is_ref_struct(ty) || self.func_allows_ref_structs())
        };
        if signature.ref_kind == RefKind::None
            && parameters.len() <= MOST_FUNC_PARAMETERS
            && parameters.iter().all(is_plain)
            && type_args.iter().all(can_be_type_arg)
        {
            return self.cx.system_generic(if is_void { "Action" } else { "Func" }, type_args);
        }
        m.intern(TyKind::AnonymousDelegate(Box::new(FunctionType {
            parameters: parameters.iter().map(|it| (it.ref_kind, it.ty)).collect(),
            returns: (signature.ref_kind, signature.ty),
            optional: parameters.iter().filter(|it| it.optional).count(),
            has_params: parameters.last().is_some_and(|it| it.is_params),
        })))
    }

    /// It does since .NET 9, whose `Func<T>` says `allows ref struct`.
    fn func_allows_ref_structs(&self) -> bool {
        let Some(func) = self.cx.find_type("System", "Func", 1) else { return false };
        self.m.is_ref_struct(self.m.param_type(self.m.type_def(func).type_params[0]))
    }
}
