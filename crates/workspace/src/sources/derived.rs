//! Adds to the sources the C# files that stand for Razor and XAML, in two passes.
//!
//! The code for `<Counter Step="2" />` depends on whether a component `Counter` exists, which may
//! itself be declared by markup. So the first pass derives only declarations, from which the model
//! is made, and the second derives each file again with its bodies.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_syntax::{ParseOptions, Tree};
use sharpsight_vfs::content_hash;

use super::{Sources, outlines};
use crate::SourceFile;
use crate::generation::{Generation, has_same_declarations};
use crate::markup::{self, Derived};
use crate::source_file::sharers;

impl Sources {
    /// The first pass.
    pub(super) fn add_markup_declarations(&mut self, previous: Option<&Self>) {
        self.declared_by_markup = match previous {
            Some(previous) if self.has_same_markup(previous) => previous.declared_by_markup.clone(),
            _ => {
                let derived = markup::derive(&self.solution, &self.markup, None, |_| true);
                let files: Vec<_> =
                    derived.into_par_iter().map(|derived| self.derived_file(derived)).collect();
                files.into()
            }
        };
        self.files.extend_from_slice(&self.declared_by_markup);
    }

    fn has_same_markup(&self, previous: &Self) -> bool {
        let old = previous.markup.iter().map(|file| (&file.relative_path, file.hash));
        let new = self.markup.iter().map(|file| (&file.relative_path, file.hash));
        Arc::ptr_eq(&previous.solution, &self.solution) && old.eq(new)
    }

    fn derived_file(&self, Derived { text, origin, compilations }: Derived) -> SourceFile {
        let markup = &self.markup[origin.file];
        let file = SourceFile::of_text(&markup.path, markup.relative_path.clone(), &text);
        SourceFile {
            outlines: outlines(&file.text, &compilations, &self.parse_options, &[]),
            origin: Some(origin),
            sharers: sharers(&self.solution, &compilations),
            compilations,
            ..file
        }
    }

    /// The second pass. A file keeps the bodies that it had in `previous` if no markup has changed
    /// and its compilations see the same declarations.
    pub fn add_markup_bodies(&mut self, generation: &Generation, previous: Option<&Self>) {
        let previous_files = previous.map_or(&[][..], |previous| &previous.files);
        let earlier: Vec<_> = previous_files.iter().filter(|file| file.origin.is_some()).collect();
        // If the first pass was shared, both snapshots have the same derived files in one order.
        let has_same_markup = previous.is_some_and(|previous| {
            Arc::ptr_eq(&previous.declared_by_markup, &self.declared_by_markup)
        });
        let mut outdated = Vec::new();
        let derived_files = self.files.iter_mut().filter(|file| file.origin.is_some());
        for (position, file) in derived_files.enumerate() {
            if has_same_markup && !file.compilations.iter().any(|&id| generation.affects(id)) {
                *file = SourceFile { ids: file.ids.clone(), ..earlier[position].clone() };
            } else {
                outdated.push(file);
            }
        }
        if outdated.is_empty() {
            return;
        }

        // A file that several compilations share gets the bodies that it has in the first.
        let wanted: FxHashSet<_> = outdated.iter().map(|file| file.compilations[0]).collect();
        let model = Some(&*generation.model);
        let with_bodies =
            markup::derive(&self.solution, &self.markup, model, |id| wanted.contains(id));
        let mut by_markup_and_compilation = FxHashMap::default();
        for derived in &with_bodies {
            for &compilation in &derived.compilations {
                by_markup_and_compilation.insert((derived.origin.file, compilation), derived);
            }
        }
        let outlines_by_hash: FxHashMap<_, _> =
            earlier.iter().map(|file| (file.hash, &file.outlines[..])).collect();
        outdated.into_par_iter().for_each(|file| {
            let Some(origin) = &file.origin else { return };
            let key = (origin.file, file.compilations[0]);
            if let Some(derived) = by_markup_and_compilation.get(&key) {
                give_bodies(file, derived, &self.parse_options, &outlines_by_hash);
            }
        });
    }
}

/// Replaces the text of a file from the first pass. The model was made from that text, so the file
/// stays as it is if the new one declares anything else, as it may when a brace is missing.
fn give_bodies(
    file: &mut SourceFile,
    with_bodies: &Derived,
    parse_options: &[ParseOptions],
    earlier_outlines_by_hash: &FxHashMap<u64, &[Arc<Tree>]>,
) {
    let text: Arc<str> = with_bodies.text.as_str().into();
    let hash = content_hash(text.as_bytes());
    let known = earlier_outlines_by_hash.get(&hash).copied().unwrap_or_default();
    let outlines = outlines(&text, &file.compilations, parse_options, known);
    if file.outlines.iter().zip(&outlines).all(|(old, new)| has_same_declarations(old, new)) {
        file.text = text;
        file.hash = hash;
        file.outlines = outlines;
        file.origin = Some(with_bodies.origin.clone());
    }
}
