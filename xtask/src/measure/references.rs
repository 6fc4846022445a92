//! `find_references` against Roslyn's `SymbolFinder`, on a sample of symbols of every kind.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::{Value, json};

use crate::client::{Client, items, text};
use crate::oracle::Oracle;
use crate::scratch::Scratch;

const UNEXPLAINED: &str = "unexplained";

/// One of Roslyn's sites: how it is marked, and the definition that it is listed under.
type Use<'a> = (&'a str, &'a str);

fn place(row: &Value) -> String {
    format!("{}:{}:{}", text(&row["file"]), row["line"], row["column"])
}

pub fn compare(scratch: &Scratch, count: usize) -> Result<bool> {
    let oracle = Oracle::get()?;
    oracle.restore(scratch)?;
    let sample = oracle.run(&[
        "sample".as_ref(),
        scratch.solution.as_os_str(),
        count.to_string().as_ref(),
    ])?;
    let mut client = Client::of(scratch)?;
    let (mut symbols, mut equal, mut shared) = (0, 0, 0);
    let mut differences = BTreeMap::<&str, usize>::new();
    for block in sample.split("symbol\t").skip(1) {
        let mut rows = block.lines().map(|line| line.split('\t').collect::<Vec<_>>());
        let Some([id, _, project, declared]) =
            rows.next().and_then(|row| <[_; 4]>::try_from(row).ok())
        else {
            continue;
        };
        let mut theirs = BTreeMap::<&str, Vec<Use>>::new();
        for row in rows {
            theirs.entry(row[1]).or_default().push((row[2], row[3]));
        }
        // A documentation id cannot spell a missing type.
        let answer =
            client.json("find_references", json!({"symbol": declared, "project": project}))?;
        let ours: BTreeMap<_, _> =
            items(&answer["references"]).map(|row| (place(row), row)).collect();
        let unresolved: BTreeSet<_> = items(&answer["unresolved"]).map(place).collect();
        let missed = theirs.iter().filter(|(at, _)| !ours.contains_key(**at));
        let mut found = Vec::new();
        for (&at, uses) in missed {
            found.push((at, why_only_roslyn(&mut client, id, at, uses, &ours, &unresolved)?));
        }
        let extra = ours.iter().filter(|(at, _)| !theirs.contains_key(at.as_str()));
        for (at, row) in extra {
            found.push((at, why_only_ours(at, row, &theirs)));
        }
        if !answer["code"].is_null() {
            found.push((declared, UNEXPLAINED));
        }
        symbols += 1;
        equal += usize::from(found.is_empty());
        shared += ours.keys().filter(|at| theirs.contains_key(at.as_str())).count();
        for (at, why) in found {
            let seen = differences.entry(why).or_default();
            *seen += 1;
            if why == UNEXPLAINED || *seen <= 2 {
                println!(
                    "{why}: {id} at {at} {:?} {}",
                    theirs.get(at),
                    ours.get(at).map_or(&answer["message"], |row| &row["source"])
                );
            }
        }
    }
    println!("{symbols} symbols, {equal} with the same sites; {shared} sites in both");
    for (why, count) in &differences {
        println!("{count:6} {why}");
    }
    Ok(symbols > 0 && !differences.contains_key(UNEXPLAINED))
}

fn line_of(place: &str) -> &str {
    place.rsplit_once(':').map_or(place, |(line, _)| line)
}

fn why_only_roslyn(
    client: &mut Client,
    id: &str,
    at: &str,
    uses: &[Use],
    ours: &BTreeMap<String, &Value>,
    unresolved: &BTreeSet<String>,
) -> Result<&'static str> {
    let is_unnamed = uses.iter().all(|&(mark, _)| mark == "implicit")
        || id.contains(".Item(")
        || id.contains("op_");
    if unresolved.contains(at) {
        return Ok("only Roslyn: we list it as unresolved");
    }
    if uses.iter().all(|&(mark, _)| mark == "candidate") {
        return Ok("only Roslyn: a candidate of a call that does not bind");
    }
    if at.contains("obj/") {
        return Ok("only Roslyn: in a generator's output");
    }
    if is_unnamed && ours.keys().any(|other| line_of(other) == line_of(at)) {
        return Ok("both, at another column of an unnamed use");
    }
    let is_unwritten_constructor =
        |&(mark, listed): &Use| mark == "implicit" && listed.contains("#ctor");
    if id.starts_with("T:") && uses.iter().all(is_unwritten_constructor) {
        return Ok("only Roslyn: a type's constructor, called unwritten");
    }
    let bound = client.json("get_symbol_detail", json!({"symbol": at}))?;
    let is_relative = |&(_, listed): &Use| listed != id;
    let is_itself = bound["symbol"]["id"] == id;
    if uses.iter().all(is_relative) && !is_itself {
        return Ok("only Roslyn: a use of a relative that cannot reach it");
    }
    Ok(UNEXPLAINED)
}

fn why_only_ours(at: &str, row: &Value, theirs: &BTreeMap<&str, Vec<Use>>) -> &'static str {
    if row["implicit"] != true {
        UNEXPLAINED
    } else if theirs.keys().any(|other| line_of(other) == line_of(at)) {
        "both, at another column of an unnamed use"
    } else {
        "only ours: an unspelled use"
    }
}
