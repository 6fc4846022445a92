//! The names that text which is never bound spells: markup, inactive code, strings and generators'
//! templates.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::is_name_char;
use sharpsight_workspace::{Snapshot, SourceFile};

use super::tables::GENERATOR_INTERFACES;

type WordSet<'s> = FxHashSet<&'s str>;

pub(super) struct Words<'s> {
    pub in_markup: WordSet<'s>,
    /// With the files that have them.
    pub in_inactive_code: FxHashMap<&'s str, Vec<&'s str>>,
    /// The parts of strings that hold a name, or a dotted one, and nothing else.
    pub in_strings: WordSet<'s>,
    pub in_generators: WordSet<'s>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_name_char(c)).filter(|word| !word.is_empty())
}

fn names_in_strings(text: &str) -> impl Iterator<Item = &str> {
    let named = memchr::memchr_iter(b'"', text.as_bytes()).filter_map(move |quote| {
        let rest = &text[quote + 1..];
        let (name, after) =
            rest.split_at(rest.find(|c| !is_name_char(c) && !matches!(c, '.' | '+' | '{'))?);
        // `"Shop.Cart, Shop"` names a type, and `"{Total,nq}"` a member for the debugger.
        after.starts_with(['"', ',', '}', '`']).then_some(name)
    });
    named.flat_map(words)
}

fn inactive_words<'s>(snapshot: &'s Snapshot, file: &'s SourceFile) -> WordSet<'s> {
    let trees = || file.ids.iter().map(|&id| snapshot.outline(id));
    let spans = trees().next().into_iter().flat_map(|tree| tree.inactive_spans());
    let is_never_active = |word: &&str| {
        let at = (word.as_ptr().addr() - file.text.as_ptr().addr()) as u32;
        trees().all(|tree| tree.inactive_spans().iter().any(|span| span.contains(at)))
    };
    spans.flat_map(|span| words(&file.text[span.range()])).filter(is_never_active).collect()
}

impl<'s> Words<'s> {
    pub fn of(snapshot: &'s Snapshot) -> Self {
        let files = || snapshot.files().par_iter();
        let is_generator =
            |file: &&SourceFile| GENERATOR_INTERFACES.iter().any(|name| file.text.contains(name));
        let generators: FxHashSet<_> =
            files().filter(is_generator).flat_map_iter(|file| &file.compilations).collect();
        let of_generator =
            |file: &&SourceFile| file.compilations.iter().all(|id| generators.contains(id));
        let mut in_inactive_code = FxHashMap::<_, Vec<_>>::default();
        for file in snapshot.files() {
            for word in inactive_words(snapshot, file) {
                in_inactive_code.entry(word).or_default().push(file.relative_path.as_str());
            }
        }
        let origins: FxHashMap<_, _> = snapshot
            .files()
            .iter()
            .filter_map(|file| file.origin.as_ref())
            .map(|it| (it.file, it))
            .collect();
        let unbound_words = |(position, file): (usize, &'s SourceFile)| {
            let origin = origins.get(&position);
            words(&file.text).filter(move |word| {
                origin.is_none_or(|it| {
                    it.is_in_doubt((word.as_ptr().addr() - file.text.as_ptr().addr()) as u32)
                })
            })
        };
        Self {
            in_markup: snapshot
                .markup()
                .par_iter()
                .enumerate()
                .flat_map_iter(unbound_words)
                .collect(),
            in_inactive_code,
            in_strings: files().flat_map_iter(|file| names_in_strings(&file.text)).collect(),
            in_generators: files()
                .filter(of_generator)
                .flat_map_iter(|file| words(&file.text))
                .collect(),
        }
    }
}
