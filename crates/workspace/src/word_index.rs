//! Which sites of a file may spell a word.
//!
//! A search reads the text of each site. A thousand searches in one large file, as for the callers
//! of all its methods, would read it a thousand times, so such a file gets an index.

use rustc_hash::FxHashMap;
use sharpsight_semantic::BodySite;
use sharpsight_syntax::{is_name_char, may_disguise};
use sharpsight_vfs::content_hash;

/// Files with fewer sites are read each time.
pub(crate) const LEAST_SITES: usize = 1000;

pub(crate) struct WordIndex {
    /// The positions of the sites, in order, by the hash of a word that they have.
    by_word: FxHashMap<u64, Vec<u32>>,
    /// The sites in which an escape may hide a name, as `\u0041dd` hides `Add`.
    disguising: Vec<u32>,
}

impl WordIndex {
    pub fn new(text: &str, sites: &[BodySite]) -> Self {
        let mut index = Self { by_word: FxHashMap::default(), disguising: Vec::new() };
        for (position, site) in (0..).zip(sites) {
            let text = &text[site.span.range()];
            if may_disguise(text) {
                index.disguising.push(position);
            }
            for word in words(text) {
                let positions = index.by_word.entry(content_hash(word.as_bytes())).or_default();
                if positions.last() != Some(&position) {
                    positions.push(position);
                }
            }
        }
        index
    }

    /// The positions of all sites that may spell one of some names, in order, and maybe a few more.
    pub fn candidates<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<usize> {
        let mut found = self.disguising.clone();
        for word in names.flat_map(words) {
            found.extend(self.by_word.get(&content_hash(word.as_bytes())).into_iter().flatten());
        }
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|position| position as usize).collect()
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_name_char(letter)).filter(|word| !word.is_empty())
}
