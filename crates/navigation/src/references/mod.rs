//! Every use of a symbol, and of the members through which it can be reached.

mod extensions;
mod generated;
mod target;
#[cfg(test)]
mod tests;
pub(crate) mod unlinked;
mod unspelled;

use rayon::prelude::*;
use sharpsight_semantic::{BodySite, FileId, Role, Symbol, Usage, Use};
use sharpsight_syntax::{Span, SyntaxError, Tree};
use sharpsight_workspace::{BodyFacts, Control, Snapshot};

pub use self::extensions::used_extensions;
use crate::candidates::Filter;
use crate::detail::Extent;
use crate::entity::{Entity, EntitySet};
use crate::error::{AnalysisError, ErrorKind};
use crate::location::Location;
use crate::unresolved::{self, Blindness, Cause, Unresolved};
use target::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReferenceKind {
    Call,
    MethodGroup,
    Write,
    Read,
    Attribute,
    Base,
    New,
    Type,
    Using,
    NameOf,
    Doc,
}

impl ReferenceKind {
    /// In the order of the variants.
    pub const NAMES: [&str; 11] = [
        "call",
        "method-group",
        "write",
        "read",
        "attribute",
        "base",
        "new",
        "type",
        "using",
        "nameof",
        "doc",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// None for a declaration, which is no reference.
    fn of(usage: Usage, symbol: Symbol) -> Option<Self> {
        let is_type =
            matches!(symbol, Symbol::Type(_) | Symbol::TypeParameter(_) | Symbol::Namespace(_));
        Some(match usage {
            Usage::Declaration => return None,
            Usage::Type => Self::Type,
            Usage::Read | Usage::Write | Usage::ReadWrite if is_type => Self::Type,
            Usage::Call => Self::Call,
            Usage::MethodGroup => Self::MethodGroup,
            Usage::Read => Self::Read,
            Usage::Write | Usage::ReadWrite => Self::Write,
            Usage::New => Self::New,
            Usage::Base => Self::Base,
            Usage::Attribute => Self::Attribute,
            Usage::Using => Self::Using,
            Usage::NameOf => Self::NameOf,
            Usage::Doc => Self::Doc,
        })
    }
}

#[derive(Clone, Copy)]
pub struct Reference<'s> {
    pub location: Location<'s>,
    pub kind: ReferenceKind,
    /// Whether the source does not spell the symbol, as with `foreach` or `new()`.
    pub is_implicit: bool,
    /// The relative that the site binds to, if not the symbol itself.
    pub via: Option<Entity<'s>>,
    pub enclosing: Option<Entity<'s>>,
    /// For a type: whether the site is in its own declaration.
    pub is_inside_itself: bool,
}

pub struct References<'s> {
    /// In order of position, each site once however many frameworks compile it.
    pub found: Vec<Reference<'s>>,
    pub blindness: Blindness<'s>,
}

/// Unless `direct_only`, also the uses of the members that can reach it, and of its implementations
/// and overrides.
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
    // A call of a local function may create its `params` collection or a type argument, and spell
    // nothing of it.
    filter.is_focused = entity.kind() != "constructor";
    search(&Target::new(entity, direct_only), &filter, control)
}

/// The compiler's error for code that is past the parser's limit.
const NESTED_TOO_DEEP: u16 = 8078;

enum Finding<'s> {
    Reference(Reference<'s>),
    Unresolved(Unresolved<'s>),
}

fn search<'s>(
    target: &Target<'s>,
    filter: &Filter,
    control: &Control,
) -> Result<References<'s>, AnalysisError> {
    let (snapshot, scope, files) = (target.entity.snapshot, target.scope(), target.files());
    let itself = EntitySet::of(target.entity);
    let findings = filter.scan(snapshot, &files, control, |site, facts| {
        facts.uses.iter().filter_map(|found| finding(target, &itself, site, facts, found)).collect()
    })?;
    let (mut found, mut sites) = (Vec::new(), Vec::new());
    for finding in findings {
        match finding {
            Finding::Reference(reference) => found.push(reference),
            Finding::Unresolved(site) => sites.push(site),
        }
    }
    found.sort_by_key(|reference| {
        (reference.location.key(), reference.is_implicit, reference.via.is_some(), reference.kind)
    });
    found.dedup_by_key(|reference| reference.location.key());

    // Keywords are words too, but say nothing about text that was not bound.
    let words: Vec<_> = filter.words.iter().filter(|&word| word != "operator").cloned().collect();
    let mut unbound = unresolved::in_inactive_code(snapshot, &files, &words);
    unbound.extend(unspelled::in_inactive_code(target.entity, filter, &files));
    unbound.extend(lost_to_syntax_errors(snapshot, filter, &files, &words, control)?);
    unbound.retain(|site| target.is_accessible_from(site.enclosing));
    sites.extend(unbound);
    sites.extend(generated::sign_of_use(target.entity));
    let reach = target.reach();
    let is_in_reach = |at: &Location| {
        let holds = |extent: &Extent| {
            extent.file == at.file && (extent.start_line..=extent.end_line).contains(&at.line)
        };
        reach.as_ref().is_none_or(|extents| extents.iter().any(holds))
    };
    sites.extend(
        unresolved::in_markup(&scope, &words).into_iter().filter(|site| {
            is_in_reach(&site.location) || target.is_code_behind(site.location.file)
        }),
    );
    let is_result = |at: &Location| {
        found.binary_search_by_key(&at.key(), |reference| reference.location.key()).is_ok()
    };
    Ok(References { blindness: Blindness::new(snapshot, sites, target.gaps(), is_result), found })
}

