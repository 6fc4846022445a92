//! One generator that has no model.

use crate::catalog::{Profile, matches_any};
use crate::vocabulary::Vocabulary;

/// A source generator, or a build step that writes C#.
pub struct Generator {
    /// What answers call it: its package, its project or its assembly.
    pub name: String,
    pub(crate) knowledge: Knowledge,
    /// The assemblies by which a build's record names its output, unless a profile has them.
    pub(crate) assemblies: Vec<String>,
    /// Whether it is one of the solution's projects.
    pub is_solutions_own: bool,
}

pub(crate) enum Knowledge {
    Profile(&'static Profile),
    /// It is a source generator whose code is at hand.
    Words(Vocabulary),
    /// It is a source generator whose code is not at hand.
    Nothing,
    /// It runs before the compiler, and so sees no symbols.
    BuildStep,
    /// It stands for all the packages that are not on the machine, any of which may have one.
    MissingPackages,
    /// It stands for whatever reads an attribute that nothing declares. Such an attribute on a
    /// partial type is a sign of a generator that the project files do not show.
    UndeclaredAttributes,
}

impl Generator {
    pub(crate) fn new(name: impl Into<String>, knowledge: Knowledge) -> Self {
        Self { name: name.into(), knowledge, assemblies: Vec::new(), is_solutions_own: false }
    }

    /// Whether it is not even known to exist, since its package is not on the machine.
    pub fn is_missing(&self) -> bool {
        matches!(self.knowledge, Knowledge::MissingPackages)
    }

    /// Whether nothing is known of it but that it runs.
    pub fn is_opaque(&self) -> bool {
        matches!(self.knowledge, Knowledge::Nothing | Knowledge::BuildStep)
    }

    /// Whether a build's record tells its output apart.
    pub fn can_be_recorded(&self) -> bool {
        match self.knowledge {
            Knowledge::Profile(profile) => !profile.assemblies.is_empty(),
            _ => !self.assemblies.is_empty(),
        }
    }

    pub(crate) fn is_in(&self, assembly: &str) -> bool {
        match self.knowledge {
            Knowledge::Profile(profile) => matches_any(profile.assemblies, assembly),
            _ => self.assemblies.iter().any(|own| own.eq_ignore_ascii_case(assembly)),
        }
    }

    /// Whether it is in the catalog.
    pub fn is_known(&self) -> bool {
        matches!(self.knowledge, Knowledge::Profile(_))
    }

    /// Whether it may read the attribute of this short name.
    pub(crate) fn may_read(&self, attribute: &str) -> bool {
        match &self.knowledge {
            Knowledge::Profile(profile) => matches_any(profile.marks, attribute),
            Knowledge::Words(words) => words.has(attribute) || self.surely_reads(attribute),
            Knowledge::Nothing => true,
            _ => false,
        }
    }

    /// The same, where the word alone could be there by chance.
    pub(crate) fn surely_reads(&self, attribute: &str) -> bool {
        self.spells(&format!("{attribute}Attribute"))
    }

    /// Whether it has a word as a whole string or before a `(`, and not only within a sentence.
    pub fn looks_for(&self, word: &str) -> bool {
        matches!(&self.knowledge, Knowledge::Words(words) if words.looks_for(word))
    }

    /// Whether a type in its output is its own, and stems from none of the user's.
    pub(crate) fn owns_type(&self, name: &str) -> bool {
        let adds_no_parts =
            matches!(self.knowledge, Knowledge::Profile(it) if it.members.is_empty());
        adds_no_parts || self.spells(name)
    }

    /// Whether its own code has the name, rather than deriving it from the user's.
    pub(crate) fn spells(&self, name: &str) -> bool {
        match &self.knowledge {
            Knowledge::Profile(profile) => {
                profile.always.contains(&name) || profile.members.contains(&name)
            }
            Knowledge::Words(words) => words.has(name),
            _ => false,
        }
    }
}
