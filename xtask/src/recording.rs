//! Roslyn's rows for the suite in `conformance/`, committed so that tests need no SDK.
//!
//! Each source file has a recording for each dump. A line `# PROJECT FRAMEWORK` starts a
//! compilation. Every other line is a source line's number, then a tab and `COLUMN ROLE VALUE` for
//! each of its rows, followed by ` damaged` where the oracle says so.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::compare::parse_rows;
use crate::conformance::Dump;
use crate::files;
use crate::oracle::Oracle;
use crate::scratch::Scratch;

/// The folder of the cases that do not compile, on purpose.
const BROKEN: &str = "Broken/";

/// Texts by their paths under [`folder`], with forward slashes.
pub type Recording = BTreeMap<String, String>;

pub fn solution() -> PathBuf {
    files::repository().join("conformance/Conformance.slnx")
}

fn folder() -> PathBuf {
    files::repository().join("conformance/recorded")
}

/// Replaces the committed recording with the oracle's answers.
pub fn record() -> Result<()> {
    let recording = live()?;
    if folder().exists() {
        std::fs::remove_dir_all(folder())?;
    }
    for (path, text) in &recording {
        files::write(&folder().join(path), text)?;
    }
    println!("Wrote {} files to {}", recording.len(), folder().display());
    Ok(())
}

pub fn live() -> Result<Recording> {
    let (oracle, scratch) = (Oracle::get()?, Scratch::of_folder(files::repository(), &solution())?);
    oracle.restore(&scratch)?;
    let errors = oracle.ask("errors", &scratch)?;
    let unexpected: Vec<_> = errors.lines().filter(|error| !error.starts_with(BROKEN)).collect();
    ensure!(
        unexpected.is_empty(),
        "outside {BROKEN} the suite must compile:\n{}",
        unexpected.join("\n")
    );
    let mut recording = Recording::new();
    for dump in Dump::ALL {
        recording.extend(compact(dump, &oracle.ask(dump.name(), &scratch)?)?);
    }
    Ok(recording)
}

pub fn committed() -> Result<Recording> {
    let read = |path: PathBuf| {
        let text = files::read_text(&folder().join(&path))?.replace("\r\n", "\n");
        Ok((path.to_string_lossy().replace('\\', "/"), text))
    };
    files::walk(&folder(), &[])?.into_iter().map(read).collect()
}

fn compact(dump: Dump, rows: &str) -> Result<Recording> {
    let mut rows = parse_rows("the oracle's output", rows)?;
    rows.sort_by_cached_key(|row| (row.place.order(), row.value));
    let mut recording = Recording::new();
    let mut previous = [""; 4];
    for row in rows {
        let [project, framework, file, line, column, role] = row.place.fields();
        ensure!(
            !row.damaged || file.starts_with(BROKEN),
            "{file}:{line}:{column} is in damaged code, which would not be scored"
        );
        let text = recording.entry(format!("{file}.{}", dump.name())).or_default();
        if previous[..3] != [project, framework, file] {
            write!(text, "{}# {project} {framework}", if text.is_empty() { "" } else { "\n" })?;
        }
        if previous != [project, framework, file, line] {
            write!(text, "\n{line}")?;
        }
        write!(
            text,
            "\t{column} {role} {}{}",
            row.value,
            if row.damaged { " damaged" } else { "" }
        )?;
        previous = [project, framework, file, line];
    }
    for text in recording.values_mut() {
        text.push('\n');
    }
    Ok(recording)
}

/// The rows of one dump, in the oracle's format.
pub fn expand(recording: &Recording, dump: Dump) -> Result<String> {
    let mut rows = String::new();
    for (path, text) in recording {
        let Some((file, _)) =
            path.rsplit_once('.').filter(|(_, extension)| *extension == dump.name())
        else {
            continue;
        };
        let mut compilation = None;
        for line in text.lines() {
            if let Some(header) = line.strip_prefix("# ") {
                compilation = header.rsplit_once(' ');
                continue;
            }
            let malformed = || format!("{path} is malformed; run `cargo xtask record`");
            let ((project, framework), (number, places)) =
                compilation.zip(line.split_once('\t')).with_context(malformed)?;
            for place in places.split('\t') {
                writeln!(
                    rows,
                    "{project}\t{framework}\t{file}\t{number}\t{}",
                    place.replace(' ', "\t")
                )?;
            }
        }
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::{Dump, compact, expand};

    #[test]
    fn a_recording_expands_to_the_rows_that_it_was_made_from() {
        let rows = "A.csproj\tnet8.0\tA.cs\t9\t1\tname\tT:A\n\
                    A.csproj\tnet8.0\tA.cs\t9\t10\tnew\tM:A.#ctor\n\
                    A.csproj\tnet8.0\tA.cs\t10\t1\tvar\tT:A\n\
                    A.csproj\tnet9.0\tA.cs\t10\t1\tvar\tT:B\n\
                    B.csproj\t-\tBroken/B.cs\t1\t1\tname\t?\tdamaged\n";
        let recording = compact(Dump::Bindings, rows).unwrap();
        assert_eq!(
            recording["A.cs.bindings"],
            "# A.csproj net8.0\n9\t1 name T:A\t10 new M:A.#ctor\n10\t1 var T:A\n# A.csproj \
             net9.0\n10\t1 var T:B\n"
        );
        assert_eq!(expand(&recording, Dump::Bindings).unwrap(), rows);
        assert_eq!(expand(&recording, Dump::Expressions).unwrap(), "");
    }
}
