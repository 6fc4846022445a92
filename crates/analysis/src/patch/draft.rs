//! The new text of a declaration, parsed by itself.

use sharpsight_syntax::{Kind, Node, ParseOptions, Shape, Tree};

use crate::written::Written;

pub(super) struct Draft {
    /// The text inside a type, where the parser takes it for members.
    tree: Tree,
    /// Where the text starts in there.
    start: u32,
    length: usize,
}

impl Draft {
    /// `replaces` is the kind of node that the text is for.
    pub fn parse(text: &str, replaces: Kind, options: &ParseOptions) -> Self {
        let opening = if replaces == Kind::EnumMember { "enum _ {\n" } else { "class _ {\n" };
        let tree = sharpsight_syntax::parse(format!("{opening}{text}\n}}"), options);
        Self { tree, start: opening.len() as u32, length: text.len() }
    }

    pub fn declarations(&self) -> Vec<Written<'_>> {
        match self.tree.root().children().next().map(Node::shape) {
            Some(Shape::TypeDecl { members, .. }) => members.iter().filter_map(Written::of).collect(),
            _ => Vec::new(),
        }
    }

    pub fn redeclares(&self, old: &Written) -> bool {
        self.declarations().iter().any(|new| new.is_namesake_of(old))
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root()
    }

    /// Where the text has what the tree has at an offset.
    pub fn offset_in_text(&self, at: u32) -> usize {
        (at.saturating_sub(self.start) as usize).min(self.length)
    }
}
