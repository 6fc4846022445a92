//! Finds each attribute of a body with what it is on, and has it checked.

use sharpsight_syntax::{List, Node, Shape, Span};

use super::targets::{Target, target_of};
use super::written::syntax_around;
use super::{Rule, arguments, layouts, method_attributes, parameter_attributes, usage};
use crate::check::bodies::BodyCheck;
use crate::{Bound, BoundId, Constant, Model, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(attributes)];

/// An attribute of a known class, in a place where the compiler heeds it.
#[derive(Clone, Copy)]
pub(super) struct Applied<'a> {
    pub node: BoundId,
    pub class: Ty,
    pub name: Node<'a>,
    pub args: List<'a>,
    /// The declaration, accessor or parameter that it is written on.
    pub holder: Node<'a>,
    /// The syntax around that: for a parameter, the declaration that has it.
    pub outer: Option<Node<'a>>,
    pub target: Target,
}

impl Applied<'_> {
    /// The name of its class without the suffix, if the class is in a namespace of the framework.
    pub fn framework_name(&self, model: &Model) -> Option<&'static str> {
        let def = model.type_def(model.definition(self.class)?);
        let is_heeded = matches!(
            def.namespace.as_str(),
            "System"
                | "System.Diagnostics"
                | "System.Diagnostics.CodeAnalysis"
                | "System.Runtime.CompilerServices"
                | "System.Runtime.InteropServices"
        );
        def.name.as_str().strip_suffix("Attribute").filter(|_| is_heeded)
    }

    /// The first argument of its constructor, if that is a constant.
    pub fn first_argument<'b>(&self, check: &BodyCheck<'b>) -> Option<(Span, &'b Constant)> {
        let body = check.body;
        let Bound::Attribute { constructor, .. } = body.shape(self.node) else { return None };
        let Bound::Call { arguments, .. } = body.shape(constructor) else { return None };
        let argument = &body[*arguments.first()?];
        Some((argument.span, argument.constant.as_ref()?))
    }
}

fn attributes(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    let mut earlier: Vec<Applied<'_>> = Vec::new();
    for &node in check.nodes {
        let Bound::Attribute { constructor, .. } = body.shape(node) else { continue };
        let Some(applied) = applied(check, node) else { continue };
        if model.is_unknown(applied.class) || !usage::has_fit_class(check, &applied) {
            continue;
        }
        arguments::check_arguments(check, &applied);
        // The compiler looks no further at an attribute whose constructor it did not find.
        if !matches!(body.shape(constructor), Bound::Call { .. }) {
            continue;
        }
        earlier.retain(|other| other.holder.span().contains(body[node].span.start));
        if usage::is_allowed(check, &applied, &earlier)
            && let Some(name) = applied.framework_name(model)
        {
            usage::check_known(check, &applied, name);
            method_attributes::check_known(check, &applied, name);
            parameter_attributes::check_known(check, &applied, name);
            layouts::check_known(check, &applied, name);
        }
        earlier.push(applied);
    }
}

fn applied<'a>(check: &mut BodyCheck<'a>, node: BoundId) -> Option<Applied<'a>> {
    let span = check.body[node].span;
    let (mut outer, mut holder) = (None, None);
    for syntax in syntax_around(check, span.start) {
        if let Shape::Attribute { name, args, .. } = syntax.shape() {
            let (holder, class) = (holder?, check.body[node].ty?);
            let target = target_of(check, syntax, holder, outer)?;
            return Some(Applied { node, class, name, args, holder, outer, target });
        }
        (outer, holder) = (holder, Some(syntax));
    }
    None
}
