//! Applies the edits in memory and binds again: every name must mean what it meant.

use std::collections::BTreeMap;
use std::path::Path;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_check::{Change, new_errors};
use sharpsight_navigation::{
    AnalysisError, At, Entity, EntityKind, Filter, Location, direct_bases, name_of, unspelled_uses,
};
use sharpsight_semantic::{BodyKind, BodySite, FileId, Role, Symbol, Use};
use sharpsight_workspace::write::replaced;
use sharpsight_workspace::{Control, Edit, Snapshot};

use super::group::{Group, Spot, declaration, spot};
use super::sites::Sites;
use super::{Conflict, Edits, Move, NameEdit};

/// A conflict that says less than any other at its place.
pub(super) const MARKUP_CHANGES: &str = "this markup would no longer mean what it does";

#[derive(Default)]
pub(super) struct Outcome {
    pub conflicts: Vec<Conflict>,
    /// The uses of tuple elements and anonymous types' members that took their name from a renamed
    /// symbol, as `row.Total` does after `var row = new { cart.Total }`. They need edits too.
    pub projections: Vec<At>,
}

impl Outcome {
    fn of_conflict(at: Location, message: &str) -> Self {
        Self { conflicts: vec![Conflict::at(at, message.to_owned())], projections: Vec::new() }
    }
}

/// What a name means, in terms that both snapshots share.
#[derive(PartialEq)]
enum Meaning<'a> {
    /// The symbol that is declared at this place of the edited files.
    Declared(Spot<'a>),
    /// A namespace or a compiled symbol.
    Named(String),
    /// A type or element without a declaration, which is right if the names in it are.
    Structural,
    Unresolved,
}

/// The code before the edits, or after them.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Before,
    After,
}

/// One file in one compilation, on both sides.
#[derive(Clone, Copy)]
struct Twins {
    before: FileId,
    after: FileId,
}

struct Proof<'a> {
    group: &'a Group<'a>,
    sites: &'a Sites<'a>,
    moves: &'a [Move],
    before: &'a Snapshot,
    after: &'a Snapshot,
    /// It accepts the files and bodies in which a meaning could change.
    filter: Filter,
    control: &'a Control,
}

/// Also gives the solution as it would be after the edits.
pub(super) fn check(
    group: &Group,
    sites: &Sites,
    moves: &[Move],
    control: &Control,
) -> Result<(Outcome, Arc<Snapshot>), AnalysisError> {
    let before = group.snapshot;
    let after = renamed_snapshot(before, sites, moves, control)?;
    let proof =
        Proof { group, sites, moves, before, after: &after, filter: filter(group), control };
    let mut outcome = proof.compare_files()?;
    // While projections lack their edits, there are errors that the next round will not have.
    if outcome.projections.is_empty() {
        proof.add_new_errors(&mut outcome.conflicts)?;
    }
    Ok((outcome, after))
}

/// Accepts code that spells an old or a new name, or may use one unspelled, as `foreach` uses
/// `GetEnumerator`.
fn filter(group: &Group) -> Filter {
    let mut filter = Filter::of_words([group.old_words(), group.new_words()].concat());
    for id in group.members.iter().filter_map(|member| member.entity.member()) {
        for name in [&group.old, &group.new] {
            filter.features |= unspelled_uses(group.snapshot.model(), id, name);
        }
    }
    filter
}

/// The solution as the rename would leave it, after a build.
pub(super) fn renamed_snapshot(
    before: &Snapshot,
    sites: &Sites,
    moves: &[Move],
    control: &Control,
) -> Result<Arc<Snapshot>, AnalysisError> {
    let outputs = new_texts(&sites.output_edits).into_iter();
    let outputs = outputs.map(|(path, text)| (path.to_owned(), text)).collect();
    Ok(before.with_edits_and_outputs(&overlay(before, sites, moves), outputs, control)?)
}

