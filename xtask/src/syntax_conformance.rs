//! Compares the parser's verdict on each file with Roslyn's, as written and with one random token
//! deleted.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sharpsight_syntax::{ParseOptions, parse};
use tempfile::TempDir;

use crate::files;
use crate::oracle::Oracle;

/// Of the files that Roslyn rejects after a deletion, the share in which we must find an error.
const REQUIRED_PERCENT: f64 = 99.0;

#[derive(Default)]
struct Tally {
    accepted: usize,
    rejected: usize,
    /// We find an error where Roslyn finds none.
    false_errors: Vec<String>,
    /// Roslyn finds an error where we find none.
    missed: Vec<String>,
}

impl Tally {
    fn percent_found(&self) -> f64 {
        100.0 - 100.0 * self.missed.len() as f64 / self.rejected.max(1) as f64
    }
}

pub struct Report {
    written: Tally,
    damaged: Tally,
}

impl Report {
    pub fn passes(&self) -> bool {
        self.written.false_errors.is_empty() && self.damaged.percent_found() >= REQUIRED_PERCENT
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, tally) in [("as written", &self.written), ("one token deleted", &self.damaged)]
        {
            for place in &tally.false_errors {
                writeln!(f, "false error: {place}")?;
            }
            for place in &tally.missed {
                writeln!(f, "missed: {place}")?;
            }
            let Tally { accepted, rejected, false_errors, missed } = tally;
            let (false_errors, found, percent) =
                (false_errors.len(), rejected - missed.len(), tally.percent_found());
            writeln!(
                f,
                "{title}: Roslyn accepts {accepted} files, and we find an error in {false_errors} \
                 of them"
            )?;
            writeln!(
                f,
                "{title}: Roslyn rejects {rejected} files, and we find an error in {found} \
                 ({percent:.2}%)"
            )?;
        }
        Ok(())
    }
}

struct Case {
    text: String,
    /// The file, and what was deleted from it.
    description: String,
    is_damaged: bool,
}

pub fn run(folder: &Path, seed: u64) -> Result<Report> {
    let (mut random, mut cases) = (fastrand::Rng::with_seed(seed), Vec::new());
    for file in files::walk(folder, &[".git", "bin", "obj"])?
        .iter()
        .filter(|file| files::extension(file) == "cs")
    {
        let text = String::from_utf8_lossy(&files::read(&folder.join(file))?).into_owned();
        let tree = parse(text.as_str(), &ParseOptions::default());
        if let Some(token) = random.choice(tree.token_spans()) {
            let (at, deleted) = (tree.line_index().line_column(token.start), &text[token.range()]);
            let description =
                format!("{}:{}:{} without {deleted:.40}", file.display(), at.line, at.column);
            // A space keeps the neighbours from joining into one token.
            let text = [&text[..token.start as usize], &text[token.end as usize..]].join(" ");
            cases.push(Case { text, description, is_damaged: true });
        }
        cases.push(Case { text, description: file.display().to_string(), is_damaged: false });
    }
    ensure!(!cases.is_empty(), "{} holds no C# file", folder.display());

    let mut report = Report { written: Tally::default(), damaged: Tally::default() };
    for (case, is_rejected) in cases.iter().zip(roslyn_rejects(&cases)?) {
        let tally = if case.is_damaged { &mut report.damaged } else { &mut report.written };
        *if is_rejected { &mut tally.rejected } else { &mut tally.accepted } += 1;
        let tree = parse(case.text.as_str(), &ParseOptions::default());
        match tree.errors().first() {
            None if is_rejected => tally.missed.push(case.description.clone()),
            Some(error) if !is_rejected => {
                let line = tree.line_index().line(error.span.start);
                tally
                    .false_errors
                    .push(format!("{} (line {line}: {})", case.description, error.message));
            }
            _ => {}
        }
    }
    Ok(report)
}

fn roslyn_rejects(cases: &[Case]) -> Result<Vec<bool>> {
    let folder = TempDir::with_prefix("sharpsight-")?;
    for (index, case) in cases.iter().enumerate() {
        files::write(&folder.path().join(format!("{index:09}.cs")), &case.text)?;
    }
    let rows = Oracle::get()?.run(&["syntax".as_ref(), folder.path().as_os_str()])?;
    let verdict = |row: &str| {
        Ok(row.rsplit_once('\t').context("the oracle printed a row without a count")?.1 != "0")
    };
    let verdicts: Vec<bool> = rows.lines().map(verdict).collect::<Result<_>>()?;
    ensure!(
        verdicts.len() == cases.len(),
        "the oracle judged {} of {} files",
        verdicts.len(),
        cases.len()
    );
    Ok(verdicts)
}
