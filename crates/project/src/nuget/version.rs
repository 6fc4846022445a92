//! NuGet's versions and version ranges.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Bound, RangeBounds};

use crate::framework::Version;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackageVersion {
    numbers: Version,
    /// In lower case; empty for a release.
    prerelease: String,
}

impl PackageVersion {
    pub fn parse(text: &str) -> Option<PackageVersion> {
        let text = text.trim().split('+').next()?;
        let prerelease = text.split_once('-').map_or("", |(_, label)| label).to_ascii_lowercase();
        Some(PackageVersion { numbers: Version::parse(text)?, prerelease })
    }
}

/// The normal form, which is also the name of the version's folder in the cache.
impl fmt::Display for PackageVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}{}",
            self.numbers.display(3),
            if self.prerelease.is_empty() { "" } else { "-" },
            self.prerelease
        )
    }
}

impl Ord for PackageVersion {
    fn cmp(&self, other: &Self) -> Ordering {
        // A number sorts before a word, as `Ok` does before `Err`.
        fn labels(version: &PackageVersion) -> impl Iterator<Item = Result<u64, &str>> {
            version.prerelease.split('.').map(|label| label.parse().map_err(|_| label))
        }
        let key = |version: &Self| (version.numbers, version.prerelease.is_empty());
        key(self)
            .cmp(&key(other))
            .then_with(|| labels(self).cmp(labels(other)))
            .then_with(|| self.prerelease.cmp(&other.prerelease))
    }
}

impl PartialOrd for PackageVersion {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    lower: Bound<PackageVersion>,
    upper: Bound<PackageVersion>,
    /// A floating version, such as `8.*` or `1.0.0-beta.*`.
    pattern: Option<String>,
}

impl Range {
    pub fn parse(text: &str) -> Option<Range> {
        let text = text.trim();
        let inner = text.strip_prefix(['[', '(']).and_then(|rest| rest.strip_suffix([']', ')']));
        let (low, high) =
            inner.map_or((text, ""), |inner| inner.split_once(',').unwrap_or((inner, inner)));
        let bound = |written: &str, is_open: bool| match written.trim() {
            "" => Some(Bound::Unbounded),
            written => PackageVersion::parse(&written.replace('*', "0")).map(if is_open {
                Bound::Excluded
            } else {
                Bound::Included
            }),
        };
        let (lower, upper) =
            (bound(low, text.starts_with('('))?, bound(high, text.ends_with(')'))?);
        (!text.is_empty()).then(|| Range {
            lower,
            upper,
            pattern: low.contains('*').then(|| low.trim().to_ascii_lowercase()),
        })
    }

    pub fn contains(&self, version: &PackageVersion) -> bool {
        (self.lower.as_ref(), self.upper.as_ref()).contains(version)
    }

    /// As [`Self::contains`], for text; what is no version, such as an address, is let in.
    pub fn admits(&self, version: &str) -> bool {
        PackageVersion::parse(version).is_none_or(|version| self.contains(&version))
    }

    /// The one version that a restore would fetch, if the range names it.
    pub fn minimum(&self) -> Option<&PackageVersion> {
        if let (Bound::Included(version), None) = (&self.lower, &self.pattern) {
            Some(version)
        } else {
            None
        }
    }

    /// The highest version that a floating range matches, and otherwise the lowest in the range.
    pub fn best(&self, versions: &[PackageVersion]) -> Option<PackageVersion> {
        let allows_prerelease = match &self.lower {
            Bound::Included(lower) | Bound::Excluded(lower) => !lower.prerelease.is_empty(),
            Bound::Unbounded => false,
        };
        let usable = versions.iter().filter(|version| {
            self.contains(version) && (allows_prerelease || version.prerelease.is_empty())
        });
        let floats = |version: &&PackageVersion| {
            self.pattern.as_ref().is_some_and(|pattern| pattern_matches(pattern, version))
        };
        usable.clone().filter(floats).max().or_else(|| usable.min()).cloned()
    }
}

fn pattern_matches(pattern: &str, version: &PackageVersion) -> bool {
    let (numbers, label) = pattern.split_once('-').unwrap_or((pattern, ""));
    let numbers_match = match numbers.strip_suffix('*') {
        Some(start) => version.numbers.display(4).starts_with(start),
        None => Version::parse(numbers) == Some(version.numbers),
    };
    numbers_match
        && (version.prerelease.is_empty()
            || version.prerelease.starts_with(label.trim_end_matches('*')))
}

/// The version that was asked for, as messages name it.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.pattern, &self.lower) {
            (Some(pattern), _) => f.write_str(pattern),
            (_, Bound::Included(version)) => version.fmt(f),
            (_, Bound::Excluded(version)) => write!(f, "above {version}"),
            (_, Bound::Unbounded) => f.write_str("*"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn best(range: &str) -> String {
        let versions = "1.0.0 1.2.0 1.10.0 2.0.0-beta.2 2.0.0-beta.10 2.1.0 3.0.0-rc.1".split(' ');
        let versions: Vec<_> = versions.filter_map(PackageVersion::parse).collect();
        Range::parse(range)
            .unwrap()
            .best(&versions)
            .map(|version| version.to_string())
            .unwrap_or_default()
    }

    #[test]
    fn a_range_takes_its_lowest_version_and_a_pattern_its_highest() {
        let cases = [
            ("1.0", "1.0.0"),
            ("1.1.0", "1.2.0"),
            ("(1.2,)", "1.10.0"),
            ("1.11", "2.1.0"),
            ("[1.1]", ""),
            ("(,2.0)", "1.0.0"),
            ("1.*", "1.10.0"),
            ("*", "2.1.0"),
            ("*-*", "3.0.0-rc.1"),
            ("2.0.0-beta.*", "2.0.0-beta.10"),
            ("2.0.0-BETA.3", "2.0.0-beta.10"),
        ];
        for (range, expected) in cases {
            assert_eq!(best(range), expected, "{range}");
        }
    }
}
