//! Selectors: from what a caller writes to the one symbol that it means, and back.
//!
//! | A caller writes                  | It is read by                  |
//! |----------------------------------|--------------------------------|
//! | `Cart.Add`, `Shop.Cart.Add(int)` | `by_name.rs` and `spelling.rs` |
//! | `M:Shop.Cart.Add(System.Int32)`  | `by_name.rs`                   |
//! | `src/Cart.cs:42:9`               | `by_place.rs` and `files.rs`   |
//!
//! A selector that matches no symbol or several is an error, and its candidates are selectors
//! that would be accepted. `selectors.rs` writes those.

mod by_name;
mod by_place;
mod files;
mod in_inputs;
mod selectors;
pub(crate) mod spelling;
mod to_edit;

use sharpsight_semantic::{CompilationId, FileId};
use sharpsight_workspace::{Control, Snapshot};

use self::by_name::Selector;
use self::by_place::Place;
pub use self::files::find_file;
use self::selectors::selectors;
pub use self::to_edit::{Spot, select_to_edit, spot_of};
use crate::aliases::Aliases;
use crate::entity::{Entity, distinct};
use crate::error::{AnalysisError, ErrorKind};
use crate::location::inputs_of;
use crate::scope::Scope;

/// How many reasons an error gives for why a symbol may exist, though none was found.
const MAX_HIDING_PLACES: usize = 2;

/// Resolves a documentation id, a C# spelling, a dotted ending of one, or a place. Of several
/// matches, those that `project` declares or sees are preferred.
pub fn select<'s>(
    snapshot: &'s Snapshot,
    written: &str,
    project: Option<&str>,
    control: &Control,
) -> Result<Entity<'s>, AnalysisError> {
    let written = written.trim();
    let scope = Scope::of_project(snapshot, project)?;
    if let Some(place) = Place::parse(written) {
        return place.resolve(&scope, control);
    }
    let Some(selector) = Selector::parse(written) else {
        let message = format!("`{written}` is not a name, an id or a place");
        return Err(AnalysisError::new(ErrorKind::InvalidSymbol, message));
    };
    let mut matches = nearest_to(&scope, selector.matches(snapshot));
    if matches.is_empty() {
        matches = Aliases::named(snapshot, written).entities();
    }
    if matches.is_empty()
        && let Some(owner) = owner_of_accessor(written).as_deref().and_then(Selector::parse)
    {
        matches = nearest_to(&scope, owner.matches(snapshot));
    }
    match matches[..] {
        [only] => Ok(only),
        [] => Err(not_found(snapshot, written, &selector)),
        _ => {
            // A bare `Parse` prefers the overloads without type parameters, but once the caller
            // must choose, `Parse<T>` is a choice too.
            if !written.contains(['(', '<', '`']) {
                let generic: Vec<_> = matches.iter().flat_map(Entity::generic_overloads).collect();
                matches.extend(generic);
            }
            Err(ambiguity(written, &distinct(matches)))
        }
    }
}

/// The id of the property, indexer or event that an accessor's id belongs to: `P:Cart.Total` for
/// `M:Cart.set_Total(System.Int32)`.
fn owner_of_accessor(id: &str) -> Option<String> {
    let id = id.strip_prefix("M:")?;
    // A getter's id may end with its result. That of a local function in it goes on from there.
    let (id, _) =
        id.split_once('~').filter(|(_, rest)| !rest.contains(['(', '~'])).unwrap_or((id, ""));
    let (dotted, list) = id.split_once('(').unwrap_or((id, ")"));
    let (ty, accessor) = dotted.rsplit_once('.')?;
    let (verb, name) = accessor.split_once('_')?;
    let list = list.strip_suffix(')')?;
    let indexes = match verb {
        "add" | "remove" => return Some(format!("E:{ty}.{name}")),
        "get" => list,
        // The last parameter is the value, whose type may hold commas of its own.
        "set" => {
            let parameters = spelling::split_outside_brackets(list, ',')?;
            list.strip_suffix(parameters.last()?)?.trim_end_matches(',')
        }
        _ => return None,
    };
    Some(match indexes {
        "" => format!("P:{ty}.{name}"),
        _ => format!("P:{ty}.{name}({indexes})"),
    })
}

