//! References and ref structs that would outlive what they refer to.

use sharpsight_syntax::AccessorKind;

use super::lifetimes::{Lifetime, Lifetimes, Limit, Link, Locals, RETURN_ONLY};
use super::reference_refusals::NoAddress;
use super::references::{referent, returns};
use super::unsafe_contexts::is_unsafe_at;
use super::writability::{Need, Writability, is_construction};
use super::{Rule, setters};
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::{
    Bound, BoundId, Call, MemberFlags, MemberId, MemberKind, Name, Premise, RefKind, Role, Symbol,
};

pub(super) const RULES: &[Rule] = &[Rule::Body(escapes)];

problems! {
    /// `ref int alias = ref count; return ref alias;`, for a local `count`.
    RefLocalEscapes { name: Name } => {
        code: Error(8157),
        premise: Premise::Types,
        message: "{name} refers to what does not live long enough",
    }

    /// The same, for `ref alias.X`.
    RefLocalPartEscapes { name: Name } => {
        code: Error(8158),
        premise: Premise::Types,
        message: "{name} refers to what does not live long enough",
    }

    /// `ref int Same(int count) => ref count;`
    ParameterEscapes { name: Name } => {
        code: Error(8166),
        premise: Premise::Types,
        message: "{name} is passed by value, so no reference to it can leave",
    }

    /// `ref int X(Point point) => ref point.X;`
    ParameterPartEscapes { name: Name } => {
        code: Error(8167),
        premise: Premise::Types,
        message: "{name} is passed by value, so no reference into it can leave",
    }

    /// `int count = 0; return ref count;`
    LocalEscapes { name: Name } => {
        code: Error(8168),
        premise: Premise::Types,
        message: "{name} is a local, so no reference to it can leave its block",
    }

    /// `Point point = new(); return ref point.X;`
    LocalPartEscapes { name: Name } => {
        code: Error(8169),
        premise: Premise::Types,
        message: "{name} is a local, so no reference into it can leave its block",
    }

    /// `ref int First() => ref X;` in a struct.
    StructEscapes {} => {
        code: Error(8170),
        premise: Premise::Types,
        message: "no reference into `this` can leave a member of a struct without [UnscopedRef]",
    }

    /// `return new Span<int>(ref count);`, for a local `count`.
    ResultEscapes { method: MemberId, parameter: Name } => {
        code: Error(8347),
        premise: Premise::Types,
        message: "the result of {method} may hold its {parameter}, which does not live long enough",
    }

    /// `return ref Same(ref point).X;`, for a local `point`.
    ResultPartEscapes { method: MemberId, parameter: Name } => {
        code: Error(8348),
        premise: Premise::Types,
        message: "the result of {method} may hold its {parameter}, which does not live long enough",
    }

    /// `reader.Reset(buffer)`, where `reader` is a ref struct that outlives `buffer`.
    ArgumentsMix { method: MemberId, parameter: Name } => {
        code: Error(8350),
        premise: Premise::Types,
        message: "{method} could store its {parameter} in what lives longer; make the parameter `scoped`",
    }

    /// `Span<int> counts = stackalloc int[1]; return counts;`
    ValueEscapes { name: Name } => {
        code: Error(8352),
        premise: Premise::Types,
        message: "{name} may refer to the stack, and cannot leave its scope",
    }

    /// `Span<int> counts; counts = stackalloc int[1];`
    StackEscapes {} => {
        code: Error(8353),
        premise: Premise::Types,
        message: "memory from `stackalloc` cannot leave the function; declare the variable `scoped`",
    }

    /// `void Run(ref int total) { int count = 0; total = ref count; }`
    RepointedToShorter {} => {
        code: Error(8374),
        premise: Premise::Types,
        message: "the reference would outlive its new variable",
    }

    /// `ref int Same(scoped ref int count) => ref count;`
    ScopedEscapes { name: Name } => {
        code: Error(9075),
        premise: Premise::Types,
        message: "{name} is scoped to the function, so no reference to it can leave",
    }

    /// `ref int X(scoped ref Point point) => ref point.X;`
    ScopedPartEscapes { name: Name } => {
        code: Error(9076),
        premise: Premise::Types,
        message: "{name} is scoped to the function, so no reference into it can leave",
    }

    /// `void Wrap(ref int count, ref Span<int> view) => view = new(ref count);`
    ReturnOnlyEscapes { name: Name } => {
        code: Error(9077),
        premise: Premise::Types,
        message: "a reference to {name} can leave only by `return`",
    }

    /// The same, for `ref point.X`.
    ReturnOnlyPartEscapes { name: Name } => {
        code: Error(9078),
        premise: Premise::Types,
        message: "a reference into {name} can leave only by `return`",
    }

    /// `void Reset(ref int count) => Target = ref count;`, for a `ref` field.
    RepointedToReturnOnly {} => {
        code: Error(9079),
        premise: Premise::Types,
        message: "the new variable can leave the function only by `return`",
    }

    /// `Span<int> Single(int count) => [count];`
    CollectionEscapes {} => {
        code: Error(9203),
        premise: Premise::Types,
        message: "the span of a collection expression cannot leave its block; write an array",
    }
}

