//! Reads a registration's service, implementation, lifetime and key from its call.

use sharpsight_semantic::{Ty, TypeFlags, TypeKind};

use super::identity::Key;
use super::{Form, spelled};
use crate::context::Context;
use crate::startup::{Invocation, Operand, Value, one_line, unknown_text};
use crate::tables::{self, Lifetime, Registers};

pub(super) const HOSTED_SERVICE: &str = "IHostedService";

#[derive(Default)]
pub(super) struct Decoded {
    pub service_name: String,
    /// For a service such as `IOptions<T>` that the call does not spell, the `T`.
    pub service: Option<Ty>,
    /// The `IOptions` of such a service.
    pub wrapper: Option<&'static str>,
    pub implementation: Option<Ty>,
    /// The source of a `Type` that only a run would tell, where that is the implementation.
    pub unknown_class: Option<String>,
    pub has_own_arguments: bool,
    pub lifetime: Option<Lifetime>,
    pub form: Form,
    pub key: Option<Key>,
    /// What its factory asks the provider for.
    pub resolved: Vec<Ty>,
}

pub(super) fn key_of(cx: &Context, key: &Operand) -> Key {
    match key.value {
        Value::Text(ref text) => Key { text: format!("{text:?}"), ty: None },
        Value::Case(name) => {
            let enumeration = key.ty.map(|ty| spelled(cx, ty)).unwrap_or_default();
            Key { text: format!("{enumeration}.{name}"), ty: key.ty }
        }
        Value::Type(ty) => Key { text: format!("typeof({})", spelled(cx, ty)), ty: Some(ty) },
        _ => Key { text: one_line(key.source), ty: None },
    }
}

/// There are none where the call does not tell what it registers.
pub(super) fn registrations(cx: &Context, call: &Invocation, registers: Registers) -> Vec<Decoded> {
    let written_lifetime = call.arguments.iter().find_map(lifetime_in);
    let single = match registers {
        Registers::Scan => return scanned(cx, call),
        Registers::Descriptor => {
            return call.arguments.iter().flat_map(|it| descriptors(cx, &it.value)).collect();
        }
        Registers::Component => return super::components::decode(cx, call),
        Registers::Behavior(service) => behavior(cx, call, service, written_lifetime),
        Registers::Service => service(cx, call),
        Registers::HostedService => hosted_service(cx, call),
        // `AddHttpClient("github")` has a name in the place of a type.
        Registers::Typed { form, lifetime }
            if call.type_args.is_empty() && call.name == "AddHttpClient" =>
        {
            name_in(cx, call).map(|name| Decoded {
                service_name: "HttpClient".to_owned(),
                key: Some(name),
                lifetime,
                form,
                ..Decoded::default()
            })
        }
        Registers::Typed { form, lifetime } => call.type_args.first().map(|&ty| Decoded {
            service_name: spelled(cx, ty),
            service: Some(ty),
            implementation: call.type_args.last().copied().filter(|&ty| can_be_made(cx, ty)),
            lifetime: written_lifetime.or(lifetime),
            form,
            ..Decoded::default()
        }),
        Registers::Wrapped { wrapper, form, lifetime } => {
            call.type_args.first().map(|&ty| Decoded {
                service_name: format!("{wrapper}<{}>", spelled(cx, ty)),
                service: Some(ty),
                wrapper: Some(wrapper),
                lifetime: written_lifetime.or(lifetime),
                form,
                key: name_in(cx, call),
                ..Decoded::default()
            })
        }
    };
    Vec::from_iter(single)
}

/// The name of some options or of an HTTP client, which is the call's first argument.
fn name_in(cx: &Context, call: &Invocation) -> Option<Key> {
    match call.argument(0)? {
        name @ Operand { value: Value::Text(_), .. } => Some(key_of(cx, name)),
        _ => None,
    }
}

fn lifetime_in(argument: &Operand) -> Option<Lifetime> {
    match argument.value {
        Value::Case(name) => Lifetime::within(&name),
        _ => spelled_lifetime(argument),
    }
}

/// Where its package is missing, `ServiceLifetime.Scoped` has no value and no type.
fn spelled_lifetime(argument: &Operand) -> Option<Lifetime> {
    Lifetime::within(argument.source.strip_prefix("ServiceLifetime.")?)
}

