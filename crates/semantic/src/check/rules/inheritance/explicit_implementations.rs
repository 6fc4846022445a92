//! Explicit implementations that do not fit their interface (the standard's "Explicit interface
//! member implementations").

use super::Rule;
use super::gaps::Gaps;
use super::inherited::{Accessor, renames_tuple_elements, signatures};
use super::interface_mapping::explicitly_implemented;
use super::interfaces::ImplementationTupleNames;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::check::rules::attributes::written::written_accessors;
use crate::declared::Header;
use crate::{Access, MemberId, MemberRef, Model, Premise, Ty, TypeId, TypeKind};

pub(super) const RULES: &[Rule] = &[Rule::Member(bad_explicit_implementation)];

problems! {
    /// `void ILog.Write(params int[] values)`, for `void Write(int[] values)`.
    ParamsAdded { member: MemberId, wanted: MemberId } => {
        code: Error(466),
        premise: Premise::Types,
        message: "{member} cannot have `params`, since {wanted} has none",
    }

    /// `string Object.ToString() => "";`
    NoInterface { gaps: Gaps, named: Ty } => {
        code: Error(538),
        premise: gaps.premise(Premise::Types),
        message: "{named} is no interface, and so has no member to implement explicitly",
    }

    /// `void IDisposable.Close() { }`
    NoSuchInterfaceMember { gaps: Gaps, member: MemberId, interface: Ty } => {
        code: Error(539),
        premise: gaps.premise(Premise::Types),
        message: "the interface has no such member as {member}",
    }

    /// `class Cart { void IDisposable.Dispose() { } }`
    InterfaceNotListed { owner: Ty, interface: Ty } => {
        code: Error(540),
        premise: Premise::Types,
        message: "{owner} does not list {interface}; add it to the base list",
    }

    /// `int IBox.Size { get; set; }`, for `int Size { get; }`.
    ExtraAccessor { wanted: MemberId, accessor: &'static str } => {
        code: Error(550),
        premise: Premise::Types,
        message: "{wanted} has no `{accessor}` to implement",
    }

    /// `int IBox.Size => 0;`, for `int Size { get; set; }`.
    MissingAccessor { member: MemberId, wanted: MemberId, accessor: &'static str } => {
        code: Error(551),
        premise: Premise::Types,
        message: "{member} lacks the `{accessor}` of {wanted}",
    }

    /// `void IDisposable.Dispose() { }`, twice in one type.
    ImplementedTwice { wanted: MemberId } => {
        code: Error(8646),
        premise: Premise::Types,
        message: "{wanted} has more than one explicit implementation",
    }

    /// `int IBox.Size { get; set; }`, for `int Size { get; init; }`.
    ExplicitInitOnly { member: MemberId, wanted: MemberId, accessor: &'static str } => {
        code: Error(8855),
        premise: Premise::Types,
        message: "{member} must have `{accessor}`, as {wanted} has",
    }
}

fn bad_explicit_implementation(check: &mut DeclarationCheck<'_>, member: MemberId) {
    let (model, def) = (check.model, check.model.member(member).owner);
    if !model.member(member).is_explicit_implementation
        || model.type_def(def).kind == TypeKind::Extension
    {
        return;
    }
    let Some(interface) = model.signature(member).interface else { return };
    let Some(written) = Header::of(check.syntax).interface else { return };
    let mut gaps = Gaps::None;
    if !model.is_interface(interface) {
        gaps.add_type(model, interface);
        if gaps != Gaps::Open {
            check.report(written.span(), NoInterface { gaps, named: interface });
        }
        return;
    }
    let owner = model.instance_type(def);
    if !may_list(model, def, interface) {
        check.report(written.span(), InterfaceNotListed { owner, interface });
    }
    let own = MemberRef::new(member, owner);
    match explicitly_implemented(model, &own) {
        Some(wanted) => {
            compare(check, &own, &wanted);
            second_implementation(check, &own, &wanted);
        }
        None => {
            gaps.add_rivals(model, interface, &own);
            if gaps != Gaps::Open {
                check.report(check.name_span, NoSuchInterfaceMember { gaps, member, interface });
            }
        }
    }
}

/// Whether the type's own base list has the interface or one that extends it, or may have.
fn may_list(model: &Model, def: TypeId, interface: Ty) -> bool {
    let bases = model.bases(def);
    let may_give = |&listed: &Ty| {
        model.unknown_around(listed).is_some()
            || model.same_type(listed, interface)
            || model.derives_from(listed, interface)
    };
    model.unknown_within(interface).is_some()
        || bases.base.is_some_and(|base| model.is_unknown(base))
        || bases.interfaces.iter().any(may_give)
}

fn compare(check: &mut DeclarationCheck<'_>, own: &MemberRef, implemented: &MemberRef) {
    let (model, member, wanted) = (check.model, own.id, implemented.id);
    let [own_signature, wanted_signature] = signatures(model, own, implemented);
    if renames_tuple_elements(model, &own_signature, &wanted_signature) {
        check.report(check.name_span, ImplementationTupleNames { found: member, member: wanted });
    }
    let has_params = |id| model.signature(id).parameters.last().is_some_and(|it| it.is_params);
    if has_params(member) && !has_params(wanted) {
        check.report(check.name_span, ParamsAdded { member, wanted });
    }
    let written = written_accessors(check.syntax);
    for side in Accessor::BOTH {
        let span = written.iter().find(|(kind, _)| Accessor::of(*kind) == Some(side));
        let is_wanted = side.in_member(model, wanted).is_some_and(|it| it != Access::Private);
        let (own_keyword, accessor) = (side.keyword(model, member), side.keyword(model, wanted));
        match (span, is_wanted) {
            (Some(&(_, span)), false) => {
                check.report(span, ExtraAccessor { wanted, accessor: own_keyword });
            }
            (Some(&(_, span)), true) if own_keyword != accessor => {
                check.report(span, ExplicitInitOnly { member, wanted, accessor });
            }
            (None, true) => {
                check.report(check.name_span, MissingAccessor { member, wanted, accessor });
            }
            _ => {}
        }
    }
}

/// The compiler reports this at the name of the type.
fn second_implementation(check: &mut DeclarationCheck<'_>, own: &MemberRef, wanted: &MemberRef) {
    let (model, member) = (check.model, check.model.member(own.id));
    let earlier = &model.member_table(member.owner).all[..member.row as usize];
    let is_same = |&&other: &&MemberId| {
        model.member(other).is_explicit_implementation
            && model.member(other).name == member.name
            && explicitly_implemented(model, &MemberRef::new(other, own.container)).as_ref()
                == Some(wanted)
    };
    let first_part = model.parts(member.owner)[0];
    if earlier.iter().filter(is_same).count() == 1
        && first_part.file == check.place.file
        && !model.is_written_partial(check.place)
    {
        let span = first_part.name_span(check.syntax.tree());
        check.report(span, ImplementedTwice { wanted: wanted.id });
    }
}
