//! FastEndpoints: a class for each endpoint, which says in `Configure` or by attributes what it
//! serves. An endpoint demands authorization unless it says otherwise.

use sharpsight_semantic::{Bound, Symbol};

use super::classes::{Class, method_of, methods_named, own_authorization};
use super::settings::Settings;
use super::{EntryKind, EntryPoint, template};
use crate::attributes::attributes_of;
use crate::attributes::authorization::{self, Demand};
use crate::context::{Context, Evidence};
use crate::startup::{
    Evaluator, Operand, SettingKind, Value, negation, one_line, unknown_text, version,
};

const BASES: &[&str] = &[
    "FastEndpoints.BaseEndpoint",
    "FastEndpoints.Endpoint",
    "FastEndpoints.EndpointWithMapper",
    "FastEndpoints.EndpointWithMapping",
    "FastEndpoints.EndpointWithoutRequest",
];
const VERBS: &[&str] = &["Get", "Post", "Put", "Patch", "Delete", "Head"];

#[derive(Default)]
struct Definition {
    verbs: Vec<String>,
    routes: Vec<String>,
    demands: Vec<Demand>,
    versions: Vec<String>,
    /// A group's prefix is in the group's class, which is not read.
    group: String,
}

pub(super) fn evidence(cx: &Context, class: &Class) -> Option<Evidence> {
    BASES.iter().find_map(|dotted| Some(cx.among(&class.ancestry, dotted)?.1))
}

pub(super) fn routes<'s>(
    cx: &Context<'s>,
    class: &Class,
    settings: &Settings,
) -> Vec<EntryPoint<'s>> {
    let Some(evidence) = evidence(cx, class).filter(|_| !class.is_abstract(cx)) else {
        return Vec::new();
    };
    let handler = method_of(cx, cx.model.instance_type(class.id), &["HandleAsync", "ExecuteAsync"]);
    let entry = handler.and_then(|it| EntryPoint::handled_by(EntryKind::Endpoint, it, evidence));
    let Some(mut entry) = entry else { return Vec::new() };
    let mut definition = Definition::default();
    definition.read_attributes(cx, class);
    definition.read_configure(cx, class);
    if !authorization::always_authorizes(&definition.demands) {
        definition.demands.insert(0, Demand::authorize(&[]));
    }
    entry.authorization = authorization::combined(definition.demands);
    entry.verbs = definition.verbs;
    entry.versions = definition.versions;
    entry.root = Some(class.file.compilation);

    let prefix = settings.of_application(class.file.compilation).find_map(|it| match &it.kind {
        SettingKind::EndpointPrefix(prefix) => Some(prefix.as_str()),
        _ => None,
    });
    // Where a version stands in the path is an option too.
    let version = if entry.versions.is_empty() { String::new() } else { unknown_text("version") };
    let whole =
        |route| template::join([prefix.unwrap_or_default(), &definition.group, route, &version]);
    definition.routes.iter().filter_map(|route| entry.routed(vec![whole(route)])).collect()
}

impl Definition {
    fn read_attributes(&mut self, cx: &Context, class: &Class) {
        for attribute in attributes_of(cx, Symbol::Type(class.id)) {
            let name = cx.name_of(attribute.class()).trim_end_matches("Attribute");
            if let Some(verb) = name.strip_prefix("Http").filter(|verb| VERBS.contains(verb)) {
                self.verbs.push(verb.to_uppercase());
                self.routes.extend(attribute.arguments.iter().map(Operand::text));
            }
        }
        self.demands.extend(own_authorization(cx, Symbol::Type(class.id)));
    }

    fn read_configure(&mut self, cx: &Context, class: &Class) {
        let configure = methods_named(cx, class.id, &["Configure"]).first().copied();
        let Some(site) = configure.and_then(|id| cx.code_of(id)) else { return };
        let body = cx.body(site);
        let mut evaluator = Evaluator::new(cx);
        let frame = evaluator.open(site);
        let mut pending = vec![(body.root, Vec::new())];
        while let Some((id, mut conditions)) = pending.pop() {
            match body.shape(id) {
                Bound::Call { .. } | Bound::Unresolved { .. } => {
                    if let Some(call) = evaluator.invocation(frame, id) {
                        let source = cx.text(site.place.file, body[id].span);
                        self.read_call(call.name, &call.arguments, source, conditions);
                    }
                }
                Bound::If { condition, then, otherwise } => {
                    let text = one_line(cx.text(site.place.file, body[condition].span));
                    let unless = [&conditions[..], &[negation(&text)]].concat();
                    pending.extend(otherwise.map(|otherwise| (otherwise, unless)));
                    conditions.push(text);
                    pending.push((then, conditions));
                }
                _ => {
                    let parts: Vec<_> = body.children(id).collect();
                    pending.extend(parts.into_iter().rev().map(|it| (it, conditions.clone())));
                }
            }
        }
    }

    fn read_call(
        &mut self,
        name: &str,
        arguments: &[Operand],
        source: &str,
        conditions: Vec<String>,
    ) {
        let texts = || arguments.iter().filter(|it| !it.value.is_function()).map(Operand::text);
        match name {
            _ if VERBS.contains(&name) => {
                self.verbs.push(name.to_uppercase());
                self.routes.extend(texts());
            }
            "Routes" => self.routes.extend(texts()),
            "Verbs" => self.verbs.extend(arguments.iter().map(|verb| match &verb.value {
                Value::Text(text) => text.to_uppercase(),
                _ => verb.source.rsplit('.').next().unwrap_or_default().to_uppercase(),
            })),
            "AllowAnonymous" => self.demands.push(Demand::anonymous().under(conditions)),
            "Roles" | "Policies" | "Permissions" | "PermissionsAll" | "Claims" | "ClaimsAll" => {
                let names: Vec<_> = texts().collect();
                let policy = format!("{}: {}", name.to_lowercase(), names.join(", "));
                self.demands.push(Demand::authorize(&[policy]).under(conditions));
            }
            "Version" => self.versions.push(version(&arguments[..arguments.len().min(1)])),
            "Group" => {
                self.group = unknown_text(source);
                // The group may allow anonymous access.
                let unless = vec![format!("{source} allows it")];
                self.demands.push(Demand::anonymous().under(unless));
            }
            _ => {}
        }
    }
}
