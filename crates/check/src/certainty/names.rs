//! Whether a simple name may mean something that is not in sight.

use sharpsight_generators::Container;
use sharpsight_semantic::{Access, Fault, MemberId, Name, NameUse, Qualify, Ty, TypeId};

use super::generated::doubt_of;
use super::lacks::{Lacks, is_platform};
use super::{Doubt, Judge};

/// The makers of packages that are known to add a `using static` for members of other names.
const STATIC_IMPORTERS: [&str; 2] = ["Verify", "TUnit"];

/// Parts of the names of packages that supply what the compiler needs on an old framework.
const POLYFILL_WORDS: [&str; 10] = [
    "poly",
    "externalinit",
    "required",
    "backport",
    "compat",
    "shim",
    "language",
    "source",
    "bcl",
    "range",
];

const EVERYDAY_GENERICS: [&str; 3] = ["Dictionary", "Func", "List"];

impl Judge<'_> {
    /// A simple name that is no type's can come from a base class or from a `using static`.
    pub(super) fn other_value(&self, fault: &Fault) -> Option<Doubt> {
        let model = self.model;
        let lacks = self.lacks_at(fault);
        let statics = model.in_scope_of(fault).statics;
        // A member of a type around the code hides all that is imported.
        let is_own = |&id: &MemberId| {
            let mut around = model.types_around(fault.within).flat_map(|ty| model.class_chain(ty));
            around.any(|ty| model.definition(ty) == Some(model.member(id).owner))
        };
        if !fault.members.iter().any(is_own)
            && let Some(doubt) = statics.iter().find_map(|&ty| self.other_import(fault, ty))
        {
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

    /// Why the type of a `using static` may have a member of the fault's name.
    fn other_import(&self, fault: &Fault, ty: Ty) -> Option<Doubt> {
        if !self.model.is_unknown(ty) {
            return self.hidden_part(fault, ty);
        }
        // A library's members start with a capital, unless the file itself asks for odd ones.
        let is_unlike_a_library =
            !fault.name.starts_with(char::is_uppercase) && !self.imports_a_package(fault);
        if is_unlike_a_library || self.is_misspelled(fault) {
            return None;
        }
        let lacks = self.lacks_at(fault);
        let missing = (!lacks.missing_references.is_empty()).then_some(Doubt::MissingPackage);
        missing.or(lacks.other_assemblies()).or_else(|| {
            let simple_name = self.model.display(ty, Qualify::Types);
            let claim = self.snapshot.generators().may_declare(
                fault.place.file.compilation,
                &simple_name,
                Container::Namespace,
            );
            claim.map(|claim| doubt_of(claim.generator))
        })
    }

    /// The build files of a package can add a `using static`, as Verify's do for `Verify(text)`.
    fn may_be_imported_by_missing_package(&self, fault: &Fault) -> bool {
        let imports_it = |package: &&str| {
            let maker = package.split('.').next().unwrap_or_default();
            fault.name.starts_with(maker) && !is_platform(maker)
                || STATIC_IMPORTERS.contains(&maker)
        };
        fault.name.starts_with(char::is_uppercase)
            && fault.members.is_empty()
            && self.lacks_at(fault).missing_references.iter().any(imports_it)
            && !self.is_misspelled(fault)
    }

    /// A package of source files puts its types into the project that uses it, even as a private
    /// asset. Such a package is named after its type, as `MimeTypes` is, or ends in `.Sources`.
    fn may_come_from_source_package(&self, fault: &Fault) -> bool {
        self.lacks_at(fault).missing_direct_packages.iter().any(|package| {
            let last = package.rsplit('.').next().unwrap_or_default();
            fault.name.eq_ignore_ascii_case(last) || matches!(last, "Source" | "Sources")
        })
    }

    /// Why a namespace may have a type or a namespace that is not in sight.
    pub(super) fn other_type_in(&self, fault: &Fault, namespace: Name) -> Option<Doubt> {
        if self.may_come_from_source_package(fault) {
            return Some(Doubt::MissingPackage);
        }
        let lacks = self.lacks_at(fault);
        // In `Shop.System`, a name such as `System.Obsolete` is looked for in the wrong `System`.
        let hides_the_platform = namespace.contains('.')
            && !is_platform(&namespace)
            && namespace.rsplit('.').next().is_some_and(is_platform)
            && self.is_solutions_namespace(fault, namespace);
        let is_mistake = || {
            !is_platform(&namespace)
                && self.is_solutions_namespace(fault, namespace)
                && !self.is_of_missing_package(fault, &namespace)
                && (self.is_misspelled(fault)
                    || !self.model.namesakes(fault, NameUse::Attribute).is_empty()
                        && !self.file_uses_packages(fault))
        };
        let generated = self.generated_in(fault, Container::Namespace);
        let may_be_of_package = misses_a_package(lacks, generated);
        if may_be_of_package && !hides_the_platform && !is_mistake() {
            return Some(Doubt::MissingPackage);
        }
        // A type of another arity was found, and a generator would not write its namesake.
        let may_be_generated = fault.types.is_empty() || self.may_be_generated_namesake(fault);
        let generated = generated.filter(|&it| it != Doubt::MissingPackage && may_be_generated);
        lacks.other_assemblies().or(generated)
    }

    /// Why a build may add a `Main`.
    pub(super) fn other_entry_point(&self, fault: &Fault) -> Option<Doubt> {
        let lacks = self.lacks_at(fault);
        if !lacks.missing_direct_packages.is_empty() {
            return Some(Doubt::MissingPackage);
        }
        let seen_from = fault.place.file.compilation;
        let claim =
            self.snapshot.generators().may_declare(seen_from, "Program", Container::Namespace);
        let not_loaded = lacks.is_partly_loaded.then_some(Doubt::NotLoaded);
        not_loaded.or(claim.map(|claim| doubt_of(claim.generator)))
    }

    /// Why a type that the compiler needs may be there after all.
    pub(super) fn other_polyfill(&self, fault: &Fault) -> Option<Doubt> {
        let lacks = self.lacks_at(fault);
        let is_polyfill = |package: &&str| {
            let package = package.to_lowercase();
            POLYFILL_WORDS.iter().any(|word| package.contains(word))
        };
        let may_supply_it =
            lacks.missing_references.iter().chain(&lacks.missing_direct_packages).any(is_polyfill);
        let missing = may_supply_it.then_some(Doubt::MissingPackage);
        missing
            .or(lacks.other_assemblies())
            .or_else(|| self.generated_in(fault, Container::Namespace))
    }

    /// Why the name may be that of an unseen type or, where a value can stand, an unseen value.
    pub(super) fn other_type(&self, fault: &Fault, name_use: NameUse) -> Option<Doubt> {
        if self.may_come_from_source_package(fault) && fault.name.starts_with(char::is_uppercase) {
            return Some(Doubt::MissingPackage);
        }
        let lacks = self.lacks_at(fault);
        if lacks.is_partly_loaded {
            return Some(Doubt::NotLoaded);
        }
        if !self.looks_like_variable(fault, name_use) {
            let generated = self.generated_in(fault, Container::Namespace);
            let may_be_of_package = misses_a_package(lacks, generated);
            if may_be_of_package && !self.is_no_packages_type(fault, name_use) {
                return Some(Doubt::MissingPackage);
            }
            if lacks.has_borrowed_framework && !self.is_no_frameworks_type(fault, name_use) {
                return Some(Doubt::BorrowedFramework);
            }
            if let Some(doubt @ Doubt::Generated(_)) = generated
                && (self.may_be_generated_namesake(fault)
                    || self.model.namesakes(fault, name_use).is_empty())
            {
                return Some(doubt);
            }
        }
        match name_use {
            NameUse::TypeOrValue => self.other_value(fault),
            NameUse::Type | NameUse::Attribute => None,
        }
    }

    /// Whether something in sight explains the name better than a missing package would.
    fn is_no_packages_type(&self, fault: &Fault, name_use: NameUse) -> bool {
        if self.is_hidden_source_type(fault) {
            return true;
        }
        if self.imports_a_package(fault) {
            return false;
        }
        let has_namesake = self.has_fitting_namesake(fault, name_use);
        // `StringBuilder` without `using System.Text;`, where nothing unseen is in scope.
        if has_namesake && self.foreign_namespaces(fault).is_empty() {
            return true;
        }
        if has_namesake && self.has_unknown_import(fault) && self.has_witness(fault, name_use) {
            return true;
        }
        if self.file_uses_packages(fault) || !self.is_unbound_only_here(fault) {
            return false;
        }
        if self.has_unknown_import(fault) {
            return self.is_telling_beside_a_package(fault, name_use);
        }
        has_namesake || self.is_misspelled_or_plural(fault) || self.is_name_of_a_member(fault)
    }

    /// With a `global using` of a missing package, any file may use one of its types, and those
    /// often have namesakes: `Module`, `JsonIgnore`, `ValidationException`. So only a name that a
    /// package would hardly have by chance is a mistake.
    fn is_telling_beside_a_package(&self, fault: &Fault, name_use: NameUse) -> bool {
        let model = self.model;
        let words = word_count(&fault.name);
        // A generic type in scope, written without its arguments.
        let is_bare_generic = |&ty: &Ty| {
            model.definition(ty).is_some_and(|id| {
                model.type_def(id).name == fault.name
                    && (words > 1 || EVERYDAY_GENERICS.contains(&fault.name.as_str()))
            })
        };
        if name_use == NameUse::Type && fault.types.iter().any(is_bare_generic) {
            return true;
        }
        let is_own = |id: TypeId| {
            model.is_source(id)
                && (words > 2 || self.lacks_another_type_of(fault, model.type_def(id).namespace))
        };
        model.namesakes(fault, name_use).into_iter().any(is_own)
            || words > 1 && (self.is_misspelled_or_plural(fault) || self.is_name_of_a_member(fault))
    }

    /// The same, for a framework whose API is not installed.
    fn is_no_frameworks_type(&self, fault: &Fault, name_use: NameUse) -> bool {
        self.is_hidden_source_type(fault)
            || self.has_fitting_namesake(fault, name_use)
                && !self.file_uses_packages(fault)
                && self.is_unbound_only_here(fault)
    }

    /// Whether a known type has the name, and also the member that follows it, if one does.
    fn has_fitting_namesake(&self, fault: &Fault, name_use: NameUse) -> bool {
        let model = self.model;
        let text = self.snapshot.outline(fault.place.file).text();
        let after = text[fault.span.end as usize..].trim_start().strip_prefix('.');
        let after = after.filter(|_| text[fault.span.range()] == *fault.name.as_str());
        let member = after.and_then(|after| {
            let end = after.find(|it: char| !it.is_alphanumeric() && it != '_')?;
            Some(Name::from(&after[..end])).filter(|name| !name.is_empty())
        });
        model.namesakes(fault, name_use).into_iter().any(|id| {
            member.is_none_or(|member| {
                self.names_on(fault, model.instance_type(id)).contains(&member)
            })
        })
    }

    /// Whether the name is that of a source type that was found, and is only out of reach.
    /// A package could have such a name by chance if it is a single word, such as `Guard`,
    /// or if the type is a polyfill.
    fn is_hidden_source_type(&self, fault: &Fault) -> bool {
        let model = self.model;
        let text = self.snapshot.outline(fault.place.file).text();
        let is_written_here = text[fault.span.range()] == *fault.name.as_str();
        let has_arguments = text[fault.span.end as usize..].starts_with('<');
        let is_hidden = |id: TypeId| {
            let def = model.type_def(id);
            def.name == fault.name
                && (!is_written_here || has_arguments == (def.arity > 0))
                && model.is_source(id)
                && def.access != Access::Public
                && !is_platform(&def.namespace)
        };
        let has_several_words = word_count(&fault.name) > 1;
        fault.types.iter().filter_map(|&ty| model.definition(ty)).any(is_hidden)
            && model.namespaces_declaring(fault, NameUse::Type).is_empty()
            && (has_several_words || !self.file_uses_packages(fault))
    }

    /// No library calls a type `_cart`, and none of the platform's calls one `cart`.
    fn looks_like_variable(&self, fault: &Fault, name_use: NameUse) -> bool {
        if fault.name.starts_with('_') {
            return name_use == NameUse::TypeOrValue || !self.imports_a_package(fault);
        }
        fault.name.starts_with(char::is_lowercase)
            && !self.may_be_namespace_of_missing_package(fault)
            && if name_use == NameUse::TypeOrValue {
                self.misses_only_platform_namespaces(fault) || !self.imports_a_package(fault)
            } else {
                self.is_spelled_as_variable(fault)
            }
    }

    /// The package `log4net` has a namespace of that name.
    fn may_be_namespace_of_missing_package(&self, fault: &Fault) -> bool {
        let name = fault.name.to_lowercase();
        let mut missing = self.lacks_at(fault).missing_references.iter();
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
}

/// Whether a package is missing that has an assembly, or that may have a generator. `generated` is
/// the doubt that generators cast.
fn misses_a_package(lacks: &Lacks<'_>, generated: Option<Doubt>) -> bool {
    !lacks.missing_references.is_empty() || generated == Some(Doubt::MissingPackage)
}

/// `ILogEvent` has two words.
fn word_count(name: &str) -> usize {
    let pairs = name.chars().zip(name.chars().skip(1));
    pairs.filter(|(first, second)| first.is_uppercase() && second.is_lowercase()).count()
}
