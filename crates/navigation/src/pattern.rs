//! How a search pattern matches a name: exactly, by prefix, by camel humps, as a glob or as a
//! regex.

use regex::{Regex, RegexBuilder};

use crate::error::{AnalysisError, ErrorKind};

/// Smaller is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Exact,
    OtherCase,
    Prefix,
    Inside,
    Humps,
}

pub(crate) enum NamePattern {
    Plain { text: String, lowercase: String },
    Regex(Regex),
}

impl NamePattern {
    /// Plain text, or a glob if it has `*` or `?`.
    pub fn new(text: &str) -> Result<Self, AnalysisError> {
        if text.contains(['*', '?']) {
            return Self::regex(&format!(
                "^{}$",
                regex::escape(text).replace("\\*", ".*").replace("\\?", ".")
            ));
        }
        Ok(Self::Plain { text: text.to_owned(), lowercase: text.to_lowercase() })
    }

    pub fn regex(source: &str) -> Result<Self, AnalysisError> {
        RegexBuilder::new(source)
            .case_insensitive(true)
            .build()
            .map(Self::Regex)
            .map_err(|error| invalid_regex(source, &error))
    }

    pub fn rank(&self, name: &str) -> Option<Rank> {
        let (text, lowercase) = match self {
            Self::Regex(regex) => return regex.is_match(name).then_some(Rank::Inside),
            Self::Plain { text, lowercase } => (text, lowercase),
        };
        match name.to_lowercase().find(lowercase) {
            Some(0) if name == text => Some(Rank::Exact),
            Some(0) if name.len() == text.len() => Some(Rank::OtherCase),
            Some(0) => Some(Rank::Prefix),
            Some(_) => Some(Rank::Inside),
            None => matches_humps(text, name).then_some(Rank::Humps),
        }
    }
}

pub(crate) fn invalid_regex(source: &str, error: &regex::Error) -> AnalysisError {
    let error = error.to_string();
    let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
    AnalysisError::new(
        ErrorKind::InvalidPattern,
        format!("`{source}` is not a valid regex: {cause}"),
    )
}

/// Whether each hump of the pattern starts a hump of the name, in order: `CaCo` and `CC` match
/// `CartController`.
fn matches_humps(pattern: &str, name: &str) -> bool {
    let mut remaining = humps(name);
    let starts = |hump: &str, part: &str| {
        hump.get(..part.len()).is_some_and(|start| start.eq_ignore_ascii_case(part))
    };
    humps(pattern).all(|part| remaining.any(|hump| starts(hump, part)))
}

fn humps(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name.trim_start_matches('_');
    std::iter::from_fn(move || {
        let first = rest.chars().next()?.len_utf8();
        let end = rest[first..]
            .find(|c: char| c.is_uppercase() || c == '_')
            .map_or(rest.len(), |at| first + at);
        let (hump, later) = rest.split_at(end);
        rest = later.trim_start_matches('_');
        Some(hump)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closer_matches_rank_first() {
        let rank = |pattern: &str| NamePattern::new(pattern).unwrap().rank("CartController");
        assert_eq!(rank("CartController"), Some(Rank::Exact));
        assert_eq!(rank("cartcontroller"), Some(Rank::OtherCase));
        assert_eq!(rank("cart"), Some(Rank::Prefix));
        assert_eq!([rank("control"), rank("*controller"), rank("C?rt*")], [Some(Rank::Inside); 3]);
        assert_eq!([rank("CaCo"), rank("CC")], [Some(Rank::Humps); 2]);
        assert_eq!([rank("CoCa"), rank("*Control"), rank("Basket")], [None; 3]);
    }
}
