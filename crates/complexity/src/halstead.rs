//! Halstead's measures of a body, from the operators and operands in it.

use rustc_hash::FxHashSet;
use sharpsight_syntax::{Kind, Node, Shape};

use crate::snapshot::{Halstead, status};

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

#[derive(PartialEq, Eq, Hash)]
struct Operator {
    kind: u16,
    /// Which one, for a kind of node that has several: `+` and `-` are both a `Binary`.
    symbol: Option<u8>,
}

/// The operators and operands that have been met.
#[derive(Default)]
pub struct Vocabulary<'t> {
    operators: Vec<Operator>,
    operands: Vec<&'t str>,
}

impl<'t> Vocabulary<'t> {
    pub fn add(&mut self, node: Node<'t>) {
        let kind = node.kind();
        match node.shape() {
            Shape::Name { ident, .. } | Shape::SingleDesignation { name: ident } => {
                self.operands.push(ident.text());
            }
            Shape::Literal { .. }
            | Shape::Predefined { .. }
            | Shape::This { .. }
            | Shape::Base { .. }
            | Shape::InterpolatedText { .. } => self.operands.push(node.text()),
            Shape::Declarator { name, value, .. } => {
                self.operands.push(name.text());
                if value.is_some() {
                    self.add_operator(Kind::Assignment, None);
                }
            }
            Shape::Binary { op, .. } | Shape::Assignment { op: Some(op), .. } => {
                self.add_operator(kind, Some(op as u8));
            }
            Shape::Unary { op, .. } => self.add_operator(kind, Some(op as u8)),
            _ if NEUTRAL.contains(&kind) => {}
            _ => self.add_operator(kind, None),
        }
    }

    fn add_operator(&mut self, kind: Kind, symbol: Option<u8>) {
        self.operators.push(Operator { kind: kind as u16, symbol });
    }

    pub fn measures(&self) -> Halstead {
        let distinct_operators = self.operators.iter().collect::<FxHashSet<_>>().len();
        let distinct_operands = self.operands.iter().collect::<FxHashSet<_>>().len();
        let vocabulary = distinct_operators + distinct_operands;
        let length = self.operators.len() + self.operands.len();
        let log = |count: usize| (count.max(1) as f64).log2();
        let calculated_length = distinct_operators as f64 * log(distinct_operators)
            + distinct_operands as f64 * log(distinct_operands);
        let volume = length as f64 * log(vocabulary);
        let difficulty = distinct_operators as f64 / 2.0 * self.operands.len() as f64
            / distinct_operands.max(1) as f64;
        let effort = difficulty * volume;
        // The last digits of a logarithm differ between platforms.
        let rounded = |value: f64| Some((value * 1e6).round() / 1e6);
        Halstead {
            status: status(true),
            distinct_operator_count: Some(distinct_operators),
            distinct_operand_count: Some(distinct_operands),
            total_operator_count: Some(self.operators.len()),
            total_operand_count: Some(self.operands.len()),
            vocabulary: Some(vocabulary),
            length: Some(length),
            calculated_length: rounded(calculated_length),
            volume: rounded(volume),
            difficulty: rounded(difficulty),
            effort: rounded(effort),
            estimated_implementation_time: rounded(effort / 18.0),
            estimated_delivered_bugs: rounded(volume / 3000.0),
        }
    }
}
