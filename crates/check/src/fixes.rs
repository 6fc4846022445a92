//! What would mend a fault: a `using`, or the member that was probably meant.

use sharpsight_navigation::nearest;
use sharpsight_semantic::{Fault, MemberAccess, Model, Name, NameUse, Premise, Remedy, Ty, listed};

/// Such as `add using System.Text;` or `the nearest is Total`.
pub(super) fn fix_for(model: &Model, fault: &Fault, namespaces: &[Name]) -> Option<String> {
    let remedy = fault.remedy()?;
    if !namespaces.is_empty() {
        let usings = namespaces.iter().map(|namespace| format!("using {namespace};"));
        return Some(format!("add {}", listed(usings, " or ")));
    }
    match remedy {
        Remedy::Using | Remedy::UsingOfReceiver => None,
        Remedy::UsingOrSpelling => {
            Some(format!("the nearest is {}", nearest_member(model, fault)?))
        }
    }
}

/// The namespaces that are not imported and have what was looked for, shortest first.
pub(super) fn namespaces_to_import(model: &Model, fault: &Fault) -> Vec<Name> {
    let Some(remedy) = fault.remedy() else { return Vec::new() };
    let mut namespaces = match fault.premise {
        _ if remedy == Remedy::UsingOfReceiver => {
            let owners = fault.members.iter().map(|&id| model.type_def(model.member(id).owner));
            owners.filter(|it| it.enclosing.is_none()).map(|it| it.namespace).collect()
        }
        Premise::NoType(name_use) => model.namespaces_declaring(fault, name_use),
        Premise::NoMember { receiver, access }
            if remedy == Remedy::UsingOrSpelling && access != MemberAccess::Static =>
        {
            model.namespaces_extending(fault, receiver)
        }
        _ => return Vec::new(),
    };
    let imported = model.in_scope_of(fault).namespaces;
    namespaces.retain(|namespace| !imported.contains(namespace));
    namespaces.sort_by_key(|namespace| (namespace.len(), namespace.as_str()));
    namespaces.dedup();
    namespaces
}

/// The name that is most like the fault's, among the members where it was looked for.
fn nearest_member(model: &Model, fault: &Fault) -> Option<&'static str> {
    // Nobody misspells what a construct calls unwritten.
    if ["GetAwaiter", "GetEnumerator", "Deconstruct"].contains(&fault.name.as_str()) {
        return None;
    }
    let searched: Vec<Ty> = match fault.premise {
        Premise::NoMember { receiver, .. } => vec![receiver],
        Premise::NoValue | Premise::NoType(NameUse::TypeOrValue) => {
            model.types_around(fault.within).collect()
        }
        _ => return None,
    };
    let names = searched.into_iter().flat_map(|ty| model.member_names(fault, ty));
    let others = names.filter(|&name| name != fault.name).map(|name| name.as_str());
    nearest(&fault.name, others).first().copied()
}
