//! Parses a route template into segments, and each of those into literals and parameters.

use crate::startup::{UNKNOWN_END, UNKNOWN_START};

/// `v{major:int}` is a segment of two parts.
pub(super) enum Part<'a> {
    Literal(&'a str),
    Parameter(Parameter<'a>),
}

/// `{id:int:min(1)=7}`, `{id?}` or `{*rest}`
pub(super) struct Parameter<'a> {
    pub name: &'a str,
    pub constraints: Vec<&'a str>,
    pub default: Option<&'a str>,
    pub has_question_mark: bool,
    pub takes_rest: bool,
}

/// The segments of a template. A `/` inside a parameter or an unknown part does not end one.
pub(super) fn split(template: &str) -> Vec<&str> {
    let mut depth = 0;
    let ends_segment = |c: char| {
        match c {
            '{' | UNKNOWN_START => depth += 1,
            '}' | UNKNOWN_END => depth -= 1,
            _ => {}
        }
        c == '/' && depth <= 0
    };
    template.split(ends_segment).filter(|segment| !segment.is_empty()).collect()
}

pub(super) fn parts(segment: &str) -> Vec<Part<'_>> {
    let mut found = Vec::new();
    let mut rest = segment;
    while let Some((literal, opened)) = rest.split_once('{') {
        // A constraint may hold braces: `{code:regex(a{{2}})}`.
        let mut depth = 1;
        let closes = |c: char| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        };
        let Some((parameter, after)) = opened.split_once(closes) else { break };
        if !literal.is_empty() {
            found.push(Part::Literal(literal));
        }
        found.push(Part::Parameter(Parameter::parse(parameter)));
        rest = after;
    }
    if !rest.is_empty() {
        found.push(Part::Literal(rest));
    }
    found
}

impl<'a> Parameter<'a> {
    /// `text` is what stands between the braces.
    fn parse(text: &'a str) -> Self {
        let mut declaration = text.trim_start_matches('*').trim_end_matches('?');
        // An `=` or a `:` inside a constraint's parentheses belongs to that constraint.
        let after_arguments = declaration.rfind(')').unwrap_or_default();
        let mut default = None;
        if let Some(offset) = declaration[after_arguments..].find('=') {
            let equals = after_arguments + offset;
            default = Some(&declaration[equals + 1..]);
            declaration = &declaration[..equals];
        }
        let mut depth = 0;
        let mut pieces = declaration.split(|c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ':' && depth <= 0
        });
        Self {
            name: pieces.next().unwrap_or_default(),
            constraints: pieces.collect(),
            default,
            has_question_mark: text.ends_with('?'),
            takes_rest: text.starts_with('*'),
        }
    }

    pub fn is_optional(&self) -> bool {
        self.has_question_mark || self.takes_rest || self.default.is_some()
    }
}
