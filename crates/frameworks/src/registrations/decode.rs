//! Reads a registration's service, implementation, lifetime and key from its call.

use sharpsight_semantic::{Ty, TypeFlags, TypeKind};

use super::identity::Key;
use super::spelled;
use crate::context::Context;
use crate::startup::{Invocation, Operand, Value, one_line, unknown_text};
use crate::tables;
use crate::tables::{Lifetime, Registers};

pub(super) const HOSTED_SERVICE: &str = "IHostedService";

#[derive(Default)]
pub(super) struct Decoded {
    pub service_name: String,
    /// For a service such as `IOptions<T>` that the call does not spell, the `T`.
    pub service: Option<Ty>,
    /// The `IOptions` of such a service.
    pub wrapper: Option<&'static str>,
    pub implementation: Option<Ty>,
    pub lifetime: Option<Lifetime>,
    pub form: &'static str,
    pub key: Option<Key>,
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

/// None where the call does not tell what it registers.
pub(super) fn registrations(cx: &Context, call: &Invocation, registers: Registers) -> Vec<Decoded> {
    let first = call.type_args.first().copied();
    let written_lifetime = call.arguments.iter().find_map(lifetime_in);
    let of =
        |ty: Ty| Decoded { service_name: spelled(cx, ty), service: Some(ty), ..Decoded::default() };
    let name = call
        .argument(0)
        .filter(|name| matches!(name.value, Value::Text(_)))
        .map(|name| key_of(cx, name));
    let one = match registers {
        Registers::Service => service(cx, call),
        Registers::Descriptor => {
            return call
                .arguments
                .iter()
                .flat_map(|argument| descriptors(cx, &argument.value))
                .collect();
        }
        Registers::HostedService => first.or_else(|| made_by_factory(cx, call)).map(|ty| Decoded {
            service_name: HOSTED_SERVICE.to_owned(),
            implementation: Some(ty),
            lifetime: Some(Lifetime::Singleton),
            form: if call.arguments.is_empty() { "hosted service" } else { "factory" },
            resolved: resolved_by_factory(call),
            ..Decoded::default()
        }),
        Registers::Typed(form, lifetime) if first.is_none() && call.name == "AddHttpClient" => name
            .map(|name| Decoded {
                service_name: "HttpClient".to_owned(),
                key: Some(name),
                lifetime,
                form,
                ..Decoded::default()
            }),
        Registers::Typed(form, lifetime) => first.map(|ty| {
            let implementation = call.type_args.last().copied().filter(|&ty| can_be_made(cx, ty));
            Decoded { implementation, lifetime: written_lifetime.or(lifetime), form, ..of(ty) }
        }),
        Registers::Wrapped(wrapper, form, lifetime) => first.map(|ty| Decoded {
            service_name: format!("{wrapper}<{}>", spelled(cx, ty)),
            lifetime: written_lifetime.or(lifetime),
            wrapper: Some(wrapper),
            form,
            key: name,
            ..of(ty)
        }),
        Registers::Scan => return scanned(cx, call),
    };
    one.into_iter().collect()
}

fn lifetime_in(argument: &Operand) -> Option<Lifetime> {
    match argument.value {
        Value::Case(name) => Lifetime::within(&name),
        _ => Lifetime::within(argument.source.strip_prefix("ServiceLifetime.")?),
    }
}

fn descriptors(cx: &Context, value: &Value) -> Vec<Decoded> {
    match value {
        Value::Descriptor(call) => service(cx, call).into_iter().collect(),
        Value::List(items) => items.iter().flat_map(|item| descriptors(cx, item)).collect(),
        _ => Vec::new(),
    }
}

fn can_be_made(cx: &Context, ty: Ty) -> bool {
    match cx.model.definition(ty).map(|id| cx.model.type_def(id)) {
        Some(def) => {
            def.kind != TypeKind::Interface
                && !def.flags.contains(TypeFlags::ABSTRACT)
                && def.name != "Object"
        }
        None => !cx.name_of(ty).is_empty(),
    }
}

/// The one class that all the returns of a factory give.
fn made_by_factory(cx: &Context, call: &Invocation) -> Option<Ty> {
    let (&first, rest) = call.effects.returned.split_first()?;
    (can_be_made(cx, first) && rest.iter().all(|&other| cx.model.same_type(other, first)))
        .then_some(first)
}

/// A factory that opens a scope of its own holds on to nothing of the root's.
fn resolved_by_factory(call: &Invocation) -> Vec<Ty> {
    let calls = &call.effects.calls;
    let opens_scope =
        calls.iter().any(|call| call.name.starts_with("Create") && call.name.ends_with("Scope"));
    let resolves = calls.iter().filter(|call| {
        !opens_scope && tables::RESOLVERS.contains(&call.name) && !call.name.contains("Keyed")
    });
    resolves.filter_map(|call| call.types.first().copied()).collect()
}

/// In order: the service, unless it is a type argument; any key; then a type, a factory or an
/// instance.
fn service(cx: &Context, call: &Invocation) -> Option<Decoded> {
    let is_type = |operand: &&Operand| operand.ty.is_some_and(|ty| cx.name_of(ty) == "Type");
    let type_in =
        |operand: &Operand| if let Value::Type(ty) = operand.value { Some(ty) } else { None };
    let is_lifetime = |operand: &Operand| {
        operand.ty.is_some_and(|ty| cx.name_of(ty) == "ServiceLifetime")
            || lifetime_in(operand).is_some() && operand.source.starts_with("ServiceLifetime.")
    };
    let operands: Vec<_> = call.arguments.iter().filter(|operand| !is_lifetime(operand)).collect();
    let has_key = call.name.contains("Keyed") || call.name == ".ctor" && operands.len() == 3;
    let mut operands = operands.into_iter().peekable();
    let written_service = operands.next_if(|first| call.type_args.is_empty() && is_type(first));
    let key = operands.next_if(|_| has_key).map(|key| key_of(cx, key));
    let maker = operands.next();
    let declared = call.type_args.first().copied().or(written_service.and_then(type_in));
    let (form, implementation) = match maker {
        None => ("type", call.type_args.last().copied().or(declared)),
        Some(maker) if is_type(&maker) => ("type", type_in(maker)),
        Some(maker)
            if maker.value.is_function() || maker.ty.is_some_and(|ty| cx.name_of(ty) == "Func") =>
        {
            ("factory", made_by_factory(cx, call).or(call.type_args.get(1).copied()))
        }
        Some(instance) => ("instance", instance.ty.filter(|&ty| can_be_made(cx, ty))),
    };
    // Where the call is not bound, the service is what the compiler would infer.
    let inferred =
        || if form == "factory" { call.effects.returned.first().copied() } else { maker?.ty };
    let service = declared.or_else(|| {
        inferred().filter(|&ty| written_service.is_none() && !cx.name_of(ty).is_empty())
    });
    let is_open = written_service
        .is_some_and(|written| written.source.contains("<>") || written.source.contains(",>"));
    let unknown = || {
        written_service
            .or(maker)
            .map(|operand| Operand { value: Value::Unknown, ..operand.clone() }.text())
    };
    Some(Decoded {
        service_name: service.map(|ty| spelled(cx, ty)).or_else(unknown)?,
        service,
        wrapper: None,
        implementation,
        lifetime: Lifetime::within(call.name)
            .or_else(|| {
                call.arguments.iter().filter(|operand| is_lifetime(operand)).find_map(lifetime_in)
            })
            .or((call.name == ".ctor" && form == "instance").then_some(Lifetime::Singleton)),
        form: if is_open { "open generic" } else { form },
        key,
        resolved: resolved_by_factory(call),
    })
}

/// One for each type that a scan selects by, with the lifetime that follows it; or one for the
/// whole scan.
fn scanned(cx: &Context, call: &Invocation) -> Vec<Decoded> {
    let calls = &call.effects.calls;
    let scan = |service_name, service, lifetime| Decoded {
        service_name,
        service,
        lifetime,
        form: "scan",
        ..Decoded::default()
    };
    let mut found = Vec::new();
    for (position, selector) in
        calls.iter().enumerate().filter(|(_, call)| call.name.starts_with("AssignableTo"))
    {
        let lifetime = calls[position..]
            .iter()
            .filter(|call| call.name.ends_with("Lifetime"))
            .find_map(|call| Lifetime::within(call.name));
        found.extend(selector.types.iter().map(|&ty| scan(spelled(cx, ty), Some(ty), lifetime)));
    }
    if found.is_empty() {
        let argument = call
            .argument(0)
            .map(|argument| one_line(argument.source))
            .or(call.type_args.first().map(|&ty| spelled(cx, ty)));
        let text = unknown_text(&format!("{}({})", call.name, argument.unwrap_or_default()));
        found.push(scan(text, None, None));
    }
    found
}
