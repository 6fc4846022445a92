//! Ends the process, but never between a write and the answer that reports it.
//!
//! A call takes a [`Pledge`] before it writes, and keeps it until its answer is out. A signal asks
//! every write to stop, which undoes one that is not yet whole, and then waits for the pledges.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

pub const EXIT_INTERRUPTED: i32 = 130;

/// A client that has stopped reading its answers must not keep the process alive.
const PATIENCE: Duration = Duration::from_secs(20);

static IS_STOPPING: AtomicBool = AtomicBool::new(false);
static OPEN_PLEDGES: Mutex<usize> = Mutex::new(0);
static PLEDGE_KEPT: Condvar = Condvar::new();

/// The process does not end while one exists.
pub struct Pledge(());

impl Pledge {
    pub fn take() -> Self {
        *OPEN_PLEDGES.lock() += 1;
        Self(())
    }
}

impl Drop for Pledge {
    fn drop(&mut self) {
        *OPEN_PLEDGES.lock() -= 1;
        PLEDGE_KEPT.notify_all();
    }
}

pub fn is_stopping() -> bool {
    IS_STOPPING.load(Ordering::SeqCst)
}

/// Ends the process once every write is undone or reported.
pub fn exit_after_writes(code: i32) -> ! {
    IS_STOPPING.store(true, Ordering::SeqCst);
    // The lock is held to the end, so that no new pledge can be taken.
    let mut open_pledges = OPEN_PLEDGES.lock();
    PLEDGE_KEPT.wait_while_for(&mut open_pledges, |open| *open > 0, PATIENCE);
    exit(code)
}

/// Children run in groups of their own, so nothing else would end them.
pub fn exit(code: i32) -> ! {
    sharpsight_dotnet::shut_down();
    std::process::exit(code)
}
