//! How a fault reads, and what would mend it.

use sharpsight_navigation::{member_name, nearest, operator_token, parameter_list};
use sharpsight_semantic::{
    Fault, MemberAccess, MemberId, MemberKind, Model, Name, Premise, Qualify, Ty,
};
use sharpsight_workspace::Snapshot;

use super::{Diagnostic, placed};

const MOST_NAMED: usize = 3;

pub(super) fn is_syntax(fault: &Fault) -> bool {
    fault.premise == Premise::Syntax
}

pub(super) fn diagnostic(snapshot: &Snapshot, fault: &Fault) -> Diagnostic {
    let model = snapshot.model();
    let message = if is_syntax(fault) { fault.name.to_string() } else { message(model, fault) };
    Diagnostic {
        fix: fix(model, fault),
        ..placed(snapshot, fault.place.file, fault.span, fault.code, message)
    }
}

fn message(model: &Model, fault: &Fault) -> String {
    let (name, types) = (fault.name, type_names(model, &fault.types));
    let ty = |position: usize| types.get(position).map_or("the value", String::as_str);
    let member = |position: usize| {
        fault.members.get(position).map(|&id| spelled(model, id)).unwrap_or_default()
    };
    let members = || listed(fault.members.iter().map(|&id| spelled(model, id)), ", ");
    let (first, second) = (member(0), member(1));
    let operator = operator_token(&name).unwrap_or(&name);
    match (fault.code, fault.premise) {
        (19 | 23, _) => format!("operator {operator} does not apply to {}", types.join(" and ")),
        (21, _) => format!("{} has no indexer", ty(0)),
        (29 | 30, _) => format!("{} does not convert to {}", ty(1), ty(0)),
        (37, _) => format!("{} cannot be null", ty(0)),
        (101, _) => format!("the namespace already has a type {name}"),
        (102, _) => format!("{} already has a member {name}", ty(0)),
        (103, _) => format!("nothing named {name} is in scope"),
        (104, _) => format!("{name} is ambiguous between imported namespaces"),
        (111 | 557, _) => format!("{first} is declared twice"),
        (115, _) => format!("{first} has nothing to override"),
        (117 | 1061, _) => format!("{} has no member {name}", ty(0)),
        (119, _) => format!("{} is a type, not a value", ty(0)),
        (120 | 236, _) => format!("{first} needs an instance"),
        (121 | 229, _) => format!("ambiguous between {}", members()),
        (122, _) if !first.is_empty() => format!("{first} is not accessible here"),
        (122, Premise::NoMember { .. }) => format!("{}.{name} is not accessible here", ty(0)),
        (122, _) => format!("{name} is not accessible here"),
        (123, _) => format!("no overload of {name} fits {}", ty(0)),
        (127, _) => "the function returns no value".to_owned(),
        (131, _) => format!("{first} is a constant"),
        (144 | 712, _) => format!("{} cannot be instantiated", ty(0)),
        (149, _) => format!("a value of {} cannot be called", ty(0)),
        (159, _) => "there is no such label".to_owned(),
        (176, _) => format!("{first} is static: name its type, not an instance"),
        (191 | 198 | 200, _) => format!("{first} is read-only"),
        (234, Premise::NotIn(namespace)) if !namespace.is_empty() => {
            format!("namespace {namespace} has no {name}")
        }
        (234 | 246, _) => format!("no type or namespace named {name} is in scope"),
        (239, _) => format!("{second} is sealed"),
        (260, _) => format!("another declaration of {name} is partial, and this one is not"),
        (266, _) => format!("{} converts to {} only with a cast", ty(1), ty(0)),
        (272, _) => format!("the setter of {first} is not accessible here"),
        (305, _) => format!("{name} takes another number of type arguments"),
        (308, _) => format!("{name} takes no type arguments"),
        (311, _) => format!("the type arguments do not meet the constraints of {first}"),
        (411, _) => format!("the type arguments of {first} cannot be inferred"),
        (426, _) => format!("{} has no nested type {name}", ty(0)),
        (428, _) => format!("{name} is a method, not a {}", ty(0)),
        (506, _) => format!("{second} is not virtual, abstract or an override"),
        (508 | 1715, _) => {
            let wanted = fault
                .members
                .get(1)
                .map(|&id| model.display(model.signature(id).ty, Qualify::Types));
            format!("{first} must have the type of {second}, {}", wanted.unwrap_or_default())
        }
        (534 | 535, _) => format!("{} does not implement {first}", ty(0)),
        (539, _) => format!("the interface has no such member as {first}"),
        (737, _) => format!("{} does not implement {first}: its member is not public", ty(0)),
        (738, _) => format!("{} does not implement {first}: its member has another type", ty(0)),
        (1501 | 1729, _) => format!("wrong number of arguments for {}", members()),
        (1503, _) => format!("{} does not convert to {}, for {name} of {first}", ty(1), ty(0)),
        (1579, _) => format!("{} cannot be enumerated", ty(0)),
        (1593, _) if types.is_empty() => format!("wrong number of arguments for {first}"),
        (1593, _) => format!("{} takes another number of parameters", ty(0)),
        (1615, _) => format!("{name} of {first} is passed by value"),
        (1620, _) => format!("{name} of {first} needs its ref or out"),
        (1660, _) => format!("a lambda does not convert to {}", ty(0)),
        (1662, _) => format!("the lambda does not fit {}", ty(0)),
        (1739, _) => format!("{first} has no parameter {name}"),
        (1936, _) => format!("{} has no query method {name}", ty(0)),
        (1955, _) => format!("{name} is not a method"),
        (7036, _) => format!("no argument for {name} of {first}"),
        (9035, _) => format!("required and not set: {}", members()),
        _ => format!("{name} cannot be bound"),
    }
}

