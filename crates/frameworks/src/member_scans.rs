//! Where reflection reaches a member that no string names: `typeof(Cart).GetMethods()` and
//! `[MemberData(nameof(Rows))]`. A rename does not disturb these. Deleting the member does, and so
//! does giving it other parameters.

use sharpsight_navigation::{Entity, EntityKind, Location, Scope};
use sharpsight_syntax::{is_name_char, occurrences};

use crate::{Site, known};

/// The members of `Type` and `TypeInfo` that list the members of a kind.
fn listings(kind: EntityKind) -> &'static [&'static str] {
    match kind {
        EntityKind::Method => &["GetMethods", "DeclaredMethods", "GetRuntimeMethods", "GetMembers"],
        EntityKind::Property => {
            &["GetProperties", "DeclaredProperties", "GetRuntimeProperties", "GetMembers"]
        }
        EntityKind::Field => &["GetFields", "DeclaredFields", "GetRuntimeFields", "GetMembers"],
        EntityKind::Constructor => &["GetConstructors", "DeclaredConstructors"],
        _ => &[],
    }
}

/// The code before a name that is all of an operand, as in `typeof(Shop.Cart)`.
fn before_operator<'t>(text: &'t str, at: usize, name: &str, operator: &str) -> Option<&'t str> {
    let before = text[..at].trim_end_matches(|c| is_name_char(c) || c == '.');
    before
        .strip_suffix('(')?
        .strip_suffix(operator)
        .filter(|_| text[at + name.len()..].starts_with([')', '<']))
}

/// Whether the last line of some code opens a call or an attribute that takes a member's name.
fn is_lookup(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let mut takers = known::ALL.iter().flat_map(|it| it.lookups).flat_map(|it| it.takers);
    takers.any(|taker| occurrences(line, taker).any(|at| line[at + taker.len()..].starts_with('(')))
}

/// The places that list the members of a member's type, or look it up by `nameof`.
pub fn reflective_uses(member: Entity) -> Vec<Site> {
    let (snapshot, name) = (member.snapshot, member.name());
    let Some(owner) = member.containing_type().map(|it| it.name()) else { return Vec::new() };
    let mut sites = Vec::new();
    for file in Scope::seeing(snapshot, [member]).files() {
        if !["typeof", "nameof"].iter().any(|word| snapshot.outline(file).may_mention(word)) {
            continue;
        }
        let text = &*snapshot.source(file).text;
        let lists_members = |&at: &usize| {
            let statement = text[at..].split(';').next().unwrap_or_default();
            before_operator(text, at, owner, "typeof").is_some()
                && listings(member.kind())
                    .iter()
                    .any(|it| occurrences(statement, it).next().is_some())
        };
        let looks_up =
            |&at: &usize| before_operator(text, at, name, "nameof").is_some_and(is_lookup);
        let found = occurrences(text, owner)
            .filter(lists_members)
            .chain(occurrences(text, name).filter(looks_up));
        sites.extend(
            found.filter_map(|at| Site::at(snapshot, Location::new(snapshot, file, at as u32))),
        );
    }
    sites.sort_by(|a, b| (&a.path, a.start).cmp(&(&b.path, b.start)));
    sites.dedup_by(|a, b| (&a.path, a.start) == (&b.path, b.start));
    sites
}
