//! MSBuild's file patterns: `?`, `*` and `**`. Letter case is ignored, as it is on Windows.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use sharpsight_vfs::{Vfs, path};

use super::functions::with_trailing_slash;
use super::text::unescape;

pub struct Glob {
    /// The fixed folder as the project wrote it, which the items that are found start with.
    written: String,
    /// The fixed folder in full, with a trailing slash.
    base: String,
    /// The rest, one for each level.
    levels: Vec<String>,
}

/// A file that a pattern found.
pub struct Found {
    pub identity: String,
    pub full_path: String,
    /// The folders that the wildcards matched, with a trailing slash.
    pub recursive_directory: String,
    /// Whether it is a link, or lies in a folder that a wildcard reached through one.
    pub is_linked: bool,
}

impl Glob {
    /// `None` if the escaped `pattern` has no wildcard.
    pub fn parse(directory: &Path, pattern: &str) -> Option<Glob> {
        let wildcard = pattern.find(['*', '?'])?;
        let (fixed, rest) =
            pattern.split_at(pattern[..wildcard].rfind(['/', '\\']).map_or(0, |slash| slash + 1));
        let written = unescape(fixed).into_owned();
        let base = with_trailing_slash(path::to_slashes(&path::join(directory, &written)));
        let levels = rest.split(['/', '\\']).filter(|level| !matches!(*level, "" | "."));
        let mut levels: Vec<_> = levels
            .map(|level| if level == "*.*" { "*".into() } else { unescape(level).into_owned() })
            .collect();
        if levels.last().is_some_and(|last| last == "**") {
            levels.push("*".to_owned());
        }
        Some(Glob { written, base, levels })
    }

    /// The folder before the first wildcard.
    pub fn base(&self) -> PathBuf {
        path::normalize(Path::new(&self.base))
    }

    fn below_base<'a>(&self, full_path: &'a str) -> Option<&'a str> {
        let (start, rest) = full_path.split_at_checked(self.base.len())?;
        (start == self.base || path::same_name(start, &self.base)).then_some(rest)
    }

    pub fn matches(&self, full_path: &str) -> bool {
        let name = &full_path
            [full_path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..];
        self.levels.last().is_some_and(|last| name_matches(last, name))
            && self.below_base(full_path).is_some_and(|rest| levels_match(&self.levels, rest))
    }

    fn takes_whole_folders(&self) -> bool {
        matches!(&self.levels[..], [.., any, all] if any == "**" && all == "*")
    }

    /// Whether every file below the folder matches. Its path has a trailing slash.
    fn covers(&self, folder: &str) -> bool {
        self.takes_whole_folders()
            && self.below_base(folder).is_some_and(|rest| levels_match(&self.levels, rest))
    }

    /// Whether a file below the folder, given relative to the base, could match.
    fn may_enter(&self, relative: &str) -> bool {
        let mut folders = self.levels[..self.levels.len().saturating_sub(1)].iter();
        for name in relative.split_terminator('/') {
            match folders.next() {
                Some(level) if level == "**" => return true,
                Some(level) if name_matches(level, name) => {}
                _ => return false,
            }
        }
        true
    }

    /// Whether the search would go through all of a drive, as when a property before `/**` is
    /// empty.
    pub fn scans_a_drive(&self) -> bool {
        Path::new(&self.base).parent().is_none() && self.levels.iter().any(|level| level == "**")
    }

    /// The matching files, less the `excluded`. Folders that one of those covers are not listed at
    /// all.
    pub fn find(&self, vfs: &Vfs, excluded: &[Glob]) -> Vec<Found> {
        let (Some(base), Some(last)) =
            (vfs.find(&path::normalize(Path::new(&self.base))), self.levels.last())
        else {
            return Vec::new();
        };
        let spelled = |folder: &Path| with_trailing_slash(path::to_slashes(folder));
        let base_length = spelled(&base).len();
        let enter = |folder: &Path| {
            let folder = spelled(folder);
            self.may_enter(&folder[base_length..])
                && !excluded.iter().any(|glob| glob.covers(&folder))
        };
        let mut found = Vec::new();
        if !enter(&base) {
            return found;
        }
        let file_patterns: Vec<_> =
            excluded.iter().filter(|glob| !glob.takes_whole_folders()).collect();
        let links = vfs.walk(&base, enter, |folder, name| {
            if !name_matches(last, name) {
                return;
            }
            let full_path = spelled(folder) + name;
            let relative = &full_path[base_length..];
            if levels_match(&self.levels, relative)
                && !file_patterns.iter().any(|glob| glob.matches(&full_path))
            {
                let recursive_directory = relative[..relative.len() - name.len()].to_owned();
                let identity = [&self.written, relative].concat();
                found.push(Found { identity, recursive_directory, full_path, is_linked: false });
            }
        });
        if !links.is_empty() {
            let links: FxHashSet<_> = links.iter().map(|link| link.as_path()).collect();
            for file in &mut found {
                file.is_linked =
                    Path::new(&file.full_path).ancestors().any(|path| links.contains(path));
            }
        }
        found
    }
}

