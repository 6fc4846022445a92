//! Decides what stands for the receiver and for each parameter of an inlined call.
//!
//! An argument is evaluated once, before the method's code. It takes the place of its parameter only
//! where that makes no difference. Otherwise it goes into a variable first.

use sharpsight_semantic::{
    Bound, BoundCode, BoundRef, MemberFlags, MemberKind, Model, RefKind, Symbol,
};
use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::template::{Filling, Template};
use super::{Value, is_converted, with_own_type};
use crate::EditError;
use crate::change::Text;
use crate::code::bound::{
    ancestors, bound_at, is_in_conditional_call, is_loop, nearest_control, subtree,
};
use crate::code::escaped;
use crate::code::evaluation::{Effects, is_changed, is_mutable_struct};

/// The receiver or one argument, in the order of evaluation.
struct Operand<'d, 'b> {
    /// The receiver has none.
    parameter: Option<&'static str>,
    value: Value<'d>,
    effects: Effects,
    is_by_reference: bool,
    /// Where the method's code uses it.
    uses: Vec<BoundRef<'b>>,
}

/// Fills in the receiver and the parameters, and gives the declarations that must come first.
pub(super) fn pass<'d>(
    template: &Template,
    code: &BoundCode,
    call: BoundRef,
    filling: &mut Filling<'_, 'd, '_>,
) -> Result<Vec<Text>, EditError> {
    let operands = operands(template, code, call, filling)?;
    let model = template.member.model();
    // If one needs a variable, so do those before it that it could disturb.
    let last_unfit = (0..operands.len())
        .rfind(|&position| !can_be_substituted(template, call, &operands, position));
    let mut declarations = Vec::new();
    for (position, operand) in operands.iter().enumerate() {
        let later = &operands[position..last_unfit.map_or(position, |last| position.max(last + 1))];
        let is_kept = !later.is_empty()
            && (!can_be_substituted(template, call, &operands, position)
                || later[1..].iter().any(|it| it.effects.depends_on_order_with(&operand.effects)));
        let mut value = operand.value.clone();
        if is_kept {
            let is_struct =
                operand.parameter.is_none() && is_mutable_struct(model, filling.target.container);
            if operand.is_by_reference || is_struct {
                return Err(filling.document.refusal(
                    filling.place.span().start,
                    "a variable that is passed by reference would be copied, or evaluated again",
                ));
            }
            let name = filling.free_name(operand.parameter.unwrap_or("target"));
            filling.declared.push(name.clone());
            let name = escaped(&name);
            declarations.push(Text::of(format!("var {name} = ")).then(value.text).then(";"));
            value = Value::primary(name);
        }
        match operand.parameter {
            Some(name) => filling.parameters.push((name, value)),
            None => filling.receiver = Some(value),
        }
    }
    Ok(declarations)
}

fn can_be_substituted(
    template: &Template,
    call: BoundRef,
    operands: &[Operand],
    position: usize,
) -> bool {
    let (model, operand) = (template.member.model(), &operands[position]);
    let (own, start) = (&operand.effects, template.nodes().next().map_or(0, |it| it.span().start));
    if operand.is_by_reference {
        return operand.value.syntax.is_some_and(|it| it.kind() == Kind::Name)
            || !own.acts && !own.reads_state;
    }
    // In `Set(ref v, v)` the method changes what the second argument has read.
    let shares_variable = |other: &Operand| {
        other.is_by_reference
            && (own.reads_state || own.reads.iter().any(|it| other.effects.reads.contains(it)))
    };
    if operands.iter().any(shares_variable) {
        return false;
    }
    let is_written = operand.uses.iter().any(|&it| is_changed(model, it));
    let always_runs = |node| {
        nearest_control(node, start).is_none()
            && !is_in_conditional_call(template.document.snapshot, node)
    };
    let is_once = matches!(operand.uses[..], [only] if always_runs(only));
    if is_written && operand.parameter.is_some()
        || (!own.can_be_repeated() || own.fails)
            && !is_once
            && (own.must_run() || !operand.uses.is_empty())
    {
        return false;
    }
    operand.uses.iter().all(|&used| {
        let at = used.node().span.start;
        let is_deferred = ancestors(used).any(|it| it.shape().is_function());
        let end = if nearest_control(used, start).is_some_and(is_loop) { u32::MAX } else { at };
        // The other operands are evaluated where they are used, which may now be before this one.
        let overtakes = |other: &Operand| {
            other.uses.iter().all(|it| it.node().span.start < at)
                && other.effects.depends_on_order_with(own)
        };
        let mut before = Effects::between(model, used, Span::new(start, end));
        (before.reads, before.writes) = Default::default();
        !(is_deferred && (own.reads_state || reads_what_changes(model, call, own)))
            && !before.depends_on_order_with(own)
            && !operands[position + 1..].iter().any(overtakes)
    })
}

