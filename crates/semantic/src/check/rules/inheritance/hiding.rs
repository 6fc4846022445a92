//! Declarations that hide an inherited one, and `new` on those that do not (the standard's "Hiding
//! through inheritance").

use sharpsight_syntax::Modifiers;

use super::Rule;
use super::gaps::Gaps;
use super::inherited::{Inherited, OVERRIDABLE};
use super::overrides::counts_as_override;
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::Header;
use crate::{
    Access, Known, MemberFlags, MemberId, MemberKind, MemberRef, Model, Name, Premise, Symbol, Ty,
    TypeFlags, TypeId, TypeKind,
};

pub(super) const RULES: &[Rule] = &[Rule::Member(hiding_member), Rule::Type(hiding_type)];

problems! {
    /// `int Count;`, where a base class has a `Count`.
    HidesWithoutNew { name: Name, base: Ty } => {
        code: Warning(108),
        premise: Premise::Types,
        message: "{name} hides the one in {base}; add `new` if that is meant",
    }

    /// `new int Count;`, where no base class has a `Count`.
    NeedlessNew { name: Name, owner: Ty } => {
        code: Warning(109),
        premise: Premise::NothingInherited { by: *owner },
        message: "{name} hides nothing; remove `new`",
    }

    /// `public string ToString()`
    HidesVirtual { member: MemberId, base: MemberId } => {
        code: Warning(114),
        premise: Premise::Types,
        message: "{member} hides {base}; add `override`, or `new` if that is meant",
    }

    /// `public new void Run()` in an abstract class, for `abstract void Run()`.
    HidesAbstract { name: Name, base: MemberId } => {
        code: Error(533),
        premise: Premise::Types,
        message: "{name} hides {base}, which is abstract and could never be overridden",
    }

    /// `public new int Id;`, for `required int Id`.
    HidesRequired { name: Name, base: MemberId } => {
        code: Error(9031),
        premise: Premise::Types,
        message: "{name} hides {base}, which is required and could never be set",
    }
}

/// A member or a nested type that is no override.
struct Hider {
    symbol: Symbol,
    name: Name,
    owner: TypeId,
    access: Access,
    is_new: bool,
}

fn hiding_member(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let (model, member) = (check.model, check.model.member(id));
    let can_hide = !matches!(
        member.kind,
        MemberKind::Constructor | MemberKind::Operator | MemberKind::Conversion
    );
    if can_hide
        && !member.is_explicit_implementation
        && !counts_as_override(model, id)
        && member.name != "Finalize"
        && model.defining_part(id) == id
        && !model.lacks_defining_part(id)
    {
        let is_new = Header::of(check.syntax).modifiers.contains(Modifiers::NEW);
        let (name, owner, access) = (member.name, member.owner, member.access);
        hiding(check, &Hider { symbol: Symbol::Member(id), name, owner, access, is_new });
    }
}

fn hiding_type(check: &mut DeclarationCheck<'_>, id: TypeId) {
    let (model, def) = (check.model, check.model.type_def(id));
    let Some(owner) = def.enclosing.filter(|_| model.parts(id)[0] == check.place) else { return };
    let has_new = |&part| Header::of(model.node(part)).modifiers.contains(Modifiers::NEW);
    let is_new = model.parts(id).iter().any(has_new);
    let (name, access) = (def.name, def.access);
    hiding(check, &Hider { symbol: Symbol::Type(id), name, owner, access, is_new });
}

fn hiding(check: &mut DeclarationCheck<'_>, hider: &Hider) {
    let (model, span, name) = (check.model, check.name_span, hider.name);
    let def = model.type_def(hider.owner);
    if !matches!(def.kind, TypeKind::Class | TypeKind::Struct | TypeKind::Interface) {
        return;
    }
    let cx = model.names_at(check.place, Some(hider.owner)).cx;
    let Inherited { alike, others } = Inherited::by(cx, hider.symbol);
    let alike_symbol = alike.first().map(|found| Symbol::Member(found.id));
    let Some(hidden) = alike_symbol.or(others.first().copied()) else {
        if hider.is_new && sees_all_inherited(model, hider) {
            check.report(span, NeedlessNew { name, owner: model.instance_type(hider.owner) });
        }
        return;
    };
    let container = match hidden {
        Symbol::Member(id) => Some(model.member(id).owner),
        Symbol::Type(id) => model.type_def(id).enclosing,
        _ => None,
    };
    let Some(base) = container.map(|id| model.instance_type(id)) else { return };
    // An unknown base class would stand before `object`.
    if model.is(base, Known::Object) && !model.has_known_base_classes(hider.owner) {
        return;
    }
    let is_reported = match hidden {
        Symbol::Member(id) if def.kind != TypeKind::Interface => {
            hides_member(check, hider, id, alike_symbol.is_some())
        }
        _ => false,
    };
    if !hider.is_new && !is_reported {
        check.report(span, HidesWithoutNew { name, base });
    }
}

/// Reports what is worse than a missing `new`, and gives whether that stands in for the warning.
fn hides_member(
    check: &mut DeclarationCheck<'_>,
    hider: &Hider,
    base: MemberId,
    is_alike: bool,
) -> bool {
    let (model, span, name) = (check.model, check.name_span, hider.name);
    let flags = model.member(base).flags;
    let blocks_override = flags.contains(MemberFlags::ABSTRACT)
        && model.type_def(hider.owner).flags.contains(TypeFlags::ABSTRACT)
        && hider.access >= Access::Protected;
    if blocks_override {
        check.report(span, HidesAbstract { name, base });
    }
    let is_required = flags.contains(MemberFlags::REQUIRED);
    if is_required {
        check.report(span, HidesRequired { name, base });
    }
    match hider.symbol {
        Symbol::Member(member) if model.member(member).kind != MemberKind::Field => {
            let could_override = is_alike && !hider.is_new && flags.intersects(OVERRIDABLE);
            if could_override {
                check.report(span, HidesVirtual { member, base });
            }
            blocks_override || is_required || could_override
        }
        _ => false,
    }
}

fn sees_all_inherited(model: &Model, hider: &Hider) -> bool {
    let owner = model.instance_type(hider.owner);
    let mut gaps = Gaps::None;
    if let Symbol::Member(id) = hider.symbol {
        for base in model.self_and_supertypes(owner).skip(1) {
            gaps.add_rivals(model, base, &MemberRef::new(id, owner));
        }
    }
    gaps == Gaps::None && model.has_known_base_classes(hider.owner)
}
