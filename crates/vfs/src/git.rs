//! A revision of a git repository, as its differences from the working tree. Only git's read-only
//! plumbing is run.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{MAX_TEXT_BYTES, Vfs, path};

const SUBMODULE_MODE: &str = "160000";
const LINK_MODE: &str = "120000";
const LFS_POINTER: &[u8] = b"version https://git-lfs.";

#[derive(Debug)]
pub enum GitError {
    NotInstalled,
    NoRepository,
    UnknownRevision,
    /// What git said.
    Failed(String),
}

#[derive(Default)]
pub struct Revision {
    pub commit: String,
    /// Each file that differs in more than its line ends, with its bytes in the revision if it had
    /// the file.
    pub files: BTreeMap<PathBuf, Option<Vec<u8>>>,
    /// The submodules that differ, whose files are not compared.
    pub submodules: Vec<PathBuf>,
}

impl Revision {
    /// Of the repository that holds `folder`. `NAME...` is where `HEAD` branched off `NAME`.
    /// Untracked files count as new, and ignored ones as unchanged.
    pub fn read(view: &Vfs, folder: &Path, name: &str) -> Result<Self, GitError> {
        let repository = Repository::around(folder)?;
        let commit = match name.strip_suffix("...HEAD").or(name.strip_suffix("...")) {
            Some(branch) => repository.branch_point(&repository.commit(branch)?)?,
            None => repository.commit(name)?,
        };
        let (mut files, mut submodules, mut blobs) = (BTreeMap::new(), Vec::new(), Vec::new());
        let untracked = repository.ask(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        files.extend(untracked.split_terminator('\0').map(|name| (repository.path_of(name), None)));

        let differences = repository.ask(&[
            "diff-index",
            "-z",
            "--raw",
            "--no-abbrev",
            "--no-renames",
            &commit,
            "--",
        ])?;
        let mut fields = differences.split('\0');
        while let Some((record, name)) = fields.next().zip(fields.next()) {
            let path = repository.path_of(name);
            match record.trim_start_matches(':').split(' ').collect::<Vec<_>>()[..] {
                [old, new, ..] if old == SUBMODULE_MODE || new == SUBMODULE_MODE => {
                    submodules.push(path)
                }
                [LINK_MODE, ..] => {}
                [.., "A"] => {
                    files.insert(path, None);
                }
                [_, _, id, ..] => blobs.push(Blob { path, name, id }),
                _ => {}
            }
        }
        blobs.retain(|blob| view.check_root(&blob.path).is_ok());
        if blobs.iter().any(|blob| !view.is_file(&blob.path)) {
            let left_out = repository.left_out_of_sparse_checkout()?;
            blobs.retain(|blob| view.is_file(&blob.path) || !left_out.contains(blob.name));
        }
        let filtered = repository.filtered_among(&blobs)?;
        let (filtered, plain): (Vec<_>, Vec<_>) =
            blobs.into_iter().partition(|blob| filtered.contains(blob.name));
        // Git also lists the files that were only touched.
        let mut keep_if_different = |path: PathBuf, then: Option<Vec<u8>>| {
            let differs = |then: &Vec<u8>| {
                !then.starts_with(LFS_POINTER)
                    && !view.read(&path).is_ok_and(|now| same_but_for_line_ends(then, &now))
            };
            match then.filter(differs) {
                Some(then) => files.insert(path, Some(then)),
                None => files.remove(&path),
            };
        };
        for Blob { path, name, id } in filtered {
            let as_checked_out = repository.ask_for_bytes(&[
                "cat-file",
                "--filters",
                &format!("--path={name}"),
                id,
            ])?;
            keep_if_different(path, Some(as_checked_out));
        }
        repository
            .read_blobs(plain, keep_if_different)
            .map_err(|error| GitError::Failed(error.to_string()))?;
        files.retain(|path, then| {
            view.check_root(path).is_ok() && (then.is_some() || view.is_file(path))
        });
        Ok(Self { commit, files, submodules })
    }

    /// Git names a changed file by its own path. This lists it under those of `used` that are links
    /// to it instead.
    pub fn follow_links<'p>(&mut self, view: &Vfs, used: impl Iterator<Item = &'p Path>) {
        if self.files.is_empty() {
            return;
        }
        let changed: BTreeMap<_, _> =
            self.files.keys().map(|path| (view.resolve(path), path.clone())).collect();
        let (used, mut targets) = (BTreeSet::from_iter(used), BTreeSet::new());
        for &path in &used {
            if let Some(target) = changed.get(&view.resolve(path)).filter(|target| *target != path)
            {
                self.files.insert(path.to_owned(), self.files[target].clone());
                targets.insert(target);
            }
        }
        self.files.retain(|path, _| !targets.contains(path) || used.contains(&**path));
    }
}

/// A file as the revision has it.
struct Blob<'a> {
    path: PathBuf,
    /// Its path from the top of the repository.
    name: &'a str,
    id: &'a str,
}

fn same_but_for_line_ends(a: &[u8], b: &[u8]) -> bool {
    let is_kept = |byte: &&u8| **byte != b'\r';
    a == b || a.iter().filter(is_kept).eq(b.iter().filter(is_kept))
}

pub(crate) struct Repository<'a> {
    top: PathBuf,
    /// As the caller spells it, which may be through a link.
    folder: &'a Path,
    /// The folder's path from the top.
    prefix: PathBuf,
}

impl<'a> Repository<'a> {
    /// This is enough for questions that name no path, and for the top of a checkout.
    pub fn at(folder: &'a Path) -> Self {
        Self { top: folder.to_owned(), folder, prefix: PathBuf::new() }
    }

