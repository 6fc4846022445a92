//! `inspect_package`: the exact API of a package or an assembly.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sharpsight_metadata::{MemberFlags, Parameter};
use sharpsight_packages::{ApiFilter, Library, ListedMember, ListedType, Part, Request, list};
use sharpsight_vfs::path;

use super::{files, libraries, parts};
use crate::answer::{Entry, List, Origin, Output, Report, Row, counted};
use crate::error::ToolError;
use crate::registry::{Argument, Effects, Kind, Tool, Writes, shared};
use crate::server::Call;

/// A larger type takes several entries, so that no member is cut off a page.
const MEMBERS_PER_ENTRY: usize = 8;
const MAX_NAMED_FRAMEWORKS: usize = 8;
const MAX_NAMED_ASSEMBLIES: usize = 4;
/// With one of these, the answer is narrow enough to list members unasked.
const NARROWING_FILTERS: [&str; 5] =
    ["typeFilter", "memberFilter", "memberKindFilter", "query", "accessibilityFilter"];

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
    inspect(call, |_| Ok(()))
}

/// `narrow` may drop some of the types that the call's filters keep.
pub fn inspect(
    call: &Call,
    narrow: impl Fn(&mut Vec<ListedType>) -> Result<(), ToolError>,
) -> Result<Output, ToolError> {
    let text = |name| call.arguments.text(name).map(str::trim);
    let includes_members = match call.arguments.given().get("includeMembers") {
        Some(given) => given == true,
        None => NARROWING_FILTERS.into_iter().any(|name| text(name).is_some()),
    };
    let filter = ApiFilter {
        namespace: text("namespaceFilter"),
        type_name: text("typeFilter"),
        type_kind: text("kindFilter"),
        member_name: text("memberFilter"),
        member_kind: text("memberKindFilter"),
        query: text("query"),
        accessibility: text("accessibilityFilter"),
        includes_non_public: call.arguments.switch("includeNonPublic"),
        includes_members,
    };
    let request = Request {
        name: text("packageName").unwrap_or_default(),
        version: text("version"),
        framework: text("targetFramework"),
        needs_code: filter.includes_non_public || filter.accessibility.is_some(),
    };
    let opened = libraries::open(call)?;
    let snapshot = opened.as_ref().map(|opened| &*opened.snapshot);
    let locator = libraries::locator(call, snapshot)?;
    let library = libraries::find(call, snapshot, &locator, request)?.library;
    let mut types: Vec<_> =
        library.parts.iter().flat_map(|part| list(&part.assembly, &filter)).collect();
    narrow(&mut types)?;

    let mut report = report_on(&library);
    for part in &library.parts {
        add_caveats(&mut report, part, request);
    }
    limit_types(call, &mut report, &mut types);
    add_types(&mut report, &types);
    let version = files::version(library.parts.iter().filter_map(|part| part.sha256.as_deref()));
    call.answer_without_solution(report, &version)
}

/// A report that starts by saying exactly what was read.
fn report_on<'a>(library: &Library) -> Report<'a> {
    let mut head = format!("{} {} ({})", library.name, library.version, library.origin);
    if let Some(framework) = &library.framework {
        let all = parts::some_of(&library.frameworks, MAX_NAMED_FRAMEWORKS);
        head += &format!("  {framework} of {all}");
    }
    let mut report = Report { head: vec![head], ..Report::default() };
    report.set("package", library.name.as_str());
    report.set("version", library.version.as_str());
    report.set("origin", library.origin);
    report.set("targetFramework", library.framework.as_deref());
    report.set("frameworks", library.frameworks.as_slice());
    report.set("assemblies", library.parts.iter().map(assembly_json).collect::<Value>());
    if library.parts.is_empty() {
        let note = "it has no assemblies to compile against: see its dependencies";
        report.notes.push(note.to_owned());
    }
    report
}

