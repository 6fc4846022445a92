//! Where in a file a patch applies, and what it puts there.
//!
//! A patch selects either a text (`matching`) or a declaration (`target`, `extent`, `prelude` and
//! `declaration`). Both are strict: what a patch was not given stays as it is, and where that is in
//! doubt the patch is refused.

mod declaration;
mod draft;
mod extent;
mod layout;
mod matching;
mod prelude;
mod target;

pub use declaration::{DeclarationPatch, replace_declaration};
pub use matching::{Matches, find_matches};
pub use target::Request;

/// The lines most like a text that has no match, with the number of the first.
pub fn nearest_lines<'t>(text: &'t str, wanted: &str) -> Option<(usize, Vec<&'t str>)> {
    const MAX_COMPARED: usize = 8;
    let clipped = |line: &str| line.trim().chars().take(200).collect::<String>();
    let (lines, wanted): (Vec<_>, Vec<_>) =
        (text.lines().collect(), wanted.trim().lines().map(clipped).collect());
    let likeness = |start: usize| -> f64 {
        lines[start..]
            .iter()
            .zip(&wanted)
            .take(MAX_COMPARED)
            .map(|(line, wanted)| strsim::sorensen_dice(&clipped(line), wanted))
            .sum()
    };
    let (score, start) = (0..lines.len())
        .rev()
        .map(|start| (likeness(start), start))
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score > 0.3 * wanted.len().min(MAX_COMPARED) as f64)
        .then(|| (start + 1, lines[start..].iter().take(wanted.len()).copied().collect()))
}

/// The changed lines of a text, each with a line of context, under their new line numbers.
pub fn diff_hunks(old: &str, new: &str) -> Vec<String> {
    let diff = similar::TextDiff::configure()
        .timeout(std::time::Duration::from_secs(2))
        .diff_lines(old, new);
    let mut unified = diff.unified_diff();
    unified
        .context_radius(1)
        .missing_newline_hint(false)
        .iter_hunks()
        .map(|hunk| hunk.to_string().replace('\r', "").trim_end().to_owned())
        .collect()
}
