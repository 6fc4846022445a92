//! Whether an unbound name is a slip of the pen.
//!
//! `items.Addd(1)` could call an extension of a missing package, or a generated one. It is told from
//! those by being one slip away from a name in scope, and by standing in no other file.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sharpsight_semantic::{Fault, Name, Premise, Ty};
use sharpsight_syntax::{lexemes, occurrences};

use super::Judge;

/// Shorter names are too often one letter apart.
const SHORTEST_TELLING_NAME: usize = 4;

impl Judge<'_> {
    pub(super) fn is_misspelled(&self, fault: &Fault) -> bool {
        // A call that has candidates spells their name right.
        if !fault.members.is_empty() || fault.name.len() < SHORTEST_TELLING_NAME {
            return false;
        }
        self.names_that_fit(fault).iter().any(|meant| is_slip(&fault.name, meant))
            && !self.is_spelled_in_another_file(fault)
    }

    /// The same, where a name may also be another's plural. A generator or a package that is in use
    /// may well have `Colors` beside `Color`.
    pub(super) fn is_misspelled_or_plural(&self, fault: &Fault) -> bool {
        let is_plural = |singular: &str| self.names_that_fit(fault).iter().any(|it| it == singular);
        self.is_misspelled(fault)
            || fault.members.is_empty() && fault.name.strip_suffix('s').is_some_and(is_plural)
    }

    /// Whether the fault's declaration also has its name where no type is unbound, as that of a
    /// variable.
    pub(super) fn is_spelled_as_variable(&self, fault: &Fault) -> bool {
        let uses = self.variables_around(fault).get(&fault.name).copied().unwrap_or_default();
        uses > 1 && !self.imports_a_package(fault) && self.is_unbound_only_here(fault)
    }

    /// The names that could stand where the fault's does.
    fn names_that_fit(&self, fault: &Fault) -> Vec<Name> {
        let model = self.model;
        match fault.premise {
            Premise::NoMember { receiver, .. } => {
                [self.names_on(fault, receiver), model.extension_names(fault, receiver)].concat()
            }
            Premise::NoValue | Premise::NoType(_) => {
                let scope = model.in_scope_of(fault);
                let mut names: Vec<_> = self.variables_around(fault).keys().copied().collect();
                for ty in model.types_around(fault.within).chain(scope.statics) {
                    names.extend(self.names_on(fault, ty));
                }
                for name in model.names_in_namespaces(fault, |it| scope.namespaces.contains(&it)) {
                    names.push(name);
                    names.extend(name.strip_suffix("Attribute").map(Name::from));
                }
                names
            }
            Premise::NotInNamespace { namespace } => {
                model.names_in_namespaces(fault, |it| it == namespace).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The members and nested types of a type.
    pub(super) fn names_on(&self, fault: &Fault, ty: Ty) -> Vec<Name> {
        let model = self.model;
        let nested = self.self_and_supertypes(ty).flat_map(|id| model.nested_types(id));
        let mut names = model.member_names(fault, ty);
        names.extend(nested.map(|id| model.type_def(id).name));
        names
    }

    /// The words in the fault's declaration that start with a small letter, as those of locals and
    /// parameters do and those of generated members do not.
    fn variables_around(&self, fault: &Fault) -> Arc<FxHashMap<Name, usize>> {
        if let Some(known) = self.signs.variables.lock().get(&fault.place) {
            return Arc::clone(known);
        }
        let text = self.snapshot.outline(fault.place.file).node(fault.place.node).text();
        let mut counts = FxHashMap::<Name, usize>::default();
        for lexeme in lexemes(text) {
            let word = &text[lexeme.span.range()];
            if word.starts_with(char::is_lowercase) {
                *counts.entry(word.into()).or_default() += 1;
            }
        }
        let counts = Arc::new(counts);
        self.signs.variables.lock().insert(fault.place, Arc::clone(&counts));
        counts
    }

    /// Whether the name is a member's that lacks its receiver: the file has it after a dot, as in
    /// `Task.CompletedTask`, or a type around the code has such a member.
    pub(super) fn is_name_of_a_member(&self, fault: &Fault) -> bool {
        let text = self.snapshot.outline(fault.place.file).text();
        let mut around = self.model.types_around(fault.within);
        occurrences(text, &fault.name).any(|at| text[..at].ends_with('.'))
            || around.any(|ty| self.model.member_names(fault, ty).contains(&fault.name))
    }

    /// Nobody makes the same slip in two files, unless a declaration had that name.
    pub(super) fn is_spelled_in_another_file(&self, fault: &Fault) -> bool {
        let snapshot = self.snapshot;
        let mut others = snapshot.files_of(fault.place.file.compilation);
        others.any(|file| {
            let outline = snapshot.outline(file);
            file != fault.place.file
                && outline.may_mention(&fault.name)
                && occurrences(outline.text(), &fault.name).next().is_some()
        })
    }
}

/// Whether `written` is `meant` with one letter added, dropped, replaced or swapped with the next.
///
/// Generators make some such changes on purpose, so those do not count: at the start (`Total` for
/// `total`, `ICart` for `Cart`, `SetName` beside `GetName`), a new ending (`Colors` for `Color`),
/// and another digit or capital (`Item2`, `PositionY`).
fn is_slip(written: &str, meant: &str) -> bool {
    if written.len().abs_diff(meant.len()) > 1 {
        return false;
    }
    let (written, meant): (Vec<char>, Vec<char>) =
        (written.chars().collect(), meant.chars().collect());
    let same_start = written.iter().zip(&meant).take_while(|(a, b)| a == b).count();
    if same_start == 0 {
        return false;
    }
    let previous = written[same_start - 1];
    let is_small = |letter: &char| letter.is_lowercase();
    match (&written[same_start..], &meant[same_start..]) {
        ([], []) => false,
        ([added], []) => *added == previous,
        ([], [dropped]) => is_small(dropped) && *dropped != 's',
        ([a, b, rest @ ..], [c, d, other @ ..]) if (a, b) == (d, c) && rest == other => true,
        ([wrong, rest @ ..], [right, other @ ..]) if rest == other => {
            is_small(wrong) || is_small(right)
        }
        ([added, rest @ ..], other) if rest == other => is_small(added) || *added == previous,
        (rest, [dropped, other @ ..]) if rest == other => dropped.is_alphabetic(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::is_slip;

    #[test]
    fn a_slip_is_one_letter_off() {
        for written in ["Bsket", "Baskket", "Bakset", "Baskit", "Baskett", "Baske"] {
            assert!(is_slip(written, "Basket"), "{written}");
        }
        assert!(!is_slip("Bakse", "Basket"));
    }

    #[test]
    fn the_names_that_generators_derive_are_no_slips() {
        let derived = [
            ("Total", "total"),
            ("ICart", "Cart"),
            ("SetName", "GetName"),
            ("Colors", "Color"),
            ("Color", "Colors"),
            ("Router", "Route"),
            ("Item2", "Item1"),
            ("PositionY", "PositionX"),
            ("CartDto", "Cart"),
        ];
        for (written, meant) in derived {
            assert!(!is_slip(written, meant), "{written}");
        }
    }
}
