//! The attributes that source puts on a declaration.
//!
//! Listing them reads only the outline. An attribute's class and the values of its arguments are
//! bound when they are asked for, so a caller that goes by names pays for no binding.

use sharpsight_syntax::{Kind, List, Node, NodeId, Shape, Span};

use super::Semantics;
use crate::declared::last_ident;
use crate::{
    Body, Bound, BoundId, Constant, FileId, MemberId, Model, Name, Place, Symbol, Ty, TypeId,
};

/// One attribute as it is written, such as the `Route("orders", Order = 1)` of an attribute list.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    site: Site<'a>,
    node: Node<'a>,
    class_name: Node<'a>,
    arguments: List<'a>,
}

/// One argument of an [`Attribute`].
#[derive(Clone, Copy)]
pub struct AttributeArgument<'a> {
    site: Site<'a>,
    /// The `name` of `name: value` or of `Name = value`.
    pub name: Option<Name>,
    pub value: Node<'a>,
}

/// Where the names in an attribute are looked up.
#[derive(Clone, Copy)]
struct Site<'a> {
    model: &'a Model,
    place: Place,
    /// The type that is marked, or whose member is.
    within: TypeId,
    /// That type as the caller has it, which may be in another world than it is declared in.
    asked: TypeId,
}

impl<'a> Semantics<'a> {
    /// The attributes on a member, or on all parts of a type. A compiled symbol has none here.
    pub fn attributes(self, symbol: Symbol) -> impl Iterator<Item = Attribute<'a>> {
        self.places(symbol).flat_map(move |place| self.attributes_at(symbol, place))
    }

    /// Whether a type or a member has an attribute of this [`Attribute::name`].
    pub fn has_attribute(self, symbol: Symbol, name: &str) -> bool {
        self.attributes(symbol).any(|attribute| attribute.name() == name)
    }

    /// The attributes on one declaration of a type or a member. A record's positional property has
    /// those of its parameter.
    pub fn attributes_at(
        self,
        symbol: Symbol,
        place: Place,
    ) -> impl Iterator<Item = Attribute<'a>> {
        let tree = self.tree(place.file);
        let declaration = match place.declarator.map(|id| tree.node(id)) {
            Some(parameter) if parameter.kind() == Kind::Parameter => parameter,
            _ => tree.node(place.node),
        };
        // The children of a type include its members, which may be thousands.
        let nodes: Vec<_> = match declaration.shape() {
            Shape::TypeDecl { attributes, .. } => attributes.iter().collect(),
            _ => declaration.children().collect(),
        };
        self.attributes_among(nodes.into_iter(), symbol, place)
    }

    /// The attributes on the parameters in one declaration: a member's, or those of a type's
    /// primary constructor.
    pub fn parameter_attributes_at(
        self,
        symbol: Symbol,
        place: Place,
    ) -> impl Iterator<Item = Attribute<'a>> {
        let declaration = self.tree(place.file).node(place.node);
        let parameters = declaration.children().filter(|child| child.kind() == Kind::Parameter);
        self.attributes_among(parameters.flat_map(Node::children), symbol, place)
    }

    /// The attributes on one parameter of a source member.
    pub fn parameter_attributes(self, id: MemberId, position: usize) -> Vec<Attribute<'a>> {
        let Some(place) = self.model.place(id) else { return Vec::new() };
        let declaration = self.tree(place.file).node(place.node);
        let mut parameters = declaration.children().filter(|child| child.kind() == Kind::Parameter);
        let marks = parameters.nth(position).into_iter().flat_map(Node::children);
        self.attributes_among(marks, Symbol::Member(id), place).collect()
    }

    fn places(self, symbol: Symbol) -> impl Iterator<Item = Place> {
        let (of_type, of_member) = match symbol {
            Symbol::Type(id) => (self.model.parts(id), None),
            Symbol::Member(id) => (&[][..], self.model.place(id)),
            _ => (&[][..], None),
        };
        of_type.iter().copied().chain(of_member)
    }

    fn attributes_among(
        self,
        nodes: impl Iterator<Item = Node<'a>>,
        symbol: Symbol,
        place: Place,
    ) -> impl Iterator<Item = Attribute<'a>> {
        let model = self.model;
        nodes.filter_map(move |node| {
            let Shape::Attribute { name, args, .. } = node.shape() else { return None };
            let owner = match symbol {
                Symbol::Type(id) => id,
                Symbol::Member(id) => model.member(id).owner,
                _ => return None,
            };
            let within = model.away_from_home(owner).unwrap_or(owner);
            let site = Site { model, place, within, asked: owner };
            Some(Attribute { site, node, class_name: name, arguments: args })
        })
    }
}

