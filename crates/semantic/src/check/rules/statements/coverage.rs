//! Tests whose outcome is known, cases that can never be reached, and values that no case takes
//! (the standard's "Pattern subsumption" and "Pattern exhaustiveness").

use rustc_hash::FxHashSet;
use sharpsight_syntax::Span;

use super::Rule;
use super::declarations::has_no_type;
use super::patterns::{Position, check_pattern, is_never};
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::nullability::is_warned_of_null;
use crate::check::rules::syntax::bare;
use crate::flow::exhaustiveness::{Cases, Coverage, Key, Values, outcome_on_constant};
use crate::{Bound, BoundId, Constant, Known, Premise, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(tests_and_switches)];

problems! {
    /// `name switch { "a" => 1, not null => 2 }`, where `name` may be null.
    NullMissed {} => {
        code: Warning(8655),
        premise: Premise::Types,
        message: "the value may be null, and no arm takes that",
    }

    /// The same, with an arm `null when ready`.
    NullOnlyByGuards {} => {
        code: Warning(8847),
        premise: Premise::Types,
        message: "the value may be null, and only an arm with `when` takes that",
    }

    /// `case 1: case 1:`
    LabelTwice { label: String } => {
        code: Error(152),
        premise: Premise::Types,
        message: "the `switch` already has `{label}`",
    }

    /// `count is int`
    AlwaysOfType { input: Ty, ty: Ty } => {
        code: Warning(183),
        premise: Premise::Types,
        message: "this {input} is always a {ty}",
    }

    /// `name is int`
    NeverOfType { input: Option<Ty>, ty: Ty } => {
        code: Warning(184),
        premise: Premise::Types,
        message: "{input} is never a {ty}",
    }

    /// `Save is null`
    FunctionTested {} => {
        code: Error(837),
        premise: Premise::Types,
        message: "a method or a lambda cannot be tested with `is`",
    }

    /// `switch (count) { }`
    EmptySwitch {} => {
        code: Warning(1522),
        premise: Premise::Types,
        message: "the `switch` has no sections",
    }

    /// `value is dynamic`
    TestedForDynamic {} => {
        code: Warning(1981),
        premise: Premise::Types,
        message: "every value but null is `dynamic`; test for `object`",
    }

    /// `value is Math`
    TestedForStaticClass { ty: Ty } => {
        code: Warning(7023),
        premise: Premise::Types,
        message: "no value is of the static class {ty}",
    }

    /// `null is null`
    NoValueTested {} => {
        code: Error(8117),
        premise: Premise::Types,
        message: "a pattern needs a value with a type to test",
    }

    /// `switch (Save())`, where `Save` returns nothing.
    NoValueSwitched {} => {
        code: Error(8119),
        premise: Premise::Types,
        message: "`switch` needs a value with a type to test",
    }

    /// `case object: case string:`
    UnreachableCase { input: Ty } => {
        code: Error(8120),
        premise: Premise::Types,
        message: "no {input} gets to this case; the cases before it take all that it matches",
    }

    /// `count switch { 1 => "one" }`
    NotExhaustive { input: Ty, example: String } => {
        code: Warning(8509),
        premise: Premise::Types,
        message: "the switch does not handle every {input}{example}; add an arm, or `_ =>`",
    }

    /// `count switch { _ => 0, 1 => 1 }`
    UnreachableArm { input: Ty } => {
        code: Error(8510),
        premise: Premise::Types,
        message: "no {input} gets to this arm; the arms before it take all that it matches",
    }

    /// `count is 1 and 2`
    NeverMatches { input: Ty } => {
        code: Error(8518),
        premise: Premise::Types,
        message: "no {input} can match the pattern",
    }

    /// `1 is 2`
    ConstantNeverMatches {} => {
        code: Warning(8519),
        premise: Premise::Types,
        message: "the constant never matches the pattern",
    }

    /// `1 is 1`
    ConstantAlwaysEquals {} => {
        code: Warning(8520),
        premise: Premise::Types,
        message: "the two constants are always equal",
    }

    /// A switch expression has an arm for each member of an enum, and no other.
    UnnamedValueMissed { input: Ty } => {
        code: Warning(8524),
        premise: Premise::Types,
        message: "the switch does not handle enum values without a name, in {input}; add `_ =>`",
    }

    /// `1 is > 0`
    ConstantAlwaysMatches {} => {
        code: Warning(8793),
        premise: Premise::Types,
        message: "the constant always matches the pattern",
    }

    /// `count is not 1 or not 2`
    AlwaysMatches { input: Ty } => {
        code: Warning(8794),
        premise: Premise::Types,
        message: "every {input} matches the pattern",
    }

    /// `count switch { _ when ready => 1 }`
    ExhaustiveOnlyByGuards { input: Ty } => {
        code: Warning(8846),
        premise: Premise::Types,
        message: "the switch does not handle every {input} if a `when` clause is false; add `_ =>`",
    }
}

