//! Members whose names or signatures clash (the standard's "Declarations" and "Signatures and
//! overloading").

use sharpsight_syntax::{Modifiers as M, Span};

use super::Rule;
use super::partial_types::has_parts_of_one_kind;
use super::written::{WrittenMember, members_in_part};
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, is_implementing_part, lookup_name};
use crate::{MemberId, MemberKind, Model, Name, Origin, Premise, Symbol, Synthesized, Ty, TypeId};

pub(super) const RULES: &[Rule] =
    &[Rule::Member(second_member), Rule::Type(in_type_declared_twice)];

problems! {
    /// `int count; string count;`. For two nested types, `members` is empty.
    DuplicateName { name: Name, owner: Ty, members: Vec<MemberId> } => {
        code: Error(102),
        premise: Premise::Written,
        message: "{owner} already has a member {name}",
    }

    /// `void Add(int a) { } void Add(int b) { }`
    DuplicateSignature { member: MemberId, earlier: MemberId, owner: Ty } => {
        code: Error(111),
        premise: Premise::Written,
        message: "{member} is declared twice",
    }

    /// An implicit and an explicit operator between the same two types.
    DuplicateConversion { member: MemberId, earlier: MemberId, owner: Ty } => {
        code: Error(557),
        premise: Premise::Written,
        message: "{member} is declared twice",
    }

    /// `void Add(ref int a) { } void Add(out int a) { }`
    OverloadByPassing { member: MemberId, earlier: MemberId } => {
        code: Error(663),
        premise: Premise::Written,
        message: "{member} differs from {earlier} only in `ref`, `out` or `in`",
    }

}

fn second_member(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let model = check.model;
    if let Some(earlier) = earlier_clash(model, member) {
        report_clash(check, check.name_span, member, earlier);
    } else if model.is_in_extension_block(member) {
        in_another_block(check, member);
    }
}

fn report_clash(check: &mut DeclarationCheck<'_>, span: Span, member: MemberId, earlier: MemberId) {
    let model = check.model;
    let owner = model.instance_type(model.member(member).owner);
    if !is_overloadable(model, member) || !is_overloadable(model, earlier) {
        let (name, members) = (model.member(member).name, vec![member, earlier]);
        check.report(span, DuplicateName { name, owner, members });
    } else if model.member(member).kind == MemberKind::Conversion {
        check.report(span, DuplicateConversion { member, earlier, owner });
    } else if is_passed_alike(model, member, earlier) {
        check.report(span, DuplicateSignature { member, earlier, owner });
    } else {
        check.report(span, OverloadByPassing { member, earlier });
    }
}

/// Two classes of one name are merged, so what both declare clashes. Unless one of them is partial,
/// the compiler spares the fields, properties and events.
fn in_type_declared_twice(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let model = check.model;
    if !model.is_declared_twice(id) || !has_parts_of_one_kind(model, id) {
        return;
    }
    for (written, span) in members_in_part(check, id) {
        if let Some(earlier) = earlier_clash(model, written.id)
            && (model.is_partial(id)
                || is_overloadable(model, written.id) && is_overloadable(model, earlier))
        {
            report_clash(check, span, written.id, earlier);
        }
    }
}

/// The methods of all extension blocks become static methods of their class, where they may meet.
fn in_another_block(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let model = check.model;
    let declared = model.member(member);
    let Some(class) = model.type_def(declared.owner).enclosing else { return };
    let is_property = declared.kind == MemberKind::Property;
    let name =
        if is_property { Name::from(&format!("get_{}", declared.name)) } else { declared.name };
    let written_form = |id| match model.written_form(Symbol::Member(id)) {
        Symbol::Member(written) => written,
        _ => id,
    };
    let namesakes = model.members_named(class, name);
    let Some(position) = namesakes.iter().position(|&id| written_form(id) == member) else {
        return;
    };
    let own = namesakes[position];
    let is_same = |&&other: &&MemberId| {
        !model.has_unknown_signature(own)
            && model.same_parameters(own, other)
            && is_passed_alike(model, own, other)
            && model.same_type(model.signature(own).ty, model.signature(other).ty)
    };
    if let Some(&earlier) = namesakes[..position].iter().find(is_same) {
        report_clash(check, check.name_span, member, written_form(earlier));
    }
}

/// The first member of the same type that is declared before `id`, and that clashes with it.
fn earlier_clash(model: &Model, id: MemberId) -> Option<MemberId> {
    let member = model.member(id);
    let table = model.member_table(member.owner);
    let named = |name: Name| table.by_name.get(&name).map_or(&[][..], |found| found);
    let opposite = match member.name.as_str() {
        "op_Implicit" => named("op_Explicit".into()),
        "op_Explicit" => named("op_Implicit".into()),
        _ => &[],
    };
    let rivals =
        if member.is_explicit_implementation { &table.all } else { named(lookup_name(member)) };
    let is_earlier = |&other: &MemberId| match model.member(other).origin {
        Origin::Synthesized(Synthesized::PrimaryConstructor, _) => true,
        _ => model.member(other).row < member.row && is_named_rightly(model, other),
    };
    let clashes = |&other: &MemberId| {
        is_same_name(model, id, other) && clash(model, id, other) && !are_halves(model, id, other)
    };
    let earlier = rivals.iter().chain(opposite).copied().filter(is_earlier).find(clashes)?;
    is_named_rightly(model, id).then_some(earlier)
}

/// A method without a return type is parsed as a constructor, but repeats none.
fn is_named_rightly(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    let Origin::Source(place) = member.origin else { return false };
    member.kind != MemberKind::Constructor
        || Header::of(model.node(place)).name() == model.type_def(member.owner).name
}

/// An explicit implementation has the name of its interface as part of its own.
fn is_same_name(model: &Model, id: MemberId, other: MemberId) -> bool {
    let (member, rival) = (model.member(id), model.member(other));
    if !member.is_explicit_implementation {
        return true;
    }
    rival.is_explicit_implementation
        && rival.name == member.name
        && model.signature(id).interface == model.signature(other).interface
}

/// The two halves of a partial member have one signature by design.
fn are_halves(model: &Model, id: MemberId, other: MemberId) -> bool {
    let half = |id| {
        let written = WrittenMember::elsewhere(model, id).filter(|it| it.has(M::PARTIAL))?;
        Some(is_implementing_part(written.node))
    };
    match (half(id), half(other)) {
        (Some(false), Some(false)) => false,
        (Some(_), Some(_)) => true,
        _ => false,
    }
}

/// Whether two members of one name cannot both be declared.
fn clash(model: &Model, id: MemberId, other: MemberId) -> bool {
    if !is_overloadable(model, id) || !is_overloadable(model, other) {
        return true;
    }
    if !model.same_parameters(id, other)
        || has_argument_list(model, id) != has_argument_list(model, other)
    {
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

/// A signature leaves out `__arglist`.
fn has_argument_list(model: &Model, id: MemberId) -> bool {
    let last = model.place(id).and_then(|place| Header::of(model.node(place)).params?.last());
    last.is_some_and(|last| Header::of(last).ty.is_none())
}

fn is_passed_alike(model: &Model, id: MemberId, other: MemberId) -> bool {
    let ref_kinds = |id| model.signature(id).parameters.iter().map(|parameter| parameter.ref_kind);
    !is_overloadable(model, id)
        || !is_overloadable(model, other)
        || ref_kinds(id).eq(ref_kinds(other))
}

pub(super) fn is_overloadable(model: &Model, id: MemberId) -> bool {
    !matches!(model.member(id).kind, MemberKind::Field | MemberKind::Property | MemberKind::Event)
}
