//! The structural metrics of one body. Nested functions score separately.

use sharpsight_syntax::{BinaryOp, Kind, LineIndex, Node, Shape, Span};

use crate::halstead::Vocabulary;
use crate::members::{body_of, is_function};
use crate::placer::tokens_within;
use crate::snapshot::Halstead;

#[derive(Default)]
pub struct Metrics {
    pub cyclomatic: usize,
    pub cognitive: usize,
    pub nesting: usize,
    /// The lines that hold more than punctuation and comments.
    pub lines: usize,
    pub statements: usize,
    pub tokens: usize,
    pub has_loop: bool,
    pub halstead: Halstead,
}

const LOOPS: [Kind; 4] = [Kind::While, Kind::Do, Kind::For, Kind::ForEach];
const OTHER_STATEMENTS: [Kind; 21] = [
    Kind::Empty,
    Kind::ExpressionStatement,
    Kind::LocalDeclaration,
    Kind::LocalFunction,
    Kind::If,
    Kind::Switch,
    Kind::Break,
    Kind::Continue,
    Kind::Goto,
    Kind::Labeled,
    Kind::Return,
    Kind::ThrowStatement,
    Kind::YieldReturn,
    Kind::YieldBreak,
    Kind::Try,
    Kind::CheckedStatement,
    Kind::Unsafe,
    Kind::Lock,
    Kind::Using,
    Kind::Fixed,
    Kind::Arrow,
];
const PUNCTUATION: [&str; 11] = ["{", "}", "(", ")", "[", "]", ";", ",", ".", ":", "?"];

/// `tokens` are those of the file, and `name` is what the member calls itself by.
pub fn measure(body: Node, tokens: &[Span], lines: &LineIndex, name: &str) -> Metrics {
    // The bare expression of a lambda counts as one statement.
    let statements = usize::from(!matches!(body.kind(), Kind::Block | Kind::Arrow));
    let mut metrics = Metrics { cyclomatic: 1, statements, ..Metrics::default() };
    let mut vocabulary = Vocabulary::default();
    let mut nested_bodies = Vec::new();
    let mut is_recursive = false;
    let mut pending = vec![Visit { node: body, parent: None, level: 0, depth: 0 }];
    while let Some(visit) = pending.pop() {
        let node = visit.node;
        metrics.has_loop |= LOOPS.contains(&node.kind());
        metrics.statements += usize::from(visit.is_statement());
        metrics.cyclomatic += visit.decisions();
        metrics.cognitive += visit.cognitive_cost();
        metrics.nesting = metrics.nesting.max(visit.nesting());
        is_recursive |= calls(node, name);
        vocabulary.add(node);
        if is_function(node) {
            nested_bodies.extend(body_of(node).map(Node::span));
        } else {
            pending.extend(node.children().map(|child| visit.enter(child)));
        }
    }
    metrics.cognitive += usize::from(is_recursive);
    metrics.halstead = vocabulary.measures();

    let span = if let Shape::Arrow { expr } = body.shape() { expr.span() } else { body.span() };
    let is_own = |token: &&Span| !nested_bodies.iter().any(|nested| nested.covers(**token));
    let mut touched = Vec::new();
    for token in tokens_within(tokens, span).iter().filter(is_own) {
        metrics.tokens += 1;
        if !PUNCTUATION.contains(&&body.tree().text()[token.range()]) {
            touched.extend(lines.line(token.start)..=lines.line(token.end));
        }
    }
    touched.dedup();
    metrics.lines = touched.len();
    metrics
}

/// A node, and what lies around it.
struct Visit<'t> {
    node: Node<'t>,
    /// Parentheses do not count as a parent.
    parent: Option<Node<'t>>,
    /// How many constructs around it add to the cognitive cost of a branch.
    level: usize,
    /// How many add to the nesting depth. The two differ at `try`, which is only deeper, and at
    /// `catch`, which is only harder.
    depth: usize,
}

