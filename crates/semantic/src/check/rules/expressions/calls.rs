//! Calls for which overload resolution chooses nothing.

use sharpsight_syntax::{Kind, Span};

use super::arguments::{bad_arguments, bad_name};
use super::members::missing_member;
use super::near_misses::{NearMember, near_member};
use super::receivers::{StaticThroughInstance, missing_instance};
use super::{Rule, initializers, queries, type_arguments};
use crate::bind::{Lookup, Misfit, Mistake, Reason};
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::check::subjects::{Speller, Subject, Subjects};
use crate::{MemberAccess, MemberId, MemberKind, Name, Premise, Role, Ty, TyList, Unresolved};

pub(super) const RULES: &[Rule] = &[Rule::Failure(failed_call)];

problems! {
    /// `Add(1, 1)`, between `Add(int, long)` and `Add(long, int)`.
    AmbiguousCall {
        name: Name,
        candidates: Vec<MemberId>,
        /// The types of their parameters, on which the choice rests.
        parameters: TyList,
        lookup: Premise,
    } => {
        code: Error(121),
        premise: *lookup,
        message: "ambiguous between {candidates}",
    }

    /// `new Cart()`, where that constructor is private.
    InaccessibleConstructor { callee: Callee } => {
        code: Error(122),
        premise: callee.lookup,
        message: "{callee} is not accessible here",
    }

    /// `count()`, where `count` is an `int`.
    NotCallable { ty: Option<Ty> } => {
        code: Error(149),
        premise: Premise::Types,
        message: "{ty} is no delegate, and cannot be called",
    }

    /// `Action run = Count;`, for `int Count()`.
    OtherResult { callee: Callee, returns: Ty } => {
        code: Error(407),
        premise: callee.lookup,
        message: "{callee} returns {returns}, which the delegate does not",
    }

    /// `Create()`, for `Create<T>()`.
    NotInferred { callee: Callee } => {
        code: Error(411),
        premise: callee.lookup,
        message: "the type arguments of {callee} cannot be inferred",
    }

    /// `Add(1, 2)`, for `Add(int)`.
    MethodArgumentCount { candidates: Vec<MemberId>, lookup: Premise } => {
        code: Error(1501),
        premise: *lookup,
        message: "wrong number of arguments for {candidates}",
    }

    /// `action(1)`, where `action` is an `Action`.
    DelegateArgumentCount { callee: Callee } => {
        code: Error(1593),
        premise: callee.lookup,
        message: "wrong number of arguments for {callee}",
    }

    /// `new Cart(1, 2)`, for `Cart(int)`.
    ConstructorArgumentCount { candidates: Vec<MemberId>, around: TyList, lookup: Premise } => {
        code: Error(1729),
        premise: *lookup,
        message: "wrong number of arguments for {candidates}",
    }

    /// `Add()`, for `Add(int count)`.
    MissingArgument { callee: Callee, parameter: Name, around: TyList } => {
        code: Error(7036),
        premise: callee.lookup,
        message: "no argument for {parameter} of {callee}",
    }
}

/// The member that a problem is about, and all that the choice of it rests on. In a message it
/// reads as that member alone.
#[derive(Clone, Debug)]
pub(crate) struct Callee {
    /// The one that comes nearest, then the other overloads.
    pub(super) candidates: Vec<MemberId>,
    /// More types which, if they were otherwise, could make one of the candidates apply.
    deciding: TyList,
    /// That there are no other candidates.
    pub lookup: Premise,
}

impl Callee {
    pub fn only(member: MemberId, lookup: Premise) -> Self {
        Self { candidates: vec![member], deciding: TyList::new(), lookup }
    }

    pub(super) fn decided_by(mut self, types: &[Ty]) -> Self {
        self.deciding.extend_from_slice(types);
        self
    }
}

impl Subject for Callee {
    fn spell(&self, speller: &Speller<'_>) -> String {
        self.candidates[0].spell(speller)
    }

