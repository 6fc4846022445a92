//! Overrides that do not fit their base, and abstract members that are not overridden (the
//! standard's "Override methods" and "Abstract classes").

use rustc_hash::FxHashSet;
use sharpsight_syntax::Kind;

use super::Rule;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::check::rules::declarations::duplicates::earlier_duplicate;
use crate::{
    Access, MemberFlags, MemberId, MemberKind, MemberRef, Model, Premise, Qualify, Ty, TypeFlags,
    TypeId,
};

pub(super) const RULES: &[Rule] = &[Rule::Member(bad_override), Rule::Type(left_abstract)];

problems! {
    /// `override void Run()`, where no base class has a `Run()`.
    NothingToOverride { member: MemberId, owner: Ty } => {
        code: Error(115),
        premise: Premise::NothingInherited { by: *owner },
        message: "{member} has nothing to override",
    }

    /// `override void Run()`, for `sealed override void Run()`.
    OverridesSealed { member: MemberId, base: MemberId, owner: Ty } => {
        code: Error(239),
        premise: Premise::Types,
        message: "{base} is sealed",
    }

    /// `override void Run()`, for a plain `void Run()`.
    OverridesNonVirtual { member: MemberId, base: MemberId, owner: Ty } => {
        code: Error(506),
        premise: Premise::Types,
        message: "{base} is not virtual, abstract or an override",
    }

    /// `override int ToString()`
    OverrideReturnType { member: MemberId, base: MemberId, owner: Ty, wanted: String } => {
        code: Error(508),
        premise: Premise::Types,
        message: "{member} must have the type of {base}, {wanted}",
    }

    /// `class Job : Task { }`, where `Task` has `abstract void Run()`.
    AbstractMemberInherited { ty: Ty, member: MemberId } => {
        code: Error(534),
        premise: Premise::Types,
        message: "{ty} does not implement {member}",
    }

    /// `override long Count`, for `virtual int Count`.
    OverridePropertyType { member: MemberId, base: MemberId, owner: Ty, wanted: String } => {
        code: Error(1715),
        premise: Premise::Types,
        message: "{member} must have the type of {base}, {wanted}",
    }
}

const OVERRIDABLE: MemberFlags =
    MemberFlags::VIRTUAL.union(MemberFlags::ABSTRACT).union(MemberFlags::OVERRIDE);

fn bad_override(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let model = check.model;
    let declared = model.member(member);
    if !declared.is_override()
        || check.syntax.kind() == Kind::Destructor
        || earlier_duplicate(model, member).is_some()
    {
        return;
    }
    let owner = model.instance_type(declared.owner);
    let Some(overridden) = model.overridden(member) else {
        let mut bases = model.class_chain(owner).skip(1);
        if model.has_known_base_classes(declared.owner)
            && !bases.any(|base| model.may_match_in(base, member))
        {
            check.report(check.name_span, NothingToOverride { member, owner });
        }
        return;
    };
    let base = overridden.id;
    if model.member(base).is_synthesized() {
        return;
    }
    let base_flags = model.member(base).flags;
    if base_flags.contains(MemberFlags::SEALED) {
        check.report(check.name_span, OverridesSealed { member, base, owner });
    } else if !base_flags.intersects(OVERRIDABLE) {
        check.report(check.name_span, OverridesNonVirtual { member, base, owner });
    } else if !may_have_type_of(model, member, overridden) {
        let wanted = model.display(model.signature(base).ty, Qualify::Types);
        if declared.kind == MemberKind::Method {
            check.report(check.name_span, OverrideReturnType { member, base, owner, wanted });
        } else {
            check.report(check.name_span, OverridePropertyType { member, base, owner, wanted });
        }
    }
}

/// Whether an override has the type of its base, a class derived from that, or a type that is not
/// known well enough to tell.
fn may_have_type_of(model: &Model, id: MemberId, base: &MemberRef) -> bool {
    let member = model.member(id);
    let own = model.type_of(&MemberRef::new(id, model.instance_type(member.owner)));
    let type_args = member.type_params.iter().map(|&it| model.param_type(it)).collect();
    let wanted = model.type_of(&MemberRef { type_args, ..base.clone() });
    model.home_of(model.type_def(member.owner).unit).is_same_or_reference(own, wanted)
        || model.unknown_around(own).is_some()
        || model.unknown_around(wanted).is_some()
}

/// Finds the abstract members that a class inherits although it is not abstract.
fn left_abstract(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    let is_abstract = |def: TypeId| model.type_def(def).flags.contains(TypeFlags::ABSTRACT);
    let is_first_part = model.parts(id).first() == Some(&check.place);
    if !model.inherits_only_known_members(id) || is_abstract(id) || !is_first_part {
        return;
    }
    let ty = model.instance_type(id);
    // The walk goes from the class to its bases, so the first member that it meets of each chain of
    // overrides is the one that counts.
    let mut met_roots = FxHashSet::default();
    let mut more_derived: Vec<Ty> = Vec::new();
    for class in model.class_chain(ty) {
        let Some(def) = model.definition(class) else { break };
        // A base that is not abstract answers for all that it inherits.
        let is_base = !more_derived.is_empty();
        if is_base && !is_abstract(def) {
            break;
        }
        for member in model.members(def) {
            let flags = model.member(member).flags;
            if !flags.intersects(OVERRIDABLE) {
                continue;
            }
            let root = model.overriding_chain(member).last().unwrap_or(member);
            if met_roots.insert(root)
                && is_base
                && flags.contains(MemberFlags::ABSTRACT)
                && !may_have_unseen_override(model, member)
                && !more_derived.iter().any(|&derived| model.may_match_in(derived, member))
            {
                check.report(check.name_span, AbstractMemberInherited { ty, member });
            }
        }
        more_derived.push(class);
    }
}

/// A reference assembly need not list internal overrides, and no source spells a record's
/// `<Clone>$`.
fn may_have_unseen_override(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    let is_internal = matches!(member.access, Access::Internal | Access::PrivateProtected);
    is_internal && !model.is_source(member.owner) || member.name.starts_with('<')
}
