//! How an entity reads: its kind, and its name as C# spells it. Every spelling is accepted back as
//! a selector.

use sharpsight_semantic::{
    MemberFlags, MemberId, MemberKind, Model, Parameter, Qualify, Symbol, TypeFlags, TypeId,
    TypeKind, TypeParamId,
};

use crate::entity::{Entity, name_of};

/// The kinds that [`Entity::kind`] gives for declarations that can be searched for; `type` is any
/// type.
pub const KINDS: [&str; 15] = [
    "namespace",
    "type",
    "class",
    "struct",
    "interface",
    "enum",
    "delegate",
    "record",
    "method",
    "constructor",
    "operator",
    "property",
    "indexer",
    "field",
    "event",
];

/// Each operator's name in metadata, without `op_` and `Checked`, and its token.
const OPERATORS: [(&str, &str); 26] = [
    ("UnaryPlus", "+"),
    ("Addition", "+"),
    ("UnaryNegation", "-"),
    ("Subtraction", "-"),
    ("LogicalNot", "!"),
    ("OnesComplement", "~"),
    ("Increment", "++"),
    ("Decrement", "--"),
    ("True", "true"),
    ("False", "false"),
    ("Multiply", "*"),
    ("Multiplication", "*"),
    ("Division", "/"),
    ("Modulus", "%"),
    ("LeftShift", "<<"),
    ("RightShift", ">>"),
    ("UnsignedRightShift", ">>>"),
    ("BitwiseAnd", "&"),
    ("BitwiseOr", "|"),
    ("ExclusiveOr", "^"),
    ("Equality", "=="),
    ("Inequality", "!="),
    ("LessThan", "<"),
    ("GreaterThan", ">"),
    ("LessThanOrEqual", "<="),
    ("GreaterThanOrEqual", ">="),
];

/// The token of an operator, without the `=` of a compound assignment.
pub fn operator_token(metadata_name: &str) -> Option<&'static str> {
    let stem = metadata_name
        .strip_prefix("op_")?
        .trim_start_matches("Checked")
        .trim_end_matches("Assignment");
    OPERATORS.iter().find(|(name, _)| *name == stem).map(|&(_, token)| token)
}

pub(crate) fn type_parameter_list(model: &Model, parameters: &[TypeParamId]) -> String {
    let names: Vec<_> = parameters.iter().map(|&id| model.type_param(id).name.as_str()).collect();
    if names.is_empty() { String::new() } else { format!("<{}>", names.join(", ")) }
}

/// The type around an extension block stands for it.
fn named_owner(model: &Model, id: TypeId) -> TypeId {
    let def = model.type_def(id);
    def.enclosing.filter(|_| def.kind == TypeKind::Extension).unwrap_or(id)
}

fn type_segments(model: &Model, id: TypeId) -> Vec<String> {
    let nesting = model.nesting(named_owner(model, id)).map(|id| model.type_def(id));
    let mut segments: Vec<_> = nesting
        .map(|def| format!("{}{}", def.name, type_parameter_list(model, def.own_type_params())))
        .collect();
    segments.extend(
        model
            .type_def(id)
            .namespace
            .as_str()
            .rsplit('.')
            .filter(|part| !part.is_empty())
            .map(str::to_owned),
    );
    segments.reverse();
    segments
}

/// A member's own name, with its type parameters and the interface that it explicitly implements.
pub fn member_name(model: &Model, id: MemberId, qualify: Qualify) -> String {
    let member = model.member(id);
    let checked = if member.name.starts_with("op_Checked") { "checked " } else { "" };
    let name = match (member.kind, operator_token(&member.name)) {
        (MemberKind::Constructor, _) if member.is_static() => "#cctor".to_owned(),
        (MemberKind::Constructor, _) => model.type_def(member.owner).name.to_string(),
        (MemberKind::Indexer, _) => "this".to_owned(),
        (MemberKind::Conversion, _) => {
            let kind = if member.name == "op_Implicit" { "implicit" } else { "explicit" };
            format!("{kind} operator {checked}{}", model.display(model.signature(id).ty, qualify))
        }
        (MemberKind::Operator, Some(token)) => {
            let assigns = member.name.ends_with("Assignment") && !matches!(token, "++" | "--");
            format!("operator {checked}{token}{}", if assigns { "=" } else { "" })
        }
        _ => format!("{}{}", member.name, type_parameter_list(model, &member.type_params)),
    };
    match member.is_explicit_implementation.then(|| model.signature(id).interface).flatten() {
        Some(interface) => format!("{}.{name}", model.display(interface, Qualify::Types)),
        None => name,
    }
}

/// A member's parameters in their brackets, each written by `write`; nothing for a member that has
/// no list.
pub fn parameter_list(model: &Model, id: MemberId, write: impl Fn(&Parameter) -> String) -> String {
    let list = || model.signature(id).parameters.iter().map(write).collect::<Vec<_>>().join(", ");
    match model.member(id).kind {
        MemberKind::Field | MemberKind::Property | MemberKind::Event => String::new(),
        MemberKind::Indexer => format!("[{}]", list()),
        _ => format!("({})", list()),
    }
}

