//! What a framework calls because of a method's attribute: Azure Functions and subscribers.

use sharpsight_navigation::project_of;
use sharpsight_semantic::{CompilationId, MemberId, Symbol};

use super::classes::Class;
use super::{EntryPoint, template};
use crate::attributes::authorization::Demand;
use crate::attributes::{Attribute, attributes_of, parameter_attributes};
use crate::context::Context;
use crate::startup::{Operand, one_line};
use crate::tables::{self, simple_name};

const DEFAULT_ROUTE_PREFIX: &str = "api";

pub(super) fn by_attributes<'s>(cx: &Context<'s>, class: &Class) -> Vec<EntryPoint<'s>> {
    let mut found = Vec::new();
    // Attributes are bound only in the few classes that spell one of these.
    let rows: Vec<_> =
        tables::CALLED_METHODS.iter().filter(|(dotted, _)| may_spell(cx, class, dotted)).collect();
    if rows.is_empty() {
        return found;
    }
    for id in cx.model.members(class.id) {
        for attribute in attributes_of(cx, Symbol::Member(id)) {
            let row =
                rows.iter().find_map(|(dotted, kind)| Some((kind, attribute.is(cx, dotted)?)));
            let Some((&kind, evidence)) = row else { continue };
            let method = cx.entity(Symbol::Member(id));
            let Some(mut entry) = EntryPoint::handled_by(kind, method, evidence) else { continue };
            let name = attribute.arguments.first().map(Operand::text).unwrap_or_default();
            match trigger_of(cx, id) {
                Some(http) if cx.name_of(http.class()).starts_with("HttpTrigger") => {
                    add_route(cx, &mut entry, &http, &name);
                }
                Some(other) => {
                    entry.detail = Some(format!("{name}, on {}", one_line(other.source)))
                }
                None => entry.detail = Some(name),
            }
            found.push(entry);
        }
    }
    found
}

fn may_spell(cx: &Context, class: &Class, attribute: &str) -> bool {
    let name = simple_name(attribute);
    cx.model.parts(class.id).iter().any(|part| {
        let tree = cx.snapshot.outline(part.file);
        tree.may_mention(name) || tree.may_mention(name.trim_end_matches("Attribute"))
    })
}

/// The `[QueueTrigger("orders")]` or the like on one of a function's parameters.
fn trigger_of<'s>(cx: &Context<'s>, function: MemberId) -> Option<Attribute<'s>> {
    parameter_attributes(cx, Symbol::Member(function)).into_iter().find(|attribute| {
        cx.name_of(attribute.class()).trim_end_matches("Attribute").ends_with("Trigger")
    })
}

/// Reads `[HttpTrigger(AuthorizationLevel.Function, "get", Route = "orders/{id}")]`. Without a
/// route, a function is served under its name.
fn add_route(cx: &Context, entry: &mut EntryPoint, trigger: &Attribute, name: &str) {
    let prefix = route_prefix(cx, trigger.file.compilation);
    let route = trigger.named("Route").and_then(Operand::text_unless_null);
    entry.template = Some(template::join([
        prefix.as_deref().unwrap_or(DEFAULT_ROUTE_PREFIX),
        route.as_deref().unwrap_or(name),
    ]));
    let verbs = trigger.arguments.iter().flat_map(|argument| argument.value.texts());
    entry.verbs = verbs.map(|verb| verb.to_uppercase()).collect();
    if let Some(first) = trigger.arguments.first()
        && let Some((_, level)) = first.source.rsplit_once("AuthorizationLevel.")
    {
        entry.authorization = vec![match level {
            "Anonymous" => Demand::anonymous(),
            key => Demand::authorize(&[format!("{} key", key.to_lowercase())]),
        }];
    }
}

/// The `routePrefix` in a project's `host.json`. The file may hold comments, and has this key in
/// one place only.
fn route_prefix(cx: &Context, compilation: CompilationId) -> Option<String> {
    let settings = project_of(cx.snapshot, compilation).path.with_file_name("host.json");
    let text = cx.snapshot.read_beside(&settings)?;
    let mut lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let (_, after_key) = lines.find_map(|line| line.split_once("\"routePrefix\""))?;
    let (_, after_quote) = after_key.split_once('"')?;
    Some(after_quote.split('"').next()?.to_owned())
}
