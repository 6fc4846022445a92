//! Types and members that are declared twice (the standard's "Declarations" and "Signatures and
//! overloading").

use super::Rule;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::lookup_name;
use crate::{MemberId, MemberKind, Model, Name, Origin, Premise, Ty, TypeId};

pub(super) const RULES: &[Rule] = &[Rule::Type(second_type), Rule::Member(second_member)];

problems! {
    /// `class Cart { } class Cart { }`
    DuplicateType { name: Name, ty: Ty } => {
        code: Error(101),
        premise: Premise::Types,
        message: "the namespace already has a type {name}",
    }

    /// `int count; string count;`. For two nested types, `members` is empty.
    DuplicateName { name: Name, owner: Ty, members: Vec<MemberId> } => {
        code: Error(102),
        premise: Premise::Types,
        message: "{owner} already has a member {name}",
    }

    /// `void Add(int a) { } void Add(int b) { }`
    DuplicateSignature { member: MemberId, earlier: MemberId, owner: Ty } => {
        code: Error(111),
        premise: Premise::Types,
        message: "{member} is declared twice",
    }

    /// `partial class Cart { } class Cart { }`
    MissingPartial { name: Name, owner: Ty } => {
        code: Error(260),
        premise: Premise::Types,
        message: "another declaration of {name} is partial, and this one is not",
    }

    /// An implicit and an explicit operator between the same two types.
    DuplicateConversion { member: MemberId, earlier: MemberId, owner: Ty } => {
        code: Error(557),
        premise: Premise::Types,
        message: "{member} is declared twice",
    }
}

fn second_type(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    let def = model.type_def(id);
    let is_in_duplicate = def.enclosing.is_some_and(|outer| model.is_declared_twice(outer));
    if !model.is_declared_twice(id) || is_in_duplicate {
        return;
    }
    let name = def.name;
    let owner = model.instance_type(def.enclosing.unwrap_or(id));
    if model.is_partial(id) {
        if !model.is_written_partial(check.place) {
            check.report(check.name_span, MissingPartial { name, owner });
        }
    } else if model.parts(id)[0] != check.place {
        if def.enclosing.is_some() {
            check.report(check.name_span, DuplicateName { name, owner, members: Vec::new() });
        } else {
            check.report(check.name_span, DuplicateType { name, ty: owner });
        }
    }
}

fn second_member(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let model = check.model;
    let Some(earlier) = earlier_duplicate(model, member) else { return };
    let owner = model.instance_type(model.member(member).owner);
    if !is_overloadable(model, member) || !is_overloadable(model, earlier) {
        let (name, members) = (model.member(member).name, vec![member, earlier]);
        check.report(check.name_span, DuplicateName { name, owner, members });
    } else if model.member(member).kind == MemberKind::Conversion {
        check.report(check.name_span, DuplicateConversion { member, earlier, owner });
    } else {
        check.report(check.name_span, DuplicateSignature { member, earlier, owner });
    }
}

/// The first member of the same type that is declared before `id`, and that clashes with it.
pub(in crate::check) fn earlier_duplicate(model: &Model, id: MemberId) -> Option<MemberId> {
    // The two halves of a partial member have one signature by design.
    let is_written_whole = |id: MemberId| match model.member(id).origin {
        Origin::Source(place) => !model.is_written_partial(place),
        _ => false,
    };
    if !is_written_whole(id) {
        return None;
    }
    let member = model.member(id);
    let namesakes = model.members_named(member.owner, lookup_name(member));
    let position = namesakes.iter().position(|&other| other == id)?;
    let mut earlier = namesakes[..position].iter().copied();
    earlier.find(|&other| is_written_whole(other) && clash(model, id, other))
}

/// Whether two members of one name cannot both be declared.
fn clash(model: &Model, id: MemberId, other: MemberId) -> bool {
    if !is_overloadable(model, id) || !is_overloadable(model, other) {
        return true;
    }
    let ref_kinds = |id| model.signature(id).parameters.iter().map(|parameter| parameter.ref_kind);
    if !model.same_parameters(id, other) || !ref_kinds(id).eq(ref_kinds(other)) {
        return false;
    }
    // One unknown name can mean two types in two files, whose `using`s differ.
    let file_of = |id| model.place(id).map(|place| place.file);
    if model.has_unknown_signature(id) && file_of(id) != file_of(other) {
        return false;
    }
    // Only conversions are told apart by what they return.
    model.member(id).kind != MemberKind::Conversion
        || model.same_type(model.signature(id).ty, model.signature(other).ty)
}

fn is_overloadable(model: &Model, id: MemberId) -> bool {
    !matches!(model.member(id).kind, MemberKind::Field | MemberKind::Property | MemberKind::Event)
}
