//! The diagnostics of some files, with an account of what was not judged in them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use sharpsight_navigation::{AnalysisError, ErrorKind, Scope, find_file, inputs_of, project_of};
use sharpsight_semantic::Premise;
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use crate::checked::{Checked, Doubted, files_to_check};
use crate::{Diagnostics, Doubt};

/// So many doubts cost about as much to list as to count.
const FEW_DOUBTS: usize = 5;

/// The errors and warnings of some projects, or of the `only` files in them.
pub fn quick_check(
    scope: &Scope,
    only: Option<&[&SourceFile]>,
    control: &Control,
) -> Result<Diagnostics, AnalysisError> {
    let snapshot = scope.snapshot;
    let mut files = files_to_check(scope);
    if let Some(only) = only {
        let paths: BTreeSet<_> = only.iter().map(|file| file.relative_path.as_str()).collect();
        files.retain(|&id| {
            let source = snapshot.source(id);
            paths.contains(source.relative_path.as_str())
                || source.stems_from_source() && only.iter().any(|file| source.stems_from(file))
        });
    }
    let is_whole =
        only.is_none() && snapshot.model().compilation_ids().all(|id| scope.contains(id));
    let Checked { certain, doubted, liftable, .. } = if is_whole {
        Checked::run_on_all(snapshot, control)?
    } else {
        Checked::run(snapshot, &files, control)?
    };
    // A missing package leaves thousands of names in doubt, for one reason. Those are only counted.
    let (mut listed, mut counted): (Vec<_>, Vec<_>) =
        doubted.into_iter().partition(is_of_generated_code);
    // In a project that did not load in full any name is in doubt, so a list would point nowhere.
    if counted.len() <= FEW_DOUBTS {
        listed.extend(counted.extract_if(.., |it| it.doubt != Doubt::NotLoaded));
    }
    let mut unchecked = describe_doubts(snapshot, &counted);
    match only {
        Some(only) => unchecked.extend(only.iter().filter_map(|file| file.misreading())),
        None => {
            unchecked.extend(scope.gaps());
            unchecked.extend(missing_sources(scope));
            let inputs = snapshot.unmodelled_inputs().filter(|&(id, _)| scope.contains(id));
            unchecked.extend(BTreeSet::from_iter(inputs.map(|(_, sentence)| sentence)));
        }
    }
    let mut doubtful: Vec<_> =
        listed.iter().map(|it| (it.doubt, it.diagnostic(snapshot))).collect();
    doubtful.extend(liftable);
    doubtful.sort_by_key(|&(doubt, _)| doubt);
    Ok(Diagnostics { found: certain, doubtful, unjudged: counted.len(), unchecked })
}

/// One sentence for each `Compile` item whose file does not exist.
fn missing_sources(scope: &Scope) -> BTreeSet<String> {
    let snapshot = scope.snapshot;
    let compilations = snapshot.model().compilation_ids().filter(|&id| scope.contains(id));
    let files = compilations.flat_map(|id| &inputs_of(snapshot, id).missing_files);
    let sentence = |path: &PathBuf| {
        format!(
            "{} is to be compiled, and does not exist: CS2001, unless the build writes it",
            snapshot.relative(path)
        )
    };
    files.map(sentence).collect()
}

/// Finds a file of the scope's projects. One that they lack must not pass for free of errors.
pub fn find_checked_file<'s>(
    scope: &Scope<'s>,
    written: &str,
) -> Result<&'s SourceFile, AnalysisError> {
    let snapshot = scope.snapshot;
    let readings = snapshot.candidate_paths(written);
    let is_that_markup =
        |file: &&SourceFile| file.origin.is_some() && readings.contains(&file.path);
    let file = match snapshot.files().iter().find(is_that_markup) {
        Some(markup) => markup,
        None => find_file(snapshot, written)?,
    };
    if file.compilations.iter().any(|&id| scope.contains(id)) {
        return Ok(file);
    }
    let message = format!("{} is not in that project", file.relative_path);
    Err(AnalysisError::new(ErrorKind::FileNotFound, message))
}

/// Whether a generator may explain a fault, or markup may declare its name. Other faults in markup's
/// types come of how their code is derived.
fn is_of_generated_code(doubted: &Doubted<'_>) -> bool {
    match doubted.doubt {
        Doubt::Generated(_) => true,
        Doubt::Markup => doubted.fault.premise != Premise::Types,
        _ => false,
    }
}

/// One sentence for each sort of doubt, with how many uses it concerns and where.
fn describe_doubts(snapshot: &Snapshot, doubted: &[Doubted<'_>]) -> Vec<String> {
    #[derive(Default)]
    struct Tally<'s> {
        count: usize,
        projects: BTreeSet<&'s str>,
    }

    let mut tallies = BTreeMap::<Doubt, Tally>::new();
    for Doubted { doubt, fault } in doubted {
        let tally = tallies.entry(*doubt).or_default();
        tally.count += 1;
        tally.projects.insert(&project_of(snapshot, fault.place.file.compilation).name);
    }
    let mut sentences = Vec::new();
    for (doubt, Tally { count, projects }) in tallies {
        let uses = if count == 1 { "use" } else { "uses" };
        let place = match projects.first() {
            Some(only) if projects.len() == 1 => format!("project {only}"),
            _ => format!("{} projects", projects.len()),
        };
        let reason = doubt.reason();
        sentences.push(format!("{count} unresolved {uses} in {place} not judged: {reason}"));
    }
    sentences
}
