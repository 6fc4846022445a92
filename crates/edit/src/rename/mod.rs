//! Renaming: the edits that a new name needs, the proof that they change nothing else, and what
//! they leave behind.

mod clashes;
mod group;
mod leftovers;
mod proof;
mod sites;
mod unread;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sharpsight_navigation::{AnalysisError, Entity, ErrorKind, Location};
use sharpsight_semantic::{MemberKind, Symbol};
use sharpsight_syntax::Span;
use sharpsight_vfs::CodePage;
use sharpsight_workspace::write::{FileEdit, Replacement};
use sharpsight_workspace::{Control, Snapshot, SourceFile};

pub use leftovers::Leftover;

use group::Group;

/// A member of an anonymous type may lend its name to that of another, and so on.
const MAX_ROUNDS: usize = 8;

#[derive(Clone, Copy, Default)]
pub struct RenameOptions {
    pub overloads: bool,
    pub comments: bool,
    pub strings: bool,
    pub file: bool,
}

pub struct NameEdit<'s> {
    pub location: Location<'s>,
    source: &'s SourceFile,
    span: Span,
    pub text: String,
}

impl NameEdit<'_> {
    pub fn old_text(&self) -> &str {
        &self.source.text[self.span.range()]
    }
}

/// Why the rename would change what the code means.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Conflict {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub message: String,
}

impl Conflict {
    fn at(location: Location, message: String) -> Self {
        Self {
            file: location.file.to_owned(),
            line: location.line,
            column: location.column,
            message,
        }
    }
}

/// By path and offset.
#[derive(Default)]
struct Edits<'s>(BTreeMap<(&'s Path, u32), NameEdit<'s>>);

pub struct Rename<'s> {
    /// What is renamed: for a constructor, its type.
    pub subject: Entity<'s>,
    /// The overrides, implementations and overloads that are renamed with it.
    pub relatives: Vec<Entity<'s>>,
    /// In order of path and position.
    pub edits: Vec<NameEdit<'s>>,
    pub moves: Vec<(PathBuf, PathBuf)>,
    pub conflicts: Vec<Conflict>,
    pub leftovers: Vec<Leftover>,
    /// One sentence for each project or file that could hold a use, and was not read. Any of them
    /// forbids the write.
    pub gaps: Vec<String>,
}

pub fn plan_rename<'s>(
    entity: Entity<'s>,
    new_name: &str,
    options: RenameOptions,
    control: &Control,
) -> Result<Rename<'s>, AnalysisError> {
    let subject = subject_of(entity)?;
    let group = Group::of(subject, checked_name(subject, new_name)?, options.overloads)?;
    control.report("Finding the sites");
    let mut found = sites::find(&group, control)?;
    let mut leftovers = leftovers::in_text(&group, options, &mut found.edits, control)?;
    let moves = moves(&group, options.file);
    control.report("Binding again");
    let mut conflicts = clashes::find(&group);
    for round in 1..=MAX_ROUNDS {
        let outcome = proof::check(&group, &found, &moves, control)?;
        if outcome.projections.is_empty() || round == MAX_ROUNDS {
            conflicts.extend(outcome.conflicts);
            break;
        }
        outcome.projections.into_iter().for_each(|(file, at)| {
            found.edits.add(subject.snapshot, file, at, &group.old, &group.new)
        });
    }
    conflicts.append(&mut found.conflicts);
    conflicts.sort();
    conflicts.dedup_by(|a, b| (&a.file, a.line, a.column) == (&b.file, b.line, b.column));
    leftovers::add_unproved(&group, &found, &mut leftovers, control)?;
    let gaps = unread::find(&group);
    let relatives = group.members.iter().skip(1).map(|member| member.entity).collect();
    Ok(Rename {
        subject,
        relatives,
        edits: found.edits.0.into_values().collect(),
        moves,
        conflicts,
        leftovers,
        gaps,
    })
}

