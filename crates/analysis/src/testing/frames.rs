//! Finds the source file of a stack frame whose path is not the one that the solution uses.

use sharpsight_workspace::{Snapshot, SourceFile};

const DECLARING_KEYWORDS: [&str; 5] = ["namespace", "class", "struct", "record", "interface"];

/// How well a file fits a frame. A greater one fits better, and the first field counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// The length of the longest namespace in the file with which the method's name starts.
    namespace_length: Option<usize>,
    /// How many parts the two paths have in common at their ends.
    shared_parts: usize,
}

/// `PathMap` or a link gives a frame's path another start: `/_/Unit/Checks.cs` may be
/// `tests/Unit/Checks.cs`. Of the files that may declare the frame's method, this gives the one
/// that fits best, and none if two fit equally well.
pub fn source_of_frame<'s>(
    snapshot: &'s Snapshot,
    path: &str,
    method: &str,
) -> Option<&'s SourceFile> {
    let outermost = method.split(['.', '`', '+']).next()?;
    let declarations = DECLARING_KEYWORDS.map(|keyword| format!("{keyword} {outermost}"));
    let mut candidates = Vec::new();
    for file in snapshot.files() {
        let pairs = file.relative_path.rsplit('/').zip(path.rsplit(['/', '\\']));
        let shared_parts = pairs.take_while(|(own, other)| own == other).count();
        if shared_parts > 0 && declarations.iter().any(|it| file.text.contains(it)) {
            let namespace_length = namespace_length(file, method);
            candidates.push((Fit { namespace_length, shared_parts }, file));
        }
    }
    candidates.sort_by(|(a, _), (b, _)| a.cmp(b));
    let (fit, best) = candidates.pop()?;
    let is_tied = candidates.last().is_some_and(|(rival, _)| *rival == fit);
    if is_tied { None } else { Some(best) }
}

fn namespace_length(file: &SourceFile, method: &str) -> Option<usize> {
    let namespaces = file.text.lines().filter_map(|line| line.trim().strip_prefix("namespace "));
    namespaces
        .map(|name| name.trim_end_matches([';', '{', ' ']))
        .filter(|name| method.starts_with(name))
        .map(str::len)
        .max()
}
