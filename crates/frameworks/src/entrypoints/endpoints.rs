//! What startup code adds itself: endpoints and middleware.

use sharpsight_navigation::project_of;
use sharpsight_semantic::{Qualify, Symbol, Ty};

use super::classes::{method_of, own_authorization};
use super::{EntryKind, EntryPoint, called, template};
use crate::attributes::authorization::{self, Demand};
use crate::context::Context;
use crate::startup::{Action, Handler, Invocation, Operand, Setup, Value, one_line};
use crate::tables::{self, Mapping};

pub(super) fn mapped<'s>(cx: &Context<'s>, setup: &Setup<'s>) -> Vec<EntryPoint<'s>> {
    let mut found = Vec::new();
    for step in &setup.steps {
        let call = &step.call;
        let at_call = |kind| EntryPoint {
            condition: step.condition.clone().or_else(|| {
                Some(format!(
                    "{} is called",
                    cx.entity(Symbol::Member(step.uncalled?)).short_name()
                ))
            }),
            is_unreached: step.uncalled.is_some(),
            root: step.root,
            application: step.root.map(|root| project_of(cx.snapshot, root).name.as_str()),
            ..EntryPoint::new(kind, cx.location(call.file, call.at), call.evidence)
        };
        match step.action {
            Action::Middleware { pipeline } => found.push(EntryPoint {
                handler: named_type(call)
                    .and_then(|class| method_of(cx, class, &["InvokeAsync", "Invoke"])),
                detail: Some(described(cx, call)),
                depth: setup.branches_around(pipeline),
                ..at_call(EntryKind::Middleware)
            }),
            Action::Endpoint { builder, mapping, ref handler } => {
                let within = EntryPoint {
                    template: Some(template::join(setup.prefixes(builder))),
                    authorization: setup.authorization(builder, step),
                    versions: setup.versions(builder),
                    ..at_call(EntryKind::Endpoint)
                };
                let first = found.len();
                match (mapping, call.type_args.first().and_then(|&ty| cx.model.definition(ty))) {
                    (Mapping::Identity, _) => found.extend(identity_routes(call, &within)),
                    (Mapping::Grpc, Some(class)) => {
                        found.extend(called::grpc_methods(cx, class, &within));
                    }
                    _ => found.extend(endpoint(cx, call, mapping, handler.as_ref(), within)),
                }
                for entry in &mut found[first..] {
                    entry.root = step.root;
                    entry.order = setup.order(builder).unwrap_or(entry.order);
                }
            }
            Action::Service(_) => {}
        }
    }
    found
}

/// The `Timing` of `UseMiddleware<Timing>()` or of `UseMiddleware(typeof(Timing))`.
fn named_type(call: &Invocation) -> Option<Ty> {
    call.type_args.first().copied().or_else(|| call.argument(0)?.value.as_type())
}

/// `UseMiddleware<Timing>`, `UsePathBase("/shop")`
fn described(cx: &Context, call: &Invocation) -> String {
    let mut text = call.name.to_owned();
    if let Some(ty) = named_type(call) {
        text += &format!("<{}>", cx.model.display(ty, Qualify::Types));
    }
    let Some(first) = call.argument(0) else { return text };
    let branches = call.name.ends_with("When") || call.name == "Map";
    match &first.value {
        Value::Type(_) => text,
        Value::Text(path) => format!("{text}({path:?})"),
        _ if branches => format!("{text}({})", one_line(first.source)),
        _ => text,
    }
}

/// The one endpoint that a `Map…` call adds. `entry` comes with the prefix and the authorization of
/// the groups around the call.
fn endpoint<'s>(
    cx: &Context<'s>,
    call: &Invocation<'s>,
    mapping: Mapping,
    handler: Option<&Handler<'s>>,
    mut entry: EntryPoint<'s>,
) -> Option<EntryPoint<'s>> {
    let first = call.argument(0).map(Operand::text).unwrap_or_default();
    let mut own_template = Some(first.as_str());
    if let Some(handler) = handler {
        entry.handler = handler.method;
        entry.lambda = handler.lambda;
        entry.authorization.extend(handler.authorization.iter().cloned());
    }
    match mapping {
        Mapping::Handler("") => {}
        Mapping::Handler(verb) => entry.verbs = vec![verb.to_owned()],
        Mapping::Methods => entry.verbs = call.argument(1).map(verbs_in).unwrap_or_default(),
        Mapping::Library(default) => {
            entry.kind = EntryKind::Library;
            if !call.argument(0).is_some_and(|first| is_text(cx, first)) {
                own_template = default;
            }
        }
        Mapping::Fallback(others) => {
            entry.order = i32::MAX;
            if handler.is_none() {
                entry.kind = EntryKind::Library;
            }
            let is_options =
                |it: &Operand| it.ty.is_some_and(|ty| cx.name_of(ty) == "StaticFileOptions");
            if call.arguments.iter().filter(|argument| !is_options(argument)).count() <= others {
                own_template = Some(tables::FALLBACK_ROUTE);
            }
        }
        Mapping::Hub => {
            let hub = call.type_args.first().and_then(|&ty| cx.model.definition(ty));
            entry.kind = EntryKind::Hub;
            entry.handler = hub.map(|class| cx.entity(Symbol::Type(class)));
            if let Some(class) = hub {
                entry.authorization.extend(own_authorization(cx, Symbol::Type(class)));
            }
        }
        // These serve the methods of classes, which are listed each by itself.
        Mapping::Grpc
        | Mapping::Controllers
        | Mapping::Conventional(_)
        | Mapping::Classic(_)
        | Mapping::Identity
        | Mapping::Pages
        | Mapping::Components => return None,
    }
    if entry.kind == EntryKind::Library {
        entry.detail = Some(call.name.to_owned());
    }
    let prefix = entry.template.unwrap_or_default();
    entry.template = own_template.map(|own| template::join([prefix.as_str(), own]));
    entry.authorization = authorization::combined(entry.authorization);
    Some(entry)
}

fn identity_routes<'s>(call: &Invocation, within: &EntryPoint<'s>) -> Vec<EntryPoint<'s>> {
    let prefix = within.template.as_deref().unwrap_or_default();
    let route = |&(verb, path): &(&str, &str)| {
        let mut demands = within.authorization.clone();
        demands.extend(path.starts_with("manage").then(|| Demand::authorize(&[])));
        EntryPoint {
            kind: EntryKind::Library,
            verbs: vec![verb.to_owned()],
            template: Some(template::join([prefix, path])),
            detail: Some(call.name.to_owned()),
            authorization: authorization::combined(demands),
            ..within.clone()
        }
    };
    tables::IDENTITY_ROUTES.iter().map(route).collect()
}

fn is_text(cx: &Context, operand: &Operand) -> bool {
    matches!(operand.value, Value::Text(_))
        || operand.ty.is_some_and(|ty| cx.name_of(ty) == "String")
}

/// The verbs in a list, or else one that stands for what only a run would tell.
fn verbs_in(list: &Operand) -> Vec<String> {
    match &list.value {
        Value::List(items) if items.iter().all(|item| matches!(item, Value::Text(_))) => {
            list.value.texts().iter().map(|verb| verb.to_uppercase()).collect()
        }
        _ => vec![list.text()],
    }
}
