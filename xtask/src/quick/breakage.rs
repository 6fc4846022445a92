//! Edits of the kinds that break code, drawn from syntax alone.

use sharpsight_syntax::{Kind, Node, Shape, Span, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breakage {
    MemberDeleted,
    MemberMisspelt,
    UseMisspelt,
    ArgumentDropped,
    TypeChanged,
}

pub struct Splice {
    pub span: Span,
    pub text: String,
    /// The name of the declaration that changes, which other files may use.
    pub declared: Option<String>,
}

impl Breakage {
    pub const ALL: [Self; 5] = [
        Self::MemberDeleted,
        Self::MemberMisspelt,
        Self::UseMisspelt,
        Self::ArgumentDropped,
        Self::TypeChanged,
    ];

    /// Every way to do this to a file.
    pub fn splices(self, tree: &Tree) -> Vec<Splice> {
        tree.root().descendants().filter_map(|node| self.splice(node)).collect()
    }

    fn splice(self, node: Node) -> Option<Splice> {
        let misspelt = |span: Span| (span, format!("{}x", &node.tree().text()[span.range()]));
        let declared =
            |node| member_name(node).map(|span| node.tree().text()[span.range()].to_owned());
        let ((span, text), declared) = match (self, node.shape()) {
            (Self::MemberDeleted, _) => ((node.span(), String::new()), Some(declared(node)?)),
            (Self::MemberMisspelt, _) => (misspelt(member_name(node)?), declared(node)),
            (Self::UseMisspelt, Shape::MemberAccess { name, .. }) if is_in_code(node) => {
                match name.shape() {
                    Shape::Name { ident, .. } => (misspelt(ident.span()), None),
                    _ => return None,
                }
            }
            (Self::ArgumentDropped, Shape::Invocation { args, .. }) => {
                let last = args.last()?.span();
                let start = args
                    .len()
                    .checked_sub(2)
                    .and_then(|at| args.get(at))
                    .map_or(last.start, |it| it.span().end);
                ((Span::new(start, last.end), String::new()), None)
            }
            (
                Self::TypeChanged,
                Shape::Method { return_type: ty, .. }
                | Shape::Property { ty, .. }
                | Shape::Field { ty, .. }
                | Shape::Parameter { ty: Some(ty), .. },
            ) => {
                let member = std::iter::once(node).chain(node.parent()).find_map(declared)?;
                (
                    (
                        ty.span(),
                        if ty.text().starts_with("string") { "int" } else { "string" }.to_owned(),
                    ),
                    Some(member),
                )
            }
            _ => return None,
        };
        Some(Splice { span, text, declared })
    }
}

fn member_name(node: Node) -> Option<Span> {
    match node.shape() {
        Shape::Method { name, .. } | Shape::Property { name, params: None, .. } => {
            Some(name.span())
        }
        Shape::Field { declarators, .. } => match declarators.first()?.shape() {
            Shape::Declarator { name, .. } => Some(name.span()),
            _ => None,
        },
        _ => None,
    }
}

fn is_in_code(node: Node) -> bool {
    node.ancestors().any(|outer| matches!(outer.kind(), Kind::Block | Kind::Arrow))
}
