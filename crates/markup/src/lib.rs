//! The C# that a build would generate from Razor and XAML, as far as it declares anything.
//!
//! [`Project::document`] turns one markup file into a [`Document`]: C# text, and a [`SpanMap`] that says where in the
//! markup each part of it comes from. Nothing here opens a file or binds a name, and broken markup still gives what
//! it can.

mod map;
mod razor;
#[cfg(test)]
mod tests;
mod xaml;

use rustc_hash::FxHashMap;

pub use map::{Document, Position, SpanMap};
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

    /// `None` if the file declares no class.
    pub fn document(&self, index: usize) -> Option<Document> {
        let file = &self.files[index];
        match razor::Flavour::of(file) {
            Some(flavour) => Some(razor::document(self, index, flavour)),
            None if file.has_extension("xaml") => xaml::document(index, file.text, self.presentation),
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

    fn has_extension(&self, wanted: &str) -> bool {
        self.path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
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
        Self { text: &self.text[from..to], start: Position { offset: self.start.offset + from as u32, ..self.start } }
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
