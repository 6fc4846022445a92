//! The constraints of type parameters. An override and an explicit implementation inherit theirs.

use sharpsight_metadata::TypeParameter;
use sharpsight_syntax::{ConstraintKind, Node, Shape};

use super::{Header, each};
use crate::lazy::racing;
use crate::names::Names;
use crate::{
    Access, Constraints, Known, MemberId, MemberRef, Model, Name, Origin, Symbol, Ty, TyKind,
    TypeFlags, TypeParamId,
};

/// Fields are followed this deep, since a struct in broken code can contain itself.
const DEEPEST_STRUCT: u32 = 8;

/// The constraints that a declaration's `where` clauses list for a type parameter.
pub(crate) fn clause_for<'t>(
    header: &Header<'t>,
    parameter: Name,
) -> impl Iterator<Item = Node<'t>> + use<'t> {
    each(header.constraints).flat_map(move |clause| match clause.shape() {
        Shape::ConstraintClause { name, constraints } if name.name() == parameter => {
            each(Some(constraints))
        }
        _ => each(None),
    })
}

/// What a constraint says, unless it is a type.
pub(crate) fn keywords_of(constraint: Node<'_>) -> Option<Constraints> {
    match constraint.shape() {
        Shape::Constraint { kind } => Some(match kind {
            ConstraintKind::Class | ConstraintKind::NullableClass => Constraints::CLASS,
            ConstraintKind::Struct => Constraints::STRUCT,
            ConstraintKind::New => Constraints::NEW,
            ConstraintKind::AllowsRefStruct => Constraints::ALLOWS_REF_STRUCT,
            ConstraintKind::Default => Constraints::empty(),
        }),
        Shape::Name { ident, .. } if ident.is("unmanaged") => {
            Some(Constraints::UNMANAGED | Constraints::STRUCT)
        }
        Shape::Name { ident, .. } if ident.is("notnull") => Some(Constraints::NOT_NULL),
        _ => None,
    }
}

enum Declared<'m> {
    Imported(&'m TypeParameter, crate::model::Importer<'m>),
    Elsewhere(TypeParamId),
    /// An override or an explicit implementation has those of the same type parameter of this
    /// method.
    Inherited(MemberRef),
    Source(Vec<(Names<'m>, Node<'m>)>),
}

impl Model {
    /// The constraints that are keywords, such as `class`.
    pub fn keyword_constraints(&self, id: TypeParamId) -> Constraints {
        *racing(&self.type_param(id).keywords, || match self.declared_constraints(id) {
            Declared::Imported(parameter, _) => parameter.constraints,
            Declared::Elsewhere(home) => self.keyword_constraints(home),
            Declared::Inherited(method) => self.keyword_constraints(self.counterpart(id, &method)),
            Declared::Source(written) => {
                written.into_iter().filter_map(|(_, node)| keywords_of(node)).collect()
            }
        })
    }

    pub fn constraint_types(&self, id: TypeParamId) -> &[Ty] {
        let parameter = self.type_param(id);
        racing::<Vec<Ty>>(&parameter.constraint_types, || match self.declared_constraints(id) {
            Declared::Imported(parameter, importer) => {
                parameter.constraint_types.iter().map(|sig| importer.ty(sig)).collect()
            }
            Declared::Elsewhere(home) => self
                .constraint_types(home)
                .iter()
                .map(|&ty| self.retarget(self.unit(parameter.unit).world, ty))
                .collect(),
            Declared::Inherited(method) => {
                let substitution = self.member_substitution(&method);
                self.constraint_types(self.counterpart(id, &method))
                    .iter()
                    .map(|&ty| substitution.apply(self, ty))
                    .collect()
            }
            Declared::Source(written) => written
                .into_iter()
                .filter(|(_, node)| keywords_of(*node).is_none())
                .map(|(mut names, node)| names.ty(node))
                .collect::<Vec<_>>(),
        })
    }

