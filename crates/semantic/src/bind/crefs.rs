//! The names in doc comments: `cref`s, and the names of parameters and type parameters.

use sharpsight_syntax::{DocTarget, Ident, Kind, List, Node, Shape, Span};

use super::{Binder, Mistake, Purpose, name_site};
use crate::declared::{Header, each, ref_kind};
use crate::lookup::{MemberLookup, Members, Wanted};
use crate::names::{Found, Meaning};
use crate::{
    BoundId, BoundKind, MemberAccess, MemberId, MemberKind, MemberRef, Name, Nullability, RefKind,
    Role, Symbol, Ty, TyList, Unresolved, Usage, Use, Variance,
};

pub(super) fn span_of(target: DocTarget<'_>) -> Span {
    match target {
        DocTarget::Cref(node) => node.span(),
        DocTarget::Parameter(ident)
        | DocTarget::TypeParameter(ident)
        | DocTarget::TypeParameterRef(ident) => ident.span(),
    }
}

/// What a `cref` asks for after its last dot.
struct Sought<'t> {
    name: Name,
    type_args: Option<List<'t>>,
    parameters: Option<Vec<(RefKind, Ty)>>,
    /// Of a conversion.
    result: Option<Ty>,
}

/// Why a `cref` means no one symbol.
enum Miss {
    NoSuchName,
    /// These have the name, but other parameters.
    NoOverload(Vec<MemberId>),
    Ambiguous(Vec<MemberId>),
}

/// Notes for the rules where the name was looked for, and what was found there.
fn explain(failure: &mut Unresolved, container: Option<Meaning>, miss: Miss) {
    failure.mistake = Some(match (container, &miss) {
        (_, Miss::Ambiguous(_)) => Mistake::AmbiguousMember,
        (Some(Meaning::Type(receiver)), _) => {
            Mistake::NoSuchMember { receiver, access: MemberAccess::Static }
        }
        (Some(Meaning::Namespace(namespace)), _) => Mistake::NotInNamespace { namespace },
        (None, _) => Mistake::NoSuchName,
    });
    if let Miss::NoOverload(candidates) | Miss::Ambiguous(candidates) = miss {
        failure.candidates = candidates;
    }
}

