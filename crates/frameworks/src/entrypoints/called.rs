//! What a host calls because of its name, base, interface or attribute.

use sharpsight_navigation::{Entity, inputs_of, project_of};
use sharpsight_project::OutputKind;
use sharpsight_semantic::{
    BodyKind, Known, MemberId, MemberKind, Qualify, Symbol, Ty, TyKind, TypeFlags, TypeId,
};

use super::controllers::{is_own, public_methods};
use super::pages::inherited_authorization;
use super::{Class, EntryKind, EntryPoint, template};
use crate::attributes::{Attribute, attributes_of, authorization, parameter_attributes};
use crate::context::{Context, Evidence};
use crate::startup::{Action, Setup, Value, one_line};
use crate::tables;
use crate::tables::simple_name;

/// Top-level statements, which win over any `Main`; or else each `Main` of an executable.
pub(super) fn mains<'s>(cx: &Context<'s>) -> Vec<EntryPoint<'s>> {
    let (snapshot, model) = (cx.snapshot, cx.model);
    let mut found = Vec::new();
    for id in model.compilation_ids().filter(|&id| {
        matches!(inputs_of(snapshot, id).output_kind, OutputKind::Exe | OutputKind::WinExe)
    }) {
        let first_statement = |file| {
            let mut members = snapshot.outline(file).root().children();
            let statement =
                members.find(|member| member.kind() == sharpsight_syntax::Kind::GlobalStatement)?;
            let site = snapshot.bodies(file).iter().find(|site| site.kind == BodyKind::TopLevel)?;
            let entry = EntryPoint::new(
                EntryKind::Main,
                cx.location(file, statement.span().start),
                Evidence::Bound,
            );
            Some(EntryPoint {
                handler: site.owner.map(|program| cx.entity(program)),
                detail: Some("top-level statements".to_owned()),
                ..entry
            })
        };
        let methods = || {
            let files =
                snapshot.files_of(id).filter(|&file| snapshot.outline(file).may_mention("Main"));
            let named = files
                .flat_map(|file| model.types_in(file))
                .flat_map(|(owner, _)| model.members_named(owner, "Main".into()));
            let mains =
                named.filter(|&id| can_be_main(cx, id)).map(|id| cx.entity(Symbol::Member(id)));
            mains
                .filter_map(|main| EntryPoint::handled_by(EntryKind::Main, main, Evidence::Bound))
                .collect()
        };
        found.extend(
            snapshot
                .files_of(id)
                .find_map(first_statement)
                .map_or_else(methods, |entry| vec![entry]),
        );
    }
    found
}

fn can_be_main(cx: &Context, id: MemberId) -> bool {
    let (model, member, signature) = (cx.model, cx.model.member(id), cx.model.signature(id));
    let takes_arguments = |ty: Ty| match *model.kind(ty) {
        TyKind::Array { element, rank: 1 } => model.is(element, Known::String),
        _ => false,
    };
    member.kind == MemberKind::Method
        && member.is_static()
        && member.type_params.is_empty()
        && (model.is(signature.ty, Known::Void)
            || model.is(signature.ty, Known::Int)
            || cx.name_of(signature.ty) == "Task")
        && signature.parameters.len() <= 1
        && signature.parameters.iter().all(|parameter| takes_arguments(parameter.ty))
}

/// The methods of some names that a class declares or inherits from source, best name and nearest
/// class first.
fn methods_named(cx: &Context, class: TypeId, names: &[&str]) -> Vec<MemberId> {
    let chain = cx.source_chain(class);
    let named = |name: &&str| {
        let members = chain.iter().flat_map(|&owner| cx.model.members(owner));
        members.filter(|&id| cx.model.member(id).name == *name).collect::<Vec<_>>()
    };
    names.iter().flat_map(named).collect()
}

/// The method of a type that a framework calls; the type itself if its source has none.
pub(super) fn method_of<'s>(cx: &Context<'s>, ty: Ty, names: &[&str]) -> Option<Entity<'s>> {
    let class = cx.model.definition(ty)?;
    Some(
        cx.entity(
            methods_named(cx, class, names)
                .first()
                .map_or(Symbol::Type(class), |&id| Symbol::Member(id)),
        ),
    )
}

fn callable<'s>(
    cx: &Context<'s>,
    kind: EntryKind,
    class: TypeId,
    id: MemberId,
    evidence: Evidence,
) -> Option<EntryPoint<'s>> {
    let own = authorization::among(cx, &attributes_of(cx, Symbol::Member(id)));
    let authorization =
        authorization::combined(inherited_authorization(cx, class).into_iter().chain(own));
    Some(EntryPoint {
        authorization,
        ..EntryPoint::handled_by(kind, cx.entity(Symbol::Member(id)), evidence)?
    })
}

