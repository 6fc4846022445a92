//! Random refactorings, written on top of one another. Roslyn then compiles the whole solution.

mod draws;

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use self::draws::{Draw, Source, TOOLS};
use super::percent;
use super::test_runs::Restored;
use crate::client::{Client, items, text};
use crate::files;
use crate::oracle::Oracle;

/// How many files are tried for one use, before it is taken that the solution has no more.
const MAX_TRIES: usize = 2000;

#[derive(Default)]
struct Tally {
    drawn: usize,
    written: usize,
    /// For each symbol, the time of its preview over that of `find_references`.
    ratios: Vec<f64>,
}

struct Run<'a> {
    restored: &'a Restored,
    editor: Client,
    /// A second server answers `find_references`, so that neither call finds the other's work done.
    reader: Client,
    random: fastrand::Rng,
    sources: Vec<String>,
    uses: usize,
}

/// Without `named` tools, all are measured. A risk is never accepted, so the tests must still pass.
pub fn check(restored: &Restored, count: usize, seed: u64, named: &[&str]) -> Result<bool> {
    let oracle = Oracle::get()?;
    let before = errors(&oracle, restored)?;
    let (editor, reader, random) =
        (restored.client()?, restored.client()?, fastrand::Rng::with_seed(seed));
    let mut run = Run { restored, editor, reader, random, sources: Vec::new(), uses: 0 };
    let overview = run.editor.json("project_overview", json!({"fileFilter": ".cs"}))?;
    run.sources = items(&overview["files"]).map(|row| text(&row["file"]).to_owned()).collect();
    let mut tallies: BTreeMap<_, Tally> = BTreeMap::new();
    for _ in 0..count {
        for &tool in if named.is_empty() { &TOOLS } else { named } {
            if let Some(draw) = run.draw(tool)? {
                run.apply(tool, &draw, tallies.entry(tool).or_default())?;
            }
        }
    }
    drop(run);
    let mut is_met = true;
    for (tool, Tally { drawn, written, ratios }) in &mut tallies {
        ratios.sort_by(f64::total_cmp);
        let ratio = ratios.get(ratios.len() / 2);
        let speed = ratio.map(|it| format!("; a preview takes {it:.1} times find_references"));
        println!("{tool}: {written} of {drawn} written{}", speed.unwrap_or_default());
        is_met &= percent(*written, *drawn) >= 85.0 && ratio.is_none_or(|&it| it <= 3.0);
    }
    let mut new_errors = 0;
    for ((file, code), lines) in errors(&oracle, restored)? {
        let had = before.get(&(file.clone(), code.clone())).map_or(0, Vec::len);
        if lines.len() > had {
            println!("{file} had {had} of {code}, and has them on lines {lines:?}");
            new_errors += lines.len() - had;
        }
    }
    println!("Roslyn finds {new_errors} new errors");
    Ok(is_met && new_errors == 0)
}

/// The lines of Roslyn's errors, by code and by the name of their file, which survives a move.
fn errors(oracle: &Oracle, restored: &Restored) -> Result<BTreeMap<(String, String), Vec<u64>>> {
    let answer = oracle.run(&["diagnostics".as_ref(), restored.solution.as_os_str()])?;
    let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for error in items(&serde_json::from_str(&answer)?).filter(|it| it["error"] == true) {
        let name = files::name(text(&error["file"]).as_ref()).to_owned();
        found
            .entry((name, text(&error["code"]).to_owned()))
            .or_default()
            .extend(error["line"].as_u64());
    }
    Ok(found)
}

impl Run<'_> {
    fn draw(&mut self, tool: &str) -> Result<Option<Draw>> {
        self.uses += 1;
        for _ in 0..MAX_TRIES {
            let file = self.random.choice(&self.sources).context("the solution has no source")?;
            // An earlier refactoring may have moved or deleted it.
            let Ok(bytes) = files::read(&self.restored.folder.join(file)) else { continue };
            let source = Source::new(file, &sharpsight_vfs::decode(&bytes).text, self.uses);
            let Some(draw) = source.draw(tool, &mut self.random) else { continue };
            let symbol = json!({"symbol": draw.arguments["symbol"]});
            if tool != "delete_symbol"
                || self.reader.json("find_references", symbol)?["references"] == json!([])
            {
                return Ok(Some(draw));
            }
        }
        Ok(None)
    }

    fn apply(&mut self, tool: &str, draw: &Draw, tally: &mut Tally) -> Result<()> {
        if let Some(patch) = &draw.preparation {
            self.editor.call("apply_patch", patch.clone())?;
        }
        if let Some(symbol) = draw.arguments.get("symbol").filter(|_| tool != "delete_symbol") {
            let reading = seconds(&mut self.reader, "find_references", json!({"symbol": symbol}))?;
            tally.ratios.push(seconds(&mut self.editor, tool, draw.arguments.clone())? / reading);
        }
        let mut arguments = draw.arguments.clone();
        arguments["applyEdits"] = json!(true);
        let answer = self.editor.json(tool, arguments)?;
        tally.drawn += 1;
        if answer["applied"] == true {
            tally.written += 1;
            println!("written {tool} {}", draw.arguments);
            return Ok(());
        }
        let reason =
            [&answer["candidates"][0], &answer["message"]].into_iter().find(|it| !it.is_null());
        println!("refused {tool} {}: {}", draw.arguments, reason.unwrap_or(&answer));
        if let Some(patch) = &draw.undoing {
            self.editor.call("apply_patch", patch.clone())?;
        }
        Ok(())
    }
}

/// How long a call takes, once the server has seen the last write.
fn seconds(client: &mut Client, tool: &str, arguments: Value) -> Result<f64> {
    client.call("get_symbol_detail", json!({"symbol": "T:System.Object"}))?;
    let start = Instant::now();
    client.call(tool, arguments)?;
    Ok(start.elapsed().as_secs_f64())
}