fn finding<'s>(
    target: &Target<'s>,
    itself: &EntitySet,
    site: &BodySite,
    facts: &BodyFacts,
    found: &Use,
) -> Option<Finding<'s>> {
    let (snapshot, file) = (target.entity.snapshot, site.place.file);
    if !snapshot.is_meant(file, found.site.start) {
        return None;
    }
    let enclosing = || site.owner.map(|owner| Entity::new(snapshot, owner));
    let tree = snapshot.outline(file);
    match &found.target {
        Ok(symbol) => {
            let via = target.judge(*symbol, file, found, facts)?;
            let is_unnamed_creation = found.role == Role::New
                && matches!(&tree.text()[found.site.range()], "new" | "this" | "base");
            let is_spelled = match found.role {
                Role::Name | Role::Doc | Role::Operator | Role::Index | Role::New => {
                    !is_unnamed_creation
                }
                Role::Convert => crate::entity::name_of(snapshot.model(), *symbol) != "op_Implicit",
                _ => matches!(symbol, Symbol::Type(_)),
            };
            Some(Finding::Reference(Reference {
                location: Location::new(snapshot, file, found.site.start),
                kind: ReferenceKind::of(found.usage, *symbol)?,
                is_implicit: !is_spelled || !snapshot.is_written(file, found.site.start),
                via,
                enclosing: enclosing(),
                is_inside_itself: target.entity.is_type()
                    && enclosing().is_some_and(|enclosing| enclosing.is_within(itself)),
            }))
        }
        Err(unresolved) => target.doubt(unresolved, tree, facts, enclosing()).map(|cause| {
            let location = Location::new(snapshot, file, unresolved.site.start);
            let line = |offset| tree.line_index().line(offset);
            let is_broken = facts
                .syntax_errors
                .iter()
                .any(|error| line(error.start) == line(unresolved.site.start));
            let cause = if is_broken { Cause::SyntaxError } else { cause };
            Finding::Unresolved(Unresolved {
                cause,
                location,
                enclosing: enclosing(),
                compilation: file.compilation,
            })
        }),
    }
}

/// An unclosed comment, verbatim string or raw string.
fn swallows_the_rest(error: &SyntaxError) -> bool {
    matches!(error.code, 1035 | 1039 | 8997)
}

/// The words on lines with syntax errors that are neither bound nor declared: the parser's recovery
/// skipped them.
fn lost_to_syntax_errors<'s>(
    snapshot: &'s Snapshot,
    filter: &Filter,
    files: &[FileId],
    words: &[String],
    control: &Control,
) -> Result<Vec<Unresolved<'s>>, AnalysisError> {
    let in_file = |&file: &FileId| {
        let mut lost = Vec::new();
        let tree = snapshot.outline(file);
        let spells =
            |site: &BodySite| unresolved::mentions(tree.text(), site.span, words).next().is_some();
        let spelling = snapshot.bodies(file).iter().enumerate().filter(|(_, site)| spells(site));
        let bound: Vec<_> = spelling
            .map(|(index, site)| filter.facts(snapshot, index, site, control))
            .collect::<Result<_, _>>()?;
        let errors = tree
            .errors()
            .iter()
            .map(|error| {
                if swallows_the_rest(error) {
                    Span::new(error.span.start, tree.text().len() as u32)
                } else {
                    error.span
                }
            })
            .chain(bound.iter().flat_map(|facts| facts.syntax_errors.iter().copied()));
        let line_of = |offset| {
            tree.line_index().line_span(tree.line_index().line(offset)).unwrap_or_default()
        };
        let damaged =
            errors.map(|error| Span::new(line_of(error.start).start, line_of(error.end).end));
        for at in damaged.flat_map(|part| unresolved::mentions(tree.text(), part, words)) {
            control.check()?;
            let is_used =
                bound.iter().flat_map(|facts| &facts.uses).any(|found| found.site.start == at);
            let is_declared = || {
                snapshot
                    .model()
                    .declarations(file)
                    .iter()
                    .any(|declaration| declaration.place.name_span(tree).start == at)
                    || crate::variables::declared_at(snapshot, file, at).is_some()
            };
            if !is_used && snapshot.is_written(file, at) && !is_declared() {
                lost.push(Unresolved::new(snapshot, Cause::SyntaxError, file, at));
            }
        }
        let is_too_deep = || {
            let whole = sharpsight_syntax::parse(tree.text().clone(), &tree.options());
            whole.errors().iter().any(|error| error.code == NESTED_TOO_DEEP)
        };
        if !lost.is_empty() && is_too_deep() {
            for site in &mut lost {
                site.cause = Cause::TooDeep;
            }
        }
        Ok(lost)
    };
    let may_spell = |tree: &Tree| {
        words.iter().any(|word| tree.may_mention(word))
            || tree.errors().iter().any(swallows_the_rest)
    };
    let spelling = files.par_iter().filter(|&&file| may_spell(snapshot.outline(file)));
    Ok(spelling.map(in_file).collect::<Result<Vec<_>, AnalysisError>>()?.concat())
}
