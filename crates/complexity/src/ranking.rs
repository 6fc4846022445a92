//! How reports order the members of a snapshot, and word their bounds.

use std::cmp::Reverse;

use crate::growth::Factor;
use crate::snapshot::{Account, Member, Project, Snapshot, Step};

/// What makes a member worth a look. The fields are in order of weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Concern {
    /// Whether it has a lead, or its own loops grow faster than `n log n`, and it is no test.
    is_steep_product_code: bool,
    best_lead: Option<Reverse<usize>>,
    leads: usize,
    /// A member that only calls a costly one gains nothing by that, so each cost is ranked once.
    own_growth: Factor,
    cognitive_complexity: u64,
}

impl Concern {
    fn about(member: &Member) -> Self {
        let Account { leads, own_growth, in_test, .. } = &member.account;
        let is_steep = !leads.is_empty() || *own_growth > Factor::LINEAR.times(Factor::LOG);
        Self {
            is_steep_product_code: is_steep && !in_test,
            best_lead: leads.first().map(|lead| Reverse(lead.rank)),
            leads: leads.len(),
            own_growth: *own_growth,
            cognitive_complexity: member.cognitive_complexity.value.unwrap_or(0.0) as u64,
        }
    }
}

impl Snapshot {
    /// Each member with its project, the worst first.
    pub fn ranking(&self) -> Vec<(&Project, &Member)> {
        let mut ranking = Vec::new();
        for project in &self.projects {
            for file in &project.files {
                ranking.extend(file.members.iter().map(|member| (project, member)));
            }
        }
        ranking.sort_by_cached_key(|(_, member)| Reverse(Concern::about(member)));
        ranking
    }
}

impl Member {
    /// How its bound grows when all sizes grow together. None if it has no bound.
    pub(crate) fn growth(&self) -> Option<Factor> {
        Factor::parse(self.big_o.value.as_ref()?)
    }

    /// The step of its evidence that stands for the member as a whole.
    pub fn whole(&self) -> Option<&Step> {
        self.evidence.as_ref()?.steps.iter().find(|step| step.depth == 0)
    }

    /// `O(n · m)`, `Unknown`, or `Unknown, beside O(n)`.
    pub fn verdict(&self) -> String {
        match (&self.big_o.value, &self.account.known_part) {
            (Some(bound), _) => bound.clone(),
            (None, Some(part)) => format!("Unknown, beside {part}"),
            (None, None) => "Unknown".to_owned(),
        }
    }

    /// The cause, and what the variables are.
    pub fn explanation(&self) -> String {
        let mut parts = Vec::from_iter(self.account.cause.clone());
        if let Some(whole) = self.whole()
            && !whole.dimensions.is_empty()
        {
            parts.push(whole.dimensions.join(", "));
        }
        parts.join("; ")
    }
}
