//! Whether the edits since a build have touched what a generator reads.
//!
//! This is decided before there are symbols, since it decides which files are compiled. So it goes
//! by names, and errs towards *touched*.

use rustc_hash::FxHashSet;
use sharpsight_syntax::{Kind, Modifiers, Name, Node, Shape, Tree, occurrences};

use crate::generator::{Generator, Knowledge};
use crate::marks::attribute_name;
use crate::stems::has_stem;

/// The written files that a compilation can see, beside those of the last builds.
#[derive(Default)]
pub(crate) struct Edits<'a> {
    pub all: Vec<&'a Tree>,
    /// Those that are edited or new.
    pub changed: Vec<&'a Tree>,
    pub has_removed_file: bool,
    /// The types that the changed files declare. What those declared before is not known, so the
    /// names of the changed and the removed files are among these too.
    pub names: FxHashSet<Name>,
}

/// How much of a generator's output the edits have outdated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Touched {
    Nothing,
    /// It is known to write one file for each type, so the files of other types hold.
    SomeTypes,
    Everything,
}

impl Edits<'_> {
    pub fn touch(&self, generator: &Generator, outputs: &[&Tree]) -> Touched {
        if self.changed.is_empty() && !self.has_removed_file {
            return Touched::Nothing;
        }
        let is_mark =
            |node: Node| attribute_name(node).is_some_and(|name| generator.may_read(name));
        let has_mark = |outline: &&Tree| outline.root().descendants().any(is_mark);
        // An attribute of the assembly sets options for all that is generated.
        if self.changed.iter().any(|outline| outline.root().children().any(is_mark)) {
            return Touched::Everything;
        }
        let marked: Vec<&Tree> = self.all.iter().copied().filter(has_mark).collect();
        let is_touched = self.has_removed_file
            || self.changed.iter().any(has_mark)
            || !goes_by_attributes(generator, &marked)
            || self.reach_marked_types(&marked)
            || self.add_spelled_supertype(generator)
            || outputs.iter().any(|output| self.outdate(generator, output));
        match generator.knowledge {
            _ if !is_touched => Touched::Nothing,
            Knowledge::Profile(_) => Touched::SomeTypes,
            _ => Touched::Everything,
        }
    }

    /// Whether one generated file stems from a type that has changed, or is gone.
    pub fn outdate(&self, generator: &Generator, output: &Tree) -> bool {
        if self.names.iter().any(|name| mentions(output, name)) {
            return true;
        }
        let written: FxHashSet<Name> = self.all.iter().flat_map(|it| type_names(it)).collect();
        let is_known = matches!(generator.knowledge, Knowledge::Profile(_));
        let mut declared = output.root().descendants().filter_map(top_level_type);
        declared.any(|(name, is_partial)| {
            if written.contains(&name) || generator.owns_type(&name) {
                return false;
            }
            if is_known {
                return is_partial;
            }
            // `CarBuilder` stems from `Car`, and is outdated if that has changed or is gone.
            let sources: Vec<_> = written.iter().filter(|it| has_stem(&name, it)).collect();
            sources.is_empty() || sources.iter().any(|source| self.names.contains(source))
        })
    }

    /// Whether a changed type is a base of a marked one, or the type of one of its members.
    fn reach_marked_types(&self, marked: &[&Tree]) -> bool {
        let mut reached: FxHashSet<Name> = marked.iter().flat_map(|it| type_names(it)).collect();
        let declarations: Vec<Node> =
            self.all.iter().flat_map(|it| type_declarations(it)).collect();
        let is_among = |node: &Node, names: &FxHashSet<Name>| match node.shape() {
            Shape::TypeDecl { name, .. } => names.contains(&name.name()),
            _ => false,
        };
        loop {
            let own = declarations.iter().filter(|node| is_among(node, &reached));
            let bases: Vec<Name> = own.flat_map(|&node| base_names(node)).collect();
            let count = reached.len();
            reached.extend(bases);
            if reached.len() == count {
                break;
            }
        }
        let own = declarations.iter().filter(|node| is_among(node, &reached));
        let mut named = own.flat_map(|&node| names_within(node)).chain(reached.iter().copied());
        named.any(|name| self.names.contains(&name))
    }

    /// Whether a changed type has a supertype by which the generator may find it.
    fn add_spelled_supertype(&self, generator: &Generator) -> bool {
        let declarations = self.changed.iter().flat_map(|outline| type_declarations(outline));
        declarations.flat_map(base_names).any(|name| generator.spells(&name))
    }
}

