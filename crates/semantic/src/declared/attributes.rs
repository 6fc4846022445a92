//! The attributes that change binding. In source they are told by their names, since binding them
//! would need the very facts that they decide.

use sharpsight_metadata::{self as metadata, AttributeValue};
use sharpsight_syntax::{List, LiteralValue, Node, Shape, literal_value};

use super::syntax::last_ident;
use super::{Header, each};
use crate::{Constant, Known, MemberId, Model, Name, Origin, Place, Symbol, Ty, TypeId};

/// The arguments of each attribute in the list with a name, which is given without its `Attribute`.
pub(crate) fn attribute_arguments<'t>(
    list: Option<List<'t>>,
    wanted: &str,
) -> impl Iterator<Item = List<'t>> {
    each(list).filter_map(move |node| match node.shape() {
        Shape::Attribute { name, args, .. } => {
            let written = last_ident(name)?.text();
            (written.strip_suffix("Attribute").unwrap_or(written) == wanted).then_some(args)
        }
        _ => None,
    })
}

pub(crate) fn has_attribute(list: Option<List<'_>>, wanted: &str) -> bool {
    attribute_arguments(list, wanted).next().is_some()
}

/// The first string literal in an argument, or the name in its `nameof`.
pub(crate) fn text_argument(argument: Node<'_>) -> Option<String> {
    argument.descendants().find_map(|node| match (node.shape(), literal_value(node)) {
        (_, Some(LiteralValue::String(text))) => Some(text),
        (Shape::InterpolatedText {}, _) => Some(node.text().to_owned()),
        (Shape::Invocation { args, .. }, _) => {
            Some(last_ident(args.first()?.children().last()?)?.name().to_string())
        }
        _ => None,
    })
}

fn imported<'a>(
    attributes: &'a [metadata::Attribute],
    wanted: &str,
) -> Option<&'a [AttributeValue]> {
    find_imported(attributes, wanted).map(|attribute| attribute.arguments.as_slice())
}

fn find_imported<'a>(
    attributes: &'a [metadata::Attribute],
    wanted: &str,
) -> Option<&'a metadata::Attribute> {
    let is_wanted = |name: &str| {
        name.strip_suffix("Attribute")
            .and_then(|n| n.strip_suffix(wanted))
            .is_some_and(|n| n.ends_with('.'))
    };
    attributes.iter().find(|attribute| is_wanted(&attribute.name))
}

/// An argument of an attribute: its name if it has one, and its value if that is a constant.
pub(crate) type ArgumentValue = (Option<Name>, Option<Constant>);

pub(super) fn imported_values(
    attribute: &metadata::Attribute,
) -> impl Iterator<Item = ArgumentValue> {
    let constant = |value: &AttributeValue| match value {
        AttributeValue::Constant(constant) => Constant::imported(constant),
        _ => None,
    };
    let unnamed = attribute.arguments.iter().map(move |value| (None, constant(value)));
    let named = attribute.named_arguments.iter();
    unnamed.chain(named.map(move |(name, value)| (Some(*name), constant(value))))
}

/// An attribute that was read from an assembly.
pub struct CompiledAttribute {
    /// The full name of its class.
    pub class: Name,
    /// The definitions that the `typeof` arguments of its constructor name.
    pub types: Vec<Ty>,
    pub named: Vec<(Name, Constant)>,
}

impl Model {
    /// The attributes on a compiled type or member. Only a few classes of them are read at all.
    pub fn compiled_attributes(&self, symbol: Symbol) -> Vec<CompiledAttribute> {
        let (owner, attributes) = match symbol {
            Symbol::Type(id) if let Some(info) = &self.type_def(id).imported => {
                (id, &info.attributes)
            }
            Symbol::Member(id) if let Origin::Imported(info) = &self.member(id).origin => {
                (self.member(id).owner, &info.attributes)
            }
            _ => return Vec::new(),
        };
        let named_type = |value: &AttributeValue| {
            let AttributeValue::Type(reference) = value else { return None };
            Some(self.instance_type(self.importer(owner, &[]).definition(reference)?))
        };
        let named_constant = |(name, value): &(Name, AttributeValue)| {
            let AttributeValue::Constant(constant) = value else { return None };
            Some((*name, Constant::imported(constant)?))
        };
        let read = |attribute: &metadata::Attribute| CompiledAttribute {
            class: attribute.name,
            types: attribute.arguments.iter().filter_map(named_type).collect(),
            named: attribute.named_arguments.iter().filter_map(named_constant).collect(),
        };
        attributes.iter().map(read).collect()
    }

