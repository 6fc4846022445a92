//! The names that the outside world depends on, and that a rename would change.
//!
//! Where the repository has the other side of such a name for certain, that is edited too. Any
//! other is a risk, and keeps the rename from being written until the caller accepts it.

use std::path::Path;

use sharpsight_frameworks::{Link, Links, Mention, MentionKind, OtherSide, Site};
use sharpsight_navigation::{AnalysisError, Entity};

use super::group::{Group, Member};
use super::{Edits, Move, generated};
use crate::Risk;

/// What the frameworks' model says of a rename.
#[derive(Default)]
pub(super) struct Outside {
    risks: Vec<Risk>,
    /// The text that spells an old name and is not known to follow. Another configuration or
    /// solution may still settle some of it.
    pub mentions: Vec<Mention>,
    /// The settings that are edited, whose keys a deployment may set too.
    pub edited_keys: Vec<Site>,
}

/// Adds to `edits` the text that surely follows the new names, and gives what is left.
pub(super) fn assess<'s>(
    links: &Links<'s>,
    group: &Group<'s>,
    moves: &[Move],
    edits: &mut Edits<'s>,
) -> Result<Outside, AnalysisError> {
    let mut outside = Outside::default();
    for member in &group.members {
        outside.add_names(links, member, moves, edits)?;
        let mut mentions = links.mentions_in_source(member.entity)?;
        mentions.extend(links.mentions_in_files(member.entity));
        for mention in mentions {
            if mention.follows {
                edits.replace(group.snapshot, &mention.site, member.new.clone())?;
            } else if !edits.has(&mention.site) && !is_moved(moves, &mention) {
                outside.mentions.push(mention);
            }
        }
    }
    if generated::is_paired(group) {
        let message =
            "a generated mapper pairs it by its name, and would skip it or fail".to_owned();
        outside.risks.push(Risk { message, keep: None, sites: Vec::new() });
    }
    Ok(outside)
}

fn is_moved(moves: &[Move], mention: &Mention) -> bool {
    mention.kind == MentionKind::FileName && has_move(moves, &mention.site.path)
}

fn has_move(moves: &[Move], path: &Path) -> bool {
    moves.iter().any(|moved| moved.from == path)
}

fn has_name(links: &[Link], wanted: &Link) -> bool {
    let mut names = links.iter().filter_map(|link| link.name.as_ref());
    wanted.name.as_ref().is_none_or(|wanted| names.any(|name| name.is_same(wanted)))
}

impl Outside {
    /// Compares the outside names that a symbol has with those that it would have.
    fn add_names<'s>(
        &mut self,
        links: &Links<'s>,
        member: &Member<'s>,
        moves: &[Move],
        edits: &mut Edits<'s>,
    ) -> Result<(), AnalysisError> {
        let entity = member.entity;
        let (now, then) = (links.to(entity), links.if_named(entity, &member.new));
        for (position, link) in now.iter().enumerate() {
            // Several frameworks may go by one name, and the first says it for all.
            let is_news = !has_name(&then, link) && !has_name(&now[..position], link);
            let Some(name) = link.name.as_ref().filter(|_| is_news) else { continue };
            let sites = links.spellings_of(name);
            if matches!(name.other_side, OtherSide::All(_)) {
                for site in &sites {
                    edits.replace(entity.snapshot, site, spelled_like(&site.text, member))?;
                }
                self.edited_keys
                    .extend(sites.into_iter().filter(|site| site.file.ends_with(".json")));
            } else if sites.is_empty()
                || !sites.iter().all(|site| site.text.is_empty() && has_move(moves, &site.path))
            {
                self.risks.push(Risk {
                    message: about(entity, link, ""),
                    keep: name.keep.clone(),
                    sites,
                });
            }
        }
        // The new name may be one that a framework looks for.
        let was_named = |link: &Link| {
            now.iter().any(|old| old.framework == link.framework && old.name.is_some())
        };
        for link in then
            .iter()
            .filter(|link| link.name.is_some() && !was_named(link) && !has_name(&now, link))
        {
            let message = about(entity, link, "under the new name, ");
            self.risks.push(Risk { message, keep: None, sites: Vec::new() });
        }
        Ok(())
    }

    /// All the risks, with one for each sort of mention.
    pub fn into_risks(mut self) -> Vec<Risk> {
        let mut of_mentions: Vec<Risk> = Vec::new();
        for Mention { kind, site, .. } in self.mentions {
            let message = kind.describe();
            match of_mentions.iter_mut().find(|risk| risk.message == message) {
                Some(risk) => risk.sites.push(site),
                None => of_mentions.push(Risk { message, keep: None, sites: vec![site] }),
            }
        }
        self.risks.extend(of_mentions);
        for risk in &mut self.risks {
            risk.sites.sort();
            risk.sites.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
        }
        self.risks.dedup();
        self.risks
    }
}

fn about(entity: Entity, link: &Link, condition: &str) -> String {
    let evidence = link.evidence.as_ref().map_or(String::new(), |at| format!(" (see {at})"));
    format!("{}: {condition}{}{evidence}", entity.short_name(), link.describe())
}

/// The new name in capitals where the old one is so spelled, as in `MAIL__HOST`.
fn spelled_like(old_text: &str, member: &Member) -> String {
    let is_in_capitals = old_text != member.old && old_text == member.old.to_uppercase();
    if is_in_capitals { member.new.to_uppercase() } else { member.new.clone() }
}
