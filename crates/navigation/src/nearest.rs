//! Finds what a misspelled name was meant to be.

/// How many names [`nearest`] suggests at most.
const MAX_SUGGESTIONS: usize = 5;

/// A name is worth suggesting if at least this share of its characters needs no edit.
const LEAST_LIKENESS: f64 = 0.6;

/// Measuring takes time and memory by the product of two lengths, so [`most_alike`] reads no more
/// of a name than this.
const MAX_MEASURED_CHARS: usize = 100;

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

/// The one of `known` that is most like `written`, however little that is. It suits a short list,
/// such as the arguments of a tool. It is empty if the list is.
pub fn most_alike<'a>(written: &str, known: impl Iterator<Item = &'a str>) -> &'a str {
    let written: String = written.chars().take(MAX_MEASURED_CHARS).collect();
    let written = written.to_lowercase();
    let scored = known.map(|name| (likeness(&written, name), name));
    // Of equals, `min_by` keeps the first.
    scored.min_by(|(a, _), (b, _)| b.total_cmp(a)).map_or("", |(_, name)| name)
}

/// How alike two names are, from 0 to 1, whatever their letter case. Each character that must be
/// added, dropped, changed or swapped with its neighbour counts against them.
fn likeness(lowercase: &str, name: &str) -> f64 {
    strsim::normalized_damerau_levenshtein(lowercase, &name.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOOLS: [&str; 4] = ["find_symbols", "find_references", "find_callers", "find_callees"];

    #[test]
    fn only_like_names_are_suggested_and_the_best_comes_first() {
        assert_eq!(nearest("FindCallers", TOOLS.into_iter()), ["find_callers", "find_callees"]);
        assert_eq!(nearest("build", TOOLS.into_iter()), [""; 0]);
    }

    #[test]
    fn a_short_list_always_has_a_best_name() {
        for written in ["references", "findReferences", "find-refs", "get_refrences"] {
            assert_eq!(most_alike(written, TOOLS.into_iter()), "find_references", "{written}");
        }
        assert_eq!(most_alike(&"?".repeat(1 << 20), TOOLS.into_iter()), "find_symbols");
    }
}
