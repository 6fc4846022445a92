//! `cref`s that name nothing, or more than one thing.

use sharpsight_syntax::{DocReference, DocTarget, Kind, Node, Shape, Span};

use super::Rule;
use super::doc_comments::cref_error;
use crate::bind::Mistake;
use crate::check::bodies::BodyCheck;
use crate::check::problem::problems;
use crate::{
    Access, BodyKind, Bound, Cause, MemberId, MemberKind, Name, NameUse, Premise, Symbol, TyList,
    Unresolved, Use,
};

pub(super) const RULES: &[Rule] = &[Rule::Doc(bad_crefs)];

problems! {
    /// `/// <see cref="string.Format"/>`
    AmbiguousCref { overloads: Vec<MemberId> } => {
        code: Warning(419),
        premise: Premise::Types,
        message: "the cref could mean any of {overloads}; add the types of the parameters",
    }

    /// `/// <see cref="Missing"/>`. `name` is the part of it that was not found.
    UnresolvedCref { name: Name, cref: String, searched: TyList, lookup: Premise } => {
        code: Warning(1574),
        premise: *lookup,
        message: "the cref {cref} names nothing",
    }

    /// `/// <see cref="Add(Missing)"/>`
    UnknownCrefParameter { name: Name, lookup: Premise } => {
        code: Warning(1580),
        premise: *lookup,
        message: "the cref has a parameter of the type {name}, which is not in scope",
    }

    /// `/// <see cref="implicit operator Missing(Cart)"/>`
    UnknownCrefResult { name: Name, lookup: Premise } => {
        code: Warning(1581),
        premise: *lookup,
        message: "the cref converts to the type {name}, which is not in scope",
    }

    /// `/// <see cref="T"/>` in a `Box<T>`.
    CrefToTypeParameter { name: Name } => {
        code: Warning(1723),
        premise: Premise::Types,
        message: "{name} is a type parameter; refer to it with typeparamref",
    }
}

fn bad_crefs(check: &mut BodyCheck<'_>) {
    let (body, tree) = (check.body, check.tree);
    let BodyKind::Doc { owner_at } = check.site.kind else { return };
    let Bound::Root { parts } = body.shape(body.root) else { return };
    for (reference, &id) in tree.doc_references_before(owner_at).zip(parts) {
        let DocTarget::Cref(cref) = reference.target else { continue };
        let mentions = &body[id].mentions;
        let Some(last) = mentions.last() else { continue };
        let is_sound =
            matches!(last.target, Ok(symbol) if !matches!(symbol, Symbol::TypeParameter(_)));
        if is_sound || !is_bound_by_compiler(check, &reference, cref) {
            continue;
        }
        match &last.target {
            Ok(_) if cref.span() == last.site => {
                check.report(cref.span(), CrefToTypeParameter { name: cref.text().into() });
            }
            Ok(_) => {}
            Err(failure) => unresolved(check, cref, failure, &mentions[..mentions.len() - 1]),
        }
    }
}

/// The compiler passes over a cref that does not parse, and over a comment that is misplaced or
/// malformed. The members of extension blocks are not looked up here.
fn is_bound_by_compiler(
    check: &BodyCheck<'_>,
    reference: &DocReference<'_>,
    cref: Node<'_>,
) -> bool {
    let tree = check.tree;
    let comments = tree.doc_comments_before(reference.owner_at);
    check.site.owner.is_some()
        && tree.node(check.site.place.node).span().start == reference.owner_at
        && cref_error(reference).is_none()
        && cref.descendants().all(|node| node.kind() != Kind::CrefExtension)
        && comments.iter().any(|comment| comment.span.covers(reference.value))
        && comments.iter().all(|comment| comment.xml_errors(tree.text()).is_empty())
}

