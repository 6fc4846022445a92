//! What an attribute applies to, given where it is written and the `return:` or the like before it
//! (the standard's "Attribute specification").

use sharpsight_syntax::{AccessorKind, Kind, Modifiers, Node, Shape, TypeDeclKind};

use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::{Name, Premise};

problems! {
    /// `[return: Pure] class Cart { }`
    MisplacedTarget { written: Name, allowed: String } => {
        code: Warning(657),
        premise: Premise::Types,
        message: "`{written}:` means nothing here, so its attributes are ignored; write one of {allowed}",
    }

    /// `[result: Pure] int Count()`
    UnknownTarget { written: Name, allowed: String } => {
        code: Warning(658),
        premise: Premise::Types,
        message: "`{written}:` is no target, so its attributes are ignored; write one of {allowed}",
    }
}

/// The members of `System.AttributeTargets`, in the order of their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Assembly,
    Module,
    Class,
    Struct,
    Enum,
    Constructor,
    Method,
    Property,
    Field,
    Event,
    Interface,
    Parameter,
    Delegate,
    ReturnValue,
    GenericParameter,
}

impl Target {
    pub const ALL_BITS: i128 = (1 << 15) - 1;

    pub fn is_in(self, bits: i128) -> bool {
        bits & 1 << self as u32 != 0
    }

    fn keyword(self) -> &'static str {
        match self {
            Target::Assembly => "assembly",
            Target::Module => "module",
            Target::Class
            | Target::Struct
            | Target::Enum
            | Target::Interface
            | Target::Delegate => "type",
            Target::Constructor | Target::Method => "method",
            Target::Property => "property",
            Target::Field => "field",
            Target::Event => "event",
            Target::Parameter => "param",
            Target::ReturnValue => "return",
            Target::GenericParameter => "typevar",
        }
    }
}

const KEYWORDS: [&str; 10] = [
    "assembly", "module", "type", "method", "property", "field", "event", "param", "return",
    "typevar",
];

/// Gives nothing for an attribute that the compiler ignores, and then warns of it.
pub(super) fn target_of(
    check: &mut BodyCheck<'_>,
    attribute: Node<'_>,
    holder: Node<'_>,
    outer: Option<Node<'_>>,
) -> Option<Target> {
    let offered = offered_by(holder, outer);
    let keyword_of = |node: Node<'_>| match node.shape() {
        Shape::Attribute { target, .. } => target.map(|ident| (ident.name(), ident.span())),
        _ => None,
    };
    let Some((written, span)) = keyword_of(attribute) else { return offered.first().copied() };
    let found = offered.iter().copied().find(|target| written == target.keyword());
    let first_of_list = || holder.children().find(|&it| keyword_of(it) == Some((written, span)));
    if found.is_none() && !offered.is_empty() && first_of_list() == Some(attribute) {
        let allowed = offered.iter().map(|target| target.keyword()).collect::<Vec<_>>().join(", ");
        if KEYWORDS.contains(&written.as_str()) {
            check.report(span, MisplacedTarget { written, allowed });
        } else {
            check.report(span, UnknownTarget { written, allowed });
        }
    }
    found
}

/// The targets that some syntax has, with its default first.
fn offered_by(holder: Node<'_>, outer: Option<Node<'_>>) -> &'static [Target] {
    use Target::*;
    let is_in_record = matches!(
        outer.map(Node::shape),
        Some(Shape::TypeDecl { kind: TypeDeclKind::Record | TypeDeclKind::RecordStruct, .. })
    );
    match holder.shape() {
        Shape::CompilationUnit { .. } => &[Assembly, Module],
        Shape::TypeDecl { kind, params, .. } => match (kind, params) {
            (TypeDeclKind::Class | TypeDeclKind::Record, Some(_)) => &[Class, Constructor],
            (TypeDeclKind::Class | TypeDeclKind::Record, None) => &[Class],
            (TypeDeclKind::Struct | TypeDeclKind::RecordStruct, Some(_)) => &[Struct, Constructor],
            (TypeDeclKind::Struct | TypeDeclKind::RecordStruct, None) => &[Struct],
            (TypeDeclKind::Interface, _) => &[Interface],
            (TypeDeclKind::Enum, _) => &[Enum],
        },
        Shape::Delegate { .. } => &[Delegate, ReturnValue],
        Shape::Method { .. }
        | Shape::LocalFunction { .. }
        | Shape::Lambda { .. }
        | Shape::Operator { .. }
        | Shape::Conversion { .. }
        | Shape::Accessor { kind: AccessorKind::Get, .. } => &[Method, ReturnValue],
        Shape::Accessor { .. } => &[Method, Parameter, ReturnValue],
        Shape::Constructor { .. } => &[Constructor],
        Shape::Destructor { .. } => &[Method],
        Shape::Property { is_event: true, .. } => &[Event],
        Shape::Property { .. } if may_have_backing_field(holder) => &[Property, Field],
        Shape::Property { .. } => &[Property],
        Shape::Field { is_event: true, .. } => &[Event, Method, Field],
        Shape::Field { .. } | Shape::EnumMember { .. } => &[Field],
        Shape::Parameter { .. } if is_in_record => &[Parameter, Property, Field],
        Shape::Parameter { .. } => &[Parameter],
        Shape::TypeParameter { .. } => &[GenericParameter],
        _ => &[],
    }
}

/// An outline has no bodies, so any `field` in the text of one is taken for the keyword.
fn may_have_backing_field(property: Node<'_>) -> bool {
    let header = Header::of(property);
    let mut accessors = property.children().filter(|child| child.kind() == Kind::Accessor);
    let may_use_it = |body: Node<'_>| body.text().contains("field");
    each(header.params).next().is_none()
        && !header.modifiers.contains(Modifiers::ABSTRACT)
        && (header.modifiers.contains(Modifiers::PARTIAL)
            || header.body.is_some_and(may_use_it)
            || accessors.any(|accessor| Header::of(accessor).body.is_none_or(may_use_it)))
}
