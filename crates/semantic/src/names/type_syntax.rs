//! From the syntax of a type to the type.

use sharpsight_syntax::{Ident, Kind, List, Node, PredefinedType, Shape};

use super::{Found, Meaning, Names};
use crate::bind::Mistake;
use crate::declared::{last_ident, ref_kind, unwrap_ref};
use crate::{
    Cause, FunctionType, Known, Name, NamespaceRef, Nullability, RefKind, Role, Ty, TyKind, TyList,
    Usage, Use,
};

impl Names<'_> {
    /// Binds the syntax of a type. What is not found gives an unknown type, and never fails.
    pub fn ty(&mut self, node: Node<'_>) -> Ty {
        let m = self.cx.m;
        let ty = match node.shape() {
            Shape::Predefined { ty } => {
                let ty = self.cx.ty(predefined(ty));
                self.mention(node.span(), Role::Implicit, m.symbol_of_type(ty));
                ty
            }
            Shape::ArrayType { element, ranks } => {
                let element = self.ty(element);
                if m.is(element, Known::Void) {
                    return m.unknown(Cause::SyntaxError);
                }
                let rank_of = |node: Node<'_>| {
                    if let Shape::ArrayRank { rank, .. } = node.shape() {
                        rank.min(32) as u8
                    } else {
                        1
                    }
                };
                ranks.iter().rev().fold(element, |inner, rank| {
                    self.in_context(node, m.array_of(inner, rank_of(rank)))
                })
            }
            Shape::NullableType { element } => {
                let element = self.ty(element);
                return self.make_nullable(element);
            }
            Shape::PointerType { element } => m.intern(TyKind::Pointer(self.ty(element))),
            Shape::FunctionPointerType { params, .. } => self.function_pointer(params),
            Shape::TupleType { elements } => self.tuple(elements),
            Shape::RefType { ty, .. } => return self.ty(ty),
            Shape::Name { .. } | Shape::MemberAccess { .. } | Shape::AliasQualified { .. } => {
                match self.namespace_or_type(node) {
                    Meaning::Type(ty) => ty,
                    Meaning::Namespace(namespace) => {
                        self.mention_namespace_as_type(node);
                        m.unknown_named(namespace.name, TyList::new(), self.cx.not_found())
                    }
                }
            }
            _ => m.unknown(Cause::SyntaxError),
        };
        self.in_context(node, ty)
    }

    /// Turns the mention of the namespace that `node` names into a mistake.
    fn mention_namespace_as_type(&mut self, node: Node<'_>) {
        let (Some(ident), Some(mentions)) = (last_ident(node), &mut self.mentions) else { return };
        mentions.pop_if(|mention| mention.site == ident.span());
        let mistake = Some(Mistake::NamespaceAsType);
        self.mention_unresolved(ident.span(), ident.name(), self.cx.not_found(), mistake);
    }

    /// Marks a type without a `?` as not nullable, where annotations are on.
    fn in_context(&self, node: Node<'_>, ty: Ty) -> Ty {
        let annotations = node.tree().nullable_context(node.span().start).annotations;
        let is_on = annotations.unwrap_or(self.cx.compilation.input.nullable_annotations);
        let is_struct = !self.cx.m.is_type_parameter(ty) && self.cx.m.is_value_type(ty);
        if is_on && !is_struct && ty.nullability() == Nullability::Oblivious {
            ty.with_nullability(Nullability::NotAnnotated)
        } else {
            ty
        }
    }

    /// The meaning of `T?`: `Nullable<T>` for a value type, and an annotation for any other.
    fn make_nullable(&self, element: Ty) -> Ty {
        let m = self.cx.m;
        let assumed =
            self.assumed_struct.iter().find(|(id, _)| *m.kind(element) == TyKind::Parameter(*id));
        if assumed.map_or_else(|| m.is_value_type(element), |&(_, is_struct)| is_struct) {
            self.cx.nullable(element.with_nullability(Nullability::Oblivious))
        } else {
            element.with_nullability(Nullability::Annotated)
        }
    }

    fn function_pointer(&mut self, params: List<'_>) -> Ty {
        let mut part = |node: Node<'_>| match node.shape() {
            Shape::Parameter { ref_kind: written, ty: Some(ty), .. } => {
                let (inner, ty) = unwrap_ref(ty);
                (if inner == RefKind::None { ref_kind(written) } else { inner }, self.ty(ty))
            }
            _ => (RefKind::None, self.cx.m.unknown(Cause::SyntaxError)),
        };
        let mut parameters: Vec<_> = params.iter().map(&mut part).collect();
        let Some(returns) = parameters.pop() else { return self.cx.m.unknown(Cause::SyntaxError) };
        self.cx.m.intern(TyKind::FunctionPointer(Box::new(FunctionType {
            parameters,
            returns,
            optional: 0,
            has_params: false,
        })))
    }

    fn tuple(&mut self, elements: List<'_>) -> Ty {
        let mut element = |node: Node<'_>| match node.shape() {
            Shape::TupleTypeElement { ty, name } => (self.ty(ty), name.map(Ident::name)),
            _ => (self.cx.m.unknown(Cause::SyntaxError), None),
        };
        let (types, names): (Vec<_>, Vec<_>) = elements.iter().map(&mut element).unzip();
        self.cx.tuple(&types, &names)
    }

    /// Binds a name that may be a namespace or a type. One that is not found gives an unknown type.
    pub fn namespace_or_type(&mut self, node: Node<'_>) -> Meaning {
        self.dotted(node, "")
    }

    /// The class that an attribute names. `[Route]` means `RouteAttribute`, or else `Route`.
    pub fn attribute_class(&mut self, node: Node<'_>) -> Ty {
        let suffix = if self.lacks_attribute_suffix(node) { "Attribute" } else { "" };
        self.as_type(node, suffix)
    }

    /// Whether `Attribute` must be added to a name. If neither class exists it is, so that the
    /// error is about the longer name.
    fn lacks_attribute_suffix(&self, node: Node<'_>) -> bool {
        let m = self.cx.m;
        let mut quiet = self.quiet();
        let is_attribute = |ty| m.class_chain(ty).any(|base| m.is(base, Known::Attribute));
        let may_be_attribute = |ty| m.supertypes(ty).unknown.is_some() || is_attribute(ty);
        let is_verbatim = last_ident(node).is_some_and(|ident| ident.text().starts_with('@'));
        if is_verbatim {
            return false;
        }
        if let Meaning::Type(long) = quiet.dotted(node, "Attribute")
            && may_be_attribute(long)
        {
            return true;
        }
        let Meaning::Type(short) = quiet.dotted(node, "") else { return true };
        // A class `Route` with an unknown base must not stand in for a missing `RouteAttribute`.
        let is_from_author = node.text().ends_with("Attribute");
        !(is_attribute(short) || (is_from_author && may_be_attribute(short)))
    }

    fn as_type(&mut self, node: Node<'_>, suffix: &str) -> Ty {
        match self.dotted(node, suffix) {
            Meaning::Type(ty) => ty,
            Meaning::Namespace(_) => self.cx.m.unknown(self.cx.not_found()),
        }
    }

    /// Binds a name such as `A.B<C>.D`, with `suffix` added to its last identifier.
    fn dotted(&mut self, node: Node<'_>, suffix: &str) -> Meaning {
        let (left, name) = match node.shape() {
            Shape::Name { .. } => (None, node),
            Shape::MemberAccess { target, name } => (Some(self.dotted(target, "")), name),
            Shape::AliasQualified { alias, name } => (Some(self.alias_qualifier(alias)), name),
            _ => return Meaning::Type(self.ty(node)),
        };
        let Shape::Name { ident, type_args } = name.shape() else {
            return Meaning::Type(self.cx.m.unknown(Cause::SyntaxError));
        };
        let simple = if suffix.is_empty() {
            ident.name()
        } else {
            Name::from(&format!("{}{suffix}", ident.text()))
        };
        let found = match left {
            _ if ident.is_missing() => Err(Cause::SyntaxError),
            Some(left) => self.member_of(left, simple, type_args.len()),
            None => self.lookup(simple, type_args.len()),
        };
        match found {
            Ok(found) => self.apply(found, ident, type_args),
            Err(cause) => self.fail(left, ident, type_args, cause),
        }
    }

    /// Looks for the `name` of `left.name`.
    pub fn member_of(&self, left: Meaning, name: Name, arity: usize) -> Result<Found, Cause> {
        let found = match left {
            Meaning::Namespace(namespace) => self.in_namespace(namespace, name, arity),
            Meaning::Type(ty) => match self.cx.m.unknown_cause(ty) {
                Some(cause) => return Err(cause),
                None => self.nested(ty, name, arity),
            },
        };
        found.ok_or(self.cx.not_found())
    }

    /// The `alias` of `alias::name`.
    pub fn alias_qualifier(&mut self, alias: Ident<'_>) -> Meaning {
        if alias.is("global") {
            return Meaning::Namespace(NamespaceRef::default());
        }
        let name = alias.name();
        let in_scope = |(index, _)| {
            self.imports(index)
                .aliases
                .iter()
                .find(|(other, _)| *other == name)
                .map(|&(_, meaning)| meaning)
        };
        let declared = self.scopes().skip(usize::from(self.in_using)).find_map(in_scope);
        let meaning = declared.or_else(|| self.extern_alias(name).map(Meaning::Namespace));
        self.mention(alias.span(), Role::Name, meaning.and_then(|meaning| self.symbol_of(meaning)));
        meaning.unwrap_or_else(|| {
            let mistake = Some(Mistake::NoSuchAlias);
            self.mention_unresolved(alias.span(), name, self.cx.not_found(), mistake);
            Meaning::Type(self.cx.m.unknown_named(name, TyList::new(), self.cx.not_found()))
        })
    }

    /// Gives what a name found its type arguments, and notes the mention.
    pub fn apply(&mut self, found: Found, ident: Ident<'_>, type_args: List<'_>) -> Meaning {
        let m = self.cx.m;
        let meaning = match found {
            Found::Whole(meaning) => meaning,
            Found::Definition { def, outer } => {
                let mut args: TyList =
                    outer.map(|outer| m.type_args(outer).into()).unwrap_or_default();
                for (node, &parameter) in type_args.iter().zip(m.type_def(def).own_type_params()) {
                    args.push(if node.kind() == Kind::OmittedType {
                        m.param_type(parameter)
                    } else {
                        self.ty(node)
                    });
                    if let Some(mentions) = &mut self.mentions {
                        mentions.extend(m.constrained_creation(
                            parameter,
                            args[args.len() - 1],
                            node.span(),
                        ));
                    }
                }
                Meaning::Type(
                    if args.len() == m.type_def(def).type_params.len() && !args.is_empty() {
                        m.named(def, args)
                    } else {
                        m.instance_type(def)
                    },
                )
            }
        };
        match meaning {
            Meaning::Type(ty) if m.is_unknown(ty) => {
                self.mention_unresolved(ident.span(), ident.name(), self.cx.not_found(), None)
            }
            Meaning::Type(ty) => {
                if let (Some(mentions), Some(symbol)) = (&mut self.mentions, m.symbol_of_type(ty)) {
                    let mention = Use::new(ident.span(), Role::Name, Usage::Type, symbol);
                    mentions.push(Use { ty: Some(ty), ..mention });
                }
            }
            Meaning::Namespace(_) => {
                self.mention(ident.span(), Role::Name, self.symbol_of(meaning))
            }
        }
        meaning
    }

    fn fail(
        &mut self,
        left: Option<Meaning>,
        ident: Ident<'_>,
        type_args: List<'_>,
        cause: Cause,
    ) -> Meaning {
        let m = self.cx.m;
        let mistake = match left {
            None if cause == Cause::Ambiguous => Some(Mistake::AmbiguousName),
            None => Some(Mistake::NoSuchType),
            Some(Meaning::Namespace(namespace)) => Some(Mistake::NotInNamespace { namespace }),
            Some(Meaning::Type(outer)) if m.is_unknown(outer) => None,
            Some(Meaning::Type(outer)) => Some(Mistake::NoNestedType { outer }),
        };
        self.mention_unresolved(ident.span(), ident.name(), cause, mistake);
        let prefix = match left {
            None => String::new(),
            Some(Meaning::Namespace(namespace)) => namespace.name.to_string(),
            Some(Meaning::Type(outer)) => m.display(outer, crate::Qualify::Namespaces),
        };
        let args = type_args.iter().map(|arg| self.ty(arg)).collect();
        let name = if prefix.is_empty() {
            ident.name()
        } else {
            Name::from(&format!("{prefix}.{}", ident.name()))
        };
        Meaning::Type(m.unknown_named(name, args, cause))
    }
}

fn predefined(ty: PredefinedType) -> Known {
    match ty {
        PredefinedType::Bool => Known::Bool,
        PredefinedType::Byte => Known::Byte,
        PredefinedType::SByte => Known::SByte,
        PredefinedType::Short => Known::Short,
        PredefinedType::UShort => Known::UShort,
        PredefinedType::Int => Known::Int,
        PredefinedType::UInt => Known::UInt,
        PredefinedType::Long => Known::Long,
        PredefinedType::ULong => Known::ULong,
        PredefinedType::Float => Known::Float,
        PredefinedType::Double => Known::Double,
        PredefinedType::Decimal => Known::Decimal,
        PredefinedType::Char => Known::Char,
        PredefinedType::String => Known::String,
        PredefinedType::Object => Known::Object,
        PredefinedType::Void => Known::Void,
    }
}
