//! Entry points and registrations together, from one walk of the startup code.

use sharpsight_navigation::AnalysisError;
use sharpsight_workspace::{Control, Snapshot};

use crate::context::Context;
use crate::entrypoints::{EntryPoints, entry_points_in};
use crate::registrations::{self, Registration, Registrations, registrations_in};
use crate::startup::Setup;

pub struct Startup<'s> {
    cx: Context<'s>,
    setup: Setup<'s>,
}

impl<'s> Startup<'s> {
    pub fn follow(snapshot: &'s Snapshot, control: &'s Control) -> Result<Self, AnalysisError> {
        let cx = Context::new(snapshot, control);
        let setup = Setup::follow(&cx)?;
        Ok(Self { cx, setup })
    }

    pub fn entry_points(&self) -> Result<EntryPoints<'s>, AnalysisError> {
        entry_points_in(&self.cx, &self.setup)
    }

    pub fn registrations(&self) -> Result<Registrations<'s>, AnalysisError> {
        registrations_in(&self.cx, &self.setup)
    }

    /// The registrations alone, which spares the search for their consumers.
    pub fn bare_registrations(&self) -> Vec<Registration<'s>> {
        registrations::declared(&self.cx, &self.setup).0
    }
}
