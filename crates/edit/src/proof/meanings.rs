//! Compares what each name means before a change with what it means afterwards.
//!
//! Both sides are put in terms of the old text. A use is known by where it stood, and a symbol of
//! the source by where its declaration stood.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_navigation::{
    AnalysisError, At, Entity, Location, direct_bases, name_of, variables,
};
use sharpsight_semantic::{BodyKind, BodySite, Role, Symbol};
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use super::{Conflict, Intent};
use crate::change::Outcome;

/// A conflict that says less than any other at its place.
pub(super) const MARKUP_CHANGES: &str = "this markup would no longer mean what it does";

/// A place in a file as someone wrote it, which every compilation of the file agrees on.
pub(crate) type Spot<'s> = (&'s Path, u32);

pub(crate) fn spot(snapshot: &Snapshot, (file, offset): At) -> Spot<'_> {
    let (source, offset) = snapshot.authored_at(file, offset);
    (&source.path, offset)
}

/// Where the symbol that is used at a place is declared first; none for what is compiled.
pub(crate) fn declaration(snapshot: &Snapshot, symbol: Symbol, (file, offset): At) -> Option<At> {
    if variables::is_variable(symbol) {
        return variables::declaration_of(snapshot, symbol, file, offset);
    }
    let entity = Entity::new(snapshot, snapshot.model().written_form(symbol));
    entity.places().first().map(|&place| (place.file, entity.name_offset(place)))
}

/// What a name means, in terms that both snapshots share.
#[derive(PartialEq)]
enum Meaning<'a> {
    /// The symbol that was declared at this place.
    Declared(Spot<'a>),
    /// A symbol that the change declares.
    New,
    /// A namespace or a compiled symbol.
    Named(String),
    /// A type or element without a declaration, which is right if the names in it are.
    Structural,
    Unresolved,
    /// Of a member's own name: what it overrides and implements.
    Bases(Vec<Meaning<'a>>),
}

/// One use, or one member's bases.
struct Fact<'a> {
    /// Where it is in its own snapshot.
    at: At,
    /// A member's bases have none.
    role: Option<Role>,
    symbol: Option<Symbol>,
    meaning: Meaning<'a>,
}

/// A use that would mean something else.
pub(crate) struct Difference {
    pub conflict: Conflict,
    /// The old use, with what it means, if there is one.
    pub was: Option<(At, Symbol)>,
}

/// One snapshot's view of the code.
struct Side<'a> {
    snapshot: &'a Snapshot,
    /// For the new code, the way back to the old.
    outcome: Option<&'a Outcome>,
    /// The files all of whose bodies are compared.
    changed: FxHashSet<&'a Path>,
    intent: &'a Intent,
    control: &'a Control,
}

pub(crate) fn compare(
    (before, after): (&Snapshot, &Snapshot),
    outcome: &Outcome,
    intent: &Intent,
    control: &Control,
) -> Result<Vec<Difference>, AnalysisError> {
    let sources = outcome.sources().chain(outcome.files.iter().map(|file| file.path.as_path()));
    let changed: FxHashSet<_> = sources.filter(|_| !intent.changes_only_names).collect();
    let old = Side { snapshot: before, outcome: None, changed: changed.clone(), intent, control }
        .facts()?;
    let new = Side { snapshot: after, outcome: Some(outcome), changed, intent, control }.facts()?;

    let mut found = Vec::new();
    let is_intended = |&(path, offset): &Spot| intent.rebound.contains(&(path.to_owned(), offset));
    let is_at_edge =
        |&(path, offset): &Spot| !intent.changes_only_names && outcome.starts_copy(path, offset);
    for (place, facts) in old.iter().filter(|((path, offset), _)| outcome.survives(path, *offset)) {
        let successors = new.get(place).map_or(&[][..], Vec::as_slice);
        for fact in facts {
            if let Some(successor) = departure(fact, facts, successors, is_at_edge(place))
                && !is_intended(place)
                && !(intent.binds_more && follows_from_binding_more(before, fact, successor))
            {
                let message = describe((before, fact), (after, successor));
                let conflict = Conflict::at(Location::new(before, fact.at.0, fact.at.1), message);
                found.push(Difference {
                    conflict,
                    was: fact.symbol.map(|symbol| (fact.at, symbol)),
                });
            }
        }
    }
    // A discard is no use of anything, and a conversion of the language calls nothing.
    for (place, facts) in &new {
        let predecessors = old.get(place).map_or(&[][..], Vec::as_slice);
        let is_fresh = |fact: &&Fact| predecessors.iter().all(|old| old.role != fact.role);
        for fact in facts.iter().filter(is_fresh) {
            let at = Location::new(after, fact.at.0, fact.at.1);
            let message = match (fact.role, fact.symbol) {
                (Some(Role::Name), Some(_)) if at.name() == "_" => {
                    "this `_` would no longer be a discard".to_owned()
                }
                (Some(Role::Convert | Role::Operator), Some(symbol))
                    if !is_at_edge(place) && !is_intended(place) && !intent.binds_more =>
                {
                    format!("this would call {}", Entity::new(after, symbol).full_name())
                }
                _ => continue,
            };
            found.push(Difference { conflict: Conflict::at(at, message), was: None });
        }
    }
    Ok(found)
}

