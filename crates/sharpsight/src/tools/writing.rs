//! What the tools that edit source share.

use sharpsight_workspace::write::{WriteError, Writer};
use sharpsight_workspace::{Opened, Snapshot};

use crate::error::ToolError;
use crate::server::Call;

/// The solution, once a write that a kill interrupted has been settled; and how it was.
pub fn open_settled(call: &Call) -> Result<(Opened, Option<String>), ToolError> {
    let opened = call.open()?;
    let snapshot = &*opened.snapshot;
    let writer = Writer::new(call.workspaces().files(), &snapshot.solution().directory, Some(snapshot));
    match writer.recover().map_err(|error| failure(snapshot, &error))? {
        Some(account) => Ok((call.open()?, Some(account))),
        None => Ok((opened, None)),
    }
}

pub fn failure(snapshot: &Snapshot, error: &WriteError) -> ToolError {
    let (code, hint) = error.describe();
    let outcome = if code == "partial_write" { "" } else { "; nothing was written" };
    ToolError::new(code, format!("{}{outcome}", snapshot.shorten_paths(&error.to_string())), hint)
}
