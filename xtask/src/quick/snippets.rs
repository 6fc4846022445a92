//! Compares the diagnostics of small programs, each a folder of C# files that is compiled alone.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::score::{Expected, Row, Score, ours};
use crate::client::{self, Client, items, text};
use crate::files;
use crate::oracle::Oracle;

/// Scores the check on the subfolders of a folder.
pub fn score(folder: &Path) -> Result<bool> {
    let (oracle, copy) = (Oracle::get()?, TempDir::with_prefix("snippets-")?);
    files::copy_tree(folder, copy.path())?;
    let mut command = oracle.sdk.command(client::binary()?)?;
    command.current_dir(copy.path());
    let mut server = Client::start(command)?;
    let mut score = Score::default();
    for snippet in of_roslyn(&oracle, copy.path())? {
        let name = text(&snippet["folder"]);
        let project = copy.path().join(name).join("P.csproj");
        let output_type = if snippet["isProgram"] == true { "Exe" } else { "Library" };
        files::write(
            &project,
            format!(
                "<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup>\
                 <TargetFramework>net10.0</TargetFramework><OutputType>{output_type}</OutputType>\
                 <AllowUnsafeBlocks>true</AllowUnsafeBlocks></PropertyGroup></Project>"
            ),
        )?;
        let found = ours(&mut server, json!({"solution": project}))?;
        let expected = Expected::of(items(&snippet["added"]));
        score.add(name, &expected, &found.iter().map(Row::of).collect());
    }
    println!("{score}");
    Ok(score.caught.is_at_least(97.0)
        && score.errors.is_at_least(93.0)
        && score.warnings.is_at_least(95.0)
        && score.false_cases.part == 0)
}

fn of_roslyn(oracle: &Oracle, folder: &Path) -> Result<Vec<Value>> {
    let lines = oracle.run(&["snippets".as_ref(), folder.as_os_str()])?;
    Ok(lines.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

/// Takes a folder whose subfolders each hold a test's `Fixture.cs`. Gives how many diagnostics they
/// annotate, and those of them that Roslyn does not give on that line.
pub fn unconfirmed_annotations(folder: &Path) -> Result<(usize, Vec<String>)> {
    let (mut count, mut unconfirmed) = (0, Vec::new());
    for snippet in of_roslyn(&Oracle::get()?, folder)? {
        let name = text(&snippet["folder"]);
        let roslyn: Vec<_> = items(&snippet["added"]).map(Row::of).collect();
        let fixture = files::read_text(&folder.join(name).join("Fixture.cs"))?;
        let mut code_line = (0, "");
        for (number, line) in (1..).zip(fixture.lines()) {
            let Some((_, claim)) = line.split_once("^ ").filter(|it| it.0.trim() == "//") else {
                code_line = (number, line);
                continue;
            };
            let code = claim.trim_start_matches("warning ").split(' ').next().unwrap_or_default();
            count += 1;
            if !roslyn.iter().any(|row| row.line == code_line.0 && row.code == code) {
                unconfirmed.push(format!("{name}: {code} at {}", code_line.1.trim()));
            }
        }
    }
    Ok((count, unconfirmed))
}
