//! Finds what a misspelled name was meant to be.

/// How many names [`nearest`] suggests at most.
const MAX_SUGGESTIONS: usize = 5;

/// A name is worth suggesting if at least this share of its characters needs no edit.
const LEAST_LIKENESS: f64 = 0.6;

/// The few of `known` that are most like `written`, best first. There may be none.
pub fn nearest<'a>(written: &str, known: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let written = written.to_lowercase();
    let mut alike = Vec::new();
    for name in known {
        // A name of half or twice the length cannot be alike, and measuring it is slow.
        if name.len().abs_diff(written.len()) * 2 > name.len().max(written.len()) {
            continue;
        }
        let score = likeness(&written, name);
        if score >= LEAST_LIKENESS {
            alike.push((score, name));
        }
    }
    alike.sort_by(|(score_a, a), (score_b, b)| score_b.total_cmp(score_a).then(a.cmp(b)));
    alike.dedup();
    alike.into_iter().take(MAX_SUGGESTIONS).map(|(_, name)| name).collect()
}

/// How alike two names are, from 0 to 1, whatever their letter case. Each character that must be
/// added, dropped, changed or swapped with its neighbour counts against them.
fn likeness(lowercase: &str, name: &str) -> f64 {
    strsim::normalized_damerau_levenshtein(lowercase, &name.to_lowercase())
}
