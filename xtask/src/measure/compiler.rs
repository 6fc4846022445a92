//! The diagnostics of `compiler` mode against those of a real build, and whether that mode leaves
//! the tree as it was.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use sharpsight_vfs::path;

use crate::client::{self, Client, items, text};
use crate::files;
use crate::sdk::Sdk;

const MAX_SHOWN: usize = 20;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Finding {
    /// From the solution's folder.
    file: String,
    line: u64,
    column: u64,
    severity: String,
    code: String,
}

/// The solution must be restored and not yet built: a build does not repeat the warnings of what is
/// up to date. It is built where it lies, since a copy would lose the restore.
pub fn compare(solution: &Path, projects: &[&str]) -> Result<bool> {
    let solution =
        solution.canonicalize().with_context(|| format!("cannot find {}", solution.display()))?;
    let directory = solution.parent().context("the solution has no folder")?;
    let mut command = Sdk::get()?.command(client::binary()?)?;
    command.env_remove("UseSharedCompilation").arg("--solution").arg(&solution);
    let mut server = Client::start(command)?;
    if projects.is_empty() {
        return compare_one(&mut server, directory, &solution, json!({"mode": "compiler"}));
    }
    let mut all_agree = true;
    for project in projects {
        let file = find_project(directory, project)?;
        let name = file.file_stem().and_then(|name| name.to_str());
        all_agree &= compare_one(
            &mut server,
            directory,
            &file,
            json!({"mode": "compiler", "project": name}),
        )?;
    }
    Ok(all_agree)
}

fn find_project(directory: &Path, given: &str) -> Result<PathBuf> {
    if directory.join(given).is_file() {
        return Ok(directory.join(given));
    }
    let name = format!("{given}.csproj");
    let found = files::walk(directory, &[".git", "bin", "obj"])?
        .into_iter()
        .find(|file| files::name(file) == name);
    Ok(directory.join(found.with_context(|| format!("there is no {name}"))?))
}

fn compare_one(
    server: &mut Client,
    directory: &Path,
    target: &Path,
    arguments: Value,
) -> Result<bool> {
    let before = tree(directory)?;
    let started = Instant::now();
    let answer = server.json("get_diagnostics", arguments)?;
    let our_seconds = started.elapsed().as_secs_f64();
    ensure!(answer["mode"] == "compiler", "compiler mode gave no diagnostics: {answer}");
    let after = tree(directory)?;
    let written: BTreeSet<_> =
        before.keys().chain(after.keys()).filter(|it| before.get(*it) != after.get(*it)).collect();
    let ours: BTreeSet<_> = items(&answer["diagnostics"]).map(finding_of_answer).collect();

    let started = Instant::now();
    let theirs = build(directory, target)?;
    println!(
        "{}: the build has {} diagnostics in {:.1} s, compiler mode {} in {our_seconds:.1} s; {} \
         agree; {} paths written",
        files::name(target),
        theirs.len(),
        started.elapsed().as_secs_f64(),
        ours.len(),
        ours.intersection(&theirs).count(),
        written.len()
    );
    for (label, all, others) in [("missed", &theirs, &ours), ("extra", &ours, &theirs)] {
        for Finding { file, line, column, severity, code } in all.difference(others).take(MAX_SHOWN)
        {
            println!("  {label} {file}({line},{column}): {severity} {code}");
        }
    }
    for file in written.iter().take(MAX_SHOWN) {
        println!("  written {}", path::relative(directory, file));
    }
    for note in items(&answer["unchecked"]) {
        println!("  note: {}", text(note));
    }
    Ok(ours == theirs && written.is_empty())
}

/// When each file and folder was last written. A file that came and went shows in its folder's
/// time.
fn tree(directory: &Path) -> Result<BTreeMap<PathBuf, SystemTime>> {
    let (mut times, mut pending) = (BTreeMap::new(), vec![directory.to_owned()]);
    while let Some(path) = pending.pop() {
        let metadata = path.symlink_metadata()?;
        if metadata.is_dir() {
            pending.extend(files::list(&path)?);
        }
        times.insert(path, metadata.modified()?);
    }
    Ok(times)
}

fn finding_of_answer(diagnostic: &Value) -> Finding {
    let number = |name: &str| diagnostic[name].as_u64().unwrap_or(0);
    let word = |name: &str| text(&diagnostic[name]).to_owned();
    Finding {
        file: word("file"),
        line: number("line"),
        column: number("column"),
        severity: word("severity"),
        code: word("code"),
    }
}

/// Of a project, compiler mode lists its own warnings, and the errors of all that it needs.
fn build(directory: &Path, target: &Path) -> Result<BTreeSet<Finding>> {
    let mut command = Sdk::get()?.dotnet()?;
    command
        .env_remove("UseSharedCompilation")
        .env("MSBUILDTERMINALLOGGER", "off")
        .current_dir(directory);
    command.arg("build").arg(target).args(["--no-restore", "-verbosity:quiet", "-clp:NoSummary"]);
    let is_project = files::extension(target).ends_with("proj");
    if is_project {
        command.arg(format!("-p:SolutionDir={}/", directory.display()));
    }
    let output = command.output().context("cannot start dotnet build")?;
    let log = String::from_utf8_lossy(&output.stdout);
    let is_listed = |(finding, project): &(Finding, &str)| {
        !is_project || finding.severity == "error" || Path::new(project) == target
    };
    let found = log.lines().filter_map(|line| finding_of_line(directory, line)).filter(is_listed);
    let found: BTreeSet<_> = found.map(|(finding, _)| finding).collect();
    ensure!(
        output.status.success() || !found.is_empty(),
        "the build failed without an error:\n{log}"
    );
    Ok(found)
}

/// Reads `origin(line,column): error CODE: text [project]`, apart from the reader that is being
/// measured.
fn finding_of_line<'a>(directory: &Path, line: &'a str) -> Option<(Finding, &'a str)> {
    let marks = ["error", "warning"]
        .map(|severity| Some((line.find(&format!(": {severity} "))?, severity)));
    let (at, severity) = marks.into_iter().flatten().min()?;
    let (origin, rest) = (line[..at].trim(), &line[at + severity.len() + 3..]);
    let project = rest
        .strip_suffix(']')
        .and_then(|rest| rest.rsplit_once(" ["))
        .map_or("", |(_, project)| project);
    let project = project.split("::").next()?;
    let (file, place) =
        origin.strip_suffix(')').and_then(|it| it.rsplit_once('(')).unwrap_or((origin, ""));
    let mut numbers = place.split(',').map(|number| number.parse().unwrap_or(0));
    let file = if file.contains(['.', '/', '\\']) { file } else { project };
    let finding = Finding {
        file: path::relative(
            directory,
            &path::join(Path::new(project).parent().unwrap_or(directory), file),
        ),
        line: numbers.next().unwrap_or(0),
        column: numbers.next().unwrap_or(0),
        severity: severity.to_owned(),
        code: rest.split(':').next()?.trim().to_owned(),
    };
    Some((finding, project))
}
