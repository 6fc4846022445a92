//! The files around a snapshot: how their paths are written, and reads of those that it does not
//! hold. Unlike the snapshot itself, these reads see the files as they are now.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use sharpsight_metadata::Assembly;
use sharpsight_project::{LoadOptions, Project, ProjectId, is_searched, is_too_wide};
use sharpsight_semantic::CompilationId;
use sharpsight_vfs::{Vfs, path};

use crate::{Fence, RunKeeper, Snapshot, SourceFile, WorkspaceError, locate};

const SETTINGS_EXTENSIONS: [&str; 7] =
    ["json", "csproj", "props", "targets", "config", "resx", "proto"];

impl Snapshot {
    /// A view for reading what is no input of the snapshot. Such reads never make it out of date.
    pub fn disk(&self) -> Vfs {
        self.view.fresh()
    }

    /// The same, for walking the repository. It takes the folders that the projects' evaluation has
    /// listed as they were when this snapshot was last opened.
    pub fn disk_as_listed(&self) -> Vfs {
        self.view.with_listings_of(&self.last_listed.lock())
    }

    /// What may be read as source, or written.
    pub fn fence(&self) -> Fence<'_> {
        Fence { files: &self.view, options: &self.projects.options, solution: self.solution() }
    }

    /// Reads a file that is no input of the compiler, such as `appsettings.json`.
    pub fn read_beside(&self, path: &Path) -> Option<String> {
        self.fence().check(path).ok()?;
        Some(self.disk().read_text(path).ok()?.text)
    }

    /// The JSON, project, resource and `.proto` files in the solution's folder and in those of its
    /// projects, by path. Each has the compilations of the innermost project around it, or else all.
    pub fn settings_files(&self) -> Vec<SourceFile> {
        let (solution, disk) = (self.solution(), self.disk());
        let mut tops: BTreeSet<_> = solution.projects.iter().map(|it| it.folder.clone()).collect();
        tops.retain(|folder| !folder.starts_with(&solution.directory));
        tops.insert(solution.directory.clone());
        let mut paths = BTreeSet::new();
        for top in tops.iter().filter(|top| !is_too_wide(&disk, top, self.evaluation().0)) {
            let is_entered =
                |folder: &Path| is_searched(folder) && disk.kind(&folder.join(".git")).is_none();
            disk.walk(top, is_entered, |folder, name| {
                let is_wanted =
                    SETTINGS_EXTENSIONS.iter().any(|it| path::has_extension(Path::new(name), it));
                paths.extend((is_wanted && !name.contains("lock.")).then(|| folder.join(name)));
            });
        }
        let read = |path: PathBuf| {
            let holds_it = |project: &&Project| path.starts_with(&project.folder);
            let holder = solution
                .projects
                .iter()
                .filter(holds_it)
                .max_by_key(|it| it.folder.components().count());
            let compilations = match holder.filter(|project| !project.compilations.is_empty()) {
                Some(project) => {
                    project.compilations.iter().map(|id| CompilationId(id.0 as u32)).collect()
                }
                None => self.model().compilation_ids().collect(),
            };
            Some(SourceFile {
                compilations,
                ..SourceFile::of_text(&path, self.relative(&path), &self.read_beside(&path)?)
            })
        };
        paths.into_par_iter().filter_map(read).collect()
    }

    /// The XML that documents a compiled symbol, from the file beside its assembly or from a
    /// reference pack.
    pub fn compiled_documentation(&self, assembly: &Arc<Assembly>, id: &str) -> Option<String> {
        let disk = self.disk();
        if let Some(beside) = self.assemblies.documentation(&disk, assembly) {
            return beside.get(id).map(str::to_owned);
        }
        let packs = self.solution().packs_folder.as_ref()?;
        self.assemblies.pack_docs.get(&disk, packs, assembly, id)
    }

    /// Each file that is embedded, given to generators or copied to an output, with the projects
    /// that name it. A normal load does not list these, so each call evaluates the projects again.
    pub fn data_files(&self) -> Result<BTreeMap<PathBuf, Vec<ProjectId>>, WorkspaceError> {
        let options = LoadOptions { lists_data_files: true, ..self.projects.options.clone() };
        let listed = sharpsight_project::load(&self.disk(), &self.solution().path, &options)?;
        let own_projects = &self.solution().projects;
        let mut users: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for compilation in listed.compilations {
            let path = &listed.projects[compilation.project.0].path;
            let id = own_projects.iter().position(|project| project.path == *path).map(ProjectId);
            for file in compilation.data_files {
                users.entry(file).or_default().extend(id);
            }
        }
        Ok(users)
    }

    /// What keeps the generated code of `compiler` mode for the snapshots after this one.
    pub fn run_keeper(&self) -> RunKeeper {
        RunKeeper::new(self.projects.solution.clone(), self.projects.options.clone())
    }

    /// A path as answers print it.
    pub fn relative(&self, path: &Path) -> String {
        path::relative(&self.solution().directory, path)
    }

    /// What a path in a call may mean, best first.
    pub fn candidate_paths(&self, written: &str) -> Vec<PathBuf> {
        locate::candidate_paths(&self.view, &self.solution().directory, written)
    }

    /// A message with the solution's folder taken off its paths.
    pub fn shorten_paths(&self, message: &str) -> String {
        let folder = &self.solution().directory;
        let is_file_system_root = folder.parent().is_none();
        if is_file_system_root {
            return message.to_owned();
        }
        message.replace(&format!("{}{}", folder.display(), std::path::MAIN_SEPARATOR), "")
    }
}
