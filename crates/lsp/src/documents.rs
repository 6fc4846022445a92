//! [`Documents`]: the files that the client has open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{TextDocumentContentChangeEvent as Change, TextDocumentItem, Uri};
use sharpsight_vfs::{Buffers, Vfs, path};

use crate::lines::{Counting, Lines};

pub(crate) const MARK: char = '\u{feff}';

pub(crate) struct Document {
    /// As the client spells it.
    pub uri: Uri,
    pub version: i32,
    /// Without a byte order mark, which some agents read as part of the text.
    pub text: String,
    pub has_mark: bool,
    /// Whether its text differed from the file's when it last changed. Only then does it hide the
    /// file. So an edit by a shell is seen, which an agent's client does not report.
    pub is_unsaved: bool,
}

#[derive(Default)]
pub(crate) struct Documents {
    pub open: BTreeMap<PathBuf, Document>,
    pub buffers: Arc<Buffers>,
    /// It rises with each change.
    pub generation: u64,
    pub ignores_lone_cr: bool,
}

/// It gives `None` for what is no file, such as `untitled:1`.
pub(crate) fn path_of(uri: &Uri) -> Option<PathBuf> {
    Some(path::normalize(Path::new(&path::from_file_uri(uri.as_ref())?)))
}

impl Documents {
    pub fn add(&mut self, item: TextDocumentItem) {
        let TextDocumentItem { uri, version, text, .. } = item;
        let Some(path) = path_of(&uri) else { return };
        let (has_mark, text) = (text.starts_with(MARK), text.trim_start_matches(MARK).to_owned());
        self.open
            .insert(path.clone(), Document { uri, version, text, has_mark, is_unsaved: false });
        self.compare_with_disk(&path);
    }

    pub fn change(&mut self, uri: &Uri, version: i32, changes: Vec<Change>) {
        let Some(path) = path_of(uri) else { return };
        let counting = self.counting(&path);
        let Some(document) = self.open.get_mut(&path) else { return };
        document.version = version;
        for change in changes {
            match change {
                Change::TextDocumentContentChangePartial(part) => {
                    let span = Lines::new(&document.text, counting).span(part.range);
                    document.text.replace_range(span.range(), &part.text);
                }
                Change::TextDocumentContentChangeWholeDocument(whole) => {
                    document.has_mark = whole.text.starts_with(MARK);
                    document.text = whole.text.trim_start_matches(MARK).to_owned();
                }
            }
        }
        self.compare_with_disk(&path);
    }

    /// What was saved is the file, whatever its encoding has made of the text.
    pub fn save(&mut self, uri: &Uri) {
        let Some(path) = path_of(uri) else { return };
        self.generation += 1;
        self.buffers.remove(&path);
        if let Some(document) = self.open.get_mut(&path) {
            document.is_unsaved = false;
        }
    }

    pub fn close(&mut self, uri: &Uri) {
        self.save(uri);
        path_of(uri).and_then(|path| self.open.remove(&path));
    }

    fn compare_with_disk(&mut self, path: &Path) {
        let Some(document) = self.open.get_mut(path) else { return };
        self.generation += 1;
        document.is_unsaved = !is_on_disk(path, &document.text);
        match document.is_unsaved {
            true => self.buffers.set(path, &document.text),
            false => self.buffers.remove(path),
        }
    }

    /// Lets go of the buffers that their files have caught up with, though no save was reported.
    pub fn settle(&mut self) {
        let is_saved = |(path, document): &(&PathBuf, &Document)| {
            document.is_unsaved && is_on_disk(path, &document.text)
        };
        let saved: Vec<_> =
            self.open.iter().filter(is_saved).map(|(_, it)| it.uri.clone()).collect();
        for uri in saved {
            self.save(&uri);
        }
    }

    pub fn counting(&self, file: &Path) -> Counting {
        Counting {
            has_mark: self.open.get(file).is_some_and(|it| it.has_mark),
            ignores_lone_cr: self.ignores_lone_cr,
        }
    }

    pub fn uri_of(&self, file: &Path) -> Uri {
        self.open.get(file).map_or_else(|| path::to_file_uri(file).into(), |it| it.uri.clone())
    }
}

fn is_on_disk(file: &Path, text: &str) -> bool {
    Vfs::disk().read_text(file).is_ok_and(|saved| saved.text == text)
}