/// Whether a file depends on no source: it is one of the generator's strings, or declares only the
/// generator's own attributes.
pub(crate) fn is_constant(generator: &Generator, output: &Tree) -> bool {
    if matches!(&generator.knowledge, Knowledge::Words(words) if words.has_file(output.text())) {
        return true;
    }
    let names: Vec<Name> = type_names(output).collect();
    !names.is_empty()
        && names.iter().all(|name| name.ends_with("Attribute") && generator.spells(name))
}

/// Whether a generator is known to read only what carries its attributes.
fn goes_by_attributes(generator: &Generator, marked: &[&Tree]) -> bool {
    match &generator.knowledge {
        Knowledge::Profile(profile) => !profile.marks.is_empty(),
        _ => {
            let nodes = marked.iter().flat_map(|outline| outline.root().descendants());
            nodes.filter_map(attribute_name).any(|name| generator.surely_reads(name))
        }
    }
}

/// Whether a file has an identifier.
pub(crate) fn mentions(outline: &Tree, name: &str) -> bool {
    outline.may_mention(name) && occurrences(outline.text(), name).next().is_some()
}

fn type_declarations(outline: &Tree) -> impl Iterator<Item = Node<'_>> {
    outline.root().descendants().filter(|node| node.kind() == Kind::TypeDecl)
}

pub(crate) fn type_names(outline: &Tree) -> impl Iterator<Item = Name> {
    outline.root().descendants().filter_map(|node| match node.shape() {
        Shape::TypeDecl { name, .. } | Shape::Delegate { name, .. } => Some(name.name()),
        _ => None,
    })
}

/// The name of a type that lies in no other, and whether it is partial.
fn top_level_type(node: Node<'_>) -> Option<(Name, bool)> {
    let Shape::TypeDecl { name, modifiers, .. } = node.shape() else { return None };
    let is_nested = node.parent().is_some_and(|parent| parent.kind() == Kind::TypeDecl);
    (!is_nested).then(|| (name.name(), modifiers.contains(Modifiers::PARTIAL)))
}

fn base_names(declaration: Node<'_>) -> Vec<Name> {
    let Shape::TypeDecl { bases, .. } = declaration.shape() else { return Vec::new() };
    bases.iter().flat_map(names_within).collect()
}

fn names_within(node: Node<'_>) -> impl Iterator<Item = Name> {
    node.descendants().filter_map(|inner| match inner.shape() {
        Shape::Name { ident, .. } => Some(ident.name()),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use sharpsight_syntax::{ParseOptions, outline};

    use super::*;
    use crate::vocabulary::Vocabulary;

    /// Whether an edit that leaves one file as `changed` touches a generator that reads `[Build]`,
    /// and whose output has `output`.
    fn is_touched(changed: &str, output: &str) -> bool {
        let parse = |text: &str| outline(text, &ParseOptions::default());
        let unchanged = parse("[Build] class Bus : Vehicle { public Seat Seat; }");
        let (changed, output) = (parse(changed), parse(output));
        let mut words = Vocabulary::default();
        words.add_source(r#"class Gen { string Words = "BuildAttribute IJob Registry"; }"#);
        let generator = Generator::new("Gen", Knowledge::Words(words));
        let edits = Edits {
            all: vec![&unchanged, &changed],
            changed: vec![&changed],
            has_removed_file: false,
            names: type_names(&changed).collect(),
        };
        edits.touch(&generator, &[&output]) != Touched::Nothing
    }

    #[test]
    fn an_edit_to_what_it_does_not_read_leaves_a_generator_fresh() {
        assert!(!is_touched(
            "class Other { int Added; }",
            "class BusBuilder { } class Registry { }"
        ));
    }

    #[test]
    fn marks_bases_and_the_types_of_members_are_read() {
        let edits = [
            "[Build] class Van { }",
            "[assembly: Build]",
            "class Vehicle { int Wheels; }",
            "class Seat { }",
            "class Mail : IJob { }",
        ];
        for changed in edits {
            assert!(is_touched(changed, "class BusBuilder { }"), "{changed}");
        }
    }

    #[test]
    fn output_is_outdated_when_its_source_has_lost_its_mark_or_is_gone() {
        assert!(is_touched("class Car { }", "class CarBuilder { }"));
        assert!(is_touched("class Other { }", "class CarBuilder { }"));
        assert!(is_touched("class Car { }", "class Registry { Car Make() => null; }"));
    }
}
