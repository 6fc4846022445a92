//! Syntax that is newer than the project's language version.
//!
//! [`Uses`] goes through the syntax of a site and notes each feature that it finds. The files
//! beside this one have its methods for declarations, and for code.

use sharpsight_syntax::{Kind, LanguageVersion, Node, Shape, Span};

use super::Rule;
use super::versions::{Feature, require, spelled, version};
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::{BodyKind, Premise, Ty};

pub(super) const RULES: &[Rule] = &[Rule::Body(newer_syntax)];

problems! {
    /// `@$"{name}"`
    VerbatimBeforeDollar {} => {
        code: Error(8401),
        premise: Premise::Settings,
        message: "before C# 8, write `$@` and not `@$`",
    }

    /// `interface IPriced { public int Price(); }`, before C# 8.
    NewerModifier { modifier: &'static str, since: String } => {
        code: Error(8703),
        premise: Premise::Settings,
        message: "`{modifier}` is allowed here only since C# {since}; raise LangVersion",
    }

    /// A line break between the braces of `$"{name}"`.
    BrokenInterpolation {} => {
        code: Error(8967),
        premise: Premise::Settings,
        message: "before C# 11, an interpolation must stay on one line",
    }
}

/// The features that one site uses and the project lacks.
pub(super) struct Uses<'c, 'a> {
    pub check: &'c mut BodyCheck<'a>,
    pub version: LanguageVersion,
}

fn newer_syntax(check: &mut BodyCheck<'_>) {
    let version = version(check);
    if version >= LanguageVersion::LATEST {
        return;
    }
    let written = own_syntax(check);
    let mut uses = Uses { check, version };
    for node in written {
        uses.declaration(node);
        uses.type_syntax(node);
        uses.statement(node);
        uses.expression(node);
        uses.pattern(node);
    }
}

/// The syntax that belongs to a site and to no other, parents first.
pub(in crate::check) fn own_syntax<'a>(check: &BodyCheck<'a>) -> Vec<Node<'a>> {
    let declaration = check.tree.node(check.site.place.node);
    let parts = |kinds: &'static [Kind]| {
        let parts = declaration.children().filter(move |part| kinds.contains(&part.kind()));
        parts.flat_map(Node::descendants)
    };
    match check.site.kind {
        BodyKind::Directives => std::iter::once(declaration)
            .chain(parts(&[Kind::UsingDirective, Kind::Attribute]))
            .collect(),
        BodyKind::Header => {
            let is_own = |node: Node<'_>| node == declaration || !is_other_site(node);
            declaration.descendants_where(is_own).filter(|&node| is_own(node)).collect()
        }
        BodyKind::TopLevel => parts(&[Kind::GlobalStatement]).collect(),
        BodyKind::Code { .. } | BodyKind::Initializer => {
            let code = check.code.into_iter().flat_map(Node::descendants);
            parts(&[Kind::ConstructorInitializer]).chain(code).collect()
        }
        BodyKind::Doc { .. } => Vec::new(),
    }
}

/// Whether a node in a declaration is a member, a body or an initializer.
fn is_other_site(node: Node<'_>) -> bool {
    let Some(parent) = node.parent() else { return false };
    match parent.shape() {
        Shape::TypeDecl { members, .. } | Shape::Extension { members, .. } => {
            members.first().is_some_and(|first| first.span().start <= node.span().start)
        }
        Shape::Declarator { .. } => parent.parent().is_some_and(|it| it.kind() == Kind::Field),
        Shape::EnumMember { value, .. } => value == Some(node),
        Shape::Property { body, value, .. } => body == Some(node) || value == Some(node),
        Shape::Constructor { initializer, body, .. } => {
            initializer == Some(node) || body == Some(node)
        }
        Shape::Method { body, .. }
        | Shape::Destructor { body, .. }
        | Shape::Operator { body, .. }
        | Shape::Conversion { body, .. }
        | Shape::Accessor { body, .. } => body == Some(node),
        _ => false,
    }
}

impl Uses<'_, '_> {
    pub fn note(&mut self, span: Span, since: LanguageVersion, what: &'static str) {
        require(self.check, span, Feature { since, what });
    }

    /// Notes a feature at the first `token` of the text from an offset on.
    pub fn note_token(
        &mut self,
        from: u32,
        token: &str,
        since: LanguageVersion,
        what: &'static str,
    ) {
        if self.version < since {
            let start = from + self.check.text[from as usize..].find(token).unwrap_or(0) as u32;
            self.note(Span::new(start, start + token.len() as u32), since, what);
        }
    }

    pub fn note_modifier(&mut self, span: Span, modifier: &'static str, since: LanguageVersion) {
        if self.version < since {
            self.check.report(span, NewerModifier { modifier, since: spelled(since) });
        }
    }

    /// What the syntax of a type means, unless that is unknown.
    pub fn type_of(&self, written: Node<'_>) -> Option<Ty> {
        Some(self.check.names.quiet().ty(written)).filter(|&ty| !self.check.model.is_unknown(ty))
    }
}
