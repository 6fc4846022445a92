//! What is wrong by its syntax alone, wherever it stands: in the outline of a file, or in a body
//! that the outline skips.

use sharpsight_syntax::{Ident, Kind, Modifiers, Node, PredefinedType, Shape, Tree};

use super::modifiers::check_spelling;
use super::written::Report;
use super::{Rule, bodies, parameter_lists, type_parameters};
use crate::bind::is_reserved_element_name;
use crate::check::bodies::BodyCheck;
use crate::check::declarations::FileCheck;
use crate::check::problem::problems;
use crate::check::rules::values::tuples::{
    DuplicateElementName, MisplacedItemName, ReservedElementName,
};
use crate::declared::Header;
use crate::types::elements::item_position;
use crate::{Name, Premise};

pub(super) const RULES: &[Rule] = &[Rule::File(in_outline), Rule::Body(in_skipped_body)];

problems! {
    /// `const int Limit;`
    ConstantWithoutValue { name: Name } => {
        code: Error(145),
        premise: Premise::Types,
        message: "the constant {name} needs a value",
    }

    /// `List<void> all;`
    VoidAsType {} => {
        code: Error(1547),
        premise: Premise::Types,
        message: "`void` is no type here; it only says that a function returns nothing",
    }

    /// `class cart { }`
    LowerCaseTypeName { name: Name } => {
        code: Warning(8981),
        premise: Premise::Types,
        message: "{name} has only small letters, so it may become a keyword; give it a capital",
    }

    /// `class record { }`
    TypeNamedRecord {} => {
        code: Warning(8860),
        premise: Premise::Types,
        message: "a type named record can be taken for the keyword; rename it",
    }

    /// `class required { }`
    TypeNamedRequired {} => {
        code: Error(9029),
        premise: Premise::Types,
        message: "a type or alias cannot be named required",
    }

    /// `class file { }`
    TypeNamedFile {} => {
        code: Error(9056),
        premise: Premise::Types,
        message: "a type or alias cannot be named file",
    }

    /// `class scoped { }`
    TypeNamedScoped {} => {
        code: Error(9062),
        premise: Premise::Types,
        message: "a type or alias cannot be named scoped",
    }

    /// `class extension { }`
    TypeNamedExtension {} => {
        code: Error(9306),
        premise: Premise::Types,
        message: "a type or alias cannot be named extension",
    }

    /// `int[3] sizes;`
    SizeInType {} => {
        code: Error(270),
        premise: Premise::Types,
        message: "the size of an array is no part of its type; give it after `new`",
    }
}

fn in_outline(check: &mut FileCheck<'_>) {
    in_tree(check, check.tree);
}

fn in_skipped_body(check: &mut BodyCheck<'_>) {
    if let Some(code) = check.code.filter(|code| !std::ptr::eq(code.tree(), check.tree)) {
        in_tree(check, code.tree());
    }
}

fn in_tree(check: &mut impl Report, tree: &Tree) {
    for node in tree.nodes() {
        match node.kind() {
            Kind::TypeDecl | Kind::Delegate | Kind::Method | Kind::Extension => {
                let header = Header::of(node);
                parameter_lists::check_list(check, node);
                type_parameters::check_list(check, node, &header);
                if let (Kind::TypeDecl | Kind::Delegate, Some(name)) = (node.kind(), header.ident) {
                    check_type_name(check, tree, name);
                }
            }
            Kind::LocalFunction => {
                let header = Header::of(node);
                parameter_lists::check_list(check, node);
                type_parameters::check_list(check, node, &header);
                bodies::of_local_function(check, &header);
                check_spelling(check, node, header.name_span, Modifiers::empty());
            }
            Kind::Constructor
            | Kind::Operator
            | Kind::Conversion
            | Kind::Property
            | Kind::Lambda => {
                parameter_lists::check_list(check, node);
            }
            Kind::Field | Kind::LocalDeclaration => check_variables(check, node),
            Kind::TupleType => check_element_names(check, node),
            Kind::Parameter => {
                if let Shape::Parameter { ty: Some(ty), .. } = node.shape() {
                    check_sizes(check, ty);
                }
            }
            Kind::Predefined => check_void(check, node),
            Kind::TypeParameter | Kind::UsingDirective => {
                if let Shape::TypeParameter { name, .. }
                | Shape::UsingDirective { alias: Some(name), .. } = node.shape()
                {
                    check_type_name(check, tree, name);
                }
            }
            _ => {}
        }
    }
}

