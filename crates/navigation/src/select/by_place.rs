//! Finds the symbol at `file:line`, `file:line:column` or `file:line:name`.

use sharpsight_semantic::{self as semantic, Declaration, FileId, Role, Symbol, Use};
use sharpsight_syntax::{LineColumn, Span, is_name_char, occurrences};
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use super::ambiguity;
use super::files::find_file_in;
use super::in_inputs::{find_input, generated_from_line, is_same_name};
use super::selectors::selectors;
use crate::entity::{Entity, distinct};
use crate::error::{AnalysisError, ErrorKind};
use crate::location::Location;
use crate::scope::Scope;
use crate::unresolved::Cause;
use crate::{aliases, variables};

/// A place as a caller writes it.
pub(super) struct Place<'a> {
    written: &'a str,
    file: &'a str,
    line: u32,
    within: Within<'a>,
}

/// Which part of its line a place means.
enum Within<'a> {
    Line,
    Column(u32),
    Name(&'a str),
}

/// A place as one compilation has it. For markup, the offsets are in the derived C# document.
pub(super) struct Located<'s> {
    /// The file that the caller named.
    source: &'s SourceFile,
    line_text: &'s str,
    pub file: FileId,
    /// The offset of the first code on the line.
    pub start: u32,
    /// The offset of the column, or of each occurrence of the name. A whole line has none.
    pub offsets: Vec<u32>,
}

impl<'a> Place<'a> {
    pub fn parse(written: &'a str) -> Option<Self> {
        let (rest, last) = written.rsplit_once(':')?;
        if let Some((file, line)) = rest.rsplit_once(':')
            && let Some(line) = number(line)
        {
            let within = match number(last) {
                Some(column) => Within::Column(column),
                None if last.is_empty() => Within::Line,
                None => Within::Name(last),
            };
            return Some(Self { written, file, line, within });
        }
        Some(Self { written, file: rest, line: number(last)?, within: Within::Line })
    }

    /// Whether it gives neither a column nor a name.
    pub fn is_whole_line(&self) -> bool {
        matches!(self.within, Within::Line)
    }