/// The symbols that a spelling or an id matches, for a search. Other text gives `None`.
pub(crate) fn matching<'s>(snapshot: &'s Snapshot, written: &str) -> Option<Vec<Entity<'s>>> {
    Some(Selector::parse(written)?.matches(snapshot))
}

/// The file and offset of a place that gives a column or a name. Any other selector gives `None`.
pub(crate) fn offset_of(
    snapshot: &Snapshot,
    written: &str,
    project: Option<&str>,
) -> Result<Option<(FileId, u32)>, AnalysisError> {
    let Some(place) = Place::parse(written.trim()) else { return Ok(None) };
    let located = place.locate(&Scope::of_project(snapshot, project)?)?;
    let Some(&offset) = located.offsets.first() else { return Ok(None) };
    let text = snapshot.outline(located.file).text();
    Ok(Some((located.file, by_place::on_name(text, offset))))
}

fn not_found(snapshot: &Snapshot, written: &str, selector: &Selector) -> AnalysisError {
    let mut message = format!("no symbol matches `{written}`");
    for reason in hiding_places(snapshot, selector.name()).iter().take(MAX_HIDING_PLACES) {
        message.push_str("; ");
        message.push_str(reason);
    }
    AnalysisError::new(ErrorKind::SymbolNotFound, message)
        .with_candidates(selectors(&selector.near_misses(snapshot)))
}

/// One sentence for each place where a symbol of a name may be, though none was found.
fn hiding_places(snapshot: &Snapshot, name: &str) -> Vec<String> {
    let scope = Scope::everything(snapshot);
    let mut places = scope.gaps();
    places.extend(scope.inactive_mention(name));
    let may_be_from_package = scope.files().into_iter().any(|file| {
        snapshot.missing_references(file.compilation).next().is_some()
            && snapshot.outline(file).may_mention(name)
    });
    if may_be_from_package {
        places.push(format!("{name} may be from a missing package: run dotnet restore"));
    }
    places
}

fn ambiguity(written: &str, entities: &[Entity]) -> AnalysisError {
    let message = format!("`{written}` matches {} symbols", entities.len());
    AnalysisError::new(ErrorKind::AmbiguousSymbol, message).with_candidates(selectors(entities))
}

/// How far a declaration is from the projects that a request names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    Inside,
    Referenced,
    Elsewhere,
}

/// The matches at the least [`Distance`] from a scope, each as its nearest compilation has it.
/// A generator's own symbols are among them only if nothing else is.
fn nearest_to<'s>(scope: &Scope, matches: Vec<Entity<'s>>) -> Vec<Entity<'s>> {
    let referenced: Vec<CompilationId> = scope
        .compilations()
        .into_iter()
        .flat_map(|id| &inputs_of(scope.snapshot, id).project_references)
        .map(|reference| CompilationId(reference.compilation.0 as u32))
        .collect();
    let distance_of = |variant: &Entity| match variant.compilation() {
        Some(id) if scope.contains(id) => Distance::Inside,
        Some(id) if referenced.contains(&id) => Distance::Referenced,
        _ => Distance::Elsewhere,
    };
    let measured = matches.into_iter().map(|entity| {
        let variants = entity.variants().into_iter().map(|symbol| Entity { symbol, ..entity });
        let nearest = variants.min_by_key(distance_of).unwrap_or(entity);
        ((distance_of(&nearest), nearest.is_plumbing() || nearest.is_only_generated()), nearest)
    });
    best(measured.collect())
}

/// The items with the smallest score.
fn best<S: Ord + Copy, T>(scored: Vec<(S, T)>) -> Vec<T> {
    let least = scored.iter().map(|&(score, _)| score).min();
    scored.into_iter().filter(|&(score, _)| Some(score) == least).map(|(_, item)| item).collect()
}