fn escapes(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    let matters = |&id: &BoundId| {
        matches!(body.shape(id), Bound::Ref { .. })
            || body[id].ty.is_some_and(|ty| model.is_ref_struct(ty))
    };
    if !check.nodes.iter().any(matters) {
        return;
    }
    let mut locals = Locals::default();
    for &id in check.nodes {
        match body.shape(id) {
            Bound::Declare { symbol, value } => declare(check, &mut locals, id, symbol, value),
            Bound::Return { value: Some(value) } => returned(check, &locals, id, value),
            Bound::Assign { target, value } => assigned(check, &locals, id, target, value),
            Bound::Call { call, receiver, arguments, .. } if call.role == Role::Name => {
                mixed(check, &locals, id, call, receiver, arguments);
            }
            _ => {}
        }
    }
}

/// A local lives as long as its first value, or as its block if it is `scoped`.
fn declare(
    check: &BodyCheck<'_>,
    locals: &mut Locals,
    id: BoundId,
    symbol: Symbol,
    value: Option<BoundId>,
) {
    locals.declarations.insert(symbol, id);
    let lifetimes = Lifetimes::new(check, locals);
    let variable = value.and_then(|value| referent(check, value));
    let is_declarator = || {
        let parent = check.ancestors(id).next();
        parent.is_some_and(|it| matches!(check.body.shape(it), Bound::LocalDeclaration { .. }))
    };
    if (variable.is_none() && !lifetimes.is_ref_struct(id)) || !is_declarator() {
        return;
    }
    let is_scoped = locals.variables.get(check, symbol).is_scoped;
    let reference = variable.map(|variable| {
        if is_scoped { lifetimes.block_of(id) } else { lifetimes.of_reference(variable) }
    });
    let held = match value {
        _ if is_scoped && variable.is_none() => lifetimes.block_of(id),
        Some(value) => lifetimes.of_value(value),
        None => Lifetime::UNLIMITED,
    };
    locals.references.extend(reference.map(|lifetime| (symbol, lifetime)));
    locals.values.insert(symbol, held);
}

fn returned(check: &mut BodyCheck<'_>, locals: &Locals, id: BoundId, value: BoundId) {
    let lifetimes = Lifetimes::new(check, locals);
    let lifetime = match referent(check, value) {
        Some(variable) => {
            let need = match returns(check, id) {
                Some(RefKind::Ref) => Need::RefReturn,
                Some(RefKind::RefReadonly) => Need::ReadOnlyRef,
                _ => return,
            };
            if (Writability { check, variables: &locals.variables, need })
                .refusal(variable)
                .is_some()
            {
                return;
            }
            lifetimes.of_reference(variable)
        }
        None => lifetimes.of_value(value),
    };
    if lifetime.depth > RETURN_ONLY && !is_unsafe_at(check, id) {
        blame(check, &lifetime);
    }
}

fn assigned(
    check: &mut BodyCheck<'_>,
    locals: &Locals,
    id: BoundId,
    target: BoundId,
    value: BoundId,
) {
    let lifetimes = Lifetimes::new(check, locals);
    if let Some(variable) = referent(check, value) {
        let (kept, given) = (lifetimes.of_reference(target), lifetimes.of_reference(variable));
        // The `this` of a ref struct lends its fields no more and no less than it holds.
        let is_exact = kept.is_exact || is_own_field(check, target);
        if is_exact
            && given.depth > kept.depth
            && is_repointable(check, locals, target)
            && !is_unsafe_at(check, id)
        {
            let span = check.body[id].span;
            match given.depth {
                RETURN_ONLY => check.report(span, RepointedToReturnOnly {}),
                _ => check.report(span, RepointedToShorter {}),
            }
        }
    } else if lifetimes.is_ref_struct(target) && is_stored_in(check, target) {
        let (kept, given) = (lifetimes.of_value(target), lifetimes.of_value(value));
        if kept.is_exact && given.depth > kept.depth && !is_unsafe_at(check, id) {
            blame(check, &given);
        }
    }
}

