//! [`Ledger`]: whose doing each finding is, and which have been told.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::findings::{Comparison, Finding, Weight};
use crate::{Moment, wording};

/// Past this, the owners of findings that are gone are forgotten.
const MAX_REMEMBERED: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Owner {
    Agent,
    /// Another agent in the same tree saw it first.
    OtherAgent,
    /// It came between two turns, or with git.
    Nobody,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    /// What was new at the last look. All of it has been told, or is not for the agent.
    open: Vec<Finding>,
    /// By the findings' keys. It outlasts them, since `git stash` takes an error away and brings it back.
    owners: BTreeMap<u64, Owner>,
    have_held_up_stop: HashSet<u64>,
    /// Git has changed the files since the last look, so an error that is gone was not mended.
    #[serde(skip)]
    has_git_moved: bool,
}

impl Ledger {
    fn is_own(&self, finding: &Finding) -> bool {
        self.owners.get(&finding.key) == Some(&Owner::Agent)
    }

    fn own_errors<'a>(&self, findings: &'a [Finding]) -> Vec<&'a Finding> {
        findings.iter().filter(|it| it.weight == Weight::Error && self.is_own(it)).collect()
    }

    pub fn knows_all(&self, found: &[Finding]) -> bool {
        found.iter().all(|it| self.owners.contains_key(&it.key))
    }

    /// A failure to load, and the open findings in files, which cannot be checked meanwhile.
    pub fn open_with(&self, failure: Finding) -> Vec<Finding> {
        let placed = self.open.iter().filter(|it| it.key != it.moving_key).cloned();
        [failure].into_iter().chain(placed).collect()
    }

    /// Notes that what is new by only one of two comparisons came with git, and that what git took
    /// away was not the agent's. Gives whether the second misses one of the agent's own.
    pub fn allow_for_git(&mut self, since_start: &Comparison, since_commit: &Comparison) -> bool {
        self.has_git_moved = true;
        let [first, second] = [since_start, since_commit]
            .map(|it| HashSet::<_>::from_iter(it.found.iter().map(|it| it.key)));
        let gone = since_start.gone.iter().map(|it| &it.key);
        for &key in first.symmetric_difference(&second).chain(gone) {
            self.owners.entry(key).or_insert(Owner::Nobody);
        }
        since_start.found.iter().any(|it| self.is_own(it) && !second.contains(&it.key))
    }

    /// Takes the findings of a look, and gives the news. `others` are the ledgers of other agents. A
    /// hook runs right after its agent's step, so an error is the doing of the first to see it.
    pub fn update(
        &mut self,
        mut found: Vec<Finding>,
        moment: Moment,
        others: &[Self],
    ) -> Option<String> {
        let [told, remaining] =
            [&self.open, &found].map(|all| HashSet::<_>::from_iter(all.iter().map(|it| it.key)));
        let closed = self.open.iter().filter(|it| !remaining.contains(&it.key) && !self.is_own(it));
        let may_have_moved: HashSet<_> = closed.map(|it| it.moving_key).collect();
        let (mut own, mut of_others) = (Vec::new(), Vec::new());
        for finding in found.iter().filter(|it| !told.contains(&it.key)) {
            let is_first_time = !self.owners.contains_key(&finding.key);
            let owner = self.owners.entry(finding.key).or_insert_with(|| {
                if moment == Moment::Prompt || may_have_moved.contains(&finding.moving_key) {
                    Owner::Nobody
                } else if others.iter().any(|other| {
                    other.is_own(finding) && other.open.iter().any(|it| it.key == finding.key)
                }) {
                    Owner::OtherAgent
                } else {
                    Owner::Agent
                }
            });
            match owner {
                Owner::Agent => own.push(finding),
                Owner::OtherAgent if is_first_time && finding.weight == Weight::Error => {
                    of_others.push(finding)
                }
                _ => {}
            }
        }
        let (before, now) = (self.own_errors(&self.open), self.own_errors(&found));
        let is_mended = !self.has_git_moved && !before.is_empty() && now.is_empty();
        let still_open = now.iter().filter(|it| told.contains(&it.key)).count();
        let news = wording::news(is_mended, &own, &of_others, still_open);

        for finding in found.iter_mut().filter(|it| !self.is_own(it)) {
            finding.line.clear();
        }
        if self.owners.len() > MAX_REMEMBERED {
            self.owners.retain(|key, _| remaining.contains(key));
        }
        self.have_held_up_stop.retain(|key| remaining.contains(key));
        self.open = found;
        news
    }

    /// The agent's own errors, if one of them has not yet kept it from stopping.
    pub fn object_to_stop(&mut self) -> Option<String> {
        let errors = self.own_errors(&self.open);
        let count = self.have_held_up_stop.len();
        self.have_held_up_stop.extend(errors.iter().map(|it| it.key));
        (self.have_held_up_stop.len() > count).then(|| wording::objection(&errors))
    }
}