/// The overrides of a gRPC service, whose generated base declares one method for each call.
pub(super) fn grpc_methods<'s>(
    cx: &Context<'s>,
    class: TypeId,
    mapped: &EntryPoint<'s>,
) -> Vec<EntryPoint<'s>> {
    let takes_context = |id: MemberId| {
        cx.model
            .signature(id)
            .parameters
            .last()
            .is_some_and(|last| cx.name_of(last.ty).ends_with("CallContext"))
    };
    let methods = public_methods(cx, class).into_iter().map(|overrides| overrides[0]);
    let served = methods.filter(|&id| {
        takes_context(id)
            && !cx.entity(Symbol::Member(id)).location().is_some_and(|at| at.is_generated)
    });
    let entry = |found: EntryPoint<'s>| EntryPoint {
        authorization: authorization::combined(
            mapped.authorization.iter().chain(&found.authorization).cloned(),
        ),
        is_by_name: mapped.is_by_name,
        application: mapped.application,
        ..found
    };
    let found: Vec<_> = served
        .filter_map(|id| callable(cx, EntryKind::Grpc, class, id, Evidence::Bound))
        .map(entry)
        .collect();
    let whole = || {
        EntryPoint::handled_by(EntryKind::Grpc, cx.entity(Symbol::Type(class)), Evidence::Bound)
            .map(entry)
    };
    if found.is_empty() { whole().into_iter().collect() } else { found }
}

pub(super) fn by_frameworks<'s>(cx: &Context<'s>, class: &Class) -> Vec<EntryPoint<'s>> {
    let mut found = by_attributes(cx, class);
    if cx.model.type_def(class.id).flags.contains(TypeFlags::ABSTRACT) {
        return found;
    }
    let entity = cx.entity(Symbol::Type(class.id));
    for &(dotted, kind, names) in &tables::CALLED_TYPES {
        for (ty, evidence) in
            class.ancestry.iter().filter_map(|&(ty, file)| Some((ty, cx.is(ty, dotted, file)?)))
        {
            match kind {
                EntryKind::HubMethod => {
                    let methods = public_methods(cx, class.id)
                        .into_iter()
                        .filter(|overrides| is_own(cx, overrides));
                    found.extend(methods.filter_map(|overrides| {
                        callable(cx, kind, class.id, overrides[0], evidence)
                    }));
                }
                EntryKind::HostedService if found.iter().any(|entry| entry.kind == kind) => {}
                _ => {
                    let message = cx
                        .model
                        .kind(ty)
                        .components()
                        .first()
                        .map(|&ty| cx.model.display(ty, Qualify::Types));
                    let handler = handler_for(cx, class.id, ty, names)
                        .map_or(entity, |id| cx.entity(Symbol::Member(id)));
                    let detail = message
                        .filter(|_| kind == EntryKind::Message)
                        .unwrap_or_else(|| entity.short_name());
                    let entry = EntryPoint::handled_by(kind, entity, evidence);
                    found.extend(entry.map(|entry| EntryPoint {
                        handler: Some(handler),
                        detail: Some(detail),
                        ..entry
                    }));
                }
            }
        }
    }
    found
}

/// A class may handle several messages, each in the overload that takes it.
fn handler_for(cx: &Context, class: TypeId, contract: Ty, names: &[&str]) -> Option<MemberId> {
    let message = cx.model.kind(contract).components().first().copied();
    let compilation = cx.model.declaring_compilation(class)?;
    let is_message =
        |ty| message.is_some_and(|it| cx.model.same_type_seen_from(compilation, ty, it));
    // The message is the first parameter, or else a type argument of it: `ConsumeContext<Paid>`.
    let takes_message = |&&id: &&MemberId| {
        let Some(first) = cx.model.signature(id).parameters.first() else { return false };
        is_message(first.ty) || cx.model.kind(first.ty).components().into_iter().any(is_message)
    };
    let methods = methods_named(cx, class, names);
    methods.iter().find(takes_message).or(methods.first()).copied()
}

/// Each method of a class to which a library delivers a message, with the message's type.
pub fn message_handlers(cx: &Context, class: TypeId) -> Vec<(MemberId, TypeId)> {
    let Some(part) = cx.model.parts(class).first() else { return Vec::new() };
    let ancestry = cx.ancestry(cx.model.instance_type(class), part.file);
    let rows = tables::CALLED_TYPES.iter().filter(|(_, kind, _)| *kind == EntryKind::Message);
    let contracts = rows.flat_map(|&(dotted, _, names)| {
        ancestry
            .iter()
            .filter(move |&&(ty, file)| cx.is(ty, dotted, file).is_some())
            .map(move |&(ty, _)| (ty, names))
    });
    let message = |ty| cx.model.definition(*cx.model.kind(ty).components().first()?);
    contracts.filter_map(|(ty, names)| handler_for(cx, class, ty, names).zip(message(ty))).collect()
}

