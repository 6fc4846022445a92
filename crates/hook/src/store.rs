//! [`Store`]: what is kept of one session, in a folder of the user's cache.
//!
//! Any of it may be deleted at any time. The session then starts again, from `HEAD`.

use std::fs::{self, File};
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sharpsight_vfs::{Witness, content_hash};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::Result;
use crate::ledger::Ledger;
use crate::start::Start;

const SESSIONS: &str = "hooks";
const STATE: &str = "state.json";
const WITNESS: &str = "witness.json";
/// It has an entry `had/PATH` with the bytes of each file, and `lacked/PATH` for each deleted one.
const START: &str = "start.zip";
/// It is touched on each event.
const LOCK: &str = "lock";

const MAX_IDLE: Duration = Duration::from_secs(2 * 24 * 60 * 60);
const MAX_SESSIONS: usize = 50;

#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    /// Where the agent began. It may `cd` elsewhere, and keeps its solution.
    pub folder: PathBuf,
    /// The top of the checkout, or without git the folder.
    pub top: PathBuf,
    /// The commit of the [`Start`].
    pub base: Option<String>,
    /// What was checked out at the last look.
    pub head: Option<String>,
    /// Whether there has been a solution that loads.
    pub has_loaded: bool,
    pub ledger: Ledger,
}

/// While one exists, other events of its session wait.
pub(crate) struct Store {
    folder: PathBuf,
    /// When the session's last event came.
    last_event: SystemTime,
    _lock: File,
}

impl Store {
    pub fn open(cache: &Path, key: &str) -> Result<Self> {
        let folder = cache.join(SESSIONS).join(format!("{:016x}", content_hash(key.as_bytes())));
        let is_new = !folder.exists();
        fs::create_dir_all(&folder)?;
        let lock =
            File::options().create(true).truncate(false).write(true).open(folder.join(LOCK))?;
        lock.lock()?;
        let last_event =
            if is_new { SystemTime::UNIX_EPOCH } else { lock.metadata()?.modified()? };
        lock.set_modified(SystemTime::now())?;
        Ok(Self { folder, last_event, _lock: lock })
    }

    pub fn name(&self) -> std::path::Display<'_> {
        self.folder.display()
    }

    pub fn state(&self) -> Option<State> {
        read(&self.folder.join(STATE)).filter(|_| self.folder.join(START).exists())
    }

    pub fn witness(&self) -> Option<Witness> {
        read(&self.folder.join(WITNESS))
    }

    /// A start that is damaged is removed, so that the session begins again.
    pub fn start(&self, commit: Option<String>) -> Result<Start> {
        self.read_start(commit).inspect_err(|_| drop(fs::remove_file(self.folder.join(START))))
    }

    fn read_start(&self, commit: Option<String>) -> Result<Start> {
        let mut archive = ZipArchive::new(Cursor::new(fs::read(self.folder.join(START))?))?;
        let mut start = Start { commit, files: Default::default() };
        for index in 0..archive.len() {
            let (mut entry, mut bytes) = (archive.by_index(index)?, Vec::new());
            entry.read_to_end(&mut bytes)?;
            if let Some((sort, file)) = entry.name().split_once('/') {
                start.files.insert(file.into(), (sort == "had").then_some(bytes));
            }
        }
        Ok(start)
    }

    pub fn save_state(&self, state: &State) -> Result<()> {
        self.write(STATE, &serde_json::to_vec(state)?)
    }

    pub fn save_witness(&self, witness: &Witness) -> Result<()> {
        self.write(WITNESS, &serde_json::to_vec(witness)?)
    }

    /// The next event looks again, whatever the files are like.
    pub fn remove_witness(&self) {
        drop(fs::remove_file(self.folder.join(WITNESS)));
    }

    /// What was seen under another start says nothing, so the witness goes.
    pub fn save_start(&self, start: &Start) -> Result<()> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (file, bytes) in &start.files {
            let sort = if bytes.is_some() { "had" } else { "lacked" };
            let options = SimpleFileOptions::default().compression_level(Some(1));
            archive.start_file(format!("{sort}/{}", file.display()), options)?;
            archive.write_all(bytes.as_deref().unwrap_or_default())?;
        }
        self.remove_witness();
        self.write(START, archive.finish()?.get_ref())
    }

    /// A temporary file is readable by its owner alone, as a copy of source should be.
    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        draft.write_all(bytes)?;
        draft.persist(self.folder.join(name))?;
        Ok(())
    }

    /// The ledgers of the other sessions in the same tree that have looked since this one did.
    pub fn ledgers_of_others(&self, own: &State) -> Vec<Ledger> {
        let mut others = self.sessions();
        others.retain(|(used, folder)| *folder != self.folder && *used >= self.last_event);
        let states = others.iter().filter_map(|(_, folder)| read::<State>(&folder.join(STATE)));
        states.filter(|state| state.top == own.top).map(|state| state.ledger).collect()
    }

    pub fn remove_expired(&self) {
        for (position, (used, folder)) in self.sessions().into_iter().enumerate() {
            if position >= MAX_SESSIONS || used.elapsed().is_ok_and(|idle| idle > MAX_IDLE) {
                // Another process may have been first.
                drop(fs::remove_dir_all(folder));
            }
        }
    }

    fn sessions(&self) -> Vec<(SystemTime, PathBuf)> {
        self.folder.parent().map(sessions_in).unwrap_or_default()
    }
}

pub(crate) fn last_run(cache: &Path, top: &Path) -> Option<SystemTime> {
    let is_there =
        |folder: &Path| read::<State>(&folder.join(STATE)).is_some_and(|it| it.top == top);
    let mut sessions = sessions_in(&cache.join(SESSIONS)).into_iter();
    sessions.find(|(_, folder)| is_there(folder)).map(|(used, _)| used)
}

/// The folders of the sessions, each with the time of its last event. The latest comes first.
fn sessions_in(parent: &Path) -> Vec<(SystemTime, PathBuf)> {
    let with_time =
        |folder: PathBuf| Some((folder.join(LOCK).metadata().ok()?.modified().ok()?, folder));
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let mut sessions: Vec<_> = entries.filter_map(|entry| with_time(entry.path())).collect();
    sessions.sort_by(|a, b| b.cmp(a));
    sessions
}

fn read<T: DeserializeOwned>(file: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}