/// Whether the caller assigns, anywhere, a variable that an operand reads.
fn reads_what_changes(model: &Model, call: BoundRef, operand: &Effects) -> bool {
    !operand.reads.is_empty()
        && Effects::all_writes(model, call).iter().any(|it| operand.reads.contains(it))
}

/// Whether a struct is in a local or a field that its methods change in place.
fn is_plain_variable(model: &Model, node: BoundRef) -> bool {
    match node.shape() {
        Bound::Variable { symbol, .. } => matches!(symbol, Symbol::Local { .. }),
        Bound::Member { member, .. } => {
            let member = model.member(member.id);
            let is_in_struct = model.is_value_type(model.instance_type(member.owner));
            member.kind == MemberKind::Field
                && !member.flags.contains(MemberFlags::READONLY)
                && !is_in_struct
        }
        _ => false,
    }
}

fn operands<'d, 'b>(
    template: &Template<'b, '_>,
    code: &BoundCode,
    call: BoundRef,
    filling: &mut Filling<'_, 'd, '_>,
) -> Result<Vec<Operand<'d, 'b>>, EditError> {
    let (document, model, place) = (filling.document, template.member.model(), filling.place);
    let body: Vec<_> = template
        .nodes()
        .filter_map(|node| bound_at(template.code, node))
        .flat_map(subtree)
        .collect();
    let uses_of = |name: Option<&str>| {
        let is_use = |node: &&BoundRef| match (node.shape(), name) {
            (Bound::Variable { symbol: Symbol::Parameter { name: own, .. }, .. }, Some(name)) => {
                own == name
                    && !node.parent().is_some_and(|it| matches!(it.shape(), Bound::NameOf { .. }))
            }
            (Bound::This, None) => true,
            _ => false,
        };
        body.iter().filter(is_use).copied().collect::<Vec<_>>()
    };
    let effects_of = |node: Node| {
        bound_at(code, node)
            .map_or(Effects { acts: true, ..Effects::default() }, |it| Effects::of_value(model, it))
    };
    let (callee, written) = match place.shape() {
        Shape::Invocation { target, args } if matches!(call.shape(), Bound::Call { .. }) => {
            (target, args.iter().collect())
        }
        _ => (place, Vec::new()),
    };
    let receiver = match callee.shape() {
        Shape::MemberAccess { target, .. } if !matches!(target.kind(), Kind::This | Kind::Base) => {
            Some(target)
        }
        _ => None,
    };
    let mut operands = Vec::new();
    if let Some(receiver) = receiver.filter(|_| !template.member.is_static()) {
        let is_changed_in_place = is_mutable_struct(model, filling.target.container)
            && uses_of(None).into_iter().any(|it| is_changed(model, it));
        if is_changed_in_place
            && !bound_at(code, receiver).is_some_and(|it| is_plain_variable(model, it))
        {
            let reason = "this may change a copy of a struct, and each use would get its own copy";
            return Err(document.refusal(receiver.span().start, reason));
        }
        let value = Value::of(document.part_of(receiver)?.into(), receiver);
        operands.push(Operand {
            parameter: None,
            value,
            effects: effects_of(receiver),
            is_by_reference: false,
            uses: uses_of(None),
        });
    }
    let Bound::Call { call, .. } = call.shape() else { return Ok(operands) };
    if call.is_expanded {
        return Err(document.refusal(place.span().start, "this call fills a `params` collection"));
    }
    let signature = model.signature_of(&call.target);
    let expression = |argument: Node<'d>| {
        if let Shape::Argument { expr, .. } = argument.shape() { expr } else { argument }
    };
    let given = receiver
        .filter(|_| call.is_extension)
        .into_iter()
        .chain(written.into_iter().map(expression));
    for (node, binding) in given.zip(&call.arguments) {
        let parameter = signature.parameters[usize::from(binding.parameter)];
        if node.kind() == Kind::Declaration {
            return Err(document.refusal(node.span().start, "this argument declares a variable"));
        }
        let mut spelled = || {
            let reason = "the type of this argument's parameter has no name here";
            filling
                .speller
                .ty(parameter.ty)
                .map(Text::from)
                .ok_or_else(|| document.refusal(node.span().start, reason))
        };
        // An argument that is a call of the same method is replaced too, by the method's result.
        let is_inlined = bound_at(code, node).is_some_and(|it| matches!(it.shape(), Bound::Call { call: inner, .. } if inner.target.id == call.target.id));
        let copy = Text::of(document.part_of(node)?);
        let plain = if is_inlined {
            Value::primary(Text::of("(").then(copy).then(")"))
        } else {
            Value::of(copy, node)
        };
        // An operator is chosen by its operands' types, and the proof does not see the built-in ones.
        let is_operand = |&used: &BoundRef| {
            ancestors(used)
                .find(|it| !matches!(it.shape(), Bound::Convert { .. }))
                .is_some_and(|it| matches!(it.shape(), Bound::Binary { .. }))
        };
        let is_strict = uses_of(Some(parameter.name.as_str())).iter().any(is_operand);
        let value = match with_own_type(document, node, &mut spelled)? {
            Some(creation) => Value::primary(creation),
            None if is_converted(code, node, is_strict) => plain.typed(spelled()?),
            None => plain,
        };
        let (name, is_by_reference) =
            (parameter.name.as_str(), matches!(parameter.ref_kind, RefKind::Ref | RefKind::Out));
        let effects = if is_by_reference {
            let effects = effects_of(node);
            Effects {
                reads: [effects.reads, effects.writes].concat(),
                writes: Vec::new(),
                ..effects
            }
        } else {
            effects_of(node)
        };
        operands.push(Operand {
            parameter: Some(name),
            value,
            effects,
            is_by_reference,
            uses: uses_of(Some(name)),
        });
    }
    for default in omitted(template, call) {
        let (name, node, ty) = default;
        let text = template.fill(node.span(), filling)?;
        let value = match is_converted(template.code, node, false) || node.kind() != Kind::Literal {
            true => Value::primary(Text::of("(").then(text).then(")"))
                .typed(template.fill(ty.span(), filling)?),
            false => Value::primary(text),
        };
        operands.push(Operand {
            parameter: Some(name),
            value,
            effects: Effects::default(),
            is_by_reference: false,
            uses: uses_of(Some(name)),
        });
    }
    Ok(operands)
}

/// The name, the default value and the type of each parameter that a call leaves out.
fn omitted<'b>(
    template: &Template<'b, '_>,
    call: &sharpsight_semantic::Call,
) -> Vec<(&'static str, Node<'b>, Node<'b>)> {
    let method = template
        .nodes()
        .next()
        .and_then(|node| node.ancestors().find(|it| it.kind() == Kind::Method));
    let parameters =
        method.into_iter().flat_map(Node::children).filter(|it| it.kind() == Kind::Parameter);
    let left_out = parameters.enumerate().filter(|(position, _)| {
        call.arguments.iter().all(|it| usize::from(it.parameter) != *position)
    });
    let parts = |(_, parameter): (usize, Node<'b>)| match parameter.shape() {
        Shape::Parameter { name, default, ty, .. } => Some((name.name().as_str(), default?, ty?)),
        _ => None,
    };
    left_out.filter_map(parts).collect()
}