/// With namespaces only where two would read alike.
fn type_names(model: &Model, types: &[Ty]) -> Vec<String> {
    let names = |qualify| types.iter().map(|&ty| model.display(ty, qualify)).collect::<Vec<_>>();
    match (&names(Qualify::Types)[..], types) {
        ([a, b], &[first, second]) if a == b && !model.same_type(first, second) => {
            names(Qualify::Namespaces)
        }
        (short, _) => short.to_vec(),
    }
}

/// `Cart.Add(int)`
fn spelled(model: &Model, id: MemberId) -> String {
    let member = model.member(id);
    let parameters = parameter_list(model, id, |p| {
        Model::ref_prefix(p.ref_kind).to_owned() + &model.display(p.ty, Qualify::Types)
    });
    let name = member_name(model, id, Qualify::Types) + &parameters;
    if member.kind == MemberKind::Constructor || member.local_at().is_some() {
        return name;
    }
    format!("{}.{name}", model.display(model.instance_type(member.owner), Qualify::Types))
}

fn listed(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    let more = if items.len() > MOST_NAMED {
        format!(" and {} more", items.len() - MOST_NAMED)
    } else {
        String::new()
    };
    items.take(MOST_NAMED).collect::<Vec<_>>().join(separator) + &more
}

/// The namespaces that declare a type of the fault's name.
pub(super) fn namespaces_for(model: &Model, fault: &Fault, is_attribute: bool) -> Vec<Name> {
    let long = is_attribute.then(|| Name::from(&format!("{}Attribute", fault.name)));
    [fault.name]
        .into_iter()
        .chain(long)
        .flat_map(|name| model.namespaces_declaring(fault, name))
        .collect()
}

fn fix(model: &Model, fault: &Fault) -> Option<String> {
    let (mut namespaces, holders): (_, Vec<Ty>) = match (fault.premise, fault.code) {
        (Premise::NoType { is_attribute }, 103 | 246 | 305 | 308) => (
            namespaces_for(model, fault, is_attribute),
            around(model, fault).filter(|_| fault.code == 103).collect(),
        ),
        (Premise::NoValue, 103) => (Vec::new(), around(model, fault).collect()),
        (Premise::NoMember { receiver, access }, 117 | 1061 | 1936) => {
            let extending = (access != MemberAccess::Static)
                .then(|| model.namespaces_extending(fault, receiver));
            (extending.unwrap_or_default(), vec![receiver])
        }
        _ => return None,
    };
    let imported = model.in_scope_of(fault).namespaces;
    namespaces.retain(|namespace| !imported.contains(namespace));
    namespaces.sort_by_key(|namespace| (namespace.len(), namespace.as_str()));
    namespaces.dedup();
    if !namespaces.is_empty() {
        return Some(format!(
            "add {}",
            listed(namespaces.iter().map(|namespace| format!("using {namespace};")), " or ")
        ));
    }
    let names =
        holders.into_iter().flat_map(|ty| model.member_names(fault, ty)).map(|name| name.as_str());
    let alike = nearest(&fault.name, names.filter(|&name| name != fault.name.as_str()));
    alike.first().map(|name| format!("the nearest is {name}"))
}

fn around<'m>(model: &'m Model, fault: &Fault) -> impl Iterator<Item = Ty> + use<'m> {
    fault
        .within
        .into_iter()
        .flat_map(|inner| model.nesting(inner))
        .map(|id| model.instance_type(id))
}
