//! Whether `get_test_targets` selects the tests that fail when a method throws.
//!
//! One build gives each chosen method a switch, which throws when an environment variable names
//! it. The tests then run once for each method, with no further build.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sharpsight_project::{Compilation, LoadOptions, Solution};
use sharpsight_syntax::{Kind, Modifiers, Node, ParseOptions, Shape, Span};
use sharpsight_vfs::Vfs;

use super::Restored;
use super::commands::{TestName, names_of, outcomes_in};
use crate::client::{items, text};
use crate::measure::percent;
use crate::{files, process};

const VARIABLE: &str = "SHARPSIGHT_THROW";
/// The greatest `helperDepth` that `get_test_targets` takes.
const ANY_DEPTH: usize = 64;
const MAX_INCOMPLETE_PERCENT: f64 = 15.0;

struct Method {
    file: PathBuf,
    /// `src/Cart.cs:14:17`
    selector: String,
    /// The part of the file that the switch replaces.
    replaced: Span,
    /// What stands there afterwards, behind the switch.
    rest: String,
}

pub fn check(
    restored: &Restored,
    [subject, tests]: [&str; 2],
    count: usize,
    seed: u64,
) -> Result<bool> {
    let solution =
        sharpsight_project::load(&Vfs::disk(), &restored.solution, &LoadOptions::default())?;
    let is_of = |inputs: &&Compilation, name: &str| solution.project(inputs.project).name == name;
    let testing = solution.compilations.iter().find(|it| is_of(it, tests));
    let testing = testing.with_context(|| format!("no project is called {tests}"))?;
    let mut used = testing.project_references.iter().map(|it| solution.compilation(it.compilation));
    let tested = used.find(|it| is_of(it, subject));
    let tested = tested.with_context(|| format!("{tests} does not reference {subject}"))?;

    let mut methods = methods_of(restored, tested)?;
    fastrand::Rng::with_seed(seed).shuffle(&mut methods);
    methods.truncate(count);
    // The runs take minutes and do not depend on sharpsight, so a second measurement reuses them.
    let record = testing.intermediate_directory.join(format!("failures-{count}-{seed}.json"));
    if !record.exists() {
        let failures = run_all(restored, &solution, testing, &methods)?;
        files::write(&record, serde_json::to_string(&failures)?)?;
    }
    let failures: Vec<BTreeSet<TestName>> = serde_json::from_str(&files::read_text(&record)?)?;
    score(restored, tests, &methods, &failures)
}

fn methods_of(restored: &Restored, inputs: &Compilation) -> Result<Vec<Method>> {
    let options = ParseOptions { defines: inputs.defines.clone(), ..ParseOptions::default() };
    let mut methods = Vec::new();
    for file in &inputs.files {
        let source = without_mark(file)?;
        let tree = sharpsight_syntax::parse(source.as_str(), &options);
        for node in tree.root().descendants() {
            let Shape::Method { name, body: Some(body), .. } = node.shape() else { continue };
            let position = tree.line_index().line_column(name.span().start);
            let relative = file.strip_prefix(&restored.folder)?.display();
            let (replaced, rest) = opening_of(node, body);
            let selector = format!("{relative}:{}:{}", position.line, position.column);
            methods.push(Method { file: file.clone(), selector, replaced, rest });
        }
    }
    Ok(methods)
}

fn without_mark(file: &Path) -> Result<String> {
    Ok(files::read_text(file)?.trim_start_matches('\u{feff}').to_owned())
}

/// The `{` of a block, or all of `=> value;` with the statement that it stands for.
fn opening_of(method: Node, body: Node) -> (Span, String) {
    let start = body.span().start;
    let (Shape::Arrow { expr }, Shape::Method { return_type, modifiers, .. }) =
        (body.shape(), method.shape())
    else {
        return (Span::new(start, start + 1), String::new());
    };
    let gives_nothing = return_type.text() == "void"
        || modifiers.contains(Modifiers::ASYNC) && !return_type.text().ends_with('>')
        || expr.kind() == Kind::Throw;
    let keyword = if gives_nothing { "" } else { "return" };
    let block = format!("{keyword} {}; }}", expr.text());
    let after_value = &method.text()[(body.span().end - method.span().start) as usize..];
    if !after_value.contains('#') {
        return (Span::new(start, method.span().end), block);
    }
    // The semicolon stands outside an `#if`, so a spare method must take it.
    (body.span(), format!("{block} private static int Spare{start}() => 0"))
}