fn check_type_name(check: &mut impl Report, tree: &Tree, name: Ident<'_>) {
    use sharpsight_syntax::LanguageVersion::{CSharp9, CSharp11, CSharp14};
    let (span, version) = (name.span(), tree.language_version());
    match name.text() {
        text if text.is_empty() || !text.bytes().all(|letter| letter.is_ascii_lowercase()) => {}
        "record" if version >= CSharp9 => check.report(span, TypeNamedRecord {}),
        "required" if version >= CSharp11 => check.report(span, TypeNamedRequired {}),
        "file" if version >= CSharp11 => check.report(span, TypeNamedFile {}),
        "scoped" if version >= CSharp11 => check.report(span, TypeNamedScoped {}),
        "extension" if version >= CSharp14 => check.report(span, TypeNamedExtension {}),
        _ => check.report(span, LowerCaseTypeName { name: name.name() }),
    }
}

fn check_variables(check: &mut impl Report, declaration: Node<'_>) {
    let (Shape::Field { modifiers, ty, declarators, .. }
    | Shape::LocalDeclaration { modifiers, ty, declarators }) = declaration.shape()
    else {
        return;
    };
    check_sizes(check, ty);
    for declarator in declarators.iter().filter(|_| modifiers.contains(Modifiers::CONST)) {
        if let Shape::Declarator { name, value: None, .. } = declarator.shape() {
            check.report(name.span(), ConstantWithoutValue { name: name.name() });
        }
    }
}

fn check_sizes(check: &mut impl Report, ty: Node<'_>) {
    let Shape::ArrayType { ranks, .. } = ty.shape() else { return };
    for rank in ranks.iter().filter(|rank| rank.children().len() > 0) {
        check.report(rank.span(), SizeInType {});
    }
}

/// A member or a parameter of type `void` has a problem of its own.
fn check_void(check: &mut impl Report, node: Node<'_>) {
    if !matches!(node.shape(), Shape::Predefined { ty: PredefinedType::Void }) {
        return;
    }
    // Nearly every `void` is followed by a name and its parameters, and needs no look at its parent.
    let tree = node.tree();
    let rest = &tree.text()[node.span().end as usize..];
    let next_mark = rest.trim_start_matches(|it: char| it.is_alphanumeric() || " _.".contains(it));
    if next_mark.starts_with(['(', '<', '*']) {
        return;
    }
    let is_misplaced = |parent: Node<'_>| {
        use Kind::*;
        matches!(
            parent.kind(),
            Name | ArrayType
                | NullableType
                | TupleTypeElement
                | LocalDeclaration
                | Declaration
                | RefType
                | Default
                | SizeOf
                | Cast
                | ObjectCreation
                | As
                | UsingDirective
        )
    };
    if node.parent().is_some_and(is_misplaced) {
        check.report(node.span(), VoidAsType {});
    }
}

fn check_element_names(check: &mut impl Report, tuple: Node<'_>) {
    let mut seen = Vec::new();
    for (index, element) in tuple.children().enumerate() {
        let Shape::TupleTypeElement { name: Some(ident), .. } = element.shape() else { continue };
        let (span, name) = (ident.span(), ident.name());
        if let Some(own) = item_position(&name).filter(|&own| own != index) {
            check.report(span, MisplacedItemName { name, position: own + 1 });
        } else if is_reserved_element_name(name) && item_position(&name).is_none() {
            check.report(span, ReservedElementName { name });
        } else if seen.contains(&name) {
            check.report(span, DuplicateElementName { name });
        }
        seen.push(name);
    }
}
