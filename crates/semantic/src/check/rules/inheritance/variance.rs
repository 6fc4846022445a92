//! `in` and `out` on type parameters: where they may be written, and where such a type parameter
//! may then be used (the standard's "Variance safety").

use sharpsight_syntax::{Node, Shape, Span};

use super::Rule;
use super::inherited::{Accessor, is_property};
use crate::check::bodies::BodyCheck;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::check::rules::attributes::written::syntax_around;
use crate::declared::{Header, each};
use crate::{
    Bound, MemberFlags, MemberId, MemberKind, Model, Name, Premise, RefKind, Symbol, Ty, TyKind,
    TypeId, TypeKind, TypeParamId, Variance,
};

pub(super) const RULES: &[Rule] =
    &[Rule::Type(of_type), Rule::Member(of_member), Rule::Body(of_local_functions)];

problems! {
    /// `class Box<out T> { }`
    MisplacedVariance {} => {
        code: Error(1960),
        premise: Premise::Types,
        message: "only the type parameters of an interface or a delegate can be `in` or `out`",
    }

    /// `interface IBox<out T> { void Put(T item); }`
    UnsafeVariance { parameter: Name, modifier: &'static str, place: &'static str } => {
        code: Error(1961),
        premise: Premise::Types,
        message: "{parameter} is `{modifier}`, so it cannot be used for {place}",
    }

    /// `interface IBox<out T> { class Lid { } }`
    NestedInVariantInterface {} => {
        code: Error(8427),
        premise: Premise::Types,
        message: "a class, struct or enum cannot be nested in an interface with an `in` or `out` type parameter",
    }
}

/// Which way values go through a type where it is used.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Input,
    Output,
    Both,
}

fn of_type(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let (model, def, header) = (check.model, check.model.type_def(id), Header::of(check.syntax));
    let is_first_part = model.parts(id)[0] == check.place;
    if !matches!(def.kind, TypeKind::Interface | TypeKind::Delegate) {
        for span in written_variance(check.syntax) {
            check.report(span, MisplacedVariance {});
        }
        let is_variant_interface =
            |outer| model.type_def(outer).kind == TypeKind::Interface && is_variant(model, outer);
        if is_first_part && def.enclosing.is_some_and(is_variant_interface) {
            check.report(check.name_span, NestedInVariantInterface {});
        }
        return;
    }
    if !is_first_part || !is_variant(model, id) {
        return;
    }
    if def.kind == TypeKind::Delegate
        && let Some(invoke) = model.invoke_method(model.instance_type(id))
    {
        return unsafe_signature(check, invoke.id);
    }
    for &base in &model.bases(id).interfaces {
        let Some((parameter, _)) = unsafe_parameter(model, base, Flow::Output) else { continue };
        let mut written = def.own_type_params().iter().zip(each(header.type_params));
        let declared = written.find(|&(&own, _)| own == parameter);
        let span = declared.map_or(check.name_span, |(_, node)| Header::of(node).name_span);
        unsafe_use(check, span, base, Flow::Output);
    }
}

fn of_member(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let (model, member) = (check.model, check.model.member(id));
    if !member.type_params.is_empty() {
        for span in written_variance(check.syntax) {
            check.report(span, MisplacedVariance {});
        }
    }
    let is_dispatched = member.flags.intersects(MemberFlags::ABSTRACT | MemberFlags::VIRTUAL);
    if model.type_def(member.owner).kind == TypeKind::Interface
        && is_variant(model, member.owner)
        && member.kind != MemberKind::Field
        && (!member.is_static() || is_dispatched)
    {
        unsafe_signature(check, id);
    }
}

fn of_local_functions(check: &mut BodyCheck<'_>) {
    for &id in check.nodes {
        if let Bound::LocalFunction { function, .. } = check.body.shape(id)
            && let member = check.model.member(function)
            && !member.type_params.is_empty()
            && let Some(syntax) = member.local_at().and_then(|at| syntax_around(check, at).last())
        {
            for span in written_variance(syntax) {
                check.report(span, MisplacedVariance {});
            }
        }
    }
}

