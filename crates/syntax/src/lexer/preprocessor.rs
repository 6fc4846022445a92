//! Preprocessor directives: conditions, symbols, regions, pragmas and the nullable context.

use rustc_hash::FxHashMap;

use super::{Conditions, Lexer, is_blank};
use crate::directives::{WarningSwitch, warning_id};
use crate::identifier;
use crate::text::{Span, find_line_end, line_end_len};
use crate::tree::SyntaxError;

/// Conditions nest only by parentheses, and this many is far beyond any real one.
const MAX_CONDITION_NESTING: u32 = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Region,
    If {
        is_active: bool,
        /// Whether no later branch can be active, because this one or an earlier one is.
        is_settled: bool,
        has_else: bool,
    },
}

pub(super) struct Preprocessor<'s> {
    conditions: Conditions<'s>,
    /// Those that the file defined or undefined, and those of the project that it has consulted.
    symbols: FxHashMap<String, bool>,
    sections: Vec<Section>,
}

impl<'s> Preprocessor<'s> {
    pub(super) fn new(conditions: Conditions<'s>) -> Self {
        Preprocessor { conditions, symbols: FxHashMap::default(), sections: Vec::new() }
    }

    fn is_active(&self) -> bool {
        !matches!(self.sections.last(), Some(Section::If { is_active: false, .. }))
    }
}

/// The unread part of a directive's line.
struct Line<'s> {
    rest: &'s str,
}

impl<'s> Line<'s> {
    fn eat(&mut self, mark: &str) -> bool {
        let Some(rest) = self.rest.trim_start_matches(is_blank).strip_prefix(mark) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn word(&mut self) -> &'s str {
        let text = self.rest.trim_start_matches(is_blank);
        let (word, rest) = text
            .split_at(text.find(|c| !identifier::is_part(c) && c != '\\').unwrap_or(text.len()));
        self.rest = rest;
        word
    }

    fn is_finished(&mut self) -> bool {
        self.rest.chars().all(is_blank) || self.eat("//")
    }
}

/// Positions ignore `#line`, so only its start is checked.
fn names_a_line(rest: &str) -> bool {
    let mut line = Line { rest };
    line.eat("(");
    let word = line.word();
    matches!(word, "default" | "hidden") || word.starts_with(|c: char| c.is_ascii_digit())
}

