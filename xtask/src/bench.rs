//! The real binary over MCP, beside Roslyn and `rg`, as ratios in one run.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::client::{self, Client, items, text};
use crate::files;
use crate::oracle::Oracle;
use crate::scratch::Scratch;
use crate::sdk::Sdk;

const ROUNDS: usize = 5;
/// Each with the oracle's field, and the least ratio that passes.
const FIGURES: [(&str, &str, f64); 5] = [
    ("first answer, cold (ms)", "firstAnswerMs", 200.0),
    ("further symbols (ms)", "nextMs", 30.0),
    ("after an edit to a body (ms)", "afterEditMs", 60.0),
    ("after an edit to a declaration (ms)", "afterDeclarationMs", 40.0),
    ("peak memory (MiB)", "peakMiB", 7.0),
];

pub fn milliseconds<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let started = Instant::now();
    work().map(|result| (started.elapsed().as_secs_f64() * 1e3, result))
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

/// Measures a copy with no packages. The first symbol is the one that is asked cold.
pub fn run(solution: &Path, symbols: &[String]) -> Result<bool> {
    let (oracle, scratch, binary) = (Oracle::get()?, Scratch::of(solution)?, client::binary()?);
    oracle.restore(&scratch)?;
    compare(&oracle, &scratch.solution, symbols, || client::command(&binary, &scratch))
}

/// Measures a restored solution in place. MSBuild runs its targets, and one file is edited and put
/// back.
pub fn run_on_restored(solution: &Path, symbols: &[String]) -> Result<bool> {
    let (solution, binary) = (solution.canonicalize()?, client::binary()?);
    compare(&Oracle::get()?, &solution, symbols, || {
        let mut command = Sdk::get()?.command(&binary)?;
        command.arg("--solution").arg(&solution);
        Ok(command)
    })
}

fn compare(
    oracle: &Oracle,
    solution: &Path,
    symbols: &[String],
    sharpsight: impl Fn() -> Result<Command>,
) -> Result<bool> {
    ensure!(symbols.len() > 1, "`bench` takes a solution and at least two documentation ids");
    let folder = solution.parent().context("the solution has no folder")?;
    let arguments = [&["time".to_owned(), solution.display().to_string()], symbols].concat();
    let roslyn: Value = serde_json::from_str(&oracle.run(&arguments)?)?;
    let edited = folder.join(text(&roslyn["edited"]));
    let rounds = (0..ROUNDS)
        .map(|_| round(sharpsight()?, &edited, &roslyn, symbols))
        .collect::<Result<Vec<_>>>()?;
    let mut has_passed = true;
    for (index, (name, field, least)) in FIGURES.into_iter().enumerate() {
        let theirs = roslyn[field]
            .as_f64()
            .unwrap_or_else(|| items(&roslyn[field]).filter_map(Value::as_f64).sum());
        let ours = median(rounds.iter().map(|round| round[index]).collect());
        has_passed &= theirs / ours >= least;
        println!(
            "{name:36} Roslyn {theirs:7.0}  sharpsight {ours:7.1}  ratio {:6.1}  (least {least})",
            theirs / ours
        );
    }
    let time = |command: &mut Command| {
        Ok(milliseconds(|| command.output()?.status.success().then_some(()).context("it failed"))?
            .0)
    };
    let word =
        symbols[0].split('(').next().and_then(|name| name.rsplit('.').next()).unwrap_or_default();
    let grep: Result<Vec<_>> = (0..ROUNDS)
        .map(|_| time(Command::new("rg").args(["-n", "-w", "-t", "cs", "-e", word]).arg(folder)))
        .collect();
    println!(
        "{}",
        grep.map_or_else(
            |error| format!("rg was not timed: {error}"),
            |times| format!("rg -w {word}: {:.1} ms", median(times))
        )
    );
    for arguments in [
        &["graph-get-dependencies", &symbols[0]][..],
        &["find-dead-code-candidates"],
        &["analyze-project"],
    ] {
        let ours = time(sharpsight()?.args(arguments))?;
        println!(
            "{} from a cold process: {ours:.0} ms, {:.3} of Roslyn's first answer",
            arguments[0],
            ours / roslyn["firstAnswerMs"].as_f64().unwrap_or(0.0)
        );
    }
    Ok(has_passed)
}

/// Makes the oracle's edits, which change no answer, to the same file.
fn round(command: Command, edited: &Path, roslyn: &Value, symbols: &[String]) -> Result<[f64; 5]> {
    let ask = |client: &mut Client, symbol: &str| {
        let answer = client.call("find_references", json!({"symbol": symbol}))?;
        Ok(answer
            .lines()
            .find(|line| line.starts_with(char::is_numeric))
            .with_context(|| answer.clone())?
            .to_owned())
    };
    let (cold, (mut client, totals)) = milliseconds(|| {
        let mut client = Client::start(command)?;
        let totals = ask(&mut client, &symbols[0])?;
        Ok((client, totals))
    })?;
    let further = milliseconds(|| {
        for symbol in &symbols[1..] {
            ask(&mut client, symbol)?;
        }
        Ok(())
    })?
    .0;
    let original = files::read(edited)?;
    let mut after = |field: &str| {
        files::write(edited, text(&roslyn[field]))?;
        let (time, again) = milliseconds(|| ask(&mut client, &symbols[0]))?;
        ensure!(again == totals, "the answer changed from `{totals}` to `{again}`");
        Ok(time)
    };
    let (body, declaration) = (after("bodyEdit")?, after("declarationEdit")?);
    files::write(edited, original)?;
    Ok([cold, further, body, declaration, client.memory("VmHWM")?])
}
