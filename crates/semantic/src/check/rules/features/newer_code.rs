//! The features of statements, expressions and patterns, by the version that brought each.

use sharpsight_syntax::LanguageVersion::*;
use sharpsight_syntax::{BinaryOp, Kind, LiteralKind, Modifiers, Node, Shape, UnaryOp};

use super::language::{BrokenInterpolation, Uses, VerbatimBeforeDollar};
use crate::declared::{Header, each};

impl Uses<'_, '_> {
    pub fn statement(&mut self, node: Node<'_>) {
        let span = node.span();
        match node.shape() {
            Shape::LocalDeclaration { modifiers, ty, declarators } => {
                if modifiers.contains(Modifiers::USING) {
                    self.note(span, CSharp8, "a `using` declaration");
                }
                if modifiers.contains(Modifiers::SCOPED) {
                    self.note(span, CSharp11, "`scoped`");
                }
                let value = declarators.first().and_then(|it| it.children().last());
                if let Some(lambda) = value.filter(|it| it.kind() == Kind::Lambda)
                    && ty.text() == "var"
                {
                    self.note(lambda.span(), CSharp10, "`var` for a lambda");
                }
            }
            Shape::LocalFunction { attributes, modifiers, name, .. } => {
                self.note(name.span(), CSharp7, "a local function");
                if modifiers.contains(Modifiers::STATIC) {
                    self.note_token(span.start, "static", CSharp8, "a static local function");
                }
                if !attributes.is_empty() {
                    self.note(span, CSharp9, "an attribute on a local function");
                }
            }
            Shape::Using { is_await: true, .. } => self.note(span, CSharp8, "`await using`"),
            Shape::ForEach { is_await: true, .. } => self.note(span, CSharp8, "`await foreach`"),
            Shape::Catch { filter: Some(filter), .. } => {
                self.note(filter.span(), CSharp6, "an exception filter");
            }
            Shape::SwitchLabel { pattern: Some(pattern), guard }
                if guard.is_some() || pattern.kind() != Kind::ConstantPattern =>
            {
                self.note(span, CSharp7, "a pattern");
            }
            _ => {}
        }
    }

    pub fn expression(&mut self, node: Node<'_>) {
        let span = node.span();
        match node.shape() {
            Shape::Literal { kind } => self.literal(node, kind),
            Shape::InterpolatedString { parts } => {
                let text = node.text();
                self.note(span, CSharp6, "an interpolated string");
                if text.trim_start_matches('$').starts_with("\"\"\"") {
                    self.note(span, CSharp11, "a raw string");
                } else if text.starts_with("@$") && self.version < CSharp8 {
                    self.check.report(span, VerbatimBeforeDollar {});
                } else if text.starts_with("$\"") && self.version < CSharp11 {
                    for hole in parts.iter().filter(|part| part.text().contains('\n')) {
                        let end = hole.span().end;
                        let brace = sharpsight_syntax::Span::new(end - 1, end);
                        self.check.report(brace, BrokenInterpolation {});
                    }
                }
            }
            Shape::SwitchExpression { expr, .. } => {
                self.note_token(expr.span().end, "switch", CSharp8, "a `switch` expression");
            }
            Shape::With { expr, .. } => self.note_token(expr.span().end, "with", CSharp9, "`with`"),
            Shape::ObjectCreation { ty: None, .. } => {
                self.note(span, CSharp9, "`new()` without a type")
            }
            Shape::Collection { .. } => self.note(span, CSharp12, "a collection expression"),
            Shape::Range { .. } => self.note(span, CSharp8, "a range"),
            Shape::Unary { op: UnaryOp::IndexFromEnd, .. } => self.note(span, CSharp8, "`^`"),
            Shape::Unary { op: UnaryOp::SuppressNullable, op_at, .. } => {
                self.note_token(op_at, "!", CSharp8, "the operator `!` after a value");
            }
            Shape::Binary { op: BinaryOp::UnsignedShiftRight, .. }
            | Shape::Assignment { op: Some(BinaryOp::UnsignedShiftRight), .. } => {
                self.note(span, CSharp11, "`>>>`");
            }
            Shape::Assignment { op: Some(BinaryOp::Coalesce), op_at, .. } => {
                self.note_token(op_at, "??=", CSharp8, "`??=`");
            }
            Shape::Assignment { left, right, .. } => self.assignment(left, right),
            Shape::ConditionalAccess { target, access } => {
                self.note_token(target.span().end, "?", CSharp6, "`?.`");
                if let Shape::Assignment { op_at, .. } = access.shape() {
                    self.note_token(op_at, "=", CSharp14, "an assignment through `?.`");
                }
            }
            Shape::Invocation { target, args } if target.text() == "nameof" => {
                let mut names = args.iter().flat_map(Node::descendants);
                if let Some(gap) = names.find(|it| it.kind() == Kind::OmittedType) {
                    let name = gap.parent().unwrap_or(gap);
                    self.note(name.span(), CSharp14, "`nameof` of a type without its arguments");
                }
            }
            Shape::StackAlloc { initializer, .. } => {
                if initializer.is_some() {
                    self.note(span, CSharp7_3, "`stackalloc` with an initializer");
                }
                if node.parent().is_some_and(|it| it.kind() == Kind::Argument) {
                    self.note(span, CSharp8, "`stackalloc` in an argument");
                }
            }
            Shape::Lambda { .. } => self.lambda(node),
            Shape::Tuple { .. } => self.note(span, CSharp7, "a tuple"),
            Shape::Throw { .. } => self.note(span, CSharp7, "`throw` as an expression"),
            Shape::Argument { expr, .. }
                if expr.kind() == Kind::Declaration && node.text().starts_with("out") =>
            {
                self.note(span, CSharp7, "a declaration after `out`");
            }
            Shape::Is { expr, pattern } if pattern.kind() != Kind::TypePattern => {
                self.note_token(expr.span().end, "is", CSharp7, "a pattern");
            }
            _ => {}
        }
    }

