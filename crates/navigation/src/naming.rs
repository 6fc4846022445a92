//! An entity's name as C# spells it. Every spelling is accepted back as a selector.

use sharpsight_semantic::{Known, MemberKind, Model, Parameter, Qualify, Symbol, TypeId, TypeKind};

use crate::entity::{Entity, name_of};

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
            parameter.ref_kind.prefix().to_owned() + &model.display(parameter.ty, qualify)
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

    /// The id as Roslyn's `DocumentationCommentId` writes it, which ends with a method's result:
    /// `M:Shop.Cart.Count~System.Int32`.
    pub fn id_with_result(&self) -> Option<String> {
        let (model, id) = (self.model(), self.id()?);
        let has_result = |&member: &_| {
            matches!(model.member(member).kind, MemberKind::Method | MemberKind::Operator)
                && !model.is(model.signature(member).ty, Known::Void)
        };
        Some(match self.member().filter(has_result) {
            Some(member) => format!("{id}~{}", model.result_id_text(member)),
            None => id,
        })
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
