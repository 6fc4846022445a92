//! What a file's preprocessor directives decided.

use crate::options::{LanguageVersion, ParseOptions};
use crate::text::Span;
use crate::tree::Tree;

/// The `#nullable` settings at a position; `None` is the project's default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NullableContext {
    pub annotations: Option<bool>,
    pub warnings: Option<bool>,
}

#[derive(Clone, Default)]
pub(crate) struct Directives {
    pub(crate) inactive: Vec<Span>,
    pub(crate) consulted: Vec<(String, bool)>,
    /// The context from each offset on.
    pub(crate) nullable: Vec<(u32, NullableContext)>,
    pub(crate) ignored: Vec<Span>,
}

impl Tree {
    /// The text that `#if` excluded, in order.
    pub fn inactive_spans(&self) -> &[Span] {
        &self.source.directives.inactive
    }

    /// The project's preprocessor symbols that conditions asked about, and whether each was
    /// defined.
    pub fn consulted_symbols(&self) -> &[(String, bool)] {
        &self.source.directives.consulted
    }

    /// Whether parsing with other options would give this same tree.
    pub fn is_valid_for(&self, options: &ParseOptions) -> bool {
        let (ours, theirs) = (self.language_version(), options.language_version);
        let keywords = [
            ("record", LanguageVersion::CSharp9),
            ("required", LanguageVersion::CSharp11),
            ("file", LanguageVersion::CSharp11),
            ("field", LanguageVersion::CSharp14),
            ("extension", LanguageVersion::CSharp14),
        ];
        keywords
            .iter()
            .all(|&(word, since)| (ours >= since) == (theirs >= since) || !self.may_mention(word))
            && self
                .consulted_symbols()
                .iter()
                .all(|(symbol, defined)| options.defines.contains(symbol) == *defined)
    }

    pub fn nullable_context(&self, offset: u32) -> NullableContext {
        let changes = &self.source.directives.nullable;
        changes[..changes.partition_point(|&(from, _)| from <= offset)]
            .last()
            .map(|change| change.1)
            .unwrap_or_default()
    }

    /// The text after each `#:` of a file-based app, such as `package Humanizer@2.14.1`.
    pub fn file_directives(&self) -> impl Iterator<Item = (Span, &str)> {
        self.source.directives.ignored.iter().map(|&span| (span, &self.text()[span.range()]))
    }
}