/// Whether a use was unresolved, or is of a member and still binds. With a type that was unknown or
/// a member that was missing, another overload or an override may now be chosen.
fn follows_from_binding_more(before: &Snapshot, old: &Fact, new: Option<&Fact>) -> bool {
    match old.symbol {
        Some(symbol @ Symbol::Member(_)) => {
            !Entity::new(before, symbol).is_extension() && new.is_some_and(|it| it.symbol.is_some())
        }
        other => other.is_none(),
    }
}

/// Whether source spells a use, so that it goes wherever its text goes. A conversion, or the
/// `GetEnumerator` of a `foreach`, belongs to the text around the expression at which it stands.
fn is_spelled(role: Option<Role>) -> bool {
    matches!(role, Some(Role::Name | Role::Doc | Role::New | Role::Operator | Role::Index))
}

/// Gives `Some` if an old fact no longer holds, with the new one that stands in its place, if any.
/// `old` and `new` are all the facts at its place.
fn departure<'f, 'a>(
    fact: &Fact<'a>,
    old: &[Fact<'a>],
    new: &'f [Fact<'a>],
    is_at_edge: bool,
) -> Option<Option<&'f Fact<'a>>> {
    if is_at_edge && fact.role.is_some() && !is_spelled(fact.role) {
        return None;
    }
    // Code that has moved to another project has no successor in its own compilation.
    let has_stayed = new.iter().any(|other| other.at.0.compilation == fact.at.0.compilation);
    let is_peer = |other: &&Fact| {
        other.role == fact.role && (!has_stayed || other.at.0.compilation == fact.at.0.compilation)
    };
    let successors: Vec<_> = new.iter().filter(is_peer).collect();
    let peers: Vec<_> = old.iter().filter(is_peer).collect();
    match successors[..] {
        // What was unresolved may change its cause, and a declaration may become a local one.
        [] => (fact.meaning != Meaning::Unresolved && fact.role.is_some()).then_some(None),
        // A `nameof` stands for all its overloads, and markup has several uses at one place.
        [first, ..] if has_stayed && peers.len() > 1 => {
            successors.iter().all(|other| other.meaning != fact.meaning).then_some(Some(first))
        }
        // Each copy of a use must keep its meaning.
        _ => successors
            .into_iter()
            .find(|other| peers.iter().all(|peer| peer.meaning != other.meaning))
            .map(Some),
    }
}

fn describe((before, old): (&Snapshot, &Fact), (after, new): (&Snapshot, Option<&Fact>)) -> String {
    let was = old.symbol.map(|symbol| Entity::new(before, symbol));
    if old.role.is_none() {
        let name = was.map(|member| member.short_name()).unwrap_or_default();
        return format!("{name} would override or implement other members than now");
    }
    // The C# that is derived from markup has variables of its own, which nobody wrote.
    if matches!(old.symbol, Some(Symbol::Local { .. } | Symbol::LambdaParameter { .. }))
        && !before.is_authored(old.at.0, old.at.1)
    {
        return MARKUP_CHANGES.to_owned();
    }
    let would_be = new.and_then(|new| new.symbol).map(|symbol| Entity::new(after, symbol));
    let read_alike = was.map(|it| it.full_name()) == would_be.map(|it| it.full_name());
    let spell = |entity: Entity| match read_alike {
        true => format!("the {} {}", entity.kind(), entity.full_name()),
        false => entity.full_name(),
    };
    let before = was.map_or("is unresolved".to_owned(), |it| format!("means {}", spell(it)));
    let after = would_be.map_or("no longer bind".to_owned(), |it| format!("mean {}", spell(it)));
    format!("this {before}, and would {after}")
}

