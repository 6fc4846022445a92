//! The declarations that carry an attribute which a generator reads.

use rustc_hash::FxHashSet;
use sharpsight_semantic::{Attribute, FileId, Model, Symbol, TypeId};
use sharpsight_syntax::{Kind, Node, Shape, Tree};

use crate::generator::{Generator, Knowledge};
use crate::state::{Attached, Generators};
use crate::using::is_platforms;

/// Where one generator's attributes are in one compilation.
#[derive(Default)]
pub(crate) struct Marks {
    pub files: Vec<FileId>,
    /// The types and members that carry one, or whose parameters do.
    pub symbols: FxHashSet<Symbol>,
    /// The types among those, and the types of the members.
    pub types: FxHashSet<TypeId>,
    /// The strings among their arguments, which may name members.
    pub strings: FxHashSet<String>,
    /// The names of those symbols and types, and the words in the arguments. A generated name can
    /// be made of them.
    pub stems: FxHashSet<String>,
    /// The names of the types that the marks name, as in `[Map(typeof(Car))]`.
    pub named: FxHashSet<String>,
    /// Whether one of them is surely read, so that the generator goes by attributes.
    pub is_sure: bool,
}

impl Marks {
    pub fn find(generators: Generators<'_>, attached: &Attached) -> Self {
        let (model, semantics) = (generators.model(), generators.semantics);
        let generator = &*attached.generator;
        let mut marks = Self::default();
        if !matches!(
            generator.knowledge,
            Knowledge::Profile(_) | Knowledge::Words(_) | Knowledge::Nothing
        ) {
            return marks;
        }
        for (index, outline) in (0..).zip(&model.input(attached.compilation).files) {
            let file = FileId { compilation: attached.compilation, index };
            let is_candidate = |node| attribute_name(node).is_some_and(|it| generator.may_read(it));
            if generators.files.written_path(file).is_none()
                || !may_have_mark(generator, outline)
                || !outline.root().descendants().any(is_candidate)
            {
                continue;
            }
            let mut is_marked = false;
            for of_assembly in outline.root().children().filter(|&node| is_candidate(node)) {
                is_marked = true;
                marks.add_words(of_assembly.text());
                let names = of_assembly.descendants().filter_map(|node| match node.shape() {
                    Shape::Name { ident, .. } => Some(ident.text().to_owned()),
                    _ => None,
                });
                marks.named.extend(names);
            }
            for declared in model.declarations(file) {
                let (symbol, place) = (declared.symbol, declared.place);
                let own = semantics.attributes_at(symbol, place);
                let attributes = own.chain(semantics.parameter_attributes_at(symbol, place));
                for mark in attributes.filter(|&it| is_mark(generators, generator, it)) {
                    is_marked = true;
                    marks.symbols.insert(symbol);
                    marks.types.extend(model.owner_of(symbol));
                    marks.add_stems(model, symbol, mark);
                    marks.is_sure |= generator.surely_reads(mark.name());
                    let strings =
                        mark.arguments().filter_map(|it| it.value.text().strip_prefix('"'));
                    marks.strings.extend(strings.map(|it| it.trim_end_matches('"').to_owned()));
                }
            }
            if is_marked {
                marks.files.push(file);
            }
        }
        marks
    }

    fn add_stems(&mut self, model: &Model, marked: Symbol, mark: Attribute<'_>) {
        if let Symbol::Member(id) = marked {
            self.add_words(&model.member(id).name);
        }
        if let Some(owner) = model.owner_of(marked) {
            self.add_words(&model.type_def(owner).name);
        }
        self.add_words(mark.text());
        let named = mark.named_types().into_iter().filter_map(|ty| model.definition(ty));
        self.named.extend(named.map(|id| model.type_def(id).name.to_string()));
    }

    fn add_words(&mut self, text: &str) {
        let words = text.split(|letter: char| !letter.is_alphanumeric());
        self.stems.extend(words.filter(|word| !word.is_empty()).map(str::to_lowercase));
    }
}

/// A quick test by the file's identifiers, which spares most files a walk.
fn may_have_mark(generator: &Generator, outline: &Tree) -> bool {
    let Knowledge::Profile(profile) = generator.knowledge else { return true };
    let may_spell = |mark: &&str| {
        mark.contains('*')
            || outline.may_mention(mark)
            || outline.may_mention(&format!("{mark}Attribute"))
    };
    profile.marks.iter().any(may_spell)
}

/// The shortest name of an attribute's class: `Mapper` for `[Riok.MapperAttribute]`.
pub(crate) fn attribute_name<'t>(node: Node<'t>) -> Option<&'t str> {
    // Most nodes are no attributes, and their kind is much cheaper to read than their shape.
    if node.kind() != Kind::Attribute {
        return None;
    }
    let Shape::Attribute { mut name, .. } = node.shape() else { return None };
    loop {
        match name.shape() {
            Shape::MemberAccess { name: last, .. } | Shape::AliasQualified { name: last, .. } => {
                name = last;
            }
            Shape::Name { ident, .. } => {
                return Some(ident.text().strip_suffix("Attribute").unwrap_or(ident.text()));
            }
            _ => return None,
        }
    }
}

fn is_mark(generators: Generators<'_>, generator: &Generator, attribute: Attribute<'_>) -> bool {
    if !generator.may_read(attribute.name()) {
        return false;
    }
    let model = generators.model();
    let Some(class) = model.definition(attribute.class()) else { return true };
    // Generators spell the platform's attributes because they write them.
    !is_platforms(model, class) || generator.is_known()
}

impl Generators<'_> {
    /// Whether a type or a member has an attribute whose class is unknown. One that only lacks its
    /// `using`, as `[EditorBrowsable]` may, does not count.
    pub(crate) fn has_undeclared_attribute(self, symbol: Symbol) -> bool {
        let mut attributes = self.semantics.attributes(symbol);
        attributes.any(|attribute| {
            self.model().definition(attribute.class()).is_none()
                && !attribute.has_compiled_namesake()
        })
    }

    /// The same, for a type or any of its members.
    pub(crate) fn holds_undeclared_attribute(self, id: TypeId) -> bool {
        let members = self.model().members(id).map(Symbol::Member);
        members.chain([Symbol::Type(id)]).any(|symbol| self.has_undeclared_attribute(symbol))
    }
}
