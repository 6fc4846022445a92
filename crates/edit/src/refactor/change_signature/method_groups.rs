//! Wraps a method group in a lambda, once the method no longer fits the delegate that it becomes.
//!
//! `lines.Select(Parse)` turns into `lines.Select(text => Parse(text, culture))`.

use sharpsight_semantic::{
    Bound, BoundCode, BoundRef, MemberFlags, MemberKind, MemberRef, Parameter, Qualify, RefKind,
    Role, Scopes, Ty, Usage as How,
};
use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::Editor;
use super::propagation::free_name;
use super::signature::Slot;
use super::target::{Target, Usage};
use super::values::Need;
use super::variables::functions_around;
use crate::EditError;
use crate::change::Text;
use crate::code::{Document, Speller};

/// Widens the `Parse` of `parser.Parse` to the whole method group.
pub(super) fn expression_at<'d>(document: &'d Document, name: Span) -> Node<'d> {
    let node = document.node_covering(name);
    let is_its_access =
        |it: &Node| matches!(it.shape(), Shape::MemberAccess { name, .. } if name == node);
    node.parent().filter(is_its_access).unwrap_or(node)
}

/// The delegate type that a bound method group becomes.
fn delegate_of(document: &Document, group: BoundRef) -> Option<Ty> {
    let model = document.snapshot.model();
    let types = [Some(group), group.parent()].into_iter().filter_map(|it| it?.node().ty);
    types.into_iter().find(|&ty| model.is_delegate(ty))
}

/// Whether it is an operand of `+=` or `-=`. Those pair up only if they name the same method.
pub(super) fn is_handler(group: Node) -> bool {
    let is_wrapper = |it: &Node| {
        matches!(
            it.kind(),
            Kind::Parenthesized | Kind::Cast | Kind::Argument | Kind::ObjectCreation
        )
    };
    let user = group.ancestors().take(4).find(|it| !is_wrapper(it));
    user.is_some_and(|it| matches!(it.shape(), Shape::Assignment { op: Some(op), .. } if op != sharpsight_syntax::BinaryOp::Coalesce))
}

/// Why a lambda cannot stand for a method group, if it cannot.
pub(super) fn obstacle(document: &Document, code: &BoundCode, group: Node) -> Option<&'static str> {
    let Some(bound) = code.node_at(group) else { return Some("this method group is not bound") };
    if is_handler(group) {
        return Some("this handler would need a lambda, which `-=` could not remove");
    }
    let model = document.snapshot.model();
    let is_inferred = group.parent().is_some_and(|it| it.kind() == Kind::Declarator)
        && group.ancestors().nth(1).is_some_and(
            |it| matches!(it.shape(), Shape::LocalDeclaration { ty, .. } if ty.text() == "var"),
        );
    let converted = bound
        .parent()
        .filter(|it| matches!(it.shape(), Bound::Convert { .. }))
        .and_then(|it| it.node().ty);
    if is_inferred
        || delegate_of(document, bound).is_none()
        || converted.is_some_and(|ty| !model.is_delegate(ty))
    {
        return Some("this takes its type from the method's signature");
    }
    match bound.shape() {
        Bound::MethodReference { receiver: Some(receiver), .. }
            if !is_steady(document, bound.part(receiver)) =>
        {
            Some("a lambda here would evaluate the receiver at each call, and not once")
        }
        _ => None,
    }
}

/// Whether an expression has the same value whenever it is evaluated.
fn is_steady(document: &Document, expression: BoundRef) -> bool {
    let model = document.snapshot.model();
    match expression.shape() {
        Bound::This | Bound::Base | Bound::Type | Bound::Literal => true,
        Bound::Convert { operand, .. } => is_steady(document, expression.part(operand)),
        Bound::Variable { symbol, .. } => !expression.body().uses(model).iter().any(|it| {
            it.role == Role::Name
                && it.target == Ok(symbol)
                && matches!(it.usage, How::Write | How::ReadWrite)
        }),
        Bound::Member { member, receiver, .. } => {
            let (id, declared) = (member.id, model.member(member.id));
            let is_fixed = match declared.kind {
                MemberKind::Field => declared.flags.contains(MemberFlags::READONLY),
                _ => {
                    model.has_storage(id) && (model.setter(id).is_none() || model.is_init_only(id))
                }
            };
            is_fixed && receiver.is_none_or(|it| is_steady(document, expression.part(it)))
        }
        _ => false,
    }
}

/// The parameters of the delegate that a method group becomes.
pub(super) fn delegate_parameters(document: &Document, group: BoundRef) -> Vec<Parameter> {
    let model = document.snapshot.model();
    let invoke = delegate_of(document, group).and_then(|ty| {
        Some(MemberRef::new(
            *model.members_named(model.definition(ty)?, "Invoke".into()).first()?,
            ty,
        ))
    });
    invoke.map(|it| model.signature_of(&it).parameters.clone()).unwrap_or_default()
}

pub(super) fn keyword(passing: RefKind) -> &'static str {
    match passing {
        RefKind::None => "",
        RefKind::Ref => "ref ",
        RefKind::Out => "out ",
        RefKind::In | RefKind::RefReadonly => "in ",
    }
}

