//! mcpRoslyn's tools.

use serde_json::{Map, Value};

use super::{COMPILER_DIAGNOSTICS, COMPILER_FIRST, COUNT, OFF, ON, set, texts};
use crate::peers::alias::{Alias, Parameter, Part, converted, cosmetic, renamed, same, selects};
use crate::peers::shapes::mcproslyn::{navigation, pages, search, solution, subject, test_map};
use crate::registry::Kind;

const PLACE: &[Parameter] = &[
    selects("filePath", Part::File),
    selects("line", Part::Line),
    selects("column", Part::Column),
];
const ID: &[Parameter] = &[selects("symbolId", Part::Id)];
const FILE: &[Parameter] = &[renamed("filePath", "file")];
const FORMAT: &[Parameter] = &[same("format")];

/// Its transitive callers have no bound; this is the most levels that we follow.
const ALL_LEVELS: u64 = 10;

const DIAGNOSTICS: &[Parameter] = &[
    same("severity"),
    converted("minimumSeverity", Kind::Text, minimum_severity),
    same("includeGenerated"),
    same("excludeDiagnosticCodes"),
    cosmetic("excludeDiagnosticSources", Kind::Places),
];

const ANALYZE: &[Parameter] = &[
    cosmetic("includeHover", ON),
    cosmetic("includeReferences", ON),
    cosmetic("includeImplementations", ON),
    cosmetic("includeDerivedTypes", ON),
    cosmetic("includeCallers", ON),
    renamed("maxPerSection", "maxResultsPerSection").or("20"),
];

const OVERVIEW: &[Parameter] = &[
    cosmetic("maxProjects", COUNT).or("25"),
    cosmetic("maxPackagesPerProject", COUNT).or("8"),
    cosmetic("maxProjectReferencesPerProject", COUNT).or("8"),
];

const ENTRY_POINTS: &[Parameter] = &[
    cosmetic("includeAspNetRoutes", ON),
    cosmetic("includeHostedServices", ON),
    cosmetic("includeMiddlewarePipeline", ON),
    cosmetic("maxResultsPerSection", COUNT).or("20"),
];

const REGISTRATIONS: &[Parameter] =
    &[same("query"), cosmetic("includeConsumers", ON), same("maxResults").or("20")];

const DEAD_CODE: &[Parameter] = &[
    same("includePrivateMembers"),
    same("includeInternalTypes"),
    same("includePublicTypes"),
    same("includeTests"),
    same("excludePaths"),
    same("maxResults").or("20"),
];

pub const TOOLS: &[Alias] = &[
    Alias::namesake("find_references", &[PLACE, ID, FORMAT]).answered_by(navigation::references),
    Alias::new("goto_definition", "get_symbol_detail", &[PLACE, ID, FORMAT])
        .answered_by(navigation::definitions)
        .described(
            "Where the symbol at a place is declared: the exact overload, which grep cannot tell.",
        ),
    Alias::new("hover", "get_symbol_detail", &[PLACE, ID, FORMAT])
        .answered_by(navigation::hover)
        .described(
            "The signature and summary of the symbol at a place: the exact overload, which grep \
             cannot tell.",
        ),
    Alias::new(
        "workspace_symbol",
        "find_symbols",
        &[
            &[
                renamed("query", "pattern"),
                converted("kinds", Kind::Places, kinds),
                same("maxResults").or("100"),
            ],
            FORMAT,
        ],
    )
    .answered_by(search::workspace_symbols),
    Alias::new("semantic_search", "find_symbols", &[&[same("pattern")], FORMAT])
        .answered_by(search::matches),
    Alias::namesake("find_implementations", &[PLACE, ID, FORMAT])
        .answered_by(navigation::implementations),
    Alias::new(
        "find_derived_types",
        "find_implementations",
        &[PLACE, ID, &[same("transitive").or("false")], FORMAT],
    )
    .answered_by(navigation::derived_types),
    Alias::new("list_document_symbols", "inspect_file", &[FILE, FORMAT])
        .answered_by(search::document_symbols)
        .implying(&[("includeNonPublic", "true")]),
    Alias::namesake(
        "find_callers",
        &[PLACE, ID, &[converted("transitive", OFF, all_levels)], FORMAT],
    )
    .answered_by(navigation::callers),
    Alias::namesake("find_callees", &[PLACE, ID, &[same("maxResults").or("50")], FORMAT])
        .answered_by(navigation::callees),
    Alias::new(
        "get_compilation_errors",
        "get_diagnostics",
        &[
            &[renamed("projectName", "project"), cosmetic("includeAnalyzers", OFF).or("false")],
            DIAGNOSTICS,
            COMPILER_FIRST,
            FORMAT,
        ],
    )
    .described(COMPILER_DIAGNOSTICS)
    .reshaped(pages::diagnostics),
    Alias::new(
        "get_document_diagnostics",
        "get_diagnostics",
        &[FILE, DIAGNOSTICS, COMPILER_FIRST, FORMAT],
    )
    .described(COMPILER_DIAGNOSTICS)
    .reshaped(pages::diagnostics),
    Alias::namesake("analyze_symbol", &[PLACE, ID, ANALYZE, FORMAT])
        .answered_by(navigation::analysis),
    Alias::namesake("project_overview", &[OVERVIEW, FORMAT]).answered_by(solution::overview),
    Alias::namesake("find_entrypoints", &[ENTRY_POINTS, FORMAT])
        .answered_by(solution::entry_points),
    Alias::namesake("find_registrations", &[REGISTRATIONS, FORMAT])
        .answered_by(solution::registrations),
    Alias::new(
        "test_map",
        "get_test_targets",
        &[PLACE, ID, &[same("maxResults").or("10")], FORMAT],
    )
    .answered_by(test_map::answer),
    Alias::namesake("find_dead_code_candidates", &[DEAD_CODE, FORMAT])
        .answered_by(solution::dead_code),
    Alias::namesake(
        "rename_symbol",
        &[PLACE, &[same("newName"), same("applyEdits"), same("acceptRisks")], FORMAT],
    )
    .run_by(subject::rename)
    .reshaped(pages::renamed),
    Alias::namesake("reload_workspace", &[&[renamed("solutionPath", "solution")], FORMAT])
        .reshaped(pages::reloaded),
    Alias::namesake("echo", &[&[same("message")], FORMAT]).answered_by(solution::echo),
];

/// Takes Roslyn's words for kinds. Any other is left for the tool's own check.
fn kinds(written: Value, ours: &mut Map<String, Value>) {
    let mut kinds = Vec::new();
    for word in texts(&written).map(str::to_lowercase) {
        match word.as_str() {
            "namedtype" => kinds.push("type".to_owned()),
            "method" => kinds.extend([word, "operator".into(), "constructor".into()]),
            "property" => kinds.extend([word, "indexer".to_owned()]),
            "local" | "parameter" | "typeparameter" | "alias" => {}
            _ => kinds.push(word),
        }
    }
    set(ours, "kind", kinds);
}

fn all_levels(is_on: Value, ours: &mut Map<String, Value>) {
    if is_on == true {
        ours.entry("depth").or_insert(ALL_LEVELS.into());
    }
}

fn minimum_severity(severity: Value, ours: &mut Map<String, Value>) {
    let is_all = severity.as_str().is_some_and(|name| name.eq_ignore_ascii_case("all"));
    set(ours, "minSeverity", if is_all { "hidden".into() } else { severity });
}
