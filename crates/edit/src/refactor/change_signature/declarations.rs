//! Rewrites the declared lists of parameters.

use sharpsight_navigation::{Entity, EntitySet, Filter};
use sharpsight_semantic::{Name, Role, Symbol, Ty, TyKind, TypeId};
use sharpsight_syntax::{Kind, Modifiers, Node, Shape, Span};

use super::lists::{Item, WrittenList};
use super::request::{Parts, Wanted};
use super::signature::{Changes, Slot};
use super::snippet::Home;
use super::target::{Target, function_at, parameters_of};
use super::{Editor, docs};
use crate::EditError;
use crate::change::Text;
use crate::code::{Document, Speller};
use crate::proof::spot;

/// One declaration that is being rewritten.
struct Header<'d, 's> {
    home: Home<'d, 's>,
    type_arguments: Vec<(Name, String)>,
    /// Whether a default value would have any effect here.
    takes_defaults: bool,
    /// Whether it is the one that the request names.
    is_subject: bool,
}

pub(super) fn edit<'s>(editor: &mut Editor<'s>, target: &Target<'s>) -> Result<(), EditError> {
    for (position, declaration) in target.declarations.iter().enumerate() {
        let (file, offset) = declaration.at;
        let document = editor.document(file);
        let Some(function) = function_at(&document, offset) else { continue };
        let old = parameters_of(function);
        if old.len() != target.signature.old.len() {
            return Err(document.refusal(offset, "`#if` gives this function other parameters"));
        }
        let home = Home { document: &document, offset };
        let header = Header {
            type_arguments: type_arguments(editor, target, declaration.member, &home)?,
            home,
            takes_defaults: takes_defaults(declaration.member, function),
            is_subject: position == 0,
        };
        let mut items = Vec::new();
        for slot in &target.signature.slots {
            let text = match slot {
                Slot::Added(wanted) => header.new_parameter(editor, wanted)?.into(),
                Slot::Kept(position) => document.part_of(old[*position])?.into(),
                Slot::Altered(position, wanted, changes) => {
                    let parameter = old[*position];
                    header.alter(editor, parameter, wanted, *changes)?;
                    if changes.ty {
                        allow_other_members(editor, &document, function, parameter)?;
                    }
                    document.part_of(parameter)?.into()
                }
            };
            items.push(Item { text, old: slot.old() });
        }
        if target.signature.moves() {
            let list = WrittenList::after(&document, start_of_list(function), &old)?;
            let list = list.ok_or_else(|| document.refusal(offset, "this list cannot be read"))?;
            list.replace(&mut editor.plan.change, items)?;
            docs::edit_tags(editor, &document, function, &target.signature)?;
        }
    }
    Ok(())
}

/// An offset after which only a `>` may come before the list's bracket.
fn start_of_list(function: Node) -> u32 {
    match function.shape() {
        Shape::Method { name, type_params, .. }
        | Shape::LocalFunction { name, type_params, .. }
        | Shape::Delegate { name, type_params, .. }
        | Shape::TypeDecl { name, type_params, .. } => {
            type_params.last().map_or(name.span().end, |last| last.span().end)
        }
        Shape::Constructor { name, .. } | Shape::Property { name, .. } => name.span().end,
        Shape::Operator { op_at, .. } => {
            op_at + function.tree().text()[op_at as usize..].find('(').unwrap_or_default() as u32
        }
        Shape::Conversion { ty, .. } => ty.span().end,
        _ => function.span().start,
    }
}

/// No call binds to an explicit implementation, or to the implementing half of a partial member.
fn takes_defaults(member: Entity, function: Node) -> bool {
    match function.shape() {
        Shape::Method { interface: Some(_), .. } | Shape::Property { interface: Some(_), .. } => {
            false
        }
        Shape::Method { modifiers, body, .. } | Shape::Constructor { modifiers, body, .. } => {
            !modifiers.contains(Modifiers::PARTIAL) || body.is_none()
        }
        Shape::Property { modifiers, .. } if modifiers.contains(Modifiers::PARTIAL) => {
            member.places().iter().any(|&it| function.span().contains(member.name_offset(it)))
        }
        _ => true,
    }
}

impl Header<'_, '_> {
    fn new_parameter(&self, editor: &mut Editor, wanted: &Wanted) -> Result<String, EditError> {
        let mut text = String::new();
        if self.is_subject {
            text += &wanted.attributes.spell(editor, &self.home, &[])?;
        }
        let ty = wanted.ty.spell(editor, &self.home, &self.type_arguments)?;
        text += &format!("{}{ty} {}", wanted.modifiers, wanted.name);
        Ok(text + &self.default_clause(editor, wanted)?)
    }

    fn default_clause(&self, editor: &mut Editor, wanted: &Wanted) -> Result<String, EditError> {
        match wanted.default.as_ref().filter(|_| self.takes_defaults) {
            Some(value) => {
                Ok(format!(" = {}", value.spell(editor, &self.home, &self.type_arguments)?))
            }
            None => Ok(String::new()),
        }
    }

