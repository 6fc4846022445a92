//! Where in a file a patch applies, and what it puts there.

use std::path::Path;

use sharpsight_syntax::{Kind, Span};
use sharpsight_workspace::SourceFile;
use sharpsight_workspace::write::Replacement;

use crate::entity::Entity;
use crate::error::{AnalysisError, ErrorKind};

pub struct Matches {
    /// In order, and apart from one another.
    pub spans: Vec<Span>,
    /// Whether they differ from the wanted text in white space.
    pub is_loose: bool,
}

fn line_end_of(text: &str) -> &'static str {
    let (lines, windows) = (text.matches('\n').count(), text.matches("\r\n").count());
    match () {
        () if windows * 2 > lines => "\r\n",
        () if lines == 0 && text.contains('\r') => "\r",
        () => "\n",
    }
}

fn with_line_ends(text: &str, like: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', line_end_of(like))
}

/// The text without its white space, but for one space between two words; and where each of its bytes was.
fn squeezed(text: &str) -> (String, Vec<u32>) {
    let (mut kept, mut offsets, mut is_after_space) = (String::new(), Vec::new(), false);
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    for (at, c) in text.char_indices() {
        if !c.is_whitespace() {
            if is_after_space && is_word(c) && kept.ends_with(is_word) {
                kept.push(' ');
                offsets.push(at as u32);
            }
            kept.push(c);
            offsets.extend((0..c.len_utf8()).map(|byte| (at + byte) as u32));
        }
        is_after_space = c.is_whitespace();
    }
    (kept, offsets)
}

/// The exact matches, whatever the line ends; or failing those, the ones that differ in white space alone.
pub fn find_matches(text: &str, wanted: &str) -> Matches {
    let exactly = |wanted: &str| -> Vec<_> {
        text.match_indices(wanted).map(|(at, _)| Span::new(at as u32, (at + wanted.len()) as u32)).collect()
    };
    let spans =
        [with_line_ends(wanted, text).as_str(), wanted].into_iter().map(exactly).find(|spans| !spans.is_empty());
    let is_loose = spans.is_none();
    let loosely = || {
        let ((haystack, offsets), (needle, _)) = (squeezed(text), squeezed(wanted));
        let found = haystack.match_indices(&needle).filter(|_| !needle.is_empty());
        found.map(|(at, _)| Span::new(offsets[at], offsets[at + needle.len() - 1] + 1)).collect()
    };
    Matches { spans: spans.unwrap_or_else(loosely), is_loose }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn line_before(text: &str, at: u32) -> &str {
    text[..at as usize].rsplit(['\n', '\r']).next().unwrap_or_default()
}

/// Trims a text, and moves its later lines as its first moves, from one indentation to another.
fn reindented(new: &str, from: &str, to: &str) -> String {
    let line = |(index, line): (usize, &str)| match line.strip_prefix(from) {
        Some(rest) if index > 0 && !line.trim().is_empty() => format!("{to}{rest}"),
        _ => line.to_owned(),
    };
    // The white space in a verbatim or raw string is its value.
    if new.contains("@\"") || new.contains("\"\"\"") || new.contains("@$\"") {
        return new.trim().to_owned();
    }
    new.trim().split('\n').enumerate().map(line).collect::<Vec<_>>().join("\n")
}

fn first_indentation(text: &str) -> &str {
    indentation(text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default())
}

impl Matches {
    /// The new text takes the file's line ends, and after a loose match its indentation.
    pub fn replacements(&self, text: &str, old: &str, new: &str) -> Vec<Replacement> {
        let replacement = |&span: &Span| {
            let here = indentation(line_before(text, span.start));
            // Only a first line that was given whole tells how the others are indented.
            let from =
                if first_indentation(old).is_empty() && old.trim().lines().skip(1).all(|line| line.starts_with(here)) {
                    here
                } else {
                    first_indentation(old)
                };
            let new = if self.is_loose { reindented(new, from, here) } else { new.to_owned() };
            Replacement { span, text: with_line_ends(&new, text) }
        };
        self.spans.iter().map(replacement).collect()
    }
}

/// The lines most like a text that has no match, with the number of the first.
pub fn nearest_lines<'t>(text: &'t str, wanted: &str) -> Option<(usize, Vec<&'t str>)> {
    const MAX_COMPARED: usize = 8;
    let clipped = |line: &str| line.trim().chars().take(200).collect::<String>();
    let (lines, wanted): (Vec<_>, Vec<_>) = (text.lines().collect(), wanted.trim().lines().map(clipped).collect());
    let likeness = |start: usize| -> f64 {
        lines[start..]
            .iter()
            .zip(&wanted)
            .take(MAX_COMPARED)
            .map(|(line, wanted)| strsim::sorensen_dice(&clipped(line), wanted))
            .sum()
    };
    let (score, start) =
        (0..lines.len()).rev().map(|start| (likeness(start), start)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score > 0.3 * wanted.len().min(MAX_COMPARED) as f64)
        .then(|| (start + 1, lines[start..].iter().take(wanted.len()).copied().collect()))
}

