//! The structural metrics of one body. Nested functions score separately.

use rustc_hash::FxHashSet;
use sharpsight_syntax::{BinaryOp, Kind, LineIndex, Node, Shape, Span};

use crate::members::{body_of, is_function};
use crate::snapshot::{Halstead, status};

#[derive(Default)]
pub struct Metrics {
    pub cyclomatic: usize,
    pub cognitive: usize,
    pub nesting: usize,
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
/// Constructs that only group others, and are no operators.
const NEUTRAL: [Kind; 9] = [
    Kind::Block,
    Kind::ExpressionStatement,
    Kind::LocalDeclaration,
    Kind::Argument,
    Kind::Parenthesized,
    Kind::Declaration,
    Kind::SwitchSection,
    Kind::ConditionalReceiver,
    Kind::ConstantPattern,
];

/// `&&` and `||`, `and` and `or`, as four numbers.
fn logical(node: Node) -> Option<u8> {
    match node.shape() {
        Shape::Binary { op: BinaryOp::LogicalAnd, .. } => Some(0),
        Shape::Binary { op: BinaryOp::LogicalOr, .. } => Some(1),
        Shape::BinaryPattern { is_and, .. } => Some(if is_and { 2 } else { 3 }),
        _ => None,
    }
}

/// `tokens` are those of the file, and `name` is what the member calls itself by.
pub fn measure(body: Node, tokens: &[Span], lines: &LineIndex, name: &str) -> Metrics {
    let mut found = Metrics {
        cyclomatic: 1,
        statements: usize::from(!matches!(body.kind(), Kind::Block | Kind::Arrow)),
        ..Metrics::default()
    };
    let (mut operators, mut operands, mut holes, mut is_recursive) =
        (Vec::new(), Vec::new(), Vec::new(), false);
    // Each node with its cognitive level, its depth, and its parent.
    let mut stack = vec![(body, 0, 0, None::<Node>)];
    while let Some((node, level, depth, parent)) = stack.pop() {
        let (kind, shape) = (node.kind(), node.shape());
        let is_branch =
            LOOPS.contains(&kind) || matches!(kind, Kind::If | Kind::Conditional | Kind::Catch);
        let is_header = kind == Kind::LocalDeclaration
            && parent.is_some_and(|it| matches!(it.kind(), Kind::For | Kind::Using | Kind::Fixed));
        let (guard, is_case) = match shape {
            Shape::SwitchLabel { pattern, guard } => (guard, pattern.is_some()),
            Shape::SwitchArm { pattern, guard, .. } => {
                (guard, guard.is_some() || pattern.kind() != Kind::DiscardPattern)
            }
            Shape::Catch { filter, .. } => (filter, false),
            _ => (None, false),
        };
        let is_switch = matches!(kind, Kind::Switch | Kind::SwitchExpression);
        found.has_loop |= LOOPS.contains(&kind);
        found.statements +=
            usize::from(!is_header && (LOOPS.contains(&kind) || OTHER_STATEMENTS.contains(&kind)));
        found.cyclomatic +=
            [is_branch, is_case, guard.is_some(), matches!(logical(node), Some(0 | 1 | 3))]
                .into_iter()
                .filter(|&it| it)
                .count();
        found.cognitive +=
            (usize::from(is_branch || is_switch) + usize::from(guard.is_some())) * (1 + level);
        let has_else =
            matches!(shape, Shape::If { otherwise: Some(it), .. } if it.kind() != Kind::If);
        let starts_run = logical(node).is_some() && logical(node) != parent.and_then(logical);
        found.cognitive += usize::from(
            has_else || starts_run || matches!(kind, Kind::Break | Kind::Continue | Kind::Goto),
        );
        found.nesting = found.nesting.max(
            depth + usize::from(is_branch && kind != Kind::Catch || is_switch || kind == Kind::Try),
        );
        is_recursive |= matches!(shape, Shape::Invocation { target, .. } if target.text().strip_prefix("this.").unwrap_or(target.text()) == name);
        match shape {
            Shape::Name { ident, .. } | Shape::SingleDesignation { name: ident } => {
                operands.push(ident.text())
            }
            Shape::Literal { .. }
            | Shape::Predefined { .. }
            | Shape::This { .. }
            | Shape::Base { .. }
            | Shape::InterpolatedText { .. } => operands.push(node.text()),
            Shape::Declarator { name, value, .. } => {
                operands.push(name.text());
                operators.extend(value.map(|_| (Kind::Assignment, 0)));
            }
            Shape::Binary { op, .. } | Shape::Assignment { op: Some(op), .. } => {
                operators.push((kind, 1 + op as u8))
            }
            Shape::Unary { op, .. } => operators.push((kind, op as u8)),
            _ => operators.extend((!NEUTRAL.contains(&kind)).then_some((kind, 0))),
        }
        if is_function(node) {
            holes.extend(body_of(node).map(Node::span));
            continue;
        }
        for child in node.children() {
            let is_inside = match shape {
                Shape::If { condition, otherwise, .. } => {
                    child != condition && !(Some(child) == otherwise && child.kind() == Kind::If)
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
            let deeper = usize::from(is_inside && kind != Kind::Catch || kind == Kind::Try);
            stack.push((
                child,
                level + usize::from(is_inside),
                depth + deeper,
                if kind == Kind::Parenthesized { parent } else { Some(node) },
            ));
        }
    }
    found.cognitive += usize::from(is_recursive);
    let span = if let Shape::Arrow { expr } = body.shape() { expr.span() } else { body.span() };
    let own = &tokens[tokens.partition_point(|it| it.start < span.start)
        ..tokens.partition_point(|it| it.start < span.end)];
    let own: Vec<_> =
        own.iter().filter(|token| !holes.iter().any(|hole| hole.covers(**token))).collect();
    let text = body.tree().text();
    let telling = own.iter().filter(|token| {
        !matches!(
            &text[token.range()],
            "{" | "}" | "(" | ")" | "[" | "]" | ";" | "," | "." | ":" | "?"
        )
    });
    let mut touched: Vec<_> =
        telling.flat_map(|token| lines.line(token.start)..=lines.line(token.end)).collect();
    touched.dedup();
    Metrics {
        tokens: own.len(),
        lines: touched.len(),
        halstead: halstead(&operators, &operands),
        ..found
    }
}

fn halstead(operators: &[(Kind, u8)], operands: &[&str]) -> Halstead {
    let distinct = [
        operators.iter().map(|(kind, op)| (*kind as u16, op)).collect::<FxHashSet<_>>().len(),
        operands.iter().collect::<FxHashSet<_>>().len(),
    ];
    let (vocabulary, length) = (distinct[0] + distinct[1], operators.len() + operands.len());
    let log = |count: usize| (count.max(1) as f64).log2();
    let volume = length as f64 * log(vocabulary);
    let difficulty = distinct[0] as f64 / 2.0 * operands.len() as f64 / distinct[1].max(1) as f64;
    // Rounded, since the last digits of a logarithm differ between platforms.
    let rounded = |value: f64| Some((value * 1e6).round() / 1e6);
    Halstead {
        status: status(true),
        distinct_operator_count: Some(distinct[0]),
        distinct_operand_count: Some(distinct[1]),
        total_operator_count: Some(operators.len()),
        total_operand_count: Some(operands.len()),
        vocabulary: Some(vocabulary),
        length: Some(length),
        calculated_length: rounded(distinct.iter().map(|&count| count as f64 * log(count)).sum()),
        volume: rounded(volume),
        difficulty: rounded(difficulty),
        effort: rounded(difficulty * volume),
        estimated_implementation_time: rounded(difficulty * volume / 18.0),
        estimated_delivered_bugs: rounded(volume / 3000.0),
    }
}
