//! `where` clauses that are wrong as they are written (the standard's "Type parameter
//! constraints"), on types, methods, local functions and extension blocks.

use sharpsight_syntax::{ConstraintKind, Kind, List, Modifiers, Node, Shape, Span};

use super::Rule;
use super::base_lists::has_dynamic;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::check::rules::attributes::written::syntax_around;
use crate::declared::{Header, each, keywords_of};
use crate::{Bound, BoundId, Constraints, Known, Name, Premise, Ty, TypeFlags, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Body(bad_clauses)];

problems! {
    /// `class Cart where T : class { }`
    ClauseWithoutTypeParameters {} => {
        code: Error(80),
        premise: Premise::Types,
        message: "the declaration has no type parameters to constrain",
    }

    /// `where T : new(), IDisposable`
    NewNotLast {} => {
        code: Error(401),
        premise: Premise::Types,
        message: "`new()` must come after the other constraints",
    }

    /// `where T : IDisposable, IDisposable`
    RepeatedConstraint { constraint: Ty } => {
        code: Error(405),
        premise: Premise::Types,
        message: "{constraint} is a constraint already",
    }

    /// `where T : IDisposable, Box`
    ClassNotFirst { constraint: Ty } => {
        code: Error(406),
        premise: Premise::Types,
        message: "the class {constraint} must come before the other constraints",
    }

    /// `where T : class where T : new()`
    SecondClause { parameter: Name } => {
        code: Error(409),
        premise: Premise::Types,
        message: "{parameter} has a `where` already; list all its constraints there",
    }

    /// `where T : IDisposable, class`
    KeywordNotFirst { keyword: String } => {
        code: Error(449),
        premise: Premise::Types,
        message: "`{keyword}` must be the first constraint, and the only one of its sort",
    }

    /// `where T : class, Box`
    ClassWithKeyword { constraint: Ty } => {
        code: Error(450),
        premise: Premise::Types,
        message: "the class {constraint} cannot be a constraint beside `class` or `struct`",
    }

    /// `where T : struct, new()`
    NewWithStruct {} => {
        code: Error(451),
        premise: Premise::Types,
        message: "`struct` implies `new()`; remove it",
    }

    /// `override void Put<T>() where T : IDisposable`
    InheritedConstraints {} => {
        code: Error(460),
        premise: Premise::Types,
        message: "the method inherits its constraints; only `class`, `struct` or `default` can be written",
    }

    /// `class Box<T> where U : class { }`
    NoSuchTypeParameter { parameter: Name } => {
        code: Error(699),
        premise: Premise::Types,
        message: "the declaration has no type parameter {parameter}",
    }

    /// `where T : string`
    SealedConstraint { constraint: Ty } => {
        code: Error(701),
        premise: Premise::Types,
        message: "nothing derives from {constraint}, so it cannot be a constraint",
    }

    /// `where T : object`
    SpecialConstraint { constraint: Ty } => {
        code: Error(702),
        premise: Premise::Types,
        message: "{constraint} is special to the language, and cannot be a constraint",
    }

    /// `where T : int[]`
    StructuralConstraint { constraint: Ty } => {
        code: Error(706),
        premise: Premise::Types,
        message: "a constraint is a class, an interface or a type parameter, and {constraint} is none",
    }

    /// `where T : Console`
    StaticConstraint { constraint: Ty } => {
        code: Error(717),
        premise: Premise::Types,
        message: "{constraint} is static, and cannot be a constraint",
    }

    /// `where T : dynamic`
    DynamicConstraint {} => {
        code: Error(1967),
        premise: Premise::Types,
        message: "dynamic cannot be a constraint",
    }

    /// `where T : List<dynamic>`
    DynamicInConstraint { constraint: Ty } => {
        code: Error(1968),
        premise: Premise::Types,
        message: "{constraint} has dynamic in it, and cannot be a constraint; write object",
    }

    /// `where T : unmanaged, new()`
    NewWithUnmanaged {} => {
        code: Error(8375),
        premise: Premise::Types,
        message: "`unmanaged` implies `new()`; remove it",
    }

    /// `where T : unmanaged, Box`
    ClassWithUnmanaged { constraint: Ty } => {
        code: Error(8380),
        premise: Premise::Types,
        message: "the class {constraint} cannot be a constraint beside `unmanaged`",
    }

    /// `void Put<T>() where T : default`
    DefaultWithoutOverride {} => {
        code: Error(8823),
        premise: Premise::Types,
        message: "only an override or an explicit implementation can have `default` as a constraint",
    }

    /// `where T : allows ref struct, IDisposable`
    AllowsNotLast {} => {
        code: Error(9242),
        premise: Premise::Types,
        message: "`allows` must come last",
    }
}

fn bad_clauses(check: &mut BodyCheck<'_>) {
    for &id in check.nodes {
        let Bound::ConstraintClause { types } = check.body.shape(id) else { continue };
        let around: Vec<_> = syntax_around(check, check.body[id].span.start).collect();
        if let [.., declaration, clause] = around[..] {
            bad_clause(check, &Header::of(declaration), clause, types);
        }
    }
}

