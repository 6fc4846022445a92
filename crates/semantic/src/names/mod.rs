//! Namespace and type names (the standard's "Namespace and type names").

mod imports;
mod type_syntax;

pub(crate) use imports::Imports;
use sharpsight_syntax::Span;

use crate::bind::Mistake;
use crate::declared::NamespaceScope;
use crate::model::Cx;
use crate::{
    Cause, FileId, Model, Name, NamespaceRef, Place, Role, Symbol, Ty, TyKind, TyList, TypeId,
    TypeParamId, Unresolved, Usage, Use,
};

/// A place in the declarations, from which names are looked up.
#[derive(Clone)]
pub(crate) struct Names<'m> {
    pub cx: Cx<'m>,
    pub file: FileId,
    /// The namespace declaration around the place, as a position among the file's.
    pub scope: u32,
    /// Whether the place is in a type's base list, constraints or parameters. Its type parameters
    /// are in scope there, but its members are not.
    in_header: bool,
    /// Whether the place is in a `using` directive, which the directives beside it do not affect.
    in_using: bool,
    /// The type parameters of the method and the local functions around, innermost last.
    pub type_params: Vec<TypeParamId>,
    /// The type parameters of an override, each with whether `T?` is `Nullable<T>` for it. They
    /// inherit their constraints from the overridden method, which cannot be found until the
    /// signature is bound.
    pub assumed_struct: Vec<(TypeParamId, bool)>,
    /// What each name has been bound to so far. Nothing is noted while this is `None`.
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

/// What one scope says of a name. `None` means that the next scope must be asked.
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
    pub(crate) fn only_in(&self, def: TypeId) -> Option<FileId> {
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

    /// Looks for a simple name, from the inside out: among the type parameters of the method, in
    /// each type around it, and then in each namespace declaration around those.
    pub fn lookup(&self, name: Name, arity: usize) -> Result<Found, Cause> {
        let m = self.cx.m;
        if arity == 0
            && let Some(parameter) = self.method_type_param(name)
        {
            return Ok(Found::Whole(Meaning::Type(parameter)));
        }
        for ty in self.cx.within.into_iter().flat_map(|inner| m.nesting(inner)) {
            if arity == 0
                && let Some(parameter) = self.own_type_param(ty, name)
            {
                return Ok(Found::Whole(Meaning::Type(parameter)));
            }
            let is_in_its_header = self.in_header && Some(ty) == self.cx.within;
            if !is_in_its_header && let Some(found) = self.nested(m.instance_type(ty), name, arity)
            {
                return Ok(found);
            }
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
            let is_contested = arity == 0 && self.is_also_alias(index, name, found);
            return Some(if is_contested { Err(Cause::Ambiguous) } else { Ok(found) });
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
        // Most names are no type's, and need not be looked for in each imported namespace.
        let exists = !self.cx.m.index(self.cx.compilation.world).types_named(name).is_empty();
        let namespaces = if exists { &imports.namespaces[..] } else { &[] }.iter();
        let imported =
            namespaces.filter_map(|&namespace| self.type_in_namespace(namespace, name, arity));
        let mut found =
            imported.chain(imports.statics.iter().filter_map(|&ty| self.nested(ty, name, arity)));
        let first = found.next()?;
        let is_same = |other| match (first, other) {
            (Found::Definition { def: a, .. }, Found::Definition { def: b, .. }) => a == b,
            _ => false,
        };
        Some(if found.all(is_same) { Ok(first) } else { Err(Cause::Ambiguous) })
    }

    /// Looks among the members of a namespace. The compilation's own type comes before an inner
    /// namespace of that name, and that comes before a type from a reference.
    pub fn in_namespace(&self, namespace: NamespaceRef, name: Name, arity: usize) -> Option<Found> {
        let ty = self.type_in_namespace(namespace, name, arity);
        if let Some(Found::Definition { def, .. }) = ty
            && self.cx.m.type_def(def).unit == self.cx.compilation.unit
        {
            return ty;
        }
        if arity == 0
            && let Some(inner) = self.cx.inner_namespace(namespace, name)
        {
            return Some(Found::Whole(Meaning::Namespace(inner)));
        }
        ty
    }

    /// Finds a top-level type. A `file` type hides the others, and the compilation's own type hides
    /// those of its references.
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

    /// For an unknown type, the top-level type in source that has its name and is out of reach here.
    pub fn hidden_type(&self, unknown: Ty) -> Option<Ty> {
        let (m, cx) = (self.cx.m, self.cx);
        let TyKind::Unknown { name, args, cause: Cause::NotFound | Cause::MissingReference } =
            m.kind(unknown)
        else {
            return None;
        };
        let simple = name.as_str().rsplit('.').next()?;
        let entries = m.index(cx.compilation.world).types_named(simple.into()).iter();
        let hidden = entries
            .filter(|entry| usize::from(entry.arity) == args.len() && cx.sees(entry.unit, None))
            .map(|entry| m.type_at(entry.unit, entry.row))
            .find(|&def| m.is_source(def) && !cx.can_access_type(def));
        let anywhere = Names { cx: Cx { ignores_access: true, ..cx }, ..self.quiet() };
        let hidden =
            hidden.filter(|_| name.contains('.') || anywhere.lookup(*name, args.len()).is_ok());
        hidden.map(|def| m.instance_type(def))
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
            // Only an interface inherits the nested types of its interfaces.
            let interfaces = if m.is_interface(container) { &bases.interfaces[..] } else { &[] };
            for &base in bases.base.iter().chain(interfaces) {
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
