//! The ways to parse a file: whole, as an outline, and one deferred body at a time.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use crate::MAX_FILE_BYTES;
use crate::grammar::{Kind, Shape};
use crate::lexer::{Conditions, Lexed, lex};
use crate::mentions::Mentions;
use crate::options::ParseOptions;
use crate::parser::{self, Bodies, Context, Parser};
use crate::text::Span;
use crate::token::Token;
use crate::tree::{Node, Source, SyntaxError, Tree};

/// Parses a whole file.
pub fn parse(text: impl Into<Arc<str>>, options: &ParseOptions) -> Tree {
    parse_file(text.into(), options, Bodies::Parse)
}

/// Parses a file's declarations, leaving members' bodies and non-constant initializers as
/// `Deferred` nodes.
///
/// A body whose end is in doubt, as in a file whose braces do not pair, is parsed at once instead.
pub fn outline(text: impl Into<Arc<str>>, options: &ParseOptions) -> Tree {
    parse_file(text.into(), options, Bodies::Defer)
}

fn parse_file(text: Arc<str>, options: &ParseOptions, bodies: Bodies) -> Tree {
    let is_too_long = text.len() > MAX_FILE_BYTES;
    let text = if is_too_long { "".into() } else { text };
    let Lexed { tokens, mut errors, directives, names, doc_comments, has_unpaired_brace } =
        lex(&text, Span::new(0, text.len() as u32), Conditions::Evaluate(&options.defines));
    if is_too_long {
        let message = format!("the file is longer than {} MiB", MAX_FILE_BYTES >> 20);
        SyntaxError::record(&mut errors, Span::default(), 1504, &message);
    }
    let (mentions, language_version) = (Mentions::new(names, &tokens), options.language_version);
    let bodies = if has_unpaired_brace { Bodies::ParseUnfenced } else { bodies };
    let parsed = parser::run(tokens, language_version, bodies, Parser::compilation_unit);
    errors.extend(parsed.errors);
    let (docs, lines) = (OnceLock::new(), OnceLock::new());
    let source = Source { text, language_version, directives, mentions, doc_comments, docs, lines };
    Tree::new(Arc::new(source), parsed.arena, parsed.root, errors)
}

impl Tree {
    /// Options under which this tree's text parses as it did.
    pub fn options(&self) -> ParseOptions {
        let defined = self.consulted_symbols().iter().filter(|(_, is_defined)| *is_defined);
        let defines = defined.map(|(symbol, _)| symbol.clone()).collect();
        ParseOptions { defines, language_version: self.language_version() }
    }

    /// Whether each `{` of the active code has its `}`. Each call reads the file again.
    pub fn has_paired_braces(&self) -> bool {
        !self.lex_again(Span::new(0, self.text().len() as u32)).has_unpaired_brace
    }

    pub(crate) fn lex_again(&self, span: Span) -> Lexed {
        lex(self.text(), span, Conditions::Replay(self.inactive_spans()))
    }

    fn all_tokens(&self) -> Vec<Token> {
        self.lex_again(Span::new(0, self.text().len() as u32)).tokens
    }

    /// The tokens of the file's active code. Each call reads the file again.
    pub fn token_spans(&self) -> Vec<Span> {
        self.all_tokens().iter().map(|token| token.span).filter(|span| !span.is_empty()).collect()
    }

    /// Parses a `Deferred` node of this outline. The root is a `Block`, an `Arrow` or the
    /// initializer's expression. Its errors are those that the outline lacks.
    ///
    /// # Panics
    /// If the node is of another kind.
    pub fn parse_deferred(&self, deferred: Node<'_>) -> Tree {
        let Shape::Deferred { kind, is_async, in_property } = deferred.shape() else {
            panic!("{deferred:?} is not deferred");
        };
        let (tokens, context) =
            (self.lex_again(deferred.span()).tokens, Context::of_body(is_async, in_property));
        let parsed = parser::run(tokens, self.language_version(), Bodies::Parse, |p| {
            p.deferred(kind, context)
        });
        Tree::new(self.source.clone(), parsed.arena, parsed.root, parsed.errors)
    }

    /// Like [`Self::parse_deferred`], for a caller that comes back for each of many places. The last
    /// long body is kept, so that it is not parsed once for each.
    pub fn body_of(&self, deferred: Node<'_>) -> Arc<Tree> {
        const LONG_BYTES: u32 = 8 << 10;
        if deferred.span().len() < LONG_BYTES {
            return Arc::new(self.parse_deferred(deferred));
        }
        let mut kept = self.long_body.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        match &*kept {
            Some((id, body)) if *id == deferred.id() => body.clone(),
            _ => kept.insert((deferred.id(), Arc::new(self.parse_deferred(deferred)))).1.clone(),
        }
    }

    /// A hash of what the file declares. It is equal for two outlines that differ only in layout,
    /// comments and deferred bodies, and the node ids of two such outlines agree.
    ///
    /// Doc comments do not count either: no symbol depends on one, and whoever wants a comment or
    /// its `cref`s reads them from the file's current tree.
    pub fn outline_fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| self.hash_outline())
    }

    fn hash_outline(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for node in &self.arena.nodes {
            node.kind.hash(&mut hasher);
        }
        for (_, token) in self.declaring_tokens() {
            token.hash(&mut hasher);
        }
        hasher.finish()
    }

    /// The active tokens outside bodies, each by its offset and a hash of what it means.
    ///
    /// An accessor that may use `field` does not count as a body, since it declares that field and
    /// decides whether it may be null.
    pub fn declaring_tokens(&self) -> Vec<(u32, u64)> {
        let declares_field = |body: &crate::Node| {
            crate::occurrences(body.text(), "field").next().is_some()
                && body.ancestors().any(|outer| outer.kind() == Kind::Property)
        };
        let bodies = self.nodes().filter(|it| it.kind() == Kind::Deferred && !declares_field(it));
        let bodies: Vec<_> = bodies.map(|body| body.span()).collect();
        let is_in_body = |offset: u32| {
            let next = bodies.partition_point(|body| body.end <= offset);
            bodies.get(next).is_some_and(|body| body.contains(offset))
        };
        let hashed = |span: Span| {
            let mut hasher = DefaultHasher::new();
            // A `#nullable` inside a body changes what the declarations after it mean.
            (&self.text()[span.range()], self.nullable_context(span.start)).hash(&mut hasher);
            (span.start, hasher.finish())
        };
        let spans = self.all_tokens().into_iter().map(|token| token.span);
        spans.filter(|span| !is_in_body(span.start)).map(hashed).collect()
    }
}

impl crate::Tree {
    /// The `using` directives of the file and of its namespaces.
    pub fn usings(&self) -> impl Iterator<Item = crate::Node<'_>> {
        use crate::Kind::{CompilationUnit, Namespace, UsingDirective};
        let nodes =
            self.root().descendants_where(|it| matches!(it.kind(), CompilationUnit | Namespace));
        nodes.filter(|node| node.kind() == UsingDirective)
    }
}
