//! Lists what code could name at a place, where binding only looks up the names that it has.

use super::Semantics;
use crate::model::Cx;
use crate::names::{Meaning, Names};
use crate::{BodySite, MemberKind, MemberRef, Name, NamespaceRef, Symbol, Ty, TyKind};

/// What stands before a dot.
#[derive(Clone, Copy)]
pub enum Qualifier {
    Value(Ty),
    /// `base`, through which protected members are seen too.
    Base(Ty),
    Type(Ty),
    Namespace(Name),
}

/// Something that has a name at a place.
pub struct Visible {
    pub name: Name,
    pub symbol: Symbol,
    /// A member, in the type that it is seen through.
    pub member: Option<MemberRef>,
    /// Whether it is an extension that gets the qualifier as its first argument.
    pub is_reduced: bool,
}

impl Visible {
    fn new(name: Name, symbol: Symbol) -> Self {
        Self { name, symbol, member: None, is_reduced: false }
    }

    fn of_member(cx: Cx, member: MemberRef) -> Self {
        let named = Self::new(cx.m.member(member.id).name, Symbol::Member(member.id));
        Self { member: Some(member), ..named }
    }
}

/// Tests a name.
type Wanted<'a> = &'a dyn Fn(&str) -> bool;

impl<'a> Semantics<'a> {
    fn names_of(self, site: &BodySite) -> Names<'a> {
        self.model.names_at(site.place, site.owner.and_then(|owner| self.model.owner_of(owner)))
    }

    /// What may follow a dot in the code of a site, the nearest first.
    pub fn visible_after(
        self,
        site: &BodySite,
        qualifier: Qualifier,
        is_wanted: Wanted,
    ) -> Vec<Visible> {
        let names = self.names_of(site);
        let cx = names.cx;
        match qualifier {
            Qualifier::Namespace(name) => in_namespaces(&names, &[name], &[name], is_wanted),
            Qualifier::Type(ty) => members(cx, ty, Some(true), None, is_wanted),
            Qualifier::Base(ty) => members(cx, ty, Some(false), None, is_wanted),
            Qualifier::Value(ty) => {
                let mut found = elements(cx, ty, is_wanted);
                found.extend(members(cx, ty, Some(false), Some(ty), is_wanted));
                found.extend(extensions(&names, ty, is_wanted));
                found
            }
        }
    }

    /// The members, types and namespaces that a simple name may mean in the code of a site, the
    /// nearest first. [`Scopes`](crate::Scopes) has the locals.
    pub fn visible_at(self, site: &BodySite, is_wanted: Wanted) -> Vec<Visible> {
        let (names, model) = (self.names_of(site), self.model);
        let is_in_static =
            matches!(site.owner, Some(Symbol::Member(id)) if model.member(id).is_static());
        let mut found = Vec::new();
        for (depth, ty) in model.types_around(names.cx.within).enumerate() {
            let is_static = (is_in_static || depth > 0).then_some(true);
            found.extend(members(names.cx, ty, is_static, None, is_wanted));
            let parameters =
                model.definition(ty).into_iter().flat_map(|id| &model.type_def(id).type_params);
            let parameters = parameters
                .map(|&id| Visible::new(model.type_param(id).name, Symbol::TypeParameter(id)));
            found.extend(parameters.filter(|it| is_wanted(&it.name)));
        }
        let (mut enclosing, mut all) = (Vec::new(), Vec::new());
        for (index, scope) in names.scopes() {
            let imports = names.imports(index);
            enclosing.push(scope.name);
            all.extend(imports.namespaces.iter().map(|it| it.name).chain([scope.name]));
            for &ty in &imports.statics {
                found.extend(members(names.cx, ty, Some(true), None, is_wanted));
            }
            for &(alias, meaning) in imports.aliases.iter().filter(|(alias, _)| is_wanted(alias)) {
                let symbol = match meaning {
                    Meaning::Namespace(namespace) => Some(Symbol::Namespace(namespace.name)),
                    Meaning::Type(ty) => model.definition(ty).map(Symbol::Type),
                };
                found.extend(symbol.map(|symbol| Visible::new(alias, symbol)));
            }
        }
        found.extend(in_namespaces(&names, &all, &enclosing, is_wanted));
        found
    }

    /// The constructors of a type that the code of a site may call.
    pub fn visible_constructors(self, site: &BodySite, ty: Ty) -> Vec<MemberRef> {
        self.names_of(site).cx.declared_in(ty, Name::from(".ctor")).into_vec()
    }
}

