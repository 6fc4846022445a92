//! Which variables go into the new method, and which come out of it.

use sharpsight_navigation::{name_of, variables::declaration_of};
use sharpsight_semantic::{
    BodyKind, Bound, BoundRef, NullFlow, NullState, Nullability, Outer, RefKind, Symbol, Ty, Usage,
};
use sharpsight_syntax::{Span, occurrences};
use sharpsight_workspace::Control;

use super::Region;
use super::exits::{Exits, Form};
use crate::EditError;
use crate::code::bound::{ancestors, is_loop, whole_body};
use crate::code::evaluation::is_changed;

pub(super) struct Variable {
    pub name: &'static str,
    pub ty: Ty,
    /// Where its name is declared. A setter's `value` has no such place.
    pub declared_at: Option<u32>,
    pub role: Role,
    /// Where the selected code uses it.
    pub uses: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Value,
    Ref,
    Out,
    /// The method needs one of its own, and the caller's is neither read nor changed.
    Scratch,
    /// It is passed in if `is_passed`, and the caller assigns it what the method returns.
    Assigned {
        is_passed: bool,
    },
    /// The code declares it, and the caller declares it again from what the method gives.
    Declared,
}

/// All the uses of one variable in the body.
struct Uses<'a> {
    symbol: Symbol,
    declared_at: Option<u32>,
    inside: Vec<BoundRef<'a>>,
    outside: Vec<BoundRef<'a>>,
}

pub(super) fn find(
    region: &Region,
    exits: &Exits,
    control: &Control,
) -> Result<Vec<Variable>, EditError> {
    check_local_functions(region, control)?;
    let (snapshot, any) = (region.document.snapshot, region.parts[0]);
    let (model, semantics) = (snapshot.model(), snapshot.semantics(control));
    let all = crossing(region);
    let is_inner = |uses: &Uses| uses.declared_at.is_some_and(|at| region.holds(at));
    let outer = all.iter().filter(|uses| !is_inner(uses)).filter_map(|uses| {
        Some(Outer {
            symbol: uses.symbol,
            name: name_of(model, uses.symbol),
            ty: uses.inside.first()?.node().ty?,
        })
    });
    let ids: Vec<_> = region.parts.iter().map(|part| part.id).collect();
    let flow = semantics.region(any.site(), any.body(), &ids, &outer.collect::<Vec<_>>());
    let null_flow = semantics.null_flow(any.site(), any.body());

    let mut found = Vec::new();
    for uses in &all {
        let name = name_of(model, uses.symbol).as_str();
        // The first use on the far side of the border shows what is known of the value there.
        let first = if is_inner(uses) { uses.outside[0] } else { uses.inside[0] };
        let role = match is_inner(uses) {
            true if has_shared_capture(region, uses) => {
                let reason = format!(
                    "`{name}` is captured by a lambda in the selection and changes, so the two sides would have a copy each"
                );
                return Err(region.refusal_at(first, reason));
            }
            true => Role::Declared,
            false => {
                let flows = (
                    flow.flows_in.contains(&uses.symbol),
                    flow.always_assigned.contains(&uses.symbol),
                );
                role_of_outer(region, exits, uses, flows)
                    .map_err(|reason| region.refusal_at(first, format!("`{name}` {reason}")))?
            }
        };
        let ty = first.node().ty.ok_or_else(|| {
            region.refusal_at(first, format!("the type of `{name}` is not known"))
        })?;
        let ty = if model.is_value_type(ty) {
            ty
        } else {
            with_null_state(region, &null_flow, uses, role, ty)
        };
        let offsets = uses.inside.iter().map(|it| it.node().span.start).collect();
        found.push(Variable { name, ty, declared_at: uses.declared_at, role, uses: offsets });
    }
    found.sort_by_key(|variable| variable.declared_at);
    choose_results(region, exits, &mut found)?;
    Ok(found)
}

/// Whether a lambda of the selection and the code after it share a variable that either changes.
fn has_shared_capture(region: &Region, uses: &Uses) -> bool {
    let is_in_lambda = |node: &&BoundRef| {
        ancestors(**node).any(|it| it.shape().is_function() && region.holds(it.node().span.start))
    };
    let captured: Vec<_> = uses.inside.iter().filter(is_in_lambda).collect();
    !captured.is_empty()
        && captured.into_iter().chain(&uses.outside).any(|&it| is_written(region, it))
}

