//! The uses of a symbol that a refactoring cannot edit, since they are not bound.

use sharpsight_frameworks::{Links, Mention, Site, reflective_uses};
use sharpsight_navigation::{AnalysisError, Blindness, Entity};

use super::Plan;
use crate::Risk;

impl Plan {
    /// Names as risks what may use a symbol unseen: unresolved sites, projects that did not load,
    /// other solutions and configurations, strings, settings and scenes.
    pub(crate) fn add_unseen_uses<'s>(
        &mut self,
        links: &Links<'s>,
        entity: Entity<'s>,
        blindness: &Blindness<'s>,
    ) -> Result<(), AnalysisError> {
        let name = entity.short_name();
        self.add_unbound_uses(entity, blindness);
        for Mention { kind, site, .. } in
            links.mentions_in_source(entity)?.into_iter().chain(links.mentions_in_files(entity))
        {
            self.add_risk(format!("{name}: {}", kind.describe()), [site]);
        }
        Ok(())
    }

    /// Names as risks just the unresolved sites, and what did not load.
    pub(crate) fn add_unbound_uses(&mut self, entity: Entity, blindness: &Blindness) {
        let name = entity.short_name();
        for sites in blindness.sites.chunk_by(|a, b| a.cause == b.cause) {
            let (_, meaning, _) = sites[0].cause.describe();
            let sites = sites.iter().filter_map(|site| Site::at(entity.snapshot, site.location));
            self.add_risk(
                format!("{name} may be used where a name is not bound ({meaning})"),
                sites,
            );
        }
        let reflective = reflective_uses(entity);
        if !reflective.is_empty() {
            self.add_risk(format!("{name}: reflection finds it"), reflective);
        }
        for gap in &blindness.gaps {
            self.add_risk(gap.clone(), []);
        }
    }

    /// Names as risks the frameworks that surely use a symbol with no reference to it.
    pub(crate) fn add_frameworks<'s>(&mut self, links: &Links<'s>, entity: Entity<'s>) {
        for link in links.to(entity).iter().filter(|link| link.is_sure) {
            self.add_risk(format!("{}: {}", entity.short_name(), link.describe()), []);
        }
    }

    /// Risks with one message are joined.
    pub(crate) fn add_risk(&mut self, message: String, sites: impl IntoIterator<Item = Site>) {
        match self.risks.iter_mut().find(|risk| risk.message == message) {
            Some(risk) => risk.sites.extend(sites),
            None => {
                self.risks.push(Risk { message, keep: None, sites: sites.into_iter().collect() })
            }
        }
    }
}
