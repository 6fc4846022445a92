//! Ends the server with its client, which may die while another process keeps stdin open.

use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(500);

pub fn exit_with_parent() {
    let mut is_alive = parent_probe();
    std::thread::spawn(move || {
        while is_alive() {
            std::thread::sleep(INTERVAL);
        }
        tracing::info!("the parent process has ended");
        crate::shutdown::exit_after_writes(0);
    });
}

/// An orphan is given a new parent.
#[cfg(unix)]
fn parent_probe() -> impl FnMut() -> bool + Send {
    use std::os::unix::process::parent_id;
    let parent = parent_id();
    move || parent_id() == parent
}

/// An orphan keeps its parent's id, so the parent itself is looked up.
#[cfg(windows)]
fn parent_probe() -> impl FnMut() -> bool + Send {
    use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
    let mut system = System::new();
    let mut parent_of_running = move |id: Pid| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[id]),
            true,
            ProcessRefreshKind::nothing(),
        );
        system.process(id).map(|process| process.parent())
    };
    let parent = parent_of_running(Pid::from_u32(std::process::id())).flatten();
    // A launcher that had already gone at the start is not the client.
    let parent = parent.filter(|&parent| parent_of_running(parent).is_some());
    move || parent.is_none_or(|parent| parent_of_running(parent).is_some())
}
