//! C# text as typed trees: positions, lexer, preprocessor, parser and doc comments.
//!
//! [`parse`] gives a whole file's tree. [`outline`] gives its declarations and leaves bodies for
//! [`Tree::parse_deferred`]. Both always return a tree. Read one by matching on [`Node::shape`];
//! `grammar.rs` lists the shapes.

mod directives;
mod doc;
mod doc_xml;
mod field;
mod file;
mod grammar;
mod identifier;
mod lexemes;
mod lexer;
mod literal;
mod mentions;
mod operators;
mod options;
mod parser;
mod spelled;
mod text;
mod token;
mod tree;
mod trivia;
mod words;

pub use directives::{NullableContext, has_generated_header, warning_id};
pub use doc::{CrefError, DocComment, DocReference, DocTarget};
pub use doc_xml::XmlError;
pub use file::{outline, parse};
pub use grammar::{Kind, Shape};
pub use identifier::{
    identifier_at, is_keyword, is_part as is_identifier_part, is_start as is_identifier_start,
    may_disguise,
};
pub use lexemes::{Lexeme, lexemes};
pub use literal::{LiteralValue, literal_value};
pub use mentions::{Features, Mentions};
pub use operators::{BinaryOp, OverloadedOp, UnaryOp};
pub use options::{LanguageVersion, ParseOptions};
pub use spelled::{is_name_char, occurrences};
pub use text::{LineColumn, LineIndex, Span};
pub use tree::{Ident, List, ListIter, Node, NodeId, SyntaxError, Tree};
pub use words::{
    AccessorKind, ConstraintKind, DeferredKind, GotoKind, InitializerKind, LambdaKind, LiteralKind,
    Modifiers, PredefinedType, RefKind, TypeDeclKind, Variance,
};

/// An interned identifier.
pub type Name = ustr::Ustr;

/// Deeper nesting is error CS8078, and costs the body that holds it.
pub const MAX_NESTING: u32 = 2_000;

/// A longer file is an error and an empty tree.
pub const MAX_FILE_BYTES: usize = 64 << 20;
