//! Deconstruction, in assignments, declarations, patterns and `foreach`.
//!
//! In `(total, var (x, y)) = order`, the left side is first read into a tree of [`Target`]s,
//! because the `var`s have no types yet. The value is then split along that tree, by its elements
//! or by `Deconstruct`, and each part is converted for its target or gives it a type.

use sharpsight_syntax::{Ident, Kind, Node, Shape, Span};

use super::Binder;
use super::calls::CallSite;
use super::overloads::Arguments;
use super::tuples::lent_name;
use crate::{BoundId, BoundKind, Cause, Children, Role, Ty, TyList, Use};

/// Where a value, or a part of one, goes.
struct Target<'t> {
    form: Form<'t>,
    span: Span,
    /// The span of the `var` that declares it.
    var: Option<Span>,
    mentions: Vec<Use>,
}

enum Form<'t> {
    /// Anything that can be assigned to.
    Existing(BoundId),
    /// A variable that is declared here. It has no name if it is a discard, and no type if it is
    /// declared with `var`.
    New {
        name: Option<Ident<'t>>,
        ty: Option<Ty>,
    },
    Parts(Vec<Target<'t>>),
}

impl<'t> Binder<'_, 't> {
    /// Binds `(a, b) = value` or `var (a, b) = value`.
    pub(super) fn deconstruction(
        &mut self,
        left: Node<'t>,
        right: Node<'t>,
        op_at: u32,
        span: Span,
    ) -> BoundId {
        let (target, names) = (self.target(left), Self::target_names(left));
        let value = self.value(right);
        let (target, value) = self.distribute(
            target,
            value,
            CallSite::at(Role::Deconstruct, Span::new(op_at, op_at + 1), span),
        );
        let ty = self.m.with_tuple_names(self.type_of(target), &names);
        self.add(BoundKind::Assign, span, Some(ty), [target, value])
    }

    /// The names that the targets lend to the elements of the assignment's own value.
    fn target_names(left: Node<'t>) -> Vec<Option<crate::Name>> {
        let Shape::Tuple { elements } = left.shape() else { return Vec::new() };
        elements
            .iter()
            .map(|element| lent_name(element.children().last()?).filter(|name| *name != "_"))
            .collect()
    }

    /// Binds what a `foreach` declares, as an assignment of one `item` to it.
    pub(super) fn iteration_variable(
        &mut self,
        variable: Node<'t>,
        item: BoundId,
        in_keyword: Span,
    ) -> BoundId {
        let target = self.target(variable);
        let item = match target.form {
            // The element is cast to the variable's type.
            Form::New { ty: Some(ty), .. } if !self.m.same_type(ty, self.type_of(item)) => {
                self.cast(item, ty, variable.span())
            }
            _ => item,
        };
        let (target, value) = self.distribute(
            target,
            item,
            CallSite::at(Role::Deconstruct, in_keyword, variable.span()),
        );
        self.add(BoundKind::Assign, variable.span(), self.node(target).ty, [target, value])
    }

    fn target(&mut self, node: Node<'t>) -> Target<'t> {
        let form = match node.shape() {
            Shape::Tuple { elements } => Form::Parts(
                elements
                    .iter()
                    .filter_map(|element| element.children().last())
                    .map(|part| self.target(part))
                    .collect(),
            ),
            Shape::Declaration { ty, designation } => {
                let var = self.as_var(ty);
                let (ty, mentions) = var.is_none().then(|| self.bind_type(ty)).unzip();
                return Target {
                    var,
                    mentions: mentions.unwrap_or_default(),
                    ..Self::designated(designation, ty)
                };
            }
            _ => match self.settled(node) {
                bound if matches!(self.node(bound).kind, BoundKind::Discard) => {
                    Form::New { name: None, ty: None }
                }
                bound => Form::Existing(bound),
            },
        };
        Target { form, span: node.span(), var: None, mentions: Vec::new() }
    }

    fn designated(designation: Node<'t>, ty: Option<Ty>) -> Target<'t> {
        let form = match designation.shape() {
            Shape::ParenthesizedDesignation { designations } => {
                Form::Parts(designations.iter().map(|part| Self::designated(part, None)).collect())
            }
            Shape::SingleDesignation { name } => Form::New { name: Some(name), ty },
            _ => Form::New { name: None, ty },
        };
        Target { form, span: designation.span(), var: None, mentions: Vec::new() }
    }

    /// Binds a `var (a, b)` or a single designation of a pattern.
    pub(super) fn designate(&mut self, designation: Node<'t>, ty: Ty) -> BoundId {
        let value = self.placeholder(designation.span(), ty);
        let (target, value) = self.distribute(
            Self::designated(designation, None),
            value,
            CallSite::implicit(designation.span()),
        );
        if designation.kind() == Kind::ParenthesizedDesignation {
            self.add(BoundKind::DesignationList, designation.span(), Some(ty), [target, value])
        } else {
            target
        }
    }

    /// Gives a value to a target. The result is the target's node, and the converted value.
    fn distribute(
        &mut self,
        target: Target<'t>,
        value: BoundId,
        site: CallSite,
    ) -> (BoundId, BoundId) {
        let (bound, value) = match target.form {
            Form::Existing(bound) => return (bound, self.convert(value, self.type_of(bound))),
            Form::New { name, ty } => {
                let value = match ty {
                    Some(ty) => self.convert(value, ty),
                    None => self.settle(value),
                };
                let ty = ty.unwrap_or(self.type_of(value));
                let declared = match name {
                    Some(name) => self.declare_local(name, ty),
                    None => self.add(BoundKind::Discard, target.span, Some(ty), []),
                };
                (declared, value)
            }
            Form::Parts(parts) => self.distribute_parts(parts, target.span, value, site),
        };
        self.with_mentions(bound, target.mentions);
        self.with_mentions(bound, self.var_mention(target.var, self.type_of(bound)));
        (bound, value)
    }

    /// Like `distribute`, for the targets in one pair of parentheses, which has this `span`.
    fn distribute_parts(
        &mut self,
        parts: Vec<Target<'t>>,
        span: Span,
        value: BoundId,
        site: CallSite,
    ) -> (BoundId, BoundId) {
        // In `(a, b) = (b, a)` no tuple is made: each element goes straight to its target.
        let is_literal =
            self.is_tuple_literal(value) && self.node(value).children.len() == parts.len();
        let mut source = None;
        let mut values = Children::new();
        if is_literal {
            values.extend(self.body.children(value));
        } else {
            let whole = self.settle(value);
            let (split, types) = self.split(whole, parts.len(), site);
            source = Some(split);
            values
                .extend(parts.iter().zip(types).map(|(part, ty)| self.placeholder(part.span, ty)));
        }

        let inner_site = CallSite { role: Role::Implicit, ..site };
        let mut targets = Children::new();
        for (part, value) in parts.into_iter().zip(&mut values) {
            let (target, converted) = self.distribute(part, *value, inner_site);
            targets.push(target);
            *value = converted;
        }

        let types: TyList = targets.iter().map(|&target| self.type_of(target)).collect();
        let ty = Some(self.cx.tuple(&types, &[]));
        let value = match source {
            None => self.rebuilt(value, BoundKind::Tuple, ty, values),
            Some(source) => {
                values.insert(0, source);
                self.add(BoundKind::Deconstructed, self.span(value), ty, values)
            }
        };
        (self.add(BoundKind::Tuple, span, ty, targets), value)
    }

    /// Takes a value apart into `count` parts. The result is the value itself if it is such a
    /// tuple, and otherwise the call of `Deconstruct` on it. With it come the types of the parts.
    pub(super) fn split(
        &mut self,
        whole: BoundId,
        count: usize,
        site: CallSite,
    ) -> (BoundId, TyList) {
        let elements = self.m.tuple_elements(self.type_of(whole));
        if let Some(types) = elements.clone().filter(|types| types.len() == count) {
            return (whole, types);
        }
        if elements.is_some() {
            let failed = self.error(self.span(whole), Cause::NoMatchingOverload, [whole]);
            return (failed, TyList::from_elem(self.type_of(failed), count));
        }
        let arguments: Arguments = (0..count).map(|_| self.out_argument(site.name)).collect();
        let call = self.call_named(whole, "Deconstruct", &[], arguments, site);
        let children = &self.node(call).children;
        (call, children[children.len() - count..].iter().map(|&part| self.type_of(part)).collect())
    }
}
