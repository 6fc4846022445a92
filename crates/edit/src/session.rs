//! The steps around every write: settling an interrupted one, checking, and writing.

use sharpsight_workspace::write::{FileEdit, Writer};
use sharpsight_workspace::{Control, Opened, Snapshot};

use crate::EditError;

/// What an edit needs from whoever asks for it.
pub trait Session {
    type Error: From<EditError>;

    /// Opens the solution as the disk has it now.
    fn open(&self) -> Result<Opened, Self::Error>;

    fn control(&self) -> &Control;

    /// Announces that files are about to change. The result tells whether the write should stop.
    fn begin_write(&self) -> impl Fn() -> bool;

    /// Receives the account of how an earlier, interrupted write was settled.
    fn record_recovery(&self, account: String);
}

/// Opens the solution, after settling any write that a kill interrupted.
pub(crate) fn open_settled<S: Session>(session: &S) -> Result<Opened, S::Error> {
    let opened = session.open()?;
    let writer = Writer::new(opened.snapshot.fence());
    if !writer.has_journal() {
        return Ok(opened);
    }
    let recovery = writer
        .recover(&session.begin_write())
        .map_err(|error| EditError::of_write(&opened.snapshot, error))?;
    if let Some(account) = recovery {
        session.record_recovery(account);
    }
    session.open()
}

/// Fails as writing the edits would, but writes nothing.
pub(crate) fn check_writable(snapshot: &Snapshot, edits: &[FileEdit]) -> Result<(), EditError> {
    Writer::new(snapshot.fence()).check(edits).map_err(|error| EditError::of_write(snapshot, error))
}

/// Writes all the edits or none. `action` says what they do, for whoever finds them interrupted.
pub(crate) fn write(
    session: &impl Session,
    snapshot: &Snapshot,
    action: &str,
    edits: &[FileEdit],
) -> Result<(), EditError> {
    session.control().check()?;
    Writer::new(snapshot.fence())
        .write(action, edits, &session.begin_write())
        .map_err(|error| EditError::of_write(snapshot, error))
}
