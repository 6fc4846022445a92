//! How long the server works on after a call is cancelled. This reads `/proc`, so it needs Linux.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};

use crate::bench::milliseconds;
use crate::client::Client;

pub const MOST_MILLISECONDS: f64 = 100.0;
/// The shares of a call's time after which it is cancelled.
const MOMENTS: [f64; 4] = [0.1, 0.35, 0.6, 0.85];

/// The most milliseconds that a call takes to stop, over several moments. Each try has a new server
/// that has loaded the solution, since a load is finished for the next call.
pub fn longest(server: impl Fn() -> Result<Command>, tool: &str, arguments: &Value) -> Result<f64> {
    let loaded = || -> Result<Client> {
        let mut client = Client::start(server()?)?;
        client.call("find_symbols", json!({"pattern": "NothingHasThisName"}))?;
        Ok(client)
    };
    let mut client = loaded()?;
    let (whole, _) = milliseconds(|| client.call(tool, arguments.clone()))?;
    if whole <= MOST_MILLISECONDS {
        return Ok(0.0);
    }
    let mut longest = 0.0_f64;
    for moment in MOMENTS {
        client = loaded()?;
        let id = client.send("tools/call", json!({"name": tool, "arguments": arguments}))?;
        std::thread::sleep(Duration::from_secs_f64(moment * whole / 1e3));
        client.notify("notifications/cancelled", json!({"requestId": id}))?;
        longest = longest.max(time_to_idle(&client)?);
    }
    Ok(longest)
}

/// The milliseconds until a thread of the server was last seen running.
fn time_to_idle(client: &Client) -> Result<f64> {
    const QUIET: Duration = Duration::from_millis(20);
    let started = Instant::now();
    let mut last_busy = started;
    while last_busy.elapsed() < QUIET {
        for thread in std::fs::read_dir(format!("/proc/{}/task", client.process.id()))? {
            // A thread may end before its state is read.
            let status = std::fs::read_to_string(thread?.path().join("status")).unwrap_or_default();
            if status.contains("R (running)") {
                last_busy = Instant::now();
            }
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok((last_busy - started).as_secs_f64() * 1e3)
}
