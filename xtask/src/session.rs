//! What a long session on a real solution leaves in memory, and how soon its calls stop.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::client::{self, Client, items, text};
use crate::scratch::Scratch;
use crate::{files, stopping};

/// The memory at the end may be this many times that after one check of the whole solution.
const MOST_GROWTH: f64 = 2.0;
const CALLS_PER_EDIT: usize = 10;
const OF_SYMBOL: [&str; 8] = [
    "find_references",
    "find_callers",
    "find_callees",
    "find_implementations",
    "get_member_context",
    "get_symbol_detail",
    "get_test_targets",
    "graph_impact_analysis",
];
const OF_SOLUTION: [&str; 6] = [
    "get_diagnostics",
    "find_dead_code_candidates",
    "analyze_project",
    "find_entrypoints",
    "find_registrations",
    "project_overview",
];

/// Mixed calls about random methods, between edits of which half change a declaration.
pub fn run(solution: &Path, calls: usize) -> Result<bool> {
    let (scratch, binary) = (Scratch::of(solution)?, client::binary()?);
    let server = || client::command(&binary, &scratch);
    let listed = Client::start(server()?)?.json("find_symbols", json!({"pattern": "Get*"}))?;
    let methods: Vec<_> = items(&listed["symbols"]).filter(|it| it["kind"] == "method").collect();

    let (mut client, mut random) = (Client::start(server()?)?, fastrand::Rng::with_seed(1));
    client.call("get_diagnostics", json!({}))?;
    let (checked, mut samples) = (client.memory("VmRSS")?, Vec::new());
    for call in 0..calls {
        let method = *random.choice(&methods).context("no method's name starts with `Get`")?;
        if call % CALLS_PER_EDIT == 0 {
            let added = match random.bool() {
                true => format!("\nclass Added{call} {{ }}\n"),
                false => format!("\n// Edit {call}\n"),
            };
            let path = scratch.directory().join(text(&method["file"]));
            if path.is_file() {
                files::write(&path, [files::read(&path)?, added.into_bytes()].concat())?;
            }
        }
        let (tool, arguments) = request(&mut random, method);
        client.call(tool, arguments)?;
        samples.push(client.memory("VmRSS")?);
    }
    let fifths = samples.chunks(calls.div_ceil(5).max(1));
    let fifths: Vec<_> = fifths.map(|part| crate::bench::median(part.to_vec())).collect();
    let (last, peak) = (client.memory("VmRSS")?, client.memory("VmHWM")?);
    println!(
        "MiB after one check: {checked:.0}; by fifths of {calls} calls: {fifths:.0?}; at the end: \
         {last:.0}; peak: {peak:.0}"
    );
    drop(client);

    let mut longest_stop = 0.0_f64;
    for tool in OF_SOLUTION {
        let stop = stopping::longest(server, tool, &json!({}))?;
        println!("{tool}: {stop:.0} ms to stop");
        longest_stop = longest_stop.max(stop);
    }
    Ok(last <= MOST_GROWTH * checked && longest_stop <= stopping::MOST_MILLISECONDS)
}

/// One call in a hundred is about the whole solution, and one in twenty checks it.
fn request(random: &mut fastrand::Rng, method: &Value) -> (&'static str, Value) {
    match random.usize(..100) {
        0 => (OF_SOLUTION[random.usize(..OF_SOLUTION.len())], json!({})),
        1..=5 => ("get_diagnostics", json!({})),
        6..=10 => ("preview_rename", json!({"symbol": method["id"], "newName": "Other"})),
        11..=20 => ("inspect_file", json!({"file": method["file"]})),
        _ => (OF_SYMBOL[random.usize(..OF_SYMBOL.len())], json!({"symbol": method["id"]})),
    }
}
