//! Finds the symbol at `file:line`, `file:line:column` or `file:line:name`.

use sharpsight_semantic::{FileId, Role, Symbol, Use};
use sharpsight_syntax::{LineColumn, Span};
use sharpsight_vfs::path;
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use super::spelling::is_name_char;
use super::{ambiguity, selectors};
use crate::candidates::occurrences;
use crate::entity::{Entity, distinct};
use crate::error::{AnalysisError, ErrorKind, nearest};
use crate::location::Location;
use crate::scope::Scope;
use crate::unresolved::Cause;
use crate::variables;

pub(super) struct Place<'a> {
    written: &'a str,
    file: &'a str,
    line: u32,
    within: Within<'a>,
}

enum Within<'a> {
    Line,
    Column(u32),
    Name(&'a str),
}

/// A place as a compilation has it.
pub(super) struct Located<'s> {
    source: &'s SourceFile,
    /// Of the line.
    text: &'s str,
    pub file: FileId,
    /// Of the line's first code.
    pub start: u32,
    /// Of its column, or of each occurrence of its name.
    pub offsets: Vec<u32>,
}

/// A cursor just after a name is on it.
pub(super) fn on_name(text: &str, offset: u32) -> u32 {
    let (before, after) = text.split_at(offset as usize);
    let starts_token = after.starts_with(|c: char| is_name_char(c) || "[+-*/%&|^<>=!".contains(c));
    let last = before.chars().next_back().filter(|&c| is_name_char(c) && !starts_token);
    offset - last.map_or(0, char::len_utf8) as u32
}

fn number(text: &str) -> Option<u32> {
    (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| text.parse().unwrap_or(u32::MAX))
}

impl<'a> Place<'a> {
    pub fn parse(written: &'a str) -> Option<Self> {
        let (rest, last) = written.rsplit_once(':')?;
        let Some((file, line)) =
            rest.rsplit_once(':').and_then(|(file, line)| Some((file, number(line)?)))
        else {
            return Some(Self { written, file: rest, line: number(last)?, within: Within::Line });
        };
        let within = if last.is_empty() {
            Within::Line
        } else {
            number(last).map_or(Within::Name(last), Within::Column)
        };
        Some(Self { written, file, line, within })
    }

    /// Whether it gives neither a column nor a name.
    pub fn is_whole_line(&self) -> bool {
        matches!(self.within, Within::Line)
    }

