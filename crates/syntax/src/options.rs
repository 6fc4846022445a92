//! What a project tells the parser.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ParseOptions {
    pub defines: Vec<String>,
    pub language_version: LanguageVersion,
}

/// Newer syntax parses under any version, as in Roslyn; the version only decides whether `record`,
/// `required`, `file`, `field` and `extension` are keywords.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum LanguageVersion {
    CSharp1,
    CSharp2,
    CSharp3,
    CSharp4,
    CSharp5,
    CSharp6,
    CSharp7,
    CSharp7_1,
    CSharp7_2,
    CSharp7_3,
    CSharp8,
    CSharp9,
    CSharp10,
    CSharp11,
    CSharp12,
    CSharp13,
    #[default]
    CSharp14,
    Preview,
}

const SPELLINGS: [(LanguageVersion, &str); 18] = [
    (LanguageVersion::CSharp1, "1"),
    (LanguageVersion::CSharp2, "2"),
    (LanguageVersion::CSharp3, "3"),
    (LanguageVersion::CSharp4, "4"),
    (LanguageVersion::CSharp5, "5"),
    (LanguageVersion::CSharp6, "6"),
    (LanguageVersion::CSharp7, "7.0"),
    (LanguageVersion::CSharp7_1, "7.1"),
    (LanguageVersion::CSharp7_2, "7.2"),
    (LanguageVersion::CSharp7_3, "7.3"),
    (LanguageVersion::CSharp8, "8.0"),
    (LanguageVersion::CSharp9, "9.0"),
    (LanguageVersion::CSharp10, "10.0"),
    (LanguageVersion::CSharp11, "11.0"),
    (LanguageVersion::CSharp12, "12.0"),
    (LanguageVersion::CSharp13, "13.0"),
    (LanguageVersion::CSharp14, "14.0"),
    (LanguageVersion::Preview, "preview"),
];

impl LanguageVersion {
    pub const LATEST: LanguageVersion = LanguageVersion::CSharp14;

    /// Reads a value of MSBuild's `LangVersion`, such as `12`, `7.3`, `latest` or `ISO-2`.
    pub fn parse(spelling: &str) -> Option<LanguageVersion> {
        match spelling.trim().to_ascii_lowercase().as_str() {
            "latest" | "latestmajor" | "default" => Some(Self::LATEST),
            "iso-1" => Some(Self::CSharp1),
            "iso-2" => Some(Self::CSharp2),
            number => {
                let number = number.strip_suffix(".0").unwrap_or(number);
                SPELLINGS
                    .iter()
                    .find(|(_, known)| known.trim_end_matches(".0") == number)
                    .map(|&(version, _)| version)
            }
        }
    }
}

impl fmt::Display for LanguageVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(SPELLINGS[*self as usize].1)
    }
}
