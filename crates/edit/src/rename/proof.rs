//! Makes a change of a rename's edits, and has that proved.

use std::sync::Arc;

use sharpsight_check::{Change, changes_at_stake};
use sharpsight_navigation::{AnalysisError, At, EntityKind, Filter, Location, unspelled_uses};
use sharpsight_semantic::Symbol;
use sharpsight_workspace::{Control, Snapshot};

use super::group::Group;
use super::sites::Sites;
use super::{Conflict, Move, refusal};
use crate::change::{Fate, Original, SourceChange, Text, update_listings};
use crate::proof::{self, Intent, spot};

pub(super) struct Proof {
    pub conflicts: Vec<Conflict>,
    /// The uses of tuple elements and anonymous types' members that took their name from a renamed
    /// symbol, as `row.Total` does after `var row = new { cart.Total }`. They need edits too.
    pub projections: Vec<At>,
    /// The solution as it would be after the edits.
    pub after: Arc<Snapshot>,
}

pub(super) fn check(
    group: &Group,
    sites: &Sites,
    moves: &[Move],
    control: &Control,
) -> Result<Proof, AnalysisError> {
    let before = group.snapshot;
    let outcome = change_of(before, sites, moves)?.outcome()?;
    let after = outcome.snapshot(before, true, control)?;
    let (mut conflicts, mut projections) = (unlisted_files(before, &after, moves), Vec::new());
    if conflicts.is_empty() {
        for difference in
            proof::compare((before, &after), &outcome, &intent(group, sites), control)?
        {
            if let Some((at, Symbol::Element(name))) = difference.was
                && name == group.old.as_str()
                && !sites.edits.in_sources.contains_key(&spot(before, at))
            {
                projections.push(at);
            }
            conflicts.push(difference.conflict);
        }
    }
    // While projections lack their edits, there are errors that the next round will not have.
    if projections.is_empty() {
        proof::add_errors(
            &mut conflicts,
            changes_at_stake(before, &after, Change::Rename, None, control)?.errors.found,
        );
    }
    Ok(Proof { conflicts, projections, after })
}

/// The rename, with the output of the build that follows it.
pub(super) fn change_of(
    snapshot: &Snapshot,
    sites: &Sites,
    moves: &[Move],
) -> Result<SourceChange, AnalysisError> {
    let mut change = SourceChange::default();
    for edit in sites.edits.in_sources.values().chain(sites.output_edits.in_sources.values()) {
        let old = Original::of(edit.source).part(edit.span);
        if edit.source.is_generated {
            change.set_fate(&old.file, Fate::Generated);
        }
        change.replace(old.clone(), Text::standing_for(&edit.text, old));
    }
    for file in sites.edits.in_other_files.values() {
        for (site, text) in file.edits.values() {
            change.replace(file.original.part(site.span()), Text::verbatim(text.clone()));
        }
    }
    for Move { from, to } in moves {
        let unread = || refusal(format!("{} cannot be read", snapshot.relative(from)));
        change.set_fate(
            &Original::read(snapshot, from).ok_or_else(unread)?,
            Fate::MovesTo(to.clone()),
        );
    }
    update_listings(snapshot, &mut change);
    Ok(change)
}

fn intent(group: &Group, sites: &Sites) -> Intent {
    // Code may also use a name unspelled, as `foreach` uses `GetEnumerator`.
    let mut filter = Filter::of_words([group.old_words(), group.new_words()].concat());
    for id in group.members.iter().filter_map(|member| member.entity.member()) {
        for name in [&group.old, &group.new] {
            filter.features |= unspelled_uses(group.snapshot.model(), id, name);
        }
    }
    let namespace =
        Some(group.subject()).filter(|it| it.kind() == EntityKind::Namespace).map(|it| it.name());
    let renamed = |old: &str| {
        (old.to_owned(), format!("{}{}", &old[..old.len() - group.old.len()], group.new))
    };
    Intent {
        filter,
        changes_only_names: true,
        rebound: sites.exempt.iter().map(|&(path, offset)| (path.to_owned(), offset)).collect(),
        renamed_namespace: namespace.map(renamed),
        ..Intent::default()
    }
}

/// The moved files that their project would lose, since it lists its files.
fn unlisted_files(before: &Snapshot, after: &Snapshot, moves: &[Move]) -> Vec<Conflict> {
    let lost = |Move { from, to }: &Move| {
        let &file = before.files().iter().find(|file| file.path == *from)?.ids.first()?;
        let message = "the project would not have the file under its new name: it lists its files";
        after
            .files()
            .iter()
            .all(|file| file.path != *to)
            .then(|| Conflict::at(Location::new(before, file, 0), message))
    };
    moves.iter().filter_map(lost).collect()
}