/// An error is the compiler's number for it, and a message.
type Outcome = Result<(), (u16, &'static str)>;

const MISPLACED: Outcome = Err((1028, "the directive matches no open `#if` or `#region`"));
const TRAILING_TEXT: Outcome = Err((1025, "only a `//` comment may follow the directive"));

impl Lexer<'_> {
    pub(super) fn directive(&mut self) {
        if let Conditions::Replay(inactive) = self.preprocessor.conditions {
            self.at = find_line_end(self.bytes, self.at);
            let next_line = (self.at + line_end_len(self.bytes, self.at)) as u32;
            if let Ok(index) = inactive.binary_search_by_key(&next_line, |span| span.start) {
                self.at = self.bytes.len().min(inactive[index].end as usize);
            }
            return;
        }
        self.directive_line();
        while !self.preprocessor.is_active() && self.at < self.bytes.len() {
            self.skip_inactive();
        }
    }

    /// From the end of a directive's line to the end of the next one that may make text active
    /// again.
    fn skip_inactive(&mut self) {
        let start = self.at + line_end_len(self.bytes, self.at);
        let mut depth = 0;
        while self.at < self.bytes.len() {
            let line_start = self.at + line_end_len(self.bytes, self.at);
            self.at = find_line_end(self.bytes, line_start);
            let mut line = Line { rest: &self.text[line_start..self.at] };
            if !line.eat("#") {
                continue;
            }
            let hash = self.at - line.rest.len() - 1;
            match line.word() {
                "if" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                "elif" | "else" | "endif" if depth == 0 => {
                    self.mark_inactive(start, line_start);
                    self.at = hash;
                    return self.directive_line();
                }
                _ => {}
            }
        }
        self.mark_inactive(start, self.at);
    }

    fn mark_inactive(&mut self, start: usize, end: usize) {
        if start < end {
            self.out.directives.inactive.push(Span::new(start as u32, end as u32));
        }
    }

    fn directive_line(&mut self) {
        let start = self.at;
        self.at = find_line_end(self.bytes, start);
        let is_line_end = |c| matches!(c, '\r' | '\n' | '\u{85}' | '\u{2028}' | '\u{2029}');
        let before = self.text[..start].chars().rev().find(|&c| is_line_end(c) || !is_blank(c));
        let outcome = if before.is_none_or(is_line_end) {
            self.apply(Line { rest: &self.text[start + 1..self.at] })
        } else {
            Err((1040, "a directive must be first on its line"))
        };
        if let Err((code, message)) = outcome {
            self.error(start, code, message);
        }
    }

    fn apply(&mut self, mut line: Line<'_>) -> Outcome {
        if line.rest.starts_with('!') {
            let is_first = matches!(&self.text[..self.at - line.rest.len()], "#" | "\u{FEFF}#");
            return if is_first { Ok(()) } else { Err((1040, "`#!` must start the file")) };
        }
        if let Some(rest) = line.rest.strip_prefix(':') {
            let start = (self.at - rest.trim_start().len()) as u32;
            self.out.directives.ignored.push(Span::new(start, start + rest.trim().len() as u32));
            return if self.out.tokens.is_empty() {
                Ok(())
            } else {
                Err((9297, "`#:` must come before all code"))
            };
        }
        match line.word() {
            "if" => {
                self.preprocessor.sections.push(Section::If {
                    is_active: false,
                    is_settled: false,
                    has_else: false,
                });
                return self.branch(line, false);
            }
            "elif" => return self.branch(line, false),
            "else" => return self.branch(line, true),
            "endif" => {
                let is_if = |section: &mut Section| *section != Section::Region;
                if self.preprocessor.sections.pop_if(is_if).is_none() {
                    return MISPLACED;
                }
            }
            "endregion" => {
                let is_region = |section: &mut Section| *section == Section::Region;
                if self.preprocessor.sections.pop_if(is_region).is_none() {
                    return MISPLACED;
                }
                // Any text may follow, as it may follow `#region`.
                return Ok(());
            }
            "region" => {
                self.preprocessor.sections.push(Section::Region);
                return Ok(());
            }
            "define" | "undef" if !self.out.tokens.is_empty() => {
                return Err((1032, "symbols can be defined only before all code"));
            }
            keyword @ ("define" | "undef") => {
                let symbol = line.word();
                if symbol.is_empty() {
                    return Err((1001, "a symbol is expected"));
                }
                let is_defined = keyword == "define";
                self.preprocessor.symbols.insert(identifier::value(symbol).into(), is_defined);
            }
            "nullable" => self.nullable(&mut line)?,
            "error" => return Err((1029, "an `#error` directive is active")),
            "line" if !names_a_line(line.rest) => {
                return Err((1576, "a line number, `default` or `hidden` is expected"));
            }
            "warning" => {
                self.warn(line.rest, 1030, &format!("#warning {}", line.rest.trim()));
                return Ok(());
            }
            "pragma" => {
                self.pragma(line);
                return Ok(());
            }
            "line" => return Ok(()),
            _ => return Err((1024, "unknown preprocessor directive")),
        }
        if line.is_finished() { Ok(()) } else { TRAILING_TEXT }
    }

    fn branch(&mut self, mut line: Line<'_>, is_else: bool) -> Outcome {
        let Some(&Section::If { is_settled, has_else: false, .. }) =
            self.preprocessor.sections.last()
        else {
            return MISPLACED;
        };
        let condition = if is_else { Some(true) } else { self.disjunction(&mut line, 0) };
        let is_active = !is_settled && condition == Some(true);
        self.preprocessor.sections.pop();
        self.preprocessor.sections.push(Section::If {
            is_active,
            is_settled: is_settled || is_active,
            has_else: is_else,
        });
        match condition {
            None => Err((1517, "the condition is malformed")),
            Some(_) if line.is_finished() => Ok(()),
            Some(_) => TRAILING_TEXT,
        }
    }

    /// Evaluates `A && B || C`, or gives `None` if it is malformed. Nothing is short-circuited,
    /// since the whole line has to be read.
    fn disjunction(&mut self, line: &mut Line<'_>, depth: u32) -> Option<bool> {
        let mut any = false;
        loop {
            let mut all = self.equality(line, depth)?;
            while line.eat("&&") {
                all &= self.equality(line, depth)?;
            }
            any |= all;
            if !line.eat("||") {
                return Some(any);
            }
        }
    }

    fn equality(&mut self, line: &mut Line<'_>, depth: u32) -> Option<bool> {
        let mut value = self.operand(line, depth)?;
        loop {
            let wants_equal = line.eat("==");
            if !wants_equal && !line.eat("!=") {
                return Some(value);
            }
            value = (value == self.operand(line, depth)?) == wants_equal;
        }
    }

    fn operand(&mut self, line: &mut Line<'_>, depth: u32) -> Option<bool> {
        let mut is_negated = false;
        while line.eat("!") {
            is_negated = !is_negated;
        }
        let value = if depth < MAX_CONDITION_NESTING && line.eat("(") {
            let inner = self.disjunction(line, depth + 1)?;
            if !line.eat(")") {
                return None;
            }
            inner
        } else {
            match line.word() {
                "" => return None,
                word if word.eq_ignore_ascii_case("true") => true,
                word if word.eq_ignore_ascii_case("false") => false,
                word => self.is_defined(&identifier::value(word)),
            }
        };
        Some(value != is_negated)
    }

    fn is_defined(&mut self, symbol: &str) -> bool {
        *self.preprocessor.symbols.entry(symbol.to_owned()).or_insert_with(|| {
            let defined = match self.preprocessor.conditions {
                Conditions::Evaluate(defines) => defines.iter().any(|define| define == symbol),
                Conditions::Replay(_) => false,
            };
            self.out.directives.consulted.push((symbol.to_owned(), defined));
            defined
        })
    }

    fn nullable(&mut self, line: &mut Line<'_>) -> Outcome {
        let setting = match line.word() {
            "enable" => Some(true),
            "disable" => Some(false),
            "restore" => None,
            _ => return Err((8637, "`enable`, `disable` or `restore` is expected")),
        };
        let changes = &mut self.out.directives.nullable;
        let mut context = changes.last().map(|change| change.1).unwrap_or_default();
        match line.word() {
            "annotations" => context.annotations = setting,
            "warnings" => context.warnings = setting,
            "" => (context.annotations, context.warnings) = (setting, setting),
            _ => {
                return Err((8668, "`warnings`, `annotations` or the end of the line is expected"));
            }
        }
        changes.push((self.at as u32, context));
        Ok(())
    }

    /// A pragma that is malformed only earns a warning.
    fn pragma(&mut self, mut line: Line<'_>) {
        let whole = line.rest;
        match line.word() {
            "warning" => {}
            "checksum" => return,
            _ => return self.warn(whole, 1633, "the compiler knows no such pragma"),
        }
        let is_disabled = match line.word() {
            "disable" => true,
            "restore" => false,
            _ => return self.warn(whole, 1634, "`disable` or `restore` is expected"),
        };
        let from = self.at as u32;
        if line.is_finished() {
            return self.out.directives.switches.push(WarningSwitch {
                from,
                id: None,
                is_disabled,
            });
        }
        loop {
            let id = match line.word() {
                "" => return self.warn(whole, 1072, "a warning's id or number is expected"),
                word => Some(warning_id(word)),
            };
            self.out.directives.switches.push(WarningSwitch { from, id, is_disabled });
            if !line.eat(",") {
                break;
            }
        }
        if !line.is_finished() {
            self.warn(whole, 1696, "only a `//` comment may follow the list; separate ids by `,`");
        }
    }

    /// Warns of the text with which the current line ends.
    fn warn(&mut self, line_end: &str, code: u16, message: &str) {
        let span = Span::new((self.at - line_end.trim_start().len()) as u32, self.at as u32);
        SyntaxError::record(&mut self.out.directives.warnings, span, code, message);
    }

    pub(super) fn finish_directives(&mut self) {
        match self.preprocessor.sections.last() {
            Some(Section::Region) => self.error(self.at, 1038, "`#endregion` is expected"),
            Some(Section::If { .. }) => self.error(self.at, 1027, "`#endif` is expected"),
            None => {}
        }
    }
}
