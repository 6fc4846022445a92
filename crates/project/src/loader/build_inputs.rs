//! Gathers what decides whether the record of an earlier build still fits a compilation.

use std::path::PathBuf;

use super::projects::Target;
use crate::build_record::{BuildInputs, TargetDefines};
use crate::msbuild::{Evaluation, Item, Items};
use crate::sdk;

pub const ITEM_TYPES: [&str; 2] = ["AdditionalFiles", "CompilerVisibleProperty"];

/// `evaluated` is the project before any target, and `at_compiler` the same after those that are
/// evaluated. `defines` are the compilation's.
pub fn gather(
    target: &Target,
    evaluated: &Evaluation,
    at_compiler: &Evaluation,
    items: &Items,
    defines: &[String],
) -> BuildInputs {
    let visible = items.of("CompilerVisibleProperty").iter().map(|item| item.identity.as_str());
    let target_defines = || {
        let mut certain = sdk::defines(evaluated, &target.framework);
        certain.retain(|symbol| defines.contains(symbol));
        TargetDefines { certain, possible: evaluated.symbols_in_targets() }
    };
    BuildInputs {
        project_files: evaluated.own_files(),
        additional_files: items.of("AdditionalFiles").iter().map(Item::path).collect(),
        additional_folders: additional_folders(evaluated, items),
        visible_properties: visible
            .chain(["RootNamespace"])
            .map(|name| (name.to_owned(), at_compiler.get(name)))
            .collect(),
        emitted_folder: emitted_folder(at_compiler),
        defines: defines.to_vec(),
        target_defines: evaluated.targets_may_define().then(target_defines),
        targets_may_add_sources: evaluated.targets_may_add_sources(),
    }
}

fn additional_folders(evaluation: &Evaluation, items: &Items) -> Vec<PathBuf> {
    let mut folders = evaluation.wildcard_bases("AdditionalFiles");
    for item in items.of("AdditionalFiles").iter().filter(|item| item.is_plain_file) {
        folders.extend(item.path().parent().map(PathBuf::from));
    }
    folders.sort();
    folders.dedup();
    folders
}

fn emitted_folder(evaluation: &Evaluation) -> Option<PathBuf> {
    const CHOSEN: &str = "CompilerGeneratedFilesOutputPath";
    if !evaluation.is_true("EmitCompilerGeneratedFiles") {
        None
    } else if evaluation.is(CHOSEN, "") {
        Some(evaluation.get_path("IntermediateOutputPath").join("generated"))
    } else {
        Some(evaluation.get_path(CHOSEN))
    }
}
