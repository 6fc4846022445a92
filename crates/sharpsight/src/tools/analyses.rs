//! What the complexity tools share: making a snapshot within the root, and keeping the last few.

use std::collections::VecDeque;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use sharpsight_complexity::snapshot::Snapshot;
use sharpsight_complexity::{Options, analyze, write_json};
use sharpsight_navigation::Scope;
use sharpsight_vfs::path;
use sharpsight_workspace::{Control, Opened, Workspaces};

use crate::error::ToolError;
use crate::peers::Preset;
use crate::server::Call;

const MAX_KEPT: usize = 4;
/// The bytes of all kept snapshots, and of one that is read: under the `complexity` preset, and
/// otherwise.
const SMALL_STORE_BYTES: usize = 16 << 20;
const LARGE_BYTES: usize = 512 << 20;

/// An analysis id is this, followed by the hash of the snapshot's JSON.
pub const ID_PREFIX: &str = "sha256:";
const VERSION_DIGITS: usize = 12;

pub struct Analysis {
    pub id: String,
    pub snapshot: Snapshot,
    /// Whether it is small enough for later calls to find it by its id.
    pub is_kept: bool,
    bytes: usize,
}

impl Analysis {
    /// What identifies it in a continuation.
    pub fn version(&self) -> &str {
        &self.id[ID_PREFIX.len()..][..VERSION_DIGITS]
    }
}

static KEPT: Mutex<VecDeque<Arc<Analysis>>> = Mutex::new(VecDeque::new());

pub fn outside(name: &str) -> ToolError {
    ToolError::new(
        "outside_root",
        format!("`{name}` lies outside the root"),
        "Give a path inside it, or start sharpsight with a --root that holds it.",
    )
}

/// The error with each absolute path cut down to its last part.
pub fn without_paths(error: ToolError) -> ToolError {
    ToolError { message: shorten_paths(&error.message), hint: shorten_paths(&error.hint), ..error }
}

