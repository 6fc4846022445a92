//! Those of RoslynMcpServer's tools that one of ours can answer.

use serde_json::{Map, Value};

use super::{COMPILER_DIAGNOSTICS, COMPILER_FIRST, COUNT, OFF, ON, set};
use crate::peers::alias::{Alias, Parameter, Part, converted, cosmetic, renamed, same, selects};
use crate::peers::shapes::roslyn_mcp::{reading, search, symbols};
use crate::registry::Kind;

const FILE: &[Parameter] = &[renamed("filePath", "file")];
const WORKSPACE: &[Parameter] = &[renamed("workspacePath", "solution")];
const NAME: &[Parameter] = &[selects("symbolName", Part::Name)];
const PLACE: &[Parameter] = &[
    selects("filePath", Part::File),
    selects("line", Part::Line),
    selects("column", Part::Column),
];
const METHOD: &[Parameter] =
    &[selects("className", Part::Owner), selects("methodName", Part::Name)];
const IN_FILE: &[Parameter] = &[selects("filePath", Part::File)];
const PAGE: &[Parameter] = &[same("offset"), same("expectedSnapshotVersion")];
const LIST: &[Parameter] = &[same("maxResults").or("50"), cosmetic("preview", OFF)];
const ASSEMBLY: &[Parameter] =
    &[renamed("assemblyName", "assembly"), renamed("assemblyPath", "assembly")];
const PACKAGE: &[Parameter] =
    &[renamed("assemblyName", "packageName"), renamed("assemblyPath", "packageName")];
const TYPE: &[Parameter] = &[selects("fullTypeName", Part::Owner)];

const LOAD: &[Parameter] = &[
    same("configuration"),
    same("targetFramework"),
    cosmetic("platform", Kind::Text),
    cosmetic("buildArgs", Kind::Text),
    cosmetic("briefOutput", OFF),
    cosmetic("shadowCopyInSolutionAnalyzers", OFF),
];

const SEARCH: &[Parameter] = &[
    same("pattern"),
    same("useRegex"),
    same("caseSensitive"),
    converted("directoryPath", Kind::Text, |folder, ours| set(ours, "fileFilter", folder)),
    cosmetic("includeExtensions", Kind::Text),
    cosmetic("maxScanSeconds", COUNT),
    same("maxResults").or("50"),
];

const RENAME: &[Parameter] = &[
    same("newName"),
    cosmetic("scope", Kind::Text),
    converted("previewOnly", ON, apply_unless_preview),
    same("acceptRisks"),
];

const RUN: &[Parameter] = &[
    same("configuration"),
    same("platform"),
    same("timeoutSeconds"),
    cosmetic("reportCursor", Kind::Text),
    cosmetic("includeBuildWarnings", OFF),
];

const TEST: &[Parameter] = &[
    same("noBuild"),
    same("noRestore"),
    cosmetic("includeFullOutput", OFF),
    cosmetic("maxOutputChars", COUNT),
];

