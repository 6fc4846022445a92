//! Calls for which overload resolution chooses nothing.

use sharpsight_syntax::Kind;

use super::Rule;
use super::members::{StaticThroughInstance, missing_instance, missing_member};
use super::names::{NearMember, near_member};
use crate::bind::{BadArgument, Flaw, Lookup, Misfit, Mistake, Reason};
use crate::check::bodies::{BodyCheck, Failure};
use crate::check::problem::problems;
use crate::check::rules::values::conversions::LambdaToNonDelegate;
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
    NotCallable { ty: Ty } => {
        code: Error(149),
        premise: Premise::Types,
        message: "a value of {ty} cannot be called",
    }

    /// `Run(1)`, for `Run<T>(T job) where T : IJob`.
    UnmetConstraints { callee: Callee } => {
        code: Error(311),
        premise: callee.lookup,
        message: "the type arguments do not meet the constraints of {callee}",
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

    /// `Add("one")`, for `Add(int)`.
    ArgumentType { callee: Callee, parameter: Name, to: Ty, from: Option<Ty> } => {
        code: Error(1503),
        premise: callee.lookup,
        message: "{from} does not convert to {to}, for {parameter} of {callee}",
    }

    /// `action(1)`, where `action` is an `Action`.
    DelegateArgumentCount { callee: Callee } => {
        code: Error(1593),
        premise: callee.lookup,
        message: "wrong number of arguments for {callee}",
    }

    /// `Run(count => {})`, for `Run(Action)`.
    LambdaParameterCount { callee: Callee, parameter: Name, to: Ty } => {
        code: Error(1593),
        premise: callee.lookup,
        message: "{to} takes another number of parameters",
    }

    /// `Add(ref count)`, for `Add(int)`.
    NeedlessRefOrOut { callee: Callee, parameter: Name, to: Ty, from: Option<Ty> } => {
        code: Error(1615),
        premise: callee.lookup,
        message: "{parameter} of {callee} is passed by value",
    }

    /// `Swap(count)`, for `Swap(ref int)`.
    LacksRefOrOut { callee: Callee, parameter: Name, to: Ty, from: Option<Ty> } => {
        code: Error(1620),
        premise: callee.lookup,
        message: "{parameter} of {callee} needs its ref or out",
    }

    /// `Sum(() => "one")`, for `Sum(Func<int>)`.
    LambdaResult { callee: Callee, parameter: Name, to: Ty } => {
        code: Error(1662),
        premise: callee.lookup,
        message: "the lambda does not fit {to}",
    }

    /// `new Cart(1, 2)`, for `Cart(int)`.
    ConstructorArgumentCount { candidates: Vec<MemberId>, around: TyList, lookup: Premise } => {
        code: Error(1729),
        premise: *lookup,
        message: "wrong number of arguments for {candidates}",
    }

    /// `Add(amount: 1)`, for `Add(int count)`.
    NoSuchParameter { callee: Callee, name: Name } => {
        code: Error(1739),
        premise: callee.lookup,
        message: "{callee} has no parameter {name}",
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
#[derive(Debug)]
pub(crate) struct Callee {
    /// The one that comes nearest, then the other overloads.
    candidates: Vec<MemberId>,
    /// More types which, if they were otherwise, could make one of the candidates apply.
    deciding: TyList,
    /// That there are no other candidates.
    pub lookup: Premise,
}

impl Callee {
    pub fn only(member: MemberId, lookup: Premise) -> Self {
        Self { candidates: vec![member], deciding: TyList::new(), lookup }
    }

    fn decided_by(mut self, types: &[Ty]) -> Self {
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

fn failed_call(check: &mut BodyCheck<'_>, failure: &Failure<'_>) {
    let &Unresolved { name, site, ref candidates, .. } = failure.unresolved;
    match *failure.mistake {
        Mistake::AmbiguousCall { lookup } => {
            let Some(lookup) = no_other_candidates(check, lookup) else { return };
            let parameters = parameter_types(check, candidates);
            let candidates = candidates.clone();
            check.report(site, AmbiguousCall { name, candidates, parameters, lookup });
        }
        Mistake::NoMethodForReceiver { receiver, access, misfit: Some(ref misfit) } => {
            inapplicable_call(check, failure, Lookup::Member { receiver, access }, misfit);
        }
        Mistake::NoApplicableMember { lookup, misfit: Some(ref misfit), .. } => {
            inapplicable_call(check, failure, lookup, misfit);
        }
        Mistake::NotCallable { ty } if check.is_whole(ty) => check.report(site, NotCallable { ty }),
        _ => {}
    }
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

/// Reports why the nearest candidate of a call does not apply.
pub(super) fn inapplicable_call(
    check: &mut BodyCheck<'_>,
    failure: &Failure<'_>,
    lookup: Lookup,
    misfit: &Misfit,
) {
    let &Unresolved { name, site, ref candidates, .. } = failure.unresolved;
    if let Lookup::Member { receiver, .. } = lookup {
        // The compiler does not speak of extension methods that were clearly not meant.
        let is_unrelated = match misfit.reason {
            Reason::OtherReceiver | Reason::TypeArgumentCount => true,
            Reason::NotInferred { .. } => {
                near_member(check, receiver, name) == Some(NearMember::Value)
            }
            _ => false,
        };
        if is_unrelated {
            return missing_member(check, failure, receiver, MemberAccess::Call);
        }
    }

    let Some(premise) = no_other_candidates(check, lookup) else { return };
    let mut callee = Callee::only(misfit.candidate, premise);
    callee.candidates.extend(candidates.iter().filter(|&&id| id != misfit.candidate));
    match misfit.reason {
        Reason::Inaccessible => check.report(site, InaccessibleConstructor { callee }),
        Reason::NeedsInstance { ref given } => {
            missing_instance(check, site, callee.decided_by(given), lookup);
        }
        Reason::IsStatic { ref given } => {
            check.report(site, StaticThroughInstance { member: callee.decided_by(given) });
        }
        Reason::UnmetConstraints { ref given } => {
            let parameters = parameter_types(check, &callee.candidates);
            let callee = callee.decided_by(given).decided_by(&parameters);
            check.report(site, UnmetConstraints { callee });
        }
        Reason::NotInferred { ref given } => {
            let parameters = parameter_types(check, &callee.candidates);
            let callee = callee.decided_by(given).decided_by(&parameters);
            check.report(site, NotInferred { callee });
        }
        Reason::BadArgument(ref argument) => bad_argument(check, callee, argument),
        Reason::NoSuchParameter { name, site } => {
            check.report(site, NoSuchParameter { callee, name });
        }
        Reason::MissingArgument { parameter } => {
            let around = types_that_may_gain_a_constructor(check);
            check.report(site, MissingArgument { callee, parameter, around });
        }
        Reason::ArgumentCount => wrong_argument_count(check, failure.unresolved, callee),
        // Only a local function gets here. Member lookup passes over methods of another arity.
        Reason::TypeArgumentCount => {
            let is_generic = !check.model.member(misfit.candidate).type_params.is_empty();
            let near = if is_generic { NearMember::OtherArity } else { NearMember::NotGeneric };
            near.report(check, site, name, None, premise);
        }
        Reason::OtherReceiver => {}
    }
}

fn bad_argument(check: &mut BodyCheck<'_>, callee: Callee, argument: &BadArgument) {
    let &BadArgument { flaw, span, parameter, from, to } = argument;
    match flaw {
        Flaw::NoConversion => check.report(span, ArgumentType { callee, parameter, to, from }),
        Flaw::LacksRefOrOut => check.report(span, LacksRefOrOut { callee, parameter, to, from }),
        Flaw::NeedlessRefOrOut => {
            check.report(span, NeedlessRefOrOut { callee, parameter, to, from });
        }
        Flaw::LambdaResult => check.report(span, LambdaResult { callee, parameter, to }),
        Flaw::LambdaParameterCount => {
            check.report(span, LambdaParameterCount { callee, parameter, to });
        }
        Flaw::LambdaToNonDelegate => {
            let lookup = match callee.lookup {
                Premise::NoMember { receiver, access: MemberAccess::Call } => {
                    Premise::NoOverloadForLambda { receiver }
                }
                other => other,
            };
            check.report(span, LambdaToNonDelegate { to, candidates: callee.candidates, lookup });
        }
    }
}

fn wrong_argument_count(check: &mut BodyCheck<'_>, call: &Unresolved, callee: Callee) {
    let is_constructor = check.model.member(callee.candidates[0]).kind == MemberKind::Constructor;
    let is_delegate = call.name == "Invoke" && call.role == Role::Implicit;
    if is_delegate {
        return check.report(call.site, DelegateArgumentCount { callee });
    }
    let Callee { candidates, lookup, .. } = callee;
    if is_constructor {
        let around = types_that_may_gain_a_constructor(check);
        check.report(call.site, ConstructorArgumentCount { candidates, around, lookup });
    } else {
        check.report(call.site, MethodArgumentCount { candidates, lookup });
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
