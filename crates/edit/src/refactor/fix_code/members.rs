//! Finds the members that a type's interfaces and abstract bases ask for, and puts them in.

use std::collections::BTreeSet;

use sharpsight_check::Diagnostic;
use sharpsight_navigation::Location;
use sharpsight_semantic::{Fault, MemberKind, MemberRef, Model, Place, Ty};
use sharpsight_syntax::{Kind, Node};

use super::MISSING_MEMBER;
use super::stub::{Form, Stub};
use crate::EditError;
use crate::change::Text;
use crate::code::reading::Reading;
use crate::code::{Document, Slot};
use crate::refactor::Plan;

/// Gives how many it wrote, and the namespaces that their text relies on.
pub(super) fn write_missing(
    reading: &Reading,
    errors: &[&Diagnostic],
    plan: &mut Plan,
) -> Result<(usize, BTreeSet<String>), EditError> {
    let snapshot = reading.document.snapshot;
    let is_certain = |fault: &&Fault| {
        let (at, code) = (Location::new(snapshot, fault.place.file, fault.span.start), fault.id());
        MISSING_MEMBER.contains(&code.as_str())
            && errors
                .iter()
                .any(|it| it.code == code && (it.line, it.column) == (at.line, at.column))
    };
    let (mut count, mut namespaces, mut done) = (0, BTreeSet::new(), Vec::new());
    let files = if errors.is_empty() { &[][..] } else { &reading.source.ids[..] };
    for &file in files {
        let faults: Vec<_> = snapshot.declaration_faults(file).iter().filter(is_certain).collect();
        let mut places: Vec<Place> = Vec::new();
        for fault in &faults {
            if !places.contains(&fault.place) {
                places.push(fault.place);
            }
        }
        for place in places {
            // The first framework that misses members of a type speaks for the others.
            let name = place.name_span(snapshot.outline(file));
            if done.contains(&name) {
                continue;
            }
            done.push(name);
            let document = Document::new(snapshot, file);
            if document.is_markup() {
                plan.notes.push(format!(
                    "{} lacks members, which are not written into markup",
                    reading.source.relative_path
                ));
                continue;
            }
            let innermost = document.tree.node_at(name.start);
            let Some(node) = std::iter::once(innermost)
                .chain(innermost.ancestors())
                .find(|it| it.kind() == Kind::TypeDecl)
            else {
                continue;
            };
            let own: Vec<_> = faults.iter().copied().filter(|it| it.place == place).collect();
            count += write_into(&document, node, &own, plan, &mut namespaces)?;
        }
    }
    Ok((count, namespaces))
}

/// Whether a type has a member that may be the wanted one, once the names in its signature bind.
fn has_unbound_namesake(model: &Model, ty: Ty, wanted: &MemberRef) -> bool {
    fn has_unknown(model: &Model, ty: Ty) -> bool {
        model.is_unknown(ty)
            || model.kind(ty).components().into_iter().any(|it| has_unknown(model, it))
    }
    let name = model.member(wanted.id).name;
    let members = model.definition(ty).into_iter().flat_map(|id| model.members(id));
    members.filter(|&id| model.member(id).name == name).any(|id| {
        let signature = model.signature(id);
        let mut types = signature.parameters.iter().map(|it| it.ty).chain([signature.ty]);
        types.any(|it| has_unknown(model, it))
    })
}

