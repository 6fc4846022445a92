//! [`Witness`]: what some views have seen, in a form that another process can check.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::record::{Seen, look_at_file, look_at_folder};
use crate::{Disk, MAX_TEXT_BYTES, Source, Vfs, hash_of};

/// It tells whether the disk still is as some views saw it, for about one `stat` of each path.
/// Another build of the program takes it for outdated.
#[derive(Serialize, Deserialize)]
pub struct Witness {
    /// The rows' paths are relative to it, where they lie in it.
    base: PathBuf,
    rows: Vec<(PathBuf, Test, u64)>,
}

/// What a row has the hash of. A stamp does not vouch for what had just been changed when it was
/// seen, so that is read again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Test {
    Stamp,
    Content,
    Listing,
    Kind,
}

impl Witness {
    /// Of the paths that `is_watched` accepts.
    pub fn of(views: &[Vfs], base: &Path, is_watched: impl Fn(&Path) -> bool) -> Self {
        fn test_of<T: PartialEq + std::hash::Hash>(seen: &Seen<T>, slow: Test) -> (Test, u64) {
            match seen.trusted_stamp() {
                Some(stamp) => (Test::Stamp, hash_of(stamp)),
                None => (slow, hash_of(&seen.value)),
            }
        }

        let mut rows = Vec::new();
        let mut add = |path: &Path, (test, hash)| {
            if is_watched(path) {
                rows.push((path.strip_prefix(base).unwrap_or(path).to_owned(), test, hash));
            }
        };
        for record in views.iter().map(|view| &view.record) {
            for (path, read) in record.reads.lock().iter() {
                add(Path::new(path), test_of(&read.seen, Test::Content));
            }
            for (path, seen) in record.listings.lock().iter() {
                add(Path::new(path), test_of(seen, Test::Listing));
            }
            for (path, kind) in record.probes.lock().iter() {
                // A folder's listing shows what comes and goes in it.
                let path = Path::new(path);
                if !path.parent().is_some_and(|folder| record.listings.contains(folder)) {
                    add(path, (Test::Kind, hash_of(kind)));
                }
            }
        }
        rows.sort_unstable_by(|a, b| (a.0.as_os_str(), a.1, a.2).cmp(&(b.0.as_os_str(), b.1, b.2)));
        rows.dedup();
        Self { base: base.to_owned(), rows }
    }

    pub fn still_holds(&self) -> bool {
        self.rows.par_iter().with_min_len(256).all(|(path, test, hash)| {
            let path = self.base.join(path);
            *hash
                == match test {
                    Test::Stamp => hash_of(Disk.stamp(&path)),
                    Test::Content => hash_of(look_at_file(&Disk, &path, MAX_TEXT_BYTES).value),
                    Test::Listing => hash_of(look_at_folder(&Disk, &path).value),
                    Test::Kind => hash_of(Disk.stamp(&path).map(|stamp| stamp.kind)),
                }
        })
    }
}
