//! [`Text`]: new text that remembers which of its pieces are old.

use super::Part;

#[derive(Clone, Default, PartialEq)]
pub struct Text(pub(super) Vec<Piece>);

#[derive(Clone, PartialEq)]
pub(super) enum Piece {
    /// Its `\n` becomes the line end of the file that it goes into.
    New(String),
    /// Text that is written to the byte.
    Verbatim(String),
    Copy(Part),
    /// A copy that leaves out a replacement of just its span.
    Displaced(Part),
    /// A new name that declares, or means, what the old text did.
    StandIn(String, Part),
    /// The lines of a text after its first, moved from one indentation to another.
    Indented {
        text: Text,
        from: String,
        to: String,
    },
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        self.span == other.span && self.file.path == other.file.path
    }
}

impl Text {
    pub fn of(first: impl Into<Self>) -> Self {
        first.into()
    }

    pub fn then(mut self, next: impl Into<Self>) -> Self {
        self.push(next);
        self
    }

    pub fn push(&mut self, next: impl Into<Self>) {
        self.0.extend(next.into().0);
    }

    pub fn joined(texts: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        let mut whole = Self::default();
        for (position, text) in texts.into_iter().enumerate() {
            if position > 0 {
                whole.push(separator);
            }
            whole.push(text);
        }
        whole
    }

    pub fn verbatim(text: String) -> Self {
        Self(vec![Piece::Verbatim(text)])
    }

    /// A copy of old text that something else replaces, as a call does the code of an extracted
    /// method. The replacements of its smaller pieces come along.
    pub fn displaced(part: Part) -> Self {
        Self(vec![Piece::Displaced(part)])
    }

    /// A name in place of an old one. As a declaration, it is what the uses of the old one must mean
    /// afterwards. As a use, it must mean what the old one did.
    pub fn standing_for(name: &str, old: Part) -> Self {
        Self(vec![Piece::StandIn(name.to_owned(), old)])
    }

    /// Moves its lines after the first from one indentation to another. A line that starts inside a
    /// string stays as it is.
    pub fn reindented(self, from: &str, to: &str) -> Self {
        Self(vec![Piece::Indented { text: self, from: from.to_owned(), to: to.to_owned() }])
    }

    pub(super) fn first_copy(&self) -> Option<&Part> {
        self.0.iter().find_map(|piece| match piece {
            Piece::Copy(part) | Piece::Displaced(part) | Piece::StandIn(_, part) => Some(part),
            Piece::Indented { text, .. } => text.first_copy(),
            Piece::New(_) | Piece::Verbatim(_) => None,
        })
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(vec![Piece::New(text)])
    }
}

impl From<Part> for Text {
    fn from(part: Part) -> Self {
        Self(vec![Piece::Copy(part)])
    }
}