fn write_into(
    document: &Document,
    node: Node,
    faults: &[&Fault],
    plan: &mut Plan,
    namespaces: &mut BTreeSet<String>,
) -> Result<usize, EditError> {
    let model = document.snapshot.model();
    let mut wanted: Vec<(MemberRef, Form)> = Vec::new();
    for fault in faults {
        let Some((ty, member)) = duty_of(model, fault) else { continue };
        if has_unbound_namesake(model, ty, &member) {
            continue;
        }
        let is_abstract = fault.id() == "CS0534";
        let rivals = model.definition(ty).into_iter().flat_map(|id| model.members(id));
        let mut rivals = rivals
            .filter(|&id| {
                !model.member(id).is_explicit_implementation && !model.member(id).is_synthesized()
            })
            .map(|id| MemberRef::new(id, ty));
        let own = rivals.find(|it| clash(model, it, &member));
        let earlier =
            wanted.iter().find(|(it, form)| *form != Form::Explicit && clash(model, it, &member));
        let form = match (&own, earlier) {
            _ if wanted.iter().any(|(it, _)| *it == member) => continue,
            // A member of that name is there, and wrong. Another beside it would only hide that.
            (Some(own), _) if is_abstract || !serves_another(model, own, &member) => continue,
            (Some(_), _) => Form::Explicit,
            (None, Some((other, _))) if is_alike(model, other, &member) => continue,
            (None, Some(_)) if !is_abstract => Form::Explicit,
            _ if is_abstract => Form::Override,
            _ if model.member(member.id).access != sharpsight_semantic::Access::Public => {
                Form::Explicit
            }
            _ => Form::Public,
        };
        wanted.push((member, form));
    }
    let slot = Slot::at_end(document, node)?;
    let mut stub = Stub::new(document, node, &slot.margin);
    let mut texts = Vec::new();
    for (member, form) in &wanted {
        match stub.write(member, *form) {
            Some(text) => texts.push(Text::of(text)),
            None => plan.notes.push(format!(
                "{} has a type that is not known, and is not written",
                model.member(member.id).name
            )),
        }
    }
    let count = texts.len();
    namespaces.extend(stub.into_namespaces());
    if count > 0 {
        slot.fill(&mut plan.change, Text::joined(texts, "\n\n"));
    }
    Ok(count)
}

/// The type that lacks a member, and that member as the type sees it.
fn duty_of(model: &Model, fault: &Fault) -> Option<(Ty, MemberRef)> {
    let (&ty, &id) = (fault.types.first()?, fault.members.first()?);
    let declares = |it: &Ty| model.definition(*it) == Some(model.member(id).owner);
    let container = fault
        .types
        .iter()
        .copied()
        .skip(1)
        .find(declares)
        .or_else(|| model.class_chain(ty).find(declares))?;
    Some((ty, MemberRef::new(id, container)))
}

/// Whether one type cannot declare both.
fn clash(model: &Model, a: &MemberRef, b: &MemberRef) -> bool {
    let (first, second) = (model.member(a.id), model.member(b.id));
    let parameters = |it: &MemberRef| -> Vec<_> {
        let signature = model.signature_of(it);
        signature
            .parameters
            .iter()
            .map(|it| model.display(model.erased(it.ty), sharpsight_semantic::Qualify::Namespaces))
            .collect()
    };
    let overloads =
        |kind| !matches!(kind, MemberKind::Field | MemberKind::Property | MemberKind::Event);
    first.name == second.name
        && (!overloads(first.kind)
            || !overloads(second.kind)
            || first.type_params.len() == second.type_params.len()
                && parameters(a) == parameters(b))
}

/// Whether what implements the one implements the other.
fn is_alike(model: &Model, a: &MemberRef, b: &MemberRef) -> bool {
    model.member(a.id).kind == model.member(b.id).kind
        && model.same_type(model.signature_of(a).ty, model.signature_of(b).ty)
        && model.member(a.id).access == model.member(b.id).access
        && (model.setter(b.id).is_none() || model.setter(a.id).is_some())
        && (model.getter(b.id).is_none() || model.getter(a.id).is_some())
}

/// Whether a type's member is there for another interface than that of `wanted`.
fn serves_another(model: &Model, own: &MemberRef, wanted: &MemberRef) -> bool {
    let served = model.implemented(own.id);
    !served.is_empty()
        && served.iter().all(|it| it.id != wanted.id || it.container != wanted.container)
}
