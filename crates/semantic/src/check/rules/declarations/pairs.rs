//! Members that come in pairs: `==` with `!=`, a checked operator with its plain form, and `Equals`
//! with `GetHashCode`.

use sharpsight_syntax::{OverloadedOp as Op, Shape};

use super::Rule;
use super::operators::may_overflow;
use super::written::is_first_part;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::{Known, MemberId, Model, Name, Premise, Ty, TypeFlags, TypeId, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Member(lone_operator), Rule::Type(equality)];

problems! {
    /// `operator ==` without `operator !=`. `name` is that of the missing member.
    LoneOperator { name: Name, member: MemberId, owner: Ty, token: &'static str } => {
        code: Error(216),
        premise: Premise::Types,
        message: "{member} needs an operator {token} with the same types in {owner}",
    }

    /// `operator checked +` without `operator +`.
    LoneCheckedOperator { name: Name, member: MemberId, owner: Ty } => {
        code: Error(9025),
        premise: Premise::Types,
        message: "{member} needs its form without `checked` in {owner}",
    }

    /// A class with `operator ==` and no `Equals`.
    EqualityWithoutEquals { name: Name, owner: Ty } => {
        code: Warning(660),
        premise: Premise::Types,
        message: "{owner} has the operator == or !=, so it should override {name}",
    }

    /// A class that overrides `Equals` and not `GetHashCode`.
    EqualsWithoutHashCode { name: Name, owner: Ty } => {
        code: Warning(659),
        premise: Premise::Types,
        message: "{owner} overrides Equals, so it should override {name}",
    }

    /// A class with `operator ==` and no `GetHashCode`.
    EqualityWithoutHashCode { name: Name, owner: Ty } => {
        code: Warning(661),
        premise: Premise::Types,
        message: "{owner} has the operator == or !=, so it should override {name}",
    }

    /// A record that declares only `Equals`.
    RecordEqualsWithoutHashCode { name: Name, owner: Ty } => {
        code: Warning(8851),
        premise: Premise::Types,
        message: "{owner} declares its own Equals, so it should override {name} too",
    }
}

fn opposite(op: Op) -> Option<(Op, &'static str)> {
    Some(match op {
        Op::Equal => (Op::NotEqual, "!="),
        Op::NotEqual => (Op::Equal, "=="),
        Op::Less => (Op::Greater, ">"),
        Op::Greater => (Op::Less, "<"),
        Op::LessOrEqual => (Op::GreaterOrEqual, ">="),
        Op::GreaterOrEqual => (Op::LessOrEqual, "<="),
        Op::True => (Op::False, "false"),
        Op::False => (Op::True, "true"),
        _ => return None,
    })
}

fn lone_operator(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let model = check.model;
    let (name, token) = match check.syntax.shape() {
        Shape::Operator { op, params, is_checked, interface: None, .. } => match opposite(op) {
            Some((other, token)) => (other.metadata_name(params.len(), false), Some(token)),
            None if is_checked && may_overflow(op, params.len()) => {
                (op.metadata_name(params.len(), false), None)
            }
            None => return,
        },
        Shape::Conversion { is_checked: true, is_implicit: false, interface: None, .. } => {
            ("op_Explicit".to_owned(), None)
        }
        _ => return,
    };
    let (name, id) = (Name::from(&name), model.member(member).owner);
    let def = model.type_def(id);
    // The two may be in different extension blocks, whose type parameters differ.
    let has_partner = match def.enclosing.filter(|_| def.kind == TypeKind::Extension) {
        Some(class) => !model.members_named(class, name).is_empty(),
        None => model.members_named(id, name).iter().any(|&it| may_pair(model, member, it)),
    };
    let owner = model.instance_type(def.enclosing.filter(|_| def.name.is_empty()).unwrap_or(id));
    match token {
        _ if has_partner => {}
        Some(token) => check.report(check.name_span, LoneOperator { name, member, owner, token }),
        None => check.report(check.name_span, LoneCheckedOperator { name, member, owner }),
    }
}

fn may_pair(model: &Model, a: MemberId, b: MemberId) -> bool {
    let (a, b) = (model.signature(a), model.signature(b));
    let mut operands = a.parameters.iter().zip(&b.parameters);
    model.may_be_same(a.ty, b.ty) && operands.all(|(a, b)| model.may_be_same(a.ty, b.ty))
}

fn equality(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let (model, span) = (check.model, check.name_span);
    let (def, owner) = (model.type_def(id), model.instance_type(id));
    if !matches!(def.kind, TypeKind::Class | TypeKind::Struct) || model.is_declared_twice(id) {
        return;
    }
    let (equals, hash_code) = (Name::from("Equals"), Name::from("GetHashCode"));
    let written = |name| {
        let all = model.members_named(id, name).into_iter();
        all.filter(|&member| !model.member(member).is_synthesized())
    };
    if def.flags.contains(TypeFlags::RECORD) {
        let takes_self = |&member: &MemberId| matches!(model.signature(member).parameters[..], [only] if model.same_type(only.ty, owner));
        if let Some(place) = written(equals).find(takes_self).and_then(|it| model.place(it))
            && written(hash_code).all(|it| !model.signature(it).parameters.is_empty())
            && place.file == check.place.file
            && check.syntax.span().covers(place.name_span(check.syntax.tree()))
        {
            let span = place.name_span(check.syntax.tree());
            check.report(span, RecordEqualsWithoutHashCode { name: hash_code, owner });
        }
        return;
    }
    if !is_first_part(check, id) || !model.has_known_base_classes(id) {
        return;
    }
    let is_of_object = |member| {
        let original = model.overriding_chain(member).last().unwrap_or(member);
        model.type_def(model.member(original).owner).known == Some(Known::Object)
    };
    let has_operator = ["op_Equality", "op_Inequality"]
        .into_iter()
        .any(|name| written(Name::from(name)).next().is_some());
    if has_operator && !written(equals).any(is_of_object) {
        check.report(span, EqualityWithoutEquals { name: equals, owner });
    }
    let is_override = |member| is_of_object(member) && model.member(member).is_override();
    if written(equals).any(is_override) && !written(hash_code).any(is_of_object) {
        check.report(span, EqualsWithoutHashCode { name: hash_code, owner });
    }
    if has_operator && !written(hash_code).any(is_of_object) {
        check.report(span, EqualityWithoutHashCode { name: hash_code, owner });
    }
}
