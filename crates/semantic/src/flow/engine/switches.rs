//! The `switch` statement with its `goto case`, and the `switch` expression.

use super::jumps::{Jump, Target};
use super::{Domain, Flow};
use crate::{Bound, BoundId};

/// A `case` label with the section that it leads to, or an arm with its value.
#[derive(Clone, Copy)]
struct Case {
    pattern: BoundId,
    guard: Option<BoundId>,
    consequence: BoundId,
}

impl<'a, D: Domain> Flow<'a, D> {
    pub(super) fn switch_statement(&mut self, value: BoundId, sections: &'a [BoundId]) {
        let cases = self.cases_of(sections);
        let subject = self.subject_of(value, &cases);
        for &case in &cases {
            let unmatched = self.case(case, &subject);
            let matched = std::mem::replace(&mut self.state, unmatched);
            self.send_to(Target::Statement(case.consequence), matched);
        }
        if let Some(section) = self.default_section(sections) {
            self.goto(Target::Statement(section));
        }

        let mut end = self.take_state();
        let first_jump = self.frame.jumps.len();
        let outer_sections = std::mem::replace(&mut self.frame.sections, sections);
        for &section in sections {
            let Bound::SwitchSection { statements, .. } = self.shape(section) else { continue };
            self.arrive_at(Target::Statement(section));
            D::enter(self, section);
            self.statements(statements);
            D::leave(self, section);
            // Running off the end of a section is an error. The compiler goes on as after `break`.
            let after_section = self.take_state();
            self.domain.join(&mut end, after_section);
        }
        self.frame.sections = outer_sections;
        self.state = end;
        self.land(Jump::Break, first_jump);
    }

    /// A value that no arm matches throws, so only the arms lead on.
    pub fn switch_expression(&mut self, value: BoundId, arms: &[BoundId]) {
        let mut cases = Vec::with_capacity(arms.len());
        for &arm in arms {
            if let Bound::SwitchArm { pattern, guard, value } = self.shape(arm) {
                cases.push(Case { pattern, guard, consequence: value });
            }
        }
        let subject = self.subject_of(value, &cases);
        let mut end = D::unreachable();
        for case in cases {
            let unmatched = self.case(case, &subject);
            self.expression(case.consequence);
            let after_arm = std::mem::replace(&mut self.state, unmatched);
            self.domain.join(&mut end, after_arm);
        }
        self.state = end;
    }

    fn subject_of(&mut self, value: BoundId, cases: &[Case]) -> D::Subject {
        let patterns: Vec<_> = cases.iter().map(|case| case.pattern).collect();
        D::subject(self, value, &patterns)
    }

    /// Goes on where a pattern and its guard hold, and gives the state for the next case.
    fn case(&mut self, case: Case, subject: &D::Subject) -> D::State {
        let fork = D::pattern(self, case.pattern, subject);
        self.state = fork.when_true;
        let refused = self.assume(case.guard);
        self.joined(fork.when_false, refused)
    }

    fn labels_of(&self, section: BoundId) -> &'a [BoundId] {
        match self.shape(section) {
            Bound::SwitchSection { labels, .. } => labels,
            _ => &[],
        }
    }

    fn cases_of(&self, sections: &[BoundId]) -> Vec<Case> {
        let mut cases = Vec::with_capacity(sections.len());
        for &section in sections {
            for &label in self.labels_of(section) {
                if let Bound::CaseLabel { pattern, guard } = self.shape(label) {
                    cases.push(Case { pattern, guard, consequence: section });
                }
            }
        }
        cases
    }

    fn section_with(
        &self,
        sections: &[BoundId],
        is_wanted: impl Fn(Bound<'a>) -> bool,
    ) -> Option<BoundId> {
        sections.iter().copied().find(|&section| {
            self.labels_of(section).iter().any(|&label| is_wanted(self.shape(label)))
        })
    }

    fn default_section(&self, sections: &[BoundId]) -> Option<BoundId> {
        self.section_with(sections, |label| matches!(label, Bound::DefaultLabel))
    }

    pub(super) fn goto_default(&mut self) {
        self.goto_section(self.default_section(self.frame.sections));
    }

    /// `goto case 1` leads to `case 1:`, and never to a label with a guard or another pattern.
    pub(super) fn goto_case(&mut self, wanted: BoundId) {
        self.expression(wanted);
        let section = self.section_with(self.frame.sections, |label| {
            if let Bound::CaseLabel { pattern, guard: None } = label
                && let Bound::ConstantPattern { value } = self.shape(pattern)
            {
                return self.node(value).constant == self.node(wanted).constant;
            }
            false
        });
        self.goto_section(section);
    }

    fn goto_section(&mut self, section: Option<BoundId>) {
        match section {
            Some(section) => self.goto(Target::Statement(section)),
            None => self.stop(),
        }
    }
}
