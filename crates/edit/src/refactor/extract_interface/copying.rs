//! [`Copier`]: takes text out of a type, so that it means the same in the interface.
//!
//! A nested `Line` becomes `Cart.Line` there. The copier also notes what the copies refer to, which
//! decides the interface's `using`s and type parameters.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{Entity, EntitySet, name_of};
use sharpsight_semantic::{BodyKind, FileId, Name, Qualify, Role, Symbol, TypeId, Use};
use sharpsight_syntax::{DocTarget, Node, Shape, Span, lexemes};
use sharpsight_workspace::{Control, Snapshot};

use super::members::Chosen;
use crate::EditError;
use crate::change::{Original, Text};
use crate::code::layout::starts_line;
use crate::code::tags::element_around;
use crate::code::{Document, escaped};
use crate::proof::declaration;

/// The copies of some type parameters by name, and of their constraints with whether each starts a line.
type Generics = (Vec<(Name, Text)>, Vec<(Text, bool)>);

pub(super) struct Copier<'s> {
    snapshot: &'s Snapshot,
    control: &'s Control,
    subject: TypeId,
    main: FileId,
    extracted: EntitySet,
    pub documents: FxHashMap<FileId, Rc<Document<'s>>>,
    /// The namespaces and the types from which the copies take a simple name, as dotted names.
    pub imports: FxHashSet<String>,
    /// The simple names in the copies.
    pub words: FxHashSet<String>,
    /// Whether one of those is not bound, so that any unknown namespace may be needed.
    pub has_unknown: bool,
    type_parameters: FxHashSet<Name>,
}

impl<'s> Copier<'s> {
    pub fn new(
        subject: TypeId,
        chosen: &[Chosen<'s>],
        main: &Document<'s>,
        control: &'s Control,
    ) -> Self {
        Self {
            snapshot: main.snapshot,
            control,
            subject,
            main: main.file,
            extracted: chosen.iter().map(|it| it.entity).collect(),
            documents: FxHashMap::default(),
            imports: FxHashSet::default(),
            words: FxHashSet::default(),
            has_unknown: false,
            type_parameters: FxHashSet::default(),
        }
    }

    pub fn document(&mut self, file: FileId) -> Rc<Document<'s>> {
        self.documents
            .entry(file)
            .or_insert_with(|| Rc::new(Document::new(self.snapshot, file)))
            .clone()
    }

    pub fn copy(&mut self, document: &Document, span: Span) -> Result<Text, EditError> {
        self.copy_with(document, span, Vec::new())
    }

    /// Copies from the comment of a type, whose parameters the interface lacks.
    pub fn copy_of_type_doc(
        &mut self,
        document: &Document,
        span: Span,
        kept: &[Name],
    ) -> Result<Text, EditError> {
        let mut splices = Vec::new();
        for reference in document.tree.doc_references().filter(|it| span.covers(it.value)) {
            let name = match reference.target {
                DocTarget::Parameter(name) => name,
                DocTarget::TypeParameterRef(name) if !kept.contains(&name.name()) => name,
                _ => continue,
            };
            let element = element_around(document.text(), span, reference.value.start);
            splices.extend(element.map(|it| (it, format!("<c>{}</c>", name.name()))));
        }
        self.copy_with(document, span, splices)
    }

    /// Copies a span, with other text for some spans in it.
    pub fn copy_with(
        &mut self,
        document: &Document,
        span: Span,
        mut splices: Vec<(Span, String)>,
    ) -> Result<Text, EditError> {
        let (snapshot, file) = (self.snapshot, document.file);
        for (index, site) in snapshot.bodies(file).iter().enumerate() {
            let is_header = matches!(site.kind, BodyKind::Header | BodyKind::Doc { .. });
            if !is_header || site.span.end <= span.start || span.end <= site.span.start {
                continue;
            }
            for used in &snapshot.facts(file, index, self.control)?.uses {
                let is_copied = span.covers(used.site)
                    && !splices.iter().any(|(gone, _)| gone.contains(used.site.start));
                if is_copied && let Some(qualifier) = self.note(document, used) {
                    splices.push((Span::empty(used.site.start), qualifier));
                }
            }
        }
        splices.sort();
        splices.dedup();
        let (mut text, mut done) = (Text::default(), span.start);
        for (at, new) in splices {
            if done <= at.start {
                text = text.then(document.part(Span::new(done, at.start))?).then(new);
                done = at.end;
            }
        }
        Ok(text.then(document.part(Span::new(done, span.end))?))
    }

