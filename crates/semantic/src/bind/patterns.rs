//! Patterns. A pattern's type is the one that it narrows its input to.

use sharpsight_syntax::{Kind, List, Node, Shape};

use super::Binder;
use super::calls::CallSite;
use super::overloads::{Argument, Arguments};
use crate::declared::each;
use crate::{BoundId, BoundKind, Cause, Known, Role, Symbol, Ty, TyList, Usage, Use};

impl<'t> Binder<'_, 't> {
    pub(super) fn pattern(&mut self, node: Node<'t>, input: Ty) -> BoundId {
        let m = self.m;
        let (narrowed, children) = match node.shape() {
            Shape::ConstantPattern { expr: operand } | Shape::TypePattern { ty: operand } => {
                return self.type_or_constant(node, operand, input);
            }
            Shape::RelationalPattern { op, expr } => {
                let value = self.constant_operand(expr, input);
                let narrowed = Some(self.narrowed_by(value, input));
                return self.add(BoundKind::RelationalPattern(op), node.span(), narrowed, [value]);
            }
            Shape::DeclarationPattern { ty, designation } => {
                let tested = self.type_node(ty);
                (
                    self.type_of(tested),
                    vec![tested, self.designate(designation, self.type_of(tested))],
                )
            }
            Shape::VarPattern { designation } => (input, vec![self.designate(designation, input)]),
            Shape::ParenthesizedPattern { pattern } => return self.pattern(pattern, input),
            Shape::NotPattern { pattern } => (input, vec![self.pattern(pattern, input)]),
            Shape::BinaryPattern { .. } => return self.pattern_chain(node, input),
            Shape::RecursivePattern { ty, positional, properties, designation } => {
                let tested = ty.map(|ty| self.type_node(ty));
                let narrowed =
                    tested.map_or(m.strip_nullable(input), |tested| self.type_of(tested));
                let mut children: Vec<_> = tested.into_iter().collect();
                children.extend(
                    positional
                        .map(|subpatterns| self.positional(node, subpatterns, narrowed))
                        .unwrap_or_default(),
                );
                children.extend(
                    each(properties)
                        .map(|subpattern| self.property_subpattern(subpattern, narrowed)),
                );
                children
                    .extend(designation.map(|designation| self.designate(designation, narrowed)));
                (narrowed, children)
            }
            Shape::ListPattern { patterns, designation } => {
                let narrowed = m.strip_nullable(input);
                let mut children = self.list_pattern(node, patterns, narrowed);
                children
                    .extend(designation.map(|designation| self.designate(designation, narrowed)));
                (narrowed, children)
            }
            _ => (input, Vec::new()),
        };
        self.plain(node, Some(narrowed), children)
    }

    fn pattern_chain(&mut self, node: Node<'t>, input: Ty) -> BoundId {
        let links: Vec<_> = std::iter::successors(Some(node), |link| {
            link.children().next().filter(|_| link.kind() == Kind::BinaryPattern)
        })
        .collect();
        let mut left = self.pattern(links[links.len() - 1], input);
        for &link in links.iter().rev().skip(1) {
            let Shape::BinaryPattern { is_and, right, .. } = link.shape() else { continue };
            let so_far = self.type_of(left);
            let right = self.pattern(right, if is_and { so_far } else { input });
            let other = self.type_of(right);
            let covers = |wide, narrow| {
                self.m.same_type(wide, narrow)
                    || self.cx.is_reference_conversion(narrow, wide)
                    || self.cx.is_boxing(narrow, wide)
            };
            let narrowed = if is_and || covers(other, so_far) {
                other
            } else if covers(so_far, other) {
                so_far
            } else {
                input
            };
            left = self.add(
                BoundKind::BinaryPattern { is_and },
                link.span(),
                Some(narrowed),
                [left, right],
            );
        }
        left
    }

    /// A name may be a type or a constant: straight after `is` a type comes first, elsewhere a
    /// constant.
    fn type_or_constant(&mut self, node: Node<'t>, operand: Node<'t>, input: Ty) -> BoundId {
        let is_name =
            matches!(operand.kind(), Kind::Name | Kind::MemberAccess | Kind::AliasQualified);
        let as_type =
            (is_name || node.kind() == Kind::TypePattern).then(|| self.type_node(operand));
        let is_type =
            as_type.is_some_and(|tested| !is_name || !self.m.is_unknown(self.type_of(tested)));
        let as_value =
            (!is_type || node.kind() == Kind::ConstantPattern).then(|| self.expression(operand));
        let is_constant = |value: BoundId| {
            !matches!(self.node(value).kind, BoundKind::Type)
                && (!is_type || self.node(value).constant.is_some())
        };
        let is_lost = |value: BoundId| node.kind() == Kind::TypePattern && self.node(value).broken;
        match (
            as_value.filter(|&value| is_constant(value) && !is_lost(value)),
            as_type.or(as_value),
        ) {
            (Some(value), _) => {
                let value = self.constant_value(value, input);
                self.add(
                    BoundKind::Syntax(Kind::ConstantPattern),
                    node.span(),
                    Some(self.narrowed_by(value, input)),
                    [value],
                )
            }
            (None, tested) => self.add(
                BoundKind::Syntax(Kind::TypePattern),
                node.span(),
                tested.and_then(|tested| self.node(tested).ty),
                tested,
            ),
        }
    }

    fn narrowed_by(&self, constant: BoundId, input: Ty) -> Ty {
        self.node(constant)
            .ty
            .filter(|_| self.node(constant).constant != Some(crate::Constant::Null))
            .unwrap_or(input)
    }

    pub(super) fn constant_operand(&mut self, node: Node<'t>, input: Ty) -> BoundId {
        let value = self.value(node);
        self.constant_value(value, input)
    }

    /// A number becomes one of the input's type; any other constant keeps its own.
    fn constant_value(&mut self, value: BoundId, input: Ty) -> BoundId {
        let target = self.m.strip_nullable(input);
        let is_scalar =
            (self.cx.numeric(target).is_some() || self.m.is_enum(target)) && !self.is_null(value);
        if is_scalar || self.pending(value).is_some() { self.convert(value, target) } else { value }
    }

    /// The call of `Deconstruct` if there is one, then the subpatterns.
    fn positional(&mut self, node: Node<'t>, subpatterns: List<'t>, ty: Ty) -> Vec<BoundId> {
        let m = self.m;
        let whole = self.placeholder(node.span(), ty);
        let is_tuple_interface = |ty| {
            m.definition(ty)
                .is_some_and(|def| m.dotted_name(def) == "System.Runtime.CompilerServices.ITuple")
        };
        let (source, types) =
            match m.is(ty, Known::Object) || m.is_dynamic(ty) || is_tuple_interface(ty) {
                true => (whole, TyList::from_elem(self.cx.ty(Known::Object), subpatterns.len())),
                false => self.split(whole, subpatterns.len(), CallSite::implicit(node.span())),
            };
        let method = if let BoundKind::Call(call) = &self.node(source).kind {
            Some(call.target.id)
        } else {
            None
        };
        let mut children = vec![source];
        for (subpattern, ty) in subpatterns.iter().zip(types) {
            let Shape::Subpattern { member, pattern } = subpattern.shape() else { continue };
            let mention = member
                .and_then(crate::declared::last_ident)
                .filter(|_| !self.node(source).broken)
                .map(|ident| {
                    let name = ident.name();
                    Use::new(
                        ident.span(),
                        Role::Name,
                        Usage::Read,
                        method.map_or(Symbol::Element(name), |owner| Symbol::Parameter {
                            name,
                            owner: Some(owner),
                        }),
                    )
                });
            let pattern = self.pattern(pattern, ty);
            let bound = self.plain(subpattern, Some(ty), [pattern]);
            children.push(self.noting(bound, mention.into_iter().collect()));
        }
        children
    }

    /// Each member of the path, then the pattern.
    fn property_subpattern(&mut self, node: Node<'t>, mut ty: Ty) -> BoundId {
        let Shape::Subpattern { member, pattern } = node.shape() else {
            return self.error(node.span(), Cause::SyntaxError, []);
        };
        let mut children = Vec::new();
        for name in member.into_iter().flat_map(Node::descendants) {
            if let Shape::Name { ident, .. } = name.shape() {
                let member = self.initialized_member(self.m.strip_nullable(ty), ident);
                ty = self.type_of(member);
                children.push(member);
            }
        }
        children.push(self.pattern(pattern, ty));
        self.plain(node, Some(ty), children)
    }

    /// The count and the indexer's use, then the patterns; a slice holds its access and its
    /// pattern.
    fn list_pattern(&mut self, node: Node<'t>, patterns: List<'t>, ty: Ty) -> Vec<BoundId> {
        let access = |b: &mut Self, by: Known, at: Node<'t>| {
            let (whole, position) =
                (b.placeholder(at.span(), ty), b.placeholder(at.span(), b.cx.ty(by)));
            b.element_of(
                whole,
                Arguments::from_elem(Argument::of(position), 1),
                CallSite::implicit(at.span()),
            )
        };
        let element = access(self, Known::Index, node);
        let mut children: Vec<_> =
            self.count_of(ty, node.span()).into_iter().chain([element]).collect();
        for pattern in patterns {
            children.push(match pattern.shape() {
                Shape::SlicePattern { pattern: Some(inner) } => {
                    let slice = access(self, Known::Range, pattern);
                    let inner = self.pattern(inner, self.type_of(slice));
                    self.plain(pattern, self.node(slice).ty, [slice, inner])
                }
                _ => self.pattern(pattern, self.type_of(element)),
            });
        }
        children
    }
}
