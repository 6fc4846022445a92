//! Applies the edits in memory and binds again: every name must mean what it meant.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sharpsight_check::new_errors;
use sharpsight_navigation::{AnalysisError, At, Entity, Filter, Location, direct_bases, name_of};
use sharpsight_semantic::{BodyKind, FileId, Role, Symbol, Use};
use sharpsight_workspace::write::{Replacement, replaced};
use sharpsight_workspace::{Control, Edit, Snapshot};

use super::group::{Group, Spot, declaration, spot};
use super::sites::Sites;
use super::{Conflict, Move, NameEdit};

#[derive(Default)]
pub(super) struct Outcome {
    pub conflicts: Vec<Conflict>,
    /// Uses of tuple elements and anonymous types' members that took their name from a renamed
    /// symbol.
    pub projections: Vec<At>,
}

/// What a name means, in terms that both snapshots share.
#[derive(PartialEq)]
enum Meaning<'a> {
    Declared(Spot<'a>),
    Named(String),
    /// A type or element without a declaration, which is right if the names in it are.
    Structural,
    Unresolved,
}

struct Proof<'a> {
    group: &'a Group<'a>,
    sites: &'a Sites<'a>,
    moves: &'a [Move],
    after: &'a Snapshot,
}

pub(super) fn check(
    group: &Group,
    sites: &Sites,
    moves: &[Move],
    control: &Control,
) -> Result<Outcome, AnalysisError> {
    let before = group.snapshot;
    let after = before.with_edits(&overlay(before, sites, moves), control)?;
    let proof = Proof { group, sites, moves, after: &after };
    let mut filter = Filter::of_words(
        [group.words(|member| &member.old), group.words(|member| &member.new)].concat(),
    );
    for id in group.members.iter().filter_map(|member| member.entity.member()) {
        filter.features |= [&group.old, &group.new]
            .into_iter()
            .map(|name| sharpsight_navigation::unspelled_uses(before.model(), id, name))
            .collect();
    }
    let files: FxHashMap<_, _> = after
        .files()
        .iter()
        .flat_map(|file| file.ids.iter().map(|id| ((file.path.as_path(), id.compilation), *id)))
        .collect();
    let compare = |&file: &FileId| match files
        .get(&(proof.moved(&before.source(file).path), file.compilation))
    {
        Some(&twin) => proof.file(file, twin, &filter, control),
        None => {
            let message = "the project would not have the file under its new name: it lists its \
                           files"
                .to_owned();
            Ok(Outcome {
                conflicts: vec![Conflict::at(Location::new(before, file, 0), message)],
                ..Outcome::default()
            })
        }
    };
    let is_at_stake = |&&file: &&FileId| {
        !before.source(file).is_generated && filter.accepts_file(file, before.outline(file))
    };
    let mut outcome = Outcome::default();
    for part in
        sites.files.par_iter().filter(is_at_stake).map(compare).collect::<Result<Vec<_>, _>>()?
    {
        outcome.conflicts.extend(part.conflicts);
        outcome.projections.extend(part.projections);
    }
    if outcome.projections.is_empty() {
        let lines: FxHashSet<_> = outcome
            .conflicts
            .iter()
            .map(|conflict| (conflict.file.clone(), conflict.line))
            .collect();
        let errors = new_errors(before, &after, control)?
            .found
            .into_iter()
            .filter(|error| !lines.contains(&(error.file.clone(), error.line)));
        let conflict = |error: sharpsight_check::Diagnostic| Conflict {
            message: format!("{} {}", error.code, error.message),
            file: error.file,
            line: error.line,
            column: error.column,
        };
        outcome.conflicts.extend(errors.map(conflict));
    }
    Ok(outcome)
}

fn overlay(snapshot: &Snapshot, sites: &Sites, moves: &[Move]) -> Vec<Edit> {
    let edits: Vec<&NameEdit> = sites.edits.0.values().collect();
    let mut texts: FxHashMap<&Path, String> = FxHashMap::default();
    for edits in edits.chunk_by(|a, b| a.source.path == b.source.path) {
        let replacements: Vec<_> = edits
            .iter()
            .map(|edit| Replacement { span: edit.span, text: edit.text.clone() })
            .collect();
        texts.insert(&edits[0].source.path, replaced(&edits[0].source.text, &replacements));
    }
    let mut overlay = Vec::new();
    for Move { from, to } in moves {
        let edited = texts.remove(from.as_path()).map(|text| Edit::text(to, &text));
        overlay.push(Edit::deletion(from));
        overlay.extend(edited.or_else(|| Some(Edit::bytes(to, snapshot.disk().read(from).ok()?))));
    }
    overlay.extend(texts.into_iter().map(|(path, text)| Edit::text(path, &text)));
    overlay
}

