//! Which bodies could hold a use of a symbol, judged without binding them; and the scan that binds
//! just those.
//!
//! An outline notes the identifiers of its file and its *features*, such as having a `foreach`. A
//! [`Filter`] lists the words and features by which a symbol can be used. It rules out whole files
//! by those notes, then bodies by their text, and last, inside a body, the statements that need
//! not be bound.

mod building;
mod features;
mod words;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sharpsight_semantic::{BodyKind, BodySite, FileId, MemberKind, Model, Symbol};
use sharpsight_syntax::{Features, Tree, may_disguise, occurrences};
use sharpsight_workspace::{BodyFacts, Control, Snapshot};

pub use self::features::unspelled_uses;
use self::words::untyped_creations;
use crate::error::AnalysisError;

/// A sound filter: a body that it rejects holds no use of what it was built for.
#[derive(Default)]
pub struct Filter {
    /// The ways in which source spells the symbols.
    pub words: Vec<String>,
    /// The constructs that may use the symbols without spelling them.
    pub features: Features,
    /// The names of the methods whose calls may use the symbols without spelling them.
    carriers: Vec<String>,
    /// The files whose constructors may call a wanted one through `this`, `base` or silently.
    constructing: FxHashSet<FileId>,
    /// Whether every body must be bound, as for a conversion, which any expression may call.
    pub accepts_all: bool,
    /// Whether the caller reads only the uses themselves, so that the other statements of their
    /// bodies need not be bound.
    pub is_focused: bool,
}

impl Filter {
    /// Accepts the bodies that spell one of the words.
    pub fn of_words(words: impl IntoIterator<Item = String>) -> Self {
        Self { words: words.into_iter().collect(), ..Self::default() }
    }

    /// All that it goes by, if that is only words and constructs. Two filters with the same are equal.
    pub(crate) fn plain_spelling(&self) -> Option<(&[String], &[String], u64)> {
        let is_plain = !self.accepts_all && self.constructing.is_empty();
        is_plain.then(|| (&self.words[..], &self.carriers[..], self.features.bits()))
    }

    /// Binds the accepted bodies of some files in parallel, and joins what `visit` makes of each,
    /// in the order of the files.
    pub fn scan<'s, T: Send>(
        &self,
        snapshot: &'s Snapshot,
        files: &[FileId],
        control: &Control,
        visit: impl Fn(&'s BodySite, &'s BodyFacts) -> Vec<T> + Sync,
    ) -> Result<Vec<T>, AnalysisError> {
        let accepted_in = |&file: &FileId| {
            let tree = snapshot.outline(file);
            let all = snapshot.bodies(file);
            let sites = self.candidates_in(snapshot, file).into_iter().map(|it| (it, &all[it]));
            sites.filter(move |(_, site)| self.accepts_body(snapshot.model(), tree, site))
        };
        let bodies: Vec<_> = files
            .par_iter()
            .filter(|&&file| self.accepts_file(file, snapshot.outline(file)))
            .flat_map_iter(accepted_in)
            .collect();
        let by_body: Result<Vec<_>, AnalysisError> = bodies
            .into_par_iter()
            .map(|(index, site)| Ok(visit(site, self.facts(snapshot, index, site, control)?)))
            .collect();
        Ok(by_body?.into_iter().flatten().collect())
    }

    /// The positions of a file's bodies that are worth reading.
    fn candidates_in(&self, snapshot: &Snapshot, file: FileId) -> Vec<usize> {
        if self.accepts_unspelled(file, snapshot.outline(file)) {
            return (0..snapshot.bodies(file).len()).collect();
        }
        snapshot.bodies_that_may_spell(file, self.spellings().map(String::as_str))
    }

    /// Binds a body as far as the filter needs. `index` is its position among its file's.
    pub fn facts<'s>(
        &self,
        snapshot: &'s Snapshot,
        index: usize,
        site: &BodySite,
        control: &Control,
    ) -> Result<&'s BodyFacts, AnalysisError> {
        let file = site.place.file;
        let focus = self.focus(snapshot.outline(file), site);
        Ok(snapshot.facts_around(file, index, focus.as_deref(), control)?)
    }

    /// Whether a file could hold a use. This reads only the notes of its outline.
    pub fn accepts_file(&self, file: FileId, tree: &Tree) -> bool {
        self.accepts_unspelled(file, tree) || self.spellings().any(|word| tree.may_mention(word))
    }

    /// Whether a file could hold a use that spells none of the words.
    fn accepts_unspelled(&self, file: FileId, tree: &Tree) -> bool {
        self.accepts_all
            || tree.features().intersects(self.features)
            || self.constructing.contains(&file)
    }

    /// Whether a body could hold a use. This reads its text, but does not parse it.
    pub fn accepts_body(&self, model: &Model, tree: &Tree, site: &BodySite) -> bool {
        let text = &tree.text()[site.span.range()];
        // A name may be disguised by an escape, as `Add` is in `\u0041dd`.
        let spells = |word: &String| {
            occurrences(text, word).next().is_some()
                || (tree.may_mention(word) && may_disguise(text))
        };
        self.accepts_all
            || self.spellings().any(spells)
            || (self.constructing.contains(&site.place.file) && chains_constructors(model, site))
            || self.has_untyped_creation(tree, text)
            || self.has_other_features(tree, site)
    }

    fn spellings(&self) -> impl Iterator<Item = &String> {
        self.words.iter().chain(&self.carriers)
    }

    fn has_untyped_creation(&self, tree: &Tree, text: &str) -> bool {
        tree.features().intersects(self.features & Features::TARGET_TYPED_NEW)
            && untyped_creations(text).next().is_some()
    }

    /// Whether a body has one of the features that, unlike `new()`, no word marks.
    fn has_other_features(&self, tree: &Tree, site: &BodySite) -> bool {
        let features = self.features - Features::TARGET_TYPED_NEW;
        tree.features().intersects(features)
            && !matches!(site.kind, BodyKind::Doc { .. })
            && tree.mentions_in(site.span).features().intersects(features)
    }

    /// The sorted offsets in a body at which a use could be. There is no such list if the whole
    /// body must be bound.
    fn focus(&self, tree: &Tree, site: &BodySite) -> Option<Vec<u32>> {
        let text = &tree.text()[site.span.range()];
        let has_statements = matches!(site.kind, BodyKind::Code { .. }) && text.ends_with('}');
        if !self.is_focused
            || self.accepts_all
            || !has_statements
            || may_disguise(text)
            || self.has_other_features(tree, site)
        {
            return None;
        }
        let mut offsets: Vec<_> =
            self.spellings().flat_map(|word| occurrences(text, word)).collect();
        if self.features.contains(Features::TARGET_TYPED_NEW) {
            offsets.extend(untyped_creations(text));
        }
        offsets.sort_unstable();
        Some(offsets.into_iter().map(|at| site.span.start + at as u32).collect())
    }
}

/// Whether a site may call a constructor of its own type or of its base. A constructor does, and so
/// does a type's header, for its primary or default constructor.
fn chains_constructors(model: &Model, site: &BodySite) -> bool {
    match site.owner {
        Some(Symbol::Member(id)) => model.member(id).kind == MemberKind::Constructor,
        _ => site.kind == BodyKind::Header,
    }
}