impl<'a> Attribute<'a> {
    /// The shortest name of its class, going by the spelling alone: `Fact` for
    /// `[Xunit.FactAttribute]`. It is known even where the class is missing.
    pub fn name(self) -> &'a str {
        let written = last_ident(self.class_name).map_or("", |ident| ident.text());
        written.strip_suffix("Attribute").unwrap_or(written)
    }

    /// What is written before the last dot of its name: `Xunit` for `[global::Xunit.Fact]`. It is
    /// empty for a simple name.
    pub fn qualifier(self) -> &'a str {
        match self.class_name.shape() {
            Shape::MemberAccess { target, .. } => target.text().trim_start_matches("global::"),
            _ => "",
        }
    }

    /// The class that its name binds to, which is an unknown type if there is none.
    pub fn class(self) -> Ty {
        let Site { model, place, within, .. } = self.site;
        model.names_at(place, Some(within)).attribute_class(self.class_name)
    }

    /// Whether a referenced assembly has a public class of its name, in whatever namespace.
    pub fn has_compiled_namesake(self) -> bool {
        let Site { model, place, .. } = self.site;
        let cx = model.cx(place.file.compilation);
        let name = crate::Name::from(&format!("{}Attribute", self.name()));
        let entries = model.index(cx.compilation.world).types_named(name).iter();
        entries
            .filter(|entry| cx.sees(entry.unit, None))
            .map(|entry| model.type_at(entry.unit, entry.row))
            .any(|id| !model.is_source(id) && cx.can_access_type(id))
    }

    /// Its type arguments, and the types of the `typeof`s among its arguments.
    pub fn named_types(self) -> Vec<Ty> {
        let Site { model, place, within, .. } = self.site;
        let mut types = model.type_args(self.class()).to_vec();
        for node in self.arguments.iter().flat_map(Node::descendants) {
            if let Shape::TypeOf { ty } = node.shape() {
                types.push(model.names_at(place, Some(within)).quiet().ty(ty));
            }
        }
        types
    }

    /// The constructor's arguments, and then the named values.
    pub fn arguments(self) -> impl Iterator<Item = AttributeArgument<'a>> {
        self.arguments.iter().filter_map(move |argument| {
            let (name, value) = match argument.shape() {
                Shape::Argument { name, expr, .. } => (name, expr),
                Shape::NamedValue { name, value } => (Some(name), value),
                _ => return None,
            };
            Some(AttributeArgument { site: self.site, name: name.map(|it| it.name()), value })
        })
    }

    /// Its [`Bound::Attribute`] node, given the bound header of its declaration.
    pub fn node_in(self, header: &Body) -> Option<BoundId> {
        header.descendants().find(|&id| {
            header[id].span == self.span() && matches!(header.shape(id), Bound::Attribute { .. })
        })
    }

    pub fn file(self) -> FileId {
        self.site.place.file
    }

    pub fn node_id(self) -> NodeId {
        self.node.id()
    }

    /// The `property` of `[property: Required]`.
    pub fn target(self) -> Option<&'a str> {
        let Shape::Attribute { target, .. } = self.node.shape() else { return None };
        target.map(|ident| ident.text())
    }

    /// From its name to the end of its arguments, without the brackets.
    pub fn span(self) -> Span {
        self.node.span()
    }

    /// The last identifier of its name.
    pub fn name_span(self) -> Span {
        last_ident(self.class_name).map_or(self.class_name.span(), |ident| ident.span())
    }

    /// The text of [`Self::span`].
    pub fn text(self) -> &'a str {
        self.node.text()
    }
}

impl AttributeArgument<'_> {
    /// Its value, if that is a constant. A `typeof` or an array is none.
    pub fn constant(self) -> Option<Constant> {
        let Site { model, place, within, .. } = self.site;
        model.constant_at(place, within, self.value, None)
    }

    /// The type that it names, if it is a `typeof`.
    pub fn type_of(self) -> Option<Ty> {
        let Site { model, place, within, asked } = self.site;
        let Shape::TypeOf { ty } = self.value.shape() else { return None };
        Some(model.retarget(model.world_of(asked), model.names_at(place, Some(within)).ty(ty)))
    }

    /// The elements of an array or a collection that is written out, or else the argument itself.
    pub fn elements(self) -> Vec<Self> {
        let list = match self.value.shape() {
            Shape::ArrayCreation { initializer: Some(initializer), .. }
            | Shape::ImplicitArrayCreation { initializer, .. } => initializer,
            Shape::Collection { .. } => self.value,
            _ => return vec![self],
        };
        list.children().map(|value| Self { value, ..self }).collect()
    }
}
