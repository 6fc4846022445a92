//! Selectors for a write. A question may settle for the likeliest symbol; a write names exactly
//! one, or is refused.

use sharpsight_semantic::FileId;
use sharpsight_syntax::{Kind, identifier_at, is_name_char};
use sharpsight_workspace::{Control, Snapshot};

use super::by_name::Selector;
use super::by_place::Place;
use super::selectors::selectors_under;
use super::{nearest_to, select};
use crate::aliases::Aliases;
use crate::entity::Entity;
use crate::error::{AnalysisError, ErrorKind};
use crate::scope::Scope;
use crate::written::Written;

/// Like [`select`], but it takes no inherited member, prefers none of several, and takes no line
/// inside a body for the member around it.
pub fn select_to_edit<'s>(
    snapshot: &'s Snapshot,
    written: &str,
    project: Option<&str>,
    control: &Control,
) -> Result<Entity<'s>, AnalysisError> {
    let written = written.trim();
    let scope = Scope::of_project(snapshot, project)?;
    match (Place::parse(written), Selector::parse(written)) {
        (Some(place), _) if place.is_whole_line() => on_line(&scope, &place, written, control),
        (None, Some(selector)) => by_name(&scope, &selector, written, project, control),
        (Some(place), _) => {
            let entity = place.resolve(&scope, control)?;
            Ok(alias_at(&scope, &place, entity).unwrap_or(entity))
        }
        _ => select(snapshot, written, project, control),
    }
}

/// The alias that a place spells, where it stands for `entity`. A question about `Ledger` is about
/// the type behind it, but a write means the name that is there.
fn alias_at<'s>(scope: &Scope<'s>, place: &Place, entity: Entity<'s>) -> Option<Entity<'s>> {
    let located = place.locate(scope).ok().filter(|_| entity.declared_at.is_none())?;
    let text = scope.snapshot.outline(located.file).text();
    let start =
        text[..*located.offsets.first()? as usize].trim_end_matches(is_name_char).len() as u32;
    let (_, spelled) =
        identifier_at(text, start).filter(|(_, spelled)| spelled != entity.name())?;
    Aliases::named(scope.snapshot, &spelled).at(located.file, start)
}

fn by_name<'s>(
    scope: &Scope<'s>,
    selector: &Selector,
    written: &str,
    project: Option<&str>,
    control: &Control,
) -> Result<Entity<'s>, AnalysisError> {
    let refused = |kind, message: String, candidates: &[Entity]| {
        Err(AnalysisError::new(kind, message)
            .with_candidates(selectors_under(Selector::declarations, candidates)))
    };
    match nearest_to(scope, selector.declarations(scope.snapshot))[..] {
        [only] => Ok(only),
        [] => {
            // What is left is a namespace, a compiled symbol, or a member of a base type.
            let other = select(scope.snapshot, written, project, control)?;
            if other.member().is_none() || other.assembly().is_some() {
                return Ok(other);
            }
            let message = format!(
                "`{written}` is not declared there, but inherited: it is {}",
                other.full_name()
            );
            refused(ErrorKind::SymbolNotFound, message, &[other])
        }
        ref several => refused(
            ErrorKind::AmbiguousSymbol,
            format!("`{written}` matches {} symbols", several.len()),
            several,
        ),
    }
}

/// The type, member or local function that a line declares.
fn on_line<'s>(
    scope: &Scope<'s>,
    place: &Place,
    written: &str,
    control: &Control,
) -> Result<Entity<'s>, AnalysisError> {
    let located = place.locate(scope)?;
    let outline = scope.snapshot.outline(located.file);
    let tree = sharpsight_syntax::parse(outline.text().clone(), &outline.options());
    match Written::on_line(&tree, tree.line_index().line(located.start))[..] {
        [] => Err(AnalysisError::new(
            ErrorKind::PositionInvalid,
            format!("{written} declares no type or member"),
        )),
        [first, ..] if first.node.kind() == Kind::LocalFunction => {
            place.symbol_at(scope.snapshot, located.file, first.name.start, control)
        }
        _ => place.resolve(scope, control),
    }
}

/// A place in a compilation's document.
pub struct Spot {
    pub file: FileId,
    /// The offset of the first code on its line.
    pub line_start: u32,
    /// The offset of its column, or of each occurrence of its name. `None` if it is a whole line.
    pub offsets: Option<Vec<u32>>,
}

/// Locates a selector that is a place. Any other gives `None`.
pub fn spot_of(scope: &Scope, written: &str) -> Result<Option<Spot>, AnalysisError> {
    let Some(place) = Place::parse(written.trim()) else { return Ok(None) };
    let located = place.locate(scope)?;
    let offsets = (!place.is_whole_line()).then_some(located.offsets);
    Ok(Some(Spot { file: located.file, line_start: located.start, offsets }))
}
