//! [`Documents`]: the files that the client has open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{TextDocumentContentChangeEvent as Change, TextDocumentItem, Uri};
use sharpsight_vfs::{Buffers, Vfs, path};

use crate::lines::Lines;

pub(crate) struct Document {
    /// As the client spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: String,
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
}

/// It gives `None` for what is no file, such as `untitled:1`.
pub(crate) fn path_of(uri: &Uri) -> Option<PathBuf> {
    Some(path::normalize(Path::new(&path::from_file_uri(uri.as_ref())?)))
}

impl Documents {
    pub fn add(&mut self, item: TextDocumentItem) {
        let TextDocumentItem { uri, version, text, .. } = item;
        let Some(path) = path_of(&uri) else { return };
        // Some agents read a file's byte order mark as part of its text.
        let text = text.trim_start_matches('\u{feff}').to_owned();
        self.open.insert(path.clone(), Document { uri, version, text, is_unsaved: false });
        self.compare_with_disk(&path);
    }

    pub fn change(&mut self, uri: &Uri, version: i32, changes: Vec<Change>) {
        let Some(path) = path_of(uri) else { return };
        let Some(document) = self.open.get_mut(&path) else { return };
        document.version = version;
        for change in changes {
            match change {
                Change::TextDocumentContentChangePartial(part) => {
                    let span = Lines::new(&document.text).span(part.range);
                    document.text.replace_range(span.range(), &part.text);
                }
                Change::TextDocumentContentChangeWholeDocument(whole) => {
                    document.text = whole.text.trim_start_matches('\u{feff}').to_owned();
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
        document.is_unsaved = !Vfs::disk().read_text(path).is_ok_and(|it| it.text == document.text);
        match document.is_unsaved {
            true => self.buffers.set(path, &document.text),
            false => self.buffers.remove(path),
        }
    }

    pub fn uri_of(&self, file: &Path) -> Uri {
        self.open.get(file).map_or_else(|| path::to_file_uri(file).into(), |it| it.uri.clone())
    }
}
