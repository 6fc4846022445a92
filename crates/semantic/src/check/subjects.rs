//! The things that a problem can speak of, and how each reads in a message.

use super::Premise;
use crate::{MemberId, MemberKind, Model, Name, Qualify, Ty, TyList};

/// A list in a message names this many items, and counts the rest.
const MOST_NAMED: usize = 3;

/// A type that a field of a problem can have.
pub(super) trait Subject {
    fn spell(&self, speller: &Speller<'_>) -> String;

    /// Adds the symbols that the problem rests on because it has this field.
    fn add_to(&self, _subjects: &mut Subjects) {}
}

/// The symbols in the fields of a problem.
#[derive(Default)]
pub(super) struct Subjects {
    /// That of the first field which is a name.
    pub name: Option<Name>,
    pub types: TyList,
    pub members: Vec<MemberId>,
}

/// Spells the symbols of one message.
pub(super) struct Speller<'m> {
    model: &'m Model,
    qualify: Qualify,
}

impl<'m> Speller<'m> {
    /// Types get their namespaces only if two would read alike without them, as in "`Old.Cart` does
    /// not convert to `New.Cart`".
    pub fn new(model: &'m Model, subjects: &Subjects) -> Self {
        let read_alike = |first: Ty, second: Ty| {
            !model.same_type(first, second)
                && model.display(first, Qualify::Types) == model.display(second, Qualify::Types)
        };
        let types = &subjects.types;
        let is_unclear = types.iter().any(|&ty| types.iter().any(|&other| read_alike(ty, other)));
        Self { model, qualify: if is_unclear { Qualify::Namespaces } else { Qualify::Types } }
    }
}

/// `List<int>`
impl Subject for Ty {
    fn spell(&self, speller: &Speller<'_>) -> String {
        speller.model.display(*self, speller.qualify)
    }

    fn add_to(&self, subjects: &mut Subjects) {
        subjects.types.push(*self);
    }
}

/// `int and string`
impl Subject for TyList {
    fn spell(&self, speller: &Speller<'_>) -> String {
        self.iter().map(|ty| ty.spell(speller)).collect::<Vec<_>>().join(" and ")
    }

    fn add_to(&self, subjects: &mut Subjects) {
        subjects.types.extend_from_slice(self);
    }
}

/// `Cart.Add(ref int)`. A constructor or a local function goes without its type.
impl Subject for MemberId {
    fn spell(&self, speller: &Speller<'_>) -> String {
        let model = speller.model;
        let member = model.member(*self);
        let parameters = model.parameter_list(*self, |parameter| {
            let ty = model.display(parameter.ty, Qualify::Types);
            format!("{}{ty}", parameter.ref_kind.prefix())
        });
        let name = model.member_name(*self, Qualify::Types);
        if member.kind == MemberKind::Constructor || member.is_local_function() {
            return format!("{name}{parameters}");
        }
        let owner = model.display(model.instance_type(member.owner), Qualify::Types);
        format!("{owner}.{name}{parameters}")
    }

    fn add_to(&self, subjects: &mut Subjects) {
        subjects.members.push(*self);
    }
}

/// `Cart.Add(int), Cart.Add(long)`
impl Subject for Vec<MemberId> {
    fn spell(&self, speller: &Speller<'_>) -> String {
        listed(self.iter().map(|member| member.spell(speller)), ", ")
    }

    fn add_to(&self, subjects: &mut Subjects) {
        subjects.members.extend_from_slice(self);
    }
}

impl Subject for Name {
    fn spell(&self, _: &Speller<'_>) -> String {
        self.to_string()
    }

    fn add_to(&self, subjects: &mut Subjects) {
        subjects.name.get_or_insert(*self);
    }
}

/// What is absent reads "the value", which suits the type of `null` or of a lambda.
impl<T: Subject> Subject for Option<T> {
    fn spell(&self, speller: &Speller<'_>) -> String {
        match self {
            Some(subject) => subject.spell(speller),
            None => "the value".to_owned(),
        }
    }

    fn add_to(&self, subjects: &mut Subjects) {
        if let Some(subject) = self {
            subject.add_to(subjects);
        }
    }
}

/// A problem whose premise depends on how its name was looked up holds the premise in a field.
impl Subject for Premise {
    fn spell(&self, _: &Speller<'_>) -> String {
        format!("{self:?}")
    }
}

/// Text and numbers read as they are, and the problem rests on nothing for them.
macro_rules! plain_subjects {
    ($($type:ty),*) => {$(
        impl Subject for $type {
            fn spell(&self, _: &Speller<'_>) -> String {
                self.to_string()
            }
        }
    )*};
}
plain_subjects!(String, &'static str, usize);

/// Joins the first few items, and counts the rest: `a, b, c and 2 more`.
pub fn listed(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    let unnamed = items.len().saturating_sub(MOST_NAMED);
    let named = items.take(MOST_NAMED).collect::<Vec<_>>().join(separator);
    if unnamed == 0 { named } else { format!("{named} and {unnamed} more") }
}
