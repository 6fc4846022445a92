//! What startup code adds itself: endpoints, middleware, and the places at which controllers and
//! pages are served.

use sharpsight_navigation::project_of;
use sharpsight_semantic::{CompilationId, Qualify, Symbol, Ty};

use super::{EntryKind, EntryPoint, called, template};
use crate::attributes::{attributes_of, authorization};
use crate::context::Context;
use crate::startup::{Action, Handler, Invocation, Operand, Setup, Step, Value, one_line};
use crate::tables;
use crate::tables::Mapping;

/// A call that serves all the controllers, pages or components in an application's sight.
#[derive(Clone)]
pub(super) struct Mount {
    pub mapping: Mapping,
    root: Option<CompilationId>,
    pub prefix: String,
    pub authorization: Vec<String>,
    /// The template for controllers without routes of their own.
    pub pattern: Option<String>,
    pub area: Option<String>,
    /// From an anonymous object: `controller = "Home"`.
    pub defaults: Vec<(String, String)>,
}

impl Mount {
    /// Those of some kinds that serve a compilation's classes; if there is none, one that adds
    /// nothing.
    pub fn serving(
        cx: &Context,
        mounts: &[Mount],
        class: CompilationId,
        accept: fn(Mapping) -> bool,
    ) -> Vec<Mount> {
        let is_test = |id| sharpsight_navigation::inputs_of(cx.snapshot, id).is_test_project;
        let serves = |root| cx.reaches(root, class) && is_test(root) == is_test(class);
        let found =
            mounts.iter().filter(|mount| accept(mount.mapping) && mount.root.is_some_and(serves));
        let mut found: Vec<_> = found.cloned().collect();
        if found.is_empty() {
            let (prefix, authorization, defaults) = Default::default();
            found.push(Mount {
                mapping: Mapping::Controllers,
                root: None,
                prefix,
                authorization,
                pattern: None,
                area: None,
                defaults,
            });
        }
        found
    }
}

pub(super) fn mounts(setup: &Setup) -> Vec<Mount> {
    let mount = |step: &Step| {
        let Action::Endpoint { builder: scope, mapping, .. } = step.action else { return None };
        let text = |position| step.call.argument(position).map(Operand::text);
        let (pattern, defaults) = match mapping {
            Mapping::Conventional(Some(position)) => {
                (text(position), step.call.argument(position + 1))
            }
            Mapping::Conventional(None) => {
                (Some(tables::DEFAULT_CONTROLLER_ROUTE.to_owned()), None)
            }
            Mapping::Controllers | Mapping::Pages | Mapping::Components => (None, None),
            _ => return None,
        };
        Some(Mount {
            mapping,
            root: step.root,
            prefix: template::join(setup.prefixes(scope)),
            authorization: setup.authorization(scope).collect(),
            pattern,
            area: text(1).filter(|_| mapping == Mapping::Conventional(Some(2))),
            defaults: defaults.map(|defaults| literal_members(defaults.source)).unwrap_or_default(),
        })
    };
    setup.steps.iter().filter_map(mount).collect()
}

/// The members of `new { controller = "Home" }` whose values are literal texts.
fn literal_members(source: &str) -> Vec<(String, String)> {
    let members = source.split(['{', ',', '}']).filter_map(|member| member.split_once('='));
    let literal = |value: &str| Some(value.trim().strip_prefix('"')?.strip_suffix('"')?.to_owned());
    members
        .filter_map(|(name, value)| Some((name.trim().to_lowercase(), literal(value)?)))
        .collect()
}

pub(super) fn mapped<'s>(cx: &Context<'s>, setup: &Setup<'s>) -> Vec<EntryPoint<'s>> {
    let mut found = Vec::new();
    for step in &setup.steps {
        let base = |kind| EntryPoint {
            condition: step.condition.clone(),
            application: step.root.map(|root| project_of(cx.snapshot, root).name.as_str()),
            ..EntryPoint::new(kind, cx.location(step.call.file, step.call.at), step.call.evidence)
        };
        match &step.action {
            Action::Middleware { pipeline: scope } => found.push(EntryPoint {
                handler: named_type(&step.call)
                    .and_then(|ty| called::method_of(cx, ty, &["InvokeAsync", "Invoke"])),
                detail: Some(described(cx, &step.call)),
                depth: setup.branches_around(*scope),
                ..base(EntryKind::Middleware)
            }),
            Action::Endpoint { builder: scope, mapping, handler } => {
                let within = EntryPoint {
                    template: Some(template::join(setup.prefixes(*scope))),
                    authorization: setup.authorization(*scope).collect(),
                    ..base(EntryKind::Endpoint)
                };
                found.extend(endpoints(cx, &step.call, *mapping, handler.as_ref(), within));
            }
            Action::Service(_) => {}
        }
    }
    found
}

