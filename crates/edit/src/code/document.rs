//! [`Document`]: one file of one compilation, with all its bodies parsed.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use sharpsight_navigation::{AnalysisError, Location};
use sharpsight_semantic::{BodySite, BoundCode, FileId};
use sharpsight_syntax::{Node, NodeId, Span, Tree};
use sharpsight_workspace::{Control, Snapshot};

use super::Style;
use crate::change::{Original, Part};
use crate::{Conflict, EditError};

/// For Razor, its tree is that of the derived C#, and its parts are in the markup.
pub(crate) struct Document<'s> {
    pub snapshot: &'s Snapshot,
    pub file: FileId,
    /// Its offsets are those of the file's outline, and its node ids are not.
    pub tree: Arc<Tree>,
    pub original: Arc<Original>,
    style: OnceLock<Style>,
    /// The positions of the file's sites, by the node of the outline that declares each.
    sites: OnceLock<FxHashMap<NodeId, Vec<usize>>>,
    /// The sites that were bound last, by their spans. Uses come in order, and many may share a body.
    last_bound: Mutex<Option<(Vec<Span>, Arc<BoundCode<'s>>)>>,
}

impl<'s> Document<'s> {
    pub fn new(snapshot: &'s Snapshot, file: FileId) -> Self {
        let source = snapshot.source(file);
        let written =
            source.origin.as_ref().map_or(source, |origin| &snapshot.markup()[origin.file]);
        Self {
            snapshot,
            file,
            tree: snapshot.whole_tree(file),
            original: Original::of(written),
            style: OnceLock::new(),
            sites: OnceLock::new(),
            last_bound: Mutex::default(),
        }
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
    ) -> Result<Arc<BoundCode<'s>>, AnalysisError> {
        control.check()?;
        let sites = self.snapshot.bodies(self.file).iter().filter(|it| it.span.contains(offset));
        let sites: Vec<_> = sites.copied().collect();
        let spans: Vec<_> = sites.iter().map(|site| site.span).collect();
        if let Some((_, code)) = self.last_bound.lock().as_ref().filter(|it| it.0 == spans) {
            return Ok(code.clone());
        }
        let code = self.snapshot.semantics(control).code_of(sites);
        let code = Arc::new(code.map_err(|_| sharpsight_workspace::WorkspaceError::Cancelled)?);
        *self.last_bound.lock() = Some((spans, code.clone()));
        Ok(code)
    }

    /// The innermost site around an offset, in whose scope names there are looked up.
    pub fn site_at(&self, offset: u32) -> Option<&'s BodySite> {
        let outline = self.snapshot.outline(self.file);
        let sites = self.snapshot.bodies(self.file);
        let by_node = self.sites.get_or_init(|| {
            let mut by_node = FxHashMap::<_, Vec<_>>::default();
            for (position, site) in sites.iter().enumerate() {
                by_node.entry(site.place.node).or_default().push(position);
            }
            by_node
        });
        let innermost = outline.node_at(offset);
        let nodes = std::iter::once(innermost).chain(innermost.ancestors());
        let around = nodes.filter(|node| node.span().contains(offset));
        let positions = around.filter_map(|node| by_node.get(&node.id())).flatten();
        let nearness = |&&position: &&usize| {
            let site = &sites[position];
            let extent = outline.node(site.place.node).span();
            (extent.len(), !site.span.contains(offset), site.span.len(), position)
        };
        positions.min_by_key(nearness).map(|&position| &sites[position])
    }

    pub fn style(&self) -> Style {
        self.style.get_or_init(|| Style::of(self)).clone()
    }

    pub fn location(&self, offset: u32) -> Location<'s> {
        Location::new(self.snapshot, self.file, offset)
    }

    /// The error of a refactoring that cannot be made, with its site and its reason.
    pub fn refusal(&self, offset: u32, reason: impl Into<String>) -> EditError {
        EditError::Refused(vec![Conflict::at(self.location(offset), reason)])
    }
}
