//! The features of declarations and of types, by the version that brought each.

use sharpsight_syntax::LanguageVersion::*;
use sharpsight_syntax::{
    AccessorKind, ConstraintKind, Kind, Modifiers, Node, OverloadedOp, RefKind, Shape, Span,
    TypeDeclKind,
};

use super::language::Uses;
use crate::declared::{Header, each, last_ident};
use crate::{Known, TypeKind};

impl Uses<'_, '_> {
    pub fn declaration(&mut self, node: Node<'_>) {
        let span = node.span();
        match node.shape() {
            Shape::UsingDirective { is_global, is_static, alias, target } => {
                if is_global {
                    self.note(span, CSharp10, "`global using`");
                } else if is_static {
                    self.note(span, CSharp6, "`using static`");
                }
                let is_name =
                    matches!(target.kind(), Kind::Name | Kind::MemberAccess | Kind::AliasQualified);
                if alias.is_some() && !is_name {
                    self.note(target.span(), CSharp12, "an alias of a type that is no name");
                }
            }
            Shape::Namespace { file_scoped: true, .. } => {
                self.note(span, CSharp10, "a namespace without braces");
            }
            Shape::GlobalStatement { .. } if self.version < CSharp9 => {
                let mut siblings = node.parent().into_iter().flat_map(Node::children);
                if siblings.find(|it| it.kind() == Kind::GlobalStatement) == Some(node) {
                    self.note(span, CSharp9, "a top-level statement");
                }
            }
            Shape::Attribute { name, .. } if name.text().ends_with('>') => {
                self.note(name.span(), CSharp11, "a generic attribute");
            }
            Shape::TypeDecl { kind, .. } => self.type_declaration(node, kind),
            Shape::Method { .. }
            | Shape::Constructor { .. }
            | Shape::Destructor { .. }
            | Shape::Operator { .. }
            | Shape::Conversion { .. }
            | Shape::Property { .. }
            | Shape::Field { .. } => self.member(node),
            Shape::Accessor { modifiers, kind, keyword_at, body, .. } => {
                if kind == AccessorKind::Init {
                    self.note_token(keyword_at, "init", CSharp9, "`init`");
                }
                if modifiers.contains(Modifiers::READONLY) {
                    self.note_token(span.start, "readonly", CSharp8, "a `readonly` accessor");
                }
                if let Some(arrow) = body.filter(|it| it.text().starts_with("=>")) {
                    self.note(arrow.span(), CSharp7, "an accessor with `=>`");
                }
            }
            Shape::Parameter { modifiers, ref_kind, ty, .. } => {
                self.parameter(span, modifiers, ref_kind, ty);
            }
            Shape::Constraint { kind } => match kind {
                ConstraintKind::NullableClass => {
                    self.note_token(span.start, "?", CSharp8, "a nullable reference type");
                }
                ConstraintKind::Default => self.note(span, CSharp9, "the constraint `default`"),
                ConstraintKind::AllowsRefStruct => self.note(span, CSharp13, "`allows ref struct`"),
                _ => {}
            },
            Shape::ConstraintClause { constraints, .. } if self.version < CSharp8 => {
                constraints.iter().for_each(|constraint| self.constraint(constraint));
            }
            _ => {}
        }
    }

