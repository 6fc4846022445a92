//! Namespace and type names (the standard's "Namespace and type names").

mod imports;
mod type_syntax;

pub(crate) use imports::Imports;
use sharpsight_syntax::Span;

use crate::bind::Mistake;
use crate::declared::NamespaceScope;
use crate::model::Cx;
use crate::{
    Cause, FileId, Model, Name, NamespaceRef, Place, Role, Symbol, Ty, TyList, TypeId, TypeParamId,
    Unresolved, Usage, Use,
};

/// A place in the declarations, from which names are looked up.
#[derive(Clone)]
pub(crate) struct Names<'m> {
    pub cx: Cx<'m>,
    pub file: FileId,
    pub scope: u32,
    /// In a type's base list, constraints or parameters, where its type parameters are in scope but
    /// not its members.
    in_header: bool,
    /// In a `using` directive, which its siblings do not affect.
    in_using: bool,
    /// Of the method and local functions around, innermost last.
    pub type_params: Vec<TypeParamId>,
    /// Type parameters whose constraints cannot be asked for yet, and whether `T?` is `Nullable<T>`
    /// for them.
    pub assumed_struct: Vec<(TypeParamId, bool)>,
    /// What each name has bound to, when that is wanted.
    pub mentions: Option<Vec<Use>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    Namespace(NamespaceRef),
    Type(Ty),
}

/// What a name finds, before its type arguments are applied.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Found {
    Whole(Meaning),
    /// `outer` is the constructed type that a nested type was found in.
    Definition {
        def: TypeId,
        outer: Option<Ty>,
    },
}

pub(crate) type Lookup = Option<Result<Found, Cause>>;

impl Model {
    pub(crate) fn names_at(&self, place: Place, within: Option<TypeId>) -> Names<'_> {
        Names {
            cx: Cx { within, ..self.cx(place.file.compilation) },
            file: place.file,
            scope: place.scope,
            in_header: false,
            in_using: false,
            type_params: Vec::new(),
            assumed_struct: Vec::new(),
            mentions: None,
        }
    }

    /// The file to which a `file` type is local.
    pub fn only_in(&self, def: TypeId) -> Option<FileId> {
        let compilation = self.declaring_compilation(def)?;
        let index = self.outline(compilation).types[self.type_def(def).row as usize].only_in?;
        Some(FileId { compilation, index })
    }

    pub(crate) fn names_in_header(&self, part: Place, ty: TypeId) -> Names<'_> {
        Names { in_header: true, ..self.names_at(part, Some(ty)) }
    }
}

impl<'m> Names<'m> {
    /// The namespace declarations around, innermost first.
    pub fn scopes(&self) -> impl Iterator<Item = (u32, &'m NamespaceScope)> + use<'m> {
        let scopes = &self.cx.m.file_outline(self.file).scopes;
        std::iter::successors(Some(self.scope), |&index| scopes[index as usize].parent)
            .map(|index| (index, &scopes[index as usize]))
    }

    /// A copy that notes no mentions.
    pub fn quiet(&self) -> Names<'m> {
        Names { mentions: None, ..self.clone() }
    }

    pub fn set_in_header(&mut self, in_header: bool) {
        self.in_header = in_header;
    }

    pub fn method_type_param(&self, name: Name) -> Option<Ty> {
        let m = self.cx.m;
        self.type_params
            .iter()
            .rev()
            .find(|&&id| m.type_param(id).name == name)
            .map(|&id| m.param_type(id))
    }

    pub fn own_type_param(&self, ty: TypeId, name: Name) -> Option<Ty> {
        let m = self.cx.m;
        m.type_def(ty)
            .own_type_params()
            .iter()
            .find(|&&id| m.type_param(id).name == name)
            .map(|&id| m.param_type(id))
    }

    pub fn lookup(&self, name: Name, arity: usize) -> Result<Found, Cause> {
        let m = self.cx.m;
        let whole =
            |ty: Option<Ty>| ty.filter(|_| arity == 0).map(|ty| Found::Whole(Meaning::Type(ty)));
        let in_type = |(depth, ty): (usize, TypeId)| {
            let members_in_scope = depth > 0 || !self.in_header;
            whole(self.own_type_param(ty, name)).or_else(|| {
                members_in_scope.then(|| self.nested(m.instance_type(ty), name, arity))?
            })
        };
        let types = self.cx.within.into_iter().flat_map(|inner| m.nesting(inner));
        if let Some(found) =
            whole(self.method_type_param(name)).or_else(|| types.enumerate().find_map(in_type))
        {
            return Ok(found);
        }
        self.scopes()
            .find_map(|(index, _)| self.in_scope(index, name, arity))
            .unwrap_or_else(|| self.in_no_scope(name, arity))
    }

    /// What a name means that nothing declares: an `extern alias`, or a type that is spelled as a
    /// plain name.
    pub fn in_no_scope(&self, name: Name, arity: usize) -> Result<Found, Cause> {
        let meaning = match name.as_str() {
            _ if arity > 0 => return Err(self.cx.not_found()),
            "dynamic" => Meaning::Type(self.cx.dynamic()),
            "nint" => Meaning::Type(self.cx.native(crate::Known::NInt)),
            "nuint" => Meaning::Type(self.cx.native(crate::Known::NUInt)),
            _ => Meaning::Namespace(self.extern_alias(name).ok_or(self.cx.not_found())?),
        };
        Ok(Found::Whole(meaning))
    }

