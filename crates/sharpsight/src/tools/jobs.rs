//! Runs of the real toolchain that may outlast a call, and whose results later calls page through.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sharpsight_dotnet::{DotnetError, Supervisor};
use sharpsight_workspace::Control;

use crate::error::ToolError;

const MAX_KEPT: usize = 8;
const POLL: Duration = Duration::from_millis(5);
/// Less than the minute after which many clients give up.
pub const USUAL_WAIT_SECONDS: u64 = 45;

pub struct Job<T> {
    pub id: String,
    pub supervisor: Supervisor,
    started: Instant,
    result: OnceLock<(Result<T, DotnetError>, Duration)>,
}

impl<T: Send + Sync + 'static> Job<T> {
    pub fn start(
        timeout: Duration,
        work: impl FnOnce(&Supervisor) -> Result<T, DotnetError> + Send + 'static,
    ) -> Arc<Self> {
        static COUNT: AtomicU32 = AtomicU32::new(1);
        let id = format!("{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let job = Arc::new(Self {
            id,
            supervisor: Supervisor::new(timeout),
            started: Instant::now(),
            result: OnceLock::new(),
        });
        let running = job.clone();
        std::thread::spawn(move || {
            let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                work(&running.supervisor)
            }));
            let broken = |_| {
                Err(DotnetError {
                    code: "internal_error",
                    message: "sharpsight failed on this run".to_owned(),
                    hint: "This is a bug in sharpsight.",
                })
            };
            running
                .result
                .get_or_init(|| (result.unwrap_or_else(broken), running.started.elapsed()));
        });
        job
    }

    /// None if it is still running after `patience`. A cancelled call ends the job.
    pub fn wait(
        &self,
        patience: Option<Duration>,
        control: &Control,
    ) -> Result<Option<&T>, ToolError> {
        let (started, mut stage) = (Instant::now(), String::new());
        loop {
            if let Some((result, _)) = self.result.get() {
                return result.as_ref().map(Some).map_err(|error| error.clone().into());
            } else if patience.is_some_and(|patience| started.elapsed() >= patience) {
                return Ok(None);
            }
            control.check().inspect_err(|_| self.supervisor.cancel())?;
            if self.supervisor.stage() != stage {
                stage = self.supervisor.stage();
                control.report(&stage);
            }
            std::thread::sleep(POLL);
        }
    }

    pub fn finish(&self, control: &Control) -> Result<&T, ToolError> {
        self.wait(None, control)
            .map(|result| result.expect("a wait without a limit ends with a result"))
    }

    pub fn seconds(&self) -> f64 {
        (self.result.get().map_or_else(|| self.started.elapsed(), |(_, took)| *took).as_secs_f64()
            * 10.0)
            .round()
            / 10.0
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
        if let Some(oldest) = jobs
            .iter()
            .position(|job| job.result.get().is_some())
            .filter(|_| jobs.len() >= MAX_KEPT)
        {
            jobs.remove(oldest);
        }
        jobs.push_back(job.clone());
        job
    }

    pub fn get(&self, id: &str) -> Result<Arc<Job<T>>, ToolError> {
        let found = self.0.lock().iter().find(|job| job.id == id.trim()).cloned();
        found.ok_or_else(|| {
            ToolError::new(
                "job_not_found",
                format!(
                    "this tool has no job {id}: it keeps its last {MAX_KEPT}, while the server \
                     runs"
                ),
                "Leave `job` out to run again.",
            )
        })
    }
}
