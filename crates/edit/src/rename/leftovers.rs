//! What still has the old name afterwards, and what depends on a name without being code.

use std::path::Path;

use rayon::prelude::*;
use sharpsight_navigation::{
    AnalysisError, Entity, Location, find_references, inputs_of, is_name_char, occurrences,
    variables,
};
use sharpsight_semantic::{FileId, Symbol};
use sharpsight_syntax::{DocTarget, Kind, Shape, Span};
use sharpsight_workspace::Control;

use super::group::Group;
use super::sites::Sites;
use super::{Edits, RenameOptions};

/// Files that store data under the names of types and members.
const DATA_EXTENSIONS: [&str; 9] =
    ["tscn", "tres", "unity", "prefab", "asset", "config", "settings", "resx", "csproj"];
const SKIPPED_FOLDERS: [&str; 6] = ["bin", "obj", "node_modules", "Library", "packages", "target"];
const STORING_ATTRIBUTES: [&str; 14] = [
    "BindProperty",
    "BsonElement",
    "DataContract",
    "DataMember",
    "Export",
    "FromForm",
    "FromQuery",
    "FromRoute",
    "JsonInclude",
    "JsonProperty",
    "Serializable",
    "SerializeField",
    "Table",
    "XmlElement",
];
/// A line that has one of these beside a type's name hands the type to something that goes by its
/// members' names.
const STORING_WORDS: [&str; 10] = [
    "erialize",
    "Json",
    "DbSet<",
    "[FromBody]",
    "[FromQuery]",
    "Configure<",
    "AddOptions<",
    ".Get<",
    "ActionResult<",
    ".Entity<",
];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Leftover {
    /// A stable name for why it is left, and the same in words.
    pub cause: (&'static str, &'static str),
    pub file: String,
    pub line: u32,
    pub source: String,
}

impl Leftover {
    fn at(cause: (&'static str, &'static str), at: Location) -> Self {
        Self { cause, file: at.file.to_owned(), line: at.line, source: at.snippet() }
    }
}

/// Replaces the old name in comments and strings as asked, and gives the strings that name it and
/// stay.
pub(super) fn in_text<'s>(
    group: &Group<'s>,
    options: RenameOptions,
    edits: &mut Edits<'s>,
    control: &Control,
) -> Result<Vec<Leftover>, AnalysisError> {
    let (snapshot, subject, old) = (group.snapshot, group.members[0].entity, group.old.as_str());
    let around = subject.declared_at.and_then(|(file, at)| Entity::around(snapshot, file, at));
    let extents = around
        .or(subject.containing_type().filter(|_| subject.is_private()))
        .map(|it| it.extents());
    let (scope, extents) = (sharpsight_navigation::Scope::seeing(snapshot, [subject]), &extents);
    let in_file = |file: FileId| {
        let (tree, text) = (snapshot.outline(file), &**snapshot.outline(file).text());
        let is_name = |at: usize| {
            let (before, after) = (
                text[..at].trim_end_matches(|c| is_name_char(c) || c == '.'),
                text[at..].trim_start_matches(|c| is_name_char(c) || c == '.'),
            );
            before.ends_with(['"', '{', ':']) && after.starts_with(['"', ',', '}', ':'])
        };
        let words: Vec<_> = occurrences(text, old)
            .filter(|&at| options.comments || options.strings || is_name(at))
            .collect();
        let tokens = if words.is_empty() { Vec::new() } else { tree.token_spans() };
        let classify = move |at: usize| {
            let (span, location) = (
                Span::new(at as u32, (at + old.len()) as u32),
                Location::new(snapshot, file, at as u32),
            );
            let is_near = extents.as_ref().is_none_or(|all| {
                all.iter().any(|it| {
                    it.file == location.file
                        && (it.start_line..=it.end_line).contains(&location.line)
                })
            });
            let token = tokens
                .get(tokens.partition_point(|token| token.end <= span.start))
                .filter(|token| token.covers(span));
            let is_string = token
                .is_some_and(|token| token.len() > span.len() && &text[token.range()][1..] != old);
            let line = text[..at].rsplit('\n').next().unwrap_or_default().trim_start();
            let is_comment = token.is_none()
                && !line.starts_with('#')
                && !tree.inactive_spans().iter().any(|it| it.covers(span));
            (is_near && snapshot.is_written(file, span.start) && (is_string || is_comment))
                .then_some((file, span.start, is_string, is_name(at)))
        };
        words.into_iter().filter_map(classify).collect::<Vec<_>>()
    };
    let sources = snapshot
        .files()
        .par_iter()
        .filter(|file| !file.is_synthetic && !file.is_generated && file.text.contains(old));
    let found: Vec<_> = sources
        .filter_map(|file| file.ids.iter().copied().find(|id| scope.contains(id.compilation)))
        .flat_map_iter(in_file)
        .collect();
    control.check()?;
    let mut leftovers = Vec::new();
    for (file, at, is_string, is_name) in found {
        let (location, (source, offset)) =
            (Location::new(snapshot, file, at), snapshot.written_at(file, at));
        let is_bound = || {
            snapshot.outline(file).doc_references().any(|it| match it.target {
                DocTarget::Cref(node) => node.span().contains(at),
                DocTarget::Parameter(name)
                | DocTarget::TypeParameter(name)
                | DocTarget::TypeParameterRef(name) => name.span().contains(at),
            })
        };
        if if is_string { options.strings } else { options.comments && !is_bound() } {
            edits.put(
                location,
                source,
                Span::new(offset, offset + old.len() as u32),
                group.new.clone(),
            );
        } else if is_string && is_name {
            leftovers.push(Leftover::at(("string", "strings that spell the name"), location));
        }
    }
    Ok(leftovers)
}