fn tests_and_switches(check: &mut BodyCheck<'_>) {
    for &id in check.nodes {
        match check.body.shape(id) {
            Bound::Is { value, pattern } => is_expression(check, id, value, pattern),
            Bound::Switch { value, sections } => switch_statement(check, id, value, sections),
            Bound::SwitchExpression { value, arms } => switch_expression(check, value, arms),
            _ => {}
        }
    }
}

fn is_expression(check: &mut BodyCheck<'_>, id: BoundId, value: BoundId, pattern: BoundId) {
    let (body, cx) = (check.body, check.names.cx);
    let span = bare(check, body[id].span);
    let shape = body.shape(pattern);
    if let Bound::MethodReference { .. } | Bound::Lambda { .. } = body.shape(value) {
        return check.report(span, FunctionTested {});
    }
    // A bare type is the older operator, which only warns. In parentheses it is a pattern.
    if let Bound::TypePattern { .. } = shape
        && !check.text[..body[pattern].span.start as usize].trim_end().ends_with('(')
    {
        return type_test(check, span, value, pattern);
    }
    if has_no_type(check, value) {
        return check.report(body[value].span, NoValueTested {});
    }
    let Some(input) = body[value].ty else { return };
    if !check_pattern(check, pattern, Position { input, may_declare: true, follows_is: true }) {
        return;
    }
    let is_plain = |pattern| {
        matches!(pattern, Bound::ConstantPattern { .. } | Bound::DeclarationPattern { .. })
    };
    let is_usual = is_plain(shape)
        || matches!(shape, Bound::NotPattern { pattern } if matches!(body.shape(pattern), Bound::ConstantPattern { .. }));
    let only_declares = matches!(
        shape,
        Bound::DeclarationPattern { .. }
            | Bound::VarPattern { .. }
            | Bound::RecursivePattern { .. }
    );
    if !is_usual {
        let mut cases = Cases::new(cx, body, input);
        if cases.already_take(pattern) {
            return check.report(span, NeverMatches { input });
        }
        cases.add(pattern);
        if !only_declares && cases.coverage(Values::All) == Coverage::Complete {
            return check.report(span, AlwaysMatches { input });
        }
    }
    match (outcome_on_constant(cx, body, value, pattern), shape) {
        (Some(false), _) => check.report(span, ConstantNeverMatches {}),
        (Some(true), Bound::ConstantPattern { .. }) => check.report(span, ConstantAlwaysEquals {}),
        (Some(true), _) if !only_declares => check.report(span, ConstantAlwaysMatches {}),
        _ => {}
    }
}

fn type_test(check: &mut BodyCheck<'_>, span: Span, value: BoundId, pattern: BoundId) {
    let (model, cx, value) = (check.model, check.names.cx, &check.body[value]);
    let Some(ty) = check.body[pattern].ty.filter(|&ty| !value.broken && !model.is_unknown(ty))
    else {
        return;
    };
    if model.is_dynamic(ty) {
        check.report(span, TestedForDynamic {});
    } else if check.model.is_static_class(ty) {
        check.report(span, TestedForStaticClass { ty });
    }
    let is_null = value.constant == Some(Constant::Null);
    if is_null
        || value.ty.is_some_and(|input| model.is(input, Known::Void) || is_never(check, input, ty))
    {
        return check.report(span, NeverOfType { input: value.ty, ty });
    }
    let Some(input) = value.ty.filter(|&input| !model.has_type_parameters(input)) else { return };
    let wanted = model.strip_nullable(ty);
    if (model.is_liftable(input) || value.constant.is_some())
        && (model.same_type(input, wanted) || cx.is_subtype_of(input, wanted))
    {
        check.report(span, AlwaysOfType { input, ty });
    }
}

/// Goes through the cases of one `switch`, in order.
struct Sieve<'a> {
    cases: Cases<'a>,
    input: Ty,
    /// After a pattern that is wrong or unknown, nothing is said of the others.
    is_sound: bool,
}

impl<'a> Sieve<'a> {
    fn new(check: &BodyCheck<'a>, input: Ty) -> Self {
        Sieve { cases: Cases::new(check.names.cx, check.body, input), input, is_sound: true }
    }

    /// Checks the next case, and gives whether it is sure never to be reached.
    fn is_unreachable(
        &mut self,
        check: &mut BodyCheck<'_>,
        pattern: BoundId,
        guard: Option<BoundId>,
    ) -> bool {
        let at = Position { input: self.input, may_declare: true, follows_is: false };
        self.is_sound &= check_pattern(check, pattern, at);
        let is_unreachable = self.is_sound && self.cases.already_take(pattern);
        if guard.is_none_or(|guard| check.body[guard].constant == Some(Constant::Bool(true))) {
            self.cases.add(pattern);
        }
        is_unreachable
    }
}

