//! Mends what comes before a call's arguments: its receiver, and its type arguments.

use sharpsight_syntax::{Kind, Node, Shape, Span, occurrences};

use super::super::Editor;
use super::super::signature::Slot;
use super::Site;
use crate::EditError;
use crate::code::Speller;

/// The receiver of an extension's call, which is to become an argument.
pub(super) fn receiver<'a>(site: &Site<'a, '_>) -> Result<Node<'a>, EditError> {
    let call = site.need.node;
    if let Shape::Invocation { target, .. } = call.shape()
        && let Shape::MemberAccess { target, .. } = target.shape()
        && target.descendants().all(|it| {
            it.kind() != Kind::ConditionalReceiver || it.span().start > target.span().start
        })
    {
        return Ok(target);
    }
    let reason = "the receiver of `?.` cannot become an argument";
    Err(site.need.document.refusal(call.span().start, reason))
}

/// Turns the `cart.` of `cart.Total()` into `CartExtensions.`.
pub(super) fn make_static(editor: &mut Editor, site: &Site) -> Result<(), EditError> {
    let (document, model) = (site.need.document, editor.snapshot.model());
    let callee = model.member(site.call.target.id);
    let span = Span::new(site.need.node.span().start, site.call.site.start);
    let mut speller = Speller::at(document, span.start);
    let is_inside = site.need.home().holder_of(callee.name) == Some(callee.owner);
    let class =
        if is_inside { String::new() } else { format!("{}.", speller.definition(callee.owner)) };
    editor.plan.change.replace(document.part(span)?, class);
    speller.finish(&mut editor.plan.change)
}

/// Spells the type arguments that only a parameter which is gone let the compiler infer.
pub(super) fn add_type_arguments(editor: &mut Editor, site: &Site) -> Result<(), EditError> {
    let (document, model, signature) =
        (site.need.document, editor.snapshot.model(), &site.target.signature);
    let declared = site.target.entity.member().unwrap_or(site.call.target.id);
    let is_lost = |&parameter: &_| {
        let spells = |ty: &str| occurrences(ty, &model.type_param(parameter).name).next().is_some();
        let still_spells = |slot: &Slot| match slot {
            Slot::Kept(old) => spells(&signature.old[*old].ty),
            Slot::Altered(_, wanted, _) => spells(&wanted.ty.text),
            Slot::Added(_) => false,
        };
        !signature.slots.iter().any(still_spells)
    };
    let name = document.node_covering(site.call.site);
    let is_inferred = matches!(name.shape(), Shape::Name { type_args, .. } if type_args.is_empty());
    if !is_inferred || !model.member(declared).type_params.iter().any(is_lost) {
        return Ok(());
    }
    let mut speller = Speller::at(document, name.span().start);
    let types: Option<Vec<_>> =
        site.call.target.type_args.iter().map(|&ty| speller.ty(ty)).collect();
    let Some(types) = types else {
        let reason = "the type arguments could no longer be inferred, and have no names";
        return Err(document.refusal(name.span().start, reason));
    };
    editor
        .plan
        .change
        .replace(document.part(Span::empty(name.span().end))?, format!("<{}>", types.join(", ")));
    speller.finish(&mut editor.plan.change)
}