/// What cannot be made to refer to another variable has a problem of another family.
fn is_repointable(check: &BodyCheck<'_>, locals: &Locals, id: BoundId) -> bool {
    let model = check.model;
    match check.body.shape(id) {
        Bound::Variable { symbol, .. } => {
            locals.variables.get(check, symbol).ref_kind != RefKind::None
        }
        Bound::Member { member, .. } => {
            let is_read_only = model.member(member.id).flags.contains(MemberFlags::READONLY);
            model.signature(member.id).ref_kind != RefKind::None
                && (!is_read_only || is_construction(check))
        }
        _ => false,
    }
}

fn is_own_field(check: &BodyCheck<'_>, id: BoundId) -> bool {
    matches!(check.body.shape(id), Bound::Member { receiver: Some(receiver), .. }
        if matches!(check.body.shape(receiver), Bound::This))
}

/// Whether it is a local, a parameter or a field, and so no call of a setter.
fn is_stored_in(check: &BodyCheck<'_>, id: BoundId) -> bool {
    match check.body.shape(id) {
        Bound::Member { member, .. } => check.model.member(member.id).kind == MemberKind::Field,
        shape => matches!(shape, Bound::Variable { .. } | Bound::This),
    }
}

/// A method may store any of its arguments in a ref struct that it can write.
fn mixed(
    check: &mut BodyCheck<'_>,
    locals: &Locals,
    id: BoundId,
    call: &Call,
    receiver: Option<BoundId>,
    arguments: &[BoundId],
) {
    let (model, method, lifetimes) = (check.model, call.target.id, Lifetimes::new(check, locals));
    if !arguments.iter().any(|&argument| lifetimes.is_ref_struct(argument))
        || model.is_in_extension_block(method)
    {
        return;
    }
    let parameters = &model.signature(method).parameters;
    let passed = || {
        arguments.iter().zip(&call.arguments).filter_map(|(&argument, binding)| {
            let position = usize::from(binding.parameter);
            Some((argument, position, parameters.get(position)?))
        })
    };
    let by_ref = passed().filter(|(.., parameter)| parameter.ref_kind == RefKind::Ref);
    let changed = receiver.filter(|_| !setters::is_read_only(model, method, AccessorKind::Get));
    let written = changed.into_iter().chain(by_ref.map(|(argument, ..)| argument));
    let kept = written
        .filter(|&it| lifetimes.is_ref_struct(it) && is_stored_in(check, it))
        .map(|it| lifetimes.of_value(it));
    let Some(widest) = kept.filter(|it| it.is_exact).map(|it| it.depth).min() else { return };
    let culprit = passed().find_map(|(argument, position, parameter)| {
        let is_kept = match parameter.ref_kind {
            RefKind::None => lifetimes.is_scoped(method, position) == Some(false),
            other => other != RefKind::Out,
        };
        let given = lifetimes.of_value(argument);
        (is_kept && given.depth > widest).then_some((parameter.name, given))
    });
    if let Some((parameter, given)) = culprit.filter(|_| !is_unsafe_at(check, id)) {
        check.report(check.body[id].span, ArgumentsMix { method, parameter });
        blame(check, &given);
    }
}

fn blame(check: &mut BodyCheck<'_>, lifetime: &Lifetime) {
    for &Link { at, limit, is_part } in &lifetime.trail {
        let span = check.body[at].span;
        match (limit, is_part) {
            (Limit::Held(name), _) => check.report(span, ValueEscapes { name }),
            (Limit::StackAlloc, _) => check.report(span, StackEscapes {}),
            (Limit::Collection, _) => check.report(span, CollectionEscapes {}),
            (Limit::This, _) => check.report(span, StructEscapes {}),
            (Limit::Temporary, _) => check.report(span, NoAddress {}),
            (Limit::Local(name), false) => check.report(span, LocalEscapes { name }),
            (Limit::Local(name), true) => check.report(span, LocalPartEscapes { name }),
            (Limit::RefLocal(name), false) => check.report(span, RefLocalEscapes { name }),
            (Limit::RefLocal(name), true) => check.report(span, RefLocalPartEscapes { name }),
            (Limit::Parameter(name), false) => check.report(span, ParameterEscapes { name }),
            (Limit::Parameter(name), true) => check.report(span, ParameterPartEscapes { name }),
            (Limit::ScopedParameter(name), false) => check.report(span, ScopedEscapes { name }),
            (Limit::ScopedParameter(name), true) => check.report(span, ScopedPartEscapes { name }),
            (Limit::RefParameter(name), false) => check.report(span, ReturnOnlyEscapes { name }),
            (Limit::RefParameter(name), true) => check.report(span, ReturnOnlyPartEscapes { name }),
            (Limit::Result(method, parameter), false) => {
                check.report(span, ResultEscapes { method, parameter });
            }
            (Limit::Result(method, parameter), true) => {
                check.report(span, ResultPartEscapes { method, parameter });
            }
        }
    }
}
