//! The attributes for null analysis, from source, from assemblies and from local functions.

use std::rc::Rc;

use bitflags::bitflags;
use sharpsight_metadata::{self as metadata, AttributeValue};
use sharpsight_syntax::{Kind, LiteralValue, Node, Shape, literal_value};

use super::state::Null;
use super::{Value, Walker};
use crate::declared::{Header, each, last_ident};
use crate::{
    BoundId, Constant, MemberId, MemberKind, Model, Name, Origin, Place, Synthesized, Ty, TypeId,
};

const NAMESPACE: &str = "System.Diagnostics.CodeAnalysis";

bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Marks: u16 {
        const ALLOW_NULL = 1;
        const DISALLOW_NULL = 1 << 1;
        const MAYBE_NULL_WHEN_TRUE = 1 << 2;
        const MAYBE_NULL_WHEN_FALSE = 1 << 3;
        const MAYBE_NULL = Self::MAYBE_NULL_WHEN_TRUE.bits() | Self::MAYBE_NULL_WHEN_FALSE.bits();
        const NOT_NULL_WHEN_TRUE = 1 << 4;
        const NOT_NULL_WHEN_FALSE = 1 << 5;
        const NOT_NULL = Self::NOT_NULL_WHEN_TRUE.bits() | Self::NOT_NULL_WHEN_FALSE.bits();
        const STOPS_IF_TRUE = 1 << 6;
        const STOPS_IF_FALSE = 1 << 7;
        const STOPS = Self::STOPS_IF_TRUE.bits() | Self::STOPS_IF_FALSE.bits();
    }
}

impl Marks {
    pub fn maybe_null_when(outcome: bool) -> Marks {
        if outcome { Marks::MAYBE_NULL_WHEN_TRUE } else { Marks::MAYBE_NULL_WHEN_FALSE }
    }

    pub fn not_null_when(outcome: bool) -> Marks {
        if outcome { Marks::NOT_NULL_WHEN_TRUE } else { Marks::NOT_NULL_WHEN_FALSE }
    }

    pub fn stops_if(outcome: bool) -> Marks {
        if outcome { Marks::STOPS_IF_TRUE } else { Marks::STOPS_IF_FALSE }
    }
}

/// What the attributes of a member or of one parameter say.
#[derive(Default)]
pub(super) struct Promises {
    pub marks: Marks,
    /// The parameters of which one that is not null makes this not null.
    pub not_null_if: Vec<Name>,
    /// The members that are not null afterwards: always, or for one result.
    pub members: Vec<(Option<bool>, Name)>,
}

#[derive(Default)]
pub(super) struct Contract {
    pub result: Promises,
    /// Without the receiver of an extension block.
    pub parameters: Vec<Promises>,
}

/// An attribute's name, without namespace, and its constant arguments.
struct Written {
    name: &'static str,
    flag: Option<bool>,
    names: Vec<Name>,
}

impl FromIterator<Written> for Promises {
    fn from_iter<I: IntoIterator<Item = Written>>(attributes: I) -> Promises {
        let mut all = Promises::default();
        for Written { name, flag, names } in attributes {
            match (name.strip_suffix("Attribute").unwrap_or(name), flag) {
                ("AllowNull", _) => all.marks |= Marks::ALLOW_NULL,
                ("DisallowNull", _) => all.marks |= Marks::DISALLOW_NULL,
                ("MaybeNull", _) => all.marks |= Marks::MAYBE_NULL,
                ("NotNull", _) => all.marks |= Marks::NOT_NULL,
                ("DoesNotReturn", _) => all.marks |= Marks::STOPS,
                ("MaybeNullWhen", Some(outcome)) => all.marks |= Marks::maybe_null_when(outcome),
                ("NotNullWhen", Some(outcome)) => all.marks |= Marks::not_null_when(outcome),
                ("DoesNotReturnIf", Some(outcome)) => all.marks |= Marks::stops_if(outcome),
                ("NotNullIfNotNull", _) => all.not_null_if.extend(names),
                ("MemberNotNull" | "MemberNotNullWhen", _) => {
                    all.members.extend(names.iter().map(|&name| (flag, name)))
                }
                _ => {}
            }
        }
        all
    }
}

fn imported(attribute: &metadata::Attribute) -> Option<Written> {
    let name = attribute.name.as_str().strip_prefix(NAMESPACE)?.strip_prefix('.')?;
    let mut written = Written { name, flag: None, names: Vec::new() };
    for argument in &attribute.arguments {
        let values = if let AttributeValue::Array(values) = argument {
            values
        } else {
            std::slice::from_ref(argument)
        };
        for value in values {
            match value {
                AttributeValue::Constant(metadata::Constant::Bool(flag)) => {
                    written.flag = Some(*flag)
                }
                AttributeValue::Constant(metadata::Constant::String(text)) => {
                    written.names.push(Name::from(text))
                }
                _ => {}
            }
        }
    }
    Some(written)
}

/// None for a class of another namespace, or one that is missing, as these are on old frameworks.
fn of_class(m: &Model, class: Ty) -> Option<Written> {
    let def = m.type_def(m.definition(class)?);
    (def.namespace == NAMESPACE).then(|| Written {
        name: def.name.as_str(),
        flag: None,
        names: Vec::new(),
    })
}

