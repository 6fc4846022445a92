//! Reads the attributes for null analysis from assemblies, from source and from local functions.

use std::rc::Rc;

use sharpsight_metadata::{self as metadata, AttributeValue};
use sharpsight_syntax::{Kind, LiteralValue, Node, Shape, literal_value};

use super::Walker;
use super::contracts::{Attribute, Contract, Promises};
use crate::declared::{Header, each, last_ident};
use crate::model::Cx;
use crate::{
    Bound, BoundId, Constant, MemberId, MemberKind, Model, Name, Origin, Place, Synthesized, Ty,
    TyKind, TypeId,
};

const NAMESPACE: &str = "System.Diagnostics.CodeAnalysis";

fn imported(attribute: &metadata::Attribute) -> Option<Attribute> {
    let class = attribute.name.as_str().strip_prefix(NAMESPACE)?.strip_prefix('.')?;
    let mut read = Attribute { class, is_missing: false, flag: None, names: Vec::new() };
    for argument in &attribute.arguments {
        let values = match argument {
            AttributeValue::Array(values) => &values[..],
            single => std::slice::from_ref(single),
        };
        for value in values {
            match value {
                AttributeValue::Constant(metadata::Constant::Bool(flag)) => read.flag = Some(*flag),
                AttributeValue::Constant(metadata::Constant::String(text)) => {
                    read.names.push(Name::from(text));
                }
                _ => {}
            }
        }
    }
    Some(read)
}

/// An attribute without its arguments. A class of another namespace gives none. One that the
/// framework lacks goes by its name, since a package or a source generator may supply it.
fn of_class(cx: Cx<'_>, class: Ty) -> Option<Attribute> {
    let m = cx.m;
    let (class, is_missing) = if let TyKind::Unknown { name, .. } = m.kind(class) {
        let name = name.as_str().rsplit('.').next()?;
        let full = format!("{}Attribute", name.trim_end_matches("Attribute"));
        let exists = cx.find_type(NAMESPACE, &full, 0).is_some();
        (!exists).then_some((name, true))?
    } else {
        let def = m.type_def(m.definition(class)?);
        (def.namespace == NAMESPACE).then_some((def.name.as_str(), false))?
    };
    Some(Attribute { class, is_missing, flag: None, names: Vec::new() })
}

/// A declaration in source, in whose scope the names of attributes are looked up.
#[derive(Clone, Copy)]
struct Source<'m> {
    m: &'m Model,
    owner: TypeId,
    place: Place,
}

impl Source<'_> {
    fn attribute(self, attribute: Node<'_>) -> Option<Attribute> {
        let Source { m, owner, place } = self;
        let Shape::Attribute { name, args, .. } = attribute.shape() else { return None };
        let mut names = m.names_at(place, Some(m.away_from_home(owner).unwrap_or(owner)));
        let mut read = of_class(names.cx, names.attribute_class(name))?;
        for node in args.iter().flat_map(Node::descendants) {
            match (node.shape(), literal_value(node)) {
                (_, Some(LiteralValue::Bool(flag))) => read.flag = Some(flag),
                (_, Some(LiteralValue::String(text))) => read.names.push(Name::from(&text)),
                // The only call that an attribute can hold is `nameof(...)`.
                (Shape::Invocation { args, .. }, _) => {
                    if let Some(argument) = args.first()
                        && let Some(operand) = argument.children().last()
                        && let Some(ident) = last_ident(operand)
                    {
                        read.names.push(ident.name());
                    }
                }
                _ => {}
            }
        }
        Some(read)
    }

    fn attributes_on(self, declaration: Node<'_>) -> Vec<Attribute> {
        each(Header::of(declaration).attributes).filter_map(|node| self.attribute(node)).collect()
    }

    /// The attributes on a property's accessors count as the property's own.
    fn member_contract(self) -> Contract {
        let declaration = self.m.node(self.place);
        let mut on_member = self.attributes_on(declaration);
        for accessor in declaration.children().filter(|child| child.kind() == Kind::Accessor) {
            on_member.extend(self.attributes_on(accessor));
        }
        let parameters = each(Header::of(declaration).params)
            .map(|parameter| Promises::from_iter(self.attributes_on(parameter)))
            .collect();
        Contract { result: Promises::from_iter(on_member), parameters }
    }

    /// A record's property takes the attributes of its parameter that say `[property: ...]`.
    fn positional_property_contract(self) -> Contract {
        let Place { file, node, declarator, .. } = self.place;
        let parameter = self.m.tree(file).node(declarator.unwrap_or(node));
        let mut on_property = Vec::new();
        for attribute in each(Header::of(parameter).attributes) {
            if let Shape::Attribute { target: Some(target), .. } = attribute.shape()
                && target.is("property")
            {
                on_property.extend(self.attribute(attribute));
            }
        }
        Contract { result: Promises::from_iter(on_property), parameters: Vec::new() }
    }
}