fn named_type(call: &Invocation) -> Option<Ty> {
    let argument = || if let Value::Type(ty) = call.argument(0)?.value { Some(ty) } else { None };
    call.type_args.first().copied().or_else(argument)
}

/// `UseMiddleware<Timing>`, `UsePathBase("/shop")`
fn described(cx: &Context, call: &Invocation) -> String {
    let ty = named_type(call).map(|ty| format!("<{}>", cx.model.display(ty, Qualify::Types)));
    let first = call.argument(0).filter(|first| !matches!(first.value, Value::Type(_)));
    let argument = first.and_then(|first| match &first.value {
        Value::Text(text) => Some(format!("({text:?})")),
        _ if call.name.ends_with("When") || call.name == "Map" => {
            Some(format!("({})", one_line(first.source)))
        }
        _ => None,
    });
    format!("{}{}{}", call.name, ty.unwrap_or_default(), argument.unwrap_or_default())
}

/// `within` has the prefix and the authorization of the groups around the call.
fn endpoints<'s>(
    cx: &Context<'s>,
    call: &Invocation<'s>,
    mapping: Mapping,
    handler: Option<&Handler<'s>>,
    within: EntryPoint<'s>,
) -> Vec<EntryPoint<'s>> {
    let prefix = within.template.clone().unwrap_or_default();
    let under = |template: &str| Some(template::join([prefix.as_str(), template]));
    let first = call.argument(0).map(Operand::text).unwrap_or_default();
    let demands = within
        .authorization
        .iter()
        .chain(handler.iter().flat_map(|handler| &handler.authorization));
    let entry = EntryPoint {
        template: under(&first),
        handler: handler.and_then(|handler| handler.method),
        authorization: authorization::combined(demands.cloned()),
        ..within.clone()
    };
    let library = |template| EntryPoint {
        kind: EntryKind::Library,
        template,
        detail: Some(call.name.to_owned()),
        ..entry.clone()
    };
    let class = call.type_args.first().and_then(|&ty| cx.model.definition(ty));
    vec![match mapping {
        Mapping::Handler(verb) => EntryPoint {
            verbs: Some(verb.to_owned()).filter(|verb| !verb.is_empty()).into_iter().collect(),
            ..entry
        },
        Mapping::Methods => {
            let verbs = call.argument(1).map(|verbs| match &verbs.value {
                Value::List(items) if items.iter().all(|item| matches!(item, Value::Text(_))) => {
                    verbs.value.texts().iter().map(|verb| verb.to_uppercase()).collect()
                }
                _ => vec![verbs.text()],
            });
            EntryPoint { verbs: verbs.unwrap_or_default(), ..entry }
        }
        Mapping::Library(default) => {
            let is_text = |first: &Operand| {
                matches!(first.value, Value::Text(_))
                    || first.ty.is_some_and(|ty| cx.name_of(ty) == "String")
            };
            library(if call.argument(0).is_some_and(is_text) {
                under(&first)
            } else {
                default.and_then(under)
            })
        }
        Mapping::Fallback(others) => {
            let texts = call.arguments.iter().filter(|argument| {
                argument.ty.is_none_or(|ty| cx.name_of(ty) != "StaticFileOptions")
            });
            let template =
                under(if texts.count() > others { &first } else { tables::FALLBACK_ROUTE });
            if handler.is_some() { EntryPoint { template, ..entry } } else { library(template) }
        }
        Mapping::Hub => {
            let own = class
                .map(|id| authorization::among(cx, &attributes_of(cx, Symbol::Type(id))))
                .unwrap_or_default();
            EntryPoint {
                kind: EntryKind::Hub,
                handler: class.map(|id| cx.entity(Symbol::Type(id))),
                authorization: authorization::combined(
                    entry.authorization.iter().cloned().chain(own),
                ),
                ..entry
            }
        }
        Mapping::Grpc => {
            return class.map(|class| called::grpc_methods(cx, class, &within)).unwrap_or_default();
        }
        Mapping::Controllers | Mapping::Conventional(_) | Mapping::Pages | Mapping::Components => {
            return Vec::new();
        }
    }]
}
