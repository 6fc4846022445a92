//! What a build runs beside the compiler, and the quick check does not.

use std::collections::BTreeSet;

use sharpsight_navigation::{Scope, inputs_of};
use sharpsight_project::Package;
use sharpsight_semantic::listed;
use sharpsight_workspace::SourceFile;

/// A sentence that names the analyzers and generators of the checked projects, if they have any.
pub fn not_run(scope: &Scope, only: Option<&[&SourceFile]>) -> Option<String> {
    let snapshot = scope.snapshot;
    let mut compilations = scope.compilations();
    if let Some(files) = only {
        compilations.retain(|id| files.iter().any(|file| file.compilations.contains(id)));
    }
    let disk = snapshot.disk();
    let has_analyzers = |package: &&Package| match &package.directory {
        Some(folder) => disk.is_dir(&folder.join("analyzers")),
        None => ["Analyzer", "Generator"].iter().any(|word| package.name.contains(word)),
    };
    let mut names = BTreeSet::new();
    for id in compilations {
        let inputs = inputs_of(snapshot, id);
        let packages = inputs.packages.iter().filter(has_analyzers);
        names.extend(packages.map(|package| package.name.clone()));
        let files = inputs.analyzer_projects.iter().chain(inputs.loose_analyzer_files());
        let stems = files.filter_map(|file| file.file_stem());
        names.extend(stems.map(|stem| stem.to_string_lossy().into_owned()));
        if inputs.warnings.runs_sdk_analyzers {
            names.insert("the SDK's".to_owned());
        }
    }
    let names = listed(names.into_iter(), ", ");
    (!names.is_empty())
        .then(|| format!("analyzers and generators not run ({names}); mode compiler runs them"))
}