    /// Notes what a name needs, and gives what must stand before it outside the type.
    fn note(&mut self, document: &Document, used: &Use) -> Option<String> {
        let (model, text) = (self.snapshot.model(), document.text());
        let is_qualified = text[..used.site.start as usize].trim_end().ends_with('.');
        if is_qualified || !matches!(used.role, Role::Name | Role::Doc | Role::New) {
            return None;
        }
        self.words.insert(text[used.site.range()].to_owned());
        let Ok(symbol) = used.target else {
            self.has_unknown = true;
            return None;
        };
        let holder = match symbol {
            Symbol::TypeParameter(id) => {
                let parameter = model.type_param(id);
                if matches!(parameter.owner.symbol(), Some(Symbol::Type(_))) {
                    self.type_parameters.insert(parameter.name);
                }
                return None;
            }
            Symbol::Member(id) if model.member(id).name == ".ctor" => {
                return self.note_type(model.member(id).owner, used);
            }
            Symbol::Member(id) if used.role == Role::Doc && self.has_all_named(id) => return None,
            Symbol::Member(id) => model.member(id).owner,
            Symbol::Type(id) => return self.note_type(id, used),
            _ => return None,
        };
        self.qualifier(holder, used)
    }

    /// Whether the interface has a member, and all else that a bare `cref` of it could mean.
    fn has_all_named(&self, id: sharpsight_semantic::MemberId) -> bool {
        let model = self.snapshot.model();
        let mut namesakes =
            model.members_named(model.member(id).owner, model.member(id).name).into_iter();
        namesakes.all(|it| self.extracted.contains(model, Symbol::Member(it)))
    }

    fn note_type(&mut self, id: TypeId, used: &Use) -> Option<String> {
        let def = self.snapshot.model().type_def(id);
        match def.enclosing {
            Some(holder) => self.qualifier(holder, used),
            None => {
                self.imports.insert(def.namespace.to_string());
                None
            }
        }
    }

    /// The name by which a member of `holder` is reached, if it is in scope through the subject or a
    /// type around that. Anything else came by a `using static`.
    fn qualifier(&mut self, holder: TypeId, used: &Use) -> Option<String> {
        let (snapshot, model) = (self.snapshot, self.snapshot.model());
        let set = EntitySet::of(Entity::new(snapshot, Symbol::Type(holder)));
        let has_it = |&id: &TypeId| {
            let mut bases =
                model.class_chain(model.instance_type(id)).chain([model.instance_type(id)]);
            bases.any(|ty| {
                model.definition(ty).is_some_and(|it| set.contains(model, Symbol::Type(it)))
            })
        };
        let Some(through) = model.nesting(self.subject).find(has_it) else {
            self.imports.insert(model.display(model.instance_type(holder), Qualify::Namespaces));
            return None;
        };
        let name = model.display(model.instance_type(through), Qualify::Types);
        if used.role == Role::Doc {
            return Some(name.replace('<', "{").replace('>', "}") + ".");
        }
        self.type_parameters.extend(
            model.type_def(through).type_params.iter().map(|&it| model.type_param(it).name),
        );
        Some(name + ".")
    }

    /// Each part of a type declares its type parameters, and the proof knows them by the first.
    fn type_parameter(
        &mut self,
        document: &Document,
        name: Name,
        span: Span,
    ) -> Result<Text, EditError> {
        let (model, spelled) = (self.snapshot.model(), escaped(&name));
        let mut own =
            model.type_def(self.subject).type_params.iter().map(|&it| Symbol::TypeParameter(it));
        let symbol = own.rfind(|&it| name_of(model, it) == name);
        let first =
            symbol.and_then(|it| declaration(self.snapshot, it, (document.file, span.start)));
        let Some((file, at)) = first else { return self.copy(document, span) };
        let attributes =
            self.copy(document, Span::new(span.start, span.end - spelled.len() as u32))?;
        let (source, start) = self.snapshot.authored_at(file, at);
        let old = Original::of(source).part(Span::new(start, start + 1));
        Ok(attributes.then(Text::standing_for(&spelled, old)))
    }

    /// The type parameters that the copies so far use, and those that their constraints do.
    pub fn type_parameters(&mut self, declaration: Node) -> Result<Generics, EditError> {
        let document = self.document(self.main);
        let mut types: Vec<_> =
            std::iter::once(declaration).chain(declaration.ancestors()).collect();
        types.reverse();
        let (mut parameters, mut clauses) = (Vec::new(), Vec::new());
        for node in types.into_iter().flat_map(Node::children) {
            match node.shape() {
                Shape::TypeParameter { name, .. } => parameters.push((name.name(), node.span())),
                Shape::ConstraintClause { name, .. } => clauses.push((name.name(), node)),
                _ => {}
            }
        }
        let spells = |clause: Node, name: Name| {
            lexemes(clause.text()).iter().any(|it| clause.text()[it.span.range()] == *name)
        };
        for _ in 0..parameters.len() {
            for &(constrained, clause) in &clauses {
                if self.type_parameters.contains(&constrained) {
                    self.type_parameters
                        .extend(parameters.iter().map(|it| it.0).filter(|&it| spells(clause, it)));
                }
            }
        }
        let used = self.type_parameters.clone();
        let mut found = Generics::default();
        for (name, span) in parameters.into_iter().filter(|(name, _)| used.contains(name)) {
            found.0.push((name, self.type_parameter(&document, name, span)?));
        }
        for (_, clause) in clauses.into_iter().filter(|(name, _)| used.contains(name)) {
            found.1.push((
                self.copy(&document, clause.span())?,
                starts_line(document.text(), clause.span().start),
            ));
        }
        Ok(found)
    }
}