pub const TOOLS: &[Alias] = &[
    Alias::new("load_workspace", "reload_workspace", &[WORKSPACE, LOAD]).run_by(reading::load),
    Alias::new("reset_workspace", "reload_workspace", &[]),
    Alias::new("list_projects", "project_overview", &[WORKSPACE, PAGE]),
    Alias::new("get_project_graph", "project_overview", &[WORKSPACE, PAGE]),
    Alias::new(
        "list_nuget_packages",
        "project_overview",
        &[WORKSPACE, &[cosmetic("includeTransitive", ON)], PAGE],
    )
    .implying(&[("includePackages", "true")]),
    Alias::new("get_file_content", "get_source_text", &[FILE, PAGE]),
    Alias::new(
        "read_file_range",
        "get_source_text",
        &[FILE, &[same("startLine"), converted("lineCount", COUNT, end_line)], PAGE],
    ),
    Alias::new("get_method_body", "get_source_text", &[IN_FILE, METHOD, PAGE])
        .run_by(reading::method_body),
    Alias::new("get_class_skeleton", "inspect_file", &[FILE, PAGE])
        .implying(&[("includeNonPublic", "true")]),
    Alias::new("get_code_skeleton", "inspect_file", &[&[renamed("path", "file")], PAGE])
        .run_by(reading::skeleton)
        .implying(&[("includeNonPublic", "true")]),
    Alias::new("get_diagnostics_for_file", "get_diagnostics", &[FILE, COMPILER_FIRST, PAGE])
        .described(COMPILER_DIAGNOSTICS),
    Alias::new(
        "find_symbol_definition",
        "find_symbols",
        &[&[renamed("symbolName", "pattern")], LIST, PAGE],
    )
    .run_by(symbols::definitions),
    Alias::new(
        "find_symbol_definition",
        "get_symbol_detail",
        &[NAME, PLACE, &[cosmetic("maxResults", COUNT), cosmetic("preview", OFF)], PAGE],
    )
    .run_by(symbols::of_file),
    Alias::new(
        "find_symbol_references",
        "find_references",
        &[NAME, PLACE, &[same("directOnly")], LIST, PAGE],
    )
    .run_by(symbols::of_file),
    Alias::new("find_usages", "find_references", &[NAME, LIST, PAGE]).run_by(symbols::usages),
    Alias::namesake("find_implementations", &[NAME, &[same("transitive")], LIST, PAGE]),
    Alias::new(
        "get_call_graph",
        "analyze_symbol",
        &[
            IN_FILE,
            METHOD,
            &[
                renamed("maxNodes", "maxResultsPerSection").or("25"),
                cosmetic("includeExternalCallees", OFF),
            ],
            PAGE,
        ],
    )
    .run_by(symbols::of_file)
    .implying(&[("sections", "callers,callees")]),
    Alias::new("search_code", "search_source", &[SEARCH, PAGE]).run_by(search::in_folder),
    Alias::new("explore_assembly", "inspect_package", &[PACKAGE, PAGE]),
    Alias::new("decompile_type", "decompile", &[ASSEMBLY, TYPE, PAGE]),
    Alias::new(
        "get_decompiled_class_skeleton",
        "inspect_package",
        &[PACKAGE, &[converted("fullTypeName", Kind::Text, type_filter)], PAGE],
    )
    .run_by(reading::compiled_skeleton),
    Alias::new(
        "get_decompiled_method_body",
        "decompile",
        &[ASSEMBLY, TYPE, &[selects("methodName", Part::Name)], PAGE],
    ),
    Alias::namesake("rename_symbol", &[NAME, PLACE, RENAME]).run_by(symbols::rename),
    Alias::namesake(
        "apply_patch",
        &[FILE, &[same("oldString"), same("newString"), same("replaceAll")]],
    ),
    Alias::namesake(
        "run_dotnet_build",
        &[WORKSPACE, RUN, &[renamed("projectName", "project"), same("noIncremental"), same("job")]],
    ),
    Alias::namesake("run_dotnet_test", &[WORKSPACE, RUN, TEST, &[same("job")]]),
    Alias::new(
        "run_specific_test",
        "run_dotnet_test",
        &[WORKSPACE, METHOD, RUN, TEST, &[same("job")]],
    ),
    Alias::new(
        "run_test_by_filter",
        "run_dotnet_test",
        &[WORKSPACE, RUN, TEST, &[same("filter"), same("job")]],
    ),
    Alias::new(
        "get_test_list",
        "get_test_targets",
        &[
            &[
                renamed("projectName", "project"),
                same("nameContains"),
                same("maxResults").or("200"),
            ],
            PAGE,
        ],
    ),
    Alias::new("get_changed_files", "review_changes", &[WORKSPACE, PAGE]),
    Alias::new(
        "estimate_affected_tests",
        "review_changes",
        &[WORKSPACE, &[cosmetic("depth", Kind::Text)], PAGE],
    ),
];

fn end_line(count: Value, ours: &mut Map<String, Value>) {
    let start = ours
        .get("startLine")
        .and_then(|line| line.as_u64().or_else(|| line.as_str()?.trim().parse().ok()));
    set(
        ours,
        "endLine",
        start.unwrap_or(1).saturating_add(count.as_u64().unwrap_or(0)).saturating_sub(1),
    );
}

/// The filter is a part of a dotted name, which has no arities or type parameters.
fn type_filter(name: Value, ours: &mut Map<String, Value>) {
    let parts = name.as_str().unwrap_or_default().trim().split('+');
    let plain: Vec<_> = parts.filter_map(|part| part.split(['`', '<']).next()).collect();
    set(ours, "typeFilter", plain.join("."));
}

fn apply_unless_preview(is_preview: Value, ours: &mut Map<String, Value>) {
    set(ours, "applyEdits", is_preview == false);
}