impl<'s> Entity<'s> {
    /// Replaces its one declaration. The doc comment stays, unless the new text has one or is empty.
    pub fn replacement(&self, file: Option<&Path>, new: &str) -> Result<(&'s SourceFile, Replacement), AnalysisError> {
        let snapshot = self.snapshot;
        let refused = |why: &str| AnalysisError::new(ErrorKind::WrongKind, format!("{} {why}", self.full_name()));
        let mut places = self.all_places();
        places.retain(|place| file.is_none_or(|file| snapshot.source(place.file).path == file));
        let is_written = self.member().is_none_or(|id| !self.model().member(id).is_synthesized());
        let place = match places[..] {
            [place] if is_written => place,
            [] | [_] => return Err(refused("has no declaration of its own there")),
            _ => return Err(refused("has several parts: give the `file` of one, or use `oldString`")),
        };
        let (tree, node) = (snapshot.outline(place.file), snapshot.outline(place.file).node(place.node));
        if node.children().filter(|child| child.kind() == Kind::Declarator).count() > 1 {
            return Err(refused("shares its declaration with others: use `oldString`"));
        }
        let takes_comment = new.trim().is_empty() || new.trim_start().starts_with("///");
        let start = tree.doc_comment(node).filter(|_| takes_comment).map_or(node.span(), |doc| doc.span).start;
        if !snapshot.is_written(place.file, start) || !snapshot.is_written(place.file, node.span().end - 1) {
            return Err(refused("is declared by markup: use `oldString`"));
        }
        let ((source, start), (_, last)) =
            (snapshot.written_at(place.file, start), snapshot.written_at(place.file, node.span().end - 1));
        let (before, rest) = (
            line_before(&source.text, start),
            source.text[last as usize + 1..].split_inclusive('\n').next().unwrap_or_default(),
        );
        if new.trim().is_empty() && before.trim().is_empty() && rest.trim().is_empty() {
            return Ok((
                source,
                Replacement {
                    span: Span::new(start - before.len() as u32, last + 1 + rest.len() as u32),
                    text: String::new(),
                },
            ));
        }
        // Its last line is as deep as its first, which may have lost its own indentation.
        let from =
            new.trim_end().lines().last().filter(|line| line.trim() == "}").map_or(first_indentation(new), indentation);
        let text = with_line_ends(&reindented(new, from, indentation(before)), &source.text);
        Ok((source, Replacement { span: Span::new(start, last + 1), text }))
    }
}

/// The changed lines of a text, each with a line of context, under their new line numbers.
pub fn diff_hunks(old: &str, new: &str) -> Vec<String> {
    let diff = similar::TextDiff::configure().timeout(std::time::Duration::from_secs(2)).diff_lines(old, new);
    let mut unified = diff.unified_diff();
    unified
        .context_radius(1)
        .missing_newline_hint(false)
        .iter_hunks()
        .map(|hunk| hunk.to_string().replace('\r', "").trim_end().to_owned())
        .collect()
}
