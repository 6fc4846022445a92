//! The time from an edit to its error: a running server's quick check of the whole solution,
//! against `dotnet build`.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::client::{self, Client};
use crate::scratch::Scratch;
use crate::sdk::Sdk;
use crate::{files, process};

const ROUNDS: usize = 7;
const LEAST_RATIO: f64 = 20.0;

/// The solution must build without a package feed.
pub fn compare(solution: &Path) -> Result<bool> {
    let (scratch, sdk) = (Scratch::of(solution)?, Sdk::get()?);
    let snapshot = super::open(&scratch)?;
    let file = snapshot
        .solution()
        .compilations
        .iter()
        .find_map(|c| c.files.first())
        .context("there is no source")?;
    let original = files::read_text(file)?;
    let sources = files::repository().join("xtask/oracle/nuget.config");
    let restore = [
        "restore".as_ref(),
        scratch.solution.as_os_str(),
        "--configfile".as_ref(),
        sources.as_os_str(),
    ];
    process::output("dotnet restore", sdk.dotnet()?.args(restore))?;

    // With the compiler server and MSBuild's nodes, as a user has them.
    let mut build = sdk.dotnet()?;
    build.env_remove("UseSharedCompilation").env_remove("MSBUILDDISABLENODEREUSE");
    build.args(["build", "--no-restore"]).arg(&scratch.solution);
    process::output("dotnet build", &mut build)?;

    let binary = client::binary()?;
    let mut served = client::command(&binary, &scratch)?;
    served.env_remove("NUGET_PACKAGES").env_remove("UseSharedCompilation");
    let mut server = Client::start(served)?;
    let mut times: [Vec<Duration>; 4] = Default::default();
    for round in 1..=ROUNDS {
        files::write(file, format!("{original}\nclass Broken{round} {{ int a = absent; }}\n"))?;
        let mut time = |side: usize, run: &mut dyn FnMut() -> Result<String>| {
            let started = Instant::now();
            let said = run()?;
            times[side].push(started.elapsed());
            ensure!(said.contains("CS0103"), "the error was not reported:\n{said}");
            Ok(())
        };
        time(0, &mut || server.call("get_diagnostics", json!({"mode": "quick"})))?;
        let cold = ["get-diagnostics", "--mode", "quick"];
        time(1, &mut || {
            process::output("sharpsight", client::command(&binary, &scratch)?.args(cold))
        })?;
        time(3, &mut || server.call("get_diagnostics", json!({"mode": "compiler"})))?;
        time(2, &mut || Ok(String::from_utf8_lossy(&build.output()?.stdout).into_owned()))?;
    }
    process::output("dotnet build-server", sdk.dotnet()?.args(["build-server", "shutdown"]))?;

    let [warm, cold, build, compiler] =
        times.map(|mut times| times.select_nth_unstable(ROUNDS / 2).1.as_secs_f64() * 1e3);
    println!("medians of {ROUNDS}: dotnet build {build:.0} ms");
    println!(
        "running server {warm:.1} ms ({:.0} times faster), new process {cold:.0} ms ({:.0} times)",
        build / warm,
        build / cold
    );
    println!("mode compiler {compiler:.0} ms ({:.1} times)", build / compiler);
    Ok(build / warm >= LEAST_RATIO && build / compiler >= 2.0)
}
