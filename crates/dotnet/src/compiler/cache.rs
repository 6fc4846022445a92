//! What is kept of one solution between calls, and when each part of it is out of date.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use sharpsight_project::Solution;
use sharpsight_vfs::{Vfs, content_hash, hash_of, path};
use tempfile::TempDir;

use super::CompilerRequest;
use super::ask::Question;
use super::records::Record;
use crate::{Message, process};

fn stamps_of<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> u64 {
    let disk = Vfs::disk();
    let stamp =
        |file: &PathBuf| disk.stamp(file).map(|stamp| (stamp.size, stamp.modified, stamp.changed));
    hash_of(files.into_iter().map(stamp).collect::<Vec<_>>())
}

/// One project for one framework, as MSBuild last described it.
pub(super) struct Unit {
    pub record: Arc<Record>,
    /// What MSBuild said on the way to the compiler.
    pub messages: Vec<Message>,
    /// The stamps of the record's inputs, and those of the referenced assemblies, when it was
    /// written.
    inputs: u64,
    references: u64,
    /// The stamp of the assembly that the markup was last checked against.
    checked_markup: Option<u64>,
    /// Identifies what was last reported as a run.
    pub reported: Option<u64>,
}

impl Unit {
    /// A failure is never kept, since its cause may lie anywhere.
    pub fn is_outdated(&self) -> bool {
        self.record.call.is_none() || self.inputs != stamps_of(&self.record.inputs)
    }
}

pub(super) struct Cache {
    /// Identifies the solution and its properties.
    key: u64,
    /// Identifies all that the projects' evaluation read.
    evaluation: u64,
    _folder: TempDir,
    /// The folder's path without links, as the compiler prints it.
    pub root: PathBuf,
    /// By their folders.
    pub units: BTreeMap<PathBuf, Unit>,
    /// The compiler's messages for each folder, with a hash of all that it read. They outlast the
    /// units.
    pub results: FxHashMap<PathBuf, (u64, Vec<Message>)>,
}

/// MSBuild finds `.editorconfig` files in the folders above each source, so a new one changes the
/// command line.
fn configuration_files(solution: &Solution) -> Vec<PathBuf> {
    let folders: BTreeSet<_> = solution
        .compilations
        .iter()
        .flat_map(|it| &it.files)
        .flat_map(|file| file.ancestors().skip(1))
        .collect();
    folders
        .into_iter()
        .flat_map(|folder| [folder.join(".editorconfig"), folder.join(".globalconfig")])
        .filter(|file| file.is_file())
        .collect()
}

impl Cache {
    pub fn for_request(kept: Option<Self>, request: &CompilerRequest) -> io::Result<Self> {
        let key = hash_of((&request.solution.path, &request.properties));
        let evaluation = hash_of((request.evaluation, configuration_files(&request.solution)));
        let Some(mut cache) = kept.filter(|cache| cache.key == key && cache.root.is_dir()) else {
            let folder = process::scratch()?;
            let root = Vfs::disk().resolve(folder.path());
            std::fs::create_dir(root.join("units"))?;
            let (units, results) = Default::default();
            return Ok(Self { key, evaluation, _folder: folder, root, units, results });
        };
        if cache.evaluation != evaluation {
            cache.evaluation = evaluation;
            for folder in cache.folders() {
                cache.forget(&folder)?;
            }
        }
        Ok(cache)
    }

    pub fn find(&self, project: &Path, framework: &str) -> Option<&Unit> {
        self.units.values().find(|Unit { record, .. }| {
            (record.framework.is_empty() || record.framework.eq_ignore_ascii_case(framework))
                && is_same_file(&record.project, project)
        })
    }

    pub fn folders(&self) -> BTreeSet<PathBuf> {
        self.units.keys().cloned().collect()
    }

    /// These units, and all that they need.
    pub fn with_references(&self, mut pending: Vec<PathBuf>) -> BTreeSet<PathBuf> {
        let mut found = BTreeSet::new();
        while let Some(folder) = pending.pop() {
            if let Some(unit) = self.units.get(&folder)
                && found.insert(folder)
            {
                pending.extend(unit.record.references.iter().cloned());
            }
        }
        found
    }

    /// Drops a unit, and gives the question that brings it back.
    pub fn forget(&mut self, folder: &Path) -> io::Result<Question> {
        let Unit { record, .. } = self.units.remove(folder).ok_or(io::ErrorKind::NotFound)?;
        std::fs::remove_file(Record::file_in(folder))?;
        let framework = Some(record.framework.clone()).filter(|name| !name.is_empty());
        Ok(Question { project: record.project.clone(), framework })
    }

    /// Reads the new records, each with its messages. Gives the messages that belong to none.
    pub fn take_in(&mut self, messages: Vec<Message>) -> io::Result<Vec<Message>> {
        let mut records = Vec::new();
        for entry in std::fs::read_dir(self.root.join("units"))? {
            let folder = entry?.path();
            if !self.units.contains_key(&folder) {
                records.extend(Record::read(&folder).map(Arc::new));
            }
        }
        let is_of = |message: &Message, record: &Record| {
            is_same_file(Path::new(&message.project), &record.project)
                && message.frameworks.iter().all(|name| *name == record.framework)
        };
        for record in &records {
            let unit = Unit {
                record: record.clone(),
                messages: messages
                    .iter()
                    .filter(|message| is_of(message, record))
                    .cloned()
                    .collect(),
                inputs: stamps_of(&record.inputs),
                references: 0,
                checked_markup: None,
                reported: None,
            };
            self.units.insert(record.folder.clone(), unit);
        }
        for record in &records {
            let references = self.stamps_of_references(record);
            self.units.entry(record.folder.clone()).and_modify(|unit| unit.references = references);
        }
        let is_loose = |message: &Message| !records.iter().any(|record| is_of(message, record));
        Ok(messages.into_iter().filter(is_loose).collect())
    }

    fn stamps_of_references(&self, record: &Record) -> u64 {
        stamps_of(
            record
                .references
                .iter()
                .filter_map(|folder| Some(&self.units.get(folder)?.record.assembly)),
        )
    }

    /// Whether MSBuild may now say something else, since assemblies that it could need have been
    /// compiled.
    pub fn awaited_references(&self, folder: &Path) -> bool {
        self.units.get(folder).is_some_and(|Unit { record, references, .. }| {
            (record.call.is_none() || record.reads_references)
                && *references != self.stamps_of_references(record)
        })
    }

    pub fn has_unchecked_markup(&self, folder: &Path) -> bool {
        self.units.get(folder).is_some_and(|Unit { record, checked_markup, .. }| {
            record.call.as_ref().is_some_and(|call| call.has_local_markup)
                && *checked_markup != Some(stamps_of([&record.assembly]))
        })
    }

    pub fn note_checked_markup(&mut self, folder: &Path) {
        if let Some(unit) = self.units.get_mut(folder) {
            unit.checked_markup = Some(stamps_of([&unit.record.assembly]));
        }
    }

    /// Changes with any of the files. Temporary ones count by content, since they are often written
    /// again unchanged.
    pub fn fingerprint(&self, files: &[PathBuf]) -> u64 {
        let (temporary, lasting): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| file.starts_with(&self.root));
        let content = |file| std::fs::read(file).ok().map(|bytes| content_hash(&bytes));
        hash_of((temporary.into_iter().map(content).collect::<Vec<_>>(), stamps_of(lasting)))
    }
}

/// A reference may spell a project in another letter case than the solution does.
fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b
        || cfg!(not(target_os = "linux"))
            && path::same_name(&path::to_slashes(a), &path::to_slashes(b))
}