fn by_attributes<'s>(cx: &Context<'s>, class: &Class) -> Vec<EntryPoint<'s>> {
    let spells = |dotted: &str| {
        let name = simple_name(dotted);
        let mut trees = cx.model.parts(class.id).iter().map(|part| cx.snapshot.outline(part.file));
        trees.any(|tree| {
            tree.may_mention(name) || tree.may_mention(name.trim_end_matches("Attribute"))
        })
    };
    let rows: Vec<_> = tables::CALLED_METHODS.iter().filter(|(dotted, _)| spells(dotted)).collect();
    let mut found = Vec::new();
    for id in (!rows.is_empty()).then(|| cx.model.members(class.id)).into_iter().flatten() {
        for attribute in attributes_of(cx, Symbol::Member(id)) {
            let Some((kind, evidence)) =
                rows.iter().find_map(|&&(dotted, kind)| Some((kind, attribute.is(cx, dotted)?)))
            else {
                continue;
            };
            let entry = EntryPoint::handled_by(kind, cx.entity(Symbol::Member(id)), evidence);
            let name = attribute.arguments.first().map(|name| name.text()).unwrap_or_default();
            let is_trigger = |found: &Attribute| {
                cx.name_of(found.class()).trim_end_matches("Attribute").ends_with("Trigger")
            };
            let trigger = parameter_attributes(cx, Symbol::Member(id)).into_iter().find(is_trigger);
            found.extend(entry.map(|entry| match trigger {
                Some(http) if cx.name_of(http.class()).starts_with("HttpTrigger") => {
                    http_function(cx, &http, &name, entry)
                }
                Some(trigger) => EntryPoint {
                    detail: Some(format!("{name}, on {}", one_line(trigger.source))),
                    ..entry
                },
                None => EntryPoint { detail: Some(name), ..entry },
            }));
        }
    }
    found
}

fn http_function<'s>(
    cx: &Context<'s>,
    trigger: &Attribute,
    name: &str,
    entry: EntryPoint<'s>,
) -> EntryPoint<'s> {
    let settings =
        project_of(cx.snapshot, trigger.file.compilation).path.with_file_name("host.json");
    // The file may hold comments, and has this key in one place only.
    let setting = cx.snapshot.read_beside(&settings).and_then(|text| {
        let line = text.lines().find(|line| {
            line.contains("\"routePrefix\"") && !line.trim_start().starts_with("//")
        })?;
        Some(line.split_once("\"routePrefix\"")?.1.split('"').nth(1)?.to_owned())
    });
    let route = trigger
        .named("Route")
        .filter(|route| !matches!(route.value, Value::Null))
        .map(|route| route.text());
    let level =
        trigger.arguments.first().and_then(|first| first.source.rsplit_once("AuthorizationLevel."));
    EntryPoint {
        template: Some(template::join([
            setting.as_deref().unwrap_or("api"),
            route.as_deref().unwrap_or(name),
        ])),
        verbs: trigger
            .arguments
            .iter()
            .flat_map(|verbs| verbs.value.texts())
            .map(|verb| verb.to_uppercase())
            .collect(),
        authorization: level
            .map(|(_, level)| match level {
                "Anonymous" => authorization::ANONYMOUS.to_owned(),
                key => authorization::of(&[format!("{} key", key.to_lowercase())]),
            })
            .into_iter()
            .collect(),
        ..entry
    }
}

/// Says which hosted services a registration names, and adds those that are not source.
pub(super) fn mark_hosted_services<'s>(
    cx: &Context<'s>,
    setup: &Setup<'s>,
    found: &mut Vec<EntryPoint<'s>>,
) {
    for step in setup.steps.iter().filter(|step| matches!(step.action, Action::Service(Some(_)))) {
        let Some(ty) = crate::registrations::hosted_service(cx, step) else { continue };
        let declared =
            cx.model.definition(ty).and_then(|id| cx.entity(Symbol::Type(id)).location());
        let is_it = |entry: &EntryPoint| {
            entry.kind == EntryKind::HostedService
                && Some(entry.location.key()) == declared.map(|at| at.key())
        };
        if !found.iter().any(is_it) {
            let at = declared.unwrap_or_else(|| cx.location(step.call.file, step.call.at));
            let handler = method_of(cx, ty, &["ExecuteAsync", "StartAsync"]);
            let detail = Some(cx.model.display(ty, Qualify::Types));
            found.push(EntryPoint {
                handler,
                detail,
                is_registered: true,
                ..EntryPoint::new(EntryKind::HostedService, at, step.call.evidence)
            });
        }
        found.iter_mut().filter(|entry| is_it(entry)).for_each(|entry| entry.is_registered = true);
    }
}
