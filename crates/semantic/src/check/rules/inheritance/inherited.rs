//! What a declaration meets in the bases of its type, and how two signatures compare.

use sharpsight_syntax::AccessorKind;

use crate::declared::lookup_name;
use crate::model::Cx;
use crate::{
    Access, MemberFlags, MemberId, MemberKind, MemberRef, Model, RefKind, Signature, Symbol, Ty,
    TyList,
};

pub(super) const OVERRIDABLE: MemberFlags =
    MemberFlags::VIRTUAL.union(MemberFlags::ABSTRACT).union(MemberFlags::OVERRIDE);

/// What a declaration hides or overrides, all from the nearest base that has any such thing.
#[derive(Default)]
pub(super) struct Inherited {
    /// The members of its own kind and signature.
    pub alike: Vec<MemberRef>,
    /// The nested types, and the members of other kinds.
    pub others: Vec<Symbol>,
}

impl Inherited {
    /// `declared` is a member or a nested type of `cx.within`.
    pub fn by(cx: Cx<'_>, declared: Symbol) -> Inherited {
        let model = cx.m;
        let Some(owner) = cx.within.map(|id| model.instance_type(id)) else {
            return Inherited::default();
        };
        let interfaces =
            if model.is_interface(owner) { &model.supertypes(owner).interfaces[..] } else { &[] };
        let bases = model.class_chain(owner).skip(1).chain(interfaces.iter().copied());
        let mut found = bases.map(|base| Inherited::from(cx, base, declared, owner));
        found.find(|it| !it.alike.is_empty() || !it.others.is_empty()).unwrap_or_default()
    }

    fn from(cx: Cx<'_>, base: Ty, declared: Symbol, owner: Ty) -> Inherited {
        let (model, mut found) = (cx.m, Inherited::default());
        let (own, name, arity) = match declared {
            Symbol::Member(id) => {
                let member = model.member(id);
                (Some(id), lookup_name(member), member.type_params.len())
            }
            Symbol::Type(id) => (None, model.type_def(id).name, model.type_def(id).arity.into()),
            _ => return found,
        };
        let Some(def) = model.definition(base) else { return found };
        let kind = own.map(|id| model.member(id).kind);
        // A method hides what is no method and has no type parameters, however many it has itself.
        let hides = |count: usize| count == arity || kind == Some(MemberKind::Method) && count == 0;
        for id in model.members_named(def, name) {
            let other = MemberRef::new(id, base);
            match own {
                _ if !cx.can_access_member(id, None) => {}
                Some(own) if kind == Some(model.member(id).kind) => {
                    let own = MemberRef::new(own, owner);
                    let is_alike = takes_same_parameters(model, &own, &other);
                    found.alike.extend(is_alike.then_some(other));
                }
                _ if hides(model.member(id).type_params.len()) => {
                    found.others.push(Symbol::Member(id));
                }
                _ => {}
            }
        }
        let mut nested = [arity, 0].into_iter().filter(|&count| hides(count));
        let nested = nested.find_map(|count| model.nested_named(def, name, count));
        found.others.extend(nested.filter(|&id| cx.can_access_type(id)).map(Symbol::Type));
        found
    }
}

/// Whether two members have the same parameters, passed in the same way. Only `in` and `ref
/// readonly` may stand for one another.
pub(super) fn takes_same_parameters(model: &Model, first: &MemberRef, second: &MemberRef) -> bool {
    let passing = |id| {
        model.signature(id).parameters.iter().map(|parameter| match parameter.ref_kind {
            RefKind::RefReadonly => RefKind::In,
            other => other,
        })
    };
    passing(first.id).eq(passing(second.id))
        && model.signature_matches(
            first.id,
            &model.substitution(first.container),
            second.id,
            &model.substitution(second.container),
            Model::same_type,
        )
}

/// The signatures of two members, both in terms of the type parameters of the first.
pub(super) fn signatures(model: &Model, own: &MemberRef, other: &MemberRef) -> [Signature; 2] {
    let type_params = &model.member(own.id).type_params;
    let type_args: TyList = type_params.iter().map(|&id| model.param_type(id)).collect();
    let other = MemberRef { type_args, ..other.clone() };
    [own, &other].map(|member| model.signature_of(member).into_owned())
}

/// Whether `own` names the elements of a tuple, and its names are not all those of `other`.
pub(super) fn renames_tuple_elements(model: &Model, own: &Signature, other: &Signature) -> bool {
    let types = |signature: &Signature| -> Vec<Ty> {
        signature.parameters.iter().map(|parameter| parameter.ty).chain([signature.ty]).collect()
    };
    let mut pairs: Vec<_> = types(own).into_iter().zip(types(other)).collect();
    let (mut has_names, mut differs) = (false, false);
    while let Some((first, second)) = pairs.pop() {
        has_names |= !model.tuple_names(first).is_empty();
        if !model.same_type(first, second) {
            continue;
        }
        differs |= model.tuple_names(first) != model.tuple_names(second);
        // The elements are compared, and not the `Rest` of a long tuple, which repeats its names.
        let parts = |ty| match model.tuple_elements(ty) {
            Some(elements) => elements.to_vec(),
            None => model.kind(ty).components().to_vec(),
        };
        pairs.extend(parts(first).into_iter().zip(parts(second)));
    }
    has_names && differs
}

/// One of the two accessors that a property or an indexer may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Accessor {
    Getter,
    Setter,
}

impl Accessor {
    pub const BOTH: [Accessor; 2] = [Accessor::Getter, Accessor::Setter];

    pub fn of(kind: AccessorKind) -> Option<Accessor> {
        match kind {
            AccessorKind::Get => Some(Accessor::Getter),
            AccessorKind::Set | AccessorKind::Init => Some(Accessor::Setter),
            _ => None,
        }
    }

    /// Its accessibility, if the member declares it.
    pub fn in_member(self, model: &Model, id: MemberId) -> Option<Access> {
        match self {
            _ if !is_property(model, id) => None,
            Accessor::Getter => model.getter(id),
            Accessor::Setter => model.setter(id),
        }
    }

    /// The nearest declaration that has it, among a member and those that it overrides.
    pub fn declaration(self, model: &Model, id: MemberId) -> Option<(MemberId, Access)> {
        model.overriding_chain(id).find_map(|id| Some((id, self.in_member(model, id)?)))
    }

    pub fn keyword(self, model: &Model, id: MemberId) -> &'static str {
        match self {
            Accessor::Getter => "get",
            Accessor::Setter if model.is_init_only(id) => "init",
            Accessor::Setter => "set",
        }
    }
}

pub(super) fn is_property(model: &Model, id: MemberId) -> bool {
    matches!(model.member(id).kind, MemberKind::Property | MemberKind::Indexer)
}
