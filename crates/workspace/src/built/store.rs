//! The files in the user's cache folder that hold the records of `compiler` mode.
//!
//! A file has one line that says what it is, and then JSON. That line has the program's version,
//! the compilation's key and a hash of the rest, so a damaged or foreign file is never parsed.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sharpsight_project::{Compilation, LoadOptions};
use sharpsight_vfs::{Vfs, content_hash};

const EXTENSION: &str = "record";
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The place of one compilation's record.
pub(super) struct Shelf {
    folder: PathBuf,
    key: String,
}

impl Shelf {
    /// Gives `None` if the environment names no cache folder.
    pub fn of(options: &LoadOptions, project: &Path, compilation: &Compilation) -> Option<Self> {
        let variant = (&compilation.framework, &compilation.intermediate_directory);
        let identity = serde_json::to_vec(&(project, variant, &options.properties)).ok()?;
        let key = format!("{:016x}", content_hash(&identity));
        Some(Self { folder: crate::cache_folder(options)?.join("generated"), key })
    }

    fn file(&self) -> PathBuf {
        self.folder.join(&self.key).with_extension(EXTENSION)
    }

    fn first_line(&self, body: &[u8]) -> String {
        let version = env!("CARGO_PKG_VERSION");
        format!("sharpsight {version} {} {:016x}\n", self.key, content_hash(body))
    }

    /// The record, and when it was written.
    pub fn read<T: DeserializeOwned>(&self, files: &Vfs) -> Option<(T, SystemTime)> {
        let bytes = files.read(&self.file()).ok()?;
        let (line, body) = bytes.split_at(memchr::memchr(b'\n', &bytes)? + 1);
        if line != self.first_line(body).as_bytes() {
            return None;
        }
        Some((serde_json::from_slice(body).ok()?, files.stamp(&self.file())?.modified))
    }

    /// Another process sees the old record or the new one, never a part. Only the user can read it.
    pub fn write(&self, record: &impl Serialize) -> io::Result<()> {
        let body = serde_json::to_vec(record)?;
        std::fs::create_dir_all(&self.folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        draft.write_all(self.first_line(&body).as_bytes())?;
        draft.write_all(&body)?;
        draft.persist(self.file())?;
        self.remove_old_records();
        Ok(())
    }

    fn remove_old_records(&self) {
        for entry in std::fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let age =
                entry.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
            let is_record = sharpsight_vfs::path::has_extension(&entry.path(), EXTENSION);
            if is_record && age.is_some_and(|age| age > MAX_AGE) {
                // Another process may have been first.
                drop(std::fs::remove_file(entry.path()));
            }
        }
    }
}
