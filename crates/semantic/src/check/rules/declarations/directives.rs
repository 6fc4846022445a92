//! `using` directives and namespace declarations.

use sharpsight_syntax::{Kind, List, Node, Shape, TypeDeclKind};

use super::Rule;
use super::written::token_at;
use crate::check::declarations::FileCheck;
use crate::check::problem::problems;
use crate::declared::Header;
use crate::names::{Meaning, Names};
use crate::{FileId, Name, Premise, Ty};

pub(super) const RULES: &[Rule] = &[Rule::File(of_file)];

problems! {
    /// `using System; using System;`
    RepeatedUsing { target: String } => {
        code: Warning(105),
        premise: Premise::Types,
        message: "there is already a `using` of {target} here",
    }

    /// `using System.Math;`
    UsingOfType { ty: Ty } => {
        code: Error(138),
        premise: Premise::Types,
        message: "{ty} is a type, not a namespace; write `using static`",
    }

    /// `using static System.IO;`
    StaticUsingOfNamespace { name: Name } => {
        code: Error(7007),
        premise: Premise::Types,
        message: "{name} is a namespace, not a type; remove `static`",
    }

    /// `using Id = int; using Id = long;`
    RepeatedAlias { name: Name } => {
        code: Error(1537),
        premise: Premise::Types,
        message: "there is already an alias {name} here",
    }

    /// `using global = System;`
    AliasNamedGlobal {} => {
        code: Warning(440),
        premise: Premise::Types,
        message: "`global::` never means this alias; rename it",
    }

    /// `using static Numbers = System.Math;`
    StaticAlias { name: Name } => {
        code: Error(8085),
        premise: Premise::Types,
        message: "the alias {name} cannot be `using static`",
    }

    /// `namespace Shop { global using System; }`
    GlobalUsingInNamespace {} => {
        code: Error(8914),
        premise: Premise::Types,
        message: "a `global using` cannot be inside a namespace",
    }

    /// `using System; global using System.IO;`
    GlobalUsingAfterPlain {} => {
        code: Error(8915),
        premise: Premise::Types,
        message: "a `global using` must come before the other `using`s",
    }

    /// `using Note = string?;`
    NullableReferenceAlias { name: Name } => {
        code: Error(9132),
        premise: Premise::Types,
        message: "the alias {name} cannot be of a nullable reference type; remove the `?`",
    }

    /// `namespace Shop { int count; }`
    MemberInNamespace {} => {
        code: Error(116),
        premise: Premise::Types,
        message: "a field, method or other member must be inside a type",
    }

    /// `namespace Shop; namespace Stock;`
    SecondFileScopedNamespace {} => {
        code: Error(8954),
        premise: Premise::Types,
        message: "a file can have only one file-scoped namespace",
    }

    /// `namespace Shop; namespace Stock { }`
    MixedNamespaces {} => {
        code: Error(8955),
        premise: Premise::Types,
        message: "a file cannot have both a file-scoped namespace and one with braces",
    }

    /// `class Cart { } namespace Shop;`
    LateFileScopedNamespace {} => {
        code: Error(8956),
        premise: Premise::Types,
        message: "a file-scoped namespace must come before all types and members",
    }

    /// `namespace global::Shop { }`
    AliasInNamespaceName {} => {
        code: Error(7000),
        premise: Premise::Types,
        message: "the name of a namespace cannot have an alias",
    }

    /// `namespace Shop<T> { }`
    GenericNamespace {} => {
        code: Error(7002),
        premise: Premise::Types,
        message: "a namespace cannot have type parameters",
    }

    /// `public namespace Shop { }`
    ModifiedNamespace {} => {
        code: Error(1671),
        premise: Premise::Types,
        message: "a namespace takes no modifiers or attributes",
    }

    /// `class Cart { } int Count => 0;`
    TypeClosedEarly { name: Name } => {
        code: Error(1519),
        premise: Premise::Types,
        message: "this `}}` ends {name}, but more members follow it",
    }

    /// `using Cart = Old.Cart; class Cart { }`, where `Cart` is then used.
    AliasBesideType { name: Name } => {
        code: Error(576),
        premise: Premise::Types,
        message: "{name} is both an alias and a type of the same namespace; rename the alias",
    }
}

fn of_file(check: &mut FileCheck<'_>) {
    let (model, file) = (check.model, check.place.file);
    let names = model.names_at(check.place, None);
    for (scope, declared) in (0..).zip(&model.file_outline(file).scopes) {
        let Some(node) = declared.node.map(|id| check.tree.node(id)) else { continue };
        if let Shape::CompilationUnit { usings, members, .. }
        | Shape::Namespace { usings, members, .. } = node.shape()
        {
            check_usings(check, names.in_usings_of(file, scope), usings);
            check_members(check, node, members);
        }
    }
}