    /// Changes a parameter where it stands. Its name is left to `renames`.
    fn alter(
        &self,
        editor: &mut Editor,
        parameter: Node,
        wanted: &Wanted,
        changes: Changes,
    ) -> Result<(), EditError> {
        let (document, Some(parts)) = (self.home.document, Parts::of(parameter)) else {
            return Ok(());
        };
        if changes == (Changes { name: changes.name, ..Changes::default() }) {
            return Ok(());
        }
        let mut text = Text::default();
        if changes.attributes && self.is_subject {
            text.push(wanted.attributes.spell(editor, &self.home, &[])?);
        } else {
            text.push(document.part(parts.attributes)?);
        }
        if changes.passing {
            text.push(wanted.modifiers.clone());
        } else {
            text.push(document.part(parts.modifiers)?);
        }
        if changes.ty {
            text.push(wanted.ty.spell(editor, &self.home, &self.type_arguments)?);
        } else {
            text.push(document.part(parts.ty)?);
        }
        text.push(document.part(Span::new(parts.ty.end, parts.name.end))?);
        if changes.default {
            text.push(self.default_clause(editor, wanted)?);
        } else {
            text.push(document.part(Span::new(parts.name.end, parameter.span().end))?);
        }
        editor.plan.change.replace(document.part_of(parameter)?, text);
        Ok(())
    }
}

/// What a relative has for the subject's type parameters. Where `Store<T>.Put` gets a `T`, the
/// override in `CartStore : Store<Cart>` gets a `Cart`.
pub(super) fn type_arguments(
    editor: &mut Editor,
    target: &Target,
    member: Entity,
    home: &Home,
) -> Result<Vec<(Name, String)>, EditError> {
    let model = editor.snapshot.model();
    let (Some(subject), Some(relative)) = (target.entity.member(), member.member()) else {
        return Ok(Vec::new());
    };
    let (subject, relative) = (model.member(subject), model.member(relative));
    let name = |id| model.type_param(id).name;
    let of_method = subject.type_params.iter().zip(&relative.type_params);
    let mut found: Vec<_> = of_method.map(|(&a, &b)| (name(a), name(b).to_string())).collect();
    let seen_from = |derived: Ty, base: TypeId| -> &[Ty] {
        let base = EntitySet::of(target.entity.related(Symbol::Type(base)));
        let is_base = |&ty: &Ty| {
            model.definition(ty).is_some_and(|id| base.contains(model, Symbol::Type(id)))
        };
        let found = model.self_and_supertypes(derived).find(is_base);
        found.map_or(&[], |ty| model.type_args(ty))
    };
    let is_spelled = |own: Name| {
        let spells = |it: &Wanted| it.ty.spans_of(own).next().is_some();
        target.signature.slots.iter().any(|slot| match slot {
            Slot::Added(wanted) => spells(wanted),
            _ => slot.altered(|it| it.ty).is_some_and(|it| spells(it)),
        })
    };
    let mut speller = Speller::at(home.document, home.offset);
    let own = &model.type_def(subject.owner).type_params;
    // A class may implement one interface twice, so what the member itself names comes first.
    let named = member.member().and_then(|id| {
        model.signature(id).interface.or(model.overridden(id).map(|base| base.container))
    });
    let views = named.into_iter().chain([model.instance_type(relative.owner)]);
    let arguments = views.map(|ty| seen_from(ty, subject.owner)).find(|it| !it.is_empty());
    for (&parameter, &argument) in own.iter().zip(arguments.unwrap_or_default()) {
        if is_spelled(name(parameter)) {
            found.extend(speller.ty(argument).map(|text| (name(parameter), text)));
        }
    }
    let theirs = &model.type_def(relative.owner).type_params;
    for (&parameter, &argument) in
        theirs.iter().zip(seen_from(model.instance_type(subject.owner), relative.owner))
    {
        if let TyKind::Parameter(own) = model.kind(argument) {
            found.push((name(*own), name(parameter).to_string()));
        }
    }
    speller.finish(&mut editor.plan.change)?;
    Ok(found)
}

/// The `Count` of `items.Count` is meant to be another member once `items` has another type.
fn allow_other_members(
    editor: &mut Editor,
    document: &Document,
    function: Node,
    parameter: Node,
) -> Result<(), EditError> {
    let Shape::Parameter { name, .. } = parameter.shape() else { return Ok(()) };
    let is_its_name = |node: &Node| node.kind() == Kind::Name && node.text() == name.text();
    let mut spans = Vec::new();
    for used in function.descendants().filter(is_its_name) {
        let mut operand = used;
        while let Some(outer) = operand.parent().filter(|it| it.text().ends_with('!')) {
            operand = outer;
        }
        let Some(parent) = operand.parent() else { continue };
        spans.push(match parent.shape() {
            Shape::MemberAccess { target, name } if target == operand => name.span(),
            Shape::ElementAccess { bracket_at, .. } => Span::new(bracket_at, bracket_at + 1),
            Shape::ConditionalAccess { access, .. } => {
                let first = access.descendants().find(|it| it.kind() == Kind::Name);
                Span::new(operand.span().end, first.unwrap_or(access).span().end)
            }
            Shape::ForEach { collection, .. } => {
                Span::new(parent.span().start, collection.span().end)
            }
            Shape::Binary { op_at, .. } => Span::new(op_at, op_at + 1),
            _ => operand.span(),
        });
    }
    let (snapshot, file) = (editor.snapshot, document.file);
    let filter = Filter::of_words([name.name().to_string()]);
    let offsets = filter.scan(snapshot, &[file], editor.control, |_, facts| {
        let is_variable = |symbol: &Symbol| matches!(symbol, Symbol::Parameter { .. });
        let uses = facts
            .uses
            .iter()
            .filter(|it| it.role != Role::Name || !it.target.as_ref().is_ok_and(is_variable));
        uses.map(|it| it.at).filter(|&at| spans.iter().any(|span| span.contains(at))).collect()
    })?;
    for offset in offsets {
        let (path, offset) = spot(snapshot, (file, offset));
        editor.plan.intent.rebound.insert((path.to_owned(), offset));
    }
    Ok(())
}
