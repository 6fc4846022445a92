//! DotSight's tools.

use serde_json::{Map, Value};

use super::{COMPILER_DIAGNOSTICS, COMPILER_FIRST, COUNT, OFF, ON, set, texts};
use crate::peers::alias::{Alias, Parameter, Part, converted, cosmetic, renamed, same, selects};
use crate::peers::shapes::dotsight as shape;
use crate::registry::Kind;

const NAME: &[Parameter] = &[
    selects("fullyQualifiedName", Part::Name),
    selects("signature", Part::Signature),
    same("project"),
];
const PLACE: &[Parameter] =
    &[selects("file", Part::File), selects("line", Part::Line), selects("column", Part::Column)];
const BUDGET: &[Parameter] = &[same("maxOutputBytes"), same("allowLargeOutput")];
const PAGE: &[Parameter] = &[same("offset"), same("expectedSnapshotVersion")];
const SOLUTION: &[Parameter] = &[same("solution")];

const PROJECT_GRAPH: &[Parameter] = &[
    same("project"),
    same("summaryOnly"),
    same("projectFilter"),
    same("fileFilter"),
    cosmetic("includePackages", ON),
    converted("includeFiles", OFF, list_files),
    converted("includeOutlines", OFF, list_files),
    renamed("projectOffset", "offset"),
    renamed("maxProjects", "maxResults"),
    cosmetic("fileOffset", COUNT),
    cosmetic("maxFiles", COUNT),
    same("expectedSnapshotVersion"),
];

const FIND_SYMBOLS: &[Parameter] = &[
    same("pattern"),
    same("kind"),
    same("project"),
    converted("useRegex", OFF, pattern_as_regex),
    same("includeMetadata"),
    same("includeDocumentation"),
    same("maxResults").or("50"),
];

const SOURCE_TEXT: &[Parameter] = &[
    same("file"),
    same("startLine"),
    same("endLine"),
    same("startColumn"),
    same("endColumn"),
    same("declarationIndex"),
    same("maxLines").or("200"),
    same("expectedChecksum"),
    same("requests"),
];

const SEARCH: &[Parameter] = &[
    same("pattern"),
    same("useRegex"),
    same("project"),
    same("fileFilter"),
    same("contextLines"),
    same("includeGenerated"),
    cosmetic("compact", ON),
    same("maxResults"),
];

const ANALYZE: &[Parameter] = &[
    same("depth"),
    same("maxResultsPerSection").or("100"),
    converted("sections", Kind::Places, sections),
];

const RENAME: &[Parameter] = &[
    same("newName"),
    same("renameOverloads"),
    same("renameInStrings"),
    same("renameInComments"),
    same("renameFile"),
    renamed("maxEdits", "maxResults").or("1000"),
    cosmetic("includeDiagnostics", ON),
];

const DIAGNOSTICS: &[Parameter] = &[
    converted("scope", Kind::Text, scope),
    same("file"),
    same("minSeverity"),
    same("maxResults").or("100"),
];

const PACKAGE: &[Parameter] = &[
    same("packageName"),
    same("version"),
    same("project"),
    same("targetFramework"),
    same("namespaceFilter"),
    same("kindFilter"),
    same("query"),
    same("typeFilter"),
    same("memberFilter"),
    same("memberKindFilter"),
    same("accessibilityFilter"),
    same("includeNonPublic"),
    same("includeMembers"),
    cosmetic("maxMembersPerType", COUNT),
    cosmetic("maxTypes", COUNT),
];

pub const TOOLS: &[Alias] = &[
    Alias::new("get_project_graph", "project_overview", &[PROJECT_GRAPH, BUDGET, SOLUTION])
        .answered_by(shape::project_graph),
    Alias::namesake("find_symbols", &[FIND_SYMBOLS, PAGE, BUDGET, SOLUTION])
        .reshaped(shape::symbols),
    Alias::namesake(
        "get_symbol_detail",
        &[NAME, PLACE, &[same("memberAccessibility"), same("memberKind")], SOLUTION],
    )
    .reshaped(shape::detail),
    Alias::namesake("get_source_text", &[NAME, SOURCE_TEXT, BUDGET, SOLUTION])
        .answered_by(shape::source_text),
    Alias::new("get_document_symbols", "inspect_file", &[&[same("file")], SOLUTION])
        .reshaped(shape::document_symbols)
        .implying(&[("includeNonPublic", "true")]),
    Alias::namesake("search_source", &[SEARCH, PAGE, BUDGET, SOLUTION]).reshaped(shape::matches),
    Alias::namesake("find_references", &[NAME, PLACE, &[same("maxResults").or("100")], SOLUTION])
        .reshaped(shape::references),
    Alias::namesake(
        "find_implementations",
        &[NAME, PLACE, &[same("maxResults").or("50")], SOLUTION],
    )
    .reshaped(shape::implementations),
    Alias::namesake("analyze_symbol", &[NAME, PLACE, ANALYZE, BUDGET, SOLUTION])
        .reshaped(shape::analysis),
    Alias::namesake(
        "get_member_context",
        &[NAME, PLACE, &[same("dependencyDepth"), same("includeTests")], SOLUTION],
    )
    .reshaped(shape::member_context),
    Alias::namesake(
        "get_test_targets",
        &[NAME, PLACE, &[renamed("fullyQualifiedNames", "symbols"), same("helperDepth")], SOLUTION],
    )
    .reshaped(shape::test_targets),
    Alias::namesake("preview_rename", &[NAME, PLACE, RENAME, SOLUTION])
        .reshaped(shape::rename_preview),
    Alias::namesake("get_diagnostics", &[DIAGNOSTICS, COMPILER_FIRST, SOLUTION])
        .described(COMPILER_DIAGNOSTICS),
    Alias::namesake("inspect_package", &[PACKAGE, SOLUTION]),
];

fn list_files(is_on: Value, ours: &mut Map<String, Value>) {
    if is_on == true {
        ours.entry("fileFilter").or_insert("*".into());
    }
}

fn pattern_as_regex(is_on: Value, ours: &mut Map<String, Value>) {
    if let Some(Value::String(pattern)) = ours.get_mut("pattern")
        && is_on == true
    {
        *pattern = format!("/{pattern}/");
    }
}

fn sections(names: Value, ours: &mut Map<String, Value>) {
    let our_name = |name: &str| match name.trim().to_lowercase().as_str() {
        "incomingcalls" => "callers".to_owned(),
        "outgoingcalls" => "callees".to_owned(),
        _ => name.to_owned(),
    };
    set(
        ours,
        "sections",
        texts(&names).flat_map(|list| list.split(',')).map(our_name).collect::<Value>(),
    );
}

/// A project's name, or the word for all of them.
fn scope(scope: Value, ours: &mut Map<String, Value>) {
    if !scope.as_str().is_some_and(|scope| scope.eq_ignore_ascii_case("solution")) {
        set(ours, "project", scope);
    }
}
