//! How the server bears size and time, on solutions that are made up for it. These read `/proc`, so
//! they need Linux.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::bench::{median, milliseconds};
use crate::client::{self, Client};
use crate::files;

const FILES_PER_PROJECT: usize = 40;
const CALLS_AT_ONCE: usize = 8;

fn source(project: usize, file: usize, calls: usize) -> String {
    let methods: String = (0..12)
        .map(|at| {
            format!(
                "public int M{at}(List<int> all) {{ var sum = 0; foreach (var it in all) sum += \
                 it * {at}; return sum; }}\n"
            )
        })
        .collect();
    format!(
        "using System.Collections.Generic;\nnamespace P{project};\npublic class C{file} \
         {{\n{methods}public void Run() {{ {} }}\n}}\n",
        "Hub.Ping(); ".repeat(calls)
    )
}

/// Every project refers to the first, and to the one before it within its group of ten.
fn lay_out(root: &Path, projects: usize) -> Result<()> {
    for project in 0..projects {
        let others =
            [(project > 0).then_some(0), (project > 1 && project % 10 != 0).then(|| project - 1)];
        let references: String = others
            .iter()
            .flatten()
            .map(|to| format!(r#"<ProjectReference Include="../P{to}/P{to}.csproj" />"#))
            .collect();
        let text = format!(
            "<Project Sdk=\"Microsoft.NET.Sdk\">\
             <PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>\
             <ItemGroup>{references}</ItemGroup></Project>"
        );
        files::write(&root.join(format!("P{project}/P{project}.csproj")), text)?;
        for file in 0..FILES_PER_PROJECT {
            files::write(&root.join(format!("P{project}/C{file}.cs")), source(project, file, 1))?;
        }
    }
    files::write(
        &root.join("P0/Hub.cs"),
        "public static class Hub { public static void Ping() { } }",
    )?;
    let entries: String =
        (0..projects).map(|it| format!(r#"<Project Path="P{it}/P{it}.csproj" />"#)).collect();
    files::write(&root.join("All.slnx"), format!("<Solution>{entries}</Solution>"))
}

fn serve(binary: &Path, root: &Path) -> Result<Client> {
    let mut command = Command::new(binary);
    command.current_dir(root);
    Client::start(command)
}

/// Ten times the projects and files may cost twelve times the time and memory, and an idle server
/// no CPU.
pub fn scale() -> Result<bool> {
    let (binary, mut figures) = (client::binary()?, Vec::new());
    for projects in [50, 500] {
        let root = tempfile::tempdir()?;
        lay_out(root.path(), projects)?;
        let ask = || {
            let mut client = serve(&binary, root.path())?;
            let answer = client.call("find_references", json!({"symbol": "Hub.Ping"}))?;
            ensure!(
                answer.contains(&format!("{} references", projects * FILES_PER_PROJECT)),
                "{answer}"
            );
            Ok(client)
        };
        let time = median((0..5).map(|_| Ok(milliseconds(ask)?.0)).collect::<Result<_>>()?);
        let client = ask()?;
        let ticks = || {
            Ok::<u64, anyhow::Error>(
                files::read_text(format!("/proc/{}/stat", client.process.id()).as_ref())?
                    .split(' ')
                    .skip(13)
                    .take(2)
                    .filter_map(|it| it.parse::<u64>().ok())
                    .sum(),
            )
        };
        std::thread::sleep(Duration::from_secs(1));
        let (memory, before) = (client.memory("VmHWM")?, ticks()?);
        std::thread::sleep(Duration::from_secs(5));
        figures.push((time, memory, ticks()? - before));
        println!(
            "{projects} projects: {time:.0} ms, {memory:.0} MiB, {} CPU ticks in 5 idle seconds",
            ticks()? - before
        );
    }
    let (time, memory) = (figures[1].0 / figures[0].0, figures[1].1 / figures[0].1);
    println!("ten times the size: {time:.1} times the time, {memory:.1} times the memory");
    Ok(time <= 12.0 && memory <= 12.0 && figures[1].2 <= 1)
}

/// Mixed calls, several at once and some cancelled, while files change. Every count of references
/// must be one that the files had during its call.
pub fn soak(calls: usize) -> Result<bool> {
    const PROJECTS: usize = 6;
    let (root, mut random) = (tempfile::tempdir()?, fastrand::Rng::with_seed(1));
    lay_out(root.path(), PROJECTS)?;
    let mut client = serve(&client::binary()?, root.path())?;
    let (mut counts, mut memory, mut cancelled) =
        (vec![1; PROJECTS * FILES_PER_PROJECT], Vec::new(), 0);
    for round in 0..calls.div_ceil(CALLS_AT_ONCE) {
        let (mut waiting, before) = (HashMap::new(), counts.iter().sum::<usize>());
        let changes_at = random.usize(..CALLS_AT_ONCE);
        for turn in 0..CALLS_AT_ONCE {
            if turn == changes_at {
                let at = random.usize(..counts.len());
                counts[at] = random.usize(..4);
                let declaration = if random.bool() {
                    format!("class Extra{at}x{} {{ }}", round % 50)
                } else {
                    String::new()
                };
                files::write(
                    &root.path().join("draft"),
                    source(at / FILES_PER_PROJECT, at % FILES_PER_PROJECT, counts[at])
                        + &declaration,
                )?;
                std::fs::rename(
                    root.path().join("draft"),
                    root.path().join(format!(
                        "P{}/C{}.cs",
                        at / FILES_PER_PROJECT,
                        at % FILES_PER_PROJECT
                    )),
                )?;
            }
            let (tool, arguments) = request(&mut random);
            let id = client.send("tools/call", json!({"name": tool, "arguments": arguments}))?;
            if random.usize(..10) == 0 {
                cancelled += 1;
                client.notify("notifications/cancelled", json!({"requestId": id}))?;
            } else {
                let now = counts.iter().sum::<usize>();
                waiting.insert(id, (tool, if turn < changes_at { before } else { now }));
            }
        }
        while !waiting.is_empty() {
            let response = client.receive()?;
            let Some((tool, at_start)) = response["id"].as_u64().and_then(|id| waiting.remove(&id))
            else {
                continue;
            };
            let answer = client::text(&response["result"]["content"][0]["text"]);
            ensure!(
                !answer.is_empty() && response["result"]["isError"] != true,
                "{tool}: {response}"
            );
            let is_current = [at_start, counts.iter().sum()]
                .iter()
                .any(|count| answer.contains(&format!("\n{count} references")));
            ensure!(
                tool != "find_references" || is_current,
                "a stale answer, with {at_start} on disk: {answer}"
            );
        }
        memory.push(client.memory("VmRSS")?);
    }
    let fifths: Vec<_> =
        memory.chunks(memory.len().div_ceil(5)).map(|part| median(part.to_vec())).collect();
    println!(
        "{calls} calls, {cancelled} cancelled, {} edits, none stale; MiB by fifths: {fifths:.0?}",
        memory.len()
    );
    Ok(fifths.get(1).is_none_or(|early| fifths[fifths.len() - 1] <= early * 1.2))
}

fn request(random: &mut fastrand::Rng) -> (&'static str, Value) {
    let class = format!("P{}.C{}", random.usize(..6), random.usize(..FILES_PER_PROJECT));
    match random.usize(..12) {
        0 => ("find_symbols", json!({"pattern": "C1*"})),
        1 => ("get_symbol_detail", json!({"symbol": class})),
        2 => ("get_member_context", json!({"symbol": format!("{class}.Run")})),
        3 => ("find_callers", json!({"symbol": "Hub.Ping"})),
        4 => ("search_source", json!({"pattern": "Ping"})),
        5 => (
            "get_diagnostics",
            json!({"mode": "quick", "file": format!("{}.cs", class.replace('.', "/"))}),
        ),
        6 => ("preview_rename", json!({"symbol": format!("{class}.M1"), "newName": "Other"})),
        7 => ("query_member_evidence", json!({"stableId": format!("{class}.M2")})),
        _ => ("find_references", json!({"symbol": "Hub.Ping"})),
    }
}
