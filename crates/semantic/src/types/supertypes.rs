//! What a type derives from and implements; for a type parameter, its effective base class and
//! interfaces.

use sharpsight_metadata::Constraints;

use crate::{Cause, Known, Model, Ty, TyKind, TypeId, TypeParamId};

#[derive(Debug, Default)]
pub struct Supertypes {
    /// The base class. An interface and `object` have none.
    pub base: Option<Ty>,
    /// All its interfaces, with the inherited ones. Each comes before those that it extends.
    pub interfaces: Vec<Ty>,
    /// Why a supertype at any level is unknown, if one is. The other fields are then incomplete.
    pub unknown: Option<Cause>,
}

impl Model {
    /// What a type derives from and implements. Only named types and type parameters have any here.
    pub fn supertypes(&self, ty: Ty) -> &Supertypes {
        let cell = &self.types.entry(ty).supertypes;
        cell.get().unwrap_or_else(|| {
            let computed = match self.kind(ty) {
                TyKind::Named { def, .. } => self.supertypes_of_named(ty, *def),
                TyKind::Parameter(id) => self.supertypes_of_parameter(*id),
                _ => Supertypes::default(),
            };
            cell.get_or_init(|| computed)
        })
    }

    fn supertypes_of_named(&self, ty: Ty, def: TypeId) -> Supertypes {
        let substitution = self.substitution(ty);
        let declared = self.bases(def);
        let mut all = Supertypes::default();
        for &direct in declared.interfaces.iter().chain(&declared.base) {
            // A circular type has no bases, as in the compiler. No framework type is one.
            let is_circular = !self.unit(self.type_def(def).unit).source.is_framework()
                && self.definition(direct).is_some_and(|base| self.reaches(base, def));
            if is_circular {
                all.unknown = Some(Cause::Circular);
            } else {
                self.inherit(&mut all, substitution.apply(self, direct));
            }
        }
        if all.base.is_none() && all.unknown.is_some() && !self.is_interface(ty) {
            all.base = Some(self.home_of(self.type_def(def).unit).ty(Known::Object));
        }
        all
    }

    fn supertypes_of_parameter(&self, id: TypeParamId) -> Supertypes {
        let mut all = Supertypes::default();
        for parameter in self.dependencies(id) {
            for &constraint in self.constraint_types(parameter) {
                if self.is_type_parameter(constraint) {
                    continue;
                }
                if !self.is_value_type(constraint) {
                    self.inherit(&mut all, constraint);
                    continue;
                }
                // An override may inherit a struct as a constraint. The parameter then has that
                // struct's supertypes, but not its members.
                let of_struct = self.supertypes(constraint);
                self.inherit(&mut all, of_struct.base.unwrap_or(constraint));
                all.interfaces.extend(&of_struct.interfaces);
            }
        }
        let is_struct = self.keyword_constraints(id).contains(Constraints::STRUCT);
        let root = if is_struct { Known::ValueType } else { Known::Object };
        all.base.get_or_insert_with(|| self.home_of(self.type_param(id).unit).ty(root));
        all
    }

    /// Adds a direct supertype and all that it inherits. Of two base classes, the more derived is
    /// kept.
    fn inherit(&self, all: &mut Supertypes, direct: Ty) {
        if let Some(cause) = self.unknown_cause(direct) {
            all.unknown.get_or_insert(cause);
            return;
        }
        let inherited = self.supertypes(direct);
        all.unknown = all.unknown.or(inherited.unknown);
        let own = self.is_interface(direct).then_some(direct);
        if own.is_none()
            && all.base.is_none_or(|base| self.class_chain(direct).any(|c| self.same_type(c, base)))
        {
            all.base = Some(direct);
        }
        for &interface in own.iter().chain(&inherited.interfaces) {
            all.interfaces.retain(|&earlier| !self.same_type(earlier, interface));
            all.interfaces.push(interface);
        }
    }

    /// The type parameter and those that it is constrained to, directly or not.
    pub(crate) fn dependencies(&self, id: TypeParamId) -> Vec<TypeParamId> {
        let mut found = vec![id];
        let mut next = 0;
        while let Some(&parameter) = found.get(next) {
            for &constraint in self.constraint_types(parameter) {
                if let TyKind::Parameter(other) = self.kind(constraint)
                    && !found.contains(other)
                {
                    found.push(*other);
                }
            }
            next += 1;
        }
        found
    }

    /// Whether `from` is `to` or names it among its bases, at any level. Safe on circular code, and
    /// while bases are being bound.
    pub(crate) fn reaches(&self, from: TypeId, to: TypeId) -> bool {
        let mut found = vec![from];
        let mut next = 0;
        while let Some(&def) = found.get(next) {
            if def == to {
                return true;
            }
            let bases = self.bases(def);
            for base in
                bases.base.iter().chain(&bases.interfaces).filter_map(|&ty| self.definition(ty))
            {
                if !found.contains(&base) {
                    found.push(base);
                }
            }
            next += 1;
        }
        false
    }

    /// Why `ty`, a type in it or one of its supertypes is unknown.
    pub(crate) fn unknown_around(&self, ty: Ty) -> Option<Cause> {
        self.unknown_within(ty).or(self.supertypes(ty).unknown)
    }

    /// `ty`, then its base classes.
    pub fn class_chain(&self, ty: Ty) -> impl Iterator<Item = Ty> {
        std::iter::successors(Some(ty), |&current| self.supertypes(current).base)
    }

    /// `ty`, its base classes, then its interfaces.
    pub fn self_and_supertypes(&self, ty: Ty) -> impl Iterator<Item = Ty> {
        self.class_chain(ty).chain(self.supertypes(ty).interfaces.iter().copied())
    }

    /// Whether `base` is a proper base class or an interface of `ty`.
    pub(crate) fn derives_from(&self, ty: Ty, base: Ty) -> bool {
        self.self_and_supertypes(ty).skip(1).any(|candidate| self.same_type(candidate, base))
    }

    /// The one construction of `def` that `ty` is, derives from or implements.
    pub(crate) fn unique_construction(&self, ty: Ty, def: TypeId) -> Option<Ty> {
        let mut found = self
            .self_and_supertypes(ty)
            .filter(|&candidate| self.definition(candidate) == Some(def));
        let first = found.next()?;
        found.all(|other| self.same_type(first, other)).then_some(first)
    }
}