    fn add_to(&self, subjects: &mut Subjects) {
        self.candidates.add_to(subjects);
        self.deciding.add_to(subjects);
    }
}

/// Where the parts of a call, or of a method group that is converted, are written.
#[derive(Clone, Copy)]
pub(super) struct CallPlace {
    /// The name of the method.
    pub site: Span,
    /// The name with its receiver.
    pub span: Span,
    pub lookup: Lookup,
}

fn failed_call(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let &Unresolved { name, ref candidates, .. } = failure.unresolved;
    match *failure.mistake {
        Mistake::AmbiguousCall { lookup } => {
            let site = place_of(check, failure, lookup).site;
            ambiguous_call(check, site, name, candidates, lookup);
        }
        Mistake::NoMethodForReceiver { receiver, access, misfit: Some(ref misfit) } => {
            inapplicable_call(check, failure, Lookup::Member { receiver, access }, misfit);
        }
        Mistake::NoApplicableMember { lookup, misfit: Some(ref misfit), .. } => {
            inapplicable_call(check, failure, lookup, misfit);
        }
        Mistake::NotCallable { ty } if ty.is_none_or(|ty| check.is_whole(ty)) => {
            check.report(failure.unresolved.site, NotCallable { ty });
        }
        _ => {}
    }
}

pub(super) fn ambiguous_call(
    check: &mut BodyCheck<'_>,
    site: Span,
    name: Name,
    candidates: &[MemberId],
    lookup: Lookup,
) {
    let Some(lookup) = no_other_candidates(check, lookup) else { return };
    // Two unknown types of one name would seem to be the same.
    let parameters = parameter_types(check, candidates);
    if parameters.iter().any(|&ty| check.model.unknown_cause(ty) == Some(crate::Cause::Ambiguous)) {
        return;
    }
    check.report(site, AmbiguousCall { name, candidates: candidates.to_vec(), parameters, lookup });
}

/// The premise that a lookup found all the candidates. There is none if an unknown type could hold
/// more.
pub(in crate::check) fn no_other_candidates(
    check: &BodyCheck<'_>,
    lookup: Lookup,
) -> Option<Premise> {
    let Lookup::Member { receiver, access } = lookup else {
        return check.sees_all_values().then_some(Premise::NoValue);
    };
    let sees_all = match access {
        // Constructors are not inherited, so an unknown base does not matter.
        MemberAccess::Constructor => !check.model.is_unknown(receiver),
        MemberAccess::Static => check.is_whole(receiver) && check.sees_all_values(),
        MemberAccess::Value | MemberAccess::Call => check.is_whole(receiver),
    };
    sees_all.then_some(Premise::NoMember { receiver, access })
}

fn place_of(check: &BodyCheck<'_>, failure: &Failure<'_>, lookup: Lookup) -> CallPlace {
    let &Unresolved { site, role, .. } = failure.unresolved;
    let whole = check.body[failure.node].span;
    let span = Span::new(whole.start.min(site.start), site.end);
    CallPlace { site: if role == Role::Index { whole } else { site }, span, lookup }
}

