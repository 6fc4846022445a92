//! `projectFilter`, `fileFilter` and `includeTests`: what they keep, and how much they hid.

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
        let mut hidden = [("projectFilter", 0), ("fileFilter", 0), ("includeTests", 0)];
        for entry in &mut list.entries {
            entry.origin = self.in_kept_project(entry.origin);
        }
        list.entries.retain(|entry| {
            match self.verdicts(entry.origin).iter().position(|&hides| hides) {
                Some(filter) => {
                    hidden[filter].1 += 1;
                    false
                }
                None => true,
            }
        });
        list.hidden.extend(hidden.into_iter().filter(|&(_, count)| count > 0));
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
        !self.verdicts(origin).contains(&true)
    }

    fn verdicts(&self, origin: Origin) -> [bool; 3] {
        let hides = |pattern: &Option<Pattern>, text: &str| {
            !text.is_empty() && pattern.as_ref().is_some_and(|pattern| !pattern.matches(text))
        };
        [
            hides(&self.project, origin.project),
            hides(&self.file, origin.file),
            origin.in_test && !self.include_tests,
        ]
    }
}
