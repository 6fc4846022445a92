//! Follows references upwards from some members, level by level, until they arrive in tests.

use rayon::prelude::*;
use sharpsight_navigation::{
    AnalysisError, Blindness, Entity, EntitySet, ErrorKind, Location, Reference, ReferenceKind,
    References, Unresolved, find_references,
};
use sharpsight_workspace::{Control, Snapshot};

use super::data_sources::DataSources;
use super::fixtures::has_explicit_attribute;
use super::targets::{TestTarget, TestTargets};
use super::unseen::{may_be_an_entrance, may_be_called_unseen};
use super::walk::{Level, Occasion, Role, Step, Walk};

/// A search to any depth gives up before it would have followed more helpers than this.
const MAX_FOLLOWED: usize = 1_000;

/// How many members may lie between a test and what it reaches.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    AtMost(usize),
    Any,
}

pub(super) fn trace<'s>(
    entities: &[Entity<'s>],
    occasion: Occasion,
    limit: Depth,
    control: &Control,
) -> Result<TestTargets<'s>, AnalysisError> {
    if let Some(other) = entities.iter().find(|it| !it.is_type() && it.member().is_none()) {
        let message = format!("{} is a {}, which no test runs", other.full_name(), other.kind());
        return Err(AnalysisError::new(ErrorKind::WrongKind, message));
    }
    let Some(first) = entities.first() else { return Ok(TestTargets::default()) };
    let mut trace = Trace::new(first.snapshot, entities, control);
    let mut steps = Vec::new();
    for &entity in entities {
        steps.extend(trace.walk.start_at(entity, occasion)?);
    }

    let mut followed = 0;
    for depth in 0.. {
        followed += count_helpers(&steps);
        let is_past_limit = match limit {
            Depth::AtMost(most) => depth > most,
            Depth::Any => depth > 0 && followed > MAX_FOLLOWED,
        };
        if steps.is_empty() || is_past_limit {
            break;
        }
        steps = trace.search(&steps, Level { depth, is_last: limit == Depth::AtMost(depth) })?;
    }
    Ok(trace.finish(entities, count_helpers(&steps)))
}

fn count_helpers(steps: &[Step]) -> usize {
    steps.iter().filter(|step| step.role != Role::Test).count()
}

/// A search under way: the tests that it has found, and what it could not see past.
struct Trace<'s, 'c> {
    snapshot: &'s Snapshot,
    control: &'c Control,
    walk: Walk<'s, 'c>,
    data_sources: DataSources<'s>,
    unresolved: Vec<Unresolved<'s>>,
    gaps: Vec<String>,
    called_unseen: Vec<Entity<'s>>,
}

impl<'s, 'c> Trace<'s, 'c> {
    fn new(snapshot: &'s Snapshot, starts: &[Entity<'s>], control: &'c Control) -> Self {
        Self {
            snapshot,
            control,
            walk: Walk::new(snapshot, starts, control),
            data_sources: DataSources::new(snapshot),
            unresolved: Vec::new(),
            gaps: Vec::new(),
            called_unseen: Vec::new(),
        }
    }

    /// Follows the uses of one level's steps, and gives the steps of the next.
    fn search(&mut self, steps: &[Step<'s>], level: Level) -> Result<Vec<Step<'s>>, AnalysisError> {
        let control = self.control;
        control.report(&format!("Finding tests at depth {}", level.depth));
        let searches: Vec<References> = steps
            .par_iter()
            .map(|step| find_references(step.callee, step.direct_only, control))
            .collect::<Result<_, _>>()?;

        let mut next = Vec::new();
        for (step, references) in steps.iter().zip(searches) {
            self.keep_blindness(step, references.blindness, level);
            let mut uses = references.found;
            uses.extend(self.data_sources.naming(step.callee));
            uses.retain(|site| leads_on(step, site, level));
            if has_unseen_callers(step, &uses) {
                self.called_unseen.push(step.callee);
            }
            for site in &uses {
                next.extend(self.walk.follow(step.callee, site, level)?);
            }
        }
        Ok(next)
    }

    fn keep_blindness(&mut self, step: &Step, blindness: Blindness<'s>, level: Level) {
        self.gaps.extend(blindness.gaps);
        if step.role != Role::Test {
            // At the last level, a use outside the tests would not have been followed anyway.
            let matters = |site: &Unresolved| site.location.in_test || !level.is_last;
            self.unresolved.extend(blindness.sites.into_iter().filter(matters));
        }
    }

    fn finish(mut self, starts: &[Entity<'s>], unfollowed: usize) -> TestTargets<'s> {
        let mut found = self.walk.into_targets();
        mark_named(&mut found, starts);
        // An unresolved use within a test that was found anyway hides nothing.
        let position = |entity: Entity<'s>| entity.location().map(|at| at.key());
        self.unresolved.retain(|site| {
            let enclosing = site.enclosing.and_then(position);
            found.binary_search_by_key(&enclosing, |target| position(target.test)).is_err()
        });
        self.gaps.sort();
        self.gaps.dedup();
        TestTargets {
            found,
            unfollowed,
            called_unseen: self.called_unseen,
            blindness: Blindness::new(self.snapshot, self.unresolved, self.gaps, |_| false),
        }
    }
}

/// Marks the tests that the caller named, since only those run if they are `[Explicit]`. Naming an
/// explicit class names its tests, except for those that are explicit themselves.
fn mark_named(targets: &mut [TestTarget], starts: &[Entity]) {
    let counts = |entity: &Entity| !entity.is_type() || has_explicit_attribute(*entity);
    let named: EntitySet = starts.iter().copied().filter(counts).collect();
    for target in targets {
        let test = target.test;
        let is_in_named_class = test.is_within(&named) && !has_explicit_attribute(test);
        target.is_named = is_in_named_class || named.contains(test.model(), test.symbol);
    }
}

/// Whether a use of a step's member is a way in which a test could run it.
fn leads_on(step: &Step, site: &Reference, level: Level) -> bool {
    // Uses of `Dispose` or `ToString` on anything would tie every test to every helper that has
    // one.
    if level.depth > 0 && site.via.is_some_and(|via| via.assembly().is_some()) {
        return false;
    }
    // TUnit generates the code with which its runner calls each test.
    if step.role == Role::Test && site.location.is_generated {
        return false;
    }
    match site.kind {
        ReferenceKind::Doc | ReferenceKind::Using => false,
        // In `[MemberData(nameof(Rows))]`, the framework calls what is named.
        ReferenceKind::NameOf => {
            site.location.in_test
                && site.enclosing.is_some_and(|user| is_in_attribute(user, site.location))
        }
        _ => true,
    }
}

fn is_in_attribute(user: Entity, site: Location) -> bool {
    user.attributes().chain(user.parameter_attributes()).any(|attribute| {
        let key = |offset| Location::new(user.snapshot, attribute.file(), offset).key();
        (key(attribute.span().start)..key(attribute.span().end)).contains(&site.key())
    })
}

fn has_unseen_callers(step: &Step, uses: &[Reference]) -> bool {
    match step.role {
        Role::Helper => {
            may_be_called_unseen(step.callee) || uses.is_empty() && may_be_an_entrance(step.callee)
        }
        Role::MemberOfStart => may_be_called_unseen(step.callee),
        Role::Test => false,
    }
}