fn shorten_paths(text: &str) -> String {
    let is_absolute = |word: &str| {
        word.trim_start_matches(['`', '"', '(']).starts_with(['/', '\\']) || path::has_drive(word)
    };
    let word = |word: &str| {
        if is_absolute(word) {
            format!("…/{}", word.rsplit(['/', '\\']).next().unwrap_or_default())
        } else {
            word.to_owned()
        }
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// One sentence for each project and source file that did not load, in `project` or else in the
/// whole solution. They are stored in snapshots, and so hold no absolute path.
pub fn not_loaded(opened: &Opened, project: Option<&Path>) -> Result<Vec<String>, ToolError> {
    let scope = Scope::of_project(&opened.snapshot, project.map(path::to_slashes).as_deref())?;
    let mut failures: Vec<_> =
        scope.load_failures().iter().map(|failure| shorten_paths(failure)).collect();
    if failures.is_empty() && scope.compilations().is_empty() {
        failures.push("there is no C# project to analyze".to_owned());
    }
    Ok(failures)
}

/// Opens the solution that holds what a call's `path` names, and gives the project if it names one.
/// A project of the default solution is opened there, where its references are known.
pub fn open(
    workspaces: &Workspaces,
    written: Option<&str>,
    solution: Option<&str>,
    control: &Control,
) -> Result<(Opened, Option<PathBuf>), ToolError> {
    let Some(written) = written.map(str::trim) else {
        return Ok((workspaces.open(solution, &[], control)?, None));
    };
    let files = workspaces.files().fresh();
    let from_start = path::join(workspaces.start(), written);
    let mut found = files.find(&from_start);
    if found.is_none()
        && let Ok((_, readings)) = workspaces.candidate_paths(solution, written, control)
    {
        found = readings.iter().find_map(|reading| files.find(reading));
    }
    let file = found.unwrap_or(from_start);
    files.check_root(&file).map_err(|_| outside("path"))?;
    let opened = workspaces.open(Some(&path::to_slashes(&file)), &[], control)?;
    let project = if path::has_extension(&file, "csproj") { Some(file) } else { None };
    Ok((opened, project))
}

/// Like [`open`], with the call's own arguments.
pub fn open_for(call: &Call) -> Result<(Opened, Option<PathBuf>), ToolError> {
    let text = |name| call.arguments.text(name);
    open(call.workspaces(), text("path"), text("solution"), call.control)
}

/// An analysis that has just been made.
pub struct Fresh {
    pub analysis: Arc<Analysis>,
    /// The folder that the snapshot's paths start from.
    pub base: PathBuf,
}

/// Analyzes what the call names, and keeps the result for later calls.
pub fn fresh(call: &Call) -> Result<Fresh, ToolError> {
    let (opened, project) = open_for(call)?;
    let base = call.path_base().unwrap_or(&opened.snapshot.solution().directory);
    let options = Options {
        projects: Vec::from_iter(project.as_deref()),
        not_loaded: not_loaded(&opened, project.as_deref())?,
        ..Options::new(base)
    };
    let snapshot = analyze(&opened.snapshot, &options, call.control)?;
    Ok(Fresh { analysis: keep(call, snapshot)?, base: base.to_owned() })
}

/// Takes the hash and the length of what is written to it, until its call is cancelled.
struct Measure<'a> {
    hash: Sha256,
    bytes: usize,
    control: &'a Control,
}

impl Write for Measure<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.control.check().map_err(io::Error::other)?;
        self.hash.update(bytes);
        self.bytes += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn keep(call: &Call, mut snapshot: Snapshot) -> Result<Arc<Analysis>, ToolError> {
    let mut measure = Measure { hash: Sha256::new(), bytes: 0, control: call.control };
    // The write fails only if the call is cancelled, which the next line reports.
    drop(write_json(&snapshot, &mut BufWriter::new(&mut measure)));
    call.control.check()?;
    let Measure { hash, bytes, .. } = measure;
    let hash: String = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    let last = KEPT.lock().back().cloned();
    if let Some(last) = last {
        snapshot.share_with(&last.snapshot);
    }
    let most =
        if call.preset() == Some(Preset::Complexity) { SMALL_STORE_BYTES } else { LARGE_BYTES };
    let id = format!("{ID_PREFIX}{hash}");
    let analysis = Arc::new(Analysis { id, snapshot, is_kept: bytes <= most, bytes });
    if analysis.is_kept {
        let mut kept = KEPT.lock();
        kept.retain(|it| it.id != analysis.id);
        kept.push_back(analysis.clone());
        while kept.len() > MAX_KEPT || kept.iter().map(|it| it.bytes).sum::<usize>() > most {
            kept.pop_front();
        }
    }
    Ok(analysis)
}

pub fn kept(id: &str) -> Result<Arc<Analysis>, ToolError> {
    let kept = KEPT.lock();
    if let Some(analysis) = kept.iter().find(|analysis| analysis.id == id.trim()) {
        return Ok(analysis.clone());
    }
    let message = format!(
        "that analysisId is unknown or has been evicted: the server keeps its last {MAX_KEPT}"
    );
    Err(ToolError::new("analysis_not_found", message, "Run analyze_project again."))
}

/// Reads a stored snapshot. `name` is what an error calls the file.
pub fn read(
    workspaces: &Workspaces,
    base: &Path,
    written: &str,
    name: &str,
) -> Result<Snapshot, ToolError> {
    let files = workspaces.files().fresh();
    let file = path::join(base, written.trim());
    let invalid = |code, why: String| {
        ToolError::new(
            code,
            format!("`{name}` cannot be compared: {why}"),
            "Give a snapshot that analyze_project or `sharpsight analyze --format json` wrote.",
        )
    };
    files.check_root(&file).map_err(|_| outside(name))?;
    let size = match files.stamp(&file) {
        Some(stamp) if files.is_file(&file) => stamp.size,
        _ => return Err(invalid("file_not_found", "there is no such file".to_owned())),
    };
    let most = workspaces.limits().max_bytes.unwrap_or(LARGE_BYTES as u64);
    if size > most {
        return Err(invalid(
            "snapshot_too_large",
            format!("it has {size} bytes, and --max-input-bytes is {most}"),
        ));
    }
    let bytes = std::fs::read(&file)
        .map_err(|error| invalid("file_unreadable", error.kind().to_string()))?;
    Snapshot::parse(&sharpsight_vfs::decode(&bytes).text)
        .map_err(|why| invalid("invalid_snapshot", why))
}

pub fn is_snapshot(text: &str) -> bool {
    Snapshot::parse(text).is_ok()
}
