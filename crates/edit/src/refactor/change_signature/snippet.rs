//! [`Snippet`]: a type or an expression of the request, which is written into many files.
//!
//! Its names mean what they do at the changed function. Each file spells them in its own way, and
//! imports what it lacks.

use sharpsight_navigation::{Entity, Scope, name_of};
use sharpsight_semantic::{Name, Qualify, Symbol, TypeId, TypeName};
use sharpsight_syntax::{Kind, Node, Shape, Span};

use super::Editor;
use crate::EditError;
use crate::code::{Document, Speller};

/// The names of type parameters, each with the text that stands for it at some declaration.
pub(super) type TypeArguments = [(Name, String)];

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Type(TypeId),
    /// The class of an attribute, without the end of its name.
    Attribute(TypeId),
    /// A constant of this type.
    MemberOf(TypeId),
    /// It stands where a type must, and none is known.
    Unknown,
    Other,
}

#[derive(Clone)]
struct Word {
    span: Span,
    name: Name,
    arity: usize,
    meaning: Meaning,
}

#[derive(Clone)]
pub(super) struct Snippet {
    pub text: String,
    /// The names that nothing qualifies, in order.
    words: Vec<Word>,
}

/// What a snippet is, which decides how its names are looked up.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Type,
    /// An attribute or a default value.
    Constant,
    /// What a caller passes.
    Argument,
}

/// The place at which the names of a request are looked up.
pub(super) struct Home<'d, 's> {
    pub document: &'d Document<'s>,
    pub offset: u32,
}

impl Home<'_, '_> {
    fn lookup(&self, name: Name, arity: usize) -> TypeName {
        let semantics = self.document.snapshot.uncancellable_semantics();
        let site = self.document.site_at(self.offset);
        site.map_or(TypeName::Taken, |site| semantics.type_name(site, name, arity))
    }

    /// The type in scope, or else the only one of its name that a `using` could bring in.
    fn type_named(&self, name: Name, arity: usize) -> Option<TypeId> {
        match self.lookup(name, arity) {
            TypeName::Of(id) => return Some(id),
            TypeName::Taken => return None,
            TypeName::Free => {}
        }
        let (snapshot, from) = (self.document.snapshot, self.document.file.compilation);
        let model = snapshot.model();
        let is_visible = |&id: &TypeId| {
            Scope::seeing(snapshot, [Entity::new(snapshot, Symbol::Type(id))]).contains(from)
        };
        let fits = |&id: &TypeId| {
            usize::from(model.type_def(id).arity) == arity && model.type_def(id).enclosing.is_none()
        };
        let declared =
            model.compilation_ids().flat_map(|id| model.source_types(id, |it| it == name));
        let mut found: Vec<_> = declared.filter(fits).filter(is_visible).collect();
        if found.is_empty() {
            found.extend(model.referenced_types(from, |_, it| it == name).into_iter().filter(fits));
        }
        let namespace = |id: TypeId| model.type_def(id).namespace;
        let first = *found.first()?;
        found.iter().all(|&id| namespace(id) == namespace(first)).then_some(first)
    }

    /// The type around the place, or the base of one, that has a member of a name.
    pub fn holder_of(&self, name: Name) -> Option<TypeId> {
        let model = self.document.snapshot.model();
        let within = model.owner_of(self.document.site_at(self.offset)?.owner?)?;
        let classes =
            model.nesting(within).flat_map(|id| model.class_chain(model.instance_type(id)));
        let mut holders = [within].into_iter().chain(classes.filter_map(|ty| model.definition(ty)));
        holders.find(|&id| !model.members_named(id, name).is_empty())
    }

    fn meaning(&self, node: Node, name: Name, arity: usize, sort: Sort) -> Meaning {
        let parent = node.parent().map(Node::kind);
        if parent == Some(Kind::Attribute)
            && let Some(id) = self.type_named(format!("{name}Attribute").as_str().into(), arity)
        {
            return Meaning::Attribute(id);
        }
        if sort == Sort::Constant
            && self.lookup(name, arity) == TypeName::Free
            && let Some(holder) = self.holder_of(name)
        {
            return Meaning::MemberOf(holder);
        }
        match self.type_named(name, arity) {
            Some(id) => Meaning::Type(id),
            None if sort == Sort::Type && self.lookup(name, arity) == TypeName::Free => {
                Meaning::Unknown
            }
            None => Meaning::Other,
        }
    }
}

