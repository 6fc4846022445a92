//! How generators depend on the names in the user's code, which a rename must know.

use sharpsight_semantic::{Attribute, MemberId, MemberKind, Symbol};
use sharpsight_syntax::occurrences;

use crate::catalog::Uses;
use crate::generator::{Generator, Knowledge};
use crate::state::{Attached, Generators};
use crate::using::{is_factory, spelled_name};

/// How a generator depends on the name of a member.
#[derive(Clone, Copy)]
pub enum NameBinding<'s> {
    /// It looks for a member of just this name, as Vogen does for `Validate`.
    Fixed(&'s Generator),
    /// It goes by the name to pair the member, or its parameters, with those of another type, as a
    /// mapper does.
    Paired(&'s Generator),
}

/// The toolkit's attributes that name other members of their type.
const NAMING_MEMBERS: [&str; 3] =
    ["RelayCommand", "NotifyPropertyChangedFor", "NotifyCanExecuteChangedFor"];

/// Whether a modelled generator reads a name from a string of an attribute: a member's in
/// `[RelayCommand(CanExecute = "Ready")]`, or a parameter's in
/// `[LoggerMessage(Message = "{Name}")]`.
pub fn names_in_string(attribute: Attribute<'_>, name: &str, is_parameter: bool) -> bool {
    if !is_parameter {
        return NAMING_MEMBERS.contains(&attribute.name())
            && attribute.text().contains(&format!("\"{name}\""));
    }
    let (text, name) = (attribute.text().to_lowercase(), name.to_lowercase());
    attribute.name() == "LoggerMessage"
        && occurrences(&text, &name).any(|at| text[..at].trim_end_matches('@').ends_with('{'))
}

impl<'s> Generators<'s> {
    /// A generator that may derive names from that of a type or a member, whether or not its output
    /// is known.
    pub fn may_derive_from(self, symbol: Symbol) -> Option<&'s Generator> {
        let symbol = self.model().home(symbol);
        let may_derive = |attached: &&'s Attached| match attached.generator.knowledge {
            Knowledge::Profile(profile) if profile.uses == Uses::Nothing => false,
            Knowledge::Words(_) | Knowledge::Nothing if !self.marks(attached).is_sure => true,
            Knowledge::UndeclaredAttributes if self.has_undeclared_attribute(symbol) => true,
            _ => self.is_marked(attached, symbol) || self.uses(attached, symbol),
        };
        self.attached_over(symbol).find(may_derive).map(|attached| &*attached.generator)
    }

    /// An unknown generator that can see a type or a member, and has its name among its own words.
    pub fn speller_of(self, symbol: Symbol) -> Option<&'s Generator> {
        let model = self.model();
        let symbol = model.home(symbol);
        let name = spelled_name(model, symbol, model.owner_of(symbol)?);
        let mut generators = self.attached_over(symbol).map(|attached| &*attached.generator);
        generators.find(|generator| !generator.is_known() && generator.spells(&name))
    }

    /// Whether a generator would do something else if a member had another name.
    pub fn name_binding(self, id: MemberId) -> Option<NameBinding<'s>> {
        let symbol = self.model().home(Symbol::Member(id));
        let member = self.model().member(id);
        let is_method = member.kind == MemberKind::Method;
        self.attached_over(symbol).find_map(|attached| {
            let generator = &*attached.generator;
            let binding = match generator.knowledge {
                Knowledge::Profile(profile) => match profile.uses {
                    Uses::Hooks(_) => NameBinding::Fixed(generator),
                    // A mapper's own methods are found by their signatures.
                    Uses::Mapped if self.is_marked(attached, symbol) => return None,
                    Uses::Mapped if !is_method || is_factory(&member.name) => {
                        NameBinding::Paired(generator)
                    }
                    _ => return None,
                },
                _ if is_method && generator.looks_for(&member.name) => {
                    let marks = self.marks(attached);
                    let is_sought = self.is_marked(attached, symbol) || !marks.is_sure;
                    if !is_sought || marks.symbols.contains(&symbol) {
                        return None;
                    }
                    NameBinding::Fixed(generator)
                }
                _ => return None,
            };
            self.uses(attached, symbol).then_some(binding)
        })
    }
}
