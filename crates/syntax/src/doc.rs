//! Doc comments, and the names that they refer to.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::grammar::New;
use crate::lexer::{Conditions, lex};
use crate::parser::parse_cref;
use crate::text::Span;
use crate::token::{T, Token};
use crate::tree::{Arena, Ident, Node, NodeId, Source, Tree};

/// A file's references, and the tree that holds its `cref`s.
pub(crate) struct DocIndex {
    tree: Box<Tree>,
    references: Vec<Reference>,
}

/// A [`DocReference`], without its tree.
#[derive(Clone, Copy)]
struct Reference {
    owner_at: u32,
    target: Target,
    value: Span,
    describes: bool,
    error: Option<CrefError>,
}

/// Why a `cref` does not parse.
#[derive(Clone, Copy, Debug)]
pub enum CrefError {
    At(Span),
    /// A whole name is followed by more.
    TrailingText,
}

#[derive(Clone, Copy)]
enum Target {
    Cref(NodeId),
    Parameter(Span),
    TypeParameter(Span),
    TypeParameterRef(Span),
}

#[derive(Clone, Copy, Debug)]
pub struct DocComment<'t> {
    pub span: Span,
    /// With its `///` or `/** */`.
    pub text: &'t str,
}

#[derive(Clone, Copy, Debug)]
pub struct DocReference<'t> {
    /// The start of the token after the comment, which is the start of the declaration that it
    /// documents.
    pub owner_at: u32,
    pub target: DocTarget<'t>,
    /// The text between the attribute's quotes.
    pub value: Span,
    /// Whether it is in a `param` or a `typeparam`, and so does more than refer to its target.
    pub describes: bool,
    pub error: Option<CrefError>,
}

#[derive(Clone, Copy, Debug)]
pub enum DocTarget<'t> {
    /// A `Cref` node. It lives in a tree of its own, with file offsets.
    Cref(Node<'t>),
    /// The `name` of a `param` or `paramref`.
    Parameter(Ident<'t>),
    /// The `name` of a `typeparam`.
    TypeParameter(Ident<'t>),
    /// The `name` of a `typeparamref`, which may also be an enclosing type's.
    TypeParameterRef(Ident<'t>),
}

impl Tree {
    /// The doc comment before a declaration (for a field, the `Field`).
    pub fn doc_comment(&self, declaration: Node<'_>) -> Option<DocComment<'_>> {
        let (comments, start) = (&self.source.doc_comments, declaration.span().start);
        let &(span, owner_at) =
            comments[..comments.partition_point(|&(_, owner_at)| owner_at <= start)].last()?;
        (owner_at == start).then(|| DocComment { span, text: &self.text()[span.range()] })
    }

    /// If a doc comment holds an offset, the start of the token after it.
    pub fn documented_at(&self, offset: u32) -> Option<u32> {
        let comments = &self.source.doc_comments;
        let &(span, owner_at) = comments.get(comments.partition_point(|it| it.0.end <= offset))?;
        span.contains(offset).then_some(owner_at)
    }

    /// All the file's doc comments in order, each with the start of the token after it.
    pub fn doc_comments(&self) -> impl Iterator<Item = (DocComment<'_>, u32)> {
        let comment = |span: Span| DocComment { span, text: &self.text()[span.range()] };
        self.source.doc_comments.iter().map(move |&(span, owner_at)| (comment(span), owner_at))
    }

    /// The doc comments that the compiler takes for those of the token at an offset, last first.
    /// Only white space may lie between them.
    pub fn doc_comments_before(&self, start: u32) -> Vec<DocComment<'_>> {
        let all = &self.source.doc_comments;
        let before = &all[..all.partition_point(|&(_, owner_at)| owner_at <= start)];
        let mut found: Vec<DocComment<'_>> = Vec::new();
        for &(span, _) in before.iter().rev().take_while(|&&(_, owner_at)| owner_at == start) {
            let gap = found.last().map(|next| Span::new(span.end, next.span.start));
            if gap.is_some_and(|gap| !self.text()[gap.range()].trim().is_empty()) {
                break;
            }
            found.push(DocComment { span, text: &self.text()[span.range()] });
        }
        found
    }

    /// Every reference in the file's doc comments, in order; parsed on first use.
    pub fn doc_references(&self) -> impl Iterator<Item = DocReference<'_>> {
        self.doc_references_from(0)
    }

    /// The references in the doc comments before the token at an offset.
    pub fn doc_references_before(&self, start: u32) -> impl Iterator<Item = DocReference<'_>> {
        self.doc_references_from(start).take_while(move |found| found.owner_at == start)
    }

    fn doc_references_from(&self, start: u32) -> impl Iterator<Item = DocReference<'_>> {
        let DocIndex { tree, references } =
            self.source.docs.get_or_init(|| DocIndex::new(&self.source));
        let rest = &references[references.partition_point(|found| found.owner_at < start)..];
        rest.iter().map(move |&Reference { owner_at, target, value, describes, error }| {
            let target = match target {
                Target::Cref(id) => DocTarget::Cref(tree.node(id)),
                Target::Parameter(span) => DocTarget::Parameter(Ident { tree, span }),
                Target::TypeParameter(span) => DocTarget::TypeParameter(Ident { tree, span }),
                Target::TypeParameterRef(span) => DocTarget::TypeParameterRef(Ident { tree, span }),
            };
            DocReference { owner_at, target, value, describes, error }
        })
    }
}

