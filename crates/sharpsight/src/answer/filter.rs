//! `projectFilter`, `fileFilter` and `includeTests`: what they keep, and how much they hid.

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobMatcher};

use super::{List, Origin};
use crate::error::ToolError;
use crate::registry::Arguments;

enum Pattern {
    Substring(String),
    Glob(GlobMatcher),
}

impl Pattern {
    fn parse(arguments: &Arguments, name: &str) -> Result<Option<Self>, ToolError> {
        let Some(text) = arguments.text(name) else { return Ok(None) };
        let text = text.replace('\\', "/");
        let text = text.trim_start_matches("./");
        if !text.contains('*') {
            return Ok(Some(Self::Substring(text.to_lowercase())));
        }
        // A glob may match from any folder down, as in a .gitignore file.
        match GlobBuilder::new(&format!("**/{text}")).case_insensitive(true).build() {
            Ok(glob) => Ok(Some(Self::Glob(glob.compile_matcher()))),
            Err(error) => Err(ToolError::invalid_argument(
                format!("`{name}` is not a valid glob: {}", error.kind()),
                "Use a glob such as src/**/*Controller.cs, or plain text with no `*`.",
            )),
        }
    }

    fn matches(&self, text: &str) -> bool {
        match self {
            Self::Substring(part) => text.to_lowercase().contains(part),
            Self::Glob(glob) => glob.is_match(text),
        }
    }
}

/// Answers list the filters in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Filter {
    Project,
    File,
    Tests,
}

impl Filter {
    fn argument(self) -> &'static str {
        match self {
            Self::Project => "projectFilter",
            Self::File => "fileFilter",
            Self::Tests => "includeTests",
        }
    }
}

/// The filters of one call.
pub struct Filters {
    project: Option<Pattern>,
    file: Option<Pattern>,
    include_tests: bool,
}

impl Filters {
    pub fn parse(arguments: &Arguments) -> Result<Self, ToolError> {
        Ok(Self {
            project: Pattern::parse(arguments, "projectFilter")?,
            file: Pattern::parse(arguments, "fileFilter")?,
            include_tests: arguments.or_default("includeTests").is_none_or(|value| value == true),
        })
    }

    /// Narrows a list, and records how many entries each argument hid.
    pub(super) fn narrow(&self, list: &mut List) {
        let mut hidden = BTreeMap::new();
        list.entries.retain_mut(|entry| {
            entry.origin = self.in_kept_project(entry.origin);
            let Some(filter) = self.hidden_by(entry.origin) else { return true };
            *hidden.entry(filter).or_default() += 1;
            false
        });
        list.hidden.extend(hidden.into_iter().map(|(filter, count)| (filter.argument(), count)));
        list.unlisted = list.limit.map_or(0, |limit| list.entries.len().saturating_sub(limit));
        list.entries.truncate(list.entries.len() - list.unlisted);
    }

    /// An entry of a shared file counts for the first of its projects that the filters keep.
    fn in_kept_project<'a>(&self, origin: Origin<'a>) -> Origin<'a> {
        let others = origin.sharers.iter().map(|sharer| Origin {
            project: &sharer.project,
            in_test: sharer.is_test,
            ..origin
        });
        [origin].into_iter().chain(others).find(|&each| self.keeps(each)).unwrap_or(origin)
    }

    pub fn keeps(&self, origin: Origin) -> bool {
        self.hidden_by(origin).is_none()
    }

    /// The first filter that hides an entry. One that has no project or no file passes that filter.
    fn hidden_by(&self, origin: Origin) -> Option<Filter> {
        let hides = |pattern: &Option<Pattern>, text: &str| {
            !text.is_empty() && pattern.as_ref().is_some_and(|pattern| !pattern.matches(text))
        };
        if hides(&self.project, origin.project) {
            Some(Filter::Project)
        } else if hides(&self.file, origin.file) {
            Some(Filter::File)
        } else if origin.in_test && !self.include_tests {
            Some(Filter::Tests)
        } else {
            None
        }
    }
}
