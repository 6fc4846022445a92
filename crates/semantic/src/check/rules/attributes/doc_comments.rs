//! Doc comments that are missing, misplaced or malformed, in a project that writes a documentation
//! file.

use rustc_hash::FxHashSet;
use sharpsight_syntax::{CrefError, DocReference, DocTarget, Kind, Node, Shape, Span, Tree};

use super::Rule;
use super::doc_parameters::check_parameters;
use crate::check::declarations::FileCheck;
use crate::check::problem::problems;
use crate::declared::{Header, each};
use crate::{
    Access, MemberId, Model, Name, Place, Premise, Qualify, Symbol, TyList, TypeId, TypeKind,
};

pub(super) const RULES: &[Rule] = &[Rule::File(doc_comments)];

problems! {
    /// `/// <summary>Gives a List<int>.</summary>`
    MalformedXml { reason: String } => {
        code: Warning(1570),
        premise: Premise::Types,
        message: "the doc comment is no well-formed XML: {reason}",
    }

    /// `/// <see cref="Cart.Add(int"/>`
    MalformedCref {} => {
        code: Warning(1584),
        premise: Premise::Types,
        message: "the cref does not parse",
    }

    /// `/// Counts.` before a statement.
    MisplacedDocComment {} => {
        code: Warning(1587),
        premise: Premise::Types,
        message: "this doc comment documents nothing; put it before a declaration and its attributes, or write `//`",
    }

    /// `public class Cart { }`. A generator may document another part of what is `partial`.
    MissingDocComment { name: Name, partial: TyList } => {
        code: Warning(1591),
        premise: Premise::Types,
        message: "{name} is visible outside its assembly, and has no doc comment",
    }

    /// `/// <see cref="List{int}"/>`
    UnexpectedInCref {} => {
        code: Warning(1658),
        premise: Premise::Types,
        message: "a cref is a name, with names in braces for its type parameters and types for its parameters",
    }
}

fn doc_comments(check: &mut FileCheck<'_>) {
    let (model, tree, file) = (check.model, check.tree, check.place.file);
    if !model.input(file.compilation).checks_doc_comments {
        return;
    }
    let (attached, mut malformed) = (attached_comments(tree), FxHashSet::default());
    for (comment, owner_at) in tree.doc_comments() {
        let is_attached = attached.contains(&comment.span.start);
        if !is_attached {
            check.report(comment.span, MisplacedDocComment {});
        }
        for error in comment.xml_errors(tree.text()) {
            malformed.extend(is_attached.then_some(owner_at));
            check.report(error.span, MalformedXml { reason: error.message });
        }
    }
    for reference in tree.doc_references() {
        let error = cref_error(&reference);
        if error.is_some() {
            check.report(reference.value, MalformedCref {});
        }
        if let Some(CrefError::At(span)) = error {
            check.report(span, UnexpectedInCref {});
        }
    }
    let declared = model.declarations(file).into_iter().map(|it| (it.symbol, it.place));
    let blocks = model.types_in(file).filter(|it| model.type_def(it.0).kind == TypeKind::Extension);
    let mut done = FxHashSet::default();
    for (symbol, place) in declared.chain(blocks.map(|(id, place)| (Symbol::Type(id), place))) {
        let syntax = tree.node(place.node);
        if tree.doc_comment(syntax).is_none() {
            undocumented(check, symbol, place);
        } else if !malformed.contains(&syntax.span().start) && done.insert(place.node) {
            check_parameters(check, symbol, syntax);
        }
    }
}

/// The starts of the doc comments that belong to a declaration.
fn attached_comments(tree: &Tree) -> FxHashSet<u32> {
    let (mut attached, mut nodes) = (FxHashSet::default(), vec![tree.root()]);
    while let Some(node) = nodes.pop() {
        match node.shape() {
            Shape::CompilationUnit { members, .. } | Shape::Namespace { members, .. } => {
                nodes.extend(members);
            }
            Shape::GlobalStatement { .. } => {}
            _ => {
                let comments = tree.doc_comments_before(node.span().start);
                attached.extend(comments.iter().map(|comment| comment.span.start));
                nodes.extend(each(Header::of(node).members));
            }
        }
    }
    attached
}

/// The parser reads any type between the braces of `List{T}`, where only a new name may stand.
pub(super) fn cref_error(reference: &DocReference<'_>) -> Option<CrefError> {
    let DocTarget::Cref(cref) = reference.target else { return None };
    let Shape::Cref { container, member, .. } = cref.shape() else { return reference.error };
    let named = container.into_iter().chain([member]);
    let names = named.filter(|it| !matches!(it.kind(), Kind::CrefConversion | Kind::CrefExtension));
    let names = names.flat_map(Node::descendants).filter(|node| node.kind() == Kind::Name);
    let mut arguments = names.flat_map(Node::children);
    let wrong = arguments.find(|it| it.kind() != Kind::Name || it.children().len() > 0);
    reference.error.or(wrong.map(|argument| CrefError::At(argument.span())))
}

fn undocumented(check: &mut FileCheck<'_>, symbol: Symbol, place: Place) {
    let (model, tree) = (check.model, check.tree);
    let (name, owner) = match symbol {
        Symbol::Type(id) if model.type_def(id).kind != TypeKind::Extension => {
            (model.type_def(id).name, id)
        }
        Symbol::Member(id) if is_visible(model.member(id).access) => {
            (Name::from(&model.member_name(id, Qualify::Types)), model.member(id).owner)
        }
        _ => return,
    };
    let is_visible_type = |id| {
        model.type_def(id).kind == TypeKind::Extension || is_visible(model.type_def(id).access)
    };
    if !model.nesting(owner).all(is_visible_type)
        || !lacks_comment_in_all_parts(check, symbol, place)
    {
        return;
    }
    let partial: TyList =
        model.is_partial(owner).then(|| model.instance_type(owner)).into_iter().collect();
    check.report(place.name_span(tree), MissingDocComment { name, partial: partial.clone() });
    if let Symbol::Type(id) = symbol {
        for (name, span) in positional_properties(model, tree, id) {
            check.report(span, MissingDocComment { name, partial: partial.clone() });
        }
    }
}

fn is_visible(access: Access) -> bool {
    access >= Access::Protected
}

/// Whether `place` is the first declaration of a symbol, and none has a doc comment. Only this
/// file's comments are sure to be current, so a part in another file is taken to have one.
fn lacks_comment_in_all_parts(check: &FileCheck<'_>, symbol: Symbol, place: Place) -> bool {
    let (model, tree) = (check.model, check.tree);
    let lacks =
        |part: &Place| part.file == place.file && tree.doc_comment(tree.node(part.node)).is_none();
    let lacks_in_member = |id: MemberId| model.place(id).as_ref().is_some_and(lacks);
    match symbol {
        Symbol::Type(id) => model.parts(id)[0] == place && model.parts(id).iter().all(lacks),
        Symbol::Member(id) if model.is_written_partial(place) => {
            model.implementing_part(id).is_some_and(lacks_in_member)
        }
        _ => true,
    }
}

/// The properties that a record's parameters declare, which the record's comment documents.
fn positional_properties(model: &Model, tree: &Tree, record: TypeId) -> Vec<(Name, Span)> {
    let synthesized = model.members(record).filter(|&id| model.member(id).is_synthesized());
    let positional = |id| {
        let place = model.place(id).filter(|place| place.declarator.is_some())?;
        Some((model.member(id).name, place.name_span(tree)))
    };
    synthesized.filter_map(positional).collect()
}
