//! What would run differently after a deletion, though nothing names what is deleted.

use sharpsight_frameworks::{Site, stores_all_fields};
use sharpsight_navigation::{Blindness, Entity, EntityKind, Family, find_references};
use sharpsight_semantic::Symbol;
use sharpsight_syntax::{Kind, Node, Shape};

use super::selection::{Selection, members_of};
use crate::code::declarations::Declaration;
use crate::refactor::Plan;
use crate::refactor::initializers::{Run, has_initializer, is_state};
use crate::{Conflict, EditError};

/// Adds the risks to a plan, and gives the conflicts.
pub(super) fn check(selection: &Selection, plan: &mut Plan) -> Result<Vec<Conflict>, EditError> {
    let mut conflicts = Vec::new();
    for entity in selection.outermost() {
        conflicts.extend(check_one(selection, entity, plan)?);
        add_unseen_users(selection, entity, plan)?;
    }
    Ok(conflicts)
}

/// Whether something can go with no conflict and no risk of its own.
pub(super) fn is_inert<'s>(
    selection: &Selection<'_, 's>,
    entity: Entity<'s>,
) -> Result<bool, EditError> {
    let mut plan = Plan::default();
    Ok(check_one(selection, entity, &mut plan)?.is_empty() && plan.risks.is_empty())
}

fn add_unseen_users<'s>(
    selection: &Selection<'_, 's>,
    entity: Entity<'s>,
    plan: &mut Plan,
) -> Result<(), EditError> {
    let (links, uses) = (selection.links, selection.uses_of(entity)?);
    let mut sites = uses.blindness.sites.clone();
    sites.retain(|it| !it.enclosing.is_some_and(|user| selection.has(user)));
    plan.add_unseen_uses(
        links,
        entity,
        &Blindness { sites, gaps: uses.blindness.gaps.clone(), ..Blindness::default() },
    )?;
    let known = plan.risks.len();
    plan.add_frameworks(links, entity);
    // One member that a framework calls says it for its type.
    for member in members_of(entity) {
        if plan.risks.len() == known
            && !(member.is_synthesized() && member.name() == "EqualityContract")
        {
            plan.add_frameworks(links, member);
        }
    }
    Ok(())
}

fn check_one<'s>(
    selection: &Selection<'_, 's>,
    entity: Entity<'s>,
    plan: &mut Plan,
) -> Result<Vec<Conflict>, EditError> {
    let (Some(owner), Some(location)) = (entity.declaring_type(), entity.location()) else {
        return Ok(Vec::new());
    };
    let (name, mut conflicts) = (entity.short_name(), Vec::new());
    if selection.has(owner) {
        return Ok(conflicts);
    }
    let is_constructor = entity.kind() == EntityKind::Constructor;
    let is_finalizer = entity
        .places()
        .iter()
        .any(|it| entity.snapshot.outline(it.file).node(it.node).kind() == Kind::Destructor);
    let is_initializer = entity.attributes().any(|it| it.name() == "ModuleInitializer");
    if is_finalizer || is_initializer || is_constructor && entity.is_static() {
        if Declaration::all_of(entity).iter().any(|it| !has_empty_body(it.node())) {
            conflicts
                .push(Conflict::at(location, "the runtime runs this, though nothing calls it"));
        }
        return Ok(conflicts);
    }
    if is_constructor {
        check_constructor(selection, entity, owner, plan)?;
    }
    if has_initializer(entity)
        && let Some(effect) = Run::of(entity, selection.reader.control)?.effect
    {
        let message = format!("the initializer of {name} {}, and would no longer run", effect.what);
        if effect.is_sure {
            conflicts.push(Conflict::at(effect.location, message));
        } else {
            plan.add_risk(message, Site::at(entity.snapshot, effect.location));
        }
    }
    if is_state(entity) && !entity.is_static() {
        if stores_all_fields(owner) {
            plan.add_risk(
                format!("{name} is a part of how {} is laid out or stored", owner.short_name()),
                [],
            );
        } else if owner.kind() == EntityKind::Record {
            plan.add_risk(
                format!("{name} takes part in the equality and the text of {}", owner.short_name()),
                [],
            );
        }
    }
    conflicts.extend(check_dispatch(selection, entity, plan)?);
    Ok(conflicts)
}

fn has_empty_body(declaration: Node) -> bool {
    declaration.children().any(|it| it.kind() == Kind::Block && it.children().len() == 0)
}