impl Entity<'_> {
    pub fn kind(&self) -> &'static str {
        let model = self.model();
        match self.symbol {
            Symbol::Namespace(_) => "namespace",
            Symbol::Type(id) if model.type_def(id).flags.contains(TypeFlags::RECORD) => "record",
            Symbol::Type(id) => match model.type_def(id).kind {
                TypeKind::Class | TypeKind::Extension => "class",
                TypeKind::Struct => "struct",
                TypeKind::Interface => "interface",
                TypeKind::Enum => "enum",
                TypeKind::Delegate => "delegate",
            },
            Symbol::Member(id) => match model.member(id).kind {
                MemberKind::Field => "field",
                MemberKind::Method => "method",
                MemberKind::Constructor => "constructor",
                MemberKind::Operator | MemberKind::Conversion => "operator",
                MemberKind::Property => "property",
                MemberKind::Indexer => "indexer",
                MemberKind::Event => "event",
            },
            Symbol::TypeParameter(_) => "type parameter",
            Symbol::Parameter { .. } => "parameter",
            Symbol::Local { .. } => "local",
            Symbol::Element(_) => "element",
            Symbol::Structural(_) => "type",
        }
    }

    /// Whether it is of one of the [`KINDS`].
    pub fn is_a(&self, kind: &str) -> bool {
        kind == self.kind() || kind == "type" && self.is_type()
    }

    pub fn is_abstract(&self) -> bool {
        match self.symbol {
            Symbol::Type(id) => self.model().type_def(id).flags.contains(TypeFlags::ABSTRACT),
            Symbol::Member(id) => self.model().member(id).flags.contains(MemberFlags::ABSTRACT),
            _ => false,
        }
    }

    /// Whether anything could derive from it, implement it or override it.
    pub(crate) fn can_be_extended(&self) -> bool {
        let model = self.model();
        let is_open = |id: TypeId| {
            !model.type_def(id).flags.intersects(TypeFlags::SEALED | TypeFlags::STATIC)
        };
        match self.symbol {
            Symbol::Type(id) => {
                is_open(id)
                    && matches!(model.type_def(id).kind, TypeKind::Class | TypeKind::Interface)
            }
            Symbol::Member(id) => {
                let flags = model.member(id).flags;
                flags.intersects(
                    MemberFlags::VIRTUAL | MemberFlags::ABSTRACT | MemberFlags::OVERRIDE,
                ) && !flags.contains(MemberFlags::SEALED)
                    && is_open(model.member(id).owner)
            }
            _ => false,
        }
    }

    /// The dotted parts of its name, outermost first.
    pub fn segments(&self, qualify: Qualify) -> Vec<String> {
        let model = self.model();
        match self.symbol {
            Symbol::Type(id) => type_segments(model, id),
            Symbol::Member(id) => {
                let mut segments = type_segments(model, model.member(id).owner);
                segments.push(member_name(model, id, qualify));
                segments
            }
            Symbol::Namespace(name) => name.as_str().split('.').map(str::to_owned).collect(),
            Symbol::Structural(ty) => vec![model.display(ty, qualify)],
            other => vec![name_of(model, other).to_string()],
        }
    }

    pub fn parameters(&self, qualify: Qualify) -> String {
        let model = self.model();
        let write = |parameter: &Parameter| {
            Model::ref_prefix(parameter.ref_kind).to_owned() + &model.display(parameter.ty, qualify)
        };
        self.member().map(|id| parameter_list(model, id, write)).unwrap_or_default()
    }

    /// `Shop.Cart.Add(int)`
    pub fn full_name(&self) -> String {
        self.segments(Qualify::Types).join(".") + &self.parameters(Qualify::Types)
    }

    /// With the namespaces of its parameters' types too: `Shop.Cart.Add(System.Guid)`.
    pub fn qualified_name(&self) -> String {
        self.segments(Qualify::Namespaces).join(".") + &self.parameters(Qualify::Namespaces)
    }

    /// As in metadata: `Add`, `.ctor`.
    pub fn name(&self) -> &'static str {
        name_of(self.model(), self.symbol).as_str()
    }

    /// `Cart.Add`, or `Cart` for the type.
    pub fn short_name(&self) -> String {
        let segments = self.segments(Qualify::Types);
        segments[segments.len().saturating_sub(if self.member().is_some() { 2 } else { 1 })..]
            .join(".")
    }

    /// `Cart.Add(int)` for a member, and the full name of anything else.
    pub fn listed_name(&self) -> String {
        if self.member().is_some() {
            self.short_name() + &self.parameters(Qualify::Types)
        } else {
            self.full_name()
        }
    }
}
