//! [`Reading`]: the names and the `using` directives of one file, in all its compilations.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::AnalysisError;
use sharpsight_semantic::{BodyKind, CompilationId, FileId, Role, Symbol, TypeId, Usage};
use sharpsight_syntax::{Shape, Span, is_name_char};
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use super::Document;
use super::extent::is_using_line;
use super::layout::lines_of;
use super::uses::{Name, Through, namespace_of};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Import {
    Namespace(&'static str),
    Static(TypeId),
    Alias(&'static str),
    /// A namespace or a type that nothing declares.
    Unknown,
}

/// A `using` directive in one compilation.
#[derive(Clone)]
pub(crate) struct Directive {
    pub file: FileId,
    pub span: Span,
    /// The code that it applies to.
    pub scope: Span,
    pub is_global: bool,
    pub import: Import,
}

pub(crate) struct Reading<'s> {
    pub source: &'s SourceFile,
    /// The file in its first compilation.
    pub document: Document<'s>,
    pub names: Vec<Name>,
    pub directives: Vec<Directive>,
    /// The lines of code that no compilation binds.
    pub unread: Vec<Span>,
}

/// Reads files, and keeps what all of them ask about their projects.
pub(crate) struct Reader<'s> {
    pub snapshot: &'s Snapshot,
    pub control: &'s Control,
    globals: Vec<OnceLock<Vec<Directive>>>,
    types: OnceLock<FxHashMap<&'static str, Vec<TypeId>>>,
}

impl<'s> Reader<'s> {
    pub fn new(snapshot: &'s Snapshot, control: &'s Control) -> Self {
        let globals = snapshot.model().compilation_ids().map(|_| OnceLock::new()).collect();
        Self { snapshot, control, globals, types: OnceLock::new() }
    }