    fn extern_alias(&self, name: Name) -> Option<NamespaceRef> {
        let is_declared = self.cx.compilation.aliased.iter().any(|(alias, _)| *alias == name);
        is_declared.then_some(NamespaceRef { name: Name::default(), alias: Some(name) })
    }

    /// Looks in one namespace declaration: its namespace, then its aliases, then what it imports.
    pub fn in_scope(&self, index: u32, name: Name, arity: usize) -> Lookup {
        let scope = &self.cx.m.file_outline(self.file).scopes[index as usize];
        if let Some(found) = self.in_namespace(NamespaceRef::global(scope.name), name, arity) {
            return Some(Ok(found));
        }
        if scope.node.is_none() || (self.in_using && index == self.scope) {
            return None;
        }
        let imports = self.imports(index);
        if let Some(&(_, meaning)) =
            imports.aliases.iter().find(|(alias, _)| *alias == name && arity == 0)
        {
            return Some(Ok(Found::Whole(meaning)));
        }
        let exists = !self.cx.m.index(self.cx.compilation.world).types_named(name).is_empty();
        let namespaces = imports.namespaces.iter().filter(|_| exists);
        let imported =
            namespaces.filter_map(|&namespace| self.type_in_namespace(namespace, name, arity));
        let mut found =
            imported.chain(imports.statics.iter().filter_map(|&ty| self.nested(ty, name, arity)));
        let first = found.next()?;
        let is_same = |other| matches!((first, other), (Found::Definition { def: a, .. }, Found::Definition { def: b, .. }) if a == b);
        Some(if found.all(is_same) { Ok(first) } else { Err(Cause::Ambiguous) })
    }

    pub fn in_namespace(&self, namespace: NamespaceRef, name: Name, arity: usize) -> Option<Found> {
        let inner = || {
            self.cx
                .inner_namespace(namespace, name)
                .filter(|_| arity == 0)
                .map(|n| Found::Whole(Meaning::Namespace(n)))
        };
        match self.type_in_namespace(namespace, name, arity) {
            Some(found @ Found::Definition { def, .. })
                if self.cx.m.type_def(def).unit == self.cx.compilation.unit =>
            {
                Some(found)
            }
            imported => inner().or(imported),
        }
    }

    /// A `file` type hides others, and the compilation's own type hides those of its references.
    fn type_in_namespace(
        &self,
        namespace: NamespaceRef,
        name: Name,
        arity: usize,
    ) -> Option<Found> {
        let (m, cx) = (self.cx.m, self.cx);
        let entries = m.index(cx.compilation.world).types_named(name).iter();
        let entries = entries.filter(|e| {
            e.namespace == namespace.name
                && usize::from(e.arity) == arity
                && cx.sees(e.unit, namespace.alias)
        });
        let ranked = entries.filter_map(|entry| {
            let def = m.type_at(entry.unit, entry.row);
            self.is_usable(def)
                .then(|| ((m.only_in(def).is_none(), entry.unit != cx.compilation.unit), def))
        });
        ranked.min_by_key(|&(rank, _)| rank).map(|(_, def)| Found::Definition { def, outer: None })
    }

    /// Whether a top-level type is accessible, and not local to another file.
    pub fn is_usable(&self, def: TypeId) -> bool {
        self.cx.m.only_in(def).is_none_or(|file| file == self.file) && self.cx.can_access_type(def)
    }

    /// A type nested in `ty` or inherited by it. Safe while bases are being bound.
    pub fn nested(&self, ty: Ty, name: Name, arity: usize) -> Option<Found> {
        let m = self.cx.m;
        let mut containers = TyList::from_slice(&[ty]);
        let mut next = 0;
        while let Some(&container) = containers.get(next) {
            next += 1;
            let Some(owner) = m.definition(container) else { continue };
            if let Some(def) =
                m.nested_named(owner, name, arity).filter(|&def| self.cx.can_access_type(def))
            {
                return Some(Found::Definition { def, outer: Some(container) });
            }
            let bases = m.bases(owner);
            for &base in bases
                .base
                .iter()
                .chain(bases.interfaces.iter().filter(|_| m.is_interface(container)))
            {
                if !containers.iter().any(|&seen| m.definition(seen) == m.definition(base)) {
                    containers.push(m.substitution(container).apply(m, base));
                }
            }
        }
        None
    }

    pub fn mention(&mut self, site: Span, role: Role, symbol: Option<Symbol>) {
        if let (Some(mentions), Some(symbol)) = (&mut self.mentions, symbol) {
            mentions.push(Use::new(site, role, Usage::Type, symbol));
        }
    }

    pub fn mention_unresolved(
        &mut self,
        site: Span,
        name: Name,
        cause: Cause,
        mistake: Option<Mistake>,
    ) {
        if let Some(mentions) = self.mentions.as_mut().filter(|_| !name.is_empty()) {
            let unresolved =
                Unresolved { mistake, ..Unresolved::new(name, site, Role::Name, cause) };
            mentions.push(Use::unresolved(unresolved, Usage::Type));
        }
    }

    pub fn symbol_of(&self, meaning: Meaning) -> Option<Symbol> {
        match meaning {
            Meaning::Namespace(namespace) => {
                (!namespace.name.is_empty()).then_some(Symbol::Namespace(namespace.name))
            }
            Meaning::Type(ty) => self.cx.m.symbol_of_type(ty),
        }
    }
}
