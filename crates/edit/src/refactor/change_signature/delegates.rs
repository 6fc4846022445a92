//! Mends what becomes a delegate whose signature changes: lambdas, method groups and handlers.

use rayon::prelude::*;
use sharpsight_navigation::{AnalysisError, Entity, EntitySet, Scope};
use sharpsight_semantic::{BodyKind, BodySite, Bound, BoundId, Symbol};
use sharpsight_syntax::{LambdaKind, Node, Shape, Span, lexemes};

use super::Editor;
use super::lists::{Item, WrittenList};
use super::method_groups::{self, lambda_name};
use super::request::{Parts, Wanted};
use super::signature::{Changes, Slot};
use super::snippet::Home;
use super::target::{Target, Usage, UsageKind, parameters_of};
use crate::EditError;
use crate::change::Text;
use crate::code::{Document, Speller};

/// The lambdas and method groups that become a delegate. No word marks them, so all code is bound.
pub(super) fn conversions_to(
    editor: &Editor,
    delegate: Entity,
) -> Result<Vec<Usage>, AnalysisError> {
    let (snapshot, model, set) = (editor.snapshot, delegate.model(), EntitySet::of(delegate));
    let files = Scope::seeing(snapshot, [delegate]).files();
    let is_code =
        |site: &&BodySite| !matches!(site.kind, BodyKind::Doc { .. } | BodyKind::Directives);
    let sites: Vec<_> =
        files.iter().flat_map(|&file| snapshot.bodies(file)).filter(is_code).collect();
    let semantics = snapshot.semantics(editor.control);
    let in_site = |site: &BodySite| {
        let body = semantics.body(site)?;
        let is_delegate = |id: BoundId| {
            body[id]
                .ty
                .and_then(|ty| model.definition(ty))
                .is_some_and(|it| set.contains(model, Symbol::Type(it)))
        };
        let mut found = Vec::new();
        for id in body.descendants().filter(|&id| is_delegate(id)) {
            let function = match body.shape(id) {
                Bound::Convert { operand: inner, .. }
                | Bound::DelegateCreation { function: inner } => inner,
                _ => id,
            };
            let span = match body.shape(function) {
                Bound::MethodReference { site, .. } => site,
                Bound::Lambda { .. } => body[function].span,
                _ => continue,
            };
            found.push(Usage {
                kind: UsageKind::Conversion,
                file: site.place.file,
                at: span.start,
                site: span,
                symbol: None,
            });
        }
        Ok(found)
    };
    let found: Result<Vec<_>, AnalysisError> = sites.into_par_iter().map(in_site).collect();
    Ok(found?.into_iter().flatten().collect())
}

/// Changes the methods that handle an event of the delegate too, since no lambda can stand for those.
pub(super) fn add_handlers<'s>(
    editor: &mut Editor<'s>,
    targets: &mut Vec<Target<'s>>,
) -> Result<(), EditError> {
    let (delegate, mut seen, mut handlers) = (&targets[0], EntitySet::default(), Vec::new());
    for usage in delegate
        .usages
        .iter()
        .filter(|it| it.kind == UsageKind::Conversion && delegate.signature.reshapes())
    {
        let document = editor.document(usage.file);
        let group = method_groups::expression_at(&document, usage.site);
        let code = document.code_at(usage.at, editor.control)?;
        let Some(Bound::MethodReference { method, .. }) = code.node_at(group).map(|it| it.shape())
        else {
            continue;
        };
        let handler = match editor.snapshot.model().member(method.id).local_at() {
            Some(at) => {
                sharpsight_navigation::variables::declared_at(editor.snapshot, usage.file, at)
            }
            None => Some(Entity::new(editor.snapshot, Symbol::Member(method.id))),
        };
        let Some(handler) =
            handler.filter(|&it| method_groups::is_handler(group) && seen.insert(it))
        else {
            continue;
        };
        let mut target = match Target::of(editor, handler) {
            Ok(target) if target.signature.old.len() == delegate.signature.old.len() => target,
            _ => {
                return Err(
                    document.refusal(usage.at, "this handler's signature is not ours to change")
                );
            }
        };
        // A handler keeps its own names and default values.
        let own = |slot: &Slot| match slot {
            Slot::Altered(old, wanted, changes) => {
                let wanted =
                    Wanted { key: target.signature.old[*old].name, ..Wanted::clone(wanted) };
                Slot::Altered(
                    *old,
                    wanted.into(),
                    Changes { name: false, default: false, attributes: false, ..*changes },
                )
            }
            other => other.clone(),
        };
        target.signature.slots = delegate.signature.slots.iter().map(own).collect();
        target.check_is_ours(editor)?;
        target.find_usages(editor)?;
        for &member in &target.members {
            seen.insert(member);
        }
        handlers.push(target);
    }
    // Where a handler becomes the delegate, it still fits.
    let is_same = |a: &Usage, b: &Usage| a.file == b.file && a.site == b.site;
    for handler in &mut handlers {
        let both: Vec<_> = handler
            .usages
            .extract_if(.., |it| targets[0].usages.iter().any(|other| is_same(it, other)))
            .collect();
        targets[0].usages.retain(|it| !both.iter().any(|other| is_same(it, other)));
    }
    targets.extend(handlers);
    Ok(())
}

