//! Where the model may be incomplete. Rules ask this before they report that something is absent.

use crate::declared::lookup_name;
use crate::{Cause, MemberId, Model, Ty, TypeId, TypeKind};

impl Model {
    /// Whether all the base classes of a type are known, whatever its interfaces are. For an
    /// interface, it is whether those that it extends are known.
    pub(super) fn has_known_base_classes(&self, id: TypeId) -> bool {
        let ty = self.instance_type(id);
        let Some(cause) = self.supertypes(ty).unknown else { return true };
        if cause == Cause::Circular || self.is_interface(ty) {
            return false;
        }
        let mut classes = self.class_chain(ty).filter_map(|class| self.definition(class));
        classes.all(|class| self.bases(class).base.is_none_or(|base| !self.is_unknown(base)))
    }

    /// Whether it is a class or a struct of which every inherited member is in sight.
    pub(super) fn inherits_only_known_members(&self, id: TypeId) -> bool {
        matches!(self.type_def(id).kind, TypeKind::Class | TypeKind::Struct)
            && !self.is_declared_twice(id)
            && self.has_known_base_classes(id)
    }

    pub(super) fn has_unknown_signature(&self, id: MemberId) -> bool {
        let signature = self.signature(id);
        let parameters = signature.parameters.iter().map(|parameter| parameter.ty);
        let mut types = parameters.chain([signature.ty]).chain(signature.interface);
        types.any(|ty| self.unknown_within(ty).is_some())
    }

    /// Whether a member of `ty` could have the signature of `like`, although none is known to. So
    /// `Run(Missing)` could be `Run(Job)`, if `Missing` were an alias that a package declares.
    pub(super) fn may_match_in(&self, ty: Ty, like: MemberId) -> bool {
        let Some(def) = self.definition(ty) else { return false };
        let name = lookup_name(self.member(like));
        let parameter_count = self.signature(like).parameters.len();
        self.member_table(def).all.iter().any(|&other| {
            lookup_name(self.member(other)) == name
                && self.signature(other).parameters.len() == parameter_count
                && (self.member(other).is_synthesized()
                    || self.has_unknown_signature(other)
                    || self.has_unknown_signature(like)
                    || self.unknown_within(ty).is_some())
        })
    }
}
