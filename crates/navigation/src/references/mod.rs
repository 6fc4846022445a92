//! Every use of a symbol, and of the members through which it can be reached.
//!
//! A search has three parts:
//!
//! 1. A [`Filter`] picks the bodies that could hold a use, without binding anything.
//! 2. Those are bound, and a [`Target`] judges each name in them. A name that is bound either is
//!    the symbol or is not. One that is unresolved may be, and is then reported as a doubt.
//! 3. Text that the binder never saw is searched for the symbol's name: inactive `#if` branches,
//!    what the parser skipped, and markup. Each hit is a doubt too.

mod doubts;
mod extensions;
mod generated;
mod namesakes;
mod reference;
mod skipped;
mod target;
#[cfg(test)]
mod tests;
pub(crate) mod unlinked;
mod unspelled;

use sharpsight_semantic::{self as semantic, BodySite, FileId, Role, Symbol, Use};
use sharpsight_workspace::{BodyFacts, Control, Snapshot};

pub use self::extensions::used_extensions;
pub use self::namesakes::{ReferencesOfEach, find_references_of_each};
pub use self::reference::{Reference, ReferenceKind};
use self::target::{Match, Target};
use crate::candidates::Filter;
use crate::entity::{Entity, EntityKind, name_of};
use crate::error::{AnalysisError, ErrorKind};
use crate::location::Location;
use crate::unresolved::{self, Blindness, Cause, Unresolved};

/// What a search found, and what it could not see.
pub struct References<'s> {
    /// The sites in order of position. Each is listed once, however many frameworks compile it.
    pub found: Vec<Reference<'s>>,
    pub blindness: Blindness<'s>,
}

/// Finds the uses of an entity. Unless `direct_only` is set, these include the uses of the base and
/// interface members that can reach it, and those of its own overrides and implementations.
pub fn find_references<'s>(
    entity: Entity<'s>,
    direct_only: bool,
    control: &Control,
) -> Result<References<'s>, AnalysisError> {
    let has_no_declaration =
        crate::variables::is_variable(entity.symbol) && entity.declared_at.is_none();
    if has_no_declaration || matches!(entity.symbol, Symbol::Element(_) | Symbol::Structural(_)) {
        let message = format!(
            "the {} `{}` has no declaration whose uses could be found",
            entity.kind(),
            entity.full_name()
        );
        return Err(AnalysisError::new(ErrorKind::WrongKind, message));
    }
    let mut filter = Filter::of(entity);
    // A constructor can be used by a statement that spells nothing of it: a call of a local
    // function may create its `params` collection. So its bodies are bound whole.
    filter.is_focused = entity.kind() != EntityKind::Constructor;
    search(&Target::new(entity, direct_only), &filter, control)
}

enum Finding<'s> {
    Reference(Reference<'s>),
    Doubt(Unresolved<'s>),
}

fn search<'s>(
    target: &Target<'s>,
    filter: &Filter,
    control: &Control,
) -> Result<References<'s>, AnalysisError> {
    let snapshot = target.entity.snapshot;
    let files = target.files();
    let in_body = |site: &BodySite, facts: &BodyFacts| {
        facts.uses.iter().filter_map(|found| finding(target, site, facts, found)).collect()
    };
    let (findings, own_doubts) = rayon::join(
        || filter.scan(snapshot, &files, control, in_body),
        || doubts_of_its_own(target, filter),
    );

    let mut found = Vec::new();
    let mut doubts = Vec::new();
    for finding in findings? {
        match finding {
            Finding::Reference(reference) => found.push(reference),
            Finding::Doubt(doubt) => doubts.push(doubt),
        }
    }
    put_in_order(&mut found);

    let in_text = in_text_never_bound(snapshot, filter, &files, control)?.into_iter();
    doubts.extend(in_text.filter(|doubt| target.is_accessible_from(doubt.enclosing)));
    doubts.extend(own_doubts);
    let is_found = |at: &Location| {
        found.binary_search_by_key(&at.key(), |reference| reference.location.key()).is_ok()
    };
    let blindness = Blindness::new(snapshot, doubts, target.gaps(), is_found);
    Ok(References { found, blindness })
}

/// What one name or unspelled call in a bound body means for the search, if anything.
fn finding<'s>(
    target: &Target<'s>,
    site: &BodySite,
    facts: &BodyFacts,
    found: &Use,
) -> Option<Finding<'s>> {
    // A document that is derived from markup has scaffolding that nobody wrote.
    if target.entity.snapshot.is_scaffolding(site.place.file, found.site.start) {
        return None;
    }
    match &found.target {
        Ok(symbol) => reference(target, site, facts, found, *symbol).map(Finding::Reference),
        Err(unresolved) => doubt(target, site, facts, unresolved).map(Finding::Doubt),
    }
}

