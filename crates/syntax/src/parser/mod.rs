//! The recursive-descent parser: its state, and the moves that all productions share.
//!
//! It never backtracks. Ambiguities are settled beforehand by `lookahead`, which only reads tokens.

mod bodies;
mod creations;
mod crefs;
mod declarations;
mod expressions;
mod lookahead;
mod members;
mod patterns;
mod primaries;
mod queries;
mod signatures;
mod statements;
mod types;

use smallvec::SmallVec;

use crate::MAX_NESTING;
use crate::field::ListId;
use crate::grammar::{Kind, New};
use crate::options::LanguageVersion;
use crate::text::Span;
use crate::token::{T, Token, Word};
use crate::tree::{Arena, NodeId, SyntaxError};

pub(crate) use crefs::parse_cref;

/// Nesting that any thread's stack can hold. Deeper text is parsed again on a thread of our own.
const SHALLOW_NESTING: u32 = 64;
const DEEP_STACK_BYTES: usize = 256 << 20;

type Nodes = SmallVec<[NodeId; 8]>;

/// What the surroundings make of a few words and marks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context {
    pub(crate) is_async: bool,
    /// Where `field` is a keyword.
    pub(crate) in_property: bool,
    in_query: bool,
    /// How many `:` the enclosing constructs still await, within the innermost brackets.
    awaited_colons: u32,
}

impl Context {
    pub(crate) fn of_body(is_async: bool, in_property: bool) -> Context {
        Context { is_async, in_property, ..Context::default() }
    }
}

/// Which member bodies are parsed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bodies {
    Parse,
    Defer,
    /// The file's braces do not pair, so only parsing a body tells where it ends.
    ParseUnfenced,
}

pub(crate) struct Parser {
    tokens: Vec<Token>,
    pos: usize,
    /// Tokens from here on read as `Eof`.
    limit: usize,
    /// The end of the last token taken.
    last_end: u32,
    version: LanguageVersion,
    bodies: Bodies,
    context: Context,
    depth: u32,
    /// The depth at which the current body starts: each body has the full allowance.
    body_depth: u32,
    /// How deep this thread's stack lets us go.
    stack_allowance: u32,
    ran_out_of_stack: bool,
    /// Only the first error at a token is reported.
    last_error_pos: Option<usize>,
    /// Where the last search for the end of a deferrable expression failed.
    end_searched_to: usize,
    arena: Arena,
    errors: Vec<SyntaxError>,
}

pub(crate) struct Parsed {
    pub(crate) arena: Arena,
    pub(crate) root: NodeId,
    pub(crate) errors: Vec<SyntaxError>,
}