fn check_constructor<'s>(
    selection: &Selection<'_, 's>,
    entity: Entity<'s>,
    owner: Entity<'s>,
    plan: &mut Plan,
) -> Result<(), EditError> {
    let (name, ty) = (entity.short_name(), owner.short_name());
    let is_owner = |it: Option<Entity>| it.is_some_and(|it| it.id() == owner.id());
    let registered =
        selection.registrations()?.iter().filter(|it| is_owner(it.implementation_type));
    let sites: Vec<_> =
        registered.filter_map(|it| Site::at(entity.snapshot, it.location)).collect();
    if !entity.is_private()
        && (!sites.is_empty() || selection.links.to(owner).iter().any(|link| link.is_sure))
    {
        plan.add_risk(
            format!("a container or a framework creates {ty}, and may call {name}"),
            sites,
        );
    }
    // `Activator.CreateInstance<Cart>()` and a serializer name the type, and not its constructor.
    let takes_nothing =
        entity.member().is_some_and(|id| entity.model().signature(id).parameters.is_empty());
    if takes_nothing && !entity.is_private() {
        let uses = find_references(owner, true, selection.reader.control)?.found;
        let is_handed_over = |source: &str| {
            source.contains(&format!("<{}>", owner.name())) && source.contains("CreateInstance")
                || source.contains(&format!("typeof({})", owner.name()))
        };
        let sites: Vec<_> = uses
            .iter()
            .filter_map(|it| Site::at(entity.snapshot, it.location))
            .filter(|it| is_handed_over(&it.source))
            .collect();
        if !sites.is_empty() {
            plan.add_risk(format!("reflection may create {ty} through {name}"), sites);
        }
    }
    let stays = |it: &Entity| {
        it.kind() == EntityKind::Constructor && !it.is_static() && !selection.has(*it)
    };
    if !members_of(owner).iter().any(stays) {
        plan.notes.push(format!("{ty} gets a default constructor"));
    }
    Ok(())
}

/// A call of a base member that reaches this one would run another.
fn check_dispatch<'s>(
    selection: &Selection<'_, 's>,
    entity: Entity<'s>,
    plan: &mut Plan,
) -> Result<Vec<Conflict>, EditError> {
    let (model, name) = (entity.model(), entity.short_name());
    let (Some(id), Some(location)) = (entity.member(), entity.location()) else {
        return Ok(Vec::new());
    };
    let above = Family::of(entity).above;
    let lasting: Vec<_> = above.iter().filter(|&&base| !selection.has(base)).collect();
    let is_only_a_relay =
        || Declaration::all_of(entity).iter().all(|it| only_calls_base(it.node()));
    if lasting.is_empty() {
        let member = model.member(id);
        let has_unknown_base =
            model.supertypes(model.instance_type(member.owner)).unknown.is_some();
        if above.is_empty() && has_unknown_base && !entity.is_static() {
            if member.is_override() || member.is_explicit_implementation {
                return Ok(vec![Conflict::at(
                    location,
                    format!(
                        "{name} overrides or implements a member that is not known, which may be called"
                    ),
                )]);
            } else if entity.accessibility() == Some("public")
                && !matches!(entity.kind(), EntityKind::Field | EntityKind::Constructor)
            {
                plan.add_risk(
                    format!("{name} may implement a member of a type that is not known"),
                    [],
                );
            }
        }
        return Ok(Vec::new());
    }
    let overridden = model.overridden(id).map(|base| entity.related(Symbol::Member(base.id)));
    if let Some(duty) =
        overridden.or(Some(*lasting[0])).filter(|it| it.is_abstract() && !selection.has(*it))
    {
        let advice = if duty.assembly().is_none() {
            ": delete that, and its implementations go with it"
        } else {
            ""
        };
        return Ok(vec![Conflict::at(
            location,
            format!("{name} implements {}{advice}", duty.short_name()),
        )]);
    }
    if is_only_a_relay() {
        return Ok(Vec::new());
    }
    let instead = overridden.unwrap_or(*lasting[0]).short_name();
    if lasting.iter().any(|base| base.assembly().is_some()) {
        return Ok(vec![Conflict::at(
            location,
            format!("compiled code may call {name}, and would run {instead}"),
        )]);
    }
    let references = find_references(entity, false, selection.reader.control)?.found;
    let through_base = references.iter().filter(|it| {
        it.via.is_some_and(|via| lasting.iter().any(|base| base.symbol == via.symbol))
            && it.kind != sharpsight_navigation::ReferenceKind::Doc
            && !it.enclosing.is_some_and(|user| selection.has(user))
    });
    Ok(through_base
        .map(|it| {
            Conflict::at(it.location, format!("this may run {name}, and would run {instead}"))
        })
        .collect())
}

/// Whether a method is `override void Run(int a) => base.Run(a);`, with no attribute.
fn only_calls_base(method: Node) -> bool {
    let Shape::Method { attributes, name, params, body: Some(body), .. } = method.shape() else {
        return false;
    };
    let parameter = |it: Node| {
        if let Shape::Parameter { name, .. } = it.shape() {
            name.text().to_owned()
        } else {
            String::new()
        }
    };
    let call = format!(
        "base.{}({})",
        name.text(),
        params.iter().map(parameter).collect::<Vec<_>>().join(",")
    );
    let code: String = body.text().split_whitespace().collect();
    attributes.is_empty()
        && [format!("=>{call}"), format!("{{{call};}}"), format!("{{return{call};}}")]
            .contains(&code.trim_end_matches(';').to_owned())
}
