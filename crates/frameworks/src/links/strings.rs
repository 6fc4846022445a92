//! The strings in C# by which something looks a symbol up: `GetMethod("Save")`,
//! `[MemberData("Rows")]`, `[DebuggerDisplay("Cart: {Total}")]`.

use rayon::prelude::*;
use sharpsight_navigation::{Entity, EntityKind, EntitySet, variables};
use sharpsight_semantic::{FileId, Role, Symbol};
use sharpsight_syntax::{Kind, LiteralKind, Node, Shape, Span, is_name_char, occurrences};
use sharpsight_workspace::Snapshot;

use super::subject::last_name;
use super::{Links, Mention, MentionKind, Site, span_of};
use crate::known;

/// Calls, classes or attributes that take a name in a string.
pub(crate) struct Lookup {
    /// An attribute's is without `Attribute`.
    pub takers: &'static [&'static str],
    /// What a file must import for the names to mean these. It is empty if they are distinct enough.
    pub namespace: &'static str,
    pub of: Sought,
}

/// Whose name the string is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sought {
    /// A member of the type in the `typeof` beside it, or else of the type that the string is in.
    OwnMember,
    /// The same, as the start of an expression in braces.
    InBraces,
    /// A parameter of the method that the string is on.
    OwnParameter,
    /// A member of the type that the call is made on, which may be known only at run time.
    MemberOfReceiver,
    /// A member of a type that the same file names.
    NearbyMember,
    /// A type or a member, in full.
    FullName,
}

/// A word in a string literal, and what takes the literal as an argument.
pub(crate) struct Taken {
    pub file: FileId,
    pub word: Span,
    pub literal: Span,
    pub taker: String,
    /// The whole call, creation or attribute.
    pub call: Span,
    /// Where the type is named, in a `typeof` that is the call's receiver or one of its arguments.
    type_at: Option<u32>,
}

/// Each whole `word` in a string that is an argument. Generated files are left out.
pub(crate) fn taken_strings(snapshot: &Snapshot, word: &str) -> Vec<Taken> {
    let in_file = |file: FileId| {
        let tree = snapshot.outline(file);
        let text = &**tree.text();
        // Parsing a body costs far more than seeing that a line has no quote before the word.
        let may_be_quoted =
            |&at: &usize| text[..at].rsplit('\n').next().is_some_and(|it| it.contains('"'));
        let taken = move |at: usize| {
            let word = span_of(at, word);
            variables::find_around(tree, word.start, |node| Some(taker_of(node, file, word)))?
        };
        occurrences(text, word).filter(may_be_quoted).filter_map(taken).collect::<Vec<_>>()
    };
    let files = snapshot.files().par_iter();
    let written =
        files.filter(|file| !file.is_generated && !file.is_synthetic && file.text.contains(word));
    let written = written.filter(|file| file.origin.is_some() || !file.looks_generated());
    written.filter_map(|file| file.ids.first().copied()).flat_map_iter(in_file).collect()
}

fn taker_of(literal: Node, file: FileId, word: Span) -> Option<Taken> {
    let Shape::Literal { kind: LiteralKind::String } = literal.shape() else { return None };
    let (taker, call) = taker_around(literal)?;
    let is_beside = |node: Node| node == call || node.kind() != Kind::Lambda;
    let type_at = call.descendants_where(is_beside).find_map(|node| match node.shape() {
        Shape::TypeOf { ty } => Some(match ty.shape() {
            Shape::MemberAccess { name, .. } => name.span().start,
            _ => ty.span().start,
        }),
        _ => None,
    });
    let (literal, call) = (literal.span(), call.span());
    Some(Taken { file, word, literal, taker: taker.to_owned(), call, type_at })
}