fn has_type_named(cx: &Context, operand: &Operand, name: &str) -> bool {
    operand.ty.is_some_and(|ty| cx.name_of(ty) == name)
}

fn descriptors(cx: &Context, value: &Value) -> Vec<Decoded> {
    match value {
        Value::Descriptor(call) => Vec::from_iter(service(cx, call)),
        Value::List(items) => items.iter().flat_map(|item| descriptors(cx, item)).collect(),
        _ => Vec::new(),
    }
}

/// Whether a type can be the class of an object, and says more than `object` does.
pub(super) fn can_be_made(cx: &Context, ty: Ty) -> bool {
    let Some(id) = cx.model.definition(ty) else { return !cx.name_of(ty).is_empty() };
    let def = cx.model.type_def(id);
    def.kind != TypeKind::Interface
        && !def.flags.contains(TypeFlags::ABSTRACT)
        && def.name != "Object"
}

/// The one class that all the returns of a factory give.
pub(super) fn made_by_factory(cx: &Context, call: &Invocation) -> Option<Ty> {
    let (&first, rest) = call.effects.returned.split_first()?;
    let is_only = rest.iter().all(|&other| cx.model.same_type(other, first));
    if is_only && can_be_made(cx, first) { Some(first) } else { None }
}

pub(super) fn resolved_by_factory(call: &Invocation) -> Vec<Ty> {
    let calls = &call.effects.calls;
    // A factory that opens a scope of its own holds on to nothing of the root's.
    if calls.iter().any(|it| it.name.starts_with("Create") && it.name.ends_with("Scope")) {
        return Vec::new();
    }
    let resolves = |name: &str| {
        name == "Resolve" || tables::RESOLVERS.contains(&name) && !name.contains("Keyed")
    };
    calls.iter().filter(|it| resolves(it.name)).filter_map(|it| it.types.first().copied()).collect()
}

/// `AddOpenBehavior(typeof(Logging<,>))`, or `AddBehavior<IPipelineBehavior<Ping, Pong>, Timing>()`.
fn behavior(
    cx: &Context,
    call: &Invocation,
    service: &str,
    lifetime: Option<Lifetime>,
) -> Option<Decoded> {
    let types = call.named_types();
    let written = types.first().copied().filter(|_| types.len() > 1);
    Some(Decoded {
        service_name: written.map_or_else(|| service.to_owned(), |ty| spelled(cx, ty)),
        service: written,
        implementation: Some(*types.last()?),
        lifetime: lifetime.or(Some(Lifetime::Transient)),
        form: if call.name.contains("Open") { Form::OpenGeneric } else { Form::Type },
        ..Decoded::default()
    })
}

fn hosted_service(cx: &Context, call: &Invocation) -> Option<Decoded> {
    let class = call.type_args.first().copied().or_else(|| made_by_factory(cx, call))?;
    Some(Decoded {
        service_name: HOSTED_SERVICE.to_owned(),
        implementation: Some(class),
        lifetime: Some(Lifetime::Singleton),
        form: if call.arguments.is_empty() { Form::HostedService } else { Form::Factory },
        resolved: resolved_by_factory(call),
        ..Decoded::default()
    })
}

/// The arguments of `AddKeyedScoped(typeof(IStore), "cold", maker)` and of all its like, in their
/// order. Each may be missing.
struct ServiceArguments<'c, 's> {
    /// The service, unless it is a type argument.
    service: Option<&'c Operand<'s>>,
    key: Option<&'c Operand<'s>>,
    /// A type, a factory or an instance.
    maker: Option<&'c Operand<'s>>,
    lifetime: Option<Lifetime>,
}

impl<'c, 's> ServiceArguments<'c, 's> {
    fn of(cx: &Context, call: &'c Invocation<'s>) -> Self {
        let (lifetimes, others): (Vec<_>, Vec<_>) = call.arguments.iter().partition(|argument| {
            has_type_named(cx, argument, "ServiceLifetime") || spelled_lifetime(argument).is_some()
        });
        // `new ServiceDescriptor(service, key, maker, lifetime)`
        let has_key = call.name.contains("Keyed") || call.name == ".ctor" && others.len() == 3;
        let mut others = others.into_iter().peekable();
        let service =
            others.next_if(|first| call.type_args.is_empty() && has_type_named(cx, first, "Type"));
        let key = if has_key { others.next() } else { None };
        let lifetime = lifetimes.into_iter().find_map(lifetime_in);
        Self { service, key, maker: others.next(), lifetime }
    }
}