/// The members and nested types that have names. With `is_static`, only those of that sort.
fn members(
    cx: Cx,
    ty: Ty,
    is_static: Option<bool>,
    through: Option<Ty>,
    is_wanted: Wanted,
) -> Vec<Visible> {
    let (model, mut found) = (cx.m, Vec::new());
    for container in cx.containers(ty) {
        let Some(owner) = model.definition(container) else { continue };
        for id in model.members(owner) {
            let member = model.member(id);
            let has_name = matches!(
                member.kind,
                MemberKind::Field | MemberKind::Method | MemberKind::Property | MemberKind::Event
            );
            // An override is listed as the member that it overrides.
            if has_name
                && !member.is_override()
                && !member.is_explicit_implementation
                && member.name != "Finalize"
                && is_static.is_none_or(|it| it == member.is_static())
                && is_wanted(&member.name)
                && cx.can_access_member(id, through)
            {
                found.push(Visible::of_member(cx, MemberRef::new(id, container)));
            }
        }
        let nested = model
            .nested_types(owner)
            .filter(|&id| is_static != Some(false) && cx.can_access_type(id));
        let nested = nested.map(|id| Visible::new(model.type_def(id).name, Symbol::Type(id)));
        found.extend(nested.filter(|it| is_wanted(&it.name)));
    }
    found
}

/// The named parts of a tuple or an anonymous type.
fn elements(cx: Cx, ty: Ty, is_wanted: Wanted) -> Vec<Visible> {
    let names: Vec<_> = match cx.m.kind(ty) {
        TyKind::Anonymous(members) => members.iter().map(|&(name, _)| name).collect(),
        _ => cx.m.tuple_names(ty).iter().flatten().copied().collect(),
    };
    names
        .into_iter()
        .filter(|it| is_wanted(it))
        .map(|it| Visible::new(it, Symbol::Element(it)))
        .collect()
}

fn extensions(names: &Names, receiver: Ty, is_wanted: Wanted) -> Vec<Visible> {
    let (cx, model, mut found) = (names.cx, names.cx.m, Vec::new());
    let mut candidates = Vec::new();
    for (index, scope) in names.scopes() {
        let imports = names.imports(index);
        for namespace in imports.namespaces.iter().map(|it| it.name).chain([scope.name]) {
            let by_name = model.extensions_by_name(cx.compilation.world, namespace);
            candidates
                .extend(by_name.into_iter().flatten().flat_map(|(_, ids)| ids.iter().copied()));
        }
        let classes = imports.statics.iter().filter_map(|&ty| model.definition(ty));
        candidates.extend(classes.flat_map(|class| model.extension_members(class)));
    }
    for id in candidates {
        let (member, is_in_block) = (model.member(id), model.is_in_extension_block(id));
        if is_wanted(&member.name)
            && !(is_in_block && member.is_static())
            && cx.could_extend(id, receiver)
        {
            let visible =
                Visible::of_member(cx, MemberRef::new(id, model.instance_type(member.owner)));
            found.push(Visible { is_reduced: !is_in_block, ..visible });
        }
    }
    found.sort_by_key(|it| it.name.as_str());
    found
}

/// The types in `namespaces`, and the namespaces in `parents`. A `using` brings in only the former.
fn in_namespaces(
    names: &Names,
    namespaces: &[Name],
    parents: &[Name],
    is_wanted: Wanted,
) -> Vec<Visible> {
    let (cx, model, mut found) = (names.cx, names.cx.m, Vec::new());
    let index = model.index(cx.compilation.world);
    for (namespace, name) in index.declared_names() {
        if !namespaces.contains(&namespace) || !is_wanted(&name) {
            continue;
        }
        let entries = index.types_named(name).iter();
        let entries = entries.filter(|it| it.namespace == namespace && cx.sees(it.unit, None));
        let types =
            entries.map(|it| model.type_at(it.unit, it.row)).filter(|&id| names.is_usable(id));
        found.extend(types.map(|id| Visible::new(name, Symbol::Type(id))));
        if parents.contains(&namespace)
            && let Some(inner) = cx.inner_namespace(NamespaceRef::global(namespace), name)
        {
            found.push(Visible::new(name, Symbol::Namespace(inner.name)));
        }
    }
    found.sort_by_key(|it| it.name.as_str());
    found
}
