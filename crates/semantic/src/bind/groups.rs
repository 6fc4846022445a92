//! Method groups: choosing among their methods, and turning them into delegates (the standard's
//! "Method group conversions").

use sharpsight_syntax::{LanguageVersion, List, Span};

use super::overloads::{Argument, Arguments, Chosen, Instances, Outcome, Request};
use super::{Binder, Lookup, Mistake, Pending};
use crate::lookup::Members;
use crate::{
    BoundId, BoundKind, Cause, FunctionType, MemberAccess, MemberId, MemberRef, Name, RefKind,
    Role, Signature, Ty, TyKind, TyList, Unresolved,
};

/// What stands before the dot.
#[derive(Clone, Copy)]
pub(super) enum Receiver {
    /// A simple name where there is no `this`.
    None,
    /// A simple name where there is.
    This,
    Value(BoundId),
    Type(BoundId),
    /// A name that means both a value and its type.
    Either {
        value: BoundId,
        ty: BoundId,
    },
}

impl Receiver {
    pub fn node(self) -> Option<BoundId> {
        match self {
            Receiver::None | Receiver::This => None,
            Receiver::Value(id) | Receiver::Type(id) | Receiver::Either { value: id, .. } => {
                Some(id)
            }
        }
    }

    pub fn instances(self) -> Instances {
        match self {
            Receiver::None | Receiver::Type(_) => Instances::None,
            Receiver::Value(_) => Instances::Only,
            Receiver::This | Receiver::Either { .. } => Instances::Too,
        }
    }
}

pub(super) struct Group {
    pub name: Name,
    pub site: Span,
    /// Extension methods are looked up when none of these applies.
    pub methods: Members,
    pub receiver: Receiver,
    pub type_args: TyList,
}

impl Group {
    pub fn new(name: Name, site: Span, methods: Members, receiver: Receiver) -> Group {
        Group { name, site, methods, receiver, type_args: TyList::new() }
    }
}

