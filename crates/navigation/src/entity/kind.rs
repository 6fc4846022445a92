//! [`EntityKind`]: what sort of thing an entity is, in the words that answers use.

use std::fmt;

use sharpsight_semantic::{MemberKind, Symbol, TypeFlags, TypeKind};

use super::Entity;

/// What an entity is to a user. It is shown, and serialized, as its [name](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EntityKind {
    Namespace,
    Class,
    Struct,
    Interface,
    Enum,
    Delegate,
    /// A record class or a record struct.
    Record,
    Method,
    Constructor,
    /// An operator or a conversion.
    Operator,
    Property,
    Indexer,
    /// A field, a constant or a member of an enum.
    Field,
    Event,
    TypeParameter,
    Parameter,
    /// A local variable or function, a label or a range variable.
    Local,
    /// The name that a `using` directive gives to a type or a namespace.
    Alias,
    /// An element of a tuple or a member of an anonymous type.
    Element,
    /// A type that nothing declares, such as an array.
    StructuralType,
}

/// The word by which a request asks for types of every kind.
const ANY_TYPE: &str = "type";

/// The words by which a request may narrow a list of declarations; see [`Entity::is_a`].
pub const KINDS: [&str; 15] = [
    EntityKind::Namespace.name(),
    ANY_TYPE,
    EntityKind::Class.name(),
    EntityKind::Struct.name(),
    EntityKind::Interface.name(),
    EntityKind::Enum.name(),
    EntityKind::Delegate.name(),
    EntityKind::Record.name(),
    EntityKind::Method.name(),
    EntityKind::Constructor.name(),
    EntityKind::Operator.name(),
    EntityKind::Property.name(),
    EntityKind::Indexer.name(),
    EntityKind::Field.name(),
    EntityKind::Event.name(),
];

impl EntityKind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Namespace => "namespace",
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Interface => "interface",
            Self::Enum => "enum",
            Self::Delegate => "delegate",
            Self::Record => "record",
            Self::Method => "method",
            Self::Constructor => "constructor",
            Self::Operator => "operator",
            Self::Property => "property",
            Self::Indexer => "indexer",
            Self::Field => "field",
            Self::Event => "event",
            Self::TypeParameter => "type parameter",
            Self::Parameter => "parameter",
            Self::Local => "local",
            Self::Alias => "alias",
            Self::Element => "element",
            Self::StructuralType => ANY_TYPE,
        }
    }
}

impl fmt::Display for EntityKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl serde::Serialize for EntityKind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Entity<'_> {
    pub fn kind(&self) -> EntityKind {
        let model = self.model();
        match self.symbol {
            Symbol::Namespace(_) => EntityKind::Namespace,
            Symbol::Type(id) if model.type_def(id).flags.contains(TypeFlags::RECORD) => {
                EntityKind::Record
            }
            Symbol::Type(id) => kind_of_type(model.type_def(id).kind),
            Symbol::Member(id) => match model.member(id).kind {
                MemberKind::Field => EntityKind::Field,
                MemberKind::Method => EntityKind::Method,
                MemberKind::Constructor => EntityKind::Constructor,
                MemberKind::Operator | MemberKind::Conversion => EntityKind::Operator,
                MemberKind::Property => EntityKind::Property,
                MemberKind::Indexer => EntityKind::Indexer,
                MemberKind::Event => EntityKind::Event,
            },
            Symbol::TypeParameter(_) => EntityKind::TypeParameter,
            Symbol::Parameter { .. } | Symbol::LambdaParameter { .. } => EntityKind::Parameter,
            Symbol::Local { .. } if self.is_alias() => EntityKind::Alias,
            Symbol::Local { .. } => EntityKind::Local,
            Symbol::Element(_) => EntityKind::Element,
            Symbol::Structural(_) => EntityKind::StructuralType,
        }
    }

    /// Whether it is what a request means by one of the [`KINDS`].
    pub fn is_a(&self, word: &str) -> bool {
        // A record is a class or a struct too.
        let of_type = match self.symbol {
            Symbol::Type(id) => Some(kind_of_type(self.model().type_def(id).kind)),
            _ => None,
        };
        word == self.kind().name()
            || of_type.is_some_and(|it| word == ANY_TYPE || word == it.name())
    }
}

fn kind_of_type(kind: TypeKind) -> EntityKind {
    match kind {
        TypeKind::Class | TypeKind::Extension => EntityKind::Class,
        TypeKind::Struct => EntityKind::Struct,
        TypeKind::Interface => EntityKind::Interface,
        TypeKind::Enum => EntityKind::Enum,
        TypeKind::Delegate => EntityKind::Delegate,
    }
}