    pub fn type_syntax(&mut self, node: Node<'_>) {
        let (model, span) = (self.check.model, node.span());
        match node.shape() {
            Shape::NullableType { element }
                if self.version < CSharp8
                    && self.type_of(element).is_some_and(|ty| model.is_reference_type(ty)) =>
            {
                self.note_token(element.span().end, "?", CSharp8, "a nullable reference type");
            }
            Shape::Name { ident, .. }
                if self.version < CSharp9 && (ident.is("nint") || ident.is("nuint")) =>
            {
                let is_declared = |parent: Node<'_>| match parent.shape() {
                    Shape::LocalDeclaration { ty, .. } | Shape::Cast { ty, .. } => ty == node,
                    _ => Header::of(parent).ty == Some(node),
                };
                let is_native = |ty| matches!(model.known(ty), Some(Known::NInt | Known::NUInt));
                if node.parent().is_some_and(is_declared)
                    && self.check.names.lookup(ident.name(), 0).is_err()
                    && self.type_of(node).is_some_and(is_native)
                {
                    self.note(span, CSharp9, "a native integer");
                }
            }
            Shape::FunctionPointerType { .. } => self.note(span, CSharp9, "a function pointer"),
            Shape::TupleType { .. } => self.note(span, CSharp7, "a tuple"),
            Shape::RefType { is_readonly: true, .. } => {
                self.note(span, CSharp7_2, "`ref readonly`");
            }
            Shape::RefType { .. } => self.note(span, CSharp7, "a `ref` local or return"),
            _ => {}
        }
    }

    fn constraint(&mut self, written: Node<'_>) {
        let known = self.type_of(written).map(|ty| self.check.model.known(ty));
        match (written.text(), known) {
            ("notnull", None) => self.note(written.span(), CSharp8, "the constraint `notnull`"),
            ("unmanaged", None) => {
                self.note(written.span(), CSharp7_3, "the constraint `unmanaged`")
            }
            (_, Some(Some(Known::Enum | Known::Delegate | Known::MulticastDelegate))) => {
                self.note(written.span(), CSharp7_3, "this constraint");
            }
            _ => {}
        }
    }

    fn parameter(
        &mut self,
        span: Span,
        modifiers: Modifiers,
        passing: RefKind,
        ty: Option<Node<'_>>,
    ) {
        let model = self.check.model;
        if modifiers.contains(Modifiers::SCOPED) {
            self.note_token(span.start, "scoped", CSharp11, "`scoped`");
        }
        match (passing, ty) {
            (RefKind::None, _) => {}
            (_, None) => self.note(span, CSharp14, "a modifier on a parameter without a type"),
            (RefKind::RefReadonly, _) => {
                self.note_token(span.start, "readonly", CSharp12, "a `ref readonly` parameter");
            }
            (RefKind::In, _) => self.note(span, CSharp7_2, "an `in` parameter"),
            _ => {}
        }
        let is_collection = |ty| {
            model.definition(ty).is_some()
                && (model.span_element(ty).is_some()
                    || (model.self_and_supertypes(ty).any(|it| model.is(it, Known::IEnumerableOf))
                        && !model.is(ty, Known::String)))
        };
        if modifiers.contains(Modifiers::PARAMS)
            && self.version < CSharp13
            && ty.and_then(|ty| self.type_of(ty)).is_some_and(is_collection)
        {
            self.note(span, CSharp13, "`params` on what is no array");
        }
    }

    fn type_declaration(&mut self, node: Node<'_>, kind: TypeDeclKind) {
        let (model, header, span) = (self.check.model, Header::of(node), node.span());
        let (name, modifiers) = (header.name_span, header.modifiers);
        match kind {
            TypeDeclKind::RecordStruct => {
                self.note_token(span.start, "struct", CSharp10, "a record struct")
            }
            TypeDeclKind::Record => {
                let before_name = self.check.text[..name.start as usize].trim_end();
                if before_name.ends_with("class") {
                    self.note(name, CSharp10, "`record class`");
                }
            }
            _ if header.params.is_some() => {
                self.note_token(name.end, "(", CSharp12, "a primary constructor");
            }
            _ if node.text().ends_with(';') && !node.text().contains('}') => {
                self.note(Span::new(span.end - 1, span.end), CSharp12, "a type without braces");
            }
            _ => {}
        }
        if modifiers.contains(Modifiers::FILE) {
            self.note(name, CSharp11, "a `file` type");
        }
        if modifiers.contains(Modifiers::READONLY) {
            self.note_token(span.start, "readonly", CSharp7_2, "a `readonly` struct");
        }
        if modifiers.contains(Modifiers::REF) {
            self.note_token(span.start, "ref", CSharp7_2, "a `ref` struct");
            each(header.bases)
                .for_each(|base| self.note(base.span(), CSharp13, "an interface of a ref struct"));
        }
        if node.parent().is_some_and(is_interface) {
            self.note(name, CSharp8, "a type in an interface");
        }
        let is_attribute =
            |&ty: &crate::Ty| model.class_chain(ty).any(|it| model.is(it, Known::Attribute));
        if let Some(base) = each(header.bases).next()
            && self.version < CSharp11
            && self.check.names.cx.within.is_some_and(|own| {
                !model.type_def(own).type_params.is_empty()
                    && model.bases(own).base.as_ref().is_some_and(is_attribute)
            })
        {
            self.note(base.span(), CSharp11, "a generic attribute");
        }
    }

    fn member(&mut self, node: Node<'_>) {
        let (model, header) = (self.check.model, Header::of(node));
        let modifiers = header.modifiers;
        let name = match node.shape() {
            Shape::Field { declarators, .. } => declarators.first().map_or(node.span(), Node::span),
            _ => header.name_span,
        };
        let owner = self.check.names.cx.within.map(|owner| model.type_def(owner).kind);
        if modifiers.contains(Modifiers::REQUIRED) {
            self.note(name, CSharp11, "`required`");
        }
        if modifiers.contains(Modifiers::PRIVATE | Modifiers::PROTECTED) {
            self.note(name, CSharp7_2, "`private protected`");
        }
        if modifiers.contains(Modifiers::READONLY) && node.kind() != Kind::Field {
            self.note_token(node.span().start, "readonly", CSharp8, "a `readonly` member");
        }
        match owner {
            Some(TypeKind::Interface) => self.interface_member(node, name),
            Some(TypeKind::Struct)
                if !modifiers.intersects(Modifiers::STATIC | Modifiers::CONST) =>
            {
                self.struct_member(node, name);
            }
            _ => {}
        }
        match node.shape() {
            Shape::Method { return_type, constraints, interface, .. } => {
                let returned = last_ident(return_type).map(|ident| ident.text());
                if modifiers.contains(Modifiers::PARTIAL)
                    && (header.access().is_some() || return_type.text() != "void")
                {
                    self.note(name, CSharp9, "a partial method with access or a result");
                }
                if modifiers.contains(Modifiers::ASYNC) {
                    self.note(name, CSharp5, "`async`");
                    if matches!(returned, Some("IAsyncEnumerable" | "IAsyncEnumerator")) {
                        self.note(name, CSharp8, "an async iterator");
                    }
                }
                if let Some(clause) = constraints.first()
                    && (modifiers.contains(Modifiers::OVERRIDE) || interface.is_some())
                {
                    self.note(
                        clause.span(),
                        CSharp8,
                        "a constraint on an inherited type parameter",
                    );
                }
            }
            Shape::Property { is_event: false, .. } if modifiers.contains(Modifiers::PARTIAL) => {
                self.note_modifier(name, "partial", CSharp13);
            }
            Shape::Operator { is_checked: true, .. }
            | Shape::Conversion { is_checked: true, .. } => {
                self.note_token(node.span().start, "checked", CSharp11, "a `checked` operator");
            }
            Shape::Operator { op: OverloadedOp::UnsignedShiftRight, .. } => {
                self.note(name, CSharp11, "`>>>`");
            }
            Shape::Operator { op, .. } if op >= OverloadedOp::AddAssign => {
                self.note(name, CSharp14, "an operator that assigns");
            }
            Shape::Field { ty, .. } if ty.kind() == Kind::RefType => {
                self.note(ty.span(), CSharp11, "a `ref` field");
            }
            _ => {}
        }
        if let Some(arrow) = header.body.filter(|it| it.text().starts_with("=>")) {
            let is_special = matches!(node.kind(), Kind::Constructor | Kind::Destructor);
            self.note(arrow.span(), if is_special { CSharp7 } else { CSharp6 }, "a body with `=>`");
        }
    }

    fn interface_member(&mut self, node: Node<'_>, name: Span) {
        let header = Header::of(node);
        let modifiers = header.modifiers;
        let is_stored = matches!(node.shape(), Shape::Field { is_event: false, .. })
            && modifiers.intersects(Modifiers::STATIC | Modifiers::CONST);
        if modifiers.contains(Modifiers::STATIC | Modifiers::ABSTRACT) && header.interface.is_none()
        {
            self.note_modifier(name, "abstract", CSharp11);
        } else if modifiers.contains(Modifiers::STATIC | Modifiers::VIRTUAL) {
            self.note_modifier(name, "virtual", CSharp11);
        } else if let Some(span) = default_implementation(node).or(is_stored.then_some(name)) {
            self.note(span, CSharp8, "an implementation in an interface");
        } else {
            let words = [
                (Modifiers::PUBLIC, "public"),
                (Modifiers::INTERNAL, "internal"),
                (Modifiers::PROTECTED, "protected"),
                (Modifiers::ABSTRACT, "abstract"),
            ];
            for (_, word) in words.into_iter().filter(|&(it, _)| modifiers.contains(it)) {
                self.note_modifier(name, word, CSharp8);
            }
        }
    }

    fn struct_member(&mut self, node: Node<'_>, name: Span) {
        let has_value =
            |it: Node<'_>| matches!(it.shape(), Shape::Declarator { value: Some(_), .. });
        match node.shape() {
            Shape::Constructor { params, .. } if params.is_empty() => {
                self.note(name, CSharp10, "a struct's constructor without parameters");
            }
            Shape::Property { value: Some(_), .. } => {
                self.note(name, CSharp10, "an initializer in a struct");
            }
            Shape::Field { declarators, .. } => {
                for declarator in declarators.iter().filter(|&it| has_value(it)) {
                    self.note(declarator.span(), CSharp10, "an initializer in a struct");
                }
            }
            _ => {}
        }
    }
}

fn is_interface(node: Node<'_>) -> bool {
    matches!(node.shape(), Shape::TypeDecl { kind: TypeDeclKind::Interface, .. })
}

/// Where the compiler reports the body of an interface's member, if it has one.
pub(super) fn default_implementation(member: Node<'_>) -> Option<Span> {
    let header = Header::of(member);
    match (member.shape(), header.body) {
        (Shape::Property { .. }, Some(arrow)) => {
            let value = arrow.text().trim_start_matches("=>").trim_start();
            Some(Span::new(arrow.span().end - value.len() as u32, arrow.span().end))
        }
        (Shape::Property { accessors, .. }, None) => {
            accessors.iter().find(|&it| Header::of(it).body.is_some()).map(Node::span)
        }
        (_, body) => body.map(|_| header.name_span),
    }
}
