//! Places where a ref struct, a `ref` field or `scoped` cannot stand (the standard's "Ref
//! modifier").

use sharpsight_syntax::{Modifiers, Shape, Span};

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::check::rules::syntax::syntax_at;
use crate::check::rules::values::mismatches::NoImplicitConversion;
use crate::declared::{Header, each};
use crate::{
    Bound, BoundId, Known, MemberId, MemberKind, Model, Premise, RefKind, Ty, TyKind, TypeFlags,
    TypeKind,
};

pub(super) const RULES: &[Rule] = &[Rule::Member(stored_ref_struct), Rule::Body(used_ref_structs)];

problems! {
    /// `Span<int>[] rows;`
    RefStructElement { ty: Ty } => {
        code: Error(611),
        premise: Premise::Types,
        message: "an array cannot hold {ty}, which is a ref struct",
    }

    /// `class Cart { Span<int> counts; }`
    RefStructField { ty: Ty } => {
        code: Error(8345),
        premise: Premise::Types,
        message: "only an instance of a ref struct can store {ty}, which is one too",
    }

    /// `scoped int count = 0;`
    ScopedValue { ty: Ty } => {
        code: Error(9048),
        premise: Premise::Types,
        message: "`scoped` needs a reference or a ref struct, and {ty} is neither",
    }

    /// `ref Span<int> counts;`
    RefFieldToRefStruct { ty: Ty } => {
        code: Error(9050),
        premise: Premise::Types,
        message: "a `ref` field cannot refer to {ty}, which is a ref struct",
    }

    /// `struct Alias { ref int target; }`
    StrayRefField {} => {
        code: Error(9059),
        premise: Premise::Types,
        message: "only a ref struct can have a `ref` field",
    }
}

fn stored_ref_struct(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let (model, member, signature) =
        (check.model, check.model.member(id), check.model.signature(id));
    let (ty, header) = (signature.ty, Header::of(check.syntax));
    let Some(written) = header.ty.filter(|_| !member.is_synthesized()) else { return };
    for (parameter, syntax) in signature.parameters.iter().zip(each(header.params)) {
        if Header::of(syntax).modifiers.contains(Modifiers::SCOPED)
            && parameter.ref_kind == RefKind::None
            && is_plain(model, parameter.ty)
        {
            check.report(syntax.span(), ScopedValue { ty: parameter.ty });
        }
    }
    let is_in_ref_struct = model.type_def(member.owner).flags.contains(TypeFlags::REF_STRUCT);
    if signature.ref_kind != RefKind::None && member.kind == MemberKind::Field {
        if !is_in_ref_struct {
            check.report(check.name_span, StrayRefField {});
        }
        if model.is_ref_struct(ty) {
            check.report(written.span(), RefFieldToRefStruct { ty });
        }
    } else if model.is_ref_struct(ty)
        && (member.is_static() || !is_in_ref_struct)
        && model.has_storage(id)
        && !header
            .modifiers
            .intersects(Modifiers::ABSTRACT | Modifiers::EXTERN | Modifiers::PARTIAL)
        && model.type_def(member.owner).kind != TypeKind::Interface
    {
        check.report(written.span(), RefStructField { ty });
    }
}

fn is_plain(model: &Model, ty: Ty) -> bool {
    !model.is_ref_struct(ty) && !model.is_unknown(ty)
}

fn used_ref_structs(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    let says_scoped = check.code.is_some_and(|code| code.text().contains("scoped "));
    for &id in check.nodes {
        match (body.shape(id), body[id].ty) {
            (Bound::Type | Bound::ArrayCreation { .. }, Some(array)) => {
                if let TyKind::Array { element: ty, .. } = *model.kind(array)
                    && model.is_ref_struct(ty)
                {
                    check.report(element_span(check, id), RefStructElement { ty });
                }
            }
            (Bound::Declare { .. }, Some(ty)) if says_scoped && is_plain(model, ty) => {
                let mut around = syntax_at(check, body[id].span.start).ancestors();
                if let Some(Shape::LocalDeclaration { modifiers, ty: written, .. }) =
                    around.next().map(|it| it.shape())
                    && modifiers.contains(Modifiers::SCOPED)
                    && !matches!(written.shape(), Shape::RefType { .. })
                {
                    check.report(written.span(), ScopedValue { ty });
                }
            }
            // A method that a ref struct only inherits would need it boxed.
            (Bound::Call { call, receiver: Some(receiver), .. }, _) => {
                let to = call.target.container;
                if let Some(from) = body[receiver].ty.filter(|&ty| model.is_ref_struct(ty))
                    && model.member(call.target.id).name == "GetType"
                    && model.is(to, Known::Object)
                {
                    check.report(body[receiver].span, NoImplicitConversion { to, from });
                }
            }
            _ => {}
        }
    }
}

/// Where the element type of an array is written, or else the whole node.
fn element_span(check: &BodyCheck<'_>, id: BoundId) -> Span {
    let span = check.body[id].span;
    match syntax_at(check, span.start).shape() {
        Shape::ArrayCreation { ty, .. } => ty.span(),
        _ => span,
    }
}