    pub fn locate<'s>(&self, scope: &Scope<'s>) -> Result<Located<'s>, AnalysisError> {
        let snapshot = scope.snapshot;
        let document = find_file_in(scope, self.file)?;
        let origin = document.origin.as_ref();
        let source = origin.map_or(document, |origin| &snapshot.markup()[origin.file]);
        let in_document =
            |offset| origin.map_or(Some(offset), |origin| origin.generated_offset(offset));
        let lines = source.lines();
        let invalid = |message: String| AnalysisError::new(ErrorKind::PositionInvalid, message);
        let count = lines.line_count() - u32::from(source.text.ends_with(['\n', '\r']));
        let line = lines.line_span(self.line).filter(|_| self.line <= count);
        let line = line.ok_or_else(|| {
            invalid(format!(
                "{} has {count} lines, and no line {}",
                source.relative_path, self.line
            ))
        })?;
        let text = &source.text[line.range()];
        let unbound = || {
            invalid(format!(
                "{} is in markup that is not bound; select the symbol by name",
                self.written
            ))
        };
        let indented = line.start + (text.len() - text.trim_start().len()) as u32;
        let start = (indented..=line.end).find_map(in_document).ok_or_else(unbound)?;

        let is_inactive = |&file: &FileId| {
            snapshot.outline(file).inactive_spans().iter().any(|span| span.contains(start))
        };
        let file = document
            .ids
            .iter()
            .copied()
            .min_by_key(|file| (is_inactive(file), !scope.contains(file.compilation)));
        let file = file
            .filter(|file| !is_inactive(file))
            .ok_or_else(|| invalid(format!("{} is in an inactive #if", self.written)))?;

        let written: Vec<_> = match self.within {
            Within::Line => Vec::new(),
            Within::Name(name) => occurrences(text, name.trim_start_matches('@'))
                .map(|at| line.start + at as u32)
                .collect(),
            Within::Column(column) => {
                lines.offset(LineColumn { line: self.line, column }).into_iter().collect()
            }
        };
        let offsets: Vec<_> = written.iter().copied().filter_map(in_document).collect();
        if offsets.is_empty() && !written.is_empty() {
            return Err(unbound());
        }
        Ok(Located { source, text, file, start, offsets })
    }

    pub fn resolve<'s>(
        &self,
        scope: &Scope<'s>,
        control: &Control,
    ) -> Result<Entity<'s>, AnalysisError> {
        let (snapshot, Located { source, text, file, start, offsets }) =
            (scope.snapshot, self.locate(scope)?);
        if self.is_whole_line() {
            return self.declaration_at(snapshot, file, start);
        }
        let invalid = |message: String| AnalysisError::new(ErrorKind::PositionInvalid, message);
        let mut found = Vec::new();
        let mut failure = None;
        for &offset in &offsets {
            match self.symbol_at(snapshot, file, offset, control) {
                Ok(entity) => {
                    self.check_frameworks_agree(scope, file, offset, entity, control)?;
                    found.push(entity);
                }
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        // `Cart Cart { get; }` means the declaration, and `Add(x) => Add(y)` too.
        let declared = found.iter().find(|entity| {
            entity
                .location()
                .is_some_and(|at| at.line == self.line && at.file == source.relative_path)
        });
        match (declared.copied(), &distinct(found.clone())[..], &self.within) {
            (Some(only), ..) | (None, &[only], _) => Ok(only),
            (_, [], Within::Name(name)) => Err(failure.unwrap_or_else(|| {
                invalid(format!("line {} has no `{name}`: {}", self.line, text.trim()))
            })),
            (_, [], _) => Err(failure.unwrap_or_else(|| {
                invalid(format!("line {} has {} columns", self.line, text.encode_utf16().count()))
            })),
            (_, several, _) => Err(ambiguity(self.written, several)),
        }
    }

    /// One place may mean different symbols in the compilations that have its file.
    fn check_frameworks_agree<'s>(
        &self,
        scope: &Scope<'s>,
        file: FileId,
        offset: u32,
        entity: Entity<'s>,
        control: &Control,
    ) -> Result<(), AnalysisError> {
        let others = scope
            .snapshot
            .source(file)
            .ids
            .iter()
            .filter(|&&id| id != file && scope.contains(id.compilation));
        let meanings =
            others.filter_map(|&other| self.symbol_at(scope.snapshot, other, offset, control).ok());
        let place = |it: &Entity<'s>| it.location().map(|at| at.key());
        let differs = |it: &Entity<'s>| {
            it.id() != entity.id() && (place(it).is_none() || place(it) != place(&entity))
        };
        let rivals: Vec<_> = meanings.filter(differs).collect();
        if rivals.is_empty() {
            return Ok(());
        }
        let mut error = ambiguity(self.written, &distinct(rivals.into_iter().chain([entity])));
        error.message +=
            ", by project or framework; `project`, as in `Shop(net8.0)`, picks one too";
        Err(error)
    }

    /// The declaration whose name is on the line, or else the innermost one around `start`, its
    /// first code.
    fn declaration_at<'s>(
        &self,
        snapshot: &'s Snapshot,
        file: FileId,
        start: u32,
    ) -> Result<Entity<'s>, AnalysisError> {
        let tree = snapshot.outline(file);
        let is_on_line = |offset| {
            let at = Location::new(snapshot, file, offset);
            at.line == self.line && at.file == snapshot.source(file).relative_path
        };
        let named: Vec<_> = snapshot
            .model()
            .declarations(file)
            .into_iter()
            .filter(|found| is_on_line(found.place.name_span(tree).start))
            .collect();
        // In `class Cart { int Count; }` the line is the type's.
        let holds = |outer: Span, inner: Span| outer != inner && outer.covers(inner);
        let span = |found: &sharpsight_semantic::Declaration| tree.node(found.place.node).span();
        let outermost =
            named.iter().filter(|inner| !named.iter().any(|outer| holds(span(outer), span(inner))));
        match distinct(outermost.map(|found| Entity::new(snapshot, found.symbol)))[..] {
            [only] => return Ok(only),
            [] => {}
            ref several => return Err(ambiguity(self.written, several)),
        }
        let is_documented = |found: &&sharpsight_semantic::Declaration| {
            tree.doc_comment(tree.node(found.place.node))
                .is_some_and(|doc| doc.span.contains(start))
        };
        let documented = snapshot
            .model()
            .declarations(file)
            .iter()
            .find(is_documented)
            .map(|found| Entity::new(snapshot, found.symbol));
        documented.or_else(|| Entity::around(snapshot, file, start)).ok_or_else(|| {
            AnalysisError::new(
                ErrorKind::PositionInvalid,
                format!("no declaration is at or around {}", self.written),
            )
        })
    }

    pub fn symbol_at<'s>(
        &self,
        snapshot: &'s Snapshot,
        file: FileId,
        offset: u32,
        control: &Control,
    ) -> Result<Entity<'s>, AnalysisError> {
        let (model, tree) = (snapshot.model(), snapshot.outline(file));
        let offset = on_name(tree.text(), offset);

        let members = model
            .types_in(file)
            .flat_map(|(id, _)| model.members(id))
            .filter_map(|id| Some((Symbol::Member(id), model.place(id)?)));
        let declared = model
            .declarations(file)
            .into_iter()
            .map(|found| (found.symbol, found.place))
            .chain(members);
        if let Some((symbol, _)) = declared
            .into_iter()
            .find(|(_, place)| place.file == file && place.name_span(tree).contains(offset))
        {
            return Ok(Entity::new(snapshot, symbol));
        }
        let mut uses: Vec<&Use> = Vec::new();
        for (index, _) in
            snapshot.bodies(file).iter().enumerate().filter(|(_, site)| site.span.contains(offset))
        {
            uses.extend(
                snapshot
                    .facts(file, index, control)?
                    .uses
                    .iter()
                    .filter(|found| found.site.contains(offset) || found.at == offset),
            );
        }
        // The name itself comes before what the construct around it calls.
        let found = uses.into_iter().min_by_key(|found| {
            (
                !matches!(found.role, Role::Name | Role::Var | Role::Doc),
                found.role == Role::Implicit,
                found.site.len(),
            )
        });
        let is_name = found.is_some_and(|found| matches!(found.role, Role::Name | Role::Doc));
        if let Some(variable) = variables::declared_at(snapshot, file, offset).filter(|_| !is_name)
        {
            return Ok(variable);
        }
        match found.map(|found| &found.target) {
            Some(&Ok(symbol)) => Ok(Entity {
                declared_at: variables::declaration_of(snapshot, symbol, file, offset),
                ..Entity::new(snapshot, symbol)
            }),
            Some(Err(unresolved)) => {
                let (_, cause, fix) =
                    Cause::from(unresolved.cause).within(snapshot, file.compilation).describe();
                let message = format!(
                    "`{}` at {} is unresolved ({cause}): {fix}",
                    unresolved.name, self.written
                );
                let candidates = distinct(
                    unresolved
                        .candidates
                        .iter()
                        .map(|&id| Entity::new(snapshot, Symbol::Member(id))),
                );
                Err(AnalysisError::new(ErrorKind::SymbolNotFound, message)
                    .with_candidates(selectors(&candidates)))
            }
            None => {
                let error = AnalysisError::new(
                    ErrorKind::PositionInvalid,
                    format!("no symbol is named at {}", self.written),
                );
                Err(error
                    .with_candidates(selectors(Entity::around(snapshot, file, offset).as_slice())))
            }
        }
    }
}

