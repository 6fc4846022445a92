//! What git has checked out, and how it came to.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::git::Repository;

/// The commit that is checked out in the repository around a folder, if there is one.
pub fn head_commit(folder: &Path) -> Option<String> {
    let id = Repository::at(folder).ask(&["rev-parse", "--verify", "--quiet", "HEAD"]).ok()?;
    Some(id.trim().to_owned())
}

/// The files of a checkout whose changes git sees. Those of submodules are not among them, nor those
/// marked `skip-worktree` or `assume-unchanged`.
pub fn tracked_files(top: &Path) -> HashSet<PathBuf> {
    let listed = Repository::at(top).ask(&["ls-files", "-z", "-v"]).unwrap_or_default();
    let names = listed
        .split('\0')
        .filter_map(|entry| entry.strip_prefix("H ").or(entry.strip_prefix("M ")));
    names.map(|name| top.join(name)).collect()
}

/// The last commit that `HEAD` has taken in as it was, on its way from `earlier` to `head`: what was
/// checked out, reset to, pulled, merged or rebased onto. It gives `None` if commits were only made,
/// as by `commit`, `revert` or `cherry-pick`. Where the reflog does not tell, it gives `head`.
pub fn commit_taken_in(folder: &Path, earlier: &str, head: &str) -> Option<String> {
    let arguments =
        ["log", "--walk-reflogs", "--no-show-signature", "-n500", "--format=%H %P%x09%gs"];
    let log = Repository::at(folder).ask(&arguments).unwrap_or_default();
    let entries: Vec<_> = log.lines().filter_map(Move::parse).collect();
    for pair in entries.windows(2) {
        let (entry, from) = (&pair[0], pair[1].to);
        // A new branch at the same commit moves nothing.
        if let Some(commit) = entry.taken_in().filter(|_| entry.to != from) {
            return Some(commit.to_owned());
        }
        if from == earlier {
            return None;
        }
    }
    Some(head.to_owned())
}

/// One entry of the reflog.
struct Move<'a> {
    to: &'a str,
    second_parent: Option<&'a str>,
    /// Such as `commit (amend)` or `merge main`.
    action: &'a str,
    detail: &'a str,
}

impl<'a> Move<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (commits, subject) = line.split_once('\t')?;
        let (action, detail) = subject.split_once(": ").unwrap_or((subject, ""));
        let mut commits = commits.split(' ');
        Some(Self { to: commits.next()?, second_parent: commits.nth(1), action, detail })
    }

    fn taken_in(&self) -> Option<&'a str> {
        let jumps = ["checkout", "reset"].contains(&self.action)
            || self.action.ends_with("(start)")
            || self.action.ends_with("(abort)")
            || self.detail.starts_with("Fast-forward");
        if jumps { Some(self.to) } else { self.second_parent }
    }
}
