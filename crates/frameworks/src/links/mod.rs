//! What ties a symbol to the world outside the code: who calls or stores it with no reference, and
//! who goes by its name.
//!
//! A [`Link`] comes of a framework's conventions, which `known` has, one file a framework. A
//! [`Mention`] is text that spells the name where no compiler checks it. The tools ask for both
//! here, and know no framework themselves.

mod anonymous;
pub(crate) mod data;
mod full_names;
mod handing;
mod link;
mod name_of;
mod site;
pub(crate) mod strings;
pub(crate) mod subject;
pub(crate) mod taken;
pub(crate) mod unbound;
mod unknown_code;

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use sharpsight_navigation::{AnalysisError, Entity};
use sharpsight_semantic::TypeId;
use sharpsight_workspace::{Control, Snapshot};

pub use self::link::{ExternalName, Link, LinkKind, Mention, MentionKind, OtherSide};
pub use self::site::Site;
pub(crate) use self::site::span_of;
use self::subject::Subject;
use self::unbound::{Sort, Unbound};
pub use self::unknown_code::{has_telling_attribute, stores_all_fields};
use crate::configuration::Configuration;
use crate::context::{Ancestor, Context};
use crate::known::{self, minimal_apis::Handlers, name_patterns::Pattern, remote_calls::Job};

/// One per request. What takes a search of the solution is worked out when it is first needed.
pub struct Links<'s> {
    pub(crate) cx: Context<'s>,
    pub(crate) unbound: Unbound<'s>,
    ancestries: Mutex<FxHashMap<TypeId, Arc<[Ancestor]>>>,
    /// The types that each of [`known::stores`] holds.
    stored: Vec<OnceLock<data::Stored<'s>>>,
    handlers: OnceLock<Handlers<'s>>,
    configuration: OnceLock<Configuration>,
    name_patterns: OnceLock<Vec<Pattern>>,
    jobs: OnceLock<Vec<Job>>,
    name_of_operands: OnceLock<Vec<&'s str>>,
}

/// Like `get_or_init`, but it never waits. A worker that waits for its own parallel search takes up
/// other tasks, and one of those may ask for the same cell.
fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    if let Some(made) = cell.get() {
        return made;
    }
    let made = make();
    cell.get_or_init(|| made)
}

impl<'s> Links<'s> {
    pub fn new(snapshot: &'s Snapshot, control: &'s Control) -> Self {
        Self {
            cx: Context::new(snapshot, control),
            unbound: Unbound::new(snapshot),
            ancestries: Mutex::default(),
            stored: known::stores().map(|_| OnceLock::new()).collect(),
            handlers: OnceLock::new(),
            configuration: OnceLock::new(),
            name_patterns: OnceLock::new(),
            jobs: OnceLock::new(),
            name_of_operands: OnceLock::new(),
        }
    }

    /// Makes the searches at once, for a caller that will ask about many symbols in parallel.
    pub fn prepare(&self) -> Result<(), AnalysisError> {
        self.configuration();
        self.name_patterns();
        self.queued_jobs();
        for position in 0..self.stored.len() {
            self.cx.control.check()?;
            self.stored(position);
        }
        Ok(self.cx.control.check()?)
    }

    /// The frameworks that use a type, a member or a parameter.
    pub fn to(&self, entity: Entity<'s>) -> Vec<Link> {
        self.if_named(entity, entity.name())
    }

    /// The links that it would have under another name.
    pub fn if_named(&self, entity: Entity<'s>, name: &str) -> Vec<Link> {
        let Some(subject) = Subject::of(self, entity, name) else { return Vec::new() };
        let mut found = Vec::new();
        for framework in known::ALL {
            let links = framework.rules.iter().filter_map(|rule| rule(&subject));
            let links = links.chain(framework.discovery(&subject));
            found.extend(links.map(|link| Link { framework: framework.name, ..link }));
        }
        for (position, (framework, store)) in known::stores().enumerate() {
            let links = data::links(&subject, store, || self.stored(position));
            found.extend(links.into_iter().map(|link| Link { framework: framework.name, ..link }));
        }
        found
    }

    /// The files that were not bound and spell its name, and those that are named after it.
    pub fn mentions_in_files(&self, entity: Entity<'s>) -> Vec<Mention> {
        let mut found = self.unbound.in_code(entity);
        found.extend(full_names::in_settings(&self.unbound, entity));
        found.extend(known::blazor::type_arguments(entity));
        if let Some(subject) = Subject::of(self, entity, entity.name()) {
            let searches = known::ALL.iter().flat_map(|framework| framework.searches);
            found.extend(searches.flat_map(|search| search(&subject)));
        }
        found
    }

    /// The C# and markup files, and the scripts, that could use it and that the snapshot lacks.
    pub fn mentions_in_other_code(&self, entity: Entity<'s>) -> Vec<Mention> {
        self.unbound.in_code(entity)
    }

    /// The strings by which something looks it up, and the code that lets its name leave the program.
    pub fn mentions_in_source(&self, entity: Entity<'s>) -> Result<Vec<Mention>, AnalysisError> {
        self.cx.control.check()?;
        let mut found = strings::lookups_of(self, entity);
        found.extend(anonymous::outside_names(self, entity));
        found.extend(name_of::outside_names(self, entity)?);
        Ok(found)
    }

    /// Whether the text of some `nameof(...)` spells a name.
    pub(crate) fn may_be_in_name_of(&self, name: &str) -> bool {
        let operands = once(&self.name_of_operands, || name_of::operands(self.cx.snapshot));
        operands.iter().any(|it| sharpsight_syntax::occurrences(it, name).next().is_some())
    }

    /// The places in the repository that spell an outside name.
    pub fn spellings_of(&self, name: &ExternalName) -> Vec<Site> {
        match &name.other_side {
            OtherSide::Unknown => Vec::new(),
            OtherSide::Some(sites) | OtherSide::All(sites) => sites.clone(),
            OtherSide::Clients => self.unbound.first_in_each(Sort::Client, &name.text, true),
        }
    }

    pub(crate) fn ancestry(&self, class: TypeId) -> Arc<[Ancestor]> {
        if let Some(known) = self.ancestries.lock().get(&class) {
            return known.clone();
        }
        let model = self.cx.model;
        let ancestry: Arc<[Ancestor]> = match model.parts(class).first() {
            Some(part) => self.cx.ancestry(model.instance_type(class), part.file).into(),
            None => Arc::default(),
        };
        self.ancestries.lock().insert(class, ancestry.clone());
        ancestry
    }

    fn stored(&self, position: usize) -> &data::Stored<'s> {
        once(&self.stored[position], || match known::stores().nth(position) {
            Some((_, store)) => data::Stored::of(self, store),
            None => data::Stored::default(),
        })
    }

    /// The types that one of the stores holds.
    pub(crate) fn stored_by(&self, store: &'static data::Store) -> &data::Stored<'s> {
        let position = known::stores().position(|(_, other)| std::ptr::eq(other, store));
        self.stored(position.expect("every store is listed by its framework"))
    }

    pub(crate) fn handlers(&self) -> &Handlers<'s> {
        once(&self.handlers, || Handlers::of(&self.cx))
    }

    pub(crate) fn name_patterns(&self) -> &[Pattern] {
        once::<Vec<_>>(&self.name_patterns, || Pattern::all(&self.cx))
    }

    pub(crate) fn queued_jobs(&self) -> &[Job] {
        once::<Vec<_>>(&self.jobs, || Job::all(&self.cx))
    }

    pub(crate) fn configuration(&self) -> &Configuration {
        once(&self.configuration, || Configuration::of(&self.cx, &self.unbound))
    }
}
