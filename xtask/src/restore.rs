//! A restore with no feed. It fails for each package, yet its assets files still hold the
//! transitive project and framework references, which Roslyn gets in no other way.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result};

use crate::scratch::Scratch;
use crate::sdk::Sdk;
use crate::{files, process};

/// None of these changes which projects a project sees.
const PROPERTIES: [&str; 6] = [
    "NuGetAudit=false",
    "RestoreSources=",
    "RestoreAdditionalProjectSources=",
    "RestoreLockedMode=false",
    "RestoreUseStaticGraphEvaluation=false",
    // NuGet crashes when it pins a package that it cannot find.
    "CentralPackageTransitivePinningEnabled=false",
];

/// Returns the solution's C# projects that still have no assets file.
pub fn without_feed(sdk: &Sdk, scratch: &Scratch) -> Result<Vec<PathBuf>> {
    restore(sdk, scratch, &scratch.solution)?;
    // One project that cannot be evaluated, as for want of a workload, stops the restore of the
    // whole solution.
    let (projects, mut done) = (projects(sdk, &scratch.solution)?, restored(scratch)?);
    for project in &projects {
        if !done.contains(project) {
            restore(sdk, scratch, project)?;
            done = restored(scratch)?;
        }
    }
    Ok(projects.into_iter().filter(|project| !done.contains(project)).collect())
}

fn restore(sdk: &Sdk, scratch: &Scratch, entry: &Path) -> Result<()> {
    let mut restore = sdk.dotnet()?;
    restore
        .arg("restore")
        .arg(entry)
        .arg("--configfile")
        .arg(files::repository().join("xtask/oracle/nuget.config"));
    restore.arg("--packages").arg(scratch.spare_folder("packages")?);
    restore.args(PROPERTIES.map(|property| format!("-p:{property}")));
    restore.stdout(Stdio::null()).status().context("cannot start dotnet restore")?;
    Ok(())
}

fn read_json(file: &Path) -> Result<serde_json::Value> {
    let text = files::read_text(file)?;
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .with_context(|| format!("{} is not JSON", file.display()))
}

/// The C# projects that a solution or filter lists and that exist.
fn projects(sdk: &Sdk, entry: &Path) -> Result<Vec<PathBuf>> {
    let beside =
        |file: &Path, written: &str| file.with_file_name(written.trim().replace('\\', "/"));
    let solution = match files::extension(entry) {
        "csproj" => return Ok(vec![entry.canonicalize()?]),
        "slnf" => beside(
            entry,
            read_json(entry)?["solution"]["path"].as_str().context("the filter has no solution")?,
        ),
        _ => entry.to_owned(),
    };
    let listing = process::output("dotnet sln", sdk.dotnet()?.arg("sln").arg(entry).arg("list"))?;
    let paths = listing
        .lines()
        .map(|line| beside(&solution, line))
        .filter(|path| files::extension(path) == "csproj");
    Ok(paths.filter_map(|path| path.canonicalize().ok()).collect())
}

/// An assets file may lie anywhere, but names its project.
fn restored(scratch: &Scratch) -> Result<BTreeSet<PathBuf>> {
    let found = files::walk(scratch.root(), &[])?;
    let assets = found.iter().filter(|file| files::name(file) == "project.assets.json");
    let project = |file: &PathBuf| {
        let assets = read_json(&scratch.root().join(file)).ok()?;
        Path::new(assets["project"]["restore"]["projectPath"].as_str()?).canonicalize().ok()
    };
    Ok(assets.filter_map(project).collect())
}
