//! What a compiler of markup must know about a compilation's types. Each type is given as C# text.

use std::sync::Arc;

use crate::Spelling;

pub trait Types: Sync {
    /// The Razor component with a name in a namespace, whatever its arity.
    fn component(&self, namespace: &str, name: &str) -> Option<Arc<Component>>;

    /// The tag helpers and view components of an assembly, if it is compiled from source.
    fn tag_helpers(&self, assembly: &str) -> Option<Arc<[TagHelper]>>;

    /// Whether a top-level type without type parameters exists.
    fn is_declared(&self, namespace: &str, name: &str) -> bool;

    /// A member of a top-level type, or of one of its bases.
    fn member(&self, namespace: &str, ty: &str, name: &str) -> Option<Member>;
}

/// What stands for a component's type parameter in the types of its parameters. None is a prefix of
/// another.
pub fn type_parameter(position: usize) -> String {
    format!("__T{position}_")
}

pub struct Component {
    pub type_parameters: Vec<String>,
    pub parameters: Vec<Property>,
    /// Whether it may inherit more parameters.
    pub has_unknown_base: bool,
}

pub struct Property {
    pub name: String,
    pub ty: String,
    pub takes: Takes,
}

/// How an attribute's text becomes a property's value.
#[derive(Clone, PartialEq, Eq)]
pub enum Takes {
    /// As a string.
    Text,
    Code,
    /// As code that may be a lambda, and then says nothing about type arguments.
    Function,
    /// As the handler in an `EventCallback`, which may have an argument of a type.
    Callback(Option<String>),
    Fragment {
        has_context: bool,
    },
    /// As the name of one of an enum's members, which are listed.
    Enum(Vec<String>),
    /// As a path from a view's model.
    ModelExpression,
}

pub struct TagHelper {
    pub namespace: String,
    pub name: String,
    /// It applies to an element that meets any of them.
    pub targets: Vec<Target>,
    pub attributes: Vec<BoundAttribute>,
    /// If so, its attributes are the parameters of a method.
    pub is_view_component: bool,
}

pub struct Target {
    /// `*` stands for any.
    pub tag: String,
    /// How the tag derives from the class's name, if it does.
    pub spelling: Option<Spelling>,
    /// The attributes that the element must have, as `HtmlTargetElement` lists them.
    pub attributes: String,
}

pub struct BoundAttribute {
    /// Set if it is not derived from the property's name.
    pub given_name: Option<String>,
    pub property: Property,
}

#[derive(Clone, Copy)]
pub enum Member {
    /// A property or a field.
    Value {
        is_static: bool,
    },
    Event,
    Method {
        parameters: usize,
    },
}
