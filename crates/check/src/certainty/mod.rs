//! Whether a fault is certain, or something that the model lacks could explain it.
//!
//! `cart.Total()` is a fault whose premise is that `Cart` has no such member. If `Cart` is partial
//! and the project has a source generator, the premise may be false, and the fault is only a
//! [`Doubt`].
//!
//! The judge looks at a fault's premise and at the symbols that it speaks of. So a new
//! diagnostic needs nothing here, unless it has a new sort of premise.

mod generated;
mod lacks;
mod members;
mod names;
mod signs;
mod spelling;
mod suppressors;
mod types;
mod witnesses;

use std::sync::OnceLock;

use sharpsight_semantic::{Fault, FileId, MemberAccess, Model, Name, Premise, Ty};
use sharpsight_workspace::{Control, Snapshot};

use self::lacks::Lacks;
use self::signs::Signs;
use self::witnesses::Witnesses;

/// What could explain a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    MissingPackage,
    BorrowedFramework,
    /// The generator of this name, whose output is stale or absent.
    Generated(Name),
    Markup,
    NotLoaded,
    SyntaxError,
    /// The warning is real, but the suppressor of this name may lift it.
    Suppressor(&'static str),
}

impl Doubt {
    /// Its stable name in answers.
    pub fn name(self) -> &'static str {
        match self {
            Self::MissingPackage => "missing-package",
            Self::BorrowedFramework => "borrowed-framework",
            Self::Generated(_) | Self::Markup => "not-built",
            Self::NotLoaded => "not-loaded",
            Self::SyntaxError => "syntax-error",
            Self::Suppressor(_) => "suppressor",
        }
    }

    pub fn reason(self) -> String {
        let reason = match self {
            Self::MissingPackage => "a missing package may declare the name; run dotnet restore",
            Self::BorrowedFramework => "the target framework's own API is not installed",
            Self::Generated(generator) => {
                return format!("{generator} may generate the name; mode compiler settles it");
            }
            Self::Suppressor(package) => {
                return format!(
                    "{package} has an analyzer that may lift it; mode compiler settles it"
                );
            }
            Self::Markup => "the code that a build makes of markup may declare the name",
            Self::NotLoaded => "the project did not load in full; see project_overview",
            Self::SyntaxError => "a file that does not parse may declare the name",
        };
        reason.to_owned()
    }

    pub fn generator(self) -> Option<&'static str> {
        match self {
            Self::Generated(generator) => Some(generator.as_str()),
            _ => None,
        }
    }
}

/// Judges the faults of one snapshot. Each method that gives a doubt gives the first that it finds.
pub(crate) struct Judge<'s> {
    snapshot: &'s Snapshot,
    model: &'s Model,
    /// One for each compilation.
    lacks: Vec<OnceLock<Lacks<'s>>>,
    control: &'s Control,
    signs: Signs,
    witnesses: Witnesses,
}

impl<'s> Judge<'s> {
    pub fn new(snapshot: &'s Snapshot, control: &'s Control) -> Self {
        let lacks = snapshot.solution().compilations.iter().map(|_| OnceLock::new()).collect();
        Self {
            snapshot,
            model: snapshot.model(),
            lacks,
            control,
            signs: Signs::default(),
            witnesses: Witnesses::default(),
        }
    }

    /// A fault without a doubt is certain.
    pub fn doubt_about(&self, fault: &Fault) -> Option<Doubt> {
        if matches!(fault.premise, Premise::Syntax | Premise::Written) {
            return None;
        }
        self.doubt_about_premise(fault)
            .or_else(|| fault.types.iter().find_map(|&ty| self.hidden_part(fault, ty)))
            .or_else(|| self.hidden_by_import(fault))
            .or_else(|| self.mention_in_unparsed_file(fault))
    }

    fn doubt_about_premise(&self, fault: &Fault) -> Option<Doubt> {
        match fault.premise {
            Premise::Syntax | Premise::Written => None,
            Premise::Settings => {
                let lacks = self.lacks_at(fault);
                let missing =
                    (!lacks.missing_references.is_empty()).then_some(Doubt::MissingPackage);
                missing.or(lacks.is_partly_loaded.then_some(Doubt::NotLoaded))
            }
            Premise::Types => self.other_framework(fault),
            Premise::NothingInherited { by } => {
                self.other_framework(fault).or_else(|| self.other_base_classes(fault, by))
            }
            Premise::NoValue => self.hidden_part_around(fault).or_else(|| self.other_value(fault)),
            Premise::NoType(name_use) => {
                self.other_type(fault, name_use).or_else(|| self.hidden_part_around(fault))
            }
            Premise::NotInNamespace { namespace } => self.other_type_in(fault, namespace),
            Premise::NoEntryPoint => self.other_entry_point(fault),
            Premise::NoPolyfill => self.other_polyfill(fault),
            Premise::NoMember { receiver, access }
            | Premise::NoAccessibleMember { receiver, access } => {
                self.doubt_about_member(fault, receiver, access)
            }
            Premise::NoOverloadForLambda { receiver } => {
                self.doubt_about_member(fault, receiver, MemberAccess::Call)
            }
        }
    }

    fn doubt_about_member(
        &self,
        fault: &Fault,
        receiver: Ty,
        access: MemberAccess,
    ) -> Option<Doubt> {
        let doubt = self
            .hidden_part(fault, receiver)
            .or_else(|| self.other_member(fault, receiver, access));
        // What looks like the name of a type may be that of a generated property.
        if doubt.is_none() && access == MemberAccess::Static {
            return self.hidden_part_around(fault);
        }
        doubt
    }

    /// A declaration that does not parse may be of anything that its file mentions.
    fn mention_in_unparsed_file(&self, fault: &Fault) -> Option<Doubt> {
        let mentions = |&file: &FileId| {
            let members = fault.members.iter().map(|&id| self.model.member(id).name);
            members.chain([fault.name]).any(|name| self.snapshot.outline(file).may_mention(&name))
        };
        self.lacks_at(fault).unparsed_files.iter().any(mentions).then_some(Doubt::SyntaxError)
    }
}