/// The type that says what is known of a reference where it crosses the border.
fn with_null_state(region: &Region, flow: &NullFlow, uses: &Uses, role: Role, ty: Ty) -> Ty {
    let model = region.document.snapshot.model();
    let is_changed = |nodes: &[BoundRef]| nodes.iter().any(|&it| is_written(region, it));
    let state_at = |node: BoundRef| {
        let is_suppressed = region.document.text()[node.node().span.end as usize..]
            .strip_prefix('!')
            .is_some_and(|rest| !rest.starts_with('='));
        if is_suppressed { Some(NullState::MaybeNull) } else { flow.state(node.id) }
    };
    let gets_no_null = |&node: &BoundRef| match node.parent().map(BoundRef::shape) {
        Some(Bound::Assign { target, value }) if target == node.id => {
            flow.state(value) == Some(NullState::NotNull)
        }
        _ => !is_written(region, node),
    };
    let state = match role {
        Role::Value => state_at(uses.inside[0])
            .filter(|&it| it == NullState::MaybeNull || !is_changed(&uses.inside)),
        Role::Declared if is_changed(&uses.outside[..1]) => {
            Some(NullState::MaybeNull).filter(|_| ty.nullability() != Nullability::Oblivious)
        }
        Role::Declared => state_at(uses.outside[0])
            .filter(|&it| it == NullState::MaybeNull || !is_changed(&uses.outside)),
        Role::Assigned { is_passed: false } => {
            uses.inside.iter().all(gets_no_null).then_some(NullState::NotNull)
        }
        _ => None,
    };
    match state {
        Some(NullState::NotNull) => ty.with_nullability(Nullability::NotAnnotated),
        Some(NullState::MaybeNull) if !model.is_type_parameter(ty) => {
            ty.with_nullability(Nullability::Annotated)
        }
        _ => ty,
    }
}

/// A call that did not bind shows its `ref` and `out` only in the text.
fn is_written(region: &Region, node: BoundRef) -> bool {
    let before = region.document.text()[..node.node().span.start as usize].trim_end();
    let is_by_reference = ["ref", "out"].iter().any(|word| {
        before.strip_suffix(word).is_some_and(|it| !it.ends_with(sharpsight_syntax::is_name_char))
    });
    is_changed(region.document.snapshot.model(), node) || is_by_reference
}

/// The variables that are declared on one side of the selection's border, and used on the other.
fn crossing<'a>(region: &Region<'a, '_>) -> Vec<Uses<'a>> {
    let (document, any) = (region.document, region.parts[0]);
    let model = document.snapshot.model();
    // The members of a type see the parameters of its primary constructor, and those of an extension
    // block see its receiver.
    let is_shared = |symbol| match (symbol, any.site().kind) {
        (Symbol::Parameter { owner: None, .. }, kind) => kind != BodyKind::TopLevel,
        (Symbol::Parameter { owner: Some(id), .. }, BodyKind::Code { .. }) => {
            model.primary_constructor(model.member(id).owner) == Some(id)
        }
        _ => false,
    };
    let mut all: Vec<Uses> = Vec::new();
    for node in whole_body(any) {
        let Bound::Variable { symbol, site } = node.shape() else { continue };
        let position = all.iter().position(|uses| uses.symbol == symbol).unwrap_or_else(|| {
            let declared = declaration_of(document.snapshot, symbol, document.file, site.start);
            let declared_at = declared.filter(|&(file, _)| file == document.file).map(|(_, at)| at);
            all.push(Uses { symbol, declared_at, inside: Vec::new(), outside: Vec::new() });
            all.len() - 1
        });
        let uses = &mut all[position];
        if region.holds(site.start) { uses.inside.push(node) } else { uses.outside.push(node) }
    }
    all.retain(|uses| match uses.declared_at.is_some_and(|at| region.holds(at)) {
        true => !uses.outside.is_empty(),
        false => !uses.inside.is_empty() && !is_shared(uses.symbol),
    });
    for uses in &mut all {
        uses.inside.sort_by_key(|it| it.node().span.start);
        uses.outside.sort_by_key(|it| it.node().span.start);
    }
    all
}