impl<'t> Visit<'t> {
    fn enter(&self, child: Node<'t>) -> Self {
        let kind = self.node.kind();
        let is_inside = match self.node.shape() {
            Shape::If { condition, otherwise, .. } => {
                let is_else_if = Some(child) == otherwise && child.kind() == Kind::If;
                child != condition && !is_else_if
            }
            Shape::Conditional { condition: head, .. }
            | Shape::Switch { expr: head, .. }
            | Shape::SwitchExpression { expr: head, .. } => child != head,
            Shape::While { body, .. }
            | Shape::Do { body, .. }
            | Shape::For { body, .. }
            | Shape::ForEach { body, .. }
            | Shape::Catch { block: body, .. } => child == body,
            _ => false,
        };
        let is_deeper = kind == Kind::Try || is_inside && kind != Kind::Catch;
        Self {
            node: child,
            parent: if kind == Kind::Parenthesized { self.parent } else { Some(self.node) },
            level: self.level + usize::from(is_inside),
            depth: self.depth + usize::from(is_deeper),
        }
    }

    fn is_statement(&self) -> bool {
        let kind = self.node.kind();
        // The `var i = 0` of a `for` is part of that statement.
        let is_header = kind == Kind::LocalDeclaration
            && matches!(self.parent.map(Node::kind), Some(Kind::For | Kind::Using | Kind::Fixed));
        !is_header && (LOOPS.contains(&kind) || OTHER_STATEMENTS.contains(&kind))
    }

    /// What the node itself adds to the cyclomatic complexity.
    fn decisions(&self) -> usize {
        let decides = match self.node.shape() {
            Shape::SwitchLabel { pattern, .. } => pattern.is_some(),
            Shape::SwitchArm { pattern, guard, .. } => {
                guard.is_some() || pattern.kind() != Kind::DiscardPattern
            }
            _ => match Connective::of(self.node) {
                Some(connective) => connective != Connective::PatternAnd,
                None => is_branch(self.node.kind()),
            },
        };
        usize::from(decides) + usize::from(has_guard(self.node))
    }

    /// A branch and a guard cost more the deeper they lie. An `else`, a jump and a run of one
    /// connective, such as `a && b && c`, cost one anywhere.
    fn cognitive_cost(&self) -> usize {
        let kind = self.node.kind();
        let branches =
            usize::from(is_branch(kind) || is_switch(kind)) + usize::from(has_guard(self.node));
        let has_else = match self.node.shape() {
            Shape::If { otherwise: Some(otherwise), .. } => otherwise.kind() != Kind::If,
            _ => false,
        };
        let connective = Connective::of(self.node);
        let starts_run = connective.is_some() && connective != self.parent.and_then(Connective::of);
        let is_jump = matches!(kind, Kind::Break | Kind::Continue | Kind::Goto);
        branches * (1 + self.level) + usize::from(has_else || starts_run || is_jump)
    }

    /// The nesting depth that the node reaches, even if it is empty.
    fn nesting(&self) -> usize {
        let kind = self.node.kind();
        let nests = kind == Kind::Try || is_switch(kind) || is_branch(kind) && kind != Kind::Catch;
        self.depth + usize::from(nests)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Connective {
    And,
    Or,
    PatternAnd,
    PatternOr,
}

impl Connective {
    fn of(node: Node) -> Option<Self> {
        match node.shape() {
            Shape::Binary { op: BinaryOp::LogicalAnd, .. } => Some(Self::And),
            Shape::Binary { op: BinaryOp::LogicalOr, .. } => Some(Self::Or),
            Shape::BinaryPattern { is_and: true, .. } => Some(Self::PatternAnd),
            Shape::BinaryPattern { is_and: false, .. } => Some(Self::PatternOr),
            _ => None,
        }
    }
}

fn is_branch(kind: Kind) -> bool {
    LOOPS.contains(&kind) || matches!(kind, Kind::If | Kind::Conditional | Kind::Catch)
}

fn is_switch(kind: Kind) -> bool {
    matches!(kind, Kind::Switch | Kind::SwitchExpression)
}

/// Whether a case or a `catch` has a `when`.
fn has_guard(node: Node) -> bool {
    match node.shape() {
        Shape::SwitchLabel { guard, .. }
        | Shape::SwitchArm { guard, .. }
        | Shape::Catch { filter: guard, .. } => guard.is_some(),
        _ => false,
    }
}

/// Whether a node is `name(..)` or `this.name(..)`.
fn calls(node: Node, name: &str) -> bool {
    let Shape::Invocation { target, .. } = node.shape() else { return false };
    target.text().strip_prefix("this.").unwrap_or(target.text()) == name
}
