//! Locals that are used where their scope forbids it (the standard's "Scopes").

use super::Rule;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::lookup::{MemberLookup, Wanted};
use crate::{Bound, MemberId, MemberKind, Name, Premise, Symbol};

pub(super) const RULES: &[Rule] = &[Rule::Body(uses_before_declaration)];

problems! {
    /// `Print(total); int total = 2;`
    UsedBeforeDeclaration { name: Name } => {
        code: Error(841),
        premise: Premise::Types,
        message: "the local {name} is used before it is declared",
    }

    /// `Print(total); int total = 2;`, in a type that has a field `total`.
    HiddenFieldUsedBeforeDeclaration { name: Name, field: MemberId } => {
        code: Error(844),
        premise: Premise::Types,
        message: "the local {name} is used before it is declared; it hides {field} in its block",
    }
}

fn uses_before_declaration(check: &mut BodyCheck<'_>) {
    for id in check.body.descendants() {
        if let Bound::Variable { symbol: Symbol::Local { name, at }, site } = check.body.shape(id)
            && site.start < at
        {
            match field_named(check, name) {
                Some(field) => check.report(site, HiddenFieldUsedBeforeDeclaration { name, field }),
                None => check.report(site, UsedBeforeDeclaration { name }),
            }
        }
    }
}

/// The field of that name in the type around the body, whether its own or inherited.
fn field_named(check: &BodyCheck<'_>, name: Name) -> Option<MemberId> {
    let own_type = check.types_around().next()?;
    match check.names.cx.lookup_member(own_type, Wanted::named(name)) {
        MemberLookup::Value(found) if check.model.member(found.id).kind == MemberKind::Field => {
            Some(found.id)
        }
        _ => None,
    }
}
