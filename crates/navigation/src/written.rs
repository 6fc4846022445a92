//! Declarations as the syntax has them, local functions included, for edits that must name exactly
//! one.

use sharpsight_syntax::{Kind, Node, Shape, Span, Tree};

/// A type, a member or a local function.
#[derive(Clone, Copy)]
pub struct Written<'t> {
    pub node: Node<'t>,
    /// Its name, or what stands for one: an operator's sign, a conversion's type. A field's is that
    /// of its first variable.
    pub name: Span,
}

impl<'t> Written<'t> {
    /// `None` for any other node, and for a declaration whose name has not been typed.
    pub fn of(node: Node<'t>) -> Option<Self> {
        let name = match node.shape() {
            Shape::TypeDecl { name, .. }
            | Shape::Delegate { name, .. }
            | Shape::EnumMember { name, .. }
            | Shape::Method { name, .. }
            | Shape::LocalFunction { name, .. }
            | Shape::Constructor { name, .. }
            | Shape::Destructor { name, .. }
            | Shape::Property { name, .. } => name.span(),
            Shape::Field { declarators, .. } => match declarators.first()?.shape() {
                Shape::Declarator { name, .. } => name.span(),
                _ => return None,
            },
            Shape::Operator { op_at, .. } => {
                let rest = &node.tree().text()[op_at as usize..];
                Span::new(op_at, op_at + rest.find(['(', ' ']).unwrap_or(0) as u32)
            }
            Shape::Conversion { ty, .. } => ty.span(),
            _ => return None,
        };
        (!name.is_empty()).then_some(Self { node, name })
    }

    /// All those of a tree whose bodies are parsed, outer ones first.
    pub fn all_in(tree: &'t Tree) -> impl Iterator<Item = Self> {
        tree.root().descendants().filter_map(Self::of)
    }

    /// Those that a line names. Failing that, the one whose doc comment, attributes or modifiers
    /// are on the line.
    pub fn on_line(tree: &'t Tree, line: u32) -> Vec<Self> {
        let line_of = |offset| tree.line_index().line(offset);
        let named: Vec<_> =
            Self::all_in(tree).filter(|it| line_of(it.name.start) == line).collect();
        if !named.is_empty() {
            return named;
        }
        Self::all_in(tree)
            .filter(|it| (line_of(it.top())..line_of(it.name.start)).contains(&line))
            .collect()
    }

    /// Where it starts, with its doc comment.
    pub fn top(&self) -> u32 {
        self.node.tree().doc_comment(self.node).map_or(self.node.span(), |doc| doc.span).start
    }

    pub fn name(&self) -> &'t str {
        self.node.tree().text()[self.name.range()].trim_start_matches('@')
    }

    pub fn is_type(&self) -> bool {
        matches!(self.node.kind(), Kind::TypeDecl | Kind::Delegate)
    }

    /// Whether two declare the same name as the same sort of thing. `Foo(1);` reads as a
    /// constructor, and so is no namesake of a method.
    pub fn is_namesake_of(&self, other: &Written) -> bool {
        let sort = |it: &Written| (it.is_type(), it.node.kind() == Kind::Constructor);
        self.name() == other.name() && sort(self) == sort(other)
    }

    /// The types of its parameters as they are spelled, which tells overloads apart.
    pub fn parameter_types(&self) -> Vec<&'t str> {
        let type_of = |node: Node<'t>| match node.shape() {
            Shape::Parameter { ty, .. } => ty.map(Node::text),
            _ => None,
        };
        self.node.children().filter_map(type_of).collect()
    }
}