fn service(cx: &Context, call: &Invocation) -> Option<Decoded> {
    let written = ServiceArguments::of(cx, call);
    let declared = match written.service {
        Some(service) => service.value.as_type(),
        None => call.type_args.first().copied(),
    };
    let (form, implementation) = match written.maker {
        None => (Form::Type, call.type_args.last().copied().or(declared)),
        Some(class) if has_type_named(cx, class, "Type") => (Form::Type, class.value.as_type()),
        Some(factory) if factory.value.is_function() || has_type_named(cx, factory, "Func") => {
            (Form::Factory, made_by_factory(cx, call).or(call.type_args.get(1).copied()))
        }
        Some(instance) => (Form::Instance, instance.ty.filter(|&ty| can_be_made(cx, ty))),
    };

    let mut service = declared;
    if service.is_none() && written.service.is_none() {
        // The call is not bound, so the service is what the compiler would infer.
        let inferred = match form {
            Form::Factory => call.effects.returned.first().copied(),
            _ => written.maker.and_then(|maker| maker.ty),
        };
        service = inferred.filter(|&ty| !cx.name_of(ty).is_empty());
    }
    let service_name = match service {
        Some(ty) => spelled(cx, ty),
        None => unknown_text(written.service.or(written.maker)?.source),
    };

    let mut lifetime = Lifetime::within(call.name).or(written.lifetime);
    if lifetime.is_none() && call.name == ".ctor" && form == Form::Instance {
        lifetime = Some(Lifetime::Singleton);
    }
    // `typeof(IBox<>)` or `typeof(IMap<,>)`
    let is_open =
        written.service.is_some_and(|it| it.source.contains("<>") || it.source.contains(",>"))
            || written.service.is_some() && declared.is_some_and(|ty| is_definition(cx, ty));
    Some(Decoded {
        service_name,
        service,
        wrapper: None,
        implementation,
        unknown_class: (written.maker.filter(|_| form == Form::Type && implementation.is_none()))
            .map(|class| unknown_text(class.source)),
        has_own_arguments: false,
        lifetime,
        form: if is_open { Form::OpenGeneric } else { form },
        key: written.key.map(|key| key_of(cx, key)),
        resolved: resolved_by_factory(call),
    })
}

/// Whether a type is generic, and has its own parameters for arguments.
fn is_definition(cx: &Context, ty: Ty) -> bool {
    let model = cx.model;
    !model.type_args(ty).is_empty()
        && model.definition(ty).map(|id| model.instance_type(id)) == Some(ty)
}

/// One registration for each type that a scan selects by, with the lifetime that follows it, as in
/// `AssignableTo<IRule>().WithScopedLifetime()`. Or else one for the whole scan.
fn scanned(cx: &Context, call: &Invocation) -> Vec<Decoded> {
    let calls = &call.effects.calls;
    let mut found = Vec::new();
    for (position, selector) in calls.iter().enumerate() {
        if !selector.name.starts_with("AssignableTo") {
            continue;
        }
        let mut later = calls[position..].iter().filter(|it| it.name.ends_with("Lifetime"));
        let lifetime = later.find_map(|it| Lifetime::within(it.name));
        found.extend(selector.types.iter().map(|&ty| Decoded {
            service_name: spelled(cx, ty),
            service: Some(ty),
            lifetime,
            form: Form::Scan,
            ..Decoded::default()
        }));
    }
    if found.is_empty() {
        let argument = match (call.argument(0), call.type_args.first()) {
            (Some(argument), _) => one_line(argument.source),
            (None, Some(&ty)) => spelled(cx, ty),
            (None, None) => String::new(),
        };
        let service_name = unknown_text(&format!("{}({argument})", call.name));
        found.push(Decoded { service_name, form: Form::Scan, ..Decoded::default() });
    }
    found
}