impl Snippet {
    pub fn verbatim(text: &str) -> Self {
        Self { text: text.to_owned(), words: Vec::new() }
    }

    /// The text at a span in `node`, which is part of the request.
    pub fn of(node: Node, span: Span, sort: Sort, home: &Home) -> Self {
        let is_qualified = |name: Node| match name.parent().map(Node::shape) {
            Some(Shape::MemberAccess { name: last, .. }) => last == name,
            Some(Shape::AliasQualified { .. }) => true,
            Some(Shape::Assignment { left, .. }) => left == name,
            _ => false,
        };
        let mut words = Vec::new();
        for name in node.descendants().filter(|it| span.covers(it.span()) && !is_qualified(*it)) {
            if let Shape::Name { ident, type_args } = name.shape() {
                let (at, arity) = (ident.span(), type_args.len());
                words.push(Word {
                    span: Span::new(at.start - span.start, at.end - span.start),
                    name: ident.name(),
                    arity,
                    meaning: home.meaning(name, ident.name(), arity, sort),
                });
            }
        }
        Self { text: node.tree().text()[span.range()].to_owned(), words }
    }

    /// Where it spells a simple name.
    pub fn spans_of(&self, name: Name) -> impl Iterator<Item = Span> {
        self.words.iter().filter(move |word| word.name == name).map(|word| word.span)
    }

    pub fn unknown_names(&self) -> impl Iterator<Item = Name> {
        self.words.iter().filter(|word| word.meaning == Meaning::Unknown).map(|word| word.name)
    }

    fn with_words(&self, mut spell: impl FnMut(&Word) -> Option<String>) -> String {
        let mut text = self.text.clone();
        for word in self.words.iter().rev() {
            if let Some(spelled) = spell(word) {
                text.replace_range(word.span.range(), &spelled);
            }
        }
        text
    }

    /// A type as [`Qualify::Namespaces`] displays it, without white space.
    pub fn qualified(&self, editor: &Editor) -> String {
        let model = editor.snapshot.model();
        let text = self.with_words(|word| {
            let Meaning::Type(id) = word.meaning else { return None };
            let shown = model.display(model.instance_type(id), Qualify::Namespaces);
            Some(shown.split('<').next()?.to_owned())
        });
        text.split_whitespace().collect()
    }

    /// Whether it is a struct or an enum.
    pub fn is_value_type(&self, editor: &Editor) -> bool {
        let model = editor.snapshot.model();
        match self.words.first().map(|word| word.meaning) {
            _ if self.text.ends_with(']') => false,
            _ if self.text.starts_with('(') => true,
            Some(Meaning::Type(id)) => model.is_value_type(model.instance_type(id)),
            Some(_) => false,
            None => !matches!(self.text.as_str(), "string" | "object"),
        }
    }

    /// The text for a place in a declaration, with the `using`s that it needs there.
    pub fn spell(
        &self,
        editor: &mut Editor,
        at: &Home,
        type_arguments: &TypeArguments,
    ) -> Result<String, EditError> {
        let model = editor.snapshot.model();
        let mut speller = Speller::at(at.document, at.offset);
        let text = self.with_words(|word| match word.meaning {
            // An alias is no name of the type, and stays where the place knows it too.
            Meaning::Type(id)
                if name_of(model, Symbol::Type(id)) != word.name
                    && at.lookup(word.name, word.arity) != TypeName::Free =>
            {
                None
            }
            Meaning::Type(id) => Some(speller.definition(id)),
            Meaning::Attribute(id) => {
                speller.definition(id).strip_suffix("Attribute").map(str::to_owned)
            }
            Meaning::MemberOf(id) if at.holder_of(word.name).is_none() => {
                Some(format!("{}.{}", speller.definition(id), word.name))
            }
            _ => type_arguments.iter().find(|(name, _)| *name == word.name).map(|it| it.1.clone()),
        });
        speller.finish(&mut editor.plan.change)?;
        Ok(text)
    }

    /// Imports what an argument needs at a call. A name that means something there keeps that meaning.
    pub fn import(&self, editor: &mut Editor, at: &Home) -> Result<(), EditError> {
        let mut speller = Speller::at(at.document, at.offset);
        for word in &self.words {
            if let Meaning::Type(id) = word.meaning
                && at.lookup(word.name, word.arity) == TypeName::Free
                && at.holder_of(word.name).is_none()
            {
                speller.definition(id);
            }
        }
        speller.finish(&mut editor.plan.change)
    }
}
