//! Runs of the real toolchain that may outlast a call, and whose results later calls page through.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sharpsight_dotnet::{DotnetError, Supervisor};
use sharpsight_workspace::Control;

use crate::error::ToolError;

const MAX_KEPT: usize = 8;
const POLL: Duration = Duration::from_millis(5);
/// This is less than the minute after which many clients give up.
pub const USUAL_WAIT_SECONDS: u64 = 45;

/// Work that runs on a thread of its own.
pub struct Job<T> {
    pub id: String,
    pub supervisor: Supervisor,
    started: Instant,
    ended: OnceLock<Ended<T>>,
}

struct Ended<T> {
    result: Result<T, DotnetError>,
    duration: Duration,
}

impl<T: Send + Sync + 'static> Job<T> {
    pub fn start(
        timeout: Duration,
        work: impl FnOnce(&Supervisor) -> Result<T, DotnetError> + Send + 'static,
    ) -> Arc<Self> {
        static COUNT: AtomicU32 = AtomicU32::new(1);
        let job = Arc::new(Self {
            id: format!("{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed)),
            supervisor: Supervisor::new(timeout),
            started: Instant::now(),
            ended: OnceLock::new(),
        });
        let running = job.clone();
        std::thread::spawn(move || {
            let result = catch_unwind(AssertUnwindSafe(|| work(&running.supervisor)))
                .unwrap_or_else(|_| Err(panicked()));
            running.ended.get_or_init(|| Ended { result, duration: running.started.elapsed() });
        });
        job
    }

    /// Gives the result, or `None` if the job is still running after `patience`. A cancelled call
    /// ends the job.
    pub fn wait(&self, patience: Duration, control: &Control) -> Result<Option<&T>, ToolError> {
        let started = Instant::now();
        let mut reported_stage = String::new();
        loop {
            if let Some(ended) = self.ended.get() {
                return ended.result.as_ref().map(Some).map_err(|error| error.clone().into());
            }
            if started.elapsed() >= patience {
                return Ok(None);
            }
            if let Err(error) = control.check() {
                self.supervisor.cancel();
                return Err(error.into());
            }
            let stage = self.supervisor.stage();
            if stage != reported_stage {
                control.report(&stage);
                reported_stage = stage;
            }
            std::thread::sleep(POLL);
        }
    }

    /// Waits for the result, however long that takes.
    pub fn finish(&self, control: &Control) -> Result<&T, ToolError> {
        Ok(self.wait(Duration::MAX, control)?.expect("a wait without a limit ends with a result"))
    }

    /// How long it has run, to a tenth of a second.
    pub fn seconds(&self) -> f64 {
        let duration = self.ended.get().map_or_else(|| self.started.elapsed(), |it| it.duration);
        (duration.as_secs_f64() * 10.0).round() / 10.0
    }
}

fn panicked() -> DotnetError {
    DotnetError {
        code: "internal_error",
        message: "sharpsight failed on this run".to_owned(),
        hint: "This is a bug in sharpsight.",
    }
}

/// All running jobs of one tool, and the last few that have ended.
pub struct Jobs<T>(Mutex<VecDeque<Arc<Job<T>>>>);

impl<T> Jobs<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(VecDeque::new()))
    }

    pub fn keep(&self, job: Arc<Job<T>>) -> Arc<Job<T>> {
        let mut jobs = self.0.lock();
        if jobs.len() >= MAX_KEPT
            && let Some(oldest) = jobs.iter().position(|job| job.ended.get().is_some())
        {
            jobs.remove(oldest);
        }
        jobs.push_back(job.clone());
        job
    }

    pub fn get(&self, id: &str) -> Result<Arc<Job<T>>, ToolError> {
        let jobs = self.0.lock();
        if let Some(job) = jobs.iter().find(|job| job.id == id.trim()) {
            return Ok(job.clone());
        }
        let message = format!(
            "this tool has no job {id}: it keeps its last {MAX_KEPT}, while the server runs"
        );
        Err(ToolError::new("job_not_found", message, "Leave `job` out to run again."))
    }
}
