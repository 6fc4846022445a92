//! What the tools that edit source share.

use sharpsight_workspace::write::{FileEdit, WriteError, Writer};
use sharpsight_workspace::{Opened, Snapshot};

use crate::answer::{Output, Report};
use crate::error::ToolError;
use crate::server::Call;

/// The solution, once a write that a kill interrupted has been settled.
pub fn open_settled(call: &Call) -> Result<Opened, ToolError> {
    let opened = call.open()?;
    let snapshot = &*opened.snapshot;
    if !Writer::new(snapshot.fence()).has_journal() {
        return Ok(opened);
    }
    let recovery = Writer::new(snapshot.fence()).recover(&call.begin_write());
    if let Some(account) = recovery.map_err(|error| failure(snapshot, &error))? {
        call.record_recovery(account);
    }
    call.open()
}

/// Fails as writing the edits would.
pub fn check(snapshot: &Snapshot, edits: &[FileEdit]) -> Result<(), ToolError> {
    Writer::new(snapshot.fence()).check(edits).map_err(|error| failure(snapshot, &error))
}

/// Writes the edits and answers with `report`. The write comes last, so that a call which fails has
/// written nothing.
pub fn commit(
    call: &Call,
    opened: &Opened,
    action: &str,
    edits: &[FileEdit],
    report: Report,
) -> Result<Output, ToolError> {
    let output = call.answer_once(opened, report)?;
    call.control.check()?;
    let written = Writer::new(opened.snapshot.fence()).write(action, edits, &call.begin_write());
    written.map_err(|error| failure(&opened.snapshot, &error))?;
    Ok(output)
}

fn failure(snapshot: &Snapshot, error: &WriteError) -> ToolError {
    let (code, hint) = error.describe();
    let outcome = if code == "partial_write" { "" } else { "; nothing was written" };
    ToolError::new(code, format!("{}{outcome}", snapshot.shorten_paths(&error.to_string())), hint)
}
