//! What a generator may declare, where only its words are known.
//!
//! One that goes by attributes works where they stand. So it adds parts to the types that carry
//! one, and its other names are either its own words or made from a marked name: `CarBuilder` for
//! `[Buildable] class Car`, by a generator that spells `Builder`.

use sharpsight_semantic::{Symbol, TypeId};

use crate::Container;
use crate::state::{Attached, Generators};
use crate::using::is_platforms;
use crate::vocabulary::Vocabulary;

impl<'s> Generators<'s> {
    pub(crate) fn is_in_reach_of_words(
        self,
        attached: &'s Attached,
        words: &Vocabulary,
        name: &str,
        container: Container,
    ) -> bool {
        let is_extension =
            matches!(container, Container::ExtensionMethod | Container::ExtensionBlock);
        if is_extension && !words.may_write_extensions() {
            return false;
        }
        let goes_by_attributes = words.goes_by_attributes() || self.marks(attached).is_sure;
        if !goes_by_attributes || words.reads_files() {
            return true;
        }
        match container {
            Container::Type(id) => self.may_gain_a_part(attached, words, self.at_home(id)),
            _ => {
                words.has_other_text()
                    || words.has(name)
                    || words.has(&format!("{name}Attribute"))
                    || self.may_be_derived(attached, words, name)
            }
        }
    }

    /// A type may if it is marked or named by a mark, lies in or around a marked type, derives from
    /// one or from a package's type that the generator spells, or is declared by the generator.
    fn may_gain_a_part(self, attached: &'s Attached, words: &Vocabulary, id: TypeId) -> bool {
        let (model, marks) = (self.model(), self.marks(attached));
        let name = model.type_def(id).name;
        let is_sought = |base: TypeId| {
            !model.is_source(base)
                && !is_platforms(model, base)
                && words.has(&model.type_def(base).name)
        };
        let mut supertypes = model.self_and_supertypes(model.instance_type(id));
        model.nesting(id).chain(model.nested_types(id)).any(|it| marks.types.contains(&it))
            || marks.named.contains(name.as_str())
            || words.declares_type(&name)
            || model.parts(id).is_empty()
            || supertypes.any(|ty| {
                model.definition(ty).is_some_and(|base| {
                    is_sought(base) || marks.symbols.contains(&Symbol::Type(self.at_home(base)))
                })
            })
    }

    /// Whether a name can be put together from the generator's words, single letters, marked names
    /// and the parts of the assembly's name, as `AddShopServices` can.
    fn may_be_derived(self, attached: &'s Attached, words: &Vocabulary, name: &str) -> bool {
        let compilation = &self.solution.compilations[attached.compilation.0 as usize];
        let stems = &self.marks(attached).stems;
        let is_piece = |run: &str| {
            let lower = run.to_lowercase();
            run.len() < 2
                || words.has(run)
                || stems.contains(&lower)
                || lower.strip_suffix('s').is_some_and(|singular| stems.contains(singular))
                || compilation.assembly_name.split('.').any(|it| it.eq_ignore_ascii_case(run))
        };
        let starts_word = |letter: char| letter.is_uppercase() || letter == '_';
        let inner = name.char_indices().filter(|&(at, letter)| at > 0 && starts_word(letter));
        // The offsets up to which the name is made of pieces.
        let mut reached = vec![0];
        for end in inner.map(|(at, _)| at).chain([name.len()]) {
            if reached.iter().any(|&start| is_piece(name[start..end].trim_matches('_'))) {
                reached.push(end);
            }
        }
        reached.last() == Some(&name.len())
    }
}
