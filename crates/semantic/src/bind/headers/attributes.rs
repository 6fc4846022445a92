//! Attributes: the call of the constructor, and the named values.
//!
//! For a check, what only an attribute can get wrong is left unresolved and without a mistake. The
//! rules for attributes word it, and those for calls and assignments pass over it.

use sharpsight_syntax::{Ident, Kind, List, Node, Shape};

use crate::bind::calls::CallSite;
use crate::bind::{Binder, Purpose, name_site, used_as};
use crate::declared::each;
use crate::lookup::{MemberLookup, Wanted};
use crate::names::Meaning;
use crate::{
    Access, BoundId, BoundKind, Cause, MemberFlags, MemberId, MemberKind, Model, Role, Ty,
    TypeFlags, Unresolved, Usage,
};

impl<'t> Binder<'_, 't> {
    pub(in crate::bind) fn attributes(&mut self, attributes: Option<List<'t>>) -> Vec<BoundId> {
        each(attributes).filter_map(|attribute| self.attribute(attribute)).collect()
    }

    /// The constructor's call, then the assignments of named values.
    fn attribute(&mut self, attribute: Node<'t>) -> Option<BoundId> {
        let Shape::Attribute { name, args, .. } = attribute.shape() else { return None };
        let class = self.names.attribute_class(name);
        let mentions = used_as(self.take_mentions(), name, Usage::Attribute);
        if self.purpose == Purpose::Check
            && let Some(unfit) = self.unfit_class(name, class)
        {
            let failure = Unresolved::new(".ctor".into(), name.span(), Role::New, Cause::NotFound);
            let constructor = self.fail(failure, attribute.span(), []);
            return Some(self.add(
                BoundKind::Attribute,
                attribute.span(),
                Some(unfit),
                [constructor],
            ));
        }
        let arguments = self.arguments(args.iter().filter(|arg| arg.kind() == Kind::Argument));
        let site = CallSite::new(Role::New, name.span().start, name_site(name), attribute.span());
        let mut children = vec![self.construct(class, arguments, site, Some(class))];
        for arg in args {
            if let Shape::NamedValue { name, value } = arg.shape() {
                let target = self.named_value_target(class, name);
                let value = self.value_as(value, self.type_of(target));
                let ty = self.node(target).ty;
                children.push(self.add(BoundKind::Assign, arg.span(), ty, [target, value]));
            }
        }
        let bound = self.add(BoundKind::Attribute, attribute.span(), Some(class), children);
        Some(self.with_mentions(bound, mentions))
    }

    /// The type that an attribute names, if that is abstract or no attribute class at all.
    fn unfit_class(&self, name: Node<'t>, class: Ty) -> Option<Ty> {
        let m = self.m;
        let named = match m.unknown_cause(class) {
            None => class,
            Some(Cause::NotFound) => match self.names.quiet().namespace_or_type(name) {
                Meaning::Type(ty) => ty,
                Meaning::Namespace(_) => return None,
            },
            Some(_) => return None,
        };
        let is_abstract = |def| m.type_def(def).flags.contains(TypeFlags::ABSTRACT);
        let is_unfit = !m.is_attribute_class(named) || m.definition(named).is_some_and(is_abstract);
        (is_unfit && m.unknown_around(named).is_none()).then_some(named)
    }

    /// A member that cannot take a named value is the only candidate of an unresolved node.
    fn named_value_target(&mut self, class: Ty, ident: Ident<'t>) -> BoundId {
        if self.purpose != Purpose::Check {
            return self.initialized_member(class, ident);
        }
        let (name, site) = (ident.name(), ident.span());
        let candidates = match self.cx.lookup_member(class, Wanted::named(name)) {
            MemberLookup::Value(member) if !takes_named_value(self.m, member.id) => vec![member.id],
            MemberLookup::Methods(methods) => methods.iter().take(1).map(|it| it.id).collect(),
            MemberLookup::Nothing if self.m.unknown_around(class).is_none() => Vec::new(),
            _ => return self.initialized_member(class, ident),
        };
        let failure = Unresolved::new(name, site, Role::Name, Cause::NoMatchingOverload);
        self.fail(Unresolved { candidates, ..failure }, site, [])
    }
}

fn takes_named_value(model: &Model, id: MemberId) -> bool {
    let member = model.member(id);
    let has_public = |accessor: fn(&Model, MemberId) -> Option<Access>| {
        model.overriding_chain(id).find_map(|it| accessor(model, it)) == Some(Access::Public)
    };
    member.access == Access::Public
        && !member.is_static()
        && match member.kind {
            MemberKind::Field => !member.flags.contains(MemberFlags::READONLY),
            MemberKind::Property => has_public(Model::getter) && has_public(Model::setter),
            _ => false,
        }
}
