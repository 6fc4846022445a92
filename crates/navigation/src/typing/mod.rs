//! Help at a cursor, in code that is half typed: which names may stand there, and which overloads
//! the call around it has.
//!
//! `cart.` parses badly, and may swallow the next line. So the text is first made whole, as
//! `cart.x;`, in a snapshot of its own. That costs little, since an edit to a body keeps the model.

mod completion;
mod overloads;

use std::path::Path;
use std::sync::Arc;

use sharpsight_semantic::{BodySite, Bound, FileId, Qualifier, Role, Symbol};
use sharpsight_syntax::{Kind, Node, Shape, Tree};
use sharpsight_workspace::{Control, Edit, Snapshot};

pub use self::completion::{Completion, completions};
pub use self::overloads::{Overload, Overloads, overloads};
use crate::error::AnalysisError;

/// It stands where a name is yet to be typed.
const PLACEHOLDER: &str = "x";

/// An offset in a C# or Razor file.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub snapshot: &'a Arc<Snapshot>,
    pub path: &'a Path,
    pub offset: u32,
}

impl Cursor<'_> {
    /// The text before the cursor, and that after it.
    fn sides(&self) -> (&str, &str) {
        let text = self.snapshot.written_source(self.path).map_or("", |source| &source.text);
        text.split_at_checked(self.offset as usize).unwrap_or_default()
    }
}

/// The code with some text put in at a cursor.
struct Mended<'c> {
    snapshot: Arc<Snapshot>,
    file: FileId,
    /// Where the text went in, in the C# of `file`.
    offset: u32,
    /// The full syntax of the body there, if it is in one.
    body: Option<Tree>,
    control: &'c Control,
}

impl<'c> Mended<'c> {
    /// It gives `None` where the cursor is in no code that is compiled.
    fn new(
        cursor: Cursor,
        inserted: &str,
        control: &'c Control,
    ) -> Result<Option<Self>, AnalysisError> {
        let (before, after) = cursor.sides();
        let snapshot = match inserted {
            "" => cursor.snapshot.clone(),
            _ => cursor.snapshot.with_edits(
                &[Edit::text(cursor.path, &format!("{before}{inserted}{after}"))],
                control,
            )?,
        };
        let Some((file, offset)) = locate(&snapshot, cursor) else { return Ok(None) };
        let outline = snapshot.outline(file);
        let around = outline.node_at(offset.saturating_sub(1));
        let body = (around.kind() == Kind::Deferred).then(|| outline.parse_deferred(around));
        Ok(Some(Self { snapshot, file, offset, body, control }))
    }

    fn node_at(&self, offset: u32) -> Node<'_> {
        self.body.as_ref().unwrap_or(self.snapshot.outline(self.file)).node_at(offset)
    }

    /// The innermost site around the cursor. Between members, that is one of the type's own.
    fn site(&self) -> Option<&BodySite> {
        let (tree, sites) = (self.snapshot.outline(self.file), self.snapshot.bodies(self.file));
        let declaration = |site: &BodySite| tree.node(site.place.node).span();
        let around = sites.iter().filter(|site| declaration(site).contains(self.offset));
        let innermost =
            around.min_by_key(|site| (declaration(site).len(), !site.span.contains(self.offset)));
        innermost.or(sites.last())
    }

    /// What a name or an expression means, where a dot follows it.
    fn qualifier(&self, node: Node) -> Result<Option<Qualifier>, AnalysisError> {
        let (snapshot, model) = (&self.snapshot, self.snapshot.model());
        let value = match node.kind() {
            Kind::ConditionalReceiver => receiver_of_chain(node).unwrap_or(node),
            _ => node,
        };
        let code = snapshot.semantics(self.control).code_at(self.file, value.span().start)?;
        let bound = code.node_at(value).or_else(|| code.outermost_spanning(value.span()));
        let ty = bound.and_then(|it| it.node().ty).filter(|&ty| !model.is_unknown(ty));
        match (bound.map(|it| it.shape()), ty) {
            (Some(Bound::Namespace(namespace)), _) => {
                return Ok(Some(Qualifier::Namespace(namespace.name)));
            }
            (Some(Bound::Type), Some(ty)) => return Ok(Some(Qualifier::Type(ty))),
            (Some(Bound::Base), Some(ty)) => return Ok(Some(Qualifier::Base(ty))),
            (_, Some(ty)) if value != node => {
                return Ok(Some(Qualifier::Value(model.strip_nullable(ty))));
            }
            (_, Some(ty)) => return Ok(Some(Qualifier::Value(ty))),
            _ => {}
        }
        // Where a type is expected, its names have no bound nodes.
        let last = match node.shape() {
            Shape::MemberAccess { name, .. } => name,
            _ => node,
        };
        let at = last.span().start;
        for (index, site) in snapshot.bodies(self.file).iter().enumerate() {
            if !site.span.contains(at) {
                continue;
            }
            let uses = &snapshot.facts(self.file, index, self.control)?.uses;
            for used in uses.iter().filter(|it| it.site.start == at && it.role == Role::Name) {
                match used.target {
                    Ok(Symbol::Namespace(name)) => return Ok(Some(Qualifier::Namespace(name))),
                    Ok(Symbol::Type(id)) => {
                        return Ok(Some(Qualifier::Type(model.instance_type(id))));
                    }
                    _ => {}
                }
            }
        }
        Ok(None)
    }
}

/// A compilation's copy of the file in which the cursor is in active code, and the offset there.
fn locate(snapshot: &Snapshot, cursor: Cursor) -> Option<(FileId, u32)> {
    let document = snapshot.files().iter().find(|file| file.path == cursor.path)?;
    let offset = match &document.origin {
        // The character before the cursor is the one that is surely code.
        Some(origin) => origin.generated_offset(cursor.offset.checked_sub(1)?)? + 1,
        None => cursor.offset,
    };
    let is_active = |&file: &FileId| {
        !snapshot.outline(file).inactive_spans().iter().any(|span| span.contains(offset))
    };
    Some((document.ids.iter().copied().find(is_active)?, offset))
}

/// The `cart` of `cart?.Total`, given the empty node that stands for it after the `?`.
fn receiver_of_chain(placeholder: Node) -> Option<Node> {
    placeholder.ancestors().find_map(|node| match node.shape() {
        Shape::ConditionalAccess { target, access }
            if access.span().start == placeholder.span().start =>
        {
            Some(target)
        }
        _ => None,
    })
}