impl<'a> Side<'a> {
    /// The facts of the bodies at stake, by where their text stood before the change.
    fn facts(&self) -> Result<FxHashMap<Spot<'a>, Vec<Fact<'a>>>, AnalysisError> {
        let (snapshot, filter) = (self.snapshot, &self.intent.filter);
        let mut bodies = Vec::new();
        // The file for a project's `Using` items is written anew from the project file.
        let is_derived = |source: &SourceFile| {
            source.is_generated
                || source.is_synthetic && source.origin.is_none() && source.derivation.is_none()
        };
        for source in snapshot.files().iter().filter(|source| !is_derived(source)) {
            let is_changed = self.changed.contains(source.path.as_path());
            for &file in source
                .ids
                .iter()
                .filter(|&&it| is_changed || filter.accepts_file(it, snapshot.outline(it)))
            {
                let is_at_stake = |site| {
                    is_changed
                        || filter.accepts_body(snapshot.model(), snapshot.outline(file), site)
                };
                bodies.extend(
                    snapshot.bodies(file).iter().enumerate().filter(|&(_, site)| is_at_stake(site)),
                );
            }
        }
        let found: Result<Vec<_>, AnalysisError> =
            bodies.into_par_iter().map(|(index, site)| self.facts_in(index, site)).collect();
        let mut by_place = FxHashMap::<_, Vec<_>>::default();
        for (place, fact) in found?.into_iter().flatten() {
            by_place.entry(place).or_default().push(fact);
        }
        Ok(by_place)
    }

    fn facts_in(
        &self,
        index: usize,
        site: &BodySite,
    ) -> Result<Vec<(Spot<'a>, Fact<'a>)>, AnalysisError> {
        let (snapshot, file) = (self.snapshot, site.place.file);
        let mut found = Vec::new();
        for used in
            snapshot.facts(file, index, self.control)?.uses.iter().filter(|it| it.role != Role::Var)
        {
            let Some(place) = self.old_place((file, used.at)) else { continue };
            let (at, symbol) = ((file, used.site.start), used.target.as_ref().ok().copied());
            // The code for a tag spells the namespace of its type, which may have moved.
            if matches!(symbol, Some(Symbol::Namespace(_))) && !snapshot.is_authored(file, used.at)
            {
                continue;
            }
            let meaning = symbol.map_or(Meaning::Unresolved, |symbol| self.meaning(symbol, at));
            found.push((place, Fact { at, role: Some(used.role), symbol, meaning }));
        }
        // A member must go on overriding and implementing the same members, though no use shows that.
        if let (BodyKind::Header, Some(symbol @ Symbol::Member(id)), false) =
            (site.kind, site.owner, self.intent.changes_bases)
            && let at = (file, site.place.name_span(snapshot.outline(file)).start)
            && let Some(place) = self.old_place(at)
        {
            let bases = direct_bases(snapshot.model(), id).into_iter();
            let meaning =
                Meaning::Bases(bases.map(|base| self.meaning(Symbol::Member(base), at)).collect());
            found.push((place, Fact { at, role: None, symbol: Some(symbol), meaning }));
        }
        Ok(found)
    }

    fn old_place(&self, at: At) -> Option<Spot<'a>> {
        let (path, offset) = spot(self.snapshot, at);
        let Some(outcome) = self.outcome else { return Some((path, offset)) };
        // The class of a markup file stands at the file's start, whatever is inserted there.
        let is_of_whole_file = offset == 0 && !self.snapshot.is_authored(at.0, at.1);
        outcome.origin_of(path, offset).or(is_of_whole_file.then_some((path, 0)))
    }

    fn meaning(&self, symbol: Symbol, used_at: At) -> Meaning<'a> {
        match symbol {
            Symbol::Element(_) | Symbol::Structural(_) => return Meaning::Structural,
            Symbol::Namespace(name) => return Meaning::Named(self.namespace(name.as_str())),
            _ => {}
        }
        // The `T` of `cref="List{T}"` is declared there, whatever type stands around the comment.
        if let Symbol::TypeParameter(id) = symbol
            && self.snapshot.model().type_param(id).owner.symbol().is_none()
            && self
                .snapshot
                .outline(used_at.0)
                .doc_comments()
                .any(|(it, _)| it.span.contains(used_at.1))
        {
            return Meaning::Structural;
        }
        if let Some(declared) = declaration(self.snapshot, symbol, used_at) {
            return self.old_place(declared).map_or(Meaning::New, Meaning::Declared);
        }
        if matches!(symbol, Symbol::TypeParameter(_)) {
            return Meaning::Structural;
        }
        let model = self.snapshot.model();
        Meaning::Named(model.doc_id(symbol).unwrap_or_else(|| name_of(model, symbol).to_string()))
    }

    /// The name that a namespace has afterwards. Renaming `Shop.Carts` to `Shop.Baskets` also turns
    /// `Shop.Carts.Rules` into `Shop.Baskets.Rules`.
    fn namespace(&self, name: &str) -> String {
        if let (None, Some((old, new))) = (self.outcome, &self.intent.renamed_namespace)
            && let Some(inner) = name.strip_prefix(old)
            && (inner.is_empty() || inner.starts_with('.'))
        {
            return format!("{new}{inner}");
        }
        name.to_owned()
    }
}
