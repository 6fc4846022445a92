//! Whether a type may have a member that was not found on it.

use sharpsight_semantic::{Fault, MemberAccess, Premise, Ty, TypeId, TypeKind};

use super::{Doubt, Judge};

/// The supertypes in `System` for which the platform's packages have no extensions.
const PLAIN_SUPERTYPES: [&str; 7] = [
    "Object",
    "ValueType",
    "IEquatable",
    "IComparable",
    "ICloneable",
    "IDisposable",
    "IAsyncDisposable",
];

impl Judge<'_> {
    /// Why the member may be in another version of an assembly, or be an extension that is not in
    /// sight.
    pub(super) fn other_member(
        &self,
        fault: &Fault,
        receiver: Ty,
        access: MemberAccess,
    ) -> Option<Doubt> {
        if self.is_from_source(receiver) {
            return self.other_member_of_own_type(fault, receiver, access);
        }
        let of_assemblies = self.lacks_at(fault).other_assemblies();
        of_assemblies.or_else(|| self.generated_extension(fault, access))
    }

    /// The members that a type declares in source are all in sight. That leaves what it inherits
    /// from compiled types, and extensions.
    fn other_member_of_own_type(
        &self,
        fault: &Fault,
        receiver: Ty,
        access: MemberAccess,
    ) -> Option<Doubt> {
        if access == MemberAccess::Constructor {
            return None;
        }
        let may_be_extension = self.may_be_extension(fault, receiver, access);
        if let Some(doubt) = self.lacks_at(fault).other_assemblies() {
            let could_explain = match doubt {
                Doubt::BorrowedFramework => {
                    !self.is_declared(fault, receiver) && !self.has_plain_supertypes(receiver)
                }
                Doubt::MissingPackage => {
                    let is_beyond_packages = || {
                        self.has_plain_supertypes(receiver)
                            && self.misses_only_platform_namespaces(fault)
                    };
                    may_be_extension && !is_beyond_packages()
                }
                _ => may_be_extension,
            };
            if could_explain {
                return Some(doubt);
            }
        }
        // A missing package is judged above, by the namespaces that it can add to.
        self.generated_extension(fault, access).filter(|&doubt| doubt != Doubt::MissingPackage)
    }

    /// Whether it is a type in source, or a type parameter that is constrained to one.
    fn is_from_source(&self, ty: Ty) -> bool {
        let model = self.model;
        if model.is_type_parameter(ty) {
            return self.self_and_supertypes(ty).any(|id| model.is_source(id));
        }
        model.definition(ty).is_some_and(|id| model.is_source(id))
    }

    /// Whether an extension method is a likely meaning. It is not where the receiver's own source
    /// declares the name, unless that implements an interface for which packages add overloads.
    fn may_be_extension(&self, fault: &Fault, receiver: Ty, access: MemberAccess) -> bool {
        if access != MemberAccess::Call {
            return false;
        }
        let passes_lambda = matches!(fault.premise, Premise::NoOverloadForLambda { .. });
        !self.is_declared(fault, receiver)
            || passes_lambda && self.is_of_compiled_interface(fault, receiver)
    }

    /// Whether the receiver is known to have the member, and only its use is wrong.
    fn is_declared(&self, fault: &Fault, receiver: Ty) -> bool {
        let model = self.model;
        if let Premise::NoAccessibleMember { .. } = fault.premise {
            return true;
        }
        fault.members.iter().any(|&member| {
            let owner = model.member(member).owner;
            model.is_source(owner) && self.self_and_supertypes(receiver).any(|id| id == owner)
        })
    }

    /// Whether a compiled interface of the receiver has a member of the fault's name.
    fn is_of_compiled_interface(&self, fault: &Fault, receiver: Ty) -> bool {
        let model = self.model;
        self.self_and_supertypes(receiver).any(|id| {
            !model.is_source(id)
                && model.type_def(id).kind == TypeKind::Interface
                && !model.members_named(id, fault.name).is_empty()
        })
    }

    fn has_plain_supertypes(&self, ty: Ty) -> bool {
        let model = self.model;
        self.self_and_supertypes(ty).all(|id| {
            model.is_source(id) || PLAIN_SUPERTYPES.contains(&model.type_def(id).name.as_str())
        })
    }

    /// The definitions of a type, its base classes and its interfaces.
    pub(super) fn self_and_supertypes(&self, ty: Ty) -> impl Iterator<Item = TypeId> {
        let model = self.model;
        model.self_and_supertypes(ty).filter_map(|supertype| model.definition(supertype))
    }
}