impl<'a> Proof<'a> {
    fn moved(&self, path: &'a Path) -> &'a Path {
        self.moves.iter().find(|moved| moved.from == path).map_or(path, |moved| &moved.to)
    }

    fn shifted(&self, (path, offset): Spot<'a>) -> Spot<'a> {
        let earlier = self.sites.edits.0.range((path, 0)..(path, offset)).map(|(_, edit)| edit);
        let growth: i64 =
            earlier.map(|edit| edit.text.len() as i64 - i64::from(edit.span.len())).sum();
        (self.moved(path), offset.saturating_add_signed(growth as i32))
    }

    fn meaning(&self, snapshot: &'a Snapshot, symbol: Option<Symbol>, at: At) -> Meaning<'a> {
        let is_before = !std::ptr::eq(snapshot, self.after);
        match symbol {
            None => Meaning::Unresolved,
            Some(Symbol::Element(_) | Symbol::Structural(_)) => Meaning::Structural,
            Some(Symbol::Namespace(name)) => {
                let subject = self.group.members[0].entity;
                let rest = name
                    .strip_prefix(subject.name())
                    .filter(|rest| rest.is_empty() || rest.starts_with('.'));
                Meaning::Named(match rest.filter(|_| is_before && subject.kind() == "namespace") {
                    Some(rest) => format!(
                        "{}{}{rest}",
                        &subject.name()[..subject.name().len() - self.group.old.len()],
                        self.group.new
                    ),
                    None => name.to_string(),
                })
            }
            Some(symbol) => match declaration(snapshot, symbol, at).map(|at| spot(snapshot, at)) {
                Some(declared) => {
                    Meaning::Declared(if is_before { self.shifted(declared) } else { declared })
                }
                None if matches!(symbol, Symbol::TypeParameter(_)) => Meaning::Structural,
                None => Meaning::Named(
                    snapshot
                        .model()
                        .doc_id(symbol)
                        .unwrap_or_else(|| name_of(snapshot.model(), symbol).to_string()),
                ),
            },
        }
    }

    fn file(
        &self,
        file: FileId,
        twin: FileId,
        filter: &Filter,
        control: &Control,
    ) -> Result<Outcome, AnalysisError> {
        let (before, after, mut outcome) = (self.group.snapshot, self.after, Outcome::default());
        let (old_sites, new_sites) = (before.bodies(file), after.bodies(twin));
        if old_sites.len() != new_sites.len() {
            outcome.conflicts.push(Conflict::at(
                Location::new(before, file, 0),
                "the file would declare something else".to_owned(),
            ));
            return Ok(outcome);
        }
        for (index, (old, new)) in
            old_sites.iter().zip(new_sites).enumerate().filter(|(_, (old, _))| {
                filter.accepts_body(before.model(), before.outline(file), old)
            })
        {
            let (then, now) =
                (before.facts(file, index, control)?, after.facts(twin, index, control)?);
            self.body((file, &then.uses), (twin, &now.uses), &mut outcome);
            if let (BodyKind::Header, Some(Symbol::Member(old_id)), Some(Symbol::Member(new_id))) =
                (old.kind, old.owner, new.owner)
            {
                let bases = |snapshot: &'a Snapshot, id, file| -> Vec<_> {
                    direct_bases(snapshot.model(), id)
                        .into_iter()
                        .map(|base| self.meaning(snapshot, Some(Symbol::Member(base)), (file, 0)))
                        .collect()
                };
                if bases(before, old_id, file) != bases(after, new_id, twin) {
                    let entity = Entity::new(before, Symbol::Member(old_id));
                    let message = format!(
                        "{} would override or implement other members than now",
                        entity.short_name()
                    );
                    outcome.conflicts.extend(entity.location().map(|at| Conflict::at(at, message)));
                }
            }
        }
        Ok(outcome)
    }

    fn body(
        &self,
        (file, then): (FileId, &[Use]),
        (twin, now): (FileId, &[Use]),
        outcome: &mut Outcome,
    ) {
        let (before, after) = (self.group.snapshot, self.after);
        let mut later = FxHashMap::<_, Vec<&Use>>::default();
        now.iter()
            .for_each(|found| later.entry(spot(after, (twin, found.at))).or_default().push(found));
        let describe = |snapshot, symbol| Entity::new(snapshot, symbol).full_name();
        for found in then.iter().filter(|found| found.role != Role::Var) {
            let (at, symbol) = ((file, found.site.start), found.target.as_ref().ok().copied());
            let here = later
                .get(&self.shifted(spot(before, (file, found.at))))
                .map_or(&[][..], Vec::as_slice);
            let mut rivals = here.iter().filter(|it| it.role == found.role);
            let meant = self.meaning(before, symbol, at);
            let means_the_same = |it: &&Use| {
                self.meaning(after, it.target.as_ref().ok().copied(), (twin, it.site.start))
                    == meant
            };
            // What was unresolved for its own reasons may change its cause, but must not come to
            // mean the renamed symbol.
            let is_still_unbound = symbol.is_none() && rivals.clone().all(|it| it.target.is_err());
            if is_still_unbound
                || rivals.clone().any(means_the_same)
                || self.sites.shared.contains(&spot(before, at))
            {
                continue;
            }
            if matches!(symbol, Some(Symbol::Element(name)) if name == self.group.old.as_str())
                && !self.sites.edits.0.contains_key(&spot(before, at))
            {
                outcome.projections.push(at);
            }
            let was = symbol.map_or_else(
                || "is unresolved".to_owned(),
                |symbol| format!("means {}", describe(before, symbol)),
            );
            let message = match rivals.find_map(|it| it.target.as_ref().ok()) {
                Some(&other) => format!("this {was}, and would mean {}", describe(after, other)),
                None => format!("this {was}, and would no longer bind"),
            };
            outcome
                .conflicts
                .push(Conflict::at(Location::new(before, file, found.site.start), message));
        }
    }
}
