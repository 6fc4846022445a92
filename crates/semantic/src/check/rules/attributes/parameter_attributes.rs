//! The attributes by which a parameter gets facts about its caller (the standard's "Caller-info
//! attributes"), and `[ParamArray]`.

use sharpsight_syntax::{Modifiers, Shape};

use super::applied::Applied;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each, has_attribute};
use crate::{Bound, Constant, Known, Name, Premise, Ty, TypeKind};

problems! {
    /// `void Add([ParamArray] int[] items)`
    WrittenParamArray {} => {
        code: Error(674),
        premise: Premise::Types,
        message: "only the compiler applies this attribute; write `params`",
    }

    /// `[CallerLineNumber] string line = ""`
    LineNumberType { ty: Ty } => {
        code: Error(4017),
        premise: Premise::Types,
        message: "the caller's line is an int, which does not convert to {ty}",
    }

    /// `[CallerFilePath] int path = 0`
    FilePathType { ty: Ty } => {
        code: Error(4018),
        premise: Premise::Types,
        message: "the caller's path is a string, which does not convert to {ty}",
    }

    /// `[CallerMemberName] int name = 0`
    MemberNameType { ty: Ty } => {
        code: Error(4019),
        premise: Premise::Types,
        message: "the caller's name is a string, which does not convert to {ty}",
    }

    /// `[CallerLineNumber] int line`
    LineNumberNotOptional {} => {
        code: Error(4020),
        premise: Premise::Types,
        message: "a parameter for the caller's line needs a default value",
    }

    /// `[CallerFilePath] string path`
    FilePathNotOptional {} => {
        code: Error(4021),
        premise: Premise::Types,
        message: "a parameter for the caller's path needs a default value",
    }

    /// `[CallerMemberName] string name`
    MemberNameNotOptional {} => {
        code: Error(4022),
        premise: Premise::Types,
        message: "a parameter for the caller's name needs a default value",
    }

    /// `[CallerArgumentExpression("value")] int text = 0`
    ExpressionType { ty: Ty } => {
        code: Error(8959),
        premise: Premise::Types,
        message: "the text of an argument is a string, which does not convert to {ty}",
    }

    /// `void Check([CallerArgumentExpression("value")] string text = "")`
    NoSuchArgument { name: Name } => {
        code: Warning(8963),
        premise: Premise::Types,
        message: "there is no parameter {name} whose argument could be quoted",
    }

    /// `[CallerArgumentExpression("value")] string text`
    ExpressionNotOptional {} => {
        code: Error(8964),
        premise: Premise::Types,
        message: "a parameter for the text of an argument needs a default value",
    }

    /// `[CallerArgumentExpression("text")] string text = ""`
    QuotesItself { name: Name } => {
        code: Warning(8965),
        premise: Premise::Types,
        message: "{name} cannot be given the text of its own argument",
    }
}

pub(super) fn check_known(check: &mut BodyCheck<'_>, applied: &Applied<'_>, name: &str) {
    let (cx, span) = (check.names.cx, applied.name.span());
    if name == "ParamArray" {
        return check.report(span, WrittenParamArray {});
    }
    let Shape::Parameter { attributes, default, .. } = applied.holder.shape() else { return };
    let outer = applied.outer.map(Header::of).unwrap_or_default();
    // The other half of a partial member may have the default value.
    if !name.starts_with("Caller")
        || outer.modifiers.contains(Modifiers::PARTIAL) && outer.members.is_none()
    {
        return;
    }
    let Some(ty) = parameter_type(check, applied).filter(|&ty| check.is_whole(ty)) else { return };
    let is_optional = default.is_some() || has_attribute(Some(attributes), "Optional");
    let given = cx.ty(if name == "CallerLineNumber" { Known::Int } else { Known::String });
    match (name, is_optional, cx.standard_between(given, ty).is_some()) {
        ("CallerLineNumber", _, false) => check.report(span, LineNumberType { ty }),
        ("CallerFilePath", _, false) => check.report(span, FilePathType { ty }),
        ("CallerMemberName", _, false) => check.report(span, MemberNameType { ty }),
        ("CallerArgumentExpression", _, false) => check.report(span, ExpressionType { ty }),
        ("CallerLineNumber", false, _) => check.report(span, LineNumberNotOptional {}),
        ("CallerFilePath", false, _) => check.report(span, FilePathNotOptional {}),
        ("CallerMemberName", false, _) => check.report(span, MemberNameNotOptional {}),
        ("CallerArgumentExpression", false, _) => check.report(span, ExpressionNotOptional {}),
        ("CallerArgumentExpression", ..) => quoted_parameter(check, applied, &outer),
        _ => {}
    }
}

fn parameter_type(check: &BodyCheck<'_>, applied: &Applied<'_>) -> Option<Ty> {
    match check.body.shape(check.ancestors(applied.node).next()?) {
        Bound::Parameter { ty, .. } => check.body[ty?].ty,
        _ => None,
    }
}

fn quoted_parameter(check: &mut BodyCheck<'_>, applied: &Applied<'_>, function: &Header<'_>) {
    let Some((_, Constant::String(text))) = applied.first_argument(check) else { return };
    let (model, name, span) = (check.model, Name::from(text), applied.name.span());
    let is_receiver =
        |id| model.type_def(id).kind == TypeKind::Extension && model.receiver(id).name == name;
    if Header::of(applied.holder).name() == name {
        check.report(span, QuotesItself { name });
    } else if function.params.is_some()
        && !each(function.params).any(|parameter| Header::of(parameter).name() == name)
        && !check.names.cx.within.is_some_and(is_receiver)
    {
        check.report(span, NoSuchArgument { name });
    }
}
