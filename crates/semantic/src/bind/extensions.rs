//! Extension methods and the members of extension blocks (the standard's "Extension method
//! invocations").
//!
//! `names.First()` is tried as the static call `First(names)`, once for each scope around it that
//! has extensions of that name. The innermost scope in which one applies decides, even if an outer
//! one has a better match.

use sharpsight_syntax::Span;

use super::Binder;
use super::groups::{Group, Receiver};
use super::overloads::{Admits, Argument, Formal, Outcome, Request};
use crate::lookup::{Members, Wanted};
use crate::names::Imports;
use crate::types::Substitution;
use crate::{BoundId, MemberId, MemberKind, MemberRef, Name, NamespaceRef, Role, Signature};

impl Binder<'_, '_> {
    /// The accessible extensions of a name, for each scope that has any, innermost first. Those
    /// that a namespace declares are one scope, and those that its `using`s import are the next.
    pub(super) fn extension_scopes(&self, name: Name) -> Vec<Vec<MemberId>> {
        let mut scopes: Vec<Vec<MemberId>> = Vec::new();
        for (index, scope) in self.names.scopes() {
            scopes.push(self.extensions_in(NamespaceRef::global(scope.name), name).collect());
            if scope.node.is_some() {
                scopes.push(self.imported_extensions(&self.names.imports(index), name));
            }
        }
        scopes.retain(|members| !members.is_empty());
        scopes
    }

    fn extensions_in(&self, namespace: NamespaceRef, name: Name) -> impl Iterator<Item = MemberId> {
        let (m, cx) = (self.m, self.cx);
        let declared = m.extensions_in(cx.compilation.world, namespace.name, name);
        declared.iter().copied().filter(move |&id| {
            let owner = m.member(id).owner;
            let class = m.nesting(owner).last().unwrap_or(owner);
            cx.sees(m.type_def(class).unit, namespace.alias)
                && self.names.is_usable(class)
                && cx.can_access_member(id, None)
        })
    }

    /// Those of the namespaces of `using`, and of the classes of `using static`.
    fn imported_extensions(&self, imports: &Imports, name: Name) -> Vec<MemberId> {
        let m = self.m;
        let mut imported = Vec::new();
        for &namespace in &imports.namespaces {
            imported.extend(self.extensions_in(namespace, name));
        }
        for class in imports.statics.iter().filter_map(|&ty| m.definition(ty)) {
            for id in self.extensions_in(NamespaceRef::global(m.type_def(class).namespace), name) {
                let is_in_class = m.nesting(m.member(id).owner).any(|owner| owner == class);
                if is_in_class && !imported.contains(&id) {
                    imported.push(id);
                }
            }
        }
        imported
    }

    /// Resolves among the extension methods of one scope.
    pub(super) fn resolve_extension_methods(
        &mut self,
        scope: &[MemberId],
        receiver: Receiver,
        request: Request<'_>,
    ) -> Outcome {
        let m = self.m;
        let methods = scope.iter().filter(|&&id| m.member(id).kind != MemberKind::Property);
        self.resolve_extensions(methods.copied(), receiver, request)
    }

    fn resolve_extensions(
        &mut self,
        members: impl Iterator<Item = MemberId>,
        receiver: Receiver,
        request: Request<'_>,
    ) -> Outcome {
        let Some(left) = receiver.node() else { return Outcome::Inapplicable };
        let candidates: Members =
            members.filter_map(|id| self.extension_candidate(id, receiver.admits())).collect();
        let arguments = request.arguments_after(left);
        self.resolve(&candidates, request.as_extension(&arguments))
    }

    /// An extension as a candidate, if it suits the receiver. Only a `static` member of an
    /// extension block is used on a type; all others are used on a value.
    pub(super) fn extension_candidate(&self, id: MemberId, admits: Admits) -> Option<MemberRef> {
        let m = self.m;
        let is_used_on_type = m.is_in_extension_block(id) && m.member(id).is_static();
        if !admits.member(is_used_on_type) {
            return None;
        }
        Some(MemberRef::new(id, m.instance_type(m.member(id).owner)))
    }

    /// Binds `receiver.Name` to the property of an extension block, if one applies.
    pub(super) fn extension_property(
        &mut self,
        receiver: Receiver,
        wanted: Wanted,
        site: Span,
        span: Span,
    ) -> Option<BoundId> {
        let m = self.m;
        let is_property = |id: &MemberId| m.member(*id).kind == MemberKind::Property;
        for scope in self.extension_scopes(wanted.name) {
            if !scope.iter().any(is_property) {
                continue;
            }
            let properties = scope.into_iter().filter(is_property);
            let outcome = self.resolve_extensions(properties, receiver, Request::new(&[]));
            let Outcome::Chosen(chosen) = outcome else { continue };
            if !self.cx.fits(&chosen.target, wanted) {
                continue;
            }
            let mut left = self.receiver_for(receiver, chosen.target.id, span);
            if let Some(value) = left
                && !m.member(chosen.target.id).is_static()
            {
                let fit = &chosen.fits[0];
                left = Some(self.apply(value, fit.ty, fit.conversion.clone()));
            }
            return Some(self.member_node(chosen.target, left, site, Role::Name, span));
        }
        None
    }

    /// Whether some extension method of a name could be called on a receiver.
    pub(super) fn has_extension_for(&mut self, receiver: Receiver, name: Name) -> bool {
        let Some(left) = receiver.node() else { return false };
        let argument = Argument::of(left);
        self.extension_scopes(name).concat().into_iter().any(|id| {
            let Some(method) = self.extension_candidate(id, receiver.admits()) else {
                return false;
            };
            let candidate = self.candidate(&method, Request::new(&[]).as_extension(&[argument]));
            let Some(&this) = candidate.signature.parameters.first() else { return false };
            let formal = Formal { argument, parameter: 0, ty: this.ty, ref_kind: this.ref_kind };
            let extended = self.infer_from_receiver(&candidate, &formal);
            extended.is_some_and(|ty| self.receiver_conversion(left, ty).is_some())
        })
    }

    /// The signature of an extension method once it has its receiver: for `names.Contains`, that is
    /// `bool (string)`. There is none unless the receiver alone settles its type arguments.
    pub(super) fn reduced_signature(&mut self, id: MemberId, group: &Group) -> Option<Signature> {
        let m = self.m;
        let receiver = group.receiver.node()?;
        if m.member(id).kind != MemberKind::Method {
            return None;
        }
        let argument = Argument::of(receiver);
        let method = MemberRef::new(id, m.instance_type(m.member(id).owner));
        let candidate = self.candidate(&method, Request::new(&[]).as_extension(&[argument]));
        let this = *candidate.signature.parameters.first()?;
        let type_args = if group.type_args.is_empty() {
            let formal = Formal { argument, parameter: 0, ty: this.ty, ref_kind: this.ref_kind };
            self.infer(&candidate.type_params, &[formal])?
        } else if group.type_args.len() == candidate.type_params.len() {
            group.type_args.clone()
        } else {
            return None;
        };
        let substitution = Substitution::new(&candidate.type_params, &type_args);
        let mut signature = candidate.signature.map(|ty| substitution.apply(m, ty));
        let this = signature.parameters.remove(0);
        self.receiver_conversion(receiver, this.ty)?;
        Some(signature)
    }
}