/// Whether a type's instance members can see the variables that the code leaves to them.
pub(super) fn uses_shared_parameter(region: &Region, passed: &[Variable]) -> bool {
    region.nodes().any(|node| match node.shape() {
        Bound::Variable { symbol: symbol @ Symbol::Parameter { name, .. }, site } => {
            let declared =
                declaration_of(region.document.snapshot, symbol, region.document.file, site.start);
            passed.iter().all(|it| name != it.name)
                && declared.is_none_or(|(_, at)| !region.holds(at))
        }
        _ => false,
    })
}

/// `flows` says whether the code reads the earlier value, and whether it always assigns one. The
/// error completes a sentence about the variable.
fn role_of_outer(
    region: &Region,
    exits: &Exits,
    uses: &Uses,
    (flows_in, is_always_assigned): (bool, bool),
) -> Result<Role, &'static str> {
    let span = region.selection.span;
    // Whether the variable outlives one run of a construct. That of a `for` outlives each round.
    let is_declared_outside = |node: &BoundRef| {
        let Some(at) = uses.declared_at else { return true };
        match node.shape() {
            Bound::For { initializers, .. } if node.part(initializers).node().span.contains(at) => {
                true
            }
            _ => !node.node().span.contains(at),
        }
    };
    let around: Vec<_> = ancestors(region.parts[0]).filter(is_declared_outside).collect();
    let is_captured = |&node: &BoundRef| {
        ancestors(node).any(|it| {
            it.shape().is_function() && is_declared_outside(&it) && !it.node().span.covers(span)
        })
    };
    let is_changed_inside = uses.inside.iter().any(|&it| is_written(region, it));
    let repeats = around.iter().any(|&it| is_loop(it) || it.shape().is_function())
        || whole_body(region.parts[0]).any(|it| {
            matches!(it.shape(), Bound::Goto { .. } | Bound::GotoCase { .. } | Bound::GotoDefault)
        });
    let is_later = |node: &&BoundRef| repeats || node.node().span.start >= span.end;
    let is_changed_later = uses.outside.iter().filter(is_later).any(|&it| is_written(region, it));
    let is_shared_with_lambda = uses
        .outside
        .iter()
        .any(|it| is_captured(it) && (is_changed_inside || is_written(region, *it)));
    let is_pointed_at = |&node: &BoundRef| ancestors(node).any(BoundRef::takes_reference);
    let is_reference = is_reference(region, uses) || uses.outside.iter().any(is_pointed_at);
    let ends_function = exits.form == Form::Tail
        && !around.iter().any(|it| matches!(it.shape(), Bound::Try { .. }));
    let is_read_later = is_reference
        || around.iter().any(|it| it.shape().is_function())
        || !ends_function
            && (uses.outside.iter().any(|it| is_later(&it))
                || repeats && flows_in
                || is_in_inactive_code(region, uses));
    // A `catch` or a `finally` sees what was assigned before an exception, which a result would lose.
    let is_seen_after_failure = around.iter().any(|it| matches!(it.shape(), Bound::Try { .. }))
        && uses.outside.iter().any(|it| is_later(&it));
    let flows_out = is_changed_inside && is_read_later;

    if uses.inside.iter().any(is_captured)
        && (flows_out || is_changed_later || is_shared_with_lambda)
    {
        return Err(
            "is captured by a lambda in the selection and changes, so the lambda would have a stale copy",
        );
    }
    // An `out` parameter that nothing has named yet cannot be passed by `ref`.
    let is_still_unassigned = !exits.jumps.is_empty()
        && is_reference
        && !repeats
        && is_out_parameter(region, uses)
        && uses.outside.iter().all(|it| it.node().span.start >= span.end);
    let needs_reference =
        is_shared_with_lambda || is_reference || flows_out && is_seen_after_failure;
    Ok(match (needs_reference, flows_out) {
        (true, _) if exits.is_async => {
            return Err("must be passed by reference, which an async method cannot take");
        }
        (true, _)
            if is_changed_inside && !flows_in && is_always_assigned && exits.jumps.is_empty() =>
        {
            Role::Out
        }
        (true, _) if !flows_in && is_still_unassigned => Role::Out,
        (true, _) => Role::Ref,
        (false, true) => {
            Role::Assigned { is_passed: flows_in || !is_always_assigned || !exits.jumps.is_empty() }
        }
        (false, false) if flows_in || !is_changed_inside => Role::Value,
        (false, false) => Role::Scratch,
    })
}

