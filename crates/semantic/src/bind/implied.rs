//! The members that a construct calls though no node stands for the call.

use sharpsight_syntax::Span;

use super::Binder;
use super::calls::CallSite;
use super::overloads::{Argument, Arguments};
use crate::conversions::Source;
use crate::{BoundId, Constraints, MemberRef, Model, Role, Symbol, Ty, TypeParamId, Usage, Use};

impl Model {
    /// The constructor that `new T()` calls, where a type parameter with a `new()` constraint is
    /// given this argument.
    pub(crate) fn constrained_creation(
        &self,
        parameter: TypeParamId,
        argument: Ty,
        site: Span,
    ) -> Option<Use> {
        let def = self
            .definition(argument)
            .filter(|_| self.keyword_constraints(parameter).contains(Constraints::NEW))?;
        let mut constructors = self.members_named(def, ".ctor".into()).into_iter();
        let id = constructors.find(|&id| self.signature(id).parameters.is_empty())?;
        Some(Use::new(site, Role::Implicit, Usage::New, Symbol::Member(id)))
    }
}

impl Binder<'_, '_> {
    pub(super) fn type_argument_uses(&self, method: &MemberRef, site: Span) -> Vec<Use> {
        let given = self.m.member(method.id).type_params.iter().zip(&method.type_args);
        given
            .filter_map(|(&parameter, &argument)| {
                self.m.constrained_creation(parameter, argument, site)
            })
            .collect()
    }

    /// What makes and fills the `params` collection of a call that gives `count` elements one by
    /// one.
    pub(super) fn params_uses(&mut self, method: &MemberRef, count: usize, span: Span) -> Vec<Use> {
        let (m, site) = (self.m, CallSite::implicit(span));
        let is_built_in = |ty| self.built_in_element(ty).is_some();
        let last = m.signature_of(method).parameters.last().map(|parameter| parameter.ty);
        let Some((ty, def)) =
            last.filter(|&ty| !is_built_in(ty)).and_then(|ty| Some((ty, m.definition(ty)?)))
        else {
            return Vec::new();
        };
        let Some(element) = self.collection_element(ty) else { return Vec::new() };
        if let Some((class, name)) = m.collection_builder(def) {
            let built = self.builder_call(class, &name, element, site);
            return self.implied_use(built).into_iter().collect();
        }
        let (collection, item) = (self.placeholder(span, ty), self.placeholder(span, element));
        let added = (count > 0)
            .then(|| self.try_call(collection, "Add", &[Argument::of(item)], site))
            .flatten();
        let made = self.construct(ty, Arguments::new(), site, Some(ty));
        let made = self.implied_use(Some(made)).map(|found| Use { usage: Usage::New, ..found });
        made.into_iter().chain(self.implied_use(added)).collect()
    }

    /// The user-defined conversions of the elements, where a tuple that is no literal is converted
    /// as a whole.
    pub(super) fn tuple_conversion_uses(&self, value: BoundId, to: Ty, site: Span) -> Vec<Use> {
        let (m, mut uses) = (self.m, Vec::new());
        let mut pairs = Vec::from_iter(self.node(value).ty.map(|from| (from, to)));
        while let Some((from, to)) = pairs.pop() {
            let elements = |ty| m.tuple_elements(m.strip_nullable(ty)).into_iter().flatten();
            for (from, to) in elements(from).zip(elements(to)) {
                match self
                    .cx
                    .explicit(Source::of(from, None), to)
                    .and_then(|conversion| conversion.method)
                {
                    Some(method) => uses.push(Use::new(
                        site,
                        Role::Implicit,
                        Usage::Call,
                        Symbol::Member(method.id),
                    )),
                    None => pairs.push((from, to)),
                }
            }
        }
        uses
    }

    /// The copy constructor that `with` calls on a record class.
    pub(super) fn copy_uses(&self, ty: Ty, site: Span) -> Vec<Use> {
        let m = self.m;
        let Some(def) = m.definition(ty).filter(|_| m.is_reference_type(ty)) else {
            return Vec::new();
        };
        let copies = |&id: &_| match &m.signature(id).parameters[..] {
            [only] => m.definition(only.ty) == Some(def),
            _ => false,
        };
        let constructors = m.members_named(def, ".ctor".into()).into_iter().filter(copies);
        constructors
            .map(|id| Use::new(site, Role::Implicit, Usage::New, Symbol::Member(id)))
            .collect()
    }
}
