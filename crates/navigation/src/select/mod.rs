//! Selectors: from what a caller writes to the one symbol that it means, and back.

mod by_name;
mod by_place;
pub(crate) mod spelling;
mod to_edit;

use sharpsight_semantic::{FileId, Qualify, Symbol};
use sharpsight_workspace::{Control, Snapshot};

use crate::entity::{Entity, distinct, owner_of};
use crate::error::{AnalysisError, ErrorKind};
use crate::location::inputs_of;
use crate::scope::Scope;
use by_name::Selector;
pub use by_place::find_file;
pub use to_edit::select_to_edit;
pub use to_edit::{Spot, spot_of};

/// Working out a shortest selector costs several searches, so only the candidates that are shown
/// get one.
const SHORTENED_CANDIDATES: usize = 20;

/// Resolves a documentation id, a C# spelling, a dotted ending of one, or a place.
pub fn select<'s>(
    snapshot: &'s Snapshot,
    written: &str,
    project: Option<&str>,
    control: &Control,
) -> Result<Entity<'s>, AnalysisError> {
    let written = written.trim();
    let scope = Scope::of_project(snapshot, project)?;
    if let Some(place) = by_place::Place::parse(written) {
        return place.resolve(&scope, control);
    }
    let selector = Selector::parse(written).ok_or_else(|| {
        AnalysisError::new(
            ErrorKind::InvalidSymbol,
            format!("`{written}` is not a name, an id or a place"),
        )
    })?;
    match preferring(&scope, selector.matches(snapshot))[..] {
        [only] => Ok(only),
        [] => {
            let gaps: String = hiding_places(snapshot, selector.name())
                .iter()
                .take(2)
                .map(|gap| format!("; {gap}"))
                .collect();
            let error = AnalysisError::new(
                ErrorKind::SymbolNotFound,
                format!("no symbol matches `{written}`{gaps}"),
            );
            Err(error.with_candidates(selectors(&selector.near_misses(snapshot))))
        }
        ref several => {
            let generic = several
                .iter()
                .flat_map(Entity::generic_overloads)
                .filter(|_| !written.contains(['(', '<', '`']));
            Err(ambiguity(written, &distinct(several.iter().copied().chain(generic))))
        }
    }
}

/// Where a compilation has a place that gives a column or a name. None for any other selector.
pub(crate) fn offset_of(
    snapshot: &Snapshot,
    written: &str,
    project: Option<&str>,
) -> Result<Option<(FileId, u32)>, AnalysisError> {
    let Some(place) = by_place::Place::parse(written.trim()) else { return Ok(None) };
    let located = place.locate(&Scope::of_project(snapshot, project)?)?;
    let on_name = |&offset: &u32| {
        (located.file, by_place::on_name(snapshot.outline(located.file).text(), offset))
    };
    Ok(located.offsets.first().map(on_name))
}

/// Where a symbol of a name may be, though none was found.
fn hiding_places(snapshot: &Snapshot, name: &str) -> Vec<String> {
    let scope = Scope::everything(snapshot);
    let lacks_and_spells = |&file: &FileId| {
        snapshot.missing_references(file.compilation).next().is_some()
            && snapshot.outline(file).may_mention(name)
    };
    let in_package = scope
        .files()
        .iter()
        .any(lacks_and_spells)
        .then(|| format!("{name} may be from a missing package: run dotnet restore"));
    scope.gaps().into_iter().chain(scope.inactive_mention(name)).chain(in_package).collect()
}

impl<'s> Entity<'s> {
    /// Its parameter list, as a selector spells it.
    pub fn parameter_types(&self) -> String {
        self.parameters(Qualify::Types)
    }

    /// `Cart.Add`, with what it takes to tell it from its namesakes: outer names, and its
    /// parameters.
    pub fn selector(&self) -> String {
        let model = self.model();
        let Some(owner) = owner_of(model, self.symbol) else { return self.short_name() };
        let member = self.member().map(|id| model.member(id));
        let namesakes_in = |ty| {
            let is_namesake = move |&id: &_| {
                let other = model.member(id);
                let is_alike = |own: &sharpsight_semantic::Member| {
                    (own.name, own.type_params.len(), own.is_explicit_implementation)
                        == (other.name, other.type_params.len(), other.is_explicit_implementation)
                };
                member.is_some_and(is_alike) && model.defining_part(id) == id
            };
            model.members(ty).filter(is_namesake).count()
        };
        let (segments, own) = (self.segments(Qualify::Types), usize::from(member.is_some()));
        let (path, name) = (&segments[..segments.len() - own], model.type_def(owner).name);
        let types = model
            .compilation_ids()
            .flat_map(|id| model.source_types(id, move |other| other == name));
        let rivals = types.filter(|&ty| {
            ty != owner && !name.is_empty() && (member.is_none() || namesakes_in(ty) > 0)
        });
        let shared_ending = |ty| {
            let other = self.related(Symbol::Type(ty)).segments(Qualify::Types);
            (other != path).then(|| {
                other.iter().rev().zip(path.iter().rev()).take_while(|(a, b)| a == b).count()
            })
        };
        let count = rivals.filter_map(shared_ending).max().unwrap_or(0) + 1 + own;
        let parameters =
            if namesakes_in(owner) > 1 { self.parameter_types() } else { String::new() };
        segments[segments.len().saturating_sub(count)..].join(".") + &parameters
    }