fn is_out_parameter(region: &Region, uses: &Uses) -> bool {
    let Symbol::Parameter { name, owner: Some(owner) } = uses.symbol else { return false };
    let parameters = &region.document.snapshot.model().signature(owner).parameters;
    parameters.iter().any(|it| it.name == name && it.ref_kind == RefKind::Out)
}

/// Whether it is a `ref` or `out` parameter, or a `ref` local.
fn is_reference(region: &Region, uses: &Uses) -> bool {
    let model = region.document.snapshot.model();
    if let Symbol::Parameter { name, owner: Some(owner) } = uses.symbol {
        let mut parameters = model.signature(owner).parameters.iter();
        return parameters
            .any(|it| it.name == name && matches!(it.ref_kind, RefKind::Ref | RefKind::Out));
    }
    let Some(at) = uses.declared_at else { return false };
    let node = region.document.node_covering(Span::new(at, at + 1));
    let declaration =
        if matches!(uses.symbol, Symbol::Local { .. }) { node.parent() } else { Some(node) };
    declaration.is_some_and(|it| it.text().starts_with("ref ") || it.text().starts_with("out "))
}

fn is_in_inactive_code(region: &Region, uses: &Uses) -> bool {
    let document = region.document;
    let name = name_of(document.snapshot.model(), uses.symbol);
    let mut inactive =
        document.tree.inactive_spans().iter().filter(|span| region.member.span().covers(**span));
    inactive.any(|span| occurrences(&document.text()[span.range()], &name).next().is_some())
}

/// A method has one result. The other variables go by reference, or else all share a tuple.
fn choose_results(
    region: &Region,
    exits: &Exits,
    variables: &mut [Variable],
) -> Result<(), EditError> {
    let is_result = |it: &&Variable| matches!(it.role, Role::Assigned { .. } | Role::Declared);
    let Some(first) = variables.iter().find(is_result) else { return Ok(()) };
    let has_own_result = exits.form != Form::Plain || region.selection.is_expression;
    let declared = variables.iter().find(|it| it.role == Role::Declared);
    if has_own_result && exits.is_async || region.selection.is_expression && declared.is_some() {
        let name = declared.unwrap_or(first).name;
        return Err(region.refusal_at(
            region.parts[0],
            format!("`{name}` is needed afterwards, and the method has another result already"),
        ));
    }
    let is_only_result = variables.iter().filter(is_result).count() == 1 && !has_own_result;
    for variable in variables.iter_mut().filter(|_| !is_only_result && !exits.is_async) {
        if let Role::Assigned { is_passed } = variable.role {
            variable.role = if is_passed { Role::Ref } else { Role::Out };
        }
    }
    Ok(())
}

/// A local function or a label cannot be used across the border.
fn check_local_functions(region: &Region, control: &Control) -> Result<(), EditError> {
    let (document, site) = (region.document, region.parts[0].site());
    let Some(index) = document.snapshot.bodies(document.file).iter().position(|it| it == site)
    else {
        return Ok(());
    };
    let is_variable = |at: u32| {
        whole_body(region.parts[0])
            .any(|node| matches!(node.shape(), Bound::Variable { site, .. } if site.start == at))
    };
    for used in &document.snapshot.facts(document.file, index, control)?.uses {
        if let Ok(Symbol::Local { name, at }) = used.target
            && region.holds(at) != region.holds(used.site.start)
            && used.usage != Usage::NameOf
            && !is_variable(used.site.start)
        {
            return Err(document.refusal(used.site.start, format!("`{name}` is a local function or a label, on the other side of the selection's border")));
        }
    }
    Ok(())
}
