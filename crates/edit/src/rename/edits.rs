//! The replacements that a rename has found so far.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sharpsight_frameworks::Site;
use sharpsight_navigation::{AnalysisError, At, Location};
use sharpsight_syntax::Span;
use sharpsight_vfs::CodePage;
use sharpsight_workspace::{Snapshot, SourceFile};

use super::refusal;
use crate::change::Original;

/// One name that is replaced in a file of the snapshot.
pub struct NameEdit<'s> {
    pub location: Location<'s>,
    pub(super) source: &'s SourceFile,
    pub(super) span: Span,
    pub text: String,
}

impl NameEdit<'_> {
    pub fn old_text(&self) -> &str {
        &self.source.text[self.span.range()]
    }

    /// Whether an odd number of quotes stands before it on its line.
    pub(super) fn is_in_string(&self) -> bool {
        let line = self.source.text[..self.span.start as usize].rsplit('\n').next();
        line.is_some_and(|line| line.matches('"').count() % 2 == 1)
    }
}

/// The names that are replaced in any other file: settings, or what another solution compiles.
pub struct OtherFile {
    pub(super) original: Arc<Original>,
    /// Each site with its new text, by offset.
    pub edits: BTreeMap<u32, (Site, String)>,
}

#[derive(Default)]
pub(super) struct Edits<'s> {
    /// By path and offset.
    pub in_sources: BTreeMap<(&'s Path, u32), NameEdit<'s>>,
    pub in_other_files: BTreeMap<PathBuf, OtherFile>,
}

impl<'s> Edits<'s> {
    /// Replaces `length` bytes of the file that someone wrote, from a place in its document on.
    pub fn put(&mut self, snapshot: &'s Snapshot, (file, offset): At, length: u32, text: String) {
        let location = Location::new(snapshot, file, offset);
        let (source, start) = snapshot.authored_at(file, offset);
        let span = Span::new(start, start + length);
        self.in_sources.insert((&source.path, start), NameEdit { location, source, span, text });
    }

    /// Replaces the text of a site, in whatever file.
    pub fn replace(
        &mut self,
        snapshot: &'s Snapshot,
        site: &Site,
        text: String,
    ) -> Result<(), AnalysisError> {
        self.replace_as_read(snapshot, site, text, CodePage::UTF8)
    }

    /// The same, for a site that was found in text of a code page.
    pub fn replace_as_read(
        &mut self,
        snapshot: &'s Snapshot,
        site: &Site,
        text: String,
        code_page: CodePage,
    ) -> Result<(), AnalysisError> {
        let changed = || refusal(format!("{} changed while it was read", site.file));
        let span = site.span();
        let mut sources = snapshot.markup().iter().chain(snapshot.files());
        if let Some(source) = sources.find(|file| file.path == site.path)
            && let Some(&compilation) = source.compilations.first()
        {
            source.text.get(span.range()).filter(|old| *old == site.text).ok_or_else(changed)?;
            let location = Location::in_file(snapshot, compilation, source, span.start);
            self.in_sources
                .insert((&source.path, span.start), NameEdit { location, source, span, text });
            return Ok(());
        }
        if !self.in_other_files.contains_key(&site.path) {
            let read =
                snapshot.disk().read_source_in(&site.path, code_page).map_err(|_| changed())?;
            let original = Original {
                path: site.path.clone(),
                text: read.text.into(),
                hash: read.hash,
                code_page,
            };
            let file = OtherFile { original: Arc::new(original), edits: BTreeMap::new() };
            self.in_other_files.insert(site.path.clone(), file);
        }
        let file = self.in_other_files.get_mut(&site.path).ok_or_else(changed)?;
        file.original.text.get(span.range()).filter(|old| *old == site.text).ok_or_else(changed)?;
        file.edits.insert(span.start, (site.clone(), text));
        Ok(())
    }

    pub fn has(&self, site: &Site) -> bool {
        let in_other = self.in_other_files.get(&site.path);
        self.in_sources.keys().any(|&(path, start)| start == site.start && path == site.path)
            || in_other.is_some_and(|file| file.edits.contains_key(&site.start))
    }
}
