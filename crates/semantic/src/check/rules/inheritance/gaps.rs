//! What a verdict is worth where some of the types that it rests on are unknown.
//!
//! With `Job` unknown, `Run(Job)` implements no `Run(int)`. If `Job` is a mistake, the compiler
//! reports the missing implementation too. If a package or a generator declares `Job`, all may be
//! well. So the verdict takes on the premise of the error at `Job`: that no such type exists.

use crate::check::subjects::{Speller, Subject, Subjects};
use crate::declared::lookup_name;
use crate::{Cause, MemberId, MemberRef, Model, Name, NameUse, Premise, Ty, TyKind};

/// The unknown types that a verdict has met.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Gaps {
    #[default]
    None,
    /// A simple name that nothing declares.
    NoSuchType(Name),
    /// A type that may well exist. Nothing is reported.
    Open,
}

impl Subject for Gaps {
    fn spell(&self, _: &Speller<'_>) -> String {
        format!("{self:?}")
    }

    fn add_to(&self, subjects: &mut Subjects) {
        if let Gaps::NoSuchType(name) = self {
            name.add_to(subjects);
        }
    }
}

impl Gaps {
    pub fn premise(self, otherwise: Premise) -> Premise {
        match self {
            Gaps::NoSuchType(_) => Premise::NoType(NameUse::Type),
            _ => otherwise,
        }
    }

    /// Takes in the unknown types within a type.
    pub fn add_type(&mut self, model: &Model, ty: Ty) {
        if model.unknown_within(ty).is_none() {
            return;
        }
        if let TyKind::Unknown { name, cause, .. } = *model.kind(ty) {
            let is_simple = !name.is_empty() && !name.contains('.');
            *self = match *self {
                _ if cause != Cause::NotFound || !is_simple => Gaps::Open,
                Gaps::None => Gaps::NoSuchType(name),
                earlier => earlier,
            };
        }
        for part in model.kind(ty).components() {
            self.add_type(model, part);
        }
    }

    pub fn add_signature(&mut self, model: &Model, member: &MemberRef) {
        let signature = model.signature_of(member);
        let parameters = signature.parameters.iter().map(|parameter| parameter.ty);
        for ty in parameters.chain([signature.ty]).chain(signature.interface) {
            self.add_type(model, ty);
        }
    }

    /// Takes in the unknown base classes of a type, at any level.
    pub fn add_base_classes(&mut self, model: &Model, ty: Ty) {
        match model.supertypes(ty).unknown {
            None => {}
            Some(Cause::Circular) => *self = Gaps::Open,
            Some(_) => {
                let classes = model.class_chain(ty).filter_map(|class| model.definition(class));
                for base in classes.filter_map(|class| model.bases(class).base) {
                    if model.is_unknown(base) {
                        self.add_type(model, base);
                    }
                }
            }
        }
    }

    /// Takes in the unknown base classes and interfaces of a type, at any level.
    pub fn add_supertypes(&mut self, model: &Model, ty: Ty) {
        self.add_base_classes(model, ty);
        if model.supertypes(ty).unknown.is_none() {
            return;
        }
        for def in model.self_and_supertypes(ty).filter_map(|it| model.definition(it)) {
            for &interface in model.bases(def).interfaces.iter().filter(|&&it| model.is_unknown(it))
            {
                self.add_type(model, interface);
            }
        }
    }

    /// Takes in what keeps the members of `ty` from being told apart from `like`. That is nothing
    /// unless one of them has its name and as many parameters.
    pub fn add_rivals(&mut self, model: &Model, ty: Ty, like: &MemberRef) {
        let Some(def) = model.definition(ty) else { return };
        let name = lookup_name(model.member(like.id));
        let count = |id| model.signature(id).parameters.len();
        let is_rival = |&&other: &&MemberId| {
            lookup_name(model.member(other)) == name && count(other) == count(like.id)
        };
        for &rival in model.member_table(def).all.iter().filter(is_rival) {
            self.add_signature(model, like);
            self.add_signature(model, &MemberRef::new(rival, ty));
        }
    }
}
