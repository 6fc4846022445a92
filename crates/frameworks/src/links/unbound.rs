//! The last search: the repository's files that the snapshot did not bind.
//!
//! They may be compiled by another solution or configuration, or be read by a runtime, an engine or
//! a browser. Each sort is read only when a question needs it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{Entity, EntityKind, Scope, project_of};
use sharpsight_project::{Solution, is_project, is_searched, is_too_wide};
use sharpsight_syntax::{LineIndex, occurrences};
use sharpsight_vfs::{path, repository_root};
use sharpsight_workspace::Snapshot;

use super::{Mention, MentionKind, Site, once, span_of};

/// Folders that tools fill, besides those that no search enters.
const OUTPUT_FOLDERS: [&str; 6] = ["Library", "Temp", "target", "dist", "artifacts", "TestResults"];
/// Longer settings and scripts are data or bundles. Code and scenes are read whatever their size.
const MAX_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sort {
    /// What some compiler of .NET reads.
    Code,
    /// What a game engine reads.
    Scene,
    /// What names types in full, or sets configuration.
    Settings,
    /// What speaks to an application from outside.
    Client,
}

const EXTENSIONS: [(Sort, &str); 4] = [
    (
        Sort::Code,
        "cs csx cake tt ttinclude razor cshtml xaml axaml aspx ascx master asax ashx asmx svc vb fs \
         fsx",
    ),
    (Sort::Scene, "tscn tres gd godot unity prefab asset anim controller playable uxml"),
    (
        Sort::Settings,
        "json config xml yml yaml toml ini env props targets csproj resx settings runsettings \
         template bicep tf sh ps1 plist appxmanifest dockerfile",
    ),
    (Sort::Client, "js mjs jsx ts tsx vue svelte html htm http rest graphql sql"),
];

pub(crate) struct File {
    pub path: PathBuf,
    pub text: Arc<str>,
    lines: OnceLock<LineIndex>,
}

pub(crate) struct Unbound<'s> {
    snapshot: &'s Snapshot,
    paths: OnceLock<Vec<PathBuf>>,
    files: [OnceLock<Vec<File>>; EXTENSIONS.len()],
    /// The projects that are not open, each with those that it references.
    closed: Mutex<FxHashMap<PathBuf, Option<Arc<Solution>>>>,
}

/// Where a word stands whole in a text.
pub(crate) fn find_word(text: &str, word: &str, ignores_case: bool) -> Vec<usize> {
    if ignores_case {
        occurrences(&text.to_ascii_lowercase(), &word.to_ascii_lowercase()).collect()
    } else {
        occurrences(text, word).collect()
    }
}

pub(crate) fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

impl<'s> Unbound<'s> {
    pub fn new(snapshot: &'s Snapshot) -> Self {
        Self {
            snapshot,
            paths: OnceLock::new(),
            files: Default::default(),
            closed: Mutex::default(),
        }
    }

    /// Every file of the repository, or without one, of the solution's folder. They are sorted.
    pub fn paths(&self) -> &[PathBuf] {
        once::<Vec<PathBuf>>(&self.paths, || {
            let (snapshot, disk) = (self.snapshot, self.snapshot.disk_as_listed());
            let own = snapshot.solution().directory.as_path();
            let is_readable = |top: &&Path| {
                !is_too_wide(&disk, top, snapshot.evaluation().0)
                    && snapshot.fence().check(top).is_ok()
            };
            let mut tops = repository_root(&disk, own).into_iter().chain([own]);
            let Some(top) = tops.find(is_readable) else { return Vec::new() };
            // Another checkout inside this one is a worktree or a submodule, with its own copies.
            let is_checkout = |folder: &Path| {
                disk.list(folder).is_some_and(|entries| entries.iter().any(|it| it.name == ".git"))
            };
            let is_entered = |folder: &Path| {
                own.starts_with(folder)
                    || is_searched(folder) && !self.is_output(folder) && !is_checkout(folder)
            };
            let mut paths = Vec::new();
            disk.walk(top, is_entered, |folder, name| paths.push(folder.join(name)));
            paths.par_sort_unstable();
            paths
        })
    }

