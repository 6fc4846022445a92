//! What rewrites code after the compiler, and finds its hooks by name.

use sharpsight_navigation::EntityKind;

use super::Framework;
use crate::links::strings::{Lookup, Sought};
use crate::links::subject::{Marks, Subject};
use crate::links::{ExternalName, Link, LinkKind};

pub(super) const FODY: Framework = Framework {
    rules: &[change_hook, module_hook],
    lookups: &[Lookup {
        takers: &["AlsoNotifyFor", "DependsOn", "OnChangedMethod"],
        namespace: "PropertyChanged",
        of: Sought::OwnMembers,
    }],
    ..Framework::named("Fody")
};

pub(super) const HARMONY: Framework = Framework {
    rules: &[patch],
    lookups: &[Lookup { takers: &["HarmonyPatch"], namespace: "", of: Sought::NearbyMember }],
    ..Framework::named("Harmony")
};

const PATCHES: [&str; 9] = [
    "Prefix",
    "Postfix",
    "Transpiler",
    "Finalizer",
    "Prepare",
    "Cleanup",
    "TargetMethod",
    "TargetMethods",
    "ReversePatch",
];

/// The setter of `Name` is made to call `OnNameChanged`. This links both.
fn change_hook(subject: &Subject) -> Option<Link> {
    let is_woven = || {
        subject.has_package("PropertyChanged.Fody") || subject.has_package("PropertyChanging.Fody")
    };
    let pair = |name| ExternalName::new("name that a property shares with its change hook", name);
    if subject.kind == EntityKind::Property {
        let has_hook =
            |ending| subject.has_sibling(&format!("On{}{ending}", subject.entity.name()));
        return (is_woven() && (has_hook("Changed") || has_hook("Changing")))
            .then(|| pair(subject.name).link(LinkKind::Names));
    }
    let rest = subject.name.strip_prefix("On").filter(|_| subject.is_method())?;
    let property = rest.strip_suffix("Changed").or(rest.strip_suffix("Changing"))?;
    (is_woven() && (property == "Property" || subject.has_sibling(property)))
        .then(|| pair(property).link(LinkKind::Calls))
}

/// Other weavers call these classes and methods.
fn module_hook(subject: &Subject) -> Option<Link> {
    let package = match (subject.class_name(), subject.name) {
        ("ModuleInitializer", "ModuleInitializer" | "Initialize") => "ModuleInit.Fody",
        ("MethodTimeLogger", "MethodTimeLogger" | "Log") => "MethodTimer.Fody",
        (_, "DisposeManaged" | "DisposeUnmanaged") => "Janitor.Fody",
        _ => return None,
    };
    let kind = if subject.is_type() { LinkKind::Discovers } else { LinkKind::Calls };
    subject.has_package(package).then(|| ExternalName::new("name", subject.name).link(kind))
}

/// A patch class's methods go by their names, and their parameters by those of the patched method.
fn patch(subject: &Subject) -> Option<Link> {
    let method = subject.function.map_or(subject.name, |id| subject.model.member(id).name.as_str());
    if !PATCHES.contains(&method) || !Marks::of(subject.class_entity()).has("HarmonyPatch") {
        return None;
    }
    if subject.function.is_some() {
        return Some(
            ExternalName::new("parameter of the patched method", subject.name)
                .link(LinkKind::Stores),
        );
    }
    let is_marked = subject.marks.has(&format!("Harmony{method}"));
    let name = ExternalName::new("method name", method).kept_by("[Harmony{}]");
    (subject.is_method() && !is_marked).then(|| name.link(LinkKind::Calls))
}
