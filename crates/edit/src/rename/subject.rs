//! Checks what a rename was asked to do: that the symbol has a name of its own, and the new name.

use sharpsight_navigation::{AnalysisError, Entity, EntityKind, ErrorKind};
use sharpsight_semantic::{MemberKind, Symbol};
use sharpsight_syntax::identifier_at;

use super::refusal;

/// What is renamed when `entity` is asked for. A constructor or finalizer stands for its type.
pub(super) fn renamed_for(entity: Entity) -> Result<Entity, AnalysisError> {
    let model = entity.model();
    let name = entity.full_name();
    if let Some(assembly) = entity.assembly() {
        return Err(refusal(format!("{name} is compiled, in {assembly}")));
    }
    let Some(id) = entity.member() else {
        let kind = entity.kind();
        if entity.location().is_none() && kind != EntityKind::Namespace {
            return Err(refusal(format!("the {kind} `{name}` has no declaration in source")));
        }
        return Ok(entity);
    };
    let member = model.member(id);
    let is_finalizer = member.kind == MemberKind::Method && member.name == "Finalize";
    if member.kind == MemberKind::Constructor || is_finalizer {
        return Ok(entity.related(Symbol::Type(member.owner)));
    }
    if matches!(member.kind, MemberKind::Operator | MemberKind::Conversion | MemberKind::Indexer) {
        return Err(refusal(format!("{name} has no name of its own")));
    }
    // The property of `record Point(int X)` is synthesized too, but its parameter spells its name.
    let is_spelled = model.place(id).is_some_and(|place| place.declarator.is_some());
    if member.is_synthesized() && !is_spelled {
        return Err(refusal(format!("{name} is declared by the compiler")));
    }
    Ok(entity)
}

/// The identifier that the caller wrote, without `@` or escapes.
pub(super) fn checked_name(subject: Entity, written: &str) -> Result<String, AnalysisError> {
    let invalid = |message| Err(AnalysisError::new(ErrorKind::InvalidName, message));
    let written = written.trim();
    let mut simple_name = written;
    // The new name of the namespace `Shop.Carts` may be written as `Shop.Baskets`.
    if subject.kind() == EntityKind::Namespace
        && let Some((outer, _)) = subject.name().rsplit_once('.')
        && let Some(rest) = written.strip_prefix(&format!("{outer}."))
    {
        simple_name = rest;
    }
    let name = match identifier_at(simple_name, 0) {
        Some((span, name)) if span.end as usize == simple_name.len() => name,
        _ => return invalid(format!("`{written}` is not a C# identifier")),
    };
    if subject.name().rsplit('.').next() == Some(&*name) {
        return invalid(format!("{} has that name already", subject.short_name()));
    }
    Ok(name.into_owned())
}