/// A path may also be relative to the folder of a project that the call names.
fn find_file_in<'s>(scope: &Scope<'s>, written: &str) -> Result<&'s SourceFile, AnalysisError> {
    let paths: Vec<_> = scope
        .named_projects()
        .iter()
        .filter_map(|it| Some(path::join(it.path.parent()?, written)))
        .collect();
    let own = scope.snapshot.files().iter().find(|file| paths.contains(&file.path));
    own.map_or_else(|| find_file(scope.snapshot, written), Ok)
}

/// By its path, then whatever its letter case, then by the end of its path if that is unique.
pub fn find_file<'s>(
    snapshot: &'s Snapshot,
    written: &str,
) -> Result<&'s SourceFile, AnalysisError> {
    let files = || snapshot.files().iter().filter(|file| !file.is_synthetic);
    let readings = snapshot.readings(written);
    let relative: Vec<_> = readings.iter().map(|reading| snapshot.relative(reading)).collect();
    let exact = readings.iter().find_map(|reading| files().find(|file| file.path == *reading));
    let case_blind = || {
        relative
            .iter()
            .find_map(|reading| files().find(|file| path::same_name(&file.relative_path, reading)))
    };
    let ending = format!("/{}", written.replace('\\', "/").to_lowercase());
    let endings = || {
        files()
            .filter(|file| file.relative_path.to_lowercase().ends_with(&ending))
            .collect::<Vec<_>>()
    };
    if let Some(file) = exact
        .or_else(case_blind)
        .or_else(|| endings().first().copied().filter(|_| endings().len() == 1))
    {
        return Ok(file);
    }
    let unread = snapshot.unread_files().iter().find(|file| readings.contains(&file.error.path));
    let message = match unread {
        Some(file) => snapshot.shorten_paths(&file.error.to_string()),
        None if endings().len() > 1 => format!("{} files are named {written}", endings().len()),
        None => format!("{written} is not a C# file of the solution's projects"),
    };
    let file_name = |path: &'s str| path.rsplit('/').next().unwrap_or(path);
    let names = nearest(
        ending.rsplit('/').next().unwrap_or_default(),
        files().map(|file| file_name(&file.relative_path)),
    );
    let alike = names
        .iter()
        .take(2)
        .flat_map(|&name| files().filter(move |file| file_name(&file.relative_path) == name));
    Err(AnalysisError::new(ErrorKind::FileNotFound, message)
        .with_candidates(alike.map(|file| file.relative_path.clone()).collect()))
}
