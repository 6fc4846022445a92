//! The classes around whose tests a member runs without being called.

use sharpsight_navigation::{AnalysisError, Entity};
use sharpsight_semantic::{Constant, MemberKind, Symbol};
use sharpsight_workspace::Control;

use super::fixtures::{Classes, classes_beside, tests_of};
use super::recognition::{by_attribute, is_lifecycle};
use super::vocabulary::{ASSEMBLY_HOOKS, Framework, TestRole};

/// The classes for which a hook, a constructor or an initializer runs. A type stands for its header.
pub fn fixtures_around<'s>(
    entity: Entity<'s>,
    classes: &Classes<'s>,
    control: &Control,
) -> Result<Vec<Entity<'s>>, AnalysisError> {
    let Some(owner) = entity.model().owner_of(entity.symbol) else { return Ok(Vec::new()) };
    let class = entity.related(Symbol::Type(owner));
    let hook = match by_attribute(entity, control)? {
        Some(found) if found.role == TestRole::Hook => found,
        Some(found) if found.attribute == "CollectionDefinition" => {
            return Ok(members_of_collection(class, classes));
        }
        _ if runs_unasked(entity) => return Ok(classes.family(class)),
        _ => return Ok(Vec::new()),
    };
    let family = classes.family(class);
    // A hook in a class that has no tests and no heirs must be meant for other classes.
    let stands_alone =
        family.len() == 1 && !class.is_abstract() && tests_of(class, control)?.is_empty();
    let is_for_all = ASSEMBLY_HOOKS.contains(&hook.attribute.as_str())
        || hook.framework == Framework::TUnit && entity.attributes().any(|it| is_wide(it.text()));
    if !stands_alone && !is_for_all {
        return Ok(family);
    }
    let mut around = classes_beside(entity);
    // NUnit's set-up fixtures cover only their own namespace.
    if hook.framework == Framework::NUnit {
        around.retain(|&other| is_in_namespace(other, namespace_of(class)));
    }
    Ok(around)
}

/// Whether one of TUnit's hooks is for more than its class, as `[Before(Assembly)]` is.
fn is_wide(attribute: &str) -> bool {
    ["Assembly)", "TestSession)", "TestDiscovery)"].iter().any(|end| attribute.ends_with(end))
}

/// The classes that share the fixtures of an xUnit collection, which they name with a string or by
/// the class that defines it.
fn members_of_collection<'s>(definition: Entity<'s>, classes: &Classes<'s>) -> Vec<Entity<'s>> {
    let name_in = |class: Entity, attribute: &str| -> Option<Constant> {
        class.attributes().find(|it| it.name() == attribute)?.arguments().next()?.constant()
    };
    let name = name_in(definition, "CollectionDefinition");
    let belongs = |class: &Entity| {
        let mut marks = class.attributes().filter(|it| it.name() == "Collection");
        name.is_some() && name_in(*class, "Collection") == name
            || marks.any(|mark| mark.text().contains(definition.name()))
    };
    let marked = classes_beside(definition).into_iter().filter(belongs);
    marked.chain([definition]).flat_map(|class| classes.family(class)).collect()
}

fn namespace_of(class: Entity<'_>) -> &str {
    let model = class.model();
    model.owner_of(class.symbol).map_or("", |id| model.type_def(id).namespace.as_str())
}

/// Whether a class is in a namespace, or in one nested in it.
fn is_in_namespace(class: Entity, namespace: &str) -> bool {
    let rest = namespace_of(class).strip_prefix(namespace);
    namespace.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Whether creating and disposing of its class runs it.
pub(super) fn runs_unasked(entity: Entity) -> bool {
    entity.member().is_none_or(|id| is_lifecycle(entity.model(), id))
        || is_stored_in_instance(entity)
}

/// Whether it is a field or an automatic property, and not static.
pub fn is_stored_in_instance(entity: Entity) -> bool {
    let Some(id) = entity.member() else { return false };
    let model = entity.model();
    let member = model.member(id);
    matches!(member.kind, MemberKind::Field | MemberKind::Property)
        && model.has_storage(id)
        && !member.is_static()
}