/// `T:Shop.Cart` is an id, which the compiler does not bind. `a::Cart` is a name with an alias.
fn is_documentation_id(cref: &str) -> bool {
    matches!(cref.as_bytes(), [_, b':', rest @ ..] if !rest.starts_with(b":"))
}

impl DocIndex {
    fn new(source: &Source) -> DocIndex {
        let (mut arena, mut references) = (Arena::new(), Vec::new());
        for &(span, owner_at) in &source.doc_comments {
            let comment = &source.text[span.range()];
            for (element, attribute, value) in attributes(comment) {
                let tokens =
                    || value_tokens(&comment[value.clone()], span.start + value.start as u32);
                let name = || {
                    tokens()
                        .first()
                        .filter(|token| token.kind == T::Ident || token.kind.is_keyword())
                        .map(|token| token.span)
                };
                let (element, mut error) = (element.to_ascii_lowercase(), None);
                let target = match (element.as_str(), attribute) {
                    (_, "cref") if !is_documentation_id(&comment[value.clone()]) => {
                        let cref;
                        (cref, error) = parse_cref(tokens(), source.language_version, &mut arena);
                        Some(Target::Cref(cref))
                    }
                    ("param" | "paramref", "name") => name().map(Target::Parameter),
                    ("typeparam", "name") => name().map(Target::TypeParameter),
                    ("typeparamref", "name") => name().map(Target::TypeParameterRef),
                    _ => None,
                };
                let value =
                    Span::new(span.start + value.start as u32, span.start + value.end as u32);
                let describes = matches!(element.as_str(), "param" | "typeparam");
                references.extend(target.map(|target| Reference {
                    owner_at,
                    target,
                    value,
                    describes,
                    error,
                }));
            }
        }
        // A source of its own, since sharing the file's would be a cycle of `Arc`s.
        let source = Source {
            text: source.text.clone(),
            language_version: source.language_version,
            directives: source.directives.clone(),
            mentions: source.mentions.clone(),
            doc_comments: Vec::new(),
            docs: OnceLock::new(),
            lines: OnceLock::new(),
        };
        let root = arena.add(Span::default(), New::Missing {});
        DocIndex {
            tree: Box::new(Tree::new(Arc::new(source), arena, root, Vec::new())),
            references,
        }
    }
}