fn assembly_json(part: &Part) -> Value {
    let archive = part.matches_archive.map(|matches| if matches { "same" } else { "different" });
    parts::sparse(json!({
        "name": part.assembly.name().as_str(),
        "version": part.assembly.version().to_string(),
        "sha256": part.sha256,
        "path": part.path.as_deref().map(path::to_slashes),
        "referenceAssembly": part.is_reference(),
        "matchesArchive": archive,
    }))
}

/// Says why an assembly may not show what the caller expects.
fn add_caveats(report: &mut Report, part: &Part, request: Request) {
    let name = part.assembly.name();
    if part.matches_archive == Some(false) {
        report.notes.push(format!("{name}.dll differs from the one in the package's archive"));
    }
    if request.needs_code && part.is_reference() {
        let note = format!("{name} is a reference assembly, which may lack what is not public");
        report.notes.push(note);
    }
    let targets: BTreeSet<_> =
        part.assembly.forwarders().iter().map(|forwarder| forwarder.assembly.as_str()).collect();
    if !targets.is_empty() {
        let targets = parts::some_of(&Vec::from_iter(targets), MAX_NAMED_ASSEMBLIES);
        report.notes.push(format!("{name} forwards types to {targets}"));
    }
}

/// Applies DotSight's two limits, and says what they left out.
fn limit_types(call: &Call, report: &mut Report, types: &mut Vec<ListedType>) {
    let (most_types, most_members) = (call.limit("maxTypes"), call.limit("maxMembersPerType"));
    let cut_types = types.len().saturating_sub(most_types);
    types.truncate(most_types);
    let mut cut_members = 0;
    for ty in types {
        cut_members += ty.members.len().saturating_sub(most_members);
        ty.members.truncate(most_members);
    }
    if cut_types + cut_members > 0 {
        report
            .notes
            .push(format!("the limits leave out {cut_types} types and {cut_members} members"));
        report.set("truncated", true);
        report.set("omittedTypes", cut_types);
        report.set("omittedMembers", cut_members);
        report.complete = Some(false);
    }
}

fn add_types<'a>(report: &mut Report<'a>, types: &'a [ListedType]) {
    let mut entries = Vec::new();
    for ty in types {
        let entry = |members| Entry::new(Origin::default(), move || row(ty, members));
        if ty.members.is_empty() {
            entries.push(entry(&[][..]));
        }
        entries.extend(ty.members.chunks(MEMBERS_PER_ENTRY).map(entry));
    }
    let mut nouns = ("type", "types");
    // The totals count entries, so where those are not the types, the head counts the types.
    if entries.len() > types.len() {
        report.head.push(counted(types.len(), nouns));
        nouns = ("part", "parts");
    }
    report.set("typeCount", types.len());
    report.lists.push(List::new("types", nouns, entries.into_iter()));
}

fn row(ty: &ListedType, members: &[ListedMember]) -> Row {
    let signature = ty.assembly.spell_type(ty.index);
    let json = parts::sparse(json!({
        "name": ty.name,
        "kind": ty.kind,
        "signature": signature,
        "members": members.iter().map(|member| member_json(ty, member)).collect::<Value>(),
    }));
    let brief = |text: &str| text.strip_prefix("public ").unwrap_or(text).to_owned();
    if members.is_empty() {
        return Row { headings: Vec::new(), text: brief(&signature), json };
    }
    let lines: Vec<_> = members.iter().map(|member| brief(&ty.spell(member))).collect();
    Row { headings: vec![brief(&signature)], text: lines.join("\n"), json }
}

fn member_json(ty: &ListedType, member: &ListedMember) -> Value {
    let ListedMember { info, generics } = member;
    let parameter_json =
        |it: &Parameter| json!({"name": it.name.as_str(), "type": generics.spell(&it.ty)});
    json!({
        "name": info.name.as_str(),
        "kind": info.kind.name(),
        "accessibility": info.access.keywords(),
        "signature": ty.spell(member),
        "isStatic": info.flags.intersects(MemberFlags::STATIC | MemberFlags::CONST),
        "returnType": generics.spell(&info.ty),
        "parameters": info.parameters.iter().map(parameter_json).collect::<Value>(),
    })
}