    pub(crate) fn is_attribute_class(&self, ty: Ty) -> bool {
        self.definition(ty).is_some()
            && self.class_chain(ty).any(|it| self.is(it, Known::Attribute))
    }

    /// The constant arguments of the attribute of this name on a type: the unnamed ones, and then
    /// those with a name. An argument that is no constant is `None`.
    pub(crate) fn type_attribute_values(
        &self,
        id: TypeId,
        wanted: &str,
    ) -> Option<Vec<ArgumentValue>> {
        if let Some(info) = &self.type_def(id).imported {
            return Some(imported_values(find_imported(&info.attributes, wanted)?).collect());
        }
        let home = self.away_from_home(id).unwrap_or(id);
        let (place, args) = self.type_attribute(home, wanted)?;
        Some(self.written_values(args, place, home).collect())
    }

    /// The values of arguments that are written at `place` in the type `within`.
    pub(crate) fn written_values(
        &self,
        args: List<'_>,
        place: Place,
        within: TypeId,
    ) -> impl Iterator<Item = ArgumentValue> {
        args.iter().filter_map(move |argument| {
            let (name, value) = match argument.shape() {
                Shape::Argument { name, expr, .. } => (name, expr),
                Shape::NamedValue { name, value } => (Some(name), value),
                _ => return None,
            };
            Some((name.map(|it| it.name()), self.constant_at(place, within, value, None)))
        })
    }

    fn type_attribute(&self, id: TypeId, wanted: &str) -> Option<(Place, List<'_>)> {
        self.parts(id).iter().find_map(|&part| {
            Some((
                part,
                attribute_arguments(Header::of(self.node(part)).attributes, wanted).next()?,
            ))
        })
    }

    pub(crate) fn type_has_attribute(&self, id: TypeId, wanted: &str) -> bool {
        match &self.type_def(id).imported {
            Some(info) => imported(&info.attributes, wanted).is_some(),
            None => self.type_attribute(id, wanted).is_some(),
        }
    }

    /// The class and the name of the method that `[CollectionBuilder]` names.
    pub(crate) fn collection_builder(&self, id: TypeId) -> Option<(TypeId, Name)> {
        if let Some(info) = &self.type_def(id).imported {
            let [
                AttributeValue::Type(class),
                AttributeValue::Constant(metadata::Constant::String(method)),
            ] = imported(&info.attributes, "CollectionBuilder")?
            else {
                return None;
            };
            return Some((self.importer(id, &[]).definition(class)?, Name::from(method)));
        }
        let home = self.away_from_home(id).unwrap_or(id);
        let (place, args) = self.type_attribute(home, "CollectionBuilder")?;
        let Shape::TypeOf { ty } = args.first()?.children().last()?.shape() else { return None };
        let class = self.retarget(self.world_of(id), self.names_at(place, Some(home)).ty(ty));
        Some((self.definition(class)?, Name::from(&text_argument(args.get(1)?)?)))
    }

    pub(crate) fn overload_priority(&self, id: MemberId) -> i128 {
        let member = self.member(id);
        let value = match &member.origin {
            Origin::Imported(info) => {
                match imported(&info.attributes, "OverloadResolutionPriority") {
                    Some([AttributeValue::Constant(value)]) => Constant::imported(value),
                    _ => None,
                }
            }
            Origin::Source(place) => attribute_arguments(
                Header::of(self.node(*place)).attributes,
                "OverloadResolutionPriority",
            )
            .next()
            .and_then(|args| {
                self.constant_at(*place, member.owner, args.first()?.children().last()?, None)
            }),
            Origin::Synthesized(crate::Synthesized::Implementation { of, .. }, _) => {
                return self.overload_priority(*of);
            }
            _ => None,
        };
        value.and_then(|value| value.integer()).unwrap_or(0)
    }
}
