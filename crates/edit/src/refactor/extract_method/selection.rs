//! Finds the statements that some lines hold, or the expression between two columns.

use sharpsight_navigation::{AnalysisError, At, ErrorKind, Scope, spot_of};
use sharpsight_syntax::{Kind, Node, Shape, Span};

use crate::EditError;
use crate::code::Document;
use crate::code::layout::{line_after, line_before};

#[derive(Clone, Copy)]
pub struct Lines {
    pub start: u32,
    pub end: u32,
    /// For an expression, its first column and the one after its last.
    pub columns: Option<(u32, u32)>,
}

pub(super) struct Selection<'t> {
    /// Some statements in a row, or one expression.
    pub nodes: Vec<Node<'t>>,
    pub is_expression: bool,
    /// Their text, with the comments on the selected lines.
    pub span: Span,
}

fn invalid(message: String) -> EditError {
    AnalysisError::new(ErrorKind::PositionInvalid, message).into()
}

/// The document that has the first line as active code, and where that line's code starts.
pub(super) fn start_of(scope: &Scope, file: &str, lines: Lines) -> Result<At, EditError> {
    if lines.end < lines.start {
        return Err(invalid(format!("endLine {} is before startLine {}", lines.end, lines.start)));
    }
    line_start(scope, file, lines.start)
}

fn line_start(scope: &Scope, file: &str, line: u32) -> Result<At, EditError> {
    let spot = spot_of(scope, &format!("{file}:{line}"))?;
    spot.map(|spot| (spot.file, spot.line_start))
        .ok_or_else(|| invalid(format!("{file} has no line {line}")))
}

fn is_statement(node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    match parent.shape() {
        Shape::Block { .. } | Shape::GlobalStatement { .. } => true,
        Shape::SwitchSection { .. } => node.kind() != Kind::SwitchLabel,
        Shape::If { condition, .. } => node != condition,
        Shape::While { body, .. }
        | Shape::Do { body, .. }
        | Shape::For { body, .. }
        | Shape::ForEach { body, .. }
        | Shape::Lock { body, .. }
        | Shape::Using { body, .. }
        | Shape::Fixed { body, .. } => node == body,
        _ => false,
    }
}

/// The list that a statement is in. Top-level statements are all in one.
fn holder(statement: Node) -> Option<Node> {
    let parent = statement.parent()?;
    if parent.kind() == Kind::GlobalStatement { parent.parent() } else { Some(parent) }
}

impl<'t> Selection<'t> {
    pub fn find(
        scope: &Scope,
        document: &'t Document,
        file: &str,
        lines: Lines,
    ) -> Result<Self, EditError> {
        let text = document.text();
        let ((_, first), (_, last)) =
            (line_start(scope, file, lines.start)?, line_start(scope, file, lines.end)?);
        let at_column = |code: u32, column: u32| {
            let own_column = document.location(code).column;
            let rest = line_after(text, code);
            let mut units = rest.char_indices().scan(own_column, |next, (at, c)| {
                Some((std::mem::replace(next, *next + c.len_utf16() as u32), at))
            });
            code + units.find(|&(own, _)| own >= column).map_or(rest.len(), |(_, at)| at) as u32
        };
        let (start, end) = match lines.columns {
            Some((from, to)) => (at_column(first, from), at_column(last, to)),
            None => (first, at_column(last, u32::MAX)),
        };
        let written = text.get(start as usize..end as usize).unwrap_or_default();
        let start = start + (written.len() - written.trim_start().len()) as u32;
        let range = Span::new(start, start + written.trim().len() as u32);
        let selection =
            Self::statements(document, range).or_else(|| Self::expression(document, range));
        let selection = selection.ok_or_else(|| {
            document.refusal(start, "the selection is no whole statements and no whole expression")
        })?;
        let selection = selection.without_last_jump();
        let selection = selection.value_of_initialization().unwrap_or(selection);
        let is_conditional = |line: &str| {
            ["#if", "#el", "#endif"].iter().any(|it| line.trim_start().starts_with(it))
        };
        if text[selection.span.range()].lines().any(is_conditional) {
            return Err(document.refusal(
                start,
                "the selection has an #if, whose branches may need other parameters",
            ));
        }
        Ok(selection)
    }

