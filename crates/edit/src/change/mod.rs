//! [`SourceChange`]: what an edit does to files, before anything is written.
//!
//! New text says which of its pieces are copies of old text. So the proof can tell, of each name in
//! the result, where it stood and what it meant:
//!
//! ```ignore
//! // Turns `Pay(card, sum)` into `Pay(sum, card)`.
//! change.replace(arguments, Text::of(sum).then(", ").then(card));
//! ```
//!
//! A copy has in it the replacements that lie inside it. So the call in `Pay(Pay(a, b), c)` needs
//! no care: each call is replaced by itself.

pub(crate) mod gaps;
mod listings;
mod outcome;
mod text;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sharpsight_syntax::Span;
use sharpsight_vfs::CodePage;
use sharpsight_workspace::{Snapshot, SourceFile};

pub(crate) use listings::{remove_using_items, update_listings};
pub use outcome::{NewFile, Outcome};
pub use text::Text;

/// A file as it was read, before the change.
pub struct Original {
    pub path: PathBuf,
    pub text: Arc<str>,
    /// The hash of its bytes, by which the writer tells that it has changed since.
    pub hash: u64,
    pub code_page: CodePage,
}

impl Original {
    pub fn of(source: &SourceFile) -> Arc<Self> {
        let (path, text) = (source.path.clone(), source.text.clone());
        Arc::new(Self { path, text, hash: source.hash, code_page: source.code_page })
    }

    /// Reads a file that the snapshot does not hold, such as a project file.
    pub fn read(snapshot: &Snapshot, path: &Path) -> Option<Arc<Self>> {
        snapshot.fence().check(path).ok()?;
        let code_page = snapshot.solution().code_page_of(path);
        let read = snapshot.disk().read_source_in(path, code_page).ok()?;
        Some(Arc::new(Self {
            path: path.to_owned(),
            text: read.text.into(),
            hash: read.hash,
            code_page,
        }))
    }

    pub fn part(self: &Arc<Self>, span: Span) -> Part {
        Part { file: self.clone(), span }
    }
}

/// Some text of a file as someone wrote it. For Razor that is the markup, and not the derived C#.
#[derive(Clone)]
pub struct Part {
    pub file: Arc<Original>,
    pub span: Span,
}

impl Part {
    pub fn text(&self) -> &str {
        &self.file.text[self.span.range()]
    }

    /// Another span of the same file.
    pub fn with(&self, span: Span) -> Self {
        self.file.part(span)
    }
}

/// What becomes of a file, besides its replacements.
#[derive(Clone, Default, PartialEq)]
pub enum Fate {
    #[default]
    Stays,
    MovesTo(PathBuf),
    Deleted,
    /// It is a build's output. The proof sees its new text, which the next build will write.
    Generated,
}

struct FileChange {
    original: Arc<Original>,
    replacements: Vec<(Span, Text)>,
    /// The spans that are taken out with their lines.
    gaps: Vec<Span>,
    fate: Fate,
}

impl FileChange {
    /// The removals that close its gaps.
    fn closed_gaps(&self) -> Vec<(Span, Text)> {
        let insertions = self.replacements.iter().filter(|(span, _)| span.is_empty());
        let insertions: Vec<_> = insertions.map(|(span, _)| span.start).collect();
        let closed = gaps::closed(&self.original.text, &self.gaps, &insertions);
        closed.into_iter().map(|span| (span, Text::default())).collect()
    }
}

#[derive(Default)]
pub struct SourceChange {
    files: BTreeMap<PathBuf, FileChange>,
    created: BTreeMap<PathBuf, Text>,
}

impl SourceChange {
    fn file(&mut self, original: &Arc<Original>) -> &mut FileChange {
        let fresh = || FileChange {
            original: original.clone(),
            replacements: Vec::new(),
            gaps: Vec::new(),
            fate: Fate::Stays,
        };
        self.files.entry(original.path.clone()).or_insert_with(fresh)
    }

    /// A replacement may lie inside another, but must not cross its edge. The same one twice counts
    /// once, since each framework of a project finds it.
    pub fn replace(&mut self, part: Part, text: impl Into<Text>) {
        let replacement = (part.span, text.into());
        let replacements = &mut self.file(&part.file).replacements;
        if !replacements.contains(&replacement) {
            replacements.push(replacement);
        }
    }

    /// Texts that are inserted at one offset stand in the order of the calls.
    pub fn insert(&mut self, file: &Arc<Original>, offset: u32, text: impl Into<Text>) {
        self.replace(file.part(Span::new(offset, offset)), text);
    }

    /// Inserts a text once, after all that has been inserted at its offset.
    pub fn insert_last(&mut self, file: &Arc<Original>, offset: u32, text: &str) {
        let insertion = (Span::new(offset, offset), Text::from(text));
        let replacements = &mut self.file(file).replacements;
        replacements.retain(|other| *other != insertion);
        replacements.push(insertion);
    }

    pub fn remove(&mut self, part: Part) {
        self.replace(part, "");
    }

    /// Removes a part with its lines, and leaves no doubled blank line. A copy of it is not affected.
    pub fn take_out(&mut self, part: Part) {
        self.file(&part.file).gaps.push(part.span);
    }

    /// Takes back the replacements of exactly this part.
    pub fn withdraw(&mut self, part: &Part) {
        if let Some(file) = self.files.get_mut(&part.file.path) {
            file.replacements.retain(|(span, _)| *span != part.span);
        }
    }

    pub fn touches(&self, path: &Path) -> bool {
        self.files.contains_key(path) || self.created.contains_key(path)
    }

    pub fn set_fate(&mut self, file: &Arc<Original>, fate: Fate) {
        self.file(file).fate = fate;
    }

    /// The file gets the line ends of the first text that is copied into it.
    pub fn create(&mut self, path: &Path, text: impl Into<Text>) {
        self.created.insert(path.to_owned(), text.into());
    }

    /// Whether a replacement takes in all of a part, or its file is deleted.
    pub fn covers(&self, part: &Part) -> bool {
        self.files.get(&part.file.path).is_some_and(|file| {
            file.fate == Fate::Deleted
                || file.replacements.iter().any(|(span, _)| span.covers(part.span))
                || file.gaps.iter().any(|span| span.covers(part.span))
        })
    }

    /// The files that it moves or deletes, and what becomes of each.
    pub fn fates(&self) -> impl Iterator<Item = (&Path, &Fate)> {
        let fates = self.files.iter().map(|(path, file)| (path.as_path(), &file.fate));
        fates.filter(|(_, fate)| matches!(fate, Fate::MovesTo(_) | Fate::Deleted))
    }

    pub fn created(&self) -> impl Iterator<Item = &Path> {
        self.created.keys().map(PathBuf::as_path)
    }
}
