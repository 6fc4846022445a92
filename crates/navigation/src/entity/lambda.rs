//! An entity that stands for one lambda in a member's code.

use sharpsight_semantic::{BodySite, FileId, Symbol};
use sharpsight_syntax::{Shape, Span};
use sharpsight_workspace::{Control, Snapshot};

use super::Entity;
use crate::error::AnalysisError;
use crate::variables::find_around;

/// The part of a body that runs as an entity: all of it, or a lambda with the local functions that
/// it uses.
pub struct Share(Option<Vec<Span>>);

impl Share {
    pub fn contains(&self, offset: u32) -> bool {
        self.0.as_ref().is_none_or(|spans| spans.iter().any(|span| span.contains(offset)))
    }
}

impl<'s> Entity<'s> {
    /// The lambda or local function at a span. Its symbol is that of the code around it.
    pub fn of_lambda(snapshot: &'s Snapshot, file: FileId, span: Span) -> Option<Self> {
        let around = snapshot.bodies(file).iter().filter(|site| site.span.covers(span));
        let owner = around.min_by_key(|site| site.span.len())?.owner?;
        Some(Self { lambda: Some((file, span)), ..Self::new(snapshot, owner) })
    }

    /// Its share of one of its bodies.
    pub fn share_of(&self, site: &BodySite, control: &Control) -> Result<Share, AnalysisError> {
        let Some((_, lambda)) = self.lambda else { return Ok(Share(None)) };
        let uses = self.snapshot.semantics(control).body(site)?.uses(self.model());
        let tree = self.snapshot.outline(site.place.file);
        let mut spans = vec![lambda];
        let mut next = 0;
        while let Some(&span) = spans.get(next) {
            for found in uses.iter().filter(|found| span.covers(found.site)) {
                let Ok(Symbol::Local { at, .. }) = found.target else { continue };
                let function = find_around(tree, at, |node| match node.shape() {
                    Shape::LocalFunction { name, .. } if name.span().start == at => {
                        Some(node.span())
                    }
                    _ => None,
                });
                spans.extend(function.filter(|function| !spans.contains(function)));
            }
            next += 1;
        }
        Ok(Share(Some(spans)))
    }
}
