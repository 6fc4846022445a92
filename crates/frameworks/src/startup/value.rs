//! What is known of a value while startup code is followed.

use std::sync::Arc;

use sharpsight_semantic::{BoundId, CompilationId, FileId, MemberId, MemberRef, Name, Ty};

use super::BuilderId;
use super::evaluator::FrameId;
use crate::attributes::authorization::Demand;
use crate::context::Evidence;

/// In a text, these enclose the source of a part that only a run would tell: `/api/«version»`.
pub const UNKNOWN_START: char = '«';
pub const UNKNOWN_END: char = '»';

#[derive(Clone, Default)]
pub enum Value<'s> {
    #[default]
    Unknown,
    Null,
    Text(String),
    Number(i32),
    Bool(bool),
    /// A member of an enum.
    Case(Name),
    List(Vec<Value<'s>>),
    Type(Ty),
    Function(Function),
    /// A method group.
    Method(MemberId),
    /// A service collection.
    Services,
    Builder(BuilderId),
    /// The call that made a `ServiceDescriptor`.
    Descriptor(Arc<Invocation<'s>>),
    /// Autofac's builder.
    Container,
    /// A registration with that, by its position among the steps.
    Component(usize),
    /// A new attribute or filter that bears on who may call.
    Demand(Demand),
    Assembly(CompilationId),
    /// The types of an assembly, before any filter.
    Types {
        assembly: CompilationId,
        are_public: bool,
    },
    /// A `MethodInfo` or a `PropertyInfo`.
    Reflected(MemberId),
    /// An object of just this class, which reflection made.
    Instance(Ty),
}

/// A lambda or a local function, in the frame that holds it.
#[derive(Clone, Copy, PartialEq)]
pub struct Function {
    pub frame: FrameId,
    pub node: BoundId,
}

impl<'s> Value<'s> {
    /// The value that all the returns of a function agree on.
    pub fn common_to(returned: &[Operand<'s>]) -> Self {
        match returned {
            [first, rest @ ..] if rest.iter().all(|other| other.value.is_same(&first.value)) => {
                first.value.clone()
            }
            _ => Self::Unknown,
        }
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Self::Function(_) | Self::Method(_))
    }

    /// The `T` of `typeof(T)`.
    pub fn as_type(&self) -> Option<Ty> {
        match *self {
            Self::Type(ty) => Some(ty),
            _ => None,
        }
    }

    /// Whether both are surely the same value.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Type(a), Self::Type(b)) => a == b,
            (Self::Case(a), Self::Case(b)) => a == b,
            (Self::Builder(a), Self::Builder(b)) => a == b,
            (Self::Services, Self::Services) | (Self::Container, Self::Container) => true,
            _ => false,
        }
    }

    /// The text that it is, or the texts in the list that it is.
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
    /// Its type before any implicit conversion.
    pub ty: Option<Ty>,
    pub source: &'s str,
    /// The position of the parameter that it is passed to, not counting a receiver.
    pub position: usize,
}

impl Operand<'_> {
    /// The text that it is, or else its source, marked as unknown.
    pub fn text(&self) -> String {
        match &self.value {
            Value::Text(text) => text.clone(),
            Value::Null => String::new(),
            _ => unknown_text(self.source),
        }
    }

    pub fn text_unless_null(&self) -> Option<String> {
        if matches!(self.value, Value::Null) { None } else { Some(self.text()) }
    }
}

/// Source text, marked as standing for what only a run would tell.
pub fn unknown_text(source: &str) -> String {
    format!("{UNKNOWN_START}{}{UNKNOWN_END}", one_line(source))
}

/// Whether a text has a part that only a run would tell.
pub fn is_partly_unknown(text: &str) -> bool {
    text.contains(UNKNOWN_START)
}

/// Source text without its line breaks and indentation, and of bounded length.
pub fn one_line(source: &str) -> String {
    const MAX_BYTES: usize = 80;
    let line = source.split_whitespace().take(MAX_BYTES).collect::<Vec<_>>().join(" ");
    if line.len() <= MAX_BYTES {
        line
    } else {
        format!("{}…", &line[..line.floor_char_boundary(MAX_BYTES)])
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
    /// These are in the order of their parameters.
    pub arguments: Vec<Operand<'s>>,
    pub evidence: Evidence,
    /// Whether it failed to bind for want of a package.
    pub lacks_reference: bool,
    pub file: FileId,
    pub at: u32,
    /// What the functions among the arguments do.
    pub effects: Effects,
    /// The calls on what it gave back, where those finish a registration.
    pub chained: Vec<Invocation<'s>>,
}

impl<'s> Invocation<'s> {
    pub fn argument(&self, position: usize) -> Option<&Operand<'s>> {
        self.arguments.iter().find(|argument| argument.position == position)
    }

    /// Its type arguments, and then the types of its `typeof` arguments.
    pub fn named_types(&self) -> Vec<Ty> {
        let written = self.arguments.iter().filter_map(|argument| argument.value.as_type());
        self.type_args.iter().copied().chain(written).collect()
    }
}

#[derive(Clone, Default)]
pub struct Effects {
    /// The types of the returned expressions.
    pub returned: Vec<Ty>,
    pub calls: Vec<LibraryCall>,
}

#[derive(Clone)]
pub struct LibraryCall {
    pub name: &'static str,
    /// Its type arguments, and then the types of its `typeof` arguments.
    pub types: Vec<Ty>,
}