/// Gives the tests that fail for each method, and pass otherwise.
fn run_all(
    restored: &Restored,
    solution: &Solution,
    testing: &Compilation,
    methods: &[Method],
) -> Result<Vec<BTreeSet<TestName>>> {
    let mut by_file: BTreeMap<&Path, Vec<_>> = BTreeMap::new();
    for (number, method) in methods.iter().enumerate() {
        by_file.entry(&method.file).or_default().push((number, method));
    }
    let mut originals = Vec::new();
    for (file, mut switched) in by_file {
        originals.push((file, files::read(file)?));
        let mut source = without_mark(file)?;
        switched.sort_by_key(|(_, method)| method.replaced.start);
        for (number, Method { replaced, rest, .. }) in switched.into_iter().rev() {
            let switch = format!(
                "{{ if (global::System.Environment.GetEnvironmentVariable(\"{VARIABLE}\") == \
                 \"{number}\") throw new global::System.ApplicationException(); {rest}"
            );
            source.replace_range(replaced.range(), &switch);
        }
        files::write(file, source)?;
    }
    let mut build = restored.dotnet(&["build", "--no-restore", "-f", &testing.framework])?;
    build.arg(&solution.project(testing.project).path).arg("-p:TreatWarningsAsErrors=false");
    let built = process::output("the build", &mut build);
    for (file, bytes) in originals {
        files::write(file, bytes)?;
    }
    built?;

    let failing_anyway = failures(restored, testing, "none")?;
    let mut all = Vec::new();
    for (number, method) in methods.iter().enumerate() {
        let failed = &failures(restored, testing, &number.to_string())? - &failing_anyway;
        eprintln!("{number}: {} fail for {}", failed.len(), method.selector);
        all.push(failed);
    }
    Ok(all)
}

fn failures(
    restored: &Restored,
    testing: &Compilation,
    switch: &str,
) -> Result<BTreeSet<TestName>> {
    let folder = tempfile::tempdir()?;
    let mut run = restored.dotnet(&["test", "--logger", "trx", "--results-directory"])?;
    run.arg(folder.path()).arg(&testing.output_assembly).env(VARIABLE, switch);
    run.args(["--", "RunConfiguration.TestSessionTimeout=120000"]).output()?;
    let outcomes = outcomes_in(folder.path())?;
    ensure!(!outcomes.is_empty(), "no test ran with {VARIABLE}={switch}");
    Ok(outcomes.into_iter().filter(|(_, has_failed)| *has_failed).map(|(name, _)| name).collect())
}

fn score(
    restored: &Restored,
    tests: &str,
    methods: &[Method],
    failures: &[BTreeSet<TestName>],
) -> Result<bool> {
    let mut client = restored.client()?;
    let listed = client.json("get_test_targets", json!({"project": tests}))?;
    let suite: BTreeSet<_> = items(&listed["tests"]).flat_map(names_of).collect();
    let (mut incomplete, mut missed, mut broken_promises) = (0, 0, 0);
    let mut shares = Vec::new();
    for (method, failed) in methods.iter().zip(failures) {
        let arguments = json!({"symbol": method.selector, "helperDepth": ANY_DEPTH});
        let answer = client.json("get_test_targets", arguments)?;
        ensure!(answer["code"].is_null(), "{}: {}", method.selector, text(&answer["message"]));
        let selected: BTreeSet<_> = items(&answer["tests"]).flat_map(names_of).collect();
        shares.push(percent(selected.intersection(&suite).count(), suite.len()));
        let is_complete = answer["complete"] == true;
        if !is_complete {
            incomplete += 1;
            println!("{}: incomplete", method.selector);
        }
        let unselected = failed - &selected;
        if let Some((class, name)) = unselected.first() {
            missed += 1;
            broken_promises += usize::from(is_complete);
            let count = unselected.len();
            println!("{}: {count} fail unselected, such as {class}.{name}", method.selector);
        }
    }
    shares.sort_by(f64::total_cmp);
    let failing = failures.iter().filter(|failed| !failed.is_empty()).count();
    let failed: usize = failures.iter().map(BTreeSet::len).sum();
    println!(
        "{} methods, {failing} with failing tests; {missed} with one that was not selected, \
         {broken_promises} of them called complete; {incomplete} incomplete",
        methods.len()
    );
    println!(
        "of {} tests, {:.1}% are selected on average and {:.1}% at the median; {:.1}% fail",
        suite.len(),
        shares.iter().sum::<f64>() / shares.len().max(1) as f64,
        shares.get(shares.len() / 2).unwrap_or(&0.0),
        percent(failed, suite.len() * methods.len()),
    );
    Ok(broken_promises == 0 && percent(incomplete, methods.len()) <= MAX_INCOMPLETE_PERCENT)
}