fn switch_statement(check: &mut BodyCheck<'_>, id: BoundId, value: BoundId, sections: &[BoundId]) {
    let body = check.body;
    if sections.is_empty() {
        let after = body[value].span.end;
        let brace = check.text[after as usize..body[id].span.end as usize].find('{');
        let at = after + brace.unwrap_or(0) as u32;
        check.report(Span::new(at, at + 1), EmptySwitch {});
    }
    if has_no_type(check, value) {
        return check.report(body[value].span, NoValueSwitched {});
    }
    let Some(input) = body[value].ty else { return };
    let mut sieve = Sieve::new(check, input);
    let mut constants = FxHashSet::default();
    for label in sections.iter().flat_map(|&section| body.children(section)) {
        let (key, is_unreachable, span) = match body.shape(label) {
            Bound::DefaultLabel => (Some(None), false, body[label].span),
            Bound::CaseLabel { pattern, guard } => {
                let key = Key::of(check.model, body, pattern).filter(|_| guard.is_none());
                (key.map(Some), sieve.is_unreachable(check, pattern, guard), body[pattern].span)
            }
            _ => continue,
        };
        if key.is_some_and(|key| !constants.insert(key)) {
            let written = check.text[body[label].span.range()].to_owned();
            check.report(body[label].span, LabelTwice { label: written });
        } else if is_unreachable {
            check.report(span, UnreachableCase { input });
        }
    }
}

fn switch_expression(check: &mut BodyCheck<'_>, value: BoundId, arms: &[BoundId]) {
    let body = check.body;
    if has_no_type(check, value) {
        return check.report(body[value].span, NoValueTested {});
    }
    let Some(input) = body[value].ty else { return };
    let mut sieve = Sieve::new(check, input);
    let mut guarded = Vec::new();
    for &arm in arms {
        let Bound::SwitchArm { pattern, guard, .. } = body.shape(arm) else { continue };
        if sieve.is_unreachable(check, pattern, guard) {
            check.report(body[pattern].span, UnreachableArm { input });
        }
        guarded.extend(guard.map(|_| pattern));
    }
    // The compiler leaves a switch with an error alone. What a missing package explains is none.
    let has_error = arms.iter().any(|&arm| body[arm].broken)
        && !check.names.cx.compilation.input.has_missing_references;
    if sieve.is_sound && !has_error && check.is_whole(input) {
        missed_values(check, value, sieve, &guarded);
    }
}

/// A null that gets past all arms is left to the warnings of nullability.
fn missed_values(check: &mut BodyCheck<'_>, value: BoundId, sieve: Sieve<'_>, guarded: &[BoundId]) {
    let Sieve { mut cases, input, .. } = sieve;
    let after = check.body[value].span.end;
    let at = after + check.text[after as usize..].find("switch").unwrap_or(0) as u32;
    let keyword = Span::new(at, at + "switch".len() as u32);
    // A part that a pattern tests may be null too, and only the whole value's state is looked at.
    let arms = check.ancestors(value).next().into_iter().flat_map(|it| check.body.children(it));
    let mut patterns = arms.filter_map(|arm| match check.body.shape(arm) {
        Bound::SwitchArm { pattern, .. } => Some(pattern),
        _ => None,
    });
    let has_nested_tests = patterns.any(|pattern| {
        check.body.subtree(pattern).any(|id| {
            matches!(check.body.shape(id), Bound::Subpattern { .. } | Bound::ListPattern { .. })
        })
    });
    let unguarded = cases.coverage(Values::NotNull);
    let misses_null = unguarded == Coverage::Complete
        && cases.coverage(Values::All) == Coverage::Incomplete
        && is_warned_of_null(check, value)
        && !has_nested_tests;
    if unguarded != Coverage::Incomplete && !misses_null {
        return;
    }
    for &pattern in guarded {
        cases.add(pattern);
    }
    if misses_null && cases.coverage(Values::All) == Coverage::Incomplete {
        return check.report(keyword, NullMissed {});
    } else if misses_null {
        return check.report(keyword, NullOnlyByGuards {});
    }
    match (cases.coverage(Values::NotNull), cases.coverage(Values::Named)) {
        (Coverage::Complete, _) => check.report(keyword, ExhaustiveOnlyByGuards { input }),
        (Coverage::Incomplete, Coverage::Complete) => {
            check.report(keyword, UnnamedValueMissed { input })
        }
        (Coverage::Incomplete, Coverage::Incomplete) => {
            let example = cases.missed_member().map(|name| format!(", such as {name}"));
            check.report(keyword, NotExhaustive { input, example: example.unwrap_or_default() });
        }
        _ => {}
    }
}