impl<'t> Binder<'_, 't> {
    pub(super) fn doc_comment(&mut self, declaration: Node<'t>, owner_at: u32) -> Vec<BoundId> {
        let header = if declaration.span().start == owner_at {
            Header::of(declaration)
        } else {
            Header::default()
        };
        // The documented method's own type parameters are not in scope of a `cref`.
        let method_params = std::mem::take(&mut self.names.type_params);
        let references = declaration.tree().doc_references_before(owner_at);
        let mut children = Vec::new();
        for reference in references {
            match reference.target {
                DocTarget::Cref(cref) => {
                    self.cref(cref);
                    // What is accessible comes first, but a `cref` may name what is not.
                    if self.names.mentions.iter().flatten().any(|mention| mention.target.is_err()) {
                        self.take_mentions();
                        self.names.cx.ignores_access = true;
                        self.cref(cref);
                        self.names.cx.ignores_access = false;
                    }
                }
                DocTarget::Parameter(ident) => {
                    self.documented_parameter(ident, &header, declaration)
                }
                DocTarget::TypeParameter(ident) | DocTarget::TypeParameterRef(ident) => {
                    self.names.type_params.clone_from(&method_params);
                    if let Ok(Found::Whole(meaning)) = self.names.lookup(ident.name(), 0) {
                        self.names.mention(ident.span(), Role::Doc, self.names.symbol_of(meaning));
                    }
                }
            }
            self.names.type_params.clear();
            let mut mentions = self.take_mentions();
            for mention in &mut mentions {
                (mention.role, mention.usage) =
                    (if mention.role == Role::Name { Role::Doc } else { mention.role }, Usage::Doc);
            }
            let bound = self.add(BoundKind::DocReference, span_of(reference.target), None, []);
            children.push(self.with_mentions(bound, mentions));
        }
        children
    }

    fn documented_parameter(
        &mut self,
        ident: Ident<'t>,
        header: &Header<'t>,
        declaration: Node<'t>,
    ) {
        let name = ident.name();
        let is_declared = each(header.params).any(|parameter| Header::of(parameter).name() == name)
            || (name == "value" && declaration.kind() == Kind::Property)
            || self.locals.find(name, ident.span().start).is_some();
        let owner = self.member.or_else(|| self.m.primary_constructor(self.cx.within?));
        self.names.mention(
            ident.span(),
            Role::Doc,
            is_declared.then_some(Symbol::Parameter { name, owner }),
        );
    }

    fn cref(&mut self, cref: Node<'t>) {
        let Shape::Cref { container, member, params } = cref.shape() else { return };
        // Type arguments outside the parameter list declare type parameters.
        for list in container
            .into_iter()
            .chain([member])
            .flat_map(Node::descendants)
            .filter(|node| node.kind() == Kind::Name)
        {
            for ident in list.children().filter_map(crate::declared::last_ident) {
                self.declare_cref_type_param(ident.name());
            }
        }
        let container = container.map(|container| self.names.namespace_or_type(container));
        let mut parameter = |node: Node<'t>| match node.shape() {
            Shape::Parameter { ref_kind: passing, ty: Some(ty), .. } => {
                Some((ref_kind(passing), self.names.ty(ty)))
            }
            _ => None,
        };
        let parameters: Option<Vec<_>> =
            params.map(|params| params.iter().filter_map(&mut parameter).collect());
        let count = parameters.as_ref().map_or(2, Vec::len);
        let (name, type_args, result) = match member.shape() {
            Shape::Name { ident, type_args } => (ident.name(), Some(type_args), None),
            Shape::CrefIndexer {} => ("this[]".into(), None, None),
            Shape::CrefOperator { is_checked, op } => {
                (Name::from(&op.metadata_name(count, is_checked)), None, None)
            }
            Shape::CrefConversion { is_implicit, is_checked, ty } => {
                let name = if is_implicit {
                    "op_Implicit"
                } else if is_checked {
                    "op_CheckedExplicit"
                } else {
                    "op_Explicit"
                };
                (name.into(), None, Some(self.names.ty(ty)))
            }
            _ => {
                self.names.namespace_or_type(member);
                return;
            }
        };
        let sought = Sought { name, type_args, parameters, result };
        let (site, role) =
            (name_site(member), if type_args.is_some() { Role::Doc } else { Role::Implicit });
        let arguments: TyList = each(type_args).map(|argument| self.names.ty(argument)).collect();
        let found = match self.cref_target(container, &sought, &arguments) {
            Ok(symbol) => Use::new(site, role, Usage::Doc, symbol),
            Err(miss) => {
                let mut failure = Unresolved::new(name, site, role, self.cx.not_found());
                if self.purpose == Purpose::Check {
                    explain(&mut failure, container, miss);
                }
                Use::unresolved(failure, Usage::Doc)
            }
        };
        self.names.mentions.get_or_insert_default().push(found);
    }

    fn declare_cref_type_param(&mut self, name: Name) {
        let (m, unit) = (self.m, self.cx.compilation.unit);
        let mut known = m.cref_type_params.lock();
        let declare = || {
            m.add_type_params(unit, 0, [(name, Variance::Invariant)])
                .next()
                .expect("one was declared")
        };
        self.names.type_params.push(*known.entry((unit, name)).or_insert_with(declare));
    }

    /// A `cref` sees only the members that a type declares itself, whatever their accessibility.
    fn cref_target(
        &mut self,
        container: Option<Meaning>,
        sought: &Sought<'t>,
        arguments: &[Ty],
    ) -> Result<Symbol, Miss> {
        let (m, arity) = (self.m, arguments.len());
        let types: TyList = match container {
            Some(Meaning::Type(ty)) => TyList::from_elem(ty, 1),
            Some(Meaning::Namespace(_)) => TyList::new(),
            None => self
                .cx
                .within
                .into_iter()
                .flat_map(|inner| m.nesting(inner))
                .map(|id| m.instance_type(id))
                .collect(),
        };
        for &ty in &types {
            let members = self.declared_members(ty, sought.name, arity);
            if !members.is_empty() {
                return self.cref_overload(members, sought, arguments);
            }
        }
        let found = match container {
            Some(left) => self.names.member_of(left, sought.name, arity).ok(),
            None => self.names.lookup(sought.name, arity).ok(),
        };
        if container.is_none()
            && found.is_none()
            && let Some(members) = self.cref_imports(sought.name, arity)
        {
            return self.cref_overload(members, sought, arguments);
        }
        let own_name = types.first().copied().filter(|&ty| {
            container.is_some()
                && m.definition(ty).is_some_and(|def| m.type_def(def).name == sought.name)
        });
        let ty = match (found, own_name) {
            (Some(Found::Whole(Meaning::Namespace(namespace))), _) => {
                return Ok(Symbol::Namespace(namespace.name));
            }
            (Some(Found::Whole(Meaning::Type(ty))), _) => ty,
            (Some(Found::Definition { def, outer }), _) => m.named(
                def,
                outer.iter().flat_map(|&outer| m.type_args(outer)).chain(arguments).copied(),
            ),
            (None, Some(ty)) => {
                return self.cref_overload(
                    self.declared_members(ty, ".ctor".into(), 0),
                    sought,
                    &[],
                );
            }
            // Inside `List<T>`, `List(int)` is its constructor.
            (None, None) => *types
                .iter()
                .find(|&&ty| {
                    sought.parameters.is_some()
                        && m.definition(ty).is_some_and(|def| m.type_def(def).name == sought.name)
                })
                .ok_or(Miss::NoSuchName)?,
        };
        match sought.parameters {
            Some(_) => {
                self.cref_overload(self.declared_members(ty, ".ctor".into(), 0), sought, &[])
            }
            None => m.symbol_of_type(ty).ok_or(Miss::NoSuchName),
        }
    }

    /// The members of that name that `using static` brings in.
    fn cref_imports(&self, name: Name, arity: usize) -> Option<Members> {
        self.names.scopes().find_map(|(index, _)| {
            match self.imported_member(
                &self.names.imports(index).statics,
                Wanted { arity, ..Wanted::named(name) },
            )? {
                MemberLookup::Methods(methods) => Some(methods),
                MemberLookup::Value(member) => Some(Members::from_elem(member, 1)),
                _ => None,
            }
        })
    }

    fn declared_members(&self, ty: Ty, name: Name, arity: usize) -> Members {
        let m = self.m;
        let members = m.definition(ty).map(|def| m.members_named(def, name)).unwrap_or_default();
        members
            .into_iter()
            .filter(|&id| arity == 0 || m.member(id).type_params.len() == arity)
            .map(|id| MemberRef::new(id, ty))
            .collect()
    }

    fn cref_overload(
        &self,
        members: Members,
        sought: &Sought<'t>,
        arguments: &[Ty],
    ) -> Result<Symbol, Miss> {
        let m = self.m;
        let matches = |member: &&MemberRef| {
            let signature =
                m.signature_of(&MemberRef { type_args: arguments.into(), ..(*member).clone() });
            let is_same = |(&(passing, ty), declared): (&(RefKind, Ty), &crate::Parameter)| {
                // Here `T?` always means `Nullable<T>`, although the `T` has no constraint.
                let is_lifted =
                    m.is_type_parameter(ty) && ty.nullability() == Nullability::Annotated;
                let underlying = m.nullable_underlying(declared.ty).filter(|_| is_lifted);
                passing == declared.ref_kind && m.same_type(ty, underlying.unwrap_or(declared.ty))
            };
            let takes = |wanted: &Vec<(RefKind, Ty)>| {
                let has_parameters = !matches!(
                    m.member(member.id).kind,
                    MemberKind::Field | MemberKind::Property | MemberKind::Event
                );
                has_parameters
                    && wanted.len() == signature.parameters.len()
                    && wanted.iter().zip(&signature.parameters).all(is_same)
            };
            sought.parameters.as_ref().is_none_or(takes)
                && sought.result.is_none_or(|result| m.same_type(result, signature.ty))
        };
        let mut found: Vec<_> = members.iter().filter(matches).collect();
        // Without type arguments, a method that is not generic beats those that are.
        let is_plain = |member: &&MemberRef| m.member(member.id).type_params.is_empty();
        if each(sought.type_args).next().is_none() && found.iter().any(is_plain) {
            found.retain(is_plain);
        }
        match found[..] {
            [only] => Ok(Symbol::Member(only.id)),
            [] => Err(Miss::NoOverload(members.iter().map(|member| member.id).collect())),
            _ => Err(Miss::Ambiguous(found.iter().map(|member| member.id).collect())),
        }
    }
}
