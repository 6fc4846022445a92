//! Questions about a finished analysis: its coverage, one of its members, and what edits changed.

use sharpsight_workspace::{Control, SourceFile, WorkspaceError};

use crate::snapshot::{Member, Snapshot};
use crate::{Classification, Comparison, Finding, Options, analyze, compare};

/// How many of the methods that have a body got a bound.
#[derive(Default)]
pub struct Coverage {
    pub methods: usize,
    pub bounded: usize,
    /// Those of the bounded methods whose bound rests on an assumption.
    pub assumed: usize,
    pub with_loop: usize,
    pub bounded_with_loop: usize,
}

impl Coverage {
    pub fn of(snapshot: &Snapshot) -> Self {
        let mut coverage = Self::default();
        for member in snapshot.members() {
            if member.kind != "OrdinaryMethod" || member.nloc.value.is_none() {
                continue;
            }
            coverage.methods += 1;
            coverage.with_loop += usize::from(member.account.has_loop);
            if member.big_o.is_unknown {
                continue;
            }
            let assumes = member.whole().is_some_and(|step| !step.estimate.assumptions.is_empty());
            coverage.bounded += 1;
            coverage.assumed += usize::from(assumes);
            coverage.bounded_with_loop += usize::from(member.account.has_loop);
        }
        coverage
    }
}

impl<'a> Comparison<'a> {
    /// The findings whose bound differs, regressions first.
    pub fn changes(&self) -> Vec<&Finding<'a>> {
        let is_change = |finding: &&Finding| {
            finding.classification <= Classification::Incomparable
                && finding.before != finding.after
        };
        let mut changes: Vec<_> = self.findings.iter().filter(is_change).collect();
        changes.sort_by_key(|finding| finding.classification);
        changes
    }
}

/// The analyses of just those files that two states of a solution both have, with different text.
pub struct EditedFiles {
    before: Snapshot,
    after: Snapshot,
}

impl EditedFiles {
    pub fn analyze(
        before: &sharpsight_workspace::Snapshot,
        after: &sharpsight_workspace::Snapshot,
        control: &Control,
    ) -> Result<Self, WorkspaceError> {
        Ok(Self {
            before: analyze_files(before, |file| differs_in(after, file), control)?,
            after: analyze_files(after, |file| differs_in(before, file), control)?,
        })
    }

    pub fn compare(&self) -> Comparison<'_> {
        compare(&self.before, &self.after)
    }
}

fn differs_in(other: &sharpsight_workspace::Snapshot, file: &SourceFile) -> bool {
    let files = other.files();
    files
        .binary_search_by(|other| other.relative_path.cmp(&file.relative_path))
        .is_ok_and(|index| files[index].hash != file.hash)
}

/// Analyzes one symbol, which has a documentation id and is declared at some files and lines. Only
/// those files, and what they call, are bound. A property stands for its getter.
pub fn analyze_member(
    solution: &sharpsight_workspace::Snapshot,
    id: &str,
    places: &[(&str, u32)],
    control: &Control,
) -> Result<Option<Member>, WorkspaceError> {
    let declares_it =
        |file: &SourceFile| places.iter().any(|(path, _)| *path == file.relative_path);
    let snapshot = analyze_files(solution, declares_it, control)?;
    let getter = getter_id(id);
    let is_it = |member: &&Member| {
        // A local function has no documentation id, so its place tells it.
        let is_local_function = member.kind == "LocalFunction"
            && !id.starts_with("M:")
            && places.contains(&(&member.location.file_path, member.location.start_line));
        member.stable_id == id
            || member.stable_id.split('(').next() == getter.as_deref()
            || is_local_function
    };
    // Of the two parts of a partial method, the one with the body is meant.
    let found = snapshot.members().filter(is_it).min_by_key(|member| member.nloc.value.is_none());
    Ok(found.cloned())
}

/// `M:Shop.Cart.get_Total` for `P:Shop.Cart.Total`.
fn getter_id(id: &str) -> Option<String> {
    let without_parameters = id.strip_prefix("P:")?.split('(').next()?;
    let (owner, name) = without_parameters.rsplit_once('.')?;
    Some(format!("M:{owner}.get_{name}"))
}

fn analyze_files(
    solution: &sharpsight_workspace::Snapshot,
    keeps: impl Fn(&SourceFile) -> bool + Sync,
    control: &Control,
) -> Result<Snapshot, WorkspaceError> {
    let options = Options { keeps: &keeps, ..Options::new(&solution.solution().directory) };
    analyze(solution, &options, control)
}
