//! How control leaves the selected code, and so what the new method must tell its caller.

use sharpsight_semantic::{Bound, BoundRef, Known, Symbol, Ty};
use sharpsight_syntax::{AccessorKind, Kind, Modifiers, Node, Shape};

use super::Region;
use crate::EditError;
use crate::code::bound::{ancestors, is_loop};

pub(super) struct Exits<'a> {
    pub form: Form,
    /// The `return`, `break` and `continue` statements that lead out of the code.
    pub jumps: Vec<BoundRef<'a>>,
    pub is_async: bool,
    /// What the function around the code returns, or `None` for nothing.
    pub result: Option<Ty>,
    /// Whether that function ends where the code does.
    pub ends_function: bool,
    pub is_in_iterator: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// It always runs to its end: `Pay();`
    Plain,
    /// The function ends with it: `return Pay();`
    Tail,
    /// All its jumps are alike: `if (!Pay()) return null;`
    Guard,
    /// It may return one of several values: `if (Pay(out var result)) return result;`
    Attempt,
}

pub(super) fn find<'a>(region: &Region<'a, '_>) -> Result<Exits<'a>, EditError> {
    let (document, own) = (region.document, region.own_nodes());
    let source = |node: BoundRef| &document.text()[node.node().span.range()];
    let is_async = own.iter().any(|&node| {
        matches!(node.shape(), Bound::Await { .. })
            || matches!(
                node.shape(),
                Bound::ForEach { .. } | Bound::Using { .. } | Bound::UsingDeclaration { .. }
            ) && source(node).starts_with("await")
    });
    let mut jumps = Vec::new();
    for &node in &own {
        let inside =
            || ancestors(node).take_while(|outer| region.selection.span.covers(outer.node().span));
        let is_switch = |it: BoundRef| matches!(it.shape(), Bound::Switch { .. });
        match node.shape() {
            Bound::YieldReturn { .. } | Bound::YieldBreak => {
                return Err(region.refusal_at(node, "a `yield` belongs to its own iterator"));
            }
            Bound::Goto { label_at } if !region.holds(label_at) => {
                return Err(region.refusal_at(node, "this jumps out of the selection"));
            }
            Bound::GotoCase { .. } | Bound::GotoDefault if !inside().any(is_switch) => {
                return Err(region.refusal_at(node, "this jumps out of the selection"));
            }
            Bound::Return { .. } => jumps.push(node),
            Bound::Continue if !inside().any(is_loop) => jumps.push(node),
            Bound::Break if !inside().any(|it| is_loop(it) || is_switch(it)) => jumps.push(node),
            _ => {}
        }
    }
    let (ends_function, is_in_iterator) = (ends_function(region), is_in_iterator(region));
    let result = result_of_function(region).filter(|_| !is_in_iterator);
    let site = region.parts[0].site();
    let ids: Vec<_> = region.parts.iter().map(|part| part.id).collect();
    let completes = document
        .snapshot
        .uncancellable_semantics()
        .region(site, region.parts[0].body(), &ids, &[])
        .completes;
    let only_returns = jumps.iter().all(|jump| matches!(jump.shape(), Bound::Return { .. }));
    let is_fixed = |jump: &BoundRef| match jump.shape() {
        Bound::Return { value: Some(value) } => {
            jump.part(value).node().constant.is_some()
                || ["null", "default"].contains(&source(jump.part(value)))
        }
        _ => true,
    };
    let form = match jumps.first() {
        None if completes || region.selection.is_expression => Form::Plain,
        _ if only_returns && (!completes || ends_function && result.is_none()) => Form::Tail,
        Some(&first)
            if completes
                && jumps.iter().all(|&jump| is_fixed(&jump) && source(jump) == source(first)) =>
        {
            Form::Guard
        }
        _ if only_returns && !is_async => Form::Attempt,
        _ => {
            let reason =
                "the selection is left in several ways, and one call could not tell them apart";
            return Err(
                region.refusal_at(jumps.first().copied().unwrap_or(region.parts[0]), reason)
            );
        }
    };
    Ok(Exits { form, jumps, is_async, result, ends_function, is_in_iterator })
}

fn function_around<'a>(region: &Region<'a, '_>) -> Option<BoundRef<'a>> {
    ancestors(region.parts[0]).find(|node| node.shape().is_function())
}

fn is_in_iterator(region: &Region) -> bool {
    let is_function = |node: Node| matches!(node.kind(), Kind::Lambda | Kind::LocalFunction);
    let function = region.selection.nodes[0].ancestors().skip(1).find(|&it| is_function(it));
    let parts = function.unwrap_or(region.member).children();
    let mut own = parts.flat_map(|part| part.descendants_where(move |it| !is_function(it)));
    own.any(|it| matches!(it.kind(), Kind::YieldReturn | Kind::YieldBreak))
}

/// What a `return` there takes. In an async function that is what its task holds.
fn result_of_function(region: &Region) -> Option<Ty> {
    let model = region.document.snapshot.model();
    let function = function_around(region);
    let top = function.unwrap_or(region.parts[0].part(region.parts[0].body().root));
    let declared = match (function.map(BoundRef::shape), region.parts[0].site().owner) {
        (Some(Bound::LocalFunction { function, .. }), _)
        | (None, Some(Symbol::Member(function))) => Some(model.signature(function).ty),
        _ => None,
    };
    // A `return` has its value converted to that type, and a setter has none though its property has a type.
    let mut open: Vec<_> = top.children().collect();
    while let Some(node) = open.pop() {
        if let Bound::Return { value: Some(value) } = node.shape() {
            let returned = node.part(value).node().ty?;
            let candidates = declared
                .into_iter()
                .flat_map(|ty| [Some(ty), model.type_args(ty).first().copied()])
                .flatten();
            return candidates
                .into_iter()
                .find(|&ty| model.erased(ty) == model.erased(returned))
                .or(Some(returned));
        }
        open.extend(node.children().filter(|_| !node.shape().is_function()));
    }
    let declared = declared.filter(|&ty| !model.is(ty, Known::Void))?;
    let around = region.selection.nodes[0].ancestors().find_map(|node| match node.shape() {
        Shape::Method { modifiers, .. } | Shape::LocalFunction { modifiers, .. } => {
            Some((true, modifiers.contains(Modifiers::ASYNC)))
        }
        Shape::Accessor { kind, .. } => Some((kind == AccessorKind::Get, false)),
        _ => None,
    });
    let (has_result, is_async) = around?;
    if is_async {
        model.type_args(declared).first().copied()
    } else {
        has_result.then_some(declared)
    }
}

fn ends_function(region: &Region) -> bool {
    let block = region.selection.nodes[0].parent().filter(|it| it.kind() == Kind::Block);
    let is_body = |holder| {
        matches!(
            holder,
            Kind::Method
                | Kind::Constructor
                | Kind::Accessor
                | Kind::LocalFunction
                | Kind::Lambda
                | Kind::Destructor
        )
    };
    region.selection.ends_block()
        && block.and_then(|block| block.parent()).is_some_and(|it| is_body(it.kind()))
}
