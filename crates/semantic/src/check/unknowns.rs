//! Where the model may be incomplete. Rules ask this before they report that something is absent.

use crate::{Cause, MemberId, Model, TypeId};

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

    pub(super) fn has_unknown_signature(&self, id: MemberId) -> bool {
        let signature = self.signature(id);
        let parameters = signature.parameters.iter().map(|parameter| parameter.ty);
        let mut types = parameters.chain([signature.ty]).chain(signature.interface);
        types.any(|ty| self.unknown_within(ty).is_some())
    }
}
