//! Finds whole words in source text, and the aliases that `using` directives give to one.

use sharpsight_syntax::{Kind, Node, Shape, Tree, occurrences};

/// The offset of each `new` that may be a `new(...)`: it is followed by a parenthesis, or by a
/// comment or a directive that may stand before one.
pub(super) fn untyped_creations(text: &str) -> impl Iterator<Item = usize> {
    let may_open = |c: char| matches!(c, '(' | '/' | '#') || !c.is_ascii_graphic();
    occurrences(text, "new")
        .filter(move |at| text[at + "new".len()..].trim_start().starts_with(may_open))
}

/// The aliases whose targets have the word: `Lines` for `using Lines = List<Line>;` and `Line`.
pub(super) fn aliases_in(tree: &Tree, word: &str) -> Vec<String> {
    let is_the_word = |node: Node| {
        matches!(node.shape(), Shape::Name { ident, .. } if ident.name() == word)
            || node.text() == word
    };
    let holds_usings = |node: Node| matches!(node.kind(), Kind::CompilationUnit | Kind::Namespace);
    let mut aliases = Vec::new();
    for node in tree.root().descendants_where(holds_usings) {
        if let Shape::UsingDirective { alias: Some(alias), target, .. } = node.shape()
            && target.descendants().any(is_the_word)
        {
            aliases.push(alias.name().to_string());
        }
    }
    aliases
}
