//! Whether a generator may declare a name that was not found.
//!
//! The `generators` crate says what is within a generator's reach. A misspelling is often within
//! it too, and is an error unless the generator shows a sign of that very name.

use sharpsight_generators::{Container, Generator};
use sharpsight_semantic::{Fault, MemberAccess, Name};

use super::{Doubt, Judge};

impl Judge<'_> {
    /// The generator that may declare the fault's name in a container.
    pub(super) fn generated_in(&self, fault: &Fault, container: Container) -> Option<Doubt> {
        let seen_from = fault.place.file.compilation;
        let claim = self.snapshot.generators().may_declare(seen_from, &fault.name, container)?;
        // A method that exists and is called wrongly needs a sign of a generated overload.
        let is_wrong_call = container == Container::ExtensionMethod && !fault.members.is_empty();
        if !claim.is_named && (is_wrong_call || self.is_misspelled(fault)) {
            return None;
        }
        Some(doubt_of(claim.generator))
    }

    pub(super) fn generated_extension(&self, fault: &Fault, access: MemberAccess) -> Option<Doubt> {
        match access {
            MemberAccess::Constructor => None,
            MemberAccess::Call => self.generated_in(fault, Container::ExtensionMethod),
            MemberAccess::Static | MemberAccess::Value => {
                self.generated_in(fault, Container::ExtensionBlock)
            }
        }
    }
}

pub(super) fn doubt_of(generator: &Generator) -> Doubt {
    if generator.is_missing() {
        return Doubt::MissingPackage;
    }
    Doubt::Generated(Name::from(&generator.name))
}
