//! Makes each of the oracle's seeded mistakes under one running server, and compares the diagnostics
//! that it adds.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::score::{Expected, Row, Score, ours};
use super::subject::Subject;
use crate::client::{Client, items, text};
use crate::files;

/// Roslyn gives these only for a whole compilation, and the oracle asks it about single files.
const UNUSED_MEMBERS: [&str; 5] = ["CS0067", "CS0169", "CS0414", "CS0649", "CS9113"];

pub fn score(solution: &Path, count: u64, seed: u64) -> Result<bool> {
    let subject = Subject::of(solution)?;
    let recorded = subject.ask_oracle("mistakes", &[&count.to_string(), &seed.to_string()])?;
    let mut server = subject.server()?;
    let mut score = Score::default();
    for (number, line) in (1..).zip(recorded.lines()) {
        let mistake: Value = serde_json::from_str(line)?;
        let added = added_by(&mistake, &subject, &mut server)?;
        let expected = Expected::of(items(&mistake["added"]).filter(|it| is_compared(it)));
        score.add(&format!("{number} {}", text(&mistake["kind"])), &expected, &added);
    }
    println!("{}: {score}", files::name(solution));
    Ok(score.caught.is_at_least(99.0)
        && score.errors.is_at_least(95.0)
        && score.warnings.is_at_least(95.0)
        && score.false_cases.is_at_most(0.3))
}

fn is_compared(diagnostic: &Value) -> bool {
    !UNUSED_MEMBERS.contains(&text(&diagnostic["code"]))
}

fn added_by(mistake: &Value, subject: &Subject, server: &mut Client) -> Result<BTreeSet<Row>> {
    let mut found = || -> Result<Vec<Value>> {
        let mut all = Vec::new();
        for file in items(&mistake["checked"]) {
            all.extend(ours(server, json!({"file": file}))?.into_iter().filter(is_compared));
        }
        Ok(all)
    };
    let wording = |it: &Value| ["file", "code", "message"].map(|field| it[field].to_string());
    let before: BTreeSet<_> = found()?.iter().map(wording).collect();

    let path = subject.ours.with_file_name(text(&mistake["file"]));
    let original = files::read(&path)?;
    files::write(&path, with_mistake(&sharpsight_vfs::decode(&original).text, mistake)?)?;
    let after = found();
    files::write(&path, original)?;
    Ok(after?.iter().filter(|it| !before.contains(&wording(it))).map(Row::of).collect())
}

/// The oracle counts in UTF-16 units.
fn with_mistake(original: &str, mistake: &Value) -> Result<String> {
    let number = |field: &str| mistake[field].as_u64().context("a mistake has no place");
    let (start, length) = (number("start")? as usize, number("length")? as usize);
    let mut units: Vec<u16> = original.encode_utf16().collect();
    units.splice(start..start + length, text(&mistake["text"]).encode_utf16());
    Ok(String::from_utf16(&units)?)
}