/// Adds the sites that could not be proved either way, and the data that goes by the name.
pub(super) fn add_unproved(
    group: &Group,
    sites: &Sites,
    leftovers: &mut Vec<Leftover>,
    control: &Control,
) -> Result<(), AnalysisError> {
    let (snapshot, subject) = (group.snapshot, group.members[0].entity);
    let edited: std::collections::BTreeSet<_> =
        sites.edits.0.values().map(|edit| edit.location.key()).collect();
    for member in &group.members {
        let references = find_references(member.entity, true, control)?;
        for site in
            references.blindness.sites.iter().filter(|site| !edited.contains(&site.location.key()))
        {
            let (code, cause, _) = site.cause.describe();
            leftovers.push(Leftover::at((code, cause), site.location));
        }
        for found in references.found.iter().filter(|it| !edited.contains(&it.location.key())) {
            let cause = match found.kind {
                _ if found.location.is_generated => {
                    ("generated", "a build's output, which the next build renews")
                }
                sharpsight_navigation::ReferenceKind::NameOf => {
                    ("nameof", "nameof, which other overloads keep alive")
                }
                _ => continue,
            };
            leftovers.push(Leftover::at(cause, found.location));
        }
    }
    let is_projected = |file: FileId, at: u32| {
        let lends_name = |node: sharpsight_syntax::Node| match node.shape() {
            Shape::AnonymousObject { members } => {
                Some(members.iter().any(|it| it.kind() != Kind::NamedValue && it.span().end == at))
            }
            _ => None,
        };
        variables::find_around(snapshot.outline(file), at - 1, lends_name) == Some(true)
    };
    for edit in sites.edits.0.values().filter(|edit| {
        edit.source.text[edit.span.end as usize..].trim_start().starts_with([',', '}'])
    }) {
        if edit.source.ids.first().is_some_and(|&file| is_projected(file, edit.span.end)) {
            leftovers.push(Leftover::at(
                (
                    "serialized",
                    "renames an anonymous type's member, which may be JSON or a route value",
                ),
                edit.location,
            ));
        }
    }
    let borrows = |symbol| {
        subject
            .related(symbol)
            .compilation()
            .is_some_and(|id| inputs_of(snapshot, id).borrowed_framework.is_some())
    };
    if (subject.is_extension() || subject.full_name().starts_with("System."))
        && subject.variants().into_iter().any(borrows)
    {
        leftovers.extend(subject.location().map(|at| {
            Leftover::at(
                (
                    "borrowed-framework",
                    "may be a polyfill, whose uses cannot be seen without its framework's pack",
                ),
                at,
            )
        }));
    }
    if may_implement_unknown(subject) {
        leftovers.extend(subject.location().map(|at| {
            Leftover::at(("missing-package", "may implement an interface of a missing package"), at)
        }));
    }
    leftovers.extend(stored_names(subject, &group.old));
    leftovers.sort();
    leftovers.dedup();
    Ok(())
}