fn new_texts<'s>(edits: &Edits<'s>) -> BTreeMap<&'s Path, String> {
    let edits: Vec<&NameEdit> = edits.in_sources.values().collect();
    let mut texts = BTreeMap::new();
    for in_file in edits.chunk_by(|a, b| a.source.path == b.source.path) {
        let source = in_file[0].source;
        let replacements: Vec<_> = in_file.iter().map(|edit| edit.replacement()).collect();
        texts.insert(source.path.as_path(), replaced(&source.text, &replacements));
    }
    texts
}

/// The rename as whole files, to lay over the snapshot.
fn overlay(snapshot: &Snapshot, sites: &Sites, moves: &[Move]) -> Vec<Edit> {
    let mut texts = new_texts(&sites.edits);
    let mut overlay = Vec::new();
    for Move { from, to } in moves {
        overlay.push(Edit::deletion(from));
        if let Some(text) = texts.remove(from.as_path()) {
            overlay.push(Edit::text(to, &text));
        } else if let Ok(bytes) = snapshot.disk().read(from) {
            overlay.push(Edit::bytes(to, bytes));
        }
    }
    overlay.extend(texts.into_iter().map(|(path, text)| Edit::text(path, &text)));
    for (path, file) in &sites.edits.in_other_files {
        overlay.push(Edit::text(path, &replaced(&file.text, &file.replacements())));
    }
    overlay
}

impl<'a> Proof<'a> {
    fn compare_files(&self) -> Result<Outcome, AnalysisError> {
        let before = self.before;
        let mut files_after = FxHashMap::default();
        for file in self.after.files() {
            for &id in &file.ids {
                files_after.insert((file.path.as_path(), id.compilation), id);
            }
        }
        let is_at_stake = |&&file: &&FileId| {
            !before.source(file).is_generated
                && self.filter.accepts_file(file, before.outline(file))
        };
        let compare = |&file: &FileId| match files_after
            .get(&(self.moved(&before.source(file).path), file.compilation))
        {
            Some(&twin) => self.compare_file(Twins { before: file, after: twin }),
            None => Ok(Outcome::of_conflict(
                Location::new(before, file, 0),
                "the project would not have the file under its new name: it lists its files",
            )),
        };
        let files = self.sites.files.par_iter().filter(is_at_stake);
        let parts: Vec<_> = files.map(compare).collect::<Result<_, _>>()?;
        let mut outcome = Outcome::default();
        for part in parts {
            outcome.conflicts.extend(part.conflicts);
            outcome.projections.extend(part.projections);
        }
        Ok(outcome)
    }

    /// Adds the errors that the edits bring, on the lines that have no conflict yet.
    fn add_new_errors(&self, conflicts: &mut Vec<Conflict>) -> Result<(), AnalysisError> {
        let mut errors = new_errors(self.before, self.after, Change::Rename, self.control)?.found;
        let lines: FxHashSet<_> = conflicts.iter().map(|it| (it.file.as_str(), it.line)).collect();
        errors.retain(|error| !lines.contains(&(error.file.as_str(), error.line)));
        conflicts.extend(errors.into_iter().map(|error| Conflict {
            message: format!("{} {}", error.code, error.message),
            file: error.file,
            line: error.line,
            column: error.column,
        }));
        Ok(())
    }

    /// A rename adds and removes no declaration, so the bodies of a file pair up by position.
    fn compare_file(&self, file: Twins) -> Result<Outcome, AnalysisError> {
        let (before, after) = (self.before, self.after);
        let old_bodies = before.bodies(file.before);
        let new_bodies = after.bodies(file.after);
        if old_bodies.len() != new_bodies.len() {
            let at = Location::new(before, file.before, 0);
            return Ok(Outcome::of_conflict(at, "the file would declare something else"));
        }
        let mut outcome = Outcome::default();
        for (index, (old, new)) in old_bodies.iter().zip(new_bodies).enumerate() {
            if !self.filter.accepts_body(before.model(), before.outline(file.before), old) {
                continue;
            }
            let old_uses = &before.facts(file.before, index, self.control)?.uses;
            let new_uses = &after.facts(file.after, index, self.control)?.uses;
            self.compare_uses(file, old_uses, new_uses, &mut outcome);
            outcome.conflicts.extend(self.captured_discards(file, old_uses, new_uses));
            outcome.conflicts.extend(self.compare_bases(file, old, new));
        }
        Ok(outcome)
    }