/// Runs a production over all of `tokens`.
pub(crate) fn run(
    tokens: Vec<Token>,
    version: LanguageVersion,
    bodies: Bodies,
    production: impl Fn(&mut Parser) -> NodeId + Sync,
) -> Parsed {
    let mut parser = Parser::new(tokens, version, bodies, SHALLOW_NESTING);
    let mut root = production(&mut parser);
    if parser.ran_out_of_stack {
        let retry = || {
            let mut deep = Parser::new(parser.tokens.clone(), version, bodies, u32::MAX);
            deep.forget_type_arguments();
            (production(&mut deep), deep)
        };
        let retried = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new()
                .stack_size(DEEP_STACK_BYTES)
                .spawn_scoped(scope, retry)
                .ok()?;
            Some(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        // Without a thread, the first result stands, with its error about nesting.
        if let Some(result) = retried {
            (root, parser) = result;
        }
    }
    Parsed { arena: parser.arena, root, errors: parser.errors }
}

impl Parser {
    fn new(
        tokens: Vec<Token>,
        version: LanguageVersion,
        bodies: Bodies,
        stack_allowance: u32,
    ) -> Parser {
        Parser {
            pos: 0,
            limit: tokens.len() - 1,
            last_end: tokens[0].span.start,
            tokens,
            version,
            bodies,
            context: Context::default(),
            depth: 0,
            body_depth: 0,
            stack_allowance,
            ran_out_of_stack: false,
            last_error_pos: None,
            end_searched_to: 0,
            arena: Arena::new(),
            errors: Vec::new(),
        }
    }

    #[inline]
    fn kind_at(&self, index: usize) -> T {
        if index < self.limit { self.tokens[index].kind } else { T::Eof }
    }

    #[inline]
    fn word_at(&self, index: usize) -> Word {
        if index < self.limit { self.tokens[index].word } else { Word::None }
    }

    #[inline]
    fn kind(&self) -> T {
        self.kind_at(self.pos)
    }

    #[inline]
    fn peek(&self, ahead: usize) -> T {
        self.kind_at(self.pos + ahead)
    }

    #[inline]
    fn word(&self) -> Word {
        self.word_at(self.pos)
    }

    #[inline]
    fn at(&self, kind: T) -> bool {
        self.kind() == kind
    }

    /// Whether a token is an identifier that is not reserved here.
    #[inline]
    fn is_ident(&self, index: usize) -> bool {
        self.kind_at(index) == T::Ident
            && !(self.context.in_query && self.word_at(index).is_query_keyword())
    }

    /// The index after the counterpart of the opening bracket at `index`.
    fn after_partner(&self, index: usize) -> Option<usize> {
        let partner = self.tokens.get(index)?.partner as usize;
        (index < partner && partner < self.limit).then_some(partner + 1)
    }

    /// Where the next token starts.
    #[inline]
    fn start(&self) -> u32 {
        if self.pos < self.limit { self.tokens[self.pos].span.start } else { self.last_end }
    }

    #[inline]
    fn bump(&mut self) -> Span {
        if self.pos >= self.limit {
            return Span::empty(self.last_end);
        }
        let span = self.tokens[self.pos].span;
        self.pos += 1;
        self.last_end = span.end;
        span
    }

    fn skip_to(&mut self, index: usize) {
        if index > self.pos {
            self.pos = index - 1;
            self.bump();
        }
    }

    /// Takes a token; if it opens a pair, all up to its counterpart.
    fn skip_group(&mut self) {
        let end = if self.kind().is_opener() { self.after_partner(self.pos) } else { None };
        self.skip_to(end.unwrap_or(self.pos + 1));
    }

    #[inline]
    fn eat(&mut self, kind: T) -> bool {
        self.at(kind) && (self.bump(), true).1
    }

    fn eat_word(&mut self, word: Word) -> bool {
        self.word() == word && (self.bump(), true).1
    }

    #[inline]
    fn expect(&mut self, kind: T) -> bool {
        self.eat(kind) || (self.report_missing(kind), false).1
    }

    #[cold]
    fn report_missing(&mut self, kind: T) {
        let code = match kind {
            T::Semicolon => 1002,
            T::RParen => 1026,
            T::RBrace => 1513,
            T::LBrace => 1514,
            _ => 1003,
        };
        self.error_at(
            Span::empty(self.last_end),
            code,
            &format!("`{}` is expected", kind.spelling()),
        );
    }

    /// Reports the next token.
    #[cold]
    fn error(&mut self, code: u16, message: &str) {
        let span = if self.pos < self.limit {
            self.tokens[self.pos].span
        } else {
            Span::empty(self.last_end)
        };
        self.error_at(span, code, message);
    }

    fn error_at(&mut self, span: Span, code: u16, message: &str) {
        if self.last_error_pos.replace(self.pos) != Some(self.pos) {
            SyntaxError::record(&mut self.errors, span, code, message);
        }
    }

    fn ident(&mut self) -> Span {
        if self.is_ident(self.pos) {
            return self.bump();
        }
        self.error(1001, "an identifier is expected");
        self.no_ident()
    }

    fn no_ident(&self) -> Span {
        Span::empty(self.last_end)
    }

    fn optional_ident(&mut self) -> Option<Span> {
        self.is_ident(self.pos).then(|| self.bump())
    }

    /// Adds a node from `start` to the last token taken; if it took none, an empty node after the
    /// previous token.
    #[inline]
    fn node(&mut self, start: u32, node: New) -> NodeId {
        self.arena.add(Span::new(start.min(self.last_end), self.last_end), node)
    }

    /// Adds a node that is just the next token.
    fn leaf(&mut self, node: New) -> NodeId {
        let span = self.bump();
        self.arena.add(span, node)
    }

    fn missing(&mut self, code: u16, message: &str) -> NodeId {
        self.error(code, message);
        self.node(self.last_end, New::Missing {})
    }

    fn kind_of(&self, node: NodeId) -> Kind {
        self.arena.nodes[node.index()].kind
    }

    fn start_of(&self, node: NodeId) -> u32 {
        self.arena.nodes[node.index()].span.start
    }

    fn list(&mut self, items: &[NodeId]) -> ListId {
        self.arena.add_list(items)
    }

    /// Runs `inner` one level deeper, unless that is too deep.
    #[inline]
    fn descend<R>(&mut self, inner: impl FnOnce(&mut Self) -> R) -> Option<R> {
        self.ran_out_of_stack |= self.depth >= self.stack_allowance;
        // The slack is for the statement and declarations around what is nested.
        if self.ran_out_of_stack || self.depth - self.body_depth >= MAX_NESTING + 16 {
            return None;
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        Some(result)
    }

    /// Every cycle of productions passes through here. Past the limit, the rest of the body is
    /// given up.
    #[inline]
    fn nested(&mut self, production: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        self.descend(production).unwrap_or_else(|| {
            if self.pos != self.limit {
                self.last_error_pos = None;
            }
            let node =
                self.missing(8078, &format!("the code is nested more than {MAX_NESTING} deep"));
            self.skip_to(self.limit);
            self.last_error_pos = Some(self.pos);
            node
        })
    }

    fn with_context<R>(&mut self, context: Context, inner: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.context, context);
        let result = inner(self);
        self.context = outer;
        result
    }

    fn in_brackets<R>(&mut self, inner: impl FnOnce(&mut Self) -> R) -> R {
        self.with_context(Context { awaited_colons: 0, ..self.context }, inner)
    }

    fn before_colon<R>(&mut self, inner: impl FnOnce(&mut Self) -> R) -> R {
        self.with_context(
            Context { awaited_colons: self.context.awaited_colons + 1, ..self.context },
            inner,
        )
    }

    /// `item, item, ...`
    fn separated(&mut self, mut item: impl FnMut(&mut Self) -> NodeId) -> ListId {
        let mut items = Nodes::new();
        loop {
            items.push(item(self));
            if !self.eat(T::Comma) {
                return self.list(&items);
            }
        }
    }

    /// `open item, item, ... close`
    fn delimited(&mut self, brackets: Brackets, item: impl FnMut(&mut Self) -> NodeId) -> ListId {
        let items = self.delimited_nodes(brackets, item);
        self.list(&items)
    }

    fn delimited_nodes(
        &mut self,
        brackets: Brackets,
        mut item: impl FnMut(&mut Self) -> NodeId,
    ) -> Nodes {
        let Brackets { open, close, allows_trailing_comma } = brackets;
        let mut items = Nodes::new();
        let closer = if open.is_opener() {
            self.after_partner(self.pos).map(|after| after - 1)
        } else {
            None
        };
        if !self.expect(open) {
            return items;
        }
        let outer_colons = std::mem::take(&mut self.context.awaited_colons);
        while !self.at(close) {
            let before = self.pos;
            items.push(item(self));
            if self.eat(T::Comma) {
                if self.at(close) && !allows_trailing_comma {
                    items.push(item(self));
                }
            } else if self.at(close) || closer.is_none_or(|closer| self.pos >= closer) {
                break;
            } else {
                // The closing bracket is known to come, so nothing before it ends the list.
                self.report_missing(T::Comma);
                if self.pos == before {
                    self.skip_group();
                }
            }
        }
        self.context.awaited_colons = outer_colons;
        self.expect(close);
        items
    }

    /// `( inner )`
    fn parenthesized<R>(&mut self, inner: impl FnOnce(&mut Self) -> R) -> R {
        let after = if self.at(T::LParen) { self.after_partner(self.pos) } else { None };
        self.expect(T::LParen);
        let result = self.in_brackets(inner);
        if !self.expect(T::RParen) {
            self.skip_to(after.unwrap_or(0));
        }
        result
    }
}

#[derive(Clone, Copy)]
struct Brackets {
    open: T,
    close: T,
    allows_trailing_comma: bool,
}

const PARENS: Brackets =
    Brackets { open: T::LParen, close: T::RParen, allows_trailing_comma: false };
const SQUARES: Brackets =
    Brackets { open: T::LBracket, close: T::RBracket, allows_trailing_comma: false };
const ELEMENTS: Brackets = Brackets { allows_trailing_comma: true, ..SQUARES };
const BRACES: Brackets =
    Brackets { open: T::LBrace, close: T::RBrace, allows_trailing_comma: true };
const ANGLES: Brackets =
    Brackets { open: T::Less, close: T::Greater, allows_trailing_comma: false };