    /// `Library` is Unity's cache beside `Assets`, and elsewhere a name like any other.
    fn is_output(&self, folder: &Path) -> bool {
        match file_name(folder) {
            "Library" | "Temp" => self.snapshot.disk().is_dir(&folder.with_file_name("Assets")),
            name => OUTPUT_FOLDERS.contains(&name),
        }
    }

    pub fn files(&self, sort: Sort) -> &[File] {
        let position = EXTENSIONS.iter().position(|&(own, _)| own == sort).unwrap_or_default();
        once::<Vec<File>>(&self.files[position], || {
            let (snapshot, disk) = (self.snapshot, self.snapshot.disk());
            let extensions: Vec<_> = EXTENSIONS[position].1.split_whitespace().collect();
            let sources = snapshot.files().iter().chain(snapshot.markup());
            let bound: FxHashSet<_> = sources.map(|file| file.path.as_os_str()).collect();
            let is_wanted = |path: &&PathBuf| {
                let extension = file_name(path).rsplit('.').next().unwrap_or_default();
                extensions.iter().any(|it| it.eq_ignore_ascii_case(extension))
                    && (matches!(sort, Sort::Code | Sort::Scene)
                        || disk.stamp(path).is_some_and(|stamp| stamp.size <= MAX_BYTES))
            };
            let read = |path: &PathBuf| {
                let text = snapshot.read_beside(path)?.into();
                Some(File { path: path.clone(), text, lines: OnceLock::new() })
            };
            let unbound = self.paths().par_iter().filter(|path| !bound.contains(path.as_os_str()));
            unbound.filter(is_wanted).filter_map(read).collect()
        })
    }

    /// The site of `length` bytes in a file.
    pub fn site(&self, file: &File, offset: usize, length: usize) -> Site {
        let lines = file.lines.get_or_init(|| LineIndex::new(file.text.clone()));
        let span = span_of(offset, &file.text[offset..offset + length]);
        Site::new(self.snapshot, &file.path, (&file.text, lines), span)
    }

    /// The first place in each file of a sort that has a word.
    pub fn first_in_each(&self, sort: Sort, word: &str, ignores_case: bool) -> Vec<Site> {
        let first = |file: &File| {
            let offset = *find_word(&file.text, word, ignores_case).first()?;
            Some(self.site(file, offset, word.len()))
        };
        self.files(sort).par_iter().filter_map(first).collect()
    }

    /// The files in a symbol's project whose names pass a test.
    pub fn named_beside(&self, entity: Entity, is_wanted: impl Fn(&Path) -> bool) -> Vec<Site> {
        let Some(folder) = folder_of(entity) else { return Vec::new() };
        let paths = self.paths().iter().filter(|path| is_wanted(path) && path.starts_with(folder));
        paths.map(|path| Site::of_file(self.snapshot, path)).collect()
    }

    /// Each use of the name in source that is not compiled here, and that could see the symbol.
    pub fn in_code(&self, entity: Entity<'s>) -> Vec<Mention> {
        if entity.declared_at.is_some() || entity.assembly().is_some() {
            return Vec::new();
        }
        let named = match entity.kind() {
            EntityKind::Constructor => entity.containing_type().unwrap_or(entity),
            _ => entity,
        };
        let name = named.name().rsplit('.').next().unwrap_or_default();
        let short = name.strip_suffix("Attribute").filter(|_| named.is_type());
        let mut found = Vec::new();
        for file in self.files(Sort::Code) {
            let ignores_case = path::has_extension(&file.path, "vb");
            let mut sites = Vec::new();
            for word in [name].into_iter().chain(short) {
                let offsets = find_word(&file.text, word, ignores_case).into_iter();
                sites.extend(offsets.map(|offset| self.site(file, offset, word.len())));
            }
            sites.retain(|site| !site.source.starts_with("//") || site.source.contains("cref"));
            if !sites.is_empty()
                && let Some(kind) = self.user_of(file, entity)
            {
                found.extend(kind.at(sites));
            }
        }
        found
    }