fn bad_clause(check: &mut BodyCheck<'_>, header: &Header<'_>, clause: Node<'_>, types: &[BoundId]) {
    let Shape::ConstraintClause { name, constraints } = clause.shape() else { return };
    let parameter = name.name();
    let mut earlier = each(header.constraints).take_while(|&other| other != clause);
    if each(header.type_params).next().is_none() {
        if earlier.next().is_none() {
            check.report(clause.span(), ClauseWithoutTypeParameters {});
        }
        return;
    }
    if !each(header.type_params).any(|declared| Header::of(declared).name() == parameter) {
        return check.report(name.span(), NoSuchTypeParameter { parameter });
    }
    let is_alike = |other: Node<'_>| matches!(other.shape(), Shape::ConstraintClause { name, .. } if name.name() == parameter);
    if earlier.any(is_alike) {
        check.report(name.span(), SecondClause { parameter });
    }
    let inherits = header.members.is_none()
        && (header.modifiers.contains(Modifiers::OVERRIDE) || header.interface.is_some());
    if inherits {
        return restated_constraints(check, constraints);
    }
    let keywords = bad_keywords(check, constraints);
    let mut accepted = Vec::new();
    for &node in types {
        let Some(constraint) = check.body[node].ty else { continue };
        if is_sound_type(check, check.body[node].span, constraint, keywords, &accepted) {
            accepted.push(constraint);
        }
    }
}

fn restated_constraints(check: &mut BodyCheck<'_>, constraints: List<'_>) {
    let is_allowed = |&(position, constraint): &(usize, Node<'_>)| {
        use ConstraintKind::{Class, Default, Struct};
        position == 0
            && matches!(constraint.shape(), Shape::Constraint { kind: Class | Struct | Default })
    };
    if let Some((_, wrong)) = constraints.iter().enumerate().find(|it| !is_allowed(it)) {
        check.report(wrong.span(), InheritedConstraints {});
    }
}

/// Reports the keywords that are out of place, and gives them all.
fn bad_keywords(check: &mut BodyCheck<'_>, constraints: List<'_>) -> Constraints {
    let mut all = Constraints::empty();
    for (position, constraint) in constraints.iter().enumerate() {
        let Some(keyword) = keywords_of(constraint) else { continue };
        let (span, next) = (constraint.span(), constraints.get(position + 1));
        if keyword == Constraints::NEW {
            if all.contains(Constraints::UNMANAGED) {
                check.report(span, NewWithUnmanaged {});
            } else if all.contains(Constraints::STRUCT) {
                check.report(span, NewWithStruct {});
            }
            if next.is_some_and(|it| keywords_of(it) != Some(Constraints::ALLOWS_REF_STRUCT)) {
                check.report(span, NewNotLast {});
            }
        } else if keyword == Constraints::ALLOWS_REF_STRUCT {
            if next.is_some_and(|it| keywords_of(it) != Some(keyword)) {
                check.report(span, AllowsNotLast {});
            }
        } else if position > 0 {
            check.report(span, KeywordNotFirst { keyword: constraint.text().to_owned() });
        } else if keyword.is_empty() && constraint.kind() == Kind::Constraint {
            check.report(span, DefaultWithoutOverride {});
        }
        all |= keyword;
    }
    all
}

/// Reports a type that cannot be a constraint, or not after those that are `accepted` so far.
fn is_sound_type(
    check: &mut BodyCheck<'_>,
    span: Span,
    constraint: Ty,
    keywords: Constraints,
    accepted: &[Ty],
) -> bool {
    let model = check.model;
    let flags = model.definition(constraint).map(|def| model.type_def(def).flags);
    let has = |flag| flags.is_some_and(|flags: TypeFlags| flags.contains(flag));
    let is_class = model.type_kind(constraint) == Some(TypeKind::Class);
    let goes_with_keyword = match model.known(constraint) {
        Some(Known::Enum) => true,
        Some(Known::Delegate | Known::MulticastDelegate) => !keywords.contains(Constraints::STRUCT),
        _ => !keywords.intersects(Constraints::CLASS | Constraints::STRUCT),
    };
    if model.unknown_within(constraint).is_some() {
        return true;
    } else if model.is_dynamic(constraint) {
        check.report(span, DynamicConstraint {});
    } else if flags.is_none() && !model.is_type_parameter(constraint) {
        check.report(span, StructuralConstraint { constraint });
    } else if matches!(
        model.known(constraint),
        Some(Known::Object | Known::ValueType | Known::Array)
    ) {
        check.report(span, SpecialConstraint { constraint });
    } else if has(TypeFlags::STATIC) {
        check.report(span, StaticConstraint { constraint });
    } else if has(TypeFlags::SEALED) && !model.is_interface(constraint) {
        check.report(span, SealedConstraint { constraint });
    } else if has_dynamic(model, constraint) {
        check.report(span, DynamicInConstraint { constraint });
    } else if accepted.iter().any(|&earlier| model.same_type(earlier, constraint)) {
        check.report(span, RepeatedConstraint { constraint });
    } else if is_class && !accepted.is_empty() {
        check.report(span, ClassNotFirst { constraint });
    } else if is_class && !goes_with_keyword && keywords.contains(Constraints::UNMANAGED) {
        check.report(span, ClassWithUnmanaged { constraint });
    } else if is_class && !goes_with_keyword {
        check.report(span, ClassWithKeyword { constraint });
    } else {
        return true;
    }
    false
}
