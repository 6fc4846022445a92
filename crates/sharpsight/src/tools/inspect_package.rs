//! `inspect_package`: the exact API of a package or an assembly.

use serde_json::{Value, json};
use sharpsight_metadata::{MemberFlags, Parameter};
use sharpsight_packages::{ApiFilter, Library, ListedMember, ListedType, Part, Request, list};
use sharpsight_vfs::path;

use super::{libraries, parts};
use crate::answer::{Entry, List, Origin, Output, Report, Row};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, Writes, shared};
use crate::server::Call;

/// A larger type takes several entries, so that no member is cut off a page.
const MEMBERS_PER_ENTRY: usize = 8;

/// The last resort is a restore, which a read-only server leaves out.
pub const EFFECTS: Effects =
    Effects { read_only: false, destructive: false, idempotent: true, open_world: true };

pub const TOOL: Tool = Tool {
    name: "inspect_package",
    title: "Inspect a package",
    description: "The exact API of a NuGet package or assembly in the version that the solution \
                  uses, which grep cannot read. Lists types; a filter adds members. May download \
                  it from the solution's feeds.",
    core: false,
    effects: EFFECTS,
    arguments: &[
        &[
            Argument {
                writes: Writes::IfAllowed,
                ..Argument::new("packageName", Kind::Text, "Exact name, or a .dll's path")
                    .required()
            },
            Argument::new("version", Kind::Text, "Default: the solution's"),
            Argument::new("targetFramework", Kind::Text, "Default: the solution's"),
            Argument::new("typeFilter", Kind::Text, "Part of a type's name"),
            Argument::new("memberFilter", Kind::Text, "Part of a member's name"),
            Argument::switch("includeNonPublic", "Also private and internal"),
            Argument::new("namespaceFilter", Kind::Text, "Part of a namespace").unlisted(),
            Argument::new("query", Kind::Text, "Part of a type's or a member's name").unlisted(),
            Argument::new(
                "kindFilter",
                Kind::Text,
                "class, record, struct, interface, enum or delegate",
            )
            .unlisted(),
            Argument::new(
                "memberKindFilter",
                Kind::Text,
                "method, constructor, operator, property, indexer, field or event",
            )
            .unlisted(),
            Argument::new("accessibilityFilter", Kind::Text, "Such as internal or private")
                .unlisted(),
            Argument::new(
                "includeMembers",
                Kind::Switch { default: true },
                "Default: with any filter but namespaceFilter and kindFilter",
            )
            .unlisted(),
            shared::PROJECT,
            shared::MAX_RESULTS,
        ],
        shared::ANSWER,
    ],
    fields: &[
        ("package", "string"),
        ("version", "string"),
        ("origin", "string"),
        ("assemblies", "array"),
        ("typeCount", "integer"),
        ("types", "array"),
    ],
    run,
};

fn run(call: &Call) -> Result<Output, ToolError> {
    let text = |name| call.arguments.text(name).map(str::trim);
    let is_narrow =
        ["typeFilter", "memberFilter", "memberKindFilter", "query", "accessibilityFilter"]
            .into_iter()
            .any(|name| text(name).is_some());
    let filter = ApiFilter {
        namespace: text("namespaceFilter"),
        type_name: text("typeFilter"),
        type_kind: text("kindFilter"),
        member_name: text("memberFilter"),
        member_kind: text("memberKindFilter"),
        query: text("query"),
        accessibility: text("accessibilityFilter"),
        includes_non_public: call.arguments.switch("includeNonPublic"),
        includes_members: call
            .arguments
            .given()
            .get("includeMembers")
            .map_or(is_narrow, |it| it == true),
    };
    let needs_code = filter.includes_non_public || filter.accessibility.is_some();
    let request = Request {
        name: text("packageName").unwrap_or_default(),
        version: text("version"),
        framework: text("targetFramework"),
        needs_code,
    };
    let opened = libraries::open(call)?;
    let snapshot = opened.as_ref().map(|it| &*it.snapshot);
    let library =
        libraries::find(call, snapshot, &libraries::locator(call, snapshot)?, request)?.library;
    let types: Vec<_> =
        library.parts.iter().flat_map(|part| list(&part.assembly, &filter)).collect();
    let mut report = describe(&library, needs_code);
    report.set("typeCount", types.len());
    let entries = types.iter().flat_map(|ty| {
        let chunks =
            ty.members.chunks(MEMBERS_PER_ENTRY).chain(ty.members.is_empty().then_some(&[][..]));
        chunks.map(move |members| Entry::new(Origin::default(), move || row(ty, members)))
    });
    let is_split = types.iter().any(|ty| ty.members.len() > MEMBERS_PER_ENTRY);
    report.head.extend(is_split.then(|| crate::answer::counted(types.len(), ("type", "types"))));
    report.lists.push(List::new(
        "types",
        if is_split { ("part", "parts") } else { ("type", "types") },
        entries,
    ));
    let version =
        super::files::version(library.parts.iter().filter_map(|part| part.sha256.as_deref()));
    call.answer_without_solution(report, &version)
}

