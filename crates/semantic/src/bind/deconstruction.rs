//! Deconstruction, in assignments, declarations and `foreach`.

use sharpsight_syntax::{Ident, Kind, Node, Shape, Span};

use super::calls::CallSite;
use super::overloads::Arguments;
use super::{Binder, Pending};
use crate::{BoundId, BoundKind, Role, Ty, TyList, Use};

/// Where a value, or a part of one, goes.
struct Target<'t> {
    form: Form<'t>,
    span: Span,
    /// The span of the `var` that declares it.
    var: Option<Span>,
    mentions: Vec<Use>,
}

enum Form<'t> {
    Existing(BoundId),
    /// A discard if it has no name.
    New {
        name: Option<Ident<'t>>,
        ty: Option<Ty>,
    },
    Parts(Vec<Target<'t>>),
}

impl<'t> Binder<'_, 't> {
    /// An `Assign` of a `Tuple` of targets, and the value with the calls of `Deconstruct` on it.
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
        self.add(BoundKind::Assign { compound: false }, span, Some(ty), [target, value])
    }

    /// The names that the targets lend to the elements of the assignment's own value.
    fn target_names(left: Node<'t>) -> Vec<Option<crate::Name>> {
        let Shape::Tuple { elements } = left.shape() else { return Vec::new() };
        elements
            .iter()
            .map(|element| Self::lent_name(element.children().last()?).filter(|name| *name != "_"))
            .collect()
    }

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
        self.add(
            BoundKind::Assign { compound: false },
            variable.span(),
            self.node(target).ty,
            [target, value],
        )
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
            self.plain(designation, Some(ty), [target, value])
        } else {
            target
        }
    }

    /// The bound target, and the value converted for it.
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
                (
                    name.map(|name| self.declare_local(name, ty))
                        .unwrap_or_else(|| self.add(BoundKind::Discard, target.span, Some(ty), [])),
                    value,
                )
            }
            Form::Parts(parts) => self.distribute_parts(parts, target.span, value, site),
        };
        self.noting(bound, target.mentions);
        (self.noting(bound, self.var_mention(target.var, self.type_of(bound))), value)
    }

    fn distribute_parts(
        &mut self,
        parts: Vec<Target<'t>>,
        span: Span,
        value: BoundId,
        site: CallSite,
    ) -> (BoundId, BoundId) {
        let is_literal = matches!(self.pending(value).as_deref(), Some(Pending::Tuple { .. }))
            && self.node(value).children.len() == parts.len();
        let (source, values) = if is_literal {
            (None, self.node(value).children.to_vec())
        } else {
            let whole = self.settle(value);
            let (source, types) = self.split(whole, parts.len(), site);
            (
                Some(source),
                parts.iter().zip(types).map(|(part, ty)| self.placeholder(part.span, ty)).collect(),
            )
        };
        let inner = CallSite { role: Role::Implicit, ..site };
        let (targets, values): (Vec<_>, Vec<_>) = parts
            .into_iter()
            .zip(values)
            .map(|(part, value)| self.distribute(part, value, inner))
            .unzip();
        let ty =
            Some(self.cx.tuple(
                &targets.iter().map(|&target| self.type_of(target)).collect::<TyList>(),
                &[],
            ));
        let value = match source {
            None => self.rebuilt(value, BoundKind::Syntax(Kind::Tuple), ty, values),
            Some(source) => self.add(
                BoundKind::Syntax(Kind::Declaration),
                self.span(value),
                ty,
                [source].into_iter().chain(values),
            ),
        };
        (self.add(BoundKind::Syntax(Kind::Tuple), span, ty, targets), value)
    }

    /// The value or the call of `Deconstruct` on it, and the types of its parts.
    pub(super) fn split(
        &mut self,
        whole: BoundId,
        count: usize,
        site: CallSite,
    ) -> (BoundId, TyList) {
        if let Some(types) =
            self.m.tuple_elements(self.type_of(whole)).filter(|types| types.len() == count)
        {
            return (whole, types);
        }
        let arguments: Arguments = (0..count).map(|_| self.out_argument(site.site)).collect();
        let call = self.call_named(whole, "Deconstruct", &[], arguments, site);
        let children = &self.node(call).children;
        (call, children[children.len() - count..].iter().map(|&part| self.type_of(part)).collect())
    }
}