/// `earlier` are the mentions in the cref's container and parameters.
fn unresolved(check: &mut BodyCheck<'_>, cref: Node<'_>, failure: &Unresolved, earlier: &[Use]) {
    let (model, span) = (check.model, cref.span());
    let mut failed_types = earlier.iter().filter_map(|mention| mention.target.as_ref().err());
    if let Some(first) = failed_types.next() {
        if first.cause == Cause::NotFound {
            unknown_type(check, cref, first, !failure.candidates.is_empty());
        }
        return;
    }
    let Shape::Cref { member, params, .. } = cref.shape() else { return };
    let candidates = &failure.candidates;
    // An accessor has a name that a cref may use, but is no member of the model.
    let is_accessor =
        ["get_", "set_", "add_", "remove_"].iter().any(|it| failure.name.starts_with(it));
    let is_bare_operator = member.kind() == Kind::CrefOperator && params.is_none();
    if is_accessor
        || is_bare_operator
        || candidates.iter().any(|&id| model.has_unknown_signature(id))
    {
        return;
    }
    let mut searched: TyList =
        candidates.iter().map(|&id| model.instance_type(model.member(id).owner)).take(1).collect();
    let lookup = match failure.mistake {
        Some(Mistake::AmbiguousMember) if params.is_none() => {
            return ambiguous(check, span, candidates);
        }
        Some(Mistake::NoSuchMember { receiver, .. }) if model.definition(receiver).is_some() => {
            searched.push(receiver);
            Premise::Types
        }
        _ if failure.cause != Cause::NotFound && candidates.is_empty() => return,
        Some(Mistake::NotInNamespace { namespace }) => {
            Premise::NotInNamespace { namespace: namespace.name }
        }
        Some(Mistake::NoSuchName) if !candidates.is_empty() => Premise::Types,
        Some(Mistake::NoSuchName) if !may_be_other_type(check, member) => {
            Premise::NoType(NameUse::TypeOrValue)
        }
        _ => return,
    };
    let (name, cref) = (failure.name, cref.text().to_owned());
    check.report(span, UnresolvedCref { name, cref, searched, lookup });
}

/// A name that two namespaces have is ambiguous, and an alias may stand for an unknown type.
fn may_be_other_type(check: &BodyCheck<'_>, member: Node<'_>) -> bool {
    let Shape::Name { ident, type_args } = member.shape() else { return false };
    !matches!(check.names.lookup(ident.name(), type_args.len()), Err(Cause::NotFound))
        || !check.sees_all_values()
}

/// The compiler looks at a cref's parameters and result only if some member has its name.
fn unknown_type(check: &mut BodyCheck<'_>, cref: Node<'_>, failure: &Unresolved, is_named: bool) {
    let (name, mut searched) = (failure.name, TyList::new());
    let lookup = match failure.mistake {
        Some(Mistake::NoSuchType) => Premise::NoType(NameUse::Type),
        Some(Mistake::NotInNamespace { namespace }) => {
            Premise::NotInNamespace { namespace: namespace.name }
        }
        Some(Mistake::NoNestedType { outer }) if check.is_whole(outer) => {
            searched.push(outer);
            Premise::Types
        }
        _ => return,
    };
    let holder = cref.children().find(|part| part.span().covers(failure.site));
    match holder.map(|part| (part.kind(), part.span())) {
        _ if !searched.is_empty() || !is_named => {}
        Some((Kind::Parameter, span)) => check.report(span, UnknownCrefParameter { name, lookup }),
        Some((Kind::CrefConversion, _)) => {
            check.report(failure.site, UnknownCrefResult { name, lookup })
        }
        _ => {}
    }
    check.report(
        cref.span(),
        UnresolvedCref { name, cref: cref.text().to_owned(), searched, lookup },
    );
}

/// The compiler sees all the members of its own project, but of others only those that are visible.
fn ambiguous(check: &mut BodyCheck<'_>, span: Span, candidates: &[MemberId]) {
    let (model, own) = (check.model, check.names.cx.compilation.unit);
    let is_seen = |&id: &MemberId| {
        let member = model.member(id);
        member.kind != MemberKind::Field
            && (model.type_def(member.owner).unit == own || member.access >= Access::Protected)
    };
    let overloads: Vec<_> = candidates.iter().copied().filter(is_seen).collect();
    if overloads.len() > 1 {
        check.report(span, AmbiguousCref { overloads });
    }
}