impl Rename<'_> {
    /// What the writer takes.
    pub fn file_edits(&self) -> Vec<FileEdit> {
        let target = |path: &Path| {
            self.moves.iter().find(|(from, _)| from == path).map(|(_, to)| to.clone())
        };
        let edited =
            self.edits.chunk_by(|a, b| a.source.path == b.source.path).map(|edits| FileEdit {
                path: edits[0].source.path.clone(),
                hash: edits[0].source.hash,
                code_page: edits[0].source.code_page,
                replacements: edits
                    .iter()
                    .map(|edit| Replacement { span: edit.span, text: edit.text.clone() })
                    .collect(),
                moved_to: target(&edits[0].source.path),
            });
        let only_moved = self
            .moves
            .iter()
            .filter(|(from, _)| self.edits.iter().all(|edit| edit.source.path != *from));
        let moved = only_moved.map(|(from, to)| FileEdit {
            path: from.clone(),
            hash: self
                .subject
                .snapshot
                .disk()
                .read(from)
                .map_or(0, |bytes| sharpsight_vfs::content_hash(&bytes)),
            code_page: CodePage::UTF8,
            replacements: Vec::new(),
            moved_to: Some(to.clone()),
        });
        edited.chain(moved).collect()
    }
}

fn refusal(message: String) -> AnalysisError {
    AnalysisError::new(ErrorKind::CannotRename, message)
}

fn subject_of(entity: Entity) -> Result<Entity, AnalysisError> {
    let (model, name) = (entity.model(), entity.full_name());
    if let Some(assembly) = entity.assembly() {
        return Err(refusal(format!("{name} is compiled, in {assembly}")));
    }
    let Some(id) = entity.member() else {
        let is_declared = entity.location().is_some() || entity.kind() == "namespace";
        return if is_declared {
            Ok(entity)
        } else {
            Err(refusal(format!("the {} `{name}` has no declaration in source", entity.kind())))
        };
    };
    let member = model.member(id);
    if let Some(source) =
        model.generated_from(id).map(|source| entity.related(Symbol::Member(source)))
    {
        return Err(refusal(format!(
            "{name} is generated: rename {}, and it follows",
            source.short_name()
        )));
    }
    match member.kind {
        MemberKind::Constructor => Ok(entity.related(Symbol::Type(member.owner))),
        MemberKind::Method if member.name == "Finalize" => {
            Ok(entity.related(Symbol::Type(member.owner)))
        }
        MemberKind::Operator | MemberKind::Conversion | MemberKind::Indexer => {
            Err(refusal(format!("{name} has no name of its own")))
        }
        _ if member.is_synthesized()
            && model.place(id).is_none_or(|place| place.declarator.is_none()) =>
        {
            Err(refusal(format!("{name} is declared by the compiler")))
        }
        _ => Ok(entity),
    }
}

fn checked_name(subject: Entity, written: &str) -> Result<String, AnalysisError> {
    let invalid = |message| Err(AnalysisError::new(ErrorKind::InvalidName, message));
    // A namespace's new name may repeat those around it.
    let outer = subject
        .name()
        .rsplit_once('.')
        .filter(|_| subject.kind() == "namespace")
        .map(|(outer, _)| format!("{outer}."));
    let written = written.trim();
    let last = outer.and_then(|outer| written.strip_prefix(&outer)).unwrap_or(written);
    match sharpsight_syntax::identifier_at(last, 0) {
        Some((span, name))
            if span.end as usize == last.len()
                && Some(&*name) == subject.name().rsplit('.').next() =>
        {
            invalid(format!("{} has that name already", subject.short_name()))
        }
        Some((span, name)) if span.end as usize == last.len() => Ok(name.into_owned()),
        _ => invalid(format!("`{written}` is not a C# identifier")),
    }
}

/// A type's files, and those that go with them: `Cart.razor`, `Cart.razor.cs`, `Cart.razor.css`. A
/// component is named by its file, so that one always moves.
fn moves(group: &Group, is_asked: bool) -> Vec<(PathBuf, PathBuf)> {
    let (subject, prefix) = (group.members[0].entity, format!("{}.", group.old));
    let snapshot: &Snapshot = subject.snapshot;
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let files = subject
        .places()
        .into_iter()
        .filter(|_| subject.is_type())
        .map(|place| &snapshot.source(place.file).path);
    let wanted = files.filter(|path| {
        name_of(path).starts_with(&prefix)
            && (is_asked || sharpsight_vfs::path::has_extension(path, "razor"))
    });
    let mut found = Vec::new();
    for path in wanted {
        let (own, entries) = (
            name_of(path),
            path.parent().and_then(|folder| snapshot.disk().list(folder)).unwrap_or_default(),
        );
        let companions = entries
            .iter()
            .map(|entry| entry.name.to_string())
            .filter(|name| *name == own || name.starts_with(&format!("{own}.")));
        found.extend(companions.map(|name| {
            (
                path.with_file_name(&name),
                path.with_file_name(format!("{}{}", group.new, &name[group.old.len()..])),
            )
        }));
    }
    found.sort();
    found.dedup();
    found
}