fn may_implement_unknown(subject: Entity) -> bool {
    let model = subject.model();
    subject.accessibility() == Some("public")
        && !subject.is_static()
        && subject.member().is_some_and(|id| {
            model.supertypes(model.instance_type(model.member(id).owner)).unknown.is_some()
        })
}

fn stored_names(subject: Entity, old: &str) -> Vec<Leftover> {
    let snapshot = subject.snapshot;
    let is_data = matches!(subject.kind(), "property" | "field");
    let owner = subject.containing_type().filter(|_| is_data);
    let holder = subject
        .declared_at
        .and_then(|(file, at)| Entity::around(snapshot, file, at))
        .filter(|_| matches!(subject.symbol, Symbol::Parameter { .. }));
    let is_marked = [subject]
        .into_iter()
        .chain(owner)
        .flat_map(|entity| entity.attributes())
        .any(|attribute| STORING_ATTRIBUTES.contains(&attribute.name()));
    let is_bound_by_name = holder.is_some_and(|method| {
        method
            .attributes()
            .any(|it| it.name().starts_with("Http") || it.name() == "JsonConstructor")
    });
    let is_public = subject.accessibility() == Some("public");
    let is_handed_over = |owner: Entity| {
        let stores = |line: &str| {
            occurrences(line, owner.name()).next().is_some()
                && STORING_WORDS.iter().any(|word| line.contains(word))
        };
        snapshot
            .files()
            .par_iter()
            .any(|file| file.text.contains(owner.name()) && file.text.lines().any(stores))
    };
    let mut found = Vec::new();
    if is_marked || is_bound_by_name || is_public && owner.is_some_and(is_handed_over) {
        found.extend(subject.location().map(|at| {
            Leftover::at(("serialized", "stored data or requests may go by this name"), at)
        }));
    }
    if subject.declared_at.is_none() && (is_public || is_marked || !is_data) {
        let (disk, mut paths) = (snapshot.disk(), Vec::new());
        let enters = |folder: &Path| {
            folder
                .file_name()
                .and_then(|name| name.to_str())
                .is_none_or(|name| !name.starts_with('.') && !SKIPPED_FOLDERS.contains(&name))
        };
        disk.walk(&snapshot.solution().directory, enters, |folder, name| {
            let extension = name.rsplit('.').next().unwrap_or_default();
            let applies = if matches!(extension, "csproj" | "resx" | "config") {
                subject.member().is_none()
            } else {
                DATA_EXTENSIONS.contains(&extension)
            };
            paths.extend(
                (applies || is_data && name.starts_with("appsettings") && extension == "json")
                    .then(|| folder.join(name)),
            );
        });
        // A project or resource file holds many words, and names a type in full.
        let full_name = subject.full_name();
        found.par_extend(paths.par_iter().filter_map(|path| {
            let word = if ["csproj", "resx", "config"]
                .iter()
                .any(|it| sharpsight_vfs::path::has_extension(path, it))
            {
                &full_name
            } else {
                old
            };
            let text = snapshot.read_beside(path)?;
            let (line, source) = (1..)
                .zip(text.lines())
                .find(|(_, line)| occurrences(line, word).next().is_some())?;
            let source = source.trim().chars().take(120).collect();
            Some(Leftover {
                cause: ("data", "scenes, settings and project files that spell the name"),
                file: snapshot.relative(path),
                line,
                source,
            })
        }));
    }
    found
}
