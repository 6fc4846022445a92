//! Tells an agent of the errors that are new since it began, each once.
//!
//! A client calls [`Hook::answer`] after every step of its agent. That compares files, and never
//! the step's payload, so an edit by a shell counts like any other.
//!
//! | Module | Its job |
//! |---|---|
//! | `store` | The folder in the user's cache that a session has |
//! | `start` | The files as they were when the agent began |
//! | `findings` | What is new since then |
//! | `ledger` | Whose doing each finding is, and which have been told |
//! | `wording` | How they read |
//!
//! Nothing here knows a client's formats.

mod findings;
mod ledger;
mod start;
mod store;
mod wording;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use sharpsight_vfs::{Vfs, commit_taken_in, git_store, head_commit, repository_root};
use sharpsight_workspace::{Control, KeptPast, Snapshot, WorkspaceError, Workspaces};

use self::findings::{Comparison, Finding};
use self::ledger::Ledger;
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
        let store = self.store_of(event)?;
        let mut state = match store.state() {
            Some(state) => state,
            None if event.moment == Moment::Prompt => {
                return self.begin(event, &store).map(|_| None);
            }
            None => self.begin(event, &store)?,
        };
        let mut news = None;
        if !store.witness().is_some_and(|witness| witness.still_holds()) {
            news = self.look_again(event.moment, &mut state, &store)?;
        }
        match event.moment {
            Moment::Prompt | Moment::Stop { is_repeat: true } => Ok(None),
            Moment::AfterTool => Ok(news),
            Moment::Stop { is_repeat: false } => {
                let objection = state.ledger.object_to_stop();
                if objection.is_some() {
                    store.save_state(&state)?;
                }
                Ok(objection)
            }
        }
    }

    /// A session keeps its store wherever its agent goes with `cd`, except in another worktree or
    /// another repository. There it gets one more.
    fn store_of(&self, event: &Event) -> Result<Store> {
        let checkout = checkout_of(&event.folder);
        if event.session.is_empty() {
            return Store::open(
                self.cache,
                &checkout.unwrap_or(event.folder.clone()).to_string_lossy(),
            );
        }
        let first = Store::open(self.cache, &event.session)?;
        let is_apart = |checkout: &PathBuf, top: &Path| {
            let is_worktree = || git_store(&Vfs::disk(), checkout) == git_store(&Vfs::disk(), top);
            checkout != top && (!checkout.starts_with(top) || is_worktree())
        };
        match checkout.filter(|it| first.state().is_some_and(|state| is_apart(it, &state.top))) {
            Some(other) => {
                Store::open(self.cache, &format!("{} {}", event.session, other.display()))
            }
            None => Ok(first),
        }
    }

    /// Records the start of a session. After a tool, the files may have changed already, so git's
    /// `HEAD` stands for their start.
    fn begin(&self, event: &Event, store: &Store) -> Result<State> {
        store.remove_expired();
        let (workspaces, places) = self.solutions_of(&event.folder);
        let solution = workspaces.projects_of(None, places.as_slice(), self.control).ok();
        let of_solution = solution.as_ref().and_then(|it| checkout_of(&it.directory));
        let top = of_solution.or(checkout_of(&event.folder)).unwrap_or(event.folder.clone());
        let head = head_commit(&top);
        let start =
            Start::record(&top, head.clone(), solution.as_deref(), event.moment == Moment::Prompt)?;
        let (folder, has_loaded) = (event.folder.clone(), solution.is_some());
        let state =
            State { folder, top, base: head.clone(), head, has_loaded, ledger: Ledger::default() };
        store.save_start(&start)?;
        store.save_state(&state)?;
        Ok(state)
    }

    /// The solutions, and the place that chooses among them. A default one, as that of a server
    /// or of `--solution`, serves only its own checkout.
    fn solutions_of<'p>(&self, folder: &'p Path) -> (&Workspaces, Option<&'p str>) {
        let workspaces = (self.workspaces)(folder);
        let default = workspaces.candidate_paths(None, ".", self.control).map(|(base, _)| base);
        let is_elsewhere =
            default.is_ok_and(|base| match (checkout_of(&base), checkout_of(folder)) {
                (Some(own), Some(other)) => own != other,
                _ => !base.starts_with(folder) && !folder.starts_with(&base),
            });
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
            Err(WorkspaceError::Load(error)) if state.has_loaded => {
                let found = state.ledger.open_with(Finding::of_load_failure(&error.to_string()));
                let news = state.ledger.update(found, moment, &[]);
                store.remove_witness();
                return store.save_state(state).map(|()| news);
            }
            Err(error) if error.code() == "solution_not_found" => {
                return store.save_witness(&workspaces.witness(None, &state.top)).map(|()| None);
            }
            Err(error) => return Err(error.into()),
        };
        state.has_loaded = true;
        let name = format!("{} {:?}", store.name(), state.base);
        let read = || store.start(state.base.clone())?.snapshot(&now, &state.top, self.control);
        let before = self.past.lock().get_or_make(&now, &name, read)?;
        let since_start = Comparison::of(&before, &now, &folder, self.control)?;
        let found = self.follow_head(since_start, &now, state, store)?;
        let others = if state.ledger.knows_all(&found) {
            Vec::new()
        } else {
            store.ledgers_of_others(state)
        };
        let news = state.ledger.update(found, moment, &others);
        store.save_state(state)?;
        store.save_witness(&workspaces.witness(Some(&now), &state.top))?;
        Ok(news)
    }

    /// Gives the findings, after a checkout, a pull, a merge or a rebase has been allowed for.
    ///
    /// The agent's errors are then those that neither its start nor the commit that git took in has.
    /// That commit becomes the start, which keeps later comparisons small, unless it has errors that
    /// the agent committed earlier.
    fn follow_head(
        &self,
        since_start: Comparison,
        now: &Arc<Snapshot>,
        state: &mut State,
        store: &Store,
    ) -> Result<Vec<Finding>> {
        let Some(earlier) = state.head.clone() else { return Ok(since_start.found) };
        let Some(head) = head_commit(&state.top).filter(|head| *head != earlier) else {
            return Ok(since_start.found);
        };
        let taken_in = commit_taken_in(&state.top, &earlier, &head);
        state.head = Some(head);
        let Some(commit) = taken_in else { return Ok(since_start.found) };
        let moved = store.start(None)?.moved_to(commit, &state.top)?;
        let then = moved.clone().snapshot(now, &state.top, self.control)?;
        let since_commit = Comparison::of(&then, now, &state.folder, self.control)?;
        let keeps_start = state.ledger.allow_for_git(&since_start, &since_commit);
        if keeps_start {
            return Ok(since_start.found);
        }
        store.save_start(&moved)?;
        state.base = moved.commit;
        Ok(since_commit.found)
    }
}