/// The nearest call, creation or attribute of which a node is part of an argument, with its name.
/// The name of an indexer is `[]`.
pub(crate) fn taker_around<'t>(node: Node<'t>) -> Option<(&'t str, Node<'t>)> {
    for around in node.ancestors() {
        let name = match around.shape() {
            Shape::Invocation { target, .. } if !target.span().covers(node.span()) => {
                last_name(target)
            }
            Shape::ObjectCreation { ty, .. } => ty.and_then(last_name),
            Shape::ElementAccess { .. } => Some("[]"),
            Shape::Attribute { name, .. } => {
                last_name(name).map(|name| name.strip_suffix("Attribute").unwrap_or(name))
            }
            Shape::Lambda { .. } | Shape::Block { .. } => return None,
            _ => continue,
        };
        return Some((name?, around));
    }
    None
}

impl Taken {
    fn text<'s>(&self, snapshot: &'s Snapshot, span: Span) -> &'s str {
        &snapshot.outline(self.file).text()[span.range()]
    }

    /// The literal before the word, and after it.
    fn sides<'s>(&self, snapshot: &'s Snapshot) -> (&'s str, &'s str) {
        let before = self.text(snapshot, Span::new(self.literal.start, self.word.start));
        (before, self.text(snapshot, Span::new(self.word.end, self.literal.end)))
    }

    /// Whether the word is the whole literal.
    pub fn is_whole(&self, snapshot: &Snapshot) -> bool {
        matches!(self.sides(snapshot), ("\"" | "@\"", "\""))
    }

    /// Whether the literal holds names and no prose: `"Total"`, `"Lines.Product"`, `"Id, Total"`.
    fn is_in_list(&self, snapshot: &Snapshot) -> bool {
        let content = self.text(snapshot, self.literal).trim_start_matches('@').trim_matches('"');
        content.split([',', '.']).all(|name| name.trim().chars().all(is_name_char))
    }

    pub fn site(&self, snapshot: &Snapshot) -> Site {
        Site::in_document(snapshot, self.file, self.word)
    }
}

pub(super) fn lookups_of<'s>(links: &Links<'s>, entity: Entity<'s>) -> Vec<Mention> {
    let snapshot = entity.snapshot;
    let name = entity.name().rsplit('.').next().unwrap_or_default();
    if entity.declared_at.is_some() && entity.kind() != EntityKind::Parameter {
        return Vec::new();
    }
    let mut found = Vec::new();
    for taken in taken_strings(snapshot, name) {
        let mention = |lookup: &Lookup| {
            let &taker = lookup.takers.iter().find(|&&taker| taker == taken.taker)?;
            if !lookup.namespace.is_empty() && !links.cx.imports(taken.file, lookup.namespace) {
                return None;
            }
            let follows = means(links, &taken, lookup.of, entity)? == Means::Surely;
            Some(Mention { kind: MentionKind::Lookup(taker), site: taken.site(snapshot), follows })
        };
        found.extend(known::ALL.iter().flat_map(|framework| framework.lookups).find_map(mention));
    }
    found
}

#[derive(PartialEq)]
enum Means {
    Surely,
    Perhaps,
}

/// Whether a string means an entity. It gives `None` if it cannot.
fn means<'s>(
    links: &Links<'s>,
    taken: &Taken,
    sought: Sought,
    entity: Entity<'s>,
) -> Option<Means> {
    let snapshot = entity.snapshot;
    let (before, after) = taken.sides(snapshot);
    let holder = || Entity::around(snapshot, taken.file, taken.word.start);
    if sought == Sought::FullName {
        return is_full_name(entity, before, after).then_some(Means::Surely);
    }
    if sought == Sought::OwnParameter {
        let (file, at) = entity.declared_at?;
        let is_own = Entity::around(snapshot, file, at)?.location() == holder()?.location();
        return (is_own && taken.is_whole(snapshot)).then_some(Means::Surely);
    }
    let owner = entity.containing_type().filter(|_| entity.declared_at.is_none())?;
    let stands_as_name = match sought {
        Sought::InBraces => before.rfind('{') > before.rfind('}'),
        _ => taken.is_in_list(snapshot),
    };
    if !stands_as_name {
        return None;
    }
    let call = taken.text(snapshot, taken.call);
    let names_owner =
        || occurrences(snapshot.outline(taken.file).text(), owner.name()).next().is_some();
    // Overloads share a name, and which of them the string means is not known.
    let is_only_one = match owner.symbol {
        Symbol::Type(id) => entity.model().members_named(id, entity.name().into()).len() <= 1,
        _ => true,
    };
    let if_member_of = |class: Entity<'s>| {
        let means = if is_only_one { Means::Surely } else { Means::Perhaps };
        inherits(class, owner).then_some(means)
    };
    match (sought, taken.type_at.and_then(|at| type_at(links, taken.file, at))) {
        (Sought::NearbyMember, _) => names_owner().then_some(Means::Perhaps),
        // What follows a dot is a member of some other type.
        _ if before.ends_with('.') && !before.ends_with("this.") => {
            (!entity.is_private() && names_owner()).then_some(Means::Perhaps)
        }
        (Sought::OwnMember, Some(class)) => if_member_of(class),
        (Sought::MemberOfReceiver, Some(class)) if call.starts_with("typeof") => {
            if_member_of(class)
        }
        (Sought::MemberOfReceiver, _) => {
            let is_in_reach = entity.accessibility() == Some("public") || !call.ends_with("\")");
            (is_in_reach && is_reflection(links, taken)).then_some(Means::Perhaps)
        }
        _ => {
            let holder = holder()?;
            if_member_of(if holder.is_type() { holder } else { holder.containing_type()? })
        }
    }
}

