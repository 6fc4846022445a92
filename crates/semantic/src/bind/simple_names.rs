//! Simple names (the standard's "Simple names").
//!
//! A name is looked for from the inside out: among the locals and parameters, then in each type
//! around the code, and then in each namespace around it with its `using` directives.

use sharpsight_syntax::{Ident, List, Span};

use super::groups::{Group, Receiver};
use super::locals::{Declared, Variable};
use super::{Binder, Mistake};
use crate::lookup::{MemberLookup, Members, Wanted};
use crate::names::{Found, Meaning};
use crate::{
    BoundId, BoundKind, Cause, MemberFlags, MemberKind, MemberRef, Name, Role, Symbol, Ty, TypeId,
    TypeKind, Unresolved,
};

/// What a simple name means, before a node is made of it.
pub(super) enum Named {
    Local(Declared),
    /// `is_own` where `this` is an instance of the type in which it was found.
    Member {
        lookup: MemberLookup,
        is_own: bool,
    },
    Found(Found),
}

impl<'t> Binder<'_, 't> {
    /// What a name means at an offset, or why it means nothing.
    pub(super) fn look_up(&self, wanted: Wanted, offset: u32) -> Result<Named, Cause> {
        let Wanted { name, arity, invoked, .. } = wanted;
        // With type arguments, as in `parse<int>`, a name passes over a variable.
        if let Some(local) = self.locals.find(name, offset)
            && (arity == 0 || matches!(local, Declared::Function(_)))
        {
            return Ok(Named::Local(local));
        }
        let may_be_type_parameter = arity == 0 && !invoked;
        let type_parameter = |ty| Named::Found(Found::Whole(Meaning::Type(ty)));
        if may_be_type_parameter && let Some(ty) = self.names.method_type_param(name) {
            return Ok(type_parameter(ty));
        }

        // A member that is out of reach hides nothing, but it is the reason if nothing is found.
        let mut is_inaccessible = false;
        for id in self.cx.within.into_iter().flat_map(|inner| self.m.nesting(inner)) {
            if may_be_type_parameter && let Some(ty) = self.names.own_type_param(id, name) {
                return Ok(type_parameter(ty));
            }
            // The members of an extension block are not in scope in it, but for what their class
            // has in their place: static methods that take the receiver first.
            let is_block = self.m.type_def(id).kind == TypeKind::Extension;
            match self.cx.lookup_member(self.m.instance_type(id), wanted) {
                _ if is_block => {}
                MemberLookup::Nothing => {}
                MemberLookup::Failed(Cause::Inaccessible, _) => is_inaccessible = true,
                lookup => return Ok(Named::Member { lookup, is_own: self.cx.within == Some(id) }),
            }
            if let Some(parameter) = self.primary_parameter(id, wanted) {
                return Ok(parameter);
            }
        }

        for (index, scope) in self.names.scopes() {
            // A type or a namespace cannot be called.
            if !invoked && let Some(found) = self.names.in_scope(index, name, arity) {
                return found.map(Named::Found);
            }
            if scope.node.is_some()
                && let Some(lookup) =
                    self.imported_member(&self.names.imports(index).statics, wanted)
            {
                return Ok(Named::Member { lookup, is_own: false });
            }
        }
        match self.names.in_no_scope(name, arity) {
            Ok(found) => Ok(Named::Found(found)),
            Err(_) if is_inaccessible => Err(Cause::Inaccessible),
            Err(cause) => Err(cause),
        }
    }

    /// A parameter of the primary constructor, which is seen where no member has its name.
    fn primary_parameter(&self, ty: TypeId, wanted: Wanted) -> Option<Named> {
        let constructor = self.m.primary_constructor(ty).filter(|_| wanted.arity == 0)?;
        let parameter =
            self.m.signature(constructor).parameters.iter().find(|p| p.name == wanted.name)?;
        let symbol = Symbol::Parameter { name: parameter.name, owner: Some(constructor) };
        Some(Named::Local(Declared::Variable(Variable::new(symbol, Some(parameter.ty)))))
    }

    /// A static member that `using static` brings in. It brings in nothing that the type inherits,
    /// and no extension method as a plain one.
    pub(super) fn imported_member(&self, statics: &[Ty], wanted: Wanted) -> Option<MemberLookup> {
        let m = self.m;
        let is_imported = |found: &MemberRef| {
            let member = m.member(found.id);
            member.is_static()
                && !member.flags.contains(MemberFlags::EXTENSION)
                && self.cx.fits(found, wanted)
        };
        let declared = statics.iter().flat_map(|&ty| self.cx.declared_in(ty, wanted.name));
        let mut found = Members::new();
        for member in declared.filter(is_imported) {
            if !found.contains(&member) {
                found.push(member);
            }
        }
        let first = found.first()?.clone();
        if found.iter().all(|member| m.member(member.id).kind == MemberKind::Method) {
            return Some(MemberLookup::Methods(found));
        }
        if found.len() == 1 {
            return Some(MemberLookup::Value(first));
        }
        Some(MemberLookup::Failed(Cause::Ambiguous, found.iter().map(|member| member.id).collect()))
    }

    /// Binds `name` or `name<T>`. It is `invoked` if an argument list follows.
    pub(super) fn simple_name(
        &mut self,
        ident: Ident<'t>,
        type_args: List<'t>,
        span: Span,
        invoked: bool,
    ) -> BoundId {
        let (name, site) = (ident.name(), ident.span());
        let wanted = Wanted { name, arity: type_args.len(), invoked, through: None };
        match self.look_up(wanted, site.start) {
            Ok(Named::Local(Declared::Variable(Variable { symbol, ty, constant }))) => {
                let ty = ty.unwrap_or_else(|| self.m.unknown(Cause::Circular));
                let bound = self.add(BoundKind::Variable { symbol, site }, span, Some(ty), []);
                self.with_constant(bound, constant)
            }
            Ok(Named::Local(Declared::Function(id))) => {
                let methods = Members::from_elem(
                    MemberRef::new(id, self.m.instance_type(self.m.member(id).owner)),
                    1,
                );
                self.group(Group::new(name, site, methods, Receiver::None), type_args, span)
            }
            Ok(Named::Member { lookup, is_own }) => {
                let receiver =
                    if is_own && self.has_this { Receiver::This } else { Receiver::None };
                self.found_member(lookup, receiver, ident, type_args, span)
            }
            Ok(Named::Found(found)) => {
                let meaning = self.names.apply(found, ident, type_args);
                self.meaning_node(meaning, span)
            }
            Err(_) if ident.is("_") => self.add(BoundKind::Discard, span, None, []),
            Err(_) if ident.is_missing() => self.error(span, Cause::SyntaxError, []),
            Err(cause) => self.unresolved_name(
                self.missing_simple_name(name, site, cause),
                type_args,
                span,
                None,
            ),
        }
    }

    fn missing_simple_name(&self, name: Name, site: Span, cause: Cause) -> Unresolved {
        let mistake = match cause {
            Cause::Ambiguous => Mistake::AmbiguousName,
            Cause::Inaccessible => Mistake::InaccessibleName,
            _ => Mistake::NoSuchName,
        };
        Unresolved::new(name, site, Role::Name, cause).because(mistake)
    }

    pub(super) fn unresolved_name(
        &mut self,
        failure: Unresolved,
        type_args: List<'t>,
        span: Span,
        receiver: Option<BoundId>,
    ) -> BoundId {
        let (type_args, mentions) = self.type_arguments(type_args);
        let bound = self.fail(Unresolved { type_args, ..failure }, span, receiver);
        self.with_mentions(bound, mentions)
    }

    pub(super) fn type_arguments(
        &mut self,
        type_args: List<'t>,
    ) -> (crate::TyList, Vec<crate::Use>) {
        let types = type_args.iter().map(|arg| self.names.ty(arg)).collect();
        (types, self.take_mentions())
    }

    /// A type or namespace, with the names that have been noted on the way to it.
    pub(super) fn meaning_node(&mut self, meaning: Meaning, span: Span) -> BoundId {
        let bound = match meaning {
            Meaning::Type(ty) => self.add(BoundKind::Type, span, Some(ty), []),
            Meaning::Namespace(namespace) => {
                self.add(BoundKind::Namespace(namespace), span, None, [])
            }
        };
        let mentions = self.take_mentions();
        self.with_mentions(bound, mentions)
    }
}
