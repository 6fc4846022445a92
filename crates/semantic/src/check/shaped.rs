//! A bound body whose shapes are worked out once, since every rule asks for every node's.

use std::ops::Deref;

use crate::{Body, Bound, BoundId};

pub(super) struct ShapedBody<'a> {
    body: &'a Body,
    /// By the number of the node. Nodes of discarded trials have none.
    shapes: Vec<Option<Bound<'a>>>,
}

impl<'a> ShapedBody<'a> {
    pub fn of(body: &'a Body) -> Self {
        let mut shapes = vec![None; body.nodes.len()];
        for id in body.descendants() {
            shapes[id.0 as usize] = Some(body.shape(id));
        }
        Self { body, shapes }
    }

    #[inline]
    pub fn shape(&self, id: BoundId) -> Bound<'a> {
        self.shapes[id.0 as usize].unwrap_or_else(|| self.body.shape(id))
    }
}

impl Deref for ShapedBody<'_> {
    type Target = Body;

    fn deref(&self) -> &Body {
        self.body
    }
}
