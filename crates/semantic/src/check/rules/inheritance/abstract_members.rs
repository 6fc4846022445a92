//! Abstract members that a class leaves without an override (the standard's "Abstract classes").

use rustc_hash::FxHashSet;

use super::Rule;
use super::gaps::Gaps;
use super::inherited::{Accessor, OVERRIDABLE, is_property, takes_same_parameters};
use super::interface_mapping::namesakes;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::{
    Access, MemberFlags, MemberId, MemberRef, Model, Premise, Ty, TypeFlags, TypeId, TypeKind,
};

pub(super) const RULES: &[Rule] = &[Rule::Type(left_abstract)];

problems! {
    /// `class Job : Task { }`, where `Task` has `abstract void Run()`.
    AbstractMemberInherited { gaps: Gaps, ty: Ty, member: MemberId, accessor: String } => {
        code: Error(534),
        premise: gaps.premise(Premise::Types),
        message: "{ty} does not implement {member}{accessor}",
    }
}

fn left_abstract(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    let is_abstract = |def: TypeId| model.type_def(def).flags.contains(TypeFlags::ABSTRACT);
    let ty = model.instance_type(id);
    let base = model.supertypes(ty).base.and_then(|base| model.definition(base));
    if model.type_def(id).kind != TypeKind::Class
        || is_abstract(id)
        || !base.is_some_and(is_abstract)
        || model.parts(id).first() != Some(&check.place)
        || model.is_declared_twice(id)
    {
        return;
    }
    // The walk goes from the class to its bases, so the first member or accessor that it meets of
    // each chain of overrides is the one that counts.
    let mut met = FxHashSet::default();
    let mut more_derived: Vec<Ty> = Vec::new();
    for class in model.class_chain(ty) {
        let Some(def) = model.definition(class) else { break };
        // A base that is not abstract answers for all that it inherits.
        if def != id && !is_abstract(def) {
            break;
        }
        for member in model.members(def) {
            let flags = model.member(member).flags;
            if !flags.intersects(OVERRIDABLE) || flags.contains(MemberFlags::STATIC) {
                continue;
            }
            let first = first_declaration(model, member);
            let mut left = parts_of(model, member);
            left.retain(|&part| met.insert((first, part)));
            if def != id && flags.contains(MemberFlags::ABSTRACT) {
                report(check, ty, &MemberRef::new(member, class), &left, &more_derived);
            }
        }
        more_derived.push(class);
    }
}

/// What can be overridden by itself: each accessor of a property, or else the whole member.
fn parts_of(model: &Model, id: MemberId) -> Vec<Option<Accessor>> {
    if !is_property(model, id) {
        return vec![None];
    }
    Accessor::BOTH.into_iter().filter(|it| it.in_member(model, id).is_some()).map(Some).collect()
}

/// The top of a member's chain of overrides. For navigation, `Take(out int)` overrides `Take(ref
/// int)`, but here it does not.
fn first_declaration(model: &Model, mut id: MemberId) -> MemberId {
    while let Some(base) = model.overridden(id) {
        let own = MemberRef::new(id, model.instance_type(model.member(id).owner));
        if !model.has_unknown_signature(id) && !takes_same_parameters(model, &own, base) {
            break;
        }
        id = base.id;
    }
    id
}

fn report(
    check: &mut DeclarationCheck<'_>,
    ty: Ty,
    wanted: &MemberRef,
    left: &[Option<Accessor>],
    more_derived: &[Ty],
) {
    let (model, member) = (check.model, wanted.id);
    let is_synthesized_in = |&record: &Ty| {
        namesakes(model, record, wanted).any(|found| model.member(found.id).is_synthesized())
    };
    if left.is_empty()
        || may_have_unseen_override(model, member)
        || more_derived.iter().any(is_synthesized_in)
    {
        return;
    }
    let mut gaps = Gaps::None;
    for &derived in more_derived {
        gaps.add_rivals(model, derived, wanted);
    }
    for part in left.iter().filter(|_| gaps != Gaps::Open) {
        let accessor = part.map(|it| format!(".{}", it.keyword(model, member))).unwrap_or_default();
        check.report(check.name_span, AbstractMemberInherited { gaps, ty, member, accessor });
    }
}

/// A reference assembly need not list internal overrides, and no source spells a record's
/// `<Clone>$`.
fn may_have_unseen_override(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    let accessors = Accessor::BOTH.into_iter().filter_map(|it| it.in_member(model, id));
    let is_internal = |access| matches!(access, Access::Internal | Access::PrivateProtected);
    accessors.chain([member.access]).any(is_internal) && !model.is_source(member.owner)
        || member.name.starts_with('<')
}
