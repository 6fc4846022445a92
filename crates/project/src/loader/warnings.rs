//! Gathers a compilation's [`WarningOptions`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sharpsight_vfs::path;

use crate::framework::{Family, Framework};
use crate::msbuild::{Evaluation, Item, Items};
use crate::xml::Element;
use crate::{BuildWarnings, ConfigFile, WarningOptions};

pub const ITEM_TYPES: [&str; 2] = ["EditorConfigFiles", "GlobalAnalyzerConfigFiles"];

/// The compiler's own level, which has no warning that a later release added.
const CLASSIC_LEVEL: u32 = 4;
const MAX_RULE_SET_DEPTH: usize = 8;

pub fn gather(
    evaluation: &Evaluation,
    framework: &Framework,
    items: &Items,
    sources: &[PathBuf],
) -> WarningOptions {
    let list = |name: &str| -> Vec<String> {
        let written = evaluation.get(name);
        let entries = written.split(|c: char| matches!(c, ';' | ',') || c.is_whitespace());
        entries.filter(|entry| !entry.is_empty()).map(str::to_owned).collect()
    };
    let mut rule_set = Vec::new();
    if !evaluation.is("CodeAnalysisRuleSet", "") {
        read_rule_set(evaluation, &evaluation.get_path("CodeAnalysisRuleSet"), 0, &mut rule_set);
    }
    let spared = match evaluation.is("MSBuildWarningsNotAsErrors", "") {
        true => "WarningsNotAsErrors",
        false => "MSBuildWarningsNotAsErrors",
    };
    WarningOptions {
        level: level(evaluation, framework),
        silenced: list("NoWarn"),
        all_are_errors: evaluation.is_true("TreatWarningsAsErrors"),
        errors: list("WarningsAsErrors"),
        not_errors: list("WarningsNotAsErrors"),
        rule_set,
        after_compiler: BuildWarnings {
            messages: list("MSBuildWarningsAsMessages"),
            all_are_errors: evaluation.is_true("MSBuildTreatWarningsAsErrors"),
            errors: list("MSBuildWarningsAsErrors"),
            not_errors: list(spared),
        },
        runs_sdk_analyzers: runs_sdk_analyzers(evaluation, framework),
        config_files: config_files(evaluation, items, sources),
    }
}

/// Unless the project says otherwise, `net8.0` has the warnings up to level 8.
fn level(evaluation: &Evaluation, framework: &Framework) -> u32 {
    if let Ok(written) = evaluation.get("WarningLevel").trim().parse() {
        written
    } else if evaluation.is("AnalysisLevel", "preview") {
        u32::MAX
    } else if framework.family == Family::Core {
        framework.version.major()
    } else {
        CLASSIC_LEVEL
    }
}

fn runs_sdk_analyzers(evaluation: &Evaluation, framework: &Framework) -> bool {
    let are_enabled = evaluation.is_true("EnableNETAnalyzers")
        || framework.family == Family::Core && evaluation.is("EnableNETAnalyzers", "");
    let can_matter = evaluation.is_true("TreatWarningsAsErrors")
        || !evaluation.is("AnalysisMode", "")
        || evaluation.get("AnalysisLevel").contains('-');
    are_enabled && can_matter || evaluation.is_true("EnforceCodeStyleInBuild")
}

/// Adds the rules of a rule set, after those of the sets that it includes.
fn read_rule_set(
    evaluation: &Evaluation,
    file: &Path,
    depth: usize,
    rules: &mut Vec<(String, String)>,
) {
    let vfs = evaluation.context.vfs;
    let Some(read) = vfs.find(file).and_then(|found| vfs.read_text(&found).ok()) else { return };
    let (Ok(root), Some(folder)) = (Element::parse(&read.text), file.parent()) else { return };
    for include in root.children_named("Include") {
        if depth < MAX_RULE_SET_DEPTH && include.attribute("Action") != "None" {
            let included = path::join(folder, include.attribute("Path"));
            read_rule_set(evaluation, &included, depth + 1, rules);
        }
    }
    for rule in root.children_named("Rules").flat_map(|group| group.children_named("Rule")) {
        rules.push((rule.attribute("Id").to_owned(), rule.attribute("Action").to_owned()));
    }
}

/// Those in the folders above each source, and those that items name.
fn config_files(evaluation: &Evaluation, items: &Items, sources: &[PathBuf]) -> Vec<ConfigFile> {
    let context = evaluation.context;
    let mut folders: Vec<_> = sources.iter().filter_map(|source| source.parent()).collect();
    folders.dedup_by_key(|folder| folder.as_os_str());
    let named = ITEM_TYPES.iter().flat_map(|item_type| items.of(item_type));
    let mut paths: BTreeSet<PathBuf> = named.map(Item::path).collect();
    let discovered = [
        (".editorconfig", "DiscoverEditorConfigFiles"),
        (".globalconfig", "DiscoverGlobalAnalyzerConfigFiles"),
    ];
    for (name, switch) in discovered {
        if evaluation.is(switch, "false") {
            continue;
        }
        for &folder in &folders {
            let mut nearest = context.file_above(folder, name);
            while let Some(file) = nearest {
                let outer_folder = file.ancestors().nth(2);
                nearest = outer_folder.and_then(|outer| context.file_above(outer, name));
                paths.insert(file);
            }
        }
    }
    let read = |path: PathBuf| Some(ConfigFile { text: context.shared_text(&path)?, path });
    let mut files: Vec<_> = paths.into_iter().filter_map(read).collect();
    files.sort_by_key(|file| file.path.components().count());
    files
}
