//! Bodies that are missing, and bodies that are forbidden.

use sharpsight_syntax::{Kind, Modifiers as M, Node, Shape, Span};

use super::Rule;
use super::written::{Report, WrittenMember};
use crate::check::declarations::DeclarationCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::{MemberId, MemberKind, Name, Premise};

pub(super) const RULES: &[Rule] = &[Rule::Member(of_member)];

problems! {
    /// `public abstract void Clear() { }`
    AbstractWithBody { member: MemberId } => {
        code: Error(500),
        premise: Premise::Types,
        message: "{member} is abstract, so it cannot have a body",
    }

    /// `public void Clear();`
    MissingBody { member: MemberId } => {
        code: Error(501),
        premise: Premise::Types,
        message: "{member} needs a body, since it is not abstract, extern or partial",
    }

    /// `extern void Clear() { }`
    ExternWithBody { name: Name } => {
        code: Error(179),
        premise: Premise::Types,
        message: "{name} is extern, so it cannot have a body",
    }

    /// `static extern void Beep();`
    ExternWithoutAttribute { name: Name } => {
        code: Warning(626),
        premise: Premise::Types,
        message: "{name} is extern, and no attribute such as DllImport says where its code is",
    }

    /// `extern Cart();`
    ExternConstructorWithoutAttribute { name: Name } => {
        code: Warning(824),
        premise: Premise::Types,
        message: "the constructor of {name} is extern, and no attribute says where its code is",
    }

    /// `void Clear();` in a block.
    LocalFunctionWithoutBody { name: Name } => {
        code: Error(8112),
        premise: Premise::Types,
        message: "{name} needs a body, since it is not `static extern`",
    }
}

fn of_member(check: &mut DeclarationCheck<'_>, id: MemberId) {
    let written = WrittenMember::of(check, id);
    let span = check.name_span;
    match written.member.kind {
        MemberKind::Field | MemberKind::Property | MemberKind::Indexer => {}
        MemberKind::Event => {
            if written.node.kind() == Kind::Field {
                check_function(check, &written, written.node, span);
            }
        }
        _ => {
            check_function(check, &written, written.node, span);
            let is_excused = written.has(M::ABSTRACT | M::EXTERN | M::ASYNC)
                || written.header.modifiers.contains(M::PARTIAL);
            if written.header.body.is_none() && !is_excused {
                check.report(span, MissingBody { member: id });
            }
        }
    }
}

/// Checks the code of a member, or of one of its accessors, against `abstract` and `extern`.
pub(super) fn check_function(
    check: &mut DeclarationCheck<'_>,
    written: &WrittenMember<'_>,
    function: Node<'_>,
    span: Span,
) {
    if written.has(M::ABSTRACT) == written.has(M::EXTERN) {
        return;
    }
    let (model, header) = (check.model, Header::of(function));
    let is_constructor = written.member.kind == MemberKind::Constructor;
    let name = if is_constructor { written.owner.name } else { written.member.name };
    if header.body.is_some() {
        if written.has(M::ABSTRACT) {
            check.report(span, AbstractWithBody { member: written.id });
        } else {
            check.report(span, ExternWithBody { name });
        }
        return;
    }
    // The other half of a partial member may have the attribute, and COM supplies all the code of
    // an imported class.
    let is_explained = has_attributes(&header)
        || matches!(function.shape(), Shape::Constructor { initializer: Some(_), .. })
        || written.has(M::ABSTRACT | M::PARTIAL)
        || model.type_has_attribute(written.member.owner, "ComImport");
    match (is_explained, is_constructor) {
        (true, _) => {}
        (false, true) => check.report(span, ExternConstructorWithoutAttribute { name }),
        (false, false) => check.report(span, ExternWithoutAttribute { name }),
    }
}

pub(super) fn of_local_function(check: &mut impl Report, header: &Header<'_>) {
    let (span, name) = (header.name_span, header.name());
    let is_extern = header.modifiers.contains(M::EXTERN);
    if header.body.is_some() {
        if is_extern {
            check.report(span, ExternWithBody { name });
        }
        return;
    }
    if !header.modifiers.contains(M::STATIC | M::EXTERN) {
        check.report(span, LocalFunctionWithoutBody { name });
    }
    if is_extern && !has_attributes(header) {
        check.report(span, ExternWithoutAttribute { name });
    }
}

pub(super) fn has_attributes(header: &Header<'_>) -> bool {
    each(header.attributes).next().is_some()
}
