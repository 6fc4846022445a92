//! Makes the patch that replaces a text, or says where the file has something like that text.

use std::sync::Arc;

use sharpsight_syntax::{LineIndex, Span};
use sharpsight_vfs::path;

use super::matching::find_matches;
use super::{Patch, Selected};
use crate::change::Original;

/// The search for similar lines compares only this many lines, and this many characters of each.
const MAX_COMPARED_LINES: usize = 8;
const MAX_COMPARED_CHARS: usize = 200;
/// Lines count as similar above this average likeness, which runs from 0 to 1.
const LEAST_LIKENESS: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct TextRequest<'a> {
    pub old: &'a str,
    pub new: &'a str,
    /// Without this, the file must hold `old` exactly once.
    pub replaces_all: bool,
}

/// Why a text selects nothing. Each variant has the lines that help to correct the request.
pub enum Mismatch {
    /// The file does not hold the text. These lines, if there are any, are most like it.
    Absent(Vec<NumberedLine>),
    /// Every occurrence starts or ends inside a token, as `count` does in `discount`.
    InsideTokens(Vec<NumberedLine>),
    /// The file holds the text several times. There is one line for each.
    Several(Vec<NumberedLine>),
}

pub struct NumberedLine {
    pub number: usize,
    pub text: String,
}

impl Patch {
    /// Replaces a text in a file of any language.
    pub fn of_text(file: Arc<Original>, request: TextRequest) -> Result<Self, Mismatch> {
        let is_csharp = path::has_extension(&file.path, "cs");
        let matches = find_matches(&file.text, request.old, is_csharp);
        if matches.spans.is_empty() && matches.partial.is_empty() {
            return Err(Mismatch::Absent(nearest_lines(&file.text, request.old)));
        }
        if matches.spans.is_empty() {
            return Err(Mismatch::InsideTokens(first_lines(&file, &matches.partial)));
        }
        if matches.spans.len() > 1 && !request.replaces_all {
            return Err(Mismatch::Several(first_lines(&file, &matches.spans)));
        }
        let replacements = matches.replacements(&file.text, request.old, request.new);
        let selected =
            Selected::Text { is_loose: matches.is_loose, partial_matches: matches.partial.len() };
        Ok(Self { file, selected, replacements })
    }
}

/// The line in which each span starts.
fn first_lines(file: &Original, spans: &[Span]) -> Vec<NumberedLine> {
    let index = LineIndex::new(file.text.clone());
    let mut lines = Vec::new();
    for span in spans {
        let number = index.line(span.start);
        let line = index.line_span(number).unwrap_or_default();
        lines.push(NumberedLine { number: number as usize, text: file.text[line.range()].into() });
    }
    lines
}

/// The first run of lines that is most like `wanted`, or none if nothing is much like it.
fn nearest_lines(text: &str, wanted: &str) -> Vec<NumberedLine> {
    let comparable = |line: &str| line.trim().chars().take(MAX_COMPARED_CHARS).collect::<String>();
    let lines: Vec<_> = text.lines().collect();
    let wanted: Vec<_> = wanted.trim().lines().map(comparable).collect();
    let compared = &wanted[..wanted.len().min(MAX_COMPARED_LINES)];

    let mut best_start = None;
    let mut best_likeness = LEAST_LIKENESS * compared.len() as f64;
    for start in 0..lines.len() {
        let pairs = lines[start..].iter().zip(compared);
        let likeness: f64 =
            pairs.map(|(line, wanted)| strsim::sorensen_dice(&comparable(line), wanted)).sum();
        if likeness > best_likeness {
            best_start = Some(start);
            best_likeness = likeness;
        }
    }
    let Some(start) = best_start else { return Vec::new() };
    let run = lines.iter().enumerate().skip(start).take(wanted.len());
    run.map(|(index, &line)| NumberedLine { number: index + 1, text: line.to_owned() }).collect()
}
