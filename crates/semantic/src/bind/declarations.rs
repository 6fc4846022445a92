//! Declarations of local variables, alone or in a `using` or `fixed` statement (the standard's
//! "Declaration statements").

use sharpsight_syntax::{Kind, Modifiers, Node, Shape, Span};

use super::Binder;
use super::calls::CallSite;
use super::locals::local_symbol;
use crate::declared::unwrap_ref;
use crate::{BoundId, BoundKind, Cause, Children, ConversionKind, Known, Ty, TyKind, TyList};

/// What the initializers of a declaration give its variables.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Initializers {
    Values,
    /// In `fixed (byte* p = bytes)`, `p` gets the address of what `bytes` holds.
    Addresses,
}

impl<'t> Binder<'_, 't> {
    /// Binds `int a = 1, b;` or `using var file = Open();`.
    pub(super) fn declaration_statement(
        &mut self,
        node: Node<'t>,
        modifiers: Modifiers,
    ) -> BoundId {
        let declaration = self.local_declaration(node, Initializers::Values);
        if !modifiers.contains(Modifiers::USING) {
            return declaration;
        }
        let mut parts = vec![declaration];
        parts.extend(self.disposals(node, declaration, modifiers.contains(Modifiers::AWAIT)));
        self.add_statement(BoundKind::UsingDeclaration, node, parts)
    }

    /// Binds `using (resource) body`, where the resource is a declaration or an expression.
    pub(super) fn using_statement(
        &mut self,
        node: Node<'t>,
        is_await: bool,
        resource: Node<'t>,
        body: Node<'t>,
    ) -> BoundId {
        let resource = match resource.kind() {
            Kind::LocalDeclaration => self.local_declaration(resource, Initializers::Values),
            _ => self.settled(resource),
        };
        let mut parts = vec![resource, self.embedded(body)];
        parts.extend(self.disposals(node, resource, is_await));
        self.add_statement(BoundKind::Using, node, parts)
    }

    pub(super) fn fixed_statement(
        &mut self,
        node: Node<'t>,
        declaration: Node<'t>,
        body: Node<'t>,
    ) -> BoundId {
        let declaration = self.local_declaration(declaration, Initializers::Addresses);
        let parts = [declaration, self.embedded(body)];
        self.add_statement(BoundKind::Fixed, node, parts)
    }

    /// The span of `var`, if that is how a type is written and no type has that name.
    pub(super) fn as_var(&self, ty: Node<'t>) -> Option<Span> {
        let (_, ty) = unwrap_ref(ty);
        let Shape::Name { ident, type_args } = ty.shape() else { return None };
        let is_keyword =
            ident.is("var") && type_args.is_empty() && self.names.lookup(ident.name(), 0).is_err();
        is_keyword.then(|| ident.span())
    }

    /// Binds the initializer of a variable or a field, which for an array may be `{ 1, 2 }`.
    pub(super) fn initial_value(&mut self, value: Node<'t>, ty: Ty) -> BoundId {
        match value.kind() {
            Kind::Initializer => self.array_initializer(value, ty),
            _ => self.value_as(value, ty),
        }
    }

    fn local_declaration(&mut self, node: Node<'t>, initializers: Initializers) -> BoundId {
        let Shape::LocalDeclaration { modifiers, ty, declarators } = node.shape() else {
            return self.add_statement(BoundKind::Empty, node, []);
        };
        let var = self.as_var(ty);
        let (written, mut mentions) = match var {
            Some(_) => (None, Vec::new()),
            None => {
                let (written, mentions) = self.bind_type(ty);
                (Some(written), mentions)
            }
        };
        let mut declared = Children::new();
        for declarator in declarators {
            let Shape::Declarator { name, value, .. } = declarator.shape() else { continue };
            // The initializer may name the variable, as in `Action retry = () => retry();`.
            let slot = self.locals.declare_variable(name, written);
            let value = value.map(|value| match (written, initializers) {
                (Some(ty), Initializers::Values) => self.initial_value(value, ty),
                (Some(pointer), Initializers::Addresses) => self.pinned(value, pointer),
                (None, _) => self.inferred_value(value),
            });
            let ty = match (written, value) {
                (Some(ty), _) => ty,
                // `var done = Run();` is an error, after which `done` has no type.
                (None, Some(value)) if self.m.is(self.type_of(value), Known::Void) => {
                    self.m.unknown(Cause::NoMatchingOverload)
                }
                (None, Some(value)) => self.type_of(value),
                (None, None) => self.m.unknown(Cause::SyntaxError),
            };
            let constant = match value {
                Some(value) if modifiers.contains(Modifiers::CONST) => {
                    self.node(value).constant.clone()
                }
                _ => None,
            };
            let variable = self.locals.variable_in(slot);
            variable.ty = Some(ty);
            variable.constant = constant;
            mentions.extend(self.var_mention(var, ty));
            let kind = BoundKind::Declare(local_symbol(name));
            declared.push(self.add(kind, declarator.span(), Some(ty), value));
        }
        let bound = self.add_statement(BoundKind::LocalDeclaration, node, declared);
        self.with_mentions(bound, mentions)
    }

    /// Binds the initializer of a `var`. There a bare `stackalloc` is a pointer, and not a span.
    fn inferred_value(&mut self, node: Node<'t>) -> BoundId {
        let value = self.settled(node);
        if node.kind() == Kind::StackAlloc
            && let Some(element) = self.m.span_element(self.type_of(value))
        {
            return self.convert(value, self.m.intern(TyKind::Pointer(element)));
        }
        value
    }

    /// Binds the initializer of a `fixed` variable. What is no pointer, string or array is pinned
    /// through its `GetPinnableReference`.
    fn pinned(&mut self, node: Node<'t>, pointer: Ty) -> BoundId {
        let m = self.m;
        let mut value = self.settled(node);
        let ty = self.type_of(value);
        let is_built_in = m.is_pointer(ty)
            || m.is(ty, Known::String)
            || matches!(m.kind(ty), TyKind::Array { .. });
        if !is_built_in {
            let site = CallSite::implicit(node.span());
            value = self.try_call(value, "GetPinnableReference", &[], site).unwrap_or(value);
        }
        let conversion = BoundKind::Convert { kind: ConversionKind::Pointer, is_cast: false };
        self.add(conversion, node.span(), Some(pointer), [value])
    }

    /// The call that disposes of an expression, or of each variable of a declaration.
    fn disposals(&mut self, statement: Node<'t>, resource: BoundId, is_await: bool) -> Children {
        let types: TyList = match self.node(resource).ty {
            Some(ty) => TyList::from_slice(&[ty]),
            None => self.body.children(resource).filter_map(|it| self.node(it).ty).collect(),
        };
        let start = statement.span().start;
        let keyword = Span::new(start, start + "using".len() as u32);
        types.into_iter().filter_map(|ty| self.dispose(ty, is_await, keyword)).collect()
    }
}
