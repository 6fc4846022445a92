//! The C# that a build would generate from Razor and XAML, as far as it declares or uses anything.
//!
//! [`Project::document`] turns one markup file into a [`Document`]: C# text, and a [`SpanMap`] that
//! says where in the markup each part of it comes from. What a tag means depends on [`Types`] that
//! other markup declares, so a document is made twice: first without them, for its declarations,
//! and then with the same declarations and all its uses. Nothing here opens a file or binds a name,
//! and broken markup still gives what it can.

mod map;
mod razor;
#[cfg(test)]
mod tests;
mod types;
mod xaml;

use rustc_hash::FxHashMap;

pub use map::{Document, Position, Provenance, SpanMap, Spelling};
pub use types::{
    BoundAttribute, Component, Member, Property, TagHelper, Takes, Target, Types, type_parameter,
};
pub use xaml::Presentation;

#[derive(Clone, Copy)]
pub struct File<'a> {
    /// Relative to the project's folder, with `/` between its parts.
    pub path: &'a str,
    pub text: &'a str,
}

/// The markup of one compilation. Its files are known by their positions in the list.
pub struct Project<'a> {
    root_namespace: &'a str,
    presentation: Presentation,
    files: Vec<File<'a>>,
    /// The `_Imports.razor` and `_ViewImports.cshtml` files, by flavour and folder.
    imports: FxHashMap<(razor::Flavour, &'a str), usize>,
}

impl<'a> Project<'a> {
    pub fn new(root_namespace: &'a str, presentation: Presentation, files: Vec<File<'a>>) -> Self {
        let imports = files.iter().enumerate().filter_map(|(index, file)| {
            let flavour = razor::Flavour::of(file).filter(|flavour| flavour.is_imports(file))?;
            Some(((flavour, file.folder()), index))
        });
        Self { root_namespace, presentation, imports: imports.collect(), files }
    }

    /// `None` if the file declares no class. Without `types`, all but its declarations is left in
    /// doubt.
    pub fn document(&self, index: usize, types: Option<&dyn Types>) -> Option<Document> {
        let file = &self.files[index];
        match razor::Flavour::of(file) {
            Some(flavour) => Some(razor::document(self, index, flavour, types)),
            None if file.has_extension("xaml") => {
                xaml::document(index, file, self.presentation, types)
            }
            None => None,
        }
    }
}

impl<'a> File<'a> {
    fn folder(&self) -> &'a str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    fn stem(&self) -> &'a str {
        let name = self.path.rsplit('/').next().unwrap_or(self.path);
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// The name of a class that is named after the whole path.
    fn class_name(&self) -> String {
        identifier(self.path.rsplit_once('.').map_or(self.path, |(name, _)| name))
    }

    fn has_extension(&self, wanted: &str) -> bool {
        self.path
            .rsplit_once('.')
            .is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
    }
}

/// A stretch of a markup file.
#[derive(Clone, Copy)]
struct Piece<'a> {
    text: &'a str,
    start: Position,
}

impl<'a> Piece<'a> {
    fn whole(file: usize, text: &'a str) -> Self {
        Self { text, start: Position { file, offset: 0 } }
    }

    fn slice(self, from: usize, to: usize) -> Self {
        Self {
            text: &self.text[from..to],
            start: Position { offset: self.start.offset + from as u32, ..self.start },
        }
    }

    fn after(self, from: usize) -> Self {
        self.slice(from, self.text.len())
    }

    fn end(self) -> Position {
        self.after(self.text.len()).start
    }

    fn trim(self) -> Self {
        let rest = self.after(self.text.len() - self.text.trim_start().len());
        rest.slice(0, rest.text.trim_end().len())
    }

    /// What stands before and after the byte at an offset.
    fn around(self, at: usize) -> (Self, Self) {
        (self.slice(0, at), self.after(at + 1))
    }

    fn split_once(self, separator: char) -> Option<(Self, Self)> {
        self.text.find(separator).map(|at| self.around(at))
    }

    /// What stands before its last separator, if it has one, and what follows.
    fn split_last(self, separator: char) -> (Option<Self>, Self) {
        self.text
            .rfind(separator)
            .map(|at| self.around(at))
            .map_or((None, self), |(head, last)| (Some(head), last))
    }

    fn strip_prefix(self, prefix: &str) -> Option<Self> {
        self.text.starts_with(prefix).then(|| self.after(prefix.len()))
    }

    /// The name at its start, and the rest.
    fn split_name(self) -> (Self, Self) {
        let end = self.text.find(|c| !is_name_char(c)).unwrap_or(self.text.len());
        (self.slice(0, end), self.after(end))
    }
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_numeric()) && text.chars().all(is_name_char)
}

/// A file's or folder's name as it is spelled in C#.
fn identifier(name: &str) -> String {
    let lead = name.chars().next().is_none_or(char::is_numeric).then_some('_');
    lead.into_iter().chain(name.chars().map(|c| if is_name_char(c) { c } else { '_' })).collect()
}

/// Whether a name is among some that spaces separate. There, `*` stands for any start or any
/// ending.
fn is_listed(name: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|pattern| {
        match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
            (Some(ending), _) => name.ends_with(ending),
            (_, Some(start)) => name.starts_with(start),
            _ => pattern == name,
        }
    })
}

/// `global::` and a namespace, ready for a type's name.
fn qualifier(namespace: &str) -> String {
    if namespace.is_empty() { "global::".to_owned() } else { format!("global::{namespace}.") }
}

/// Where the first `needle` from an offset on ends.
fn end_of(bytes: &[u8], from: usize, needle: &[u8]) -> Option<usize> {
    let found = bytes.get(from..)?.windows(needle.len()).position(|window| window == needle)?;
    Some(from + found + needle.len())
}

/// The first offset from `from` on whose byte passes a test, or else the end.
fn first_from(bytes: &[u8], from: usize, test: impl Fn(u8) -> bool) -> usize {
    (from..bytes.len()).find(|&at| test(bytes[at])).unwrap_or(bytes.len())
}

fn line_end(bytes: &[u8], from: usize) -> usize {
    first_from(bytes, from, |byte| matches!(byte, b'\n' | b'\r'))
}