fn check_usings(check: &mut FileCheck<'_>, mut names: Names<'_>, usings: List<'_>) {
    let model = check.model;
    let (mut imported, mut aliases) = (Vec::new(), Vec::new());
    let (mut follows_plain, mut is_order_reported) = (false, false);
    for directive in usings {
        let Shape::UsingDirective { is_global, is_static, alias, target } = directive.shape()
        else {
            continue;
        };
        if is_global && !is_order_reported && (follows_plain || names.scope > 0) {
            is_order_reported = true;
            if names.scope > 0 {
                check.report(directive.span(), GlobalUsingInNamespace {});
            } else {
                check.report(directive.span(), GlobalUsingAfterPlain {});
            }
        }
        follows_plain |= !is_global;
        let meaning = names.namespace_or_type(target);
        if let Some(alias) = alias {
            let (span, name) = (alias.span(), alias.name());
            let is_global_elsewhere = || {
                let globals = names.global_imports();
                let count = globals.aliases.iter().filter(|(other, _)| *other == name).count();
                names.scope == 0 && !is_global && count > 0
            };
            if aliases.contains(&name) || is_global_elsewhere() {
                check.report(span, RepeatedAlias { name });
            }
            aliases.push(name);
            if is_static {
                check.report(span, StaticAlias { name });
            }
            if name == "global" {
                check.report(span, AliasNamedGlobal {});
            }
            if let (Meaning::Type(ty), Kind::NullableType) = (meaning, target.kind())
                && model.is_reference_type(ty)
            {
                let mark = token_at(check.tree, target.span().end - 1).1;
                check.report(mark, NullableReferenceAlias { name });
            }
            continue;
        }
        match meaning {
            Meaning::Type(ty) if model.unknown_within(ty).is_some() => {}
            Meaning::Type(ty) if !is_static => check.report(target.span(), UsingOfType { ty }),
            Meaning::Namespace(namespace) if is_static => {
                check.report(target.span(), StaticUsingOfNamespace { name: namespace.name });
            }
            _ if !imported.contains(&meaning) => imported.push(meaning),
            _ if names.scope == 0 && is_global_in_another_file(&names, meaning) => {}
            _ => check.report(target.span(), RepeatedUsing { target: target.text().to_owned() }),
        }
    }
}

/// The compiler does not warn of any `using` that repeats a global one of another file.
fn is_global_in_another_file(names: &Names<'_>, meaning: Meaning) -> bool {
    let files = (0..).zip(&names.cx.compilation.input.files);
    files.filter(|&(index, _)| index != names.file.index).any(|(index, tree)| {
        let mut there = names.in_usings_of(FileId { index, ..names.file }, 0);
        tree.root().children().any(|node| match node.shape() {
            Shape::UsingDirective { is_global: true, alias: None, target, .. } => {
                there.namespace_or_type(target) == meaning
            }
            _ => false,
        })
    })
}

/// The compiler takes the members that follow a type for that type's, and blames its brace.
fn check_members(check: &mut FileCheck<'_>, container: Node<'_>, members: List<'_>) {
    let mut open_type: Option<Node<'_>> = None;
    for (position, member) in members.iter().enumerate() {
        let header = Header::of(member);
        let is_stray = !matches!(
            member.kind(),
            Kind::Namespace
                | Kind::TypeDecl
                | Kind::Delegate
                | Kind::GlobalStatement
                | Kind::Extension
        );
        if let Some(ty) = open_type.filter(|_| is_stray) {
            let brace = token_at(check.tree, ty.span().end - 1).1;
            return check.report(brace, TypeClosedEarly { name: Header::of(ty).name() });
        }
        open_type = Some(member).filter(|&it| has_braced_members(it));
        match member.shape() {
            Shape::Namespace { name, file_scoped, .. } => {
                check_namespace_name(check, member, name);
                match (container.shape(), file_scoped) {
                    (Shape::Namespace { file_scoped: true, .. }, true) => {
                        check.report(name.span(), SecondFileScopedNamespace {});
                    }
                    (Shape::Namespace { file_scoped: outer, .. }, _) if outer != file_scoped => {
                        check.report(name.span(), MixedNamespaces {});
                    }
                    (_, true) if position > 0 => {
                        check.report(name.span(), LateFileScopedNamespace {});
                    }
                    _ => {}
                }
            }
            Shape::Field { declarators, .. } => {
                for declarator in declarators {
                    check.report(Header::of(declarator).name_span, MemberInNamespace {});
                }
            }
            Shape::Method { .. }
            | Shape::Property { .. }
            | Shape::Constructor { .. }
            | Shape::Destructor { .. }
            | Shape::Operator { .. }
            | Shape::Conversion { .. } => check.report(header.name_span, MemberInNamespace {}),
            _ => {}
        }
    }
}

fn has_braced_members(node: Node<'_>) -> bool {
    matches!(node.shape(), Shape::TypeDecl { kind, .. } if kind != TypeDeclKind::Enum)
        && node.text().ends_with('}')
}

fn check_namespace_name(check: &mut FileCheck<'_>, namespace: Node<'_>, name: Node<'_>) {
    let (first, span) = token_at(check.tree, namespace.span().start);
    if first != "namespace" {
        check.report(span, ModifiedNamespace {});
    }
    for part in name.descendants() {
        match part.shape() {
            Shape::AliasQualified { .. } => check.report(name.span(), AliasInNamespaceName {}),
            Shape::Name { type_args, .. } if !type_args.is_empty() => {
                check.report(part.span(), GenericNamespace {});
            }
            _ => {}
        }
    }
}
