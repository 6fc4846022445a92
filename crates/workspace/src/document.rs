//! One file in one compilation, and what has been learned by binding its bodies.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use sharpsight_semantic::{BodySite, Fault, FileId, Findings, Model, Semantics};
use sharpsight_syntax::{Span, Tree};

use crate::word_index::{self, WordIndex};
use crate::{BodyFacts, Control, WorkspaceError};

/// Snapshots share a document for as long as its text and the model stay the same.
pub(crate) struct Document {
    pub outline: Arc<Tree>,
    bodies: OnceLock<Bodies>,
    declaration_faults: OnceLock<Vec<Fault>>,
}

struct Bodies {
    sites: Box<[BodySite]>,
    /// One for each site.
    learned: Vec<Learned>,
    words: OnceLock<Box<WordIndex>>,
    /// The start of each site's declaration with the site's position, sorted.
    by_declaration: OnceLock<Vec<(u32, u32)>>,
}

#[derive(Default)]
struct Learned {
    whole: OnceLock<Box<BodyFacts>>,
    /// What the first search bound, if it asked about only some of the body.
    focused: OnceLock<Box<Focused>>,
    /// Only a check fills this. A search binds too little of a body to find its faults, and should
    /// not pay for the rules.
    findings: OnceLock<Box<Findings>>,
}

/// The facts of those statements of a body that hold some offsets.
struct Focused {
    /// These are sorted.
    offsets: Box<[u32]>,
    facts: BodyFacts,
}

impl Focused {
    fn covers(&self, offsets: &[u32]) -> bool {
        offsets.iter().all(|offset| self.offsets.binary_search(offset).is_ok())
    }
}

impl Document {
    pub fn new(outline: Arc<Tree>) -> Self {
        Self { outline, bodies: OnceLock::new(), declaration_faults: OnceLock::new() }
    }

    fn bodies(&self, model: &Model, file: FileId) -> &Bodies {
        self.bodies.get_or_init(|| {
            let sites = model.bodies(file, &self.outline).into_boxed_slice();
            let learned = sites.iter().map(|_| Learned::default()).collect();
            Bodies { sites, learned, words: OnceLock::new(), by_declaration: OnceLock::new() }
        })
    }

    pub fn sites(&self, model: &Model, file: FileId) -> &[BodySite] {
        &self.bodies(model, file).sites
    }

    pub fn sites_that_may_spell<'a>(
        &self,
        model: &Model,
        file: FileId,
        names: impl Iterator<Item = &'a str>,
    ) -> Vec<usize> {
        let Bodies { sites, words, .. } = self.bodies(model, file);
        if sites.len() < word_index::LEAST_SITES {
            return (0..sites.len()).collect();
        }
        words.get_or_init(|| Box::new(WordIndex::new(self.outline.text(), sites))).candidates(names)
    }

    pub fn sites_declared_in(&self, model: &Model, file: FileId, span: Span) -> Vec<usize> {
        let Bodies { sites, by_declaration, .. } = self.bodies(model, file);
        let all = by_declaration.get_or_init(|| {
            let start = |site: &BodySite| self.outline.node(site.place.node).span().start;
            let mut all: Vec<_> = sites.iter().map(start).zip(0..).collect();
            all.sort_unstable();
            all
        });
        let from = &all[all.partition_point(|&(start, _)| start < span.start)..];
        let inside = from.iter().take_while(|&&(start, _)| start < span.end);
        let mut found: Vec<_> = inside.map(|&(_, position)| position as usize).collect();
        found.sort_unstable();
        found
    }

    /// The findings of each site. Only the bodies that have not been checked yet are checked, so a
    /// cancelled call loses little.
    pub fn findings(
        &self,
        model: &Model,
        file: FileId,
        control: &Control,
    ) -> Result<impl Iterator<Item = &Findings> + Clone + use<'_>, WorkspaceError> {
        let Bodies { sites, learned, .. } = self.bodies(model, file);
        let unchecked: Vec<_> = sites
            .iter()
            .zip(learned)
            .filter(|(_, learned)| learned.findings.get().is_none())
            .collect();
        unchecked.into_par_iter().try_for_each(
            |(site, learned)| -> Result<(), WorkspaceError> {
                control.check()?;
                let found = model.check_body(&self.outline, site, Some(control.cancellation()));
                // Binding that was cancelled leaves calls unresolved, and finds too few faults.
                control.check()?;
                learned.findings.get_or_init(|| Box::new(found));
                Ok(())
            },
        )?;
        Ok(learned.iter().filter_map(|learned| learned.findings.get()).map(Box::as_ref))
    }

    pub fn declaration_faults(&self, model: &Model, file: FileId) -> &[Fault] {
        if let Some(faults) = self.declaration_faults.get() {
            return faults;
        }
        let faults = model.declaration_faults(file, &self.outline);
        self.declaration_faults.get_or_init(|| faults)
    }

    /// Two threads may bind the same body, since neither should wait. What a cancelled call bound
    /// is not kept.
    pub fn facts(
        &self,
        semantics: Semantics<'_>,
        file: FileId,
        site: usize,
        focus: Option<&[u32]>,
        control: &Control,
    ) -> Result<&BodyFacts, WorkspaceError> {
        let model = semantics.model();
        let bodies = self.bodies(model, file);
        let Learned { whole, focused, .. } = &bodies.learned[site];
        if let Some(facts) = whole.get() {
            return Ok(facts);
        }
        let bind = |focus: Option<&[u32]>| -> Result<BodyFacts, WorkspaceError> {
            let body = match focus {
                Some(offsets) => semantics.body_around(&bodies.sites[site], offsets)?,
                None => semantics.body(&bodies.sites[site])?,
            };
            control.check()?;
            Ok(BodyFacts::of(model, body))
        };
        if let Some(focus) = focus {
            let first_search = match focused.get() {
                Some(earlier) => earlier,
                None => {
                    let facts = bind(Some(focus))?;
                    focused.get_or_init(|| Box::new(Focused { offsets: focus.into(), facts }))
                }
            };
            // A later search that asks about other places binds the whole body, so that no body is
            // bound a third time.
            if first_search.covers(focus) {
                return Ok(&first_search.facts);
            }
        }
        let facts = bind(None)?;
        Ok(whole.get_or_init(|| Box::new(facts)))
    }
}
