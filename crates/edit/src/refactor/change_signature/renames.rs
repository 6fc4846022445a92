//! Gives parameters their new names: in declarations, bodies, doc comments and named arguments.

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{At, Entity, Filter, Scope, name_of};
use sharpsight_semantic::{Name, Role, Symbol};
use sharpsight_syntax::{Kind, Shape, Span};

use super::method_groups::expression_at;
use super::target::{Declaration, Target, function_at, parameters_of};
use super::{Editor, outside};
use crate::EditError;
use crate::change::Text;
use crate::code::{Document, escaped};
use crate::proof::{declaration, spot};

/// The parameter at a position of a declaration, with the span of its name.
pub(super) fn parameter_at<'s>(
    editor: &Editor<'s>,
    declared: &Declaration<'s>,
    position: usize,
) -> Option<(Entity<'s>, Span)> {
    let (file, offset) = declared.at;
    let document = editor.document(file);
    let node = *parameters_of(function_at(&document, offset)?).get(position)?;
    let Shape::Parameter { name, .. } = node.shape() else { return None };
    let symbol = Symbol::Parameter { name: name.name(), owner: declared.member.member() };
    let declared_at = Some((file, name.span().start));
    Some((Entity { snapshot: editor.snapshot, symbol, declared_at, lambda: None }, name.span()))
}

/// The property that a record's parameter declares.
pub(super) fn property_of<'s>(target: &Target<'s>, name: Name) -> Option<Entity<'s>> {
    let record = target.record()?;
    let (model, Symbol::Type(id)) = (record.model(), record.symbol) else { return None };
    let mut members = model.members_named(id, name).into_iter();
    Some(record.related(Symbol::Member(members.find(|&it| model.member(it).is_synthesized())?)))
}

pub(super) fn edit<'s>(editor: &mut Editor<'s>, target: &Target<'s>) -> Result<(), EditError> {
    let snapshot = editor.snapshot;
    for (position, wanted) in target.signature.renamed() {
        let old = target.signature.old[position].name;
        let (mut renamed, mut files) = (FxHashMap::default(), FxHashSet::default());
        for declared in &target.declarations {
            // An override that has a name of its own for the parameter keeps it.
            let found = parameter_at(editor, declared, position);
            let Some((parameter, span)) = found.filter(|(it, _)| it.name() == old.as_str()) else {
                continue;
            };
            let file = declared.at.0;
            renamed.insert(spot(snapshot, (file, span.start)), (file, span, false));
            files.extend(&snapshot.source(file).ids);
            // All parts of a type see the parameters of its primary constructor.
            let owner =
                declared.member.declaring_type().filter(|_| declared.member.is_synthesized());
            files.extend(owner.iter().flat_map(Entity::places).map(|place| place.file));
            outside::rename(editor, parameter, wanted.key)?;
            outside::add_naming_attributes(editor, declared.member, old);
        }
        files.extend(target.usages.iter().map(|usage| usage.file));
        if let Some(property) = property_of(target, old) {
            files.extend(Scope::seeing(snapshot, [property]).files());
            outside::rename(editor, property, wanted.key)?;
            outside::add_unseen_uses(editor, property)?;
            editor.plan.intent.filter.words.extend([old, wanted.key].map(|it| it.to_string()));
        } else if let Some(Entity { symbol: Symbol::Type(id), .. }) = target.record()
            && let Some(at) = target.entity.location()
        {
            let name = snapshot.model().type_def(id).name;
            let reason = format!(
                "`{old}` stands for a property that {name} inherits or declares, so use rename_symbol"
            );
            return Err(EditError::Refused(vec![crate::Conflict::at(at, reason)]));
        }
        let is_renamed = |symbol: Symbol, at: At| {
            name_of(snapshot.model(), symbol) == old
                && declaration(snapshot, symbol, at)
                    .is_some_and(|it| renamed.contains_key(&spot(snapshot, it)))
        };
        let files: Vec<_> = files.into_iter().collect();
        let filter = Filter::of_words([old.to_string()]);
        let uses = filter.scan(snapshot, &files, editor.control, |site, facts| {
            let file = site.place.file;
            let spelled = facts.uses.iter().filter(|it| matches!(it.role, Role::Name | Role::Doc));
            let found = spelled.filter(|it| {
                it.target.as_ref().is_ok_and(|&symbol| is_renamed(symbol, (file, it.site.start)))
            });
            found.map(|it| (file, it.site, it.role == Role::Doc)).collect()
        })?;
        for (file, span, is_in_xml) in uses.into_iter().chain(renamed.into_values()) {
            let document = editor.document(file);
            let name = if is_in_xml { wanted.key.as_str() } else { &wanted.name };
            let mut text = Text::standing_for(name, document.part(span)?);
            if !is_in_xml && let Some((start, label)) = lent_name(&document, span, old) {
                if start == span.start {
                    text = Text::of(label).then(text);
                } else {
                    editor.plan.change.replace(document.part(Span::empty(start))?, label);
                }
            }
            editor.plan.change.replace(document.part(span)?, text);
        }
    }
    Ok(())
}

/// In `new { id }` and `(id, 1)`, a name also names the member, which must keep that name. This gives
/// the label that says so, and where it goes.
fn lent_name(document: &Document, span: Span, old: Name) -> Option<(u32, String)> {
    let value = expression_at(document, span);
    let (holder, name) = (value.parent()?, escaped(&old));
    let label = match holder.shape() {
        Shape::AnonymousObject { .. } => format!("{name} = "),
        Shape::Argument { name: None, .. } => {
            let tuple = holder.parent().filter(|it| it.kind() == Kind::Tuple)?;
            let is_assigned =
                matches!(tuple.parent()?.shape(), Shape::Assignment { left, .. } if left == tuple);
            let is_read = document.text().contains(&format!(".{name}"));
            (is_read && !is_assigned).then(|| format!("{name}: "))?
        }
        _ => return None,
    };
    Some((value.span().start, label))
}