/// The reference that a use of `symbol` makes, if it is one of the target.
fn reference<'s>(
    target: &Target<'s>,
    site: &BodySite,
    facts: &BodyFacts,
    found: &Use,
    symbol: Symbol,
) -> Option<Reference<'s>> {
    let (snapshot, file) = (target.entity.snapshot, site.place.file);
    let via = match target.judge(symbol, file, found, facts)? {
        Match::Itself => None,
        Match::Relative(relative) => Some(relative),
    };
    let is_spelled = match found.role {
        Role::Name | Role::Doc | Role::Operator | Role::Index => true,
        Role::New => {
            let written = &snapshot.outline(file).text()[found.site.range()];
            !matches!(written, "new" | "this" | "base")
        }
        Role::Convert => name_of(snapshot.model(), symbol) != "op_Implicit",
        _ => matches!(symbol, Symbol::Type(_)),
    };
    let enclosing = site.owner.map(|owner| Entity::new(snapshot, owner));
    Some(Reference {
        location: Location::new(snapshot, file, found.site.start),
        kind: ReferenceKind::of(found.usage, symbol)?,
        is_implicit: !is_spelled || !snapshot.is_authored(file, found.site.start),
        via,
        enclosing,
        is_inside_itself: target.entity.is_type()
            && enclosing.is_some_and(|enclosing| enclosing.is_within(&target.itself)),
    })
}

/// The doubt that an unresolved name raises, if it could be a use of the target.
fn doubt<'s>(
    target: &Target<'s>,
    site: &BodySite,
    facts: &BodyFacts,
    unresolved: &semantic::Unresolved,
) -> Option<Unresolved<'s>> {
    let (snapshot, file) = (target.entity.snapshot, site.place.file);
    let tree = snapshot.outline(file);
    let enclosing = site.owner.map(|owner| Entity::new(snapshot, owner));
    let cause = target.doubt(unresolved, tree, facts, enclosing)?;

    // On a line with a syntax error, that is the cause to mend first.
    let line_of = |offset| tree.line_index().line(offset);
    let line = line_of(unresolved.site.start);
    let is_line_broken = facts.syntax_errors.iter().any(|error| line_of(error.start) == line);
    Some(Unresolved {
        cause: if is_line_broken { Cause::SyntaxError } else { cause },
        location: Location::new(snapshot, file, unresolved.site.start),
        enclosing,
        compilation: file.compilation,
        generator: None,
    })
}

/// Of several references at one site, the most direct is kept.
fn put_in_order(found: &mut Vec<Reference>) {
    found.sort_by_key(|reference| {
        (reference.location.key(), reference.is_implicit, reference.via.is_some(), reference.kind)
    });
    found.dedup_by_key(|reference| reference.location.key());
}

/// The keyword `operator` finds a `cref` of an operator, but says nothing of which one.
fn telling_words(filter: &Filter) -> Vec<String> {
    filter.words.iter().filter(|&word| word != "operator").cloned().collect()
}

/// A generator writes code for other frameworks that has no use which its active code lacks.
fn not_generated(snapshot: &Snapshot, files: &[FileId]) -> Vec<FileId> {
    files.iter().copied().filter(|&it| !snapshot.source(it).is_generated).collect()
}

/// Where inactive code, or text that the parser skipped, spells a name.
fn in_text_never_bound<'s>(
    snapshot: &'s Snapshot,
    filter: &Filter,
    files: &[FileId],
    control: &Control,
) -> Result<Vec<Unresolved<'s>>, AnalysisError> {
    let (words, files) = (telling_words(filter), not_generated(snapshot, files));
    let mut doubts = unresolved::in_inactive_code(snapshot, &files, &words);
    doubts.extend(skipped::lost_to_syntax_errors(snapshot, filter, &files, &words, control)?);
    Ok(doubts)
}

/// The doubts that rest on more than its name: inactive code that may use it unspelled, generated
/// code, and markup.
fn doubts_of_its_own<'s>(target: &Target<'s>, filter: &Filter) -> Vec<Unresolved<'s>> {
    let files = || not_generated(target.entity.snapshot, &target.files());
    let mut doubts = unspelled::in_inactive_code(target.entity, filter, files);
    doubts.retain(|doubt| target.is_accessible_from(doubt.enclosing));
    doubts.extend(generated::possible_use(target.entity));
    doubts.extend(target.doubts_in_markup(&telling_words(filter)));
    doubts
}
