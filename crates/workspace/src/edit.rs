//! A change to a file that exists only in a snapshot.

use std::path::{Path, PathBuf};

use sharpsight_project::Solution;
use sharpsight_vfs::{CodePage, Overlay};

/// The new state of one whole file, for [`Snapshot::with_edits`](crate::Snapshot::with_edits).
pub struct Edit {
    pub(crate) path: PathBuf,
    content: Content,
}

enum Content {
    Text(String),
    Bytes(Vec<u8>),
    Deleted,
}

impl Edit {
    /// The file reads back as this text, whatever the code page of its project.
    pub fn text(path: &Path, text: &str) -> Self {
        Self { path: path.to_owned(), content: Content::Text(text.to_owned()) }
    }

    /// The bytes are decoded as they would be if they were on disk.
    pub fn bytes(path: &Path, bytes: Vec<u8>) -> Self {
        Self { path: path.to_owned(), content: Content::Bytes(bytes) }
    }

    pub fn deletion(path: &Path) -> Self {
        Self { path: path.to_owned(), content: Content::Deleted }
    }

    pub(crate) fn is_deletion(&self) -> bool {
        matches!(self.content, Content::Deleted)
    }
}

/// The edited files, to be laid over those of a solution.
pub(crate) fn overlay(edits: &[Edit], solution: &Solution) -> Overlay {
    let has_code_page =
        solution.compilations.iter().any(|compilation| compilation.code_page != CodePage::UTF8);
    let mut overlay = Overlay::default();
    for Edit { path, content } in edits {
        match content {
            // A byte order mark wins over a code page, so the text is read as UTF-8.
            Content::Text(text) if has_code_page => overlay.write(path, format!("\u{feff}{text}")),
            Content::Text(text) => overlay.write(path, text),
            Content::Bytes(bytes) => overlay.write(path, bytes),
            Content::Deleted => overlay.delete(path),
        }
    }
    overlay
}
