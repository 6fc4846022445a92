//! The types and default values of parameters, in members, local functions and lambdas.

use rustc_hash::FxHashMap;
use sharpsight_syntax::{Kind, LiteralKind, Modifiers as M, Node, RefKind, Shape, UnaryOp};

use super::Rule;
use super::extensions::NotOnStaticClass;
use super::parameter_lists::parameters_of;
use super::written::modifier_span;
use crate::bind::Mistake;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::declared::{Header, is_implementing_part};
use crate::{
    BodyKind, Bound, BoundId, Constant, ConversionKind, Known, Name, Premise, Ty, TyKind, TypeKind,
};

pub(super) const RULES: &[Rule] = &[Rule::Body(of_functions)];

problems! {
    /// `void Use(Math math)`
    StaticParameter { ty: Ty } => {
        code: Error(721),
        premise: Premise::Types,
        message: "{ty} is static, so no parameter can be of that type",
    }

    /// `interface IUser { void Use(Math math); }`
    StaticParameterInInterface { ty: Ty } => {
        code: Warning(8897),
        premise: Premise::Types,
        message: "{ty} is static, so no implementation can take it",
    }

    /// `void Use(void nothing)`
    VoidParameter { name: Name } => {
        code: Error(1536),
        premise: Premise::Types,
        message: "the parameter {name} cannot be void",
    }

    /// `void Add(params int all)`
    ParamsNotCollection { name: Name, ty: Ty } => {
        code: Error(225),
        premise: Premise::Types,
        message: "the `params` parameter {name} must be a collection, and {ty} is none",
    }

    /// `void Add(string note = string.Empty)`
    DefaultNotConstant { name: Name } => {
        code: Error(1736),
        premise: Premise::Types,
        message: "the default value of {name} must be a constant",
    }

    /// `void Add(int count = "one")`
    DefaultDoesNotConvert { name: Name, from: Option<Ty>, ty: Ty } => {
        code: Error(1750),
        premise: Premise::Types,
        message: "{from} does not convert to {ty}, so it cannot be the default value of {name}",
    }

    /// `void Add(object note = 1)`
    DefaultMustBeNull { name: Name, ty: Ty } => {
        code: Error(1763),
        premise: Premise::Types,
        message: "{name} is of the reference type {ty}, so its default value can only be null",
    }

    /// `void Add(DateTime? when = new DateTime())`
    DefaultOfNullableStruct { name: Name, ty: Ty } => {
        code: Error(1770),
        premise: Premise::Types,
        message: "{name} is of type {ty}, so its default value can only be null",
    }

    /// `void ICart.Add(int count = 1) { }`
    DefaultNeverUsed { name: Name } => {
        code: Warning(1066),
        premise: Premise::Types,
        message: "no call can leave out {name} here, so its default value has no use",
    }

    /// `void Add(ref readonly int count = 1)`
    DefaultByReference { name: Name } => {
        code: Warning(9200),
        premise: Premise::Types,
        message: "{name} is `ref readonly` and has a default value; make it `in`",
    }
}

fn of_functions(check: &mut BodyCheck<'_>) {
    let body = check.body;
    let is_parameter = |&&id: &&BoundId| matches!(body.shape(id), Bound::Parameter { .. });
    let bound: FxHashMap<_, _> =
        check.nodes.iter().filter(is_parameter).map(|&id| (body[id].span, id)).collect();
    if bound.is_empty() {
        return;
    }
    let declaration = check.tree.node(check.site.place.node);
    let owners: Vec<_> = match check.site.kind {
        BodyKind::Header => vec![declaration],
        _ => {
            let code = check.code.unwrap_or(declaration).descendants();
            code.filter(|node| matches!(node.kind(), Kind::LocalFunction | Kind::Lambda)).collect()
        }
    };
    for owner in owners {
        for parameter in parameters_of(owner) {
            if let Some(&id) = bound.get(&parameter.span()) {
                check_parameter(check, owner, parameter, id);
            }
        }
    }
}

fn check_parameter(check: &mut BodyCheck<'_>, owner: Node<'_>, node: Node<'_>, id: BoundId) {
    let (model, body) = (check.model, check.body);
    let Bound::Parameter { ty: Some(written), default, .. } = body.shape(id) else { return };
    let Shape::Parameter { modifiers, ref_kind, name: ident, .. } = node.shape() else { return };
    let (Some(ty), type_span) = (body[written].ty, body[written].span) else { return };
    if model.is_static_class(ty) && !ident.is_missing() {
        let within = check.names.cx.within.map(|id| model.type_def(id).kind);
        if within == Some(TypeKind::Interface) {
            check.report(type_span, StaticParameterInInterface { ty });
        } else {
            check.report(type_span, StaticParameter { ty });
        }
    } else if model.is(ty, Known::Void) {
        check.report(type_span, VoidParameter { name: ident.name() });
    }
    if modifiers.contains(M::PARAMS) && !may_be_collection(check, ty) {
        check.report(modifier_span(node, "params"), ParamsNotCollection { name: ident.name(), ty });
    }
    if modifiers.contains(M::THIS) && owner.kind() == Kind::LocalFunction {
        let header = Header::of(owner);
        let class = check.types_around().next().unwrap_or(ty);
        check.report(header.name_span, NotOnStaticClass { owner: class });
    }
    let forbids_default = modifiers.intersects(M::PARAMS | M::THIS)
        || matches!(ref_kind, RefKind::Ref | RefKind::Out)
        || owner.kind() == Kind::Extension;
    if let Some(value) = default.filter(|_| !forbids_default) {
        check_default(check, node, ty, value);
        if is_never_omitted(owner) {
            check.report(ident.span(), DefaultNeverUsed { name: ident.name() });
        } else if ref_kind == RefKind::RefReadonly {
            check.report(body[value].span, DefaultByReference { name: ident.name() });
        }
    }
}