    /// The one entity that the place means.
    pub fn resolve<'s>(
        &self,
        scope: &Scope<'s>,
        control: &Control,
    ) -> Result<Entity<'s>, AnalysisError> {
        let snapshot = scope.snapshot;
        if let Some(input) = find_input(snapshot, self.file) {
            return self.resolve_in_input(snapshot, input);
        }
        let Located { source, line_text, file, start, offsets } = self.locate(scope)?;
        if self.is_whole_line() {
            return self.declaration_at(snapshot, file, start);
        }
        let mut found = Vec::new();
        let mut first_failure = None;
        for offset in offsets {
            match self.symbol_at(snapshot, file, offset, control) {
                Ok(entity) => {
                    self.check_frameworks_agree(scope, file, offset, entity, control)?;
                    found.push(entity);
                }
                Err(error) => first_failure = first_failure.or(Some(error)),
            }
        }
        // A name that the line both declares and uses means the declaration, as in
        // `Cart Cart { get; }` or `Add(x) => Add(x, 1)`.
        let is_on_line = |at: Location| at.line == self.line && at.file == source.relative_path;
        if let Some(&declared) = found.iter().find(|it| it.location().is_some_and(is_on_line)) {
            return Ok(declared);
        }
        match distinct(found)[..] {
            [only] => Ok(only),
            [] => Err(first_failure.unwrap_or_else(|| self.not_on_line(line_text))),
            ref several => Err(ambiguity(self.written, several)),
        }
    }

    fn resolve_in_input<'s>(
        &self,
        snapshot: &'s Snapshot,
        input: &SourceFile,
    ) -> Result<Entity<'s>, AnalysisError> {
        self.line_in(input)?;
        let is_wanted = |entity: &Entity| match self.within {
            Within::Line => true,
            Within::Column(column) => {
                entity.location().is_some_and(|at| (at.column..=at.end_column()).contains(&column))
            }
            Within::Name(name) => is_same_name(name, entity.name()),
        };
        match generated_from_line(snapshot, input, self.line, is_wanted)[..] {
            [only] => Ok(only),
            [] => Err(invalid(format!("no C# symbol is generated from {}", self.written))),
            ref several => Err(ambiguity(self.written, several)),
        }
    }

    /// Finds the place in a compilation where its line is active, preferably one of the scope.
    pub fn locate<'s>(&self, scope: &Scope<'s>) -> Result<Located<'s>, AnalysisError> {
        let snapshot = scope.snapshot;
        let document = find_file_in(scope, self.file)?;
        // The caller counts lines in the markup, while symbols are in the document derived from it.
        let origin = document.origin.as_ref();
        let source = origin.map_or(document, |origin| &snapshot.markup()[origin.file]);
        let in_document =
            |offset| origin.map_or(Some(offset), |origin| origin.generated_offset(offset));

        let line = self.line_in(source)?;
        let line_text = &source.text[line.range()];
        let indented = line.end - line_text.trim_start().len() as u32;
        let start = (indented..=line.end).find_map(in_document).ok_or_else(|| self.unbound())?;
        let file = self.active_copy(scope, document, start)?;

        let in_source: Vec<u32> = match self.within {
            Within::Line => Vec::new(),
            Within::Name(name) => occurrences(line_text, name.trim_start_matches('@'))
                .map(|at| line.start + at as u32)
                .collect(),
            Within::Column(column) => {
                source.lines().offset(LineColumn { line: self.line, column }).into_iter().collect()
            }
        };
        let offsets: Vec<_> = in_source.iter().copied().filter_map(in_document).collect();
        if offsets.is_empty() && !in_source.is_empty() {
            return Err(self.unbound());
        }
        Ok(Located { source, line_text, file, start, offsets })
    }

    fn line_in(&self, source: &SourceFile) -> Result<Span, AnalysisError> {
        let lines = source.lines();
        // The nothing after a final line break is no line.
        let count = lines.line_count() - u32::from(source.text.ends_with(['\n', '\r']));
        match lines.line_span(self.line) {
            Some(line) if self.line <= count => Ok(line),
            _ => Err(invalid(format!(
                "{} has {count} lines, and no line {}",
                source.relative_path, self.line
            ))),
        }
    }

    /// The document as a compilation has it whose `#if`s do not exclude `offset`.
    fn active_copy(
        &self,
        scope: &Scope,
        document: &SourceFile,
        offset: u32,
    ) -> Result<FileId, AnalysisError> {
        let is_active = |&file: &FileId| {
            !scope.snapshot.outline(file).inactive_spans().iter().any(|span| span.contains(offset))
        };
        let active = document.ids.iter().copied().filter(is_active);
        active
            .min_by_key(|file| !scope.contains(file.compilation))
            .ok_or_else(|| invalid(format!("{} is in an inactive #if", self.written)))
    }

    /// Fails if the place means another symbol than `entity` in another compilation of the scope.
    fn check_frameworks_agree<'s>(
        &self,
        scope: &Scope<'s>,
        file: FileId,
        offset: u32,
        entity: Entity<'s>,
        control: &Control,
    ) -> Result<(), AnalysisError> {
        let declared_at = |it: &Entity<'s>| it.location().map(|at| at.key());
        let is_same = |other: &Entity<'s>| {
            other.id() == entity.id()
                || (declared_at(other).is_some() && declared_at(other) == declared_at(&entity))
        };
        let mut meanings = Vec::new();
        for &copy in &scope.snapshot.source(file).ids {
            if copy != file
                && scope.contains(copy.compilation)
                && let Ok(other) = self.symbol_at(scope.snapshot, copy, offset, control)
                && !is_same(&other)
            {
                meanings.push(other);
            }
        }
        if meanings.is_empty() {
            return Ok(());
        }
        meanings.push(entity);
        let mut error = ambiguity(self.written, &distinct(meanings));
        error.message +=
            ", by project or framework; `project`, as in `Shop(net8.0)`, picks one too";
        Err(error)
    }

    /// What a whole line means: the declaration whose name is on it, or else the one whose doc
    /// comment or body holds `start`, its first code.
    fn declaration_at<'s>(
        &self,
        snapshot: &'s Snapshot,
        file: FileId,
        start: u32,
    ) -> Result<Entity<'s>, AnalysisError> {
        let tree = snapshot.outline(file);
        let declarations = snapshot.model().declarations(file);
        let node_of = |declaration: &Declaration| tree.node(declaration.place.node);
        let is_named_on_line = |declaration: &&Declaration| {
            let at = Location::new(snapshot, file, declaration.place.name_span(tree).start);
            at.line == self.line && at.file == snapshot.source(file).relative_path
        };
        let named: Vec<_> = declarations.iter().filter(is_named_on_line).collect();
        // In `class Cart { int Count; }` the line is the type's.
        let is_outermost = |inner: &Declaration| {
            let inner = node_of(inner).span();
            let mut spans = named.iter().map(|&outer| node_of(outer).span());
            !spans.any(|outer| outer != inner && outer.covers(inner))
        };
        let outermost = named.iter().filter(|&&declaration| is_outermost(declaration));
        match distinct(outermost.map(|found| Entity::new(snapshot, found.symbol)))[..] {
            [only] => return Ok(only),
            [] => {}
            ref several => return Err(ambiguity(self.written, several)),
        }

        let documented = declarations.iter().find(|&declaration| {
            tree.doc_comment(node_of(declaration)).is_some_and(|doc| doc.span.contains(start))
        });
        if let Some(declaration) = documented {
            return Ok(Entity::new(snapshot, declaration.symbol));
        }
        Entity::around(snapshot, file, start)
            .ok_or_else(|| invalid(format!("no declaration is at or around {}", self.written)))
    }

    /// The entity that the token at an offset declares or uses.
    pub fn symbol_at<'s>(
        &self,
        snapshot: &'s Snapshot,
        file: FileId,
        offset: u32,
        control: &Control,
    ) -> Result<Entity<'s>, AnalysisError> {
        let offset = on_name(snapshot.outline(file).text(), offset);
        if let Some(symbol) = symbol_declared_at(snapshot, file, offset) {
            return Ok(Entity::new(snapshot, symbol));
        }
        if let Some(alias) = aliases::declared_at(snapshot, file, offset) {
            return Ok(alias);
        }
        let found = use_at(snapshot, file, offset, control)?;
        let is_name = found.is_some_and(|found| matches!(found.role, Role::Name | Role::Doc));
        if !is_name && let Some(variable) = variables::declared_at(snapshot, file, offset) {
            return Ok(variable);
        }
        match found.map(|found| &found.target) {
            Some(&Ok(symbol)) => Ok(Entity {
                declared_at: variables::declaration_of(snapshot, symbol, file, offset),
                lambda: None,
                ..Entity::new(snapshot, symbol)
            }),
            Some(Err(unresolved)) => Err(self.unresolved(snapshot, file, unresolved)),
            None => {
                let around = Entity::around(snapshot, file, offset);
                let error = invalid(format!("no symbol is named at {}", self.written));
                Err(error.with_candidates(selectors(around.as_slice())))
            }
        }
    }

    fn unresolved(
        &self,
        snapshot: &Snapshot,
        file: FileId,
        unresolved: &semantic::Unresolved,
    ) -> AnalysisError {
        let (_, cause, fix) = Cause::of(snapshot, file, unresolved).describe();
        let message =
            format!("`{}` at {} is unresolved ({cause}): {fix}", unresolved.name, self.written);
        let members = unresolved.candidates.iter().copied().map(Symbol::Member);
        let candidates = distinct(members.map(|member| Entity::new(snapshot, member)));
        AnalysisError::new(ErrorKind::SymbolNotFound, message)
            .with_candidates(selectors(&candidates))
    }

    fn not_on_line(&self, line_text: &str) -> AnalysisError {
        let line = self.line;
        invalid(match self.within {
            Within::Name(name) => format!("line {line} has no `{name}`: {}", line_text.trim()),
            _ => format!("line {line} has {} columns", line_text.encode_utf16().count()),
        })
    }

    fn unbound(&self) -> AnalysisError {
        let place = self.written;
        invalid(format!("{place} is in markup that is not bound; select the symbol by name"))
    }
}