fn written_variance(declaration: Node<'_>) -> impl Iterator<Item = Span> {
    let has_variance = |parameter: &Node<'_>| {
        use sharpsight_syntax::Variance::{In, Out};
        matches!(parameter.shape(), Shape::TypeParameter { variance: In | Out, .. })
    };
    each(Header::of(declaration).type_params).filter(has_variance).map(Node::span)
}

/// Whether a type, or one around it, has a type parameter that is `in` or `out`.
fn is_variant(model: &Model, id: TypeId) -> bool {
    model.type_def(id).type_params.iter().any(|&it| variance_of(model, it) != Variance::Invariant)
}

/// The modifier counts only where it is allowed.
fn variance_of(model: &Model, id: TypeParamId) -> Variance {
    let may_vary =
        |owner| matches!(model.type_def(owner).kind, TypeKind::Interface | TypeKind::Delegate);
    match model.type_param(id).owner.symbol() {
        Some(Symbol::Type(owner)) if may_vary(owner) => model.type_param(id).variance,
        _ => Variance::Invariant,
    }
}

fn unsafe_signature(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let (model, header) = (check.model, Header::of(check.syntax));
    let (member, signature) = (model.member(id), model.signature(id));
    let has = |accessor: Accessor| accessor.in_member(model, id).is_some();
    let flow = match member.kind {
        MemberKind::Event => return unsafe_use(check, check.name_span, signature.ty, Flow::Input),
        _ if signature.ref_kind != RefKind::None => Flow::Both,
        _ if is_property(model, id) && !has(Accessor::Getter) => Flow::Input,
        _ if has(Accessor::Setter) => Flow::Both,
        _ => Flow::Output,
    };
    unsafe_use(check, header.ty.map_or(check.name_span, Node::span), signature.ty, flow);
    let types = each(header.params).filter_map(|parameter| Header::of(parameter).ty);
    for (parameter, written) in signature.parameters.iter().zip(types) {
        let flow = if parameter.ref_kind == RefKind::None { Flow::Input } else { Flow::Both };
        unsafe_use(check, written.span(), parameter.ty, flow);
    }
    for (&parameter, written) in member.type_params.iter().zip(each(header.type_params)) {
        for &constraint in model.constraint_types(parameter) {
            unsafe_use(check, Header::of(written).name_span, constraint, Flow::Input);
        }
    }
}

fn unsafe_use(check: &mut DeclarationCheck<'_>, span: Span, ty: Ty, flow: Flow) {
    let Some((id, flow)) = unsafe_parameter(check.model, ty, flow) else { return };
    let declared = check.model.type_param(id);
    let modifier = if declared.variance == Variance::In { "in" } else { "out" };
    let place = match flow {
        Flow::Input => "what is passed in",
        Flow::Output => "what is given out",
        Flow::Both => "what goes both ways",
    };
    check.report(span, UnsafeVariance { parameter: declared.name, modifier, place });
}

/// The first type parameter in `ty` whose variance goes against the flow, and the flow there. In an
/// `Action<T>` that is passed in, the `T` is given out.
fn unsafe_parameter(model: &Model, ty: Ty, flow: Flow) -> Option<(TypeParamId, Flow)> {
    match model.kind(ty) {
        &TyKind::Parameter(id) => match (variance_of(model, id), flow) {
            (Variance::Invariant, _)
            | (Variance::In, Flow::Input)
            | (Variance::Out, Flow::Output) => None,
            _ => Some((id, flow)),
        },
        TyKind::Array { element, .. } => unsafe_parameter(model, *element, flow),
        TyKind::Named { def, args, .. } => {
            let mut pairs = model.type_def(*def).type_params.iter().zip(args);
            pairs.find_map(|(&parameter, &argument)| {
                let inner = match (variance_of(model, parameter), flow) {
                    (Variance::Out, _) => flow,
                    (Variance::In, Flow::Input) => Flow::Output,
                    (Variance::In, Flow::Output) => Flow::Input,
                    _ => Flow::Both,
                };
                unsafe_parameter(model, argument, inner)
            })
        }
        _ => None,
    }
}
