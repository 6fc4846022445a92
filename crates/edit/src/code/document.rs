//! [`Document`]: one file of one compilation, with all its bodies parsed.

use std::sync::Arc;

use sharpsight_navigation::{AnalysisError, Location};
use sharpsight_semantic::{BodySite, BoundCode, FileId};
use sharpsight_syntax::{Node, Span, Tree};
use sharpsight_workspace::{Control, Snapshot};

use super::Style;
use crate::change::{Original, Part};
use crate::{Conflict, EditError};

/// For Razor, its tree is that of the derived C#, and its parts are in the markup.
pub(crate) struct Document<'s> {
    pub snapshot: &'s Snapshot,
    pub file: FileId,
    /// Its offsets are those of the file's outline, and its node ids are not.
    pub tree: Tree,
    pub original: Arc<Original>,
}

impl<'s> Document<'s> {
    pub fn new(snapshot: &'s Snapshot, file: FileId) -> Self {
        let outline = snapshot.outline(file);
        let source = snapshot.source(file);
        let written =
            source.origin.as_ref().map_or(source, |origin| &snapshot.markup()[origin.file]);
        let tree = sharpsight_syntax::parse(outline.text().clone(), &outline.options());
        Self { snapshot, file, tree, original: Original::of(written) }
    }

    pub fn text(&self) -> &str {
        self.tree.text()
    }

    pub fn is_markup(&self) -> bool {
        self.snapshot.source(self.file).origin.is_some()
    }

    /// The written text of a span. It is refused where nobody wrote that, as in generated code or in
    /// what a tag stands for.
    pub fn part(&self, span: Span) -> Result<Part, EditError> {
        let (snapshot, file) = (self.snapshot, self.file);
        let source = snapshot.source(file);
        if source.is_generated || source.origin.is_none() && source.is_synthetic {
            return Err(self.refusal(span.start, "this is generated, and cannot be edited"));
        }
        if source.origin.is_none() {
            return Ok(self.original.part(span));
        }
        // An insertion may stand at the very end of some code.
        let inside = if snapshot.is_authored(file, span.start) {
            span.start
        } else {
            span.start.saturating_sub(1)
        };
        let start = snapshot.authored_at(file, inside).1 + (span.start - inside);
        let written = Span::new(start, start + span.len());
        if !snapshot.is_authored(file, inside)
            || self.original.text.get(written.range()) != Some(&self.text()[span.range()])
        {
            return Err(
                self.refusal(span.start, "markup stands for this code, and cannot be edited as C#")
            );
        }
        Ok(self.original.part(written))
    }

    pub fn part_of(&self, node: Node) -> Result<Part, EditError> {
        self.part(node.span())
    }

    /// The innermost node that covers a span.
    pub fn node_covering(&self, span: Span) -> Node<'_> {
        let innermost = self.tree.node_at(span.start);
        let mut around = std::iter::once(innermost).chain(innermost.ancestors());
        around.find(|node| node.span().covers(span)).unwrap_or(self.tree.root())
    }

    /// Binds the code around an offset, to ask what its nodes mean.
    pub fn code_at(
        &self,
        offset: u32,
        control: &'s Control,
    ) -> Result<BoundCode<'s>, AnalysisError> {
        let code = self.snapshot.semantics(control).code_at(self.file, offset);
        code.map_err(|_| sharpsight_workspace::WorkspaceError::Cancelled.into())
    }

    /// The innermost site around an offset, in whose scope names there are looked up.
    pub fn site_at(&self, offset: u32) -> Option<&'s BodySite> {
        let outline = self.snapshot.outline(self.file);
        let extent = |site: &BodySite| outline.node(site.place.node).span();
        let around =
            self.snapshot.bodies(self.file).iter().filter(|site| extent(site).contains(offset));
        around.min_by_key(|site| (extent(site).len(), !site.span.contains(offset), site.span.len()))
    }

    pub fn style(&self) -> Style {
        Style::of(self)
    }

    pub fn location(&self, offset: u32) -> Location<'s> {
        Location::new(self.snapshot, self.file, offset)
    }

    /// The error of a refactoring that cannot be made, with its site and its reason.
    pub fn refusal(&self, offset: u32, reason: impl Into<String>) -> EditError {
        EditError::Refused(vec![Conflict::at(self.location(offset), reason)])
    }
}