    /// A member must go on overriding and implementing the same members, though no use shows that.
    fn compare_bases(&self, file: Twins, old: &BodySite, new: &BodySite) -> Option<Conflict> {
        let (BodyKind::Header, Some(Symbol::Member(old_id)), Some(Symbol::Member(new_id))) =
            (old.kind, old.owner, new.owner)
        else {
            return None;
        };
        let bases = |side, id, file| -> Vec<_> {
            let bases = direct_bases(self.snapshot(side).model(), id).into_iter();
            bases.map(|base| self.meaning(side, Symbol::Member(base), (file, 0))).collect()
        };
        if bases(Side::Before, old_id, file.before) == bases(Side::After, new_id, file.after) {
            return None;
        }
        let member = Entity::new(self.before, Symbol::Member(old_id));
        let name = member.short_name();
        let message = format!("{name} would override or implement other members than now");
        Some(Conflict::at(member.location()?, message))
    }

    fn compare_uses(&self, file: Twins, old_uses: &[Use], new_uses: &[Use], outcome: &mut Outcome) {
        let mut by_spot = FxHashMap::<Spot, Vec<&Use>>::default();
        for new in new_uses {
            by_spot.entry(spot(self.after, (file.after, new.at))).or_default().push(new);
        }
        for old in old_uses.iter().filter(|old| old.role != Role::Var) {
            let there = by_spot.get(&self.shifted(spot(self.before, (file.before, old.at))));
            let mut successors = there.into_iter().flatten().filter(|new| new.role == old.role);
            let meant = self.meaning_of_use(Side::Before, file.before, old);
            let keeps_meaning = successors
                .clone()
                .any(|new| self.meaning_of_use(Side::After, file.after, new) == meant);
            // What was unresolved may change its cause, but must not come to mean something.
            let stays_unbound =
                old.target.is_err() && successors.clone().all(|new| new.target.is_err());
            if keeps_meaning || stays_unbound {
                continue;
            }
            let at = (file.before, old.site.start);
            let authored_at = spot(self.before, at);
            if self.sites.exempt.contains(&authored_at) {
                continue;
            }
            if matches!(old.target, Ok(Symbol::Element(name)) if name == self.group.old.as_str())
                && !self.sites.edits.in_sources.contains_key(&authored_at)
            {
                outcome.projections.push(at);
            }
            let new_symbol = successors.find_map(|new| new.target.as_ref().ok());
            let location = Location::new(self.before, file.before, old.site.start);
            // The C# that is derived from markup has variables of its own, which nobody wrote.
            let message = match old.target {
                Ok(Symbol::Local { .. } | Symbol::LambdaParameter { .. })
                    if !self.before.is_authored(file.before, old.site.start) =>
                {
                    MARKUP_CHANGES.to_owned()
                }
                _ => self.describe(old, new_symbol),
            };
            outcome.conflicts.push(Conflict::at(location, message));
        }
    }

    /// A discard is no use of anything, but once something is called `_`, `_ = 2;` assigns to it.
    fn captured_discards(&self, file: Twins, old_uses: &[Use], new_uses: &[Use]) -> Vec<Conflict> {
        if self.group.new != "_" {
            return Vec::new();
        }
        let was_a_use: FxHashSet<Spot> = old_uses
            .iter()
            .map(|old| self.shifted(spot(self.before, (file.before, old.at))))
            .collect();
        let mut conflicts = Vec::new();
        for new in new_uses.iter().filter(|new| new.role == Role::Name) {
            if !was_a_use.contains(&spot(self.after, (file.after, new.at))) {
                let at = Location::new(self.after, file.after, new.at);
                conflicts
                    .push(Conflict::at(at, "this `_` would no longer be a discard".to_owned()));
            }
        }
        conflicts
    }

