//! Text and regex matches in a solution's C#, markup and settings.

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use sharpsight_syntax::LineColumn;
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use crate::entity::Entity;
use crate::error::AnalysisError;
use crate::excerpt::{compiled_at, line_count};
use crate::location::Location;
use crate::pattern::invalid_regex;
use crate::scope::Scope;

pub struct TextPattern(Regex);

impl TextPattern {
    pub fn new(
        written: &str,
        is_regex: bool,
        is_case_sensitive: bool,
    ) -> Result<Self, AnalysisError> {
        let source = if is_regex { written.to_owned() } else { regex::escape(written) };
        let built = RegexBuilder::new(&source)
            .case_insensitive(!is_case_sensitive)
            .multi_line(true)
            .crlf(true)
            .build();
        built.map(Self).map_err(|error| invalid_regex(written, &error))
    }
}

/// The first match that starts on a line.
pub struct TextMatch<'s> {
    pub location: Location<'s>,
    /// All that matched, which may run over several lines.
    pub text: &'s str,
    /// Exclusive.
    pub end: LineColumn,
    /// By a build, or by the conventions for its folder, its name and its first comments.
    pub is_generated: bool,
    /// The lines around it, by number. No line belongs to two matches.
    pub context: Vec<(u32, &'s str)>,
    snapshot: &'s Snapshot,
    source: &'s SourceFile,
    offset: u32,
}

impl<'s> TextMatch<'s> {
    /// The innermost type or member whose declaration or doc comment holds it. Markup has one only
    /// in its code.
    pub fn enclosing(&self) -> Option<Entity<'s>> {
        let (file, offset) = compiled_at(self.snapshot, self.source, self.offset)?;
        let documented = self.snapshot.outline(file).documented_at(offset);
        Entity::around(self.snapshot, file, documented.unwrap_or(offset))
    }
}

pub struct TextMatches<'s> {
    /// In order of position, with those in settings last.
    pub found: Vec<TextMatch<'s>>,
    pub gaps: Vec<String>,
}

/// `settings` are searched after the snapshot's own files.
pub fn search_text<'s>(
    scope: &Scope<'s>,
    settings: &'s [SourceFile],
    pattern: &TextPattern,
    context_lines: u32,
    control: &Control,
) -> Result<TextMatches<'s>, AnalysisError> {
    let snapshot = scope.snapshot;
    let mut files: Vec<_> = snapshot
        .files()
        .iter()
        .chain(snapshot.markup())
        .filter(|file| !file.is_synthetic && file.origin.is_none())
        .collect();
    files.sort_by_key(|&file| &file.relative_path);
    files.extend(settings);
    let search = |&source: &&'s SourceFile| -> Result<_, AnalysisError> {
        control.check()?;
        Ok(matches_in(scope, source, &pattern.0, context_lines).unwrap_or_default())
    };
    let by_file: Vec<_> = files.par_iter().map(search).collect::<Result<_, _>>()?;
    Ok(TextMatches { found: by_file.into_iter().flatten().collect(), gaps: scope.gaps() })
}

fn matches_in<'s>(
    scope: &Scope<'s>,
    source: &'s SourceFile,
    regex: &Regex,
    context_lines: u32,
) -> Option<Vec<TextMatch<'s>>> {
    let (snapshot, text) = (scope.snapshot, &*source.text);
    let compilation = source.compilations.iter().copied().find(|&id| scope.contains(id))?;
    let mut next = Some(regex.find(text)?);
    let lines = source.lines();
    let last_line = line_count(text, lines);
    let mut starts = Vec::new();
    while let Some(found) = next {
        let line = lines.line(found.start() as u32);
        starts.extend((line <= last_line).then_some((line, found)));
        next =
            lines.line_span(line + 1).and_then(|below| regex.find_at(text, below.start as usize));
    }

    let (is_generated, mut shown) = (source.looks_generated(), 0);
    let describe = |(index, &(line, found)): (usize, &(u32, regex::Match<'s>))| {
        let offset = found.start() as u32;
        let limit = starts.get(index + 1).map_or(last_line, |&(next, _)| next - 1);
        let around =
            line.saturating_sub(context_lines).max(shown + 1)..=(line + context_lines).min(limit);
        shown = *around.end();
        let numbered = |number| Some((number, &text[lines.line_span(number)?.range()]));
        TextMatch {
            location: Location::in_file(snapshot, compilation, source, offset),
            text: found.as_str(),
            end: lines.line_column(found.end() as u32),
            is_generated,
            context: around.filter(|&number| number != line).filter_map(numbered).collect(),
            snapshot,
            source,
            offset,
        }
    };
    Some(starts.iter().enumerate().map(describe).collect())
}
