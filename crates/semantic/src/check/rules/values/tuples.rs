//! The elements of tuple literals, and their names.

use sharpsight_syntax::Span;

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::types::elements::item_position;
use crate::{Bound, BoundId, Known, Name, Premise, Symbol, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(tuple_literals)];

problems! {
    /// `(int low, int high) range = (min: 1, 2);`
    IgnoredName { name: Name, to: Ty } => {
        code: Warning(8123),
        premise: Premise::Types,
        message: "the name {name} is lost, since the tuple becomes {to}",
    }

    /// `(Item2: 1, 2)`
    MisplacedItemName { name: Name, position: usize } => {
        code: Error(8125),
        premise: Premise::Types,
        message: "only element {position} can be named {name}",
    }

    /// `(Rest: 1, 2)`
    ReservedElementName { name: Name } => {
        code: Error(8126),
        premise: Premise::Types,
        message: "no element of a tuple can be named {name}",
    }

    /// `(low: 1, low: 2)`
    DuplicateElementName { name: Name } => {
        code: Error(8127),
        premise: Premise::Types,
        message: "the tuple already has an element named {name}",
    }

    /// `(Save(), 1)`, for `void Save()`.
    VoidElement {} => {
        code: Error(8210),
        premise: Premise::Types,
        message: "the element has no value",
    }
}

/// A name that is written before an element.
struct Label {
    name: Name,
    site: Span,
    position: usize,
}

fn tuple_literals(check: &mut BodyCheck<'_>) {
    let (model, body) = (check.model, check.body);
    for &id in check.nodes {
        let Bound::Tuple { elements } = body.shape(id) else { continue };
        for &element in elements {
            if body[element].ty.is_some_and(|ty| model.is(ty, Known::Void)) {
                check.report(body[element].span, VoidElement {});
            }
        }
        let labels = body[id].mentions.iter().filter_map(|mention| {
            let Ok(Symbol::Element(name)) = mention.target else { return None };
            let position =
                elements.iter().position(|&it| body[it].span.start > mention.site.start)?;
            Some(Label { name, site: mention.site, position })
        });
        let labels: Vec<_> = labels.collect();
        if !labels.is_empty() {
            element_names(check, id, &labels);
        }
    }
}

fn element_names(check: &mut BodyCheck<'_>, tuple: BoundId, labels: &[Label]) {
    let target = declared_target(check, tuple).map(|ty| check.model.strip_nullable(ty));
    let target = target.filter(|&ty| check.model.is(ty, Known::ValueTuple));
    for (index, &Label { name, site, position }) in labels.iter().enumerate() {
        if let Some(own) = item_position(&name) {
            if own != position {
                check.report(site, MisplacedItemName { name, position: own + 1 });
            }
        } else if crate::bind::is_reserved_element_name(name) {
            check.report(site, ReservedElementName { name });
        } else if labels[..index].iter().any(|earlier| earlier.name == name) {
            check.report(site, DuplicateElementName { name });
        } else if let Some(to) = target
            && check.model.tuple_names(to).get(position) != Some(&Some(name))
        {
            check.report(site, IgnoredName { name, to });
        }
    }
}

/// The type that a tuple is converted to, where that is written somewhere and not inferred.
fn declared_target(check: &BodyCheck<'_>, tuple: BoundId) -> Option<Ty> {
    let (model, body) = (check.model, check.body);
    let parent = check.ancestors(tuple).next()?;
    match body.shape(parent) {
        Bound::Convert { is_cast: false, .. } | Bound::Declare { .. } => body[parent].ty,
        Bound::Assign { target, .. }
            if matches!(body.shape(target), Bound::Variable { .. } | Bound::Member { .. }) =>
        {
            body[target].ty
        }
        Bound::Call { call, arguments, .. }
            if call.target.type_args.is_empty() && !call.is_extension =>
        {
            let binding = call.arguments.get(arguments.iter().position(|&it| it == tuple)?)?;
            let signature = model.signature_of(&call.target);
            Some(signature.parameters.get(usize::from(binding.parameter))?.ty)
        }
        Bound::Return { .. } | Bound::Root { .. } => {
            let is_function = |outer| body.shape(outer).is_function();
            let Some(Symbol::Member(member)) = check.site.owner else { return None };
            let declared = model.signature(member).ty;
            let awaited = [Known::TaskOf, Known::ValueTaskOf]
                .into_iter()
                .find_map(|task| model.argument_of(declared, task));
            (!check.ancestors(parent).any(is_function)).then(|| awaited.unwrap_or(declared))
        }
        _ => None,
    }
}