/// Reports why the nearest candidate of a call does not apply.
pub(super) fn inapplicable_call(
    check: &mut BodyCheck<'_>,
    failure: &Failure<'_>,
    lookup: Lookup,
    misfit: &Misfit,
) {
    let call = failure.unresolved;
    let Some(premise) = no_other_candidates(check, lookup) else { return };
    let mut callee = Callee::only(misfit.candidate, premise);
    callee.candidates.extend(call.candidates.iter().filter(|&&id| id != misfit.candidate));
    let place = place_of(check, failure, lookup);
    let site = place.site;
    let is_worded = match call.role {
        Role::Query => queries::inapplicable_clause(check, failure, &callee, &misfit.reason),
        Role::Add => initializers::inapplicable_add(check, site, &callee, &misfit.reason),
        _ => false,
    };
    if is_worded {
        return;
    }
    match (&misfit.reason, lookup) {
        // The compiler does not speak of extension methods that were clearly not meant.
        (Reason::OtherReceiver, Lookup::Member { receiver, .. }) => {
            missing_member(check, failure, receiver, MemberAccess::Call);
        }
        // Member lookup passes over methods of another arity, so this is an extension method or a
        // local function.
        (Reason::TypeArgumentCount, _) => {
            let is_generic = !check.model.member(misfit.candidate).type_params.is_empty();
            let mut near = if is_generic { NearMember::OtherArity } else { NearMember::NotGeneric };
            if let Lookup::Member { receiver, .. } = lookup {
                near = near_member(check, receiver, call).unwrap_or(near);
            }
            near.report(check, site, call.name, None, premise);
        }
        (Reason::BadArguments(arguments), _) => bad_arguments(check, &callee, arguments),
        (&Reason::BadName(name), _) => bad_name(check, callee, name, calls_delegate(call)),
        (&Reason::MissingArgument { parameter }, _) => {
            let around = types_that_may_gain_a_constructor(check);
            check.report(site, MissingArgument { callee, parameter, around });
        }
        (Reason::ArgumentCount, _) => wrong_argument_count(check, site, call, callee),
        (reason, _) => unusable_method(check, place, callee, reason),
    }
}

/// Reports the reasons that a call and the conversion of a method group have in common.
pub(super) fn unusable_method(
    check: &mut BodyCheck<'_>,
    place: CallPlace,
    callee: Callee,
    reason: &Reason,
) {
    let CallPlace { site, span, lookup } = place;
    let parameters = parameter_types(check, &callee.candidates);
    match reason {
        Reason::Inaccessible => check.report(site, InaccessibleConstructor { callee }),
        Reason::NeedsInstance { given } => {
            missing_instance(check, span, callee.decided_by(given), lookup);
        }
        Reason::IsStatic { given } => {
            check.report(span, StaticThroughInstance { member: callee.decided_by(given) });
        }
        &Reason::OtherResult { returns } => check.report(span, OtherResult { callee, returns }),
        Reason::UnmetConstraints { method, given } => {
            let callee = callee.decided_by(given).decided_by(&parameters);
            type_arguments::unmet_constraints(check, site, method, callee);
        }
        Reason::NotInferred { given } => {
            let callee = callee.decided_by(given).decided_by(&parameters);
            check.report(site, NotInferred { callee });
        }
        _ => {}
    }
}

fn calls_delegate(call: &Unresolved) -> bool {
    call.name == "Invoke" && call.role == Role::Implicit
}

fn wrong_argument_count(check: &mut BodyCheck<'_>, site: Span, call: &Unresolved, callee: Callee) {
    if calls_delegate(call) {
        return check.report(site, DelegateArgumentCount { callee });
    }
    let Callee { candidates, lookup, .. } = callee;
    if check.model.member(candidates[0]).kind == MemberKind::Constructor {
        let around = types_that_may_gain_a_constructor(check);
        check.report(site, ConstructorArgumentCount { candidates, around, lookup });
    } else {
        check.report(site, MethodArgumentCount { candidates, lookup });
    }
}

/// In the header of a type, the call may be that of `base()` in the constructor which the compiler
/// supplies. It supplies none if a generator writes one, so the problem rests on the types around.
fn types_that_may_gain_a_constructor(check: &BodyCheck<'_>) -> TyList {
    if check.model.node(check.site.place).kind() == Kind::TypeDecl {
        check.types_around().collect()
    } else {
        TyList::new()
    }
}

fn parameter_types(check: &BodyCheck<'_>, members: &[MemberId]) -> TyList {
    let parameters = members.iter().flat_map(|&id| &check.model.signature(id).parameters);
    parameters.map(|parameter| parameter.ty).collect()
}
