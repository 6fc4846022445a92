//! How many of the seeded edits that Roslyn finds to break a solution the quick check finds too.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use sharpsight_check::{Diagnostics, new_errors};
use sharpsight_syntax::ParseOptions;
use sharpsight_workspace::{Control, Edit, Snapshot, SourceFile};

use super::breakage::Breakage;
use crate::files;
use crate::oracle::Oracle;
use crate::scratch::Scratch;

const LEAST_PERCENT: usize = 90;

struct Trial {
    kind: Breakage,
    place: String,
    ours: Diagnostics,
    /// For the oracle.
    question: Value,
}

#[derive(Default)]
struct Tally {
    edits: usize,
    breaking: usize,
    found: usize,
    /// Missed, but listed as possible errors.
    suspected: usize,
    errors: usize,
    false_errors: usize,
    other_codes: usize,
}

pub fn score(solution: &Path, count: usize, seed: u64) -> Result<bool> {
    let scratch = Scratch::of(solution)?;
    let snapshot = super::open(&scratch)?;
    // In a test project whose framework is missing, neither side can bind much.
    let is_product = |file: &&SourceFile| {
        let is_test = |id: u32| snapshot.solution().compilations[id as usize].is_test_project;
        !file.is_synthetic
            && file.origin.is_none()
            && !file.compilations.iter().any(|id| is_test(id.0))
    };
    let sources: Vec<_> = snapshot.files().iter().filter(is_product).collect();
    let mut random = fastrand::Rng::with_seed(seed);
    let kinds = Breakage::ALL.into_iter().cycle().take(count);
    let trials: Vec<_> =
        kinds.map(|kind| trial(&snapshot, &sources, kind, &mut random)).collect::<Result<_>>()?;

    let questions = scratch.root().join("edits.jsonl");
    files::write(
        &questions,
        trials.iter().map(|trial| format!("{}\n", trial.question)).collect::<String>(),
    )?;
    let oracle = Oracle::get()?;
    oracle.restore(&scratch)?;
    let answers =
        oracle.run(&["edits".as_ref(), scratch.solution.as_os_str(), questions.as_os_str()])?;
    ensure!(answers.lines().count() == trials.len(), "the oracle did not answer for every edit");

    let (mut by_kind, mut all) = (BTreeMap::<_, Tally>::new(), Tally::default());
    for (trial, answer) in trials.iter().zip(answers.lines()) {
        let tally = judge(trial, &serde_json::from_str(answer)?);
        by_kind.entry(trial.kind).or_default().add(&tally);
        all.add(&tally);
    }
    for (kind, tally) in &by_kind {
        println!("{kind:?}: {tally}");
    }
    println!("all: {all}");
    Ok(all.breaking > 0 && all.found * 100 >= all.breaking * LEAST_PERCENT && all.false_errors == 0)
}

fn trial(
    snapshot: &Snapshot,
    sources: &[&SourceFile],
    kind: Breakage,
    random: &mut fastrand::Rng,
) -> Result<Trial> {
    let draw = |_| {
        let file = *random.choice(sources)?;
        let defines =
            snapshot.solution().compilations[file.compilations[0].0 as usize].defines.clone();
        let tree = sharpsight_syntax::parse(
            file.text.clone(),
            &ParseOptions { defines, ..ParseOptions::default() },
        );
        Some((file, random.choice(kind.splices(&tree))?))
    };
    let (file, splice) =
        (0..1000).find_map(draw).with_context(|| format!("no file has a place for {kind:?}"))?;
    let mut text = file.text.to_string();
    text.replace_range(splice.span.range(), &splice.text);

    let control = Control::default();
    let edited = snapshot.with_edits(&[Edit::text(&file.path, &text)], &control);
    let ours = new_errors(snapshot, &*edited.map_err(|error| anyhow!("{error}"))?, &control);
    let ours = ours.map_err(|error| anyhow!(error.message))?;

    let claimed: Vec<_> =
        ours.found.iter().map(|error| json!({"file": error.file, "line": error.line})).collect();
    let mentions = |other: &&SourceFile| {
        splice.declared.as_ref().is_some_and(|name| other.text.contains(name))
    };
    // A deleted member may be one that a subtype relied on without naming it.
    let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
    let derives = |other: &&SourceFile| {
        splice.declared.is_some() && other.text.contains(&format!(": {stem}"))
    };
    let suspects = snapshot.files().iter().filter(|other| mentions(other) || derives(other));
    let suspects: Vec<_> = suspects.map(|other| &other.relative_path).collect();
    Ok(Trial {
        kind,
        place: format!("{}:{}", file.relative_path, file.lines().line(splice.span.start)),
        question: json!({
            "file": file.relative_path,
            "text": text,
            "claimed": claimed,
            "suspects": suspects,
        }),
        ours,
    })
}

/// Prints each disagreement.
fn judge(trial: &Trial, roslyn: &Value) -> Tally {
    let Trial { kind, place, ours, .. } = trial;
    let mut tally = Tally { edits: 1, errors: ours.found.len(), ..Tally::default() };
    for error in &ours.found {
        let all = roslyn["errors"].as_array().into_iter().flatten();
        let here: Vec<_> =
            all.filter(|it| it["file"] == error.file && it["line"] == error.line).collect();
        if here.is_empty() {
            tally.false_errors += 1;
            println!("false after {kind:?} at {place}: {}", super::describe(error));
        } else if here.iter().all(|it| it["code"] != error.code) {
            tally.other_codes += 1;
            println!("{} after {kind:?} at {place}: {}", here[0]["code"], super::describe(error));
        }
    }
    if let Some(first) = roslyn["brought"].get(0) {
        tally.breaking = 1;
        tally.found = usize::from(tally.errors > tally.false_errors);
        if tally.found == 0 {
            tally.suspected = usize::from(!ours.doubtful.is_empty());
            let doubt = ours.doubtful.first().map(|(doubt, _)| doubt);
            println!("missed {kind:?} at {place}, doubt {doubt:?}: {first}");
        }
    }
    tally
}

impl Tally {
    fn add(&mut self, other: &Self) {
        self.edits += other.edits;
        self.breaking += other.breaking;
        self.found += other.found;
        self.suspected += other.suspected;
        self.errors += other.errors;
        self.false_errors += other.false_errors;
        self.other_codes += other.other_codes;
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { edits, breaking, found, suspected, errors, false_errors, other_codes } = self;
        write!(f, "{edits} edits, {breaking} break, {found} found, {suspected} more suspected; ")?;
        write!(
            f,
            "{errors} errors, {false_errors} on a line where Roslyn has none, {other_codes} under \
             another code"
        )
    }
}