    fn around(folder: &'a Path) -> Result<Self, GitError> {
        let mut repository = Self::at(folder);
        let answer = repository.ask(&["rev-parse", "--show-toplevel", "--show-prefix"]).map_err(
            |error| match error {
                GitError::Failed(message) if message.contains("not a git repository") => {
                    GitError::NoRepository
                }
                other => other,
            },
        )?;
        let mut lines = answer.lines().map(PathBuf::from);
        repository.top = lines.next().ok_or(GitError::NoRepository)?;
        repository.prefix = lines.next().unwrap_or_default();
        Ok(repository)
    }

    fn path_of(&self, name: &str) -> PathBuf {
        let below = Path::new(name).strip_prefix(&self.prefix).map(Path::to_owned);
        let from_top = || self.prefix.iter().map(|_| "..").chain([name]).collect();
        path::normalize(&self.folder.join(below.unwrap_or_else(|_| from_top())))
    }

    fn commit(&self, name: &str) -> Result<String, GitError> {
        if name.starts_with(['-', '^']) || name.contains(char::is_control) {
            return Err(GitError::UnknownRevision);
        }
        // In two steps, since a suffix would become part of a name such as `:/message`.
        let verify = |name: &str| {
            self.ask(&["rev-parse", "--verify", "--quiet", name]).map(|id| id.trim().to_owned())
        };
        verify(name)
            .and_then(|object| verify(&format!("{object}^{{commit}}")))
            .or(Err(GitError::UnknownRevision))
    }

    fn branch_point(&self, commit: &str) -> Result<String, GitError> {
        let found = self.ask(&["merge-base", commit, "HEAD"]).or(Err(GitError::UnknownRevision))?;
        Ok(found.trim().to_owned())
    }

    /// The files that a sparse checkout does not put on disk. They have not been deleted.
    fn left_out_of_sparse_checkout(&self) -> Result<BTreeSet<String>, GitError> {
        let tagged = self.ask(&["ls-files", "-z", "-t"])?;
        Ok(tagged
            .split('\0')
            .filter_map(|entry| entry.strip_prefix("S "))
            .map(str::to_owned)
            .collect())
    }

    /// The files that a `filter` attribute stores in another form, as one that encrypts does. Git
    /// LFS is left out, since its filter would download.
    fn filtered_among(&self, blobs: &[Blob]) -> Result<BTreeSet<String>, GitError> {
        const NAMES_PER_COMMAND: usize = 100;
        let mut filtered = BTreeSet::new();
        for blobs in blobs.chunks(NAMES_PER_COMMAND) {
            let mut arguments = vec!["check-attr", "-z", "filter", "--"];
            arguments.extend(blobs.iter().map(|blob| blob.name));
            let answer = self.ask(&arguments)?;
            for fields in Vec::from_iter(answer.split('\0')).chunks_exact(3) {
                if let [name, _, filter] = *fields
                    && !["unspecified", "unset", "lfs"].contains(&filter)
                {
                    filtered.insert(name.to_owned());
                }
            }
        }
        Ok(filtered)
    }

    /// Git that writes nothing, fetches nothing, starts no monitor and speaks English.
    fn git(&self) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.top).args(["-c", "core.fsmonitor=false"]).stdin(Stdio::null());
        git.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1"), ("LC_ALL", "C")]);
        // A hook that starts this program sets them for its own repository.
        for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            git.env_remove(variable);
        }
        git
    }

    pub fn ask(&self, arguments: &[&str]) -> Result<String, GitError> {
        Ok(String::from_utf8_lossy(&self.ask_for_bytes(arguments)?).into_owned())
    }

    fn ask_for_bytes(&self, arguments: &[&str]) -> Result<Vec<u8>, GitError> {
        let output = self.git().args(arguments).output().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => GitError::NotInstalled,
            _ => GitError::Failed(error.to_string()),
        })?;
        if !output.status.success() {
            return Err(GitError::Failed(
                String::from_utf8_lossy(&output.stderr).trim().to_owned(),
            ));
        }
        Ok(output.stdout)
    }

    /// A blob that is too large to be source is given as none.
    fn read_blobs(
        &self,
        blobs: Vec<Blob>,
        mut visit: impl FnMut(PathBuf, Option<Vec<u8>>),
    ) -> io::Result<()> {
        let mut git = self.git();
        git.args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut git = git.spawn()?;
        let (mut questions, answers) =
            git.stdin.take().zip(git.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let mut answers = BufReader::new(answers);
        // Git ends when its input closes, so the closure owns both pipes, and drops them however it
        // returns.
        let read_all = move || {
            for Blob { path, id, .. } in blobs {
                questions.write_all(format!("{id}\n").as_bytes())?;
                let bytes = read_blob(&mut answers, &path)?;
                visit(path, bytes);
            }
            Ok(())
        };
        let result = read_all();
        git.wait().and(result)
    }
}

/// Reads one answer of `git cat-file --batch`: a line `ID blob SIZE`, the bytes, and a line end. A
/// blob that is too large to be text is skipped, and gives `None`.
fn read_blob(answers: &mut impl BufRead, path: &Path) -> io::Result<Option<Vec<u8>>> {
    let mut head = String::new();
    answers.read_line(&mut head)?;
    let size = head.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
    let Some(size) = size else {
        return Err(io::Error::other(format!("the old {} is not fetched", path.display())));
    };
    let mut bytes = Vec::new();
    let kept = if size <= MAX_TEXT_BYTES { size } else { 0 };
    answers.by_ref().take(kept).read_to_end(&mut bytes)?;
    io::copy(&mut answers.by_ref().take(size - kept + 1), &mut io::sink())?;
    Ok((kept == size).then_some(bytes))
}
