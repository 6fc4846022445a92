//! [`Name`]: a use of a symbol as its file spells it, with what must be in scope for it to bind.

use sharpsight_semantic::{
    Cause, FileId, MemberFlags, MemberKind, Model, Qualify, Role, Symbol, TypeId, Usage, Use,
};
use sharpsight_syntax::{Kind, Shape, Span, is_name_char};

use super::Document;
use crate::change::{Original, Part};

/// How lookup finds a name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Through {
    /// It is a type of this namespace, with no qualifier.
    Namespace(&'static str),
    /// It is a namespace with no qualifier.
    OuterNamespace,
    /// It is a static member or a nested type of this type, with no qualifier.
    Holder(TypeId),
    /// It is an extension member of this class.
    Extension(TypeId),
    /// It is not bound.
    Unknown(&'static str),
    /// It follows from its qualifier, or is an alias, a variable or an instance member.
    Other,
}

#[derive(Clone)]
pub(crate) struct Name {
    pub file: FileId,
    /// Its text as someone wrote it. What a construct uses unspelled has the construct's.
    pub part: Part,
    /// The written offset by which the proof knows it.
    pub at: u32,
    /// What it names. For `new Cart()` and `[Audited]` that is the type.
    pub symbol: Option<Symbol>,
    /// What it uses. For those two that is the constructor.
    pub target: Option<Symbol>,
    /// Where it does not bind, the overloads that it may mean besides `target`.
    pub rivals: Vec<Symbol>,
    pub role: Role,
    pub usage: Usage,
    /// Whether its text is the symbol's own name.
    pub is_spelled: bool,
    /// What stands before it, with the dot.
    pub qualifier: Option<Span>,
    pub through: Through,
    /// The namespace that it stands in.
    pub namespace: &'static str,
}

pub(crate) fn namespace_of(model: &Model, id: TypeId) -> &'static str {
    model.type_def(model.nesting(id).last().unwrap_or(id)).namespace.as_str()
}

/// `Cart.Line`, which leaves out the namespace.
pub(crate) fn nested_name(model: &Model, id: TypeId) -> String {
    let mut names: Vec<_> = model.nesting(id).map(|id| model.type_def(id).name.as_str()).collect();
    names.retain(|name| !name.is_empty());
    names.reverse();
    Qualify::Source.name(&names.join("."))
}

/// `Shop.Cart.Line`
pub(crate) fn full_name(model: &Model, id: TypeId) -> String {
    dotted(&Qualify::Source.name(namespace_of(model, id)), &nested_name(model, id))
}

pub(crate) fn dotted(outer: &str, inner: &str) -> String {
    if outer.is_empty() { inner.to_owned() } else { format!("{outer}.{inner}") }
}

