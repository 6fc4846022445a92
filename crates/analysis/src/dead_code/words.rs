//! The names that text which is never bound spells: markup, inactive code and strings.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_syntax::is_name_char;
use sharpsight_workspace::{Snapshot, SourceFile};

type WordSet<'s> = FxHashSet<&'s str>;

pub(super) struct Words<'s> {
    /// The words in those parts of markup that were not bound.
    pub in_markup: WordSet<'s>,
    /// The words that no framework compiles, each with the files that have it.
    pub in_inactive_code: FxHashMap<&'s str, Vec<&'s str>>,
    /// The parts of strings that hold a name, or a dotted one, and nothing else.
    pub in_strings: WordSet<'s>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_name_char(c)).filter(|word| !word.is_empty())
}

fn names_in_strings(text: &str) -> impl Iterator<Item = &str> {
    let named = memchr::memchr_iter(b'"', text.as_bytes()).filter_map(move |quote| {
        let rest = &text[quote + 1..];
        // A debugger's display, as in `"Cart: {Total,nq}"`, has names after other text.
        if text[..quote].ends_with("DebuggerDisplay(") {
            let literal = rest.split('"').next()?;
            return Some(literal.find('{').map_or(literal, |brace| &literal[brace..]));
        }
        let (name, after) =
            rest.split_at(rest.find(|c| !is_name_char(c) && !matches!(c, '.' | '+' | '{'))?);
        // `"Shop.Cart, Shop"` names a type.
        after.starts_with(['"', ',', '}', '`']).then_some(name)
    });
    named.flat_map(words)
}

/// Where a word starts in the file that it is a slice of.
fn offset_in(file: &SourceFile, word: &str) -> u32 {
    (word.as_ptr().addr() - file.text.as_ptr().addr()) as u32
}

impl<'s> Words<'s> {
    pub fn of(snapshot: &'s Snapshot) -> Self {
        let files = snapshot.files().par_iter();
        Self {
            in_markup: in_markup(snapshot),
            in_inactive_code: in_inactive_code(snapshot),
            in_strings: files.flat_map_iter(|file| names_in_strings(&file.text)).collect(),
        }
    }
}

fn in_markup(snapshot: &Snapshot) -> WordSet<'_> {
    let origins = snapshot.files().iter().filter_map(|file| file.origin.as_ref());
    let origins: FxHashMap<_, _> = origins.map(|origin| (origin.file, origin)).collect();
    let files = snapshot.markup().par_iter().enumerate();
    let unbound = files.flat_map_iter(|(position, file)| {
        let origin = origins.get(&position);
        words(&file.text)
            .filter(move |word| origin.is_none_or(|it| it.is_in_doubt(offset_in(file, word))))
    });
    unbound.collect()
}

fn in_inactive_code(snapshot: &Snapshot) -> FxHashMap<&str, Vec<&str>> {
    let mut found = FxHashMap::<_, Vec<_>>::default();
    for file in snapshot.files() {
        let trees = || file.ids.iter().map(|&id| snapshot.outline(id));
        let Some(first) = trees().next() else { continue };
        let is_never_active = |word: &&str| {
            let at = offset_in(file, word);
            trees().all(|tree| tree.inactive_spans().iter().any(|span| span.contains(at)))
        };
        let inactive =
            first.inactive_spans().iter().flat_map(|span| words(&file.text[span.range()]));
        for word in inactive.filter(is_never_active).collect::<WordSet>() {
            found.entry(word).or_default().push(file.relative_path.as_str());
        }
    }
    found
}