    fn statements(document: &'t Document, range: Span) -> Option<Self> {
        // The braces of a block that is selected whole stay where they are.
        let is_taken = |node: Node| {
            is_statement(node)
                && range.covers(node.span())
                && (node.kind() != Kind::Block
                    || node.parent().is_some_and(|it| it.kind() == Kind::Block))
        };
        let overlaps = |node: Node| node.span().start < range.end && range.start < node.span().end;
        let all = document.tree.root().descendants_where(|node| overlaps(node) && !is_taken(node));
        let nodes: Vec<_> = all.filter(|&node| is_taken(node)).collect();
        let (Some(&first), Some(&last)) = (nodes.first(), nodes.last()) else { return None };
        let code = Span::new(first.span().start, last.span().end);
        let tokens = document.tree.token_spans();
        let around: Vec<_> =
            tokens.iter().filter(|&&token| range.covers(token) && !code.covers(token)).collect();
        let is_in_one_list = nodes.iter().all(|&node| holder(node) == holder(first));
        let is_on_own_line =
            |token: Span| line_before(document.text(), token.start).trim().is_empty();
        let is_stray = |token: &&&Span| !matches!(&document.text()[token.range()], "{" | "}");
        // `void Pay() { Charge(); }` on one line stands for its statements.
        let is_in_one_line = !document.text()[range.range()].contains('\n')
            && first
                .parent()
                .is_some_and(|it| it.kind() == Kind::Block && !is_on_own_line(it.span()));
        if !is_in_one_list || around.iter().any(|token| is_stray(&token)) && !is_in_one_line {
            return None;
        }
        let start = if around.iter().any(|token| token.start < code.start) {
            code.start
        } else {
            range.start
        };
        let end =
            if around.iter().any(|token| token.start >= code.end) { code.end } else { range.end };
        let starts_with_directive = document.text()[start as usize..].starts_with('#');
        Some(Self {
            nodes,
            is_expression: false,
            span: Span::new(if starts_with_directive { code.start } else { start }, end),
        })
    }

    /// The expression with just that text, or the `=> value` that is all of some lines.
    fn expression(document: &'t Document, range: Span) -> Option<Self> {
        let written = &document.text()[range.range()];
        let bare = written.trim_start_matches("=>").trim_start();
        let start = range.end - bare.len() as u32;
        let span = Span::new(start, start + bare.trim_end_matches([';', ',']).len() as u32);
        let mut node = Some(document.node_covering(span))
            .filter(|node| node.span() == span && !is_statement(*node))?;
        while let Shape::Parenthesized { expr } | Shape::Argument { name: None, expr, .. } =
            node.shape()
        {
            node = expr;
        }
        Some(Self { nodes: vec![node], is_expression: true, span: node.span() })
    }

    /// A `break` or a `continue` at the end stays with the caller.
    fn without_last_jump(mut self) -> Self {
        if let [.., before, last] = self.nodes[..]
            && matches!(last.kind(), Kind::Break | Kind::Continue)
        {
            self.span = Span::new(self.span.start, before.span().end);
            self.nodes.pop();
        }
        self
    }

    /// The value in a constructor's lone `total = Sum();`. The assignment stays, since only there may
    /// it set what is read-only, and only there does it count as initializing a member.
    fn value_of_initialization(&self) -> Option<Self> {
        let [statement] = self.nodes[..] else { return None };
        let Shape::ExpressionStatement { expr } = statement.shape() else { return None };
        let Shape::Assignment { right, .. } = expr.shape() else { return None };
        let is_in_constructor = statement.ancestors().any(|it| it.kind() == Kind::Constructor);
        is_in_constructor.then(|| Self {
            nodes: vec![right],
            is_expression: true,
            span: right.span(),
        })
    }

    /// Whether no statement follows in the same list.
    pub fn ends_block(&self) -> bool {
        let Some(&last) = self.nodes.last() else { return true };
        let mut later = holder(last)
            .into_iter()
            .flat_map(Node::children)
            .filter(|it| it.span().start >= last.span().end);
        later.all(|it| matches!(it.kind(), Kind::LocalFunction | Kind::TypeDecl | Kind::Namespace))
    }
}