    /// Whether it meets the constraint `new()`.
    pub(crate) fn has_default_constructor(&self, ty: Ty) -> bool {
        if self.is_value_type(ty) {
            return true;
        }
        match self.kind(ty) {
            TyKind::Parameter(id) => self.keyword_constraints(*id).contains(Constraints::NEW),
            TyKind::Named { def, .. } => {
                let is_default = |&id: &MemberId| {
                    self.member(id).access == Access::Public
                        && self.signature(id).parameters.is_empty()
                };
                !self.type_def(*def).flags.contains(TypeFlags::ABSTRACT)
                    && self.members_named(*def, ".ctor".into()).iter().any(is_default)
            }
            _ => self.is_dynamic(ty),
        }
    }

    /// Whether a value holds no reference, in its fields or in theirs (the standard's "Unmanaged
    /// types").
    pub(crate) fn is_unmanaged(&self, ty: Ty) -> bool {
        self.is_unmanaged_within(ty, DEEPEST_STRUCT)
    }

    fn is_unmanaged_within(&self, ty: Ty, depth: u32) -> bool {
        let has_fields = self.is_value_type(ty) && !self.known(ty).is_some_and(Known::is_numeric);
        match self.kind(ty) {
            TyKind::Parameter(id) => self.keyword_constraints(*id).contains(Constraints::UNMANAGED),
            TyKind::Named { def, .. } if has_fields && depth > 0 => self
                .members(*def)
                .filter(|&id| self.has_storage(id) && !self.member(id).is_static())
                .all(|id| {
                    self.is_unmanaged_within(self.type_of(&MemberRef::new(id, ty)), depth - 1)
                }),
            _ => !self.is_reference_type(ty),
        }
    }

    fn counterpart(&self, id: TypeParamId, method: &MemberRef) -> TypeParamId {
        self.member(method.id).type_params[usize::from(self.type_param(id).ordinal)]
    }

    fn declared_constraints(&self, id: TypeParamId) -> Declared<'_> {
        let parameter = self.type_param(id);
        let ordinal = usize::from(parameter.ordinal);
        match parameter.owner.symbol() {
            Some(Symbol::Type(owner)) => {
                let def = self.type_def(owner);
                if let Some(info) = &def.imported {
                    let own = ordinal + usize::from(def.arity) - def.type_params.len();
                    return Declared::Imported(
                        &info.type_parameters[own],
                        self.importer(owner, &[]),
                    );
                }
                if let Some(home) = self.away_from_home(owner) {
                    return Declared::Elsewhere(self.type_def(home).type_params[ordinal]);
                }
                let written = self.parts(owner).iter().flat_map(|&part| {
                    clause_for(&Header::of(self.node(part)), parameter.name)
                        .map(move |node| (self.names_in_header(part, owner), node))
                });
                Declared::Source(written.collect())
            }
            Some(Symbol::Member(owner)) => {
                let member = self.member(owner);
                if let Origin::Imported(info) = &member.origin {
                    return Declared::Imported(
                        &info.type_parameters[ordinal],
                        self.importer(member.owner, &member.type_params),
                    );
                }
                let Origin::Source(place) = member.origin else {
                    return Declared::Source(Vec::new());
                };
                if let Some(home) = self.home_member(owner) {
                    return Declared::Elsewhere(self.member(home).type_params[ordinal]);
                }
                if let Some(method) =
                    self.overridden(owner).cloned().or_else(|| self.explicitly_implemented(owner))
                {
                    let type_args =
                        member.type_params.iter().map(|&p| self.param_type(p)).collect();
                    return Declared::Inherited(MemberRef { type_args, ..method });
                }
                let written = clause_for(&Header::of(self.node(place)), parameter.name);
                Declared::Source(
                    written.map(|node| (self.names_in_signature(owner, place), node)).collect(),
                )
            }
            _ => Declared::Source(Vec::new()),
        }
    }
}