/// The type or member whose declaration has its name at an offset.
fn symbol_declared_at(snapshot: &Snapshot, file: FileId, offset: u32) -> Option<Symbol> {
    let (model, tree) = (snapshot.model(), snapshot.outline(file));
    let is_named_here =
        |place: semantic::Place| place.file == file && place.name_span(tree).contains(offset);
    if let Some(found) = model.declarations(file).iter().find(|it| is_named_here(it.place)) {
        return Some(found.symbol);
    }
    // A record's positional property is no declaration of its own, but has its parameter's place.
    let mut members = model.types_in(file).flat_map(|(id, _)| model.members(id));
    members.find(|&id| model.place(id).is_some_and(is_named_here)).map(Symbol::Member)
}

/// The use that a cursor at an offset most likely means. In `foreach (var x in items)`, `items`
/// comes before the `GetEnumerator` that the statement calls on it.
fn use_at<'s>(
    snapshot: &'s Snapshot,
    file: FileId,
    offset: u32,
    control: &Control,
) -> Result<Option<&'s Use>, AnalysisError> {
    let mut uses: Vec<&Use> = Vec::new();
    for (index, site) in snapshot.bodies(file).iter().enumerate() {
        if site.span.contains(offset) {
            let all = &snapshot.facts(file, index, control)?.uses;
            uses.extend(all.iter().filter(|it| it.site.contains(offset) || it.at == offset));
        }
    }
    Ok(uses.into_iter().min_by_key(|found| {
        let is_name = matches!(found.role, Role::Name | Role::Var | Role::Doc);
        (!is_name, found.role == Role::Implicit, found.site.len())
    }))
}

/// Moves a cursor that is just after a name onto it, unless it is on a token that can be selected.
pub(super) fn on_name(text: &str, offset: u32) -> u32 {
    let (before, after) = text.split_at(offset as usize);
    let is_on_token = after.starts_with(|c: char| is_name_char(c) || "[+-*/%&|^<>=!".contains(c));
    match before.chars().next_back() {
        Some(last) if is_name_char(last) && !is_on_token => offset - last.len_utf8() as u32,
        _ => offset,
    }
}

/// Reads a line or a column. One that is too large to hold is still a number, past any file's end.
fn number(text: &str) -> Option<u32> {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(text.parse().unwrap_or(u32::MAX))
}

fn invalid(message: String) -> AnalysisError {
    AnalysisError::new(ErrorKind::PositionInvalid, message)
}
