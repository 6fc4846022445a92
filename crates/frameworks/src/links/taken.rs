//! The words in string literals, each with the call or attribute that takes the literal.

use rayon::prelude::*;
use sharpsight_navigation::variables;
use sharpsight_semantic::FileId;
use sharpsight_syntax::{Kind, LiteralKind, Node, Shape, Span, is_name_char, occurrences};
use sharpsight_workspace::Snapshot;

use super::subject::last_name;
use super::{Site, span_of};

/// A word in a string literal, and what takes the literal as an argument.
pub(crate) struct Taken {
    pub file: FileId,
    pub word: Span,
    pub literal: Span,
    pub taker: String,
    /// The whole call, creation or attribute.
    pub call: Span,
    /// Where the type is named, in a `typeof` that is the call's receiver or one of its arguments.
    pub type_at: Option<u32>,
    pub receiver: Receiver,
    /// Whether no other string comes before it among the arguments.
    pub is_first: bool,
}

/// What a call is made on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Receiver {
    /// Nothing, `this` or `base`.
    Own,
    TypeOf,
    Other,
}

impl Receiver {
    fn of(call: Node) -> Self {
        let Shape::Invocation { target, .. } = call.shape() else { return Self::Own };
        if target.kind() == Kind::Name {
            return Self::Own;
        }
        match target.children().next() {
            Some(on) if matches!(on.text(), "this" | "base") => Self::Own,
            Some(on) if on.kind() == Kind::TypeOf => Self::TypeOf,
            Some(on) if on.text().ends_with(".GetTypeInfo()") => Self::of(on),
            _ => Self::Other,
        }
    }
}

/// Each whole `word` in a string that is an argument. Generated files are left out.
pub(crate) fn taken_strings(snapshot: &Snapshot, word: &str) -> Vec<Taken> {
    let in_file = |file: FileId| {
        let tree = snapshot.outline(file);
        let text = &**tree.text();
        // Parsing a body costs far more than seeing that a line has no quote before the word.
        let may_be_quoted =
            |&at: &usize| text[..at].rsplit('\n').next().is_some_and(|it| it.contains('"'));
        let taken = move |at: usize| {
            let word = span_of(at, word);
            variables::find_around(tree, word.start, |node| Some(taker_of(node, file, word)))?
        };
        occurrences(text, word).filter(may_be_quoted).filter_map(taken).collect::<Vec<_>>()
    };
    let files = snapshot.files().par_iter();
    let written =
        files.filter(|file| !file.is_generated && !file.is_synthetic && file.text.contains(word));
    let written = written.filter(|file| file.origin.is_some() || !file.looks_generated());
    written.filter_map(|file| file.ids.first().copied()).flat_map_iter(in_file).collect()
}

fn taker_of(literal: Node, file: FileId, word: Span) -> Option<Taken> {
    let Shape::Literal { kind: LiteralKind::String } = literal.shape() else { return None };
    let (taker, call) = taker_around(literal)?;
    let is_beside = |node: Node| node == call || node.kind() != Kind::Lambda;
    let type_at = call.descendants_where(is_beside).find_map(|node| match node.shape() {
        Shape::TypeOf { ty } => Some(match ty.shape() {
            Shape::MemberAccess { name, .. } => name.span().start,
            _ => ty.span().start,
        }),
        _ => None,
    });
    let receiver = Receiver::of(call);
    let start = match call.shape() {
        Shape::Invocation { target, .. } => target.span().end,
        _ => call.span().start,
    };
    let earlier = &call.text()
        [(start - call.span().start) as usize..(literal.span().start - call.span().start) as usize];
    let is_first = !earlier.contains('"') && !earlier.contains("nameof(");
    let (literal, call) = (literal.span(), call.span());
    Some(Taken { file, word, literal, taker: taker.to_owned(), call, type_at, receiver, is_first })
}

/// The nearest call, creation or attribute of which a node is part of an argument, with its name.
/// The name of an indexer is `[]`.
pub(crate) fn taker_around<'t>(node: Node<'t>) -> Option<(&'t str, Node<'t>)> {
    for around in node.ancestors() {
        let name = match around.shape() {
            Shape::Invocation { target, .. } if !target.span().covers(node.span()) => {
                last_name(target)
            }
            Shape::ObjectCreation { ty, .. } => ty.and_then(last_name),
            Shape::ElementAccess { .. } => Some("[]"),
            Shape::Attribute { name, .. } => {
                last_name(name).map(|name| name.strip_suffix("Attribute").unwrap_or(name))
            }
            Shape::Lambda { .. } | Shape::Block { .. } => return None,
            _ => continue,
        };
        return Some((name?, around));
    }
    None
}

impl Taken {
    pub fn text<'s>(&self, snapshot: &'s Snapshot, span: Span) -> &'s str {
        &snapshot.outline(self.file).text()[span.range()]
    }

    /// The literal before the word, and after it.
    pub fn sides<'s>(&self, snapshot: &'s Snapshot) -> (&'s str, &'s str) {
        let before = self.text(snapshot, Span::new(self.literal.start, self.word.start));
        (before, self.text(snapshot, Span::new(self.word.end, self.literal.end)))
    }

    /// Whether the word is the whole literal.
    pub fn is_whole(&self, snapshot: &Snapshot) -> bool {
        matches!(self.sides(snapshot), ("\"" | "@\"", "\""))
    }

    /// Whether the literal holds names and no prose: `"Total"`, `"Lines.Product"`, `"Id, Total"`.
    pub fn is_in_list(&self, snapshot: &Snapshot) -> bool {
        let content = self.text(snapshot, self.literal).trim_start_matches('@').trim_matches('"');
        content.split([',', '.']).all(|name| name.trim().chars().all(is_name_char))
    }

    pub fn site(&self, snapshot: &Snapshot) -> Site {
        Site::in_document(snapshot, self.file, self.word)
    }
}
