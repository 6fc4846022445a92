//! The steps around every write: settling an interrupted one, checking, and writing.

use sharpsight_workspace::write::{self, FileEdit, Refusal, Writer};
use sharpsight_workspace::{Control, Opened, Snapshot};

use crate::EditError;
use crate::change::Outcome;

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

/// How often an edit is worked out when other processes keep changing its files.
const MAX_ATTEMPTS: usize = 4;

/// An edit that is ready to be written, with what the caller is told if that succeeds.
pub(crate) struct Prepared<Answer> {
    pub edits: Vec<FileEdit>,
    /// What the edits do, for whoever finds them interrupted.
    pub action: String,
    pub answer: Answer,
}

/// Writes all that `prepare` works out from the solution, or nothing.
///
/// The answer is made before the write, so that a call which fails has written nothing. If another
/// process changes a file meanwhile, all starts again from the new text.
pub(crate) fn commit<S: Session, Answer>(
    session: &S,
    prepare: impl Fn(&Opened) -> Result<Prepared<Answer>, S::Error>,
) -> Result<Answer, S::Error> {
    let _turn = write::take_turn();
    let mut attempts = 0;
    loop {
        attempts += 1;
        let opened = open_settled(session)?;
        let Prepared { edits, action, answer } = prepare(&opened)?;
        if edits.is_empty() {
            return Ok(answer);
        }
        session.control().check().map_err(EditError::from)?;
        match Writer::new(opened.snapshot.fence()).write(&action, &edits, &session.begin_write()) {
            Ok(()) => return Ok(answer),
            Err(error) if error.refusal == Refusal::Stale && attempts < MAX_ATTEMPTS => {}
            Err(error) => return Err(EditError::of_write(&opened.snapshot, error).into()),
        }
    }
}

/// Opens the solution, after settling any write that a kill interrupted.
fn open_settled<S: Session>(session: &S) -> Result<Opened, S::Error> {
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

/// The edits that bring about an outcome. It fails as writing them would, but writes nothing.
/// A file that has just been changed by another process is left for [`commit`] to find.
pub(crate) fn writable_edits(
    snapshot: &Snapshot,
    outcome: &Outcome,
) -> Result<Vec<FileEdit>, EditError> {
    let edits = outcome.file_edits(snapshot);
    match Writer::new(snapshot.fence()).check(&edits) {
        Err(error) if error.refusal != Refusal::Stale => Err(EditError::of_write(snapshot, error)),
        _ => Ok(edits),
    }
}
