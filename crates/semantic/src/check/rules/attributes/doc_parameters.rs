//! The `param` and `typeparam` tags of a doc comment, and the references to what they describe.

use sharpsight_syntax::{AccessorKind, DocTarget, Ident, Node, Span};

use super::written::written_accessors;
use crate::check::declarations::FileCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::{Model, Name, Premise, Symbol, TypeKind};

problems! {
    /// `/// <param name="item"/><param name="item"/>`
    RepeatedParam { name: Name } => {
        code: Warning(1571),
        premise: Premise::Types,
        message: "{name} has a param tag already",
    }

    /// `/// <param name="item"/>` before `void Clear()`.
    NoSuchParam { name: String } => {
        code: Warning(1572),
        premise: Premise::Types,
        message: "there is no parameter {name} for this param tag",
    }

    /// `/// <param name="item"/>` before `void Add(int item, int count)`.
    MissingParam { name: Name } => {
        code: Warning(1573),
        premise: Premise::Types,
        message: "{name} has no param tag, though the doc comment has others",
    }

    /// `/// <typeparam name="T"/><typeparam name="T"/>`
    RepeatedTypeParam { name: Name } => {
        code: Warning(1710),
        premise: Premise::Types,
        message: "{name} has a typeparam tag already",
    }

    /// `/// <typeparam name="T"/>` before `class Cart`.
    NoSuchTypeParam { name: String } => {
        code: Warning(1711),
        premise: Premise::Types,
        message: "there is no type parameter {name} for this typeparam tag",
    }

    /// `/// <typeparam name="K"/>` before `class Map<K, V>`.
    MissingTypeParam { name: Name } => {
        code: Warning(1712),
        premise: Premise::Types,
        message: "{name} has no typeparam tag, though the doc comment has others",
    }

    /// `/// <paramref name="item"/>` before `void Clear()`.
    NoSuchParamRef { name: String } => {
        code: Warning(1734),
        premise: Premise::Types,
        message: "there is no parameter {name} to refer to",
    }

    /// `/// <typeparamref name="T"/>` before `class Cart`.
    NoSuchTypeParamRef { name: String } => {
        code: Warning(1735),
        premise: Premise::Types,
        message: "there is no type parameter {name} to refer to",
    }
}

/// The parameters or the type parameters of a declaration, and which of them have a tag so far.
struct Described<'t> {
    declared: Vec<Ident<'t>>,
    /// What else a tag may name.
    others: Vec<Name>,
    tagged: Vec<Name>,
    has_tags: bool,
}

impl<'t> Described<'t> {
    fn new(nodes: impl Iterator<Item = Node<'t>>, others: Vec<Name>) -> Self {
        let declared = nodes.filter_map(|node| Header::of(node).ident);
        let declared = declared.filter(|ident| !ident.is_missing()).collect();
        Described { declared, others, tagged: Vec::new(), has_tags: false }
    }

    /// XML has no keywords, so `@event` names nothing.
    fn declares(&self, written: Ident<'_>) -> bool {
        !written.text().starts_with('@')
            && self.declared.iter().any(|it| it.name() == written.name())
    }

    /// Notes a tag, and gives whether it is the second for its name.
    fn is_repeated(&mut self, name: Name) -> bool {
        let is_repeated = self.tagged.contains(&name);
        self.tagged.push(name);
        is_repeated
    }

    fn untagged(&self) -> impl Iterator<Item = Ident<'t>> {
        self.declared
            .iter()
            .copied()
            .filter(|it| self.has_tags && !self.tagged.contains(&it.name()))
    }
}

/// Checks the well-formed doc comment of a declaration.
pub(super) fn check_parameters(check: &mut FileCheck<'_>, symbol: Symbol, syntax: Node<'_>) {
    let (model, tree, header) = (check.model, check.tree, Header::of(syntax));
    let comments = tree.doc_comments_before(syntax.span().start);
    let mut parameters =
        Described::new(each(header.params), other_parameters(model, symbol, syntax));
    let around = model.owner_of(symbol).into_iter().flat_map(|id| &model.type_def(id).type_params);
    let around = around.map(|&id| model.type_param(id).name).collect();
    let mut type_parameters = Described::new(each(header.type_params), around);

    let first_at = comments.last().map_or(0, |comment| comment.span.start);
    let references = tree.doc_references_before(syntax.span().start);
    for reference in references.filter(|reference| reference.value.start >= first_at) {
        let (span, tag) = (reference.value, start_of_attribute(tree.text(), reference.value));
        let name = tree.text()[span.range()].to_owned();
        match reference.target {
            DocTarget::Parameter(ident) => {
                parameters.has_tags |= reference.describes;
                let exists =
                    parameters.declares(ident) || parameters.others.contains(&ident.name());
                match (exists, reference.describes) {
                    (false, true) => check.report(span, NoSuchParam { name }),
                    (false, false) => check.report(span, NoSuchParamRef { name }),
                    (true, true) if parameters.is_repeated(ident.name()) => {
                        check.report(tag, RepeatedParam { name: ident.name() });
                    }
                    (true, _) => {}
                }
            }
            DocTarget::TypeParameter(ident) => {
                type_parameters.has_tags = true;
                if !type_parameters.declares(ident) {
                    check.report(span, NoSuchTypeParam { name });
                } else if type_parameters.is_repeated(ident.name()) {
                    check.report(tag, RepeatedTypeParam { name: ident.name() });
                }
            }
            DocTarget::TypeParameterRef(ident) => {
                if !type_parameters.declares(ident)
                    && !type_parameters.others.contains(&ident.name())
                {
                    check.report(span, NoSuchTypeParamRef { name });
                }
            }
            DocTarget::Cref(_) => {}
        }
    }
    // The other tags may be in an included file, or on another part of the type.
    let has_parts = matches!(symbol, Symbol::Type(id) if model.parts(id).len() > 1);
    if has_parts || comments.iter().any(|comment| comment.text.contains("<include")) {
        return;
    }
    for ident in parameters.untagged() {
        check.report(ident.span(), MissingParam { name: ident.name() });
    }
    for ident in type_parameters.untagged() {
        check.report(ident.span(), MissingTypeParam { name: ident.name() });
    }
}

/// The parameters that a declaration has without listing them: a setter's `value`, the receiver of
/// its extension block, those in another part of the type, or those of the other half of a member.
fn other_parameters(model: &Model, symbol: Symbol, syntax: Node<'_>) -> Vec<Name> {
    let is_setter =
        |&(kind, _): &(AccessorKind, Span)| matches!(kind, AccessorKind::Set | AccessorKind::Init);
    let mut names =
        Vec::from_iter(written_accessors(syntax).iter().any(is_setter).then(|| "value".into()));
    let block = model.owner_of(symbol).filter(|&id| model.type_def(id).kind == TypeKind::Extension);
    names.extend(block.map(|id| model.receiver(id).name));
    let other = match symbol {
        Symbol::Type(id) if model.parts(id).len() > 1 => model.primary_constructor(id),
        Symbol::Member(id) => Some(model.defining_part(id)).filter(|&defining| defining != id),
        _ => None,
    };
    names
        .extend(other.into_iter().flat_map(|id| &model.signature(id).parameters).map(|it| it.name));
    names
}

fn start_of_attribute(text: &str, value: Span) -> Span {
    let start = text[..value.start as usize].rfind("name").map_or(value.start, |at| at as u32);
    Span::new(start, value.end)
}
