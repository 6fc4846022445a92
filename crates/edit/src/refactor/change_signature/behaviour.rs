//! What a new signature makes a program do otherwise, though all of it compiles and binds as before.

use sharpsight_frameworks::Site;
use sharpsight_navigation::Entity;
use sharpsight_syntax::{BinaryOp, Kind, Modifiers, Node, Shape, Span};

use super::signature::Slot;
use super::target::{Target, UsageKind};
use super::{Editor, some_of};
use crate::EditError;

const NATIVE_ATTRIBUTES: [&str; 5] =
    ["DllImport", "LibraryImport", "UnmanagedCallersOnly", "ComImport", "GeneratedComInterface"];

pub(super) fn add_risks<'s>(editor: &mut Editor<'s>, target: &Target<'s>) -> Result<(), EditError> {
    if !target.signature.reshapes() {
        return Ok(());
    }
    let name = target.name();
    let is_native =
        |entity: Entity| entity.attributes().any(|it| NATIVE_ATTRIBUTES.contains(&it.name()));
    let mut is_foreign = target
        .members
        .iter()
        .any(|&it| is_native(it) || it.declaring_type().is_some_and(is_native));
    for &(file, at) in target.declarations.iter().map(|it| &it.at) {
        let document = editor.document(file);
        let function = document.node_covering(Span::new(at, at + 1));
        is_foreign |= matches!(function.shape(), Shape::Method { modifiers, .. } if modifiers.contains(Modifiers::EXTERN));
        for slot in &target.signature.slots {
            let Slot::Altered(old, new, _) = slot else { continue };
            let old = &target.signature.old[*old];
            let is_retyped = old.ty.trim_end_matches('?') != new.ty.text.trim_end_matches('?');
            for operator in
                function.descendants().filter(|&it| is_retyped && depends_on_type_of(it, &old.name))
            {
                let site = Site::at(editor.snapshot, document.location(operator.span().start));
                editor.plan.add_risk(
                    format!(
                        "with the new type of `{}`, an operator may give another result",
                        old.name
                    ),
                    site,
                );
            }
        }
    }
    if is_foreign {
        editor
            .plan
            .add_risk(format!("{name} must match native code, which does not change with it"), []);
    }
    // `Subscribe(Pay)` and `Unsubscribe(Pay)` pair up, and two lambdas do not.
    let groups: Vec<_> =
        target.usages.iter().filter(|it| it.kind == UsageKind::MethodGroup).collect();
    let places = groups
        .iter()
        .filter_map(|it| Site::at(editor.snapshot, editor.document(it.file).location(it.at)));
    let mut sites: Vec<_> = places.collect();
    sites.sort_by(|a, b| (&a.path, a.start).cmp(&(&b.path, b.start)));
    sites.dedup_by(|a, b| (&a.path, a.start) == (&b.path, b.start));
    if sites.len() > 1 && target.signature.moves() && editor.served_by(target)?.is_none() {
        editor.plan.add_risk(
            format!("the delegates of {name} become lambdas, which no longer equal one another"),
            sites,
        );
    }
    Ok(())
}

/// Whether a node divides, adds to or compares a variable, which its type decides how to do.
fn depends_on_type_of(node: Node, variable: &str) -> bool {
    let Shape::Binary { op, left, right, .. } = node.shape() else { return false };
    let is_typed = matches!(
        op,
        BinaryOp::Divide
            | BinaryOp::Remainder
            | BinaryOp::Add
            | BinaryOp::Equal
            | BinaryOp::NotEqual
    );
    let compares_literal = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)
        && [left, right].iter().any(|it| ["null", "0"].contains(&it.text()));
    is_typed && !compares_literal && [left, right].iter().any(|it| it.text() == variable)
}

/// Says what is left to the caller: a default that calls now get, and a parameter that nothing reads.
pub(super) fn add_notes(editor: &mut Editor, target: &Target) {
    for slot in &target.signature.slots {
        if let Some(new) = slot.altered(|it| it.default)
            && let Some(default) = &new.default
            && slot.old().is_some_and(|old| target.signature.old[old].default.is_some())
        {
            editor
                .plan
                .notes
                .push(format!("calls that leave out `{}` now get `{}`", new.name, default.text));
        }
    }
    let has_body = |&(file, at): &(_, u32)| {
        let document = editor.document(file);
        document
            .node_covering(Span::new(at, at + 1))
            .children()
            .any(|it| matches!(it.kind(), Kind::Block | Kind::Arrow))
    };
    let bodies = target.declarations.iter().filter(|it| has_body(&it.at));
    let mut names: Vec<_> = bodies.map(|it| it.member.short_name()).collect();
    names.dedup();
    let added: Vec<_> = target.signature.added().map(|it| format!("`{}`", it.name)).collect();
    if !names.is_empty() && !added.is_empty() {
        editor.plan.notes.push(format!(
            "putting {} to use is left to do in {}",
            added.join(", "),
            some_of(&names)
        ));
    }
}
