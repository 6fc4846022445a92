//! What is known of a value while startup code is followed.

use std::sync::Arc;

use sharpsight_semantic::{BoundId, FileId, MemberId, MemberRef, Name, Ty};

use crate::context::Evidence;

/// Around an expression that stands in a text for what only a run would tell.
pub const UNKNOWN_MARKS: (char, char) = ('«', '»');

#[derive(Clone, Default)]
pub enum Value<'s> {
    #[default]
    Unknown,
    Null,
    Text(String),
    /// A member of an enum.
    Case(Name),
    List(Vec<Value<'s>>),
    Type(Ty),
    /// A lambda or a local function, in the frame that holds it.
    Function(usize, BoundId),
    Method(MemberId),
    Services,
    /// An application, a branch of its pipeline, a group of routes or an endpoint: a position among
    /// the scopes.
    Builder(usize),
    /// The call that made a `ServiceDescriptor`.
    Descriptor(Arc<Invocation<'s>>),
}

impl Value<'_> {
    /// Whether both are surely the same value.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Type(a), Self::Type(b)) => a == b,
            (Self::Case(a), Self::Case(b)) => a == b,
            (Self::Builder(a), Self::Builder(b)) => a == b,
            (Self::Services, Self::Services) => true,
            _ => false,
        }
    }

    /// The texts in it, itself or as a list.
    pub fn texts(&self) -> Vec<String> {
        match self {
            Self::Text(text) => vec![text.clone()],
            Self::List(items) => items.iter().flat_map(Self::texts).collect(),
            _ => Vec::new(),
        }
    }
}

/// An expression with its value.
#[derive(Clone, Default)]
pub struct Operand<'s> {
    pub value: Value<'s>,
    /// Before any implicit conversion.
    pub ty: Option<Ty>,
    pub source: &'s str,
    /// The position of the parameter that it is passed to, not counting a receiver.
    pub position: usize,
}

impl Operand<'_> {
    /// The text that it is; or else its source, marked as unknown.
    pub fn text(&self) -> String {
        match &self.value {
            Value::Text(text) => text.clone(),
            Value::Null => String::new(),
            _ => format!("{}{}{}", UNKNOWN_MARKS.0, one_line(self.source), UNKNOWN_MARKS.1),
        }
    }
}

/// Source text without its line breaks and indentation, and of bounded length.
pub fn one_line(source: &str) -> String {
    const MOST_BYTES: usize = 80;
    let line = source.split_whitespace().take(MOST_BYTES).collect::<Vec<_>>().join(" ");
    if line.len() <= MOST_BYTES {
        line
    } else {
        format!("{}…", &line[..line.floor_char_boundary(MOST_BYTES)])
    }
}

/// A call, bound or not.
#[derive(Clone)]
pub struct Invocation<'s> {
    /// `.ctor` for a creation.
    pub name: &'static str,
    pub target: Option<MemberRef>,
    /// The type that a constructor makes, or that a static method is called on.
    pub class: Option<Ty>,
    pub type_args: Vec<Ty>,
    /// An extension method's first argument is its receiver, however it is called.
    pub receiver: Option<Operand<'s>>,
    /// In order of their parameters.
    pub arguments: Vec<Operand<'s>>,
    pub evidence: Evidence,
    /// Whether it failed to bind for want of a package.
    pub lacks_reference: bool,
    pub file: FileId,
    pub at: u32,
    /// What the functions among the arguments do.
    pub effects: Effects,
}

impl<'s> Invocation<'s> {
    pub fn argument(&self, position: usize) -> Option<&Operand<'s>> {
        self.arguments.iter().find(|argument| argument.position == position)
    }
}

#[derive(Clone, Default)]
pub struct Effects {
    /// The types of the returned expressions.
    pub returned: Vec<Ty>,
    /// The names of the calls into libraries, with their type arguments and `typeof` arguments.
    pub calls: Vec<(&'static str, Vec<Ty>)>,
}
