//! Reflection, the debugger, resources, and the tools that load plug-ins or write designer files.

use std::path::Path;

use sharpsight_navigation::EntityKind;

use super::{Framework, found_by_ending};
use crate::links::data::{Members, Store};
use crate::links::strings::{Lookup, Sought};
use crate::links::subject::Subject;
use crate::links::unbound::file_name;
use crate::links::{ExternalName, Link, LinkKind, Mention, MentionKind, OtherSide};

pub(super) const RUNTIME: Framework = Framework {
    rules: &[accessor, by_name_alone, startup_hook, event_source_table],
    stores: &[&PARSED_ENUMS],
    lookups: &[
        Lookup { takers: &["DebuggerDisplay"], namespace: "", of: Sought::InBraces },
        Lookup {
            takers: &[
                "GetMethod",
                "GetProperty",
                "GetField",
                "GetEvent",
                "GetMember",
                "GetNestedType",
                "GetDeclaredMethod",
                "GetDeclaredProperty",
                "GetDeclaredField",
                "GetRuntimeMethod",
                "GetRuntimeProperty",
                "GetRuntimeField",
                "InvokeMember",
            ],
            namespace: "",
            of: Sought::MemberOfReceiver,
        },
        Lookup {
            takers: &["GetType", "CreateInstance", "TypeConverter", "Designer"],
            namespace: "",
            of: Sought::FullName,
        },
        Lookup {
            takers: &[
                "DynamicDependency",
                "Compare",
                "CustomValidation",
                "DefaultProperty",
                "DefaultEvent",
            ],
            namespace: "",
            of: Sought::OwnMember,
        },
        Lookup {
            takers: &["UnsafeAccessor", "PropertyOrField"],
            namespace: "",
            of: Sought::NearbyMember,
        },
    ],
    searches: &[resources_of_type, unsafe_accessors],
    outside_names: &[
        ("name of an environment variable", &["GetEnvironmentVariable"]),
        ("resource name", &["GetString", "GetManifestResourceStream"]),
    ],
    ..Framework::named("the runtime")
};

pub(super) const TOOLING: Framework = Framework {
    discovers: &["CodeFixProvider", "DiagnosticAnalyzer", "ITask", "Task"],
    rules: &[designer_member],
    ..Framework::named("the build")
};

static PARSED_ENUMS: Store = Store {
    what: "enum value",
    calls: &[("System.Enum", &["Parse", "TryParse"])],
    members: Members::None,
    ..Store::PLAIN
};

/// `[UnsafeAccessor]` reaches the member that has the name of the method which it is on.
fn accessor(subject: &Subject) -> Option<Link> {
    let kind = subject.marks.argument("UnsafeAccessor", "")?;
    let name = ExternalName::new(
        "name of the member that it reaches",
        &subject.outside_name(&[("UnsafeAccessor", "Name")]),
    );
    (!kind.ends_with("Constructor")).then(|| name.kept_by("Name = \"{}\"").link(LinkKind::Names))
}

/// The other end of [`accessor`].
fn unsafe_accessors(subject: &Subject) -> Vec<Mention> {
    let (cx, snapshot) = (&subject.links.cx, subject.entity.snapshot);
    let mut sites = Vec::new();
    let files = snapshot.files().iter().filter_map(|file| file.ids.first().copied());
    for file in files.filter(|&file| {
        subject.entity.is_private() && snapshot.outline(file).may_mention("UnsafeAccessor")
    }) {
        for declaration in subject.model.declarations(file) {
            let method = cx.entity(declaration.symbol);
            let Some(other) = Subject::of(subject.links, method, method.name()) else { continue };
            if accessor(&other).and_then(|link| link.name).is_some_and(|it| it.text == subject.name)
                && other.parameter_types().first() == Some(&subject.class_name())
            {
                let name = declaration.place.name_span(snapshot.outline(file));
                sites.push(crate::Site::in_document(snapshot, file, name));
            }
        }
    }
    MentionKind::Lookup("UnsafeAccessor").at(sites)
}

fn by_name_alone(subject: &Subject) -> Option<Link> {
    let is_known = ["DebuggerDisplay", "GetObjectData"].contains(&subject.name);
    (is_known && subject.entity.member().is_some()).then(Link::possible_call)
}

fn startup_hook(subject: &Subject) -> Option<Link> {
    let is_global = subject.model.type_def(subject.class).namespace.is_empty();
    if is_global && subject.is_type() && subject.name == "StartupHook" {
        return Some(ExternalName::new("class name", subject.name).link(LinkKind::Discovers));
    }
    if is_global
        && subject.class_name() == "StartupHook"
        && subject.is_method_named(&["Initialize"])
    {
        return Some(Link::call_of(subject.name));
    }
    found_by_ending(subject, &["StartupHook"])
}

/// An `EventSource` builds its manifest from the constants of three nested classes.
fn event_source_table(subject: &Subject) -> Option<Link> {
    let name = if subject.is_type() { subject.name } else { subject.class_name() };
    if !["Keywords", "Opcodes", "Tasks"].contains(&name) {
        return None;
    }
    let outer = subject.class_entity().containing_type()?;
    let kind = if subject.is_type() { LinkKind::Discovers } else { LinkKind::Stores };
    Subject::of(subject.links, outer, outer.name())?
        .derives_from("System.Diagnostics.Tracing.EventSource")
        .then(|| ExternalName::new("name in a manifest of events", subject.name).link(kind))
}

/// A form's `Login.resx` and a localizer's `Controllers.HomeController.fr.resx` are found by the
/// name of a type.
fn resources_of_type(subject: &Subject) -> Vec<Mention> {
    if !subject.is_type() || subject.entity.is_private() || subject.entity.is_modelled() {
        return Vec::new();
    }
    let is_its_own = |path: &Path| {
        let Some(stem) = file_name(path).strip_suffix(".resx") else { return false };
        let is_culture = |part: &str| part.starts_with(|c: char| c.is_ascii_lowercase());
        stem.rsplit('.').find(|part| !is_culture(part)) == Some(subject.name)
    };
    MentionKind::FileName.at(subject.links.unbound.named_beside(subject.entity, is_its_own))
}

/// An editor writes `Texts.Designer.cs` again from `Texts.resx`, with the names that that file has.
fn designer_member(subject: &Subject) -> Option<Link> {
    if subject.kind != EntityKind::Property || !subject.is_public() && !subject.entity.is_static() {
        return None;
    }
    let snapshot = subject.entity.snapshot;
    let path = &snapshot.source(subject.entity.places().first()?.file).path;
    let stem = file_name(path)
        .strip_suffix(".Designer.cs")
        .or(file_name(path).strip_suffix(".designer.cs"))?;
    let inputs =
        ["resx", "settings"].map(|extension| path.with_file_name(format!("{stem}.{extension}")));
    let input = inputs.iter().find(|input| snapshot.disk().is_file(input))?;
    let other_side = OtherSide::Some(vec![crate::Site::of_file(snapshot, input)]);
    Some(
        ExternalName::new("name of the entry that it is generated from", subject.name)
            .spelled_by(other_side)
            .link(LinkKind::Names),
    )
}