/// Whether a class is `owner`, or derives from it.
fn inherits(class: Entity, owner: Entity) -> bool {
    let (model, owners) = (class.model(), EntitySet::of(owner));
    let Symbol::Type(id) = class.symbol else { return false };
    let mut supertypes = model.self_and_supertypes(model.instance_type(id));
    supertypes
        .any(|ty| model.definition(ty).is_some_and(|id| owners.contains(model, Symbol::Type(id))))
}

/// What the names of a file are bound to, from an offset on and up to another.
fn symbols_in(links: &Links, file: FileId, span: Span) -> Vec<Symbol> {
    let snapshot = links.cx.snapshot;
    let sites = snapshot.bodies(file).iter().enumerate();
    let around = sites.filter(|(_, site)| site.span.covers(span));
    let facts = around.filter_map(|(index, _)| snapshot.facts(file, index, links.cx.control).ok());
    let uses = facts.flat_map(|facts| &facts.uses);
    let inside = uses.filter(|used| used.role == Role::Name && span.contains(used.site.start));
    inside.filter_map(|used| used.target.as_ref().ok().copied()).collect()
}

fn type_at<'s>(links: &Links<'s>, file: FileId, at: u32) -> Option<Entity<'s>> {
    let mut symbols = symbols_in(links, file, Span::new(at, at + 1)).into_iter();
    symbols.find(|symbol| matches!(symbol, Symbol::Type(_))).map(|it| links.cx.entity(it))
}

/// Whether a call such as `GetProperty` is the one of reflection, and not that of a JSON element.
fn is_reflection(links: &Links, taken: &Taken) -> bool {
    let model = links.cx.model;
    symbols_in(links, taken.file, taken.call).into_iter().any(|symbol| {
        let Symbol::Member(id) = symbol else { return false };
        let member = model.member(id);
        member.name == taken.taker.as_str()
            && matches!(
                model.type_def(member.owner).namespace.as_str(),
                "System" | "System.Reflection"
            )
    })
}

/// Whether the dotted name that ends between two texts is an entity's full name, as in
/// `~M:Shop.Cart.Count(System.Int32)` or `Shop.Cart, Shop`.
fn is_full_name(entity: Entity, before: &str, after: &str) -> bool {
    let Some(id) = entity.id() else { return false };
    let qualifier =
        &before[before.trim_end_matches(|c| is_name_char(c) || ".+`".contains(c)).len()..];
    let name = entity.name().rsplit('.').next().unwrap_or_default();
    let Some(rest) = id[2..].strip_prefix(&format!("{}{name}", qualifier.replace('+', "."))) else {
        return false;
    };
    // A method's id goes on with its parameters, and a generic type's with its arity.
    if rest.is_empty() {
        !after.starts_with(['(', '`'])
    } else {
        rest.starts_with(['(', '`']) && after.starts_with(rest)
    }
}