    pub fn read(&self, source: &'s SourceFile) -> Result<Reading<'s>, AnalysisError> {
        let (snapshot, model) = (self.snapshot, self.snapshot.model());
        let (mut names, mut directives) = (Vec::new(), Vec::new());
        let mut broken = Vec::new();
        for &file in &source.ids {
            let (document, own) = (Document::new(snapshot, file), self.directives_of(file)?);
            let aliases: FxHashSet<_> = own
                .iter()
                .chain(self.globals(file.compilation)?)
                .filter_map(Directive::alias)
                .collect();
            for (index, site) in snapshot.bodies(file).iter().enumerate() {
                let owner = site.owner.and_then(|owner| model.owner_of(owner));
                let namespace = owner.map_or("", |owner| namespace_of(model, owner));
                let uses = &snapshot.facts(file, index, self.control)?.uses;
                for used in uses.iter().filter(|used| used.role != Role::Var) {
                    let mut name = Name::of(&document, used, namespace);
                    // After `using Timer = System.Timers.Timer;`, the name is the alias.
                    if matches!(name.through, Through::Namespace(_) | Through::OuterNamespace)
                        && used.usage != Usage::Using
                        && aliases.contains(name.part.text())
                    {
                        (name.through, name.is_spelled) = (Through::Other, false);
                    }
                    names.push(name);
                }
            }
            broken.extend(document.tree.errors().first().map(|_| document.tree.root().span()));
            directives.extend(own);
        }
        let unread = if source.origin.is_some() {
            Vec::new()
        } else {
            [self.never_compiled(source), broken].concat()
        };
        Ok(Reading {
            source,
            document: Document::new(snapshot, source.ids[0]),
            names,
            directives,
            unread,
        })
    }

    fn never_compiled(&self, source: &SourceFile) -> Vec<Span> {
        let is_inactive = |at: u32| {
            let has = |&file: &FileId| {
                self.snapshot.outline(file).inactive_spans().iter().any(|it| it.contains(at))
            };
            source.ids.iter().all(has)
        };
        let is_code = |line: &str| {
            let line = line.trim();
            !line.is_empty()
                && !line.starts_with('#')
                && !is_using_line(line)
                && (!line.starts_with("//") || line.contains("cref"))
        };
        let lines = lines_of(&source.text).filter(|&(start, line)| {
            is_inactive(start + line.trim_end().len().saturating_sub(1) as u32) && is_code(line)
        });
        lines
            .map(|(start, line)| {
                Span::new(
                    start + (line.len() - line.trim_start().len()) as u32,
                    start + line.len() as u32,
                )
            })
            .collect()
    }

    pub fn directives_of(&self, file: FileId) -> Result<Vec<Directive>, AnalysisError> {
        let mut meanings = FxHashMap::default();
        for (index, site) in self.snapshot.bodies(file).iter().enumerate() {
            if site.kind == BodyKind::Directives {
                let uses = &self.snapshot.facts(file, index, self.control)?.uses;
                meanings.extend(
                    uses.iter().filter_map(|it| Some((it.site.start, *it.target.as_ref().ok()?))),
                );
            }
        }
        let outline = self.snapshot.outline(file);
        let mut found = Vec::new();
        for node in outline.usings() {
            let Shape::UsingDirective { is_global, is_static, alias, target } = node.shape() else {
                continue;
            };
            let last = match target.shape() {
                Shape::MemberAccess { name, .. } | Shape::AliasQualified { name, .. } => name,
                _ => target,
            };
            let import = match (alias, meanings.get(&last.span().start)) {
                (Some(alias), _) => Import::Alias(alias.name().as_str()),
                (None, Some(Symbol::Namespace(name))) => Import::Namespace(name.as_str()),
                (None, Some(&Symbol::Type(id))) if is_static => Import::Static(id),
                _ => Import::Unknown,
            };
            let holder = node.parent().filter(|parent| parent.parent().is_some());
            let scope = holder.map_or(Span::new(0, u32::MAX), |namespace| namespace.span());
            found.push(Directive { file, span: node.span(), scope, is_global, import });
        }
        Ok(found)
    }

    /// The `global using` directives of a compilation, written or not.
    pub fn globals(&self, compilation: CompilationId) -> Result<&[Directive], AnalysisError> {
        let cell = &self.globals[compilation.0 as usize];
        if let Some(known) = cell.get() {
            return Ok(known);
        }
        let mut found = Vec::new();
        for file in self.snapshot.files_of(compilation) {
            let mut usings = self.snapshot.outline(file).usings();
            if usings.any(|it| matches!(it.shape(), Shape::UsingDirective { is_global: true, .. }))
            {
                found.extend(self.directives_of(file)?.into_iter().filter(|it| it.is_global));
            }
        }
        Ok(cell.get_or_init(|| found))
    }

    pub fn is_global(
        &self,
        compilation: CompilationId,
        import: Import,
    ) -> Result<bool, AnalysisError> {
        Ok(self.globals(compilation)?.iter().any(|it| it.import == import))
    }

    /// The top-level types that source declares in a namespace, in all compilations.
    pub fn types_in(&self, namespace: &str) -> &[TypeId] {
        if self.types.get().is_none() {
            let model = self.snapshot.model();
            let mut by_namespace = FxHashMap::<_, Vec<_>>::default();
            for id in model.compilation_ids().flat_map(|it| model.source_types(it, |_| true)) {
                if model.type_def(id).enclosing.is_none() {
                    by_namespace.entry(namespace_of(model, id)).or_default().push(id);
                }
            }
            self.types.get_or_init(|| by_namespace);
        }
        self.types.get().and_then(|all| all.get(namespace)).map_or(&[], Vec::as_slice)
    }
}

impl Directive {
    pub fn alias(&self) -> Option<&'static str> {
        if let Import::Alias(name) = self.import { Some(name) } else { None }
    }

    /// Its text, without `global`.
    pub fn text<'s>(&self, snapshot: &'s Snapshot) -> &'s str {
        let text = &snapshot.outline(self.file).text()[self.span.range()];
        text.strip_prefix("global").unwrap_or(text).trim_start()
    }
}

impl Reading<'_> {
    /// The words of the lines that no compilation binds, where they are `within` some code.
    pub fn unread_words(&self, within: impl Fn(u32) -> bool) -> impl Iterator<Item = &str> {
        let lines = self.unread.iter().filter(move |line| within(line.start));
        let words =
            lines.flat_map(|line| self.source.text[line.range()].split(|c| !is_name_char(c)));
        words.filter(|word| !word.is_empty())
    }

    /// Whether a directive of the file or of its project imports a namespace for a name.
    pub fn imports(
        &self,
        reader: &Reader,
        name: &Name,
        namespace: &str,
    ) -> Result<bool, AnalysisError> {
        let is_it =
            |it: &Directive| matches!(it.import, Import::Namespace(own) if own == namespace);
        let applies = |it: &&Directive| {
            it.file == name.file && (self.document.is_markup() || it.scope.contains(name.offset()))
        };
        Ok(self
            .directives
            .iter()
            .filter(applies)
            .chain(reader.globals(name.file.compilation)?)
            .any(is_it))
    }
}
