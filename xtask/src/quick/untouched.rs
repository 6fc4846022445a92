//! Compares all the diagnostics of a solution as it stands.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::score::{Expected, Row, Share, ours};
use super::subject::Subject;
use crate::client::{items, text};
use crate::files;

/// None of ours may be false. A restored solution must also get the compiler's errors, and nearly all
/// its warnings; without packages, most of those come of what is missing.
pub fn score(solution: &Path) -> Result<bool> {
    let subject = Subject::of(solution)?;
    let found = ours(&mut subject.server()?, json!({}))?;
    let roslyn: Value = serde_json::from_str(&subject.ask_oracle("diagnostics", &[])?)?;
    let expected = Expected::of(items(&roslyn));

    let refuted: Vec<_> = found.iter().filter(|it| expected.refutes(&Row::of(it))).collect();
    for diagnostic in &refuted {
        println!("false {} {}", Row::of(diagnostic), text(&diagnostic["message"]));
    }
    let rows: BTreeSet<_> = found.iter().map(Row::of).collect();
    let share = |theirs: &BTreeSet<Row>| Share {
        part: theirs.intersection(&rows).count(),
        whole: theirs.len(),
    };
    let (errors, warnings) = (share(&expected.errors), share(&expected.warnings));
    let name = files::name(solution);
    println!("{name}: errors {errors}, warnings {warnings}, {} false", refuted.len());
    let is_whole = errors.is_at_least(100.0) && warnings.is_at_least(98.0);
    Ok(refuted.is_empty() && (is_whole || !subject.is_restored))
}