    /// The type that declares a member or holds a nested type.
    pub fn containing_type(&self) -> Option<Self> {
        let model = self.model();
        let around = model.nesting(owner_of(model, self.symbol)?).skip(usize::from(self.is_type()));
        around
            .into_iter()
            .find(|&id| !model.type_def(id).name.is_empty())
            .map(|id| self.related(Symbol::Type(id)))
    }

    /// A method's overloads that have type parameters when it has none. Its bare name does not
    /// select them.
    pub fn generic_overloads(&self) -> Vec<Entity<'s>> {
        let model = self.model();
        let Some(member) =
            self.member().map(|id| model.member(id)).filter(|member| member.type_params.is_empty())
        else {
            return Vec::new();
        };
        let overloads = model.members_named(member.owner, member.name).into_iter();
        overloads
            .filter(|&id| !model.member(id).type_params.is_empty())
            .map(|id| self.related(Symbol::Member(id)))
            .collect()
    }
}

fn ambiguity(written: &str, entities: &[Entity]) -> AnalysisError {
    let error = AnalysisError::new(
        ErrorKind::AmbiguousSymbol,
        format!("`{written}` matches {} symbols", entities.len()),
    );
    error.with_candidates(selectors(entities))
}

/// The matches that the scope declares; failing that, those that it can see; failing that, all.
fn preferring<'s>(scope: &Scope, matches: Vec<Entity<'s>>) -> Vec<Entity<'s>> {
    let snapshot = scope.snapshot;
    let references: Vec<_> = scope
        .compilations()
        .into_iter()
        .flat_map(|id| &inputs_of(snapshot, id).project_references)
        .collect();
    let distance = |entity: Entity<'s>| {
        let variants = entity.variants().into_iter().map(|symbol| Entity { symbol, ..entity });
        let measured = variants.map(|variant| match variant.compilation() {
            Some(id) if scope.contains(id) => (0, variant),
            Some(id) if references.iter().any(|to| to.compilation.0 == id.0 as usize) => {
                (1, variant)
            }
            _ => (2, variant),
        });
        measured.min_by_key(|&(distance, _)| distance).unwrap_or((2, entity))
    };
    best(matches.into_iter().map(distance).collect())
}

/// Those with the smallest score.
fn best<S: Ord + Copy, T>(scored: Vec<(S, T)>) -> Vec<T> {
    let least = scored.iter().map(|&(score, _)| score).min();
    scored.into_iter().filter(|&(score, _)| Some(score) == least).map(|(_, item)| item).collect()
}

/// Types come first, then what is not a test.
fn selectors(entities: &[Entity]) -> Vec<String> {
    selectors_under(Selector::matches, entities)
}

/// How a selector is matched: forgivingly for a question, or strictly for an edit.
type Matching = for<'s> fn(&Selector, &'s Snapshot) -> Vec<Entity<'s>>;

fn selectors_under(matching: Matching, entities: &[Entity]) -> Vec<String> {
    let mut entities = entities.to_vec();
    entities.sort_by_cached_key(|entity| {
        (!entity.is_type(), entity.location().is_some_and(|at| at.in_test))
    });
    let selector = |(index, entity): (usize, &Entity)| {
        if index < SHORTENED_CANDIDATES {
            shortest_selector(matching, entity)
        } else {
            entity.full_name()
        }
    };
    entities.iter().enumerate().map(selector).collect()
}

/// The shortest spelling that selects this entity alone; a member's always names its type.
fn shortest_selector(matching: Matching, entity: &Entity) -> String {
    let segments = entity.segments(Qualify::Types);
    let fewest = if entity.member().is_some() { 2 } else { 1 };
    let endings =
        (fewest..=segments.len()).map(|count| segments[segments.len() - count..].join("."));
    let lists =
        [String::new(), entity.parameters(Qualify::Types), entity.parameters(Qualify::Namespaces)];
    let mut spellings: Vec<_> = endings
        .flat_map(|ending| lists.iter().map(move |list| format!("{ending}{list}")))
        .collect();
    spellings.sort_by_key(String::len);
    spellings.dedup();
    let selects_it = |written: &String| match Selector::parse(written)
        .map(|selector| matching(&selector, entity.snapshot))
        .as_deref()
    {
        Some([only]) => {
            only.variants().contains(&entity.symbol)
                || only.assembly().is_some() && only.id() == entity.id()
        }
        _ => false,
    };
    let by_name = spellings.into_iter().chain(entity.id()).find(selects_it);
    by_name.or_else(|| Some(entity.location()?.to_string())).unwrap_or_else(|| entity.full_name())
}

/// The symbols that a spelling with parameters or type parameters matches, for a search.
pub(crate) fn matching<'s>(snapshot: &'s Snapshot, written: &str) -> Option<Vec<Entity<'s>>> {
    Some(Selector::parse(written)?.matches(snapshot))
}
