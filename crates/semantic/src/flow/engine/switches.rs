//! The `switch` statement with its `goto case`, and the `switch` expression.

use sharpsight_syntax::LanguageVersion;

use super::jumps::{Jump, Target};
use super::{Domain, Flow};
use crate::flow::exhaustiveness::{self, Coverage};
use crate::{Bound, BoundId, Constant};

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
            let unmatched = self.case(case, value, &subject);
            let matched = std::mem::replace(&mut self.state, unmatched);
            self.send_to(Target::Statement(case.consequence), matched);
        }
        match self.coverage(value, &cases) {
            Coverage::Complete => self.stop(),
            Coverage::Undecided => self.domain.mark_undecided(&mut self.state),
            Coverage::Incomplete => {}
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
            let unmatched = self.case(case, value, &subject);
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
    fn case(&mut self, case: Case, value: BoundId, subject: &D::Subject) -> D::State {
        let mut fork = D::pattern(self, case.pattern, subject);
        let outcome = exhaustiveness::outcome_on_constant(self.cx, self.body, value, case.pattern);
        if let Some(outcome) = outcome {
            self.state = fork.when(outcome);
            fork = self.certain_fork(outcome);
        }
        self.state = fork.when_true;
        let refused = self.assume(case.guard);
        self.joined(fork.when_false, refused)
    }

    /// How much of the value's type the cases of a `switch` statement are sure to take.
    fn coverage(&mut self, value: BoundId, cases: &[Case]) -> Coverage {
        if let Some(&known) = self.coverages.get(&value) {
            return known;
        }
        // Before C# 8, `case true:` and `case false:` did not make a switch exhaustive.
        if !self.cx.at_least(LanguageVersion::CSharp8)
            && cases.iter().all(|case| self.plain_constant(case.pattern, case.guard).is_some())
        {
            return Coverage::Incomplete;
        }
        let always_holds = |guard: BoundId| self.node(guard).constant == Some(Constant::Bool(true));
        let certain_cases = cases.iter().filter(|case| case.guard.is_none_or(always_holds));
        let patterns: Vec<_> = certain_cases.map(|case| case.pattern).collect();
        let coverage = exhaustiveness::coverage(self.cx, self.body, value, &patterns);
        self.coverages.insert(value, coverage);
        coverage
    }

    /// The `1` of `case 1:`. A label with a guard, or with another kind of pattern, has none.
    fn plain_constant(&self, pattern: BoundId, guard: Option<BoundId>) -> Option<BoundId> {
        match (self.shape(pattern), guard) {
            (Bound::ConstantPattern { value }, None) => Some(value),
            _ => None,
        }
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

    pub(super) fn goto_case(&mut self, wanted: BoundId) {
        self.expression(wanted);
        let section = self.section_with(self.frame.sections, |label| {
            let Bound::CaseLabel { pattern, guard } = label else { return false };
            let value = self.plain_constant(pattern, guard);
            value.is_some_and(|value| self.node(value).constant == self.node(wanted).constant)
        });
        // A value that could not be bound may well name a section.
        if section.is_none()
            && (self.node(wanted).broken
                || self.node(wanted).ty.is_none_or(|ty| self.cx.m.is_unknown(ty)))
        {
            self.stop();
        }
        self.goto_section(section);
    }

    /// A jump to no section is an error, and the compiler goes on after it.
    fn goto_section(&mut self, section: Option<BoundId>) {
        if let Some(section) = section {
            self.goto(Target::Statement(section));
        }
    }
}
