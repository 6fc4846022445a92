//! Patterns (the standard's "Patterns and pattern matching").
//!
//! Each is bound against the type of its input. The type of its node is the one that it narrows the
//! input to: `string` for `string { Length: > 0 }`. The right side of an `and` is tested as that.

use sharpsight_syntax::{Kind, List, Node, Shape, Span};

use super::Binder;
use super::calls::CallSite;
use super::overloads::{Argument, Arguments};
use crate::declared::{each, last_ident};
use crate::{
    BoundId, BoundKind, Cause, Children, Constant, Known, Role, Symbol, Ty, TyList, Usage, Use,
};

impl<'t> Binder<'_, 't> {
    pub(super) fn pattern(&mut self, node: Node<'t>, input: Ty) -> BoundId {
        let span = node.span();
        match node.shape() {
            Shape::ConstantPattern { expr: operand } | Shape::TypePattern { ty: operand } => {
                self.type_or_constant(node, operand, input)
            }
            Shape::RelationalPattern { op, expr } => {
                let value = self.constant_operand(expr, input);
                let narrowed = self.narrowed_by(value, input);
                self.add(BoundKind::RelationalPattern(op), span, Some(narrowed), [value])
            }
            Shape::DeclarationPattern { ty, designation } => {
                let tested = self.type_node(ty);
                let narrowed = self.type_of(tested);
                let parts = [tested, self.designate(designation, narrowed)];
                self.add(BoundKind::DeclarationPattern, span, Some(narrowed), parts)
            }
            Shape::VarPattern { designation } => {
                let designation = self.designate(designation, input);
                self.add(BoundKind::VarPattern, span, Some(input), [designation])
            }
            Shape::ParenthesizedPattern { pattern } => self.pattern(pattern, input),
            Shape::NotPattern { pattern } => {
                let negated = self.pattern(pattern, input);
                self.add(BoundKind::NotPattern, span, Some(input), [negated])
            }
            Shape::BinaryPattern { .. } => self.pattern_chain(node, input),
            Shape::RecursivePattern { ty, positional, properties, designation } => {
                let mut parts = Children::new();
                let mut narrowed = self.m.strip_nullable(input);
                if let Some(ty) = ty {
                    let tested = self.type_node(ty);
                    narrowed = self.type_of(tested);
                    parts.push(tested);
                }
                if let Some(subpatterns) = positional {
                    parts.extend(self.positional_clause(span, subpatterns, narrowed));
                }
                for subpattern in each(properties) {
                    parts.push(self.property_subpattern(subpattern, narrowed));
                }
                parts.extend(designation.map(|it| self.designate(it, narrowed)));
                self.add(BoundKind::RecursivePattern, span, Some(narrowed), parts)
            }
            Shape::ListPattern { patterns, designation } => {
                let narrowed = self.m.strip_nullable(input);
                let mut parts = self.list_elements(span, patterns, narrowed);
                parts.extend(designation.map(|it| self.designate(it, narrowed)));
                self.add(BoundKind::ListPattern, span, Some(narrowed), parts)
            }
            Shape::SlicePattern { .. } => self.add(BoundKind::Gap, span, Some(input), []),
            // This is `_`, or a pattern that is missing.
            _ => self.add(BoundKind::DiscardPattern, span, Some(input), []),
        }
    }

    /// Binds `a or b or c and d`. The chain nests on its left to any depth, so this is a loop.
    fn pattern_chain(&mut self, whole: Node<'t>, input: Ty) -> BoundId {
        let mut links = Vec::new();
        let mut first = whole;
        while let Shape::BinaryPattern { left, is_and, right } = first.shape() {
            links.push((first.span(), is_and, right));
            first = left;
        }
        let mut left = self.pattern(first, input);
        for (span, is_and, right) in links.into_iter().rev() {
            let so_far = self.type_of(left);
            let right = self.pattern(right, if is_and { so_far } else { input });
            let narrowed = if is_and {
                self.type_of(right)
            } else {
                self.wider_of(so_far, self.type_of(right)).unwrap_or(input)
            };
            left =
                self.add(BoundKind::BinaryPattern { is_and }, span, Some(narrowed), [left, right]);
        }
        left
    }

    /// The one of two types that every value of the other has too.
    fn wider_of(&self, left: Ty, right: Ty) -> Option<Ty> {
        let covers = |wide, narrow| {
            self.m.same_type(wide, narrow)
                || self.cx.is_reference_conversion(narrow, wide)
                || self.cx.is_boxing(narrow, wide)
        };
        if covers(right, left) { Some(right) } else { covers(left, right).then_some(left) }
    }

    /// A name may be a type or a constant, and the parser cannot tell. Straight after `is`, where
    /// it makes a `TypePattern`, a type comes first. Elsewhere a constant does.
    fn type_or_constant(&mut self, node: Node<'t>, operand: Node<'t>, input: Ty) -> BoundId {
        let prefers_type = node.kind() == Kind::TypePattern;
        let is_name =
            matches!(operand.kind(), Kind::Name | Kind::MemberAccess | Kind::AliasQualified);
        let as_type = (is_name || prefers_type).then(|| self.type_node(operand));
        let is_type = as_type.is_some_and(|ty| !is_name || !self.m.is_unknown(self.type_of(ty)));
        if let Some(ty) = as_type
            && is_type
            && prefers_type
        {
            return self.type_pattern(node, ty);
        }
        let value = self.expression(operand);
        let found = self.node(value);
        let is_constant = match found.kind {
            BoundKind::Type => false,
            // A variable hides a type of its name, even if it is no constant.
            BoundKind::Variable { .. } => true,
            _ => !is_type || found.constant.is_some(),
        };
        // If `x is Missing` binds neither way, it is the type that is reported as missing.
        if !is_constant || (prefers_type && found.broken) {
            return self.type_pattern(node, as_type.unwrap_or(value));
        }
        let value = self.constant_value(value, input);
        let narrowed = self.narrowed_by(value, input);
        self.add(BoundKind::ConstantPattern, node.span(), Some(narrowed), [value])
    }

    fn type_pattern(&mut self, node: Node<'t>, ty: BoundId) -> BoundId {
        self.add(BoundKind::TypePattern, node.span(), self.node(ty).ty, [ty])
    }

    /// What matches a constant has the constant's type, unless that is `null`.
    fn narrowed_by(&self, constant: BoundId, input: Ty) -> Ty {
        let node = self.node(constant);
        if node.constant == Some(Constant::Null) { input } else { node.ty.unwrap_or(input) }
    }

    pub(super) fn constant_operand(&mut self, node: Node<'t>, input: Ty) -> BoundId {
        let value = self.value(node);
        self.constant_value(value, input)
    }

    /// A number becomes one of the input's type, so the `1` of `someLong is 1` is a `long`. Any
    /// other constant keeps its own type.
    fn constant_value(&mut self, value: BoundId, input: Ty) -> BoundId {
        let target = self.m.strip_nullable(input);
        let is_scalar = self.cx.numeric(target).is_some() || self.m.is_enum(target);
        if (is_scalar && !self.is_null(value)) || self.pending(value).is_some() {
            self.convert(value, target)
        } else if self.is_foreign_constant(value, input) {
            self.convert(value, input)
        } else {
            value
        }
    }

    /// Whether no value of the input's type can equal a constant, as in `name is 1`. A generic
    /// input may be anything, and a span of characters is compared with strings.
    fn is_foreign_constant(&mut self, value: BoundId, input: Ty) -> bool {
        !self.m.has_type_parameters(input)
            && self.m.span_element(input).is_none()
            && self.conversion(value, input).is_none()
    }

    /// Binds the `(0, y: _)` of a recursive pattern. It gives the source of the parts, which may be
    /// a call of `Deconstruct`, and then the subpatterns.
    fn positional_clause(&mut self, span: Span, subpatterns: List<'t>, ty: Ty) -> Children {
        let whole = self.placeholder(span, ty);
        let (source, types) = if self.is_split_at_run_time(ty) {
            (whole, TyList::from_elem(self.cx.ty(Known::Object), subpatterns.len()))
        } else {
            self.split(whole, subpatterns.len(), CallSite::implicit(span))
        };
        let deconstruct = match &self.node(source).kind {
            BoundKind::Call(call) => Some(call.target.id),
            _ => None,
        };
        let mut parts = Children::from_slice(&[source]);
        for (subpattern, ty) in subpatterns.iter().zip(types) {
            let Shape::Subpattern { member, pattern } = subpattern.shape() else { continue };
            let mut mentions = Vec::new();
            if let Some(ident) = member.and_then(last_ident)
                && !self.node(source).broken
            {
                let name = ident.name();
                let symbol = match deconstruct {
                    Some(method) => Symbol::Parameter { name, owner: Some(method) },
                    None => Symbol::Element(name),
                };
                mentions.push(Use::new(ident.span(), Role::Name, Usage::Read, symbol));
            }
            let pattern = self.pattern(pattern, ty);
            let bound = self.add(BoundKind::Subpattern, subpattern.span(), Some(ty), [pattern]);
            parts.push(self.with_mentions(bound, mentions));
        }
        parts
    }

    /// Whether a positional pattern reads the parts of a `ty` through `ITuple`.
    fn is_split_at_run_time(&self, ty: Ty) -> bool {
        let m = self.m;
        let is_tuple_interface =
            |def| m.dotted_name(def) == "System.Runtime.CompilerServices.ITuple";
        m.is(ty, Known::Object)
            || m.is_dynamic(ty)
            || m.definition(ty).is_some_and(is_tuple_interface)
    }

    /// Binds `Address.City: pattern`, for an input of type `ty`.
    fn property_subpattern(&mut self, node: Node<'t>, mut ty: Ty) -> BoundId {
        let Shape::Subpattern { member: path, pattern } = node.shape() else {
            return self.error(node.span(), Cause::SyntaxError, []);
        };
        let mut parts = Children::new();
        for name in path.into_iter().flat_map(Node::descendants) {
            if let Shape::Name { ident, .. } = name.shape() {
                let member = self.initialized_member(self.m.strip_nullable(ty), ident);
                ty = self.type_of(member);
                parts.push(member);
            }
        }
        if path.is_none() {
            ty = self.m.unknown(Cause::SyntaxError);
        }
        parts.push(self.pattern(pattern, ty));
        self.add(BoundKind::Subpattern, node.span(), Some(ty), parts)
    }

    /// Binds what is in the brackets of a list pattern. It gives the reads of the length and of an
    /// element, and then the patterns.
    fn list_elements(&mut self, span: Span, patterns: List<'t>, list: Ty) -> Children {
        let element = self.implied_access(list, Known::Index, span);
        let mut parts: Children = self.count_of(list, span).into_iter().collect();
        parts.push(element);
        for pattern in patterns {
            if let Shape::SlicePattern { pattern: Some(inner) } = pattern.shape() {
                let slice = self.implied_access(list, Known::Range, pattern.span());
                let inner = self.pattern(inner, self.type_of(slice));
                let ty = self.node(slice).ty;
                parts.push(self.add(BoundKind::SlicePattern, pattern.span(), ty, [slice, inner]));
            } else {
                parts.push(self.pattern(pattern, self.type_of(element)));
            }
        }
        parts
    }

    /// Binds the `list[index]` or `list[range]` that a list pattern stands for.
    fn implied_access(&mut self, list: Ty, by: Known, span: Span) -> BoundId {
        let list = self.placeholder(span, list);
        let position = self.placeholder(span, self.cx.ty(by));
        let arguments = Arguments::from_elem(Argument::of(position), 1);
        self.element_of(list, arguments, CallSite::implicit(span))
    }
}
