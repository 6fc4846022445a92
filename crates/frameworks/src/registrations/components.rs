//! Reads a registration with Autofac from its chain of calls:
//! `builder.RegisterType<Clock>().As<IClock>().SingleInstance()`.

use sharpsight_semantic::{Ty, TypeKind};

use super::decode::{Decoded, can_be_made, key_of, made_by_factory, resolved_by_factory};
use super::identity::Key;
use super::{Form, spelled};
use crate::context::Context;
use crate::startup::{Invocation, one_line, unknown_text};
use crate::tables::Lifetime;

/// One registration for each service that the component is exposed as.
pub(super) fn decode(cx: &Context, call: &Invocation) -> Vec<Decoded> {
    let types = call.named_types();
    let named = types.first().copied();
    let argument = call.argument(0);
    // `own` is the service of a component that names no other.
    let (form, own, class) = match call.name {
        "RegisterType" => (Form::Type, named, named),
        "RegisterGeneric" => (Form::OpenGeneric, named, named),
        "RegisterInstance" => {
            let ty = argument.and_then(|instance| instance.ty);
            (Form::Instance, named.or(ty), ty)
        }
        "Register" => {
            let returned = call.effects.returned.first().copied();
            (Form::Factory, types.last().copied().or(returned), made_by_factory(cx, call))
        }
        "RegisterDecorator" | "RegisterGenericDecorator" => {
            (Form::Decorator, types.last().copied(), named)
        }
        _ => (Form::Scan, None, None),
    };
    let mut services = services_of(cx, call, own, class);
    if services.is_empty() {
        services.push((own, None));
    }
    let source = argument.map_or(String::new(), |argument| one_line(argument.source));
    let unknown = unknown_text(&format!("{}({source})", call.name));
    let decoded = |(service, key): (Option<Ty>, _)| {
        let service = service.filter(|&ty| !cx.name_of(ty).is_empty());
        Decoded {
            service_name: service.map_or_else(|| unknown.clone(), |ty| spelled(cx, ty)),
            service,
            implementation: class.filter(|&ty| can_be_made(cx, ty)),
            unknown_class: (form == Form::Type && class.is_none()).then(|| unknown_text(&source)),
            has_own_arguments: call
                .chained
                .iter()
                .any(|it| it.name.starts_with("WithParameter") || it.name.ends_with("Constructor")),
            lifetime: lifetime_of(call, form),
            form,
            key,
            resolved: resolved_by_factory(call),
            wrapper: None,
        }
    };
    services.into_iter().map(decoded).collect()
}

fn services_of(
    cx: &Context,
    call: &Invocation,
    own: Option<Ty>,
    class: Option<Ty>,
) -> Vec<(Option<Ty>, Option<Key>)> {
    let mut found = Vec::new();
    for link in &call.chained {
        let written = link.named_types();
        let unkeyed = |ty| (Some(ty), None);
        match link.name {
            "As" if written.is_empty() => found.push((None, None)),
            "As" => found.extend(written.into_iter().map(unkeyed)),
            "AsClosedTypesOf" => found.push((written.last().copied(), None)),
            "AsSelf" => found.push((own, None)),
            "AsImplementedInterfaces" => match class.or(own) {
                Some(class) => {
                    found.extend(interfaces_of(cx, call, class).into_iter().map(unkeyed))
                }
                None => found.push((None, None)),
            },
            "Keyed" | "Named" => {
                let key = link.argument(0).map(|key| key_of(cx, key));
                found.push((link.type_args.first().or(written.last()).copied(), key));
            }
            _ => {}
        }
    }
    found
}

fn interfaces_of(cx: &Context, call: &Invocation, class: Ty) -> Vec<Ty> {
    let is_interface = |&ty: &Ty| match cx.model.definition(ty) {
        Some(id) => cx.model.type_def(id).kind == TypeKind::Interface,
        None => cx.name_of(ty).starts_with('I'),
    };
    let supertypes = cx.ancestry(class, call.file).into_iter().map(|(ty, _)| ty);
    supertypes.filter(is_interface).filter(|&ty| cx.name_of(ty) != "IDisposable").collect()
}

fn lifetime_of(call: &Invocation, form: Form) -> Option<Lifetime> {
    let written = call.chained.iter().rev().find_map(|link| match link.name {
        "SingleInstance" => Some(Lifetime::Singleton),
        "InstancePerDependency" => Some(Lifetime::Transient),
        name if name.starts_with("InstancePer") => Some(Lifetime::Scoped),
        _ => None,
    });
    match form {
        Form::Decorator => None,
        Form::Instance => Some(Lifetime::Singleton),
        _ => written.or(Some(Lifetime::Transient)),
    }
}
