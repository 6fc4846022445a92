//! What all evaluations of one load share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use sharpsight_vfs::{Kind, Vfs};

use crate::memo::Memo;
use crate::model::LoadOptions;
use crate::msbuild::Document;
use crate::nuget::ConfiguredFolders;
use crate::sdk::Installation;

/// What is said of a file that was found through a link, and not read.
pub const LINK_LEAVES: &str =
    "is behind a link that leaves the repository; a --root that holds both would read it";

/// Why a solution or project file is not valid. Text in the wrong encoding fails in ways that would
/// not say so.
pub fn cause_of_invalid(text: &str, cause: String) -> String {
    if text.contains('\0') {
        "it is binary, or is UTF-16 without a byte order mark".to_owned()
    } else {
        cause
    }
}

/// What is said of a file that a solution or a project names, and that is not there.
pub fn absence_of(file: &Path) -> &'static str {
    if file.to_string_lossy().contains('\u{fffd}') {
        "does not exist: the file that names it is not saved as UTF-8"
    } else {
        "does not exist"
    }
}

/// What all spellings of one project's path have in common, whether they differ in letter case or
/// by a linked folder. A link to the file alone makes another project, since a project takes its
/// sources from its folder.
pub fn project_identity(vfs: &Vfs, written: &Path) -> PathBuf {
    let found = vfs.find(written).unwrap_or_else(|| written.to_owned());
    let (Some(folder), Some(name)) = (found.parent(), found.file_name()) else { return found };
    let (folder, name) = (vfs.resolve(folder), name.to_string_lossy());
    if cfg!(any(windows, target_os = "macos")) {
        folder.join(name.to_lowercase())
    } else {
        folder.join(&*name)
    }
}

/// Something in a project that could not be evaluated or found.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub code: &'static str,
    pub message: String,
}

impl Problem {
    pub fn new(code: &'static str, message: impl Into<String>) -> Problem {
        Problem { code, message: message.into() }
    }
}

pub struct Context<'a> {
    pub vfs: &'a Vfs,
    pub options: &'a LoadOptions,
    /// The solution's folder.
    pub directory: PathBuf,
    pub installation: Installation,
    /// The folders that each `nuget.config` names.
    pub configured_folders: Memo<PathBuf, Arc<ConfiguredFolders>>,
    identities: Memo<PathBuf, PathBuf>,
    /// The environment, by lower-case name.
    variables: FxHashMap<String, &'a str>,
    documents: Memo<PathBuf, Result<Arc<Document>, Problem>>,
    texts: Memo<PathBuf, Option<Arc<str>>>,
    files_above: Memo<(PathBuf, &'static str), Option<PathBuf>>,
}

impl<'a> Context<'a> {
    pub fn new(vfs: &'a Vfs, options: &'a LoadOptions, directory: &Path) -> Self {
        let variables = options.environment.iter().filter(|(_, value)| !value.is_empty());
        let mut context = Context {
            vfs,
            options,
            directory: directory.to_owned(),
            installation: Installation::default(),
            variables: variables
                .map(|(name, value)| (name.to_ascii_lowercase(), value.as_str()))
                .collect(),
            documents: Memo::default(),
            texts: Memo::default(),
            configured_folders: Memo::default(),
            identities: Memo::default(),
            files_above: Memo::default(),
        };
        context.installation = Installation::find(&context);
        context
    }

    /// An environment variable, by its name in lower case.
    pub fn variable(&self, name: &str) -> Option<&'a str> {
        self.variables.get(name).copied()
    }

    pub fn home(&self) -> Option<&'a Path> {
        let names = if cfg!(windows) { ["userprofile", "home"] } else { ["home", "userprofile"] };
        names.iter().find_map(|name| self.variable(name)).map(Path::new)
    }

    /// The path as messages show it.
    pub fn show(&self, path: &Path) -> String {
        if path.starts_with(&self.directory) {
            sharpsight_vfs::path::relative(&self.directory, path)
        } else {
            sharpsight_vfs::path::to_slashes(path)
        }
    }

    /// See [`project_identity`].
    pub fn identity(&self, project: &Path) -> PathBuf {
        self.identities.get(project.to_owned(), || project_identity(self.vfs, project))
    }

    /// The parsed MSBuild file. Each is read once in a load.
    pub fn document(&self, path: &Path) -> Result<Arc<Document>, Problem> {
        self.documents.get(path.to_owned(), || {
            let file = self
                .vfs
                .read_text(path)
                .map_err(|error| Problem::new("unreadable_file", error.to_string()))?;
            let invalid = |cause| {
                Problem::new("invalid_xml", format!("{} is not valid: {cause}", self.show(path)))
            };
            Document::parse(path, &file.text)
                .map(Arc::new)
                .map_err(|cause| invalid(cause_of_invalid(&file.text, cause)))
        })
    }

    /// The text of a file that many projects read.
    pub fn shared_text(&self, path: &Path) -> Option<Arc<str>> {
        self.texts.get(path.to_owned(), || Some(self.vfs.read_text(path).ok()?.text.into()))
    }

    /// The nearest file of this name in `start` or above it. Above the solution's folder the only
    /// other spelling tried is lower case: more would take a listing, and folders such as home
    /// change all the time.
    pub fn file_above(&self, start: &Path, name: &'static str) -> Option<PathBuf> {
        start.ancestors().find_map(|folder| {
            self.files_above.get((folder.to_owned(), name), || {
                if !folder.starts_with(&self.directory) {
                    return [folder.join(name), folder.join(name.to_lowercase())]
                        .into_iter()
                        .find(|file| self.vfs.is_file(file));
                }
                let entries = self.vfs.list(folder)?;
                let alike = entries.iter().filter(|entry| {
                    entry.kind == Kind::File && entry.name.eq_ignore_ascii_case(name)
                });
                alike.min_by_key(|entry| entry.name != name).map(|entry| folder.join(&entry.name))
            })
        })
    }

    /// Whether a link takes a file of the project in `folder` out of the boundary.
    ///
    /// A project may name a file anywhere, as `../../Shared/Version.cs`. So only the links count
    /// that lie below the folder which the two paths share.
    pub fn leaves_by_link(&self, folder: &Path, file: &Path) -> bool {
        let Some(boundary) = &self.options.boundary else { return false };
        let Some(shared) = folder.ancestors().find(|shared| file.starts_with(shared)) else {
            return false;
        };
        let real = self.vfs.resolve(file);
        let is_plain = real.strip_prefix(self.vfs.resolve(shared)).is_ok_and(|below| {
            let written = file.strip_prefix(shared).unwrap_or(file);
            sharpsight_vfs::path::same_name(&below.to_string_lossy(), &written.to_string_lossy())
        });
        !is_plain && !real.starts_with(self.vfs.resolve(folder)) && !boundary.holds(self.vfs, &real)
    }

    /// Finds a file that a project names, and reports a match that differs in letter case.
    pub fn locate(&self, path: &Path, problems: &mut Vec<Problem>) -> Option<PathBuf> {
        let found = self.vfs.find(path)?;
        if found != path {
            let message = format!("{} is spelled {} on disk", self.show(path), self.show(&found));
            problems.push(Problem::new("path_case_differs", message));
        }
        Some(found)
    }
}