fn levels_match(levels: &[String], relative: &str) -> bool {
    let levels = levels.iter().map(String::as_str);
    sequence_matches(levels, relative.split('/'), |level| level == "**", name_matches)
}

pub(super) fn name_matches(pattern: &str, name: &str) -> bool {
    if let Some(ending) = pattern
        .strip_prefix('*')
        .filter(|rest| rest.bytes().all(|b| b.is_ascii() && b != b'*' && b != b'?'))
    {
        let start = name.len().checked_sub(ending.len());
        return start
            .is_some_and(|start| name.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()));
    }
    let same = |wanted: char, own: char| {
        wanted == '?' || wanted == own || wanted.to_lowercase().eq(own.to_lowercase())
    };
    sequence_matches(pattern.chars(), name.chars(), |c| c == '*', same)
}

/// Wildcard matching that returns only to the latest star, and so never takes exponential time.
fn sequence_matches<T: Copy, P, S>(
    mut pattern: P,
    mut subject: S,
    is_star: fn(T) -> bool,
    same: fn(T, T) -> bool,
) -> bool
where
    P: Iterator<Item = T> + Clone,
    S: Iterator<Item = T> + Clone,
{
    let mut retry: Option<(P, S)> = None;
    loop {
        let wanted = pattern.next();
        if wanted.is_some_and(is_star) {
            retry = Some((pattern.clone(), subject.clone()));
            continue;
        }
        match (wanted, subject.next(), &mut retry) {
            (None, None, _) => return true,
            (Some(wanted), Some(own), _) if same(wanted, own) => {}
            (_, _, Some((after_star, skipped))) => {
                if skipped.next().is_none() {
                    return false;
                }
                (pattern, subject) = (after_star.clone(), skipped.clone());
            }
            _ => return false,
        }
    }
}

/// Whether `file` is what `pattern`, with or without wildcards, names from `directory`.
pub fn pattern_matches(directory: &Path, pattern: &str, file: &Path) -> bool {
    let file = path::to_slashes(file);
    let is_same = || path::same_name(&path::to_slashes(&path::join(directory, pattern)), &file);
    Glob::parse(directory, pattern).map_or_else(is_same, |glob| glob.matches(&file))
}

/// The files that the escaped `pattern`, with or without wildcards, names from `directory`.
pub fn files_matching(vfs: &Vfs, directory: &Path, pattern: &str) -> Vec<PathBuf> {
    match Glob::parse(directory, pattern) {
        Some(glob) if glob.scans_a_drive() => Vec::new(),
        Some(glob) => glob
            .find(vfs, &[])
            .iter()
            .map(|file| path::normalize(Path::new(&file.full_path)))
            .collect(),
        None => vfs.find(&path::join(directory, &unescape(pattern))).into_iter().collect(),
    }
}