fn from_syntax(m: &Model, owner: TypeId, place: Place, attribute: Node<'_>) -> Option<Written> {
    let Shape::Attribute { name, args, .. } = attribute.shape() else { return None };
    let mut written = of_class(
        m,
        m.names_at(place, Some(m.away_from_home(owner).unwrap_or(owner))).attribute_class(name),
    )?;
    for node in args.iter().flat_map(Node::descendants) {
        match (node.shape(), literal_value(node)) {
            (_, Some(LiteralValue::Bool(flag))) => written.flag = Some(flag),
            (_, Some(LiteralValue::String(text))) => written.names.push(Name::from(&text)),
            (Shape::Invocation { args, .. }, _) => {
                written.names.extend(
                    args.first().and_then(|arg| Some(last_ident(arg.children().last()?)?.name())),
                );
            }
            _ => {}
        }
    }
    Some(written)
}

impl Walker<'_> {
    pub(super) fn contract(&mut self, id: MemberId) -> Rc<Contract> {
        if let Some(known) = self.contracts.get(&id) {
            return Rc::clone(known);
        }
        let contract = Rc::new(self.read_contract(id));
        self.contracts.insert(id, Rc::clone(&contract));
        contract
    }

    fn read_contract(&self, id: MemberId) -> Contract {
        let member = self.m.member(self.m.defining_part(id));
        match &member.origin {
            Origin::Imported(info) => Contract {
                result: info
                    .attributes
                    .iter()
                    .chain(&info.return_attributes)
                    .filter_map(imported)
                    .collect(),
                parameters: info
                    .parameters
                    .iter()
                    .map(|p| p.attributes.iter().filter_map(imported).collect())
                    .collect(),
            },
            Origin::Source(place)
            | Origin::Synthesized(
                Synthesized::PrimaryConstructor | Synthesized::Invoke,
                Some(place),
            ) => self.source_contract(member.owner, *place),
            Origin::Synthesized(Synthesized::PositionalProperty(_), Some(place)) => {
                let parameter =
                    self.m.tree(place.file).node(place.declarator.unwrap_or(place.node));
                let is_for_property = |node: &Node<'_>| matches!(node.shape(), Shape::Attribute { target: Some(target), .. } if target.is("property"));
                let attributes = each(Header::of(parameter).attributes).filter(is_for_property);
                Contract {
                    result: attributes
                        .filter_map(|node| from_syntax(self.m, member.owner, *place, node))
                        .collect(),
                    parameters: Vec::new(),
                }
            }
            Origin::Synthesized(Synthesized::Implementation { of, .. }, _)
                if member.kind == MemberKind::Method =>
            {
                let mut contract = self.read_contract(*of);
                if !self.m.member(*of).is_static() {
                    contract.parameters.insert(0, self.receiver_promises(*of));
                }
                contract
            }
            _ => Contract::default(),
        }
    }

    fn in_source<'t>(
        &self,
        owner: TypeId,
        place: Place,
        declaration: Node<'t>,
    ) -> impl Iterator<Item = Written> {
        each(Header::of(declaration).attributes)
            .filter_map(move |attribute| from_syntax(self.m, owner, place, attribute))
    }

    fn source_contract(&self, owner: TypeId, place: Place) -> Contract {
        let node = self.m.node(place);
        let header = Header::of(node);
        let accessors = node.children().filter(|child| child.kind() == Kind::Accessor);
        let of_accessors = accessors.flat_map(|accessor| self.in_source(owner, place, accessor));
        Contract {
            result: self.in_source(owner, place, node).chain(of_accessors).collect(),
            parameters: each(header.params)
                .map(|node| self.in_source(owner, place, node).collect())
                .collect(),
        }
    }

    /// Those of the receiver of the source extension block that declares a member.
    pub(super) fn receiver_promises(&self, member: MemberId) -> Promises {
        let m = self.m;
        let block = m.member(member).owner;
        match m
            .is_source(block)
            .then(|| m.parts(block).first())
            .flatten()
            .map(|&place| (place, m.node(place).shape()))
        {
            Some((place, Shape::Extension { receiver, .. })) => {
                self.in_source(block, place, receiver).collect()
            }
            _ => Promises::default(),
        }
    }

    /// A local function is in no outline, so its attributes are read from the bound form.
    pub(super) fn note_local_contract(&mut self, function: MemberId, id: BoundId) {
        let parameters = self
            .children(id)
            .iter()
            .filter(|&&child| self.syntax_kind(child) == Some(Kind::Parameter));
        let parameters = parameters.map(|&parameter| self.bound_promises(parameter)).collect();
        self.contracts
            .insert(function, Rc::new(Contract { result: self.bound_promises(id), parameters }));
    }

    fn bound_promises(&self, owner: BoundId) -> Promises {
        let written = |&attribute: &BoundId| {
            let class = self
                .node(attribute)
                .ty
                .filter(|_| self.syntax_kind(attribute) == Some(Kind::Attribute))?;
            let mut written = of_class(self.m, class)?;
            for &argument in self.children(*self.children(attribute).first()?) {
                match &self.node(argument).constant {
                    Some(Constant::Bool(flag)) => written.flag = Some(*flag),
                    Some(Constant::String(text)) => written.names.push(Name::from(text)),
                    _ => {}
                }
            }
            Some(written)
        };
        self.children(owner).iter().filter_map(written).collect()
    }

    /// A value that comes out of a member or a parameter with these marks.
    pub(super) fn promised(&self, value: Value, marks: Marks) -> Value {
        match marks {
            _ if marks.contains(Marks::NOT_NULL) => Value::not_null(value.ty),
            _ if marks.contains(Marks::MAYBE_NULL) => self.typed(value.ty, Null::MaybeDefault),
            _ => value,
        }
    }

    /// A value that goes into one.
    pub(super) fn accepted(&self, value: Value, marks: Marks) -> Value {
        match marks {
            _ if marks.contains(Marks::ALLOW_NULL) => self.typed(value.ty, Null::MaybeDefault),
            _ if marks.contains(Marks::DISALLOW_NULL) => Value::not_null(value.ty),
            _ => value,
        }
    }
}
