//! [`Style`]: how a file is laid out. What the file itself shows wins over `.editorconfig`, which
//! speaks where the file has no example.

use sharpsight_check::editor_setting;
use sharpsight_syntax::{Kind, Node, Shape};

use super::Document;
use super::layout::{indentation, line_before, starts_line};

#[derive(Clone)]
pub(crate) struct Style {
    /// One level of indentation.
    pub indent: String,
    /// Whether the `{` of a method stands on a line of its own.
    pub has_own_brace_line: bool,
    pub prefers_var: bool,
    /// Whether a private member says `private`.
    pub spells_private: bool,
}

/// What most of some examples show, if there are any.
fn majority(examples: impl Iterator<Item = bool>) -> Option<bool> {
    let (yes, no): (Vec<_>, Vec<_>) = examples.partition(|&example| example);
    (yes.len() + no.len() > 0).then_some(yes.len() >= no.len())
}

impl Style {
    pub(super) fn of(document: &Document) -> Self {
        let (text, nodes) = (document.text(), || document.tree.root().descendants());
        let setting = |key| editor_setting(document.snapshot, document.file, key);
        let is_written =
            |node: &Node| document.snapshot.is_authored(document.file, node.span().start);
        let blocks = || nodes().filter(|node| node.kind() == Kind::Block).filter(is_written);

        let step = |block: Node| {
            let first = block.children().next().filter(|it| starts_line(text, it.span().start))?;
            let outer = indentation(line_before(text, block.span().start));
            line_before(text, first.span().start)
                .strip_prefix(outer)
                .filter(|step| !step.is_empty())
        };
        let step_of_type = |node: Node| {
            let Shape::TypeDecl { members, .. } = node.shape() else { return None };
            let first = members
                .first()
                .filter(|it| is_written(it) && starts_line(text, it.span().start))?;
            let outer = indentation(line_before(text, node.span().start));
            line_before(text, first.span().start)
                .strip_prefix(outer)
                .filter(|step| !step.is_empty())
        };
        let configured = || match setting("indent_style") {
            Some("tab") => "\t".to_owned(),
            _ => " ".repeat(
                setting("indent_size")
                    .and_then(|size| size.parse().ok())
                    .filter(|&size| size <= 16)
                    .unwrap_or(4),
            ),
        };
        let long_blocks = blocks().filter(|block| block.text().contains('\n'));
        let uses_var = |node: Node| match node.shape() {
            Shape::LocalDeclaration { ty, .. } => Some(ty.text() == "var"),
            _ => None,
        };
        let says_private = |node: Node| match node.shape() {
            Shape::Method { modifiers, interface: None, .. } | Shape::Field { modifiers, .. } => {
                use sharpsight_syntax::Modifiers;
                let is_wider = modifiers
                    .intersects(Modifiers::PUBLIC | Modifiers::INTERNAL | Modifiers::PROTECTED);
                (!is_wider).then(|| modifiers.contains(Modifiers::PRIVATE))
            }
            _ => None,
        };
        Self {
            indent: blocks()
                .find_map(step)
                .or_else(|| nodes().find_map(step_of_type))
                .map_or_else(configured, str::to_owned),
            has_own_brace_line: majority(
                long_blocks.map(|block| starts_line(text, block.span().start)),
            )
            .unwrap_or_else(|| setting("csharp_new_line_before_open_brace") != Some("none")),
            prefers_var: majority(nodes().filter(is_written).filter_map(uses_var)).unwrap_or_else(
                || !setting("csharp_style_var_elsewhere").is_some_and(|it| it.starts_with("false")),
            ),
            spells_private: majority(nodes().filter(is_written).filter_map(says_private))
                .unwrap_or_else(|| {
                    !setting("dotnet_style_require_accessibility_modifiers")
                        .is_some_and(|it| it.starts_with("omit"))
                }),
        }
    }

    /// What comes between a header and the first line of its block, for a header at an indentation.
    pub fn opening(&self, indentation: &str) -> String {
        if self.has_own_brace_line { format!("\n{indentation}{{") } else { " {".to_owned() }
    }
}
