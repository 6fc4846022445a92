//! Tells an agent of the errors that are new since it began, each once.
//!
//! A client calls [`Hook::answer`] after every step of its agent. That compares files, and never
//! the step's payload, so an edit by a shell counts like any other.
//!
//! | Module | Its job |
//! |---|---|
//! | `store` | The folder in the user's cache that a session has |
//! | `start` | The files as they were when the agent began |
//! | `findings` | What is new since then, what has been told, and how that reads |
//!
//! Nothing here knows a client's formats.

mod findings;
mod start;
mod store;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use sharpsight_vfs::{Vfs, repository_root};
use sharpsight_workspace::{Control, KeptPast, Snapshot, Workspaces};

use self::findings::Finding;
use self::start::Start;
use self::store::{State, Store};

/// Nobody acts on the cause of a hook's failure, which is only logged.
type Result<T> = std::result::Result<T, Failure>;

struct Failure(String);

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// The agent is about to begin, or to go on with a new prompt. What has changed is not its doing.
    Prompt,
    AfterTool,
    /// `is_repeat` is set if a hook has already sent the agent back to work in this turn.
    Stop {
        is_repeat: bool,
    },
}

pub struct Event {
    pub moment: Moment,
    /// The client's name for the conversation. It may be empty.
    pub session: String,
    /// The agent's working directory.
    pub folder: PathBuf,
}

pub struct Hook<'a, 'w> {
    /// The user's cache folder.
    pub cache: &'a Path,
    /// Gives the solutions for an agent that began in a folder.
    pub workspaces: &'a dyn Fn(&Path) -> &'w Workspaces,
    /// A server keeps this from one event to the next.
    pub past: &'a Mutex<KeptPast>,
    pub control: &'a Control,
}

/// When a hook last ran for an agent that began in a folder's checkout, as far as is still stored.
pub fn last_run(cache: &Path, folder: &Path) -> Option<SystemTime> {
    store::last_run(cache, &checkout_of(folder).unwrap_or(folder.to_owned()))
}

fn checkout_of(folder: &Path) -> Option<PathBuf> {
    repository_root(&Vfs::disk(), folder).map(Path::to_owned)
}

impl Hook<'_, '_> {
    /// What the agent should be told, if anything. A failure is logged, and tells it nothing.
    pub fn answer(&self, event: &Event) -> Option<String> {
        self.try_answer(event).unwrap_or_else(|Failure(cause)| {
            tracing::info!("the hook says nothing: {cause}");
            None
        })
    }

    fn try_answer(&self, event: &Event) -> Result<Option<String>> {
        let checkout = checkout_of(&event.folder);
        let store = Store::open(self.cache, &event.session, checkout.as_deref(), &event.folder)?;
        let mut state = match store.state() {
            Some(state) => state,
            None => {
                let state = self.begin(event, checkout, &store)?;
                if event.moment == Moment::Prompt {
                    return Ok(None);
                }
                state
            }
        };
        let mut news = None;
        if !store.witness().is_some_and(|witness| witness.still_holds()) {
            news = self.look_again(event.moment, &mut state, &store)?;
        }
        match event.moment {
            Moment::Prompt | Moment::Stop { is_repeat: true } => Ok(None),
            Moment::AfterTool => Ok(news),
            Moment::Stop { is_repeat: false } => {
                let objection = findings::object_to_stop(&mut state.findings);
                if objection.is_some() {
                    store.save_state(&state)?;
                }
                Ok(objection)
            }
        }
    }

    /// Records the start of a session. After a tool, the files may have changed already, so git's
    /// `HEAD` stands for their start.
    fn begin(&self, event: &Event, checkout: Option<PathBuf>, store: &Store) -> Result<State> {
        store.remove_expired();
        let top = checkout.unwrap_or(event.folder.clone());
        let start = match sharpsight_vfs::head_commit(&top) {
            Some(commit) if event.moment == Moment::Prompt => Start::of_checkout(&top, commit)?,
            Some(commit) => Start::at(commit),
            None => {
                let (workspaces, places) = self.solutions_of(&event.folder);
                let solution = workspaces.projects_of(None, places.as_slice(), self.control).ok();
                Start::of_solution(solution.as_deref())?
            }
        };
        let (folder, base) = (event.folder.clone(), start.commit.clone());
        let state = State { folder, top, head: base.clone(), base, findings: Vec::new() };
        store.save_start(&start)?;
        store.save_state(&state)?;
        Ok(state)
    }

    /// The solutions, and the place that chooses among them. A server's default one serves only its
    /// own checkout.
    fn solutions_of<'p>(&self, folder: &'p Path) -> (&Workspaces, Option<&'p str>) {
        let workspaces = (self.workspaces)(folder);
        let is_elsewhere = checkout_of(workspaces.start()) != checkout_of(folder);
        (workspaces, folder.to_str().filter(|_| is_elsewhere))
    }

    /// Checks the files as they are now, and gives the news.
    fn look_again(
        &self,
        moment: Moment,
        state: &mut State,
        store: &Store,
    ) -> Result<Option<String>> {
        let folder = state.folder.clone();
        let (workspaces, places) = self.solutions_of(&folder);
        let now = match workspaces.open(None, places.as_slice(), self.control) {
            Ok(opened) => opened.snapshot,
            Err(error) if error.code() == "solution_not_found" => {
                store.save_witness(&workspaces.witness(None, &state.top))?;
                return Ok(None);
            }
            Err(error) => return Err(error.into()),
        };
        let has_other_base = start::follow_head(state, store)?;
        let mut found = self.find(&now, state, store)?;
        findings::settle_owners(&mut found, &state.findings, moment, || {
            store.findings_of_others(state)
        });
        let news = findings::news(&found, &state.findings, !has_other_base);
        state.findings = found;
        store.save_state(state)?;
        store.save_witness(&workspaces.witness(Some(&now), &state.top))?;
        Ok(news)
    }

    fn find(&self, now: &Arc<Snapshot>, state: &State, store: &Store) -> Result<Vec<Finding>> {
        let name = format!("{} {:?}", store.name(), state.base);
        let read = || store.start(state.base.clone())?.snapshot(now, &state.top, self.control);
        let before = self.past.lock().get_or_make(now, &name, read)?;
        findings::between(&before, now, &state.folder, self.control)
    }
}