/// A name for a parameter of a lambda that is put at a node.
pub(super) fn lambda_name(wanted: &str, node: Node) -> String {
    let (wanted, at) = (Qualify::Source.name(wanted), node.span().start);
    let scopes = Scopes::around(node.tree(), at);
    let outermost = functions_around(node).last().copied().unwrap_or(node.tree().root());
    // Another lambda may have the name too, unless something that this one sees does.
    let declares_it = |it: Node| matches!(it.shape(), Shape::Declarator { name, .. } | Shape::Property { name, .. } if name.is(&wanted));
    let members = outermost.parent().into_iter().flat_map(Node::children);
    let is_member = members.flat_map(|it| it.children().chain([it])).any(declares_it);
    let is_in_scope = is_member || scopes.find(wanted.trim_start_matches('@').into(), at).is_some();
    free_name(&wanted, &[if is_in_scope { outermost } else { node }])
}

/// Replaces a method group by a lambda that calls it.
pub(super) fn wrap(
    editor: &mut Editor,
    document: &Document,
    group: Node,
    parameters: &[String],
    arguments: &[String],
) -> Result<(), EditError> {
    let head = match parameters {
        [only] if !only.contains(' ') => only.clone(),
        _ => format!("({})", parameters.join(", ")),
    };
    let part = document.part_of(group)?;
    let is_operand =
        group.parent().is_some_and(|it| matches!(it.kind(), Kind::Cast | Kind::Binary));
    // In markup, only parentheses tell how far the code after an `@` goes.
    let is_bare = part.file.text[..part.span.start as usize].ends_with('@');
    let (open, close) = if is_operand || is_bare { ("(", ")") } else { ("", "") };
    let text = Text::of(format!("{open}{head} => ")).then(part.clone());
    editor.plan.change.replace(part, text.then(format!("({}){close}", arguments.join(", "))));
    Ok(())
}

pub(super) fn edit<'s>(
    editor: &mut Editor<'s>,
    target: &Target<'s>,
    usage: &Usage,
) -> Result<(), EditError> {
    let (document, signature) = (editor.document(usage.file), &target.signature);
    if !signature.reshapes() {
        return Ok(());
    }
    let code = document.code_at(usage.at, editor.control)?;
    let group = expression_at(&document, usage.site);
    if let Some(reason) = obstacle(&document, &code, group) {
        // The framework reads the handler's own parameters.
        let is_mapped = !is_handler(group) && editor.served_by(target)?.is_some();
        // A wider type or an annotation may still fit the delegate, which the proof will show.
        return if is_mapped || !signature.moves() {
            Ok(())
        } else {
            Err(document.refusal(usage.at, reason))
        };
    }
    let Some(bound) = code.node_at(group) else { return Ok(()) };
    let Bound::MethodReference { method, .. } = bound.shape() else { return Ok(()) };
    let given = delegate_parameters(&document, bound);
    let model = editor.snapshot.model();
    let is_fitting = |slot: &Slot| {
        slot.altered(|it| it.ty).is_none_or(|new| {
            slot.old().is_some_and(|old| {
                signature.old[old].ty.trim_end_matches('?') == new.ty.text.trim_end_matches('?')
                    && given.get(old).is_some_and(|it| !model.is_value_type(it.ty))
            })
        })
    };
    if !signature.moves() && signature.slots.iter().all(is_fitting) {
        return Ok(());
    }
    // The receiver of an extension is none of the delegate's parameters.
    let receivers = signature.old.len().saturating_sub(given.len());
    if receivers > 0 && signature.position_of(0) != Some(0) {
        return Err(document
            .refusal(usage.at, "the receiver of this method group cannot become an argument"));
    }
    let names: Vec<_> =
        signature.old[receivers..].iter().map(|it| lambda_name(&it.name, group)).collect();
    // A lambda spells the types of its parameters if any is passed by reference.
    let is_typed = given.iter().any(|it| it.ref_kind != RefKind::None);
    let mut speller = Speller::at(&document, usage.at);
    let mut parameters = Vec::new();
    for (name, parameter) in names.iter().zip(&given) {
        let ty = is_typed
            .then(|| speller.ty(parameter.ty))
            .flatten()
            .map_or(String::new(), |it| it + " ");
        parameters.push(format!("{}{ty}{name}", keyword(parameter.ref_kind)));
    }
    speller.finish(&mut editor.plan.change)?;

    let need = Need { document: &document, code: &code, node: group };
    let (mut arguments, mut has_gap) = (Vec::new(), false);
    for slot in &signature.slots[receivers..] {
        let (name, value) = match slot {
            Slot::Added(wanted) => (wanted.name.clone(), need.value(editor, wanted)?),
            Slot::Kept(old) | Slot::Altered(old, ..) => {
                let own = model
                    .signature(method.id)
                    .parameters
                    .get(*old)
                    .map(|it| Qualify::Source.name(&it.name));
                let name = slot.altered(|it| it.name).map(|it| it.name.clone()).or(own);
                (
                    name.unwrap_or_default(),
                    Some(format!(
                        "{}{}",
                        signature.passing(slot).keyword(),
                        names[old - receivers]
                    )),
                )
            }
        };
        has_gap |= value.is_none();
        arguments.extend(value.map(|it| if has_gap { format!("{name}: {it}") } else { it }));
    }
    wrap(editor, &document, group, &parameters, &arguments)
}
