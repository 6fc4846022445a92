//! Text and regex matches in a solution's C#, markup and settings.

use std::ops::Range;

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use sharpsight_syntax::{LineColumn, LineIndex};
use sharpsight_workspace::{Control, Snapshot, SourceFile};

use crate::entity::Entity;
use crate::error::{AnalysisError, ErrorKind};
use crate::excerpt::{compiled_at, line_count};
use crate::location::Location;
use crate::pattern::invalid_regex;
use crate::scope::Scope;

/// A pattern that backtracks is given up after so many steps in one file.
const MAX_BACKTRACKS: usize = 50_000_000;

pub struct TextPattern {
    engine: Engine,
    /// Whether a line's later matches are given too.
    gives_every_match: bool,
}

enum Engine {
    Linear(Regex),
    /// For look-around and back-references, which .NET's regexes have.
    Backtracking(fancy_regex::Regex),
}

impl TextPattern {
    pub fn new(
        written: &str,
        is_regex: bool,
        is_case_sensitive: bool,
    ) -> Result<Self, AnalysisError> {
        let source = if is_regex { written.to_owned() } else { regex::escape(written) };
        let linear = RegexBuilder::new(&source)
            .case_insensitive(!is_case_sensitive)
            .multi_line(true)
            .crlf(true)
            .build();
        let engine = match linear {
            Ok(regex) => Engine::Linear(regex),
            Err(error) => fancy_regex::RegexBuilder::new(&source)
                .case_insensitive(!is_case_sensitive)
                .multi_line(true)
                .crlf(true)
                .backtrack_limit(MAX_BACKTRACKS)
                .build()
                .map(Engine::Backtracking)
                .map_err(|_| invalid_regex(written, &error))?,
        };
        Ok(Self { engine, gives_every_match: false })
    }

    pub fn giving_every_match(self) -> Self {
        Self { gives_every_match: true, ..self }
    }

    fn find_at(&self, text: &str, start: usize) -> Result<Option<Range<usize>>, AnalysisError> {
        match &self.engine {
            Engine::Linear(regex) => Ok(regex.find_at(text, start).map(|found| found.range())),
            Engine::Backtracking(regex) => match regex.find_from_pos(text, start) {
                Ok(found) => Ok(found.map(|found| found.range())),
                Err(error) => Err(AnalysisError::new(
                    ErrorKind::InvalidPattern,
                    format!("`{}` backtracks too much: {error}", regex.as_str()),
                )),
            },
        }
    }

    /// Each match in a text, with the line on which it starts. `lines` is called only after a match.
    pub fn ranges_in<'l>(
        &self,
        text: &str,
        lines: impl Fn() -> &'l LineIndex,
    ) -> Result<Vec<(u32, Range<usize>)>, AnalysisError> {
        let (mut ranges, mut from) = (Vec::new(), Some(0));
        while let Some(start) = from
            && let Some(found) = self.find_at(text, start)?
        {
            let line = lines().line(found.start as u32);
            from = if self.gives_every_match && !found.is_empty() {
                Some(found.end)
            } else {
                lines().line_span(line + 1).map(|below| below.start as usize)
            };
            ranges.push((line, found));
        }
        Ok(ranges)
    }
}

/// The first match that starts on a line, or any if the pattern gives every match.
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
        matches_in(scope, source, pattern, context_lines)
    };
    let by_file: Vec<_> = files.par_iter().map(search).collect::<Result<_, _>>()?;
    Ok(TextMatches { found: by_file.into_iter().flatten().collect(), gaps: scope.gaps() })
}

fn matches_in<'s>(
    scope: &Scope<'s>,
    source: &'s SourceFile,
    pattern: &TextPattern,
    context_lines: u32,
) -> Result<Vec<TextMatch<'s>>, AnalysisError> {
    let (snapshot, text) = (scope.snapshot, &*source.text);
    let Some(&compilation) = source.compilations.iter().find(|&&id| scope.contains(id)) else {
        return Ok(Vec::new());
    };
    let mut starts = pattern.ranges_in(text, || source.lines())?;
    if starts.is_empty() {
        return Ok(Vec::new());
    }
    let lines = source.lines();
    let last_line = line_count(text, lines);
    starts.retain(|&(line, _)| line <= last_line);

    let (is_generated, mut shown) = (source.looks_generated(), 0);
    let describe = |(index, &(line, ref found)): (usize, &(u32, Range<usize>))| {
        let offset = found.start as u32;
        let limit = starts.get(index + 1).map_or(last_line, |&(next, _)| next - 1);
        let around =
            line.saturating_sub(context_lines).max(shown + 1)..=(line + context_lines).min(limit);
        shown = *around.end();
        let numbered = |number| Some((number, &text[lines.line_span(number)?.range()]));
        TextMatch {
            location: Location::in_file(snapshot, compilation, source, offset),
            text: &text[found.clone()],
            end: lines.line_column(found.end as u32),
            is_generated,
            context: around.filter(|&number| number != line).filter_map(numbered).collect(),
            snapshot,
            source,
            offset,
        }
    };
    Ok(starts.iter().enumerate().map(describe).collect())
}
