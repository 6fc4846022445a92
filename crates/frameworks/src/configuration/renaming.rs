//! What must change with a symbol that gives a key its name, and whether all of that is known.

use sharpsight_navigation::{Entity, Scope};

use super::{Configuration, KeyUse, KeyUseKind, NamedKey, Spelling, is_within, segments};
use crate::links::{Links, OtherSide};

/// The sections that compiled code reads, whatever else is bound to them.
const SECTIONS_OF_LIBRARIES: [&str; 9] = [
    "AllowedHosts",
    "ApplicationInsights",
    "Authentication",
    "AzureAd",
    "Kestrel",
    "Logging",
    "ReverseProxy",
    "Serilog",
    "Urls",
];

/// Whose use of a key it is, for a symbol that names that key.
#[derive(PartialEq)]
enum Owner {
    /// Of code that sees the symbol.
    Own,
    /// Of a library under that code, which other applications may use too.
    Library,
    /// Of another application, which has a key of the same name.
    Other,
    /// It is set in a file that may serve any application, such as `compose.yml`.
    Unknown,
}

fn owner<'s>(links: &Links<'s>, used: &KeyUse, entity: Entity<'s>, scope: &Scope) -> Owner {
    let cx = &links.cx;
    let is_below = |library| {
        cx.model.compilation_ids().any(|id| scope.contains(id) && cx.reaches(id, library))
    };
    match used.compilation {
        Some(id) if scope.contains(id) => Owner::Own,
        Some(id) if is_below(id) => Owner::Library,
        Some(_) => Owner::Other,
        None if links.unbound.is_foreign(&used.site.path, entity) => Owner::Other,
        None => Owner::Unknown,
    }
}

impl Configuration {
    /// The places that spell the segment which a symbol names. They are all that must follow a
    /// rename if the repository sets the key, each is surely of that key and of the symbol's
    /// applications, and nothing else gives the segment its text.
    pub fn other_side<'s>(&self, links: &Links<'s>, entity: Entity<'s>) -> OtherSide {
        let (mut sites, mut is_all, mut is_set) = (Vec::new(), true, false);
        let own = entity.id().map(Spelling::NameOf);
        let scope = Scope::seeing(entity.snapshot, [entity]);
        for NamedKey { key, .. } in self.keys_named_by(entity) {
            is_all &= !key.starts_with('*')
                && !SECTIONS_OF_LIBRARIES.iter().any(|it| is_within(&key, it));
            let position = segments(&key).count() - 1;
            let uses: Vec<_> =
                self.uses_of(&key).map(|it| (it, owner(links, it, entity, &scope))).collect();
            let has = |wanted| uses.iter().any(|(_, owner)| *owner == wanted);
            let may_be_shared = || has(Owner::Other) || links.unbound.has_other_projects();
            is_all &= !(has(Owner::Library) || has(Owner::Unknown) && may_be_shared());
            for (used, _) in uses.iter().filter(|(_, owner)| *owner != Owner::Other) {
                is_set |= used.kind == KeyUseKind::Set;
                // `section["Host"]` may be of `Mail:Host`, and of `Database:Host` as well.
                is_all &= segments(&used.key)
                    .zip(segments(&key))
                    .all(|(it, own)| it != "*" || own == "*");
                match used.spellings.get(position) {
                    Some(Spelling::Text(site)) => sites.push(site.clone()),
                    spelling => is_all &= spelling == own.as_ref(),
                }
            }
        }
        sites.sort();
        sites.dedup();
        if is_all && is_set { OtherSide::All(sites) } else { OtherSide::Some(sites) }
    }

    /// The key that a symbol would name under another name, if something has that key already.
    pub fn key_taken_by<'s>(
        &self,
        links: &Links<'s>,
        entity: Entity<'s>,
        name: &str,
    ) -> Option<String> {
        let scope = Scope::seeing(entity.snapshot, [entity]);
        let renamed = |NamedKey { key, .. }| {
            format!("{}{name}", &key[..key.rfind(':').map_or(0, |at| at + 1)])
        };
        self.keys_named_by(entity).into_iter().map(renamed).find(|key| {
            let mut settings = self.uses_of(key).filter(|it| it.kind == KeyUseKind::Set);
            !key.starts_with('*')
                && settings.any(|it| owner(links, it, entity, &scope) != Owner::Other)
        })
    }

    /// The uses that spell the last segment of a key.
    fn uses_of(&self, key: &str) -> impl Iterator<Item = &KeyUse> {
        let position = segments(key).count() - 1;
        self.uses.iter().filter(move |it| {
            is_within(&it.key, key) && segments(&it.key).nth(position) != Some("*")
        })
    }
}
