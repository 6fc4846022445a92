//! Finds what goes by a name without being code: serialized data, requests, scenes and settings.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sharpsight_navigation::{Entity, EntityKind};
use sharpsight_semantic::Symbol;
use sharpsight_syntax::occurrences;
use sharpsight_vfs::path;

use super::leftovers::{Leftover, LeftoverCause};

/// Files that store data under the simple names of types and members.
const DATA_EXTENSIONS: [&str; 6] = ["tscn", "tres", "unity", "prefab", "asset", "settings"];
/// Files that hold many words, and name only types and namespaces, in full.
const PROJECT_EXTENSIONS: [&str; 3] = ["csproj", "resx", "config"];
const SKIPPED_FOLDERS: [&str; 6] = ["bin", "obj", "node_modules", "Library", "packages", "target"];
const MAX_SOURCE_CHARS: usize = 120;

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
/// members' names. The first is in both `Serialize` and `Deserialize`.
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

/// Whether stored data or requests may go by the subject's name.
pub(super) fn may_be_serialized(subject: Entity) -> bool {
    let is_public_data = is_data(subject) && subject.accessibility() == Some("public");
    has_storing_attribute(subject)
        || is_parameter_bound_by_name(subject)
        || is_public_data && subject.containing_type().is_some_and(is_handed_to_serializer)
}

fn is_data(subject: Entity) -> bool {
    matches!(subject.kind(), EntityKind::Property | EntityKind::Field)
}

/// For a field or property, an attribute on its type counts too.
fn has_storing_attribute(subject: Entity) -> bool {
    let is_marked =
        |entity: Entity| entity.attributes().any(|it| STORING_ATTRIBUTES.contains(&it.name()));
    is_marked(subject) || is_data(subject) && subject.containing_type().is_some_and(is_marked)
}

/// The parameters of an action, or of a constructor for JSON, are filled by their names.
fn is_parameter_bound_by_name(subject: Entity) -> bool {
    let (Symbol::Parameter { .. }, Some((file, offset))) = (subject.symbol, subject.declared_at)
    else {
        return false;
    };
    let Some(method) = Entity::around(subject.snapshot, file, offset) else { return false };
    method.attributes().any(|it| it.name().starts_with("Http") || it.name() == "JsonConstructor")
}

fn is_handed_to_serializer(class: Entity) -> bool {
    let name = class.name();
    let hands_it_over = |line: &str| {
        occurrences(line, name).next().is_some()
            && STORING_WORDS.iter().any(|word| line.contains(word))
    };
    let files = class.snapshot.files().par_iter();
    files.any(|file| file.text.contains(name) && file.text.lines().any(hands_it_over))
}

/// The first line of each scene, settings or project file that spells the subject's name.
pub(super) fn in_data_files(subject: Entity, old: &str) -> Vec<Leftover> {
    let is_variable = subject.declared_at.is_some();
    let is_hidden_data = is_data(subject)
        && subject.accessibility() != Some("public")
        && !has_storing_attribute(subject);
    if is_variable || is_hidden_data {
        return Vec::new();
    }
    let snapshot = subject.snapshot;
    let full_name = subject.full_name();
    let first_mention = |file: &PathBuf| {
        let is_project_file = PROJECT_EXTENSIONS.iter().any(|it| path::has_extension(file, it));
        let word = if is_project_file { &full_name } else { old };
        let text = snapshot.read_beside(file)?;
        let mut lines = text.lines().enumerate();
        let (index, line) = lines.find(|(_, line)| occurrences(line, word).next().is_some())?;
        Some(Leftover {
            cause: LeftoverCause::DATA_FILE,
            file: snapshot.relative(file),
            line: index as u32 + 1,
            source: line.trim().chars().take(MAX_SOURCE_CHARS).collect(),
        })
    };
    data_files(subject).par_iter().filter_map(first_mention).collect()
}

/// The files in the solution's folder that are of a kind which could name the subject.
fn data_files(subject: Entity) -> Vec<PathBuf> {
    let is_searched = |folder: &Path| {
        let name = folder.file_name().and_then(|name| name.to_str());
        name.is_none_or(|name| !name.starts_with('.') && !SKIPPED_FOLDERS.contains(&name))
    };
    let snapshot = subject.snapshot;
    let mut files = Vec::new();
    snapshot.disk().walk(&snapshot.solution().directory, is_searched, |folder, name| {
        let extension = name.rsplit('.').next().unwrap_or_default();
        let could_name_it = if PROJECT_EXTENSIONS.contains(&extension) {
            subject.member().is_none()
        } else if name.starts_with("appsettings") && extension == "json" {
            is_data(subject)
        } else {
            DATA_EXTENSIONS.contains(&extension)
        };
        if could_name_it {
            files.push(folder.join(name));
        }
    });
    files
}