    fn literal(&mut self, node: Node<'_>, kind: LiteralKind) {
        let (span, text) = (node.span(), node.text());
        match kind {
            LiteralKind::Default => self.note(span, CSharp7_1, "`default` without a type"),
            LiteralKind::Number if self.version < CSharp7_2 => {
                if ["0x_", "0X_", "0b_", "0B_"].iter().any(|prefix| text.starts_with(prefix)) {
                    self.note(span, CSharp7_2, "`_` before the first digit");
                } else if text.contains('_') || text.starts_with("0b") || text.starts_with("0B") {
                    self.note(span, CSharp7, "this form of a number");
                }
            }
            LiteralKind::Utf8String => self.note(span, CSharp11, "a UTF-8 string"),
            LiteralKind::String if text.starts_with("\"\"\"") => {
                self.note(span, CSharp11, "a raw string")
            }
            LiteralKind::String | LiteralKind::Char if !text.starts_with('@') => {
                if let Some(at) = escape_character(text) {
                    self.note_token(span.start + at as u32, "\\e", CSharp13, "`\\e`");
                }
            }
            _ => {}
        }
    }

    fn assignment(&mut self, left: Node<'_>, right: Node<'_>) {
        if right.kind() == Kind::Ref {
            self.note(right.span(), CSharp7_3, "a `ref` assignment");
        }
        if left.kind() != Kind::Tuple || self.version >= CSharp10 {
            return;
        }
        let targets = left.children().filter_map(|element| element.children().last());
        let (declared, others): (Vec<_>, Vec<_>) = targets
            .filter(|it| it.kind() != Kind::Tuple && it.text() != "_")
            .partition(|it| it.kind() == Kind::Declaration);
        if !declared.is_empty() && !others.is_empty() {
            self.note(left.span(), CSharp10, "a deconstruction that both declares and assigns");
        }
    }

    fn lambda(&mut self, node: Node<'_>) {
        let Shape::Lambda { attributes, modifiers, return_type, params, .. } = node.shape() else {
            return;
        };
        let span = node.span();
        if modifiers.contains(Modifiers::STATIC) {
            self.note_token(span.start, "static", CSharp9, "a static lambda");
        }
        if !attributes.is_empty() {
            self.note(span, CSharp10, "an attribute on a lambda");
        }
        if let Some(ty) = return_type {
            self.note(ty.span(), CSharp10, "a return type on a lambda");
        }
        let names = each(params).filter_map(|parameter| Header::of(parameter).ident);
        if let Some(second) = names.filter(|name| name.is("_")).nth(1) {
            self.note(second.span(), CSharp9, "a second parameter `_`");
        }
        for parameter in each(params) {
            if let Shape::Parameter { name, default: Some(_), .. } = parameter.shape() {
                self.note_token(name.span().end, "=", CSharp12, "a default value in a lambda");
            }
        }
    }

    pub fn pattern(&mut self, node: Node<'_>) {
        let span = node.span();
        match node.shape() {
            Shape::RecursivePattern { .. } => self.note(span, CSharp8, "a pattern with parts"),
            Shape::DiscardPattern {} => self.note(span, CSharp8, "the pattern `_`"),
            Shape::VarPattern { designation }
                if designation.kind() == Kind::ParenthesizedDesignation =>
            {
                self.note(designation.span(), CSharp8, "a pattern with parts");
            }
            Shape::NotPattern { .. } => self.note(span, CSharp9, "the pattern `not`"),
            Shape::RelationalPattern { .. } => self.note(span, CSharp9, "a relational pattern"),
            Shape::BinaryPattern { left, is_and: true, .. } => {
                self.note_token(left.span().end, "and", CSharp9, "the pattern `and`");
            }
            Shape::BinaryPattern { left, .. } => {
                self.note_token(left.span().end, "or", CSharp9, "the pattern `or`");
            }
            Shape::ListPattern { .. } => self.note(span, CSharp11, "a list pattern"),
            Shape::Subpattern { member: Some(member), .. }
                if member.kind() == Kind::MemberAccess =>
            {
                self.note_token(member.span().end, ":", CSharp10, "a dotted name in a pattern");
            }
            _ => {}
        }
    }
}

/// The offset of the first `\e` in a literal.
fn escape_character(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        if byte == b'\\' && bytes.next()?.1 == b'e' {
            return Some(at);
        }
    }
    None
}
