//! What connects a running call to its caller: cancellation, a deadline, and progress.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use crate::WorkspaceError;

pub struct Control {
    cancelled: AtomicBool,
    started: Instant,
    timeout: Option<Duration>,
    progress: Box<dyn Fn(&str) + Send + Sync>,
}

impl Control {
    pub fn new(timeout: Option<Duration>, progress: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self {
            cancelled: AtomicBool::new(false),
            started: Instant::now(),
            timeout,
            progress: Box::new(progress),
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn cancellation(&self) -> &AtomicBool {
        &self.cancelled
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Fails once the call is cancelled or out of time.
    pub fn check(&self) -> Result<(), WorkspaceError> {
        match self.timeout {
            Some(limit) if self.elapsed() > limit => Err(WorkspaceError::TimedOut(limit)),
            _ if self.cancelled.load(Ordering::Relaxed) => Err(WorkspaceError::Cancelled),
            _ => Ok(()),
        }
    }

    /// Runs the call's work, and cancels it when its time is up. The binder reads no clock, and so
    /// would not stop inside a long body.
    pub fn enforcing_deadline<T>(&self, work: impl FnOnce() -> T) -> T {
        let Some(limit) = self.timeout else { return work() };
        let (finish, finished) = std::sync::mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                if finished.recv_timeout(limit.saturating_sub(self.elapsed()))
                    == Err(RecvTimeoutError::Timeout)
                {
                    self.cancel();
                }
            });
            let _finish = finish;
            work()
        })
    }

    /// Says that a stage of the work begins.
    pub fn report(&self, stage: &str) {
        tracing::debug!("{stage}, {} ms into the call", self.started.elapsed().as_millis());
        (self.progress)(stage);
    }
}

impl Default for Control {
    fn default() -> Self {
        Self::new(None, |_| {})
    }
}
