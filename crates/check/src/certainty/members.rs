//! Whether a type may have a member that was not found on it.

use sharpsight_navigation::inputs_of;
use sharpsight_semantic::{Fault, Known, MemberAccess, MemberId, Premise, Ty, TypeId, TypeKind};

use super::lacks::is_platform;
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

/// The namespaces whose types are in the framework alone, so that no package has a newer version.
const CORE_NAMESPACES: [&str; 17] = [
    "System",
    "System.Buffers",
    "System.Collections",
    "System.Collections.Concurrent",
    "System.Collections.Generic",
    "System.Collections.ObjectModel",
    "System.Globalization",
    "System.IO",
    "System.Linq",
    "System.Linq.Expressions",
    "System.Net",
    "System.Reflection",
    "System.Runtime.CompilerServices",
    "System.Text",
    "System.Text.RegularExpressions",
    "System.Threading",
    "System.Threading.Tasks",
];

/// The types of those namespaces that come with few methods, and get the others from packages.
const MADE_TO_BE_EXTENDED: [&str; 3] = ["IAsyncEnumerable", "IObservable", "TimeProvider"];

impl Judge<'_> {
    /// Why the member may be in another version of an assembly, or be an extension that is not in
    /// sight.
    pub(super) fn other_member(
        &self,
        fault: &Fault,
        receiver: Ty,
        access: MemberAccess,
    ) -> Option<Doubt> {
        let lacks = self.lacks_at(fault);
        let is_own = self.is_from_source(receiver);
        if is_own && access == MemberAccess::Constructor {
            return None;
        }
        let misses_packages = !lacks.missing_references.is_empty() || lacks.misses_an_extender();
        if misses_packages && self.may_be_of_missing_package(fault, receiver, access) {
            return Some(Doubt::MissingPackage);
        }
        let could_explain = |doubt: &Doubt| match doubt {
            _ if !is_own => true,
            Doubt::BorrowedFramework => {
                !self.is_declared(fault, receiver) && !self.has_plain_supertypes(receiver)
            }
            _ => self.may_be_extension(fault, receiver, access),
        };
        // A missing package is judged above, by the namespaces that it can add to.
        let generated =
            || self.generated_extension(fault, access).filter(|&it| it != Doubt::MissingPackage);
        lacks.other_assemblies().filter(could_explain).or_else(generated)
    }

    fn may_be_of_missing_package(&self, fault: &Fault, receiver: Ty, access: MemberAccess) -> bool {
        // No library has a member `total`, and none adds an overload to a delegate's `Invoke`.
        let is_unlike_a_library =
            fault.name.starts_with(|first: char| first.is_lowercase() || first == '_')
                && !self.imports_a_package(fault);
        if is_unlike_a_library || fault.name == "Invoke" && !fault.members.is_empty() {
            return false;
        }
        let is_own = self.is_from_source(receiver);
        if !is_own && self.may_have_newer_version(fault, receiver) && !self.is_misspelled(fault) {
            // The overloads of a member seldom change, so a file without packages has them all.
            if fault.members.is_empty() || self.file_uses_packages(fault) {
                return true;
            }
        }
        match access {
            MemberAccess::Constructor => false,
            MemberAccess::Static | MemberAccess::Value => {
                !is_own && self.may_be_in_extension_block(fault)
            }
            MemberAccess::Call if self.is_made_to_be_extended(receiver) => {
                !self.is_misspelled(fault)
            }
            MemberAccess::Call => {
                self.may_be_extension(fault, receiver, access)
                    && self.may_be_packages_extension(fault, receiver)
            }
        }
    }

    fn is_made_to_be_extended(&self, ty: Ty) -> bool {
        let mut names = self.self_and_supertypes(ty).map(|id| self.model.type_def(id).name);
        names.any(|name| MADE_TO_BE_EXTENDED.contains(&name.as_str()))
    }

    /// Whether a missing package, or one that it brings, may replace the assembly of a type.
    fn may_have_newer_version(&self, fault: &Fault, ty: Ty) -> bool {
        let is_replaceable = |id: TypeId| {
            let namespace = self.model.type_def(id).namespace;
            !self.model.is_source(id)
                && !CORE_NAMESPACES.contains(&namespace.as_str())
                && (is_platform(&namespace) || self.is_of_missing_package(fault, &namespace))
        };
        self.model.definition(ty).is_some_and(is_replaceable)
    }

    /// Since C# 14, a package can add properties and static members to any type.
    fn may_be_in_extension_block(&self, fault: &Fault) -> bool {
        let version = inputs_of(self.snapshot, fault.place.file.compilation).language_version;
        version.major >= 14
            && (self.lacks_at(fault).misses_an_extender()
                || self.imports_a_package(fault) && !self.is_misspelled(fault))
    }

    /// Whether a call that nothing in sight can take may be that of a missing package's extension.
    fn may_be_packages_extension(&self, fault: &Fault, receiver: Ty) -> bool {
        let misses_an_extender = self.lacks_at(fault).misses_an_extender();
        // The platform's packages do not extend `object`, and so not a class that has no more.
        let is_plain = self.is_from_source(receiver) && self.has_plain_supertypes(receiver);
        if is_plain && self.misses_only_platform_namespaces(fault) && !misses_an_extender {
            return false;
        }
        if misses_an_extender || self.file_uses_packages(fault) {
            return !self.is_misspelled(fault);
        }
        // The file shows no use of a package, though a global `using` may bring one in.
        let model = self.model;
        let is_instance_method = |&id: &MemberId| {
            self.self_and_supertypes(receiver).any(|it| it == model.member(id).owner)
        };
        if matches!(fault.premise, Premise::NoOverloadForLambda { .. }) {
            true
        } else if fault.members.iter().any(is_instance_method) {
            // `text.Contains("a", comparison)` is a span's extension there, from a package.
            let is_text_or_array =
                model.is(receiver, Known::String) || model.definition(receiver).is_none();
            is_text_or_array && self.has_old_framework(fault)
        } else if model.extension_names(fault, receiver).contains(&fault.name) {
            self.may_have_more_extensions(fault)
        } else {
            self.may_be_unknown_extension(fault, receiver)
        }
    }

    /// For a call such as `services.Configure(section)`, where some extensions of the name are in
    /// sight. Microsoft spreads those over several packages.
    fn may_have_more_extensions(&self, fault: &Fault) -> bool {
        let model = self.model;
        let is_of_microsoft = |&id: &MemberId| {
            model.type_def(model.member(id).owner).namespace.starts_with("Microsoft.")
        };
        fault.members.iter().any(is_of_microsoft)
            || self.has_unknown_import(fault) && !self.is_declared_in_source(fault)
            || !self.misses_only_platform_namespaces(fault) && !self.is_unbound_only_here(fault)
    }

    fn is_declared_in_source(&self, fault: &Fault) -> bool {
        fault.members.iter().any(|&id| self.model.is_source(self.model.member(id).owner))
    }

    /// For a call such as `cart.Dump()`, where nothing of the name is in sight.
    fn may_be_unknown_extension(&self, fault: &Fault, receiver: Ty) -> bool {
        let model = self.model;
        if !self.is_unbound_only_here(fault) {
            return true;
        }
        // Beside streams of values, packages make only tuples awaitable.
        let is_wrong_await = fault.name == "GetAwaiter" && !model.is(receiver, Known::ValueTuple);
        if is_wrong_await || self.is_misspelled_or_plural(fault) {
            return false;
        }
        let is_core = |id: TypeId| {
            model.is_source(id) || CORE_NAMESPACES.contains(&model.type_def(id).namespace.as_str())
        };
        if !self.self_and_supertypes(receiver).all(is_core) || self.has_unknown_import(fault) {
            return true;
        }
        // Other files bind the name, so it is some other type's method.
        if self.is_spelled_in_another_file(fault) && !self.has_old_framework(fault) {
            return false;
        }
        self.has_old_framework(fault) || !self.misses_only_platform_namespaces(fault)
    }

    /// On .NET Framework and .NET Standard, packages supply much of what the platform's types lack.
    fn has_old_framework(&self, fault: &Fault) -> bool {
        let framework = &inputs_of(self.snapshot, fault.place.file.compilation).framework;
        !framework.contains('.') || framework.starts_with("netstandard")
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
