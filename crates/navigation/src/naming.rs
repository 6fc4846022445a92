//! How an entity reads: its kind, and its name as C# spells it. Every spelling is accepted back as
//! a selector.

use sharpsight_semantic::{
    MemberFlags, MemberKind, Model, Parameter, Qualify, Symbol, TypeFlags, TypeId, TypeKind,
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

/// The type around an extension block stands for it.
fn named_owner(model: &Model, id: TypeId) -> TypeId {
    let def = model.type_def(id);
    def.enclosing.filter(|_| def.kind == TypeKind::Extension).unwrap_or(id)
}

fn type_segments(model: &Model, id: TypeId) -> Vec<String> {
    let nesting = model.nesting(named_owner(model, id)).map(|id| model.type_def(id));
    let mut segments: Vec<_> = nesting
        .map(|def| format!("{}{}", def.name, model.type_parameter_list(def.own_type_params())))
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
            Symbol::Parameter { .. } | Symbol::LambdaParameter { .. } => "parameter",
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
                segments.push(model.member_name(id, qualify));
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
        self.member().map(|id| model.parameter_list(id, write)).unwrap_or_default()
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