impl<'t> Binder<'_, 't> {
    pub(super) fn group(&mut self, group: Group, type_args: List<'t>, span: Span) -> BoundId {
        let (type_args, mentions) = self.type_arguments(type_args);
        let receiver = group.receiver.node();
        let bound = self.defer(Pending::Group(Group { type_args, ..group }), span, None, receiver);
        self.noting(bound, mentions)
    }

    /// The node that is the receiver once the member is known.
    pub(super) fn receiver_for(
        &mut self,
        receiver: Receiver,
        member: MemberId,
        span: Span,
    ) -> Option<BoundId> {
        let is_static = self.m.member(member).is_static()
            && !self.m.member(member).flags.contains(crate::MemberFlags::EXTENSION);
        match receiver {
            Receiver::This if !self.m.member(member).is_static() => {
                Some(self.add(BoundKind::This, Span::empty(span.start), self.own_type(), []))
            }
            Receiver::Either { ty, .. } if is_static => Some(ty),
            _ => receiver.node(),
        }
    }

    /// The group's own methods first, then extension methods scope by scope. One that applies only
    /// if an unknown type is kind to it gives way to any that surely does.
    pub(super) fn choose(&mut self, group: &Group, request: Request<'_>) -> Outcome {
        let request = Request {
            type_args: &group.type_args,
            instances: group.receiver.instances(),
            ..request
        };
        let mut outcome = self.resolve(&group.methods, request);
        if outcome.is_final() || group.receiver.node().is_none() {
            return outcome;
        }
        for candidates in self.extension_scopes(group.name) {
            let next = self.resolve_extensions(&candidates, group.receiver, request, false);
            if next.is_final() {
                return next;
            }
            outcome = outcome.or(next);
        }
        outcome
    }

    /// Describes a call for which nothing was chosen: its cause, its candidates and its mistake.
    pub(super) fn failure(
        &mut self,
        group: &Group,
        lookup: Lookup,
        outcome: &Outcome,
        role: Role,
        arguments: &[Argument],
    ) -> Unresolved {
        let (cause, mistake) = match *outcome {
            Outcome::Undecided(Cause::Ambiguous, _) => {
                (Cause::Ambiguous, Some(Mistake::AmbiguousCall { lookup }))
            }
            Outcome::Undecided(cause, _) | Outcome::Doubtful(cause, _) => (cause, None),
            _ => {
                let (cause, mistake) = self.why_nothing_applies(group, lookup, arguments);
                (cause, Some(mistake))
            }
        };
        let candidates = match outcome {
            Outcome::Undecided(_, rivals) => rivals.iter().map(|rival| rival.target.id).collect(),
            _ => self.in_sight(group),
        };
        Unresolved {
            candidates,
            mistake,
            type_args: group.type_args.clone(),
            ..Unresolved::new(group.name, group.site, role, cause)
        }
    }

    fn why_nothing_applies(
        &mut self,
        group: &Group,
        lookup: Lookup,
        arguments: &[Argument],
    ) -> (Cause, Mistake) {
        let m = self.m;
        let values: Vec<_> = arguments.iter().map(|argument| argument.value).collect();
        let receiver = group.receiver.node().map(|receiver| self.type_of(receiver));
        let mut types = values.iter().filter_map(|&value| self.node(value).ty).chain(receiver);
        let unknown = types.find_map(|ty| m.unknown_around(ty)).or(self.cause_in(&values));
        let misfit = self.misfit(group, arguments).map(Box::new);

        let instances = group.receiver.instances();
        let has_usable =
            group.methods.iter().any(|it| instances.admit(m.member(it.id).is_static()));
        if receiver.is_some()
            && !has_usable
            && let Lookup::Member { receiver, access } = lookup
        {
            // A missing package may hold an extension method of that name.
            let cause = unknown.unwrap_or(self.cx.not_found());
            return (cause, Mistake::NoMethodForReceiver { receiver, access, misfit });
        }
        let mistake = Mistake::NoApplicableMember { lookup, misfit, is_sure: unknown.is_none() };
        (unknown.unwrap_or(Cause::NoMatchingOverload), mistake)
    }

    pub(super) fn lookup_of(&self, group: &Group) -> Lookup {
        let Some(left) = group.receiver.node() else { return Lookup::SimpleName };
        let access = match group.receiver {
            Receiver::Type(_) => MemberAccess::Static,
            _ => MemberAccess::Call,
        };
        Lookup::Member { receiver: self.type_of(left), access }
    }

    /// All that a group can mean; nothing where an unknown base leaves that open.
    fn in_sight(&self, group: &Group) -> Vec<MemberId> {
        let container =
            group.receiver.node().map(|receiver| self.type_of(receiver)).or(self.own_type());
        if container.is_some_and(|ty| self.m.supertypes(ty).unknown.is_some()) {
            return Vec::new();
        }
        let extensions = group
            .receiver
            .node()
            .map(|_| self.extension_scopes(group.name).concat())
            .unwrap_or_default();
        group.methods.iter().map(|method| method.id).chain(extensions).collect()
    }

    /// The method that a group becomes for a delegate's or function pointer's signature.
    pub(super) fn method_for(
        &mut self,
        group: &Group,
        signature: &Signature,
        check_return: bool,
    ) -> Outcome {
        let argument = |parameter: &crate::Parameter| Argument {
            ref_kind: parameter.ref_kind,
            ..Argument::of(self.placeholder(group.site, parameter.ty))
        };
        let arguments: Arguments = signature.parameters.iter().map(argument).collect();
        let returns = check_return.then_some((signature.ref_kind, signature.ty));
        self.choose(group, Request { is_conversion: true, returns, ..Request::new(&arguments) })
    }

    pub(super) fn method_reference(
        &mut self,
        id: BoundId,
        group: &Group,
        chosen: &Chosen,
        ty: Ty,
    ) -> BoundId {
        let receiver = self.receiver_for(group.receiver, chosen.target.id, self.span(id));
        self.rebuilt(
            id,
            BoundKind::MethodReference { method: chosen.target.clone(), site: group.site },
            Some(ty),
            receiver,
        )
    }

    pub(super) fn unconverted_group(
        &mut self,
        id: BoundId,
        group: &Group,
        cause: Cause,
    ) -> BoundId {
        let receiver = group.receiver.node();
        let failure = Unresolved::new(group.name, group.site, Role::Name, cause);
        // Without a value before it, the name can mean no extension.
        let is_closed =
            matches!(group.receiver, Receiver::None | Receiver::This | Receiver::Type(_));
        let candidates =
            group.methods.iter().filter(|_| is_closed).map(|method| method.id).collect();
        let failed =
            self.fail(crate::Unresolved { candidates, ..failure }, self.span(id), receiver);
        self.noting(failed, self.node(id).mentions.clone())
    }

    /// The delegate type of a group whose methods all have one signature.
    pub(super) fn natural_group_type(&mut self, group: &Group) -> Option<Ty> {
        let m = self.m;
        let fits = |method: &&MemberRef| {
            m.member(method.id).type_params.len() == group.type_args.len()
                && group.receiver.instances().admit(m.member(method.id).is_static())
        };
        let signature = |method: &MemberRef| {
            m.signature_of(&MemberRef { type_args: group.type_args.clone(), ..method.clone() })
                .into_owned()
        };
        let mut signatures: Vec<Signature> =
            group.methods.iter().filter(fits).map(signature).collect();
        // Since C# 13 the first scope with a candidate decides.
        let by_scope = self.cx.at_least(LanguageVersion::CSharp13);
        for candidates in self.extension_scopes(group.name) {
            if by_scope && !signatures.is_empty() {
                break;
            }
            signatures
                .extend(candidates.iter().filter_map(|&id| self.reduced_signature(id, group)));
        }
        let types: TyList =
            signatures.iter().map(|signature| self.delegate_type_for(signature)).collect();
        types.first().copied().filter(|&first| types.iter().all(|&other| m.same_type(first, other)))
    }

    /// A `Func` or `Action` where one fits, else a delegate type that the compiler makes up.
    pub(super) fn delegate_type_for(&self, signature: &Signature) -> Ty {
        let m = self.m;
        let parameters = &signature.parameters;
        let is_void = m.is(signature.ty, crate::Known::Void);
        let args: TyList =
            parameters.iter().map(|p| p.ty).chain((!is_void).then_some(signature.ty)).collect();
        let is_plain =
            parameters.iter().all(|p| p.ref_kind == RefKind::None && !p.optional && !p.is_params)
                && signature.ref_kind == RefKind::None;
        let fits = |&ty: &Ty| {
            !m.is_pointer(ty) && (!m.is_ref_struct(ty) || self.func_allows_ref_structs())
        };
        if is_plain && parameters.len() <= 16 && args.iter().all(fits) {
            return self.cx.system_generic(if is_void { "Action" } else { "Func" }, args);
        }
        m.intern(TyKind::AnonymousDelegate(Box::new(FunctionType {
            parameters: parameters.iter().map(|p| (p.ref_kind, p.ty)).collect(),
            returns: (signature.ref_kind, signature.ty),
            optional: parameters.iter().filter(|p| p.optional).count(),
            has_params: parameters.last().is_some_and(|p| p.is_params),
        })))
    }

    fn func_allows_ref_structs(&self) -> bool {
        let func = self.cx.find_type("System", "Func", 1);
        func.is_some_and(|def| {
            self.m.is_ref_struct(self.m.param_type(self.m.type_def(def).type_params[0]))
        })
    }
}