/// Whether the code in `inner` sees the types of `outer` with no `using`.
pub(crate) fn encloses(outer: &str, inner: &str) -> bool {
    outer.is_empty()
        || inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The dotted name that ends in a `.` or a `::` at an offset.
fn qualifier_in_text(text: &str, at: u32) -> Option<Span> {
    let before = &text[..at as usize];
    if !before.ends_with('.') && !before.ends_with("::") || before.ends_with("..") {
        return None;
    }
    let mut rest = before;
    while let Some(shorter) = rest.strip_suffix('.').or_else(|| rest.strip_suffix("::")) {
        rest = shorter.trim_end_matches(is_name_char);
    }
    Some(Span::new(rest.len() as u32, at))
}

fn qualifier_in_tree(document: &Document, at: u32) -> Option<Span> {
    let name = document.tree.node_at(at);
    let parent = name.parent().filter(|_| name.kind() == Kind::Name)?;
    match parent.shape() {
        Shape::MemberAccess { name: own, .. } | Shape::AliasQualified { name: own, .. }
            if own == name =>
        {
            Some(Span::new(parent.span().start, at))
        }
        _ => None,
    }
}

impl Name {
    pub fn of(document: &Document, used: &Use, namespace: &'static str) -> Self {
        let (snapshot, file) = (document.snapshot, document.file);
        let model = snapshot.model();
        let (source, start) = snapshot.authored_at(file, used.site.start);
        let original = if source.path == document.original.path {
            document.original.clone()
        } else {
            Original::of(source)
        };
        let code = &document.text()[used.site.range()];
        let span = Span::new(start, start + used.site.len());
        let is_written = original.text.get(span.range()) == Some(code)
            && snapshot.is_authored(file, used.site.start);
        let part = original.part(if is_written { span } else { Span::empty(start) });
        let qualifier = match used.role {
            _ if !is_written => qualifier_in_tree(document, used.site.start).map(|_| part.span),
            Role::Name | Role::New if !document.is_markup() && used.usage != Usage::Doc => {
                qualifier_in_tree(document, start)
            }
            _ => qualifier_in_text(&original.text, start),
        };

        // A call that does not bind, as with an argument of a missing type, still tells its class.
        let candidates = used.target.as_ref().err().map_or(&[][..], |failure| &failure.candidates);
        let is_of_one_class = candidates.iter().all(|&id| {
            let member = model.member(id);
            member.is_static()
                && member.owner == model.member(candidates[0]).owner
                && (qualifier.is_none() || !member.flags.contains(MemberFlags::EXTENSION))
        });
        let candidate =
            candidates.first().filter(|_| is_of_one_class).map(|&id| Symbol::Member(id));
        let target = used.target.as_ref().ok().copied().or(candidate);
        let symbol = match target {
            Some(Symbol::Member(id))
                if model.member(id).kind == MemberKind::Constructor
                    && (used.role == Role::New || qualifier.is_none()) =>
            {
                Some(Symbol::Type(model.member(id).owner))
            }
            other => other,
        };
        let is_spelled = symbol.is_some_and(|symbol| {
            let own = sharpsight_navigation::name_of(model, symbol).as_str();
            let rest = own
                .rsplit('.')
                .next()
                .and_then(|own| own.strip_prefix(code.trim_start_matches('@')));
            matches!(used.role, Role::Name | Role::New | Role::Doc)
                && matches!(rest, Some("" | "Attribute"))
        });
        let through = match &used.target {
            Err(_) if candidate.is_some() && (qualifier.is_some() || is_spelled) => {
                through(model, symbol, qualifier.is_none(), used.usage)
            }
            Err(failure) if used.usage == Usage::Using || failure.cause == Cause::Dynamic => {
                Through::Other
            }
            Err(failure) => Through::Unknown(failure.name.as_str()),
            Ok(_) => through(model, symbol, is_spelled && qualifier.is_none(), used.usage),
        };
        let at = snapshot.authored_at(file, used.at).1;
        let (role, usage, is_spelled) = (used.role, used.usage, is_spelled && is_written);
        Self {
            file,
            part,
            at,
            symbol,
            target,
            rivals: candidates.iter().skip(1).map(|&id| Symbol::Member(id)).collect(),
            role,
            usage,
            is_spelled,
            qualifier,
            through,
            namespace,
        }
    }

    pub fn offset(&self) -> u32 {
        self.part.span.start
    }

    /// The name with its qualifier.
    pub fn whole(&self) -> Part {
        self.part.with(Span::new(
            self.qualifier.map_or(self.offset(), |it| it.start),
            self.part.span.end,
        ))
    }
}

fn through(model: &Model, symbol: Option<Symbol>, is_simple: bool, usage: Usage) -> Through {
    match symbol {
        Some(Symbol::Namespace(_)) if is_simple && usage != Usage::Declaration => {
            Through::OuterNamespace
        }
        Some(Symbol::Type(id)) if is_simple => match model.type_def(id).enclosing {
            Some(outer) => Through::Holder(outer),
            None => Through::Namespace(namespace_of(model, id)),
        },
        Some(Symbol::Member(id)) => {
            let member = model.member(id);
            if is_simple && member.is_static() {
                Through::Holder(member.owner)
            } else if model.is_in_extension_block(id)
                || member.flags.contains(MemberFlags::EXTENSION)
            {
                Through::Extension(model.nesting(member.owner).last().unwrap_or(member.owner))
            } else {
                Through::Other
            }
        }
        _ => Through::Other,
    }
}
