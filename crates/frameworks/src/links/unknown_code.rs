//! The rules for what no table knows: attributes that something may look for, and types that are
//! handed to a library.

use sharpsight_navigation::{At, Entity, variables};
use sharpsight_semantic::{Role, Symbol};
use sharpsight_syntax::{Node, Shape};

use super::Links;

/// Attributes that make nothing call or read what they mark, without their `Attribute`.
const INERT_ATTRIBUTES: [&str; 38] = [
    "AllowNull",
    "AttributeUsage",
    "Browsable",
    "CLSCompliant",
    "ComVisible",
    "Conditional",
    "DefaultValue",
    "Description",
    "DisallowNull",
    "DoesNotReturn",
    "DynamicallyAccessedMembers",
    "EditorBrowsable",
    "ExcludeFromCodeCoverage",
    "Experimental",
    "Flags",
    "MaybeNull",
    "MemberNotNull",
    "MemberNotNullWhen",
    "MethodImpl",
    "MustUseReturnValue",
    "NonSerialized",
    "NotNull",
    "NotNullIfNotNull",
    "Obsolete",
    "OverloadResolutionPriority",
    "Pure",
    "RequiresDynamicCode",
    "RequiresUnreferencedCode",
    "Serializable",
    "SkipLocalsInit",
    "StackTraceHidden",
    "StructLayout",
    "SupportedOSPlatform",
    "SuppressMessage",
    "ThreadStatic",
    "UnconditionalSuppressMessage",
    "UnscopedRef",
    "UnsupportedOSPlatform",
];

/// The libraries whose use of a type is known: they call no private member, but as `known` says.
const KNOWN_NAMESPACES: [&str; 2] = ["System", "Microsoft"];

/// Whether it has an attribute that could make something call or read it.
pub fn has_telling_attribute(entity: Entity) -> bool {
    entity.attributes().any(|attribute| !is_inert(attribute.name()))
}

fn is_inert(attribute: &str) -> bool {
    INERT_ATTRIBUTES.contains(&attribute) || attribute.starts_with("Debugger")
}

fn is_known(namespace: &str) -> bool {
    KNOWN_NAMESPACES.contains(&namespace.split('.').next().unwrap_or_default())
}

impl<'s> Links<'s> {
    /// Whether a type has an attribute of a library that may look for members by their names.
    pub fn has_unknown_attribute(&self, class: Entity<'s>) -> bool {
        let model = self.cx.model;
        class.attributes().filter(|it| !is_inert(it.name())).any(|attribute| {
            let definition = model.definition(attribute.class());
            definition.is_none_or(|id| !is_known(&model.type_def(id).namespace))
        })
    }

    /// Whether the type that is named at a place, in `typeof` or as a type argument, goes to a
    /// library that may look for its members by their names, as in `Runner.Execute<Tool>(args)`.
    pub fn is_handed_to_unknown_code(&self, (file, offset): At) -> bool {
        let (snapshot, model) = (self.cx.snapshot, self.cx.model);
        let taker = |node: Node| taker_of(node, offset);
        let Some(taker_at) = variables::find_around(snapshot.outline(file), offset, taker) else {
            return false;
        };
        let sites = snapshot.bodies(file).iter().enumerate();
        let around = sites.filter(|(_, site)| site.span.contains(offset));
        let facts =
            around.filter_map(|(index, _)| snapshot.facts(file, index, self.cx.control).ok());
        let mut takers = facts.flat_map(|facts| &facts.uses).filter(|used| {
            used.site.start == taker_at && matches!(used.role, Role::Name | Role::New)
        });
        takers.any(|used| match &used.target {
            Ok(symbol @ (Symbol::Type(_) | Symbol::Member(_))) => {
                model.owner_of(*symbol).is_some_and(|owner| {
                    !model.is_source(owner) && !is_known(&model.type_def(owner).namespace)
                })
            }
            Ok(_) => false,
            Err(failure) => failure.candidates.is_empty(),
        })
    }
}

/// Where the name starts of the generic type or method, or of the call, that takes the type at
/// `offset`.
fn taker_of(node: Node, offset: u32) -> Option<u32> {
    let name = match node.shape() {
        Shape::Name { ident, .. } if !ident.span().contains(offset) => node,
        Shape::Invocation { target, .. } if !target.span().contains(offset) => target,
        Shape::ObjectCreation { ty: Some(ty), .. } if !ty.span().contains(offset) => ty,
        _ => return None,
    };
    match name.shape() {
        Shape::MemberAccess { name: last, .. } => Some(last.span().start),
        _ => Some(name.span().start),
    }
}

/// Attributes of a type under which even its private fields are stored.
const STORING_ATTRIBUTES: [&str; 2] = ["Serializable", "StructLayout"];

/// Whether a formatter or native code may use every field of a type.
pub fn stores_all_fields(class: Entity) -> bool {
    class.attributes().any(|attribute| STORING_ATTRIBUTES.contains(&attribute.name()))
}
