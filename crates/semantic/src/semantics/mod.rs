//! [`Semantics`]: the one way in which other crates have code bound.
//!
//! A [`Model`] knows declarations, and outlives edits to bodies. Binding needs two more things: the
//! current text of each file, and a way to stop when the request is cancelled. `Semantics` holds
//! the three together. It keeps nothing that it binds, so it is free to make and to copy.
//!
//! | To learn                                       | Ask                       |
//! |------------------------------------------------|---------------------------|
//! | What a body refers to, or how it runs          | [`Semantics::body`]       |
//! | The same for a few places, as a search does    | [`Semantics::body_around`]|
//! | What the syntax at a place means, and its type | [`Semantics::code_at`]    |
//! | How a declaration is marked                    | [`Semantics::attributes`] |

mod attributes;
mod calls;
mod expressions;
mod matching;
mod visible;
mod writing;

use std::sync::atomic::{AtomicBool, Ordering};

pub use attributes::{Attribute, AttributeArgument};
pub use calls::ArgumentFacts;
pub use expressions::ExpressionFacts;
pub use matching::{BoundCode, BoundRef};
use sharpsight_syntax::Tree;
pub use visible::{Qualifier, Visible};
pub use writing::TypeName;

use crate::{Body, BodyKind, BodySite, FileId, Model, NullFlow};

/// Gives each file of a model as it is now.
pub trait Outlines: Sync {
    /// The file's current outline. Its declarations must be the ones that the model was built
    /// from, though its bodies and positions may differ.
    fn outline(&self, file: FileId) -> &Tree;
}

impl Outlines for Model {
    fn outline(&self, file: FileId) -> &Tree {
        self.tree(file)
    }
}

/// The request was cancelled before binding had finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

/// Binds code on demand, for one request.
#[derive(Clone, Copy)]
pub struct Semantics<'a> {
    model: &'a Model,
    outlines: &'a dyn Outlines,
    cancellation: Option<&'a AtomicBool>,
}

impl<'a> Semantics<'a> {
    /// Binds the files as `outlines` gives them.
    pub fn new(model: &'a Model, outlines: &'a dyn Outlines) -> Self {
        Self { model, outlines, cancellation: None }
    }

    /// Binds the files as they were when the model was built.
    pub fn as_built(model: &'a Model) -> Self {
        Self::new(model, model)
    }

    /// Makes binding fail with [`Cancelled`] once `flag` is set.
    pub fn cancelled_by(self, flag: &'a AtomicBool) -> Self {
        Self { cancellation: Some(flag), ..self }
    }

    pub fn model(self) -> &'a Model {
        self.model
    }

    /// Binds one of the sites that [`Model::bodies`] lists.
    pub fn body(self, site: &BodySite) -> Result<Body, Cancelled> {
        self.bind(site, None)
    }

    /// Binds only the statements that hold one of the sorted `offsets`, and the declarations that
    /// those need. The other statements come out as [`Bound::Absent`](crate::Bound::Absent).
    pub fn body_around(self, site: &BodySite, offsets: &[u32]) -> Result<Body, Cancelled> {
        self.bind(site, Some(offsets))
    }

    /// Binds a site to its end even if the request is cancelled. It is for a caller that cannot
    /// fail, and that binds one small site or checks for cancellation between sites.
    pub fn uninterrupted_body(self, site: &BodySite) -> Body {
        self.model.bind(self.tree(site.place.file), site, None)
    }

    /// The null state of each expression in `body`, which must be the whole body of `site`.
    pub fn null_flow(self, site: &BodySite, body: &Body) -> NullFlow {
        self.model.null_flow(self.tree(site.place.file), site, body)
    }

    /// Binds the code around an offset, to answer questions about its syntax nodes.
    pub fn code_at(self, file: FileId, offset: u32) -> Result<BoundCode<'a>, Cancelled> {
        let sites = self.model.bodies(file, self.tree(file));
        self.code_of(sites.into_iter().filter(|site| site.span.contains(offset)))
    }

    /// Binds all the code in a file, to answer questions about its syntax nodes.
    pub fn code_in(self, file: FileId) -> Result<BoundCode<'a>, Cancelled> {
        self.code_of(self.model.bodies(file, self.tree(file)))
    }

    /// Binds some sites of one file, to answer questions about their syntax nodes.
    pub fn code_of(
        self,
        sites: impl IntoIterator<Item = BodySite>,
    ) -> Result<BoundCode<'a>, Cancelled> {
        let mut code = BoundCode::new(self);
        for site in sites.into_iter().filter(|it| !matches!(it.kind, BodyKind::Doc { .. })) {
            code.add(site, self.body(&site)?);
        }
        Ok(code)
    }

    fn bind(self, site: &BodySite, focus: Option<&[u32]>) -> Result<Body, Cancelled> {
        let tree = self.tree(site.place.file);
        let body = self.model.bind_around(tree, site, focus, self.cancellation);
        // A cancelled binder leaves the remaining calls unresolved, and nothing in the body tells
        // those from real errors.
        if self.cancellation.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Cancelled);
        }
        Ok(body)
    }

    pub(crate) fn tree(self, file: FileId) -> &'a Tree {
        self.outlines.outline(file)
    }
}
