//! A snapshot as it was earlier, which is what new errors and a review are measured against.

use std::path::Path;
use std::sync::Arc;

use sharpsight_project::Solution;
use sharpsight_vfs::{Revision, path};

use crate::{Control, Edit, Snapshot, WorkspaceError};

/// How much of a file git itself looks at to call it binary.
const BINARY_PROBE_BYTES: usize = 8_000;

const INPUT_ENDINGS: [&str; 27] = [
    ".cs",
    ".csproj",
    ".proj",
    ".tasks",
    ".ruleset",
    ".projitems",
    ".props",
    ".targets",
    ".rsp",
    ".sln",
    ".slnx",
    ".slnf",
    ".razor",
    ".cshtml",
    ".xaml",
    ".axaml",
    ".aspx",
    ".ascx",
    ".master",
    ".proto",
    ".resx",
    ".editorconfig",
    ".globalconfig",
    ".asmdef",
    ".asmref",
    "global.json",
    "packages.config",
];

/// Whether a file's name shows that it can decide which errors a solution has.
pub fn bears_on_errors(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    INPUT_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

impl Snapshot {
    /// The solution with a revision's files in the place of today's, or `None` if none that could
    /// matter differs.
    pub fn back_at(
        &self,
        revision: &mut Revision,
        control: &Control,
    ) -> Result<Option<Arc<Self>>, WorkspaceError> {
        let sources = self.files().iter().chain(self.markup());
        revision.follow_links(&self.disk(), sources.map(|file| &*file.path));
        let edits = edits_back_to(self, revision);
        (!edits.is_empty()).then(|| self.with_edits(&edits, control)).transpose()
    }
}

/// Keeps an earlier snapshot, and all that has been bound in it, from one comparison to the next.
#[derive(Default)]
pub struct KeptPast(Option<(String, Arc<Solution>, Arc<Snapshot>)>);

impl KeptPast {
    /// `name` tells one past from another. It is made again when today's projects change: after a
    /// restore, the past must have the packages too, or its errors would pass for new.
    pub fn get_or_make<E>(
        &mut self,
        now: &Snapshot,
        name: &str,
        make: impl FnOnce() -> Result<Arc<Snapshot>, E>,
    ) -> Result<Arc<Snapshot>, E> {
        let projects = &now.projects.solution;
        match &self.0 {
            Some((own, made_for, past)) if own == name && Arc::ptr_eq(made_for, projects) => {
                Ok(past.clone())
            }
            _ => Ok(self.0.insert((name.to_owned(), projects.clone(), make()?)).2.clone()),
        }
    }
}

/// The edits that take a snapshot of the working tree back to a revision.
fn edits_back_to(snapshot: &Snapshot, revision: &Revision) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (file, old_bytes) in &revision.files {
        let is_source = path::has_extension(file, "cs");
        match old_bytes {
            Some(bytes) if !is_source && is_binary(bytes) => {}
            Some(bytes) => edits.push(Edit::bytes(file, bytes.clone())),
            // The solution's own file stays even if it is new, or nothing would load.
            None if *file == snapshot.solution().path => {
                if is_source {
                    edits.push(Edit::text(file, ""));
                }
            }
            None => edits.push(Edit::deletion(file)),
        }
    }
    edits
}

fn is_binary(bytes: &[u8]) -> bool {
    let is_utf16 = matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    !is_utf16 && bytes.iter().take(BINARY_PROBE_BYTES).any(|&byte| byte == 0)
}
