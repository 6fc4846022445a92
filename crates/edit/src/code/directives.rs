//! The preprocessor's directives around some code, which must go along when the code moves.

use std::collections::BTreeSet;

use sharpsight_project::Nullable;
use sharpsight_syntax::lexemes;

use super::layout::{lexeme_around, lines_of};
use crate::change::Text;

/// Each line of some C# that is a directive, with the offset of its start.
pub(crate) fn directive_lines(code: &str) -> Vec<(u32, &str)> {
    let lexemes = lexemes(code);
    let is_directive = |&(start, line): &(u32, &str)| {
        line.trim_start().starts_with('#') && lexeme_around(&lexemes, start).is_none()
    };
    lines_of(code).filter(is_directive).collect()
}

/// A directive's first word, and the rest without a comment.
fn split(line: &str) -> (&str, &str) {
    let directive = line.trim_start_matches(|c: char| c == '#' || c.is_whitespace());
    let length = directive.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(directive.len());
    let (word, rest) = directive.split_at(length);
    (word, rest.split("//").next().unwrap_or_default().trim())
}

/// The directives of some C# whose counterparts lie outside it, such as `["else", "endif"]`.
pub(crate) fn unpaired_directives(code: &str) -> Vec<&str> {
    let mut open: Vec<&str> = Vec::new();
    for (_, line) in directive_lines(code) {
        let (word, _) = split(line);
        match (open.last().copied(), word) {
            (Some("if"), "endif") | (Some("region"), "endregion") => {
                open.pop();
            }
            (Some("if"), "else" | "elif") => {}
            (_, "if" | "elif" | "else" | "endif" | "region" | "endregion") => open.push(word),
            _ => {}
        }
    }
    open
}

/// What the directives before a place have set.
#[derive(Default)]
pub(crate) struct Setting {
    /// What must hold for the place to be compiled, outermost first.
    pub conditions: Vec<String>,
    /// What follows `#nullable`, unless the project's setting holds.
    nullable: Option<String>,
    /// The warnings that are disabled. An empty text stands for all.
    silenced: BTreeSet<String>,
}

impl Setting {
    pub fn at(text: &str, offset: u32) -> Self {
        let before = &text[..offset as usize];
        let mut setting = Self::default();
        if !before.contains('#') {
            return setting;
        }
        // For each open `#if`, the conditions of its branches so far. That of `#else` is empty.
        let mut open: Vec<Vec<&str>> = Vec::new();
        for (_, line) in directive_lines(before) {
            match split(line) {
                ("if", condition) => open.push(vec![condition]),
                ("elif" | "else", condition) if let Some(branches) = open.last_mut() => {
                    branches.push(condition);
                }
                ("endif", _) => drop(open.pop()),
                ("nullable", value) => {
                    setting.nullable = (value != "restore").then(|| value.to_owned());
                }
                ("pragma", rest) => setting.switch_warnings(rest),
                _ => {}
            }
        }
        setting.conditions = open.iter().map(|branches| condition_of(branches)).collect();
        setting
    }

    fn switch_warnings(&mut self, pragma: &str) {
        let Some(rest) = pragma.strip_prefix("warning") else { return };
        let (action, ids) = split(rest);
        let ids: Vec<_> = ids.split(',').map(|id| id.trim().to_owned()).collect();
        match action {
            "disable" => self.silenced.extend(ids),
            _ => self.silenced.retain(|id| !ids.contains(id) && ids != [""]),
        }
    }

    fn nullable_in(&self, project: Nullable) -> &str {
        self.nullable.as_deref().unwrap_or(match project {
            Nullable::Disable => "disable",
            Nullable::Warnings => "enable warnings",
            Nullable::Annotations => "enable annotations",
            Nullable::Enable => "enable",
        })
    }

    /// The directives that give code at another place this setting. Each place comes with its
    /// project's setting.
    pub fn carried(&self, own: Nullable, (there, theirs): (&Self, Nullable)) -> Wrapping {
        let mut pairs = Vec::new();
        for condition in self.conditions.iter().filter(|it| !there.conditions.contains(it)) {
            pairs.push((format!("#if {condition}"), "#endif".to_owned()));
        }
        if self.nullable_in(own) != there.nullable_in(theirs) {
            let back = there.nullable.as_deref().unwrap_or("restore");
            pairs.push((
                format!("#nullable {}", self.nullable_in(own)),
                format!("#nullable {back}"),
            ));
        }
        let ids: Vec<_> = self.silenced.difference(&there.silenced).map(String::as_str).collect();
        if let Some(first) = ids.first() {
            let ids = if first.is_empty() { String::new() } else { format!(" {}", ids.join(", ")) };
            pairs.push((
                format!("#pragma warning disable{ids}"),
                format!("#pragma warning restore{ids}"),
            ));
        }
        Wrapping(pairs)
    }
}

/// What holds in the last of the branches of an `#if`: `!DEBUG && TRACE`.
fn condition_of(branches: &[&str]) -> String {
    let Some((&own, earlier)) = branches.split_last() else { return String::new() };
    if earlier.is_empty() {
        return own.to_owned();
    }
    let grouped =
        |it: &str| if it.contains(['&', '|', '=']) { format!("({it})") } else { it.to_owned() };
    let negated = |it: &&str| {
        let it = grouped(it);
        it.strip_prefix('!').map_or_else(|| format!("!{it}"), str::to_owned)
    };
    let own = (!own.is_empty()).then(|| grouped(own));
    earlier.iter().map(negated).chain(own).collect::<Vec<_>>().join(" && ")
}

/// Pairs of directives for around some code, outermost first.
#[derive(Default)]
pub(crate) struct Wrapping(Vec<(String, String)>);

impl Wrapping {
    pub fn of_conditions(conditions: &[String]) -> Self {
        Self(conditions.iter().map(|it| (format!("#if {it}"), "#endif".to_owned())).collect())
    }

    /// Takes out the directives that need no end where the code has a file to itself.
    pub fn take_for_file(&mut self) -> String {
        let lasting = self.0.extract_if(.., |(open, _)| !open.starts_with("#if"));
        lasting.map(|(open, _)| open + "\n").collect()
    }

    /// `lines` and the result start with their indentation, and have no last line end.
    pub fn around(&self, lines: Text) -> Text {
        let opening: String = self.0.iter().map(|(open, _)| format!("{open}\n")).collect();
        let closing: String = self.0.iter().rev().map(|(_, close)| format!("\n{close}")).collect();
        Text::of(opening).then(lines).then(closing)
    }
}
