//! Takes back single hunks of a repository's own commits, and compares whether that brings an error.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::score::Share;
use super::subject::Subject;
use crate::client::items;
use crate::{files, process};

/// One hunk of a commit, with a few lines around it.
#[derive(Clone, Default)]
struct Hunk {
    file: String,
    old: String,
    new: String,
}

/// The solution must lie at the root of its repository. Each commit, from the newest, gives one hunk
/// whose text is still there.
pub fn score(solution: &Path, count: usize) -> Result<bool> {
    let subject = Subject::of(solution)?;
    let mut git = Command::new("git");
    git.current_dir(subject.theirs.with_file_name(""));
    git.args(["log", "--patch", "--no-merges", "--no-renames", "--format=%x00", "--", "*.cs"]);
    let log = process::output("git log", &mut git)?;

    let text_of = |hunk: &Hunk| {
        let read = files::read(&subject.ours.with_file_name(&hunk.file)).ok()?;
        Some(sharpsight_vfs::decode(&read).text.replace('\r', ""))
    };
    let applies = |hunk: &Hunk| {
        !hunk.new.is_empty() && text_of(hunk).is_some_and(|it| it.matches(&hunk.new).count() == 1)
    };
    let mut random = fastrand::Rng::with_seed(0);
    let choose =
        |commit| random.choice(hunks_of(commit).into_iter().filter(applies).collect::<Vec<_>>());
    let hunks: Vec<Hunk> = log.split('\0').filter_map(choose).take(count).collect();

    let reverted = |hunk: &Hunk| text_of(hunk).unwrap_or_default().replace(&hunk.new, &hunk.old);
    let questions = subject.ours.with_file_name("reverts.jsonl");
    let question = |hunk: &Hunk| {
        let path = subject.theirs.with_file_name(&hunk.file);
        format!("{}\n", json!({"path": path, "text": reverted(hunk)}))
    };
    files::write(&questions, hunks.iter().map(question).collect::<String>())?;
    let verdicts = subject.ask_oracle("verdicts", &[&questions.to_string_lossy()])?;

    let mut server = subject.server()?;
    let mut errors = || -> Result<Vec<String>> {
        let found = super::score::ours(&mut server, json!({"minSeverity": "error"}))?;
        Ok(found
            .iter()
            .map(|it| format!("{} {} {}", it["file"], it["code"], it["message"]))
            .collect())
    };
    let before = errors()?;
    let (mut agreement, mut breaking) = (Share::default(), 0);
    for (hunk, verdict) in hunks.iter().zip(verdicts.lines()) {
        let path = subject.ours.with_file_name(&hunk.file);
        let original = files::read(&path)?;
        files::write(&path, reverted(hunk))?;
        let ours = errors()?.into_iter().find(|error| !before.contains(error));
        files::write(&path, original)?;
        let theirs = items(&serde_json::from_str::<Value>(verdict)?).next().cloned();
        breaking += usize::from(theirs.is_some());
        agreement.add(ours.is_some() == theirs.is_some());
        if ours.is_some() != theirs.is_some() {
            println!("{}: ours {ours:?}, Roslyn's {theirs:?}", hunk.file);
        }
    }
    println!("{breaking} reverts break the build; the verdict agrees on {agreement}");
    Ok(agreement.whole > 0 && agreement.is_at_least(99.0))
}

fn hunks_of(commit: &str) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    for diff in commit.split("\ndiff --git ").skip(1) {
        let mut parts = diff.split("\n@@ ");
        let header = parts.next().unwrap_or_default();
        let Some((_, file)) = header.split_once("\n+++ b/") else { continue };
        for part in parts {
            let mut hunk = Hunk { file: file.trim_end().to_owned(), ..Hunk::default() };
            for (mark, text) in part.lines().skip(1).filter_map(|line| line.split_at_checked(1)) {
                let line = text.trim_start_matches('\u{feff}').to_owned() + "\n";
                if matches!(mark, " " | "-") {
                    hunk.old += &line;
                }
                if matches!(mark, " " | "+") {
                    hunk.new += &line;
                }
            }
            hunks.push(hunk);
        }
    }
    hunks
}
