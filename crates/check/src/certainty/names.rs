//! Whether a simple name may mean something that is not in sight.

use sharpsight_generators::Container;
use sharpsight_semantic::{Fault, NameUse};

use super::lacks::is_platform;
use super::{Doubt, Judge};

/// The makers of packages that are known to add a `using static` for members of other names.
const STATIC_IMPORTERS: [&str; 2] = ["Verify", "TUnit"];

impl Judge<'_> {
    /// A simple name that is no type's can come from a base class or from a `using static`.
    pub(super) fn other_value(&self, fault: &Fault) -> Option<Doubt> {
        let model = self.model;
        let lacks = self.lacks_at(fault);
        let statics = model.in_scope_of(fault).statics;
        if let Some(doubt) = statics.iter().find_map(|&ty| self.hidden_part(fault, ty)) {
            return Some(doubt);
        }
        if self.may_be_imported_by_missing_package(fault) {
            return Some(Doubt::MissingPackage);
        }
        if lacks.has_borrowed_framework {
            // `object`, `ValueType` and their like have the same members in every framework.
            let bases = model.types_around(fault.within).flat_map(|ty| model.class_chain(ty));
            let mut sources = bases.filter(|&base| model.known(base).is_none()).chain(statics);
            if sources.any(|ty| self.is_compiled(ty)) {
                return Some(Doubt::BorrowedFramework);
            }
        }
        lacks.is_partly_loaded.then_some(Doubt::NotLoaded)
    }

    /// The build files of a package can add a `using static`, as Verify's do for `Verify(text)`.
    fn may_be_imported_by_missing_package(&self, fault: &Fault) -> bool {
        let imports_it = |package: &&str| {
            let maker = package.split('.').next().unwrap_or_default();
            fault.name.starts_with(maker) && !is_platform(maker)
                || STATIC_IMPORTERS.contains(&maker)
        };
        fault.name.starts_with(char::is_uppercase)
            && self.lacks_at(fault).references.iter().any(imports_it)
            && !self.is_misspelled(fault)
    }

    /// A package of source files puts its types into the project that uses it, even as a private
    /// asset. Such a package is named after its type, as `MimeTypes` is, or ends in `.Sources`.
    fn may_come_from_source_package(&self, fault: &Fault) -> bool {
        self.lacks_at(fault).visible_packages.iter().any(|package| {
            let last = package.rsplit('.').next().unwrap_or_default();
            fault.name.eq_ignore_ascii_case(last) || matches!(last, "Source" | "Sources")
        })
    }

    /// Why there may be types and namespaces that are not in sight.
    pub(super) fn other_declaration(&self, fault: &Fault) -> Option<Doubt> {
        let of_assemblies = self.lacks_at(fault).other_assemblies();
        of_assemblies.or_else(|| self.generated_in(fault, Container::Namespace))
    }

    /// Why the name may be that of an unseen type or, where a value can stand, an unseen value.
    pub(super) fn other_type(&self, fault: &Fault, name_use: NameUse) -> Option<Doubt> {
        if self.may_come_from_source_package(fault) && fault.name.starts_with(char::is_uppercase) {
            return Some(Doubt::MissingPackage);
        }
        if let Some(doubt) = self.other_declaration(fault) {
            let is_ruled_out = doubt != Doubt::NotLoaded
                && (self.looks_like_variable(fault, name_use)
                    || self.only_lacks_using(fault, name_use, doubt));
            if !is_ruled_out {
                return Some(doubt);
            }
        }
        match name_use {
            NameUse::TypeOrValue => self.other_value(fault),
            NameUse::Type | NameUse::Attribute => None,
        }
    }

    /// No library calls a type `_cart`, and none of the platform's calls one `cart`.
    fn looks_like_variable(&self, fault: &Fault, name_use: NameUse) -> bool {
        if name_use != NameUse::TypeOrValue {
            return false;
        }
        fault.name.starts_with('_')
            || fault.name.starts_with(char::is_lowercase)
                && !self.may_be_namespace_of_missing_package(fault)
                && self.misses_only_platform_namespaces(fault)
    }

    /// The package `log4net` has a namespace of that name.
    fn may_be_namespace_of_missing_package(&self, fault: &Fault) -> bool {
        let name = fault.name.to_lowercase();
        let mut missing = self.lacks_at(fault).references.iter();
        missing.any(|package| package.to_lowercase().starts_with(&name))
    }

    /// Whether a generator may declare a type of a name that a known namespace has too. The user
    /// chooses the names in a `.proto` file, which may well have a `Timer`.
    fn may_be_generated_namesake(&self, fault: &Fault) -> bool {
        let seen_from = fault.place.file.compilation;
        let claim =
            self.snapshot.generators().may_declare(seen_from, &fault.name, Container::Namespace);
        claim.is_some_and(|claim| claim.is_named || claim.generator.is_opaque())
    }

    /// Whether a known namespace has a type of the name, and nothing unseen could put one in scope.
    /// Then `StringBuilder` without `using System.Text;` is an error, even if packages are missing.
    fn only_lacks_using(&self, fault: &Fault, name_use: NameUse, doubt: Doubt) -> bool {
        doubt != Doubt::BorrowedFramework
            && !self.may_be_generated_namesake(fault)
            && !self.model.namespaces_declaring(fault, name_use).is_empty()
            && self.foreign_namespaces(fault).is_empty()
    }
}
