//! Whether a doc comment is well-formed XML.
//!
//! After a mistake it goes on as the compiler does, since what follows is reported too. An end tag
//! closes the innermost element whatever its name is, so `<summary>List<int></summary>` has a wrong
//! end tag, and then a `summary` that is never closed.

use crate::doc::DocComment;
use crate::text::{Span, line_end_len};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct XmlError {
    pub span: Span,
    pub message: String,
}

impl DocComment<'_> {
    /// An element that is left open is reported on the line after a `///` comment, so this needs
    /// the text of the whole `file`.
    pub fn xml_errors(self, file: &str) -> Vec<XmlError> {
        let text = without_marks(self.text);
        let mut reader = Reader {
            text: &text,
            at: 0,
            offset: self.span.start,
            open: Vec::new(),
            errors: Vec::new(),
        };
        reader.content();
        let end = match self.text.starts_with("///") {
            true => self.span.end + line_end_len(file.as_bytes(), self.span.end as usize) as u32,
            false => self.span.end - "*/".len() as u32,
        };
        let Reader { open, mut errors, .. } = reader;
        errors.extend(open.iter().rev().map(|name| XmlError {
            span: Span::empty(end),
            message: format!("<{name}> is never closed"),
        }));
        errors
    }
}

/// The comment with blanks in place of its `///`, or of its `/**`, its `*/` and the `*` that starts
/// a line.
fn without_marks(comment: &str) -> String {
    let (inner, marks) = match comment.strip_suffix("*/") {
        Some(inner) if comment.starts_with("/**") => (inner, &["/**", "*"][..]),
        _ => (comment, &["///"][..]),
    };
    let mut text = String::with_capacity(inner.len());
    for line in inner.split_inclusive(['\n', '\r']) {
        let rest = line.trim_start_matches([' ', '\t']);
        let rest = marks.iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(rest);
        text.extend(std::iter::repeat_n(' ', line.len() - rest.len()));
        text.push_str(rest);
    }
    text
}

struct Reader<'t> {
    text: &'t str,
    at: usize,
    /// Where the text starts in its file.
    offset: u32,
    /// The elements that are not closed yet, outermost first.
    open: Vec<&'t str>,
    errors: Vec<XmlError>,
}

impl<'t> Reader<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn eat(&mut self, wanted: &str) -> bool {
        let is_next = self.rest().starts_with(wanted);
        self.at += if is_next { wanted.len() } else { 0 };
        is_next
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        let taken = &rest[..rest.len() - rest.trim_start_matches(is_wanted).len()];
        self.at += taken.len();
        taken
    }

    /// Gives an empty name if none starts here.
    fn name(&mut self) -> &'t str {
        if !self.rest().starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return "";
        }
        self.take_while(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | ':'))
    }

    fn error(&mut self, at: usize, message: impl Into<String>) {
        let span = Span::empty(self.offset + at as u32);
        self.errors.push(XmlError { span, message: message.into() });
    }

    fn content(&mut self) {
        while let Some(skipped) = memchr::memchr3(b'<', b'&', b']', self.rest().as_bytes()) {
            self.at += skipped;
            let start = self.at;
            if self.eat("]]>") {
                self.error(start, "`]]>` must be written `]]&gt;`");
            } else if self.eat("&") {
                self.entity(start);
            } else if self.eat("<!--") {
                self.skip_past("-->", start);
            } else if self.eat("<![CDATA[") {
                self.skip_past("]]>", start);
            } else if self.eat("<?") {
                self.skip_past("?>", start);
            } else if self.eat("</") {
                self.end_tag(start);
            } else if self.eat("<") {
                self.start_tag();
            } else {
                self.at += 1;
            }
        }
    }

    fn skip_past(&mut self, end: &str, start: usize) {
        match self.rest().find(end) {
            Some(length) => self.at += length + end.len(),
            None => {
                self.at = self.text.len();
                self.error(start, format!("`{end}` is expected"));
            }
        }
    }

    /// Reads what follows the `&` at `start`.
    fn entity(&mut self, start: usize) {
        let is_known = if self.eat("#x") {
            !self.take_while(|c| c.is_ascii_hexdigit()).is_empty()
        } else if self.eat("#") {
            !self.take_while(|c| c.is_ascii_digit()).is_empty()
        } else {
            matches!(self.name(), "lt" | "gt" | "amp" | "quot" | "apos")
        };
        if !(is_known && self.eat(";")) {
            self.error(start, "this is no entity of XML; write `&amp;` for an ampersand");
        }
    }

    fn start_tag(&mut self) {
        let name = self.name();
        if name.is_empty() || !self.attributes() {
            self.error(self.at, "the tag is malformed; write `&lt;` for a less-than sign");
            self.take_while(|c| !matches!(c, '<' | '>'));
            if self.text[..self.at].ends_with('/') {
                self.eat(">");
                return;
            }
        }
        if !self.eat("/>") && self.eat(">") {
            self.open.push(name);
        }
    }

    /// Reads up to the end of a start tag, or else up to the first mistake and gives false.
    fn attributes(&mut self) -> bool {
        let mut names = Vec::new();
        loop {
            let is_apart = !self.take_while(char::is_whitespace).is_empty();
            if self.rest().starts_with('>') || self.rest().starts_with("/>") {
                return true;
            }
            let (start, name) = (self.at, if is_apart { self.name() } else { "" });
            if name.is_empty() {
                return false;
            }
            if names.contains(&name) {
                self.error(start, format!("the tag has {name} twice"));
            }
            names.push(name);
            let end_of_name = self.at;
            self.take_while(char::is_whitespace);
            if !self.eat("=") {
                self.at = end_of_name;
                return false;
            }
            self.take_while(char::is_whitespace);
            if !self.value() {
                return false;
            }
        }
    }

    fn value(&mut self) -> bool {
        let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.eat(quote)) else {
            return false;
        };
        loop {
            self.take_while(|c| c != '<' && c != '&' && !quote.starts_with(c));
            let start = self.at;
            if !self.eat("&") {
                return self.eat(quote);
            }
            self.entity(start);
        }
    }

    fn end_tag(&mut self, start: usize) {
        let (name_at, name) = (self.at, self.name());
        self.take_while(char::is_whitespace);
        if !self.eat(">") {
            self.error(name_at, "the end tag is malformed");
            self.take_while(|c| !matches!(c, '<' | '>'));
        }
        match self.open.pop() {
            None => self.error(start, format!("</{name}> closes nothing")),
            Some(open) if open != name => {
                self.error(name_at, format!("</{name}> comes while <{open}> is still open"));
            }
            Some(_) => {}
        }
    }
}
