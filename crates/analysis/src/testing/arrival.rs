//! How the search for tests has come to a stop, and the route that this gives a test there.

use sharpsight_navigation::{Entity, EntityKind, Location, Reference, ReferenceKind};

use super::harvest::Route;
use super::targets::TestRelation;
use crate::graph::{NodeId, Stop};

/// One way in which the search comes to a stop.
#[derive(Clone, Copy)]
pub(super) struct Arrival<'s> {
    pub stop: Stop,
    /// This is 0 for a start, and 1 for the code that uses one.
    pub distance: usize,
    pub is_possible: bool,
    /// The last code before this stop, which the stop runs.
    pub callee: Entity<'s>,
    /// The type that the stop names, where that is how it runs `callee`.
    pub named: Option<Entity<'s>>,
    pub site: Option<Location<'s>>,
    pub via: Option<Entity<'s>>,
    /// Whether the site just declares a field's or a property's type, which runs nothing.
    pub is_declaration: bool,
}

impl<'s> Arrival<'s> {
    pub fn at_start(stop: Stop, callee: Entity<'s>) -> Self {
        Self {
            stop,
            distance: 0,
            is_possible: false,
            callee,
            named: None,
            site: None,
            via: None,
            is_declaration: false,
        }
    }

    pub fn at_use(user: NodeId, callee: Entity<'s>, site: &Reference<'s>) -> Self {
        let is_in_member =
            site.enclosing.is_some_and(|it| !it.is_type() && it.kind() != EntityKind::Method);
        Self {
            distance: 1,
            site: Some(site.location),
            via: site.via,
            is_declaration: site.kind == ReferenceKind::Type && is_in_member,
            ..Self::at_start(Stop::Code(user), callee)
        }
    }

    /// The route of a test at this stop.
    pub fn route(&self) -> Route<'s> {
        let depth = self.distance.saturating_sub(1);
        let is_direct = depth == 0;
        Route {
            relation: if is_direct { TestRelation::Direct } else { TestRelation::Helper },
            depth,
            is_possible: self.is_possible,
            site: self.site,
            via: self.via,
            through: Some(self.named.unwrap_or(self.callee)).filter(|_| !is_direct),
        }
    }

    /// The route of the tests around which this stop runs. A fixture's header is no member between.
    pub fn route_of_set_up(&self, set_up: Entity<'s>) -> Route<'s> {
        let route = self.route();
        let depth = if set_up.is_type() { route.depth } else { self.distance };
        let through = route.through.or(Some(set_up));
        Route { relation: TestRelation::Setup, depth, through, ..route }
    }
}
