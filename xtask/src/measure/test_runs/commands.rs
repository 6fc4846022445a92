//! Whether the command that `get_test_targets` prints for a test method runs all of its cases, and
//! no other test's. One run of each whole project says which cases there are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Restored;
use crate::client::{items, text};
use crate::files;

const FILTER_OPTIONS: [&str; 4] = ["--filter", "--filter-method", "-method", "--treenode-filter"];

/// A class and a method.
pub(super) type TestName = (String, String);

/// How many cases of each test ran.
type Cases = BTreeMap<TestName, usize>;

pub fn check(restored: &Restored, count: usize, seed: u64, names: &[&str]) -> Result<bool> {
    let (mut client, mut tests) = (restored.client()?, Vec::new());
    for project in restored.build_test_projects(names)? {
        let listed = client.json("get_test_targets", json!({"project": project.path}))?;
        tests.extend(items(&listed["tests"]).map(|test| (project.path.clone(), test.clone())));
    }
    let methods: BTreeSet<_> = tests.iter().map(|(_, test)| method_of(test)).collect();
    let claimed: BTreeSet<_> = tests.iter().flat_map(|(_, test)| names_of(test)).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut tests);
    tests.truncate(count);

    let (mut whole_runs, mut exact) = (BTreeMap::new(), 0);
    for (project, test) in &tests {
        let answer =
            client.json("get_test_targets", json!({"symbol": test["id"], "project": project}))?;
        // A namesake in a class that no listed test claims is taken for an heir that was
        // overlooked.
        let own_names: BTreeSet<_> = names_of(test).collect();
        let is_own = |name: &(String, String)| {
            own_names.contains(name) || name.1 == method_of(test) && !claimed.contains(name)
        };
        let (mut faults, mut own_cases) = (Vec::new(), 0);
        for command in items(&answer["commands"]) {
            let argv: Vec<_> = items(&command["argv"]).skip(1).map(text).collect();
            let Some(filter_at) = argv.iter().position(|word| FILTER_OPTIONS.contains(word)) else {
                faults.push(format!("no filter: {}", command["note"]));
                continue;
            };
            let (start, filter) = argv.split_at(filter_at);
            let key = start.join(" ");
            if !whole_runs.contains_key(&key) {
                whole_runs.insert(key.clone(), run(restored, start, filter[0], &[])?);
            }
            let mut ran = run(restored, start, filter[0], filter)?;
            for (name, &expected) in whole_runs[&key].iter().filter(|(name, _)| is_own(name)) {
                let found = ran.remove(name).unwrap_or(0);
                own_cases += found;
                if found != expected {
                    faults.push(format!("{found} of {expected} cases ran in {}", name.0));
                }
            }
            // What is left is another test's, unless it is an explicit test's or has a name that no
            // method has.
            for (name, found) in ran {
                if is_own(&name) || !methods.contains(&name.1) {
                    own_cases += found;
                } else {
                    faults.push(format!("{}.{} ran too", name.0, name.1));
                }
            }
        }
        if own_cases == 0 {
            faults.push("no case ran".to_owned());
        }
        exact += usize::from(faults.is_empty());
        if !faults.is_empty() {
            println!("{}: {}\n  {}", text(&test["id"]), faults.join("; "), answer["commands"]);
        }
    }
    println!("{exact} of {} commands run just their method's cases", tests.len());
    Ok(exact > 0 && exact == tests.len())
}

/// The test's method in each class that is said to run it.
pub(super) fn names_of(test: &Value) -> impl Iterator<Item = TestName> {
    items(&test["fixtures"]).map(move |class| (bare(text(class)), method_of(test)))
}

fn method_of(test: &Value) -> String {
    bare(text(&test["name"])).rsplit('.').next().unwrap_or_default().to_owned()
}

/// A name without its arguments and type arguments, and with a dot before a nested class.
fn bare(name: &str) -> String {
    let (mut kept, mut depth, mut is_arity) = (String::new(), 0, false);
    for letter in name.chars().take_while(|&letter| letter != '(') {
        is_arity = letter == '`' || is_arity && letter.is_ascii_digit();
        match letter {
            '<' => depth += 1,
            '>' => depth -= 1,
            '+' if depth == 0 => kept.push('.'),
            _ if depth == 0 && !is_arity => kept.push(letter),
            _ => {}
        }
    }
    kept.trim().to_owned()
}

/// Runs a command with no build. The option with which it filters tells which runner it is for.
fn run(restored: &Restored, start: &[&str], filter_option: &str, filter: &[&str]) -> Result<Cases> {
    let folder = tempfile::tempdir()?;
    let place = folder.path().to_str().context("the temporary folder's name is not UTF-8")?;
    let report = format!("{place}/results.trx");
    let reporting: &[&str] = match filter_option {
        "-method" => &["-trx", &report],
        "--filter-method" => &["--report-xunit-trx", "--results-directory", place],
        _ if start.contains(&"--project") => &["--report-trx", "--results-directory", place],
        _ => &["--logger", "trx", "--results-directory", place],
    };
    restored
        .dotnet(&[start[0], "--no-build"])?
        .args(&start[1..])
        .args(filter)
        .args(reporting)
        .output()?;
    let mut cases = Cases::new();
    for (name, _) in outcomes_in(folder.path())? {
        *cases.entry(name).or_default() += 1;
    }
    Ok(cases)
}

/// Each case in the reports of a folder, with whether it failed.
pub(super) fn outcomes_in(folder: &Path) -> Result<Vec<(TestName, bool)>> {
    let mut cases = Vec::new();
    for file in files::walk(folder, &[])?.iter().filter(|file| files::extension(file) == "trx") {
        let text = files::read_text(&folder.join(file))?;
        let report = roxmltree::Document::parse(text.trim_start_matches('\u{feff}'))?;
        let named = |tag| report.descendants().filter(move |node| node.has_tag_name(tag));
        let methods: BTreeMap<_, _> = named("TestMethod")
            .filter_map(|method| Some((method.parent()?.attribute("id")?, method)))
            .collect();
        for result in named("UnitTestResult") {
            let Some(method) = result.attribute("testId").and_then(|id| methods.get(id)) else {
                continue;
            };
            let [class, name] =
                ["className", "name"].map(|it| bare(method.attribute(it).unwrap_or_default()));
            let name = name.strip_prefix(&format!("{class}.")).unwrap_or(&name).to_owned();
            cases.push(((class, name), result.attribute("outcome") == Some("Failed")));
        }
    }
    Ok(cases)
}
