//! Scores the quick check of `get_diagnostics` against Roslyn.

mod misspellings;
mod mistakes;
mod reverts;
mod score;
pub mod snippets;
mod subject;
mod timing;
mod untouched;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use sharpsight_project::LoadOptions;
use sharpsight_vfs::Vfs;
use sharpsight_workspace::{Control, Options, Snapshot, Workspaces};

use crate::oracle::Oracle;
use crate::scratch::Scratch;
use crate::sdk::Sdk;
use crate::{files, process};

/// As in the product, whose binder recurses.
const STACK_BYTES: usize = 256 << 20;

pub fn run(arguments: &[OsString]) -> Result<bool> {
    let arguments: Option<Vec<_>> = arguments.iter().map(|argument| argument.to_str()).collect();
    let arguments = arguments.context("an argument is not UTF-8")?;
    let number =
        |at: usize, default| arguments.get(at).map_or(Ok(default), |text| text.parse::<u64>());
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?.install(|| match arguments[..]
    {
        ["untouched", solution] => untouched::score(solution.as_ref()),
        ["templates"] => templates(),
        ["mistakes", solution, ..] => {
            mistakes::score(solution.as_ref(), number(2, 600)?, number(3, 0)?)
        }
        ["snippets", folder] => snippets::score(folder.as_ref()),
        ["reverts", solution, ..] => reverts::score(solution.as_ref(), number(2, 200)? as usize),
        ["misspellings", solution, ..] => {
            misspellings::score(solution.as_ref(), number(2, 300)? as usize, number(3, 0)?)
        }
        ["time", solution] => timing::compare(solution.as_ref()),
        _ => bail!(
            "`quick` takes untouched, templates, mistakes, snippets, reverts, misspellings or time"
        ),
    })
}

/// With the SDK's reference packs and no packages, as the oracle has it.
fn open(scratch: &Scratch) -> Result<Arc<Snapshot>> {
    let variables =
        [("DOTNET_ROOT", Sdk::get()?.root), ("NUGET_PACKAGES", scratch.spare_folder("packages")?)];
    let environment =
        variables.map(|(name, path)| (name.to_owned(), path.display().to_string())).into();
    let options = Options {
        solution: Some(scratch.solution.clone()),
        working_directory: scratch.root().to_owned(),
        load: LoadOptions { environment, ..LoadOptions::default() },
        ..Options::default()
    };
    let opened = Workspaces::new(Vfs::disk(), options).open(None, &[], &Control::default());
    Ok(opened.map_err(|error| anyhow::anyhow!("{error}"))?.snapshot)
}

/// The file, line and code of each.
pub fn roslyn_errors(scratch: &Scratch) -> Result<BTreeSet<(String, u32, String)>> {
    let oracle = Oracle::get()?;
    oracle.restore(scratch)?;
    let parse = |row: &str| {
        let (place, rest) = row.split_once(" [")?;
        let (file, line) = place.rsplit_once(':')?.0.rsplit_once(':')?;
        Some((file.to_owned(), line.parse().ok()?, rest.split(' ').nth(1)?.to_owned()))
    };
    Ok(oracle.ask("errors", scratch)?.lines().filter_map(parse).collect())
}

fn templates() -> Result<bool> {
    let sdk = Sdk::get()?;
    let list = ["new", "list", "--type", "project", "--language", "C#", "--columns", "type"];
    let listing = process::output("dotnet new list", sdk.dotnet()?.args(list))?;
    let rows = listing.lines().skip_while(|row| !row.starts_with("---")).skip(1);
    let names = rows.filter_map(|row| row.split_whitespace().nth_back(1)?.split(',').next());
    let (mut count, mut passed) = (0, true);
    for name in names {
        let folder = tempfile::TempDir::with_prefix("template-")?;
        let mut new = sdk.dotnet()?;
        new.args([
            "new",
            name,
            "--name",
            &format!("New_{}", name.replace('-', "_")),
            "--no-update-check",
        ]);
        let help = process::output("dotnet new", sdk.dotnet()?.args(["new", name, "--help"]))?;
        new.args(help.contains("--no-restore").then_some("--no-restore"));
        process::output("dotnet new", new.arg("--output").arg(folder.path()))?;
        let made = files::walk(folder.path(), &[])?;
        let first = |extension| made.iter().find(|file| files::extension(file) == extension);
        let entry: &Path =
            first("sln").or(first("csproj")).with_context(|| format!("{name} makes no project"))?;
        passed &= untouched::score(&folder.path().join(entry))?;
        count += 1;
    }
    println!("{count} templates");
    Ok(passed && count > 0)
}