    fn describe(&self, old: &Use, new_symbol: Option<&Symbol>) -> String {
        let was = old.target.as_ref().ok().map(|&symbol| Entity::new(self.before, symbol));
        let would_be = new_symbol.map(|&symbol| Entity::new(self.after, symbol));
        let read_alike = was.map(|it| it.full_name()) == would_be.map(|it| it.full_name());
        let spell = |entity: Entity| {
            if read_alike {
                format!("the {} {}", entity.kind(), entity.full_name())
            } else {
                entity.full_name()
            }
        };
        let before = was.map_or("is unresolved".to_owned(), |it| format!("means {}", spell(it)));
        let after =
            would_be.map_or("no longer bind".to_owned(), |it| format!("mean {}", spell(it)));
        format!("this {before}, and would {after}")
    }

    fn snapshot(&self, side: Side) -> &'a Snapshot {
        match side {
            Side::Before => self.before,
            Side::After => self.after,
        }
    }

    fn meaning_of_use(&self, side: Side, file: FileId, used: &Use) -> Meaning<'a> {
        match used.target {
            Ok(symbol) => self.meaning(side, symbol, (file, used.site.start)),
            Err(_) => Meaning::Unresolved,
        }
    }

    fn meaning(&self, side: Side, symbol: Symbol, used_at: At) -> Meaning<'a> {
        let snapshot = self.snapshot(side);
        match symbol {
            Symbol::Element(_) | Symbol::Structural(_) => return Meaning::Structural,
            Symbol::Namespace(name) if side == Side::Before => {
                return Meaning::Named(self.renamed_namespace(name.as_str()));
            }
            Symbol::Namespace(name) => return Meaning::Named(name.to_string()),
            _ => {}
        }
        if let Some(declared) = declaration(snapshot, symbol, used_at) {
            let declared = spot(snapshot, declared);
            return match side {
                Side::Before => Meaning::Declared(self.shifted(declared)),
                Side::After => Meaning::Declared(declared),
            };
        }
        if matches!(symbol, Symbol::TypeParameter(_)) {
            return Meaning::Structural;
        }
        let model = snapshot.model();
        Meaning::Named(model.doc_id(symbol).unwrap_or_else(|| name_of(model, symbol).to_string()))
    }

    /// The name that a namespace will have. Renaming `Shop.Carts` to `Baskets` also turns
    /// `Shop.Carts.Rules` into `Shop.Baskets.Rules`.
    fn renamed_namespace(&self, name: &str) -> String {
        let subject = self.group.subject();
        let renamed = subject.name();
        if subject.kind() == EntityKind::Namespace
            && let Some(inner) = name.strip_prefix(renamed)
            && (inner.is_empty() || inner.starts_with('.'))
        {
            let outer = &renamed[..renamed.len() - self.group.old.len()];
            return format!("{outer}{}{inner}", self.group.new);
        }
        name.to_owned()
    }

    /// The path that a file will have.
    fn moved(&self, path: &'a Path) -> &'a Path {
        self.moves.iter().find(|moved| moved.from == path).map_or(path, |moved| &moved.to)
    }

    /// Where a place will be, once the edits before it are made.
    fn shifted(&self, (path, offset): Spot<'a>) -> Spot<'a> {
        let all = [&self.sites.edits, &self.sites.output_edits].into_iter();
        let earlier = all.flat_map(|edits| edits.in_sources.range((path, 0)..(path, offset)));
        let growth: i64 =
            earlier.map(|(_, edit)| edit.text.len() as i64 - i64::from(edit.span.len())).sum();
        (self.moved(path), offset.saturating_add_signed(growth as i32))
    }
}
