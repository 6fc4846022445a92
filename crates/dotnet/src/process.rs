//! Runs a child to its end, or ends its whole tree.

use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use process_wrap::std::{ChildWrapper, CommandWrap};
use tempfile::TempDir;

const POLL: Duration = Duration::from_millis(10);
/// For a child that is winding down to write its report.
const GRACE: Duration = Duration::from_secs(20);
/// Of a longer output, the start and the end are kept.
const MAX_OUTPUT_BYTES: u64 = 8 << 20;

type Child = Mutex<Box<dyn ChildWrapper>>;

static CHILDREN: Mutex<Vec<Weak<Child>>> = Mutex::new(Vec::new());
static SCRATCH: Mutex<Option<TempDir>> = Mutex::new(None);

/// Ends every child and removes every temporary file. Call it before the process exits.
pub fn shut_down() {
    for child in CHILDREN.lock().drain(..).filter_map(|child| child.upgrade()) {
        drop(child.lock().kill());
    }
    SCRATCH.lock().take();
}

/// A folder that lasts until it is dropped, or until [`shut_down`].
pub(crate) fn scratch() -> std::io::Result<TempDir> {
    let mut root = SCRATCH.lock();
    let root: PathBuf = match root.as_ref().filter(|root| root.path().is_dir()) {
        Some(root) => root.path().to_owned(),
        None => root.insert(TempDir::with_prefix("sharpsight-")?).path().to_owned(),
    };
    TempDir::with_prefix_in("run", root)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With its code; -1 if a signal ended it.
    Exited(i32),
    TimedOut,
    Cancelled,
}

/// Watches over the children of one job.
pub struct Supervisor {
    cancelled: AtomicBool,
    deadline: Instant,
    stage: Mutex<String>,
    log: Mutex<String>,
}

impl Supervisor {
    pub fn new(timeout: Duration) -> Self {
        Self {
            cancelled: AtomicBool::new(false),
            deadline: Instant::now() + timeout,
            stage: Mutex::default(),
            log: Mutex::default(),
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn stage(&self) -> String {
        self.stage.lock().clone()
    }

    /// The commands that have ended, each with its output.
    pub fn log(&self) -> String {
        self.log.lock().clone()
    }

    pub(crate) fn run(&self, stage: &str, command: Command) -> std::io::Result<(Ending, String)> {
        self.run_winding_down(stage, command, |_| false)
    }

    /// When the time is up, `wind_down` gets the child's id, and gives whether it has made the
    /// child end soon by itself.
    ///
    /// A pipe would stay open in the servers that a build leaves behind, so the output goes to a
    /// file.
    pub(crate) fn run_winding_down(
        &self,
        stage: &str,
        mut command: Command,
        wind_down: fn(u32) -> bool,
    ) -> std::io::Result<(Ending, String)> {
        let interruption = || {
            self.cancelled
                .load(Ordering::Relaxed)
                .then_some(Ending::Cancelled)
                .or((Instant::now() > self.deadline).then_some(Ending::TimedOut))
        };
        if let Some(ending) = interruption() {
            return Ok((ending, String::new()));
        }
        stage.clone_into(&mut self.stage.lock());
        let line: Vec<_> =
            command.get_args().map(|argument| argument.to_string_lossy().into_owned()).collect();
        let mut output = tempfile::tempfile()?;
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let child = {
            let mut children = CHILDREN.lock();
            let child = Arc::new(Mutex::new(command.spawn()?));
            children.retain(|child| child.strong_count() > 0);
            children.push(Arc::downgrade(&child));
            child
        };
        let ending = loop {
            // The wrapper would wait for the whole group, servers included.
            if let Some(status) = child.lock().inner_mut().try_wait()? {
                break Ending::Exited(status.code().unwrap_or(-1));
            } else if let Some(ending) = interruption() {
                let id = child.lock().id();
                if ending == Ending::TimedOut && wind_down(id) {
                    self.await_exit(&child);
                }
                // Even a child that has ended may have left processes of its own.
                drop(child.lock().kill());
                break ending;
            }
            std::thread::sleep(POLL);
        };
        let text = read_bounded(&mut output)?;
        let mut log = self.log.lock();
        if (log.len() as u64) < 4 * MAX_OUTPUT_BYTES {
            *log += &format!("> dotnet {}\n{text}", line.join(" "));
        }
        Ok((ending, text))
    }

    fn await_exit(&self, child: &Child) {
        let started = Instant::now();
        let is_running = || matches!(child.lock().inner_mut().try_wait(), Ok(None));
        while is_running() && started.elapsed() < GRACE && !self.cancelled.load(Ordering::Relaxed) {
            std::thread::sleep(POLL);
        }
    }
}

fn read_bounded(file: &mut std::fs::File) -> std::io::Result<String> {
    let (size, mut bytes) = (file.metadata()?.len(), Vec::new());
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES / 2).read_to_end(&mut bytes)?;
    if size > MAX_OUTPUT_BYTES {
        bytes.extend(format!("\n[{} bytes left out]\n", size - MAX_OUTPUT_BYTES).bytes());
        file.seek(SeekFrom::Start(size - MAX_OUTPUT_BYTES / 2))?;
    }
    file.take(MAX_OUTPUT_BYTES / 2).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
