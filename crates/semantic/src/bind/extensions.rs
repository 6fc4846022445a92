//! Extension methods and the members of extension blocks (the standard's "Extension method
//! invocations").

use sharpsight_syntax::Span;

use super::Binder;
use super::groups::{Group, Receiver};
use super::overloads::{Argument, Arguments, Instances, Outcome, Request};
use crate::lookup::{Members, Wanted};
use crate::{BoundId, MemberId, MemberKind, MemberRef, Name, Role, Signature};

impl Binder<'_, '_> {
    /// The accessible extension members of a name, for each scope that has any, innermost first. A
    /// namespace's own come before those that its declaration imports.
    pub(super) fn extension_scopes(&self, name: Name) -> Vec<Vec<MemberId>> {
        let (m, cx) = (self.m, self.cx);
        let usable = |id: MemberId, alias| {
            let owner = m.member(id).owner;
            let class = m.nesting(owner).last().unwrap_or(owner);
            cx.sees(m.type_def(class).unit, alias)
                && self.names.is_usable(class)
                && cx.can_access_member(id, None)
        };
        let in_namespace = |namespace: crate::NamespaceRef| {
            m.extensions_in(cx.compilation.world, namespace.name, name)
                .iter()
                .copied()
                .filter(move |&id| usable(id, namespace.alias))
        };
        let mut scopes = Vec::new();
        for (index, scope) in self.names.scopes() {
            scopes.push(in_namespace(crate::NamespaceRef::global(scope.name)).collect::<Vec<_>>());
            if scope.node.is_some() {
                let imports = self.names.imports(index);
                let mut imported: Vec<_> = imports
                    .namespaces
                    .iter()
                    .flat_map(|&namespace| in_namespace(namespace))
                    .collect();
                for class in imports.statics.iter().filter_map(|&ty| m.definition(ty)) {
                    let of_class = |&id: &MemberId| {
                        m.nesting(m.member(id).owner).any(|owner| owner == class)
                            && !imported.contains(&id)
                    };
                    let members: Vec<_> =
                        in_namespace(crate::NamespaceRef::global(m.type_def(class).namespace))
                            .filter(of_class)
                            .collect();
                    imported.extend(members);
                }
                scopes.push(imported);
            }
        }
        scopes.retain(|members| !members.is_empty());
        scopes
    }

    /// Resolves among one scope's methods, or its properties, with the receiver as the first
    /// argument.
    pub(super) fn resolve_extensions(
        &mut self,
        members: &[MemberId],
        receiver: Receiver,
        request: Request<'_>,
        properties: bool,
    ) -> Outcome {
        let m = self.m;
        let Some(left) = receiver.node() else { return Outcome::Inapplicable };
        let fits = |&id: &MemberId| {
            let is_static = self.m.is_in_extension_block(id) && m.member(id).is_static();
            (m.member(id).kind == MemberKind::Property) == properties
                && receiver.instances().admit(is_static)
        };
        let candidates: Members = members
            .iter()
            .copied()
            .filter(fits)
            .map(|id| MemberRef::new(id, m.instance_type(m.member(id).owner)))
            .collect();
        let arguments: Arguments =
            std::iter::once(Argument::of(left)).chain(request.arguments.iter().copied()).collect();
        self.resolve(
            &candidates,
            Request {
                arguments: &arguments,
                is_extension: true,
                instances: Instances::Too,
                ..request
            },
        )
    }

    pub(super) fn extension_property(
        &mut self,
        receiver: Receiver,
        wanted: Wanted,
        site: Span,
        span: Span,
    ) -> Option<BoundId> {
        let is_property = |b: &Self, id: MemberId| b.m.member(id).kind == MemberKind::Property;
        for members in self.extension_scopes(wanted.name) {
            if members.iter().any(|&id| is_property(self, id))
                && let Outcome::Chosen(chosen) =
                    self.resolve_extensions(&members, receiver, Request::new(&[]), true)
                && self.cx.fits(&chosen.target, wanted)
            {
                let (receiver, fit) =
                    (self.receiver_for(receiver, chosen.target.id, span), &chosen.fits[0]);
                let is_static = self.m.member(chosen.target.id).is_static();
                let receiver = receiver.map(|left| {
                    if is_static { left } else { self.apply(left, fit.ty, fit.conversion.clone()) }
                });
                return Some(self.member_node(chosen.target, receiver, site, Role::Name, span));
            }
        }
        None
    }

    /// An extension method's signature without its receiver, if that alone settles its type
    /// arguments.
    pub(super) fn reduced_signature(&mut self, id: MemberId, group: &Group) -> Option<Signature> {
        let receiver =
            group.receiver.node().filter(|_| self.m.member(id).kind == MemberKind::Method)?;
        let candidate = self
            .candidate(&MemberRef::new(id, self.m.instance_type(self.m.member(id).owner)), true);
        let first = *candidate.signature.parameters.first()?;
        let type_args = match group.type_args.len() {
            0 => self.infer(
                &candidate.type_params,
                &[(Argument::of(receiver), first.ty, first.ref_kind)],
            )?,
            given => {
                Some(group.type_args.clone()).filter(|_| given == candidate.type_params.len())?
            }
        };
        let mut signature = candidate.signature.map(|ty| {
            crate::types::Substitution::new(&candidate.type_params, &type_args).apply(self.m, ty)
        });
        let this = signature.parameters.remove(0);
        self.receiver_conversion(receiver, this.ty).map(|_| signature)
    }
}