pub(super) fn contract_of(m: &Model, id: MemberId) -> Contract {
    let member = m.member(m.defining_part(id));
    let source = |place| Source { m, owner: member.owner, place };
    match &member.origin {
        Origin::Imported(info) => {
            let on_member = info.attributes.iter().chain(&info.return_attributes);
            let mut parameters = Vec::new();
            for parameter in &info.parameters {
                parameters.push(parameter.attributes.iter().filter_map(imported).collect());
            }
            Contract { result: on_member.filter_map(imported).collect(), parameters }
        }
        Origin::Source(place)
        | Origin::Synthesized(Synthesized::PrimaryConstructor | Synthesized::Invoke, Some(place)) => {
            source(*place).member_contract()
        }
        Origin::Synthesized(Synthesized::PositionalProperty(_), Some(place)) => {
            source(*place).positional_property_contract()
        }
        // The static method behind a member of an extension block takes the receiver first.
        Origin::Synthesized(Synthesized::Implementation { of, .. }, _)
            if member.kind == MemberKind::Method =>
        {
            let mut contract = contract_of(m, *of);
            if !m.member(*of).is_static() {
                contract.parameters.insert(0, receiver_promises(m, *of));
            }
            contract
        }
        _ => Contract::default(),
    }
}

/// The promises about the receiver of the extension block, in source, that declares a member.
pub(super) fn receiver_promises(m: &Model, member: MemberId) -> Promises {
    let block = m.member(member).owner;
    if m.is_source(block)
        && let Some(&place) = m.parts(block).first()
        && let Shape::Extension { receiver, .. } = m.node(place).shape()
    {
        return Promises::from_iter(Source { m, owner: block, place }.attributes_on(receiver));
    }
    Promises::default()
}

/// What the attributes of a property say for one of its accessors.
pub(super) fn accessor_promises(
    m: &Model,
    id: MemberId,
    place: Place,
    accessor: Node<'_>,
) -> Promises {
    let source = Source { m, owner: m.member(id).owner, place };
    source.attributes_on(m.node(place)).into_iter().chain(source.attributes_on(accessor)).collect()
}

impl Walker<'_, '_> {
    pub(super) fn contract(&mut self, id: MemberId) -> Rc<Contract> {
        if let Some(known) = self.domain.contracts.get(&id) {
            return Rc::clone(known);
        }
        let contract = Rc::new(contract_of(self.m, id));
        self.domain.contracts.insert(id, Rc::clone(&contract));
        contract
    }

    /// A local function is in no outline, so its attributes are read from the bound form.
    pub(super) fn note_local_contract(&mut self, function: MemberId, header: &[BoundId]) {
        let mut parameters = Vec::new();
        for &part in header {
            if let Bound::Parameter { attributes, .. } = self.shape(part) {
                parameters.push(self.bound_promises(attributes));
            }
        }
        let contract = Contract { result: self.bound_promises(header), parameters };
        self.domain.contracts.insert(function, Rc::new(contract));
    }

    /// The promises of those nodes that are attributes.
    pub(super) fn bound_promises(&self, nodes: &[BoundId]) -> Promises {
        nodes.iter().filter_map(|&node| self.bound_attribute(node)).collect()
    }

    fn bound_attribute(&self, id: BoundId) -> Option<Attribute> {
        let Bound::Attribute { constructor, .. } = self.shape(id) else { return None };
        let mut read = of_class(self.cx, self.node(id).ty?)?;
        for argument in self.body.children(constructor) {
            match &self.node(argument).constant {
                Some(Constant::Bool(flag)) => read.flag = Some(*flag),
                Some(Constant::String(text)) => read.names.push(Name::from(text)),
                _ => {}
            }
        }
        Some(read)
    }
}