pub(super) fn edit_conversion<'s>(
    editor: &mut Editor<'s>,
    target: &Target<'s>,
    usage: &Usage,
) -> Result<(), EditError> {
    if !target.signature.reshapes() {
        return Ok(());
    }
    let document = editor.document(usage.file);
    let mut node = document.node_covering(usage.site);
    while let Shape::Parenthesized { expr } = node.shape() {
        node = expr;
    }
    match node.shape() {
        // `delegate { }` fits any parameters.
        Shape::Lambda { params: None, .. } => Ok(()),
        Shape::Lambda { kind, .. } => edit_lambda(editor, target, &document, node, kind),
        _ => wrap_group(editor, target, &document, usage),
    }
}

/// Where the parenthesis before a lambda's parameters is.
pub(super) fn open_parenthesis(lambda: Node) -> Option<u32> {
    let Shape::Lambda { attributes, return_type, body, .. } = lambda.shape() else { return None };
    let start = return_type.or(attributes.last()).map_or(lambda.span().start, |it| it.span().end);
    let header = &lambda.tree().text()[start as usize..body.span().start as usize];
    lexemes(header)
        .into_iter()
        .find(|it| &header[it.span.range()] == "(")
        .map(|it| start + it.span.start)
}

fn edit_lambda(
    editor: &mut Editor,
    target: &Target,
    document: &Document,
    lambda: Node,
    kind: LambdaKind,
) -> Result<(), EditError> {
    let (old, signature) = (parameters_of(lambda), &target.signature);
    let home = Home { document, offset: lambda.span().start };
    let is_typed = kind == LambdaKind::AnonymousMethod
        || old.iter().any(|it| matches!(it.shape(), Shape::Parameter { ty: Some(_), .. }));
    if old.len() != signature.old.len() || !is_typed && !signature.moves() {
        return Ok(());
    }
    let mut items = Vec::new();
    for slot in &signature.slots {
        let mut start = |wanted: &Wanted| -> Result<String, EditError> {
            let ty =
                if is_typed { wanted.ty.spell(editor, &home, &[])? + " " } else { String::new() };
            Ok(format!("{}{ty}", wanted.modifiers.replace("params ", "")))
        };
        let text = match slot {
            Slot::Added(wanted) => Text::of(start(wanted)?).then(lambda_name(&wanted.key, lambda)),
            Slot::Altered(position, wanted, changes) if changes.ty || changes.passing => {
                let name = Parts::of(old[*position]).map_or(Span::default(), |it| it.name);
                Text::of(start(wanted)?).then(document.part(name)?)
            }
            Slot::Kept(position) | Slot::Altered(position, ..) => {
                document.part_of(old[*position])?.into()
            }
        };
        items.push(Item { text, old: slot.old() });
    }
    if kind == LambdaKind::Simple {
        let list = Text::joined(items.into_iter().map(|it| it.text), ", ");
        editor.plan.change.replace(document.part_of(old[0])?, Text::of("(").then(list).then(")"));
    } else if let Some(open) = open_parenthesis(lambda)
        && let Some(list) = WrittenList::after(document, open, &old)?
    {
        list.replace(&mut editor.plan.change, items)?;
    }
    Ok(())
}

/// The method keeps its signature, and a lambda passes it what it took before.
fn wrap_group<'s>(
    editor: &mut Editor<'s>,
    target: &Target<'s>,
    document: &Document<'s>,
    usage: &Usage,
) -> Result<(), EditError> {
    let (group, signature) =
        (method_groups::expression_at(document, usage.site), &target.signature);
    let code = document.code_at(usage.at, editor.control)?;
    let Some(bound) = code.node_at(group).filter(|_| signature.moves()) else { return Ok(()) };
    if let Some(reason) = method_groups::obstacle(document, &code, group) {
        return Err(document.refusal(usage.at, reason));
    }
    if let Some(removed) = signature.removed().next() {
        let reason = format!("{} still takes `{}`", group.text(), signature.old[removed].name);
        return Err(document.refusal(usage.at, reason));
    }
    let given = method_groups::delegate_parameters(document, bound);
    let names: Vec<_> = signature.old.iter().map(|it| lambda_name(&it.name, group)).collect();
    let is_typed = signature
        .slots
        .iter()
        .any(|it| signature.passing(it).ref_kind != sharpsight_syntax::RefKind::None);
    let mut speller = Speller::at(document, usage.at);
    let mut parameters = Vec::new();
    for slot in &signature.slots {
        let (start, name) = match slot {
            Slot::Added(wanted) if is_typed => {
                let ty = wanted.ty.spell(editor, &Home { document, offset: usage.at }, &[])?;
                (format!("{}{ty} ", wanted.modifiers), lambda_name(&wanted.key, group))
            }
            Slot::Added(wanted) => (String::new(), lambda_name(&wanted.key, group)),
            Slot::Kept(old) | Slot::Altered(old, ..) => {
                let typed = given.get(*old).filter(|_| is_typed);
                let start = typed.and_then(|it| {
                    Some(format!("{}{} ", method_groups::keyword(it.ref_kind), speller.ty(it.ty)?))
                });
                (start.unwrap_or_default(), names[*old].clone())
            }
        };
        parameters.push(start + &name);
    }
    speller.finish(&mut editor.plan.change)?;
    let arguments: Vec<_> = signature
        .old
        .iter()
        .zip(&names)
        .map(|(old, name)| format!("{}{name}", old.passing.keyword()))
        .collect();
    method_groups::wrap(editor, document, group, &parameters, &arguments)
}
