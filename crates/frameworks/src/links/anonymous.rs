//! The anonymous objects that take a member's name from a symbol and go to a framework, as that of
//! `Results.Ok(new { total })` does. A rename of `total` changes the JSON.

use sharpsight_navigation::{Entity, EntityKind, EntitySet, Scope, variables};
use sharpsight_semantic::FileId;
use sharpsight_syntax::{Kind, Node, Shape, Span, occurrences};

use super::strings::symbols_in;
use super::subject::last_name;
use super::{Links, Mention, MentionKind, Site, span_of};
use crate::known;

pub(super) fn outside_names<'s>(links: &Links<'s>, entity: Entity<'s>) -> Vec<Mention> {
    let (snapshot, name) = (entity.snapshot, entity.name());
    let files = match entity.declared_at {
        Some((file, _)) => vec![file],
        None if entity.kind() == EntityKind::Method => return Vec::new(),
        None if entity.member().is_some() => Scope::seeing(snapshot, [entity]).files(),
        None => return Vec::new(),
    };
    let mut sites = Vec::new();
    for file in files.into_iter().filter(|&file| snapshot.outline(file).may_mention(name)) {
        let tree = snapshot.outline(file);
        for word in occurrences(tree.text(), name).map(|at| span_of(at, name)) {
            if tree.text()[word.end as usize..].trim_start().starts_with([',', '}'])
                && let Some(object) =
                    variables::find_around(tree, word.start, |it| handed_object(it, word))
                && means(links, file, word, entity)
            {
                sites.push(Site::in_document(snapshot, file, span_of(object as usize, "new")));
            }
        }
    }
    MentionKind::AnonymousMember.at(sites)
}

/// Where a node starts, if it is an anonymous object that takes a name from a word and lies in a
/// call of a framework that goes by names.
fn handed_object(node: Node, word: Span) -> Option<u32> {
    let Shape::AnonymousObject { members } = node.shape() else { return None };
    let lends_name =
        |member: Node| member.kind() != Kind::NamedValue && member.span().end == word.end;
    let takes_it = |around: Node| match around.shape() {
        Shape::Invocation { target, .. } if !target.span().covers(node.span()) => {
            last_name(target).is_some_and(goes_by_names)
        }
        _ => false,
    };
    (members.iter().any(lends_name) && node.ancestors().any(takes_it)).then(|| node.span().start)
}

fn goes_by_names(call: &str) -> bool {
    let of_stores = known::stores().flat_map(|(_, store)| store.calls);
    let of_names = known::ALL.iter().flat_map(|framework| framework.outside_names);
    of_stores.chain(of_names).any(|(_, calls)| calls.contains(&call))
}

fn means<'s>(links: &Links<'s>, file: FileId, word: Span, entity: Entity<'s>) -> bool {
    symbols_in(links, file, word).into_iter().any(|symbol| match entity.declared_at {
        None => EntitySet::of(entity).contains(entity.model(), symbol),
        declared => {
            variables::declaration_of(entity.snapshot, symbol, file, word.start) == declared
        }
    })
}