    /// What compiles a file, if that could see a symbol.
    fn user_of(&self, file: &File, entity: Entity<'s>) -> Option<MentionKind> {
        let snapshot = self.snapshot;
        let owner = entity.containing_type().unwrap_or(entity);
        let spells = |word| occurrences(&file.text, word).next().is_some();
        if entity.is_private() && !(spells(owner.name()) && (spells("partial") || !is_csharp(file)))
        {
            return None;
        }
        let is_app = file.text.lines().any(|line| line.starts_with("#:project"));
        let project =
            if is_app { Some(file.path.clone()) } else { self.project_around(&file.path) };
        let Some(project) = project else {
            return spells(owner.name()).then_some(MentionKind::Code(None));
        };
        if let Some(open) = snapshot.solution().projects.iter().find(|it| it.path == project) {
            // What did not load, or is not C#, is a gap that the caller knows of.
            let sees = Scope::seeing(snapshot, [entity]).contains_project(open);
            return (sees && !open.compilations.is_empty()).then_some(MentionKind::Code(None));
        }
        self.can_see(&project, entity).then_some(MentionKind::Code(Some(project)))
    }

    /// Whether a file lies in a project that is not open, and that cannot see a symbol.
    pub fn is_foreign(&self, file: &Path, entity: Entity<'s>) -> bool {
        self.project_around(file).is_some_and(|it| !self.is_open(&it) && !self.can_see(&it, entity))
    }

    /// Whether the repository has a project that is not open.
    pub fn has_other_projects(&self) -> bool {
        self.paths().iter().any(|path| is_project(path) && !self.is_open(path))
    }

    fn is_open(&self, project: &Path) -> bool {
        self.snapshot.solution().projects.iter().any(|open| open.path == project)
    }

    fn project_around(&self, file: &Path) -> Option<PathBuf> {
        let paths = self.paths();
        let projects_in = |folder: &Path| {
            let inside = paths[paths.partition_point(|path| path.as_path() < folder)..].iter();
            let inside = inside.take_while(|path| path.starts_with(folder));
            inside.filter(|path| path.parent() == Some(folder) && is_project(path)).min().cloned()
        };
        file.ancestors().skip(1).find_map(projects_in)
    }

    /// Whether a project that is not open references the one of a symbol, or compiles its file.
    fn can_see(&self, project: &Path, entity: Entity<'s>) -> bool {
        let snapshot = self.snapshot;
        let Some(compilation) = entity.compilation() else { return true };
        let declaring = &project_of(snapshot, compilation).path;
        let load = || {
            let loaded =
                sharpsight_project::load(&snapshot.disk(), project, snapshot.evaluation().0);
            loaded.ok().filter(|it| !it.compilations.is_empty()).map(Arc::new)
        };
        let known = self.closed.lock().get(project).cloned();
        let loaded = known.unwrap_or_else(load);
        self.closed.lock().insert(project.to_owned(), loaded.clone());
        let Some(solution) = loaded else {
            return snapshot
                .read_beside(project)
                .is_none_or(|it| it.contains(file_name(declaring)));
        };
        let declares = |file: &PathBuf| {
            entity.places().iter().any(|place| snapshot.source(place.file).path == *file)
        };
        solution.projects.iter().any(|other| other.path == *declaring)
            || solution.compilations.iter().flat_map(|it| &it.files).any(declares)
    }
}

fn is_csharp(file: &File) -> bool {
    path::has_extension(&file.path, "cs")
}

/// The folder of the project that declares a symbol.
pub(crate) fn folder_of(entity: Entity<'_>) -> Option<&Path> {
    Some(&project_of(entity.snapshot, entity.compilation()?).folder)
}
