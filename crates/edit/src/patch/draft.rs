//! The new text of a declaration, parsed by itself.

use sharpsight_navigation::Written;
use sharpsight_syntax::{Kind, Node, Shape, Tree};

use crate::code::directives::directive_lines;

pub(super) struct Draft {
    /// The text inside a type, where the parser takes it for members.
    tree: Tree,
    /// Where the text starts in there.
    start: u32,
    length: u32,
}

impl Draft {
    /// Parses the text that is meant for the place of `old`, with every branch of its `#if`s.
    pub fn parse(text: &str, old: &Written) -> Self {
        let mut code = text.to_owned();
        for (start, line) in directive_lines(text) {
            let length = line.trim_end().len();
            code.replace_range(start as usize..start as usize + length, &" ".repeat(length));
        }
        let opening =
            if old.node.kind() == Kind::EnumMember { "enum _ {\n" } else { "class _ {\n" };
        let tree =
            sharpsight_syntax::parse(format!("{opening}{code}\n}}"), &old.node.tree().options());
        Self { tree, start: opening.len() as u32, length: text.len() as u32 }
    }

    pub fn declarations(&self) -> Vec<Written<'_>> {
        match self.tree.root().children().next().map(Node::shape) {
            Some(Shape::TypeDecl { members, .. }) => {
                members.iter().filter_map(Written::of).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether it declares `old` again. Its parameters may change, but not to those of another
    /// overload.
    pub fn redeclares(&self, old: &Written) -> bool {
        let siblings =
            old.node.parent().into_iter().flat_map(Node::children).filter_map(Written::of);
        let overloads: Vec<_> =
            siblings.filter(|it| it.is_namesake_of(old)).map(|it| it.parameter_types()).collect();
        self.declarations().iter().filter(|new| new.is_namesake_of(old)).any(|new| {
            new.parameter_types() == old.parameter_types()
                || !overloads.contains(&new.parameter_types())
        })
    }

    /// The declarations that could take the place of `old`, by the best evidence that there is: its
    /// signature, else its name, else being the same sort of thing.
    pub fn successors_of(&self, old: &Written) -> Vec<Written<'_>> {
        let mut found = self.declarations();
        if found.iter().any(|new| new.is_namesake_of(old)) {
            found.retain(|new| new.is_namesake_of(old));
            if found.iter().any(|new| new.parameter_types() == old.parameter_types()) {
                found.retain(|new| new.parameter_types() == old.parameter_types());
            }
            return found;
        }
        // A statement is no declaration, though the parser makes a constructor of `Foo();` and of
        // `return Foo(2);`.
        let owner = old.node.parent().and_then(Written::of).map(|owner| owner.name());
        let is_plausible =
            |new: &Written| new.node.kind() != Kind::Constructor || Some(new.name()) == owner;
        let is_sound = self.tree.errors().is_empty();
        found.retain(|new| new.is_type() == old.is_type() && is_plausible(new) && is_sound);
        found
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root()
    }

    /// Where the text has what the tree has at an offset.
    pub fn offset_in_text(&self, at: u32) -> u32 {
        at.saturating_sub(self.start).min(self.length)
    }
}