/// Whether calls never see the default values of a declaration.
fn is_never_omitted(owner: Node<'_>) -> bool {
    match owner.shape() {
        Shape::Operator { .. } | Shape::Conversion { .. } => true,
        Shape::Property { params: Some(params), .. } if params.len() == 1 => true,
        _ => Header::of(owner).interface.is_some() || is_implementing_part(owner),
    }
}

fn may_be_collection(check: &BodyCheck<'_>, ty: Ty) -> bool {
    let model = check.model;
    if let TyKind::Array { rank, .. } = model.kind(ty) {
        return *rank == 1;
    }
    let ty = model.strip_nullable(ty);
    let has_builder = model.definition(ty).and_then(|id| model.collection_builder(id)).is_some();
    let is_enumerable =
        model.supertypes(ty).interfaces.iter().any(|&it| model.is(it, Known::IEnumerable));
    !check.is_whole(ty)
        || has_builder
        || model.span_element(ty).is_some()
        || model.array_interface_element(ty).is_some()
        || is_enumerable && !model.is_interface(ty)
}

fn check_default(check: &mut BodyCheck<'_>, parameter: Node<'_>, ty: Ty, value: BoundId) {
    let (model, body) = (check.model, check.body);
    let Shape::Parameter { name: ident, default: Some(syntax), .. } = parameter.shape() else {
        return;
    };
    let (span, name) = (ident.span(), ident.name());
    let (conversion, operand) = match body.shape(value) {
        Bound::Convert { kind, is_cast: false, operand } => (Some(kind), operand),
        Bound::Unresolved { failure, operands: &[operand] }
            if matches!(failure.mistake, Some(Mistake::NoImplicitConversion { .. })) =>
        {
            (None, operand)
        }
        _ => (Some(ConversionKind::Identity), value),
    };
    let is_known = |id| !body[id].broken && body[id].ty.is_none_or(|ty| check.is_whole(ty));
    if !body.subtree(operand).all(is_known)
        || body.subtree(operand).any(|id| is_unvalued(check, id))
    {
        return;
    }
    let (from, constant) = (body[operand].ty, &body[operand].constant);
    let is_zero = is_zero_value(check, operand, syntax);
    if constant.is_none() && !is_zero {
        return check.report(syntax.span(), DefaultNotConstant { name });
    }
    if !check.is_whole(ty) {
        return;
    }
    let is_null = *constant == Some(Constant::Null) || from.is_none();
    match conversion {
        None | Some(ConversionKind::UserDefined) => {
            check.report(span, DefaultDoesNotConvert { name, from, ty });
        }
        Some(ConversionKind::Boxing) => check.report(span, DefaultMustBeNull { name, ty }),
        Some(ConversionKind::Reference) if from.is_some_and(|it| model.is(it, Known::String)) => {
            check.report(span, DefaultMustBeNull { name, ty });
        }
        Some(ConversionKind::Nullable) if !is_null && constant.is_none() => {
            let is_plain_struct = |from: Ty| {
                !model.is(from, Known::Nullable) && !super::storage::may_be_constant(model, from)
            };
            if from.is_some_and(is_plain_struct) {
                check.report(span, DefaultOfNullableStruct { name, ty });
            }
        }
        _ => {}
    }
}

/// Whether a node names a constant whose value could not be worked out.
fn is_unvalued(check: &BodyCheck<'_>, id: BoundId) -> bool {
    let is_constant = match check.body.shape(id) {
        Bound::Member { member, .. } => {
            check.model.member(member.id).flags.contains(crate::MemberFlags::CONST)
        }
        _ => false,
    };
    is_constant && check.body[id].constant.is_none()
}

/// Whether it is `default`, `default(T)`, or a `new S()` that runs no constructor.
fn is_zero_value(check: &BodyCheck<'_>, value: BoundId, mut syntax: Node<'_>) -> bool {
    while let Shape::Parenthesized { expr }
    | Shape::Checked { expr, .. }
    | Shape::Unary { op: UnaryOp::SuppressNullable, operand: expr, .. } = syntax.shape()
    {
        syntax = expr;
    }
    let model = check.model;
    match syntax.shape() {
        Shape::Default { .. }
        | Shape::Literal { kind: LiteralKind::Default | LiteralKind::Null } => true,
        // `(int?)null` is no constant, and is allowed all the same.
        Shape::Cast { expr, .. } => {
            let is_converted_by_code = |id| matches!(check.body.shape(id), Bound::Call { .. });
            matches!(expr.kind(), Kind::Literal | Kind::Default)
                && is_zero_value(check, value, expr)
                && !check.body.subtree(value).any(is_converted_by_code)
        }
        Shape::ObjectCreation { args, initializer: None, .. } if args.is_empty() => {
            let runs_code = |id| match check.body.shape(id) {
                Bound::Call { call, .. } => !model.member(call.target.id).is_synthesized(),
                Bound::TypeParameterCreation { .. } => true,
                _ => false,
            };
            check.body[value].ty.is_some_and(|ty| model.is_value_type(ty))
                && !check.body.subtree(value).any(runs_code)
        }
        _ => false,
    }
}