/// Everything that looks like `="value"`, in a tag or not: the offset of the `=`, and the value.
pub(crate) fn attribute_values(comment: &str) -> impl Iterator<Item = (usize, Range<usize>)> {
    let bytes = comment.as_bytes();
    memchr::memchr_iter(b'=', bytes).filter_map(move |equals| {
        let open =
            equals + 1 + bytes[equals + 1..].iter().position(|&byte| !is_padding(byte.into()))?;
        let quote = Some(bytes[open]).filter(|quote| matches!(quote, b'"' | b'\''))?;
        Some((equals, open + 1..open + 1 + memchr::memchr(quote, &bytes[open + 1..])?))
    })
}

/// Blanks, and the marks that start a comment's lines.
fn is_padding(c: char) -> bool {
    c.is_ascii_whitespace() || matches!(c, '/' | '*')
}

/// The element, name and value of each attribute in a tag.
fn attributes(comment: &str) -> Vec<(&str, &str, Range<usize>)> {
    let mut values = attribute_values(comment).peekable();
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(open) = comment[at..].find('<') {
        at += open + 1;
        let rest = &comment[at..];
        if let Some((_, end)) =
            [("!--", "-->"), ("![CDATA[", "]]>")].iter().find(|(start, _)| rest.starts_with(start))
        {
            at += rest.find(end).unwrap_or(rest.len());
            continue;
        }
        let element = &rest[..rest
            .find(|c: char| !c.is_alphanumeric() && !"_-:.".contains(c))
            .unwrap_or(rest.len())];
        at += element.len();
        while values.next_if(|&(equals, _)| equals < at).is_some() {}
        while !element.is_empty()
            && let Some((equals, value)) = values.peek().cloned()
            && !comment[at..equals].contains(['<', '>'])
        {
            let name = comment[at..equals].trim_matches(is_padding);
            at = value.end + 1;
            found.push((element, name, value));
            while values.next_if(|&(equals, _)| equals < at).is_some() {}
        }
    }
    found
}

/// An attribute's value as C#, and the offset in `value` of each of its bytes and of its end.
fn decode(value: &str) -> (String, Vec<u32>) {
    let (mut text, mut offsets, mut at) = (String::new(), Vec::new(), 0);
    let mut is_line_start = false;
    while let Some(c) = value[at..].chars().next() {
        let (c, len) = entity(&value[at..]).unwrap_or((c, c.len_utf8()));
        is_line_start = c == '\n' || is_line_start && is_padding(c);
        text.push(match c {
            '{' => '<',
            '}' => '>',
            _ if is_line_start => ' ',
            // A value holds no comments, so lexing it never leads back here.
            '/' | '*' if text.ends_with('/') => ' ',
            _ => c,
        });
        offsets.resize(text.len(), at as u32);
        at += len;
    }
    offsets.push(at as u32);
    (text, offsets)
}

fn entity(text: &str) -> Option<(char, usize)> {
    let end = text.strip_prefix('&')?.bytes().take(10).position(|byte| byte == b';')?;
    let c = match &text[1..=end] {
        "lt" => '<',
        "gt" => '>',
        "amp" => '&',
        name => {
            let number = name.strip_prefix('#')?;
            char::from_u32(
                number
                    .strip_prefix('x')
                    .map_or(number.parse(), |hex| u32::from_str_radix(hex, 16))
                    .ok()?,
            )?
        }
    };
    Some((c, end + 2))
}

/// The tokens of a value that starts at `offset` in the file.
pub(crate) fn value_tokens(value: &str, offset: u32) -> Vec<Token> {
    let (text, offsets) = decode(value);
    let mut tokens = lex(&text, Span::new(0, text.len() as u32), Conditions::Replay(&[])).tokens;
    for Token { span, .. } in &mut tokens {
        *span =
            Span::new(offset + offsets[span.start as usize], offset + offsets[span.end as usize]);
    }
    tokens
}
