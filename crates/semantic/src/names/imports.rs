//! What the `using` directives of a file or namespace declaration bring into scope.

use std::borrow::Cow;

use sharpsight_syntax::{List, Node, Shape};

use super::{Found, Meaning, Names};
use crate::lazy::cyclic;
use crate::model::Cx;
use crate::{FileId, Name, NamespaceRef, Ty};

#[derive(Clone, Debug, Default)]
pub(crate) struct Imports {
    pub namespaces: Vec<NamespaceRef>,
    pub statics: Vec<Ty>,
    pub aliases: Vec<(Name, Meaning)>,
    /// The namespaces that nothing declares.
    pub unknown: Vec<Name>,
}

fn usings_of(node: Node<'_>) -> Option<List<'_>> {
    match node.shape() {
        Shape::CompilationUnit { usings, .. } | Shape::Namespace { usings, .. } => Some(usings),
        _ => None,
    }
}

impl<'m> Names<'m> {
    /// What the directives of one of the file's scopes import. Scope 0 is the file itself, and has
    /// the compilation's global usings too.
    pub fn imports(&self, index: u32) -> Cow<'m, Imports> {
        let m = self.cx.m;
        let scope = &m.file_outline(self.file).scopes[index as usize];
        cyclic(&scope.imports, || {
            let mut imports =
                if index == 0 { self.global_imports().into_owned() } else { Imports::default() };
            if let Some(node) = scope.node {
                self.in_usings_of(self.file, index).import(
                    m.tree(self.file).node(node),
                    false,
                    &mut imports,
                );
            }
            imports
        })
    }

    /// Whether a type in source, found in the namespace of a scope, has the name of one of that
    /// scope's aliases. The name then means neither.
    pub(super) fn is_also_alias(&self, index: u32, name: Name, found: Found) -> bool {
        let m = self.cx.m;
        matches!(found, Found::Definition { def, .. } if m.is_source(def))
            && m.outline(self.file.compilation).aliases.contains(&name)
            && !(self.in_using && index == self.scope)
            && self.imports(index).aliases.iter().any(|(alias, _)| *alias == name)
    }

    /// Whether a name is ambiguous because an alias and a type beside it both have it.
    pub fn is_contested_alias(&self, name: Name) -> bool {
        self.scopes().any(|(index, scope)| {
            let found = self.in_namespace(NamespaceRef::global(scope.name), name, 0);
            found.is_some_and(|found| self.is_also_alias(index, name, found))
        })
    }

    /// What the `global using`s of all files import.
    pub fn global_imports(&self) -> Cow<'m, Imports> {
        let compilation = self.cx.compilation;
        cyclic(&compilation.global_imports, || {
            let mut imports = Imports::default();
            for (index, tree) in (0..).zip(&compilation.input.files) {
                self.in_usings_of(FileId { index, ..self.file }, 0).import(
                    tree.root(),
                    true,
                    &mut imports,
                );
            }
            imports
        })
    }

    /// The scope in which the `using` directives of a declaration are bound.
    pub fn in_usings_of(&self, file: FileId, scope: u32) -> Names<'m> {
        let (type_params, assumed_struct) = Default::default();
        let cx = Cx { within: None, ignores_access: false, ..self.cx };
        Names {
            cx,
            file,
            scope,
            in_header: false,
            in_using: true,
            type_params,
            assumed_struct,
            mentions: None,
        }
    }

    fn import(&mut self, declaration: Node<'_>, global: bool, imports: &mut Imports) {
        for directive in usings_of(declaration).into_iter().flatten() {
            let Shape::UsingDirective { is_global, is_static, alias, target } = directive.shape()
            else {
                continue;
            };
            if is_global != global {
                continue;
            }
            match (alias, self.namespace_or_type(target)) {
                (Some(alias), meaning) => imports.aliases.push((alias.name(), meaning)),
                (None, Meaning::Type(ty)) if is_static && !imports.statics.contains(&ty) => {
                    imports.statics.push(ty)
                }
                (None, Meaning::Namespace(namespace))
                    if !imports.namespaces.contains(&namespace) =>
                {
                    imports.namespaces.push(namespace)
                }
                (None, Meaning::Type(ty)) if !is_static => {
                    imports.unknown.push(self.cx.m.display(ty, crate::Qualify::Namespaces).into())
                }
                _ => {}
            }
        }
    }
}