fn describe<'a>(library: &Library, needs_code: bool) -> Report<'a> {
    let mut report = Report::default();
    let framework = library
        .framework
        .as_ref()
        .map(|name| format!("{name} of {}", parts::some_of(&library.frameworks, 8)));
    report.head.push(parts::columns([
        Some(format!("{} {} ({})", library.name, library.version, library.origin)),
        framework,
    ]));
    let evidence = |part: &Part| {
        parts::sparse(
            json!({"name": part.assembly.name().as_str(), "version": part.assembly.version().to_string(), "sha256": part.sha256,
            "path": part.path.as_deref().map(path::to_slashes), "referenceAssembly": part.is_reference(), "matchesArchive": part.matches_archive.map(|it| if it { "same" } else { "different" })}),
        )
    };
    let fields = json!({"package": library.name, "version": library.version, "origin": library.origin, "targetFramework": library.framework,
        "frameworks": library.frameworks, "assemblies": library.parts.iter().map(evidence).collect::<Value>()});
    report.fields = fields.as_object().cloned().unwrap_or_default();
    report.notes.extend(
        library
            .parts
            .is_empty()
            .then(|| "it has no assemblies to compile against: see its dependencies".to_owned()),
    );
    for part in &library.parts {
        let name = part.assembly.name();
        report.notes.extend(
            (part.matches_archive == Some(false))
                .then(|| format!("{name}.dll differs from the one in the package's archive")),
        );
        report.notes.extend(
            (needs_code && part.is_reference()).then(|| {
                format!("{name} is a reference assembly, which may lack what is not public")
            }),
        );
        let moved: std::collections::BTreeSet<_> =
            part.assembly.forwarders().iter().map(|it| it.assembly.as_str()).collect();
        report.notes.extend((!moved.is_empty()).then(|| {
            format!("{name} forwards types to {}", parts::some_of(&Vec::from_iter(moved), 4))
        }));
    }
    report
}

fn row(ty: &ListedType, members: &[ListedMember]) -> Row {
    let signature = ty.assembly.spell_type(ty.index);
    let member = |it: &ListedMember| {
        let parameter = |parameter: &Parameter| json!({"name": parameter.name.as_str(), "type": it.generics.spell(&parameter.ty)});
        json!({"name": it.info.name.as_str(), "kind": it.info.kind.name(), "accessibility": it.info.access.keywords(), "signature": ty.spell(it),
            "isStatic": it.info.flags.intersects(MemberFlags::STATIC | MemberFlags::CONST), "returnType": it.generics.spell(&it.info.ty),
            "parameters": it.info.parameters.iter().map(parameter).collect::<Value>()})
    };
    let json = parts::sparse(
        json!({"name": ty.name, "kind": ty.kind, "signature": signature, "members": members.iter().map(member).collect::<Value>()}),
    );
    let brief = |text: String| text.strip_prefix("public ").map_or(text.clone(), str::to_owned);
    match members {
        [] => Row { headings: Vec::new(), text: brief(signature), json },
        _ => Row {
            headings: vec![brief(signature)],
            text: members.iter().map(|it| brief(ty.spell(it))).collect::<Vec<_>>().join("\n"),
            json,
        },
    }
}
