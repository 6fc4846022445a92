//! The two records that most of mcpRoslyn's results are made of.

use serde::Serialize;
use sharpsight_navigation::{Entity, EntityKind, Location};
use sharpsight_vfs::path;
use sharpsight_workspace::Snapshot;

/// A name in a file, whose path is absolute.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub file_path: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub snippet: String,
}

impl Place {
    pub fn of(snapshot: &Snapshot, at: Location) -> Self {
        Self {
            file_path: full_path(snapshot, at.file),
            line: at.line,
            column: at.column,
            end_line: at.line,
            end_column: at.end_column(),
            snippet: at.snippet(),
        }
    }

    /// Where a symbol is first declared, unless it is compiled.
    pub fn of_declaration(entity: Entity) -> Option<Self> {
        Some(Self::of(entity.snapshot, entity.location()?))
    }
}

pub fn full_path(snapshot: &Snapshot, relative: &str) -> String {
    path::join(&snapshot.solution().directory, relative).to_string_lossy().into_owned()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SymbolInfo {
    name: &'static str,
    kind: &'static str,
    symbol_id: String,
    containing_type: Option<String>,
    accessibility: &'static str,
    signature: String,
    primary_location: Option<Place>,
}

impl SymbolInfo {
    pub fn of(entity: Entity) -> Self {
        Self {
            name: name(entity),
            kind: kind(entity),
            symbol_id: entity.id_with_result().unwrap_or_default(),
            containing_type: holder(entity).map(|owner| owner.qualified_name()),
            accessibility: accessibility(entity),
            signature: match entity.kind() {
                EntityKind::Parameter => entity.brief_signature(),
                _ => entity.qualified_name(),
            },
            primary_location: Place::of_declaration(entity),
        }
    }

    pub fn all<'s>(entities: impl IntoIterator<Item = Entity<'s>>) -> Vec<Self> {
        entities.into_iter().map(Self::of).collect()
    }
}

/// The type around a type, a member or a variable.
fn holder(entity: Entity) -> Option<Entity> {
    match entity.declared_at {
        Some((file, offset)) if entity.member().is_none() && !entity.is_type() => {
            own_type(Entity::around(entity.snapshot, file, offset)?)
        }
        _ => entity.containing_type(),
    }
}

/// A type itself, or the type that declares a member.
pub fn own_type(entity: Entity) -> Option<Entity> {
    if entity.is_type() { Some(entity) } else { entity.containing_type() }
}

fn name(entity: Entity) -> &'static str {
    match entity.kind() {
        EntityKind::Indexer => "this[]",
        EntityKind::Namespace => entity.name().rsplit('.').next().unwrap_or_default(),
        _ => entity.name(),
    }
}

/// The name of Roslyn's `SymbolKind`.
pub fn kind(entity: Entity) -> &'static str {
    use EntityKind as Ours;
    match entity.kind() {
        Ours::Namespace => "Namespace",
        Ours::Class
        | Ours::Struct
        | Ours::Interface
        | Ours::Enum
        | Ours::Delegate
        | Ours::Record
        | Ours::StructuralType => "NamedType",
        Ours::Method | Ours::Constructor | Ours::Operator => "Method",
        Ours::Property | Ours::Indexer => "Property",
        Ours::Field | Ours::Element => "Field",
        Ours::Event => "Event",
        Ours::TypeParameter => "TypeParameter",
        Ours::Parameter => "Parameter",
        Ours::Local => "Local",
        Ours::Alias => "Alias",
    }
}

/// The name of Roslyn's `Accessibility`.
pub fn accessibility(entity: Entity) -> &'static str {
    match entity.accessibility() {
        Some("public") => "Public",
        Some("internal") => "Internal",
        Some("protected") => "Protected",
        Some("protected internal") => "ProtectedOrInternal",
        Some("private protected") => "ProtectedAndInternal",
        Some(_) => "Private",
        None if entity.kind() == EntityKind::Namespace => "Public",
        None => "NotApplicable",
    }
}

/// One of our words, such as `error` or `scoped`, as a member of a .NET enum is spelled.
pub fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
